//! What the reader gives.

use super::settings::{ANSWER_NAMES, Settings};
use super::shapes::names_a_goal;
use crate::error::Error;
use crate::notation::Replay;
use crate::puzzle::{Board, Move, Puzzle};
use crate::text::{is_digits, move_list, quoted};

const ECHO_CHARACTERS: usize = 200;

/// One board of the input, or one thing that should have been a board.
#[derive(Debug)]
pub struct Record {
    pub(super) line: u64,
    pub(super) board: Result<Board, Box<Rejected>>,
    pub(super) columns: Vec<(String, Field)>,
    /// Most records of a large batch have none, and are smaller without.
    pub(super) extras: Option<Box<Extras>>,
}

#[derive(Debug, Default)]
pub(super) struct Extras {
    pub goal: Option<Board>,
    pub puzzle: Option<Puzzle>,
    pub wildcards: usize,
    pub replay: Option<Replay>,
    pub undone: Option<Vec<Move>>,
    pub label: Option<String>,
    pub state: Option<String>,
}

/// Something that is no board.
#[derive(Debug)]
#[non_exhaustive]
pub struct Rejected {
    /// The start of its text.
    pub text: String,
    /// What is wrong with it.
    pub cause: Error,
}

/// The value of a column or a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Field {
    /// A cell, or a JSON string.
    Text(String),
    /// Any other JSON value, on one line and with every digit that it came with.
    Json(String),
}

impl Field {
    /// The value as a spreadsheet would hold it.
    pub fn text(&self) -> &str {
        match self {
            Self::Json(json) if json == "null" => "",
            Self::Text(text) | Self::Json(text) => text,
        }
    }
}

impl Rejected {
    pub(super) fn new(text: &str, cause: Error) -> Box<Self> {
        let mut characters = text.trim().chars();
        let mut text: String = characters.by_ref().take(ECHO_CHARACTERS).collect();
        text.extend(characters.next().map(|_| '…'));
        Box::new(Self { text: text.replace('\n', " / "), cause })
    }
}

pub(super) fn unreadable_goal(why: &str) -> Error {
    Error::input(format!("its goal cannot be read: {why}"))
}

/// Makes `columns` those of these names, kinds and texts, in the strings that it has.
#[inline]
pub(super) fn refill(
    columns: &mut Vec<(String, Field)>,
    new: impl Iterator<Item = (impl AsRef<str>, impl Fn(String) -> Field, impl AsRef<str>)>,
) {
    let mut filled = 0;
    for (name, kind, text) in new {
        if filled == columns.len() {
            columns.push((String::new(), Field::Text(String::new())));
        }
        let (old_name, field) = &mut columns[filled];
        let (Field::Text(old_text) | Field::Json(old_text)) = field;
        name.as_ref().clone_into(old_name);
        text.as_ref().clone_into(old_text);
        *field = kind(std::mem::take(old_text));
        filled += 1;
    }
    columns.truncate(filled);
}

impl Record {
    #[inline]
    pub(super) fn new(line: u64, board: Result<Board, Box<Rejected>>) -> Self {
        Self { line, board, columns: Vec::new(), extras: None }
    }

    /// Where it starts, counted from 1.
    #[inline]
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Its board, or why it has none.
    #[inline]
    pub fn board(&self) -> Result<&Board, &Rejected> {
        self.board.as_ref().map_err(Box::as_ref)
    }

    /// The goal that the file gives for it, if any.
    #[inline]
    pub fn goal(&self) -> Option<&Board> {
        self.extras.as_ref()?.goal.as_ref()
    }

    /// Where the file gives it a goal of other tiles, another puzzle or wildcards, the puzzle with its
    /// goal. Its board is then one of that puzzle, and it has no other [`goal`](Self::goal).
    #[inline]
    pub fn puzzle(&self) -> Option<&Puzzle> {
        self.extras.as_ref()?.puzzle.as_ref()
    }

    /// Whether the file gives it a goal, of either kind.
    #[inline]
    pub fn has_own_goal(&self) -> bool {
        self.goal().is_some() || self.puzzle().is_some()
    }

