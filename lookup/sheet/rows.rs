//! Writes a result with its record's other columns, as text, CSV or JSON.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::OnceLock;

use indexmap::IndexMap;
use permtable::input::{Field, Record, Rejected};
use permtable::text::{move_list, printable};
use permtable::{Board, Puzzle};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::submission::Submission;
use crate::cli::note;
use crate::output::{Escaping, FormatName, inert, write_csv};
use crate::style::Show;
use crate::tables::with_advice;

pub struct Rows {
    pub format: FormatName,
    pub submission: Submission,
    show: Show,
    /// The names of a result's own columns, in order. An input column of the same name is renamed.
    fields: Vec<&'static str>,
    /// The file being read, if there are several.
    pub file: Option<String>,
    /// The input's columns in the CSV header, each with its place.
    carried: OnceLock<HashMap<String, usize>>,
    /// The first input column that came too late for the CSV header.
    left_out: OnceLock<String>,
}

impl Rows {
    pub fn new(format: FormatName, show: Show, fields: &[&'static str]) -> Self {
        Self {
            format,
            submission: Submission::default(),
            show,
            fields: [&["line", "board"], fields].concat(),
            file: None,
            carried: OnceLock::new(),
            left_out: OnceLock::new(),
        }
    }

    /// Writes what comes before the first result. CSV takes its columns from the first records.
    ///
    /// Excel takes CSV for UTF-8 only if it has a byte-order mark, which trips other programs. So
    /// there is one only if the input `is_a_spreadsheets`.
    pub fn begin(
        &self,
        first_records: &[Record],
        is_a_spreadsheets: bool,
        out: &mut Vec<u8>,
    ) -> anyhow::Result<()> {
        if self.format == FormatName::Submission {
            return self.submission.begin(first_records, out);
        } else if self.format != FormatName::Csv || self.carried.get().is_some() {
            return Ok(());
        }
        let (mut header, mut places): (Vec<String>, _) =
            (self.fields.iter().map(|&name| name.to_owned()).collect(), HashMap::new());
        for (name, _) in first_records.iter().flat_map(|record| self.carried_columns(record)) {
            places.entry(name.into_owned()).or_insert_with_key(|name| {
                header.push(inert(name));
                header.len() - 1
            });
        }
        self.carried.get_or_init(|| places);
        if is_a_spreadsheets {
            out.extend("\u{feff}".bytes());
        }
        Ok(write_csv(out, header)?)
    }

    pub fn note(&self) -> Option<String> {
        let name = self.left_out.get()?;
        Some(format!(
            "note: `{name}` first came after the CSV header was written, and is left out; --format json keeps it"
        ))
    }

    /// The sheet has made sure that this puzzle's boards can be shown in its form.
    pub fn board_text(&self, puzzle: &Puzzle, board: &Board) -> String {
        let is_a_cell = self.format == FormatName::Csv;
        if is_a_cell { self.show.cell(puzzle, board) } else { self.show.line(puzzle, board) }
            .unwrap_or_default()
    }

    /// A row of text: the board, the status and the detail, and then any label.
    pub fn text(&self, record: &Record, cells: [&str; 3], out: &mut Vec<u8>) -> io::Result<()> {
        let label = record.label().map(|label| format!("# {label}"));
        writeln!(
            out,
            "{}",
            cells.into_iter().chain(label.as_deref()).map(printable).collect::<Vec<_>>().join("\t")
        )
    }

    /// The row of a record that has no result. `key` is the field that says why.
    pub fn error(
        &self,
        record: &Record,
        board: &str,
        (key, cause): (&'static str, &str),
        out: &mut Vec<u8>,
    ) -> io::Result<()> {
        let file = self.file.as_ref().map_or(String::new(), |file| format!(" of {file}"));
        let with_its_line = || format!("line {}{file}: {cause}", record.line());
        if self.format == FormatName::Text {
            return self.text(record, [board, "error", &with_its_line()], out);
        } else if self.format == FormatName::Submission {
            note(format!("error: {}", with_its_line()));
            return self.submission.write(record, &[], out);
        }
        let value = |&field: &&'static str| match field {
            "status" => Some((field, json!("error"))),
            _ if field == key => Some((field, json!(cause))),
            "at_least" => None,
            _ => Some((field, Value::Null)),
        };
        self.structured(record, board, self.fields[2..].iter().filter_map(value).collect(), out)
    }

    pub fn rejected(
        &self,
        record: &Record,
        rejected: &Rejected,
        key: &'static str,
        out: &mut Vec<u8>,
    ) -> io::Result<()> {
        self.error(record, &rejected.text, (key, &with_advice(&rejected.cause)), out)
    }

    /// A row of CSV or JSON.
    pub fn structured(
        &self,
        record: &Record,
        board: &str,
        values: Vec<(&str, Value)>,
        out: &mut Vec<u8>,
    ) -> io::Result<()> {
        if self.format == FormatName::Json {
            let own =
                [("line", json!(record.line())), ("board", json!(board))].into_iter().chain(values);
            let mut object = IndexMap::new();
            for (key, value) in own {
                object.insert(Cow::Borrowed(key), to_raw_value(&value)?);
            }
            // A number that is carried along keeps every digit, which a `Value` would not.
            for (name, field) in self.carried_columns(record) {
                let value = match field.into_owned() {
                    Field::Text(text) => to_raw_value(&text),
                    Field::Json(json) => RawValue::from_string(json),
                };
                object.insert(name, value?);
            }
            return writeln!(Escaping(out), "{}", serde_json::to_string(&object)?);
        }
        let places = self.carried.get_or_init(HashMap::new);
        let mut row = vec![String::new(); self.fields.len() + places.len()];
        row[0] = record.line().to_string();
        row[1] = inert(board);
        for (cell, field) in row.iter_mut().zip(&self.fields).skip(2) {
            *cell = match values.iter().find(|(key, _)| key == field).map(|(_, value)| value) {
                None | Some(Value::Null) => continue,
                Some(Value::String(text)) => inert(text),
                Some(Value::Array(names)) => {
                    printable(&move_list(names.iter().filter_map(Value::as_str)))
                }
                Some(number) => number.to_string(),
            };
        }
        for (name, field) in self.carried_columns(record) {
            match places.get(name.as_ref()) {
                Some(&at) => row[at] = inert(field.text()),
                None => drop(self.left_out.set(name.into_owned())),
            }
        }
        write_csv(out, row)
    }

    /// A record's other columns, under the names that the output gives them.
    fn carried_columns<'a>(
        &'a self,
        record: &'a Record,
    ) -> impl Iterator<Item = (Cow<'a, str>, Cow<'a, Field>)> {
        let has = |wanted: &str| record.columns().iter().any(|(name, _)| name == wanted);
        let is_ours = |name: &str| {
            self.fields.contains(&name)
                || name == "at_least"
                || ["optimal", "best"].contains(&name)
                    && self.fields.contains(&"at_least")
                    && self.format == FormatName::Json
                || name == "file" && self.file.is_some()
        };
        // Our own output, read again, has old results that the new ones replace.
        let is_own_output = has("line") && self.fields[2..5].iter().all(|name| has(name));
        let carried = record.columns().iter().filter_map(move |(name, field)| {
            let mut renamed =
                std::iter::successors(Some(name.clone()), |name| Some(format!("input_{name}")));
            let name = if is_ours(name) {
                Cow::Owned(renamed.find(|name| !has(name)).filter(|_| !is_own_output)?)
            } else {
                Cow::Borrowed(name.as_str())
            };
            Some((name, Cow::Borrowed(field)))
        });
        self.file
            .iter()
            .map(|file| (Cow::Borrowed("file"), Cow::Owned(Field::Text(file.clone()))))
            .chain(carried)
    }
}
