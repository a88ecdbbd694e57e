//! How 720 boards lie in a block of bits, and how a move reorders them.
//!
//! A block holds the 6! orders of the last six tiles, as six lanes of 5! = 120 bits. Within a lane,
//! each byte holds eight orders that put the last four tiles on the same two pairs of cells: which
//! pair comes first, and each pair either way round. Renaming cells keeps such a byte together, so
//! a move is a choice of lanes, a byte shuffle, and three masked bit swaps.

use std::sync::LazyLock;

use bytemuck::Zeroable;

use super::layout::{BlockLayout, Locations, Reordering, locations};
use crate::index::orders::{rank, unrank};
use crate::simd::{Lane, LanePair, Simd};

const TILES: usize = 6;
const LANE_BOARDS: usize = 120;
pub(in crate::generate) const BOARDS: u64 = 720;

/// A bit for each of 720 consecutive ranks. The last byte of each lane is unused, and zero.
type Block = [LanePair; 3];

/// For each bit of a lane's first three bytes, the Lehmer rank of its order of four tiles.
const RANK_OF_BIT: [u8; 24] = [
    0, 1, 6, 7, 16, 17, 22, 23, // 0123 0132 1023 1032 2301 2310 3201 3210
    2, 3, 12, 13, 10, 11, 20, 21, // 0213 0231 2013 2031 1302 1320 3102 3120
    4, 5, 18, 19, 8, 9, 14, 15, // 0312 0321 3012 3021 1203 1230 2103 2130
];

/// For each rank within a lane, its bit.
const BIT_OF_RANK: [u8; LANE_BOARDS] = {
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

/// The orders of six tiles, by Lehmer rank.
static ORDERS: LazyLock<Vec<Lane>> =
    LazyLock::new(|| (0..BOARDS as usize).map(|rank| unrank(rank, TILES)).collect());

/// Brings each board of a block the bit of the board that a move takes it to.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Orders {
    shuffles: [Shuffle; 3],
    source_lanes: [LaneNumber; 6],
}

/// As a type, it needs no check of its bounds.
#[derive(Clone, Copy, Zeroable)]
#[repr(u8)]
enum LaneNumber {
    A,
    B,
    C,
    D,
    E,
    F,
}

impl LaneNumber {
    const ALL: [Self; 6] = [Self::A, Self::B, Self::C, Self::D, Self::E, Self::F];
}

/// How one vector of a block is reordered: a byte shuffle, and then three swaps of bits.
#[derive(Clone, Copy, Zeroable)]
struct Shuffle {
    source_bytes: LanePair,
    /// The bits to exchange with those 4, 2 and 1 above them, in that order.
    swaps: [LanePair; 3],
}

impl BlockLayout<3> for Orders {
    type Block = Block;
    const LANE_BOARDS: usize = LANE_BOARDS;
    const LOCATIONS: Locations = locations(&BIT_OF_RANK);

    /// The key is the rank of the order by which the move renames the block's six cells.
    #[inline(always)]
    fn new(simd: impl Simd, reordering: &Reordering) -> Self {
        let mut pattern = Self::zeroed();
        let orders = &ORDERS[..];
        let renaming = orders[reordering.key as usize];
        for (lane, start) in orders.iter().step_by(LANE_BOARDS).enumerate() {
            let shuffle = &mut pattern.shuffles[lane / 2];
            let half = lane % 2;
            let lane_renaming = simd.pick(&renaming, start);
            shuffle.source_bytes.0[half][15] = 15;
            // A nibble's first board decides where its other three come from.
            for nibble in 0..LANE_BOARDS / 4 {
                let order = simd.pick(&lane_renaming, &orders[rank_of_bit(4 * nibble)]);
                let source = usize::from(rank(order.into_iter(), TILES));
                let bit = BIT_OF_RANK[source % LANE_BOARDS];
                let byte = nibble / 2;
                let shift = 4 * (nibble % 2);
                pattern.source_lanes[lane] = LaneNumber::ALL[source / LANE_BOARDS];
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

    fn bit_of(board: usize) -> usize {
        128 * (board / LANE_BOARDS) + usize::from(BIT_OF_RANK[board % LANE_BOARDS])
    }

    #[inline(always)]
    fn load<S: Simd>(simd: S, block: &Block) -> [S::Vector; 3] {
        [simd.load(&block[0]), simd.load(&block[1]), simd.load(&block[2])]
    }

    #[inline(always)]
    fn store<S: Simd>(simd: S, bits: [S::Vector; 3]) -> Block {
        [simd.store(bits[0]), simd.store(bits[1]), simd.store(bits[2])]
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, source: &Block, vector: usize) -> S::Vector {
        let lanes: &[Lane; 6] = bytemuck::cast_ref(source);
        let low = &lanes[self.source_lanes[2 * vector] as usize];
        let high = &lanes[self.source_lanes[2 * vector + 1] as usize];
        let Shuffle { source_bytes, swaps } = &self.shuffles[vector];
        let bits = simd.pick_in_lanes(simd.join(low, high), simd.load(source_bytes));
        let bits = simd.swap_bits::<4>(bits, simd.load(&swaps[0]));
        let bits = simd.swap_bits::<2>(bits, simd.load(&swaps[1]));
        simd.swap_bits::<1>(bits, simd.load(&swaps[2]))
    }
}
