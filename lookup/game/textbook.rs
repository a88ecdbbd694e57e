//! The textbook search of a game, with its ending put into words for any front end.

use std::ops::ControlFlow;

use clap::ValueEnum;
use indicatif::{DecimalBytes, HumanCount};
use permtable::problem::{Limit, Method, Outcome, Problem, Repeats, Search, Statistics};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Game, State};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum MethodName {
    /// Add children at the tail
    Bfs,
    /// Add children at the head
    Dfs,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum RepeatsName {
    /// Drop a child that occurs on its own path
    #[default]
    Path,
    /// Drop any state that was added before
    Seen,
}

pub struct Textbook {
    pub method: MethodName,
    pub repeats: RepeatsName,
    pub max_ops: u64,
    pub memory: u64,
}

pub enum Ending {
    Solved(Vec<usize>),
    NoSolution(String),
    GaveUp(String),
}

pub struct Found {
    pub ending: Ending,
    pub statistics: Statistics,
}

impl Textbook {
    pub fn run<G: Game>(
        &self,
        game: &G,
        from: &State<G>,
        observer: impl FnMut(Statistics) -> ControlFlow<()>,
    ) -> Found {
        let obstacle = game.obstacle(from);
        // Every path would have to be tried, which never ends. Every state can be, and is worth seeing.
        if let (Some(why), RepeatsName::Path) = (&obstacle, self.repeats) {
            return Found {
                ending: Ending::NoSolution(why.clone()),
                statistics: Statistics::default(),
            };
        }
        let method =
            if self.method == MethodName::Bfs { Method::BreadthFirst } else { Method::DepthFirst };
        let repeats = if self.repeats == RepeatsName::Path { Repeats::Path } else { Repeats::Seen };
        let search =
            Search::new(method).repeats(repeats).max_ops(self.max_ops).max_memory(self.memory);
        let report = search.run_observed(game.problem(), from, observer);
        let ending = match (report.outcome, obstacle) {
            (Outcome::Solved(steps), _) => Ending::Solved(steps),
            (_, Some(why)) => Ending::NoSolution(why),
            (Outcome::NoSolution, _) => {
                Ending::NoSolution("the search tried everything".to_owned())
            }
            (Outcome::GaveUp(limit), _) => Ending::GaveUp(match limit {
                Limit::Work => {
                    format!("reached the limit of {} deque operations", HumanCount(self.max_ops))
                }
                Limit::Memory => format!(
                    "reached the limit of memory ({}, or what is free)",
                    DecimalBytes(self.memory)
                ),
                _ => "cancelled".to_owned(),
            }),
        };
        Found { ending, statistics: report.statistics }
    }
}

impl Found {
    pub fn json(&self, game: &impl Game) -> Value {
        let names = game.problem().moves();
        let (status, moves, reason) = match &self.ending {
            Ending::Solved(steps) => {
                ("solved", Some(steps.iter().map(|&step| &names[step]).collect::<Vec<_>>()), None)
            }
            Ending::NoSolution(why) => ("unsolvable", None, Some(why)),
            Ending::GaveUp(why) => ("gave up", None, Some(why)),
        };
        json!({
            "status": status, "length": moves.as_ref().map(Vec::len), "moves": moves, "reason": reason,
            "deque_ops": self.statistics.deque_ops, "max_deque": self.statistics.max_deque,
        })
    }
}
