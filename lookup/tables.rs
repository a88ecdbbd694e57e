//! Finds the table that a command needs, and builds it if it is small and missing.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use clap::Args;
use permtable::{Builder, Error, Metric, Puzzle, Table, TableFault};

use crate::cli::{self, Variant, note};

// Which puzzle a command is about.
#[derive(Args, Clone)]
#[command(next_help_heading = "Puzzle")]
pub struct Choice {
    /// A built-in puzzle (see `lookup puzzles`), or a .toml or .tws file [default: shift-2x5]
    #[arg(short, long)]
    pub puzzle: Option<String>,

    #[command(flatten)]
    pub variant: Variant,

    /// Use this table file, which says which puzzle it is
    #[arg(long, value_name = "FILE", conflicts_with = "dir")]
    pub table: Option<PathBuf>,

    #[command(flatten)]
    pub shelf: Shelf,
}

// Where tables are kept.
#[derive(Args, Clone, Default)]
pub struct Shelf {
    /// The folder of tables [default: $PERMTABLE_DIR, else ./data and then your cache folder]
    #[arg(long)]
    pub dir: Option<PathBuf>,
}

impl Shelf {
    /// The folders to look in, in order. New tables go in the last.
    pub fn folders(&self) -> Vec<PathBuf> {
        match cli::chosen_folder(self.dir.as_deref()) {
            Some(folder) => vec![folder],
            None => [PathBuf::from("data")].into_iter().chain(cli::cache_folder()).collect(),
        }
    }
}

impl Choice {
    pub fn named(name: &str, shelf: Shelf) -> Self {
        Self { puzzle: Some(name.to_owned()), variant: Variant::default(), table: None, shelf }
    }

    fn name(&self) -> &str {
        self.puzzle.as_deref().unwrap_or(cli::DEFAULT_PUZZLE)
    }

    /// The puzzle alone. Nothing is built.
    pub fn puzzle(&self) -> Result<Puzzle> {
        let Some(path) = &self.table else { return self.variant.of(self.name()) };
        let puzzle = self.open(path)?.puzzle().clone();
        let Variant { goal, metric } = &self.variant;
        let agrees = match &self.puzzle {
            Some(name) => self.variant.of(name)? == puzzle,
            None => {
                goal.as_ref().is_none_or(|goal| puzzle.parse_board(goal) == Ok(puzzle.goal()))
                    && metric.is_none_or(|metric| Metric::from(metric) == puzzle.metric())
            }
        };
        ensure!(
            agrees,
            "{} is the table of {}, not of the puzzle asked for; with --table, leave out -p, \
             --goal and --metric",
            path.display(),
            describe(&puzzle)
        );
        Ok(puzzle)
    }

    pub fn table(&self) -> Result<Table> {
        self.table_of(&self.puzzle()?)
    }

    /// The table of what [`puzzle`](Self::puzzle) gave.
    pub fn table_of(&self, puzzle: &Puzzle) -> Result<Table> {
        let file_name = Table::file_name(puzzle);
        let places: Vec<PathBuf> =
            self.shelf.folders().iter().map(|f| f.join(&file_name)).collect();
        let Some(path) = self.table.as_ref().or(places.iter().find(|path| path.exists())) else {
            return self.build(puzzle, places.last().expect("there is always a folder"));
        };
        let table = self.open(path)?;
        if table.puzzle() != puzzle {
            let (held, remedy) = (describe(table.puzzle()), self.remedy(path));
            bail!("{} is the table of another puzzle, {held}; {remedy}", path.display());
        }
        Ok(table)
    }

    fn open(&self, path: &Path) -> Result<Table> {
        Table::open(path).map_err(|error| match error {
            Error::Io { .. } if !path.exists() => {
                anyhow!(
                    "{error}; check the name, or build it with `{}`",
                    self.gen_command("-o", path)
                )
            }
            other => self.explain(other),
        })
    }

    fn build(&self, puzzle: &Puzzle, path: &Path) -> Result<Table> {
        let (builder, name) = (Builder::new(puzzle), puzzle.name());
        if !builder.is_quick() {
            let command = match &self.shelf.dir {
                Some(dir) => self.gen_command("--dir", dir),
                None => self.gen_words().join(" "),
            };
            bail!(
                "there is no table of {name} yet, and it is a large one; build it with `{command}`"
            );
        }
        match builder.save(path) {
            Ok(table) => {
                note(format!(
                    "note: built the table of {name}, and saved it as {}",
                    path.display()
                ));
                Ok(table)
            }
            Err(error @ (Error::Io { .. } | Error::Disk { .. })) => {
                let table = builder.build()?;
                note(format!("note: built the table of {name} in memory only: {error}"));
                Ok(table)
            }
            Err(other) => Err(other.into()),
        }
    }

    /// Adds the remedy to an error about a table. Only the command line knows what to run.
    pub fn explain(&self, error: impl Into<anyhow::Error>) -> anyhow::Error {
        let error = error.into();
        let Some(Error::Table { path: Some(path), fault, .. }) = error.downcast_ref() else {
            return error;
        };
        match fault {
            TableFault::Foreign if self.table.is_some() => {
                anyhow!("{error}; give --table a file written by `gen`, or leave it out")
            }
            TableFault::Unsupported { .. } => {
                anyhow!("{error}; upgrade permtable, or {}", self.remedy(path))
            }
            _ => anyhow!("{error}; {}", self.remedy(path)),
        }
    }

    fn remedy(&self, path: &Path) -> String {
        let command = match (&self.table, path.parent()) {
            (None, Some(folder)) => self.gen_command("--force --dir", folder),
            _ => self.gen_command("-o", path),
        };
        format!("rebuild it with `{command}`")
    }

    fn gen_command(&self, option: &str, path: &Path) -> String {
        format!("{} {option} {}", self.gen_words().join(" "), shell_word(&path.to_string_lossy()))
    }

    fn gen_words(&self) -> Vec<String> {
        let unknown = self.puzzle.is_none() && self.table.is_some();
        let mut words =
            vec!["gen".to_owned(), shell_word(if unknown { "PUZZLE" } else { self.name() })];
        words.extend(self.variant.goal.iter().map(|goal| format!("--goal {}", shell_word(goal))));
        words
            .extend(self.variant.metric.map(|metric| format!("--metric {}", Metric::from(metric))));
        words
    }
}

pub fn describe(puzzle: &Puzzle) -> String {
    let goal = puzzle.format_board(&puzzle.goal());
    format!("{} (goal {goal}, {} metric)", puzzle.name(), puzzle.metric())
}

fn shell_word(text: &str) -> String {
    if text.chars().all(|c| c.is_alphanumeric() || "-_./,".contains(c)) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}
