//! The options that choose a puzzle and its tables, and the advice that only a command line can give.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Arg, Args};
use permtable::{
    BoardError, Control, Definition, Error, Notice, Oracle, PatternBuilder, Puzzle, Shelf,
    Siblings, TableFault, Variant, Work,
};

use crate::cli::help::{LIMITS, TABLES};
use crate::cli::on_disk::{WORK_HELP, work_in};
use crate::cli::threads::Threads;
use crate::cli::work::watched;
use crate::cli::{self, note};

// Which puzzle a command is about.
#[derive(Args, Clone, Default)]
pub struct Choice {
    /// A built-in puzzle (see `lookup puzzles`), or a puzzle file [default: shift-2x5]
    #[arg(short, long, display_order = 0)]
    pub puzzle: Option<String>,

    #[command(flatten)]
    pub variant: Variant,

    /// Use this file of tables, which says which puzzle it is
    #[arg(long, value_name = "FILE", conflicts_with_all = ["dir", "phases"], help_heading = TABLES)]
    pub table: Option<PathBuf>,

    #[command(flatten)]
    pub folder: Folder,
}

// Where tables are kept.
#[derive(Args, Clone, Default)]
pub struct Folder {
    /// The folder of tables [default: $PERMTABLE_DIR, else ./data and then your cache folder]
    #[arg(long, help_heading = TABLES)]
    pub dir: Option<PathBuf>,
}

// Where a search of every board is kept, if not in memory.
#[derive(Args)]
pub struct OnDisk {
    #[arg(long, value_name = "DIR", help = WORK_HELP)]
    work: Option<PathBuf>,

    /// With --work, the most memory to use, such as 500M or 2GiB
    #[arg(long, value_name = "SIZE", value_parser = cli::parse_size, requires = "work")]
    memory: Option<u64>,
}

// When to give up on a board.
#[derive(Args, Clone, Copy, Default)]
pub struct Bounds {
    /// Give up on a board after searching for this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, help_heading = LIMITS)]
    pub max_time: Option<Duration>,

    /// Give up on a board that needs more moves than this
    #[arg(long, value_name = "N", help_heading = LIMITS)]
    pub max_depth: Option<usize>,
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    text.trim()
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("give a number of seconds, such as 0.5 or 60")
}

impl Threads {
    /// A lookup in a table needs no threads, so none are started unless their number is given.
    pub fn start_if_given(self) -> Result<()> {
        self.threads.map_or(Ok(()), |_| self.start(false))
    }
}

/// For `next_display_order`: a command's own options follow `--puzzle` and `--format` in its help.
pub const AFTER_THE_USUAL: usize = 2;

/// For `mut_args`: keeps these of a [`Choice`]'s options out of the help of a command that they do not affect.
pub fn hiding(ids: &[&str]) -> impl FnMut(Arg) -> Arg {
    |option| {
        let is_hidden = ids.contains(&option.get_id().as_str());
        option.hide(is_hidden)
    }
}

impl Bounds {
    pub fn are_given(self) -> bool {
        self.max_time.is_some() || self.max_depth.is_some()
    }

    pub fn on(self, control: Control) -> Control {
        let control = self.max_time.map_or(control, |time| control.max_time(time));
        self.max_depth.map_or(control, |moves| control.max_depth(moves))
    }

    /// For a table that will serve many boards: it is given a second, even if each of them is not.
    pub fn for_all(self, control: Control) -> Control {
        self.max_time.map_or(control, |time| control.max_time(time.max(Duration::from_secs(1))))
    }

    /// Makes the tables of the quick methods before many boards, so that the first of those do not
    /// spend their own time on that. One random board's first solution needs just the same tables.
    pub fn prepare_quick(self, oracle: &Oracle) -> Result<(), Error> {
        let boards = self.max_time.and_then(|_| oracle.puzzle().random_boards(0).next());
        boards.map_or(Ok(()), |board| {
            let solve =
                |control| oracle.solve(&board, self.for_all(control).quick_for(Duration::ZERO));
            watched(true, solve).map(drop)
        })
    }

