//! Chooses the *windows* that guide a beam: small, overlapping sets of neighbouring pieces.

use rustc_hash::FxHashSet;

use super::window_table::WindowTable;
use crate::group::{CellSet, Orbit};
use crate::puzzle::{Puzzle, Symmetry};

/// There are at most this many windows, or this many for each piece if that is more.
const MOST_WINDOWS: usize = 128;
const MOST_WINDOWS_A_PIECE: usize = 2;
/// Each piece is in at least this many, if there are so many.
const COVER: usize = 3;
/// The partial windows that are kept as one grows.
const CANDIDATES: usize = 40;

/// A window that has a table of its own, and the symmetries that take it to each of its family.
pub(super) struct Family<'a> {
    pub pieces: CellSet,
    pub symmetries: Vec<&'a Symmetry>,
}

pub(super) struct Chooser<'a> {
    puzzle: &'a Puzzle,
    /// The pieces that some move changes.
    movable: CellSet,
    apart: Vec<Vec<usize>>,
}

impl<'a> Chooser<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Self {
        let supports = Vec::from_iter(puzzle.moves().map(|step| puzzle.move_set().support(step)));
        let movable = supports.iter().flat_map(CellSet::iter).collect();
        Self { puzzle, movable, apart: distances(puzzle, &supports) }
    }

    /// Windows of `size` pieces. `None` if their tables would have more entries than can be afforded.
    pub fn choose(
        &self,
        size: usize,
        is_affordable: &dyn Fn(u64) -> bool,
    ) -> Option<Vec<Family<'a>>> {
        let puzzle = self.puzzle;
        let most_windows = MOST_WINDOWS.max(MOST_WINDOWS_A_PIECE * puzzle.cells());
        // A large puzzle's windows are small, and one family of them may join its pieces in one
        // direction only.
        let cover = COVER + usize::from(!puzzle.move_set().is_small());
        let mut families = Vec::new();
        let mut entries = 0;
        let mut windows = FxHashSet::default();
        // For each two pieces, the windows that have both. For a piece and itself, those that have it.
        let mut shared = vec![vec![0; puzzle.cells()]; puzzle.cells()];
        let mut seeds = self.movable;
        while let Some(seed) = seeds.iter().min_by_key(|&piece| shared[piece][piece])
            && shared[seed][seed] < cover
            && windows.len() < most_windows
        {
            let candidates = self.windows_round(seed, size, &shared);
            let Some(pieces) = candidates.into_iter().find(|window| !windows.contains(window))
            else {
                seeds.remove(seed);
                continue;
            };
            entries = Some(entries + WindowTable::entries(puzzle, pieces))
                .filter(|&entries| is_affordable(entries))?;
            let mut family = Family { pieces, symmetries: Vec::new() };
            for symmetry in puzzle.symmetries() {
                let image = CellSet::from_iter(
                    pieces.iter().map(|piece| symmetry.cell(&puzzle.data().cells, piece)),
                );
                if windows.len() < most_windows && windows.insert(image) {
                    pairs(image).for_each(|(a, b)| shared[a][b] += 1);
                    family.symmetries.push(symmetry);
                }
            }
            families.push(family);
        }
        Some(families)
    }

    /// The best windows that have this piece, best first. Neighbours are best, unless they share a window already.
    fn windows_round(&self, seed: usize, size: usize, shared: &[Vec<usize>]) -> Vec<CellSet> {
        let cost = |a: usize, b: usize| {
            4 * self.apart[a][b] + shared[a][b] + shared[b][b].saturating_sub(COVER - 1)
        };
        let grow = |partial: Vec<(usize, CellSet)>, _| {
            let mut grown = Vec::new();
            for (so_far, window) in partial {
                for piece in (self.movable - window).iter() {
                    let added: usize =
                        window.iter().map(|other| cost(piece, other) + cost(other, piece)).sum();
                    grown.push((so_far + added, window | CellSet::from_iter([piece])));
                }
            }
            grown.sort_unstable();
            grown.dedup();
            grown.truncate(CANDIDATES);
            grown
        };
        let grown =
            (1..size.min(self.movable.len())).fold(vec![(0, CellSet::from_iter([seed]))], grow);
        grown.into_iter().map(|(_, window)| window).collect()
    }
}

fn pairs(pieces: CellSet) -> impl Iterator<Item = (usize, usize)> {
    pieces.iter().flat_map(move |a| pieces.iter().map(move |b| (a, b)))
}

/// How far apart cells are. Two are neighbours if a move takes one to the other; or, in different
/// orbits, if one never moves without the other.
fn distances(puzzle: &Puzzle, supports: &[CellSet]) -> Vec<Vec<usize>> {
    let count = puzzle.cells();
    let mut neighbours = vec![CellSet::default(); count];
    let mut join = |a: usize, b: usize| {
        neighbours[a].insert(b);
        neighbours[b].insert(a);
    };
    for step in puzzle.moves() {
        puzzle.move_set().each_change(step, |change| join(change.cell(), change.source()));
    }
    for cell in 0..count {
        let movers = supports.iter().filter(|support| support.contains(cell));
        let companions = movers.fold(CellSet::from_iter(0..count), |all, &support| all & support);
        (companions - puzzle.invariants().orbit_of(cell))
            .iter()
            .for_each(|other| join(cell, other));
    }
    let from = |cell: usize| {
        let reached = Orbit::of([cell], count, |&cell| neighbours[cell].iter());
        (0..count).map(|other| reached.distance(&other).unwrap_or(count)).collect()
    };
    (0..count).map(from).collect()
}
