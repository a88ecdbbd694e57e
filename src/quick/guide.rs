//! Scores boards for a beam. A score may overestimate, so it proves nothing; but it tells boards
//! apart far better than a bound does.

use super::moves::Moves;
use super::slides::Slides;
use super::sums::{Known, Sums};
use crate::error::Error;
use crate::group::{MAX_CELLS, Positions};
use crate::progress::Control;
use crate::puzzle::Puzzle;

pub(super) enum Guide {
    Slides(Box<Slides>),
    Sums(Box<Sums>),
}

/// A board whose children are being scored.
pub(super) struct Parent<'a> {
    positions: &'a Positions,
    piece_on: [u8; MAX_CELLS],
    known: Known,
}

impl Guide {
    pub fn new(puzzle: &Puzzle, moves: &Moves, control: Control) -> Result<Self, Error> {
        Ok(if puzzle.slides() {
            Self::Slides(Box::new(Slides::new(puzzle)))
        } else {
            Self::Sums(Box::new(Sums::new(puzzle, moves, control)?))
        })
    }

    pub fn bytes_held(&self) -> u64 {
        match self {
            Self::Slides(slides) => size_of_val(&**slides) as u64,
            Self::Sums(sums) => sums.bytes_held(),
        }
    }

    /// A true lower bound.
    pub fn at_least(&self, moves: &Moves, positions: &Positions) -> usize {
        match self {
            Self::Slides(_) => moves.at_least(positions),
            Self::Sums(sums) => moves.at_least(positions).max(sums.farthest(positions)),
        }
    }

    pub fn score(&self, moves: &Moves, positions: &Positions) -> i32 {
        match self {
            Self::Slides(slides) => slides.score(&Parent::new(moves, positions).piece_on),
            Self::Sums(sums) => sums.score(positions),
        }
    }

    /// What a move adds to the score. Only the pieces on `support` have changed.
    #[inline(always)]
    pub fn change(&self, parent: &mut Parent, child: &Positions, support: u64) -> i32 {
        let Parent { positions, piece_on, known } = parent;
        match self {
            Self::Slides(slides) => slides.change(piece_on, child, support),
            Self::Sums(sums) => sums.change(positions, piece_on, known, child, support),
        }
    }
}

impl<'a> Parent<'a> {
    #[inline(always)]
    pub fn new(moves: &Moves, positions: &'a Positions) -> Self {
        let mut piece_on = [0; MAX_CELLS];
        for (piece, &sticker) in (0..).zip(&positions[..moves.pieces]) {
            piece_on[usize::from(moves.cell_of[usize::from(sticker)]) % MAX_CELLS] = piece;
        }
        Self { positions, piece_on, known: Known::nothing() }
    }
}
