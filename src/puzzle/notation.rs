//! Moves as text.

use std::borrow::Cow;

use super::{Board, Move, Puzzle};
use crate::Error;
use crate::text::quoted;

/// How to write the moves of a sliding puzzle. Other puzzles have only their moves' names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

impl Puzzle {
    /// The name of a move that is about to be made on `board`.
    ///
    /// # Panics
    /// If the move is another puzzle's, and this one has fewer moves.
    pub fn move_name(&self, board: &Board, step: Move, notation: Notation) -> Cow<'_, str> {
        let rule = &self.parts.rules[step.index()];
        match notation {
            _ if self.tiles.blank.is_none() => Cow::Borrowed(&rule.name),
            Notation::Blank => Cow::Borrowed(&rule.name),
            Notation::Name if self.names_moves_by_tile() => {
                let pushed = board.tile_on(rule.permutation.destination(rule.blank_cell));
                Cow::Borrowed(self.label(pushed))
            }
            Notation::Name | Notation::Tile => rule.name.chars().map(opposite).collect(),
        }
    }

    pub(crate) fn names_moves_by_tile(&self) -> bool {
        self.tiles.blank.is_some() && self.tiles.labels.len() == self.cells()
    }

    /// Reads moves to be made one after another from `board`: `4 1`, `4,1` or `[4, 1]`.
    ///
    /// In the [`Blank`](Notation::Blank) and [`Tile`](Notation::Tile) notations the letters may
    /// also be run together, as in `ULDR`.
    pub fn parse_moves(
        &self,
        board: &Board,
        text: &str,
        notation: Notation,
    ) -> Result<Vec<Move>, Error> {
        let directions = self.tiles.blank.is_some() && notation != Notation::Name;
        let mut moves = Vec::new();
        let mut board = *board;
        for word in text.split(separates_moves) {
            let mut rest =
                word.strip_prefix('\'').map_or(word, |w| w.strip_suffix('\'').unwrap_or(w));
            while !rest.is_empty() {
                let mut letters = rest.match_indices(char::is_alphabetic).map(|(at, _)| at);
                let end = letters.find(|&at| directions && at > 0).unwrap_or(rest.len());
                let (step, next) =
                    self.move_named(&board, &rest[..end], notation).map_err(|fault| {
                        Error::Move { message: format!("move {}: {fault}", moves.len() + 1) }
                    })?;
                moves.push(step);
                (board, rest) = (next, &rest[end..]);
            }
        }
        Ok(moves)
    }

    fn move_named(
        &self,
        board: &Board,
        word: &str,
        notation: Notation,
    ) -> Result<(Move, Board), String> {
        let name = |step| self.move_name(board, step, notation);
        let typed = word.replace('\u{2212}', "-");
        if let Some(exact) = self.successors(board).find(|&(step, _)| name(step) == typed) {
            return Ok(exact);
        }
        let mut alike =
            self.successors(board).filter(|&(s, _)| name(s).eq_ignore_ascii_case(&typed));
        if let (Some(only), None) = (alike.next(), alike.next()) {
            return Ok(only);
        }
        let legal: Vec<_> = self.successors(board).map(|(step, _)| name(step)).collect();
        let (word, legal) = (quoted(word), legal.join(", "));
        if self.tiles.blank.is_none() {
            return Err(format!(
                "{word} is not a move of {}; its moves are [{legal}]",
                self.name()
            ));
        }
        let directions = notation == Notation::Name && typed.contains(['U', 'D', 'L', 'R']);
        let advice =
            if directions { " (for U, D, L and R, choose a notation: blank or tile)" } else { "" };
        let board = self.format_board(board);
        Err(format!("{word} cannot be played on {board}, where the moves are [{legal}]{advice}"))
    }
}

pub(super) fn separates_moves(c: char) -> bool {
    c.is_whitespace() || ",;[](){}\"".contains(c)
}

fn opposite(direction: char) -> char {
    match direction {
        'U' => 'D',
        'D' => 'U',
        'L' => 'R',
        'R' => 'L',
        other => other,
    }
}
