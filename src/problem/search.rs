//! Runs a textbook search, by the routine that its method calls for.

use std::ops::ControlFlow;

use super::options::{Method, Repeats, Report, Search, Statistics};
use super::repeats::{OnPath, Seen};
use super::run::Run;
use super::{Problem, best_first, deepening, deque};
use crate::outcome::Outcome;
use crate::progress::Control;

impl Search {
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
        let in_its_own_way = problem.searched(self, from, &mut observer);
        in_its_own_way.unwrap_or_else(|| self.explore(problem, from, &mut observer))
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
        run.report(outcome)
    }
}

/// A solution with the fewest moves, by a breadth-first search.
pub fn shortest<P: Problem>(problem: &P, from: &P::State, control: Control) -> Outcome<Vec<usize>> {
    let control = control.starting_now();
    let search = Search::new(Method::BreadthFirst).repeats(Repeats::Seen);
    search.run_observed(problem, from, |_| control.flow()).outcome
}
