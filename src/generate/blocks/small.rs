//! A block of up to 128 boards, which a move may reorder in any way at all.
//!
//! Each board is given the byte that holds the bit it wants, by a shuffle; then the bits are tested.

use super::layout::{BlockLayout, Locations, NO_STEP, Reordering, locations};
use crate::simd::{Lane, Simd};

pub(in crate::generate) const MOST_BOARDS: u64 = 128;

/// A reordering of a small block: for each board, the byte and the bit that it takes.
pub(super) struct Small(Locations);

impl BlockLayout<1> for Small {
    type Block = Lane;
    const LANES: usize = 1;
    const LOCATIONS: Locations = {
        let mut bits = [0; MOST_BOARDS as usize];
        let mut board = 0;
        while board < bits.len() {
            bits[board] = board as u8;
            board += 1;
        }
        locations(&bits)
    };

    #[inline(always)]
    fn new(simd: impl Simd, reordering: &Reordering) -> Self {
        let &Reordering { graph, members, boards, first_rank, step, .. } = reordering;
        let mut ranks: Vec<u64> = (0..boards).collect();
        if step != NO_STEP {
            members.ranks_after(
                simd,
                graph,
                (first_rank, &graph.unrank(simd, first_rank)),
                step,
                &mut Vec::new(),
                &mut ranks,
            );
        }
        Self(locations(&ranks.iter().map(|rank| (rank % boards) as u8).collect::<Vec<_>>()))
    }

    fn bit_of(board: usize) -> usize {
        board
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
        let [bytes, masks] = &self.0;
        let source = simd.join(source, source);
        let mut bits = 0;
        for v in 0..4 {
            let holding = simd.pick_in_lanes(source, simd.load(&bytes[v]));
            bits |= u128::from(simd.test_bits(holding, simd.load(&masks[v]))) << (32 * v);
        }
        simd.join(&bits.to_le_bytes(), &[0; 16])
    }
}
