//! A solution that is being shortened, with what has been proved of its board.

use super::target::Target;
use crate::error::Error;
use crate::outcome::Outcome;
use crate::progress::Control;
use crate::puzzle::{Board, Move};
use crate::quick::Route;

pub(super) struct Draft<'a> {
    pub target: &'a Target<'a>,
    pub board: &'a Board,
    pub route: Route<'a>,
    /// No solution of the board is shorter than this.
    pub at_least: usize,
    /// A solution of this length ends the work.
    wanted: usize,
}

impl<'a> Draft<'a> {
    /// Moves that do not solve the board are an error.
    pub fn new(
        target: &'a Target<'a>,
        board: &'a Board,
        moves: &[Move],
        control: Control,
    ) -> Result<Self, Error> {
        let moves = target.needed_of(board, moves)?.to_vec();
        Ok(Self {
            at_least: usize::from(!moves.is_empty()),
            route: Route::new(target.puzzle(), board, moves, control),
            wanted: control.max_depth.unwrap_or(0),
            target,
            board,
        })
    }

    pub fn is_over(&self, control: Control) -> bool {
        self.route.len() <= self.at_least.max(self.wanted) || control.is_stopped()
    }

    /// Solves the board with no regard to the route, and takes note of what that proves.
    pub fn afresh(&mut self, control: Control) -> Result<Option<Vec<Move>>, Error> {
        if self.is_over(control) {
            return Ok(None);
        }
        let control = control.proved(self.at_least).beating(self.route.len());
        let outcome = self.target.solve(self.board, control)?;
        self.at_least = self.at_least.max(outcome.proved_length(Vec::len));
        Ok(outcome.solved())
    }

    /// Takes another solution in place of the route, if it is shorter.
    pub fn offer(&mut self, moves: Option<Vec<Move>>, control: Control) {
        if let Some(moves) = moves.filter(|moves| moves.len() < self.route.len()) {
            self.route = Route::new(self.target.puzzle(), self.board, moves, control);
        }
    }

    /// The route, once it has been played out.
    pub fn outcome(self) -> Result<Outcome, Error> {
        let moves = self.route.moves();
        let Ok(needed) = self.target.needed_of(self.board, moves) else {
            let name = |&step: &Move| self.target.puzzle().move_set().name(step).into_owned();
            return Err(Error::FalseSolution { moves: moves.iter().map(name).collect() });
        };
        Ok(Outcome::bounded(needed.to_vec(), self.at_least, Vec::len))
    }
}
