//! Permutations of a board's cells.

use std::array;

use super::MAX_CELLS;

/// For each cell, the cell whose tile arrives there. Cells past a puzzle's last stay put.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Permutation([u8; MAX_CELLS]);

impl Permutation {
    pub const IDENTITY: Self = Self([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);

    /// `None` unless `sources` holds each of `0..sources.len()` once.
    pub fn from_sources(sources: &[u8]) -> Option<Self> {
        let mut all = Self::IDENTITY.0;
        all.get_mut(..sources.len())?.copy_from_slice(sources);
        Self::IDENTITY.0.iter().all(|cell| all.contains(cell)).then_some(Self(all))
    }

    /// Carries the tile on each of these distinct cells to the next, and the last to the first.
    pub fn cycle(cells: &[usize]) -> Self {
        let mut sources = Self::IDENTITY.0;
        for (at, &from) in cells.iter().enumerate() {
            sources[cells[(at + 1) % cells.len()]] = from as u8;
        }
        Self(sources)
    }

    /// Reverses the first `count` cells.
    pub fn reversal(count: usize) -> Self {
        let mut sources = Self::IDENTITY.0;
        sources[..count].reverse();
        Self(sources)
    }

    pub fn sources(&self) -> &[u8; MAX_CELLS] {
        &self.0
    }

    /// The cell that the tile on `cell` goes to.
    pub fn destination(&self, cell: u8) -> u8 {
        self.inverse().0[usize::from(cell)]
    }

    #[inline]
    pub fn apply(&self, tiles: &[u8; MAX_CELLS]) -> [u8; MAX_CELLS] {
        array::from_fn(|cell| tiles[usize::from(self.0[cell]) % MAX_CELLS])
    }

    pub fn then(&self, next: &Self) -> Self {
        Self(next.apply(&self.0))
    }

    pub fn inverse(&self) -> Self {
        let mut inverse = [0; MAX_CELLS];
        for (cell, &source) in self.0.iter().enumerate() {
            inverse[usize::from(source)] = cell as u8;
        }
        Self(inverse)
    }

    /// Once, twice, and so on, stopping short of the identity.
    pub fn powers(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |power| Some(power.then(&self)))
            .take_while(|power| *power != Self::IDENTITY)
    }

    pub fn is_odd(&self) -> bool {
        is_odd(&self.0)
    }
}

/// Whether an ordering of distinct numbers below 16 has an odd number of inversions.
#[inline]
pub(crate) fn is_odd(order: &[u8; MAX_CELLS]) -> bool {
    let (mut seen, mut inversions) = (0u32, 0u32);
    for &number in order {
        // Only the parity of all the set bits matters, so they can be folded with XOR.
        inversions ^= seen >> number;
        seen |= 1 << number;
    }
    inversions.count_ones() % 2 == 1
}
