//! One thread's depth-first search through the last one or two phases.
//!
//! A node reads a move table, a list of classes and a distance, each at an address that the one
//! before gives. To wait for those reads in turn would take most of the time. So the search takes a
//! batch of nodes at each step, and the reads of a whole batch overlap.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::Ordering::Relaxed;

use smallvec::SmallVec;

use super::deepening::{Deepening, Root};
use super::phase::{Guide, Lookup, NO_COLUMN};
use super::starts::Start;
use crate::group::{Permutation, Sticker};

const BATCH: usize = 64;
/// A way that leaves the subgroup again seldom gets back in fewer moves than this.
const SHORTEST_DETOUR: usize = 5;
/// Coordinates that miss something can take a board for arrived that is not. So once the ways are
/// this much longer than the shortest, detours of any length are tried.
const LATE: usize = 7;
const NODES_A_CHECK: usize = 512;

/// The ways from some roots that reach the next subgroup at one length.
pub(super) struct Task<'a> {
    pub roots: &'a [&'a Root],
    pub length: usize,
    /// If this is set, only the ways that begin with this column.
    pub first: Option<u8>,
}

#[derive(Clone, Copy)]
struct Node {
    /// Its place in the level before; or in the first level, among the task's roots.
    parent: u32,
    /// The moves that it has cost, counted from the board itself.
    depth: u16,
    /// The column that led to it and that column's turn, unless it begins a phase.
    column: u8,
    turn: u8,
}

/// The children of one batch.
#[derive(Default)]
struct Level {
    nodes: Vec<Node>,
    /// Their values, one node after another.
    values: Vec<u32>,
}

/// A child that no table has ruled out so far.
#[derive(Clone, Copy)]
struct Candidate {
    /// Its parent's place in the batch.
    parent: u8,
    column: u8,
    /// The greatest distance at which it is still wanted.
    slack: u8,
    /// Not 0, once any table has put it outside the next subgroup.
    distances: u8,
}

pub(super) struct Walker<'a> {
    search: &'a Deepening<'a>,
    task: &'a Task<'a>,
    /// The levels of the path to the batch at hand.
    levels: Vec<Level>,
    room: &'a mut Room,
}

/// What a thread keeps from one task to the next.
#[derive(Default)]
pub(super) struct Room {
    spare_levels: Vec<Level>,
    rows: Vec<u32>,
    candidates: Vec<Candidate>,
    /// For each candidate, where its first coordinate's value is among the rows.
    offsets: Vec<u32>,
    lookup: Lookup,
    /// The nodes that have not yet been added to the search's count.
    pub nodes: usize,
}

impl<'a> Walker<'a> {
    /// Breaks once no later task is worth doing.
    pub fn walk(
        search: &'a Deepening<'a>,
        task: &'a Task<'a>,
        room: &'a mut Room,
    ) -> ControlFlow<()> {
        let mut walker = Self { search, task, levels: Vec::new(), room };
        let [mut waiting, mut arrived] = [(); 2].map(|()| walker.fresh_level());
        for (parent, root) in (0..).zip(task.roots) {
            let node =
                Node { parent, depth: root.start.depth as u16, column: NO_COLUMN, turn: NO_COLUMN };
            if root.start.depth == task.length {
                arrived.nodes.push(node);
            } else {
                waiting.nodes.push(node);
                waiting.values.extend_from_slice(&root.values);
            }
        }
        walker.go_on(search.guides, waiting, arrived)
    }

    fn fresh_level(&mut self) -> Level {
        self.room.spare_levels.pop().unwrap_or_default()
    }

    /// Goes on from some nodes of the first of these phases: those that wait, and those that have arrived.
    fn go_on(&mut self, guides: &'a [Guide], waiting: Level, arrived: Level) -> ControlFlow<()> {
        self.within(arrived, |walker| walker.arrive(guides))?;
        self.within(waiting, |walker| walker.descend(guides))
    }

    /// Does some work with this as the last level, unless it is empty.
    fn within(
        &mut self,
        level: Level,
        work: impl FnOnce(&mut Self) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let is_empty = level.nodes.is_empty();
        self.levels.push(level);
        let flow = if is_empty { ControlFlow::Continue(()) } else { work(self) };
        let mut level = self.levels.pop().unwrap_or_default();
        level.nodes.clear();
        level.values.clear();
        self.room.spare_levels.push(level);
        flow
    }

    fn last_level(&self) -> &Level {
        &self.levels[self.levels.len() - 1]
    }

    /// The most moves in all at which the first of these phases may end. Breaks if the task is over.
    fn limit(&self, guides: &[Guide]) -> ControlFlow<(), usize> {
        let (search, length) = (self.search, self.task.length);
        if length > search.most_moves() || search.incumbent.is_enough() {
            return ControlFlow::Break(());
        } else if guides.len() == search.guides.len() {
            return ControlFlow::Continue(length);
        }
        let deepest = search.deepest + length.saturating_sub(search.least_length);
        ControlFlow::Continue(search.most_moves().min(length + deepest))
    }

    /// Searches below every node of the last level.
    fn descend(&mut self, guides: &'a [Guide]) -> ControlFlow<()> {
        let count = self.last_level().nodes.len();
        let size = count.div_ceil(count.div_ceil(BATCH));
        for batch in (0..count).step_by(size).map(|first| first..count.min(first + size)) {
            self.room.nodes += batch.len();
            if self.room.nodes >= NODES_A_CHECK {
                self.search.nodes.fetch_add(std::mem::take(&mut self.room.nodes), Relaxed);
                if self.search.is_over() {
                    return ControlFlow::Break(());
                }
            }
            let limit = self.limit(guides)?;
            self.list_candidates(&guides[0], batch.clone(), limit);
            self.room.drop_the_far(&guides[0]);
            let [waiting, arrived] = self.children(guides, batch.start);
            self.go_on(guides, waiting, arrived)?;
        }
        ControlFlow::Continue(())
    }

