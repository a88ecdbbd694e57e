//! Builds the tables that are reduced by symmetry.

mod search;

use rayon::prelude::*;

use self::search::ClassSearch;
use crate::error::Error;
use crate::index::{Stickers, SymCoordinate};
use crate::memory;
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
        let mut before = 0;
        while (before + 1..coordinate.len() / BASE_SHARE).contains(&search.count)
            && search.depth < MOST_DEPTH
        {
            before = search.count;
            search.advance(control)?;
        }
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
