//! `lookup shorten`: a solution that is no longer than the user's.

use std::io::Write;
use std::mem::ManuallyDrop;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use permtable::Algorithm;

use super::Answer;
use crate::cli::help::LIMITS;
use crate::cli::threads::Threads;
use crate::output::{Format, NotationChoice};
use crate::printer::Printer;
use crate::start::Attempt;
use crate::style::{Join, Show};
use crate::tables::{Bounds, Choice, parse_seconds};

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    attempt: Attempt,

    /// Improve the solution for this long [default: about a second]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, help_heading = LIMITS)]
    max_time: Option<Duration>,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    notation: NotationChoice,

    #[command(flatten)]
    format: Format<false, true>,

    #[command(flatten)]
    show: Show,

    #[command(flatten)]
    join: Join,

    #[command(flatten)]
    pub choice: Choice,
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        self.threads.start_if_given()?;
        // The process ends with the answer, and frees it all sooner than dropping would.
        let oracle = ManuallyDrop::new(self.choice.oracle()?);
        let (puzzle, target) = (oracle.puzzle(), oracle.target(None)?);
        let notation = self.notation.for_puzzle(puzzle)?;
        let (board, text) = self.attempt.read(puzzle, notation)?;
        let undone = self.attempt.scramble.undone(puzzle, notation);
        let undone = undone.filter(|moves| target.needed_of(&board, moves).is_ok());
        let given = match &undone {
            Some(moves) if self.attempt.words.is_empty() => moves.clone(),
            _ => puzzle.own_moves(&board, &text, notation)?,
        };
        let needed = target.needed_of(&board, &given)?;
        let best = undone.as_deref().filter(|moves| moves.len() < needed.len()).unwrap_or(needed);
        let coloured =
            self.attempt.words.first().map_or(puzzle.clone(), |text| puzzle.coloured_as(text));
        let printer = Printer {
            board: self.show.line(&coloured, &board)?,
            puzzle: coloured,
            notation,
            format: &self.format,
            show: self.show,
            join: &self.join,
            draws_steps: false,
            counts: false,
            is_quick: true,
            given: Some(given.len()),
            assumed: None,
            has_refuted: false.into(),
        };
        let bounds = Bounds { max_time: self.max_time, max_depth: None };
        let outcome = bounds.run(|control| target.shorten(&board, best, control))?;
        let at_least = outcome.at_least();
        let moves = outcome.solved().unwrap_or(given);
        printer.solution(out, &Algorithm::plain(&board, &moves), at_least)?;
        Ok(Answer::Yes)
    }
}
