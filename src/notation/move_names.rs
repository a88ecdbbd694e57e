//! Moves as text: the names of a solution's moves, in each notation.

use std::borrow::Cow;

use crate::error::Error;
use crate::puzzle::{Board, Move, NO_POSE, Puzzle};

/// How to write the moves of a sliding puzzle. Other puzzles have only their moves' names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Notation {
    /// The tile that slides; of several, the farthest from the blank. Where tiles repeat, that
    /// would not say which move is meant, so it falls back on [`Tile`](Self::Tile).
    #[default]
    Name,
    /// `U`, `D`, `L` or `R`: the way the blank goes. A push of two tiles is `U2`.
    Blank,
    /// `U`, `D`, `L` or `R`: the way the tile goes.
    Tile,
}

/// A move that is out of order.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {place}: {reason}")]
#[non_exhaustive]
pub struct Illegal {
    /// Its place in the sequence, from 1.
    pub place: usize,
    /// Why.
    pub reason: String,
}

impl Illegal {
    /// A slide, or another puzzle's move, at this place.
    pub(crate) fn off_its_board(place: usize) -> Self {
        Self { place, reason: "it cannot be made on its board".to_owned() }
    }
}

impl From<Illegal> for Error {
    fn from(illegal: Illegal) -> Self {
        Self::Move { message: illegal.to_string() }
    }
}

impl Puzzle {
    /// The names of a solution's moves, made one after another from `board`.
    ///
    /// ```
    /// use permtable::{Notation, Puzzle, Table};
    ///
    /// let puzzle = Puzzle::named("eight")?;
    /// let board = puzzle.parse_board("283/164/705")?;
    /// let moves = Table::build(&puzzle)?.solve(&board)?.unwrap();
    /// assert_eq!(puzzle.move_names(&board, &moves, Notation::Name)?, ["6", "8", "2", "1", "8"]);
    /// # Ok::<(), permtable::Error>(())
    /// ```
    pub fn move_names(
        &self,
        board: &Board,
        moves: &[Move],
        notation: Notation,
    ) -> Result<Vec<Cow<'_, str>>, Error> {
        self.along(board, moves, |before, step, _| self.move_name(before, step, notation))
    }

    /// Shows `visit` each of the [`move_names`](Self::move_names), and keeps none.
    pub fn for_each_move_name(
        &self,
        board: &Board,
        moves: &[Move],
        notation: Notation,
        mut visit: impl FnMut(&str),
    ) -> Result<(), Error> {
        self.along(board, moves, |before, step, _| visit(&self.move_name(before, step, notation)))
            .map(drop)
    }

    /// `board`, and the board after each move.
    pub fn boards_along(&self, board: &Board, moves: &[Move]) -> Result<Vec<Board>, Error> {
        let mut boards = self.along(board, moves, |_, _, after| after.clone())?;
        boards.insert(0, board.clone());
        Ok(boards)
    }

    /// What `describe` makes of each move, with the boards before and after it. Only those two are
    /// held at a time, since a million boards of a large puzzle would take a gigabyte.
    fn along<T>(
        &self,
        board: &Board,
        moves: &[Move],
        mut describe: impl FnMut(&Board, Move, &Board) -> T,
    ) -> Result<Vec<T>, Error> {
        let mut before = board.clone();
        let play = |(place, &step): (usize, &Move)| {
            let after = self.apply(&before, step).ok_or_else(|| Illegal::off_its_board(place))?;
            let description = describe(&before, step, &after);
            before = after;
            Ok(description)
        };
        (1..).zip(moves).map(play).collect()
    }

    /// The name of one move that is about to be made on `board`. In a sliding puzzle it depends on
    /// the board, so name a whole solution with [`move_names`](Self::move_names).
    ///
    /// # Panics
    /// If the move is another puzzle's, and this one has fewer moves.
    pub fn move_name(&self, board: &Board, step: Move, notation: Notation) -> Cow<'_, str> {
        let moves = self.move_set();
        match (moves.slide(step), notation) {
            (None, _) | (_, Notation::Blank) => moves.name(step),
            (Some(slide), Notation::Name) if self.names_moves_by_tile() => Cow::Borrowed(
                self.tile_set().label(board.poses.get(slide.to()).copied().unwrap_or(NO_POSE)),
            ),
            _ => moves.name(step).chars().map(opposite).collect(),
        }
    }

    /// What a competition's scorer wants before each move's name: `R` for a pancake's, and else nothing.
    pub fn move_prefix(&self) -> &str {
        self.extras().move_prefix.unwrap_or_default()
    }

    /// The names of moves that lead from the goal to the board that `solution` solves. A move
    /// that has no inverse is written with a prime, which a scramble may have.
    #[doc(hidden)]
    pub fn scramble_names(
        &self,
        board: &Board,
        solution: &[Move],
        notation: Notation,
    ) -> Result<Vec<String>, Error> {
        let undo = |_: &Board, step: Move, after: &Board| match self.inverse(step) {
            Some(back) => self.move_name(after, back, notation).into_owned(),
            None => format!("({})'", self.move_set().name(step)),
        };
        Ok(self.along(board, solution, undo)?.into_iter().rev().collect())
    }
}

pub(super) fn opposite(direction: char) -> char {
    match direction {
        'U' => 'D',
        'D' => 'U',
        'L' => 'R',
        'R' => 'L',
        other => other,
    }
}
