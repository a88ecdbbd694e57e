//! The rank of a pattern whose tiles all differ, straight from a board and with no branch.
//!
//! A search spends most of its time here, and a mispredicted branch costs as much as a whole rank.
//! The rank is the one that [`Ranking`] defines, with its digits found in another way:
//!
//! - **The order of the tiles** is a Lehmer code, whose digit for a tile counts the later tiles that
//!   lie before it. So each inversion adds the weight of its earlier tile, whatever the other pairs
//!   do. One vector instruction compares 32 pairs, and a table adds up the weights of eight.
//! - **The set of cells** that the tiles occupy is a bit mask, which two tables number.
//! - **The twists** are digits in the order of those cells, which is a count of the mask's lower bits.
//! - **The blank's region,** in a sliding pattern, needs a large table. That look-up is only
//!   prefetched at first, and is added later by [`BranchlessRank::rest_of_rank`].
//!
//! A *place* is a cell's number in the ranking's own order, and a *slot* is one of the pattern's pieces.

use std::array;
use std::sync::Arc;

use super::combinations::ByHalves;
use super::graph::{Graph, Numbering};
use super::ranking::Ranking;
use super::regions::Regions;
use crate::simd::{LANE, Lane, LanePair, Renaming, Simd, renaming};

/// The number of lanes of a rank that is not [plain](BranchlessRank::plain_lanes), and so must read
/// its sizes at run time.
pub(crate) const ANY_LANES: usize = 0;
const FEW_TILES: usize = 8;
const MOST_TILES: usize = 12;
/// The byte of a lane that holds a sliding pattern's blank. The tiles are in the first bytes.
const BLANK: usize = LANE - 1;

/// Up to 32 pairs of tiles, of which `earlier` and `later` list the two sides.
#[derive(Clone)]
struct Comparisons {
    earlier: LanePair,
    later: LanePair,
    /// For each eight pairs, and each subset of them that may be inversions, what those add to the rank.
    amounts: Arc<[[u64; 256]; 4]>,
}

/// The digit for the occupied cells of an orbit.
#[derive(Clone)]
struct Occupied {
    places: u64,
    first_place: u32,
    numbers: ByHalves,
    weight: u64,
}

/// The digits for a pattern's twists.
#[derive(Clone)]
struct Twists {
    /// For each tile, its twist by the sticker of its piece.
    seen: [Renaming; MOST_TILES],
    /// The weight of the twist on the lowest occupied cell, on the next, and so on.
    weights: [u64; LANE],
}

/// What is needed to look up the blank's region: the number of the set of occupied cells, and the
/// blank's place.
#[derive(Clone, Copy, Default)]
pub(crate) struct PendingRegion(u32, u8);

/// Cheap to clone: the large tables are shared.
#[derive(Clone)]
pub(crate) struct BranchlessRank {
    /// For each tile, the piece to look at. Spare bytes repeat the first, which changes no digit.
    pieces: LanePair,
    /// For each sticker that a piece may be on, the place of its cell.
    places: Renaming,
    /// The lanes that the puzzle's pieces fill, and its stickers.
    lanes: [usize; 2],
    tiles: usize,
    /// Most patterns need one vector of pairs and one orbit. Those are kept out of the lists, so that
    /// the usual rank follows no pointer.
    comparisons: Comparisons,
    more_comparisons: Vec<Comparisons>,
    occupied: Option<Occupied>,
    more_occupied: Vec<Occupied>,
    twists: Option<Box<Twists>>,
    regions: Option<Arc<Regions>>,
}

