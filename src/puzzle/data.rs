//! A puzzle as plain data: what a definition makes, and what a table file stores.

use std::fmt;

use crate::error::Error;
use crate::group::{Cells, MAX_CELLS, Permutation};
use crate::text::quoted;

/// A move's number fits a byte, with one value left over for "no solution".
pub(crate) const MAX_MOVES: usize = 255;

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

/// What a move does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Rule {
    /// In a sliding puzzle, the way the blank goes.
    pub name: String,
    /// The cell that the blank must be on; 0 in a puzzle without a blank.
    pub blank_cell: u8,
    pub permutation: Permutation,
}

impl Rule {
    pub fn anywhere(name: impl Into<String>, permutation: Permutation) -> Self {
        Self { name: name.into(), blank_cell: 0, permutation }
    }

    /// Where the blank ends, in a sliding puzzle.
    pub fn blank_after(&self) -> u8 {
        self.permutation.destination(self.blank_cell)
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
    /// The blank's cell in the goal.
    pub blank_cell: Option<u8>,
    /// In order of `blank_cell`.
    pub rules: Vec<Rule>,
}

impl PuzzleData {
    /// The cell on which a move leaves the blank, or 0 if the puzzle has none.
    pub fn blank_after(&self, rule: &Rule) -> u8 {
        self.blank_cell.map_or(0, |_| rule.blank_after())
    }

    /// The cells of this one's row.
    pub fn row_of(&self, cell: usize) -> std::ops::Range<usize> {
        let next = |row: std::ops::Range<usize>, length: &usize| {
            if row.end > cell { row } else { row.end..row.end + length }
        };
        self.rows.iter().fold(0..0, next)
    }

    /// For each piece, the sticker that it is on in the goal.
    pub fn goal_positions(&self) -> [u8; MAX_CELLS] {
        let position = |cell: usize| {
            self.goal.get(cell).map_or(0, |piece| self.cells.sticker(cell, piece.twist.into()))
        };
        std::array::from_fn(position)
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let cells = self.cells.len();
        check_puzzle_name(&self.name)?;
        if self.rows.contains(&0)
            || self.rows.iter().sum::<usize>() != cells
            || self.goal.len() != cells
        {
            return Err(format!("the rows and the goal do not both have {cells} cells"));
        } else if self.blank_cell.is_some() && self.cells.have_twists() {
            return Err("a sliding puzzle cannot have twists".to_owned());
        }
        check_move_count(self.rules.len())?;
        let blank_cells = if self.blank_cell.is_some() { cells } else { 1 };
        for (at, rule) in self.rules.iter().enumerate() {
            check_move_name(&rule.name)?;
            let earlier = &self.rules[..at];
            if usize::from(rule.blank_cell) >= blank_cells
                || earlier.last().is_some_and(|last| last.blank_cell > rule.blank_cell)
            {
                return Err(format!("move {} has the blank on an impossible cell", rule.name));
            }
            if earlier.iter().any(|e| e.blank_cell == rule.blank_cell && e.name == rule.name) {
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
