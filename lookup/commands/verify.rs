//! `lookup verify`: proves a puzzle's tables right.

use std::io::Write;

use anyhow::{Result, bail};
use clap::Args;
use permtable::text::counted;
use permtable::{Error, Table};
use serde_json::json;

use super::Answer;
use crate::cli::work::watched;
use crate::output::Format;
use crate::tables::{Choice, OnDisk, hiding};

#[derive(Args)]
#[command(mut_args = hiding(&["phases"]))]
pub struct Options {
    #[command(flatten)]
    on_disk: OnDisk,

    #[command(flatten)]
    format: Format,

    #[command(flatten)]
    pub choice: Choice,
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        let oracle = self.choice.oracle()?;
        let name = oracle.puzzle().name();
        let has_patterns = oracle.patterns()?.is_some();
        let table =
            if has_patterns { None } else { watched(true, |control| oracle.table(control))? };
        if table.is_none() && !oracle.can_have_tables() {
            bail!(
                "{name} is too large for tables, so there is none to prove; `solve --verify` checks one board"
            );
        } else if table.is_none() && !has_patterns {
            bail!(
                "there is no table of {name} to prove yet; build it with `{}`",
                self.choice.usual_gen_command()
            );
        }
        let proved = match (self.on_disk.work(), table) {
            (Some(work), Some(table)) => watched(true, |control| work.verify(table, control)),
            (Some(_), None) => {
                bail!("--work is for a complete table, and {name} has pattern tables; leave it out")
            }
            (None, _) => watched(true, |control| oracle.verify(control)),
        };
        match proved {
            Ok(()) => {
                let text = match table {
                    Some(table) => format!(
                        "ok: the table of {name} is whole, and optimal for all {}",
                        counted(table.reachable(), "board")
                    ),
                    None => format!(
                        "ok: the pattern tables of {name} are whole and never overestimate, so every solution is optimal"
                    ),
                };
                self.format.print(out, &text, json!({ "puzzle": name, "status": "ok", "reachable": table.map(Table::reachable) }))?;
                Ok(Answer::Yes)
            }
            Err(error @ Error::Table { .. }) => {
                let fault = self.choice.explain(error.into()).to_string();
                self.format.print(
                    out,
                    &format!("fault: {fault}"),
                    json!({ "puzzle": name, "status": "fault", "fault": fault }),
                )?;
                Ok(Answer::No)
            }
            Err(other) if has_patterns => Err(other.into()),
            Err(other) => Err(self.on_disk.explain(other, oracle.puzzle())),
        }
    }
}
