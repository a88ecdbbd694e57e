//! The textbook searches: what they can be asked, and what they report.
//!
//! Each takes a state off its frontier and tests it, or else adds its children in move order.

use std::ops::ControlFlow;

use super::repeats::{OnPath, Seen};
use super::run::Run;
use super::{Problem, best_first, deepening, deque};
use crate::error::Error;
use crate::progress::Control;

/// Which state comes off the frontier next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The oldest. The first solution found has the fewest moves.
    BreadthFirst,
    /// The newest, so the last move in order is tried first.
    DepthFirst,
    /// Depth-first, with the first move first, to a depth of 0, 1, 2 and so on. It finds the
    /// fewest moves.
    IterativeDeepening,
    /// The one that has cost least; of equals, the oldest. It finds the least cost.
    UniformCost,
    /// The one with the least estimate; of equals, the oldest. It promises no optimum.
    Greedy,
    /// The one with the least cost plus estimate; of equals, the least estimate; then the oldest.
    AStar,
    /// Depth-first, with the first move first, while cost plus estimate is within a bound. Each
    /// bound is the least sum that passed the one before.
    IdaStar,
}

/// Which children are dropped. The two deepening searches always go by the path.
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
    /// The frontier ran empty: there is no solution.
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
    /// The most states ever on the frontier.
    pub max_deque: usize,
    /// States whose children were made.
    pub expanded: u64,
    /// States added to the frontier, the start included. A dropped repeat is not one.
    pub generated: u64,
}

impl Statistics {
    /// The branching factor of an even tree that has this depth and as many states as were generated.
    pub fn effective_branching(&self, depth: usize) -> Option<f64> {
        let states = |b: f64| {
            if b == 1.0 {
                depth as f64 + 1.0
            } else {
                (b.powf(depth as f64 + 1.0) - 1.0) / (b - 1.0)
            }
        };
        let halve = |(low, high): (f64, f64), _| {
            let middle = f64::midpoint(low, high);
            if states(middle) < self.generated as f64 { (middle, high) } else { (low, middle) }
        };
        (depth > 0 && self.generated > 0)
            .then(|| (0..100).fold((1.0, self.generated as f64), halve).0)
    }
}

/// The frontier after one step of a search. Each state is given by the moves that lead to it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Snapshot {
    /// The state that was taken off.
    pub taken: Vec<usize>,
    /// The first twenty of those waiting, in the order in which they would come off.
    pub frontier: Vec<Vec<usize>>,
    /// How many are waiting.
    pub waiting: usize,
    /// The depth or the cost that this round of a deepening search may reach.
    pub bound: Option<u64>,
}

/// The result of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// How it ended.
    pub outcome: Outcome,
    /// The work it did.
    pub statistics: Statistics,
    /// Its first steps, as many as [`Search::trace`] asked for.
    pub trace: Vec<Snapshot>,
}

/// A search, with its limits.
#[derive(Clone, Copy, Debug)]
pub struct Search {
    pub(super) method: Method,
    pub(super) repeats: Repeats,
    pub(super) max_ops: u64,
    pub(super) max_memory: u64,
    pub(super) traced_steps: usize,
}

impl Search {
    /// A search within 300 million operations and 2 GB. Uniform cost, greedy and A* drop any state
    /// that they have seen, and the others one that is on its own path.
    pub fn new(method: Method) -> Self {
        let is_best_first = matches!(method, Method::UniformCost | Method::Greedy | Method::AStar);
        let repeats = if is_best_first { Repeats::Seen } else { Repeats::Path };
        Self { method, repeats, max_ops: 300_000_000, max_memory: 2_000_000_000, traced_steps: 0 }
    }

    /// Keeps a [`Snapshot`] of each of the first steps.
    #[must_use]
    pub fn trace(self, steps: usize) -> Self {
        Self { traced_steps: steps, ..self }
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
        mut observer: impl FnMut(Statistics) -> ControlFlow<()>,
    ) -> Report {
        problem.searched(self, from, &mut observer)
    }

    pub(super) fn explore<P: Problem>(
        &self,
        problem: &P,
        from: &P::State,
        observer: &mut dyn FnMut(Statistics) -> ControlFlow<()>,
    ) -> Report {
        let mut run = Run::new(self, observer);
        let outcome = match (self.method, self.repeats) {
            (Method::IterativeDeepening | Method::IdaStar, _) => {
                deepening::search(&mut run, problem, from)
            }
            (Method::UniformCost | Method::Greedy | Method::AStar, _) => {
                best_first::search(&mut run, problem, from)
            }
            (_, Repeats::Path) => deque::search(
                &mut run,
                problem,
                OnPath::new(problem, from, self.method == Method::DepthFirst),
            ),
            (_, Repeats::Seen) => deque::search(&mut run, problem, Seen::new(problem, from)),
        };
        run.report(outcome.map_or_else(Outcome::GaveUp, |moves| {
            moves.map_or(Outcome::NoSolution, Outcome::Solved)
        }))
    }
}

/// A solution with the fewest moves, by a breadth-first search, or `None` if there is none. If
/// `control` stops it, the error is [`Error::Cancelled`].
pub fn shortest<P: Problem>(
    problem: &P,
    from: &P::State,
    control: Control,
) -> Result<Option<Vec<usize>>, Error> {
    let control = control.starting_now();
    let search = Search::new(Method::BreadthFirst).repeats(Repeats::Seen);
    match search.run_observed(problem, from, |_| control.flow()).outcome {
        Outcome::GaveUp(Limit::Cancelled) => Err(Error::Cancelled),
        Outcome::Solved(moves) => Ok(Some(moves)),
        Outcome::NoSolution => Ok(None),
        Outcome::GaveUp(_) => {
            Err(Error::Limit { message: "the problem is too large to solve from here".to_owned() })
        }
    }
}
