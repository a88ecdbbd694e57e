//! What `gen` and `lookup` share: options, where tables live, progress bars and how a run ends.

pub mod bar;
pub mod text;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, ValueEnum};
use permtable::{Definition, Metric, Puzzle};

pub const DEFAULT_PUZZLE: &str = "shift-2x5";

// The options that change a puzzle.
#[derive(Args, Clone, Default)]
pub struct Variant {
    /// Another goal; tiles that repeat in it are interchangeable
    #[arg(long, value_name = "BOARD")]
    pub goal: Option<String>,

    /// What counts as one move [default: step; multi for .tws files]
    #[arg(long, value_enum)]
    pub metric: Option<MetricName>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum MetricName {
    /// Turn a line by one cell, or slide one tile
    Step,
    /// Turn a line any distance, or push several tiles at once
    Multi,
}

impl From<MetricName> for Metric {
    fn from(name: MetricName) -> Self {
        match name {
            MetricName::Step => Self::Step,
            MetricName::Multi => Self::Multi,
        }
    }
}

impl Variant {
    /// This variant of a built-in puzzle, or of the one in a file.
    pub fn of(&self, name_or_path: &str) -> Result<Puzzle> {
        let path = Path::new(name_or_path);
        let mut definition = match path.extension() {
            Some(_) => Definition::from_file(path)?,
            None => Definition::named(name_or_path)?,
        };
        if let Some(goal) = &self.goal {
            definition = definition.goal(goal)?;
        }
        if let Some(metric) = self.metric {
            definition = definition.metric(metric.into());
        }
        Ok(definition.build()?)
    }
}

/// The folder that the user chose for tables: `--dir`, or else `$PERMTABLE_DIR`.
pub fn chosen_folder(dir: Option<&Path>) -> Option<PathBuf> {
    let from_environment = || std::env::var_os("PERMTABLE_DIR").filter(|dir| !dir.is_empty());
    dir.map(Path::to_owned).or_else(|| from_environment().map(PathBuf::from))
}

pub fn cache_folder() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("permtable"))
}

pub fn thread_count() -> clap::builder::RangedU64ValueParser<usize> {
    (1..=1024).into()
}

/// Writes a line to stderr. Unlike `eprintln!`, it does not panic if nobody is listening.
pub fn note(message: impl AsRef<str>) {
    let _ = io::stderr().write_all((text::printable(message.as_ref()) + "\n").as_bytes());
}

/// Ends the process over an error: with code 2, or quietly if a reader such as `head` has left.
pub fn fail(error: &anyhow::Error) -> ! {
    match error.downcast_ref::<io::Error>() {
        Some(cause) if cause.kind() == io::ErrorKind::BrokenPipe => std::process::exit(0),
        // Every other use of a file adds its own context, so a bare error is the output's.
        Some(cause) if error.chain().count() == 1 => {
            note(format!("error: cannot write the output: {cause}"));
        }
        _ => note(format!("error: {error:#}")),
    }
    std::process::exit(2)
}
