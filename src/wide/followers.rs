//! Which moves are worth making after which, by pairs.
//!
//! The compact search has an automaton that looks at longer sequences. That would take too long to
//! make for thousands of moves, so here a move's pairs are worked out only when it is first made.

use std::sync::OnceLock;

use crate::puzzle::{Metric, Move, Puzzle};

/// What one move is to the move before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sequel {
    Useful,
    /// The two commute, and the other order comes first among the moves.
    OutOfOrder,
    /// One move or none would do what the two do.
    Wasteful,
}

pub(crate) struct Followers {
    puzzle: Puzzle,
    /// For each turn, what each next turn is to it.
    sequels: Vec<OnceLock<Vec<Sequel>>>,
}

impl Followers {
    pub fn new(puzzle: &Puzzle) -> Self {
        Self { puzzle: puzzle.clone(), sequels: vec![OnceLock::new(); puzzle.rules().len()] }
    }

    /// Judges each move that may be made after `last`. Any move is useful as the first.
    #[inline]
    pub fn after(&self, last: Option<Move>) -> impl Fn(Move) -> Sequel {
        let moves = self.puzzle.move_set();
        let turns = last.and_then(|last| {
            Some(self.sequels.get(last.index())?.get_or_init(|| self.of_turn(last)))
        });
        let direction = last.and_then(|last| moves.slide(last)).map(|slide| slide.direction);
        let has_pushes = self.puzzle.metric() == Metric::Multi;
        move |next| match (turns, direction.zip(moves.slide(next))) {
            (Some(sequels), _) => sequels[next.index()],
            (_, Some((last, next)))
                if next.direction == last.opposite() || has_pushes && next.direction == last =>
            {
                Sequel::Wasteful
            }
            _ => Sequel::Useful,
        }
    }

    fn of_turn(&self, last: Move) -> Vec<Sequel> {
        let moves = self.puzzle.move_set();
        let first = moves.effect(last);
        let sequel = |next: Move| {
            let second = moves.effect(next);
            let both = first.then(&second);
            if both.is_identity() || moves.with_effect(0, &both).is_some() {
                Sequel::Wasteful
            } else if next.index() < last.index() && first.commutes_with(&second) {
                Sequel::OutOfOrder
            } else {
                Sequel::Useful
            }
        };
        moves.all().map(sequel).collect()
    }
}
