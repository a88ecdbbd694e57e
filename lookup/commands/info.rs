//! `lookup info`: what a table holds.

use std::io::Write;

use anyhow::Result;
use clap::Args;
use indicatif::{DecimalBytes, HumanCount};
use permtable::problem::{Problem, TilePuzzle};
use serde_json::json;

use super::Answer;
use crate::cli::text::printable;
use crate::output::{Format, write_json};
use crate::tables::Choice;

const BAR_WIDTH: u64 = 50;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    format: Format,

    #[command(flatten)]
    choice: Choice,
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        let table = self.choice.table()?;
        let puzzle = table.puzzle();
        let (goal, bytes) = (puzzle.format_board(&puzzle.goal()), table.as_bytes().len() as u64);
        let moves = TilePuzzle::new(puzzle.clone(), puzzle.goal()).moves();
        let file = table.path().map(|path| path.to_string_lossy());
        if self.format.is_json() {
            let object = json!({
                "puzzle": puzzle.name(), "goal": goal, "metric": puzzle.metric().to_string(),
                "moves": moves, "file": file, "bytes": bytes, "reachable": table.reachable(),
                "diameter": table.diameter(), "depths": table.depths(),
            });
            write_json(out, &object)?;
            return Ok(Answer::Yes);
        }

        writeln!(out, "puzzle     {}", puzzle.name())?;
        writeln!(out, "goal       {goal}")?;
        writeln!(out, "moves      {} ({} metric)", moves.join(" "), puzzle.metric())?;
        writeln!(
            out,
            "file       {}",
            printable(file.as_deref().unwrap_or("none: held in memory"))
        )?;
        writeln!(out, "size       {} ({} bytes)", DecimalBytes(bytes), HumanCount(bytes))?;
        writeln!(out, "reachable  {}", HumanCount(table.reachable()))?;
        writeln!(out, "diameter   {}\n", table.diameter())?;
        let most = table.depths().iter().copied().max().unwrap_or(1);
        let width = HumanCount(most).to_string().len().max("boards".len());
        writeln!(out, "depth  {:>width$}", "boards")?;
        for (depth, &boards) in table.depths().iter().enumerate() {
            let bar = "#".repeat((boards * BAR_WIDTH).div_ceil(most) as usize);
            writeln!(out, "{depth:>5}  {:>width$}  {bar}", HumanCount(boards).to_string())?;
        }
        Ok(Answer::Yes)
    }
}
