//! Takes many starts through one phase at once, by a beam that is ranked by the sum of the tables.
//!
//! Each start joins the beam at its own depth. So a board that came late from the phase before still
//! has its chance, if it is nearer to the next subgroup.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::phase::{Guide, Lookup, NO_COLUMN, Values};
use super::starts::Start;
use super::tables::Phases;
use super::turns::{MOST_COST, MOST_TURNS};
use crate::error::Error;
use crate::memory;
use crate::progress::Control;

const NODES_A_TASK: usize = 64;
const PARENT_BITS: u32 = 24;
/// About the memory that a beam takes for each node of its width, with its arrivals.
const BYTES_A_NODE: u64 = 3000;
const MOST_BYTES: u64 = 1 << 30;
/// A beam ends with this many arrivals for each node of its width, or this many moves after its first.
const ARRIVALS_A_NODE: usize = 2;
const LATEST_ARRIVAL: usize = 4;
/// A child is dropped at once if its score is this much worse than that of the worst node before.
const CUTOFF_MARGIN: u16 = 2;
/// This many arrivals are tested against the subgroup. If all are in it, the coordinates say all
/// that it keeps, and the others need no test.
const TESTED: usize = 24;

/// The width nearest to this one that the free memory allows. Other boards may want their share too.
pub(super) fn affordable_width(wanted: usize) -> usize {
    let bytes = memory::share_of_a_thread((wanted as u64).saturating_mul(BYTES_A_NODE), MOST_BYTES);
    wanted.min((bytes / BYTES_A_NODE) as usize)
}

/// A node's parent, by its place in its level, and the column that leads from there.
#[derive(Clone, Copy)]
struct Edge {
    parent: u32,
    column: u8,
}

/// A child, in one number that sorts by score and then at random: score, noise, parent and column.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Child(u64);

impl Child {
    const NOISE_BITS: u32 = 16;

    #[inline(always)]
    fn new(score: u16, Edge { parent, column }: Edge) -> Self {
        let edge = u64::from(parent << u8::BITS | u32::from(column));
        let noise = edge.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - Self::NOISE_BITS);
        Self((u64::from(score) << Self::NOISE_BITS | noise) << u32::BITS | edge)
    }

    fn score(self) -> u16 {
        (self.0 >> (u32::BITS + Self::NOISE_BITS)) as u16
    }

    fn edge(self) -> Edge {
        Edge { parent: (self.0 >> u8::BITS) as u32 & !(!0 << PARENT_BITS), column: self.0 as u8 }
    }
}

/// The nodes at one depth.
#[derive(Default)]
struct Level {
    edges: Vec<Edge>,
    /// Their values, one node after another. They are dropped once no child can need them.
    values: Vec<u32>,
}

pub(super) struct Beam<'a> {
    phases: &'a Phases,
    guide: &'a Guide<'a>,
    width: usize,
    /// In order of depth, each with its values and its fewest moves.
    starts: Vec<(Start, Values, usize)>,
    /// From the depth of the first start on.
    levels: Vec<Level>,
    /// For each coset that has been met, by a hash of its values, the boards that were let in.
    copies: FxHashMap<u64, usize>,
    /// The boards that are in the next subgroup.
    arrivals: Vec<Start>,
}

impl<'a> Beam<'a> {
    pub fn new(phases: &'a Phases, guide: &'a Guide<'a>, starts: Vec<Start>, width: usize) -> Self {
        let mut starts = guide.read_starts(starts);
        starts.sort_by_key(|(start, ..)| start.depth);
        Self {
            phases,
            guide,
            width,
            starts,
            levels: Vec::new(),
            copies: FxHashMap::default(),
            arrivals: Vec::new(),
        }
    }

    /// The boards that reach the next subgroup within `most` moves in all, and the nodes that it took.
    pub fn run(mut self, most: usize, control: Control) -> Result<(Vec<Start>, usize), Error> {
        let Some(first) = self.starts.first().map(|(start, ..)| start.depth) else {
            return Ok((Vec::new(), 0));
        };
        let mut last = most.min(first + 3 * self.guide.phase.outlook.typical_moves + 20);
        let wanted = if self.guide.phase.target == 0 { 1 } else { ARRIVALS_A_NODE * self.width };
        // The children that wait for each of the next depths.
        let mut waiting = VecDeque::from(vec![Vec::new(); MOST_COST + 1]);
        let mut entered = 0;
        while first + self.levels.len() <= last && self.arrivals.len() < wanted {
            let depth = first + self.levels.len();
            let mut children = waiting.pop_front().unwrap_or_default();
            waiting.push_back(Vec::new());
            while let Some((_, values, _)) =
                self.starts.get(entered).filter(|(start, ..)| start.depth == depth)
            {
                children.push(Child::new(
                    self.score(values),
                    Edge { parent: entered as u32, column: NO_COLUMN },
                ));
                entered += 1;
            }
            let (cutoff, at_goals) = self.admit(children, 2 * wanted);
            self.arrive(&at_goals);
            if !self.arrivals.is_empty() {
                last = last.min(depth + LATEST_ARRIVAL);
            }
            if self.arrivals.len() < wanted && depth < last {
                for child in self.expand(cutoff, control)?.into_iter().flatten() {
                    waiting[self.cost(child.edge()) - 1].push(child);
                }
            }
        }
        Ok((self.arrivals, self.levels.iter().map(|level| level.edges.len()).sum()))
    }

    fn cost(&self, edge: Edge) -> usize {
        self.guide.phase.costs[usize::from(edge.column)].into()
    }

