//! A puzzle's cells, and their stickers.
//!
//! A cell whose piece can lie in `n` ways has `n` stickers. So one byte says both where a piece is
//! and how it is twisted, and a move is no more than a permutation of the stickers.

use super::cell_set::{CellSet, MAX_CELLS};
use super::orbit::Orbit;
use super::permutation::Permutation;

/// A sticker's number fits a byte, with one value left over for "none".
pub(crate) const MAX_STICKERS: usize = 255;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Cells {
    /// For each cell, the number of ways that a piece can lie on it.
    twists: Vec<u8>,
    first_sticker: Vec<u8>,
    /// For each sticker, its cell and its twist.
    stickers: Vec<(u8, u8)>,
}

impl Cells {
    pub fn new(twists: Vec<u8>) -> Result<Self, String> {
        check_cell_count(twists.len())?;
        let count: usize = twists.iter().copied().map(usize::from).sum();
        if count > MAX_STICKERS || twists.contains(&0) {
            return Err(format!(
                "{count} orientations in all, but a puzzle may have {MAX_STICKERS}, and each cell needs at least 1"
            ));
        }
        let mut first_sticker = Vec::new();
        let mut stickers = Vec::new();
        for (cell, &ways) in (0..).zip(&twists) {
            first_sticker.push(stickers.len() as u8);
            stickers.extend((0..ways).map(|twist| (cell, twist)));
        }
        Ok(Self { twists, first_sticker, stickers })
    }

    /// Cells without twists, whose number has been checked.
    pub fn plain(count: usize) -> Self {
        Self::new(vec![1; count]).expect("the caller checked the number of cells")
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.twists.len()
    }

    pub fn sticker_count(&self) -> usize {
        self.stickers.len()
    }

    #[inline(always)]
    pub fn have_twists(&self) -> bool {
        self.stickers.len() > self.twists.len()
    }

    pub fn twists(&self) -> &[u8] {
        &self.twists
    }

    #[inline(always)]
    pub fn sticker(&self, cell: usize, twist: usize) -> u8 {
        self.first_sticker[cell] + (twist % usize::from(self.twists[cell])) as u8
    }

    #[inline(always)]
    pub fn first_sticker(&self, cell: usize) -> u8 {
        self.first_sticker[cell]
    }

    #[inline(always)]
    pub fn cell_of(&self, sticker: u8) -> usize {
        usize::from(self.stickers[usize::from(sticker)].0)
    }

    #[inline(always)]
    pub fn twist_of(&self, sticker: u8) -> usize {
        usize::from(self.stickers[usize::from(sticker)].1)
    }

    /// The sticker `by` further round the same cell.
    pub fn turned(&self, sticker: u8, by: usize) -> u8 {
        self.sticker(self.cell_of(sticker), self.twist_of(sticker) + by)
    }

    /// The move that brings each cell the piece of its source, twisted by its turn.
    pub fn permutation(&self, sources: &[u8], turns: &[u8]) -> Result<Permutation, String> {
        if sources.len() != self.len() || Permutation::from_sources(sources).is_none() {
            return Err("it does not take a piece from each cell once".to_owned());
        }
        let mut stickers = Vec::new();
        for (cell, (&source, &ways)) in sources.iter().zip(&self.twists).enumerate() {
            let source = usize::from(source);
            let turn = turns.get(cell).copied().unwrap_or(0);
            if self.twists[source] != ways {
                let (from, to) = (source + 1, cell + 1);
                return Err(format!(
                    "it joins cells {from} and {to}, whose numbers of orientations differ"
                ));
            } else if turn >= ways {
                return Err(format!(
                    "it twists cell {} by {turn}, but the most there is {}",
                    cell + 1,
                    ways - 1
                ));
            }
            let back = usize::from(ways - turn);
            stickers.extend((0..usize::from(ways)).map(|twist| self.sticker(source, twist + back)));
        }
        Ok(Permutation::from_sources(&stickers).expect("each cell's stickers are taken once"))
    }

    /// The cells whose pieces a permutation moves or twists.
    pub fn support(&self, permutation: &Permutation) -> CellSet {
        let is_changed = |&cell: &usize| {
            permutation.source(self.first_sticker(cell)) != self.first_sticker(cell)
        };
        (0..self.len()).filter(is_changed).collect()
    }

    /// The cell whose piece a permutation brings to this one.
    #[inline]
    pub fn source(&self, permutation: &Permutation, cell: usize) -> usize {
        self.cell_of(permutation.source(self.first_sticker(cell)))
    }

    /// The sets of cells that pieces never leave under these generators, by their first cell.
    pub fn orbits<'a>(
        &self,
        generators: impl Iterator<Item = &'a Permutation> + Clone,
    ) -> Vec<CellSet> {
        let mut orbits = Vec::new();
        let mut left = CellSet::from_iter(0..self.len());
        while let Some(first) = left.first() {
            let sources = |&cell: &usize| {
                generators.clone().map(move |generator| self.source(generator, cell))
            };
            let orbit = Orbit::of([first], left.len(), sources).points().copied().collect();
            orbits.push(orbit);
            left = left - orbit;
        }
        orbits
    }

    /// The reverse of [`permutation`](Self::permutation): each cell's source and turn.
    pub fn sources_and_turns<'a>(
        &'a self,
        permutation: &'a Permutation,
    ) -> impl Iterator<Item = (u8, u8)> + 'a {
        self.first_sticker.iter().zip(&self.twists).map(|(&first, &ways)| {
            let (source, back) = self.stickers[usize::from(permutation.source(first))];
            (source, if back == 0 { 0 } else { ways - back })
        })
    }
}

pub(crate) fn check_cell_count(cells: usize) -> Result<(), String> {
    if (1..=MAX_CELLS).contains(&cells) {
        return Ok(());
    }
    // Callers count with saturation, so the greatest number stands for any that overflowed.
    let cells = if cells == usize::MAX { "too many".to_owned() } else { cells.to_string() };
    Err(format!("{cells} cells, but a puzzle may have 1 to {MAX_CELLS}"))
}
