//! One shard of the block search in memory, beside the shards that its moves lead to.
//!
//! A shard is a long run of ranks. A neighbourhood lays the few that it holds side by side, each in
//! a *slot*, with its own shard in slot 0. The block search then takes them for a whole graph.
//!
//! A shard's file has its marks, its visited boards, and the planes of their depths.

use std::io;

use bytemuck::{Zeroable, bytes_of, bytes_of_mut, zeroed_vec};

use super::joining::Span;
use super::layout::BlockLayout;
use super::level::{Level, Output, Scratch};
use super::marks::{MarkLayout, Marks};
use super::moves::low_bits;
use super::stored::{self, stored_bytes};
use super::transitions::{Partition, Transitions};
use super::unpack::Recorded;
use crate::error::Error;
use crate::generate::records::{Reader, Writer};
use crate::index::Graph;
use crate::progress::Control;
use crate::simd::{Instructions, with_simd};

/// Routes are kept from shard to shard until they take this much.
const KEPT_ROUTES: usize = 2 << 20;

/// What a neighbourhood must have room for.
#[derive(Clone, Copy)]
pub(in crate::generate) struct Frame {
    /// The boards of a shard.
    pub len: u64,
    /// How many of the low bits of each depth are kept.
    pub planes: usize,
    /// Whether best moves are to be chosen, which takes the depths of the neighbours too.
    pub chooses_moves: bool,
}

/// Which of a shard's blocks may have something for the next level.
#[derive(Clone, Copy)]
pub(in crate::generate) enum Offer {
    Nothing,
    /// Those that grew in the level that wrote its file.
    Grown,
    All,
}

/// A neighbourhood, whatever its blocks.
pub(in crate::generate) trait Neighbourhood: Send {
    /// Turns to the first of these shards, whose moves lead to none but them. All are empty so far.
    fn turn_to(&mut self, shards: &[usize], control: Control) -> Result<(), Error>;

    /// Visits the goal, which must be in the neighbourhood's own shard.
    fn visit_goal(&mut self);
    /// Reads what a level needs of one shard.
    fn read_visited(&mut self, slot: usize, offer: Offer, file: &mut Reader) -> io::Result<()>;
    /// Visits the own shard's boards at this depth, and counts them.
    fn advance(&mut self, depth: usize, is_late: bool) -> u64;
    /// Writes the own shard, which is then of no more use.
    fn write(&mut self, file: &mut Writer) -> io::Result<()>;

    /// Reads what [`codes`](Self::codes) needs of one shard.
    fn read_depths(&mut self, slot: usize, file: &mut Reader) -> io::Result<()>;
    /// As [`Bfs::codes`](crate::generate::bfs::Bfs::codes), counting from the own shard's first
    /// board. The codes are those of best moves if the frame chooses those, and else depths.
    fn codes(&self, first: u64, count: usize, unreachable: u8, out: &mut [u8]);

    /// Up to `most` of the own shard's boards that are not visited in slot 1, which has an earlier
    /// file of the same shard if `has_earlier`. They are counted from the shard's first board.
    fn gained(&self, has_earlier: bool, most: usize) -> Vec<u64>;
}

/// The sizes that follow from a frame.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    frame: Frame,
    partition: Partition,
    mark_layout: MarkLayout,
    groups: u64,
    /// The groups from one slot to the next, so that their marks share no byte.
    slot_groups: u64,
    slots: u64,
}

impl Shape {
    pub fn new(graph: &Graph, partition: Partition, frame: Frame) -> Self {
        let mark_layout = MarkLayout::new(partition.group_blocks());
        let groups = frame.len / partition.group.len;
        Self {
            frame,
            partition,
            mark_layout,
            groups,
            slot_groups: groups.next_multiple_of(mark_layout.in_whole_bytes(1) as u64),
            slots: (graph.len() / frame.len).clamp(2, graph.degree().max(1) as u64 + 1),
        }
    }

    fn blocks(self) -> usize {
        self.groups as usize * self.partition.group_blocks()
    }

    fn slot_blocks(self) -> usize {
        self.slot_groups as usize * self.partition.group_blocks()
    }

