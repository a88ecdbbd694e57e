//! What a player needs of a problem, beyond its moves.

use anyhow::{Result, bail};
use permtable::problem::{self, Problem};
use permtable::{Control, Grade, Outcome, Table, Unsolvable};
use serde_json::Value;

use super::textbook::HeuristicName;
use crate::depths::Depths;

pub type State<G> = <<G as Game>::Problem as Problem>::State;

/// Which random start is wanted.
#[derive(Clone, Copy)]
pub enum Deal {
    Any,
    At(Depths),
    /// Where this many random moves lead. It needs no table.
    Walk(usize),
}

pub trait Game {
    type Problem: Problem + Clone;

    fn problem(&self) -> &Self::Problem;
    fn name(&self) -> &str;
    fn rules(&self) -> String;
    fn parse(&self, text: &str) -> Result<State<Self>>;
    /// The text that [`parse`](Self::parse) reads.
    fn text(&self, state: &State<Self>) -> String;
    /// The state drawn for a terminal.
    fn draw(&self, state: &State<Self>) -> String;
    /// What the page needs to draw the state.
    fn picture(&self, state: &State<Self>) -> Value;
    /// What the page needs to set the scene: `kind`, and the sizes of things.
    fn scene(&self) -> Value;
    fn why_illegal(&self, state: &State<Self>, step: usize) -> String;

    /// Each move in words.
    fn labels(&self) -> Vec<String> {
        self.problem().moves()
    }

    /// What to type for each move: its name if the names are numbers, else its number in the list.
    fn keys(&self) -> Vec<String> {
        let names = self.problem().moves();
        if names.iter().any(|name| name.parse::<i32>().is_ok()) {
            names
        } else {
            (1..=names.len()).map(|number| number.to_string()).collect()
        }
    }

    /// The cell of the tile that a move would slide.
    fn slid_cell(&self, _: &State<Self>, _step: usize) -> Option<usize> {
        None
    }

    /// Whether a move's name may be typed in another case.
    fn ignores_case(&self) -> bool {
        true
    }

    fn loses_by_repeating(&self) -> bool {
        false
    }

    /// What its moves' costs are counted in, unless each costs 1.
    fn cost_unit(&self) -> Option<&'static str> {
        None
    }

    /// Why a state has no solution, if that is plain without a search.
    fn obstacle(&self, _: &State<Self>) -> Option<String> {
        None
    }

    /// What to say once a search has tried everything from this state.
    fn why_exhausted(&self, _: &State<Self>) -> String {
        "the search tried everything".to_owned()
    }

    /// The state to search from when none is given, unless that is already solved.
    fn usual_start(&self) -> Option<State<Self>> {
        Some(self.problem().start())
    }

    /// The complete table, if there is one or it is quick to build.
    fn table(&self, _: Control) -> Result<Option<&Table>> {
        Ok(None)
    }

    /// The heuristics that [`guided`](Self::guided) takes, the usual one first.
    fn heuristics(&self) -> Vec<HeuristicName> {
        Vec::new()
    }

    /// The problem with this estimate, or else with its usual one.
    fn guided(&self, heuristic: Option<HeuristicName>) -> Result<Self::Problem> {
        match heuristic {
            Some(_) => bail!(
                "the {} has an estimate of its own, and no others to choose from",
                self.name()
            ),
            None => Ok(self.problem().clone()),
        }
    }

    /// A random state to play, if the game has such a thing.
    fn scramble(&self, _: Deal, _: Control) -> Result<State<Self>> {
        bail!("only the tile puzzles can be scrambled, and {} is not one", self.name())
    }

    /// A shortest solution.
    fn shortest(&self, state: &State<Self>, control: Control) -> Result<Outcome<Vec<usize>>> {
        Ok(match problem::shortest(self.problem(), state, control) {
            Err(permtable::Error::Cancelled) => Outcome::GaveUp { at_least: 1 },
            found => found?.map_or(Outcome::Unsolvable(Unsolvable::Unreached), Outcome::Solved),
        })
    }

    /// Grades typed moves from a state, or from the start if `from` is empty. Also gives that state's text.
    fn grade(&self, from: &str, moves: &str, control: Control) -> Result<(String, Grade)> {
        let from = if from.is_empty() { self.problem().start() } else { self.parse(from)? };
        Ok((
            self.text(&from),
            Grade::of_problem(self.problem(), &from, moves, control, |state| self.text(state))?,
        ))
    }
}
