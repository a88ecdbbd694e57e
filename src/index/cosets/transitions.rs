//! Where a move, and then a symmetry, takes each block.

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::{Cosets, Stickers};
use crate::bits::bits_of;
use crate::group::Permutation;
use crate::simd::{Instructions, with_simd};

/// Where one block of a class goes.
#[derive(Clone, Copy)]
pub(crate) struct BlockTransition {
    pub middle: u16,
    /// The entry that the block's first goes to.
    pub shift: u16,
    /// The number of its way to permute the flips.
    pub swaps: u32,
}

/// The graph between the blocks of a [`Cosets`].
pub(crate) struct ClassTransitions {
    pub moves: usize,
    symmetries: usize,
    /// By class and move, the class and the symmetry that come of it.
    neighbours: Vec<u32>,
    /// By move and symmetry, and then by middle.
    routes: Vec<Vec<BlockTransition>>,
    /// Each way to permute the flips, as [`reordered`](super::reordered) takes it.
    pub swaps: Vec<Vec<u8>>,
}

impl ClassTransitions {
    pub fn new(cosets: &Cosets, instructions: Instructions) -> Self {
        let rules = cosets.puzzle.rules();
        let moves = Vec::from_iter(rules.iter().map(|rule| Stickers::of(&rule.permutation)));
        let view = cosets.view(&cosets.symmetries[0]);
        let neighbours = cosets.firsts.par_iter().flat_map_iter(|&lead| {
            let board = cosets.with_lead(lead as usize);
            with_simd!(instructions, |simd| {
                Vec::from_iter(
                    moves.iter().map(|step| cosets.class_of(simd, &view, &board.then(simd, step))),
                )
            })
        });
        let boards = Vec::from_iter(
            (0..cosets.middles()).map(|middle| cosets.tail.board(cosets.middles.key(middle))),
        );
        let symmetries = cosets.symmetries.len();
        let route = |route: usize| {
            let (step, symmetry) = (route / symmetries, route % symmetries);
            let sources =
                source_places(cosets, &rules[step].permutation.then(&cosets.symmetries[symmetry]));
            let transition = |(from, board): (usize, &Stickers)| {
                let (middle, shift) = with_simd!(instructions, |simd| cosets.tail_of(
                    simd,
                    &view.tails[symmetry],
                    &board.then(simd, &moves[step])
                ));
                (middle as u16, shift as u16, flip_sources(cosets, &sources, from, middle))
            };
            Vec::from_iter(boards.iter().enumerate().map(transition))
        };
        let found: Vec<_> = (0..moves.len() * symmetries).into_par_iter().map(route).collect();
        let mut orders = IndexSet::with_hasher(FxBuildHasher);
        let mut numbered = |(middle, shift, order)| BlockTransition {
            middle,
            shift,
            swaps: orders.insert_full(order).0 as u32,
        };
        let routes = found
            .into_iter()
            .map(|transitions| transitions.into_iter().map(&mut numbered).collect())
            .collect();
        let swaps =
            orders.into_iter().map(|order| swaps_for(order, cosets.block_bits as u8 - 1)).collect();
        Self { moves: moves.len(), symmetries, neighbours: neighbours.collect(), routes, swaps }
    }

    /// The class that a move takes this one to, and where each of its blocks goes.
    #[inline(always)]
    pub fn of(&self, class: usize, step: usize) -> (usize, &[BlockTransition]) {
        let neighbour = self.neighbours[class * self.moves + step] as usize;
        (neighbour >> 8, &self.routes[step * self.symmetries + neighbour % 256])
    }
}

/// For each place of the tail, the place whose piece comes to it.
fn source_places(cosets: &Cosets, effect: &Permutation) -> Vec<u32> {
    let cells = &cosets.puzzle.data().cells;
    let source = |cell: usize| cells.cell_of(effect.source(cells.first_sticker(cell)));
    let place = |cell: usize| (cosets.tail.cells & ((1 << cell) - 1)).count_ones();
    bits_of(cosets.tail.cells).map(source).map(place).collect()
}

/// For each flip that counts after a transition, the one before that it comes from.
fn flip_sources(cosets: &Cosets, sources: &[u32], from: usize, to: usize) -> [u8; 16] {
    let [before, after] =
        [from, to].map(|middle| cosets.tail.counted_twists(cosets.middles.key(middle)));
    let mut order = std::array::from_fn(|flip| flip as u8);
    for (flip, place) in order.iter_mut().zip(bits_of(after.into())) {
        *flip = (before & ((1 << sources[place]) - 1)).count_ones() as u8;
    }
    order
}

/// Sorts the flips by exchanging the `top` one with others, and gives those others.
fn swaps_for(mut order: [u8; 16], top: u8) -> Vec<u8> {
    let mut swaps = Vec::new();
    while let Some(astray) = (0..16).find(|&flip| order[usize::from(flip)] != flip) {
        let held = order[usize::from(top)];
        let other = if held == top { astray } else { held };
        order.swap(top.into(), other.into());
        swaps.push(other);
    }
    swaps
}
