//! A game in progress: its one history, and the rules of winning, losing and hinting. The terminal
//! and the page both use this.

use std::collections::HashSet;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::rules::{Game, HeuristicName, State};
use crate::error::Error;
use crate::outcome::Outcome;
use crate::problem::{Method, Problem, Report, Search, Statistics};
use crate::progress::Control;
use crate::puzzle::Unsolvable;
use crate::text::counted;

/// A way round one's own trail that takes more work than this is not looked for.
const MOST_DETOUR_OPS: u64 = 2_000_000;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Playing,
    Won,
    Lost,
}

/// Who made the last move. Only a person is told that they win.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mover {
    #[default]
    Person,
    Solver,
}

pub struct Session<'a, G: Game> {
    pub game: &'a G,
    /// The start, and the state after each move.
    states: Vec<State<G>>,
    /// The moves that were made.
    steps: Vec<usize>,
    /// The position of each of `states`, but for a last one that repeats an earlier one.
    positions: HashSet<State<G>>,
}

/// A problem without the moves that would repeat a position of the game so far.
struct Avoiding<'a, P: Problem>(&'a P, &'a HashSet<P::State>);

impl<P: Problem> Problem for Avoiding<'_, P> {
    type State = P::State;

    fn start(&self) -> P::State {
        self.0.start()
    }

    fn moves(&self) -> Vec<String> {
        self.0.moves()
    }

    fn apply(&self, state: &P::State, step: usize) -> Option<P::State> {
        self.0.apply(state, step).filter(|next| !self.1.contains(&self.0.position(next).0))
    }

    fn is_solved(&self, state: &P::State) -> bool {
        self.0.is_solved(state)
    }

    fn estimate(&self, state: &P::State) -> u64 {
        self.0.estimate(state)
    }
}

impl<'a, G: Game> Session<'a, G> {
    pub fn new(game: &'a G, start: State<G>) -> Self {
        let positions = [game.problem().position(&start).0].into();
        Self { game, states: vec![start], steps: Vec::new(), positions }
    }

    pub fn start(&self) -> &State<G> {
        &self.states[0]
    }

    pub fn state(&self) -> &State<G> {
        &self.states[self.moves_made()]
    }

    pub fn moves_made(&self) -> usize {
        self.steps.len()
    }

    pub fn steps(&self) -> &[usize] {
        &self.steps
    }

    pub fn status(&self) -> Status {
        if self.game.problem().is_solved(self.state()) {
            Status::Won
        } else if self.game.loses_by_repeating() && self.positions.len() < self.states.len() {
            Status::Lost
        } else {
            Status::Playing
        }
    }

