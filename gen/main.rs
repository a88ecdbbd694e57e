//! `gen`: searches every position of a puzzle once, and writes its table of best moves.

#[path = "../cli/mod.rs"]
mod cli;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, anyhow, bail};
use clap::Parser;
use permtable::{Builder, Error, Puzzle, Table, TableFault};

use crate::cli::bar::Bar;
use crate::cli::text::{parse_size, printable, summary};

/// Searches every position of a puzzle once, and writes its table of best moves.
#[derive(Parser)]
#[command(
    name = "gen",
    version,
    after_help = "\
Examples:
  gen                       the 2x5 puzzle, into your cache folder
  gen eight pancake-10 --dir data
  gen shift-2x6 --goal ROYGBV/ROYGBV -o colours.ptab

`lookup puzzles` lists the built-in puzzles."
)]
struct Options {
    /// Built-in puzzles, or paths of .toml or .tws files
    #[arg(value_name = "PUZZLE", default_value = cli::DEFAULT_PUZZLE)]
    puzzles: Vec<String>,

    #[command(flatten)]
    variant: cli::Variant,

    /// Write the table to this file
    #[arg(short, long, value_name = "FILE", conflicts_with = "dir")]
    output: Option<PathBuf>,

    /// Write tables to this folder [default: $PERMTABLE_DIR, else your cache folder]
    #[arg(long)]
    dir: Option<PathBuf>,

    /// Threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = cli::thread_count())]
    threads: Option<usize>,

    /// Refuse a table that needs more memory than this, such as 500M or 2GiB
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,

    /// Rebuild a sound table; with -o, overwrite a file that is not a table
    #[arg(long)]
    force: bool,

    /// Print nothing but errors
    #[arg(short, long)]
    quiet: bool,
}

fn main() {
    if let Err(error) = Options::parse().run() {
        cli::fail(&error);
    }
}

impl Options {
    fn run(&self) -> Result<()> {
        if self.output.is_some() && self.puzzles.len() > 1 {
            bail!("-o names one file, but there are several puzzles; use --dir instead");
        }
        // A mistake in the last name should not wait for the first search.
        let puzzles: Vec<Puzzle> =
            self.puzzles.iter().map(|name| self.variant.of(name)).collect::<Result<_>>()?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0));
        pool.use_current_thread().build_global().context("cannot start the threads")?;

        // A reader that has left is no reason to leave the other tables unbuilt.
        let mut printed = Ok(());
        for puzzle in &puzzles {
            let report = self.generate(puzzle)?;
            if !self.quiet {
                printed = printed.and_then(|()| writeln!(io::stdout(), "{}", printable(&report)));
            }
        }
        Ok(printed?)
    }

    fn generate(&self, puzzle: &Puzzle) -> Result<String> {
        let path = self.destination(puzzle)?;
        if !self.force && self.output.is_some() {
            refuse_to_lose(&path)?;
        } else if !self.force && is_current(&path, puzzle) {
            return Ok(format!("{}: {} is up to date", puzzle.name(), path.display()));
        }

        let started = Instant::now();
        let bar = Bar::new(!self.quiet);
        let show = |progress| bar.show(progress);
        let builder = Builder::new(puzzle).progress(&show);
        let saved = builder.memory_limit(self.memory.unwrap_or(u64::MAX)).save(&path);
        let table = saved.map_err(|error| match error {
            Error::Memory { available, .. } if Some(available) == self.memory => {
                anyhow!("{error}; raise --memory")
            }
            Error::Memory { .. } => {
                anyhow!("{error}; choose a smaller puzzle, or a --goal in which tiles repeat")
            }
            other => other.into(),
        })?;
        let (name, summary, time) = (puzzle.name(), summary(&table), started.elapsed());
        Ok(format!("{name}: {summary}, in {time:.1?}, written to {}", path.display()))
    }

    fn destination(&self, puzzle: &Puzzle) -> Result<PathBuf> {
        if let Some(file) = &self.output {
            return Ok(file.clone());
        }
        let folder = cli::chosen_folder(self.dir.as_deref()).or_else(cli::cache_folder);
        Ok(folder.context("there is no cache folder; give --dir")?.join(Table::file_name(puzzle)))
    }
}

fn is_current(path: &Path, puzzle: &Puzzle) -> bool {
    Table::open(path).is_ok_and(|table| table.puzzle() == puzzle && table.check_pages().is_ok())
}

/// A table, even a damaged one, can be made again. Another file may not be.
fn refuse_to_lose(path: &Path) -> Result<()> {
    match Table::open(path) {
        Err(Error::Table { fault: TableFault::Foreign, .. } | Error::Io { .. })
            if path.is_file() =>
        {
            bail!("{} is not a table; choose another name, or give --force", path.display())
        }
        _ => Ok(()),
    }
}
