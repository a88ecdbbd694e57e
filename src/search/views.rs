//! One table, many bounds: a symmetry of the puzzle lets a pattern look at other pieces.

use std::ops::Range;

use bytemuck::Zeroable;

use super::node::Width;
use crate::bits::bits_of;
use crate::index::{ANY_LANES, Places, Roaming, Unrolled};
use crate::puzzle::{MAX_CELLS, Symmetry};
use crate::simd::{Renaming, Simd, renaming};
use crate::table::{MOST_PATTERNS, Pattern, PatternSet};

pub(super) const MOST_PROBES: usize = MOST_PATTERNS;
const MOST_SUMS: usize = 4;
/// A search keeps each view's bound. Where those are sums, each probe's distance follows them.
pub(super) const MOST_VALUES: usize = MOST_SUMS + MOST_PROBES;
pub(super) const FEW_VALUES: usize = 12;
pub(super) const NO_PROBE: u8 = u8::MAX;

/// One pattern under one symmetry.
pub(super) struct Probe {
    pub pattern: usize,
    pub question: Question,
    /// The number of its pattern's first entry.
    first: u64,
    /// For each of the pattern's slots, the piece to look at, and what to make of its sticker.
    pieces: Vec<u8>,
    renamings: Vec<Renaming>,
    unrolled: Option<Unrolled>,
}

/// A probe, and the two of a search's values that it changes. They are one where nothing is added up.
#[derive(Clone, Copy, Default, Zeroable)]
#[repr(align(4))]
pub(super) struct Question {
    pub probe: u8,
    pub view: u8,
    pub value: u8,
}

#[derive(Zeroable)]
pub(super) struct Questions([[Question; MAX_CELLS]; 64]);

/// Each view is some probes whose distances add up to a bound.
pub(super) struct Views {
    pub count: usize,
    pub probes: Vec<Probe>,
    pub questions: Box<Questions>,
    /// That of every probe's [`Unrolled`] rank, if they agree and have few values.
    pub plain_lanes: usize,
}

impl Questions {
    /// The one probe of a view whose distance can change when a piece slides. Without slides, the
    /// piece does not matter. Views are counted modulo [`MOST_PROBES`].
    #[inline(always)]
    pub fn get(&self, view: u32, piece: u8) -> Question {
        self.0[view as usize % 64][usize::from(piece) % MAX_CELLS]
    }
}

/// Some patterns under one symmetry, with the pieces that each then looks at.
struct Candidate<'a> {
    symmetry: &'a Symmetry,
    patterns: Range<usize>,
    seen: Vec<u64>,
}

impl Views {
    pub fn of(set: &PatternSet) -> Self {
        let (puzzle, count) = (&set.puzzle, set.graphs.len());
        let unrolled = Unrolled::of_each(set.graphs.iter().map(|(_, graph)| graph));
        let mut views = Self {
            count: 0,
            probes: Vec::new(),
            questions: bytemuck::zeroed_box(),
            plain_lanes: ANY_LANES,
        };
        let symmetries = if count == 0 { Vec::new() } else { Symmetry::all(puzzle) };
        let together = if set.floor.is_some() { count } else { 1 };
        let mut candidates = Vec::new();
        for symmetry in &symmetries {
            for patterns in (0..count).step_by(together).map(|first| first..first + together) {
                let seen = set.graphs[patterns.clone()]
                    .iter()
                    .map(|&(kept, _)| symmetry.cells(puzzle, kept))
                    .collect();
                candidates.push(Candidate { symmetry, patterns, seen });
            }
        }
        // Each next view is the one least like those taken, and none is taken twice.
        let mut taken: Vec<Vec<u64>> = Vec::new();
        while views.probes.len() + together <= MOST_PROBES
            && (set.floor.is_none() || views.count < MOST_SUMS)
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
            views.add(set, best, &unrolled);
            taken.push(best.seen.clone());
        }
        if views.probes.iter().all(|probe| usize::from(probe.question.value) < FEW_VALUES) {
            let lanes =
                |rank: &Option<Unrolled>| rank.as_ref().map_or(ANY_LANES, Unrolled::plain_lanes);
            views.plain_lanes = unrolled.iter().map(lanes).min().unwrap_or(ANY_LANES);
        }
        views
    }

    fn add(&mut self, set: &PatternSet, candidate: &Candidate, unrolled: &[Option<Unrolled>]) {
        let view = self.count as u8;
        let mut by_piece = [Question { probe: NO_PROBE, view, value: view }; MAX_CELLS];
        for (pattern, &seen) in candidate.patterns.clone().zip(&candidate.seen) {
            let probe = self.probes.len() as u8;
            let (value, pieces) = match set.floor {
                Some(_) => (MOST_SUMS as u8 + probe, seen),
                None => (view, u64::MAX),
            };
            let question = Question { probe, view, value };
            bits_of(pieces).for_each(|piece| by_piece[piece] = question);
            self.probes.push(Probe::new(
                set,
                pattern,
                candidate.symmetry,
                question,
                unrolled[pattern].clone(),
            ));
        }
        for questions in self.questions.0.iter_mut().skip(self.count).step_by(MOST_PROBES) {
            *questions = by_piece;
        }
        self.count += 1;
    }
}

