//! `lookup apply`: the board that some moves lead to.

use std::io::Write;

use anyhow::Result;
use clap::Args;
use permtable::{Board, Puzzle};

use super::Answer;
use crate::output::{Format, NotationChoice, replay};
use crate::tables::Choice;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    attempt: Attempt,

    #[command(flatten)]
    format: Format,

    #[command(flatten)]
    choice: Choice,
}

// A board, and moves to make on it.
#[derive(Args)]
pub struct Attempt {
    /// The board, top row first
    board: String,

    /// The moves: 4 1, 4,1 or "[4, 1]"
    moves: Vec<String>,

    #[command(flatten)]
    notation: NotationChoice,
}

pub struct Played {
    pub start: Board,
    pub end: Board,
    pub length: usize,
}

impl Attempt {
    pub fn play(&self, puzzle: &Puzzle) -> Result<Played> {
        let notation = self.notation.for_puzzle(puzzle)?;
        let (start, taken) = self.read_board(puzzle)?;
        let moves = puzzle.parse_moves(&start, &self.moves[taken..].join(" "), notation)?;
        let end = replay(puzzle, &start, &moves, notation).last().map_or(start, |(_, end)| end);
        Ok(Played { start, end, length: moves.len() })
    }

    /// A board in several arguments is known by its size. Also gives how many more it took.
    fn read_board(&self, puzzle: &Puzzle) -> Result<(Board, usize)> {
        let mut text = self.board.clone();
        // A short board must not be made up with the first of the moves.
        let may_continue = self.moves.first().is_some_and(|next| {
            let width = |word: &str| word.chars().filter(|c| c.is_alphanumeric()).count();
            width(&text) <= 2 || width(next) > 2 || next.contains(['/', '|', ';'])
        });
        let first_error = match puzzle.parse_board(&text) {
            Ok(board) => return Ok((board, 0)),
            Err(error) => error,
        };
        let more = self.moves.iter().take(if may_continue { 2 * puzzle.cells() } else { 0 });
        for (taken, word) in (1..).zip(more) {
            text = format!("{text} {word}");
            match puzzle.parse_board(&text) {
                Ok(board) => return Ok((board, taken)),
                Err(error @ permtable::BoardError::Tiles { .. }) => return Err(error.into()),
                Err(_) => {}
            }
        }
        Err(first_error.into())
    }
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        let puzzle = self.choice.puzzle()?;
        self.format.print_board(out, &puzzle, &self.attempt.play(&puzzle)?.end)?;
        Ok(Answer::Yes)
    }
}
