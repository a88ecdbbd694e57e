//! A sym-coordinate: numbers the boards of a projection, with one number for boards that are conjugate.
//!
//! A board g and its conjugate s⁻¹gs are equally far from the goal, if the symmetry s keeps the
//! projection. So a table needs an entry for only one of them, and can be smaller by nearly the
//! number of symmetries (Kociemba's idea).
//!
//! To find the least conjugate of a whole board would be slow. So only one of the puzzle's two
//! orbits, the *lead*, is reduced. A table gives each arrangement of the lead its conjugacy class,
//! and a symmetry that takes the arrangement to that class's representative. The other orbit, the
//! *tail*, is then conjugated by the same symmetry, and numbered in full. An entry has three digits:
//!
//! 1. the class of the lead's colours and twists;
//! 2. the *middle*, which numbers the arrangement of the tail's colours;
//! 3. the tail's flips, a bit each, which number the entries of one *block*.
//!
//! On the cube, the lead is the corners and the tail is the edges. Where a symmetry leaves a
//! representative as it is, conjugate boards may still have different entries. Those hold the same
//! distance.

mod digits;
mod reorder;
mod transitions;

use bytemuck::{Pod, Zeroable};

use self::digits::{Digit, OrbitKey};
pub(crate) use self::reorder::reordered;
pub(crate) use self::transitions::ClassTransitions;
use crate::bits::set_of;
use crate::compact::{Compact, Projection};
use crate::group::{Permutation, Sticker};
use crate::puzzle::Symmetry;
use crate::simd::portable::Portable;
use crate::simd::{LANE, LanePair, Simd};

/// The lanes that a board's stickers may fill.
const LANES: usize = 3;
/// The table's search moves a block's bits as a whole, in one to eight vectors of 256.
const BLOCK_BITS: std::ops::RangeInclusive<u32> = 8..=11;
const MOST_LEADS: usize = 1 << 22;
const MOST_SYMMETRIES: usize = 256;

/// A board as a permutation: for each sticker, the one of the goal that lies on it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Stickers([LanePair; 2]);

impl Stickers {
    pub fn of(permutation: &Permutation) -> Self {
        Self::from_fn(|at| permutation.sources().get(at).copied())
    }

    /// Stickers that `source` does not give stay as they are.
    fn from_fn(source: impl Fn(usize) -> Option<Sticker>) -> Self {
        let own = |at: usize| (at % (LANES * LANE)) as u8;
        bytemuck::cast(std::array::from_fn::<u8, 64, _>(|at| {
            source(at).map_or(own(at), |source| source as u8)
        }))
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &bytemuck::bytes_of(self)[..LANES * LANE]
    }

    /// As [`Permutation::then`].
    #[inline(always)]
    pub fn then(&self, simd: impl Simd, next: &Self) -> Self {
        let low = simd.translate(self.bytes(), LANES, simd.load(&next.0[0]));
        let high = simd.translate(self.bytes(), LANES, simd.load(&next.0[1]));
        Self([simd.store(low), simd.store(high)])
    }
}

/// Reads one orbit of s⁻¹gs from a board g, in two shuffles, without making the whole conjugate.
#[derive(Clone)]
struct OrbitConjugator {
    /// The product with s, cut down to one sticker for each bit of the orbit's key.
    picks: LanePair,
    /// The product with s⁻¹, followed by the projection: a colour and a twist for each sticker.
    looks: [u8; LANES * LANE],
}

/// All that is needed to number the conjugate of a board by one symmetry of the puzzle. That symmetry
/// need not keep the projection, which is how one table gives several bounds.
#[derive(Clone)]
pub(crate) struct Conjugator {
    lead: OrbitConjugator,
    /// The lead's class decides which of the projection's own symmetries follows, so the tail has a
    /// conjugator ready for each product.
    tails: Vec<OrbitConjugator>,
}

/// The index of one projection.
pub(crate) struct SymCoordinate {
    pub puzzle: Compact,
    pub projection: Projection,
    /// They keep the projection. The first is the identity.
    pub symmetries: Vec<Permutation>,
    lead: OrbitKey,
    tail: OrbitKey,
    lead_colours: Digit,
    lead_twists: Digit,
    middles: Digit,
    /// For each middle, the cells of the tail whose flips number a block's entries.
    flip_cells: Vec<u32>,
    /// For each arrangement of the lead: its class times 256, plus the number of a symmetry that
    /// conjugates the arrangement to the class's representative.
    classes: Vec<u32>,
    /// For each class, its least arrangement.
    representatives: Vec<u32>,
    /// The number of flips that are free, so a block has 2 to this power entries.
    pub block_bits: u32,
}

