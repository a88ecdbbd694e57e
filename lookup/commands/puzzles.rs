//! `lookup puzzles`: the families, and the tables on disk.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use permtable::text::printable;
use permtable::{Definition, Error, Patterns, Table, TableFault};
use serde_json::{Value, json};

use super::Answer;
use crate::output::Format;
use crate::tables::Folder;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    format: Format,

    #[command(flatten)]
    folder: Folder,
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        self.heading(out, "Puzzles (R rows, C columns, N tiles; up to 500 cells):")?;
        for (form, about) in Definition::families() {
            let object = json!({ "family": form, "about": about });
            self.format.print(out, &format!("  {form:<12}{about}"), object)?;
        }
        self.heading(
            out,
            "  or the path of a puzzle file: .toml, .tws, .json, .def, .gap, .g or .csv",
        )?;

        for folder in self.folder.shelf().folders() {
            let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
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
                let (text, object) = describe(&path).unwrap_or_else(|error| {
                    (error.to_string(), json!({ "file": file, "error": error.to_string() }))
                });
                let name =
                    printable(&path.file_name().unwrap_or_default().to_string_lossy()).into_owned();
                self.format.print(out, &format!("  {name}\n    {}", printable(&text)), object)?;
            }
        }
        Ok(Answer::Yes)
    }

    fn heading(&self, out: &mut dyn Write, text: &str) -> std::io::Result<()> {
        if self.format.is_json() { Ok(()) } else { writeln!(out, "{text}") }
    }
}

/// A file of either kind of table, as text and as JSON.
fn describe(path: &Path) -> Result<(String, Value), Error> {
    let file = path.to_string_lossy();
    let table = match Table::open(path) {
        Err(Error::Table { fault: TableFault::Mismatch { .. }, .. }) => {
            let patterns = Patterns::open(path)?;
            let object = json!({
                "file": file, "puzzle": patterns.puzzle().name(), "bytes": patterns.as_bytes().len(),
                "reachable": null, "diameter": null, "patterns": patterns.tiles(),
            });
            return Ok((format!("{}: {patterns}", patterns.puzzle()), object));
        }
        table => table?,
    };
    let object = json!({
        "file": file, "puzzle": table.puzzle().name(), "bytes": table.as_bytes().len(),
        "reachable": table.reachable(), "diameter": table.diameter(),
    });
    Ok((format!("{}: {table}", table.puzzle()), object))
}
