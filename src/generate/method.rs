//! Chooses between the block search and the plain one, and runs it level by level.

use super::bfs::{Bfs, Record};
use super::blocks::{Blocks, depth_planes, move_planes};
use super::plain::PlainSearch;
use crate::error::Error;
use crate::index::Graph;
use crate::memory::NOT_WORTH_ASKING;
use crate::progress::{Control, Meter, Stage};
use crate::simd::Instructions;
use crate::table::MOST_LEVELS;

/// A last pass that chooses best moves costs as much as two full levels. With more moves than this a
/// search has so few full levels that it is quicker to record the moves on the way.
const MOST_MOVES_FOR_A_PASS: usize = 16;

/// How one graph is to be searched.
#[derive(Clone, Copy)]
pub(super) struct Method<'a> {
    pub graph: &'a Graph,
    pub record: Record,
    /// `None` for the plain search.
    pub blocks: Option<Blocks>,
    pub instructions: Instructions,
}

impl<'a> Method<'a> {
    pub fn new(graph: &'a Graph, planes: usize) -> Self {
        // With tiny groups the transitions would outgrow all else.
        let most =
            PlainSearch::memory(graph, planes.max(1)).saturating_mul(4).max(NOT_WORTH_ASKING);
        let blocks = Blocks::of(graph).filter(|blocks| blocks.memory(graph, planes) <= most);
        let record = Record { planes, keeps_depths: false, farthest: 0 };
        Self { graph, record, blocks, instructions: Instructions::best() }
    }

    /// The method that finds best moves.
    pub fn for_moves(graph: &'a Graph) -> Self {
        let mut method = Self::new(graph, move_planes(graph));
        // A small search has too little memory to save.
        let is_worth_a_pass = method.memory() > NOT_WORTH_ASKING
            && method.blocks.is_some_and(Blocks::are_large)
            && graph.degree() <= MOST_MOVES_FOR_A_PASS;
        let planes = is_worth_a_pass.then(|| depth_planes(graph));
        if let Some(planes) = planes.filter(|&planes| planes < method.record.planes) {
            method.record = Record { planes, keeps_depths: true, ..method.record };
        }
        method
    }

    pub fn memory(&self) -> u64 {
        self.blocks.map_or_else(
            || PlainSearch::memory(self.graph, self.record.planes),
            |blocks| blocks.memory(self.graph, self.record.planes),
        )
    }

    /// The work, in edges of the block search.
    pub fn cost(&self) -> u64 {
        let plain_cost = if self.graph.compact.is_some() { 8 } else { 32 };
        let edge_cost =
            self.blocks.map_or(plain_cost, |blocks| if blocks.are_large() { 1 } else { 2 });
        self.graph.len().saturating_mul(edge_cost * self.graph.degree().max(10) as u64)
    }

    /// The search at depth 0.
    pub fn start(&self, control: Control) -> Result<Box<dyn Bfs + 'a>, Error> {
        match self.blocks {
            Some(blocks) => blocks.start(self.graph, self.record, self.instructions, control),
            None => Ok(Box::new(PlainSearch::new(self.graph, self.record, self.instructions)?)),
        }
    }

    pub fn meter<'c>(&self, depth: usize, control: Control<'c>) -> Meter<'c> {
        control.meter(Stage::Level(depth), self.graph.len())
    }

    /// Searches to the end, or to the depth `last`. `code` gives that of each depth's boards, if it
    /// is not their best move's. Also gives the number of boards at each depth.
    pub fn run(
        &self,
        last: usize,
        code: impl Fn(usize) -> Option<u8>,
        control: Control,
    ) -> Result<(Box<dyn Bfs + 'a>, Vec<u64>), Error> {
        let mut search = self.start(control)?;
        let mut depths = vec![1];
        let mut visited = 1;
        while visited < self.graph.len() && depths.len() <= last {
            match search.advance(code(depths.len()), &self.meter(depths.len(), control))? {
                0 => break,
                _ if depths.len() == MOST_LEVELS => {
                    return Err(Error::TooDeep { puzzle: self.graph.puzzle.name().to_owned() });
                }
                boards => {
                    depths.push(boards);
                    visited += boards;
                }
            }
        }
        Ok((search, depths))
    }
}
