//! `lookup verify`: proves a table optimal.

use std::io::Write;

use anyhow::Result;
use clap::Args;
use permtable::Error;
use serde_json::json;

use super::Answer;
use crate::cli::bar::Bar;
use crate::cli::text::{counted, printable};
use crate::output::Format;
use crate::tables::Choice;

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
        let name = table.puzzle().name();
        let bar = Bar::new(true);
        let verdict = table.verify(&|progress| bar.show(progress));
        drop(bar);
        match verdict {
            Ok(()) => {
                let boards = counted(table.reachable(), "board");
                let text =
                    format!("ok: the table of {name} is whole, and optimal for all {boards}");
                let object =
                    json!({ "puzzle": name, "status": "ok", "reachable": table.reachable() });
                self.format.print(out, &text, object)?;
                Ok(Answer::Yes)
            }
            Err(error @ Error::Table { .. }) => {
                let fault = printable(&self.choice.explain(error).to_string());
                let object = json!({ "puzzle": name, "status": "fault", "fault": fault });
                self.format.print(out, &format!("fault: {fault}"), object)?;
                Ok(Answer::No)
            }
            Err(other) => Err(other.into()),
        }
    }
}
