//! Solutions that may end with some stickers wrong.
//!
//! No table knows the distance to so many boards, so a shortest solution takes a search of its own,
//! from both ends. A quick one is a solution to the goal itself, which is cut short.

use std::time::Duration;

use super::cache::Weighed;
use super::lazy::Lazy;
use crate::error::Error;
use crate::outcome::Outcome;
use crate::progress::{Control, QUICK_TIME};
use crate::puzzle::{Board, Puzzle};
use crate::wide::{Tolerance, WideSearch};

/// A board that cannot reach the goal may not come near it either, and no search would ever say so.
const PATIENCE_IN_DOUBT: Duration = Duration::from_secs(10);

pub(super) struct Wildcards {
    pub tolerance: Tolerance,
    search: Lazy<WideSearch>,
}

impl Weighed for Wildcards {
    fn bytes_held(&self) -> u64 {
        self.search.get().map_or(0, WideSearch::bytes_held)
    }
}

impl Wildcards {
    pub fn new(puzzle: &Puzzle, count: usize) -> Self {
        Self { tolerance: Tolerance::new(puzzle, count), search: Lazy::default() }
    }

    fn shortest(&self, puzzle: &Puzzle, board: &Board, control: Control) -> Result<Outcome, Error> {
        if self.tolerance.admits(board) {
            return Ok(Outcome::Solved(Vec::new()));
        }
        let is_in_doubt = control.time_left().is_none() && puzzle.obstacle(board).is_some();
        let control = if is_in_doubt { control.max_time(PATIENCE_IN_DOUBT) } else { control };
        let make = || Ok(WideSearch::within(puzzle, &self.tolerance));
        let search = self.search.get_or_make(Control::default(), make)?;
        search.solve(board, control.starting_now())
    }

    /// `to_the_goal` gives a solution to the goal itself, up to the first board that is admitted.
    pub fn solve(
        &self,
        puzzle: &Puzzle,
        board: &Board,
        control: Control,
        to_the_goal: impl FnOnce(Control) -> Result<Outcome, Error>,
    ) -> Result<Outcome, Error> {
        let control = control.starting_now();
        if !control.is_quick {
            return self.shortest(puzzle, board, control);
        }
        let time = control.time_to_spend().unwrap_or(QUICK_TIME);
        let patient = control.at_any_depth();
        let [early, whole] = [time / 20, time].map(|time| patient.max_time(time).starting_now());
        let held = control.to_beat.unwrap_or(usize::MAX);
        let exact = self.shortest(puzzle, board, early.max_depth(held - 1))?;
        let Some(at_least) = exact.at_least().filter(|&least| least < held) else {
            return Ok(exact);
        };

        // A bound for the goal itself says nothing of the boards near it.
        let quick = to_the_goal(control.proved(0).quick_for(time / 4 * 3))?;
        let is_the_only_way = matches!(quick, Outcome::Unsolvable(_)) && control.to_beat.is_none();
        let best = quick.solved();
        let to_beat = best.as_ref().map_or(held, |moves| moves.len().min(held));
        let rest = if is_the_only_way { patient } else { whole };
        let exact = self.shortest(puzzle, board, rest.proved(at_least).max_depth(to_beat - 1))?;
        Ok(match best.zip(exact.at_least()) {
            Some((best, at_least)) => Outcome::bounded(best, at_least, Vec::len),
            None => exact,
        })
    }
}
