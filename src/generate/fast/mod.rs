//! The fast search: the same BFS as the plain one, on blocks of 720 boards at a time.
//!
//! The boards that agree on all but the last six tiles are a run of ranks, and a move takes such a
//! run onto another. So no board is ever ranked: whole blocks of bits are fetched and reordered.

mod level;
mod links;
mod pattern;
mod unpack;

use rayon::prelude::*;

use self::level::{GroupOutput, Level, Marks, Scratch};
use self::links::Links;
pub(super) use self::pattern::BLOCK_BOARDS;
use self::pattern::{BIT_OF_RANK, Block, LANE_BOARDS};
pub(super) use self::unpack::OVERRUN;
use super::Search;
use crate::Error;
use crate::graph::Graph;
use crate::memory::Zeroed;
use crate::progress::Meter;
use crate::simd::{Instructions, Simd, with_simd};

const BLOCKS_A_TASK: usize = 112;
const SMALLEST_PAGE: usize = 4096;

pub(super) struct FastSearch {
    instructions: Instructions,
    links: Links,
    blocks: usize,
    /// The planes of every block, then the two visited sets. Levels read one and write the other.
    arena: Zeroed<Block>,
    marks: [Vec<Marks>; 2],
    /// Which of the two visited sets, and of the two lists of marks, is up to date.
    current: usize,
}

fn plane_count(graph: &Graph) -> usize {
    graph.degree().next_power_of_two().ilog2().max(1) as usize
}

fn arena_blocks(graph: &Graph) -> u64 {
    graph.index.len() / BLOCK_BOARDS as u64 * (plane_count(graph) as u64 + 2)
}

impl FastSearch {
    pub fn fits(graph: &Graph) -> bool {
        graph.free_tail() >= 6
    }

    pub fn memory(graph: &Graph) -> u64 {
        let groups = graph.index.len() / (links::group_blocks(graph) * BLOCK_BOARDS) as u64;
        let marks = 2 * groups * size_of::<Marks>() as u64;
        arena_blocks(graph) * size_of::<Block>() as u64 + marks + Links::memory(graph)
    }

    pub fn new(graph: &Graph, instructions: Instructions) -> Result<Self, Error> {
        let mut arena = Zeroed::<Block>::new(arena_blocks(graph))?;
        // A page that is read before it is written would fault twice.
        let touch_pages = || {
            let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut arena);
            bytes.par_chunks_mut(2 << 20).for_each(|huge_page| {
                huge_page.iter_mut().step_by(SMALLEST_PAGE).for_each(|byte| *byte = 0);
            });
        };
        let (links, ()) =
            rayon::join(|| with_simd!(instructions, |simd| Links::new(simd, graph)), touch_pages);

        let blocks = (graph.index.len() / BLOCK_BOARDS as u64) as usize;
        let mut marks = [(); 2].map(|()| vec![Marks::default(); blocks / links.group_blocks]);
        let goal = graph.goal_rank as usize;
        let (block, lane) = (goal / BLOCK_BOARDS, goal % BLOCK_BOARDS / LANE_BOARDS);
        let bit = BIT_OF_RANK[goal % LANE_BOARDS];
        let goal_block = &mut arena[plane_count(graph) * blocks + block];
        goal_block[lane / 2].0[lane % 2][usize::from(bit / 8)] = 1 << (bit % 8);
        marks[0][block / links.group_blocks].grown = 1 << (block % links.group_blocks);
        Ok(Self { instructions, links, blocks, arena, marks, current: 0 })
    }

    fn plane_count(&self) -> usize {
        self.arena.len() / self.blocks - 2
    }
}

impl Search for FastSearch {
    fn advance(&mut self, meter: &Meter) -> u64 {
        let (plane_count, group_blocks) = (self.plane_count(), self.links.group_blocks);
        let (planes, sets) = self.arena.split_at_mut(plane_count * self.blocks);
        let (mut visited, mut next_visited) = sets.split_at_mut(self.blocks);
        let [mut marks, mut next_marks] = self.marks.each_mut();
        if self.current == 1 {
            (visited, next_visited, marks, next_marks) = (next_visited, visited, next_marks, marks);
        }
        self.current ^= 1;

        let level = Level { links: &self.links, visited, marks };
        let task_groups = BLOCKS_A_TASK / group_blocks;
        let tasks = (
            next_visited.par_chunks_mut(BLOCKS_A_TASK),
            planes.par_chunks_mut(BLOCKS_A_TASK * plane_count),
            next_marks.par_chunks_mut(task_groups),
        );
        (tasks.into_par_iter().enumerate())
            .map_init(Scratch::default, |scratch, (task, (visited, planes, marks))| {
                let entries = visited.len() * BLOCK_BOARDS;
                let groups = (visited.chunks_mut(group_blocks))
                    .zip(planes.chunks_mut(group_blocks * plane_count))
                    .zip(marks);
                let mut boards = 0;
                with_simd!(self.instructions, |simd| {
                    for (group, ((visited, planes), marks)) in (task * task_groups..).zip(groups) {
                        let out = GroupOutput { visited, planes, marks };
                        boards += level.advance_group(simd, group, out, scratch);
                    }
                });
                meter.advance(entries as u64);
                boards
            })
            .sum()
    }

    fn codes(&self, first: u64, count: usize, unreachable: u8, out: &mut [u8]) {
        let (plane_count, bits) = (self.plane_count(), unreachable.count_ones() as usize);
        let arena = &self.arena[..];
        let visited = &arena[(plane_count + self.current) * self.blocks..];
        let first_block = (first / BLOCK_BOARDS as u64) as usize;
        with_simd!(self.instructions, |simd| {
            for (block, at) in (first_block..).zip((0..count).step_by(BLOCK_BOARDS)) {
                (0..plane_count)
                    .for_each(|plane| simd.prefetch(arena, (block + 4) * plane_count + plane));
                let planes = &arena[block * plane_count..][..plane_count];
                unpack::codes_of_block(simd, &visited[block], planes, bits, &mut out[at..]);
            }
        });
    }
}