impl SymCoordinate {
    /// With all the symmetries that keep the projection.
    pub fn of(puzzle: &Compact, projection: &Projection) -> Option<Self> {
        let all = puzzle.symmetries();
        let goal = projection.looks(puzzle);
        let keeps = |symmetry: &&Symmetry| {
            partition(&goal, &symmetry.stickers) == partition(&goal, &all[0].stickers)
        };
        let symmetries = Symmetry::distinct(all.iter().filter(keeps));
        Self::new(
            puzzle,
            projection,
            symmetries.iter().map(|symmetry| symmetry.stickers.clone()).collect(),
        )
    }

    /// `None` unless the puzzle and the projection are of the kind that this index is for, and
    /// these are symmetries of both.
    pub fn new(
        puzzle: &Compact,
        projection: &Projection,
        symmetries: Vec<Permutation>,
    ) -> Option<Self> {
        let mut coordinate = Self::without_classes(puzzle, projection, symmetries)?;
        coordinate.find_classes();
        Some(coordinate)
    }

    /// Whether there is an index of this projection. That is far quicker to tell than to make it.
    pub fn can_index(puzzle: &Compact, projection: &Projection) -> bool {
        let identity = Permutation::identity(puzzle.data().cells.sticker_count());
        Self::without_classes(puzzle, projection, vec![identity]).is_some()
    }

    fn without_classes(
        puzzle: &Compact,
        projection: &Projection,
        symmetries: Vec<Permutation>,
    ) -> Option<Self> {
        let data = puzzle.data();
        let is_upright = data
            .goal
            .iter()
            .zip(data.cells.twists())
            .all(|(piece, &ways)| (piece.twist, piece.modulus) == (0, ways));
        let is_a_group = is_upright
            && puzzle.has_distinct_pieces()
            && !puzzle.slides()
            && puzzle.move_set().has_all_inverses();
        let fits = data.cells.sticker_count() <= LANES * LANE
            && puzzle.rules().len() <= 64
            && symmetries.len() <= MOST_SYMMETRIES;
        let &[first, second] = puzzle.orbits() else { return None };
        if !(is_a_group && fits && symmetries.first()?.is_identity()) {
            return None;
        }
        let has_flips = |orbit: u64| data.cells.twists()[orbit.trailing_zeros() as usize] == 2;
        let (lead, tail) = if has_flips(first) { (second, first) } else { (first, second) };
        let (lead, tail) =
            (OrbitKey::new(puzzle, projection, lead)?, OrbitKey::new(puzzle, projection, tail)?);
        let goal = projection.looks(puzzle);
        let keeps_all = |symmetry: &Permutation| {
            Symmetry::new(puzzle.structure(), symmetry.sources())
                .is_some_and(|known| puzzle.image(&known, tail.cells) == tail.cells)
                && partition(&goal, symmetry) == partition(&goal, &symmetries[0])
        };
        let middles = tail.colour_digit()?;
        let flip_cells = Vec::from_iter(
            (0..middles.len()).map(|middle| tail.numbered_twists(middles.key(middle))),
        );
        let block_bits = flip_cells.first()?.count_ones();
        if !(tail.ways == 2 && BLOCK_BITS.contains(&block_bits) && symmetries.iter().all(keeps_all))
        {
            return None;
        }
        let coordinate = Self {
            puzzle: puzzle.clone(),
            projection: projection.clone(),
            symmetries,
            lead_colours: lead.colour_digit()?,
            lead_twists: lead.twist_digit()?,
            lead,
            tail,
            middles,
            flip_cells,
            classes: Vec::new(),
            representatives: Vec::new(),
            block_bits,
        };
        (coordinate.lead_colours.len() * coordinate.lead_twists.len() <= MOST_LEADS)
            .then_some(coordinate)
    }

    /// The first arrangement that has no class yet represents a new one. Its conjugate by the
    /// inverse of s is then in that class, and s is what takes that conjugate back.
    fn find_classes(&mut self) {
        const NONE: u32 = u32::MAX;
        let mut classes = vec![NONE; self.lead_colours.len() * self.lead_twists.len()];
        let backwards = Vec::from_iter(
            self.symmetries
                .iter()
                .map(|symmetry| self.orbit_conjugator(&self.lead, &symmetry.inverse())),
        );
        for lead in 0..classes.len() {
            if classes[lead] != NONE {
                continue;
            }
            let board = self.with_lead(lead);
            for (symmetry, conjugator) in (0..).zip(&backwards) {
                let class = &mut classes[self.lead_of(Portable, conjugator, &board)];
                if *class == NONE {
                    *class = (self.representatives.len() as u32) << 8 | symmetry;
                }
            }
            self.representatives.push(lead as u32);
        }
        self.classes = classes;
    }

    pub fn classes(&self) -> usize {
        self.representatives.len()
    }

