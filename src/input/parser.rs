//! The parser's state, and the one way in which a board becomes a record.
//!
//! The parser is a function of the text read so far: it looks ahead freely, and either takes some
//! text or asks for more.

use super::cell::{self, Repairs};
use super::columns::Columns;
use super::events;
use super::goals::{GoalField, OwnGoal};
use super::record::{Field, Record, Rejected, Settings, Subject};
use super::scanner::Scanner;
use super::splitter::Splitter;
use super::window::MAX_BYTES;
use crate::error::Error;
use crate::puzzle::{Board, Puzzle};

/// What the text at hand is part of.
pub(super) enum Mode {
    /// Boards a line, grids, and bracketed values.
    Lines,
    /// The rows of a CSV or TSV table.
    Table(Columns),
    /// The elements of a bracketed list that opened on this line.
    List(u64),
}

/// What is being thrown away, because it is too long or is a comment.
pub(super) enum Skip {
    Line,
    Element(Scanner),
}

/// The boards that wait for a goal, and the goal that waits for boards.
#[derive(Default)]
pub(super) struct Pairing {
    pub held: Vec<Record>,
    /// The last goal, where goals come first.
    pub standing: Option<Result<Board, String>>,
    pub has_overflowed: bool,
}

impl Pairing {
    pub fn is_idle(&self) -> bool {
        self.held.is_empty() && self.standing.is_none()
    }
}

pub(super) struct Parser<'a> {
    pub settings: Settings<'a>,
    pub mode: Mode,
    pub skip: Option<Skip>,
    /// The number of the line at the start of the window.
    pub line: u64,
    pub records: Vec<Record>,
    pub pairing: Pairing,
    /// For the next record.
    pub label: Option<String>,
    /// The last line's row number.
    pub row_number: Option<u64>,
    /// The line that says how many boards there are, and that number.
    pub announced: Option<(u64, u64)>,
    pub delivered: u64,
    pub splitter: Splitter,
    pub repairs: Repairs,
    pub notes: Vec<String>,
    /// Until the first board, a header may still come.
    pub has_board: bool,
    /// Once a board has spanned lines, a pipe is given all the time it wants for the next.
    pub has_grid: bool,
    /// The last goal of other tiles, as text and as a puzzle. Rows that share one come together.
    pub last_goal: Option<(String, Puzzle)>,
}

impl<'a> Parser<'a> {
    pub fn new(settings: Settings<'a>) -> Self {
        Self {
            settings,
            mode: Mode::Lines,
            skip: None,
            line: 1,
            records: Vec::new(),
            pairing: Pairing::default(),
            label: None,
            row_number: None,
            announced: None,
            delivered: 0,
            splitter: Splitter::default(),
            repairs: Repairs::default(),
            notes: Vec::new(),
            has_board: false,
            has_grid: false,
            last_goal: None,
        }
    }

    /// Whether each line so far has stood for itself, as in a conversation with another program.
    pub fn answers_lines(&self) -> bool {
        matches!(self.mode, Mode::Lines) && !self.has_grid
    }

    /// Records the board in `text`, or why there is none. `goals` are the fields that may hold its own
    /// goal, the likeliest first.
    pub fn accept(&mut self, text: &str, goals: &[GoalField], columns: Vec<(String, Field)>) {
        let Some(usual) = self.settings.puzzle() else {
            self.has_board = true;
            let board = Err(Rejected::new(text, Error::input("this is a state, and no board")));
            let mut record = self.record(board, columns);
            record.extras().state = Some(text.trim().to_owned());
            return self.deliver(record);
        };
        let goal = goals.iter().find_map(|field| self.own_goal(usual, field, text));
        let puzzle = if let Some(OwnGoal::OfOtherTiles(own)) = &goal { own } else { usual };
        let board = self.read(puzzle, text).map_err(|cause| Rejected::new(text, cause));
        let mut record = self.record(board, columns);
        match goal {
            Some(OwnGoal::Board(goal)) => self.set_goal(usual, &mut record, Ok(&goal)),
            Some(OwnGoal::Unreadable(why)) => self.set_goal(usual, &mut record, Err(why)),
            Some(OwnGoal::OfOtherTiles(own)) => record.extras().puzzle = Some(own),
            None => {}
        }
        self.deliver(record);
    }

    /// Why a row with these fields, by name, is not one of this puzzle.
    pub fn mismatch(&self, fields: &[(&str, &str)]) -> Option<String> {
        events::mismatch(self.settings.puzzle().filter(|_| !fields.is_empty())?, fields)
    }

    /// Records that a row is not to be solved, and keeps its other columns.
    pub fn refuse(&mut self, text: &str, why: String, columns: Vec<(String, Field)>) {
        self.deliver(self.record(Err(Rejected::new(text, Error::input(why))), columns));
    }

    fn record(&self, board: Result<Board, Box<Rejected>>, columns: Vec<(String, Field)>) -> Record {
        let mut record = Record { line: self.line, board, extras: None };
        if self.settings.keep_columns && !columns.is_empty() {
            record.extras().columns = columns;
        }
        record
    }

    pub fn reject(&mut self, text: &str, message: impl Into<String>) {
        self.reject_with(text, Error::input(message));
    }

    pub fn reject_with(&mut self, text: &str, cause: Error) {
        self.deliver(self.record(Err(Rejected::new(text, cause)), Vec::new()));
    }

    /// Rejects the line at the start of `text` without waiting for its end.
    pub fn reject_long_line(&mut self, text: &str) -> usize {
        self.reject(text, format!("longer than {MAX_BYTES} bytes, the limit for a line"));
        self.skip = Some(Skip::Line);
        0
    }

    fn read(&mut self, puzzle: &Puzzle, text: &str) -> Result<Board, Error> {
        let board = match self.settings.scrambles {
            Some(_) if text.trim().is_empty() => return Err(Error::input("there is no scramble")),
            Some(notation) => {
                let played = puzzle.scramble(text, notation)?;
                played.note.inspect(|note| self.note_once(note));
                played.end
            }
            None => {
                let (board, damage) = cell::read(puzzle, text)
                    .map_err(|error| puzzle.with_moves_noticed(text, error))?;
                self.repairs.record(self.line, damage);
                board
            }
        };
        self.has_board = true;
        Ok(board)
    }

    pub fn note_once(&mut self, note: &str) {
        let note = format!("note: {note}");
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn is_board(&self, text: &str) -> bool {
        let puzzle = match self.settings.subject {
            Subject::Boards(puzzle) => puzzle,
            Subject::States(is_state) => return is_state(text),
        };
        match self.settings.scrambles {
            Some(notation) => {
                text.contains(char::is_alphanumeric) && puzzle.scramble(text, notation).is_ok()
            }
            None => cell::read(puzzle, text).is_ok(),
        }
    }

    /// Whether a column or key with this name is the one that holds the boards.
    pub fn is_board_name(&self, name: &str) -> bool {
        let name = name.trim().to_lowercase();
        let usual = if self.settings.scrambles.is_some() { "scramble" } else { "board" };
        match self.settings.column {
            Some(column) => name == column.trim().to_lowercase(),
            None if self.settings.puzzle().is_none() => {
                [usual, "state", "start", "from"].contains(&name.as_str())
            }
            None => name.strip_suffix('s').unwrap_or(&name) == usual,
        }
    }
}
