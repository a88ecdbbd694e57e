//! Writes what became of each record of a batch, and sums that up at the end.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;
use permtable::Outcome;
use permtable::input::Record;
use permtable::text::counted;
use serde_json::json;

use crate::cli::note;
use crate::output::FormatName;
use crate::sheet::Rows;
use crate::style::Join;

/// What became of a record, with the moves by their names.
pub struct Finding {
    pub board: String,
    pub outcome: Outcome<Vec<String>>,
    /// If the search gave up, the best solution that it had.
    pub best: Option<Vec<String>>,
    /// The length of the record's best answer in `--answers`.
    pub given: Option<usize>,
}

pub struct Results<'a> {
    join: &'a Join,
    is_quick: bool,
    has_answers: bool,
    /// The solutions that are not proved shortest, and how far the worst is from its bound.
    unproved: AtomicUsize,
    widest_gap: AtomicUsize,
    /// The moves of all solutions, and those that they save on the answers that were given.
    total: AtomicUsize,
    saved: AtomicUsize,
}

impl<'a> Results<'a> {
    pub fn new(join: &'a Join, is_quick: bool, has_answers: bool) -> Self {
        let (unproved, widest_gap, total, saved) = Default::default();
        Self { join, is_quick, has_answers, unproved, widest_gap, total, saved }
    }

    pub fn write(
        &self,
        record: &Record,
        finding: Finding,
        rows: &Rows,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let Finding { board, outcome, best, given } = finding;
        let (status, at_least) = (outcome.status(), outcome.at_least());
        let names = outcome.solved();
        let length = names.as_ref().map(Vec::len);
        if let Some((length, at_least)) = length.zip(at_least) {
            self.unproved.fetch_add(1, Relaxed);
            self.widest_gap.fetch_max(length - at_least, Relaxed);
        }
        if self.has_a_total(rows.format) {
            let written = length.or(best.as_ref().map(Vec::len)).unwrap_or(0);
            self.total.fetch_add(written, Relaxed);
            self.saved.fetch_add(given.map_or(0, |given| given - written), Relaxed);
        }
        let moves = match (rows.format, names) {
            (FormatName::Submission, names) => {
                return Ok(rows.submission.write(
                    record,
                    &names.or(best).unwrap_or_default(),
                    out,
                )?);
            }
            (FormatName::Text, Some(names)) => {
                let cells = [&board[..], &names.len().to_string(), &self.join.list(names)];
                return Ok(rows.text(record, cells, out)?);
            }
            (FormatName::Text, None) => {
                let bound = at_least.map_or(String::new(), |moves| format!("at least {moves}"));
                return Ok(rows.text(record, [&board, status, &bound], out)?);
            }
            (FormatName::Csv, Some(names)) if self.join.join.is_some() => {
                json!(self.join.list(names))
            }
            (_, names) => json!(names),
        };
        let mut values =
            vec![("status", json!(status)), ("length", json!(length)), ("moves", moves)];
        let bound = at_least.or(length.filter(|_| self.is_quick));
        values.extend(bound.map(|moves| ("at_least", json!(moves))));
        match length {
            Some(_) if self.is_quick => values.push(("optimal", json!(at_least.is_none()))),
            None if at_least.is_some() => values.push(("best", json!(best))),
            _ => {}
        }
        values.extend(self.has_answers.then(|| ("given", json!(given))));
        Ok(rows.structured(record, &board, values, out)?)
    }

    fn has_a_total(&self, format: FormatName) -> bool {
        self.has_answers || format == FormatName::Submission
    }

    /// Says how far the solutions may be from the shortest, where their rows do not.
    pub fn note_the_gap(&self, format: FormatName) {
        let unproved = self.unproved.load(Relaxed);
        if unproved > 0 && format == FormatName::Text {
            note(format!(
                "note: {} may be longer than the shortest, by at most {}; CSV and JSON have each bound",
                counted(unproved, "solution"),
                counted(self.widest_gap.load(Relaxed), "move")
            ));
        }
    }

    /// Gives a competition's score.
    pub fn note_the_total(&self, format: FormatName) {
        if self.has_a_total(format) {
            let saved = format!(", {} fewer than were given", self.saved.load(Relaxed));
            let saved = if self.has_answers { &saved } else { "" };
            note(format!("total: {} moves{saved}", self.total.load(Relaxed)));
        }
    }
}
