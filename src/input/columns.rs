//! The rows of a CSV or TSV table.

use std::collections::HashSet;
use std::ops::Range;

use super::parser::{Mode, Parser};
use super::record::Field;
use super::shapes::{goal_among, is_comment, is_empty};
use super::splitter::Row;
use super::window::{Line, Stop, Window};

pub const DELIMITERS: [u8; 4] = *b"\t;,|";

/// How a table is laid out.
pub struct Columns {
    delimiter: u8,
    /// The header's fields, if it has one.
    header: Vec<String>,
    /// The same, made to differ. One that the header leaves empty has none.
    names: Vec<Option<String>>,
    /// The board's column, or the columns of its rows or tiles; and likewise its goal's.
    board: Range<usize>,
    goal: Option<Range<usize>>,
}

/// The text of a board that fills these fields. An empty one among tiles is a blank.
pub fn board_text(fields: &[String], span: &Range<usize>) -> String {
    let cells: Vec<&str> =
        fields.iter().skip(span.start).take(span.len()).map(|cell| cell.trim()).collect();
    let has_blank = cells.len() > 1 && cells.iter().filter(|cell| cell.is_empty()).count() == 1;
    cells
        .iter()
        .map(|&cell| if cell.is_empty() && has_blank { "_" } else { cell })
        .collect::<Vec<_>>()
        .join("/")
}

impl Columns {
    /// Without a `goal`, that is the column that the header names as one, if any.
    pub fn new(
        delimiter: u8,
        header: Vec<String>,
        board: Range<usize>,
        goal: Option<Range<usize>>,
    ) -> Self {
        let mut taken = HashSet::new();
        let name = |(at, name): (usize, &String)| match name.trim() {
            "" => None,
            name if taken.insert(name.to_owned()) => Some(name.to_owned()),
            name => Some(format!("{name} (column {})", at + 1)),
        };
        let names = header.iter().enumerate().map(name).collect();
        let named_goal = goal_among(header.iter().map(String::as_str))
            .filter(|at| !board.contains(at))
            .map(|at| at..at + 1);
        Self { delimiter, header, names, board, goal: goal.or(named_goal) }
    }

    /// A row's other fields, each with a name of its own.
    fn others(&self, fields: Vec<String>) -> Vec<(String, Field)> {
        let others = fields.into_iter().enumerate().filter(|(at, _)| !self.board.contains(at));
        let named = others.filter_map(|(at, field)| {
            let name = self
                .names
                .get(at)
                .cloned()
                .flatten()
                .or_else(|| (!field.is_empty()).then(|| format!("column {}", at + 1)))?;
            Some((name, Field::Text(field)))
        });
        named.collect()
    }
}

impl Parser<'_> {
    pub(super) fn row_step(&mut self, window: Window) -> Result<usize, Stop> {
        let Some(line) = window.line_at(0)? else { return Ok(self.reject_long_line(window.text)) };
        if is_empty(line.text) {
            return Ok(line.end);
        }
        let Mode::Table(columns) = std::mem::replace(&mut self.mode, Mode::Lines) else {
            return Ok(0);
        };
        let taken = self.row(window, line, &columns);
        self.mode = Mode::Table(columns);
        taken
    }

    fn row(&mut self, window: Window, line: Line, columns: &Columns) -> Result<usize, Stop> {
        let row = self.splitter.row_at(window, line, columns.delimiter)?;
        if is_comment(line.text)
            && !row.as_ref().is_some_and(|row| self.is_row(&row.fields, columns))
        {
            return Ok(line.end);
        }
        let Some(Row { mut fields, line }) = row else {
            self.reject(line.text, "a quote is never closed; close it, or remove it");
            return Ok(line.end);
        };
        // A row that stops short has an empty answer.
        if self.settings.answers && fields.len() < columns.header.len() {
            fields.resize(columns.header.len(), String::new());
        }
        // Files joined end to end repeat their header.
        if fields != columns.header {
            let board = board_text(&fields, &columns.board);
            let goal = columns.goal.as_ref().map(|span| board_text(&fields, span));
            let others =
                if self.settings.keep_columns { columns.others(fields) } else { Vec::new() };
            self.accept(&board, goal.as_deref().and_then(|goal| self.goal_in(goal)), others);
        }
        Ok(line.end)
    }

    /// Whether a line that begins as a comment does is a row, whose first cell is such as `# 1`.
    fn is_row(&self, fields: &[String], columns: &Columns) -> bool {
        let board = board_text(fields, &columns.board);
        let is_whole = fields.len() >= columns.header.len().max(columns.board.end).max(2);
        let is_prose =
            fields[0].contains("# ") && (columns.board.contains(&0) || self.is_wordy(&board));
        self.is_board(&board) || is_whole && !is_prose
    }
}
