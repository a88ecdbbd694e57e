//! Tells the equal tiles of a giant orbit apart, so that the board has a given parity and sum of twists.
//!
//! Any way to do that gives an element of the group, since a giant has all the permutations and
//! twists that keep those two. So it takes no search.

use num_integer::Integer;

use super::board::Board;
use super::model::Puzzle;
use crate::group::{CellSet, Giant, Giants, Positions};

/// Positions that look as `board` does, and that collapse to the given ones. Those must be what the
/// board collapses to, for some way to tell its tiles apart.
pub(crate) fn lifted(
    puzzle: &Puzzle,
    giants: &Giants,
    board: &Board,
    collapsed: Positions,
) -> Positions {
    let cells = &puzzle.data().cells;
    let mut positions = collapsed.clone();
    for giant in &giants.orbits {
        let pieces = place_pieces(puzzle, giant, board, &mut positions);
        let is_odd = |positions: &Positions| cells.is_odd(giant.cells, |piece| positions[piece]);
        if is_odd(&positions) != is_odd(&collapsed)
            && let Some((one, other)) = first_alike(puzzle, &pieces)
        {
            positions.swap(one, other);
        }
        let sum = |positions: &Positions| {
            pieces.iter().map(|&piece| cells.twist_of(positions[piece])).sum::<usize>()
        };
        let missing = sum(&collapsed) + giant.ways - sum(&positions) % giant.ways;
        add_unseen_twists(puzzle, &pieces, missing, giant.ways, &mut positions);
    }
    positions
}

/// Gives each cell of the orbit a piece of its tile. A piece that looks at home stays there, so that
/// no moves are spent on it. Lists the pieces, with those that are away from home first.
fn place_pieces(
    puzzle: &Puzzle,
    giant: &Giant,
    board: &Board,
    positions: &mut Positions,
) -> Vec<usize> {
    let tiles = puzzle.tile_set();
    let (at_home, away): (Vec<_>, Vec<_>) =
        giant.cells.iter().partition(|&cell| board.poses[cell] == tiles.goal.poses[cell]);
    let mut unplaced = CellSet::from_iter(away.iter().copied());
    let mut place = |piece: usize, cell: usize| {
        positions[piece] = puzzle.data().cells.sticker(cell, tiles.twist(board.poses[cell]));
    };
    at_home.iter().for_each(|&cell| place(cell, cell));
    for &cell in &away {
        let piece = (tiles.tile(board.poses[cell]).homes & unplaced).first().unwrap_or(cell);
        unplaced.remove(piece);
        place(piece, cell);
    }
    [away, at_home].concat()
}

/// The first two of these pieces that have one tile.
fn first_alike(puzzle: &Puzzle, pieces: &[usize]) -> Option<(usize, usize)> {
    let tiles = puzzle.tile_set();
    let mut first_of_tile = vec![None; tiles.all.len()];
    let with_an_earlier = |&piece: &usize| {
        let earlier = first_of_tile[tiles.tile_number(tiles.goal.poses[piece])].replace(piece)?;
        Some((earlier, piece))
    };
    pieces.iter().find_map(with_an_earlier)
}

/// Adds `missing` to the sum of the twists, by turns that the goal cannot see.
fn add_unseen_twists(
    puzzle: &Puzzle,
    pieces: &[usize],
    mut missing: usize,
    ways: usize,
    positions: &mut Positions,
) {
    let modulus = |piece: &usize| usize::from(puzzle.data().goal[*piece].modulus);
    for (at, piece) in pieces.iter().enumerate() {
        if missing.is_multiple_of(ways) {
            return;
        }
        // The later pieces can add any multiple of this, so this piece must leave them such a multiple.
        let later = pieces[at + 1..].iter().map(modulus).fold(ways, |all, own| all.gcd(&own));
        let leaves_a_multiple = |turn: &usize| (missing + ways - turn).is_multiple_of(later);
        let turn = (0..ways).step_by(modulus(piece)).find(leaves_a_multiple).unwrap_or(0);
        positions[*piece] = puzzle.data().cells.turned(positions[*piece], turn);
        missing += ways - turn;
    }
}
