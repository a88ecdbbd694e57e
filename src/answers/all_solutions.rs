//! Lists or counts all the shortest solutions of a board, by whichever tables its oracle has.

use std::ops::ControlFlow;

use super::oracle::{Oracle, unless_stopped};
use crate::error::Error;
use crate::outcome::Outcome;
use crate::progress::Control;
use crate::puzzle::{Board, Move};
use crate::search::Budget;

impl Oracle {
    /// Visits every shortest solution, in order, until `visit` breaks.
    pub fn each_solution(
        &self,
        board: &Board,
        control: Control,
        mut visit: impl FnMut(&[Move]) -> ControlFlow<()>,
    ) -> Result<Outcome<()>, Error> {
        let budget = &Budget::starting_now(control.shortest());
        self.solve(board, budget.control)?
            .and_then(|first| self.each_of_length(board, first.len(), budget, &mut visit))
    }

    /// The first shortest solution, and how many there are. A complete table can count far more
    /// of them than could be listed; a search counts them one by one.
    pub fn count(
        &self,
        board: &Board,
        control: Control,
    ) -> Result<Outcome<(Vec<Move>, u128)>, Error> {
        let budget = &Budget::starting_now(control.shortest());
        self.solve(board, budget.control)?.and_then(|first| {
            if let Some(table) = self.tables.at_hand()?
                && self.puzzle().has_one_ending()
            {
                let counted = table.count_solutions(board, first.len(), budget.control);
                return Ok(unless_stopped(counted, first.len())?.map(|count| (first, count)));
            }
            let mut count = 0;
            let listed = self.each_of_length(board, first.len(), budget, &mut |_| {
                count += 1;
                ControlFlow::Continue(())
            });
            Ok(listed?.map(|()| (first, count)))
        })
    }

    fn each_of_length(
        &self,
        board: &Board,
        length: usize,
        budget: &Budget,
        visit: &mut dyn FnMut(&[Move]) -> ControlFlow<()>,
    ) -> Result<Outcome<()>, Error> {
        let by_distances = |visit| {
            let listed =
                self.listing(budget.control).each(board, self.puzzle().endings(), length, visit);
            unless_stopped(listed.map(drop), length)
        };
        if !self.puzzle().has_one_ending() {
            return by_distances(visit);
        } else if let Some(table) = self.tables.at_hand()? {
            return unless_stopped(
                table.each_solution(board, length, budget.control, visit),
                length,
            );
        }
        let searcher = self.tables.searcher()?.or_else(|| Some(self.growing.best()?.1));
        let Some(searcher) = searcher.filter(|searcher| searcher.can_list()) else {
            return by_distances(visit);
        };
        let is_whole = searcher.each_solution(board, length, budget, visit)?;
        Ok(if is_whole { Outcome::Solved(()) } else { Outcome::stopped(length) })
    }
}
