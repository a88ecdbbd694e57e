//! `gen`: builds a puzzle's complete table of best moves, or its pattern tables.

#[path = "../cli/mod.rs"]
mod cli;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, anyhow, bail};
use clap::{Parser, ValueEnum};
use permtable::text::printable;
use permtable::{Error, Notice, Puzzle, Shelf, Stored, TableKind, TableRequest, Work};

use crate::cli::help::{LIMITS, TABLES};
use crate::cli::on_disk::{WORK_HELP, work_in};
use crate::cli::threads::Threads;
use crate::cli::work::watched;
use crate::cli::{note, parse_size};

/// Searches every position of a puzzle once, and writes its table of best moves. For a puzzle that
/// is too large for that, it writes pattern tables.
#[derive(Parser)]
#[command(
    name = "gen",
    version,
    mut_arg("phases", |option| option.requires("quick")),
    after_help = "\
Examples:
  gen                       the 2x5 puzzle, into your cache folder
  gen eight pancake-10 --dir data
  gen shift-2x6 --goal ROYGBV/ROYGBV -o colours.ptab
  gen cube-3x3x3 --moves U,R
  gen pancake-13 --work scratch --memory 300M
  gen slide-4x4             pattern tables for the 15-puzzle
  gen cube-3x3x3 --quick    tables for good solutions, soon

`lookup puzzles` lists the built-in puzzles."
)]
struct Options {
    /// Built-in puzzles, or paths of puzzle files
    #[arg(value_name = "PUZZLE", default_value = cli::DEFAULT_PUZZLE)]
    puzzles: Vec<String>,

    /// Write the table to this file
    #[arg(short, long, value_name = "FILE", conflicts_with = "dir")]
    output: Option<PathBuf>,

    /// Write tables to this folder [default: $PERMTABLE_DIR, else your cache folder]
    #[arg(long)]
    dir: Option<PathBuf>,

    /// Replace a current table, or better pattern tables; with -o, overwrite a file that is not a table
    #[arg(long)]
    force: bool,

    /// Print nothing but errors
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    variant: permtable::Variant,

    /// Build pattern tables, even if the complete table would fit
    #[arg(long, help_heading = TABLES)]
    patterns: bool,

    /// Build the tables for `lookup --quick`: those of a chain of subgroups
    #[arg(long, conflicts_with_all = ["patterns", "pattern", "search"], help_heading = TABLES)]
    quick: bool,

    /// The most that pattern tables may take on disk [default: 512M], or those of --quick [default: 400M]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, help_heading = TABLES)]
    size: Option<u64>,

    /// Build a pattern of just these tiles, such as 1,2,5,6; give it once for each pattern
    #[arg(long, value_name = "TILES", conflicts_with = "size", help_heading = TABLES)]
    pattern: Vec<String>,

    /// How to search for a complete table; the bytes are the same
    #[arg(long, value_enum, default_value_t = SearchName::Block, conflicts_with_all = ["patterns", "pattern"], help_heading = TABLES)]
    search: SearchName,

    #[command(flatten)]
    threads: Threads,

    #[arg(long, value_name = "DIR", help = WORK_HELP, conflicts_with_all = ["patterns", "pattern", "quick", "size", "search"], help_heading = LIMITS)]
    work: Option<PathBuf>,

    /// The most memory to use, such as 500M or 2GiB; without --work, a table that needs more is refused
    #[arg(long, value_name = "SIZE", value_parser = parse_size, help_heading = LIMITS)]
    memory: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum SearchName {
    /// Hundreds of boards at a time, where the puzzle allows
    Block,
    /// A board at a time, on an atomic visited bitset
    Plain,
}

fn main() {
    cli::system::fit_the_heap_to_its_limit();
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
        let puzzle = |name: &String| cli::puzzle(name, &self.variant);
        let puzzles: Vec<Puzzle> = self.puzzles.iter().map(puzzle).collect::<Result<_, _>>()?;
        self.threads.start(true)?;

        // A reader that has left is no reason to leave the other tables unbuilt.
        let mut printed = Ok(());
        for puzzle in &puzzles {
            let report = self.generate(puzzle)?;
            if !self.quiet {
                printed = printed.and_then(|()| writeln!(io::stdout(), "{}", printable(&report)));
            }
            cli::exit_if_interrupted();
        }
        Ok(printed?)
    }

    fn generate(&self, puzzle: &Puzzle) -> Result<String> {
        let is_quiet = self.quiet;
        let shelf = Shelf::usual(self.dir.as_deref()).notify(move |notice| match notice {
            _ if is_quiet => {}
            Notice::PatternsInstead(puzzle, "large") if Work::can_search(puzzle) => {
                note(format!("note: {notice}; --work DIR would search on a disk"));
            }
            _ => note(format!("note: {notice}")),
        });
        let request = self.request();
        let started = Instant::now();
        let (path, stored) = watched(!self.quiet, |control| request.run(puzzle, &shelf, control))
            .map_err(|error| self.explain(error, puzzle, &request.kind))?;
        let name = puzzle.name();
        let path = path.display();
        let kept =
            |which: &str| format!("{name}: kept {path}, which has {which}; --force replaces them");
        Ok(match stored {
            Stored::Written(summary) => {
                format!("{name}: {summary}, in {:.1?}, written to {path}", started.elapsed())
            }
            Stored::KeptStronger if self.quick => kept("larger tables"),
            Stored::KeptStronger => kept("larger pattern tables"),
            Stored::KeptHandPicked => kept("patterns that this size would not choose"),
            _ => format!("{name}: {path} is up to date"),
        })
    }

    fn request(&self) -> TableRequest {
        let mut request = TableRequest::default();
        request.kind = match self.search {
            _ if !self.pattern.is_empty() => TableKind::NamedPatterns(self.pattern.clone()),
            _ if self.quick => TableKind::Quick,
            _ if self.patterns => TableKind::Patterns,
            SearchName::Plain => TableKind::CompleteByPlainSearch,
            SearchName::Block
                if self.memory.is_some() || self.output.is_some() || self.work.is_some() =>
            {
                TableKind::Complete
            }
            SearchName::Block => TableKind::Best,
        };
        request.size = self.size;
        request.memory = self.memory;
        request.work = self.work.as_deref().map(|folder| work_in(folder, self.quiet));
        request.file = self.output.clone();
        request.force = self.force;
        request
    }

    /// Adds the flags that would help.
    fn explain(&self, error: Error, puzzle: &Puzzle, kind: &TableKind) -> anyhow::Error {
        let is_too_deep = matches!(error, Error::TooDeep { .. });
        let smaller = match kind {
            TableKind::Best | TableKind::Patterns | TableKind::Quick => "choose a smaller --size",
            TableKind::NamedPatterns(_) => "name fewer tiles",
            _ if self.work.is_none() && !is_too_deep && Work::can_search(puzzle) => {
                "search on a disk with --work DIR; or build pattern tables with --patterns"
            }
            _ => "build pattern tables with --patterns",
        };
        match error {
            Error::Memory { available, .. } if Some(available) == self.memory => {
                anyhow!("{error}; raise --memory, or {smaller}")
            }
            Error::Memory { .. } | Error::TooDeep { .. } => anyhow!("{error}; {smaller}"),
            other => other.into(),
        }
    }
}
