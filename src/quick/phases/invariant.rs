//! Something that can be seen on a board, and that every turn changes in its own fixed way.
//!
//! Most are sets of tuples of the goal's stickers. A board shows where it has taken them, and that
//! *image* is all that a phase knows of the board.

use smallvec::SmallVec;

use crate::group::{CellSet, Cells, Sticker};

pub(super) type Image = SmallVec<[Sticker; 32]>;

/// How the stickers of an invariant are grouped. The numbers are those of a table's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Form {
    /// Where each sticker is.
    Tuple = 0,
    /// Where each sticker's piece is, whatever its twist.
    TupleOfCells = 1,
    /// Where the stickers are, whichever is which.
    Set = 2,
    SetOfCells = 3,
    /// Where some pairs of stickers are, whichever pair is which.
    OrderedPairs = 4,
    /// The same, and whichever of a pair is which.
    Pairs = 5,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Invariant {
    /// Whether the pieces of each of these orbits are in an odd order.
    Parities(Vec<CellSet>),
    /// One or more parts. If the images of several depend on one another, there are far fewer of them
    /// together than apart.
    Stickers(Vec<Part>),
}

pub(super) type Part = (Form, Vec<Sticker>);

impl Form {
    pub const ALL: [Self; 6] = [
        Self::Tuple,
        Self::TupleOfCells,
        Self::Set,
        Self::SetOfCells,
        Self::OrderedPairs,
        Self::Pairs,
    ];

    /// The number of stickers that must stay together when an invariant is split.
    pub fn arity(self) -> usize {
        if matches!(self, Self::OrderedPairs | Self::Pairs) { 2 } else { 1 }
    }

    #[inline]
    pub fn place(self, cells: &Cells, sticker: Sticker) -> Sticker {
        match self {
            Self::TupleOfCells | Self::SetOfCells => cells.first_sticker(cells.cell_of(sticker)),
            _ => sticker,
        }
    }

    /// Writes the places of some stickers in the one way that all their equals are written.
    #[inline]
    fn normalise(self, cells: &Cells, image: &mut [Sticker]) {
        image.iter_mut().for_each(|at| *at = self.place(cells, *at));
        match self {
            Self::Tuple | Self::TupleOfCells => {}
            Self::Set | Self::SetOfCells => image.sort_unstable(),
            Self::OrderedPairs | Self::Pairs => {
                let pairs = image.as_chunks_mut::<2>().0;
                if self == Self::Pairs {
                    pairs
                        .iter_mut()
                        .for_each(|pair| *pair = [pair[0].min(pair[1]), pair[0].max(pair[1])]);
                }
                pairs.sort_unstable();
            }
        }
    }
}

impl Invariant {
    /// Its image on a board. `carry` moves stickers to where the board has them.
    #[inline]
    pub fn image(&self, cells: &Cells, carry: impl Fn(&mut [Sticker])) -> Image {
        let mut image = Image::new();
        match self {
            Self::Stickers(parts) => parts.iter().for_each(|(_, own)| image.extend_from_slice(own)),
            Self::Parities(orbits) => image.resize(orbits.len(), 0),
        }
        self.change(cells, &mut image, carry);
        image
    }

    /// Changes an image to what some turns make of it. `carry` moves stickers as those turns do.
    #[inline]
    pub fn change(&self, cells: &Cells, mut image: &mut [Sticker], carry: impl Fn(&mut [Sticker])) {
        match self {
            Self::Stickers(parts) => {
                carry(image);
                for (form, stickers) in parts {
                    form.normalise(
                        cells,
                        image.split_off_mut(..stickers.len()).unwrap_or_default(),
                    );
                }
            }
            Self::Parities(orbits) => {
                let mut places =
                    Image::from_iter((0..cells.len()).map(|cell| cells.first_sticker(cell)));
                carry(&mut places);
                for (parity, &orbit) in image.iter_mut().zip(orbits) {
                    *parity ^= Sticker::from(cells.is_odd(orbit, |cell| places[cell]));
                }
            }
        }
    }

    /// Its form and its stickers, if it has just one part.
    pub fn only_part(&self) -> Option<&Part> {
        match self {
            Self::Stickers(parts) if parts.len() == 1 => parts.first(),
            _ => None,
        }
    }
}

/// Stored tables are searched by this hash, so it must never change.
#[inline]
pub(super) fn hash_of(image: &[Sticker]) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |hash: u64, word: u64| {
        let product = (hash ^ word).wrapping_mul(ODD);
        product ^ product >> 32
    };
    let word = |four: &[Sticker]| four.iter().fold(0, |word, &at| word << 16 | u64::from(at));
    mix(image.chunks(4).map(word).fold(ODD, mix), 0)
}