    /// Makes a move, or says why not. A move that is refused changes nothing.
    pub fn play(&mut self, step: usize) -> Result<(), String> {
        if self.status() != Status::Playing {
            return Err("The game is over. Undo a move, or reset.".to_owned());
        }
        let problem = self.game.problem();
        let next = problem
            .apply(self.state(), step)
            .ok_or_else(|| self.game.why_illegal(self.state(), step))?;
        self.positions.insert(problem.position(&next).0);
        self.states.push(next);
        self.steps.push(step);
        Ok(())
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> bool {
        let can_undo = self.moves_made() > 0;
        self.rewind(self.moves_made().saturating_sub(1));
        can_undo
    }

    pub fn reset(&mut self) {
        self.rewind(0);
    }

    fn rewind(&mut self, moves: usize) {
        self.states.truncate(moves + 1);
        self.steps.truncate(moves);
        self.positions =
            self.states.iter().map(|state| self.game.problem().position(state).0).collect();
    }

    /// The state that some legal moves would lead to, and what they would cost.
    pub fn after(&self, steps: &[usize]) -> (State<G>, u64) {
        let problem = self.game.problem();
        steps.iter().fold((self.state().clone(), 0), |(state, cost), &step| {
            let cost = cost + problem.cost(&state, step);
            (problem.apply(&state, step).unwrap_or(state), cost)
        })
    }

    /// Searches from here, by moves that do not lose.
    pub fn search(
        &self,
        search: &Search,
        problem: &G::Problem,
        observer: impl FnMut(Statistics) -> ControlFlow<()>,
    ) -> Report {
        match self.game.loses_by_repeating() && self.moves_made() > 0 {
            true => {
                search.run_observed(&Avoiding(problem, &self.positions), self.state(), observer)
            }
            false => search.run_observed(problem, self.state(), observer),
        }
    }

    /// A shortest way to win from here.
    pub fn solution(&self, control: Control) -> Result<Outcome<Vec<usize>>, Error> {
        if self.status() == Status::Lost {
            return Ok(Outcome::Unsolvable(Unsolvable::Unreached));
        }
        let control = control.starting_now();
        let steps = match self.game.shortest(self.state(), control)? {
            Outcome::Solved(steps) if self.game.loses_by_repeating() => steps,
            outcome => return Ok(outcome),
        };
        let avoiding = Avoiding(self.game.problem(), &self.positions);
        if steps
            .iter()
            .try_fold(self.state().clone(), |state, &step| avoiding.apply(&state, step))
            .is_some()
        {
            return Ok(Outcome::Solved(steps));
        }
        let search = Search::new(Method::AStar).max_ops(MOST_DETOUR_OPS);
        let guided = self.game.guided(Some(HeuristicName::Table), control)?;
        Ok(match self.search(&search, &guided, |_| control.flow()).outcome {
            Outcome::GaveUp { limit, .. } => Outcome::GaveUp { at_least: steps.len(), limit },
            detour => detour,
        })
    }

    /// The same; or, if that is out of reach, a good way.
    pub fn good_solution(&self, control: Control) -> Result<Outcome<Vec<usize>>, Error> {
        match self.game.loses_by_repeating() {
            true => self.solution(control),
            false => self.game.good_solution(self.state(), control),
        }
    }

    /// What each move would do to `fewest`, the moves left. `None` for an illegal one, and where
    /// the search gave up.
    pub fn effects(
        &mut self,
        fewest: Option<usize>,
        control: Control,
    ) -> Result<Vec<Option<&'static str>>, Error> {
        let mut effects = vec![None; self.game.problem().moves().len()];
        for (step, effect) in effects.iter_mut().enumerate() {
            if self.play(step).is_err() {
                continue;
            }
            // It is enough to know that a move leads farther, and much quicker.
            let status = self.status();
            let solution =
                self.solution(fewest.map_or(control, |fewest| control.max_depth(fewest)));
            self.undo();
            *effect = match (solution?, fewest) {
                _ if status == Status::Lost => Some("loses"),
                (Outcome::Solved(left), Some(before)) if left.len() < before => Some("closer"),
                (Outcome::Solved(left), Some(before)) if left.len() == before => Some("same"),
                (Outcome::GaveUp { at_least, .. }, _)
                    if fewest.is_none_or(|before| at_least <= before) =>
                {
                    None
                }
                (Outcome::Unsolvable(_), _) => Some("dead end"),
                _ => Some("farther"),
            };
        }
        Ok(effects)
    }

    /// What to tell the player about where the game stands, if anything.
    pub fn message(&self, mover: Mover, control: Control) -> Result<Option<String>, Error> {
        let made = self.moves_made();
        let win = match mover {
            Mover::Person => format!("You win in {}", counted(made, "move")),
            Mover::Solver => format!("Solved in {}", counted(made, "move")),
        };
        Ok(match self.status() {
            Status::Playing => {
                self.game.dead_end(self.state()).map(|why| format!("This cannot be solved: {why}."))
            }
            Status::Won if made == 0 => Some("This is already solved.".to_owned()),
            Status::Won => Some(
                match self.game.good_solution(self.start(), control)?.map(|steps| steps.len()) {
                    Outcome::Solved(best) if best < made => {
                        format!("{win}, {} more than the optimum of {best}.", made - best)
                    }
                    Outcome::GaveUp { at_least, .. } | Outcome::Unproved { at_least, .. }
                        if at_least < made =>
                    {
                        format!("{win}. The optimum is at least {at_least}.")
                    }
                    _ => {
                        let verdict = self.game.cheaper_win(self.start(), self.state());
                        format!("{win}. {}", verdict.as_deref().unwrap_or("That is optimal!"))
                    }
                },
            ),
            Status::Lost => {
                Some(match self.states.iter().position(|state| state == self.state()) {
                    Some(0) | None => {
                        "You lose: that move repeats the starting position.".to_owned()
                    }
                    Some(earlier) => {
                        format!("You lose: that move repeats the position after move {earlier}.")
                    }
                })
            }
        })
    }
}
