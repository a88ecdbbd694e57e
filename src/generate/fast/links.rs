//! The graph between blocks: for each block and move, the block it leads to and the pattern.
//!
//! It is stored in two levels, which keeps it small. A group is the blocks that agree on all but
//! the last eight tiles. A move takes a group onto a group, and how it pairs their blocks depends
//! only on how it reorders those eight cells: a route, which many groups share.

use rustc_hash::FxHashMap;

use super::pattern::{BLOCK_BOARDS, MAX_TILES, Orders, Pattern};
use crate::graph::Graph;
use crate::simd::Simd;

/// Where a move takes a group.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub group: u32,
    route: u32,
}

/// Where a move takes one block of a group.
#[derive(Clone, Copy, Default)]
pub(super) struct Hop {
    pub pattern: u16,
    pub block: u8,
    /// The reverse: the block that the move takes to the block with this hop's number.
    pub origin: u8,
}

pub(super) struct Links {
    pub patterns: Vec<Pattern>,
    pub group_blocks: usize,
    links: Vec<Link>,
    /// Where each group's links start, and one more for the end.
    starts: Vec<usize>,
    hops: Vec<Hop>,
}

/// The number of blocks in a group: 1, 7 or 56, so a `u64` has a bit for each.
pub(super) fn group_blocks(graph: &Graph) -> usize {
    (7..=graph.free_tail().min(MAX_TILES)).product()
}

impl Links {
    /// The most that [`new`](Self::new) can allocate.
    pub fn memory(graph: &Graph) -> u64 {
        let blocks = group_blocks(graph) as u64;
        let groups = graph.index.len() / (blocks * BLOCK_BOARDS as u64);
        let links = groups * graph.degree() as u64;
        let hops = links.min(blocks * BLOCK_BOARDS as u64) * blocks;
        let patterns = hops.min(BLOCK_BOARDS as u64) * size_of::<Pattern>() as u64;
        8 * groups + links * size_of::<Link>() as u64 + hops * size_of::<Hop>() as u64 + patterns
    }

    #[inline(always)]
    pub fn new(simd: impl Simd, graph: &Graph) -> Self {
        let group_blocks = group_blocks(graph);
        let group_boards = (group_blocks * BLOCK_BOARDS) as u64;
        let groups = graph.index.len() / group_boards;

        let mut routes = Numbering::default();
        let mut links = Vec::with_capacity(groups as usize * graph.degree());
        let mut starts = vec![0];
        for group in 0..groups {
            // A group's first board has its last tiles in order, so where it lands within the
            // other group is the rank of the move's renaming of their cells.
            let places = graph.index.unrank(group * group_boards);
            for step in graph.exits(&places).moves() {
                let rank = graph.index.rank(simd, &graph.after(simd, &places, step));
                let route = routes.number((rank % group_boards) as usize);
                links.push(Link { group: (rank / group_boards) as u32, route: route as u32 });
            }
            starts.push(links.len());
        }

        let orders = Orders::new(group_blocks);
        let mut renamings = Numbering::default();
        let mut hops = vec![Hop::default(); routes.ranks.len() * group_blocks];
        for (&route, hops) in routes.ranks.iter().zip(hops.chunks_mut(group_blocks)) {
            let renaming = orders.with_rank(route);
            for (block, start) in orders.block_starts.iter().enumerate() {
                let rank = orders.renamed(simd, &renaming, start);
                hops[block].pattern = renamings.number(rank % BLOCK_BOARDS) as u16;
                hops[block].block = (rank / BLOCK_BOARDS) as u8;
                hops[rank / BLOCK_BOARDS].origin = block as u8;
            }
        }

        let mut patterns = Vec::with_capacity(renamings.ranks.len());
        for &rank in &renamings.ranks {
            patterns.push(Pattern::new(simd, &orders, rank));
        }
        Self { patterns, group_blocks, links, starts, hops }
    }

    /// A group's links, in the order of its moves. Past the last group there are none.
    #[inline(always)]
    pub fn of_group(&self, group: usize) -> &[Link] {
        match self.starts.get(group..group + 2) {
            Some(&[start, end]) => &self.links[start..end],
            _ => &[],
        }
    }

    #[inline(always)]
    pub fn hops(&self, link: Link) -> &[Hop] {
        &self.hops[link.route as usize * self.group_blocks..][..self.group_blocks]
    }
}

/// The number of the pattern that reorders nothing.
pub(super) const UNCHANGED: u16 = 0;

/// Numbers the ranks that occur, densely. Rank 0 always has the number 0.
struct Numbering {
    ranks: Vec<usize>,
    numbers: FxHashMap<usize, usize>,
}

impl Default for Numbering {
    fn default() -> Self {
        Self { ranks: vec![0], numbers: FxHashMap::from_iter([(0, 0)]) }
    }
}

impl Numbering {
    #[inline(always)]
    fn number(&mut self, rank: usize) -> usize {
        *self.numbers.entry(rank).or_insert_with(|| {
            self.ranks.push(rank);
            self.ranks.len() - 1
        })
    }
}
