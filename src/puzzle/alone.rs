//! How far each piece would be from home if no other were in its way.
//!
//! The textbook's Manhattan distance, and the bound of a beam, are both made of this.

use std::collections::VecDeque;

use super::model::Puzzle;

impl Puzzle {
    /// For each sticker, the fewest moves that take this piece from it to where it looks at home.
    /// It is 0 where none do, and for a blank.
    pub(crate) fn distances_alone(&self, piece: usize) -> [u8; 256] {
        let stickers = 0..self.data().cells.sticker_count() as u8;
        let is_blank = self.data().blank() >> piece & 1 == 1;
        let mut waiting = VecDeque::from_iter(
            stickers.filter(|&sticker| is_blank || self.looks_home(piece, sticker)),
        );
        let mut distances = [None; 256];
        waiting.iter().for_each(|&home| distances[usize::from(home)] = Some(0));
        while let Some(sticker) = waiting.pop_front() {
            let farther = distances[usize::from(sticker)].map(|distance| distance + 1);
            for before in self.rules().iter().map(|rule| rule.permutation.source(sticker)) {
                if distances[usize::from(before)].is_none() {
                    distances[usize::from(before)] = farther;
                    waiting.push_back(before);
                }
            }
        }
        distances.map(Option::unwrap_or_default)
    }

    /// For each move, the cells that it changes.
    pub(crate) fn supports(&self) -> impl Iterator<Item = u64> {
        self.rules().iter().map(|rule| self.data().cells.support(&rule.permutation))
    }

    /// The most tiles that one move shifts, or 1. A sum of distances over this is a lower bound.
    pub(crate) fn most_shifted(&self) -> usize {
        let most = self.supports().map(u64::count_ones).max().unwrap_or(0) as usize;
        most.saturating_sub(usize::from(self.slides())).max(1)
    }
}
