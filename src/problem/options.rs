//! The textbook searches: what they can be asked, and what they report.
//!
//! Each takes a state off its frontier and tests it, or else adds its children in move order.

use serde::{Deserialize, Serialize};

use crate::outcome::Outcome;

/// Which state comes off the frontier next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Method {
    /// The oldest. The first solution found has the fewest moves.
    #[serde(rename = "bfs")]
    #[cfg_attr(feature = "cli", value(name = "bfs"))]
    BreadthFirst,
    /// The newest, so the last move in order is tried first.
    #[serde(rename = "dfs")]
    #[cfg_attr(feature = "cli", value(name = "dfs"))]
    DepthFirst,
    /// Depth-first, with the first move first, to a depth of 0, 1, 2 and so on. It finds the
    /// fewest moves.
    #[serde(rename = "iddfs")]
    #[cfg_attr(feature = "cli", value(name = "iddfs"))]
    IterativeDeepening,
    /// The one that has cost least; of equals, the oldest. It finds the least cost.
    #[serde(rename = "ucs")]
    #[cfg_attr(feature = "cli", value(name = "ucs"))]
    UniformCost,
    /// The one with the least estimate; of equals, the oldest. It promises no optimum.
    #[serde(rename = "greedy")]
    #[cfg_attr(feature = "cli", value(name = "greedy"))]
    Greedy,
    /// The one with the least cost plus estimate; of equals, the least estimate; then the oldest.
    #[serde(rename = "astar")]
    #[cfg_attr(feature = "cli", value(name = "astar"))]
    AStar,
    /// Depth-first, with the first move first, while cost plus estimate is within a bound. Each
    /// bound is the least sum that passed the one before.
    #[serde(rename = "idastar")]
    #[cfg_attr(feature = "cli", value(name = "idastar"))]
    IdaStar,
}

impl Method {
    /// Whether it uses an estimate.
    pub fn is_informed(self) -> bool {
        matches!(self, Self::Greedy | Self::AStar | Self::IdaStar)
    }

    /// Whether it searches depth-first under a bound that rises.
    pub fn is_deepening(self) -> bool {
        matches!(self, Self::IterativeDeepening | Self::IdaStar)
    }

    /// The children that it drops unless told otherwise.
    pub fn usual_repeats(self) -> Repeats {
        let is_best_first = matches!(self, Self::UniformCost | Self::Greedy | Self::AStar);
        if is_best_first { Repeats::Seen } else { Repeats::Path }
    }
}

/// Which children are dropped. The two deepening searches always go by the path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Repeats {
    /// One whose position occurs on its own path.
    #[default]
    Path,
    /// One whose position was ever added, unless it has now spent less.
    Seen,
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
    /// How it ended. Each move is its place in [`Problem::moves`](super::Problem::moves).
    pub outcome: Outcome<Vec<usize>>,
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
        let repeats = method.usual_repeats();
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
}
