//! How long work reports on itself. The library prints nothing.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// How far a long task has come. Any thread may report it, so reports can arrive out of order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What is being done.
    pub stage: Stage,
    /// Entries done in this stage.
    pub done: u64,
    /// Entries in this stage.
    pub total: u64,
}

/// A pass over a table's entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Finding the boards at this depth.
    Level(usize),
    /// Packing and writing the entries.
    Writing,
    /// Following the stored moves, to give each board a depth.
    Walking,
    /// Checking that no move does better than the stored one.
    Proving,
}

pub(crate) type Observer<'a> = &'a (dyn Fn(Progress) + Sync);

/// Adds up the work of all threads in one stage.
pub(crate) struct Meter<'a> {
    observer: Observer<'a>,
    stage: Stage,
    done: AtomicU64,
    total: u64,
}

impl<'a> Meter<'a> {
    pub fn start(observer: Observer<'a>, stage: Stage, total: u64) -> Self {
        observer(Progress { stage, done: 0, total });
        Self { observer, stage, done: AtomicU64::new(0), total }
    }

    pub fn advance(&self, entries: u64) {
        let done = (self.done.fetch_add(entries, Relaxed) + entries).min(self.total);
        (self.observer)(Progress { stage: self.stage, done, total: self.total });
    }
}
