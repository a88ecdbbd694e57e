//! Turns a block's bit planes into a code for each board, in order of rank.

use bytemuck::Zeroable;

use super::pattern::{BIT_OF_RANK, BLOCK_BOARDS, Block, LANE_BOARDS};
use crate::simd::{Lane, LanePair, Simd};

/// A lane's codes are written as four whole vectors, which runs this far past the last of them.
pub(in crate::generate) const OVERRUN: usize = 128 - LANE_BOARDS;

/// For each of a lane's ranks, the byte that holds its bit, and that bit's mask.
const LOCATIONS: [[LanePair; 4]; 2] = {
    let mut locations = [[LanePair([[1; 16]; 2]); 4]; 2];
    let mut rank = 0;
    while rank < LANE_BOARDS {
        let (vector, lane, byte) = (rank / 32, rank / 16 % 2, rank % 16);
        locations[0][vector].0[lane][byte] = BIT_OF_RANK[rank] / 8;
        locations[1][vector].0[lane][byte] = 1 << (BIT_OF_RANK[rank] % 8);
        rank += 1;
    }
    locations
};

/// Writes 720 codes of `bits` bits to `out`. A board that was never visited gets all ones.
#[inline(always)]
pub(super) fn codes_of_block(
    simd: impl Simd,
    visited: &Block,
    planes: &[Block],
    bits: usize,
    out: &mut [u8],
) {
    let out = &mut out[..BLOCK_BOARDS + OVERRUN];
    let lane_of = |block: &Block, lane: usize| -> Lane { block[lane / 2].0[lane % 2] };
    let (zeros, ones) = (simd.load(&LanePair::zeroed()), simd.join(&[!0; 16], &[!0; 16]));
    let [bytes, masks] = &LOCATIONS;
    for lane in 0..6 {
        let seen = lane_of(visited, lane);
        let unseen = simd.without(ones, simd.join(&seen, &seen));
        let mut codes = [zeros; 4];
        for bit in (0..bits).rev() {
            let mut plane = unseen;
            if let Some(stored) = planes.get(bit) {
                let stored = lane_of(stored, lane);
                plane = simd.or(plane, simd.join(&stored, &stored));
            }
            for v in 0..4 {
                let holding = simd.pick_in_lanes(plane, simd.load(&bytes[v]));
                codes[v] = simd.append_bit(codes[v], holding, simd.load(&masks[v]));
            }
        }
        for (v, codes) in codes.into_iter().enumerate() {
            let at = lane * LANE_BOARDS + 32 * v;
            out[at..at + 32].copy_from_slice(bytemuck::bytes_of(&simd.store(codes)));
        }
    }
}