    fn list_candidates(&mut self, guide: &Guide, batch: Range<usize>, limit: usize) {
        let (phase, level) = (guide.phase, &self.levels[self.levels.len() - 1]);
        let Room { rows, candidates, offsets, .. } = self.room;
        let count = phase.coordinates.len();
        phase.write_rows(&level.values[batch.start * count..batch.end * count], rows);
        let only = self.task.first.as_slice();
        candidates.clear();
        offsets.clear();
        for (parent, node) in (0..).zip(&level.nodes[batch]) {
            let columns = if self.levels.len() == 1 && !only.is_empty() {
                only
            } else {
                phase.followers(node.column)
            };
            let left = limit.saturating_sub(node.depth.into()).min(u8::MAX.into()) as u8;
            let first = (usize::from(parent) * count * phase.columns.len()) as u32;
            let mut add = |columns: &[u8]| {
                candidates.extend(columns.iter().map(|&column| Candidate {
                    parent,
                    column,
                    slack: left - phase.costs[usize::from(column)],
                    distances: 0,
                }));
                offsets.extend(columns.iter().map(|&column| first + u32::from(column)));
            };
            if left >= phase.greatest_cost {
                add(columns);
            } else {
                columns
                    .chunks(1)
                    .filter(|own| phase.costs[usize::from(own[0])] <= left)
                    .for_each(add);
            }
        }
    }

    /// The candidates that are left, as those that must go on and those that have arrived.
    fn children(&mut self, guides: &[Guide], first_parent: usize) -> [Level; 2] {
        let [mut waiting, mut arrived] = [(); 2].map(|()| self.fresh_level());
        let phase = guides[0].phase;
        let is_late = self.task.length > self.search.least_length + LATE;
        let shortest_detour = if is_late { 1 } else { SHORTEST_DETOUR };
        for (candidate, &offset) in self.room.candidates.iter().zip(&self.room.offsets) {
            let &Candidate { column, slack, distances, .. } = candidate;
            let parent = first_parent + usize::from(candidate.parent);
            let depth =
                self.last_level().nodes[parent].depth + u16::from(phase.costs[usize::from(column)]);
            let node = Node {
                parent: parent as u32,
                depth,
                column,
                turn: phase.columns.turns[usize::from(column)] as u8,
            };
            if distances == 0 && (slack == 0 || guides.len() == 1) {
                arrived.nodes.push(node);
            } else if distances > 0 || usize::from(slack) >= shortest_detour {
                waiting.nodes.push(node);
                let values = (0..phase.coordinates.len())
                    .map(|at| self.room.rows[offset as usize + at * phase.columns.len()]);
                waiting.values.extend(values);
            }
        }
        [waiting, arrived]
    }

    /// The start of a node of the last level, and the turns that lead from there to the node.
    fn way(&self, mut node: usize) -> (&'a Start, SmallVec<[u8; 32]>) {
        let mut turns = SmallVec::new();
        for level in self.levels.iter().rev() {
            let Node { parent, turn, .. } = level.nodes[node];
            if turn != NO_COLUMN {
                turns.push(turn);
            }
            node = parent as usize;
        }
        turns.reverse();
        (&self.task.roots[node].start, turns)
    }

    /// Goes on from the last level, whose nodes have come through the first of these phases.
    fn arrive(&mut self, guides: &'a [Guide]) -> ControlFlow<()> {
        let Deepening { leg, incumbent, .. } = self.search;
        let setting = &leg.stage.setting;
        let ways = Vec::from_iter((0..self.last_level().nodes.len()).map(|node| self.way(node)));
        let [guide, last] = guides else {
            ways.iter()
                .filter_map(|(start, turns)| leg.solution(start, turns))
                .for_each(|own| incumbent.offer(own));
            return ControlFlow::Continue(());
        };
        let left = self.limit(&guides[1..])? - self.task.length;
        let carry = |node: usize, stickers: &mut [Sticker]| {
            let (start, turns) = &ways[node];
            start.board.apply_to(stickers);
            turns.iter().for_each(|&turn| setting.turns.carry(turn.into()).apply_to(stickers));
        };
        let [mut waiting, mut arrived] = [(); 2].map(|()| self.fresh_level());
        for (node, values, least) in last.read(ways.len(), carry, left) {
            let mut board: Permutation = ways[node].0.board.clone();
            ways[node].1.iter().for_each(|&turn| board.rename(setting.turns.carry(turn.into())));
            if guide.phase.has_arrived(&setting.turns, &setting.colouring, &board) {
                let level = if least == 0 { &mut arrived } else { &mut waiting };
                let depth = self.task.length as u16;
                level.nodes.push(Node {
                    parent: node as u32,
                    depth,
                    column: NO_COLUMN,
                    turn: NO_COLUMN,
                });
                level.values.extend_from_slice(&values);
            }
        }
        self.go_on(&guides[1..], waiting, arrived)
    }
}

impl Room {
    /// Keeps the candidates that no table puts too far. No branch depends on an entry.
    fn drop_the_far(&mut self, guide: &Guide) {
        let Self { rows, candidates, offsets, lookup, .. } = self;
        for table in guide.tables.iter().rev() {
            let mut kept = 0;
            for (at, &distance) in lookup.distances(guide, table, rows, offsets).iter().enumerate()
            {
                let candidate = candidates[at];
                candidates[kept] =
                    Candidate { distances: candidate.distances | distance, ..candidate };
                offsets[kept] = offsets[at];
                kept += usize::from(distance <= candidate.slack);
            }
            candidates.truncate(kept);
            offsets.truncate(kept);
        }
    }
}
