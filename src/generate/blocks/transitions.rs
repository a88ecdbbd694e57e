//! The graph between blocks: for each block and move, the block it leads to and how it is reordered.
//!
//! It is stored in two levels, which keeps it small. A group is a longer run of up to 64 blocks.
//! A move takes a group onto a group, and pairs their blocks in a way that many groups share: a route.

use rayon::prelude::*;

use super::joining::{Example, Joiner, Joins, Numbering, Span, Transition, groups_kept};
use super::layout::{BlockLayout, NO_STEP, Reordering};
use crate::error::Error;
use crate::index::{Graph, Runs};
use crate::progress::Control;
use crate::simd::{Instructions, with_simd};

/// The number of the reordering that changes nothing.
pub(super) const UNCHANGED: u32 = 0;

/// How a graph's ranks are cut into blocks, and those into groups.
#[derive(Clone, Copy)]
pub(in crate::generate) struct Partition {
    pub block: Runs,
    pub group: Runs,
}

/// Where a move takes one block of a group.
#[derive(Clone, Copy, Default)]
#[repr(C, packed(2))]
pub(super) struct BlockTransition {
    pub reordering: u32,
    pub block: u8,
    /// The reverse: the block that the move takes to the block with this transition's number.
    pub origin: u8,
}

/// The transitions of some consecutive groups of a graph, and of their blocks. `B` is a reordering.
pub(super) struct Transitions<B> {
    pub reorderings: Vec<B>,
    pub group_blocks: usize,
    /// No group has more transitions.
    pub degree: usize,
    /// Whether each group has boards only at even depths, or only at odd ones.
    pub alternate: bool,
    pub joins: Joins,
    /// For each route, a transition for each block.
    pub block_transitions: Vec<BlockTransition>,
    partition: Partition,
    routes: Numbering,
    /// The numbers of the reorderings.
    ways: Numbering,
}

impl Partition {
    pub fn new(graph: &Graph, most_boards: u64) -> Self {
        let block = graph.runs(most_boards);
        Self { block, group: graph.runs(64 * block.len) }
    }

    pub fn group_blocks(self) -> usize {
        (self.group.len / self.block.len) as usize
    }

    /// The most that the transitions of so many groups can take.
    pub(super) fn memory(self, graph: &Graph, groups: u64, reordering_bytes: usize) -> u64 {
        let groups = groups_kept(graph, self.group, groups);
        let transitions = groups.saturating_mul(graph.degree() as u64);
        let block_transitions = transitions
            .min(self.group.most_reorderings(graph))
            .saturating_mul(self.group_blocks() as u64);
        let reorderings = block_transitions.min(self.block.most_reorderings(graph));
        let parts = [
            (groups, size_of::<u32>()),
            (transitions, size_of::<Transition>()),
            (block_transitions, size_of::<BlockTransition>()),
            (reorderings, reordering_bytes),
        ];
        parts
            .iter()
            .fold(0, |sum, &(count, bytes)| count.saturating_mul(bytes as u64).saturating_add(sum))
    }
}

impl<B> Transitions<B> {
    /// With no groups yet.
    pub fn new(graph: &Graph, partition: Partition) -> Self {
        let mut ways = Numbering::default();
        ways.number(Example {
            key: partition.block.unchanged(graph),
            first_rank: 0,
            step: NO_STEP,
        });
        Self {
            reorderings: Vec::new(),
            group_blocks: partition.group_blocks(),
            degree: graph.degree(),
            alternate: graph.is_odd(&graph.goal).is_some(),
            joins: Joins::default(),
            block_transitions: Vec::new(),
            partition,
            routes: Numbering::default(),
            ways,
        }
    }

    /// Works out the transitions of these groups, in place of any others. Routes are kept, since
    /// the next groups will have mostly the same ones.
    pub fn join<const V: usize>(
        &mut self,
        graph: &Graph,
        span: &Span,
        instructions: Instructions,
        control: Control,
    ) -> Result<(), Error>
    where
        B: BlockLayout<V>,
    {
        let partition = self.partition;
        let joiner = Joiner { graph, group: partition.group, instructions, control };
        self.joins = joiner.join(span, &mut self.routes)?;
        let new_routes = &self.routes.examples[self.block_transitions.len() / self.group_blocks..];
        if !new_routes.is_empty() {
            let followed =
                follow_routes(graph, partition, new_routes, &mut self.ways, instructions);
            self.block_transitions.extend(followed);
        }
        let new_ways = &self.ways.examples[self.reorderings.len()..];
        if !new_ways.is_empty() {
            let members = &partition.block.members(graph, 1);
            let boards = partition.block.len;
            let reordering = |&Example { key, first_rank, step }: &Example| {
                with_simd!(instructions, |simd| B::new(
                    simd,
                    &Reordering { key, graph, members, boards, first_rank, step }
                ))
            };
            self.reorderings.par_extend(new_ways.par_iter().with_min_len(32).map(reordering));
        }
        Ok(())
    }

    /// What the routes and the reorderings take.
    pub fn route_bytes(&self) -> usize {
        size_of_val(&self.block_transitions[..]) + size_of_val(&self.reorderings[..])
    }
}

/// The routes' transitions between blocks. The ways in which they reorder a block are added to `ways`.
fn follow_routes(
    graph: &Graph,
    partition: Partition,
    routes: &[Example],
    ways: &mut Numbering,
    instructions: Instructions,
) -> Vec<BlockTransition> {
    let blocks = partition.group_blocks();
    let boards = partition.block.len;
    let firsts = partition.group.members(graph, boards);
    let mut block_transitions = vec![BlockTransition::default(); routes.len() * blocks];
    with_simd!(instructions, |simd| {
        for (&Example { first_rank, step, .. }, block_transitions) in
            routes.iter().zip(block_transitions.chunks_mut(blocks))
        {
            let first = graph.unrank(simd, first_rank);
            for block in 0..blocks {
                let moved =
                    graph.after(simd, &firsts.get(simd, graph, (first_rank, &first), block), step);
                let rank = graph.rank(simd, &moved);
                let key = partition.block.reordering(graph, &moved, rank);
                let target = (rank % partition.group.len / boards) as usize;
                let example = Example { key, first_rank: first_rank + block as u64 * boards, step };
                block_transitions[block].reordering = ways.number(example);
                block_transitions[block].block = target as u8;
                block_transitions[target].origin = block as u8;
            }
        }
    });
    block_transitions
}
