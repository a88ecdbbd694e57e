//! The options that say how boards and moves are written.

use std::io::{IsTerminal, stdout};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use permtable::text::{move_list, printable};
use permtable::{Board, Puzzle};

pub const WRITING: &str = "Writing boards and moves";

#[derive(Args, Clone, Copy, Default)]
pub struct Show {
    /// How to write boards [default: pieces]
    #[arg(long, value_enum, value_name = "FORM", help_heading = WRITING)]
    show: Option<Form>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Form {
    /// The tiles or pieces, in reading order
    Pieces,
    /// A solid's stickers as one string, in Kociemba's order
    Facelets,
    /// A solid's stickers, unfolded
    Net,
    /// The JSON of cubing.js
    Kpattern,
}

/// Whether nets are drawn in colour.
pub fn is_coloured() -> bool {
    stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

impl Show {
    /// Whether boards are written as their pieces.
    #[inline]
    pub fn is_usual(self) -> bool {
        self.show.is_none_or(|form| form == Form::Pieces)
    }

    /// A board on one line. A net's rows are apart by `/`.
    pub fn line(self, puzzle: &Puzzle, board: &Board) -> Result<String> {
        let no_stickers = || format!("{} has no stickers to show; leave out --show", puzzle.name());
        match self.show {
            None | Some(Form::Pieces) => Ok(puzzle.format_board(board)),
            Some(Form::Facelets) => puzzle.facelets(board).with_context(no_stickers),
            Some(Form::Net) => {
                let net = puzzle.net(board, false).with_context(no_stickers)?;
                Ok(net.replace(' ', "").replace('\n', "/"))
            }
            Some(Form::Kpattern) => puzzle.kpattern(board).with_context(|| {
                format!("a KPattern needs named orbits, and a goal with every piece, which this {} lacks", puzzle.name())
            }),
        }
    }

    /// Appends a board's [line](Self::line). The caller has made sure that the goal can be shown.
    #[inline(always)]
    pub fn write_line(self, puzzle: &Puzzle, board: &Board, out: &mut Vec<u8>) {
        if self.is_usual() {
            puzzle.write_board(board, out);
        } else {
            out.extend(printable(&self.line(puzzle, board).unwrap_or_default()).bytes());
        }
    }

    /// The same for a cell. With spaces in it, a board is text to a spreadsheet, and keeps its leading zero.
    #[inline]
    pub fn write_cell(self, puzzle: &Puzzle, board: &Board, out: &mut Vec<u8>) {
        if self.is_usual() {
            puzzle.write_board_words(board, out);
        } else {
            self.write_line(puzzle, board, out);
        }
    }

    pub fn cell(self, puzzle: &Puzzle, board: &Board) -> String {
        let mut text = Vec::new();
        self.write_cell(puzzle, board, &mut text);
        String::from_utf8_lossy(&text).into_owned()
    }

    /// A board that stands by itself, so that a net may take several lines.
    pub fn block(self, puzzle: &Puzzle, board: &Board) -> Result<String> {
        match puzzle.net(board, is_coloured()) {
            Some(net) if self.show == Some(Form::Net) => Ok(net + "\n"),
            _ => self.line(puzzle, board),
        }
    }

    /// A board for the eye: its net if it has one, and else its grid.
    pub fn drawing(self, puzzle: &Puzzle, board: &Board) -> Result<String> {
        match self.show {
            None | Some(Form::Net) if puzzle.has_stickers() => {
                Ok(puzzle.net(board, is_coloured()).unwrap_or_default())
            }
            None | Some(Form::Pieces) => Ok(puzzle.draw(board)),
            _ => self.line(puzzle, board),
        }
    }
}

#[derive(Args, Clone, Default)]
pub struct Join {
    /// Write moves apart by this text, with no brackets: ' ' for cubers
    #[arg(long, value_name = "TEXT", help_heading = WRITING)]
    pub join: Option<String>,
}

impl Join {
    pub fn list(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        match &self.join {
            Some(between) => {
                Vec::from_iter(names.into_iter().map(|name| name.as_ref().to_owned())).join(between)
            }
            None => move_list(names),
        }
    }
}
