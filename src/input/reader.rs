//! Feeds the parser, and hands its records on a few at a time.

use std::time::Duration;

use super::parser::Parser;
use super::record::Record;
use super::settings::Settings;
use super::source::Source;
use super::unread::{Stop, Unread};
use crate::error::Error;
use crate::puzzle::Puzzle;

const CHUNK_BYTES: usize = 1 << 18;
/// How long a silent pipe is given to go on with what may be a grid, or a title above a header.
const PATIENCE: Duration = Duration::from_secs(1);

/// Reads a file of any length in bounded memory, and a pipe as its lines arrive.
pub struct Reader<'a> {
    source: Source,
    parser: Parser<'a>,
    finished: bool,
    /// The records of a form, which is read whole.
    of_a_form: std::vec::IntoIter<Record>,
}

impl<'a> Reader<'a> {
    /// Nothing is read yet.
    pub fn new(source: Source, settings: Settings<'a>) -> Self {
        Self {
            source,
            parser: Parser::new(settings),
            finished: false,
            of_a_form: Default::default(),
        }
    }

    /// Replaces `records` with the next few: about `wanted`, if there are so many at hand. It waits
    /// for input only while it has none, and leaves none only at the end. After an error they are
    /// those that came before it.
    pub fn next_chunk(&mut self, records: &mut Vec<Record>, wanted: usize) -> Result<(), Error> {
        records.clear();
        let settings = &self.parser.settings;
        if let Some((puzzle, key)) = settings.puzzle().zip(settings.key) {
            if !std::mem::replace(&mut self.finished, true) {
                self.of_a_form = super::form::records(&mut self.source, puzzle, key)?.into_iter();
            }
            records.extend(self.of_a_form.by_ref().take(wanted.max(1)));
            return Ok(());
        }
        std::mem::swap(records, &mut self.parser.pairing.ready);
        let read = self.read_chunk(wanted.max(1)).inspect_err(|_| self.finished = true);
        std::mem::swap(records, &mut self.parser.pairing.ready);
        read
    }

    /// What the user should know of how the input was read.
    pub fn notes(&self) -> Vec<String> {
        self.source.origin().note.iter().cloned().chain(self.parser.recorder.notes()).collect()
    }

    /// [`Source::is_a_spreadsheets`], by as much as has been read.
    pub fn is_a_spreadsheets(&self) -> bool {
        self.source.origin().is_a_spreadsheets
    }

    fn read_chunk(&mut self, wanted: usize) -> Result<(), Error> {
        let Self { source, parser, finished, .. } = self;
        let most_bytes = parser.settings.most_bytes();
        // The usual puzzle's table cannot serve such a record, so other threads should get the next.
        let usual = parser.settings.puzzle().map(Puzzle::name);
        let may_take_long = |record: &Record| {
            record.wildcards() > 0 || record.puzzle().is_some_and(|own| Some(own.name()) != usual)
        };
        let mut bytes = 0;
        let mut out_of_patience = false;
        while !*finished
            && parser.pairing.ready.len() < wanted
            && !parser.pairing.ready.last().is_some_and(may_take_long)
            && (bytes <= CHUNK_BYTES || parser.pairing.ready.is_empty())
        {
            let text = source.text();
            if text.is_empty() && source.has_ended() {
                parser.finish();
                *finished = true;
                break;
            }
            let is_all = source.has_ended() || out_of_patience;
            match parser.step(Unread { text, is_all, most_bytes }, wanted) {
                Ok(taken) => {
                    source.consume(taken);
                    bytes += taken;
                    out_of_patience &= !source.text().is_empty();
                }
                Err(Stop::Ambiguous { message, needs_column }) => {
                    return Err(Error::Input {
                        name: source.name().to_owned(),
                        message,
                        needs_column,
                    });
                }
                Err(Stop::NeedMore) if !parser.pairing.ready.is_empty() => {
                    if !source.fill(Some(Duration::ZERO))? {
                        break;
                    }
                }
                Err(Stop::NeedMore) => {
                    let may_be_a_question =
                        text.ends_with('\n') && parser.answers_lines() && !source.is_terminal();
                    out_of_patience = !source.fill(may_be_a_question.then_some(PATIENCE))?;
                }
            }
        }
        Ok(())
    }
}
