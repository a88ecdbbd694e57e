//! Writes numbered chunks in order, without making a thread wait for a slower one.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::{Condvar, Mutex, MutexGuard};

use anyhow::{Error, Result};

use crate::cli::work::clear_bar;

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no thread panics")
}

pub struct InOrder<'a> {
    out: Mutex<&'a mut (dyn Write + Send)>,
    queue: Mutex<Queue>,
    /// How far a thread may get ahead of the output, which bounds the memory.
    lead: u64,
    written: Condvar,
}

#[derive(Default)]
struct Queue {
    /// The chunk that is being written, or is the next to be.
    turn: u64,
    waiting: BTreeMap<u64, (Vec<u8>, Option<Error>)>,
    spare_buffers: Vec<Vec<u8>>,
}

impl<'a> InOrder<'a> {
    pub fn new(out: &'a mut (dyn Write + Send), lead: usize) -> Self {
        Self {
            out: Mutex::new(out),
            queue: Mutex::default(),
            lead: lead as u64,
            written: Condvar::new(),
        }
    }

    /// Waits until as many chunks have been written as `taken` says there are.
    pub fn wait_for(&self, taken: impl Fn() -> u64) {
        drop(self.written.wait_while(lock(&self.queue), |queue| queue.turn < taken()));
    }

    /// Queues a chunk, writes all whose turn has come, and gives back a buffer to use next.
    ///
    /// A chunk's `failure` is returned, to whichever thread writes it, once all before it is out.
    pub fn submit(&self, chunk: u64, text: Vec<u8>, failure: Option<Error>) -> Result<Vec<u8>> {
        let queue =
            self.written.wait_while(lock(&self.queue), |queue| chunk > queue.turn + self.lead);
        let mut queue = queue.expect("no thread panics");
        queue.waiting.insert(chunk, (text, failure));
        loop {
            let turn = queue.turn;
            let Some((text, failure)) = queue.waiting.remove(&turn) else {
                return Ok(queue.spare_buffers.pop().unwrap_or_default());
            };
            drop(queue);
            clear_bar();
            let mut out = lock(&self.out);
            out.write_all(&text).and_then(|()| out.flush())?;
            failure.map_or(Ok(()), Err)?;

            queue = lock(&self.queue);
            queue.turn += 1;
            queue.spare_buffers.push(text);
            self.written.notify_all();
        }
    }
}
