//! Pattern tables made on the spot: none at first, and larger ones as the searches prove long.

use std::sync::atomic::Ordering::Relaxed;

use super::lazy::Lazy;
use super::shelf::{Notice, Shelf};
use crate::error::Error;
use crate::generate::PatternBuilder;
use crate::outcome::{Limit, Outcome};
use crate::progress::Control;
use crate::puzzle::{Board, Puzzle};
use crate::search::{Budget, Searcher};

/// The bytes of each size of tables, and the nodes that its searches may take in all: about as much time as
/// building the next takes.
const SIZES: [(u64, u64); 4] =
    [(0, 100_000), (200_000, 1_000_000), (4_000_000, 15_000_000), (64_000_000, u64::MAX)];

/// A searcher for each size, made when it is first needed.
#[derive(Default)]
pub(super) struct GrowingTables([Lazy<Searcher>; SIZES.len()]);

impl GrowingTables {
    /// The searcher with the largest tables so far, and their place among the sizes.
    pub fn best(&self) -> Option<(usize, &Searcher)> {
        self.0.iter().enumerate().rev().find_map(|(size, searcher)| Some((size, searcher.get()?)))
    }

    pub fn bytes_held(&self) -> u64 {
        self.0.iter().filter_map(Lazy::get).map(Searcher::bytes_held).sum()
    }

    pub fn nodes(&self) -> u64 {
        self.0.iter().filter_map(Lazy::get).map(|searcher| searcher.nodes.load(Relaxed)).sum()
    }

    /// Makes tables that are worth reading without a search.
    pub fn make_fair(&self, puzzle: &Puzzle, control: Control) -> Result<(), Error> {
        const FAIR: usize = 2;
        self.0[FAIR].get_or_make(control, || searcher(puzzle, FAIR, control)).map(drop)
    }

    /// `shelf` is told once tables are being made.
    pub fn solve(
        &self,
        puzzle: &Puzzle,
        shelf: Option<&Shelf>,
        board: &Board,
        budget: &mut Budget,
    ) -> Result<Outcome, Error> {
        let mut size = self.best().map_or(0, |(size, _)| size);
        let mut at_least = budget.control.at_least;
        loop {
            let (_, most_nodes) = SIZES[size];
            // The first size takes no time to make, and solves an easy board under any limit.
            let control = if size == 0 { Control::default() } else { budget.control };
            let made = self.0[size].get_or_make(control, || {
                let searcher = searcher(puzzle, size, control)?;
                if let (1, Some(shelf)) = (size, shelf) {
                    shelf.tell(Notice::OnTheSpot(puzzle));
                }
                Ok(searcher)
            });
            let (searcher, most_nodes) = match (made, self.best()) {
                (Ok(searcher), _) if searcher.needs_no_tables() => (searcher, u64::MAX),
                (Ok(searcher), _) => (searcher, most_nodes),
                (Err(Error::Cancelled), _) => return Ok(Outcome::stopped(at_least)),
                // Smaller tables are slower, and no less right.
                (
                    Err(Error::Memory { .. } | Error::Io { .. } | Error::TooDeep { .. }),
                    Some((_, searcher)),
                ) => (searcher, u64::MAX),
                (Err(error), _) => return Err(error),
            };
            budget.most_nodes = most_nodes;
            let outcome = searcher.solve(board, at_least, budget)?;
            budget.most_nodes = u64::MAX;
            match outcome {
                Outcome::GaveUp { at_least: proved, limit: Limit::Work } => {
                    size += 1;
                    at_least = proved;
                }
                outcome => return Ok(outcome),
            }
        }
    }
}

fn searcher(puzzle: &Puzzle, size: usize, control: Control) -> Result<Searcher, Error> {
    PatternBuilder::within(puzzle, SIZES[size].0).control(control).build().map(Searcher::new)
}