    fn mark_bytes(self) -> usize {
        self.mark_layout.bytes_for(self.slot_groups as usize)
    }

    /// The sets of a slot's size that [`SideBySide::around`] holds.
    fn sets_around(self) -> u64 {
        let planes = self.frame.planes as u64;
        if self.frame.chooses_moves { self.slots * planes } else { self.slots.max(planes) }
    }

    /// The most that a neighbourhood takes.
    pub fn memory(self, graph: &Graph, block_bytes: usize, reordering_bytes: usize) -> u64 {
        let blocks = self.slot_groups * self.partition.group_blocks() as u64;
        // A block has two bits of marks, so a byte for each is plenty.
        let set = blocks.saturating_mul(block_bytes as u64 + 1);
        let transitions = |groups| self.partition.memory(graph, groups, reordering_bytes);
        let all_groups = graph.len() / self.partition.group.len;
        let with_kept_routes = transitions(self.groups).saturating_add(KEPT_ROUTES as u64);
        set.saturating_mul(self.sets_around() + 1 + self.frame.planes as u64)
            .saturating_add(with_kept_routes.min(transitions(all_groups)))
    }

    /// The most that a shard's file takes, but for a few checksums.
    pub fn file_bytes(self, block_bytes: usize) -> u64 {
        let blocks = self.frame.len / self.partition.block.len;
        let set = stored_bytes(blocks, block_bytes as u64);
        set.saturating_mul(1 + self.frame.planes as u64).saturating_add(self.mark_bytes() as u64)
    }
}

pub(super) struct SideBySide<'a, const V: usize, B: BlockLayout<V>> {
    graph: &'a Graph,
    instructions: Instructions,
    shape: Shape,
    every_board: B::Block,
    transitions: Transitions<B>,
    scratch: Scratch<B::Block>,
    /// Slot after slot, the visited boards for a level, or else the planes for the codes.
    around: Vec<B::Block>,
    marks: Vec<u8>,
    /// The own shard, as a level leaves it.
    visited: Vec<B::Block>,
    planes: Vec<B::Block>,
    next_marks: Vec<u8>,
}

impl<'a, const V: usize, B: BlockLayout<V>> SideBySide<'a, V, B> {
    pub fn open(
        graph: &'a Graph,
        shape: Shape,
        instructions: Instructions,
    ) -> Box<dyn Neighbourhood + 'a> {
        Box::new(Self {
            graph,
            instructions,
            shape,
            every_board: B::block_of(0..shape.partition.block.len as usize),
            transitions: Transitions::new(graph, shape.partition),
            scratch: Scratch::new(graph.degree()),
            around: zeroed_vec(shape.sets_around() as usize * shape.slot_blocks()),
            marks: shape.mark_layout.blank((shape.slots * shape.slot_groups) as usize),
            visited: zeroed_vec(shape.blocks()),
            planes: zeroed_vec(shape.blocks() * shape.frame.planes),
            next_marks: vec![0; shape.mark_bytes()],
        })
    }
}

