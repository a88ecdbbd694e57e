//! Takes a count's levels from whichever search finds them, and says when to stop.

use std::ops::ControlFlow;

use crate::error::Error;
use crate::outcome::Limit;
use crate::progress::Control;
use crate::puzzle::{Board, Puzzle};

pub(in crate::generate) struct Tally<'a> {
    pub(super) depths: Vec<u64>,
    /// The number of boards that are still to be counted, if that is known.
    left: Option<u64>,
    pub(super) last_depth: usize,
    pub(super) most_antipodes: usize,
    pub(super) antipodes: Vec<Board>,
    visit: &'a mut dyn FnMut(usize, u64) -> ControlFlow<()>,
}

impl<'a> Tally<'a> {
    pub fn new(
        puzzle: &Puzzle,
        most_antipodes: usize,
        control: Control,
        visit: &'a mut dyn FnMut(usize, u64) -> ControlFlow<()>,
    ) -> Self {
        Self {
            depths: Vec::new(),
            left: puzzle.group().few_boards(),
            last_depth: control.max_depth.unwrap_or(usize::MAX),
            most_antipodes,
            antipodes: Vec::new(),
            visit,
        }
    }

    /// Breaks with the limit that has been reached, if any, once no more levels are wanted.
    pub fn add(&mut self, depth: usize, boards: u64) -> ControlFlow<Option<Limit>> {
        if boards == 0 {
            return ControlFlow::Break(None);
        } else if depth == self.depths.len() {
            self.depths.push(boards);
            (self.visit)(depth, boards).map_break(|()| Some(Limit::Cancelled))?;
            self.left = self.left.map(|left| left.saturating_sub(boards));
        }
        match self.left {
            Some(0) => ControlFlow::Break(None),
            _ if depth == self.last_depth => ControlFlow::Break(Some(Limit::Depth)),
            _ => ControlFlow::Continue(()),
        }
    }

    /// Passes on the limit that ended a search. If there was none, it first has `farthest` give up
    /// to so many boards of the last level.
    pub fn end(
        &mut self,
        limit: Option<Limit>,
        farthest: impl FnOnce(usize) -> Result<Vec<Board>, Error>,
    ) -> Result<Option<Limit>, Error> {
        if limit.is_none() && self.most_antipodes > 0 {
            self.antipodes = farthest(self.most_antipodes)?;
            self.antipodes.sort();
        }
        Ok(limit)
    }
}
