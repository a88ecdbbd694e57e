//! One reader for many threads, which read their chunks at the same time.
//!
//! A thread borrows the lines that should come next, and reads the clean records at their start with
//! no lock. Then it waits for its turn. If the reader has come to just that place, the records stand.
//! Otherwise some record of an earlier chunk ran over its end, and the thread reads its lines again.

use std::sync::{Condvar, Mutex, MutexGuard};

use super::clean::{CleanContext, CleanReader};
use super::reader::Reader;
use super::record::Record;
use crate::error::Error;

/// A loan has this much text for each record that is wanted. Longer records come fewer to a chunk.
const BYTES_A_RECORD: usize = 16;
/// No text is lent so far ahead of the reader, which bounds the memory.
const MOST_AHEAD: u64 = 1 << 22;

/// A [`Reader`] that threads share. The records are the same, in the order of the threads' turns.
pub struct SharedReader<'a> {
    state: Mutex<State<'a>>,
    next_turn: Condvar,
}

struct State<'a> {
    reader: Reader<'a>,
    /// The place in the text up to which lines have been lent.
    lent: u64,
    turns_given: u64,
    turn: u64,
}

/// One thread's records, and the room in which it reads them.
#[derive(Default)]
pub struct Chunk {
    records: Vec<Record>,
    lines: String,
    clean: CleanReader,
}

impl Chunk {
    /// The records that were last read.
    pub fn records(&self) -> &[Record] {
        &self.records
    }
}

impl<'a> SharedReader<'a> {
    /// Goes on from where the reader is.
    pub fn new(reader: Reader<'a>) -> Self {
        let state = State { reader, lent: 0, turns_given: 0, turn: 0 };
        Self { state: Mutex::new(state), next_turn: Condvar::new() }
    }

    /// [`Reader::next_chunk`]. Its result goes to `in_turn`, which is called before any later chunk is complete.
    pub fn next_chunk<R>(
        &self,
        chunk: &mut Chunk,
        wanted: usize,
        in_turn: impl FnOnce(&Reader, &[Record], Result<(), Error>) -> R,
    ) -> R {
        let Chunk { records, lines, clean } = chunk;
        clean.recycle(records);
        let mut state = self.lock();
        let turn = state.turns_given;
        state.turns_given += 1;
        let loan = state.lend(lines, wanted);
        drop(state);

        let loan = loan.map(|(context, start)| {
            let stretch = clean.read(&context, lines, (usize::MAX, lines.len()), records);
            (context, start, stretch)
        });

        let waited = self.next_turn.wait_while(self.lock(), |state| state.turn != turn);
        let mut state = waited.expect("no reader panics");
        let reader = &mut state.reader;
        let read = match loan {
            Some((context, start, stretch)) => {
                if reader.stands_at(start, &context) {
                    reader.pass(stretch, records);
                } else {
                    clean.recycle(records);
                }
                reader.read_on(clean, records, usize::MAX, start + lines.len() as u64)
            }
            None => reader.read_a_chunk(clean, records, wanted),
        };
        let result = in_turn(reader, records, read);
        state.turn += 1;
        self.next_turn.notify_all();
        result
    }

    /// The reader, as after the last turn.
    pub fn into_inner(self) -> Reader<'a> {
        self.state.into_inner().expect("no reader panics").reader
    }

    fn lock(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().expect("no reader panics")
    }
}

impl<'a> State<'a> {
    /// Copies the next whole lines that are at hand. Gives how they are read, and where they start.
    fn lend(&mut self, lines: &mut String, wanted: usize) -> Option<(CleanContext<'a>, u64)> {
        // Whoever wants one record has long work with each, and must not get two.
        let context = self.reader.clean_context().filter(|_| wanted > 1)?;
        let source = self.reader.source();
        let start = self.lent.max(source.position());
        let ahead = Some(start - source.position()).filter(|&ahead| ahead < MOST_AHEAD)? as usize;
        let end = ahead + wanted.saturating_mul(BYTES_A_RECORD).min(MOST_AHEAD as usize);
        source.read_ahead(end);
        let text = &source.text()[ahead..source.text().floor_char_boundary(end)];
        text[..=text.rfind('\n')?].clone_into(lines);
        self.lent = start + lines.len() as u64;
        Some((context, start))
    }
}
