//! A puzzle's cells, and their stickers.
//!
//! A cell whose piece can lie in `n` ways has `n` stickers. So one number says both where a piece is
//! and how it is twisted, and a move is no more than a permutation of the stickers.

use std::ops::Range;

use super::cell_set::{CellSet, MAX_CELLS};
use super::orbit::Orbit;
use super::permutation::{Permutation, Sticker};

/// The most stickers that a puzzle may have.
pub(crate) const MAX_STICKERS: usize = 2000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Cells {
    /// For each cell, the number of ways that a piece can lie on it.
    twists: Vec<u8>,
    first_sticker: Vec<Sticker>,
    /// For each sticker, its cell and its twist.
    stickers: Vec<(u16, u8)>,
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
            first_sticker.push(stickers.len() as Sticker);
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
    pub fn sticker(&self, cell: usize, twist: usize) -> Sticker {
        self.first_sticker[cell] + (twist % usize::from(self.twists[cell])) as Sticker
    }

    #[inline(always)]
    pub fn first_sticker(&self, cell: usize) -> Sticker {
        self.first_sticker[cell]
    }

    #[inline(always)]
    pub fn cell_of(&self, sticker: Sticker) -> usize {
        usize::from(self.stickers[usize::from(sticker)].0)
    }

    #[inline(always)]
    pub fn twist_of(&self, sticker: Sticker) -> usize {
        usize::from(self.stickers[usize::from(sticker)].1)
    }

    /// The sticker `by` further round the same cell.
    pub fn turned(&self, sticker: Sticker, by: usize) -> Sticker {
        self.sticker(self.cell_of(sticker), self.twist_of(sticker) + by)
    }

    pub fn stickers(&self) -> Range<Sticker> {
        0..self.stickers.len() as Sticker
    }

    /// Whether it takes an odd number of swaps to bring each cell of a set to the cell of its `image`.
    pub fn is_odd(&self, mut set: CellSet, image: impl Fn(usize) -> Sticker) -> bool {
        let mut is_odd = false;
        while let Some(mut cell) = set.first() {
            // A cycle takes one swap fewer than it has cells.
            is_odd = !is_odd;
            while set.contains(cell) {
                set.remove(cell);
                cell = self.cell_of(image(cell));
                is_odd = !is_odd;
            }
        }
        is_odd
    }

    /// The same, for what a permutation does to a set of cells that it keeps together.
    pub fn is_odd_on(&self, set: CellSet, permutation: &Permutation) -> bool {
        self.is_odd(set, |cell| permutation.source(self.first_sticker(cell)))
    }

    /// The function that takes the stickers of some `base` positions to those of others.
    pub fn element(&self, base: &[Sticker], positions: &[Sticker]) -> Permutation {
        let mut images = vec![0; self.sticker_count()];
        for (piece, &ways) in self.twists.iter().enumerate() {
            for by in 0..ways.into() {
                images[usize::from(self.turned(base[piece], by))] =
                    self.turned(positions[piece], by);
            }
        }
        Permutation::from_sources(images).expect("each piece is on a cell of its own")
    }

    /// The move that brings each cell the piece of its source, twisted by its turn.
    pub fn permutation(&self, sources: &[usize], turns: &[u8]) -> Result<Permutation, String> {
        if sources.len() != self.len()
            || Permutation::from_sources(sources.iter().copied()).is_none()
        {
            return Err("it does not take a piece from each cell once".to_owned());
        }
        let mut stickers = Vec::new();
        for (cell, (&source, &ways)) in sources.iter().zip(&self.twists).enumerate() {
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
        Ok(Permutation::from_sources(stickers).expect("each cell's stickers are taken once"))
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
    ) -> impl Iterator<Item = (usize, u8)> + 'a {
        self.first_sticker.iter().zip(&self.twists).map(|(&first, &ways)| {
            let (source, back) = self.stickers[usize::from(permutation.source(first))];
            (source.into(), if back == 0 { 0 } else { ways - back })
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
