//! Turns a block's bit planes into a code for each board, in order of rank.

use bytemuck::Zeroable;

use super::layout::BlockLayout;
use crate::simd::{LANE, Lane, LanePair, Simd};

/// A block's codes are written whole, and so can run this far past the last that is wanted.
pub(in crate::generate) const OVERRUN: usize = 512;

/// Writes a code of `bits` bits for each board to `out`. One that was never visited gets all ones.
#[inline(always)]
pub(super) fn codes_of_block<const V: usize, B: BlockLayout<V>>(
    simd: impl Simd,
    visited: [&B::Block; 2],
    planes: &[B::Block],

    bits: usize,
    out: &mut [u8],
) {
    let lane_of =
        |block: &B::Block, lane: usize| -> Lane { bytemuck::bytes_of(block).as_chunks().0[lane] };
    let (zeros, ones) = (simd.load(&LanePair::zeroed()), simd.join(&[!0; 16], &[!0; 16]));
    let [bytes, masks] = &B::LOCATIONS;
    for lane in 0..size_of::<B::Block>() / LANE {
        let mut unseen = ones;
        for set in visited {
            let seen = lane_of(set, lane);
            unseen = simd.without(unseen, simd.join(&seen, &seen));
        }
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
        let out = &mut out[lane * B::LANE_BOARDS..][..8 * LANE];
        for v in 0..4 {
            out[32 * v..][..32].copy_from_slice(bytemuck::bytes_of(&simd.store(codes[v])));
        }
    }
}
