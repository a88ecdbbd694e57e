//! The block search of a whole graph in memory, and its state between levels.

use rayon::iter::Either;
use rayon::prelude::*;

use super::joining::Span;
use super::layout::BlockLayout;
use super::level::{Level, Output, Scratch};
use super::marks::{MarkLayout, Marks};
use super::moves::low_bits;
use super::transitions::{Partition, Transitions};
use super::unpack::Recorded;
use crate::error::Error;
use crate::generate::bfs::{Bfs, Record};
use crate::index::Graph;
use crate::memory::Zeroed;
use crate::progress::{Control, Meter};
use crate::simd::{Instructions, with_simd};

const ENTRIES_A_TASK: u64 = 80_640;
const SMALLEST_PAGE: usize = 4096;

/// The state of a block search between two levels.
pub(super) struct BlockSearch<const V: usize, B: BlockLayout<V>> {
    instructions: Instructions,
    transitions: Transitions<B>,
    blocks: usize,
    block_boards: usize,
    every_board: B::Block,
    record: Record,
    /// The planes of every block, then the two visited sets. Levels read one and write the other,
    /// and a board is visited if it is in either.
    arena: Zeroed<B::Block>,
    marks: [Vec<u8>; 2],
    /// The last level done. Its parity says which visited set, and which marks, it wrote.
    depth: usize,
    visited_boards: u64,
    /// The first blocks of the last level that had any boards, with just those boards.
    farthest: Vec<(usize, B::Block)>,
}

impl<const V: usize, B: BlockLayout<V>> BlockSearch<V, B> {
    pub fn start(
        graph: &Graph,
        partition: Partition,
        record: Record,
        instructions: Instructions,
        control: Control,
    ) -> Result<Box<dyn Bfs>, Error> {
        let planes = record.planes;
        let blocks = (graph.len() / partition.block.len) as usize;
        let block_boards = partition.block.len as usize;
        let mut arena = Zeroed::<B::Block>::new((blocks * (planes + 2)) as u64)?;
        // A page that is read before it is written would fault twice.
        let touch_pages = || {
            let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut arena);
            bytes.par_chunks_mut(2 << 20).for_each(|huge_page| {
                huge_page.iter_mut().step_by(SMALLEST_PAGE).for_each(|byte| *byte = 0);
            });
        };
        let mut transitions = Transitions::new(graph, partition);
        let all =
            Span { groups: 0..graph.len() / partition.group.len, number: &|group| group as u32 };
        rayon::join(|| transitions.join(graph, &all, instructions, control), touch_pages).0?;

        let mark_layout = MarkLayout::new(transitions.group_blocks);
        let mut marks = [(); 2].map(|()| mark_layout.blank(blocks / transitions.group_blocks));
        let block = graph.goal_rank as usize / block_boards;
        let goal_alone = B::block_of([graph.goal_rank as usize % block_boards]);
        arena[planes * blocks + block] = goal_alone;
        let goal = Marks { grown: 1 << (block % transitions.group_blocks), full: 0 };
        mark_layout.write(&mut marks[0], block / transitions.group_blocks, goal);
        let every_board = B::block_of(0..block_boards);
        Ok(Box::new(Self {
            instructions,
            transitions,
            blocks,
            block_boards,
            every_board,
            record,
            arena,
            marks,
            depth: 0,
            visited_boards: 1,
            farthest: vec![(block, goal_alone)],
        }))
    }
}

impl<const V: usize, B: BlockLayout<V>> Bfs for BlockSearch<V, B> {
    fn advance(&mut self, code: Option<u8>, meter: &Meter) -> Result<u64, Error> {
        let plane_count = self.record.planes;
        let group_blocks = self.transitions.group_blocks;
        let (planes, sets) = self.arena.split_at_mut(plane_count * self.blocks);
        let (mut visited, mut next_visited) = sets.split_at_mut(self.blocks);
        let [mut marks, mut next_marks] = self.marks.each_mut();
        if self.depth % 2 == 1 {
            (visited, next_visited, marks, next_marks) = (next_visited, visited, next_marks, marks);
        }
        self.depth += 1;

        let mark_layout = MarkLayout::new(group_blocks);
        let level = Level {
            mark_layout,
            transitions: &self.transitions,
            visited,
            marks,
            every_board: self.every_board,
            depth: self.depth,
            code: match self.record.keeps_depths {
                true => Some(low_bits(self.depth, plane_count)),
                false => code.map(u16::from),
            },
            is_late: self.visited_boards > (self.blocks * self.block_boards / 2) as u64,
            noted: self.record.farthest,
        };
        let task_groups = mark_layout
            .in_whole_bytes((ENTRIES_A_TASK as usize).div_ceil(group_blocks * self.block_boards));
        let task_blocks = task_groups * group_blocks;
        let no_planes = (0..self.blocks.div_ceil(task_blocks)).into_par_iter();
        let tasks = (
            next_visited.par_chunks_mut(task_blocks),
            match plane_count {
                0 => Either::Left(no_planes.map(|_| <&mut [B::Block]>::default())),
                _ => Either::Right(planes.par_chunks_mut(task_blocks * plane_count)),
            },
            next_marks[..mark_layout.bytes_for(self.blocks / group_blocks)]
                .par_chunks_mut(mark_layout.bytes_for(task_groups)),
        );
        // A fold takes consecutive tasks in order, so the blocks are noted in order.
        let (boards, noted) = (tasks.into_par_iter().enumerate())
            .try_fold(
                || (0, Scratch::new(self.transitions.degree)),
                |(before, mut scratch), (task, (visited, planes, marks))| {
                    let entries = visited.len() * self.block_boards;
                    let out = Output { first_group: task * task_groups, visited, planes, marks };
                    let boards = level.advance(self.instructions, out, &mut scratch);
                    meter.advance(entries as u64).map(|()| (before + boards, scratch))
                },
            )
            .map(|folded| folded.map(|(boards, scratch)| (boards, scratch.noted)))
            .try_reduce(Default::default, |(boards, mut noted), (more, later)| {
                noted.extend(later.into_iter().take(level.noted - noted.len()));
                Ok((boards + more, noted))
            })?;
        if boards > 0 {
            self.visited_boards += boards;
            self.farthest = noted;
        }
        Ok(boards)
    }

    fn farthest(&self) -> Vec<u64> {
        let room = self.block_boards;
        let ranks = |&(number, block): &(usize, B::Block)| {
            B::boards_of(block, room).map(move |board| (number * room + board) as u64)
        };
        self.farthest.iter().flat_map(ranks).take(self.record.farthest).collect()
    }

    fn codes(&self, first: u64, count: usize, unreachable: u8, out: &mut [u8]) {
        let (planes, sets) = self.arena.split_at(self.record.planes * self.blocks);
        let recorded = Recorded {
            block_boards: self.block_boards,
            visited: sets.split_at(self.blocks).into(),
            planes,
            plane_count: self.record.planes,
            transitions: self.record.keeps_depths.then_some(&self.transitions),
        };
        with_simd!(self.instructions, |simd| recorded.codes(simd, first, count, unreachable, out));
    }
}
