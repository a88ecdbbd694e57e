//! A puzzle as data: cells in rows, a goal, and named moves that permute the cells.

mod board_reader;
mod board_syntax;
mod definition;
mod families;
mod notation;
mod permutation;
mod tiles;
mod toml_file;
mod tws_file;

use std::fmt;

pub use definition::Definition;
pub use notation::Notation;
pub(crate) use permutation::{Permutation, is_odd};
use tiles::Tiles;

use crate::Error;

/// A board fits one 128-bit register, a byte a cell.
pub(crate) const MAX_CELLS: usize = 16;
/// A move's number fits a byte, with one value left over for "no solution".
pub(crate) const MAX_MOVES: usize = 255;

/// The tiles on a puzzle's cells. Its [`Puzzle`] reads, prints and moves it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(8))]
pub struct Board(pub(crate) [u8; MAX_CELLS]);

/// One of a puzzle's moves. [`Puzzle::move_name`] gives its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(pub(crate) u8);

impl Move {
    /// The move's place in [`Puzzle::moves`].
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// What counts as one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Metric {
    /// Turning a line by one cell, or sliding one tile.
    Step,
    /// Turning a line any distance, or pushing several tiles at once.
    Multi,
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Step => "step",
            Self::Multi => "multi",
        })
    }
}

/// What a move does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Rule {
    /// In a sliding puzzle, the way the blank goes.
    pub name: String,
    /// The cell that the blank must be on; 0 in a puzzle without a blank.
    pub blank_cell: u8,
    pub permutation: Permutation,
}

/// What a table file stores of a puzzle, which is all of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Parts {
    pub name: String,
    pub metric: Metric,
    pub rows: Vec<usize>,
    /// The goal's tiles, in reading order.
    pub goal: Vec<String>,
    /// The blank's cell in the goal.
    pub blank_cell: Option<u8>,
    /// In order of `blank_cell`.
    pub rules: Vec<Rule>,
}

/// A permutation puzzle of up to 16 cells.
///
/// ```
/// use permtable::{Notation, Puzzle};
///
/// let puzzle = Puzzle::named("shift-2x5")?;
/// let board = puzzle.parse_board("16340 / 52789")?;
/// let moves = puzzle.parse_moves(&board, "4 1", Notation::Name)?;
/// let end = moves.iter().try_fold(board, |board, &step| puzzle.apply(&board, step));
/// assert_eq!(end, Some(puzzle.goal()));
/// # Ok::<(), permtable::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    pub(crate) parts: Parts,
    tiles: Tiles,
}

impl Puzzle {
    /// A built-in puzzle with its usual goal and metric. [`Definition`] makes all the others.
    pub fn named(name: &str) -> Result<Self, Error> {
        Definition::named(name)?.build()
    }

    /// The one way in: whatever the parts' source, the rest of the crate can rely on them.
    pub(crate) fn from_parts(parts: Parts) -> Result<Self, String> {
        let cells = parts.goal.len();
        check_puzzle_name(&parts.name)?;
        check_cell_count(cells)?;
        if parts.rows.contains(&0) || parts.rows.iter().sum::<usize>() != cells {
            return Err(format!("the rows do not add up to the goal's {cells} cells"));
        }
        check_move_count(parts.rules.len())?;
        let blank_cells = if parts.blank_cell.is_some() { cells } else { 1 };
        for (at, rule) in parts.rules.iter().enumerate() {
            check_move_name(&rule.name)?;
            let earlier = &parts.rules[..at];
            if usize::from(rule.blank_cell) >= blank_cells
                || earlier.last().is_some_and(|last| last.blank_cell > rule.blank_cell)
            {
                return Err(format!("move {} has the blank on an impossible cell", rule.name));
            }
            if earlier.iter().any(|e| e.name == rule.name && e.blank_cell == rule.blank_cell) {
                return Err(format!("two moves are named {}; rename one", rule.name));
            }
        }
        Ok(Self { tiles: Tiles::of_goal(&parts.goal, parts.blank_cell)?, parts })
    }

    /// The puzzle's name, such as `shift-2x5`.
    pub fn name(&self) -> &str {
        &self.parts.name
    }

    /// What counts as one move.
    pub fn metric(&self) -> Metric {
        self.parts.metric
    }

    /// The number of cells in each row, from the top.
    pub fn rows(&self) -> &[usize] {
        &self.parts.rows
    }

    /// The number of cells.
    #[inline]
    pub fn cells(&self) -> usize {
        self.parts.goal.len()
    }

