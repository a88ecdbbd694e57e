//! Scores boards for a beam. A score may overestimate, so it proves nothing; but it tells boards
//! apart far better than a bound does.

use super::moves::Moves;
use super::slides::Slides;
use super::sums::{Known, Sums};
use crate::compact::{BytePositions, COMPACT_CELLS, Compact};
use crate::error::Error;
use crate::progress::Control;

pub(super) enum Guide {
    Slides(Box<Slides>),
    Sums(Box<Sums>),
}

/// A board whose children are being scored.
pub(super) struct Parent<'a> {
    positions: &'a BytePositions,
    piece_on: [u8; COMPACT_CELLS],
    known: Known,
}

impl Guide {
    pub fn new(puzzle: &Compact, moves: &Moves, control: Control) -> Result<Self, Error> {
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
    pub fn at_least(&self, moves: &Moves, positions: &BytePositions) -> usize {
        match self {
            Self::Slides(_) => moves.at_least(positions),
            Self::Sums(sums) => moves.at_least(positions).max(sums.farthest(positions)),
        }
    }

    pub fn score(&self, moves: &Moves, positions: &BytePositions) -> i32 {
        match self {
            Self::Slides(slides) => slides.score(&Parent::new(moves, positions).piece_on),
            Self::Sums(sums) => sums.score(positions),
        }
    }

    /// What a move adds to the score. Only the pieces on `support` have changed.
    #[inline(always)]
    pub fn change(&self, parent: &mut Parent, child: &BytePositions, support: u64) -> i32 {
        let Parent { positions, piece_on, known } = parent;
        match self {
            Self::Slides(slides) => slides.change(piece_on, child, support),
            Self::Sums(sums) => sums.change(positions, piece_on, known, child, support),
        }
    }
}

impl<'a> Parent<'a> {
    #[inline(always)]
    pub fn new(moves: &Moves, positions: &'a BytePositions) -> Self {
        let mut piece_on = [0; COMPACT_CELLS];
        for (piece, &sticker) in (0..).zip(&positions[..moves.pieces]) {
            piece_on[usize::from(moves.cell_of[usize::from(sticker)]) % COMPACT_CELLS] = piece;
        }
        Self { positions, piece_on, known: Known::nothing() }
    }
}
