//! The rows of a CSV or TSV table.

use std::io::{Cursor, SeekFrom};
use std::ops::Range;

use serde_json::Value;

use super::lines::{is_comment, is_empty};
use super::window::{Line, MAX_BYTES, Stop, Window};
use super::{Mode, Parser};

pub const DELIMITERS: [u8; 4] = *b"\t;,|";
/// The most lines that a row's quoted fields may span.
const MAX_ROW_LINES: usize = 100;

/// How a table is laid out.
#[derive(Clone)]
pub struct Columns {
    pub delimiter: u8,
    /// The header's fields, if it has one.
    pub names: Vec<String>,
    /// The board's column, or the columns of its rows or tiles.
    pub board: Range<usize>,
}

/// Splits one row at a time, with a CSV reader for each delimiter: they are costly to make.
#[derive(Default)]
pub struct Splitter {
    readers: Vec<(u8, csv::Reader<Cursor<Vec<u8>>>)>,
    record: csv::StringRecord,
}

pub struct Row {
    pub fields: Vec<String>,
    /// False if the text ended inside a quoted field.
    pub is_whole: bool,
}

impl Splitter {
    pub fn split(&mut self, text: &str, delimiter: u8) -> Row {
        let at =
            self.readers.iter().position(|(known, _)| *known == delimiter).unwrap_or_else(|| {
                let mut builder = csv::ReaderBuilder::new();
                builder.delimiter(delimiter).has_headers(false).flexible(true);
                self.readers.push((delimiter, builder.from_reader(Cursor::default())));
                self.readers.len() - 1
            });
        let reader = &mut self.readers[at].1;
        // Only an open quote makes the reader go past the line end, and take the byte after it.
        let bytes = reader.get_mut().get_mut();
        bytes.clear();
        bytes.extend(text.bytes().chain(*b"\n."));
        let is_read = reader.seek_raw(SeekFrom::Start(0), csv::Position::new()).is_ok()
            && reader.read_record(&mut self.record).is_ok_and(|is_read| is_read);
        let is_whole = is_read && reader.position().byte() <= text.len() as u64 + 1;
        Row { fields: self.record.iter().map(str::to_owned).collect(), is_whole }
    }
}

impl Columns {
    /// The text of a row's board. An empty cell among tiles is a blank.
    pub fn board_text(&self, fields: &[String]) -> String {
        let cells = fields.iter().skip(self.board.start).take(self.board.len());
        let cells: Vec<&str> = cells.map(|cell| cell.trim()).collect();
        let blank = if cells.iter().filter(|cell| cell.is_empty()).count() == 1 && cells.len() > 1 {
            "_"
        } else {
            ""
        };
        cells
            .iter()
            .map(|&cell| if cell.is_empty() { blank } else { cell })
            .collect::<Vec<_>>()
            .join("/")
    }

    /// A row's other fields, each with a name of its own.
    fn others(&self, fields: Vec<String>) -> Vec<(String, Value)> {
        let others = fields.into_iter().enumerate().filter(|(at, _)| !self.board.contains(at));
        let named = others.filter_map(|(at, field)| {
            let name = match self.names.get(at).filter(|name| !name.trim().is_empty()) {
                Some(name) if !self.names[..at].contains(name) => name.trim().to_owned(),
                Some(name) => format!("{} (column {})", name.trim(), at + 1),
                None if field.is_empty() => return None,
                None => format!("column {}", at + 1),
            };
            Some((name, Value::String(field)))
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
        let first = self.splitter.split(line.text, columns.delimiter);
        // `#1` may be a name, so a comment is told from a row by its space, or its lack of a board.
        if is_comment(line.text)
            && (line.text.contains("# ") || first.fields.len() < columns.board.end.max(2))
        {
            return Ok(line.end);
        }
        let board_is_read = first.fields.len() > columns.board.end;
        let whole = match first.is_whole {
            true => Some((first.fields, line.end)),
            false => self.continued_row(window, line, columns, board_is_read)?,
        };
        let Some((fields, end)) = whole else {
            self.reject(line.text, "a quote is never closed; close it, or remove it".to_owned());
            return Ok(line.end);
        };
        // Files joined end to end repeat their header.
        if fields != columns.names {
            let board = columns.board_text(&fields);
            let others =
                if self.settings.keep_columns { columns.others(fields) } else { Vec::new() };
            self.accept(&board, others);
        }
        Ok(end)
    }

    /// Reads on to the end of a quoted field, unless that would swallow another row's board.
    fn continued_row(
        &mut self,
        window: Window,
        first: Line,
        columns: &Columns,
        board_is_read: bool,
    ) -> Result<Option<(Vec<String>, usize)>, Stop> {
        let mut end = first.end;
        for _ in 1..MAX_ROW_LINES {
            let Some(line) = window.line_at(end)?.filter(|line| line.end <= MAX_BYTES) else {
                break;
            };
            let row = self.splitter.split(&window.text[..end + line.text.len()], columns.delimiter);
            let alone = self.splitter.split(line.text, columns.delimiter).fields;
            // The last line of a row may well look like a row, if the board comes after the quote.
            if self.is_board(&columns.board_text(&alone)) && (board_is_read || !row.is_whole) {
                break;
            }
            end = line.end;
            if row.is_whole {
                return Ok(Some((row.fields, end)));
            }
        }
        Ok(None)
    }
}
