//! Serves one goal from the table of another, by renaming tiles.

use super::board::{Board, Pose};
use super::data::{Piece, PuzzleData};
use super::extras::Extras;
use super::model::Puzzle;
use crate::error::Error;
use crate::group::CellSet;

/// The board that the same moves take to this puzzle's goal as take `board` to `goal`.
///
/// `None` if renaming cannot turn `goal` into the puzzle's: its blank or its equal tiles are
/// on other cells.
pub(crate) fn relabelled(puzzle: &Puzzle, board: &Board, goal: &Board) -> Option<Board> {
    // Sets may share labels, and each has its own renaming. Distinct pieces may change orbits.
    match puzzle.has_distinct_pieces() {
        true => relabelled_throughout(puzzle, board, goal),
        false => relabelled_within(&puzzle.invariants().orbits, puzzle, board, goal),
    }
}

/// The same, by one renaming for all cells.
pub(super) fn relabelled_throughout(puzzle: &Puzzle, board: &Board, goal: &Board) -> Option<Board> {
    relabelled_within(&[CellSet::from_iter(0..puzzle.cells())], puzzle, board, goal)
}

fn relabelled_within(
    orbits: &[CellSet],
    puzzle: &Puzzle,
    board: &Board,
    goal: &Board,
) -> Option<Board> {
    let tiles = puzzle.tile_set();
    let own = puzzle.goal();
    if puzzle.blank_cell(goal) != puzzle.blank_cell(&own) {
        return None;
    }
    let mut renamed = board.clone();
    for &orbit in orbits {
        let mut new_pose = vec![None; tiles.poses.len()];
        let mut old_pose = vec![None; tiles.poses.len()];
        for cell in orbit.iter() {
            for by in 0..usize::from(puzzle.orientations()[cell]) {
                let [old, new] = [goal, &own].map(|board| tiles.turned(board.poses[cell], by));
                if *new_pose[usize::from(old)].get_or_insert(new) != new
                    || *old_pose[usize::from(new)].get_or_insert(old) != old
                {
                    return None;
                }
            }
        }
        for cell in orbit.iter() {
            renamed.poses[cell] = new_pose[usize::from(board.poses[cell])]?;
        }
    }
    tiles.board(renamed.poses)
}

/// This puzzle with another of its boards for a goal.
pub(crate) fn with_goal(puzzle: &Puzzle, goal: &Board) -> Result<Puzzle, Error> {
    let tiles = puzzle.tile_set();
    let piece = |&pose: &Pose| Piece {
        label: tiles.label(pose).to_owned(),
        twist: tiles.twist(pose) as u8,
        modulus: tiles.tile(pose).modulus,
    };
    let data = PuzzleData {
        goal: goal.poses[..puzzle.cells()].iter().map(piece).collect(),
        blank_cell: puzzle.blank_cell(goal),
        ..puzzle.data().clone()
    };
    // A list of stickers has the colours of the old goal.
    let extras = Extras { sticker_list: None, ..puzzle.extras().clone() };
    Puzzle::from_data(data, extras).map_err(Error::definition)
}

/// The goal that stands for all those with the blank where `goal` has it, or else `goal`.
pub(crate) fn usual_goal_like(puzzle: &Puzzle, goal: &Board) -> Board {
    let mut usual = puzzle.goal();
    match puzzle.blank_cell(goal).zip(puzzle.blank_cell(&usual)) {
        Some((wanted, home)) if puzzle.names_moves_by_tile() => usual.poses.swap(wanted, home),
        _ => usual = goal.clone(),
    }
    usual
}
