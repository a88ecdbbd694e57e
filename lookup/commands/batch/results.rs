//! Writes what became of each record of a batch, and sums that up at the end.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use permtable::Outcome;
use permtable::input::Record;
use permtable::text::counted;
use smallvec::SmallVec;

use crate::cli::note;
use crate::output::FormatName;
use crate::sheet::{Cell, MoveLists, Moves, RowWriter};

/// What became of a record, with the moves by their names.
pub struct Finding<'a> {
    pub board: Cell<'a>,
    pub outcome: Outcome<Vec<String>>,
    /// If the search gave up, the best solution that it had.
    pub best: Option<Vec<String>>,
    /// The length of the record's best answer in `--answers`.
    pub given: Option<usize>,
}

/// The values of one row. They are borrowed, so that a solved board needs no [`Finding`].
#[derive(Clone, Copy)]
struct Row<'a> {
    board: Cell<'a>,
    status: &'static str,
    moves: Option<Moves<'a>>,
    at_least: Option<usize>,
    best: Option<Moves<'a>>,
    given: Option<usize>,
}

pub struct Results<'a> {
    lists: MoveLists<'a>,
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
    pub fn new(lists: MoveLists<'a>, is_quick: bool, has_answers: bool) -> Self {
        let (unproved, widest_gap, total, saved) = Default::default();
        Self { lists, is_quick, has_answers, unproved, widest_gap, total, saved }
    }

    pub fn write(&self, record: &Record, finding: &Finding, writer: &mut RowWriter) {
        let &Finding { board, ref outcome, ref best, given } = finding;
        let (status, at_least) = (outcome.status(), outcome.at_least());
        let moves = outcome.as_ref().solved().map(|names| Moves::Named(names));
        let best = best.as_deref().map(Moves::Named);
        self.write_row(record, Row { board, status, moves, at_least, best, given }, writer);
    }

    /// The row of a shortest solution, whose moves need not be named first.
    #[inline(always)]
    pub fn write_solved(&self, record: &Record, board: Cell, moves: Moves, writer: &mut RowWriter) {
        let (status, moves) = ("solved", Some(moves));
        let row = Row { board, status, moves, at_least: None, best: None, given: None };
        self.write_row(record, row, writer);
    }

    #[inline(always)]
    fn write_row(&self, record: &Record, row: Row, writer: &mut RowWriter) {
        let Row { board, moves, at_least, best, given, .. } = row;
        let status = Cell::Text(row.status);
        let length = moves.map(Moves::count);
        if let Some((length, at_least)) = length.zip(at_least) {
            self.unproved.fetch_add(1, Relaxed);
            self.widest_gap.fetch_max(length - at_least, Relaxed);
        }
        let format = writer.rows.format;
        if self.has_a_total(format) {
            let written = length.or(best.map(Moves::count)).unwrap_or(0);
            self.total.fetch_add(written, Relaxed);
            self.saved.fetch_add(given.map_or(0, |given| given - written), Relaxed);
        }
        match format {
            FormatName::Submission => writer.submitted(record, self.cell(moves.or(best))),
            FormatName::Text if moves.is_some() => {
                writer.text(record, [board, Cell::count(length), self.cell(moves)]);
            }
            FormatName::Text => {
                let bound = at_least.map_or(String::new(), |moves| format!("at least {moves}"));
                writer.text(record, [board, status, Cell::Text(&bound)]);
            }
            _ => {
                let mut values = SmallVec::<[_; 6]>::new();
                values.push(("status", status));
                values.push(("length", Cell::count(length)));
                values.push(("moves", self.cell(moves)));
                if let bound @ Some(_) = at_least.or(length.filter(|_| self.is_quick)) {
                    values.push(("at_least", Cell::count(bound)));
                }
                let optimal = Cell::Json(if at_least.is_none() { "true" } else { "false" });
                match length {
                    Some(_) if self.is_quick => values.push(("optimal", optimal)),
                    None if at_least.is_some() => values.push(("best", self.cell(best))),
                    _ => {}
                }
                if self.has_answers {
                    values.push(("given", Cell::count(given)));
                }
                writer.structured(record, board, &values);
            }
        }
    }

    #[inline]
    fn cell<'c>(&'c self, moves: Option<Moves<'c>>) -> Cell<'c> {
        moves.map_or(Cell::Empty, |moves| Cell::Moves(&self.lists, moves))
    }

    #[inline]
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
