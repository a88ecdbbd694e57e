//! Lists the solutions of one length, which need not be the shortest.

use std::ops::ControlFlow;

use crate::error::Error;
use crate::group::Permutation;
use crate::outcome::{Limit, Outcome};
use crate::progress::Control;
use crate::puzzle::{Board, Move, Puzzle};

/// A walk down every move after which the oracle still has a solution within the moves left.
///
/// A solution meets no board twice, ends when it first reaches the goal, and has no two or three
/// moves in a row that fewer would replace.
pub(super) struct Listing<'a> {
    puzzle: &'a Puzzle,
    solve: Box<Solve<'a>>,
    control: Control<'a>,
    /// Whether solutions that differ only in the order of moves that commute are one.
    pub merges_orders: bool,
}

/// Gives a shortest way from a board to any of some endings.
type Solve<'a> = dyn Fn(&Board, &[Board], Control) -> Result<Outcome<Vec<Move>>, Error> + 'a;

pub(super) type Visit<'a> = &'a mut dyn FnMut(&[Move]) -> ControlFlow<()>;

impl<'a> Listing<'a> {
    pub fn new(puzzle: &'a Puzzle, solve: Box<Solve<'a>>, control: Control<'a>) -> Self {
        Self { puzzle, solve, control: control.proved(0), merges_orders: false }
    }

    /// Visits the ways of just this length to any ending, in order. It is cancelled if the control stops.
    pub fn each(
        &self,
        board: &Board,
        endings: &[Board],
        length: usize,
        visit: Visit,
    ) -> Result<ControlFlow<()>, Error> {
        let puzzle = self.puzzle;
        let mut boards = vec![board.clone()];
        let mut moves = Vec::new();
        // The moves that are still to be tried from each board of the path.
        let mut untried = Vec::new();
        while let Some(here) = boards.last().cloned() {
            if untried.len() < boards.len() {
                self.control.go_on()?;
                let left = length - moves.len();
                let distance = match (self.solve)(&here, endings, self.control.max_depth(left))? {
                    Outcome::GaveUp { limit: Limit::Cancelled, .. } => {
                        return Err(Error::Cancelled);
                    }
                    outcome => outcome.solved().map(|rest| rest.len()),
                };
                if distance == Some(0) && left == 0 && visit(&moves).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
                let goes_on = distance.is_some_and(|distance| distance > 0);
                untried.push(puzzle.legal_moves(&here).take(if goes_on { usize::MAX } else { 0 }));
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
        let puzzle = self.puzzle;
        let effect = |step: &Move| &puzzle.rules()[step.index()].permutation;
        let commutes = |earlier: &&Move| effect(earlier).commutes_with(effect(&step));
        !puzzle.slides()
            && before
                .iter()
                .rev()
                .take_while(commutes)
                .any(|earlier| earlier.index() > step.index())
    }

    /// Whether fewer moves would do what this one does with the one or two before it.
    fn is_wasteful(&self, before: &[Move], step: Move) -> bool {
        let moves = self.puzzle.move_set();
        let needs_one_at_most = |blank: usize, effect: &Permutation| {
            effect.is_identity() || moves.with_effect(blank, effect).is_some()
        };
        let needs_two_at_most = |blank: usize, effect: &Permutation| {
            moves.legal(blank).map(Move::numbered).any(|first| {
                needs_one_at_most(
                    moves.blank_cells(first)[1],
                    &moves.effect(first).inverse().then(effect),
                )
            })
        };
        let mut effect = moves.effect(step).into_owned();
        before.iter().rev().zip(2..=3).any(|(&earlier, length)| {
            let [blank, _] = moves.blank_cells(earlier);
            effect = moves.effect(earlier).then(&effect);
            needs_one_at_most(blank, &effect) || length == 3 && needs_two_at_most(blank, &effect)
        })
    }
}
