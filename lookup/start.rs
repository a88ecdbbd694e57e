//! The board that a command starts from: in its arguments, on standard input, or as a scramble.

use std::io::{self, Read};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use permtable::input::decoded;
use permtable::{Board, BoardError, Error, Move, Notation, Puzzle};

use crate::cli::note;

/// Room for the longest sequence of moves that may be read.
const MAX_BYTES: u64 = 64 << 20;

#[derive(Args)]
pub struct Scramble {
    /// In place of a board: the goal after these moves, such as "R U R' U'"
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    pub scramble: Option<String>,
}

impl Scramble {
    pub fn board(&self, puzzle: &Puzzle, notation: Notation) -> Result<Option<Board>, Error> {
        let played =
            self.scramble.as_ref().map(|moves| puzzle.scramble(moves, notation)).transpose()?;
        played.as_ref().and_then(|played| played.note).inspect(|how| note(format!("note: {how}")));
        Ok(played.map(|played| played.end))
    }

    /// The moves that undo it, if the puzzle has those.
    pub fn undone(&self, puzzle: &Puzzle, notation: Notation) -> Option<Vec<Move>> {
        puzzle.undone(&puzzle.scramble(self.scramble.as_ref()?, notation).ok()?)
    }
}

/// The text itself, or standard input for `-`.
pub fn text_or_stdin(text: &str) -> Result<String> {
    if text != "-" {
        return Ok(text.to_owned());
    }
    let mut bytes = Vec::new();
    io::stdin()
        .take(MAX_BYTES + 1)
        .read_to_end(&mut bytes)
        .context("cannot read standard input")?;
    ensure!(
        bytes.len() as u64 <= MAX_BYTES,
        "standard input is longer than 64 MiB, the limit for a board or its moves"
    );
    Ok(decoded(bytes).context("standard input")?.trim_end().to_owned())
}

// A board, and moves to make on it.
#[derive(Args)]
pub struct Attempt {
    /// The board, top row first; then the moves: 4 1, 4,1 or "[4, 1]". Either may be - for stdin
    #[arg(value_name = "BOARD MOVES", required_unless_present = "scramble")]
    pub words: Vec<String>,

    #[command(flatten)]
    pub scramble: Scramble,
}

impl Attempt {
    /// The board, and the text of the moves.
    pub fn read(&self, puzzle: &Puzzle, notation: Notation) -> Result<(Board, String)> {
        let (board, moves) = self.split(puzzle, notation)?;
        ensure!(self.words != ["-", "-"], "standard input can be read only once");
        Ok((board, text_or_stdin(&moves)?))
    }

    /// A board in several arguments is known by its size.
    fn split(&self, puzzle: &Puzzle, notation: Notation) -> Result<(Board, String)> {
        if let Some(board) = self.scramble.board(puzzle, notation)? {
            return Ok((board, self.words.join(" ")));
        }
        let Some((first, rest)) = self.words.split_first() else { bail!("give a board") };
        let mut text = text_or_stdin(first)?;
        // A short board must not be made up with the first of the moves.
        let may_continue = rest.first().is_some_and(|next| {
            let width = |word: &str| word.chars().filter(|c| c.is_alphanumeric()).count();
            let is_tile =
                puzzle.tiles(&puzzle.goal()).any(|tile| Some(tile) == text.split('+').next());
            is_tile || width(&text) <= 2 || width(next) > 2 || next.contains(['/', '|', ';'])
        });
        let first_error = match puzzle.parse_board(&text) {
            Ok(board) => return Ok((board, rest.join(" "))),
            Err(error) => error,
        };
        for (taken, word) in
            (1..).zip(rest.iter().take(if may_continue { 2 * puzzle.cells() } else { 0 }))
        {
            text = format!("{text} {word}");
            match puzzle.parse_board(&text) {
                Ok(board) => return Ok((board, rest[taken..].join(" "))),
                Err(error @ BoardError::Tiles { .. }) => bail!(Error::from(error)),
                Err(_) => {}
            }
        }
        bail!(Error::from(first_error))
    }
}
