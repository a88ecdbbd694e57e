//! Arrays cross as bytes, a byte a cell, so that no board is ever a Python object. Boards that are
//! not plain numbers cross as text.

use permtable::{Board, Notation, Puzzle};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

pub struct Arrays {
    pub are_numbers: bool,
    /// The numbers in a board.
    width: usize,
    /// The moves' names. In a sliding puzzle they are ways, which do not depend on the board.
    pub moves: Vec<String>,
    /// For each of the puzzle's moves, its place among those.
    columns: Vec<usize>,
}

/// Some boards as they came.
pub enum Given {
    Numbers(PyBackedBytes, usize),
    Texts(Vec<String>),
}

impl Arrays {
    pub fn of(puzzle: &Puzzle, notation: Option<Notation>) -> Self {
        let goal = puzzle.goal();
        let mut moves = Vec::new();
        let mut columns = Vec::new();
        for step in puzzle.moves() {
            let name =
                puzzle.move_name(&goal, step, notation.unwrap_or(Notation::Blank)).into_owned();
            columns.push(moves.iter().position(|known| *known == name).unwrap_or(moves.len()));
            moves.extend((!moves.contains(&name)).then_some(name));
        }
        let words = puzzle.board_words(&goal);
        let is_a_byte =
            |word: &String| word.parse::<u8>().is_ok_and(|number| number.to_string() == *word);
        let shows_twists =
            !puzzle.lists_stickers() && puzzle.orientations().iter().any(|&ways| ways > 1);
        Self {
            are_numbers: words.iter().all(is_a_byte) && !shows_twists,
            width: words.len(),
            moves,
            columns,
        }
    }

    pub fn given(&self, boards: &Bound<PyAny>) -> PyResult<Given> {
        boards
            .extract()
            .map(|bytes| Given::Numbers(bytes, self.width))
            .or_else(|_| boards.extract().map(Given::Texts))
    }

    /// Its numbers, or its text and a new line.
    pub fn write(&self, puzzle: &Puzzle, board: &Board, bytes: &mut Vec<u8>) {
        if !self.are_numbers {
            puzzle.write_board(board, bytes);
            bytes.push(b'\n');
        } else if !puzzle.lists_stickers() {
            bytes.extend(puzzle.tiles(board).filter_map(|tile| tile.parse::<u8>().ok()));
        } else {
            bytes.extend(
                puzzle.board_words(board).iter().filter_map(|word| word.parse::<u8>().ok()),
            );
        }
    }

    /// The board after each of `moves`. One that cannot be made leaves it as it is.
    pub fn neighbours(&self, puzzle: &Puzzle, board: &Board) -> Vec<Board> {
        let mut neighbours = vec![board.clone(); self.moves.len()];
        for (step, next) in puzzle.successors(board) {
            neighbours[self.columns[step.index()]] = next;
        }
        neighbours
    }
}

impl Given {
    pub fn len(&self) -> usize {
        match self {
            Self::Numbers(bytes, width) => bytes.len() / width,
            Self::Texts(texts) => texts.len(),
        }
    }

    pub fn board(&self, puzzle: &Puzzle, row: usize) -> PyResult<Board> {
        let board = match self {
            Self::Numbers(bytes, width) => puzzle.board_of_numbers(&bytes[row * width..][..*width]),
            Self::Texts(texts) => puzzle.parse_board(&texts[row]),
        };
        board.map_err(|error| PyValueError::new_err(format!("row {row}: {error}")))
    }
}
