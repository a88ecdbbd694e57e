//! Turns blocks' bit planes into a code for each board, in order of rank.

use bytemuck::Zeroable;

use super::layout::BlockLayout;
use super::moves::MoveChooser;
use super::small::MEDIUM_BOARDS;
use super::transitions::Transitions;
use crate::simd::{LANE, Lane, LanePair, Simd};

/// A block's codes are written whole, and so can run this far past the last that is wanted.
pub(in crate::generate) const OVERRUN: usize = 512;

// Only a block of picks can be cut by the start or the end of a range, and then it fits the overrun.
const _: () = assert!(MEDIUM_BOARDS as usize <= OVERRUN);

/// What a search has recorded of its boards.
pub(super) struct Recorded<'a, const V: usize, B: BlockLayout<V>> {
    pub block_boards: usize,
    /// A board is visited if it is in either set.
    pub visited: [&'a [B::Block]; 2],
    pub planes: &'a [B::Block],
    pub plane_count: usize,
    /// Given if the planes hold depths, and the codes are to be those of best moves.
    pub transitions: Option<&'a Transitions<B>>,
}

impl<const V: usize, B: BlockLayout<V>> Recorded<'_, V, B> {
    /// As [`Bfs::codes`](crate::generate::bfs::Bfs::codes).
    #[inline(always)]
    pub fn codes(
        &self,
        simd: impl Simd,
        first: u64,
        count: usize,
        unreachable: u8,
        out: &mut [u8],
    ) {
        let &Self { block_boards: boards, visited, planes, plane_count, transitions } = self;
        let bits = unreachable.count_ones() as usize;
        let mut chooser =
            transitions.map(|transitions| MoveChooser::new(transitions, planes, plane_count, bits));
        let (first_block, skipped) = (first as usize / boards, first as usize % boards);
        for (block, at) in (first_block..).zip((0..skipped + count).step_by(boards)) {
            for plane in 0..plane_count {
                simd.prefetch(planes, (block + 4) * plane_count + plane);
            }
            let codes = match &mut chooser {
                Some(chooser) => chooser.best_moves(simd, block),
                None => &planes[block * plane_count..][..plane_count],
            };
            let visited = [&visited[0][block], &visited[1][block]];
            codes_of_block::<V, B>(
                simd,
                visited,
                codes,
                bits,
                &mut out[at.saturating_sub(skipped)..],
            );
            if at == 0 && skipped > 0 {
                out.copy_within(skipped..boards, 0);
            }
        }
    }
}

/// Writes a code of `bits` bits for each board to `out`. One that was never visited gets all ones.
#[inline(always)]
fn codes_of_block<const V: usize, B: BlockLayout<V>>(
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
