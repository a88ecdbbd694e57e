//! Chooses a graph's blocks, and the code that goes with their size.

use super::layout::BlockLayout;
use super::marks::MarkLayout;
use super::neighbourhood::{Frame, Neighbourhood, Shape, SideBySide};
use super::orders::{self, Orders};
use super::search::BlockSearch;
use super::small::{MEDIUM_BOARDS, Medium, SMALL_BOARDS, Small};
use super::transitions::Partition;
use crate::error::Error;
use crate::generate::bfs::{Bfs, Record};
use crate::index::Graph;
use crate::progress::Control;
use crate::simd::Instructions;

/// The blocks that suit a graph.
#[derive(Clone, Copy)]
pub(in crate::generate) struct Blocks {
    partition: Partition,
}

impl Blocks {
    /// `None` if the last digit of a rank is too large for any block.
    pub fn of(graph: &Graph) -> Option<Self> {
        let sizes: &[u64] = if graph.distinct_tiles_at_end() >= 6 {
            &[orders::BOARDS]
        } else {
            &[SMALL_BOARDS, MEDIUM_BOARDS]
        };
        let mut partitions = sizes.iter().map(|&most| Partition::new(graph, most));
        partitions.find(|partition| partition.block.len > 1).map(|partition| Self { partition })
    }

    pub fn are_large(self) -> bool {
        self.partition.block.len == orders::BOARDS
    }

    /// The bytes of a block, and of a reordering.
    fn sizes(self) -> (usize, usize) {
        match self.partition.block.len {
            ..=SMALL_BOARDS => (size_of::<<Small as BlockLayout<1>>::Block>(), size_of::<Small>()),
            orders::BOARDS => (size_of::<<Orders as BlockLayout<3>>::Block>(), size_of::<Orders>()),
            _ => (size_of::<<Medium as BlockLayout<2>>::Block>(), size_of::<Medium>()),
        }
    }

    /// What the search of the whole graph takes.
    pub fn memory(self, graph: &Graph, planes: usize) -> u64 {
        let (block, reordering) = self.sizes();
        let arena =
            (graph.len() / self.partition.block.len).saturating_mul(((planes + 2) * block) as u64);
        let groups = graph.len() / self.partition.group.len;
        let marks = MarkLayout::new(self.partition.group_blocks())
            .bytes_for(usize::try_from(groups).unwrap_or(usize::MAX));
        let transitions = self.partition.memory(graph, groups, reordering);
        arena.saturating_add(2 * marks as u64).saturating_add(transitions)
    }

    pub fn start(
        self,
        graph: &Graph,
        record: Record,
        instructions: Instructions,
        control: Control,
    ) -> Result<Box<dyn Bfs>, Error> {
        let start = match self.partition.block.len {
            ..=SMALL_BOARDS => BlockSearch::<1, Small>::start,
            orders::BOARDS => BlockSearch::<3, Orders>::start,
            _ => BlockSearch::<2, Medium>::start,
        };
        start(graph, self.partition, record, instructions, control)
    }

    /// No shard can have fewer boards.
    pub fn group_len(self) -> u64 {
        self.partition.group.len
    }

    /// The bytes of one bit for each of so many boards.
    pub fn set_bytes(self, boards: u64) -> u64 {
        (boards / self.partition.block.len).saturating_mul(self.sizes().0 as u64)
    }

    pub fn neighbourhood_memory(self, graph: &Graph, frame: Frame) -> u64 {
        let (block, reordering) = self.sizes();
        Shape::new(graph, self.partition, frame).memory(graph, block, reordering)
    }

    /// The most that a neighbourhood writes.
    pub fn file_bytes(self, graph: &Graph, frame: Frame) -> u64 {
        Shape::new(graph, self.partition, frame).file_bytes(self.sizes().0)
    }

    pub fn neighbourhood(
        self,
        graph: &Graph,
        frame: Frame,
        instructions: Instructions,
    ) -> Box<dyn Neighbourhood + '_> {
        let open = match self.partition.block.len {
            ..=SMALL_BOARDS => SideBySide::<1, Small>::open,
            orders::BOARDS => SideBySide::<3, Orders>::open,
            _ => SideBySide::<2, Medium>::open,
        };
        open(graph, Shape::new(graph, self.partition, frame), instructions)
    }
}
