//! How 720 boards lie in a block of bits, and how a move reorders them.
//!
//! A block holds the 6! orders of the last six tiles, as six lanes of 5! = 120 bits. Within a lane,
//! each byte holds eight orders that put the last four tiles on the same two pairs of cells: which
//! pair comes first, and each pair either way round. Renaming cells keeps such a byte together, so
//! a move is a choice of lanes, a byte shuffle, and three masked bit swaps.

use std::array;

use bytemuck::Zeroable;

use crate::graph::{Index, Places};
use crate::simd::{Lane, LanePair, Simd};

pub(super) const LANE_BOARDS: usize = 120;
pub(in crate::generate) const BLOCK_BOARDS: usize = 720;
/// The most tiles whose orders [`Orders`] can number.
pub(super) const MAX_TILES: usize = 8;

/// A bit for each of 720 consecutive ranks. The last byte of each lane is unused, and zero.
pub(super) type Block = [LanePair; 3];

/// For each bit of a lane's first three bytes, the Lehmer rank of its order of four tiles.
const RANK_OF_BIT: [u8; 24] = [
    0, 1, 6, 7, 16, 17, 22, 23, // 0123 0132 1023 1032 2301 2310 3201 3210
    2, 3, 12, 13, 10, 11, 20, 21, // 0213 0231 2013 2031 1302 1320 3102 3120
    4, 5, 18, 19, 8, 9, 14, 15, // 0312 0321 3012 3021 1203 1230 2103 2130
];

/// For each rank within a lane, its bit.
pub(super) const BIT_OF_RANK: [u8; LANE_BOARDS] = {
    let mut bits = [0; LANE_BOARDS];
    let mut bit = 0;
    while bit < LANE_BOARDS {
        bits[rank_of_bit(bit)] = bit as u8;
        bit += 1;
    }
    bits
};

const fn rank_of_bit(bit: usize) -> usize {
    bit / 24 * 24 + RANK_OF_BIT[bit % 24] as usize
}

/// The orders of the last eight tiles, by Lehmer rank. Those below `k!` move only the last `k`.
pub(super) struct Orders {
    index: Index,
    /// The first order of each block.
    pub block_starts: Vec<Places>,
    lane_starts: [Places; 6],
    nibble_starts: [Places; LANE_BOARDS / 4],
}

impl Orders {
    pub fn new(blocks: usize) -> Self {
        let index = Index::new(&[vec![1; MAX_TILES]]);
        let order = |rank: usize| index.unrank(rank as u64);
        Self {
            block_starts: (0..blocks).map(|block| order(block * BLOCK_BOARDS)).collect(),
            lane_starts: array::from_fn(|lane| order(lane * LANE_BOARDS)),
            nibble_starts: array::from_fn(|nibble| order(rank_of_bit(4 * nibble))),
            index,
        }
    }

    pub fn with_rank(&self, rank: usize) -> Places {
        self.index.unrank(rank as u64)
    }

    /// The rank of `order` once its cells are renamed.
    #[inline(always)]
    pub fn renamed(&self, simd: impl Simd, renaming: &Places, order: &Places) -> usize {
        self.index.rank(simd, &simd.pick(renaming, order)) as usize
    }
}

/// Brings each board of a block the bit of the board that a move takes it to.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Pattern {
    shuffles: [Shuffle; 3],
    source_lanes: [u8; 6],
}

#[derive(Clone, Copy, Zeroable)]
struct Shuffle {
    source_bytes: LanePair,
    /// The bits to exchange with those 4, 2 and 1 above them, in that order.
    swaps: [LanePair; 3],
}

impl Pattern {
    /// The pattern of a move that renames a block's six cells by the order of this rank.
    #[inline(always)]
    pub fn new(simd: impl Simd, orders: &Orders, rank: usize) -> Self {
        let mut pattern = Self::zeroed();
        let renaming = orders.with_rank(rank);
        for (lane, start) in orders.lane_starts.iter().enumerate() {
            let (shuffle, half) = (&mut pattern.shuffles[lane / 2], lane % 2);
            let lane_renaming = simd.pick(&renaming, start);
            shuffle.source_bytes.0[half][15] = 15;
            // A nibble's first board decides where its other three come from.
            for (nibble, order) in orders.nibble_starts.iter().enumerate() {
                let source = orders.renamed(simd, &lane_renaming, order);
                let bit = BIT_OF_RANK[source % LANE_BOARDS];
                let (byte, shift) = (nibble / 2, 4 * (nibble % 2));
                pattern.source_lanes[lane] = (source / LANE_BOARDS) as u8;
                shuffle.source_bytes.0[half][byte] = bit / 8;
                if shift == 0 {
                    shuffle.swaps[0].0[half][byte] = 0b1111 * (bit >> 2 & 1);
                }
                shuffle.swaps[1].0[half][byte] |= (0b0011 * (bit >> 1 & 1)) << shift;
                shuffle.swaps[2].0[half][byte] |= (0b0101 * (bit & 1)) << shift;
            }
        }
        pattern
    }

    /// One of the three vectors of `source`, reordered.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, source: &Block, vector: usize) -> S::Vector {
        let lanes: &[Lane; 6] = bytemuck::cast_ref(source);
        let low = &lanes[usize::from(self.source_lanes[2 * vector])];
        let high = &lanes[usize::from(self.source_lanes[2 * vector + 1])];
        let Shuffle { source_bytes, swaps } = &self.shuffles[vector];
        let bits = simd.pick_in_lanes(simd.join(low, high), simd.load(source_bytes));
        let bits = simd.swap_bits::<4>(bits, simd.load(&swaps[0]));
        let bits = simd.swap_bits::<2>(bits, simd.load(&swaps[1]));
        simd.swap_bits::<1>(bits, simd.load(&swaps[2]))
    }
}