impl Probe {
    /// A board is a function g from the goal's stickers. With a symmetry s, this looks at s⁻¹gs.
    fn new(
        set: &PatternSet,
        pattern: usize,
        symmetry: &Symmetry,
        question: Question,
        unrolled: Option<Unrolled>,
    ) -> Self {
        let graph = &set.graphs[pattern].1;
        let (cells, goal, back) =
            (&graph.puzzle.parts().cells, graph.puzzle.goal_spots(), symmetry.stickers.inverse());
        let slot = |&own: &u8| {
            let watched = symmetry.stickers.source(goal[usize::from(own)]);
            let piece = cells.cell_of(watched);
            let turn = cells.twist_of(watched) + usize::from(cells.twists()[piece])
                - cells.twist_of(goal[piece]);
            let seen = |spot: usize| {
                graph.own_stickers[usize::from(back.source(cells.turned(spot as u8, turn)))]
            };
            (piece as u8, renaming((0..cells.sticker_count()).map(seen)))
        };
        let (pieces, renamings): (Vec<_>, Vec<_>) = graph.pieces.iter().map(slot).unzip();
        let unrolled = unrolled.map(|rank| rank.aimed(graph, &pieces, &renamings));
        Self { pattern, question, first: set.first_entry(pattern), unrolled, pieces, renamings }
    }

    /// The pattern's vertex for a board.
    #[inline(always)]
    pub fn look(&self, spots: &[u8]) -> Places {
        let mut places = [0; MAX_CELLS];
        for ((place, &piece), renaming) in places.iter_mut().zip(&self.pieces).zip(&self.renamings)
        {
            *place = renaming[usize::from(spots[usize::from(piece)])];
        }
        places
    }

    /// The number of that vertex's entry is this, and [`rest_of_entry`](Self::rest_of_entry).
    #[inline(always)]
    pub fn entry<W: Width>(
        &self,
        simd: impl Simd,
        patterns: &[Pattern],
        spots: &[u8],
    ) -> (u64, Roaming) {
        let (rank, roaming) = match &self.unrolled {
            Some(unrolled) => unrolled.rank(simd, W::LANES, spots),
            None if W::LANES == ANY_LANES => {
                (patterns[self.pattern].graph.rank(simd, &self.look(spots)), Roaming::default())
            }
            None => unreachable!("a plain rank is an unrolled one"),
        };
        (self.first + rank, roaming)
    }

    #[inline(always)]
    pub fn rest_of_entry(&self, roaming: Roaming) -> u64 {
        self.unrolled.as_ref().map_or(0, |unrolled| unrolled.rest_of_rank(roaming))
    }
}
