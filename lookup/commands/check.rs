//! `lookup check`: grades a solution.

use std::io::Write;

use anyhow::Result;
use clap::Args;
use permtable::Unsolvable;
use serde_json::json;

use super::Answer;
use super::apply::{Attempt, Played};
use crate::cli::text::counted;
use crate::output::Format;
use crate::tables::Choice;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    attempt: Attempt,

    #[command(flatten)]
    format: Format,

    #[command(flatten)]
    choice: Choice,
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        let puzzle = self.choice.puzzle()?;
        let Played { start, end, length } = self.attempt.play(&puzzle)?;
        let optimum = match puzzle.obstacle(&start) {
            Some(reason) => Err(reason),
            None => (self.choice.table_of(&puzzle)?.distance(&start))
                .map_err(|error| self.choice.explain(error))?
                .ok_or(Unsolvable::Unreached),
        };
        let (solves, moves, reached) =
            (end == puzzle.goal(), counted(length, "move"), puzzle.format_board(&end));
        let (status, text) = match optimum {
            Err(ref reason) if !solves => ("unsolvable", format!("unsolvable: {reason}")),
            Ok(best) if !solves => {
                let best = counted(best, "move");
                (
                    "wrong",
                    format!(
                        "wrong: the moves lead to {reached}, not the goal; the optimum is {best}"
                    ),
                )
            }
            Ok(best) if length == best => ("optimal", format!("optimal: solved in {moves}")),
            Ok(best) if length > best => {
                let excess = length - best;
                (
                    "too long",
                    format!(
                        "too long: solved in {moves}, {excess} more than the optimum of {best}"
                    ),
                )
            }
            _ => anyhow::bail!(
                "these moves beat the table, so it is wrong; rebuild it with `gen --force`"
            ),
        };
        let optimum = optimum.ok();
        let object = json!({
            "board": puzzle.format_board(&start), "status": status, "end": reached, "length": length,
            "optimum": optimum, "excess": optimum.filter(|_| solves).map(|best| length - best),
        });
        self.format.print(out, &text, object)?;
        Ok(if solves && optimum == Some(length) { Answer::Yes } else { Answer::No })
    }
}
