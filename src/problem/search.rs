//! The textbook search: one routine over a deque, breadth-first or depth-first.

use std::cell::LazyCell;
use std::collections::VecDeque;
use std::ops::ControlFlow;

use super::Problem;
use super::repeats::{Filter, Node, NodeId, OnPath, Seen};
use crate::memory::{self, NOT_WORTH_ASKING};

const REMOVALS_BETWEEN_REPORTS: u64 = 1 << 14;

/// Which end of the deque children are added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The tail. The first solution found is a shortest one.
    BreadthFirst,
    /// The head, so the last move in order is tried first.
    DepthFirst,
}

/// Which children are dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Repeats {
    /// One whose position occurs on its own path.
    #[default]
    Path,
    /// One whose position was ever added, unless it has now spent less.
    Seen,
}

/// How a search ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// These moves solve it, each given by its place in [`Problem::moves`].
    Solved(Vec<usize>),
    /// The deque ran empty: there is no solution.
    NoSolution,
    /// The search stopped early, and there may or may not be a solution.
    GaveUp(Limit),
}

/// What stopped a search early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// [`Search::max_ops`].
    Work,
    /// [`Search::max_memory`].
    Memory,
    /// The observer of [`Search::run_observed`].
    Cancelled,
}

/// The work that a search has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Adds and removes, the start's add included.
    pub deque_ops: u64,
    /// The most states ever on the deque.
    pub max_deque: usize,
}

/// The result of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// How it ended.
    pub outcome: Outcome,
    /// The work it did.
    pub statistics: Statistics,
}

/// Removes a state from the head of a deque and tests it, or else adds its children in move order.
#[derive(Clone, Copy, Debug)]
pub struct Search {
    method: Method,
    repeats: Repeats,
    max_ops: u64,
    max_memory: u64,
}

impl Search {
    /// A search that drops repeats on a path, within 300 million operations and 2 GB.
    pub fn new(method: Method) -> Self {
        Self { method, repeats: Repeats::Path, max_ops: 300_000_000, max_memory: 2_000_000_000 }
    }

    /// Sets which children are dropped.
    #[must_use]
    pub fn repeats(self, repeats: Repeats) -> Self {
        Self { repeats, ..self }
    }

    /// Gives up after this many deque operations.
    #[must_use]
    pub fn max_ops(self, max_ops: u64) -> Self {
        Self { max_ops, ..self }
    }

    /// Gives up before using more than about this many bytes, not counting any that states own.
    /// Four fifths of what the system has free is a limit in any case.
    #[must_use]
    pub fn max_memory(self, bytes: u64) -> Self {
        Self { max_memory: bytes, ..self }
    }

    /// Searches from a state.
    pub fn run<P: Problem>(&self, problem: &P, from: &P::State) -> Report {
        self.run_observed(problem, from, |_| ControlFlow::Continue(()))
    }

    /// Searches from a state, calling `observer` every few milliseconds. If it breaks, so does this.
    pub fn run_observed<P: Problem>(
        &self,
        problem: &P,
        from: &P::State,
        observer: impl FnMut(Statistics) -> ControlFlow<()>,
    ) -> Report {
        let depth_first = self.method == Method::DepthFirst;
        match self.repeats {
            Repeats::Path => {
                self.explore(problem, OnPath::new(problem, from, depth_first), observer)
            }
            Repeats::Seen => self.explore(problem, Seen::new(problem, from), observer),
        }
    }

    fn explore<P: Problem>(
        &self,
        problem: &P,
        mut filter: impl Filter<P>,
        mut observer: impl FnMut(Statistics) -> ControlFlow<()>,
    ) -> Report {
        let move_count = problem.moves().len();
        let mut tree = vec![Node { parent: 0, step: 0 }];
        let mut deque: VecDeque<NodeId> = VecDeque::from([0]);
        let mut statistics = Statistics { deque_ops: 1, max_deque: 1 };
        let mut removals = 0u64;
        let free = LazyCell::new(|| memory::free().map_or(u64::MAX, |free| free / 10 * 8));
        let fits =
            |bytes| bytes <= self.max_memory && (bytes <= NOT_WORTH_ASKING || bytes <= *free);
        let outcome = loop {
            let Some(node) = deque.pop_front() else { break Outcome::NoSolution };
            let memory =
                size_of_val(&tree[..]) + size_of::<NodeId>() * deque.capacity() + filter.memory();
            removals += 1;
            if statistics.deque_ops >= self.max_ops {
                break Outcome::GaveUp(Limit::Work);
            } else if !fits(memory as u64) || tree.len() + move_count > NodeId::MAX as usize {
                break Outcome::GaveUp(Limit::Memory);
            } else if removals.is_multiple_of(REMOVALS_BETWEEN_REPORTS)
                && observer(statistics).is_break()
            {
                break Outcome::GaveUp(Limit::Cancelled);
            }

            statistics.deque_ops += 1;
            let state = filter.enter(problem, &mut tree, node);
            if problem.is_solved(&state) {
                break Outcome::Solved(moves_to(&tree, node));
            }
            for step in 0..move_count {
                if problem.apply(&state, step).is_some_and(|child| filter.admit(problem, child)) {
                    match self.method {
                        Method::BreadthFirst => deque.push_back(tree.len() as NodeId),
                        Method::DepthFirst => deque.push_front(tree.len() as NodeId),
                    }
                    tree.push(Node { parent: node, step: step as u32 });
                    statistics.deque_ops += 1;
                }
            }
            statistics.max_deque = statistics.max_deque.max(deque.len());
        };
        Report { outcome, statistics }
    }
}

fn moves_to(tree: &[Node], mut node: NodeId) -> Vec<usize> {
    let mut moves = Vec::new();
    while node != 0 {
        moves.push(tree[node as usize].step as usize);
        node = tree[node as usize].parent;
    }
    moves.reverse();
    moves
}
