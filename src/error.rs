//! Everything that can go wrong. Each message gives the cause and, where there is one, the remedy.

use std::io;
use std::path::{Path, PathBuf};

use crate::text::{counted, move_list, size};

/// Why an operation could not be done.
///
/// A board with no solution is an answer, not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is not a board of this puzzle.
    #[error(transparent)]
    Board(#[from] BoardError),

    /// The input is not a move that can be made on this board.
    #[error("{message}")]
    #[non_exhaustive]
    Move {
        /// What is wrong, and which moves there are.
        message: String,
    },

    /// A puzzle's name, goal or file, or the options of a problem, make no sense.
    #[error("{}{}{message}", prefix(path), line.map_or(String::new(), |n| format!("line {n}: ")))]
    #[non_exhaustive]
    Definition {
        /// The puzzle file, if there is one.
        path: Option<PathBuf>,
        /// The line of the mistake, counted from 1.
        line: Option<usize>,
        /// What is wrong, and what to write instead.
        message: String,
    },

    /// A table cannot be used. Build it again.
    #[error("{}{fault}", prefix(path))]
    #[non_exhaustive]
    Table {
        /// The table's file, unless it is held in memory.
        path: Option<PathBuf>,
        /// What is wrong with it.
        fault: TableFault,
    },

    /// The work was refused because it does not fit in memory.
    #[error("{task} needs {} of memory, but only {} is available", size(*needed), size(*available))]
    #[non_exhaustive]
    Memory {
        /// What was to be done.
        task: String,
        /// Bytes needed.
        needed: u64,
        /// Bytes free, or allowed.
        available: u64,
    },

    /// The table was refused because it does not fit on the disk.
    #[error(
        "{}: the table needs {} of disk, but only {} is free; make room or choose another folder",
        path.display(), size(*needed), size(*available)
    )]
    #[non_exhaustive]
    Disk {
        /// The file that was to be written.
        path: PathBuf,
        /// Bytes needed.
        needed: u64,
        /// Bytes free.
        available: u64,
    },

    /// A search on files cannot go on in its folder.
    #[error("{}: {fault}", folder.display())]
    #[non_exhaustive]
    Work {
        /// The folder of the [`Work`](crate::Work).
        folder: PathBuf,
        /// What is in the way.
        fault: WorkFault,
    },

    /// The operating system refused.
    #[error("cannot {action}: {cause}")]
    #[non_exhaustive]
    Io {
        /// What was to be done, and to which file.
        action: String,
        /// The system's reason.
        cause: io::Error,
    },

    /// The work needs a complete table, and there is none.
    #[error("{task} needs the complete table of {puzzle}, which {}", if *fits { "has not been built" } else { "is too large to build here" })]
    #[non_exhaustive]
    NoTable {
        /// What was to be done.
        task: String,
        /// The puzzle's name.
        puzzle: String,
        /// Whether there is the memory to build it.
        fits: bool,
    },

    /// A file of boards cannot be read without a guess.
    #[error("{name}{}{message}", if name.is_empty() { "" } else { ": " })]
    #[non_exhaustive]
    Input {
        /// The file's name. It is empty in the cause of one rejected record.
        name: String,
        /// What is wrong with it.
        message: String,
        /// Whether naming the boards' column would help.
        needs_column: bool,
    },

    /// Some boards are farther from the goal than a table can record.
    #[error("some boards of {puzzle} need more than 65,534 moves, the most that a table can hold")]
    #[non_exhaustive]
    TooDeep {
        /// The puzzle's name.
        puzzle: String,
    },

    /// The work is past a stated limit.
    #[error("{message}")]
    #[non_exhaustive]
    Limit {
        /// Which limit.
        message: String,
    },

    /// A solution failed when it was played out, and so was not given. That is a fault of permtable.
    #[error(
        "the search gave {}, which does not solve the board; this is a fault in permtable, so please report it with the command",
        move_list(moves)
    )]
    #[non_exhaustive]
    FalseSolution {
        /// The names of its moves.
        moves: Vec<String>,
    },

    /// The work was stopped through its [`Control`](crate::Control), or its time ran out.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    pub(crate) fn definition(message: impl Into<String>) -> Self {
        Self::Definition { path: None, line: None, message: message.into() }
    }

    pub(crate) fn on_line(line: usize, message: impl Into<String>) -> Self {
        Self::Definition { path: None, line: Some(line), message: message.into() }
    }

    /// A fault of some input, which the caller will name or give a line number.
    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::Input { name: String::new(), message: message.into(), needs_column: false }
    }

    /// Names the input that an error of reading is about.
    pub(crate) fn in_input(self, name: &str) -> Self {
        match self {
            Self::Input { message, needs_column, .. } => {
                Self::Input { name: name.to_owned(), message, needs_column }
            }
            Self::Io { action, cause } => Self::Io { action: format!("{action} {name}"), cause },
            other => other,
        }
    }

    /// For `map_err`: names what could not be done to which file.
    pub(crate) fn io<'a>(verb: &'a str, path: &'a Path) -> impl Fn(io::Error) -> Self + 'a {
        move |cause| Self::Io { action: format!("{verb} {}", path.display()), cause }
    }
}

