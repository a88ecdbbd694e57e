//! A puzzle as a game.

use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};

use super::routes::Routes;
use super::rules::{Deal, Game, HeuristicName, numbered};
use super::solid::{self, Stickers};
use crate::answers::{Exercises, Oracle};
use crate::error::Error;
use crate::notation::{Gesture, Notation, Start, named_goal, title};
use crate::outcome::Outcome;
use crate::problem::{Heuristic, Problem, TilePuzzle};
use crate::progress::Control;
use crate::puzzle::{Board, Move, Puzzle};
use crate::table::Table;

pub struct TileGame {
    problem: TilePuzzle,
    oracle: Oracle,
    /// The complete table once more, in the form that a heuristic takes.
    shared_table: OnceLock<Arc<Table>>,
    routes: Routes,
}

impl TileGame {
    pub fn new(oracle: Oracle) -> Self {
        let puzzle = oracle.puzzle();
        let start = puzzle.extras().game_start.filter(|_| puzzle.extras().first_goal.is_none());
        let start = start.and_then(|text| puzzle.parse_board(text).ok()).unwrap_or(puzzle.goal());
        Self {
            problem: TilePuzzle::new(puzzle.clone(), start),
            oracle,
            shared_table: OnceLock::new(),
            routes: Routes::default(),
        }
    }

    pub fn oracle(&self) -> &Oracle {
        &self.oracle
    }

    fn puzzle(&self) -> &Puzzle {
        self.oracle.puzzle()
    }

    /// The game's numbers for some moves.
    fn steps(&self, board: &Board, moves: Vec<Move>) -> Vec<usize> {
        let count = self.problem.moves().len();
        let number = |board: &mut Board, made| {
            let step =
                (0..count).find(|&step| self.problem.puzzle_move(board, step) == Some(made))?;
            *board = self.problem.apply(board, step)?;
            Some(step)
        };
        moves.into_iter().scan(board.clone(), number).collect()
    }

    fn names_a_tile(&self, name: &str) -> bool {
        let goal = self.puzzle().goal();
        self.puzzle().slides()
            && self.puzzle().tiles(&goal).filter(|tile| *tile == name).count() == 1
    }

    /// The cell that each cell's tile goes to. `None` for a slide.
    fn destinations(&self, step: usize) -> Option<Vec<usize>> {
        let made = self
            .problem
            .puzzle_move(&self.puzzle().goal(), step)
            .filter(|_| !self.puzzle().slides())?;
        let sources = self.puzzle().permutation(made)?;
        (0..sources.len())
            .map(|cell| sources.iter().position(|&(source, _)| source == cell))
            .collect()
    }

    fn shared_table(&self, control: Control) -> Result<Arc<Table>, Error> {
        if let Some(shared) = self.shared_table.get() {
            return Ok(shared.clone());
        }
        let table = self.oracle.table_for("the heuristic `table`", control)?;
        let copy = table
            .path()
            .map_or_else(|| Table::from_bytes(table.as_bytes().to_vec()), Table::open)?;
        Ok(self.shared_table.get_or_init(|| Arc::new(copy)).clone())
    }

    /// A button's few words for a move that turns or swaps one whole row or column of a grid.
    fn describe(&self, step: usize) -> Option<String> {
        let made = self.problem.puzzle_move(&self.puzzle().goal(), step)?;
        Some(match self.puzzle().gesture(made)? {
            Gesture::Row { row, rows, by: by @ (1 | -1) } => {
                let name = match (rows, row) {
                    (1, _) => "Rotate".to_owned(),
                    (2, 0) => "Top row".to_owned(),
                    (2, _) => "Bottom row".to_owned(),
                    _ => format!("Row {}", row + 1),
                };
                format!("{name} {}", if by > 0 { "right" } else { "left" })
            }
            Gesture::Swap { column } => format!("Swap column {}", column + 1),
            Gesture::Column { column, by: 1 } => format!("Column {} down", column + 1),
            Gesture::Column { column, by: -1 } => format!("Column {} up", column + 1),
            _ => return None,
        })
    }
}

impl Game for TileGame {
    type Problem = TilePuzzle;

    fn problem(&self) -> &TilePuzzle {
        &self.problem
    }

