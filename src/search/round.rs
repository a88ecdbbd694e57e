//! What all the threads of a search read.

use super::automaton::Automaton;
use super::bounds::Bounds;
use crate::simd::Renaming;

/// One round of IDA*: a depth-first search under one limit. No thread changes this.
pub(super) struct Round<'a> {
    pub bounds: &'a Bounds,
    pub automaton: &'a Automaton,
    pub renamings: &'a [Renaming],
    /// The lanes that the puzzle's stickers fill.
    pub lanes: usize,
    /// For each piece and sticker, whether the piece looks as the goal does there.
    pub looks_home: &'a [[bool; 256]],
    /// The most moves that a solution may have.
    pub limit: usize,
}

impl Round<'_> {
    #[inline(always)]
    pub fn is_solved(&self, positions: &[u8]) -> bool {
        self.looks_home
            .iter()
            .zip(positions)
            .all(|(looks_home, &position)| looks_home[usize::from(position)])
    }
}
