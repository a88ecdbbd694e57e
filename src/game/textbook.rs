//! The textbook searches of a game, with their endings put into words for any front end.

use serde_json::{Value, json};

use super::rules::{Game, HeuristicName};
use super::session::Session;
use crate::error::Error;
use crate::outcome::{Limit, Outcome};
use crate::problem::{Method, Problem, Repeats, Search, Snapshot, Statistics};
use crate::progress::Control;
use crate::puzzle::Unsolvable;
use crate::text::{grouped, size};

const UNSOLVABLE: Outcome<Vec<usize>> = Outcome::Unsolvable(Unsolvable::Unreached);

/// A textbook search as a user asks for it.
#[derive(Clone, Copy)]
pub struct Textbook {
    pub method: Method,
    /// Each of these is the usual one if it is `None`.
    pub heuristic: Option<HeuristicName>,
    pub repeats: Option<Repeats>,
    pub max_ops: u64,
    pub memory: u64,
    pub traced_steps: usize,
}

/// A search's outcome, with its figures.
pub struct Found {
    pub outcome: Outcome<Vec<usize>>,
    /// Why there is no solution, or why the search gave up.
    pub reason: Option<String>,
    /// What the solution's moves cost.
    pub cost: Option<u64>,
    pub statistics: Statistics,
    pub trace: Vec<Snapshot>,
}

impl Textbook {
    pub fn drops_all_seen(&self) -> bool {
        self.repeats.unwrap_or(self.method.usual_repeats()) == Repeats::Seen
    }

    /// What its solution is sure to be least in.
    pub fn promise(&self, game: &impl Game) -> Option<&'static str> {
        match self.method {
            Method::DepthFirst | Method::Greedy => None,
            Method::BreadthFirst | Method::IterativeDeepening => Some("moves"),
            Method::UniformCost | Method::AStar | Method::IdaStar => {
                Some(game.cost_unit().unwrap_or("moves"))
            }
        }
    }

    /// The problem to search, with its estimate if the method uses one.
    pub fn problem<G: Game>(&self, game: &G, control: Control) -> Result<G::Problem, Error> {
        if self.method.is_deepening() && self.drops_all_seen() {
            Err(Error::input(
                "iddfs and idastar keep no list of states, so they can drop only those on the path",
            ))
        } else if self.method.is_informed() {
            game.guided(self.heuristic, control)
        } else if self.heuristic.is_some() {
            Err(Error::input("only greedy, astar and idastar use a heuristic"))
        } else {
            Ok(game.problem().clone())
        }
    }

    /// Searches from where the session stands, by moves that do not lose.
    pub fn run<G: Game>(
        &self,
        session: &Session<G>,
        control: Control,
        mut observer: impl FnMut(Statistics),
    ) -> Result<Found, Error> {
        let game = session.game;
        let from = session.state();
        let problem = self.problem(game, control)?;
        let obstacle = game.obstacle(from);
        // Every path would have to be tried, which never ends. Every state can be, and is worth seeing.
        if let Some(why) = obstacle.as_ref().filter(|_| self.repeats != Some(Repeats::Seen)) {
            return Ok(Found::new(session, UNSOLVABLE, why.clone()));
        }
        let repeats = if self.drops_all_seen() { Repeats::Seen } else { Repeats::Path };
        let search = Search::new(self.method)
            .repeats(repeats)
            .max_ops(self.max_ops)
            .max_memory(self.memory)
            .trace(self.traced_steps);
        let report = session.search(&search, &problem, |so_far| {
            observer(so_far);
            control.flow()
        });
        let (outcome, reason) = match (report.outcome, obstacle) {
            (_, Some(why)) => (UNSOLVABLE, why),
            (outcome @ Outcome::GaveUp { limit, .. }, _) => (outcome, self.why_stopped(limit)),
            (outcome @ Outcome::Unsolvable(_), _) => (outcome, game.why_exhausted(from)),
            (solved, _) => (solved, String::new()),
        };
        Ok(Found {
            statistics: report.statistics,
            trace: report.trace,
            ..Found::new(session, outcome, reason)
        })
    }

    fn why_stopped(&self, limit: Limit) -> String {
        match limit {
            Limit::Work => {
                format!("reached the limit of {} deque operations", grouped(self.max_ops))
            }
            Limit::Memory => {
                format!("reached the limit of memory ({}, or what is free)", size(self.memory))
            }
            Limit::Depth | Limit::Cancelled => "cancelled".to_owned(),
        }
    }
}

impl Found {
    /// One with no figures. `reason` counts only where there is no solution.
    pub(super) fn new(
        session: &Session<impl Game>,
        outcome: Outcome<Vec<usize>>,
        reason: String,
    ) -> Self {
        let cost = outcome.as_ref().solved().map(|steps| session.after(steps).1);
        let reason = cost.is_none().then_some(reason);
        Self { outcome, reason, cost, statistics: Statistics::default(), trace: Vec::new() }
    }

    pub fn steps(&self) -> Option<&[usize]> {
        self.outcome.as_ref().solved().map(Vec::as_slice)
    }

    pub fn branching(&self) -> Option<f64> {
        self.statistics.effective_branching(self.steps()?.len())
    }

    /// A solution of more than `most_moves` is given by its length alone.
    pub fn json(&self, game: &impl Game, most_moves: usize) -> Value {
        let names = game.problem().moves();
        let status = self.outcome.status();
        let reason = &self.reason;
        let moves = self
            .steps()
            .filter(|steps| steps.len() <= most_moves)
            .map(|steps| steps.iter().map(|&step| &names[step]).collect::<Vec<_>>());
        let Statistics { deque_ops, max_deque, expanded, generated, .. } = self.statistics;
        json!({
            "status": status, "length": self.steps().map(<[_]>::len), "moves": moves, "reason": reason,
            "deque_ops": deque_ops, "max_deque": max_deque, "expanded": expanded, "generated": generated,
            "cost": self.cost, "branching": self.branching(),
        })
    }
}