    fn name(&self) -> &str {
        self.puzzle().name()
    }

    fn title(&self) -> String {
        title(self.puzzle())
    }

    fn rules(&self) -> String {
        if self.puzzle().has_stickers() {
            let goal = if self.puzzle().extras().whole_goal().is_none() {
                "each side has one colour"
            } else {
                let meaning = named_goal(self.puzzle()).and_then(|goal| goal.meaning);
                meaning.unwrap_or("it looks like the goal")
            };
            return format!(
                "Turn the puzzle until {goal}. A move is clockwise as you face it, and ' is anticlockwise."
            );
        }
        let goal = self.puzzle().draw(&self.puzzle().goal());
        let rows: Vec<String> = goal
            .lines()
            .map(|row| {
                row.split_whitespace()
                    .map(|tile| if tile == "." { "_" } else { tile })
                    .collect::<Vec<_>>()
                    .join(" ")
            })
            .collect();
        let labels = self.labels();
        let wraps = labels.iter().any(|label| label.ends_with(" right"));
        let how =
            if self.puzzle().slides() { "Slide tiles into the gap" } else { "Move the tiles" };
        let wrapping = if wraps {
            " A tile that leaves a row at one end comes back at the other."
        } else {
            ""
        };
        let loss = if self.loses_by_repeating() {
            " You lose if you repeat a position, the start included."
        } else {
            ""
        };
        let goal = if self.puzzle().cells() <= 16 {
            format!("the board reads {}", rows.join(" / "))
        } else {
            "every one is home".to_owned()
        };
        format!("{how} until {goal}.{wrapping}{loss}")
    }

    fn parse(&self, text: &str) -> Result<Board, Error> {
        Ok(self.puzzle().parse_board(text)?)
    }

    fn text(&self, board: &Board) -> String {
        self.puzzle().format_board(board)
    }

    fn parse_start(&self, typed: &str, notation: Notation) -> Result<Start<Board>, Error> {
        Start::read(self.puzzle(), typed, notation)
    }

    fn stickers(&self, start: &Start<Board>, steps: &[usize]) -> Option<Stickers> {
        let (puzzle, mut in_hand) = (self.puzzle(), start.in_hand.clone()?);
        let owner = puzzle.owner_of(&in_hand.board);
        let mut board = start.state.clone();
        for &step in steps {
            let made = self.problem.puzzle_move(&board, step)?;
            board = puzzle.apply(&board, made)?;
            in_hand.board = owner.apply(&in_hand.board, made)?;
        }
        Some(Stickers::new(puzzle, puzzle.extras().net.as_ref()?, &board, in_hand))
    }

    fn draw(&self, board: &Board, is_coloured: bool) -> String {
        self.puzzle().net(board, is_coloured).unwrap_or_else(|| self.puzzle().draw(board))
    }

    fn picture(&self, board: &Board) -> Value {
        match &self.puzzle().extras().net {
            Some(net) => json!(self.puzzle().sides_shown(net, board)),
            None => self.puzzle().tile_words(board).into(),
        }
    }

    fn scene(&self) -> Value {
        if let Some(net) = &self.puzzle().extras().net {
            return solid::scene(self.puzzle(), net);
        }
        let moves: Vec<_> =
            (0..self.problem.moves().len()).map(|step| self.destinations(step)).collect();
        json!({
            "kind": if self.puzzle().slides() { "slide" } else { "shift" },
            "rows": self.puzzle().rows(),
            "goal": self.picture(&self.puzzle().goal()),
            "destinations": moves,
        })
    }

    fn why_illegal(&self, _: &Board, step: usize) -> String {
        match &self.problem.moves()[step] {
            tile if self.names_a_tile(tile) => {
                format!("Illegal move: tile {tile} cannot slide into the gap from where it is.")
            }
            way => format!("Illegal move: no tile can slide {way} into the gap."),
        }
    }

    fn labels(&self) -> Vec<String> {
        let label = |(step, name): (usize, String)| match self.names_a_tile(&name) {
            true => format!("Slide Tile {name}"),
            false => self.describe(step).unwrap_or(format!("Move {name}")),
        };
        self.problem.moves().into_iter().enumerate().map(label).collect()
    }

