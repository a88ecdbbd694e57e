//! Feeds the parser, and hands its records on a few at a time.

use std::mem::discriminant;
use std::time::Duration;

use super::clean::{CleanContext, CleanReader, Stretch};
use super::parser::Parser;
use super::record::Record;
use super::settings::Settings;
use super::source::Source;
use super::unread::{Stop, Unread};
use crate::error::Error;
use crate::puzzle::Puzzle;

const CHUNK_BYTES: u64 = 1 << 18;
/// How long a silent pipe is given to go on with what may be a grid, or a title above a header.
const PATIENCE: Duration = Duration::from_secs(1);

/// Reads a file of any length in bounded memory, and a pipe as its lines arrive.
pub struct Reader<'a> {
    source: Source,
    parser: Parser<'a>,
    clean: CleanReader,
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
            clean: CleanReader::default(),
            finished: false,
            of_a_form: Default::default(),
        }
    }

    /// Replaces `records` with the next few: about `wanted`, if there are so many at hand. It waits
    /// for input only while it has none, and leaves none only at the end. After an error they are
    /// those that came before it.
    pub fn next_chunk(&mut self, records: &mut Vec<Record>, wanted: usize) -> Result<(), Error> {
        let mut clean = std::mem::take(&mut self.clean);
        clean.recycle(records);
        let read = self.read_a_chunk(&mut clean, records, wanted);
        self.clean = clean;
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

    pub(super) fn source(&mut self) -> &mut Source {
        &mut self.source
    }

    pub(super) fn clean_context(&self) -> Option<CleanContext<'a>> {
        self.parser.clean_context().filter(|_| !self.finished)
    }

    /// Whether the next text is that at `start`, and is to be read in this way.
    pub(super) fn stands_at(&self, start: u64, context: &CleanContext) -> bool {
        let is_alike = |own: CleanContext| discriminant(&own.mode) == discriminant(&context.mode);
        self.source.position() == start && self.clean_context().is_some_and(is_alike)
    }

    /// Goes past the text of some clean records, which another thread has read.
    pub(super) fn pass(&mut self, stretch: Stretch, records: &mut [Record]) {
        self.parser.pass(&stretch, records);
        self.source.consume(stretch.bytes);
    }

    pub(super) fn read_a_chunk(
        &mut self,
        clean: &mut CleanReader,
        records: &mut Vec<Record>,
        wanted: usize,
    ) -> Result<(), Error> {
        let (settings, wanted) = (&self.parser.settings, wanted.max(1));
        let Some((puzzle, key)) = settings.puzzle().zip(settings.key) else {
            return self.read_on(clean, records, wanted, self.source.position() + CHUNK_BYTES);
        };
        if !std::mem::replace(&mut self.finished, true) {
            self.of_a_form = super::form::records(&mut self.source, puzzle, key)?.into_iter();
        }
        records.extend(self.of_a_form.by_ref().take(wanted));
        Ok(())
    }

    /// Adds records until there are `wanted`, or until there are some and the text up to `end` is read.
    pub(super) fn read_on(
        &mut self,
        clean: &mut CleanReader,
        records: &mut Vec<Record>,
        wanted: usize,
        end: u64,
    ) -> Result<(), Error> {
        std::mem::swap(records, &mut self.parser.pairing.ready);
        let read = self.fill_ready(clean, wanted, end).inspect_err(|_| self.finished = true);
        std::mem::swap(records, &mut self.parser.pairing.ready);
        read
    }

    fn fill_ready(
        &mut self,
        clean: &mut CleanReader,
        wanted: usize,
        end: u64,
    ) -> Result<(), Error> {
        let Self { source, parser, finished, .. } = self;
        let most_bytes = parser.settings.most_bytes();
        // The usual puzzle's table cannot serve such a record, so other threads should get the next.
        let usual = parser.settings.puzzle().map(Puzzle::name);
        let may_take_long = |record: &Record| {
            record.wildcards() > 0 || record.puzzle().is_some_and(|own| Some(own.name()) != usual)
        };
        let mut out_of_patience = false;
        while !*finished
            && parser.pairing.ready.len() < wanted
            && !parser.pairing.ready.last().is_some_and(may_take_long)
            && (source.position() < end || parser.pairing.ready.is_empty())
        {
            let text = source.text();
            if text.is_empty() && source.has_ended() {
                parser.finish();
                *finished = true;
                break;
            }
            let is_all = source.has_ended() || out_of_patience;
            let by_the_fast_path = parser.clean_context().map_or(0, |context| {
                let mut records = std::mem::take(&mut parser.pairing.ready);
                let left = end.saturating_sub(source.position()).max(1) as usize;
                let stretch = clean.read(&context, text, (wanted, left), &mut records);
                parser.pass(&stretch, &mut records);
                parser.pairing.ready = records;
                stretch.bytes
            });
            let taken = match by_the_fast_path {
                0 => parser.step(Unread { text, is_all, most_bytes }),
                taken => Ok(taken),
            };
            match taken {
                Ok(taken) => {
                    source.consume(taken);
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
