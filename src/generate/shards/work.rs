//! Where a search on files is kept, and what it may use.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::Error;
use crate::progress::Control;

/// A complete search that is kept in a folder, for a puzzle that does not fit in memory.
///
/// Its counts and its bytes are those of a search in memory. Whatever stops it, the same call goes
/// on from the last whole level. At the end its files are deleted, and no others.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use permtable::{Control, Puzzle, Work};
///
/// # let scratch = tempfile::tempdir().unwrap();
/// # let (folder, path) = (scratch.path().join("work"), scratch.path().join("pancakes.ptab"));
/// let pancakes = Puzzle::named("pancake-9")?;
/// let work = Work::new(folder).memory_limit(10_000_000);
/// let growth = work.growth(&pancakes, 0, Control::default(), |_, _| ControlFlow::Continue(()))?;
/// let table = work.build(&pancakes, path, Control::default())?;
/// work.verify(&table, Control::default())?;
/// assert_eq!(table.depths(), growth.depths);
/// # Ok::<(), permtable::Error>(())
/// ```
#[derive(Clone)]
pub struct Work {
    pub(super) folder: PathBuf,
    pub(super) memory_limit: Option<u64>,
    pub(super) cluster: Option<Arc<dyn Cluster>>,
    pub(super) listener: Arc<dyn Fn(WorkNotice) + Send + Sync>,
}

/// Machines that share the folder of some [`Work`], and run its tasks.
#[doc(hidden)]
pub trait Cluster: Send + Sync {
    /// How many tasks it can run at once.
    fn threads(&self) -> usize;

    /// Has [`Work::run_task`] called with each task, at least once. Each task's report is passed to
    /// `take` once, in any order.
    fn run(
        &self,
        tasks: Vec<String>,
        control: Control,
        take: &mut dyn FnMut(&str) -> Result<(), Error>,
    ) -> Result<(), Error>;
}

/// Something that a user may want to be told about a search on files.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WorkNotice<'a> {
    /// The folder has the search as far as this depth.
    #[error("going on from depth {}, which {} has", .1, .0.display())]
    Resuming(&'a Path, usize),
    /// This file is missing or has changed, and is being made again from its neighbours.
    #[error("{} is damaged, and is being made again", .0.display())]
    Mending(&'a Path),
    /// Files are damaged, and so are those that they were made from.
    #[error("too much in {} is damaged, so the search starts again", .0.display())]
    Restarting(&'a Path),
    /// The search has stopped before its end, with whole levels as far as this depth.
    #[error("{} keeps the search as far as depth {}, to go on from there", .0.display(), .1)]
    Kept(&'a Path, usize),
}

impl Work {
    /// A search in this folder, which is made if need be.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            memory_limit: None,
            cluster: None,
            listener: Arc::new(|_| {}),
        }
    }

    /// Holds no more than this many bytes at once. What the system has free is a limit in any case.
    #[must_use]
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: Some(bytes), ..self }
    }

    /// Calls `listener` with each notice.
    #[must_use]
    pub fn notify(self, listener: impl Fn(WorkNotice) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), ..self }
    }

    /// Sends the tasks to a cluster, in place of this machine's threads.
    #[doc(hidden)]
    #[must_use]
    pub fn on(self, cluster: Arc<dyn Cluster>) -> Self {
        Self { cluster: Some(cluster), ..self }
    }
}

impl fmt::Debug for Work {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Work")
            .field("folder", &self.folder)
            .field("memory_limit", &self.memory_limit)
            .finish_non_exhaustive()
    }
}
