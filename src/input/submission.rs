//! Kaggle's submissions: which columns one has, and the answers in it by their ids.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use super::contest::{PERMUTATION, is_named};
use super::record::Record;
use super::source::Source;
use crate::delimited;
use crate::error::Error;
use crate::text::is_digits;

/// The columns of a competition's submissions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Those that it repeats from the file of boards. The first tells the rows apart.
    pub keys: &'static [&'static str],
    /// That of the moves, which comes last.
    pub moves: &'static str,
}

/// A file of boards has the first layout whose keys it has. All are CayleyPy's but the third, which is Santa 2023's.
const LAYOUTS: [Layout; 4] = [
    Layout { keys: &["initial_state_id"], moves: "path" },
    Layout { keys: &["id", PERMUTATION], moves: "solution" },
    Layout { keys: &["id"], moves: "moves" },
    Layout { keys: &[PERMUTATION], moves: "solution" },
];

/// The answers of some submissions.
#[derive(Debug, Default)]
pub struct Submissions {
    by_id: FxHashMap<String, (Vec<Submitted>, AtomicBool)>,
}

/// One row of a submission.
#[derive(Debug)]
#[non_exhaustive]
pub struct Submitted {
    /// Its moves, as they are written.
    pub moves: String,
    /// Its line and its file, for a message.
    pub place: String,
}

impl Record {
    /// The layout of its submission. A record with no column of ids is an error.
    pub fn layout(&self) -> Result<Layout, Error> {
        let has_its_keys = |layout: &Layout| {
            layout.keys.iter().all(|key| self.columns().iter().any(|(name, _)| is_named(name, key)))
        };
        LAYOUTS.into_iter().find(has_its_keys).ok_or_else(|| {
            Error::input("this row has no id; give the boards a column `id` or `initial_state_id`")
        })
    }

    /// The text of one of a layout's keys, unless that is empty.
    pub fn key(&self, name: &str) -> Option<&str> {
        let (_, field) = self.columns().iter().find(|(own, _)| is_named(own, name))?;
        Some(plain_id(field.text())).filter(|text| !text.is_empty())
    }
}

impl Submissions {
    /// Takes in all the rows of a file.
    pub fn read(&mut self, mut source: Source) -> Result<(), Error> {
        source.fill_to_the_end()?;
        let fault = |message: String| Error::input(message).in_input(source.name());
        let columns_of = |header: &[String]| {
            let column = |name: &str| header.iter().position(|own| is_named(own, name));
            let id = LAYOUTS.iter().find_map(|layout| column(layout.keys[0]))?;
            Some([id, LAYOUTS.iter().find_map(|layout| column(layout.moves))?])
        };
        let sheet = delimited::sheet(source.text(), |names| columns_of(names).is_some());
        let found = sheet.and_then(|(header, rows)| Some((columns_of(&header)?, header, rows)));
        let Some(([id, moves], header, rows)) = found else {
            let what = if source.text().is_empty() { "is empty" } else { "has no such header" };
            return Err(fault(format!(
                "a submission begins with `id,moves` or `initial_state_id,path`, and this file {what}"
            )));
        };
        for row in rows.filter(|row| !row.iter().map(str::trim).eq(&header)) {
            let line = row.position().map_or(0, csv::Position::line);
            let [id, moves] = [id, moves].map(|at| row.get(at).unwrap_or_default());
            let (id, moves) = (plain_id(id), unguarded(moves));
            if id.is_empty() {
                return Err(fault(format!("line {line} has no id; give it that of its board")));
            } else if row.iter().skip(header.len()).any(|cell| !cell.trim().is_empty()) {
                return Err(fault(format!(
                    "line {line} has more cells than the header; put dots between its moves"
                )));
            }
            // CayleyPy's samples have this word where they have no answer.
            let moves = if moves == "UNSOLVED" { "" } else { moves };
            let place = format!("line {line} of {}", source.name());
            let (answers, _) = self.by_id.entry(id.to_owned()).or_default();
            answers.push(Submitted { moves: moves.to_owned(), place });
        }
        Ok(())
    }

    /// The answers that have a record's id, in the order in which they were read.
    pub fn of(&self, record: &Record) -> Result<&[Submitted], Error> {
        let id = record.key(record.layout()?.keys[0]).unwrap_or_default();
        let Some((answers, is_used)) = self.by_id.get(id) else { return Ok(&[]) };
        is_used.store(true, Relaxed);
        Ok(answers)
    }

    /// The moves of a record's answer. To have none, or two that differ, is an error.
    pub fn only_one_of(&self, record: &Record) -> Result<&str, Error> {
        let Some((first, others)) = self.of(record)?.split_first() else {
            return Err(Error::input("the submission has no row with this id; add one"));
        };
        match others.iter().find(|other| other.moves != first.moves) {
            None => Ok(&first.moves),
            Some(Submitted { place, .. }) => {
                Err(Error::input(format!("{place} is a second answer with this id; keep one")))
            }
        }
    }

    /// The number of its ids that no record has had.
    pub fn unused(&self) -> usize {
        self.by_id.values().filter(|(_, is_used)| !is_used.load(Relaxed)).count()
    }
}

/// An id as the competition gave it. pandas writes the whole numbers of a column with a gap as `7.0`.
fn plain_id(cell: &str) -> &str {
    let id = unguarded(cell);
    id.strip_suffix(".0").filter(|number| is_digits(number)).unwrap_or(id)
}

/// A cell without the apostrophe that keeps a spreadsheet from running it.
fn unguarded(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('\'').unwrap_or(cell)
}
