//! Writes a result with its record's other columns, as text, CSV or JSON. A usual row allocates nothing.

use std::io::Write;

use permtable::input::{Field, Record, Rejected};
use permtable::text::printable;
use permtable::{Board, Puzzle};
use serde_json::Value;

use super::move_lists::{MoveLists, Moves};
use super::rows::{Carried, Rows};
use crate::cli::note;
use crate::output::{Escaping, FormatName, IN_MEMORY, push_csv, push_inert_csv, push_json};
use crate::tables::with_advice;

/// A value of a row. Each format has its own way to write one.
#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Empty,
    Number(u64),
    Text(&'a str),
    /// Any other value, as it stands in JSON.
    Json(&'a str),
    Board(&'a Puzzle, &'a Board),
    Moves(&'a MoveLists<'a>, Moves<'a>),
}

impl Cell<'_> {
    #[inline]
    pub fn count(count: Option<usize>) -> Self {
        count.map_or(Self::Empty, |count| Self::Number(count as u64))
    }
}

impl<'a> From<&'a Field> for Cell<'a> {
    #[inline]
    fn from(field: &'a Field) -> Self {
        match field {
            Field::Text(text) => Self::Text(text),
            Field::Json(json) if json == "null" => Self::Empty,
            Field::Json(json) => Self::Json(json),
        }
    }
}

impl<'a> From<&'a Value> for Cell<'a> {
    /// The value is a text, a count or null.
    fn from(value: &'a Value) -> Self {
        value.as_str().map(Self::Text).or(value.as_u64().map(Self::Number)).unwrap_or(Self::Empty)
    }
}

/// One thread's writer.
pub struct RowWriter<'a> {
    pub rows: &'a Rows,
    pub(super) out: Vec<u8>,
    /// The text of a cell, before it is quoted.
    unquoted: Vec<u8>,
    /// The names of the last record's columns, and [the end of its row](Rows::tail_of).
    tail: Option<Tail>,
}

type Tail = (Vec<String>, Vec<(Vec<u8>, Carried)>);

impl<'a> RowWriter<'a> {
    pub fn new(rows: &'a Rows) -> Self {
        Self { rows, out: Vec::new(), unquoted: Vec::new(), tail: None }
    }

    /// A row of text: the board, the status and the detail, and then any label.
    #[inline(always)]
    pub fn text(&mut self, record: &Record, [board, status, detail]: [Cell; 3]) {
        self.push_text(board);
        self.out.push(b'\t');
        self.push_text(status);
        self.out.push(b'\t');
        self.push_text(detail);
        if let Some(label) = record.label() {
            self.out.extend_from_slice(b"\t# ");
            self.push_text(Cell::Text(label));
        }
        self.out.push(b'\n');
    }

    /// A row of CSV or JSON. CSV has those of the values that its header names.
    pub fn structured(&mut self, record: &Record, board: Cell, values: &[(&str, Cell)]) {
        let rows = self.rows;
        if rows.format == FormatName::Json {
            self.out.extend_from_slice(b"{\"line\":");
            self.push_json(Cell::Number(record.line()));
            self.out.extend_from_slice(b",\"board\":");
            self.push_json(board);
            for &(key, value) in values {
                self.out.extend_from_slice(b",\"");
                self.out.extend_from_slice(key.as_bytes());
                self.out.extend_from_slice(b"\":");
                self.push_json(value);
            }
            self.push_carried(record, Self::push_json);
            self.out.push(b'}');
        } else {
            self.push_csv(Cell::Number(record.line()));
            self.out.push(b',');
            self.push_csv(board);
            for field in &rows.fields {
                self.out.push(b',');
                if let Some(&(_, value)) = values.iter().find(|(key, _)| key == field) {
                    self.push_csv(value);
                }
            }
            self.push_carried(record, Self::push_csv);
        }
        self.out.push(b'\n');
    }

    /// A row of a submission. One whose keys cannot be written is left out, and has been reported.
    pub fn submitted(&mut self, record: &Record, moves: Cell) {
        let Ok(keys) = self.rows.submission.keys(record) else { return };
        for key in keys {
            push_csv(key.as_bytes(), &mut self.out);
            self.out.push(b',');
        }
        self.push_text(moves);
        self.out.push(b'\n');
    }

