//! What the block search needs to know of a block: where its boards' bits are, and how to reorder them.

use bytemuck::Pod;

use crate::index::{Graph, Members};
use crate::simd::{LanePair, Simd};

/// For each board of a lane, the byte that holds its bit, and that bit's mask.
pub(super) type Locations = [[LanePair; 4]; 2];

pub(super) const fn locations(bits: &[u8]) -> Locations {
    let mut locations = [[LanePair([[1; 16]; 2]); 4]; 2];
    let mut board = 0;
    while board < bits.len() {
        let vector = board / 32;
        let lane = board / 16 % 2;
        let byte = board % 16;
        locations[0][vector].0[lane][byte] = bits[board] / 8;
        locations[1][vector].0[lane][byte] = 1 << (bits[board] % 8);
        board += 1;
    }
    locations
}

/// In place of a move, for the reordering that changes nothing.
pub(super) const NO_STEP: usize = usize::MAX;

/// One way in which moves reorder blocks, with a block and a move that show it.
pub(super) struct Reordering<'a> {
    pub key: u128,
    pub graph: &'a Graph,
    pub members: &'a Members,
    pub boards: u64,
    pub first_rank: u64,
    pub step: usize,
}

/// A kind of block, of `V` vectors. A value brings each of a block's boards the bit of the board
/// that a move takes it to.
pub(super) trait BlockLayout<const V: usize>: Sized + Send + Sync + 'static {
    type Block: Pod + Send + Sync;
    /// The boards in each lane of a block, but perhaps the last.
    const LANE_BOARDS: usize;
    const LOCATIONS: Locations;

    fn new(simd: impl Simd, reordering: &Reordering) -> Self;
    /// The bit of a block's board.
    fn bit_of(board: usize) -> usize {
        board
    }
    fn load<S: Simd>(simd: S, block: &Self::Block) -> [S::Vector; V];
    fn store<S: Simd>(simd: S, bits: [S::Vector; V]) -> Self::Block;
    /// One of the vectors of `source`, reordered.
    fn gather<S: Simd>(&self, simd: S, source: &Self::Block, vector: usize) -> S::Vector;

    /// The block that has just these boards.
    fn block_of(boards: impl IntoIterator<Item = usize>) -> Self::Block {
        let mut block: Self::Block = bytemuck::Zeroable::zeroed();
        for bit in boards.into_iter().map(Self::bit_of) {
            bytemuck::bytes_of_mut(&mut block)[bit / 8] |= 1 << (bit % 8);
        }
        block
    }

    /// The boards of a block that has room for so many, in order.
    fn boards_of(block: Self::Block, room: usize) -> impl Iterator<Item = usize> {
        let has_bit = move |bit: usize| bytemuck::bytes_of(&block)[bit / 8] >> (bit % 8) & 1 == 1;
        (0..room).filter(move |&board| has_bit(Self::bit_of(board)))
    }
}

/// Takes some boards out of a block's.
#[inline(always)]
pub(super) fn remove<S: Simd, const V: usize>(
    simd: S,
    boards: &mut [S::Vector; V],
    gone: [S::Vector; V],
) {
    for v in 0..V {
        boards[v] = simd.without(boards[v], gone[v]);
    }
}

/// Sets a plane's bits for those of the boards won that are also `chosen`.
#[inline(always)]
pub(super) fn add<S: Simd, const V: usize, B: BlockLayout<V>>(
    simd: S,
    won: [S::Vector; V],
    chosen: [S::Vector; V],
    plane: &mut B::Block,
) {
    let mut bits = B::load(simd, plane);
    for v in 0..V {
        bits[v] = simd.or(bits[v], simd.and(chosen[v], won[v]));
    }
    *plane = B::store(simd, bits);
}
