//! Chooses the *windows* that guide a beam: small, overlapping sets of neighbouring pieces.

use crate::bits::{self, bits_of};

use super::moves::Moves;
use crate::compact::Compact;
use crate::group::Orbit;
use crate::puzzle::Symmetry;

/// A set of them fits a `u128`.
pub(super) const MOST_WINDOWS: usize = 128;
/// Each piece is in at least this many, if there are so many.
const COVER: usize = 3;
/// The partial windows that are kept as one grows.
const CANDIDATES: usize = 40;

/// A window that has a table of its own, and the symmetries that take it to the others.
pub(super) struct Family<'a> {
    pub pieces: u64,
    pub images: Vec<&'a Symmetry>,
}

/// Windows of `size` pieces.
pub(super) fn choose<'a>(
    puzzle: &Compact,
    moves: &Moves,
    symmetries: &'a [Symmetry],
    size: usize,
) -> Vec<Family<'a>> {
    let movable = moves.supports.iter().fold(0, |all, support| all | support);
    let apart = distances(puzzle, moves);
    let mut families = Vec::new();
    let mut windows = Vec::<u64>::new();
    let mut seeds = movable;
    loop {
        let holding =
            |pieces: u64| windows.iter().filter(|&&window| window & pieces == pieces).count();
        let Some(seed) = bits_of(seeds)
            .min_by_key(|&piece| holding(1 << piece))
            .filter(|&seed| holding(1 << seed) < COVER)
        else {
            return families;
        };
        // Neighbours are best, unless they share a window already.
        let pair_costs = Vec::from_iter((0..puzzle.cells()).map(|a| {
            Vec::from_iter((0..puzzle.cells()).map(|b| {
                4 * apart[a][b]
                    + holding(1 << a | 1 << b)
                    + holding(1 << b).saturating_sub(COVER - 1)
            }))
        }));
        let cost = |window: &u64| {
            bits_of(*window)
                .flat_map(|a| bits_of(*window ^ 1 << a).map(move |b| (a, b)))
                .map(|(a, b)| pair_costs[a][b])
                .sum::<usize>()
        };
        let grow = |partial: Vec<u64>, _| {
            let mut grown = Vec::from_iter(partial.iter().flat_map(|&window| {
                bits_of(movable & !window).map(move |piece| window | 1 << piece)
            }));
            grown.sort_by_cached_key(|window| (cost(window), *window));
            grown.dedup();
            grown.truncate(CANDIDATES);
            grown
        };
        let grown = (1..size.min(movable.count_ones() as usize)).fold(vec![1 << seed], grow);
        let Some(pieces) = grown.into_iter().find(|window| !windows.contains(window)) else {
            seeds ^= 1 << seed;
            continue;
        };
        let mut images = Vec::from_iter(
            symmetries.iter().map(|symmetry| (puzzle.image(symmetry, pieces), symmetry)),
        );
        images.retain(|&(image, _)| {
            let is_new = windows.len() < MOST_WINDOWS && !windows.contains(&image);
            windows.extend(is_new.then_some(image));
            is_new
        });
        if images.is_empty() {
            return families;
        }
        families.push(Family {
            pieces,
            images: images.into_iter().map(|(_, symmetry)| symmetry).collect(),
        });
    }
}

/// How far apart cells are. Two are neighbours if a move takes one to the other; or, in different
/// orbits, if one never moves without the other.
fn distances(puzzle: &Compact, moves: &Moves) -> Vec<Vec<usize>> {
    let cells = &puzzle.data().cells;
    let count = puzzle.cells();
    let mut neighbours = vec![0u64; count];
    let mut join = |a: usize, b: usize| {
        neighbours[a] |= 1 << b;
        neighbours[b] |= 1 << a;
    };
    for (rule, &support) in puzzle.rules().iter().zip(&moves.supports) {
        for cell in bits_of(support) {
            join(cell, cells.cell_of(rule.permutation.source(cells.first_sticker(cell))));
        }
    }
    for cell in 0..count {
        let movers = moves.supports.iter().filter(|&&support| support >> cell & 1 == 1);
        let companions = movers.fold(bits::first(count), |all, support| all & support);
        bits_of(companions & !puzzle.orbit_of(cell)).for_each(|other| join(cell, other));
    }
    let from = |cell: usize| {
        let reached = Orbit::of([cell], count, |&cell| bits_of(neighbours[cell]));
        (0..count).map(|other| reached.distance(&other).unwrap_or(count)).collect()
    };
    (0..count).map(from).collect()
}
