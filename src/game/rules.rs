//! What a player needs of a problem, beyond its moves.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::solid::Stickers;
use crate::answers::{Depths, Grade};
use crate::error::Error;
use crate::notation::{Notation, PageLink, Start};
use crate::outcome::Outcome;
use crate::problem::{self, Problem};
use crate::progress::Control;
use crate::table::Table;

pub type State<G> = <<G as Game>::Problem as Problem>::State;

/// Which random start is wanted.
#[derive(Clone, Copy)]
pub enum Deal {
    Any,
    At(Depths),
    /// Where this many random moves lead. It needs no table.
    Walk(usize),
}

/// The estimates that a puzzle's informed searches can use.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum HeuristicName {
    /// The tiles that are not home
    Misplaced,
    /// The moves that each tile would need on its own
    Manhattan,
    /// Manhattan, with the tiles in each other's way in a line
    Conflict,
    /// The true distance, from the complete table
    Table,
}

pub trait Game {
    type Problem: Problem + Clone;

    fn problem(&self) -> &Self::Problem;
    fn name(&self) -> &str;
    /// What people call it, with its goal or settings unless those are the usual ones.
    fn title(&self) -> String;
    fn rules(&self) -> String;
    fn parse(&self, text: &str) -> Result<State<Self>, Error>;
    /// The text that [`parse`](Self::parse) reads.
    fn text(&self, state: &State<Self>) -> String;
    /// A start as a player types it. For a puzzle it may be a scramble, in this notation.
    fn parse_start(&self, typed: &str, _: Notation) -> Result<Start<State<Self>>, Error> {
        let state = self.parse(typed)?;
        let text = self.text(&state);
        Ok(Start::plain(state, text))
    }
    /// How a solid really looks after some moves from a start.
    fn stickers(&self, _: &Start<State<Self>>, _steps: &[usize]) -> Option<Stickers> {
        None
    }
    /// The state drawn for a terminal.
    fn draw(&self, state: &State<Self>, is_coloured: bool) -> String;
    /// What the page needs to draw the state.
    fn picture(&self, state: &State<Self>) -> Value;
    /// What the page needs to set the scene: `kind`, and the sizes of things.
    fn scene(&self) -> Value;
    fn why_illegal(&self, state: &State<Self>, step: usize) -> String;

    /// A few words for each move's button.
    fn labels(&self) -> Vec<String> {
        self.problem().moves()
    }

    /// Each move as an instruction to someone who knows no notation.
    fn instructions(&self) -> Vec<String>;

    /// What to type for each move: its name if the names are numbers, else its number in the list.
    fn keys(&self) -> Vec<String> {
        numbered(self.problem().moves())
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

    /// Why a player need not go on from this state. It may take a short search.
    fn dead_end(&self, state: &State<Self>) -> Option<String> {
        self.obstacle(state)
    }

    /// What to say of a win in the fewest moves, if some other would have cost less.
    fn cheaper_win(&self, _start: &State<Self>, _end: &State<Self>) -> Option<String> {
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
    fn table(&self, _: Control) -> Result<Option<&Table>, Error> {
        Ok(None)
    }

    /// The heuristics that [`guided`](Self::guided) takes, the usual one first.
    fn heuristics(&self, _: Control) -> Vec<HeuristicName> {
        Vec::new()
    }

    /// The problem with this estimate, or else with its usual one.
    fn guided(&self, heuristic: Option<HeuristicName>, _: Control) -> Result<Self::Problem, Error> {
        match heuristic {
            Some(_) => Err(Error::input(format!(
                "the {} has an estimate of its own, and no others to choose from",
                self.name()
            ))),
            None => Ok(self.problem().clone()),
        }
    }

    /// A random state to play, if the game has such a thing.
    fn scramble(&self, _: Deal, _: Control) -> Result<State<Self>, Error> {
        Err(Error::input(format!(
            "only the tile puzzles can be scrambled, and {} is not one",
            self.name()
        )))
    }

    /// A shortest solution.
    fn shortest(
        &self,
        state: &State<Self>,
        control: Control,
    ) -> Result<Outcome<Vec<usize>>, Error> {
        Ok(problem::shortest(self.problem(), state, control))
    }

    /// A solution soon: a shortest one, unless that is out of reach. To follow it, and ask again
    /// after each move, leads home.
    fn good_solution(
        &self,
        state: &State<Self>,
        control: Control,
    ) -> Result<Outcome<Vec<usize>>, Error> {
        self.shortest(state, control)
    }

    /// Grades typed moves from a state, or from the start if `from` is empty. Also gives that state's text.
    fn grade(&self, from: &str, moves: &str, control: Control) -> Result<(String, Grade), Error> {
        let from = if from.is_empty() { self.problem().start() } else { self.parse(from)? };
        let link = PageLink::find(moves);
        let has_the_start =
            |link: &PageLink| self.parse(&link.from).is_ok_and(|start| start == from);
        if let Some(fault) =
            link.as_ref().and_then(|link| link.mismatch(self.name(), has_the_start(link)))
        {
            return Ok((self.text(&from), Grade::misplaced(self.text(&from), fault)));
        }
        let moves = link.as_ref().map_or(moves, |link| &link.moves);
        Ok((
            self.text(&from),
            Grade::of_problem(self.problem(), &from, moves, control, |state| self.text(state))?,
        ))
    }
}

/// The names if some are numbers, and else their numbers in the list.
pub(super) fn numbered(names: Vec<String>) -> Vec<String> {
    if names.iter().any(|name| name.parse::<i32>().is_ok()) {
        return names;
    }
    (1..=names.len()).map(|number| number.to_string()).collect()
}
