//! Finds each board's first best move, and writes its code into bit planes.
//!
//! A search can record those moves as it goes. Or it can keep only the low bits of each depth, which
//! take fewer planes, and the moves then follow in one last pass.

use bytemuck::Zeroable;

use super::layout::{BlockLayout, add, remove};
use super::transitions::{Transitions, UNCHANGED};
use crate::index::Graph;
use crate::puzzle::Move;
use crate::simd::{LanePair, Simd};

/// This many bits hold any depth that a table may have.
const MOST_DEPTH_PLANES: usize = 16;

/// The bits of a move's code.
pub(in crate::generate) fn move_planes(graph: &Graph) -> usize {
    graph.degree().next_power_of_two().ilog2().max(1) as usize
}

/// The low bits of a depth that tell a nearer neighbour from all others. A move that `n` moves
/// take back changes the depth by one of the `n + 2` numbers from -1 to `n`.
pub(in crate::generate) fn depth_planes(graph: &Graph) -> usize {
    let moves = graph.puzzle.move_set();
    let to_take_back = |step: Move| match moves.inverse(step) {
        Some(_) => 1,
        None => u16::try_from(moves.effect(step).order() - 1u8).unwrap_or(u16::MAX),
    };
    let most = if moves.has_all_inverses() { None } else { moves.all().map(to_take_back).max() };
    let changes = u32::from(most.unwrap_or(1)) + 2;
    (changes.next_power_of_two().ilog2() as usize).min(MOST_DEPTH_PLANES)
}

/// What so many planes keep of a depth.
pub(super) fn low_bits(depth: usize, planes: usize) -> u16 {
    (depth % (1 << planes)) as u16
}

/// Gives each board that was won the code of the first move that won it. `left_after` has, for each
/// move that was tried, the boards that neither that move nor an earlier one won.
///
/// The code is the number of moves that left the board behind. So its bit `j` is the parity of how
/// many of every `2^j`th move did, and all the planes together cost one XOR a move.
#[inline(always)]
pub(super) fn record_first_moves<S: Simd, const V: usize, B: BlockLayout<V>>(
    simd: S,
    won: [S::Vector; V],
    left_after: &[B::Block],
    planes: &mut [B::Block],
) {
    let mut parity = [simd.load(&LanePair::zeroed()); V];
    for (bit, plane) in planes.iter_mut().enumerate().rev() {
        let mut moves = 1 << bit;
        while moves < left_after.len() {
            for (parity, left) in parity.iter_mut().zip(B::load(simd, &left_after[moves - 1])) {
                *parity = simd.xor(*parity, left);
            }
            moves += 2 << bit;
        }
        add::<S, V, B>(simd, won, parity, plane);
    }
}

/// Chooses best moves from the depths that a finished search has kept, a block at a time.
pub(super) struct MoveChooser<'a, const V: usize, B: BlockLayout<V>> {
    transitions: &'a Transitions<B>,
    /// For each block, the low bits of its boards' depths, lowest first.
    depths: &'a [B::Block],
    /// For the current block, the same bits of one less than each depth.
    nearer: Vec<B::Block>,
    left_after: Vec<B::Block>,
    codes: Vec<B::Block>,
}

impl<'a, const V: usize, B: BlockLayout<V>> MoveChooser<'a, V, B> {
    pub fn new(
        transitions: &'a Transitions<B>,
        depths: &'a [B::Block],
        depth_planes: usize,
        move_planes: usize,
    ) -> Self {
        let blocks = |count: usize| vec![B::Block::zeroed(); count];
        Self {
            transitions,
            depths,
            nearer: blocks(depth_planes),
            left_after: blocks(transitions.degree),
            codes: blocks(move_planes),
        }
    }

    /// The planes of the codes of a block's best moves. A board with no nearer neighbour gets 0.
    #[inline(always)]
    pub fn best_moves(&mut self, simd: impl Simd, block: usize) -> &[B::Block] {
        // Nearly every puzzle has two planes, and the loops over them unroll if that is a constant.
        match self.nearer.len() {
            2 => self.choose(simd, block, 2),
            planes => self.choose(simd, block, planes),
        }
        &self.codes
    }

    #[inline(always)]
    fn choose<S: Simd>(&mut self, simd: S, block: usize, planes: usize) {
        let all = [simd.splat(!0); V];
        let nearer = &mut self.nearer[..planes];
        let mut borrow = all;
        for (own, nearer) in self.depths[block * planes..][..planes].iter().zip(&mut *nearer) {
            let own = B::load(simd, own);
            let mut difference = own;
            for v in 0..V {
                difference[v] = simd.xor(own[v], borrow[v]);
            }
            *nearer = B::store(simd, difference);
            remove(simd, &mut borrow, own);
        }

        let blocks = self.transitions.group_blocks;
        let (group, at) = (block / blocks, block % blocks);
        let transitions = self.transitions.joins.of_group(group);
        let degree = transitions.len();
        let mut upcoming = self.transitions.joins.of_group(group + 1);
        let mut left = all;
        for (transition, left_after) in transitions.zip(&mut self.left_after) {
            let upcoming = upcoming.next().unwrap_or(transition).group as usize * blocks + at;
            (0..planes).for_each(|plane| simd.prefetch(self.depths, upcoming * planes + plane));
            let way = self.transitions.block_transitions[transition.route as usize * blocks + at];
            let source = transition.group as usize * blocks + usize::from(way.block);
            let reordering = &self.transitions.reorderings[way.reordering as usize];
            let mut are_nearer = all;
            for (source, nearer) in self.depths[source * planes..][..planes].iter().zip(&*nearer) {
                let mut bits = B::load(simd, source);
                if way.reordering != UNCHANGED {
                    for (v, bits) in bits.iter_mut().enumerate() {
                        *bits = reordering.gather(simd, source, v);
                    }
                }
                let nearer = B::load(simd, nearer);
                for v in 0..V {
                    are_nearer[v] = simd.without(are_nearer[v], simd.xor(bits[v], nearer[v]));
                }
            }
            remove(simd, &mut left, are_nearer);
            *left_after = B::store(simd, left);
        }

        let mut won = all;
        remove(simd, &mut won, left);
        self.codes.fill(B::Block::zeroed());
        let left_after = &self.left_after[..degree];
        record_first_moves::<S, V, B>(simd, won, left_after, &mut self.codes);
    }
}
