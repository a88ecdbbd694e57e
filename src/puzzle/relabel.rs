//! Serves one goal from the table of another, by renaming tiles.

use super::board::{Board, Pose};
use super::data::{Piece, PuzzleData};
use super::extras::Extras;
use super::model::Puzzle;
use crate::error::Error;
use crate::group::CellSet;

impl Puzzle {
    /// The board that the same moves take to this puzzle's goal as take `board` to `goal`.
    ///
    /// `None` if renaming cannot turn `goal` into the puzzle's: its blank or its equal tiles are
    /// on other cells.
    pub(crate) fn relabelled(&self, board: &Board, goal: &Board) -> Option<Board> {
        let tiles = self.tile_set();
        let own = self.goal();
        if self.blank_cell(goal) != self.blank_cell(&own) {
            return None;
        }
        let mut renamed = board.clone();
        // Sets may share labels, and each has its own renaming. Distinct pieces may change orbits.
        let all = [CellSet::from_iter(0..self.cells())];
        for &orbit in if self.has_distinct_pieces() { &all[..] } else { &self.invariants().orbits }
        {
            let mut new_pose = vec![None; tiles.poses.len()];
            let mut old_pose = vec![None; tiles.poses.len()];
            for cell in orbit.iter() {
                for by in 0..usize::from(self.orientations()[cell]) {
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
    pub(crate) fn with_goal(&self, goal: &Board) -> Result<Self, Error> {
        let tiles = self.tile_set();
        let piece = |&pose: &Pose| Piece {
            label: tiles.label(pose).to_owned(),
            twist: tiles.twist(pose) as u8,
            modulus: tiles.tile(pose).modulus,
        };
        let data = PuzzleData {
            goal: goal.poses[..self.cells()].iter().map(piece).collect(),
            blank_cell: self.blank_cell(goal),
            ..self.data().clone()
        };
        // A list of stickers has the colours of the old goal.
        let extras = Extras { sticker_list: None, ..self.extras().clone() };
        Self::from_data(data, extras).map_err(Error::definition)
    }

    /// The goal that stands for all those with the blank where `goal` has it, or else `goal`.
    pub(crate) fn usual_goal_like(&self, goal: &Board) -> Board {
        let mut usual = self.goal();
        match self.blank_cell(goal).zip(self.blank_cell(&usual)) {
            Some((wanted, home)) if self.names_moves_by_tile() => usual.poses.swap(wanted, home),
            _ => usual = goal.clone(),
        }
        usual
    }
}
