//! The fast path of every form: records that are a board, its other columns, and nothing more.
//!
//! Such a record changes nothing of how the rest is read. So a thread can read a stretch of them by
//! itself, and the first text that is anything else goes to the rules. Each form here only finds
//! the texts of a record, and must take no text that the rules would read in another way.

use std::mem::take;

use super::brackets::skip_separators;
use super::cell::{self, Repairs};
use super::columns::Columns;
use super::finding::Mode;
use super::plain_objects::{PlainKeys, PlainObject, plain_string};
use super::record::{Field, Record};
use super::settings::Settings;
use super::shapes::is_comment;
use crate::delimited::Splitter;
use crate::puzzle::{Board, Puzzle};

/// All that the fast path knows of a file, at a place where no earlier text has a bearing on the next record.
#[derive(Clone)]
pub(super) struct CleanContext<'a> {
    pub settings: Settings<'a>,
    pub puzzle: &'a Puzzle,
    pub mode: Mode,
}

/// The text that some clean records took. Their lines count from the start of that text.
#[derive(Default)]
pub(super) struct Stretch {
    pub bytes: usize,
    pub lines: u64,
    pub records: usize,
    pub repairs: Repairs,
}

/// The room that reading takes, which serves for one record after another.
#[derive(Default)]
pub(super) struct CleanReader {
    splitter: Option<Splitter>,
    keys: PlainKeys,
    /// The text of a board that has a column for each tile.
    joined: String,
    /// The columns of records that are done with, whose strings are filled again.
    spare_columns: Vec<Vec<(String, Field)>>,
}

/// A record that is being read. Its board is filled where it will lie, since to copy fresh poses would stall.
struct NewRecord<'r> {
    puzzle: &'r Puzzle,
    line: u64,
    board: &'r mut Board,
    columns: &'r mut Vec<(String, Field)>,
    repairs: &'r mut Repairs,
}

impl NewRecord<'_> {
    #[inline(always)]
    fn fill_run_together(&mut self, text: &[u8]) -> bool {
        !self.puzzle.lists_stickers() && self.puzzle.tile_set().fill_run_together(text, self.board)
    }

    /// This must be the last step, since a repair is counted.
    #[inline(always)]
    fn fill(&mut self, text: &str) -> Option<()> {
        if !self.fill_run_together(text.as_bytes()) {
            let damage;
            (*self.board, damage) = cell::read(self.puzzle, text).ok()?;
            self.repairs.record(self.line, damage);
        }
        Some(())
    }
}

impl CleanReader {
    /// Empties a chunk, and keeps what its records had allocated.
    pub fn recycle(&mut self, records: &mut Vec<Record>) {
        let columns = records.iter_mut().map(|record| take(&mut record.columns));
        self.spare_columns.extend(columns.filter(|columns| !columns.is_empty()));
        // The rules make columns of their own, which must not pile up here.
        self.spare_columns.truncate(2 * records.capacity());
        records.clear();
    }

    /// Adds the clean records at the start of the text, until there are `wanted` or `most_bytes` are taken.
    pub fn read(
        &mut self,
        CleanContext { settings, puzzle, mode }: &CleanContext,
        text: &str,
        (wanted, most_bytes): (usize, usize),
        records: &mut Vec<Record>,
    ) -> Stretch {
        let mut stretch = Stretch::default();
        let longest = settings.most_bytes();
        let takes_lines = settings.column.is_none() && !settings.answers;
        while records.len() < wanted && stretch.bytes < most_bytes {
            let (rest, line) = (&text[stretch.bytes..], stretch.lines + 1);
            records.push(Record::new(line, Ok(puzzle.tile_set().unfilled_board())));
            let Some(Record { board: Ok(board), columns, .. }) = records.last_mut() else { break };
            let record = NewRecord { puzzle, line, board, columns, repairs: &mut stretch.repairs };
            let within_limit = || &rest[..rest.floor_char_boundary(longest)];
            let taken = match mode {
                Mode::Lines if rest.starts_with("{\"") => {
                    self.object_line(settings, within_limit(), record)
                }
                Mode::Lines if takes_lines => board_line(rest, record),
                Mode::Lines => None,
                Mode::Table(columns) => self.row(settings, columns, within_limit(), record),
                Mode::List(_) => self.element(settings, within_limit(), record),
            };
            let Some(taken) = taken else {
                records.pop();
                break;
            };
            stretch.lines += match mode {
                Mode::List(_) => {
                    memchr::memchr_iter(b'\n', &rest.as_bytes()[..taken]).count() as u64
                }
                _ => 1,
            };
            stretch.bytes += taken;
            stretch.records += 1;
        }
        stretch
    }

