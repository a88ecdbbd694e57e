//! What all the rows of an output share: their format, and the names and places of their columns.

use std::sync::OnceLock;

use indexmap::{IndexMap, IndexSet};
use permtable::input::Record;

use super::submission::Submission;
use crate::output::{FormatName, inert, push_json, write_csv};
use crate::style::Show;

pub struct Rows {
    pub format: FormatName,
    pub submission: Submission,
    pub(super) show: Show,
    /// The names of a result's own columns, after its line and its board.
    pub(super) fields: Vec<&'static str>,
    /// The file being read, if there are several.
    pub(super) file: Option<String>,
    /// The input's columns in the CSV header.
    carried: OnceLock<IndexSet<String>>,
    /// The first input column that came too late for the CSV header.
    left_out: OnceLock<String>,
}

/// Where the value of a carried column comes from.
#[derive(Clone, Copy)]
pub(super) enum Carried {
    File,
    /// The record's column of this number.
    Column(usize),
    /// The CSV header has a column that this record lacks.
    Nothing,
}

impl Rows {
    pub fn new(format: FormatName, show: Show, fields: &[&'static str]) -> Self {
        Self {
            format,
            submission: Submission::default(),
            show,
            fields: fields.to_vec(),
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
        let names = first_records.iter().flat_map(|record| self.carried_by(record).into_keys());
        let carried = self.carried.get_or_init(|| names.collect());
        if is_a_spreadsheets {
            out.extend("\u{feff}".bytes());
        }
        let own = ["line", "board"].into_iter().chain(self.fields.iter().copied());
        Ok(write_csv(out, own.chain(carried.iter().map(String::as_str)).map(inert))?)
    }

    pub fn note(&self) -> Option<String> {
        let name = self.left_out.get()?;
        Some(format!(
            "note: `{name}` first came after the CSV header was written, and is left out; --format json keeps it"
        ))
    }

    /// The cells that follow the result in a record's row, each with the text that comes before it.
    /// They are the same for all records whose columns have the same names.
    pub(super) fn tail_of(&self, record: &Record) -> Vec<(Vec<u8>, Carried)> {
        let own = self.carried_by(record);
        let Some(header) = self.carried.get() else {
            let keyed = |(name, source): (String, Carried)| {
                let mut opening = vec![b','];
                push_json(&name, &mut opening);
                opening.push(b':');
                (opening, source)
            };
            return own.into_iter().map(keyed).collect();
        };
        if let Some(name) = own.keys().find(|name| !header.contains(*name)) {
            self.left_out.get_or_init(|| name.clone());
        }
        let cell = |name| (vec![b','], own.get(name).copied().unwrap_or(Carried::Nothing));
        header.iter().map(cell).collect()
    }

    /// A record's other columns, under the names that the output gives them.
    fn carried_by(&self, record: &Record) -> IndexMap<String, Carried> {
        let has = |wanted: &str| record.columns().iter().any(|(name, _)| name == wanted);
        let is_ours = |name: &str| {
            self.fields.contains(&name)
                || ["line", "board", "at_least"].contains(&name)
                || ["optimal", "best"].contains(&name)
                    && self.fields.contains(&"at_least")
                    && self.format == FormatName::Json
                || name == "file" && self.file.is_some()
        };
        // Our own output, read again, has old results that the new ones replace.
        let is_own_output = has("line") && self.fields[..3].iter().all(|name| has(name));
        let carried = record.columns().iter().enumerate().filter_map(|(at, (name, _))| {
            let mut renamed =
                std::iter::successors(Some(name.clone()), |name| Some(format!("input_{name}")));
            let name = match is_ours(name) {
                true => renamed.find(|name| !has(name)).filter(|_| !is_own_output)?,
                false => name.clone(),
            };
            Some((name, Carried::Column(at)))
        });
        self.file.iter().map(|_| ("file".to_owned(), Carried::File)).chain(carried).collect()
    }
}
