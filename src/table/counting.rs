//! All of a board's shortest solutions, from a complete table.

use std::hint::select_unpredictable;
use std::ops::{ControlFlow, Range};
use std::sync::Mutex;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::complete::Table;
use super::sweep::Depths;
use crate::error::Error;
use crate::index::{Graph, Places, lane_of};
use crate::memory::{self, Zeroed};
use crate::progress::{Control, Stage};
use crate::puzzle::{Board, Move};
use crate::simd::portable::Portable;
use crate::simd::{Simd, with_simd};

const TASK: &str = "counting solutions";
/// Walks from single boards are given up for a pass over the table after one for this many entries.
const ENTRIES_A_WALK: u64 = 200;
/// A thread follows about this many moves between two turns at the next layer.
const EDGES_A_TASK: usize = 8192;
/// How many edges ahead to prefetch.
const LOOKAHEAD: usize = 32;

/// The boards at one distance from the start that are on a shortest solution.
#[derive(Default)]
struct Layer {
    boards: Vec<Places>,
    /// The number of ways to each.
    ways: Vec<u128>,
}

/// Where in its layer each board that has been met is, plus one, by its rank.
enum LayerIndex {
    Few(FxHashMap<u64, u32>),
    All(Zeroed<u32>),
}

/// Some moves from a layer's boards. The loops over these lists are short and have no branch, so
/// that their cache misses overlap.
#[derive(Default)]
struct Edges {
    /// The board's place in the layer, and the move.
    origins: Vec<(u32, u32)>,
    /// The ranks of the boards that they lead to.
    ranks: Vec<u64>,
    /// First whether each leads nearer the goal, and later the slot that it leads to.
    marks: Vec<u32>,
}

/// A count that is under way.
struct Count<'a> {
    table: &'a Table,
    control: Control<'a>,
    layer: Layer,
    /// The distance of its boards from the goal.
    left: usize,
    /// The last but one, kept for its room.
    spare: Layer,
    slots: LayerIndex,
}

impl Table {
    /// Counts a layer at a time, since there can be far too many solutions to list.
    pub(crate) fn count_solutions(
        &self,
        board: &Board,
        distance: usize,
        control: Control,
    ) -> Result<u128, Error> {
        let graph = &self.graph;
        let Some(start) = graph.places(Portable, board) else { return Ok(0) };
        let mut count = Count {
            table: self,
            control,
            layer: Layer { boards: vec![start], ways: vec![1] },
            left: distance,
            spare: Layer::default(),
            slots: LayerIndex::Few(FxHashMap::default()),
        };
        // Most boards have few solutions. For the rest, it pays to find every board's depth at once.
        let mut walks = 0;
        while count.left > 0 && walks * ENTRIES_A_WALK < graph.len() {
            walks += (count.layer.boards.len() * graph.degree()) as u64;
            count.one_nearer(None)?;
        }
        if count.left > 0 {
            memory::require(TASK, 5 * graph.len(), None)?;
            self.with_depths(control, |depths| {
                count.slots = LayerIndex::All(Zeroed::new(graph.len())?);
                let meter = control.meter(Stage::Counting, count.left as u64);
                (0..count.left).try_for_each(|_| {
                    meter.advance(1)?;
                    count.one_nearer(Some(depths))
                })
            })?;
        }
        Ok(count.layer.ways.iter().sum())
    }

    /// Visits the solutions in the order of their moves, until `visit` breaks.
    pub(crate) fn each_solution(
        &self,
        board: &Board,
        distance: usize,
        control: Control,
        visit: &mut dyn FnMut(&[Move]) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let mut moves = Vec::new();
        let mut waiting = vec![(0, None, board.clone())];
        while let Some((made, step, board)) = waiting.pop() {
            control.go_on()?;
            moves.truncate(made);
            moves.extend(step);
            if moves.len() == distance {
                if visit(&moves).is_break() {
                    break;
                }
                continue;
            }
            let first = waiting.len();
            for (step, next) in self.puzzle().successors(&board) {
                if self.distance(&next)? == Some(distance - moves.len() - 1) {
                    waiting.push((moves.len(), Some(step), next));
                }
            }
            waiting[first..].reverse();
        }
        Ok(())
    }
}

impl Count<'_> {
    /// Goes on to the next layer. Without `depths`, it follows the table from every neighbour.
    fn one_nearer(&mut self, depths: Option<Depths>) -> Result<(), Error> {
        self.left -= 1;
        self.spare.boards.clear();
        self.spare.ways.clear();
        let Self { table, control, ref layer, left, .. } = *self;
        let graph = &table.graph;
        let boards = layer.boards.len();
        let task = EDGES_A_TASK / graph.degree();
        let nearer = Mutex::new((&mut self.spare, &mut self.slots));
        let firsts = (0..boards.div_ceil(task)).into_par_iter().map(|number| number * task);
        firsts.try_for_each_init(Edges::default, |edges, first| {
            control.go_on()?;
            with_simd!(table.instructions, |simd| edges.list(
                simd,
                graph,
                layer,
                first..boards.min(first + task)
            ));
            edges.mark(table, depths, left)?;
            edges.keep_marked();
            let (nearer, slots) =
                &mut *nearer.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            nearer.reserve(edges.ranks.len())?;
            with_simd!(table.instructions, |simd| {
                slots.find(simd, edges, nearer.ways.len() as u32);
                nearer.add(simd, graph, layer, edges)
            })
        })?;
        std::mem::swap(&mut self.layer, &mut self.spare);
        Ok(())
    }
}