    /// The row of a record that has no result. `key` is the field that says why.
    pub fn error(&mut self, record: &Record, board: Cell, (key, cause): (&'static str, &str)) {
        let file = self.rows.file.as_ref().map_or(String::new(), |file| format!(" of {file}"));
        let with_its_line = format!("line {}{file}: {cause}", record.line());
        let value = |&field: &&'static str| match field {
            "status" => Some((field, Cell::Text("error"))),
            _ if field == key => Some((field, Cell::Text(cause))),
            "at_least" => None,
            _ => Some((field, Cell::Empty)),
        };
        match self.rows.format {
            FormatName::Text => {
                self.text(record, [board, Cell::Text("error"), Cell::Text(&with_its_line)]);
            }
            FormatName::Submission => {
                note(format!("error: {with_its_line}"));
                self.submitted(record, Cell::Empty);
            }
            _ => {
                let values = Vec::from_iter(self.rows.fields.iter().filter_map(value));
                self.structured(record, board, &values);
            }
        }
    }

    pub fn rejected(&mut self, record: &Record, rejected: &Rejected, key: &'static str) {
        self.error(record, Cell::Text(&rejected.text), (key, &with_advice(&rejected.cause)));
    }

    #[inline(always)]
    fn push_carried(&mut self, record: &Record, push: impl Fn(&mut Self, Cell)) {
        let (rows, columns) = (self.rows, record.columns());
        let names = || columns.iter().map(|(name, _)| name);
        let known = self.tail.take().filter(|(known, _)| known.iter().eq(names()));
        let tail = known.unwrap_or_else(|| (names().cloned().collect(), rows.tail_of(record)));
        for (opening, source) in &tail.1 {
            self.out.extend_from_slice(opening);
            match *source {
                Carried::File => push(self, Cell::Text(rows.file.as_deref().unwrap_or_default())),
                Carried::Column(at) => push(self, Cell::from(&columns[at].1)),
                Carried::Nothing => {}
            }
        }
        self.tail = Some(tail);
    }

    #[inline(always)]
    fn push_text(&mut self, cell: Cell) {
        let out = &mut self.out;
        match cell {
            Cell::Empty => {}
            Cell::Number(number) => push_number(number, out),
            Cell::Text(text) | Cell::Json(text) => {
                out.extend_from_slice(printable(text).as_bytes());
            }
            Cell::Board(puzzle, board) => self.rows.show.write_line(puzzle, board, out),
            Cell::Moves(lists, moves) => lists.write(moves, out),
        }
    }

    #[inline]
    fn push_csv(&mut self, cell: Cell) {
        let Self { out, unquoted, .. } = self;
        unquoted.clear();
        let text = match cell {
            Cell::Empty => return,
            Cell::Number(number) => return push_number(number, out),
            Cell::Text(text) | Cell::Json(text) => text,
            // No label has a character that CSV or a spreadsheet would take for more than text.
            Cell::Board(puzzle, board) if self.rows.show.is_usual() && puzzle.cells() > 1 => {
                return self.rows.show.write_cell(puzzle, board, out);
            }
            Cell::Board(puzzle, board) => {
                self.rows.show.write_cell(puzzle, board, unquoted);
                as_text(unquoted)
            }
            Cell::Moves(lists, moves) if lists.lacks_only_quotes(moves) => {
                out.push(b'"');
                lists.write(moves, out);
                return out.push(b'"');
            }
            Cell::Moves(lists, moves) => {
                lists.write(moves, unquoted);
                as_text(unquoted)
            }
        };
        push_inert_csv(text, out);
    }

    #[inline]
    fn push_json(&mut self, cell: Cell) {
        let Self { out, unquoted, .. } = self;
        match cell {
            Cell::Empty => out.extend_from_slice(b"null"),
            Cell::Number(number) => push_number(number, out),
            Cell::Text(text) => push_json(text, out),
            // A number that is carried along keeps every digit that it came with.
            Cell::Json(json) => Escaping(out).write_all(json.as_bytes()).expect(IN_MEMORY),
            Cell::Board(puzzle, board) => {
                unquoted.clear();
                self.rows.show.write_line(puzzle, board, unquoted);
                push_json(as_text(unquoted), out);
            }
            Cell::Moves(lists, moves) => lists.write(moves, out),
        }
    }
}

#[inline(always)]
fn push_number(number: u64, out: &mut Vec<u8>) {
    // Most are lengths, of a digit or two. Which of the two is not worth a branch.
    if let Ok(small @ ..100) = u8::try_from(number) {
        let digits = [b'0' + small / 10, b'0' + small % 10];
        let is_one = usize::from(small < 10);
        out.extend_from_slice(&[digits[is_one], digits[1]]);
        return out.truncate(out.len() - is_one);
    }
    serde_json::to_writer(out, &number).expect(IN_MEMORY);
}

#[inline]
fn as_text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).expect("boards and moves are written as UTF-8")
}
