//! `lookup order`: what a sequence of moves does.

use std::io::Write;

use anyhow::Result;
use clap::Args;
use permtable::Effect;
use serde_json::json;

use super::Answer;
use crate::output::{Format, NotationChoice};
use crate::style::Join;
use crate::tables::{Choice, hiding};

#[derive(Args)]
#[command(mut_args = hiding(&["dir", "phases"]))]
pub struct Options {
    /// The moves, as in a scramble: "R U R' U'" or "[R, U]2"
    #[arg(required = true)]
    moves: Vec<String>,

    #[command(flatten)]
    notation: NotationChoice,

    #[command(flatten)]
    join: Join,

    #[command(flatten)]
    format: Format,

    #[command(flatten)]
    pub choice: Choice,
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        let oracle = self.choice.oracle()?;
        let notation = self.notation.for_puzzle(oracle.puzzle())?;
        let Effect { order, cycles, inverse, .. } =
            oracle.puzzle().effect(&self.moves.join(" "), notation)?;
        let text =
            format!("order    {order}\ncycles   {cycles}\ninverse  {}", self.join.list(&inverse));
        // No reader of JSON would take a longer number whole.
        let order = order.parse::<u64>().map_or_else(|_| json!(order), |order| json!(order));
        self.format.print(
            out,
            &text,
            json!({ "order": order, "cycles": cycles, "inverse": inverse }),
        )?;
        Ok(Answer::Yes)
    }
}
