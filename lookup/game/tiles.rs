//! A puzzle as a game.

use anyhow::{Context, Result};
use permtable::problem::{Problem, TilePuzzle};
use permtable::{Board, Puzzle, Table};
use serde_json::{Value, json};

use super::{Depth, Game};
use crate::output::draw;
use crate::tables::Choice;

/// The puzzles whose games always start from the same board.
const USUAL_STARTS: [(&str, &str); 1] = [("eight", "283164705")];

pub struct TileGame {
    problem: TilePuzzle,
    table: Option<Table>,
    choice: Choice,
}

impl TileGame {
    pub fn new(choice: Choice, with_table: bool) -> Result<Self> {
        let puzzle = choice.puzzle()?;
        let table = with_table.then(|| choice.table_of(&puzzle)).transpose()?;
        let usual = USUAL_STARTS.iter().find(|(name, _)| {
            Puzzle::named(name).is_ok_and(|usual| {
                (usual.name(), usual.format_board(&usual.goal()))
                    == (puzzle.name(), puzzle.format_board(&puzzle.goal()))
            })
        });
        let start = usual.map_or(Ok(puzzle.goal()), |(_, board)| puzzle.parse_board(board))?;
        Ok(Self { problem: TilePuzzle::new(puzzle, start), table, choice })
    }

    fn puzzle(&self) -> &Puzzle {
        self.problem.puzzle()
    }

    fn slides(&self) -> bool {
        self.puzzle().blank_cell(&self.puzzle().goal()).is_some()
    }

    fn names_a_tile(&self, name: &str) -> bool {
        let goal = self.puzzle().goal();
        self.slides() && self.puzzle().tiles(&goal).filter(|tile| *tile == name).count() == 1
    }

    /// The cell that each cell's tile goes to, as far as the goal shows. `None` for a slide.
    fn destinations(&self, step: usize) -> Option<Vec<usize>> {
        let (puzzle, goal) = (self.puzzle(), self.puzzle().goal());
        let after = self.problem.apply(&goal, step).filter(|_| !self.slides())?;
        let cell_of = |tile| {
            let mut cells = puzzle.tiles(&after).enumerate().filter(|&(_, other)| other == tile);
            cells.next().filter(|_| cells.next().is_none()).map(|(cell, _)| cell)
        };
        puzzle.tiles(&goal).map(cell_of).collect()
    }

    /// Says what a move does if it turns or swaps one whole row or column of a grid.
    fn describe(&self, step: usize) -> Option<String> {
        let (layout, destinations) = (self.puzzle().rows(), self.destinations(step)?);
        let (rows, columns) = (layout.len(), layout[0]);
        let first = (0..destinations.len()).find(|&cell| destinations[cell] != cell)?;
        let (row, column) = (first / columns, first % columns);
        let is_turn = |line: Vec<usize>, by: usize| {
            let turned = |cell| {
                line.iter().position(|&c| c == cell).map_or(cell, |at| line[(at + by) % line.len()])
            };
            layout.iter().all(|&length| length == columns)
                && (0..destinations.len()).all(|cell| destinations[cell] == turned(cell))
        };
        let across = || (0..columns).map(|c| row * columns + c).collect();
        let down = || (0..rows).map(|r| r * columns + column).collect();
        let row_name = match (rows, row) {
            (1, _) => "Rotate".to_owned(),
            (2, 0) => "Top row".to_owned(),
            (2, _) => "Bottom row".to_owned(),
            _ => format!("Row {}", row + 1),
        };
        let column = column + 1;
        let candidates = [
            (is_turn(across(), 1), format!("{row_name} right")),
            (is_turn(across(), columns - 1), format!("{row_name} left")),
            (rows == 2 && is_turn(down(), 1), format!("Swap column {column}")),
            (is_turn(down(), 1), format!("Column {column} down")),
            (is_turn(down(), rows - 1), format!("Column {column} up")),
        ];
        candidates.into_iter().find(|(holds, _)| *holds).map(|(_, words)| words)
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

    fn rules(&self) -> String {
        let goal = draw(self.puzzle(), &self.puzzle().goal());
        let rows: Vec<String> = goal.lines().map(|row| row.trim().replace('.', "_")).collect();
        let how = if self.slides() { "Slide tiles into the gap" } else { "Move the tiles" };
        let loss = " You lose if you repeat a position, the start included.";
        format!(
            "{how} until the board reads {}.{}",
            rows.join(" / "),
            if self.loses_by_repeating() { loss } else { "" }
        )
    }

    fn parse(&self, text: &str) -> Result<Board> {
        Ok(self.puzzle().parse_board(text)?)
    }

    fn text(&self, board: &Board) -> String {
        self.puzzle().format_board(board)
    }

    fn draw(&self, board: &Board) -> String {
        draw(self.puzzle(), board)
    }

    fn picture(&self, board: &Board) -> Value {
        self.puzzle().tiles(board).collect()
    }

    fn scene(&self) -> Value {
        let moves: Vec<_> =
            (0..self.problem.moves().len()).map(|step| self.destinations(step)).collect();
        json!({
            "kind": if self.slides() { "slide" } else { "shift" },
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

    fn loses_by_repeating(&self) -> bool {
        self.name() == crate::cli::DEFAULT_PUZZLE
    }

    fn obstacle(&self, board: &Board) -> Option<String> {
        self.puzzle().obstacle(board).map(|reason| reason.to_string())
    }

    fn usual_start(&self) -> Option<Board> {
        Some(self.problem.start()).filter(|start| !self.problem.is_solved(start))
    }

    fn table(&self) -> Option<&Table> {
        self.table.as_ref()
    }

    fn scramble(&self, depth: Option<Depth>) -> Result<Board> {
        let table = self.table().context("there is no table")?;
        let depth = depth.map(|depth| depth.in_table(table)).transpose()?;
        // Nobody wants to be dealt the goal, unless there is nothing else or they asked for it.
        let allow_goal = depth == Some(0) || table.diameter() == 0;
        let explain = |error| self.choice.explain(error);
        let mut boards = table.scrambles(depth, fastrand::u64(..)).map_err(explain)?.take(1000);
        let board = boards.find(|board| {
            allow_goal || !board.as_ref().is_ok_and(|board| self.problem.is_solved(board))
        });
        board.context("the table has no such board")?.map_err(explain)
    }

    fn shortest(&self, board: &Board) -> Result<Option<Vec<usize>>> {
        let table = self.table().context("there is no table")?;
        let Some(moves) = table.solve(board).map_err(|error| self.choice.explain(error))? else {
            return Ok(None);
        };
        let (count, mut board) = (self.problem.moves().len(), *board);
        let numbered = moves.into_iter().map(|made| {
            let step =
                (0..count).find(|&step| self.problem.puzzle_move(&board, step) == Some(made))?;
            board = self.problem.apply(&board, step)?;
            Some(step)
        });
        Ok(numbered.collect())
    }
}
