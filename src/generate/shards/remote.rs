//! Sends tasks to a cluster as text, and runs them at the other end.

use serde::{Deserialize, Serialize};

use super::folder::Folder;
use super::ledger::Ledger;
use super::plan::{Job, Plan, graph_of};
use super::task::{Report, Task, Worker};
use super::work::{Cluster, Work};
use crate::error::{Error, WorkFault};
use crate::progress::{Control, Meter};
use crate::puzzle::Puzzle;

/// With several batches for each thread, the threads finish a level at about the same time.
const BATCHES_A_THREAD: usize = 4;
/// A batch that has begun cannot be cancelled, so it is at most a few seconds' work.
const MOST_BOARDS_A_BATCH: u64 = 1 << 32;

/// One task, for several shards.
#[derive(Serialize, Deserialize)]
struct Batch {
    job: Job,
    /// The depth of the last whole level, whose ledger lists the files to read.
    depth: usize,
    task: Task,
    shards: Vec<usize>,
}

/// Runs a task for each of some shards on a cluster.
pub(super) fn run_on(
    cluster: &dyn Cluster,
    plan: &Plan,
    ledger: &Ledger,
    task: Task,
    shards: &[usize],
    control: Control,
    meter: &Meter,
) -> Result<Vec<(usize, Report)>, Error> {
    let evenly = shards.len().div_ceil(BATCHES_A_THREAD * cluster.threads().max(1));
    let batch_shards = evenly.min((MOST_BOARDS_A_BATCH / plan.frame.len) as usize).max(1);
    let batch = |shards: &[usize]| {
        as_text(&Batch { job: plan.job, depth: ledger.depth(), task, shards: shards.to_vec() })
    };
    let mut reports = Vec::new();
    cluster.run(shards.chunks(batch_shards).map(batch).collect(), control, &mut |text| {
        let more: Vec<(usize, Report)> = from_text(text)?;
        meter.advance(more.len() as u64 * plan.frame.len)?;
        reports.extend(more);
        Ok(())
    })?;
    reports.sort_unstable_by_key(|&(shard, _)| shard);
    // A report that was lost, or given twice, would be a wrong count.
    if !reports.iter().map(|(shard, _)| shard).eq(shards) {
        return Err(Error::definition("the cluster did not report once on each task"));
    }
    Ok(reports)
}

impl Work {
    /// Runs a task that a [`Cluster`] was given, on this thread, and gives its report.
    #[doc(hidden)]
    pub fn run_task(&self, puzzle: &Puzzle, task: &str, control: Control) -> Result<String, Error> {
        let Batch { job, depth, task, shards } = from_text(task)?;
        let graph = graph_of(puzzle)?;
        let folder = Folder::new(&self.folder, puzzle, job);
        let ledger = Ledger::read(&folder, Ledger::part(depth))?;
        let ledger = ledger.filter(|ledger| ledger.depth() == depth);
        let ledger = ledger.ok_or_else(|| folder.error(WorkFault::NotShared))?;
        let plan = Plan::cut(&graph, job, ledger.planes, ledger.len)?;
        plan.threads(self.memory_limit)?;
        let mut worker = Worker::new(plan, &folder);
        let report = |shard| Ok((shard, worker.run(task, shard, &ledger, control)?));
        Ok(as_text(&shards.into_iter().map(report).collect::<Result<Vec<_>, Error>>()?))
    }
}

fn as_text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("numbers and lists can be written as JSON")
}

fn from_text<T: for<'de> Deserialize<'de>>(text: &str) -> Result<T, Error> {
    serde_json::from_str(text).map_err(|_| {
        Error::definition("the workers have another version of permtable; install the same on all")
    })
}
