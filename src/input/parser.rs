//! Shows the unread text to the rules, and acts on what they find. Only this file changes what has
//! been seen.
//!
//! The rules look ahead freely, and either take some text or ask for more. So the records do not
//! depend on how the text was cut into chunks.

use super::finding::{Fact, Finding, Mode, Seen, Skip};
use super::pairing::Pairing;
use super::record::{Record, Rejected};
use super::recorder::{Recorder, with_columns};
use super::settings::Settings;
use super::unread::{Stop, Unread};
use super::{brackets, lines, rows};
use crate::error::Error;
use crate::puzzle::Puzzle;
use crate::text::counted;

pub(super) struct Parser<'a> {
    pub settings: Settings<'a>,
    pub recorder: Recorder,
    pub pairing: Pairing,
    mode: Mode,
    skip: Option<Skip>,
    seen: Seen,
}

impl<'a> Parser<'a> {
    pub fn new(settings: Settings<'a>) -> Self {
        Self {
            settings,
            recorder: Recorder::default(),
            pairing: Pairing::default(),
            mode: Mode::Lines,
            skip: None,
            seen: Seen::default(),
        }
    }

    /// Whether each line so far has stood for itself, as in a conversation with another program.
    /// Once a board has spanned lines, a pipe is given all the time it wants for the next.
    pub fn answers_lines(&self) -> bool {
        matches!(self.mode, Mode::Lines) && !self.seen.has_grid
    }

    /// Reads what is at the start of the text, and gives the number of bytes taken.
    pub fn step(&mut self, unread: Unread, wanted: usize) -> Result<usize, Stop> {
        if unread.text.is_empty() {
            return Err(Stop::NeedMore);
        } else if let Some(puzzle) = self.puzzle_of_clean_lines()
            && let taken @ 1.. = self.clean_lines(puzzle, unread.text, wanted)
        {
            return Ok(taken);
        }
        let Finding { taken, facts } = match (&mut self.skip, &self.mode) {
            (Some(skip), _) => {
                let end = end_of(skip, unread.text);
                self.skip.take_if(|_| end.is_some());
                Finding::idle(end.unwrap_or(unread.text.len()))
            }
            (None, Mode::Lines) => lines::line(&self.settings, &self.seen, unread)?,
            (None, Mode::Table(columns)) => rows::row(&self.settings, columns, unread)?,
            (None, Mode::List(_)) => brackets::element(&self.settings, unread)?,
        };
        facts.into_iter().for_each(|fact| self.act_on(fact));
        self.seen.lines +=
            memchr::memchr_iter(b'\n', &unread.text.as_bytes()[..taken]).count() as u64;
        Ok(taken)
    }

    fn act_on(&mut self, fact: Fact) {
        let line = self.seen.line_number();
        match fact {
            Fact::Board(entry) => {
                let (record, is_read) = self.recorder.record(&self.settings, line, entry);
                self.seen.has_board |= is_read;
                self.deliver(record);
            }
            Fact::Position(board, own_puzzle) => {
                let mut record = Record { line, board: Ok(board), extras: None };
                record.extras().puzzle = own_puzzle;
                self.deliver(record);
            }
            Fact::Fault { text, cause, columns } => {
                let rejected = Err(Rejected::new(&text, cause));
                self.deliver(with_columns(&self.settings, line, rejected, columns));
            }
            Fact::Label(label) => self.seen.label = label,
            Fact::RowNumber(number) => self.seen.row_number = Some(number),
            Fact::Count(boards) => self.seen.announced = Some((line, boards)),
            Fact::Note(note) => self.recorder.note_once(&note),
            Fact::SpansLines => self.seen.has_grid = true,
            Fact::NoHeaderFollows => self.seen.has_board = true,
            Fact::NoGoalFollows => self.pairing.release_held(&self.settings),
            Fact::OneColumn => self.settings.column = None,
            Fact::Enters(mode) => self.mode = mode,
            Fact::Skips(skip) => self.skip = Some(skip),
        }
    }

    fn deliver(&mut self, record: Record) {
        self.seen.has_record = true;
        self.pairing.deliver(&self.settings, record, self.seen.label.take());
    }

    /// The puzzle, if a line that is one of its boards can now mean nothing else.
    fn puzzle_of_clean_lines(&self) -> Option<&'a Puzzle> {
        let Self { settings, seen, .. } = self;
        let is_plain = settings.column.is_none()
            && settings.scrambles.is_none()
            && !settings.pairs
            && !settings.answers;
        let is_between_lines = self.skip.is_none() && matches!(self.mode, Mode::Lines);
        let is_clean = seen.has_board && seen.label.is_none() && self.pairing.is_idle();
        settings.puzzle().filter(|_| is_plain && is_between_lines && is_clean)
    }

    /// The fast path: takes whole lines for as long as each is a board and nothing else.
    fn clean_lines(&mut self, puzzle: &Puzzle, text: &str, wanted: usize) -> usize {
        let records = &mut self.pairing.ready;
        let tiles = puzzle.tile_set();
        let mut rest = text;
        let mut length = 0;
        let mut line = self.seen.lines;
        while records.len() < wanted {
            // Clean lines are all of one length, so the last line says where this one ends.
            let is_alike = rest.as_bytes().get(length) == Some(&b'\n') && length == puzzle.cells();
            if !is_alike {
                let Some(end) = memchr::memchr(b'\n', rest.as_bytes()) else { break };
                length = end;
            }
            // These may begin a comment, a label or a spreadsheet's damage.
            let is_doubtful = !is_alike
                && rest.starts_with(|c: char| {
                    "'\n/#".contains(c) || c.is_alphabetic() && rest[..length].contains(['=', '('])
                });
            if is_doubtful {
                break;
            }
            records.push(Record {
                line: line + 1,
                board: Ok(tiles.unfilled_board()),
                extras: None,
            });
            let Some(Record { board: Ok(board), .. }) = records.last_mut() else { break };
            if puzzle.lists_stickers()
                || !tiles.fill_run_together(&rest.as_bytes()[..length], board)
            {
                let Ok(read) = puzzle.parse_board(&rest[..length]) else {
                    records.pop();
                    break;
                };
                *board = read;
            }
            line += 1;
            rest = &rest[length + 1..];
        }
        self.pairing.starts += line - self.seen.lines;
        self.seen.lines = line;
        text.len() - rest.len()
    }

    /// Ends the file.
    pub fn finish(&mut self) {
        self.pairing.release_held(&self.settings);
        if let Mode::List(opened) = self.mode {
            let message =
                format!("the list from line {opened} is never closed; is the file cut short?");
            self.act_on(Fact::fault("", message));
        }
        let found = self.pairing.starts;
        if let Some((line, boards)) = self.seen.announced.filter(|&(_, boards)| boards != found) {
            let cause = Error::input(format!(
                "this is no board, and no count of the {} below it",
                counted(found, "board")
            ));
            let board = Err(Rejected::new(&boards.to_string(), cause));
            self.pairing.ready.push(Record { line, board, extras: None });
        }
        self.pairing.release_held(&self.settings);
    }
}

/// Where in the text the thing that is being skipped ends, if it does.
fn end_of(skip: &mut Skip, text: &str) -> Option<usize> {
    let line_end = text.find('\n');
    match skip {
        Skip::Line => line_end.map(|end| end + 1),
        Skip::Element(scanner) => scanner.end(&text[..line_end.unwrap_or(text.len())]).or(line_end),
    }
}