impl BranchlessRank {
    /// `None` for a graph that is not of this kind. Each is of no use until it is [aimed](Self::aimed).
    pub fn of_each<'a>(graphs: impl Iterator<Item = &'a Graph> + Clone) -> Vec<Option<Self>> {
        let mut all: Vec<Option<Self>> = Vec::new();
        for graph in graphs.clone() {
            // Sliding patterns of one size share their tables, and so the cache.
            let is_twin = |other: &Graph| {
                graph.grid.is_some()
                    && (other.len(), other.pieces.len()) == (graph.len(), graph.pieces.len())
            };
            let twin = graphs.clone().zip(&all).find(|(other, _)| is_twin(other));
            all.push(twin.map_or_else(|| Self::new(graph), |(_, rank)| rank.clone()));
        }
        all
    }

    /// One that is given the graph's own vertices, in place of boards.
    pub fn of_vertices(graph: &Graph) -> Option<Self> {
        let slots: Vec<u8> = (0..graph.pieces.len() as u8).collect();
        Some(Self::new(graph)?.aimed(graph, &slots, &vec![renaming([]); slots.len()]))
    }

    fn new(graph: &Graph) -> Option<Self> {
        let Numbering::Ranked(ranking) = &graph.numbering else { return None };
        let cells = &graph.compact.as_ref()?.data().cells;
        let blanks = usize::from(ranking.regions.is_some());
        let tiles = graph.pieces.len() - blanks;
        let mut classes = ranking.sections.iter().flat_map(|section| &section.classes);
        if tiles > MOST_TILES || classes.any(|class| class.size > 1) {
            return None;
        }
        let mut weights = [0; LANE];
        for digits in &ranking.twists {
            // A twist's weight is found from its cell's order among all the occupied cells. That
            // is its slot only if the twisted tiles make up a whole orbit's section.
            ranking.sections.iter().find(|section| {
                (section.classes[0].first_slot, section.tiles)
                    == (digits.slots.start, digits.slots.len())
            })?;
            weights[digits.slots.clone()].copy_from_slice(&digits.weights[..digits.slots.len()]);
        }
        let mut occupied = Vec::new();
        for section in ranking.sections.iter().filter(|section| section.sets.is_some()) {
            let numbers = ByHalves::new(section.places.count_ones() as usize, section.tiles)?;
            occupied.push(Occupied {
                places: section.places,
                first_place: section.places.trailing_zeros(),
                numbers,
                weight: section.weight,
            });
        }
        let mut comparisons = comparisons(ranking, blanks);
        Some(Self {
            pieces: LanePair([[0; LANE]; 2]),
            places: [0; 256],
            lanes: [cells.len(), cells.sticker_count()].map(|count| count.div_ceil(LANE)),
            tiles,
            comparisons: comparisons.pop()?,
            more_comparisons: comparisons,
            occupied: occupied.pop(),
            more_occupied: occupied,
            twists: (!ranking.twists.is_empty())
                .then(|| Box::new(Twists { seen: [[0; 256]; MOST_TILES], weights })),
            regions: ranking.regions.clone(),
        })
    }

    /// Makes it rank a conjugate of each board, at no cost to a rank, by composing the symmetry into
    /// its tables. Slot `n` of the conjugate holds `renamings[n]` of the sticker of `pieces[n]`. A
    /// symmetry takes cells to cells alike for all pieces, so the renamings differ only in twists.
    pub fn aimed(mut self, graph: &Graph, pieces: &[u8], renamings: &[Renaming]) -> Self {
        let Numbering::Ranked(ranking) = &graph.numbering else { return self };
        let blanks = pieces.len() - self.tiles;
        let mut lane: Lane = [pieces[blanks]; LANE];
        lane[..self.tiles].copy_from_slice(&pieces[blanks..]);
        lane[BLANK] = pieces[0];
        self.pieces = LanePair([lane; 2]);
        self.places = renamings[0].map(|own| ranking.place_of[usize::from(own)]);
        if let Some(twists) = &mut self.twists {
            for digits in &ranking.twists {
                for slot in digits.slots.clone() {
                    twists.seen[slot] =
                        renamings[slot].map(|own| digits.twist_of[usize::from(own)]);
                }
            }
        }
        self
    }

    /// A *plain* rank has a few untwisted tiles in one orbit, and stickers that fill this many lanes.
    /// The search is compiled once for each such number, which removes all the loops below.
    pub fn plain_lanes(&self) -> usize {
        let is_plain = self.tiles <= FEW_TILES
            && self.lanes[1] <= 2
            && self.twists.is_none()
            && self.more_occupied.is_empty();
        if is_plain { self.lanes[1] } else { ANY_LANES }
    }

    /// All of the rank but the digit for the blank's region, whose look-up is only prefetched.
    /// `plain_lanes` is a constant: [`ANY_LANES`], or its own, which is faster.
    #[inline(always)]
    pub fn rank(
        &self,
        simd: impl Simd,
        plain_lanes: usize,
        positions: &[u8],
    ) -> (u64, PendingRegion) {
        let lanes = if plain_lanes == ANY_LANES { self.lanes } else { [plain_lanes; 2] };
        let stickers = simd.translate(positions, lanes[0], simd.load(&self.pieces));
        let places = simd.translate(&self.places, lanes[1], stickers);
        let mut rank = self.comparisons.amount(simd, places);
        let lane = simd.store(places).0[0];
        let taken = match plain_lanes {
            ANY_LANES => lane[..MOST_TILES].iter().fold(0, |all, &place| all | 1 << (place % 64)),
            _ => simd.set_of_eight(places).into(),
        };
        let mut region = PendingRegion::default();
        if let Some(occupied) = &self.occupied {
            let set = occupied.number(taken);
            match &self.regions {
                Some(regions) => {
                    regions.prefetch(simd, set);
                    region = PendingRegion(set as u32, lane[BLANK]);
                }
                None => rank += occupied.weight * set,
            }
        }
        if plain_lanes != ANY_LANES {
            return (rank, region);
        }
        for comparisons in &self.more_comparisons {
            rank += comparisons.amount(simd, places);
        }
        for occupied in &self.more_occupied {
            rank += occupied.weight * occupied.number(taken);
        }
        if let Some(twists) = &self.twists {
            let stickers = simd.store(stickers).0[0];
            for tile in 0..self.tiles.min(MOST_TILES) {
                let order = (taken & ((1 << (lane[tile] % 64)) - 1)).count_ones() as usize;
                rank += u64::from(twists.seen[tile][usize::from(stickers[tile])])
                    * twists.weights[order % LANE];
            }
        }
        (rank, region)
    }

    #[inline(always)]
    pub fn rest_of_rank(&self, PendingRegion(set, blank): PendingRegion) -> u64 {
        match (&self.regions, &self.occupied) {
            (Some(regions), Some(occupied)) => occupied.weight * regions.number(set.into(), blank),
            _ => 0,
        }
    }
}

