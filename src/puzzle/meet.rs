//! Finds one board's distance by a search from both ends, as a second opinion.
//!
//! It knows the moves and nothing else: no table, no index, and no invariant of the puzzle.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use super::board::{Board, Pose};
use super::model::Puzzle;
use crate::error::Error;
use crate::memory;
use crate::progress::Control;

const TASK: &str = "a search without the table";

/// One of the two searches, which grow towards each other.
struct Side<Key> {
    seen: FxHashSet<Key>,
    frontier: Vec<Key>,
}

impl Puzzle {
    /// The length of a board's shortest solution, or `None` if it has none, by a breadth-first
    /// search from both ends. It uses no table, and is far slower than one. It takes nothing on
    /// trust, so it calls a board unsolvable only once one end has run out of boards.
    pub fn search_distance(&self, board: &Board, control: Control) -> Result<Option<usize>, Error> {
        let control = control.starting_now();
        self.require_own(board)?;
        let goal = self.goal();
        if self.cells() > 16 || self.data().cells.have_twists() {
            return self.meet(board, control, Board::clone, |board| board);
        }
        let pack = |board: &Board| {
            (0..16).map(|cell| u64::from(board.poses[cell] & 15) << (4 * cell)).sum()
        };
        self.meet(board, control, pack, |packed: u64| {
            let mut board = goal.clone();
            for (cell, pose) in board.poses[..self.cells()].iter_mut().enumerate() {
                *pose = (packed >> (4 * cell)) as Pose & 15;
            }
            board
        })
    }

    fn meet<Key: Clone + Eq + Hash>(
        &self,
        board: &Board,
        control: Control,
        pack: impl Fn(&Board) -> Key,
        unpack: impl Fn(Key) -> Board,
    ) -> Result<Option<usize>, Error> {
        if self.is_solved(board) {
            return Ok(Some(0));
        }
        let degree = self.move_set().degree();
        let backwards = self.reversed();
        let side = |boards: &[Board]| {
            let frontier = Vec::from_iter(boards.iter().map(&pack));
            Side { seen: frontier.iter().cloned().collect(), frontier }
        };
        let mut ahead = side(std::slice::from_ref(board));
        let mut behind = side(self.endings());
        for length in 1.. {
            let (near, far, puzzle) = match ahead.frontier.len() <= behind.frontier.len() {
                true => (&mut ahead, &behind, self),
                false => (&mut behind, &ahead, &backwards),
            };
            if near.frontier.is_empty() {
                break;
            }
            for (done, key) in std::mem::take(&mut near.frontier).into_iter().enumerate() {
                if done % 1024 == 0 {
                    control.go_on()?;
                }
                near.make_room(degree, size_of_val(&board.poses[..]))?;
                for (_, next) in puzzle.successors(&unpack(key)) {
                    let next = pack(&next);
                    if far.seen.contains(&next) {
                        return Ok(Some(length));
                    } else if near.seen.insert(next.clone()) {
                        near.frontier.push(next);
                    }
                }
            }
        }
        Ok(None)
    }

    /// The puzzle whose moves each undo one of this one's.
    fn reversed(&self) -> Self {
        let mut data = self.data().clone();
        // The slides of a board undo each other already.
        data.rules.iter_mut().for_each(|rule| rule.permutation = rule.permutation.inverse());
        Self::from_data(data, Default::default()).expect("reversing the moves breaks no rule")
    }
}

impl<Key: Eq + Hash> Side<Key> {
    fn make_room(&mut self, more: usize, board_bytes: usize) -> Result<(), Error> {
        // A hash set's worst case, while it grows, and a place in the frontier.
        let on_the_heap = if board_bytes > size_of::<Board>() { 2 * board_bytes } else { 0 };
        let needed = (self.seen.len() * (6 * size_of::<Key>() + on_the_heap)) as u64;
        if self.seen.len() + more > self.seen.capacity() {
            memory::require(TASK, needed, None)?;
        }
        let reserved = self.seen.try_reserve(more).and_then(|()| self.frontier.try_reserve(more));
        reserved.map_err(|_| memory::refused(TASK, needed))
    }
}
