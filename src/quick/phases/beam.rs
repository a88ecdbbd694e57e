//! Takes many starts through one phase at once, by a beam that is ranked by their [scores](super::score).
//!
//! Each start joins the beam at its own depth. So a board that came late from the phase before still
//! has its chance, if it is nearer to the next subgroup.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::entrance::Entrance;
use super::expansion::{Batch, Child, Edge, Limits};
use super::phase::{Guide, NO_COLUMN};
use super::score::Score;
use super::stage::Setting;
use super::starts::Start;
use super::turns::MOST_COST;
use crate::error::Error;
use crate::memory;
use crate::progress::Control;

const NODES_A_TASK: usize = 64;
/// About the memory that a beam takes for each node of its width, with its entries and arrivals.
const BYTES_A_NODE: u64 = 6000;
const MOST_BYTES: u64 = 1 << 30;
/// A beam ends with this many arrivals for each node of its width, or once any more would be too late.
const ARRIVALS_A_NODE: usize = 2;
/// This many arrivals are tested against the subgroup. If all are in it, the coordinates say all
/// that it keeps, and the others need no test.
const TESTED: usize = 24;

/// The width nearest to this one that the free memory allows. Other boards may want their share too.
pub(super) fn affordable_width(wanted: usize) -> usize {
    let bytes = memory::share_of_a_thread((wanted as u64).saturating_mul(BYTES_A_NODE), MOST_BYTES);
    wanted.min((bytes / BYTES_A_NODE) as usize)
}

/// The nodes at one depth.
#[derive(Default)]
struct Level {
    edges: Vec<Edge>,
    /// Their values, one node after another. They are dropped once no child can need them.
    values: Vec<u32>,
}

/// What a beam has found.
#[derive(Default)]
pub(super) struct Passage {
    /// The boards that are in the next subgroup, the earliest first.
    pub arrivals: Vec<Start>,
    pub nodes: usize,
    /// Whether there are none for want of width alone.
    pub is_lost: bool,
}

pub(super) struct Beam<'a> {
    setting: &'a Setting,
    guide: &'a Guide<'a>,
    width: usize,
    entrance: Entrance<'a>,
    /// From the depth of the first start on.
    levels: Vec<Level>,
    /// For each coset that has been met, by a hash of its values, the boards that were let in.
    copies: FxHashMap<u64, usize>,
    /// The boards that are in the next subgroup.
    arrivals: Vec<Start>,
}

impl<'a> Beam<'a> {
    pub fn new(setting: &'a Setting, guide: &'a Guide<'a>, entrance: Entrance<'a>) -> Self {
        Self {
            setting,
            guide,
            width: 0,
            entrance,
            levels: Vec::new(),
            copies: FxHashMap::default(),
            arrivals: Vec::new(),
        }
    }

    /// Looks for the boards that reach the next subgroup within `most` moves in all.
    pub fn run(&mut self, width: usize, most: usize, control: Control) -> Result<Passage, Error> {
        let Some(first) = self.entrance.entries.first().map(|entry| entry.depth) else {
            return Ok(Passage::default());
        };
        (self.width, self.levels, self.copies) = (width, Vec::new(), FxHashMap::default());
        let patience = first + 3 * self.guide.phase.outlook.typical_moves + 20;
        let mut last = most.min(patience);
        let wanted = if self.guide.phase.target == 0 { 1 } else { ARRIVALS_A_NODE * self.width };
        // The children that wait for each of the next depths.
        let mut waiting = VecDeque::from(vec![Vec::new(); MOST_COST + 1]);
        let mut entered = 0;
        while first + self.levels.len() <= last && self.arrivals.len() < wanted {
            let depth = first + self.levels.len();
            let mut children = waiting.pop_front().unwrap_or_default();
            waiting.push_back(Vec::new());
            while let Some(entry) =
                self.entrance.entries.get(entered).filter(|own| own.depth == depth)
            {
                let child =
                    Child::new(entry.score, Edge { parent: entered as u32, column: NO_COLUMN });
                children.extend((depth + entry.least <= last).then_some(child));
                entered += self.entrance.twins(entered).len();
            }
            let best = children.iter().min().map(|child| child.score());
            let (cutoff, at_goals) = self.admit(children, 2 * wanted);
            self.arrive(&at_goals, 2 * wanted);
            // Once an arrival is in sight, the many nodes that could only come far later are dropped.
            let is_trusted = !self.guide.may_mislead();
            let in_sight =
                best.filter(|_| is_trusted).and_then(|best| self.guide.sure_distance(best));
            if let Some(distance) = if self.arrivals.is_empty() { in_sight } else { Some(0) } {
                last = last.min(depth + distance + self.entrance.lateness);
            }
            if self.arrivals.len() < wanted && depth < last {
                let limits = Limits { score: cutoff, distance: last - depth - 1 };
                for child in self.expand(limits, control)?.into_iter().flatten() {
                    waiting[self.cost(child.edge()) - 1].push(child);
                }
            }
        }
        let is_full = self.levels.iter().any(|level| level.edges.len() == width);
        Ok(Passage {
            is_lost: self.arrivals.is_empty() && (is_full || last < patience) && patience < most,
            arrivals: std::mem::take(&mut self.arrivals),
            nodes: self.levels.iter().map(|level| level.edges.len()).sum(),
        })
    }

