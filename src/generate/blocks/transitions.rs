//! The graph between blocks: for each block and move, the block it leads to and how it is reordered.
//!
//! It is stored in two levels, which keeps it small. A group is a longer run of up to 64 blocks.
//! A move takes a group onto a group, and pairs their blocks in a way that many groups share: a route.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::layout::{BlockLayout, NO_STEP, Reordering};
use crate::error::Error;
use crate::index::{ANY_LANES, BranchlessRank, Graph, PendingRegion, Runs};
use crate::progress::Control;
use crate::simd::{Instructions, Simd, with_simd};

const PAGE_GROUPS: usize = 256;
/// The number of the reordering that changes nothing.
pub(super) const UNCHANGED: u32 = 0;

/// How a graph's ranks are cut into blocks, and those into groups.
#[derive(Clone, Copy)]
pub(in crate::generate) struct Partition {
    pub block: Runs,
    pub group: Runs,
}

/// Where a move takes a group.
#[derive(Clone, Copy)]
pub(super) struct Transition {
    pub group: u32,
    pub route: u32,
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

/// The transitions of some consecutive groups.
struct Page {
    transitions: Vec<Transition>,
    /// Where each group's transitions start, and one more for the end.
    starts: Vec<u32>,
    /// The groups that have no boards at an even depth, and at an odd one, a bit each.
    idle: [[u64; PAGE_GROUPS / 64]; 2],
}

/// The transitions of some consecutive groups of a graph, and of their blocks. `B` is a reordering.
pub(super) struct Transitions<B> {
    pub reorderings: Vec<B>,
    pub group_blocks: usize,
    /// No group has more transitions.
    pub degree: usize,
    /// Whether each group has boards only at even depths, or only at odd ones.
    pub alternate: bool,
    pages: Vec<Page>,
    /// For each route, a transition for each block.
    pub block_transitions: Vec<BlockTransition>,
    partition: Partition,
    routes: Numbering,
    /// The numbers of the reorderings.
    ways: Numbering,
}

/// Some consecutive groups, which are then numbered from 0.
pub(super) struct Span<'a> {
    pub groups: Range<u64>,
    /// Gives each group that their moves lead to the number by which the search knows it.
    pub number: &'a (dyn Fn(u64) -> u32 + Sync),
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
            pages: Vec::new(),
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
        self.pages =
            join_groups(graph, partition.group, span, &mut self.routes, instructions, control)?;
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

    /// A group's transitions, in the order of its moves. Past the last group there are none.
    #[inline(always)]
    pub fn of_group(&self, group: usize) -> &[Transition] {
        let Some(page) = self.pages.get(group / PAGE_GROUPS) else { return &[] };
        match page.starts.get(group % PAGE_GROUPS..) {
            Some(&[start, end, ..]) => &page.transitions[start as usize..end as usize],
            _ => &[],
        }
    }

    /// Has the first few of a group's transitions fetched.
    #[inline(always)]
    pub fn prefetch(&self, simd: impl Simd, group: usize) {
        simd.prefetch(self.of_group(group).as_chunks::<16>().0, 0);
    }

    /// Whether a group is known to have no boards at this depth.
    #[inline(always)]
    pub fn is_idle(&self, group: usize, depth: usize) -> bool {
        self.pages[group / PAGE_GROUPS].idle[depth % 2][group % PAGE_GROUPS / 64] >> (group % 64)
            & 1
            == 1
    }
}

/// A run and a move that reorders it in the way that has this key.
#[derive(Clone, Copy)]
struct Example {
    key: u128,
    first_rank: u64,
    step: usize,
}

/// Numbers the keys that occur, densely, and keeps an example of each.
#[derive(Default)]
struct Numbering {
    examples: Vec<Example>,
    numbers: FxHashMap<u128, u32>,
}

impl Numbering {
    #[inline(always)]
    fn number(&mut self, example: Example) -> u32 {
        self.numbers.get(&example.key).copied().unwrap_or_else(|| self.add(example))
    }

    #[cold]
    fn add(&mut self, example: Example) -> u32 {
        let number = self.examples.len() as u32;
        self.examples.push(example);
        self.numbers.insert(example.key, number);
        number
    }
}

/// The groups' transitions. Their routes are added to `routes`.
fn join_groups(
    graph: &Graph,
    group: Runs,
    span: &Span,
    routes: &mut Numbering,
    instructions: Instructions,
    control: Control,
) -> Result<Vec<Page>, Error> {
    let groups = (span.groups.end - span.groups.start) as usize;
    let routes = Mutex::new(routes);
    let branchless = graph.grid.as_ref().and_then(|_| BranchlessRank::of_vertices(graph));
    let page = |page: usize| {
        control.go_on()?;
        let mut transitions = Vec::with_capacity(PAGE_GROUPS * graph.degree());
        let mut starts = vec![0];
        let mut steps = Vec::new();
        let mut own_routes = Numbering::default();
        let mut idle = [[0; PAGE_GROUPS / 64]; 2];
        let mut ends = Vec::new();
        with_simd!(instructions, |simd| {
            for number in page * PAGE_GROUPS..groups.min((page + 1) * PAGE_GROUPS) {
                let first_rank = (span.groups.start + number as u64) * group.len;
                let places = graph.unrank(simd, first_rank);
                graph.list_edges(&places, &mut steps);
                if let Some(is_odd) = graph.is_odd(&places) {
                    idle[usize::from(!is_odd)][number % PAGE_GROUPS / 64] |= 1 << (number % 64);
                }
                // A blank's region is a cache miss, so all of those are asked for first.
                ends.clear();
                for &step in &steps {
                    let moved = graph.after(simd, &places, step);
                    ends.push(match &branchless {
                        Some(branchless) => (moved, branchless.rank(simd, ANY_LANES, &moved)),
                        None => (moved, (graph.rank(simd, &moved), PendingRegion::default())),
                    });
                }
                for (&step, (moved, (rank, region))) in steps.iter().zip(&ends) {
                    let rank = rank
                        + branchless
                            .as_ref()
                            .map_or(0, |branchless| branchless.rest_of_rank(*region));
                    let route = own_routes.number(Example {
                        key: group.reordering(graph, moved, rank),
                        first_rank,
                        step,
                    });
                    transitions.push(Transition { group: (span.number)(rank / group.len), route });
                }
                starts.push(transitions.len() as u32);
            }
        });
        let mut routes = routes.lock().unwrap_or_else(PoisonError::into_inner);
        let shared: Vec<u32> =
            own_routes.examples.iter().map(|&example| routes.number(example)).collect();
        drop(routes);
        transitions
            .iter_mut()
            .for_each(|transition| transition.route = shared[transition.route as usize]);
        transitions.shrink_to_fit();
        Ok(Page { transitions, starts, idle })
    };
    (0..groups.div_ceil(PAGE_GROUPS)).into_par_iter().map(page).collect()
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
