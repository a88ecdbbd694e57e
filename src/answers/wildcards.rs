//! Solutions that may end with some stickers wrong.
//!
//! No table knows the distance to so many boards, so a shortest solution takes a search of its own,
//! from both ends. A quick one is a solution to the goal itself, which is cut short and then polished.

use std::convert::Infallible;
use std::time::Duration;

use super::cache::Weighed;
use super::lazy::Lazy;
use super::oracle::Oracle;
use super::shorten::Shortening;
use super::target::Target;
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

impl Oracle {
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
        let puzzle = self.puzzle();
        let new = || {
            let tolerance = Tolerance::new(puzzle, wildcards);
            Ok::<_, Infallible>(Wildcards { tolerance, search: Lazy::default() })
        };
        let Ok(made) =
            (wildcards > 0).then(|| self.wildcards.get_or_make(wildcards, new)).transpose();
        Target { oracle: self, endings: puzzle.endings().into(), wildcards: made }
    }
}

impl Weighed for Wildcards {
    fn bytes_held(&self) -> u64 {
        self.search.get().map_or(0, WideSearch::bytes_held)
    }
}

impl Wildcards {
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

    /// What [`Target::solve`] gives for a target that has these wildcards.
    pub fn solve(
        &self,
        target: &Target,
        board: &Board,
        control: Control,
    ) -> Result<Outcome, Error> {
        let (puzzle, control) = (target.puzzle(), control.starting_now());
        puzzle.require_own(board)?;
        if !control.is_quick {
            return self.shortest(puzzle, board, control);
        }
        let time = control.time_to_spend().unwrap_or(QUICK_TIME);
        let patient = control.at_any_depth();
        let [early, late] =
            [5, 85].map(|percent| patient.max_time(time / 100 * percent).starting_now());
        let to_beat = control.to_beat.unwrap_or(usize::MAX);
        let exact = self.shortest(puzzle, board, early.max_depth(to_beat.saturating_sub(1)))?;
        let Some(at_least) = exact.at_least().filter(|&least| least < to_beat) else {
            return Ok(exact);
        };

        // A bound for the goal itself says nothing of the boards near it.
        let moves = match target.oracle.solve(board, control.proved(0).quick_for(time / 10 * 6))? {
            Outcome::Solved(moves) | Outcome::Unproved { best: moves, .. } => moves,
            Outcome::Unsolvable(_) if control.to_beat.is_none() => {
                return self.shortest(puzzle, board, patient.proved(at_least));
            }
            _ => return self.shortest(puzzle, board, late.proved(at_least).max_depth(to_beat - 1)),
        };
        let mut work = Shortening::new(target, board, &moves, patient)?;
        let shorter = late.proved(at_least).max_depth(work.route.len().min(to_beat) - 1);
        let exact = self.shortest(puzzle, board, shorter)?;
        let Some(at_least) = exact.at_least() else { return Ok(exact) };
        work.at_least = at_least;
        if control.to_beat.is_none() {
            work.polish(time / 100 * 15)?;
        }
        work.outcome()
    }
}