    /// The solved board.
    #[inline]
    pub fn goal(&self) -> Board {
        self.tiles.goal
    }

    /// The names of a board's tiles, in reading order. A sliding puzzle's blank is `0`.
    pub fn tiles<'a>(&'a self, board: &'a Board) -> impl Iterator<Item = &'a str> {
        board.0[..self.cells()].iter().map(|&tile| self.tiles.label(tile))
    }

    /// The cell of the blank, counted from 0 in reading order, if this is a sliding puzzle.
    #[inline]
    pub fn blank_cell(&self, board: &Board) -> Option<usize> {
        self.tiles.blank.map(|blank| board.cell_of(blank))
    }

    /// A board as text: its tiles run together if each is one character, else apart by spaces.
    pub fn format_board(&self, board: &Board) -> String {
        let mut text = Vec::new();
        self.write_board(board, &mut text);
        String::from_utf8_lossy(&text).into_owned()
    }

    /// Appends the text of [`format_board`](Self::format_board) to `out`, as UTF-8.
    #[inline]
    pub fn write_board(&self, board: &Board, out: &mut Vec<u8>) {
        self.tiles.write(board, self.cells(), out);
    }

    /// Every move. A sliding puzzle has separate moves for each cell of the blank.
    pub fn moves(&self) -> impl Iterator<Item = Move> + use<> {
        (0..self.parts.rules.len() as u8).map(Move)
    }

    /// The board after a move, or `None` if the move cannot be made on this board.
    #[inline]
    pub fn apply(&self, board: &Board, step: Move) -> Option<Board> {
        let rule = self.parts.rules.get(step.index())?;
        let legal = self.tiles.blank.is_none_or(|tile| board.tile_on(rule.blank_cell) == tile);
        legal.then(|| Board(rule.permutation.apply(&board.0)))
    }

    /// The moves that can be made on a board, in order, each with the board it leads to.
    pub fn successors(&self, board: &Board) -> impl Iterator<Item = (Move, Board)> {
        let board = *board;
        self.moves().filter_map(move |step| Some((step, self.apply(&board, step)?)))
    }

    /// Whether the board holds the goal's tiles. One made by another puzzle may not.
    #[inline]
    pub(crate) fn owns(&self, board: &Board) -> bool {
        self.tiles.are_all_on(board)
    }

    pub(crate) fn label(&self, tile: u8) -> &str {
        self.tiles.label(tile)
    }
}

impl Board {
    #[inline]
    pub(crate) fn tile_on(&self, cell: u8) -> u8 {
        self.0[usize::from(cell) % MAX_CELLS]
    }

    /// The first cell that holds `tile`. Found without a branch: searches ask at every move.
    #[inline]
    pub(crate) fn cell_of(&self, tile: u8) -> usize {
        const ONES: u128 = u128::MAX / 255;
        let differences = u128::from_le_bytes(self.0) ^ (ONES * u128::from(tile));
        let zero_bytes = differences.wrapping_sub(ONES) & !differences & (ONES << 7);
        (zero_bytes.trailing_zeros() / 8) as usize % MAX_CELLS
    }
}

fn check_cell_count(cells: usize) -> Result<(), String> {
    if (1..=MAX_CELLS).contains(&cells) {
        return Ok(());
    }
    Err(format!("{cells} cells, but a puzzle may have 1 to {MAX_CELLS}"))
}

fn check_move_count(moves: usize) -> Result<(), String> {
    if moves <= MAX_MOVES {
        return Ok(());
    }
    Err(format!("more than {MAX_MOVES} moves, counting inverses and multiples; leave some out"))
}

fn check_puzzle_name(name: &str) -> Result<(), String> {
    if (1..=64).contains(&name.len()) && !name.contains(char::is_control) {
        return Ok(());
    }
    Err("a puzzle's name must be 1 to 64 bytes of plain text".to_owned())
}

/// A name must survive being printed in a list and read back, and needs no escaping in JSON.
fn check_move_name(name: &str) -> Result<(), String> {
    let reserved = |c: char| c.is_control() || c == '\\' || notation::separates_moves(c);
    if (1..=32).contains(&name.len()) && !name.contains(reserved) && !name.starts_with('\'') {
        return Ok(());
    }
    Err(format!(
        "{} cannot name a move: use 1 to 32 bytes, with no spaces, commas, brackets or quotes",
        crate::text::quoted(name)
    ))
}
