//! Builds the tables that are reduced by symmetry.

mod search;

use rayon::prelude::*;

use self::search::ClassSearch;
use crate::error::Error;
use crate::index::{Stickers, SymCoordinate};
use crate::memory::{self, Zeroed};
use crate::progress::{Control, Stage};
use crate::simd::portable::Portable;
use crate::simd::{Instructions, Simd, with_simd};
use crate::table::{Patterns, Reduced, least_start};

/// A table's base is the first depth within which one entry in this many lies. Most of the others
/// are then at the next three.
const BASE_SHARE: u64 = 300;
const MOST_DEPTH: u8 = 200;

/// The entries of a stored table: at most `base` moves, one more, two more, or farther.
pub(super) struct Band<'a> {
    pub base: u8,
    search: ClassSearch<'a>,
    least_start: u64,
    instructions: Instructions,
}

impl<'a> Band<'a> {
    pub fn memory(coordinate: &SymCoordinate) -> u64 {
        ClassSearch::memory(coordinate)
    }

    pub fn new(
        coordinate: &'a SymCoordinate,
        instructions: Instructions,
        control: Control,
    ) -> Result<Self, Error> {
        let mut search = ClassSearch::new(coordinate, instructions)?;
        advance_until(&mut search, coordinate.len() / BASE_SHARE, MOST_DEPTH, control, |_| {})?;
        let base = search.depth;
        search.advance(control)?;
        search.finish(control)?;
        Ok(Self { base, search, least_start: least_start(coordinate), instructions })
    }

    /// Replaces `bytes` with some of the file's entries, from a multiple of 64.
    pub fn pack(&self, first: u64, count: usize, bytes: &mut Vec<u8>) {
        let search = &self.search;
        bytes.clear();
        bytes.resize(count.next_multiple_of(64) / 4, 0);
        let [high, low] = [&search.reached, &search.reached_before]
            .map(|set| set.get(first as usize / 64..).unwrap_or_default());
        with_simd!(self.instructions, |simd| {
            for (out, (&high, &low)) in
                bytes.as_chunks_mut::<16>().0.iter_mut().zip(high.iter().zip(low))
            {
                *out = (simd.spread(!low) | simd.spread(!high) << 1).to_le_bytes();
            }
        });
        let skipped = (self.least_start.saturating_sub(first) / 4) as usize;
        let least = &search.least[(first.saturating_sub(self.least_start) / 4) as usize..];
        bytes.iter_mut().skip(skipped).zip(least).for_each(|(byte, &least)| *byte = least);
        bytes.truncate(count.div_ceil(4));
    }
}

/// Searches again, and compares every entry. Then it checks the transitions of that search against the
/// index alone: no board of a random walk from the goal may be put farther than the walk is long.
pub(super) fn verify(patterns: &Patterns, table: Reduced, control: Control) -> Result<(), Error> {
    const PIECE: u64 = 1 << 20;
    const WALKS: usize = 2000;
    let coordinate = table.coordinate;
    let storage = &patterns.pages.storage;
    memory::require("proving the pattern", Band::memory(coordinate), None)?;
    let band = Band::new(coordinate, Instructions::best(), control)?;
    let stored = patterns.pages.entry_bytes();
    let entries = patterns.pages.packing.entries;
    let meter = control.meter(Stage::Proving, entries);
    (0..entries.div_ceil(PIECE)).into_par_iter().try_for_each_init(Vec::new, |bytes, piece| {
        let (first, count) = (piece * PIECE, PIECE.min(entries - piece * PIECE));
        band.pack(first, count as usize, bytes);
        if band.base != table.base || stored[first as usize / 4..][..bytes.len()] != bytes[..] {
            return Err(storage
                .damaged(format!("the entries from {first} on are not those of a new search")));
        }
        meter.advance(count)
    })?;
    let moves = Vec::from_iter(
        coordinate.puzzle.rules().iter().map(|rule| Stickers::of(&rule.permutation)),
    );
    let conjugator = coordinate.conjugator(&coordinate.symmetries[0]);
    let mut random = fastrand::Rng::with_seed(0);
    for _ in 0..WALKS {
        let mut board = Stickers::of(&coordinate.symmetries[0]);
        for made in 0..table.base + 3 {
            if table.at_least(coordinate.entry(Portable, &conjugator, &board), 0)? > made {
                return Err(storage.damaged(format!(
                    "the pattern overestimates a board {made} moves from the goal"
                )));
            }
            board = board.then(Portable, &moves[random.usize(..moves.len())]);
        }
    }
    Ok(())
}

/// Each entry's distance, in memory, exact for all but the farthest.
pub(crate) struct Distances {
    /// For each 64 entries, the four bits of their distances plus one.
    planes: Zeroed<[u64; 4]>,
    farthest: u8,
}

impl Distances {
    pub fn memory(coordinate: &SymCoordinate) -> u64 {
        ClassSearch::memory(coordinate) + coordinate.len() / 2
    }

    pub fn bytes_held(&self) -> u64 {
        size_of_val(&self.planes[..]) as u64
    }

    pub fn new(
        coordinate: &SymCoordinate,
        instructions: Instructions,
        control: Control,
    ) -> Result<Self, Error> {
        const FOUR_BITS: u8 = 15;
        let mut search = ClassSearch::new(coordinate, instructions)?;
        let mut planes = Zeroed::<[u64; 4]>::new(coordinate.len() / 64)?;
        // Zero is left for the entries that the search does not reach, so depths are kept plus one.
        let mut record = |search: &ClassSearch| {
            let words = (&mut planes[..], &search.reached[..], &search.reached_before[..])
                .into_par_iter()
                .with_min_len(4096);
            words.filter(|(_, now, before)| now != before).for_each(|(planes, now, before)| {
                for (bit, plane) in planes.iter_mut().enumerate() {
                    *plane |= (now & !before) * u64::from((search.depth + 1) >> bit & 1);
                }
            });
        };
        record(&search);
        // The last levels would take most of the time, and tell a search little.
        advance_until(&mut search, coordinate.len() / 3, FOUR_BITS - 1, control, record)?;
        Ok(Self { planes, farthest: search.depth + 1 })
    }

    #[inline(always)]
    pub fn prefetch(&self, simd: impl Simd, entry: u64) {
        simd.prefetch(&self.planes, entry as usize / 64);
    }

    /// A lower bound.
    #[inline(always)]
    pub fn get(&self, entry: u64) -> u8 {
        let planes = &self.planes[entry as usize / 64];
        let kept = planes
            .iter()
            .rev()
            .fold(0, |kept, plane| kept << 1 | (plane >> (entry % 64)) as u8 & 1);
        kept.wrapping_sub(1).min(self.farthest)
    }
}

fn advance_until(
    search: &mut ClassSearch,
    entries: u64,
    most_depth: u8,
    control: Control,
    mut after_each: impl FnMut(&ClassSearch),
) -> Result<(), Error> {
    let mut before = 0;
    while search.count < entries && search.count > before && search.depth < most_depth {
        before = search.count;
        search.advance(control)?;
        after_each(search);
    }
    Ok(())
}
