//! One level of the fast search: each unfinished block pulls from its neighbours.

use bytemuck::Zeroable;

use super::links::{Hop, Link, Links, UNCHANGED};
use super::pattern::Block;
use crate::generate::bits_of;
use crate::simd::{Lane, LanePair, Simd};

const USED_BYTES: Lane = (u128::MAX >> 8).to_le_bytes();
const EVERY_BOARD: LanePair = LanePair([USED_BYTES; 2]);

/// How many blocks ahead to fetch the planes.
const LOOKAHEAD: usize = 2;

/// A bit for each block of a group.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    /// Gained boards in the last level: the only blocks that have anything new to give.
    pub grown: u64,
    /// Every board is visited.
    pub full: u64,
}

/// The search as the last level left it. No thread writes to this.
pub(super) struct Level<'a> {
    pub links: &'a Links,
    pub visited: &'a [Block],
    pub marks: &'a [Marks],
}

/// What one group writes. No other thread touches it, so no atomics are needed.
pub(super) struct GroupOutput<'a> {
    /// Two levels out of date, to begin with.
    pub visited: &'a mut [Block],
    /// For each block, the bits of its boards' move codes, lowest first.
    pub planes: &'a mut [Block],
    pub marks: &'a mut Marks,
}

/// The group that a move leads to.
struct Neighbour<'a> {
    hops: &'a [Hop],
    visited: &'a [Block],
    grown: u64,
    /// Where the same move leads from the next group, to fetch it while this one is worked on.
    upcoming: &'a [Block],
}

/// Buffers that a thread uses for group after group.
#[derive(Default)]
pub(super) struct Scratch<'a> {
    neighbours: Vec<Neighbour<'a>>,
    /// For each move, the boards of the current block that neither it nor an earlier move won.
    left_after: Vec<Block>,
}

impl<'a> Level<'a> {
    /// Finds a group's boards at the next depth, and counts them.
    #[inline(always)]
    pub fn advance_group(
        &self,
        simd: impl Simd,
        group: usize,
        out: GroupOutput,
        scratch: &mut Scratch<'a>,
    ) -> u64 {
        let (before, blocks) = (self.marks[group], self.links.group_blocks);
        let visited = &self.visited[group * blocks..][..blocks];
        let wanted = self.blocks_beside_growth(group, scratch) & !before.full;
        for block in bits_of(before.grown & !wanted) {
            out.visited[block] = visited[block];
        }

        let plane_count = out.planes.len() / blocks;
        let (mut marks, mut boards) = (Marks { grown: 0, full: before.full }, 0);
        for block in bits_of(wanted) {
            for plane in 0..plane_count {
                simd.prefetch(out.planes, (block + LOOKAHEAD) * plane_count + plane);
            }
            let planes = &mut out.planes[block * plane_count..][..plane_count];
            let (found, is_full) =
                self.pull(simd, block, &visited[block], &mut out.visited[block], planes, scratch);
            marks.grown |= u64::from(found > 0) << block;
            marks.full |= u64::from(is_full) << block;
            boards += u64::from(found);
        }
        *out.marks = marks;
        boards
    }

    /// Lists a group's neighbours, and gives those of its blocks that may have a move to a board
    /// of the last level. This is what makes the sparse levels cheap.
    #[inline(always)]
    fn blocks_beside_growth(&self, group: usize, scratch: &mut Scratch<'a>) -> u64 {
        let blocks = self.links.group_blocks;
        scratch.neighbours.clear();
        let mut growth = 0;
        let blocks_of = |link: &Link| &self.visited[link.group as usize * blocks..][..blocks];
        let mut upcoming = self.links.of_group(group + 1).iter();
        for link in self.links.of_group(group) {
            let grown = self.marks[link.group as usize].grown;
            scratch.neighbours.push(Neighbour {
                hops: self.links.hops(*link),
                visited: blocks_of(link),
                grown,
                upcoming: blocks_of(upcoming.next().unwrap_or(link)),
            });
            growth += grown.count_ones() as usize;
        }
        scratch.left_after.resize(scratch.neighbours.len(), Block::zeroed());
        if growth > 2 * blocks {
            return u64::MAX >> (64 - blocks);
        }
        let mut wanted = 0;
        for neighbour in &scratch.neighbours {
            for block in bits_of(neighbour.grown) {
                wanted |= 1 << neighbour.hops[block].origin;
            }
        }
        wanted
    }

    /// Visits the boards of a block that have a move to a visited board, which can only be one of
    /// the last level. Gives their number, and whether the block is now full.
    #[inline(always)]
    fn pull<S: Simd>(
        &self,
        simd: S,
        block: usize,
        visited: &Block,
        now_visited: &mut Block,
        planes: &mut [Block],
        scratch: &mut Scratch,
    ) -> (u32, bool) {
        let every_board = simd.load(&EVERY_BOARD);
        let mut unvisited = [every_board; 3];
        for v in 0..3 {
            unvisited[v] = simd.without(every_board, simd.load(&visited[v]));
        }

        let mut left = unvisited;
        for (neighbour, left_after) in scratch.neighbours.iter().zip(&mut scratch.left_after) {
            simd.prefetch(neighbour.upcoming, block);
            let hop = neighbour.hops[block];
            if neighbour.grown >> (hop.block & 63) & 1 == 1 {
                let source = &neighbour.visited[usize::from(hop.block)];
                if hop.pattern == UNCHANGED {
                    for v in 0..3 {
                        left[v] = simd.without(left[v], simd.load(&source[v]));
                    }
                } else {
                    let pattern = &self.links.patterns[usize::from(hop.pattern)];
                    for (v, left) in left.iter_mut().enumerate() {
                        *left = simd.without(*left, pattern.gather(simd, source, v));
                    }
                }
            }
            for v in 0..3 {
                left_after[v] = simd.store(left[v]);
            }
        }

        let (mut won, mut found) = (left, 0);
        for v in 0..3 {
            now_visited[v] = simd.store(simd.without(every_board, left[v]));
            won[v] = simd.without(unvisited[v], left[v]);
            found += simd.count(won[v]);
        }
        if found > 0 {
            record_moves(simd, won, &scratch.left_after, planes);
        }
        (found, simd.is_zero(simd.or(simd.or(left[0], left[1]), left[2])))
    }
}

/// Writes the code of the first move that won each board.
///
/// That code is the number of moves that left the board behind. So its bit `j` is the parity of
/// how many of every `2^j`th move did, and all the planes together cost one XOR a move.
#[inline(always)]
fn record_moves<S: Simd>(simd: S, won: [S::Vector; 3], left_after: &[Block], planes: &mut [Block]) {
    let mut parity = [simd.load(&LanePair::zeroed()); 3];
    for (bit, plane) in planes.iter_mut().enumerate().rev() {
        let mut moves = 1 << bit;
        while moves < left_after.len() {
            for v in 0..3 {
                parity[v] = simd.xor(parity[v], simd.load(&left_after[moves - 1][v]));
            }
            moves += 2 << bit;
        }
        for v in 0..3 {
            plane[v] = simd.store(simd.or(simd.load(&plane[v]), simd.and(parity[v], won[v])));
        }
    }
}
