//! Shows the unread text to the rules, and acts on what they find. Only this file changes what has
//! been seen.
//!
//! The rules look ahead freely, and either take some text or ask for more. So the records do not
//! depend on how the text was cut into chunks.

use super::clean::{CleanContext, Stretch};
use super::finding::{Fact, Finding, Mode, Seen, Skip};
use super::pairing::Pairing;
use super::record::{Record, Rejected};
use super::recorder::{Recorder, with_columns};
use super::settings::Settings;
use super::unread::{Stop, Unread};
use super::{brackets, lines, rows};
use crate::error::Error;
use crate::notation::Siblings;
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
    pub fn step(&mut self, unread: Unread) -> Result<usize, Stop> {
        if unread.text.is_empty() {
            return Err(Stop::NeedMore);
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
                let mut record = Record::new(line, Ok(board));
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

    /// What the fast path needs, if nothing that has been read has a bearing on the next record.
    pub fn clean_context(&self) -> Option<CleanContext<'a>> {
        let Self { settings, seen, .. } = self;
        let is_plain = settings.scrambles.is_none()
            && !settings.pairs
            && !settings.siblings.is_some_and(Siblings::has_types);
        let is_clear =
            self.skip.is_none() && seen.has_board && seen.label.is_none() && self.pairing.is_idle();
        let puzzle = settings.puzzle().filter(|_| is_plain && is_clear)?;
        Some(CleanContext { settings: *settings, puzzle, mode: self.mode.clone() })
    }

    /// Counts what the fast path has read. The stretch's records are the last of these, and get their true lines.
    pub fn pass(&mut self, stretch: &Stretch, records: &mut [Record]) {
        let above = self.seen.lines;
        records.iter_mut().rev().take(stretch.records).for_each(|record| record.line += above);
        self.recorder.repairs.add(&stretch.repairs, above);
        self.pairing.starts += stretch.records as u64;
        self.seen.lines += stretch.lines;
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
            self.pairing.ready.push(Record::new(line, board));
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
