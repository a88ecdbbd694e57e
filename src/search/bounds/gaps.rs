//! The [gap bound](Gaps) on a compact board, in a few vector instructions.

use crate::compact::{COMPACT_CELLS, Compact};
use crate::puzzle::Gaps;

pub(in crate::search) struct ByteGaps {
    pieces: usize,
    flip: u8,
    ends: [bool; 2],
    last_sticker: u8,
    mended: usize,
    /// Whether it is so near the truth that no small table would add to it.
    pub is_tight: bool,
    /// For each pair of stickers, the moves that make them neighbours, as a set of [`move_bit`].
    joiners: Vec<u64>,
}

/// Moves share a bit where there are over 64, which can only make a set larger.
#[inline(always)]
pub(in crate::search) fn move_bit(step: usize) -> u64 {
    1 << (step % 64)
}

impl ByteGaps {
    pub fn of(puzzle: &Compact) -> Option<Self> {
        let gaps = Gaps::of(puzzle)?;
        let in_bytes = Self {
            pieces: puzzle.cells(),
            flip: gaps.flip as u8,
            ends: gaps.ends,
            last_sticker: puzzle.data().cells.sticker_count() as u8 - 1,
            mended: gaps.mended,
            is_tight: gaps.is_tight(),
            joiners: Vec::new(),
        };
        Some(in_bytes.with_joiners(puzzle))
    }

    /// Stickers are counted from 1 here, so that a sentinel can stand at each end of the row.
    fn with_joiners(mut self, puzzle: &Compact) -> Self {
        let width = self.width();
        self.joiners = vec![0; width * width];
        for (step, moved) in puzzle.renamings().iter().enumerate() {
            let mut sources = Vec::from_iter(0..width);
            (1..width - 1)
                .for_each(|sticker| sources[usize::from(moved[sticker - 1]) + 1] = sticker);
            for &[a, b] in sources.array_windows().filter(|[a, b]| a.abs_diff(*b) != 1) {
                self.joiners[a * width + b] |= move_bit(step);
                self.joiners[b * width + a] |= move_bit(step);
            }
        }
        self
    }

    /// The number of stickers, with the two sentinels.
    fn width(&self) -> usize {
        usize::from(self.last_sticker) + 3
    }

    /// The moves after which `left` more may be enough. A board with no slack must mend a gap, and
    /// few moves do, so most of its children need never be made.
    #[inline(always)]
    pub fn hopeful_moves(&self, positions: &[u8], left: usize) -> u64 {
        if self.allows(positions, left) {
            return u64::MAX;
        }
        let width = self.width();
        let mut before = 0;
        let mut moves = 0;
        for &sticker in &positions[..self.pieces] {
            moves |= self.joiners[before * width + usize::from(sticker) + 1];
            before = usize::from(sticker ^ self.flip) + 1;
        }
        moves | self.joiners[before * width + width - 1]
    }

    #[inline(always)]
    fn count(&self, positions: &[u8]) -> usize {
        // A loop of a fixed length becomes a few vector instructions.
        let mut row = [0; COMPACT_CELLS + 1];
        row[..positions.len()].copy_from_slice(positions);
        let mut between = 0u8;
        for piece in 0..positions.len() {
            let is_gap = (row[piece] ^ self.flip).abs_diff(row[piece + 1]) != 1;
            between += u8::from(is_gap & (piece as u8 + 1 < self.pieces as u8));
        }
        let at_start = self.ends[0] && row[0] != 0;
        let at_end = self.ends[1] && row[self.pieces - 1] ^ self.flip != self.last_sticker;
        usize::from(between) + usize::from(at_start) + usize::from(at_end)
    }

    pub fn at_least(&self, positions: &[u8]) -> usize {
        self.count(positions).div_ceil(self.mended)
    }

    #[inline(always)]
    pub fn allows(&self, positions: &[u8], left: usize) -> bool {
        self.count(positions) <= left * self.mended
    }
}