    /// Runs some work within the bounds, with a progress bar and until Ctrl-C.
    pub fn run<R>(self, work: impl FnOnce(Control) -> R) -> R {
        watched(true, |control| work(self.on(control)))
    }
}

impl OnDisk {
    pub fn work(&self) -> Option<Work> {
        let work = work_in(self.work.as_ref()?, false);
        Some(self.memory.into_iter().fold(work, Work::memory_limit))
    }

    /// What to add to the message of a search that has run out of memory.
    pub fn advice(&self, puzzle: &Puzzle) -> &'static str {
        match (&self.work, self.memory) {
            (None, _) if Work::can_search(puzzle) => "; search on a disk with --work DIR",
            (Some(_), Some(_)) => "; raise --memory",
            _ => "",
        }
    }

    /// Adds that advice to an error.
    pub fn explain(&self, error: Error, puzzle: &Puzzle) -> anyhow::Error {
        match error {
            Error::Memory { .. } => anyhow!("{error}{}", self.advice(puzzle)),
            other => other.into(),
        }
    }
}

impl Folder {
    pub fn shelf(&self) -> Shelf {
        Shelf::usual(self.dir.as_deref())
    }
}

impl Choice {
    fn name(&self) -> &str {
        self.puzzle.as_deref().unwrap_or(cli::DEFAULT_PUZZLE)
    }

    /// Nothing is built yet.
    pub fn oracle(&self) -> Result<Oracle> {
        let named = || cli::puzzle(self.name(), &self.variant);
        let Some(path) = &self.table else { return Ok(self.oracle_of(&named()?)) };
        let oracle = Oracle::open(path).map_err(|error| match error {
            Error::Io { .. } if !path.exists() => anyhow!(
                "{error}; check the name, or build it with `{}`",
                self.gen_command("-o", path)
            ),
            other => other.into(),
        })?;
        let held: Puzzle = oracle.puzzle().clone();
        let another = || {
            let path = path.display();
            format!(
                "{path} is the table of {held}, not of the puzzle asked for; with --table, leave out -p, --goal, --metric and --moves"
            )
        };
        if self.puzzle.is_some() {
            return oracle.serving(&named()?).with_context(another);
        }
        let Variant { goal, metric, moves, .. } = &self.variant;
        let has_goal = goal.as_ref().is_none_or(|goal| held.parse_board(goal) == Ok(held.goal()));
        ensure!(
            has_goal && moves.is_none() && metric.is_none_or(|metric| metric == held.metric()),
            another()
        );
        Ok(oracle)
    }

    /// A puzzle's oracle on the chosen folder. The rows of a file may bring other puzzles to it.
    fn oracle_of(&self, puzzle: &Puzzle) -> Oracle {
        let command = self.usual_gen_command();
        let own = puzzle.clone();
        let tell = move |notice: Notice| match notice {
            Notice::OnTheSpot(puzzle) if *puzzle == own => {
                note(format!("note: {notice}; `{command}` would make this faster"));
            }
            _ => note(format!("note: {notice}")),
        };
        Oracle::new(puzzle, self.folder.shelf().notify(tell))
    }

    /// The other puzzles that the rows of a file may name. Where only the rows say which puzzle is
    /// meant, it also gives an oracle that stands in for the chosen one.
    pub fn siblings(&self) -> Result<(Option<Siblings>, Option<Oracle>), Error> {
        if self.table.is_some() {
            return Ok((None, None));
        }
        let siblings = Siblings::of(self.name(), &self.variant)?;
        let stand_in = siblings.stand_in()?.map(|puzzle| self.oracle_of(&puzzle));
        Ok((Some(siblings), stand_in))
    }

