//! What all the threads of a search read.

use super::automaton::Automaton;
use super::views::Views;
use crate::simd::Renaming;
use crate::table::{Code, Entries, Pattern};

/// What no thread changes during one round.
pub(super) struct Round<'a> {
    pub patterns: &'a [Pattern<'a>],
    pub entries: Entries<'a>,
    pub code: Code,
    pub views: &'a Views,
    pub automaton: &'a Automaton,
    pub renamings: &'a [Renaming],
    /// The lanes that the puzzle's stickers fill.
    pub lanes: usize,
    /// For each piece and sticker, whether the piece looks as the goal does there.
    pub looks_home: &'a [[bool; 256]],
    pub bound: usize,
}

impl Round<'_> {
    #[inline(always)]
    pub fn is_solved(&self, spots: &[u8]) -> bool {
        self.looks_home.iter().zip(spots).all(|(looks_home, &spot)| looks_home[usize::from(spot)])
    }
}
