//! The best solution so far, which all methods and threads share.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::progress::Control;
use crate::puzzle::{Board, Move, Puzzle};

pub(crate) struct Incumbent<'a> {
    pub puzzle: &'a Puzzle,
    pub board: Board,
    /// The same board, renamed for its other endings. A solution of any of them will do.
    others: Vec<Board>,
    best: Mutex<Option<Vec<Move>>>,
    /// That of `best`, for loops that must not wait for a lock.
    length: AtomicUsize,
    /// A solution of this length ends the work.
    enough: AtomicUsize,
    /// The length of a solution that the caller holds, or `usize::MAX`.
    held: usize,
}

impl<'a> Incumbent<'a> {
    pub fn new(puzzle: &'a Puzzle, board: &Board, enough: usize) -> Self {
        Self {
            puzzle,
            board: board.clone(),
            others: Vec::new(),
            best: Mutex::new(None),
            length: usize::MAX.into(),
            enough: enough.into(),
            held: usize::MAX,
        }
    }

    pub fn or_any_of(self, others: Vec<Board>) -> Self {
        Self { others, ..self }
    }

    /// The methods do not see a solution that is held elsewhere, so that each shows what it can do.
    /// But once that solution is proved shortest, the work ends.
    pub fn beside(self, held: Option<usize>) -> Self {
        Self { held: held.unwrap_or(usize::MAX), ..self }
    }

    pub fn boards(&self) -> impl Iterator<Item = &Board> {
        [&self.board].into_iter().chain(&self.others)
    }

    /// Keeps these moves if they are the fewest so far, and do solve the board.
    pub fn offer(&self, moves: Vec<Move>) {
        let mut best = self.lock();
        if moves.len() < self.length() && self.solved_by(&moves).is_some() {
            self.length.store(moves.len(), Relaxed);
            *best = Some(moves);
        }
    }

    /// The one of its boards that these moves solve.
    pub fn solved_by(&self, moves: &[Move]) -> Option<&Board> {
        self.boards().find(|board| self.played(board, moves) == Some(self.puzzle.goal()))
    }

    pub fn after(&self, moves: &[Move]) -> Option<Board> {
        self.played(&self.board, moves)
    }

    fn played(&self, board: &Board, moves: &[Move]) -> Option<Board> {
        moves.iter().try_fold(board.clone(), |board, &step| self.puzzle.apply(&board, step))
    }

    pub fn best(&self) -> Option<Vec<Move>> {
        self.lock().clone()
    }

    /// `usize::MAX` while there is no solution.
    #[inline]
    pub fn length(&self) -> usize {
        self.length.load(Relaxed)
    }

    /// The length of its own solution or of the one that is held, whichever is less.
    #[inline]
    pub fn least_known(&self) -> usize {
        self.length().min(self.held)
    }

    pub fn has_solution(&self) -> bool {
        self.length() < usize::MAX
    }

    /// Takes note that no solution is shorter than this.
    pub fn prove(&self, at_least: usize) {
        self.enough.fetch_max(at_least, Relaxed);
    }

    #[inline]
    pub fn is_enough(&self) -> bool {
        let known = self.least_known();
        known < usize::MAX && known <= self.enough.load(Relaxed)
    }

    pub fn is_over(&self, control: Control) -> bool {
        self.is_enough() || control.is_stopped()
    }

    fn lock(&self) -> MutexGuard<'_, Option<Vec<Move>>> {
        self.best.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
