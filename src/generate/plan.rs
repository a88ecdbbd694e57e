//! Chooses a puzzle's patterns within a size, by rule and from its data alone.
//!
//! Pieces that get in each other's way give the best bounds, so patterns are compact patches.

use super::method::Method;
use crate::bits::bits_of;
use crate::compact::{Compact, Projection};
use crate::group::Orbit;
use crate::index::{SlideGrid, SymCoordinate, least_entries};
use crate::table::{MOST_PATTERNS, PatternSet};

/// A pattern that fills its size may take this many times as much memory to build.
const MEMORY_A_BYTE: u64 = 8;
/// And about this much work for each byte, in edges of the block search for each move.
const WORK_A_BYTE: u64 = 16;
/// Patterns that are compared beside each other, and not added, soon stop helping.
const MOST_MAXIMISED: usize = 6;
const SHUFFLES: usize = 40;

/// The largest of the definition's own patterns that fits, or else patterns of a few pieces each.
pub(super) fn choose(puzzle: &Compact, bytes: u64) -> PatternSet {
    const WORTH_ASKING: u64 = 1 << 20;
    let named = if bytes < WORTH_ASKING { Vec::new() } else { named(puzzle) };
    let fitting = named.into_iter().filter(|set| set.packing().body_bytes() <= bytes);
    fitting.max_by_key(|set| set.packing().entries).unwrap_or_else(|| unreduced(puzzle, bytes))
}

/// The definition's own patterns.
pub(super) fn named(puzzle: &Compact) -> Vec<PatternSet> {
    let reduced = puzzle
        .extras()
        .patterns
        .iter()
        .filter_map(|goal| SymCoordinate::of(puzzle, &Projection::of_words(puzzle, goal)));
    reduced.map(PatternSet::of_cosets).collect()
}

pub(super) fn unreduced(puzzle: &Compact, bytes: u64) -> PatternSet {
    let planner = Planner {
        empty: PatternSet::empty(puzzle),
        goal: Projection::of_goal(puzzle),
        kinds: kinds(puzzle),
    };
    let chosen = match &planner.empty.grid {
        _ if bytes == 0 => None,
        Some(grid) => planner.additive(grid, bytes),
        None => planner.maximised(bytes),
    };
    chosen.unwrap_or(planner.empty)
}

/// The sets of interchangeable pieces, which a pattern keeps or forgets together. The blank is none.
fn kinds(puzzle: &Compact) -> Vec<u64> {
    let colours = Projection::of_goal(puzzle).colours.into_iter().map(|colour| colour.pieces);
    let mut kinds: Vec<u64> = colours.filter(|&kind| kind != puzzle.blank()).collect();
    kinds.sort_by_key(|kind| kind.trailing_zeros() as usize);
    kinds
}

/// Tries sets of patterns for one puzzle against a size.
struct Planner {
    /// The puzzle's set of no patterns, from which each candidate is made.
    empty: PatternSet,
    goal: Projection,
    kinds: Vec<u64>,
}

impl Planner {
    /// These patterns, if they fit the size and can be built with effort in proportion to it.
    fn fitting(&self, patterns: &[u64], bytes: u64) -> Option<PatternSet> {
        let bits = self.empty.code.bits();
        let projections = patterns.iter().filter_map(|&kept| self.goal.keeping(kept));
        let least = projections
            .map(|kept| least_entries(&self.empty.puzzle, &kept))
            .fold(0, u64::saturating_add);
        let set = (least.saturating_mul(bits.into()) / 8 <= bytes)
            .then(|| self.empty.with(patterns).ok())??;
        let is_feasible = |method: Method| {
            let most_work =
                bytes.saturating_mul(WORK_A_BYTE * method.graph.degree().max(10) as u64);
            method.memory() <= bytes.saturating_mul(MEMORY_A_BYTE).max(64 << 20)
                && method.cost() <= most_work
        };
        let are_feasible =
            set.graphs.iter().all(|(_, graph)| is_feasible(Method::new(graph, bits as usize)));
        (are_feasible && set.packing().body_bytes() <= bytes).then_some(set)
    }

    /// The largest patterns that fit, unless that many of a tile fewer keep more neighbours
    /// together. The 24-puzzle is searched faster with four blocks of 6 than with 7, 7, 7 and 3.
    fn additive(&self, grid: &SlideGrid, bytes: u64) -> Option<PatternSet> {
        let all_tiles = self.empty.puzzle.cells() - 1;
        let partition = |tiles| Some((tiles, self.partition(grid, tiles, bytes)?));
        let (tiles, largest) = (1..=all_tiles).rev().find_map(partition)?;
        let could_be_as_few = (tiles - 1) * largest.graphs.len() >= all_tiles;
        let smaller = could_be_as_few.then(|| self.partition(grid, tiles - 1, bytes)).flatten();
        smaller
            .filter(|smaller| neighbours_kept(grid, smaller) > neighbours_kept(grid, &largest))
            .or(Some(largest))
    }

