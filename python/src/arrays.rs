//! Arrays cross as bytes, one or two a cell, so that no board is ever a Python object. Boards that are
//! not plain numbers cross as text.

use permtable::{Board, Notation, Puzzle};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

pub struct Arrays {
    /// The bytes of each number, or 0 if the boards are not numbers.
    pub number_bytes: usize,
    /// The numbers in a board.
    width: usize,
    /// The moves' names. In a sliding puzzle they are ways, which do not depend on the board.
    pub moves: Vec<String>,
    /// For each of the puzzle's moves, its place among those.
    columns: Vec<usize>,
}

/// Some boards as they came.
pub enum Given {
    /// With the bytes of a board, and of each number.
    Numbers(PyBackedBytes, usize, usize),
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
        let bytes_of = |word: &String| {
            let number = word.parse::<u16>().ok().filter(|number| number.to_string() == *word)?;
            Some(1 + usize::from(number > 255))
        };
        let number_bytes = words.iter().try_fold(1, |most, word| Some(bytes_of(word)?.max(most)));
        let shows_twists =
            !puzzle.lists_stickers() && puzzle.orientations().iter().any(|&ways| ways > 1);
        Self {
            number_bytes: number_bytes.filter(|_| !shows_twists).unwrap_or(0),
            width: words.len(),
            moves,
            columns,
        }
    }

    pub fn given(&self, boards: &Bound<PyAny>) -> PyResult<Given> {
        let size = self.number_bytes.max(1);
        boards
            .extract()
            .map(|bytes| Given::Numbers(bytes, size * self.width, size))
            .or_else(|_| boards.extract().map(Given::Texts))
    }

    /// Its numbers, or its text and a new line.
    pub fn write(&self, puzzle: &Puzzle, board: &Board, bytes: &mut Vec<u8>) {
        let mut write_number = |word: &str| {
            let number = word.parse::<u16>().unwrap_or_default();
            bytes.extend(&number.to_le_bytes()[..self.number_bytes]);
        };
        if self.number_bytes == 0 {
            puzzle.write_board(board, bytes);
            bytes.push(b'\n');
        } else if !puzzle.lists_stickers() {
            puzzle.tiles(board).for_each(write_number);
        } else {
            puzzle.board_words(board).iter().for_each(|word| write_number(word));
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
            Self::Numbers(bytes, width, _) => bytes.len() / width,
            Self::Texts(texts) => texts.len(),
        }
    }

    pub fn board(&self, puzzle: &Puzzle, row: usize) -> PyResult<Board> {
        let board = match self {
            Self::Numbers(bytes, width, 1) => {
                puzzle.board_of_numbers(&bytes[row * width..][..*width])
            }
            Self::Numbers(bytes, width, _) => {
                let (pairs, _) = bytes[row * width..][..*width].as_chunks();
                puzzle.board_of_numbers(&Vec::from_iter(
                    pairs.iter().copied().map(u16::from_le_bytes),
                ))
            }
            Self::Texts(texts) => puzzle.parse_board(&texts[row]),
        };
        board.map_err(|error| PyValueError::new_err(format!("row {row}: {error}")))
    }
}
