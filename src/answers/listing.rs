//! Lists the solutions of one length, which need not be the shortest.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::oracle::Oracle;
use crate::error::Error;
use crate::group::Permutation;
use crate::outcome::{Limit, Outcome};
use crate::progress::Control;
use crate::puzzle::{Board, Move};

/// A walk down every move after which the oracle still has a solution within the moves left.
///
/// A solution meets no board twice, ends when it first reaches the goal, and has no two or three
/// moves in a row that fewer would replace.
pub(super) struct Listing<'a> {
    oracle: &'a Oracle,
    control: Control<'a>,
    /// By the blank's cell and an effect, the fewest moves that have it, if two or fewer do.
    short_effects: FxHashMap<(u8, Permutation), usize>,
    /// Whether solutions that differ only in the order of moves that commute are one.
    pub merges_orders: bool,
}

pub(super) type Visit<'a> = &'a mut dyn FnMut(&[Move]) -> ControlFlow<()>;

impl<'a> Listing<'a> {
    pub fn new(oracle: &'a Oracle, control: Control<'a>) -> Self {
        let puzzle = oracle.puzzle();
        let mut short_effects = FxHashMap::default();
        let mut add = |blank: u8, effect: Permutation, moves: usize| {
            let known = short_effects.entry((blank, effect)).or_insert(moves);
            *known = moves.min(*known);
        };
        for first in puzzle.rules() {
            add(first.blank_cell, first.permutation.power(0), 0);
            add(first.blank_cell, first.permutation.clone(), 1);
            let may_follow = |blank: u8| !puzzle.slides() || blank == first.blank_after();
            for second in puzzle.rules().iter().filter(|second| may_follow(second.blank_cell)) {
                add(first.blank_cell, first.permutation.then(&second.permutation), 2);
            }
        }
        Self { oracle, control: control.proved(0), short_effects, merges_orders: false }
    }

    /// Visits the ways of just this length to any ending, in order. It is cancelled if the control stops.
    pub fn each(
        &self,
        board: &Board,
        endings: &[Board],
        length: usize,
        visit: Visit,
    ) -> Result<ControlFlow<()>, Error> {
        let puzzle = self.oracle.puzzle();
        let mut boards = vec![*board];
        let mut moves = Vec::new();
        // The moves that are still to be tried from each board of the path.
        let mut untried = Vec::new();
        while let Some(&here) = boards.last() {
            if untried.len() < boards.len() {
                self.control.go_on()?;
                let left = length - moves.len();
                let distance =
                    match self.oracle.solve_to_any(&here, endings, self.control.max_depth(left))? {
                        Outcome::GaveUp { limit: Limit::Cancelled, .. } => {
                            return Err(Error::Cancelled);
                        }
                        outcome => outcome.solved().map(|rest| rest.len()),
                    };
                if distance == Some(0) && left == 0 && visit(&moves).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
                let goes_on = distance.is_some_and(|distance| distance > 0);
                untried.push(puzzle.moves().take(if goes_on { usize::MAX } else { 0 }));
            }
            let next = untried[moves.len()].find_map(|step| {
                let next = puzzle.apply(&here, step)?;
                let is_needless = boards.contains(&next)
                    || self.is_wasteful(&moves, step)
                    || self.merges_orders && self.is_out_of_order(&moves, step);
                (!is_needless).then_some((step, next))
            });
            if let Some((step, next)) = next {
                moves.push(step);
                boards.push(next);
            } else {
                moves.pop();
                boards.pop();
                untried.pop();
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Whether a move commutes with all those back to one that comes later in the puzzle's list. Of
    /// all the orders of a solution's commuting moves, only the first has no such move.
    fn is_out_of_order(&self, before: &[Move], step: Move) -> bool {
        let puzzle = self.oracle.puzzle();
        let effect = |step: &Move| &puzzle.rules()[step.index()].permutation;
        let commutes = |earlier: &&Move| effect(earlier).commutes_with(effect(&step));
        !puzzle.slides()
            && before
                .iter()
                .rev()
                .take_while(commutes)
                .any(|earlier| earlier.index() > step.index())
    }

    fn is_wasteful(&self, before: &[Move], step: Move) -> bool {
        let rules = self.oracle.puzzle().rules();
        let mut effect = rules[step.index()].permutation.clone();
        before.iter().rev().zip(2..=3).any(|(earlier, moves)| {
            let rule = &rules[earlier.index()];
            effect = rule.permutation.then(&effect);
            self.short_effects
                .get(&(rule.blank_cell, effect.clone()))
                .is_some_and(|&fewest| fewest < moves)
        })
    }
}