    /// Shares out the tiles among patterns of at most `tiles` each, as compactly as a few tries find.
    fn partition(&self, grid: &SlideGrid, tiles: usize, bytes: u64) -> Option<PatternSet> {
        let mut parts: Vec<Vec<u64>> = Vec::new();
        let size = |part: &[u64]| part.iter().map(|kind| kind.count_ones() as usize).sum::<usize>();
        for &kind in self.kinds.iter().filter(|&&kind| size(&[kind]) <= tiles) {
            match parts.iter_mut().find(|part| size(part) + size(&[kind]) <= tiles) {
                Some(part) => part.push(kind),
                None => parts.push(vec![kind]),
            }
        }
        parts.truncate(MOST_PATTERNS);
        let sets =
            |parts: &[Vec<u64>]| parts.iter().map(|part| part.iter().sum()).collect::<Vec<u64>>();
        // Which tiles are in which part does not change the size.
        self.fitting(&sets(&parts), bytes).filter(|_| !parts.is_empty())?;

        // The blank's home goes with the last part, which is the smallest.
        let blank = self.empty.puzzle.blank();
        let steps = steps_between(grid);
        let last = parts.len() - 1;
        let spread = |parts: &[Vec<u64>], at: usize| {
            let cells = parts[at].iter().sum::<u64>() | if at == last { blank } else { 0 };
            bits_of(cells)
                .flat_map(|a| bits_of(cells).map(move |b| (a, b)))
                .map(|(a, b)| steps[a][b])
                .sum::<usize>()
        };
        let slots: Vec<(usize, usize)> = parts
            .iter()
            .enumerate()
            .flat_map(|(at, part)| (0..part.len()).map(move |slot| (at, slot)))
            .collect();
        let mut swaps: Vec<_> =
            slots.iter().flat_map(|&a| slots.iter().map(move |&b| (a, b))).collect();
        swaps.retain(|&(a, b)| {
            a.0 < b.0 && parts[a.0][a.1].count_ones() == parts[b.0][b.1].count_ones()
        });
        let swap = |parts: &mut [Vec<u64>], (a, b): ((usize, usize), (usize, usize))| {
            (parts[a.0][a.1], parts[b.0][b.1]) = (parts[b.0][b.1], parts[a.0][a.1]);
        };
        let mut best = (usize::MAX, Vec::new());
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..if swaps.is_empty() { 1 } else { SHUFFLES } {
            let mut is_improving = true;
            while std::mem::take(&mut is_improving) {
                for &(a, b) in &swaps {
                    let before = spread(&parts, a.0) + spread(&parts, b.0);
                    swap(&mut parts, (a, b));
                    match spread(&parts, a.0) + spread(&parts, b.0) < before {
                        true => is_improving = true,
                        false => swap(&mut parts, (a, b)),
                    }
                }
            }
            best = best.min(((0..parts.len()).map(|at| spread(&parts, at)).sum(), sets(&parts)));
            for _ in 0..slots.len().min(swaps.len()) {
                swap(&mut parts, swaps[random.u64(..swaps.len() as u64) as usize]);
            }
        }
        self.fitting(&best.1, bytes)
    }

    /// Patterns that between them, in all their conjugates, see every piece. Each takes as much as
    /// leaves room for the others.
    fn maximised(&self, bytes: u64) -> Option<PatternSet> {
        let puzzle = &self.empty.puzzle;
        let symmetries = puzzle.symmetries();
        let moves = puzzle.changed_cells();
        let still = !moves.iter().fold(0, |all, cells| all | cells);
        (1..=MOST_MAXIMISED as u64).find_map(|shares| {
            let mut patterns = Vec::new();
            let mut seen = still;
            for &kind in &self.kinds {
                if kind & seen == 0
                    && patterns.len() < MOST_MAXIMISED
                    && self.fitting(&[kind], bytes / shares).is_some()
                {
                    let kept = self.grow(kind, seen, still, &moves, bytes / shares);
                    seen = symmetries
                        .iter()
                        .fold(seen, |seen, symmetry| seen | puzzle.image(symmetry, kept));
                    patterns.push(kept);
                }
            }
            self.fitting(&patterns, bytes)
        })
    }

    /// Adds pieces while they fit: those of the same orbit first, then those that no pattern has
    /// seen, then those that share most moves with the ones kept.
    fn grow(&self, mut kept: u64, seen: u64, mut ruled_out: u64, moves: &[u64], bytes: u64) -> u64 {
        loop {
            let orbits = bits_of(kept).fold(0, |all, cell| all | self.empty.puzzle.orbit_of(cell));
            let priority = |&&kind: &&u64| {
                let shared: u32 = moves
                    .iter()
                    .filter(|&cells| cells & kind != 0)
                    .map(|cells| (cells & kept).count_ones())
                    .sum();
                (kind & orbits != 0, kind & seen == 0, shared)
            };
            let Some(&kind) = self
                .kinds
                .iter()
                .rev()
                .filter(|&kind| kind & (kept | ruled_out) == 0)
                .max_by_key(priority)
            else {
                return kept;
            };
            match self.fitting(&[kept | kind], bytes) {
                Some(_) => kept |= kind,
                None => ruled_out |= kind,
            }
        }
    }
}

/// How often a tile has a neighbour of the goal in its own pattern.
fn neighbours_kept(grid: &SlideGrid, set: &PatternSet) -> u32 {
    let within = |pieces: u64| {
        bits_of(pieces).map(|cell| (grid.neighbours[cell] & pieces).count_ones()).sum::<u32>()
    };
    set.projections().map(|pattern| within(pattern.pieces() & !set.puzzle.blank())).sum()
}

/// The fewest slides from each cell to each other.
fn steps_between(grid: &SlideGrid) -> Vec<Vec<usize>> {
    let cells = grid.neighbours.len();
    let from = |start: usize| {
        let reached = Orbit::of([start], cells, |&cell| bits_of(grid.neighbours[cell]));
        (0..cells).map(|cell| reached.distance(&cell).unwrap_or(cells)).collect()
    };
    (0..cells).map(from).collect()
}
