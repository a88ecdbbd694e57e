//! A game in progress: its moves, undo, win and loss. The terminal and the page both use this.

use anyhow::Result;
use permtable::problem::Problem;

use super::{Game, State};
use crate::cli::text::counted;

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Playing,
    Won,
    Lost,
}

pub struct Session<'a, G: Game> {
    game: &'a G,
    /// The start, and the state after each move.
    states: Vec<State<G>>,
    /// The position of each of `states`, but for a last one that repeats an earlier one.
    positions: std::collections::HashSet<State<G>>,
}

/// What a move would lead to.
pub struct Prospect {
    pub step: usize,
    /// The fewest moves left after it.
    pub fewest: Option<usize>,
    pub loses: bool,
}

impl<'a, G: Game> Session<'a, G> {
    pub fn new(game: &'a G, start: State<G>) -> Self {
        let positions = [game.problem().position(&start).0].into();
        Self { game, states: vec![start], positions }
    }

    pub fn start(&self) -> &State<G> {
        &self.states[0]
    }

    pub fn state(&self) -> &State<G> {
        &self.states[self.moves_made()]
    }

    pub fn moves_made(&self) -> usize {
        self.states.len() - 1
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
        self.positions =
            self.states.iter().map(|state| self.game.problem().position(state).0).collect();
    }

    /// The fewest moves that solve the game from here.
    pub fn fewest(&self) -> Result<Option<usize>> {
        self.fewest_from(self.state())
    }

    fn fewest_from(&self, state: &State<G>) -> Result<Option<usize>> {
        Ok(self.game.shortest(state)?.map(|moves| moves.len()))
    }

    /// Every legal move, in order.
    pub fn prospects(&self) -> Result<Vec<Prospect>> {
        let problem = self.game.problem();
        let legal = (0..problem.moves().len())
            .filter_map(|step| Some((step, problem.apply(self.state(), step)?)));
        let prospect = |(step, next)| {
            let repeats = self.positions.contains(&problem.position(&next).0);
            Ok(Prospect {
                step,
                fewest: self.fewest_from(&next)?,
                loses: repeats && self.game.loses_by_repeating(),
            })
        };
        legal.map(prospect).collect()
    }

    /// What to tell the player about where the game stands, if anything.
    pub fn message(&self) -> Result<Option<String>> {
        let (made, moves) = (self.moves_made(), counted(self.moves_made(), "move"));
        Ok(match self.status() {
            Status::Playing => {
                self.game.obstacle(self.state()).map(|why| format!("This cannot be solved: {why}."))
            }
            Status::Won if made == 0 => Some("This is already solved.".to_owned()),
            Status::Won => {
                Some(match self.fewest_from(self.start())?.filter(|&best| best < made) {
                    None => format!("You win in {moves}. That is optimal!"),
                    Some(best) => format!(
                        "You win in {moves}, {} more than the optimum of {best}.",
                        made - best
                    ),
                })
            }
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
