//! Finds one board's distance with no table and no index, as a second opinion.

use rustc_hash::FxHashSet;

use crate::puzzle::MAX_CELLS;
use crate::{Board, Error, Puzzle, memory};

/// A hash set's worst case, while it grows, and a place in the frontier.
const BYTES_A_BOARD: u64 = 48;

/// One of the two searches, which grow towards each other.
struct Side {
    seen: FxHashSet<u64>,
    frontier: Vec<u64>,
}

impl Puzzle {
    /// The length of a board's shortest solution, or `None` if it has none, by a breadth-first
    /// search from both ends. It uses no table, and is far slower than one.
    pub fn search_distance(&self, board: &Board) -> Result<Option<usize>, Error> {
        if self.obstacle(board).is_some() {
            return Ok(None);
        } else if *board == self.goal() {
            return Ok(Some(0));
        }
        let undoings: Vec<_> = self.parts.rules.iter().map(|r| r.permutation.inverse()).collect();
        let side =
            |board| Side { seen: [pack(board)].into_iter().collect(), frontier: vec![pack(board)] };
        let goal = self.goal();
        let (mut ahead, mut behind) = (side(board), side(&goal));
        let mut length = 0;
        loop {
            let forwards = ahead.frontier.len() <= behind.frontier.len();
            let (near, far) = if forwards { (&mut ahead, &behind) } else { (&mut behind, &ahead) };
            if near.frontier.is_empty() {
                return Ok(None);
            }
            length += 1;
            for packed in std::mem::take(&mut near.frontier) {
                let here = self.unpack(packed);
                if near.seen.len() + undoings.len() > near.seen.capacity() {
                    let needed = near.seen.len() as u64 * BYTES_A_BOARD;
                    memory::require("a search without the table", needed, None)?;
                    near.seen.reserve(near.seen.len().max(undoings.len()));
                }
                for (step, undo) in self.moves().zip(&undoings) {
                    let next = match forwards {
                        true => self.apply(&here, step),
                        false => Some(Board(undo.apply(&here.0)))
                            .filter(|before| self.apply(before, step).is_some()),
                    };
                    let Some(next) = next.as_ref().map(pack) else { continue };
                    if far.seen.contains(&next) {
                        return Ok(Some(length));
                    } else if near.seen.insert(next) {
                        near.frontier.push(next);
                    }
                }
            }
        }
    }

    fn unpack(&self, packed: u64) -> Board {
        let mut board = self.goal();
        for (cell, tile) in board.0[..self.cells()].iter_mut().enumerate() {
            *tile = (packed >> (4 * cell)) as u8 & 15;
        }
        board
    }
}

fn pack(board: &Board) -> u64 {
    (0..MAX_CELLS).map(|cell| u64::from(board.0[cell] & 15) << (4 * cell)).sum()
}
