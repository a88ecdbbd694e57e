//! `lookup scramble`: random solvable boards.

use std::io::Write;

use anyhow::Result;
use clap::Args;

use super::Answer;
use crate::game::Depth;
use crate::output::Format;
use crate::tables::Choice;

#[derive(Args)]
pub struct Options {
    /// Only boards whose shortest solutions have this length
    #[arg(long, value_name = "N|max")]
    depth: Option<Depth>,

    /// How many boards; each is drawn afresh, so they can repeat
    #[arg(long, value_name = "K", default_value_t = 1)]
    count: usize,

    /// The same seed gives the same boards
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    #[command(flatten)]
    format: Format,

    #[command(flatten)]
    choice: Choice,
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        let table = self.choice.table()?;
        let depth = self.depth.map(|depth| depth.in_table(&table)).transpose()?;
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..));
        let explain = |error| self.choice.explain(error);
        for board in table.scrambles(depth, seed).map_err(explain)?.take(self.count) {
            self.format.print_board(out, table.puzzle(), &board.map_err(explain)?)?;
        }
        Ok(Answer::Yes)
    }
}
