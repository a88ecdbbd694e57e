//! The solutions of many boards, in one buffer.

use crate::outcome::Outcome;
use crate::puzzle::Move;

/// The solutions of many boards, from [`Table::solve_many`](crate::Table::solve_many) or
/// [`Oracle::solve_many`](crate::Oracle::solve_many). Use it again to save allocating.
#[derive(Clone, Debug, Default)]
pub struct Solutions {
    pub(super) moves: Vec<Move>,
    /// For each board, where its moves start in `moves`, and their number.
    pub(super) spans: Vec<Outcome<(usize, usize)>>,
}

impl Solutions {
    /// Each board's shortest solution, in order, or `None` if none was found.
    pub fn iter(&self) -> impl Iterator<Item = Option<&[Move]>> {
        self.outcomes().map(Outcome::solved)
    }

    /// What became of each board, in order. A complete table gives every unsolvable one the
    /// reason [`Unreached`](crate::Unsolvable::Unreached).
    #[inline]
    pub fn outcomes(&self) -> impl Iterator<Item = Outcome<&[Move]>> {
        self.spans
            .iter()
            .map(|span| span.clone().map(|(start, length)| &self.moves[start..start + length]))
    }

    pub(crate) fn clear(&mut self) {
        self.moves.clear();
        self.spans.clear();
    }

    pub(crate) fn push(&mut self, outcome: Outcome) {
        self.spans.push(outcome.map(|moves| {
            self.moves.extend(&moves);
            (self.moves.len() - moves.len(), moves.len())
        }));
    }

    /// Gives up on the solutions that have more moves than this.
    pub(crate) fn bound(&mut self, most: usize) {
        for span in &mut self.spans {
            if matches!(*span, Outcome::Solved((_, length)) if length > most) {
                *span = Outcome::deeper_than(most);
            }
        }
    }
}