    /// The number of blocks of each class.
    pub fn middles(&self) -> usize {
        self.middles.len()
    }

    pub fn blocks(&self) -> u64 {
        (self.classes() * self.middles()) as u64
    }

    pub fn len(&self) -> u64 {
        self.blocks() << self.block_bits
    }

    /// Some board that has this lead.
    fn with_lead(&self, lead: usize) -> Stickers {
        let (twists, colours) = (lead / self.lead_colours.len(), lead % self.lead_colours.len());
        self.lead.board(self.lead_colours.key(colours) | self.lead_twists.key(twists))
    }

    fn orbit_conjugator(&self, orbit: &OrbitKey, symmetry: &Permutation) -> OrbitConjugator {
        let back = symmetry.inverse();
        let look = |sticker: usize| back.sources().get(sticker).map_or(0, |&home| orbit.look(home));
        let picks = orbit.watched.map(|sticker| symmetry.source(sticker) as u8);
        OrbitConjugator { picks: bytemuck::cast(picks), looks: std::array::from_fn(look) }
    }

    pub fn conjugator(&self, symmetry: &Permutation) -> Conjugator {
        let tails = self
            .symmetries
            .iter()
            .map(|own| self.orbit_conjugator(&self.tail, &symmetry.then(own)));
        Conjugator { lead: self.orbit_conjugator(&self.lead, symmetry), tails: tails.collect() }
    }

    /// One symmetry for each conjugate of the projection. Two that give the same conjugate would
    /// give the same bound. The cube has three, one for each axis.
    pub fn conjugates(&self) -> Vec<&Symmetry> {
        let goal = self.projection.looks(&self.puzzle);
        let mut distinct = indexmap::IndexMap::new();
        for symmetry in self.puzzle.symmetries() {
            distinct.entry(partition(&goal, &symmetry.stickers.inverse())).or_insert(symmetry);
        }
        distinct.into_values().collect()
    }

    /// The moves whose conjugates by a symmetry leave the projection's goal as it is, a bit each.
    pub fn moves_within(&self, symmetry: &Permutation) -> u64 {
        let goal = self.projection.looks(&self.puzzle);
        let stays = |&step: &usize| {
            let seen = self.puzzle.rules()[step].permutation.conjugate(symmetry);
            seen.sources().iter().map(|&source| goal[usize::from(source)]).eq(goal.iter().copied())
        };
        set_of((0..self.puzzle.rules().len()).filter(stays))
    }

    #[inline(always)]
    fn lead_of(&self, simd: impl Simd, conjugator: &OrbitConjugator, board: &Stickers) -> usize {
        let key = self.lead.key(simd, conjugator.read(simd, board));
        self.lead_twists.number(key) * self.lead_colours.len() + self.lead_colours.number(key)
    }

    /// The middle and the flips.
    #[inline(always)]
    fn tail_of(
        &self,
        simd: impl Simd,
        conjugator: &OrbitConjugator,
        board: &Stickers,
    ) -> (usize, u32) {
        let key = self.tail.key(simd, conjugator.read(simd, board));
        let middle = self.middles.number(key);
        (middle, simd.extract(key, self.flip_cells[middle]))
    }

    /// The class of a board's lead times 256, plus the symmetry that leads to its representative.
    #[inline(always)]
    fn class_of(&self, simd: impl Simd, conjugator: &Conjugator, board: &Stickers) -> u32 {
        self.classes[self.lead_of(simd, &conjugator.lead, board)]
    }

    /// The number of a board's entry.
    #[inline(always)]
    pub fn entry(&self, simd: impl Simd, conjugator: &Conjugator, board: &Stickers) -> u64 {
        let class = self.class_of(simd, conjugator, board);
        let (middle, flips) = self.tail_of(simd, &conjugator.tails[class as usize % 256], board);
        let block = (class >> 8) as usize * self.middles.len() + middle;
        (block as u64) << self.block_bits | u64::from(flips)
    }

    pub fn goal_entry(&self) -> u64 {
        self.entry(
            Portable,
            &self.conjugator(&self.symmetries[0]),
            &Stickers::of(&self.symmetries[0]),
        )
    }
}

impl OrbitConjugator {
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, board: &Stickers) -> S::Vector {
        let homes = simd.translate(board.bytes(), LANES, simd.load(&self.picks));
        simd.translate(&self.looks, LANES, homes)
    }
}

/// The partition of the stickers into those that look alike, after a renaming. Each sticker is given
/// the first of its part, so equal partitions are equal lists, whatever the colours are called.
fn partition(looks: &[u16], renaming: &Permutation) -> Vec<usize> {
    let seen = Vec::from_iter(renaming.sources().iter().map(|&source| looks[usize::from(source)]));
    seen.iter().map(|look| seen.iter().take_while(|&other| other != look).count()).collect()
}
