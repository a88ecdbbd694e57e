//! What a rule is shown, and what it answers.
//!
//! A rule changes nothing. It looks at a line, at the text after that line and at a few facts about
//! the text before it, and says what it has found. So each can be read and tested alone.

use std::sync::Arc;

use super::columns::Columns;
use super::contest::Terms;
use super::goals::GoalField;
use super::record::Field;
use super::scanner::Scanner;
use super::settings::Settings;
use super::unread::{Line, Stop, Unread};
use crate::error::Error;
use crate::puzzle::{Board, Puzzle};

/// A line, and all that a rule may know about it.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub settings: &'a Settings<'a>,
    pub seen: &'a Seen,
    /// The text from the start of the line on.
    pub unread: Unread<'a>,
    pub line: Line<'a>,
}

/// What the text that has been taken says about the text to come.
#[derive(Default)]
pub(super) struct Seen {
    pub lines: u64,
    /// Whether there has been a board, or anything that should have been one.
    pub has_record: bool,
    /// Until the first board, a header may still come.
    pub has_board: bool,
    /// Whether a board has spanned lines.
    pub has_grid: bool,
    /// The label that waits for the next board.
    pub label: Option<String>,
    /// The number of the last row that had one.
    pub row_number: Option<u64>,
    /// The line that says how many boards there are, and that number.
    pub announced: Option<(u64, u64)>,
}

/// A rule's answer. It is `None` if the rule does not fit the line.
pub(super) type Ruling = Result<Option<Finding>, Stop>;

/// What some bytes at the start of the unread text mean.
pub(super) struct Finding {
    pub taken: usize,
    /// In the order in which they take effect.
    pub facts: Vec<Fact>,
}

pub(super) enum Fact {
    /// Text that stands for a board, whether or not it can be read as one.
    Board(Entry),
    /// A board that the rule has read itself, with its puzzle if that has another goal.
    Position(Board, Option<Puzzle>),
    /// Text that is not to be solved, and the other columns of its row.
    Fault {
        text: String,
        cause: Error,
        columns: Vec<(String, Field)>,
    },
    /// The next board has this label, or none.
    Label(Option<String>),
    RowNumber(u64),
    /// The file says that it has this many boards.
    Count(u64),
    Note(String),
    SpansLines,
    /// A line that could have been a board has been read in some other way.
    NoHeaderFollows,
    /// The boards so far need wait no longer for a goal of their own.
    NoGoalFollows,
    /// The header that the user named stands over the only column.
    OneColumn,
    Enters(Mode),
    Skips(Skip),
}

/// A board as the file has it.
pub(super) struct Entry {
    pub text: String,
    /// The fields that may hold its own goal, the likeliest first.
    pub goals: Vec<GoalField>,
    pub columns: Vec<(String, Field)>,
    pub terms: Terms,
}

/// What the text at hand is part of.
#[derive(Clone)]
pub(super) enum Mode {
    /// Boards a line, grids, and bracketed values.
    Lines,
    /// The rows of a CSV or TSV table.
    Table(Arc<Columns>),
    /// The elements of a bracketed list that opened on this line.
    List(u64),
}

/// What is being thrown away, because it is too long or is a comment.
pub(super) enum Skip {
    Line,
    Element(Scanner),
}

impl Seen {
    /// The number of the first unread line, counted from 1.
    pub fn line_number(&self) -> u64 {
        self.lines + 1
    }
}

impl Finding {
    pub fn new(taken: usize, facts: impl IntoIterator<Item = Fact>) -> Self {
        Self { taken, facts: Vec::from_iter(facts) }
    }

    /// Text that says nothing.
    pub fn idle(taken: usize) -> Self {
        Self::new(taken, [])
    }

    /// Rejects the line that is next, without waiting for its end.
    pub fn long_line(Unread { text, most_bytes, .. }: Unread) -> Self {
        let fault =
            Fact::fault(text, format!("longer than {most_bytes} bytes, the limit for a line"));
        Self::new(0, [fault, Fact::Skips(Skip::Line)])
    }
}

impl Fact {
    pub fn board(text: &str) -> Self {
        Self::row(text, Vec::new(), Vec::new())
    }

    pub fn row(text: &str, goals: Vec<GoalField>, columns: Vec<(String, Field)>) -> Self {
        Self::Board(Entry { text: text.to_owned(), goals, columns, terms: Terms::default() })
    }

    pub fn fault(text: &str, message: impl Into<String>) -> Self {
        Self::error(text, Error::input(message))
    }

    pub fn error(text: &str, cause: Error) -> Self {
        Self::Fault { text: text.to_owned(), cause, columns: Vec::new() }
    }
}
