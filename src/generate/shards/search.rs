//! Drives a search on files: hands out each level's tasks, keeps the ledger, and mends damage.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::folder::{Claim, Folder, Part};
use super::ledger::Ledger;
use super::plan::{Job, MANY_BOARDS, Plan};
use super::remote;
use super::task::{Setback, Task, Worker};
use super::work::{Work, WorkNotice};
use crate::error::{Error, WorkFault};
use crate::generate::disk::{are_on_one_disk, free_space};
use crate::index::Graph;
use crate::progress::{Control, Stage};

pub(super) struct Search<'a> {
    work: &'a Work,
    control: Control<'a>,
    pub plan: Plan<'a>,
    pub folder: Folder,
    pub ledger: Ledger,
    pub workers: Vec<Worker<'a>>,
    /// The number of boards that can be reached, once that is known.
    reachable: Option<u64>,
    /// What this run has made again. If that is damaged once more, the disk is at fault.
    mended: BTreeSet<Part>,
    has_restarted: bool,
    is_finished: bool,
    _claim: Claim,
}

impl<'a> Search<'a> {
    /// Takes the folder, and whatever of this search is there. It fails at once if the rest would
    /// not fit. `table` is the folder that a table will be written to.
    pub fn begin(
        work: &'a Work,
        graph: &'a Graph,
        (job, planes): (Job, usize),
        table: Option<&Path>,
        control: Control<'a>,
    ) -> Result<Self, Error> {
        let fresh = Plan::new(graph, job, planes, work.memory_limit)?;
        let folder = Folder::new(&work.folder, &graph.puzzle, job);
        let claim = folder.claim()?;
        let found = Ledger::latest(&folder)?.filter(|ledger| ledger.planes == planes);
        let plan =
            found.as_ref().map_or(Ok(fresh), |old| Plan::cut(graph, job, planes, old.len))?;
        let threads = plan.threads(work.memory_limit)?;

        let held = folder.bytes_held()?;
        let needed = plan.disk(table.is_some_and(|table| are_on_one_disk(table, &folder.path)));
        let available = free_space(&folder.path).map(|free| free.saturating_add(held));
        if let Some(available) = available.filter(|&available| available < needed) {
            return Err(folder.error(WorkFault::Disk { needed, available }));
        }

        let threads = if work.cluster.is_some() { 1 } else { threads };
        let search = Self {
            work,
            control,
            plan,
            ledger: found.unwrap_or_else(|| Ledger::blank(&plan)),
            workers: (0..threads).map(|_| Worker::new(plan, &folder)).collect(),
            folder,
            reachable: graph.puzzle.group().few_boards(),
            mended: BTreeSet::new(),
            has_restarted: false,
            is_finished: false,
            _claim: claim,
        };
        if search.ledger.depths.is_empty() {
            if held > 0 {
                search.tell(WorkNotice::Restarting(&work.folder));
            }
            search.folder.clear()?;
        } else {
            search.tell(WorkNotice::Resuming(&work.folder, search.ledger.depth()));
            search.folder.retain(|part| search.ledger.needs(part))?;
        }
        Ok(search)
    }

    fn tell(&self, notice: WorkNotice) {
        (self.work.listener)(notice);
    }

    /// Deletes the search's files.
    pub fn finish(mut self) -> Result<(), Error> {
        self.is_finished = true;
        self.folder.clear()
    }

    /// The boards at a depth, after any levels that are still to be searched.
    pub fn level(&mut self, depth: usize) -> Result<u64, Setback> {
        while self.ledger.depths.len() <= depth && !self.has_ended() {
            self.advance()?;
        }
        Ok(self.ledger.depths.get(depth).copied().unwrap_or(0))
    }

    fn has_ended(&self) -> bool {
        let visited = self.ledger.depths.iter().sum();
        visited == self.plan.graph.len() || Some(visited) == self.reachable
    }

    fn advance(&mut self) -> Result<(), Setback> {
        let Self { plan, ledger, .. } = self;
        let depth = ledger.depths.len();
        if depth == 0 {
            // The goal's file is made from nothing, just as when it is lost.
            let shard = (plan.graph.goal_rank / plan.frame.len) as usize;
            ledger.add_level(&[(shard, 1)]);
            let made = self.workers[0].run(Task::Mend, shard, ledger, Control::default())?;
            made.map_err(Setback::Damaged)?;
            return Ok(ledger.write(&self.folder)?);
        }
        let may_grow = |&shard: &usize| {
            ledger.shards[shard].boards < plan.frame.len
                && plan.around(shard).into_iter().any(|shard| ledger.has_grown(shard))
        };
        let shards: Vec<usize> = (0..plan.shards()).into_par_iter().filter(may_grow).collect();
        let mut gains = self.run(Task::Grow, Stage::Level(depth), &shards)?;
        gains.retain(|&(_, boards)| boards > 0);
        if gains.is_empty() {
            self.reachable = Some(self.ledger.depths.iter().sum());
            return Ok(());
        }
        self.sync_last_level()?;
        let outdated = self.ledger.add_level(&gains);
        self.ledger.write(&self.folder)?;
        let folder = &self.folder;
        Ok(outdated.into_par_iter().try_for_each(|part| folder.remove(part))?)
    }

