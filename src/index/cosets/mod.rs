//! Numbers the boards of a projection that keeps a little of every piece, up to symmetry.
//!
//! Such a projection has two orbits. The *lead* has colours and any twists; a symmetry takes it to
//! the first of its *class*, and only classes are numbered. The *tail* has colours, which make the
//! *middle* digit, and flips, which number the entries of one block. On the cube the lead is the
//! corners, and the tail is the edges.

mod digits;
mod reorder;
mod transitions;

use bytemuck::{Pod, Zeroable};

use self::digits::{Digit, Orbit};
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
/// A block is at least one vector, and at most eight.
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

/// Reads one orbit of a board, as a symmetry shows it.
#[derive(Clone)]
struct Lens {
    /// For each bit of the orbit's key, the sticker to look at.
    picks: LanePair,
    /// For each sticker of the goal, its colour and its twist.
    looks: [u8; LANES * LANE],
}

/// Reads boards as one symmetry of the puzzle shows them.
#[derive(Clone)]
pub(crate) struct View {
    lead: Lens,
    /// One for each of the symmetries that may take the lead to the first of its class.
    tails: Vec<Lens>,
}

/// The index of one projection.
pub(crate) struct Cosets {
    pub puzzle: Compact,
    pub projection: Projection,
    /// They keep the projection. The first is the identity.
    pub symmetries: Vec<Permutation>,
    lead: Orbit,
    tail: Orbit,
    lead_colours: Digit,
    lead_twists: Digit,
    middles: Digit,
    /// For each middle, the cells of the tail whose flips number a block's entries.
    flip_cells: Vec<u32>,
    /// For each lead, its class times 256, plus the symmetry that takes it to the class's first.
    classes: Vec<u32>,
    firsts: Vec<u32>,
    pub block_bits: u32,
}

impl Cosets {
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
        let mut cosets = Self::without_classes(puzzle, projection, symmetries)?;
        cosets.find_classes();
        Some(cosets)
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
            (Orbit::new(puzzle, projection, lead)?, Orbit::new(puzzle, projection, tail)?);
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
        let cosets = Self {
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
            firsts: Vec::new(),
            block_bits,
        };
        (cosets.lead_colours.len() * cosets.lead_twists.len() <= MOST_LEADS).then_some(cosets)
    }

    fn find_classes(&mut self) {
        const NONE: u32 = u32::MAX;
        let mut classes = vec![NONE; self.lead_colours.len() * self.lead_twists.len()];
        let backwards = Vec::from_iter(
            self.symmetries.iter().map(|symmetry| self.lens(&self.lead, &symmetry.inverse())),
        );
        for lead in 0..classes.len() {
            if classes[lead] != NONE {
                continue;
            }
            let board = self.with_lead(lead);
            for (symmetry, lens) in (0..).zip(&backwards) {
                let class = &mut classes[self.lead_of(Portable, lens, &board)];
                if *class == NONE {
                    *class = (self.firsts.len() as u32) << 8 | symmetry;
                }
            }
            self.firsts.push(lead as u32);
        }
        self.classes = classes;
    }

    pub fn classes(&self) -> usize {
        self.firsts.len()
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

    /// A board g is seen as s⁻¹gs.
    fn lens(&self, orbit: &Orbit, symmetry: &Permutation) -> Lens {
        let back = symmetry.inverse();
        let look = |sticker: usize| back.sources().get(sticker).map_or(0, |&home| orbit.look(home));
        let picks = orbit.watched.map(|sticker| symmetry.source(sticker) as u8);
        Lens { picks: bytemuck::cast(picks), looks: std::array::from_fn(look) }
    }

    pub fn view(&self, symmetry: &Permutation) -> View {
        let tails = self.symmetries.iter().map(|own| self.lens(&self.tail, &symmetry.then(own)));
        View { lead: self.lens(&self.lead, symmetry), tails: tails.collect() }
    }

    /// One symmetry for each different way in which the projection can look at a board.
    pub fn directions(&self) -> Vec<&Symmetry> {
        let goal = self.projection.looks(&self.puzzle);
        let mut distinct = indexmap::IndexMap::new();
        for symmetry in self.puzzle.symmetries() {
            distinct.entry(partition(&goal, &symmetry.stickers.inverse())).or_insert(symmetry);
        }
        distinct.into_values().collect()
    }

    /// The moves that leave the projection's goal as it is, when seen through a symmetry.
    pub fn moves_within(&self, symmetry: &Permutation) -> u64 {
        let goal = self.projection.looks(&self.puzzle);
        let stays = |&step: &usize| {
            let seen = self.puzzle.rules()[step].permutation.conjugate(symmetry);
            seen.sources().iter().map(|&source| goal[usize::from(source)]).eq(goal.iter().copied())
        };
        set_of((0..self.puzzle.rules().len()).filter(stays))
    }

    #[inline(always)]
    fn lead_of(&self, simd: impl Simd, lens: &Lens, board: &Stickers) -> usize {
        let key = self.lead.key(simd, lens.read(simd, board));
        self.lead_twists.number(key) * self.lead_colours.len() + self.lead_colours.number(key)
    }

    /// The middle and the flips.
    #[inline(always)]
    fn tail_of(&self, simd: impl Simd, lens: &Lens, board: &Stickers) -> (usize, u32) {
        let key = self.tail.key(simd, lens.read(simd, board));
        let middle = self.middles.number(key);
        (middle, simd.extract(key, self.flip_cells[middle]))
    }

    /// A board's class and symmetry.
    #[inline(always)]
    fn class_of(&self, simd: impl Simd, view: &View, board: &Stickers) -> u32 {
        self.classes[self.lead_of(simd, &view.lead, board)]
    }

    /// The number of a board's entry.
    #[inline(always)]
    pub fn entry(&self, simd: impl Simd, view: &View, board: &Stickers) -> u64 {
        let class = self.class_of(simd, view, board);
        let (middle, flips) = self.tail_of(simd, &view.tails[class as usize % 256], board);
        let block = (class >> 8) as usize * self.middles.len() + middle;
        (block as u64) << self.block_bits | u64::from(flips)
    }

    pub fn goal_entry(&self) -> u64 {
        self.entry(Portable, &self.view(&self.symmetries[0]), &Stickers::of(&self.symmetries[0]))
    }
}

impl Lens {
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, board: &Stickers) -> S::Vector {
        let homes = simd.translate(board.bytes(), LANES, simd.load(&self.picks));
        simd.translate(&self.looks, LANES, homes)
    }
}

/// Which stickers look alike after a renaming: for each, the first that looks as it does.
fn partition(looks: &[u16], renaming: &Permutation) -> Vec<usize> {
    let seen = Vec::from_iter(renaming.sources().iter().map(|&source| looks[usize::from(source)]));
    seen.iter().map(|look| seen.iter().take_while(|&other| other != look).count()).collect()
}
