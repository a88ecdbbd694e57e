//! `lookup list`: every board at some depths.

use std::io::Write;
use std::ops::ControlFlow;

use anyhow::Result;
use clap::Args;
use permtable::{Control, Depths};
use serde_json::json;

use super::Answer;
use crate::cli::work::watched;
use crate::output::{Format, FormatName, inert, write_csv};
use crate::style::Show;
use crate::tables::{AFTER_THE_USUAL, Choice, hiding};

#[derive(Args)]
#[command(next_display_order = AFTER_THE_USUAL, mut_args = hiding(&["phases"]))]
pub struct Options {
    /// The length of the boards' shortest solutions; with a range or all, each is printed with its own
    #[arg(long, value_name = "N|max|A-B|all")]
    depth: Depths,

    #[command(flatten)]
    format: Format<true>,

    #[command(flatten)]
    show: Show,

    #[command(flatten)]
    pub choice: Choice,
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        let oracle = self.choice.oracle()?;
        let table = watched(true, |control| oracle.table_for("listing boards", control))?;
        let puzzle = oracle.puzzle();
        let depths = self.depth.in_table(table)?;
        // What can show the goal can show every board.
        self.show.line(puzzle, &puzzle.goal())?;
        if self.format.name == FormatName::Csv {
            write_csv(out, ["board", "depth"])?;
        }
        for depth in depths {
            let mut written = Ok(());
            table.for_each_at_depth(depth, Control::default(), |board| {
                let text = self.show.line(puzzle, &board).unwrap_or_default();
                written = match self.format.name {
                    FormatName::Csv => write_csv(
                        out,
                        [inert(&self.show.cell(puzzle, &board)), depth.to_string().into()],
                    ),
                    FormatName::Json => {
                        writeln!(out, "{}", json!({ "board": text, "depth": depth }))
                    }
                    _ if self.depth.is_range() => writeln!(out, "{text}\t{depth}"),
                    _ => writeln!(out, "{text}"),
                };
                if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
            written?;
        }
        Ok(Answer::Yes)
    }
}