fn prefix(path: &Option<PathBuf>) -> String {
    path.as_ref().map_or(String::new(), |path| format!("{}: ", path.display()))
}

/// Why some input is not a board of a puzzle.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// Too few tiles, or too many.
    #[error(
        "{}, but {puzzle} has {expected}{}{}", counted(*found, "tile"),
        missing.as_ref().map_or(String::new(), |tile| format!(": {tile} is missing")),
        advice(suggestion)
    )]
    #[non_exhaustive]
    Count {
        /// The puzzle's name.
        puzzle: String,
        /// Tiles in the input.
        found: usize,
        /// Cells in the puzzle.
        expected: usize,
        /// The one tile that the input lacks, if it has all the others.
        missing: Option<String>,
        /// A built-in puzzle that the input would fit.
        suggestion: Option<String>,
    },

    /// The rows contradict the puzzle's shape.
    #[error("{found}, but {puzzle} has {expected}{}", advice(suggestion))]
    #[non_exhaustive]
    Shape {
        /// The puzzle's name.
        puzzle: String,
        /// The input's rows, in words.
        found: String,
        /// The puzzle's rows, in words.
        expected: String,
        /// A built-in puzzle that the input would fit.
        suggestion: Option<String>,
    },

    /// A tile is repeated, missing or foreign.
    #[error("{message}")]
    #[non_exhaustive]
    Tiles {
        /// Which tiles.
        message: String,
    },

    /// The stickers are not those of any real puzzle, or could be of two.
    #[error("{message}")]
    #[non_exhaustive]
    Stickers {
        /// Which colour or piece is at fault.
        message: String,
        /// The stickers to check, by their places in [`Puzzle::facelets`](crate::Puzzle::facelets).
        facelets: Vec<usize>,
    },

    /// The text is a sequence of moves.
    #[error("these are moves, not a board")]
    Moves,

    /// The text cannot be split into tiles.
    #[error("{message}")]
    #[non_exhaustive]
    Syntax {
        /// What is wrong with it.
        message: String,
    },
}

impl BoardError {
    /// A built-in puzzle that the input would fit.
    pub fn suggestion(&self) -> Option<&str> {
        match self {
            Self::Count { suggestion, .. } | Self::Shape { suggestion, .. } => {
                suggestion.as_deref()
            }
            _ => None,
        }
    }
}

fn advice(suggestion: &Option<String>) -> String {
    suggestion.as_ref().map_or(String::new(), |name| format!("; it would fit {name}"))
}

/// What is wrong with a table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TableFault {
    /// The file does not begin as a table does.
    #[error("not a permtable table")]
    Foreign,

    /// The table uses something that only a later version knows.
    #[error("the table has {feature}, which this version of permtable cannot read")]
    #[non_exhaustive]
    Unsupported {
        /// The format version, kind of table, kind of index or encoding.
        feature: String,
    },

    /// The file was cut short or added to.
    #[error(
        "the table is {}: it has {found} bytes, but needs {expected}",
        if found < expected { "truncated" } else { "too long" }
    )]
    #[non_exhaustive]
    Length {
        /// Bytes in the file.
        found: u64,
        /// Bytes called for by as much of the header as there is.
        expected: u64,
    },

    /// A checksum fails, or the table contradicts itself.
    #[error("the table is damaged: {detail}")]
    #[non_exhaustive]
    Damaged {
        /// Where, and how.
        detail: String,
    },

    /// The file is sound, but is not the table that was asked for.
    #[error("this is {held}")]
    #[non_exhaustive]
    Mismatch {
        /// What it is.
        held: String,
    },
}

impl TableFault {
    pub(crate) fn damaged(detail: impl Into<String>) -> Self {
        Self::Damaged { detail: detail.into() }
    }
}

/// Why a search on files cannot go on in its folder.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WorkFault {
    /// Another search is running there.
    #[error(
        "the folder is in use by a search that is running; wait for that, or choose another folder"
    )]
    InUse,

    /// The folder has another search, which was not finished.
    #[error(
        "the folder has other work that is unfinished: {held}; finish that, delete its .ptwork files, or choose another folder"
    )]
    #[non_exhaustive]
    Occupied {
        /// Which command, and which puzzle.
        held: String,
    },

    /// The search was refused because it may not fit on the disk.
    #[error(
        "the search needs up to {} of disk, but only {} is available; make room or choose another folder",
        size(*needed), size(*available)
    )]
    #[non_exhaustive]
    Disk {
        /// Bytes needed.
        needed: u64,
        /// Bytes free, or held by the search already.
        available: u64,
    },

    /// The disk has filled up on the way.
    #[error("the disk is full; make room, and the same command goes on")]
    Full,

    /// Files that were made again are damaged again.
    #[error(
        "files are damaged as soon as they are made again; check the disk, or move the folder to another"
    )]
    Unreliable,

    /// A cluster's worker does not see the search.
    #[error(
        "a worker finds no search there; choose a folder that all workers share, under one path"
    )]
    NotShared,

    /// The depths that a search gave to a proof are false.
    #[error(
        "the search's depths fail their proof; this is a fault in permtable, so please report it with the command"
    )]
    Refuted,
}
