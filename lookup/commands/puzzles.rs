//! `lookup puzzles`: the families, and the tables on disk.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use permtable::{Definition, Table};
use serde_json::json;

use super::Answer;
use crate::cli::text::{printable, summary};
use crate::output::Format;
use crate::tables::{Shelf, describe};

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    format: Format,

    #[command(flatten)]
    shelf: Shelf,
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        self.heading(out, "Puzzles (R rows, C columns, N tiles; up to 16 cells):")?;
        for (form, about) in Definition::families() {
            let object = json!({ "family": form, "about": about });
            self.format.print(out, &format!("  {form:<11}{about}"), object)?;
        }
        self.heading(out, "  or the path of a .toml or .tws file")?;

        for folder in self.shelf.folders() {
            let entries = std::fs::read_dir(&folder).into_iter().flatten().flatten();
            let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
            paths.retain(|path| path.extension().is_some_and(|extension| extension == "ptab"));
            paths.sort();
            let none = if paths.is_empty() { " none" } else { "" };
            self.heading(
                out,
                &format!("\nTables in {}:{none}", printable(&folder.to_string_lossy())),
            )?;
            for path in paths {
                let file = path.to_string_lossy();
                let (text, object) = match Table::open(&path) {
                    Ok(table) => (
                        format!("{}: {}", describe(table.puzzle()), summary(&table)),
                        json!({
                            "file": file, "puzzle": table.puzzle().name(), "bytes": table.as_bytes().len(),
                            "reachable": table.reachable(), "diameter": table.diameter(),
                        }),
                    ),
                    Err(error) => {
                        (error.to_string(), json!({ "file": file, "error": error.to_string() }))
                    }
                };
                let name = printable(&path.file_name().unwrap_or_default().to_string_lossy());
                self.format.print(out, &format!("  {name}\n    {}", printable(&text)), object)?;
            }
        }
        Ok(Answer::Yes)
    }

    fn heading(&self, out: &mut dyn Write, text: &str) -> std::io::Result<()> {
        if self.format.is_json() { Ok(()) } else { writeln!(out, "{text}") }
    }
}
