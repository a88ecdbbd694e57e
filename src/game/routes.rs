//! Remembers the solutions that a player has been given, so that hints always lead home.
//!
//! Quick solutions of neighbouring boards have little to do with each other. A player who asked
//! afresh after each move might walk for ever.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::answers::Oracle;
use crate::error::Error;
use crate::outcome::Outcome;
use crate::progress::{Control, QUICK_TIME};
use crate::puzzle::{Board, Move};

/// The time to look for something better than a route that is known.
const SECOND_THOUGHTS: Duration = Duration::from_millis(150);
/// Where the shortest solution is likely to be in reach, it is worth this much waiting.
const FOR_THE_SHORTEST: Duration = Duration::from_secs(4);
const MOST_BOARDS: usize = 200_000;

/// For each board of a route, its next move and the number of moves left.
#[derive(Default)]
pub(super) struct Routes(Mutex<FxHashMap<Board, (Move, usize)>>);

impl Routes {
    /// A good solution, which is no longer than what is left of any that was given before.
    pub fn solve(
        &self,
        oracle: &Oracle,
        board: &Board,
        control: Control,
    ) -> Result<Outcome, Error> {
        let puzzle = oracle.puzzle();
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let time = match known().contains_key(board) {
            true => SECOND_THOUGHTS,
            false if oracle.has_table() || puzzle.has_few_boards() => FOR_THE_SHORTEST,
            false => QUICK_TIME,
        };
        let (found, at_least) = match oracle.solve(board, control.quick_for(time))? {
            Outcome::Solved(moves) if oracle.has_table() => return Ok(Outcome::Solved(moves)),
            Outcome::Solved(moves) => (moves.clone(), moves.len()),
            Outcome::Unproved { best, at_least } => (best, at_least),
            none => return Ok(none),
        };
        if found.len() > MOST_BOARDS {
            return Ok(Outcome::bounded(found, at_least, Vec::len));
        }
        let mut known = known();
        if known.len() > MOST_BOARDS && !known.contains_key(board) {
            known.clear();
        }
        for ((along, &step), left) in
            puzzle.boards_along(board, &found)?.into_iter().zip(&found).zip((1..=found.len()).rev())
        {
            let next = known.entry(along).or_insert((step, left));
            *next = if left < next.1 { (step, left) } else { *next };
        }
        let mut here = board.clone();
        let best = Vec::from_iter(std::iter::from_fn(|| {
            let &(step, _) = known.get(&here).filter(|_| !puzzle.is_solved(&here))?;
            here = puzzle.apply(&here, step)?;
            Some(step)
        }));
        Ok(Outcome::bounded(best, at_least, Vec::len))
    }
}
