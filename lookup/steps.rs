//! The options with which cubers ask for steps and algorithms.

use std::ops::ControlFlow;

use clap::Args;
use permtable::{Algorithm, Board, Control, Error, Freedom, Oracle, Outcome, Puzzle};

pub const STEPS: &str = "Steps and algorithms";

#[derive(Args, Clone, Default)]
#[command(next_help_heading = STEPS)]
pub struct Steps {
    /// The best over every way to hold the puzzle; the rotation comes first, and costs nothing
    #[arg(long)]
    any_side: bool,

    /// Turns of this face before and after the solution cost nothing
    #[arg(long, value_name = "MOVE")]
    free: Option<String>,

    /// Print the K shortest solutions; orders of moves that commute count as one
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..))]
    pub solutions: Option<u64>,
}

impl Steps {
    pub fn are_given(&self) -> bool {
        self.any_side || self.free.is_some() || self.solutions.is_some()
    }

    pub fn freedom(&self, puzzle: &Puzzle) -> Result<Freedom, Error> {
        let mut freedom = Freedom::new(puzzle);
        if let Some(turn) = &self.free {
            freedom = freedom.free_turns(turn)?;
        }
        if self.solutions.is_some() {
            freedom = freedom.any_order();
        }
        if self.any_side { freedom.any_side() } else { Ok(freedom) }
    }

    /// Visits the solutions within the slack, or as many as were asked for, shortest first.
    pub fn list(
        &self,
        (freedom, oracle): (&Freedom, &Oracle),
        board: &Board,
        slack: Option<usize>,
        control: Control,
        mut visit: impl FnMut(Algorithm) -> ControlFlow<()>,
    ) -> Result<Outcome<()>, Error> {
        /// A small puzzle may have fewer than K solutions, and the search must end.
        const MOST_SLACK: usize = 20;
        let slack = slack.unwrap_or(if self.solutions.is_some() { MOST_SLACK } else { 0 });
        let mut wanted = self.solutions.unwrap_or(u64::MAX);
        freedom.each_solution(oracle, board, slack, control, |algorithm| {
            visit(algorithm)?;
            wanted -= 1;
            if wanted == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    }
}
