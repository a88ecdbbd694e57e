//! A puzzle as plain data: what a definition makes, and what a table file stores.

use std::fmt;

use rustc_hash::FxHashSet;

use crate::error::Error;
use crate::group::{Cells, Permutation, Positions};
use crate::text::quoted;

/// The most turns that a puzzle may have. Slides are not stored, and have no limit.
pub(crate) const MAX_MOVES: usize = 2000;

/// What counts as one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Metric {
    /// Turning a line by one cell or a face by one notch, or sliding one tile.
    Step,
    /// Turning a line or a face any distance, or pushing several tiles at once.
    Multi,
}

impl Metric {
    /// The metric of this name: `step` or `multi`.
    pub fn named(name: &str) -> Result<Self, Error> {
        let found = [Self::Step, Self::Multi]
            .into_iter()
            .find(|metric| name.eq_ignore_ascii_case(&metric.to_string()));
        found.ok_or_else(|| {
            Error::definition(format!("the metric must be step or multi, not {}", quoted(name)))
        })
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Step => "step",
            Self::Multi => "multi",
        })
    }
}

/// A turn: a move that can be made on any board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Rule {
    pub name: String,
    pub permutation: Permutation,
}

impl Rule {
    pub fn new(name: impl Into<String>, permutation: Permutation) -> Self {
        Self { name: name.into(), permutation }
    }
}

/// What the goal has on one cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    pub label: String,
    pub twist: u8,
    /// The number of its twists that look different: 1 if they are ignored.
    pub modulus: u8,
}

impl Piece {
    pub fn upright(label: impl ToString, modulus: u8) -> Self {
        Self { label: label.to_string(), twist: 0, modulus }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PuzzleData {
    pub name: String,
    pub metric: Metric,
    pub rows: Vec<usize>,
    pub cells: Cells,
    /// In reading order.
    pub goal: Vec<Piece>,
    /// The blank's cell in the goal, if tiles slide. The rows and the metric then give the moves.
    pub blank_cell: Option<usize>,
    /// The moves of any other puzzle.
    pub rules: Vec<Rule>,
}

impl PuzzleData {
    /// The cells of this one's row.
    pub fn row_of(&self, cell: usize) -> std::ops::Range<usize> {
        let next = |row: std::ops::Range<usize>, length: &usize| {
            if row.end > cell { row } else { row.end..row.end + length }
        };
        self.rows.iter().fold(0..0, next)
    }

    /// For each piece, the sticker that it is on in the goal.
    pub fn goal_positions(&self) -> Positions {
        let position =
            |(cell, piece): (usize, &Piece)| self.cells.sticker(cell, piece.twist.into());
        self.goal.iter().enumerate().map(position).collect()
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let cells = self.cells.len();
        check_puzzle_name(&self.name)?;
        if self.rows.contains(&0)
            || self.rows.iter().sum::<usize>() != cells
            || self.goal.len() != cells
        {
            return Err(format!("the rows and the goal do not both have {cells} cells"));
        }
        let is_a_grid =
            self.rows.iter().all(|&row| row == self.rows[0]) && !self.cells.have_twists();
        if self.blank_cell.is_some_and(|cell| cell >= cells || !is_a_grid || !self.rules.is_empty())
        {
            return Err(
                "a sliding puzzle is a rectangle, with its blank on it and no twists".to_owned()
            );
        }
        check_move_count(self.rules.len())?;
        let mut names = FxHashSet::default();
        for rule in &self.rules {
            check_move_name(&rule.name)?;
            if !names.insert(&rule.name) {
                return Err(format!("two moves are named {}; rename one", rule.name));
            }
        }
        Ok(())
    }
}

pub(crate) fn check_move_count(moves: usize) -> Result<(), String> {
    if moves <= MAX_MOVES {
        return Ok(());
    }
    Err(format!(
        "more than {MAX_MOVES} moves, counting inverses and multiples; leave some out, or use the step metric"
    ))
}

pub(crate) fn check_puzzle_name(name: &str) -> Result<(), String> {
    if (1..=64).contains(&name.len()) && !name.contains(char::is_control) {
        return Ok(());
    }
    Err("a puzzle's name must be 1 to 64 bytes of plain text".to_owned())
}

/// A name must survive being printed in a list and read back, and needs no escaping in JSON.
pub(crate) fn check_move_name(name: &str) -> Result<(), String> {
    let reserved = |c: char| c.is_control() || c.is_whitespace() || "\\,;[](){}\"".contains(c);
    // Square-1 and its like have moves such as `(1,0)`.
    let bare = match name.strip_prefix('(').and_then(|rest| rest.split_once(')')) {
        Some((inside, after)) if !inside.is_empty() => inside.replace(',', "") + after,
        _ => name.to_owned(),
    };
    if (1..=64).contains(&name.len()) && !bare.contains(reserved) && !name.starts_with('\'') {
        return Ok(());
    }
    Err(format!(
        "{} cannot name a move: use 1 to 64 bytes, with no spaces, commas, brackets or quotes",
        quoted(name)
    ))
}
