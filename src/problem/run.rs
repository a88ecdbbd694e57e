//! What every textbook search keeps: its counts, its limits and its trace.

use std::cell::OnceCell;
use std::ops::ControlFlow;

use super::options::{Report, Search, Snapshot, Statistics};
use super::repeats::{Node, NodeId, moves_to};
use crate::memory::{self, NOT_WORTH_ASKING};
use crate::outcome::{Limit, Outcome};
use crate::puzzle::Unsolvable;

const REMOVALS_BETWEEN_REPORTS: u64 = 1 << 14;
const STATES_TRACED: usize = 20;

pub(super) struct Run<'a> {
    pub search: &'a Search,
    observer: &'a mut dyn FnMut(Statistics) -> ControlFlow<()>,
    pub statistics: Statistics,
    removals: u64,
    free_memory: OnceCell<u64>,
    trace: Vec<Snapshot>,
}

impl<'a> Run<'a> {
    pub fn new(
        search: &'a Search,
        observer: &'a mut dyn FnMut(Statistics) -> ControlFlow<()>,
    ) -> Self {
        Self {
            search,
            observer,
            statistics: Statistics::default(),
            removals: 0,
            free_memory: OnceCell::new(),
            trace: Vec::new(),
        }
    }

    /// Counts states added to a frontier that now has `waiting`.
    #[inline(always)]
    pub fn add(&mut self, states: usize, waiting: usize) {
        self.statistics.deque_ops += states as u64;
        self.statistics.generated += states as u64;
        self.statistics.max_deque = self.statistics.max_deque.max(waiting);
    }

    /// Counts a state taken off the frontier, unless a limit has been reached. `has_room` says
    /// whether its children could be allocated.
    #[inline(always)]
    pub fn remove(&mut self, bytes: usize, has_room: bool) -> Result<(), Limit> {
        let free = || {
            *self.free_memory.get_or_init(|| memory::free().map_or(u64::MAX, |free| free / 10 * 8))
        };
        let fits = bytes as u64 <= self.search.max_memory
            && (bytes as u64 <= NOT_WORTH_ASKING || bytes as u64 <= free());
        self.removals += 1;
        if self.statistics.deque_ops >= self.search.max_ops {
            return Err(Limit::Work);
        } else if !(fits && has_room) {
            return Err(Limit::Memory);
        } else if self.removals.is_multiple_of(REMOVALS_BETWEEN_REPORTS)
            && (self.observer)(self.statistics).is_break()
        {
            return Err(Limit::Cancelled);
        }
        self.statistics.deque_ops += 1;
        Ok(())
    }

    #[inline(always)]
    pub fn is_tracing(&self) -> bool {
        self.trace.len() < self.search.traced_steps
    }

    #[cold]
    pub fn trace(
        &mut self,
        tree: &[Node],
        taken: NodeId,
        frontier: &mut dyn ExactSizeIterator<Item = NodeId>,
        bound: Option<u64>,
    ) {
        let waiting = frontier.len();
        let frontier = frontier.take(STATES_TRACED).map(|node| moves_to(tree, node)).collect();
        self.trace.push(Snapshot { taken: moves_to(tree, taken), frontier, waiting, bound });
    }

    /// Takes the solution that was found, or that there is none, unless a limit came first.
    pub fn report(self, found: Result<Option<Vec<usize>>, Limit>) -> Report {
        let outcome = match found {
            Ok(Some(moves)) => Outcome::Solved(moves),
            Ok(None) => Outcome::Unsolvable(Unsolvable::Unreached),
            Err(limit) => Outcome::GaveUp { at_least: 1, limit },
        };
        Report { outcome, statistics: self.statistics, trace: self.trace }
    }
}

/// Makes room for a node's children, unless the system refuses or they could not be numbered.
#[inline(always)]
pub(super) fn reserve(tree: &mut Vec<Node>, children: usize) -> bool {
    tree.len() + children <= NodeId::MAX as usize && tree.try_reserve(children).is_ok()
}
