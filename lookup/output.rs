//! How boards, moves and JSON are written, whatever the command.

use std::borrow::Cow;
use std::io::{self, Write};

use clap::{Args, ValueEnum};
use permtable::{Board, Move, Notation, Puzzle};
use serde_json::{Value, json};

use crate::cli::text::is_unprintable;

#[derive(Args)]
pub struct Format {
    /// How to print the result
    #[arg(long, value_enum, default_value_t = FormatName::Text)]
    format: FormatName,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum FormatName {
    Text,
    Json,
}

impl Format {
    pub fn is_json(&self) -> bool {
        self.format == FormatName::Json
    }

    /// Prints whichever of the two forms was asked for.
    pub fn print(&self, out: &mut dyn Write, text: &str, object: Value) -> io::Result<()> {
        if self.is_json() { write_json(out, &object) } else { writeln!(out, "{text}") }
    }

    pub fn print_board(
        &self,
        out: &mut dyn Write,
        puzzle: &Puzzle,
        board: &Board,
    ) -> io::Result<()> {
        let text = puzzle.format_board(board);
        if self.is_json() {
            write_json(out, &json!({ "board": text }))
        } else {
            writeln!(out, "{text}")
        }
    }
}

#[derive(Args)]
pub struct NotationChoice {
    /// Write and read sliding moves as U, D, L, R [default: the tile that slides]
    #[arg(long, value_enum)]
    notation: Option<NotationName>,
}

#[derive(Clone, Copy, ValueEnum)]
enum NotationName {
    /// The way the blank goes
    Blank,
    /// The way the tile goes
    Tile,
}

impl NotationChoice {
    pub fn for_puzzle(&self, puzzle: &Puzzle) -> anyhow::Result<Notation> {
        let Some(name) = self.notation else { return Ok(Notation::Name) };
        let slides = puzzle.blank_cell(&puzzle.goal()).is_some();
        anyhow::ensure!(
            slides,
            "--notation is for sliding puzzles, and {} is not one",
            puzzle.name()
        );
        Ok(match name {
            NotationName::Blank => Notation::Blank,
            NotationName::Tile => Notation::Tile,
        })
    }
}

/// Plays legal moves, giving each one's name and the board after it.
pub fn replay<'a>(
    puzzle: &'a Puzzle,
    board: &Board,
    moves: &'a [Move],
    notation: Notation,
) -> impl Iterator<Item = (Cow<'a, str>, Board)> + use<'a> {
    moves.iter().scan(*board, move |board, &step| {
        let name = puzzle.move_name(board, step, notation);
        *board = puzzle.apply(board, step)?;
        Some((name, *board))
    })
}

/// `[4, 1]`
pub fn move_list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let names: Vec<_> = names.into_iter().collect();
    format!("[{}]", names.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(", "))
}

/// A board as a grid, indented, with a dot for the blank.
pub fn draw(puzzle: &Puzzle, board: &Board) -> String {
    let mut tiles: Vec<&str> = puzzle.tiles(board).collect();
    if let Some(blank) = puzzle.blank_cell(board) {
        tiles[blank] = ".";
    }
    let width = tiles.iter().map(|tile| tile.chars().count()).max().unwrap_or(1);
    let mut cells = tiles.iter().map(|tile| format!(" {tile:>width$}"));
    let row = |&length: &usize| format!(" {}", cells.by_ref().take(length).collect::<String>());
    puzzle.rows().iter().map(row).collect::<Vec<_>>().join("\n")
}

/// One line of JSON that is safe on a terminal: JSON's own rules let some control characters by.
pub fn write_json(out: &mut dyn Write, value: &Value) -> io::Result<()> {
    let mut line = value.to_string();
    if line.contains(is_unprintable) {
        let escape = |c: char| match is_unprintable(c) {
            true => format!("\\u{:04x}", u32::from(c)),
            false => c.to_string(),
        };
        line = line.chars().map(escape).collect();
    }
    writeln!(out, "{line}")
}
