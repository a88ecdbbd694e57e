//! Numbers the elements of a group, with no waste, by sifting them down its chain of stabilisers.

use super::Places;
use crate::compact::{Compact, bytes_of, renaming_of};
use crate::group::Permutation;
use crate::simd::{LANE, Renaming, Simd};

/// The mixed-radix number of a group's element, with a digit for each stabiliser of the chain.
#[derive(Clone, Debug)]
pub(super) struct Sifting {
    digits: Vec<Digit>,
    base: Places,
    pieces: usize,
    lanes: usize,
    /// `u64::MAX` if there are more.
    pub len: u64,
}

/// The cell or the twist of one piece, once all that earlier digits say is undone.
#[derive(Clone, Debug)]
struct Digit {
    piece: usize,
    /// By the piece's sticker. One that no element gives counts as 0.
    values: [u8; 256],
    /// For each value, its element and that element's inverse.
    transversal: Vec<(Renaming, Renaming)>,
}

impl Sifting {
    pub fn new(puzzle: &Compact) -> Self {
        let chain = puzzle.group().moves.clone().canonical();
        let stickers = puzzle.data().cells.sticker_count();
        let table = |element: &Permutation| renaming_of(element.sources());
        let mut digits = Vec::new();
        for stabiliser in &chain.stabilisers {
            let mut values = [0; 256];
            for (sticker, value) in puzzle.data().cells.stickers().zip(&mut values[..stickers]) {
                let seen = chain.value(stabiliser, sticker);
                if stabiliser.transversal.get(seen).is_some_and(Option::is_some) {
                    *value = stabiliser.transversal[..seen].iter().flatten().count() as u8;
                }
            }
            let elements = stabiliser
                .transversal
                .iter()
                .flatten()
                .map(|(to, back)| (table(to), table(back)))
                .collect();
            digits.push(Digit { piece: stabiliser.piece, values, transversal: elements });
        }
        let len = digits
            .iter()
            .fold(1u64, |len, digit| len.saturating_mul(digit.transversal.len() as u64));
        Self {
            digits,
            base: bytes_of(&chain.base),
            pieces: puzzle.cells(),
            lanes: stickers.div_ceil(LANE),
            len,
        }
    }

    /// The orders of the chain's subgroups, smallest first. A coset of one is a run of ranks.
    pub fn subgroups(&self) -> impl Iterator<Item = u64> {
        self.digits.iter().rev().scan(1u64, |order, digit| {
            *order = order.saturating_mul(digit.transversal.len() as u64);
            Some(*order)
        })
    }

    #[inline(always)]
    pub fn rank(&self, simd: impl Simd, places: &Places) -> u64 {
        let mut rank = 0;
        let mut places = *places;
        for digit in &self.digits {
            let value = digit.values[usize::from(places[digit.piece])];
            rank = rank * digit.transversal.len() as u64 + u64::from(value);
            places = simd.rename(
                &digit.transversal[usize::from(value)].1,
                self.lanes,
                &places,
                self.pieces,
            );
        }
        rank
    }

    #[inline(always)]
    pub fn unrank(&self, simd: impl Simd, mut rank: u64) -> Places {
        let mut places = self.base;
        for digit in self.digits.iter().rev() {
            let radix = digit.transversal.len() as u64;
            places = simd.rename(
                &digit.transversal[(rank % radix) as usize].0,
                self.lanes,
                &places,
                self.pieces,
            );
            rank /= radix;
        }
        places
    }
}
