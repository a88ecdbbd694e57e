//! Blocks of up to 128 boards, and of up to 512, which a move may reorder in any way at all.
//!
//! Each board is given the byte that holds the bit it wants, by a shuffle; then the bits are tested.

use bytemuck::Zeroable;

use super::layout::{BlockLayout, Locations, NO_STEP, Reordering, locations};
use crate::simd::{Lane, LanePair, Simd};

pub(super) const SMALL_BOARDS: u64 = 128;
pub(super) const MEDIUM_BOARDS: u64 = 512;

/// A lane whose boards' bits are in the order of their ranks.
const IN_ORDER: Locations = {
    let mut bits = [0; SMALL_BOARDS as usize];
    let mut board = 0;
    while board < bits.len() {
        bits[board] = board as u8;
        board += 1;
    }
    locations(&bits)
};

/// A reordering of a block: for 32 boards at a time, the bytes and the bits that they take.
pub(super) struct Picks<const VECTORS: usize>([[LanePair; 2]; VECTORS]);

pub(super) type Small = Picks<{ SMALL_BOARDS as usize / 32 }>;
pub(super) type Medium = Picks<{ MEDIUM_BOARDS as usize / 32 }>;

impl<const VECTORS: usize> Picks<VECTORS> {
    /// `place` gives the vector and the byte that pick for a board.
    #[inline(always)]
    fn of(simd: impl Simd, reordering: &Reordering, place: fn(usize) -> (usize, usize)) -> Self {
        let &Reordering { graph, members, boards, first_rank, step, .. } = reordering;
        let mut ranks: Vec<u64> = (0..boards).collect();
        if step != NO_STEP {
            let first = graph.unrank(simd, first_rank);
            members.ranks_after(
                simd,
                graph,
                (first_rank, &first),
                step,
                &mut Vec::new(),
                &mut ranks,
            );
        }
        let mut picks = [[LanePair::zeroed(), LanePair([[1; 16]; 2])]; VECTORS];
        for (board, source) in ranks.iter().map(|rank| rank % boards).enumerate() {
            let (vector, byte) = place(board);
            let [bytes, masks] = picks[vector].each_mut().map(bytemuck::bytes_of_mut);
            bytes[byte] = (source / 8) as u8;
            masks[byte] = 1 << (source % 8);
        }
        Self(picks)
    }
}

impl BlockLayout<1> for Small {
    type Block = Lane;
    const LANE_BOARDS: usize = SMALL_BOARDS as usize;
    const LOCATIONS: Locations = IN_ORDER;

    #[inline(always)]
    fn new(simd: impl Simd, reordering: &Reordering) -> Self {
        Self::of(simd, reordering, |board| (board / 32, board % 32))
    }

    #[inline(always)]
    fn load<S: Simd>(simd: S, block: &Lane) -> [S::Vector; 1] {
        [simd.join(block, &[0; 16])]
    }

    #[inline(always)]
    fn store<S: Simd>(simd: S, bits: [S::Vector; 1]) -> Lane {
        simd.store(bits[0]).0[0]
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, source: &Lane, _: usize) -> S::Vector {
        let source = simd.join(source, source);
        let mut bits = 0;
        for (v, [bytes, masks]) in self.0.iter().enumerate() {
            let holding = simd.pick_in_lanes(source, simd.load(bytes));
            bits |= u128::from(simd.test_bits(holding, simd.load(masks))) << (32 * v);
        }
        simd.join(&bits.to_le_bytes(), &[0; 16])
    }
}

impl BlockLayout<2> for Medium {
    type Block = [LanePair; 2];
    const LANE_BOARDS: usize = SMALL_BOARDS as usize;
    const LOCATIONS: Locations = IN_ORDER;

    #[inline(always)]
    fn new(simd: impl Simd, reordering: &Reordering) -> Self {
        // Each vector of picks gives one bit of 32 bytes, the highest first, so no bit leaves the vectors.
        Self::of(simd, reordering, |board| (board / 256 * 8 + 7 - board % 8, board / 8 % 32))
    }

    #[inline(always)]
    fn load<S: Simd>(simd: S, block: &Self::Block) -> [S::Vector; 2] {
        [simd.load(&block[0]), simd.load(&block[1])]
    }

    #[inline(always)]
    fn store<S: Simd>(simd: S, bits: [S::Vector; 2]) -> Self::Block {
        [simd.store(bits[0]), simd.store(bits[1])]
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, source: &Self::Block, vector: usize) -> S::Vector {
        let mut bits = simd.splat(0);
        for [bytes, masks] in &self.0[8 * vector..][..8] {
            let holding = simd.translate(bytemuck::bytes_of(source), 4, simd.load(bytes));
            bits = simd.append_bit(bits, holding, simd.load(masks));
        }
        bits
    }
}
