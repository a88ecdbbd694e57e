//! The [gap bound](Gaps) on a compact board, in a few vector instructions.

use crate::bits::bits_of;
use crate::compact::{COMPACT_CELLS, Compact};
use crate::puzzle::Gaps;
use crate::simd::{LanePair, Simd};

pub(in crate::search) struct ByteGaps {
    pieces: usize,
    flip: u8,
    ends: [bool; 2],
    last_sticker: u8,
    mended: usize,
    /// Whether it is so near the truth that no small table would add to it.
    pub is_tight: bool,
    /// For each 64 moves and each pair of places, the moves that make the two neighbours. Places are
    /// the stickers, counted from 1, so that a sentinel can stand at each end of the row.
    joiners: Vec<Vec<u64>>,
    /// A set of cells that has one of every such pair. For pancakes it is the top alone.
    hubs: u64,
}

impl ByteGaps {
    pub fn of(puzzle: &Compact) -> Option<Self> {
        let gaps = Gaps::of(puzzle)?;
        let mut in_bytes = Self {
            pieces: puzzle.cells(),
            flip: gaps.flip as u8,
            ends: gaps.ends,
            last_sticker: puzzle.data().cells.sticker_count() as u8 - 1,
            mended: gaps.mended,
            is_tight: gaps.is_tight(),
            joiners: Vec::new(),
            hubs: 0,
        };
        let width = in_bytes.width();
        in_bytes.joiners = vec![vec![0; width * width]; puzzle.renamings().len().div_ceil(64)];
        let mut pairs_of_cells = Vec::new();
        for (step, [a, b]) in gaps.joined_pairs() {
            let joiners = &mut in_bytes.joiners[step / 64];
            joiners[a * width + b] |= 1 << (step % 64);
            joiners[b * width + a] |= 1 << (step % 64);
            let cells = [a, b].into_iter().filter(|place| (1..width - 1).contains(place));
            pairs_of_cells.push(crate::bits::set_of(cells.map(|place| (place - 1) >> gaps.flip)));
        }
        Some(Self { hubs: cover(pairs_of_cells), ..in_bytes })
    }

    /// The number of stickers, with the two sentinels.
    fn width(&self) -> usize {
        usize::from(self.last_sticker) + 3
    }

    /// Of the 64 moves that have this number, those that mend a gap. A board with no slack must make
    /// one of them, and they are few, so most of its children need never be made.
    #[inline(always)]
    pub fn menders(&self, simd: impl Simd, positions: &[u8], word: usize) -> u64 {
        let (width, joiners) = (self.width(), &self.joiners[word][..]);
        let first_place = |sticker: u8| usize::from(sticker) + 1;
        let last_place = |sticker: u8| usize::from(sticker ^ self.flip) + 1;
        let mut moves = 0;
        for hub in bits_of(self.hubs) {
            let piece = self.piece_on(simd, positions, hub as u8);
            let own = positions[piece];
            let before = piece.checked_sub(1).map_or(0, |before| last_place(positions[before]));
            let is_last = piece + 1 == self.pieces;
            let after = if is_last { width - 1 } else { first_place(positions[piece + 1]) };
            moves |= joiners[first_place(own) * width + before];
            moves |= joiners[last_place(own) * width + after];
        }
        moves
    }

    #[inline(always)]
    fn piece_on(&self, simd: impl Simd, positions: &[u8], cell: u8) -> usize {
        let mut found = 0;
        for (vector, &stickers) in positions.as_chunks::<32>().0.iter().enumerate() {
            let stickers: LanePair = bytemuck::cast(stickers);
            let differences = simd.xor(simd.load(&stickers), simd.splat(cell << self.flip));
            let are_there = simd.lower_bits(differences, simd.splat(1 + self.flip));
            found |= u64::from(are_there) << (32 * vector);
        }
        // The bytes past the last piece may hold anything, but they come last.
        found.trailing_zeros() as usize
    }

    #[inline(always)]
    pub fn count(&self, positions: &[u8]) -> u8 {
        // Loops of a fixed length become a few vector instructions. The second half of the joints
        // starts one early, so that it ends with the last byte.
        let half = positions.len().min(COMPACT_CELLS) / 2;
        let last_joint = self.pieces as u8 - 1;
        let mut between = 0u8;
        for at in 0..half {
            let is_gap = |piece: usize| {
                let are_apart = (positions[piece] ^ self.flip).abs_diff(positions[piece + 1]) != 1;
                u8::from(are_apart & ((piece as u8) < last_joint))
            };
            between += is_gap(at) + (is_gap(half - 1 + at) & u8::from(at as u8 > 0));
        }
        let at_start = self.ends[0] & (positions[0] != 0);
        let at_end = self.ends[1] & (positions[self.pieces - 1] ^ self.flip != self.last_sticker);
        between + u8::from(at_start) + u8::from(at_end)
    }

    pub fn at_least(&self, positions: &[u8]) -> usize {
        usize::from(self.count(positions)).div_ceil(self.mended)
    }

    /// Whether so many gaps could be mended in `left` moves.
    #[inline(always)]
    pub fn allows(&self, gaps: u8, left: usize) -> bool {
        usize::from(gaps) <= left * self.mended
    }
}

/// Few cells that meet each of some sets, chosen greedily.
fn cover(mut sets: Vec<u64>) -> u64 {
    let mut chosen = 0;
    while let Some(&first) = sets.first() {
        let meetings = |cell: &usize| sets.iter().filter(|&&set| set >> cell & 1 == 1).count();
        chosen |= bits_of(first).max_by_key(meetings).map_or(0, |cell| 1 << cell);
        sets.retain(|&set| set & chosen == 0 && set != 0);
    }
    chosen
}
