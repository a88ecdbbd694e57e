//! `lookup list`: every board at a depth.

use std::io::Write;
use std::ops::ControlFlow;

use anyhow::Result;
use clap::Args;

use super::Answer;
use crate::game::Depth;
use crate::output::Format;
use crate::tables::Choice;

#[derive(Args)]
pub struct Options {
    /// The length of the boards' shortest solutions
    #[arg(long, value_name = "N|max")]
    depth: Depth,

    #[command(flatten)]
    format: Format,

    #[command(flatten)]
    choice: Choice,
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        let table = self.choice.table()?;
        let mut written = Ok(());
        let listed = table.for_each_at_depth(self.depth.in_table(&table)?, |board| {
            written = self.format.print_board(out, table.puzzle(), &board);
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        listed.map_err(|error| self.choice.explain(error))?;
        written?;
        Ok(Answer::Yes)
    }
}