    /// The files before the last level's are about to be deleted, so the last level must outlive a
    /// loss of power. The system has had a whole level's time to write it, so the wait is short.
    fn sync_last_level(&self) -> Result<(), Error> {
        // A smaller search can be done again in less time than its syncing would take.
        if self.plan.graph.len() >= MANY_BOARDS {
            let depth = self.ledger.depth();
            let shards = self.ledger.grown().map(|shard| Part::Level { depth, shard });
            let parts = Vec::from_iter(shards.chain([Ledger::part(depth)]));
            let folder = &self.folder;
            parts.into_par_iter().try_for_each(|part| folder.sync(part))?;
            folder.sync_names();
        }
        Ok(())
    }

    /// Runs a task for each of some shards, which are in order, and gives the boards that each found.
    pub fn run(
        &mut self,
        task: Task,
        stage: Stage,
        shards: &[usize],
    ) -> Result<Vec<(usize, u64)>, Setback> {
        let Self { plan, ledger, control, .. } = self;
        let meter = control.meter(stage, shards.len() as u64 * plan.frame.len);
        let reports = match &self.work.cluster {
            Some(cluster) => {
                remote::run_on(cluster.as_ref(), plan, ledger, task, shards, *control, &meter)?
            }
            None => share_out(&mut self.workers, shards, |worker, shard| {
                let report = worker.run(task, shard, ledger, *control)?;
                meter.advance(plan.frame.len).map(|()| (shard, report))
            })?,
        };
        let (mut found, mut damaged) = (Vec::new(), Vec::new());
        for (shard, report) in reports {
            match report {
                Ok(boards) => found.push((shard, boards)),
                Err(parts) => damaged.extend(parts),
            }
        }
        if damaged.is_empty() { Ok(found) } else { Err(Setback::Damaged(damaged)) }
    }

    /// Does some work, and does it again after mending each damaged file that it meets. To mend may
    /// be to start again, so the work must first ask for the levels that it needs.
    pub fn despite_damage<R>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Result<R, Setback>,
    ) -> Result<R, Error> {
        loop {
            let setback = match work(self) {
                Ok(done) => return Ok(done),
                Err(Setback::Damaged(parts)) => self.mend(BTreeSet::from_iter(parts)).err(),
                Err(failed) => Some(failed),
            };
            match setback {
                Some(Setback::Failed(error)) => return Err(error),
                Some(Setback::Damaged(_)) => self.restart()?,
                None => {}
            }
        }
    }

    /// It fails with the damage that it cannot mend.
    fn mend(&mut self, parts: BTreeSet<Part>) -> Result<(), Setback> {
        let mut shards = Vec::new();
        for part in parts {
            if !self.mended.insert(part) {
                return Err(self.folder.error(WorkFault::Unreliable).into());
            }
            match part {
                // The work will find this file missing, and write it again.
                Part::Entries { .. } => self.folder.remove(part)?,
                Part::Level { depth, shard }
                    if self.ledger.shards[shard].latest() == Some(depth) =>
                {
                    shards.push(shard);
                }
                _ => return Err(Setback::Damaged(vec![part])),
            }
            self.tell(WorkNotice::Mending(&self.folder.path_of(part)));
        }
        shards.sort_unstable();
        self.run(Task::Mend, Stage::Level(self.ledger.depth()), &shards).map(drop)
    }

    fn restart(&mut self) -> Result<(), Error> {
        if std::mem::replace(&mut self.has_restarted, true) {
            return Err(self.folder.error(WorkFault::Unreliable));
        }
        self.tell(WorkNotice::Restarting(&self.folder.path));
        self.mended.clear();
        self.ledger = Ledger::blank(&self.plan);
        self.folder.clear()
    }
}

impl Drop for Search<'_> {
    fn drop(&mut self) {
        if !self.is_finished && !self.ledger.depths.is_empty() {
            self.tell(WorkNotice::Kept(&self.folder.path, self.ledger.depth()));
        }
    }
}

/// Has each worker take the next shard until none is left, or some work fails. No thread has more
/// than its worker's memory, however rayon nests their work.
pub(super) fn share_out<W: Send, R: Send, E: Send>(
    workers: &mut [W],
    shards: &[usize],
    work: impl Fn(&mut W, usize) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    let next = AtomicUsize::new(0);
    let work_on = |worker: &mut W| -> Result<Vec<R>, E> {
        let taken = std::iter::from_fn(|| shards.get(next.fetch_add(1, Relaxed)));
        let done: Result<_, E> = taken.map(|&shard| work(worker, shard)).collect();
        done.inspect_err(|_| next.store(shards.len(), Relaxed))
    };
    let done: Vec<Vec<R>> =
        workers.par_iter_mut().with_max_len(1).map(work_on).collect::<Result<_, E>>()?;
    Ok(done.into_iter().flatten().collect())
}
