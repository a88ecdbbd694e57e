//! State-space problems, and the textbook searches that solve any of them.
//!
//! ```
//! use permtable::problem::{Method, Outcome, Problem, Search};
//!
//! /// Get from 1 to 10 by adding one or doubling.
//! struct Ten;
//!
//! impl Problem for Ten {
//!     type State = u32;
//!
//!     fn start(&self) -> u32 {
//!         1
//!     }
//!     fn moves(&self) -> Vec<String> {
//!         vec!["add one".into(), "double".into()]
//!     }
//!     fn apply(&self, &number: &u32, step: usize) -> Option<u32> {
//!         Some([number + 1, number * 2][step]).filter(|&next| next <= 10)
//!     }
//!     fn is_solved(&self, &number: &u32) -> bool {
//!         number == 10
//!     }
//! }
//!
//! let report = Search::new(Method::BreadthFirst).run(&Ten, &Ten.start());
//! assert_eq!(report.outcome, Outcome::Solved(vec![0, 1, 0, 1]));
//! ```

mod best_first;
mod bridge;
mod deepening;
mod deque;
mod heuristics;
mod jugs;
mod options;
mod repeats;
mod run;
mod search;
mod tiles;
mod typed;

use std::hash::Hash;
use std::ops::ControlFlow;

pub use bridge::{Bridge, BridgeState};
pub use heuristics::Heuristic;
pub use jugs::{Jugs, Pouring};
pub use options::{Method, Repeats, Report, Search, Snapshot, Statistics};
pub use search::shortest;
pub use tiles::TilePuzzle;

use crate::error::Error;
pub use crate::outcome::{Limit, Outcome};

/// A start, named moves that may be illegal, and a test for success.
pub trait Problem {
    /// Everything that a move can change.
    type State: Clone + Eq + Hash;

    /// The state to begin from.
    fn start(&self) -> Self::State;

    /// The names of the moves, in the order to try them. A move is its place in this list.
    fn moves(&self) -> Vec<String>;

    /// The state after a move, or `None` if the move is illegal. It must always give the same.
    fn apply(&self, state: &Self::State, step: usize) -> Option<Self::State>;

    /// Whether the problem is solved.
    fn is_solved(&self, state: &Self::State) -> bool;

    /// The part of a state that counts as a repeat, and how much it has spent besides.
    ///
    /// Only a problem with a budget needs this, such as the bridge with its clock. Of two states
    /// at one position, the one that has spent less must be at least as good.
    fn position(&self, state: &Self::State) -> (Self::State, u64) {
        (state.clone(), 0)
    }

    /// What a legal move costs. Uniform cost, A* and IDA* look for the least total.
    fn cost(&self, _state: &Self::State, _step: usize) -> u64 {
        1
    }

    /// A guess at the cost still to pay. A* and IDA* find the optimum if it is never too high.
    fn estimate(&self, _state: &Self::State) -> u64 {
        0
    }

    /// Reads moves as a person types them, to be graded. By default they are known by their names.
    fn read_moves(&self, text: &str) -> Result<Vec<usize>, Error> {
        typed::by_name(&self.moves(), text)
    }

    /// Lets [`TilePuzzle`] search on smaller states than those that it shows. Any other problem
    /// gives `None`, and is searched as it is.
    #[doc(hidden)]
    fn searched(
        &self,
        _: &Search,
        _: &Self::State,
        _: &mut dyn FnMut(Statistics) -> ControlFlow<()>,
    ) -> Option<Report> {
        None
    }
}