    fn cost(&self, edge: Edge) -> usize {
        self.guide.phase.costs[usize::from(edge.column)].into()
    }

    /// The same coset by another way is another board for the next phase. Near the subgroup, cosets
    /// are few and many boards of each are let in. Farther off, they would crowd out the other cosets.
    fn most_copies(&self, score: Score) -> usize {
        const NODES_A_COPY: usize = 16;
        // A coset that the perimeter lacks is far, whatever the tables say.
        if self.guide.perimeter.is_some() && score.true_distance().is_none() {
            return 1;
        }
        let mean_distance = score.mean_distance(self.guide.tables.len()) as u32;
        1 + (self.width / NODES_A_COPY).unbounded_shr(2 * (mean_distance - 1))
    }

    /// Makes the next level of the best children. Gives the score past which no child of that level
    /// is likely to be wanted, and the children that every table takes for arrived.
    fn admit(&mut self, mut children: Vec<Child>, most_arrivals: usize) -> (Score, Vec<Edge>) {
        let phase = self.guide.phase;
        let count = phase.coordinates.len();
        let mut level = Level::default();
        let (mut cutoff, mut at_goals) = (Score::WORST, Vec::new());
        let mut rest = &mut children[..];
        while !rest.is_empty() && level.edges.len() < self.width {
            let best = rest.len().min(self.width + self.width / 2);
            rest.select_nth_unstable(best - 1);
            let best = rest.split_off_mut(..best).unwrap_or_default();
            best.sort_unstable();
            for child in best.iter() {
                let edge @ Edge { parent, column } = child.edge();
                if child.score() == Score::ARRIVED {
                    at_goals.extend((at_goals.len() < most_arrivals).then_some(edge));
                    continue;
                }
                if column == NO_COLUMN {
                    level.values.extend_from_slice(&self.entrance.entries[parent as usize].values);
                } else {
                    let before = &self.levels[self.levels.len() - self.cost(edge)].values
                        [parent as usize * count..];
                    let after = phase.coordinates.iter().zip(before);
                    level.values.extend(
                        after.map(|(own, &value)| {
                            own.successor(value, column.into(), &phase.columns)
                        }),
                    );
                }
                let hash = FxBuildHasher.hash_one(&level.values[level.edges.len() * count..]);
                let most_copies = self.most_copies(child.score());
                let copies = self.copies.entry(hash).or_default();
                *copies += 1;
                level.edges.extend((*copies <= most_copies).then_some(edge));
                level.values.truncate(level.edges.len() * count);
                if level.edges.len() == self.width {
                    cutoff = child.score().two_worse(self.guide.tables.len());
                    break;
                }
            }
        }
        self.levels.push(level);
        if let Some(old) = self.levels.len().checked_sub(MOST_COST + 1) {
            self.levels[old].values = Vec::new();
        }
        (cutoff, at_goals)
    }

    /// The children of the last level that are within the limits, by the task that found them.
    fn expand(&self, limits: Limits, control: Control) -> Result<Vec<Vec<Child>>, Error> {
        let level = &self.levels[self.levels.len() - 1];
        let count = self.guide.phase.coordinates.len();
        let task = |(task, edges): (usize, &[Edge])| {
            control.go_on()?;
            let first = task * NODES_A_TASK;
            let values = &level.values[first * count..][..edges.len() * count];
            Ok(Batch { first, edges, values }.children(self.guide, limits))
        };
        level.edges.par_chunks(NODES_A_TASK).enumerate().map(task).collect()
    }

    /// Keeps the boards of these children that are really in the next subgroup, up to about `most`.
    fn arrive(&mut self, at_goals: &[Edge], most: usize) {
        let Setting { turns, colouring, .. } = self.setting;
        let is_in = |start: &Start| self.guide.phase.has_arrived(turns, colouring, &start.board);
        let each = most.div_ceil(at_goals.len().max(1));
        let boards = at_goals.par_iter().with_min_len(NODES_A_TASK);
        let mut boards: Vec<Start> =
            boards.flat_map_iter(|&edge| self.played_out(edge).take(each)).collect();
        if !boards.iter().step_by(boards.len() / TESTED + 1).all(is_in) {
            self.guide.phase.has_misled.store(true, Relaxed);
            boards = boards.into_par_iter().with_min_len(NODES_A_TASK).filter(is_in).collect();
        }
        self.arrivals.extend(boards);
    }

    /// The boards of a child that is as deep as the last level.
    fn played_out(&self, mut edge: Edge) -> impl Iterator<Item = Start> {
        let mut level = self.levels.len() - 1;
        let turns = &self.setting.turns;
        let mut backwards = Vec::new();
        while edge.column != NO_COLUMN {
            backwards.push(self.guide.phase.columns.turns[usize::from(edge.column)]);
            level -= self.cost(edge);
            edge = self.levels[level].edges[edge.parent as usize];
        }
        self.entrance.twins(edge.parent as usize).iter().map(move |entry| {
            let mut start = self.entrance.start(entry);
            for &turn in backwards.iter().rev() {
                start.board.rename(turns.carry(turn));
                start.depth += turns.cost(turn);
                start.played.push(turn as u8);
            }
            start
        })
    }
}
