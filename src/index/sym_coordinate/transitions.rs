//! The graph between the blocks of a sym-coordinate, for the search that fills its table.
//!
//! A move takes a class's representative to some arrangement of the lead, and a symmetry takes that
//! to its own representative. What the two do to the tail depends only on which move and which
//! symmetry they are, and not on the class. So the tail's transitions are stored once for each such
//! pair, as a *route*, and a class needs only one number for each move.
//!
//! On the flips, a route acts as an affine map: it permutes them, and inverts some. So it takes a
//! whole block to a whole block.

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::{Stickers, SymCoordinate};
use crate::bits::bits_of;
use crate::group::Permutation;
use crate::simd::{Instructions, with_simd};

/// Where one block of a class goes.
#[derive(Clone, Copy)]
pub(crate) struct BlockTransition {
    pub middle: u16,
    /// The flips that are inverted, which is where the entry with no flips goes.
    pub shift: u16,
    /// The number of the permutation of the flips, among [`ClassTransitions::swaps`].
    pub swaps: u32,
}

/// The graph between the blocks of a [`SymCoordinate`].
pub(crate) struct ClassTransitions {
    pub moves: usize,
    symmetries: usize,
    /// By class and move, the class and the symmetry that come of it.
    neighbours: Vec<u32>,
    /// By move and symmetry, and then by middle.
    routes: Vec<Vec<BlockTransition>>,
    /// Each permutation of the flips that occurs, as [`reordered`](super::reordered) takes it.
    pub swaps: Vec<Vec<u8>>,
}

impl ClassTransitions {
    pub fn new(coordinate: &SymCoordinate, instructions: Instructions) -> Self {
        let rules = coordinate.puzzle.rules();
        let moves = Vec::from_iter(rules.iter().map(|rule| Stickers::of(&rule.permutation)));
        let conjugator = coordinate.conjugator(&coordinate.symmetries[0]);
        let neighbours =
            coordinate.representatives.par_iter().flat_map_iter(|&lead| {
                let board = coordinate.with_lead(lead as usize);
                with_simd!(instructions, |simd| {
                    Vec::from_iter(moves.iter().map(|step| {
                        coordinate.class_of(simd, &conjugator, &board.then(simd, step))
                    }))
                })
            });
        let boards = Vec::from_iter(
            (0..coordinate.middles())
                .map(|middle| coordinate.tail.board(coordinate.middles.key(middle))),
        );
        let symmetries = coordinate.symmetries.len();
        let route = |route: usize| {
            let (step, symmetry) = (route / symmetries, route % symmetries);
            let sources = source_places(
                coordinate,
                &rules[step].permutation.then(&coordinate.symmetries[symmetry]),
            );
            let transition = |(from, board): (usize, &Stickers)| {
                let (middle, shift) = with_simd!(instructions, |simd| coordinate.tail_of(
                    simd,
                    &conjugator.tails[symmetry],
                    &board.then(simd, &moves[step])
                ));
                (middle as u16, shift as u16, flip_sources(coordinate, &sources, from, middle))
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
        let swaps = orders
            .into_iter()
            .map(|order| swaps_for(order, coordinate.block_bits as u8 - 1))
            .collect();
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
fn source_places(coordinate: &SymCoordinate, effect: &Permutation) -> Vec<u32> {
    let cells = &coordinate.puzzle.data().cells;
    let source = |cell: usize| cells.cell_of(effect.source(cells.first_sticker(cell)));
    let place = |cell: usize| (coordinate.tail.cells & ((1 << cell) - 1)).count_ones();
    bits_of(coordinate.tail.cells).map(source).map(place).collect()
}

/// For each flip that counts after a transition, the one before that it comes from.
fn flip_sources(coordinate: &SymCoordinate, sources: &[u32], from: usize, to: usize) -> [u8; 16] {
    let [before, after] =
        [from, to].map(|middle| coordinate.tail.counted_twists(coordinate.middles.key(middle)));
    let mut order = std::array::from_fn(|flip| flip as u8);
    for (flip, place) in order.iter_mut().zip(bits_of(after.into())) {
        *flip = (before & ((1 << sources[place]) - 1)).count_ones() as u8;
    }
    order
}

/// Writes a permutation of the flips as transpositions that all involve the `top` flip, and gives
/// the other flip of each. The top flip tells the two halves of a block apart, so to exchange it
/// with another takes one pass over the block.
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
