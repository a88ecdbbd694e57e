//! Where a table keeps the distance of each value of its coordinates.
//!
//! A table is a matrix. The product of some of its coordinates chooses the row, and the product of
//! the others the place in that row. In a table that is reduced by symmetry, a board is first
//! conjugated so that its row's value is the first of its class, and only those rows are kept.

use super::product::{Product, split};
use crate::memory::Zeroed;

pub(super) struct Layout {
    pub rows: Product,
    pub places: Product,
    pub reduction: Option<Reduction>,
    /// Whether an entry has four bits, and not eight.
    pub is_narrow: bool,
    /// The number of its first byte among those of all the tables.
    pub start: usize,
}

pub(super) struct Reduction {
    pub classes: usize,
    /// For each value of the rows, its class and the symmetry to conjugate by.
    pub ways: Zeroed<u32>,
    /// By symmetry and place, the conjugate's place.
    pub conjugation: Zeroed<u32>,
}

/// A layout with its bytes, in a form that a hot loop can keep in registers.
#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    pub layout: &'a Layout,
    ways: &'a [u32],
    conjugation: &'a [u32],
    bytes: &'a [u8],
    row_len: usize,
    /// The logarithm of the entries in a byte.
    shift: usize,
    farthest: u8,
}

/// The bytes of a row. Threads write whole rows, so no byte is shared by two.
pub(super) fn row_bytes(places: usize, is_narrow: bool) -> usize {
    if is_narrow { places.div_ceil(2) } else { places }
}

impl Layout {
    pub fn row_count(&self) -> usize {
        self.reduction.as_ref().map_or(self.rows.len, |reduction| reduction.classes)
    }

    pub fn entries(&self) -> u64 {
        self.row_count() as u64 * self.places.len as u64
    }

    pub fn row_bytes(&self) -> usize {
        row_bytes(self.places.len, self.is_narrow)
    }

    pub fn bytes(&self) -> u64 {
        self.row_count() as u64 * self.row_bytes() as u64
    }

    pub fn symmetries(&self) -> usize {
        self.reduction.as_ref().map_or(1, |own| own.conjugation.len() / self.places.len)
    }

    /// The greatest entry. It also stands for any greater distance.
    pub fn farthest(&self) -> u8 {
        if self.is_narrow { 15 } else { u8::MAX }
    }

    /// The places of its coordinates in their phase.
    pub fn coordinates(&self) -> impl Iterator<Item = usize> {
        self.rows.digits.iter().chain(&self.places.digits).map(|&(at, _)| at)
    }

    /// `bytes` are those of all the tables.
    pub fn on<'a>(&'a self, bytes: &'a [u8]) -> Table<'a> {
        let shift = usize::from(self.is_narrow);
        Table {
            layout: self,
            ways: self.reduction.as_ref().map_or(&[], |own| &own.ways),
            conjugation: self.reduction.as_ref().map_or(&[], |own| &own.conjugation),
            bytes: bytes.get(self.start..).unwrap_or_default(),
            row_len: self.row_bytes() << shift,
            shift,
            farthest: self.farthest(),
        }
    }
}

impl Table<'_> {
    /// The row that is kept for a value, and the symmetry that leads there.
    #[inline(always)]
    pub fn row(&self, value: u32) -> (usize, usize) {
        if self.ways.is_empty() { (value as usize, 0) } else { split(self.ways[value as usize]) }
    }

    #[inline(always)]
    pub fn entry(&self, row: u32, place: u32) -> usize {
        if self.ways.is_empty() {
            return row as usize * self.row_len + place as usize;
        }
        let (class, symmetry) = split(self.ways[row as usize]);
        class * self.row_len
            + self.conjugation[symmetry * self.layout.places.len + place as usize] as usize
    }

    /// The entry for these values of the phase's coordinates.
    #[inline(always)]
    pub fn entry_of(&self, values: &[u32]) -> usize {
        let Layout { rows, places, .. } = self.layout;
        self.entry(rows.value(|at| values[at]), places.value(|at| values[at]))
    }

    /// The distances for some values of the rows and of the places, which are overwritten. Each loop
    /// is so short that many of its cache misses are under way at once.
    #[inline(always)]
    pub fn write_distances(self, rows: &mut [u32], places: &mut [u32], distances: &mut Vec<u8>) {
        if !self.ways.is_empty() {
            rows.iter_mut().for_each(|row| *row = self.ways[*row as usize]);
            let count = self.layout.places.len;
            for (row, place) in rows.iter_mut().zip(&mut *places) {
                let (class, symmetry) = split(*row);
                (*row, *place) =
                    (class as u32, self.conjugation[symmetry * count + *place as usize]);
            }
        }
        let entries = rows
            .iter()
            .zip(&*places)
            .map(|(&row, &place)| row as usize * self.row_len + place as usize);
        distances.clear();
        distances.extend(entries.map(|entry| self.distance(entry)));
    }

    /// The number of an entry's byte among those of all the tables.
    pub fn byte_of(&self, entry: usize) -> usize {
        self.layout.start + (entry >> self.shift)
    }

    /// No more moves than it takes to bring the entry's coordinates to the next subgroup.
    #[inline(always)]
    pub fn distance(&self, entry: usize) -> u8 {
        self.bytes[entry >> self.shift] >> ((entry & self.shift) * 4) & self.farthest
    }
}