    fn instructions(&self) -> Vec<String> {
        let puzzle = self.puzzle();
        let instruction = |(step, name): (usize, String)| {
            if puzzle.slides() {
                return puzzle.slide_in_words(&name);
            }
            let made = self.problem.puzzle_move(&puzzle.goal(), step);
            made.and_then(|made| {
                puzzle.turn_in_words(made).or_else(|| Some(puzzle.gesture(made)?.to_string()))
            })
            .unwrap_or(format!("make the move {name}"))
        };
        self.problem.moves().into_iter().enumerate().map(instruction).collect()
    }

    fn keys(&self) -> Vec<String> {
        let names = self.problem.moves();
        if self.puzzle().has_stickers() { names } else { numbered(names) }
    }

    fn slid_cell(&self, board: &Board, step: usize) -> Option<usize> {
        self.puzzle().blank_cell(&self.problem.apply(board, step)?)
    }

    fn ignores_case(&self) -> bool {
        self.puzzle().ignores_case()
    }

    fn loses_by_repeating(&self) -> bool {
        self.puzzle().extras().repeating_loses
    }

    fn obstacle(&self, board: &Board) -> Option<String> {
        self.puzzle().obstacle(board).map(|reason| self.puzzle().why_unsolvable(board, &reason))
    }

    fn usual_start(&self) -> Option<Board> {
        Some(self.problem.start()).filter(|start| !self.problem.is_solved(start))
    }

    fn table(&self, control: Control) -> Result<Option<&Table>, Error> {
        self.oracle.table(control)
    }

    fn heuristics(&self, control: Control) -> Vec<HeuristicName> {
        let has_table = self.table(control).is_ok_and(|table| table.is_some());
        let has_conflict = self.guided(Some(HeuristicName::Conflict), control).is_ok();
        let all = [
            (HeuristicName::Manhattan, true),
            (HeuristicName::Misplaced, true),
            (HeuristicName::Conflict, has_conflict),
            (HeuristicName::Table, has_table),
        ];
        all.into_iter()
            .filter_map(|(heuristic, is_offered)| is_offered.then_some(heuristic))
            .collect()
    }

    fn guided(
        &self,
        heuristic: Option<HeuristicName>,
        control: Control,
    ) -> Result<TilePuzzle, Error> {
        self.problem.clone().guided_by(match heuristic.unwrap_or(HeuristicName::Manhattan) {
            HeuristicName::Misplaced => Heuristic::Misplaced,
            HeuristicName::Manhattan => Heuristic::Manhattan,
            HeuristicName::Conflict => Heuristic::Conflict,
            HeuristicName::Table => Heuristic::Table(self.shared_table(control)?),
        })
    }

    fn scramble(&self, deal: Deal, control: Control) -> Result<Board, Error> {
        let exercises = Exercises::new(1000, fastrand::u64(..));
        let exercises = match deal {
            Deal::Any => exercises,
            Deal::Walk(moves) => {
                return Ok(self
                    .puzzle()
                    .random_walks(moves, fastrand::u64(..))
                    .flatten()
                    .nth(moves)
                    .expect("the walks never end"));
            }
            Deal::At(depths) => {
                let depth = fastrand::usize(
                    depths
                        .in_table(self.oracle.table_for("choosing a board by depth", control)?)?,
                );
                exercises.depths(depth..=depth)
            }
        };
        // Nobody wants to be dealt the goal, unless there is nothing else or they asked for it.
        let board = exercises
            .draw(&self.oracle, control)?
            .find(|board| !board.as_ref().is_ok_and(|board| self.problem.is_solved(board)));
        board.unwrap_or(Ok(self.puzzle().goal()))
    }

    fn shortest(&self, board: &Board, control: Control) -> Result<Outcome<Vec<usize>>, Error> {
        Ok(self.oracle.solve(board, control)?.map(|moves| self.steps(board, moves)))
    }

    fn good_solution(&self, board: &Board, control: Control) -> Result<Outcome<Vec<usize>>, Error> {
        Ok(self.routes.solve(&self.oracle, board, control)?.map(|moves| self.steps(board, moves)))
    }
}
