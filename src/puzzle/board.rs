//! Boards and moves. They mean nothing without their puzzle.

use crate::group::MAX_CELLS;

/// Fills a board past its last cell, and marks a word that is no tile.
pub(crate) const NO_FACE: u8 = 0xff;

/// The tiles on a puzzle's cells. Its [`Puzzle`](crate::Puzzle) reads, prints and moves it.
///
/// A board belongs to every puzzle that has the same tiles, whatever its goal and moves; any other
/// refuses it. Boards are ordered cell by cell, with numbered tiles in the order of their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(align(8))]
pub struct Board {
    /// For each cell, its tile and twist.
    pub(crate) faces: [u8; MAX_CELLS],
    /// Stands for the set of tiles. A puzzle gives its own only to boards that hold just those.
    pub(crate) fingerprint: u64,
}

impl Board {
    /// The first cell that shows `face`.
    #[inline]
    pub(crate) fn cell_of(&self, face: u8) -> usize {
        position_of(&self.faces, face)
    }
}

/// Where `byte` first is, or 0. Sixteen are tried without a branch: searches ask at every move.
#[inline(always)]
pub(crate) fn position_of<const N: usize>(bytes: &[u8; N], byte: u8) -> usize {
    const ONES: u128 = u128::MAX / 255;
    for (at, &sixteen) in bytes.as_chunks::<16>().0.iter().enumerate() {
        let differences = u128::from_le_bytes(sixteen) ^ (ONES * u128::from(byte));
        let zero_bytes = differences.wrapping_sub(ONES) & !differences & (ONES << 7);
        if zero_bytes != 0 {
            return 16 * at + (zero_bytes.trailing_zeros() / 8) as usize;
        }
    }
    0
}

/// One of a puzzle's moves. [`Puzzle::move_names`](crate::Puzzle::move_names) names a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(u32);

impl Move {
    /// The move's place in [`Puzzle::moves`](crate::Puzzle::moves).
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The move that has this [`index`](Self::index).
    #[inline]
    pub(crate) fn numbered(index: impl Into<usize>) -> Self {
        Self(index.into() as u32)
    }
}