impl Edges {
    #[inline(always)]
    fn list(&mut self, simd: impl Simd, graph: &Graph, layer: &Layer, slots: Range<usize>) {
        self.origins.clear();
        for (slot, places) in (slots.start as u32..).zip(&layer.boards[slots]) {
            self.origins.extend(graph.legal_moves(places).moves().map(|step| (slot, step as u32)));
        }
        self.ranks.resize(self.origins.len(), 0);
        self.marks.resize(self.origins.len(), 0);
        if graph.is_narrow() {
            let mut lanes = [[0; _]; 256];
            for (origins, ranks) in self.origins.chunks(256).zip(self.ranks.chunks_mut(256)) {
                for (lane, &(slot, step)) in lanes.iter_mut().zip(origins) {
                    *lane = graph.lane_after(
                        simd,
                        &lane_of(&layer.boards[slot as usize]),
                        step as usize,
                    );
                }
                graph.rank_all(simd, &lanes[..origins.len()], ranks);
            }
        } else {
            for (rank, &(slot, step)) in self.ranks.iter_mut().zip(&self.origins) {
                *rank = graph
                    .rank(simd, &graph.after(simd, &layer.boards[slot as usize], step as usize));
            }
        }
    }

    /// Marks those that lead to a board at this distance from the goal.
    fn mark(
        &mut self,
        table: &Table,
        depths: Option<Depths>,
        distance: usize,
    ) -> Result<(), Error> {
        let Some(depths) = depths else {
            for (mark, &rank) in self.marks.iter_mut().zip(&self.ranks) {
                let board = table.graph.board_of(rank);
                *mark = u32::from(table.distance(&board)? == Some(distance));
            }
            return Ok(());
        };
        for (mark, &rank) in self.marks.iter_mut().zip(&self.ranks) {
            *mark = depths.get(rank);
        }
        self.marks.iter_mut().for_each(|mark| *mark = u32::from(*mark == distance as u32));
        Ok(())
    }

    fn keep_marked(&mut self) {
        let origins = &mut self.origins[..];
        let ranks = &mut self.ranks[..];
        let mut kept = 0;
        for (at, &mark) in self.marks.iter().enumerate() {
            origins[kept] = origins[at];
            ranks[kept] = ranks[at];
            kept += mark as usize;
        }
        self.origins.truncate(kept);
        self.ranks.truncate(kept);
        self.marks.truncate(kept);
    }
}

impl LayerIndex {
    /// Marks each edge with the slot of its board. Boards that are new get those after the `taken` ones, in order.
    #[inline(always)]
    fn find(&mut self, simd: impl Simd, edges: &mut Edges, mut taken: u32) {
        let mut take = |slot: &mut u32| {
            taken += u32::from(*slot == 0);
            *slot = select_unpredictable(*slot == 0, taken, *slot);
            *slot - 1
        };
        let marks = edges.marks.iter_mut().zip(&edges.ranks);
        match self {
            Self::Few(slots) => {
                marks.for_each(|(mark, &rank)| *mark = take(slots.entry(rank).or_default()));
            }
            Self::All(slots) => {
                let slots = &mut slots[..];
                for (at, (mark, &rank)) in marks.enumerate() {
                    simd.prefetch(
                        slots,
                        edges.ranks.get(at + LOOKAHEAD).map_or(0, |&rank| rank as usize),
                    );
                    *mark = take(&mut slots[rank as usize]);
                }
            }
        }
    }
}

impl Layer {
    fn reserve(&mut self, more: usize) -> Result<(), Error> {
        let has_room = self.boards.try_reserve(more).is_ok()
            && self.ways.try_reserve(more).is_ok()
            && self.ways.len() + more < u32::MAX as usize;
        let refused = || memory::refused(TASK, 2 * size_of_val(&self.boards[..]) as u64);
        has_room.then_some(()).ok_or_else(refused)
    }

    /// Adds the ways that come along these edges from the layer `before`.
    #[inline(always)]
    fn add(
        &mut self,
        simd: impl Simd,
        graph: &Graph,
        before: &Self,
        edges: &Edges,
    ) -> Result<(), Error> {
        for (at, (&slot, &(from, step))) in edges.marks.iter().zip(&edges.origins).enumerate() {
            simd.prefetch(
                &self.ways,
                edges.marks.get(at + LOOKAHEAD).map_or(0, |&slot| slot as usize),
            );
            let ways = before.ways[from as usize];
            if let Some(sum) = self.ways.get_mut(slot as usize) {
                *sum = sum.checked_add(ways).ok_or_else(|| Error::Limit {
                    message: "there are more than 2^128 solutions".to_owned(),
                })?;
            } else {
                self.boards.push(graph.after(simd, &before.boards[from as usize], step as usize));
                self.ways.push(ways);
            }
        }
        Ok(())
    }
}
