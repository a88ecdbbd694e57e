//! One table, many bounds: a symmetry of the puzzle lets a pattern look at other pieces.

use std::ops::Range;

use bytemuck::Zeroable;

use super::gaps::ByteGaps;
use crate::bits::bits_of;
use crate::compact::{BytePositions, COMPACT_CELLS};
use crate::error::Error;
use crate::index::{ANY_LANES, BranchlessRank, PendingRegion, Places};
use crate::puzzle::Symmetry;
use crate::search::node::{FEW_VALUES, MOST_VALUES, NodeLayout};
use crate::simd::{Instructions, Renaming, Simd, with_simd};
use crate::table::{MOST_PATTERNS, PatternSet, Patterns};

pub(in crate::search) const MOST_PROBES: usize = MOST_PATTERNS;
/// A node keeps each conjugate's bound. Where those are sums, each of their terms follows them.
const MOST_SUMS: usize = MOST_VALUES - MOST_PROBES;
pub(in crate::search) const NO_PROBE: u8 = u8::MAX;

/// One pattern under one symmetry.
pub(in crate::search) struct Probe {
    pub pattern: usize,
    pub lookup: Lookup,
    /// The number of its pattern's first entry.
    first: u64,
    /// For each of the pattern's slots, the piece to look at, and what to make of its sticker.
    pieces: Vec<u8>,
    renamings: Vec<Renaming>,
    branchless: Option<BranchlessRank>,
}

/// A probe, and the places among a node's values of its conjugate's bound and of its own term in that.
/// The two are one where nothing is added up.
#[derive(Clone, Copy, Default, Zeroable)]
#[repr(align(4))]
pub(in crate::search) struct Lookup {
    pub probe: u8,
    pub conjugate: u8,
    pub term: u8,
}

/// Pattern tables as bounds. A board's conjugate by a symmetry is as far from the goal as the board,
/// so each conjugate gives a bound: the sum of the distances of its probes.
pub(in crate::search) struct Bounds {
    pub patterns: Patterns,
    pub instructions: Instructions,
    pub gaps: Option<ByteGaps>,
    /// The number of conjugates.
    pub conjugates: usize,
    pub probes: Vec<Probe>,
    /// By conjugate, and then by the piece that slid.
    lookups: Box<[[Lookup; COMPACT_CELLS]; 64]>,
    /// The lanes of every probe's plain rank, if all have one and a node needs few values.
    pub plain_lanes: usize,
}

/// Some patterns under one symmetry, with the pieces that each then looks at.
struct Candidate<'a> {
    symmetry: &'a Symmetry,
    patterns: Range<usize>,
    seen: Vec<u64>,
}

impl Bounds {
    /// The one probe of a conjugate whose distance can change when a piece slides. Without slides, the
    /// piece does not matter. Views are counted modulo [`MOST_PROBES`].
    #[inline(always)]
    pub fn lookup(&self, conjugate: u32, piece: u8) -> Lookup {
        self.lookups[conjugate as usize % 64][usize::from(piece) % COMPACT_CELLS]
    }

    /// A board's values, from nothing. `None` if some pattern of it cannot be brought home.
    pub fn values(&self, positions: &BytePositions) -> Result<Option<[u16; MOST_VALUES]>, Error> {
        let patterns: Vec<_> = self.patterns.patterns().collect();
        let mut values = [0u16; MOST_VALUES];
        for probe in &self.probes {
            let vertex = probe.look(positions);
            let distance = with_simd!(self.instructions, |simd| patterns[probe.pattern]
                .distance(simd, vertex))?;
            let Some(distance) = distance else { return Ok(None) };
            let conjugate = usize::from(probe.lookup.conjugate);
            values[conjugate] = values[conjugate].saturating_add(distance);
            values[usize::from(probe.lookup.term)] = distance;
        }
        Ok(Some(values))
    }

    /// The fewest moves that a board with these values can need.
    pub fn at_least(&self, positions: &BytePositions, values: &[u16]) -> usize {
        let by_tables = values[..self.conjugates].iter().copied().max().unwrap_or(0).into();
        self.gaps.as_ref().map_or(0, |gaps| gaps.at_least(positions)).max(by_tables)
    }