    /// Adds what to do about an error. Only the command line knows which flags and commands there are.
    pub fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        let remedy = match error.downcast_ref() {
            Some(Error::Table { fault: TableFault::Foreign, .. }) if self.table.is_some() => {
                "give --table a file written by `gen`, or leave it out".to_owned()
            }
            Some(Error::Table {
                path: Some(path), fault: TableFault::Unsupported { .. }, ..
            }) => format!("upgrade permtable, or {}", self.remedy(path)),
            Some(Error::Table { path: Some(path), .. }) => self.remedy(path),
            Some(Error::Table { path: None, .. }) => "rebuild it with `gen --force`".to_owned(),
            Some(Error::NoTable { fits: true, .. }) => {
                format!("build it with `{}`", self.usual_gen_command())
            }
            Some(Error::NoTable { .. }) if self.can_be_built_on_a_disk() => {
                format!("build it on a disk with `{} --work DIR`", self.usual_gen_command())
            }
            Some(other) => return anyhow!(with_advice(other)),
            None => return error,
        };
        anyhow!("{error}; {remedy}")
    }

    fn can_be_built_on_a_disk(&self) -> bool {
        let puzzle = Definition::named_or_file(self.name()).and_then(|own| self.variant.of(own));
        self.table.is_none() && puzzle.is_ok_and(|puzzle| Work::can_search(&puzzle))
    }

    fn remedy(&self, path: &Path) -> String {
        let name = path.to_string_lossy();
        let phases = self.variant.phases.iter().map(|own| format!("--phases {} ", shell_word(own)));
        let quick = format!("--quick {}", String::from_iter(phases));
        let kinds = [(".patterns.ptab", "--patterns "), (".quick.ptab", &quick)];
        let kind = kinds.iter().find(|(ending, _)| name.ends_with(ending)).map_or("", |own| own.1);
        let command = match (&self.table, path.parent()) {
            (None, Some(folder)) => self.gen_command(&format!("{kind}--force --dir"), folder),
            _ => self.gen_command(&format!("{kind}-o"), path),
        };
        format!("rebuild it with `{command}`")
    }

    /// The command that would make a long search faster, if one would.
    pub fn faster_gen_command(&self, oracle: &Oracle) -> Option<String> {
        let command = self.usual_gen_command();
        match oracle.patterns().ok().filter(|_| self.table.is_none())? {
            None => oracle.can_have_tables().then_some(command),
            Some(stored) => Some(format!(
                "{command} --patterns --size {}M",
                PatternBuilder::next_size(oracle.puzzle(), stored.as_bytes().len() as u64)?
                    .div_ceil(1_000_000)
            )),
        }
    }

    pub fn usual_gen_command(&self) -> String {
        self.folder
            .dir
            .as_ref()
            .map_or_else(|| self.gen_words(), |dir| self.gen_command("--dir", dir))
    }

    fn gen_command(&self, option: &str, path: &Path) -> String {
        format!("{} {option} {}", self.gen_words(), shell_word(&path.to_string_lossy()))
    }

    fn gen_words(&self) -> String {
        let Variant { goal, metric, moves, .. } = &self.variant;
        let is_unknown = self.puzzle.is_none() && self.table.is_some();
        let mut words =
            vec!["gen".to_owned(), shell_word(if is_unknown { "PUZZLE" } else { self.name() })];
        words.extend(goal.iter().map(|goal| format!("--goal {}", shell_word(goal))));
        words.extend(metric.map(|metric| format!("--metric {metric}")));
        words.extend(moves.iter().map(|moves| format!("--moves {}", shell_word(moves))));
        words.join(" ")
    }
}

/// A mistake in the input, with the flag that would help.
pub fn with_advice(error: &Error) -> String {
    match error {
        Error::Board(BoardError::Moves) => {
            format!("{error}; give them with --scramble, or a file of them with --scrambles")
        }
        Error::Board(fault) => {
            fault.suggestion().map_or(error.to_string(), |name| format!("{error}: try -p {name}"))
        }
        Error::Input { needs_column: true, .. } => {
            format!("{error}; choose the boards' column or key with --column")
        }
        _ => error.to_string(),
    }
}

fn shell_word(text: &str) -> String {
    if cfg!(windows) {
        // cmd and PowerShell share double quotes, and no file's name has one.
        let is_plain = text.chars().all(|c| c.is_alphanumeric() || r"-_./\:".contains(c));
        return if is_plain { text.to_owned() } else { format!("\"{}\"", text.replace('"', "")) };
    }
    shlex::try_quote(text).map_or_else(|_| text.to_owned(), Into::into)
}
