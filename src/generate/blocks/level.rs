//! One level of the block search: each unfinished block pulls from its neighbours.

use bytemuck::{Zeroable, zeroed_vec};

use super::joining::Transition;
use super::layout::{BlockLayout, add, remove};
use super::marks::{MarkLayout, Marks};
use super::moves::record_first_moves;
use super::transitions::{Transitions, UNCHANGED};
use crate::bits::bits_of;
use crate::simd::{Instructions, Simd, with_simd};

/// How many blocks ahead to fetch the planes.
const LOOKAHEAD: usize = 2;
/// A group of one block is too little work to hide a cache miss behind. So its neighbours are
/// listed and fetched this many groups before its turn.
const GROUPS_AHEAD: usize = 7;

/// The search as the last level left it. No thread writes to this.
pub(super) struct Level<'a, const V: usize, B: BlockLayout<V>> {
    pub transitions: &'a Transitions<B>,
    /// Up to date for the blocks that have grown. Any other may be so here, or in the output.
    pub visited: &'a [B::Block],
    pub mark_layout: MarkLayout,
    pub marks: &'a [u8],
    pub every_board: B::Block,
    /// The depth of the boards that this level finds.
    pub depth: usize,
    /// The code of every board of this level, or `None` for that of its first best move.
    pub code: Option<u16>,
    /// Whether most boards are visited. Then a few moves may well be enough to finish a block.
    pub is_late: bool,
    /// How many of the blocks that grow are to be noted, with their new boards.
    pub noted: usize,
}

/// What one task writes, for some consecutive groups. No other thread touches it, so no atomics
/// are needed.
pub(super) struct Output<'a, Block> {
    pub first_group: usize,
    pub visited: &'a mut [Block],
    /// For each block, the bits of its boards' codes, lowest first.
    pub planes: &'a mut [Block],
    pub marks: &'a mut [u8],
}

/// The group that a move leads to.
#[derive(Clone, Copy, Zeroable)]
struct Neighbour {
    first_transition: usize,
    first_block: usize,
    grown: u64,
    /// Where the same move leads from the next group, to fetch it while this one is worked on.
    upcoming: usize,
}

/// What there is to do for a group.
#[derive(Default)]
struct GroupWork {
    /// The first `listed` count.
    neighbours: Vec<Neighbour>,
    listed: usize,
    /// Its blocks that may have a move to a board of the last level.
    wanted: u64,
}

/// Buffers that a thread uses for group after group.
pub(super) struct Scratch<Block> {
    pending: [GroupWork; GROUPS_AHEAD + 1],
    /// For each move, the boards of the current block that neither it nor an earlier move won.
    left_after: Vec<Block>,
    /// The first blocks that have grown, by their numbers, with just their new boards.
    pub noted: Vec<(usize, Block)>,
}

impl<Block: Zeroable> Scratch<Block> {
    pub fn new(moves: usize) -> Self {
        let work = |_| GroupWork { neighbours: zeroed_vec(moves), ..GroupWork::default() };
        Self {
            pending: std::array::from_fn(work),
            left_after: zeroed_vec(moves),
            noted: Vec::new(),
        }
    }
}

