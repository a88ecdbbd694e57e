//! How far each piece would be from home if no other were in its way.
//!
//! The textbook's Manhattan distance, and the bound of a beam, are both made of this.

use super::model::Puzzle;
use crate::group::{CellSet, Orbit};

impl Puzzle {
    /// For each sticker, the fewest moves that take this piece from it to where it looks at home.
    /// It is 0 where none do, and for a blank.
    pub(crate) fn distances_alone(&self, piece: usize) -> [u8; 256] {
        let stickers = 0..self.data().cells.sticker_count() as u8;
        let is_blank = self.data().blank_cell == Some(piece as u8);
        let homes = stickers.filter(|&sticker| is_blank || self.looks_home(piece, sticker));
        let sources =
            |&sticker: &u8| self.rules().iter().map(move |rule| rule.permutation.source(sticker));
        let orbit = Orbit::of(homes, usize::MAX, sources);
        std::array::from_fn(|sticker| orbit.distance(&(sticker as u8)).unwrap_or(0) as u8)
    }

    /// For each move, the cells that it changes.
    pub(crate) fn supports(&self) -> impl Iterator<Item = CellSet> {
        self.rules().iter().map(|rule| self.data().cells.support(&rule.permutation))
    }

    /// The most tiles that one move shifts, or 1. A sum of distances over this is a lower bound.
    pub(crate) fn most_shifted(&self) -> usize {
        let most = self.supports().map(|support| support.len()).max().unwrap_or(0);
        most.saturating_sub(usize::from(self.slides())).max(1)
    }
}
