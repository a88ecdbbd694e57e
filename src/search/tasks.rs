//! Shares a round's subtrees among threads, counts their nodes, and stops them.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::descent::Observer;
use crate::error::Error;
use crate::progress::{Control, Progress, Stage};
use crate::puzzle::Move;

/// What one board's search may spend.
pub(crate) struct Budget<'a> {
    pub control: Control<'a>,
    /// It also ends once the searcher has looked at this many boards, in all its searches.
    pub most_nodes: u64,
    nodes: AtomicU64,
}

impl<'a> Budget<'a> {
    pub fn starting_now(control: Control<'a>) -> Self {
        Self { control: control.starting_now(), most_nodes: u64::MAX, nodes: AtomicU64::new(0) }
    }
}

/// What the threads of one round share.
pub(super) struct RoundState<'a> {
    /// The boards looked at by all searches on these tables.
    all_nodes: &'a AtomicU64,
    budget: &'a Budget<'a>,
    pub bound: usize,
    pub is_stopped: AtomicBool,
    pub has_cut: AtomicBool,
    /// The first task that has found a solution.
    first_solved: AtomicUsize,
    /// The board's nodes before this round.
    pub earlier_nodes: u64,
    tasks: AtomicUsize,
    finished_tasks: AtomicUsize,
}

/// The search of one subtree. Subtrees are numbered in the order of their moves.
pub(super) struct Task<'a> {
    pub shared: &'a RoundState<'a>,
    pub number: usize,
    pub solved: &'a mut dyn FnMut(Vec<Move>) -> ControlFlow<()>,
}

impl Observer for Task<'_> {
    fn tick(&mut self, nodes: u64) -> ControlFlow<()> {
        let RoundState { all_nodes, budget, bound, is_stopped, first_solved, .. } = self.shared;
        let done = budget.nodes.fetch_add(nodes, Relaxed) + nodes;
        let total = self.shared.expected_nodes(done);
        (budget.control.observer)(Progress { stage: Stage::Searching(*bound), done, total });
        if all_nodes.fetch_add(nodes, Relaxed) > budget.most_nodes || budget.control.is_stopped() {
            is_stopped.store(true, Relaxed);
        }
        if is_stopped.load(Relaxed) || first_solved.load(Relaxed) < self.number {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn solved(&mut self, moves: Vec<Move>) -> ControlFlow<()> {
        (self.solved)(moves)
    }
}

impl<'a> RoundState<'a> {
    pub fn new(all_nodes: &'a AtomicU64, budget: &'a Budget, bound: usize) -> Self {
        Self {
            all_nodes,
            budget,
            bound,
            is_stopped: false.into(),
            has_cut: false.into(),
            first_solved: usize::MAX.into(),
            earlier_nodes: budget.nodes.load(Relaxed),
            tasks: 0.into(),
            finished_tasks: 0.into(),
        }
    }

    /// The board's nodes at the end of this round, if the other tasks are like those so far.
    fn expected_nodes(&self, done: u64) -> u64 {
        let [tasks, finished] =
            [&self.tasks, &self.finished_tasks].map(|count| count.load(Relaxed) as u64);
        match finished {
            0 => 0,
            _ => {
                self.earlier_nodes
                    + done.saturating_sub(self.earlier_nodes).saturating_mul(tasks) / finished
            }
        }
    }

    /// The first of some tasks that finds a solution. Threads take them in order, each with a
    /// worker of its own.
    pub fn first_of<W>(
        &self,
        tasks: usize,
        threads: usize,
        new_worker: impl Fn() -> W + Sync,
        search: impl Fn(&mut W, usize) -> Result<Option<Vec<Move>>, Error> + Sync,
    ) -> Result<Option<(usize, Vec<Move>)>, Error> {
        self.tasks.store(tasks, Relaxed);
        let next = AtomicUsize::new(0);
        let work = |_| {
            let mut worker = new_worker();
            loop {
                let number = next.fetch_add(1, Relaxed);
                if number >= tasks.min(self.first_solved.load(Relaxed))
                    || self.is_stopped.load(Relaxed)
                {
                    return Ok(None);
                } else if let Some(moves) = search(&mut worker, number)? {
                    self.first_solved.fetch_min(number, Relaxed);
                    return Ok(Some((number, moves)));
                }
                self.finished_tasks.fetch_add(1, Relaxed);
            }
        };
        let found: Vec<_> = match threads {
            1 => vec![work(0)?],
            _ => (0..threads)
                .into_par_iter()
                .with_max_len(1)
                .map(work)
                .collect::<Result<_, Error>>()?,
        };
        Ok(found.into_iter().flatten().min_by_key(|found| found.0))
    }
}
