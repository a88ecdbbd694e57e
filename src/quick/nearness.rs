//! Tells a board that a few moves have mixed from one that is random, with no table.
//!
//! A few moves take nearly every piece from its home, but leave most beside their old neighbours.

use rustc_hash::FxHashSet;

use crate::puzzle::{Board, Puzzle};

/// A board is near if it has kept this share of the neighbours that a random board has lost.
const KEPT: f64 = 0.15;

pub(crate) fn looks_near(puzzle: &Puzzle, board: &Board) -> bool {
    let (pairs, tiles) = (neighbours(puzzle), puzzle.tile_set());
    let seen =
        |board: &Board, pair: &[usize; 2]| pair.map(|cell| tiles.tile(board.poses[cell]).label);
    let at_home = FxHashSet::from_iter(pairs.iter().map(|pair| seen(&tiles.goal, pair)));
    let lost = |board: &Board| {
        pairs.iter().filter(|pair| !at_home.contains(&seen(board, pair))).count() as f64
    };
    puzzle.random_boards(0).next().is_some_and(|random| lost(board) < (1.0 - KEPT) * lost(&random))
}

/// Each cell with those that the fewest moves part it from.
fn neighbours(puzzle: &Puzzle) -> Vec<[usize; 2]> {
    let supports = Vec::from_iter(puzzle.moves().map(|step| puzzle.move_set().support(step)));
    let mut pairs = Vec::new();
    for cell in 0..puzzle.cells() {
        let partings = |other: usize| {
            supports.iter().filter(|own| own.contains(cell) != own.contains(other)).count()
        };
        let others = Vec::from_iter(
            (0..puzzle.cells())
                .filter(|&other| other != cell)
                .map(|other| (partings(other), other)),
        );
        let fewest = others.iter().map(|&(partings, _)| partings).min();
        pairs.extend(
            others.iter().filter(|own| Some(own.0) == fewest).map(|&(_, other)| [cell, other]),
        );
    }
    pairs
}