    /// The greatest distance counts twice. A score of 0 means that every table's goal is reached.
    fn score(&self, values: &[u32]) -> u16 {
        let distances =
            self.guide.tables.iter().map(|own| u16::from(own.distance(own.entry_of(values))));
        distances.clone().sum::<u16>() + distances.max().unwrap_or(0)
    }

    /// The same coset by another way is another board for the next phase. Near the subgroup, cosets
    /// are few and many boards of each are let in. Farther off, they would crowd out the other cosets.
    fn most_copies(&self, score: u16) -> usize {
        const NODES_A_COPY: usize = 16;
        let mean_distance = usize::from(score).div_ceil(self.guide.tables.len() + 1) as u32;
        1 + (self.width / NODES_A_COPY).unbounded_shr(2 * (mean_distance - 1))
    }

    /// Makes the next level of the best children. Gives the score past which no child of that level
    /// is likely to be wanted, and the children that every table takes for arrived.
    fn admit(&mut self, mut children: Vec<Child>, most_arrivals: usize) -> (u16, Vec<Edge>) {
        let phase = self.guide.phase;
        let count = phase.coordinates.len();
        let mut level = Level::default();
        let (mut cutoff, mut at_goals) = (u16::MAX, Vec::new());
        let mut rest = &mut children[..];
        while !rest.is_empty() && level.edges.len() < self.width {
            let best = rest.len().min(self.width + self.width / 2);
            rest.select_nth_unstable(best - 1);
            let best = rest.split_off_mut(..best).unwrap_or_default();
            best.sort_unstable();
            for child in best.iter() {
                let edge @ Edge { parent, column } = child.edge();
                if child.score() == 0 {
                    at_goals.extend((at_goals.len() < most_arrivals).then_some(edge));
                    continue;
                }
                if column == NO_COLUMN {
                    level.values.extend_from_slice(&self.starts[parent as usize].1);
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
                    cutoff = child.score() + CUTOFF_MARGIN;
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

    /// The children of the last level whose scores are at most `cutoff`, by the task that found them.
    fn expand(&self, cutoff: u16, control: Control) -> Result<Vec<Vec<Child>>, Error> {
        let Guide { phase, tables, .. } = self.guide;
        let level = &self.levels[self.levels.len() - 1];
        let (count, width) = (phase.coordinates.len(), phase.columns.len());
        let task = |(task, edges): (usize, &[Edge])| {
            control.go_on()?;
            let first = task * NODES_A_TASK;
            let values = &level.values[first * count..][..edges.len() * count];
            let (mut rows, mut offsets, mut candidates) = (Vec::new(), Vec::new(), Vec::new());
            self.guide.write_rows(values, &mut rows);
            for (at, edge) in edges.iter().enumerate() {
                // A turn that changes no value brings the board no nearer.
                let mut changes = [0; MOST_TURNS];
                for (row, value) in rows[at * count * width..]
                    .chunks_exact(width)
                    .zip(&values[at * count..][..count])
                {
                    changes.iter_mut().zip(row).for_each(|(change, next)| *change |= next ^ value);
                }
                for &column in phase
                    .followers(edge.column)
                    .iter()
                    .filter(|&&own| changes[usize::from(own)] != 0)
                {
                    offsets.push((at * count * width) as u32 + u32::from(column));
                    candidates.push(Edge { parent: (first + at) as u32, column });
                }
            }
            let mut lookup = Lookup::default();
            let [mut sums, mut greatest] = [(); 2].map(|()| vec![0u16; offsets.len()]);
            for table in tables {
                let distances = lookup.distances(self.guide, table, &rows, &offsets);
                for ((sum, greatest), &distance) in
                    sums.iter_mut().zip(&mut greatest).zip(distances)
                {
                    *sum += u16::from(distance);
                    *greatest = u16::from(distance).max(*greatest);
                }
            }
            let scores = sums.iter().zip(greatest).map(|(sum, greatest)| sum + greatest);
            let near = scores.zip(candidates).filter(|&(score, _)| score <= cutoff);
            Ok(near.map(|(score, edge)| Child::new(score, edge)).collect())
        };
        level.edges.par_chunks(NODES_A_TASK).enumerate().map(task).collect()
    }

    /// Keeps those of these children that are really in the next subgroup.
    fn arrive(&mut self, at_goals: &[Edge]) {
        let Phases { turns, colouring, .. } = self.phases;
        let is_in = |start: &Start| self.guide.phase.has_arrived(turns, colouring, &start.board);
        let boards =
            at_goals.par_iter().with_min_len(NODES_A_TASK).map(|&edge| self.played_out(edge));
        let mut boards: Vec<Start> = boards.collect();
        if !boards.iter().step_by(boards.len() / TESTED + 1).all(is_in) {
            boards = boards.into_par_iter().with_min_len(NODES_A_TASK).filter(is_in).collect();
        }
        self.arrivals.extend(boards);
    }

    /// The board of a child that is as deep as the last level.
    fn played_out(&self, mut edge: Edge) -> Start {
        let mut level = self.levels.len() - 1;
        let turns = &self.phases.turns;
        let mut backwards = Vec::new();
        while edge.column != NO_COLUMN {
            backwards.push(self.guide.phase.columns.turns[usize::from(edge.column)]);
            level -= self.cost(edge);
            edge = self.levels[level].edges[edge.parent as usize];
        }
        let mut start = self.starts[edge.parent as usize].0.clone();
        for turn in backwards.into_iter().rev() {
            start.board.rename(turns.carry(turn));
            start.depth += turns.cost(turn);
            start.played.push(turn as u8);
        }
        start
    }
}
