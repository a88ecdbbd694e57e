//! How a search ends, whichever search it is.

use crate::puzzle::{Move, Unsolvable};

/// The answer for one board, or for one state of a [`Problem`](crate::problem::Problem).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome<T = Vec<Move>> {
    /// A solution, or what was asked about the solutions. From an [`Oracle`](crate::Oracle) it is
    /// a shortest one; from a textbook search, it is as good as the method promises.
    Solved(T),
    /// A solution that may not be the shortest.
    Unproved {
        /// The best that was found.
        best: T,
        /// No solution is shorter than this.
        at_least: usize,
    },
    /// There is none.
    Unsolvable(Unsolvable),
    /// The search stopped early, with no solution.
    GaveUp {
        /// No solution is shorter than this.
        at_least: usize,
        /// What stopped it.
        limit: Limit,
    },
}

/// What stopped a search early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// The most moves that a solution may have.
    Depth,
    /// The most operations or nodes.
    Work,
    /// The most memory, or all that is free.
    Memory,
    /// It was cancelled, or its time ran out.
    Cancelled,
}

impl<T> Outcome<T> {
    /// Changes what a solution carries.
    #[inline]
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Outcome<U> {
        match self {
            Self::Solved(found) => Outcome::Solved(change(found)),
            Self::Unproved { best, at_least } => Outcome::Unproved { best: change(best), at_least },
            Self::Unsolvable(reason) => Outcome::Unsolvable(reason),
            Self::GaveUp { at_least, limit } => Outcome::GaveUp { at_least, limit },
        }
    }

    /// [`map`](Self::map), for a change that can fail.
    pub fn try_map<U, E>(self, change: impl FnOnce(T) -> Result<U, E>) -> Result<Outcome<U>, E> {
        match self {
            Self::Unproved { best, at_least } => {
                Ok(Outcome::Unproved { best: change(best)?, at_least })
            }
            other => other.and_then(|found| change(found).map(Outcome::Solved)),
        }
    }

    /// The same, with what it carries borrowed.
    pub fn as_ref(&self) -> Outcome<&T> {
        match *self {
            Self::Solved(ref found) => Outcome::Solved(found),
            Self::Unproved { ref best, at_least } => Outcome::Unproved { best, at_least },
            Self::Unsolvable(ref reason) => Outcome::Unsolvable(reason.clone()),
            Self::GaveUp { at_least, limit } => Outcome::GaveUp { at_least, limit },
        }
    }

    /// Goes on from a shortest solution. Without one there is nothing to go on from.
    pub(crate) fn and_then<U, E>(
        self,
        next: impl FnOnce(T) -> Result<Outcome<U>, E>,
    ) -> Result<Outcome<U>, E> {
        match self {
            Self::Solved(found) => next(found),
            Self::Unproved { at_least, .. } => Ok(Outcome::stopped(at_least)),
            Self::Unsolvable(reason) => Ok(Outcome::Unsolvable(reason)),
            Self::GaveUp { at_least, limit } => Ok(Outcome::GaveUp { at_least, limit }),
        }
    }

    /// A solution, which is proved shortest if it meets its bound.
    pub(crate) fn bounded(best: T, at_least: usize, length: impl Fn(&T) -> usize) -> Self {
        if length(&best) <= at_least {
            Self::Solved(best)
        } else {
            Self::Unproved { best, at_least }
        }
    }

    /// What a quick search has found is no answer if it is longer than `most`. The search has then
    /// given up, and its solution comes second.
    pub fn within(self, most: Option<usize>, length: impl Fn(&T) -> usize) -> (Self, Option<T>) {
        let is_too_long = |found: &T| most.is_some_and(|most| length(found) > most);
        let gave_up = |at_least| Self::GaveUp { at_least, limit: Limit::Depth };
        match self {
            Self::Solved(best) if is_too_long(&best) => (gave_up(length(&best)), Some(best)),
            Self::Unproved { best, at_least } if is_too_long(&best) => {
                (gave_up(at_least), Some(best))
            }
            outcome => (outcome, None),
        }
    }

    pub(crate) fn stopped(at_least: usize) -> Self {
        Self::GaveUp { at_least, limit: Limit::Cancelled }
    }

    pub(crate) fn deeper_than(moves: usize) -> Self {
        Self::GaveUp { at_least: moves + 1, limit: Limit::Depth }
    }

    /// What a solution carries, whether or not it is proved shortest.
    #[inline]
    pub fn solved(self) -> Option<T> {
        match self {
            Self::Solved(found) | Self::Unproved { best: found, .. } => Some(found),
            _ => None,
        }
    }

    /// The lower bound that was proved, if the search ended short of a shortest solution.
    pub fn at_least(&self) -> Option<usize> {
        match *self {
            Self::Unproved { at_least, .. } | Self::GaveUp { at_least, .. } => Some(at_least),
            _ => None,
        }
    }

    /// The length that no solution can beat: its bound, or that of a shortest solution.
    pub fn proved_length(&self, length: impl Fn(&T) -> usize) -> usize {
        self.at_least().or_else(|| self.as_ref().solved().map(length)).unwrap_or(0)
    }

    /// `solved`, `unsolvable` or `gave up`.
    pub fn status(&self) -> &'static str {
        match self {
            Self::Solved(_) | Self::Unproved { .. } => "solved",
            Self::Unsolvable(_) => "unsolvable",
            Self::GaveUp { .. } => "gave up",
        }
    }
}