    pub fn new(patterns: Patterns, instructions: Instructions) -> Self {
        let set = &patterns.set.clone();
        let puzzle = &set.puzzle;
        let count = set.graphs.len();
        let branchless = BranchlessRank::of_each(set.graphs.iter().map(|(_, graph)| graph));
        let mut bounds = Self {
            patterns,
            instructions,
            gaps: ByteGaps::of(puzzle),
            conjugates: 0,
            probes: Vec::new(),
            lookups: bytemuck::zeroed_box(),
            plain_lanes: ANY_LANES,
        };
        let symmetries = if count == 0 { &[] } else { puzzle.symmetries() };
        let together = if set.grid.is_some() { count } else { 1 };
        let mut candidates = Vec::new();
        for symmetry in symmetries {
            for patterns in (0..count).step_by(together).map(|first| first..first + together) {
                let seen = set.graphs[patterns.clone()]
                    .iter()
                    .map(|(projection, _)| puzzle.image(symmetry, projection.pieces()))
                    .collect();
                candidates.push(Candidate { symmetry, patterns, seen });
            }
        }
        // Each next conjugate is the one least like those taken, and none is taken twice.
        let mut taken: Vec<Vec<u64>> = Vec::new();
        while bounds.probes.len() + together <= MOST_PROBES
            && (set.grid.is_none() || bounds.conjugates < MOST_SUMS)
        {
            candidates.retain(|new| {
                taken.iter().all(|old| new.seen.iter().any(|pieces| !old.contains(pieces)))
            });
            let likeness = |new: &&Candidate| {
                let shared = |old: &Vec<u64>| {
                    old.iter()
                        .zip(&new.seen)
                        .map(|(a, b)| 64 * (a & b).count_ones() / b.count_ones())
                        .sum::<u32>()
                };
                (taken.iter().map(shared).max(), taken.iter().map(shared).sum::<u32>())
            };
            let Some(best) = candidates.iter().min_by_key(likeness) else { break };
            bounds.add(set, best, &branchless);
            taken.push(best.seen.clone());
        }
        if bounds.probes.iter().all(|probe| usize::from(probe.lookup.term) < FEW_VALUES) {
            let lanes = |rank: &Option<BranchlessRank>| {
                rank.as_ref().map_or(ANY_LANES, BranchlessRank::plain_lanes)
            };
            bounds.plain_lanes = branchless.iter().map(lanes).min().unwrap_or(ANY_LANES);
        }
        bounds
    }

    fn add(
        &mut self,
        set: &PatternSet,
        candidate: &Candidate,
        branchless: &[Option<BranchlessRank>],
    ) {
        let conjugate = self.conjugates as u8;
        let mut by_piece = [Lookup { probe: NO_PROBE, conjugate, term: conjugate }; COMPACT_CELLS];
        for (pattern, &seen) in candidate.patterns.clone().zip(&candidate.seen) {
            let probe = self.probes.len() as u8;
            let (term, pieces) = match set.grid {
                Some(_) => (MOST_SUMS as u8 + probe, seen),
                None => (conjugate, u64::MAX),
            };
            let lookup = Lookup { probe, conjugate, term };
            bits_of(pieces).for_each(|piece| by_piece[piece] = lookup);
            self.probes.push(Probe::new(
                set,
                pattern,
                candidate.symmetry,
                lookup,
                branchless[pattern].clone(),
            ));
        }
        for lookups in self.lookups.iter_mut().skip(self.conjugates).step_by(MOST_PROBES) {
            *lookups = by_piece;
        }
        self.conjugates += 1;
    }
}

impl Probe {
    fn new(
        set: &PatternSet,
        pattern: usize,
        symmetry: &Symmetry,
        lookup: Lookup,
        branchless: Option<BranchlessRank>,
    ) -> Self {
        let graph = &set.graphs[pattern].1;
        let slot = |&own: &u8| {
            let (piece, seen) = set.puzzle.conjugate_piece(symmetry, own.into());
            (piece as u8, seen.map(|sticker| graph.own_stickers[usize::from(sticker)]))
        };
        let (pieces, renamings): (Vec<_>, Vec<_>) = graph.pieces.iter().map(slot).unzip();
        let branchless = branchless.map(|rank| rank.aimed(graph, &pieces, &renamings));
        Self { pattern, lookup, first: set.first_entry(pattern), branchless, pieces, renamings }
    }

    /// The pattern's vertex for a board.
    #[inline(always)]
    pub fn look(&self, positions: &[u8]) -> Places {
        let mut places = [0; COMPACT_CELLS];
        for ((place, &piece), renaming) in places.iter_mut().zip(&self.pieces).zip(&self.renamings)
        {
            *place = renaming[usize::from(positions[usize::from(piece)])];
        }
        places
    }

    /// The number of that vertex's entry is this, and [`rest_of_entry`](Self::rest_of_entry).
    #[inline(always)]
    pub fn entry<W: NodeLayout>(
        &self,
        simd: impl Simd,
        set: &PatternSet,
        positions: &[u8],
    ) -> (u64, PendingRegion) {
        let (rank, roaming) = match &self.branchless {
            Some(branchless) => branchless.rank(simd, W::LANES, positions),
            None if W::LANES == ANY_LANES => (
                set.graphs[self.pattern].1.rank(simd, &self.look(positions)),
                PendingRegion::default(),
            ),
            None => unreachable!("a plain rank is an unrolled one"),
        };
        (self.first + rank, roaming)
    }

    #[inline(always)]
    pub fn rest_of_entry(&self, roaming: PendingRegion) -> u64 {
        self.branchless.as_ref().map_or(0, |branchless| branchless.rest_of_rank(roaming))
    }
}
