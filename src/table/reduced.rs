//! A pattern table that is reduced by symmetry, with absolute distances in two bits.
//!
//! An entry says: at most the table's *base*, one more, two more, or farther. For the first kind a
//! byte for each block, after the entries, has the least distance in that block.

use super::header::Header;
use super::packing::{PAGE_ENTRIES, Packing};
use super::pages::Entries;
use crate::compact::{Colour, Compact, Projection};
use crate::error::{Error, TableFault};
use crate::group::Permutation;
use crate::index::SymCoordinate;

/// The header's codes for this index and this encoding.
pub(super) const INDEX: u8 = 6;
pub(super) const ENCODING: u8 = 5;

/// Where the blocks' least distances start, counted in entries. Each takes the room of four.
pub(crate) fn least_start(coordinate: &SymCoordinate) -> u64 {
    coordinate.len().next_multiple_of(PAGE_ENTRIES)
}

pub(super) fn packing(coordinate: &SymCoordinate) -> Packing {
    Packing { entries: least_start(coordinate) + 4 * coordinate.blocks(), bits: 2 }
}

/// The base, the colours, and the symmetries. Those are stored since the numbering depends on them.
pub(super) fn figures(coordinate: &SymCoordinate, base: usize) -> Vec<u64> {
    let colours = &coordinate.projection.colours;
    let mut figures = vec![base as u64, colours.len() as u64];
    figures.extend(colours.iter().flat_map(|colour| [colour.pieces, colour.modulus.into()]));
    figures.extend(
        coordinate
            .symmetries
            .iter()
            .flat_map(|symmetry| symmetry.sources().iter().map(|&image| u64::from(image))),
    );
    figures
}

/// The index and the base.
pub(super) fn read(
    puzzle: &Compact,
    header: &Header,
) -> Result<(SymCoordinate, usize), TableFault> {
    let read = || {
        let (&[base, colours], rest) = header.figures.split_first_chunk()?;
        let (colours, images) =
            rest.split_at_checked(usize::try_from(colours).ok()?.checked_mul(2)?)?;
        let colours = colours
            .as_chunks()
            .0
            .iter()
            .map(|&[pieces, modulus]| Colour { pieces, modulus: modulus as u8 });
        let images = Vec::from_iter(images.iter().map(|&image| image as u8));
        let stickers = puzzle.data().cells.sticker_count();
        let symmetries = images.chunks(stickers).map(|images| {
            Permutation::from_sources(images.iter().copied()).filter(|_| images.len() == stickers)
        });
        let coordinate = SymCoordinate::new(
            puzzle,
            &Projection { colours: colours.collect() },
            symmetries.collect::<Option<_>>()?,
        )?;
        Some((coordinate, usize::from(u8::try_from(base).ok().filter(|&base| base < u8::MAX - 3)?)))
    };
    read().ok_or_else(|| {
        TableFault::damaged("the header's colours or symmetries and its puzzle disagree")
    })
}

/// Reads the entries of such a table.
#[derive(Clone, Copy)]
pub(crate) struct Reduced<'a> {
    pub coordinate: &'a SymCoordinate,
    pub entries: Entries<'a>,
    pub base: u8,
}

impl Reduced<'_> {
    /// A lower bound from an entry that is known to be sound. It may be 0 where the true one could
    /// not rule out a board with `left` moves to go.
    #[inline(always)]
    pub fn at_least(&self, entry: u64, left: u8) -> Result<u8, Error> {
        let code = self.entries.get_sound(entry, 2);
        if left <= self.base && code == 0 {
            let least = least_start(self.coordinate) + 4 * (entry >> self.coordinate.block_bits);
            self.entries.require_all_sound(&[least])?;
            return Ok(self.entries.get_sound(least / 4, 8));
        }
        Ok((self.base + code) * u8::from(code != 0))
    }
}