    /// The stickers that may be wrong at the end of its solution.
    pub fn wildcards(&self) -> usize {
        self.extras.as_ref().map_or(0, |extras| extras.wildcards)
    }

    /// For a row of Santa 2023 that has no board, as when its puzzle is too large, a way to check answers.
    pub fn replay(&self) -> Option<&Replay> {
        self.extras.as_ref()?.replay.as_ref()
    }

    /// With [`Settings::undoes_scrambles`], the moves that undo its scramble, if the puzzle has those.
    pub fn undone(&self) -> Option<&[Move]> {
        self.extras.as_ref()?.undone.as_deref()
    }

    /// The title above it, or the name or number before it.
    #[inline]
    pub fn label(&self) -> Option<&str> {
        self.extras.as_ref()?.label.as_deref()
    }

    /// With [`Settings::of_states`], the text of its state, which is empty if it gives none.
    #[doc(hidden)]
    pub fn state(&self) -> Option<&str> {
        self.extras.as_ref()?.state.as_deref()
    }

    /// The other columns or keys, by name. A label and a goal are among them.
    #[inline]
    pub fn columns(&self) -> &[(String, Field)] {
        &self.columns
    }

    /// The moves beside the board: in the column that is named, by its name or its number; or else
    /// in the one called `answer`, `moves` or the like; or else in the last of a row with no header.
    pub fn answer(&self, column: Option<&str>) -> Result<String, Error> {
        let names: Vec<String> =
            self.columns().iter().map(|(name, _)| name.trim().to_lowercase()).collect();
        let is_unnamed = |at: usize| names[at].strip_prefix("column ").is_some_and(is_digits);
        let exactly = |wanted: &str| names.iter().position(|name| name == wanted);
        let only_containing = |part: &&str| {
            let mut found = (0..names.len())
                .filter(|&at| names[at].contains(part) && !names_a_goal(&names[at]));
            found.next().filter(|_| found.next().is_none())
        };
        let at = match column.map(|column| column.trim().to_lowercase()) {
            Some(column) => exactly(&column).or_else(|| exactly(&format!("column {column}"))),
            None => (ANSWER_NAMES
                .into_iter()
                .find_map(exactly)
                .or_else(|| ANSWER_NAMES.iter().find_map(only_containing)))
            .or_else(|| names.len().checked_sub(1).filter(|_| (0..names.len()).all(is_unnamed))),
        };
        let Some(at) = at else {
            let wanted = column
                .map_or("column of answers".to_owned(), |name| format!("column {}", quoted(name)));
            return Err(Error::input(format!(
                "there is no {wanted} among {}; name the one that has the moves",
                move_list(&names)
            )));
        };
        // Moves apart by commas, in a row that does not quote them, spill over the header's end.
        let spilt = (at + 1..names.len()).take_while(|&later| !is_unnamed(at) && is_unnamed(later));
        Ok([at]
            .into_iter()
            .chain(spilt)
            .map(|at| self.columns()[at].1.text())
            .collect::<Vec<_>>()
            .join(", "))
    }

    /// Gives it its own goal. If that could not be read, the board is rejected too, or it would be
    /// solved to the wrong one.
    pub(super) fn set_goal(
        &mut self,
        settings: &Settings,
        puzzle: &Puzzle,
        goal: Result<&Board, &str>,
    ) {
        match (goal, &self.board) {
            (Ok(goal), _) => {
                self.extras().goal = Some(goal.clone());
                if !self.columns().iter().any(|(name, _)| names_a_goal(name)) {
                    self.add_column(settings, "goal", puzzle.format_board(goal));
                }
            }
            (Err(why), Ok(board)) => {
                self.board = Err(Rejected::new(&puzzle.format_board(board), unreadable_goal(why)));
            }
            (Err(_), Err(_)) => {}
        }
    }

    pub(super) fn add_column(&mut self, settings: &Settings, name: &str, text: String) {
        if settings.keep_columns && self.columns().iter().all(|(known, _)| known != name) {
            self.columns.push((name.to_owned(), Field::Text(text)));
        }
    }

    pub(super) fn extras(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }
}
