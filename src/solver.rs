//! The home puzzle, with no set-up.

use crate::error::Error;
use crate::notation::Notation;
use crate::puzzle::Puzzle;
use crate::table::Table;

/// Solves the 2x5 puzzle, whose goal is `01234` over `56789`.
///
/// `1` and `-1` rotate the top row right and left, `2` and `-2` the bottom row, and `3` to `7` swap
/// the tiles of a column.
///
/// ```
/// let solver = permtable::Solver::new();
/// assert_eq!(solver.solve([[1, 6, 3, 4, 0], [5, 2, 7, 8, 9]])?, [4, 1]);
/// assert!(solver.solve([[1, 1, 3, 4, 0], [5, 2, 7, 8, 9]]).is_err());
/// # Ok::<(), permtable::Error>(())
/// ```
#[derive(Debug)]
pub struct Solver {
    table: Table,
    numbers: Vec<i32>,
}

impl Solver {
    /// Searches all 3,628,800 boards, in memory. That takes some milliseconds and touches no file.
    ///
    /// # Panics
    /// If the system cannot spare the 5 MB that this needs.
    pub fn new() -> Self {
        let puzzle = Puzzle::named("shift-2x5").expect("shift-2x5 is built in");
        let table = Table::build(&puzzle).expect("there is memory for a small table");
        let number = |step| puzzle.move_name(&puzzle.goal(), step, Notation::Name).parse();
        let numbers = puzzle.moves().map(number).collect::<Result<_, _>>();
        Self { table, numbers: numbers.expect("its moves are named by numbers") }
    }

    /// A shortest solution, or [`Error::Board`] unless the board holds each of 0 to 9 once.
    pub fn solve(&self, board: [[u8; 5]; 2]) -> Result<Vec<i32>, Error> {
        let board = self.table.puzzle().board_of_numbers(board.as_flattened())?;
        let mut moves = Vec::with_capacity(self.table.diameter());
        self.table
            .solve_into(&board, &mut moves)?
            .expect("column swaps and turns reach every board");
        Ok(moves.iter().map(|step| self.numbers[step.index()]).collect())
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}
