//! The problems as games: their rules, their states as text, and one session for every front end.

mod bridge;
mod jugs;
mod session;
mod textbook;
mod tiles;

use std::str::FromStr;

use anyhow::{Result, bail, ensure};
use clap::Args;
use permtable::Table;
use permtable::problem::{Bridge, Jugs, Method, Outcome, Problem, Repeats, Search};
use serde_json::Value;

pub use self::session::{Session, Status};
pub use self::textbook::{Ending, Found, MethodName, RepeatsName, Textbook};
pub use self::tiles::TileGame;
use crate::tables::Choice;

pub type State<G> = <<G as Game>::Problem as Problem>::State;

/// What a player needs of a [`Problem`], beyond its moves.
pub trait Game {
    type Problem: Problem;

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

    fn loses_by_repeating(&self) -> bool {
        false
    }

    /// Why a state has no solution, if that is plain without a search.
    fn obstacle(&self, _: &State<Self>) -> Option<String> {
        None
    }

    /// The state to search from when none is given, unless that is already solved.
    fn usual_start(&self) -> Option<State<Self>> {
        Some(self.problem().start())
    }

    /// The table that [`shortest`](Self::shortest) uses, if it uses one.
    fn table(&self) -> Option<&Table> {
        None
    }

    /// A random state to play, if the game has such a thing.
    fn scramble(&self, _: Option<Depth>) -> Result<State<Self>> {
        bail!("only the tile puzzles can be scrambled, and {} is not one", self.name())
    }

    /// A shortest solution, if there is one.
    fn shortest(&self, state: &State<Self>) -> Result<Option<Vec<usize>>> {
        let search = Search::new(Method::BreadthFirst).repeats(Repeats::Seen);
        match search.run(self.problem(), state).outcome {
            Outcome::Solved(moves) => Ok(Some(moves)),
            Outcome::NoSolution => Ok(None),
            Outcome::GaveUp(_) => bail!("{} is too large to solve from here", self.name()),
        }
    }
}

pub enum AnyGame {
    Tiles(Box<TileGame>),
    Bridge(Bridge),
    Jugs(Jugs),
}

/// Runs `$body` with `$game` as whichever game it is.
macro_rules! with_game {
    ($any:expr, |$game:ident| $body:expr) => {
        match $any {
            $crate::game::AnyGame::Tiles(boxed) => {
                let $game = boxed.as_ref();
                $body
            }
            $crate::game::AnyGame::Bridge($game) => $body,
            $crate::game::AnyGame::Jugs($game) => $body,
        }
    };
}
pub(crate) use with_game;

// The options of the bridge and the jugs.
#[derive(Args)]
#[command(next_help_heading = "Bridge and jugs")]
pub struct Sizes {
    /// The minutes that each person takes to cross [default: 1,2,5,10]
    #[arg(long, value_name = "MINUTES", value_delimiter = ',')]
    times: Option<Vec<u32>>,

    /// The minutes allowed for all to cross [default: 17]
    #[arg(long, value_name = "MINUTES")]
    limit: Option<u32>,

    /// What the jugs X and Y hold [default: 3,4]
    #[arg(long, value_name = "X,Y", value_delimiter = ',')]
    sizes: Option<Vec<u32>>,

    /// The amount to measure [default: 2]
    #[arg(long, value_name = "AMOUNT")]
    target: Option<u32>,
}

impl Sizes {
    pub fn bridge(&self) -> Result<Bridge> {
        let usual = Bridge::default();
        let times = self.times.as_deref().unwrap_or(usual.times());
        Ok(Bridge::new(times, self.limit.unwrap_or(usual.limit()))?)
    }

    pub fn jugs(&self) -> Result<Jugs> {
        let usual = Jugs::default();
        let sizes = match self.sizes.as_deref() {
            None => usual.sizes(),
            Some(&[x, y]) => [x, y],
            Some(_) => bail!("--sizes takes two numbers, such as 3,5"),
        };
        Ok(Jugs::new(sizes, self.target.unwrap_or(usual.target()))?)
    }
}

// Which problem a command is about.
#[derive(Args)]
pub struct ProblemChoice {
    /// A puzzle (see `lookup puzzles`), bridge or jugs [default: shift-2x5]
    #[arg(conflicts_with = "puzzle")]
    problem: Option<String>,

    /// The state to start from: a board; "1 2 * | 5 10" for the bridge; 0,4 for the jugs
    #[arg(long, value_name = "STATE")]
    pub from: Option<String>,

    #[command(flatten)]
    choice: Choice,

    #[command(flatten)]
    sizes: Sizes,
}

impl ProblemChoice {
    /// The game. A puzzle's table is opened only if `with_table`.
    pub fn game(&self, with_table: bool) -> Result<AnyGame> {
        let Self { choice, sizes, .. } = self;
        let choice =
            Choice { puzzle: self.problem.clone().or(choice.puzzle.clone()), ..choice.clone() };
        let name = choice.puzzle.as_deref().unwrap_or_default().to_lowercase();
        ensure!(
            name == "bridge" || sizes.times.is_none() && sizes.limit.is_none(),
            "--times and --limit are for the bridge"
        );
        ensure!(
            name == "jugs" || sizes.sizes.is_none() && sizes.target.is_none(),
            "--sizes and --target are for the jugs"
        );
        if name != "bridge" && name != "jugs" {
            return Ok(AnyGame::Tiles(Box::new(TileGame::new(choice, with_table)?)));
        }
        let is_plain = choice.variant.goal.is_none()
            && choice.variant.metric.is_none()
            && choice.table.is_none();
        ensure!(is_plain, "--goal, --metric and --table are for puzzles, not for the {name}");
        Ok(if name == "bridge" {
            AnyGame::Bridge(sizes.bridge()?)
        } else {
            AnyGame::Jugs(sizes.jugs()?)
        })
    }
}

/// A number of moves from the goal.
#[derive(Clone, Copy)]
pub enum Depth {
    Exactly(usize),
    Max,
}

impl FromStr for Depth {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "max" => Ok(Self::Max),
            _ => text.parse().map(Self::Exactly).map_err(|_| "give a number of moves, or max"),
        }
    }
}

impl Depth {
    pub fn in_table(self, table: &Table) -> Result<usize> {
        let (name, diameter) = (table.puzzle().name(), table.diameter());
        match self {
            Self::Max => Ok(diameter),
            Self::Exactly(depth) if depth <= diameter => Ok(depth),
            Self::Exactly(depth) => {
                bail!("no board of {name} needs {depth} moves; choose a depth from 0 to {diameter}")
            }
        }
    }
}