    /// A row of a table, on one line.
    fn row(
        &mut self,
        settings: &Settings,
        columns: &Columns,
        text: &str,
        mut record: NewRecord,
    ) -> Option<usize> {
        let line = first_line(text).filter(|line| columns.are_plain() && !is_comment(line))?;
        let splitter = self.splitter.get_or_insert_with(|| Splitter::new(columns.delimiter));
        let row = splitter.split(&text[..=line.len()]);
        let is_short = row.fields().len() < columns.header.len().max(columns.board.end);
        if !row.is_ended || is_short || row.fields().eq(&columns.header) {
            return None;
        }
        if settings.keep_columns {
            *record.columns = self.spare_columns.pop().unwrap_or_default();
            columns.fill_others(row.fields(), record.columns);
        }
        let mut cells = row.fields().skip(columns.board.start).take(columns.board.len());
        if columns.board.len() == 1 {
            record.fill(cells.next()?)?;
        } else {
            // With a word in each of so many cells, a board can only be read a tile from each.
            (cells.len() == record.puzzle.cells()).then_some(())?;
            self.joined.clear();
            cells.for_each(|cell| self.joined.extend([cell.trim(), " "]));
            *record.board = record.puzzle.read_usual_words(self.joined.strip_suffix(' ')?)?;
        }
        Some(line.len() + 1)
    }

    /// A line that is an object of JSON.
    fn object_line(&mut self, settings: &Settings, text: &str, record: NewRecord) -> Option<usize> {
        let line = first_line(text)?;
        let (object, _) = PlainObject::at(line).filter(|&(_, end)| end == line.len())?;
        self.object(settings, &object, record).map(|()| line.len() + 1)
    }

    /// A string or an object in a list of JSON, and the comma after it.
    fn element(&mut self, settings: &Settings, text: &str, mut record: NewRecord) -> Option<usize> {
        let end = if let Some(string) = plain_string(text) {
            record.fill(string).map(|()| string.len() + 2)?
        } else {
            let (object, end) = PlainObject::at(text)?;
            self.object(settings, &object, record).map(|()| end)?
        };
        Some(text.len() - skip_separators(&text[end..]).len())
    }

    fn object(
        &mut self,
        settings: &Settings,
        object: &PlainObject,
        mut record: NewRecord,
    ) -> Option<()> {
        let board = self.keys.of_the_board(settings, object)?;
        if settings.keep_columns {
            *record.columns = self.spare_columns.pop().unwrap_or_default();
            object.fill_others(board, record.columns)?;
        }
        record.fill(&object.text_of(board)?)
    }
}

/// A line that is a board.
#[inline(always)]
fn board_line(text: &str, mut record: NewRecord) -> Option<usize> {
    // Most such lines have a byte a tile, which says where the line ends.
    if let Some((b'\n', tiles)) = text.as_bytes().get(..=record.puzzle.cells())?.split_last()
        && record.fill_run_together(tiles)
    {
        return Some(tiles.len() + 1);
    }
    let line = first_line(text)?;
    // These may be or have a comment or a label.
    let is_doubtful = line.is_empty()
        || line.contains('#')
        || line.contains("//")
        || line.starts_with(char::is_alphabetic) && line.contains(['=', '(']);
    (!is_doubtful).then_some(())?;
    record.fill(line).map(|()| line.len() + 1)
}

/// `None` if the line has no end yet.
#[inline]
fn first_line(text: &str) -> Option<&str> {
    memchr::memchr(b'\n', text.as_bytes()).map(|end| &text[..end])
}
