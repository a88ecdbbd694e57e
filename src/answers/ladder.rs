//! Pattern tables made on the spot: none at first, and larger ones as the searches prove long.

use std::sync::atomic::Ordering::Relaxed;

use super::lazy::Lazy;
use super::shelf::{Notice, Shelf};
use crate::error::Error;
use crate::generate::PatternBuilder;
use crate::outcome::{Limit, Outcome};
use crate::progress::Control;
use crate::puzzle::{Board, Puzzle};
use crate::search::{Allowance, Searcher};

/// Each rung's size, and the nodes that its searches may take in all: about as much time as
/// building the next takes.
const RUNGS: [(u64, u64); 4] =
    [(0, 100_000), (200_000, 1_000_000), (4_000_000, 15_000_000), (64_000_000, u64::MAX)];

#[derive(Default)]
pub(super) struct Ladder([Lazy<Searcher>; RUNGS.len()]);

impl Ladder {
    /// The searcher with the largest tables so far, and its rung.
    pub fn best(&self) -> Option<(usize, &Searcher)> {
        self.0.iter().enumerate().rev().find_map(|(rung, searcher)| Some((rung, searcher.get()?)))
    }

    pub fn bytes_held(&self) -> u64 {
        self.0
            .iter()
            .filter_map(Lazy::get)
            .map(|searcher| searcher.patterns().pages.storage.bytes_held())
            .sum()
    }

    pub fn nodes(&self) -> u64 {
        self.0.iter().filter_map(Lazy::get).map(|searcher| searcher.nodes.load(Relaxed)).sum()
    }

    pub fn solve(
        &self,
        puzzle: &Puzzle,
        shelf: &Shelf,
        board: &Board,
        allowance: &mut Allowance,
    ) -> Result<Outcome, Error> {
        let (mut rung, mut at_least) = (self.best().map_or(0, |(rung, _)| rung), 0);
        loop {
            let (bytes, most_nodes) = RUNGS[rung];
            // The first rung takes no time to make, and solves an easy board under any limit.
            let control = if rung == 0 { Control::default() } else { allowance.control };
            let made = self.0[rung].get_or_make(control, || {
                let patterns = PatternBuilder::within(puzzle, bytes).control(control).build()?;
                if rung == 1 {
                    shelf.tell(Notice::OnTheSpot(puzzle));
                }
                Ok(Searcher::new(patterns))
            });
            let (searcher, most_nodes) = match (made, self.best()) {
                (Ok(searcher), _) => (searcher, most_nodes),
                (Err(Error::Cancelled), _) => return Ok(Outcome::stopped(at_least)),
                // Smaller tables are slower, and no less right.
                (
                    Err(Error::Memory { .. } | Error::Io { .. } | Error::TooDeep { .. }),
                    Some((_, searcher)),
                ) => (searcher, u64::MAX),
                (Err(error), _) => return Err(error),
            };
            allowance.most_nodes = most_nodes;
            let outcome = searcher.solve(board, at_least, allowance)?;
            allowance.most_nodes = u64::MAX;
            match outcome {
                Outcome::GaveUp { at_least: proved, limit: Limit::Work } => {
                    (rung, at_least) = (rung + 1, proved);
                }
                outcome => return Ok(outcome),
            }
        }
    }
}