impl<const V: usize, B: BlockLayout<V>> Neighbourhood for SideBySide<'_, V, B> {
    fn turn_to(&mut self, shards: &[usize], control: Control) -> Result<(), Error> {
        let Shape { groups, slot_groups, partition, .. } = self.shape;
        self.marks.fill(0);
        self.around[..self.visited.len()].fill(Zeroable::zeroed());
        self.visited.fill(Zeroable::zeroed());
        self.planes.fill(Zeroable::zeroed());
        if self.transitions.route_bytes() > KEPT_ROUTES {
            self.transitions = Transitions::new(self.graph, partition);
        }
        let number = |group: u64| {
            let slot = shards.iter().position(|&shard| shard as u64 == group / groups);
            let slot = slot.expect("a move takes a shard onto one shard");
            (slot as u64 * slot_groups + group % groups) as u32
        };
        let first = shards[0] as u64 * groups;
        let span = Span { groups: first..first + groups, number: &number };
        self.transitions.join(self.graph, &span, self.instructions, control)
    }

    fn visit_goal(&mut self) {
        let board = (self.graph.goal_rank % self.shape.frame.len) as usize;
        let block_boards = self.shape.partition.block.len as usize;
        let (block, group_blocks) = (board / block_boards, self.transitions.group_blocks);
        self.visited[block] = B::block_of([board % block_boards]);
        let goal = Marks { grown: 1 << (block % group_blocks), full: 0 };
        self.next_marks.fill(0);
        self.shape.mark_layout.write(&mut self.next_marks, block / group_blocks, goal);
    }

    fn read_visited(&mut self, slot: usize, offer: Offer, file: &mut Reader) -> io::Result<()> {
        let Shape { mark_layout, groups, .. } = self.shape;
        let marks = &mut self.marks[slot * self.shape.mark_bytes()..];
        file.read(&mut marks[..self.shape.mark_bytes()])?;
        match offer {
            Offer::Nothing => mark_layout.set_all_grown(marks, groups as usize, false),
            Offer::Grown => {}
            Offer::All => mark_layout.set_all_grown(marks, groups as usize, true),
        }
        // Of a neighbour, the search looks only at the blocks that are on offer.
        let is_whole = slot == 0 || matches!(offer, Offer::All);
        let visited = &mut self.around[slot * self.shape.slot_blocks()..][..self.visited.len()];
        stored::read(file, visited, &self.every_board, is_whole)?;
        if slot == 0 {
            self.visited.copy_from_slice(visited);
            stored::read(file, &mut self.planes, &self.every_board, true)?;
        }
        Ok(())
    }

    fn advance(&mut self, depth: usize, is_late: bool) -> u64 {
        let level = Level {
            transitions: &self.transitions,
            visited: &self.around,
            mark_layout: self.shape.mark_layout,
            marks: &self.marks,
            every_board: self.every_board,
            depth,
            code: Some(low_bits(depth, self.shape.frame.planes)),
            is_late,
            noted: 0,
        };
        let out = Output {
            first_group: 0,
            visited: &mut self.visited,
            planes: &mut self.planes,
            marks: &mut self.next_marks,
        };
        level.advance(self.instructions, out, &mut self.scratch)
    }

    fn write(&mut self, file: &mut Writer) -> io::Result<()> {
        file.write(&self.next_marks)?;
        stored::write(file, &mut self.visited, &self.every_board)?;
        stored::write(file, &mut self.planes, &self.every_board)
    }

    fn read_depths(&mut self, slot: usize, file: &mut Reader) -> io::Result<()> {
        file.skip::<u8>(self.shape.mark_bytes())?;
        match slot {
            0 => stored::read(file, &mut self.visited, &self.every_board, true)?,
            _ => stored::skip::<B::Block>(file, self.visited.len())?,
        }
        let first = slot * self.shape.slot_blocks() * self.shape.frame.planes;
        stored::read(file, &mut self.around[first..][..self.planes.len()], &self.every_board, true)
    }

    fn codes(&self, first: u64, count: usize, unreachable: u8, out: &mut [u8]) {
        let recorded = Recorded {
            block_boards: self.shape.partition.block.len as usize,
            visited: [&self.visited; 2],
            planes: &self.around,
            plane_count: self.shape.frame.planes,
            transitions: self.shape.frame.chooses_moves.then_some(&self.transitions),
        };
        with_simd!(self.instructions, |simd| recorded.codes(simd, first, count, unreachable, out));
    }

    fn gained(&self, has_earlier: bool, most: usize) -> Vec<u64> {
        let room = self.shape.partition.block.len as usize;
        let earlier = &self.around[self.shape.slot_blocks()..];
        let gained = |(number, (&(mut block), earlier)): (usize, (&B::Block, &B::Block))| {
            let bytes = bytes_of_mut(&mut block).iter_mut().zip(bytes_of(earlier));
            bytes.filter(|_| has_earlier).for_each(|(byte, earlier)| *byte &= !earlier);
            B::boards_of(block, room).map(move |board| (number * room + board) as u64)
        };
        self.visited.iter().zip(earlier).enumerate().flat_map(gained).take(most).collect()
    }
}