/// Every pair of tiles that share an orbit. There is always at least one vector of them.
fn comparisons(ranking: &Ranking, blanks: usize) -> Vec<Comparisons> {
    let mut pairs = Vec::new();
    for section in &ranking.sections {
        for (at, earlier) in section.classes.iter().enumerate() {
            for later in &section.classes[at + 1..] {
                pairs.push((
                    [earlier, later].map(|class| (class.first_slot - blanks) as u8),
                    earlier.weight,
                ));
            }
        }
    }
    pairs.resize(pairs.len().max(1).next_multiple_of(32), ([0; 2], 0));
    let vector = |pairs: &[([u8; 2], u64); 32]| {
        let tiles =
            |side: usize| bytemuck::cast::<[u8; 32], _>(array::from_fn(|at| pairs[at].0[side]));
        let mut amounts = [[0; 256]; 4];
        for (amounts, pairs) in amounts.iter_mut().zip(pairs.chunks(8)) {
            for bits in 1..256usize {
                amounts[bits] =
                    amounts[bits & (bits - 1)] + pairs[bits.trailing_zeros() as usize].1;
            }
        }
        Comparisons { earlier: tiles(0), later: tiles(1), amounts: Arc::new(amounts) }
    };
    pairs.as_chunks().0.iter().map(vector).collect()
}

impl Comparisons {
    #[inline(always)]
    fn amount<S: Simd>(&self, simd: S, places: S::Vector) -> u64 {
        let later = simd.pick_in_lanes(places, simd.load(&self.later));
        let earlier = simd.pick_in_lanes(places, simd.load(&self.earlier));
        let [a, b, c, d] = simd.lower_bits(later, earlier).to_le_bytes().map(usize::from);
        self.amounts[0][a] + self.amounts[1][b] + self.amounts[2][c] + self.amounts[3][d]
    }
}

impl Occupied {
    #[inline(always)]
    fn number(&self, taken: u64) -> u64 {
        self.numbers.number((taken & self.places) >> (self.first_place % 64))
    }
}