impl<const V: usize, B: BlockLayout<V>> Level<'_, V, B> {
    /// Finds the output's boards at the next depth, and counts them.
    pub fn advance(
        &self,
        instructions: Instructions,
        out: Output<B::Block>,
        scratch: &mut Scratch<B::Block>,
    ) -> u64 {
        match self.transitions.group_blocks {
            1 => with_simd!(instructions, |simd| self.grow_groups(simd, true, out, scratch)),
            _ => with_simd!(instructions, |simd| self.grow_groups(simd, false, out, scratch)),
        }
    }

    /// `are_single` says whether each group is one block. It is a constant, since so little work a
    /// group leaves no room for asking.
    #[inline(always)]
    fn grow_groups(
        &self,
        simd: impl Simd,
        are_single: bool,
        out: Output<B::Block>,
        scratch: &mut Scratch<B::Block>,
    ) -> u64 {
        let blocks = if are_single { 1 } else { self.transitions.group_blocks };
        let mark_layout = if are_single { MarkLayout::new(1) } else { self.mark_layout };
        let plane_count = out.planes.len() / out.visited.len();
        let mut boards = 0;
        let groups = out.visited.len() / blocks;
        let ahead = if are_single { GROUPS_AHEAD } else { 0 };
        for next in 0..groups + ahead {
            if next < groups {
                let work = &mut scratch.pending[next % (ahead + 1)];
                self.prepare(simd, mark_layout, blocks, out.first_group + next, work);
                if are_single && work.wanted != 0 {
                    simd.prefetch(out.visited, next);
                    for plane in 0..plane_count {
                        simd.prefetch(out.planes, next * plane_count + plane);
                    }
                }
            }
            let Some(at) = next.checked_sub(ahead) else { continue };
            let group = out.first_group + at;
            let work = &scratch.pending[at % (ahead + 1)];
            let neighbours = &work.neighbours[..work.listed];
            let mut marks = Marks {
                grown: 0,
                full: mark_layout.every_block ^ mark_layout.unfinished(self.marks, group),
            };
            for block in bits_of(work.wanted) {
                let own = at * blocks + block;
                for plane in 0..if are_single { 0 } else { plane_count } {
                    simd.prefetch(out.planes, (own + LOOKAHEAD) * plane_count + plane);
                }
                let unvisited = self.unvisited(simd, group * blocks + block, &out.visited[own]);
                let (left, tried) = self.pull(
                    simd,
                    are_single,
                    block,
                    unvisited,
                    neighbours,
                    &mut scratch.left_after,
                );
                let mut won = unvisited;
                let mut seen = B::load(simd, &self.every_board);
                let mut found = 0;
                remove(simd, &mut won, left);
                remove(simd, &mut seen, left);
                for won in won {
                    found += simd.count(won);
                }
                if found > 0 {
                    out.visited[own] = B::store(simd, seen);
                    let planes = &mut out.planes[own * plane_count..][..plane_count];
                    self.record(simd, won, &scratch.left_after[..tried], planes);
                    if scratch.noted.len() < self.noted {
                        scratch.noted.push((group * blocks + block, B::store(simd, won)));
                    }
                }
                marks.grown |= u64::from(found > 0) << block;
                marks.full |= u64::from(is_empty(simd, left)) << block;
                boards += u64::from(found);
            }
            mark_layout.write(out.marks, at, marks);
        }
        boards
    }

    /// Lists a group's neighbours, and the blocks that they have something for. This is what makes
    /// the sparse levels cheap.
    #[inline(always)]
    fn prepare(
        &self,
        simd: impl Simd,
        mark_layout: MarkLayout,
        blocks: usize,
        group: usize,
        work: &mut GroupWork,
    ) {
        work.listed = 0;
        work.wanted = 0;
        self.transitions.joins.prefetch(simd, group + 2 * GROUPS_AHEAD);
        let unfinished = mark_layout.unfinished(self.marks, group);
        if unfinished == 0 || self.transitions.joins.is_idle(group, self.depth) {
            return;
        }
        let room = &mut work.neighbours[..];
        let mut listed = 0;
        let mut growth = 0;
        let first_block = |transition: Transition| transition.group as usize * blocks;
        let mut upcoming = (blocks > 1).then(|| self.transitions.joins.of_group(group + 1));
        for transition in self.transitions.joins.of_group(group) {
            let grown = mark_layout.grown(self.marks, transition.group as usize);
            room[listed] = Neighbour {
                first_transition: transition.route as usize * blocks,
                first_block: first_block(transition),
                grown,
                upcoming: first_block(
                    upcoming.as_mut().and_then(Iterator::next).unwrap_or(transition),
                ),
            };
            // A move's place in the list is its code, where that is what is recorded.
            listed += usize::from((grown != 0) | self.code.is_none());
            growth += grown.count_ones() as usize;
        }
        let mut wanted = if growth > 2 * (blocks - 1) { u64::MAX } else { 0 };
        for neighbour in &room[..if growth > 0 { listed } else { 0 }] {
            if blocks == 1 {
                simd.prefetch(self.visited, neighbour.first_block);
            } else if wanted != u64::MAX {
                for block in bits_of(neighbour.grown) {
                    wanted |= 1
                        << self.transitions.block_transitions[neighbour.first_transition + block]
                            .origin;
                }
            }
        }
        work.listed = listed;
        work.wanted = wanted & unfinished;
    }

    #[inline(always)]
    fn unvisited<S: Simd>(&self, simd: S, block: usize, in_output: &B::Block) -> [S::Vector; V] {
        let mut boards = B::load(simd, &self.every_board);
        remove(simd, &mut boards, B::load(simd, in_output));
        // A block that grows only at every other level is always written to the same set.
        if !self.transitions.alternate {
            remove(simd, &mut boards, B::load(simd, &self.visited[block]));
        }
        boards
    }

    /// Takes from `left` the boards of a block that have a move to a visited board, which can only
    /// be one of the last level. Also gives how many of `left_after` it has set.
    #[inline(always)]
    fn pull<S: Simd>(
        &self,
        simd: S,
        is_single: bool,
        block: usize,
        mut left: [S::Vector; V],
        neighbours: &[Neighbour],
        left_after: &mut [B::Block],
    ) -> ([S::Vector; V], usize) {
        let visited = self.visited;
        let block_transitions = &self.transitions.block_transitions[..];
        let reorderings = &self.transitions.reorderings[..];
        let records_moves = self.code.is_none();
        let is_late = self.is_late;
        let mut tried = 0;
        for (neighbour, left_after) in neighbours.iter().zip(left_after) {
            if !is_single {
                simd.prefetch(visited, neighbour.upcoming + block);
            }
            let block_transition = block_transitions[neighbour.first_transition + block];
            let source = if is_single { 0 } else { usize::from(block_transition.block % 64) };
            if neighbour.grown >> source & 1 == 1 {
                let source = &visited[neighbour.first_block + source];
                // From one single block to the next, there is no foreseeing which moves reorder.
                if !is_single && block_transition.reordering == UNCHANGED {
                    remove(simd, &mut left, B::load(simd, source));
                } else {
                    let reordering = &reorderings[block_transition.reordering as usize];
                    for (v, left) in left.iter_mut().enumerate() {
                        *left = simd.without(*left, reordering.gather(simd, source, v));
                    }
                }
            }
            if records_moves {
                *left_after = B::store(simd, left);
                tried += 1;
            }
            if is_late && is_empty(simd, left) {
                break;
            }
        }
        (left, tried)
    }

    /// Writes the level's code for the boards won, or else that of the first move that won each.
    #[inline(always)]
    fn record<S: Simd>(
        &self,
        simd: S,
        won: [S::Vector; V],
        left_after: &[B::Block],
        planes: &mut [B::Block],
    ) {
        let Some(code) = self.code else {
            return record_first_moves::<S, V, B>(simd, won, left_after, planes);
        };
        for bit in bits_of(code.into()) {
            add::<S, V, B>(simd, won, won, &mut planes[bit]);
        }
    }
}

#[inline(always)]
fn is_empty<S: Simd, const V: usize>(simd: S, boards: [S::Vector; V]) -> bool {
    let mut any = boards[0];
    for &more in &boards[1..] {
        any = simd.or(any, more);
    }
    simd.is_zero(any)
}
