//! Where a solution must end, with the oracle that finds the way there.

use std::borrow::Cow;
use std::convert::Infallible;
use std::sync::Arc;

use super::oracle::Oracle;
use super::wildcards::Wildcards;
use crate::error::Error;
use crate::notation::Illegal;
use crate::outcome::Outcome;
use crate::progress::Control;
use crate::puzzle::{Board, Move, Puzzle};

/// The boards that count as solved. An [`Oracle`] makes one, to solve, shorten and grade towards.
pub struct Target<'a> {
    pub(super) oracle: &'a Oracle,
    /// The goal, and then the same in any other holding that will do.
    pub(super) endings: Cow<'a, [Board]>,
    /// If set, it counts in place of the endings.
    pub(super) wildcards: Option<Arc<Wildcards>>,
}

impl Oracle {
    /// Another of the puzzle's boards, or else its own goal.
    pub fn target(&self, goal: Option<&Board>) -> Result<Target<'_>, Error> {
        let puzzle = self.puzzle();
        goal.map(|goal| puzzle.require_own(goal)).transpose()?;
        let endings =
            goal.map_or(puzzle.endings().into(), |own| puzzle.endings_of(own, &[]).into());
        Ok(Target { oracle: self, endings, wildcards: None })
    }

    /// Every board on which at most so many stickers differ from the goal's. In a puzzle that
    /// [lists no stickers](Puzzle::lists_stickers), each piece counts as one.
    ///
    /// ```
    /// use permtable::{Control, Oracle, Puzzle, Shelf};
    ///
    /// let oracle = Oracle::new(&Puzzle::named("pancake-5")?, Shelf::default());
    /// let board = oracle.puzzle().parse_board("4 5 3 2 1")?;
    /// let found = oracle.target_within(2).solve(&board, Control::default())?;
    /// assert_eq!(found.solved().unwrap().len(), 1);
    /// # Ok::<(), permtable::Error>(())
    /// ```
    pub fn target_within(&self, wildcards: usize) -> Target<'_> {
        let new = || Ok::<_, Infallible>(Wildcards::new(self.puzzle(), wildcards));
        let Ok(made) =
            (wildcards > 0).then(|| self.wildcards.get_or_make(wildcards, new)).transpose();
        Target { oracle: self, endings: self.puzzle().endings().into(), wildcards: made }
    }
}

impl<'a> Target<'a> {
    /// The puzzle whose boards it takes.
    pub fn puzzle(&self) -> &'a Puzzle {
        self.oracle.puzzle()
    }

    /// Whether a solution may end on this board.
    pub fn is_reached(&self, board: &Board) -> bool {
        match &self.wildcards {
            Some(wildcards) => self.puzzle().owns(board) && wildcards.tolerance.admits(board),
            None => self.endings.contains(board),
        }
    }

    /// What [`Oracle::solve`] gives, towards this target.
    pub fn solve(&self, board: &Board, control: Control) -> Result<Outcome, Error> {
        let Some(wildcards) = &self.wildcards else {
            return self.oracle.solve_to_any(board, &self.endings, control);
        };
        self.puzzle().require_own(board)?;
        wildcards.solve(self.puzzle(), board, control, |control| {
            let outcome = self.oracle.solve(board, control)?;
            outcome.try_map(|moves| self.needed_of(board, &moves).map(<[Move]>::to_vec))
        })
    }

    /// A solution's moves up to the first board that is solved. Moves that do not end on one are an error.
    pub fn needed_of<'m>(&self, board: &Board, moves: &'m [Move]) -> Result<&'m [Move], Error> {
        let puzzle = self.puzzle();
        puzzle.require_own(board)?;
        let (mut end, mut needed) = (board.clone(), None);
        for (made, &step) in moves.iter().enumerate() {
            needed = needed.or_else(|| self.is_reached(&end).then_some(made));
            end = puzzle.apply(&end, step).ok_or_else(|| Illegal::off_its_board(made + 1))?;
        }
        match self.is_reached(&end) {
            true => Ok(&moves[..needed.unwrap_or(moves.len())]),
            false => Err(Error::Move {
                message: format!(
                    "the moves lead to {}, not the goal; give moves that solve the board",
                    puzzle.format_board(&end)
                ),
            }),
        }
    }
}
