//! Goes over every vertex and every move of a graph, for the proofs.

use std::sync::atomic::{AtomicU8, AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::prelude::*;

use crate::error::Error;
use crate::index::{Graph, Members, Places, Runs};
use crate::memory::{self, Zeroed};
use crate::progress::{Control, Stage};
use crate::simd::{Instructions, Lane, Simd, with_simd};

const TASK_ENTRIES: u64 = 40_320;
/// The proofs go over runs of at most this many vertices.
pub(crate) const LONGEST_RUN: u64 = 720;
pub(super) const INFINITE: u32 = u32::MAX;

/// For each vertex, its depth plus one, or 0 while it has none.
#[derive(Clone, Copy)]
pub(super) enum Depths<'a> {
    Shallow(&'a [AtomicU8]),
    Deep(&'a [AtomicU32]),
}

impl Depths<'_> {
    /// [`INFINITE`] if it has none.
    #[inline(always)]
    pub fn get(self, rank: u64) -> u32 {
        match self {
            Self::Shallow(depths) => depths[rank as usize].load(Relaxed).into(),
            Self::Deep(depths) => depths[rank as usize].load(Relaxed),
        }
        .wrapping_sub(1)
    }

    #[inline(always)]
    pub fn set(self, rank: u64, depth: u32) {
        match self {
            Self::Shallow(depths) => depths[rank as usize].store(depth as u8 + 1, Relaxed),
            Self::Deep(depths) => depths[rank as usize].store(depth + 1, Relaxed),
        }
    }
}

/// Calls `work` with no vertex's depth known. They take a byte each, or four in a very deep table.
pub(super) fn with_room_for_depths<R>(
    graph: &Graph,
    deepest: usize,
    work: impl FnOnce(Depths) -> Result<R, Error>,
) -> Result<R, Error> {
    let is_deep = deepest >= u8::MAX.into();
    let task = format!("following every move of the table of {}", graph.puzzle.name());
    memory::require(&task, graph.len() * if is_deep { 4 } else { 1 }, None)?;
    if is_deep {
        work(Depths::Deep(Zeroed::<u32>::new(graph.len())?.atomic()))
    } else {
        work(Depths::Shallow(Zeroed::<u8>::new(graph.len())?.atomic()))
    }
}

/// Reads depths, many for each call.
pub(super) trait DepthReader: Sync {
    /// Lowers each of `least` to the depth of its rank.
    fn lower(&self, least: &mut [u32], ranks: &[u64]);
}

impl<F: Fn(u64) -> u32 + Copy + Sync> DepthReader for F {
    fn lower(&self, least: &mut [u32], ranks: &[u64]) {
        // A copy stays in registers.
        let depth = *self;
        for (least, &rank) in least.iter_mut().zip(ranks) {
            *least = depth(rank).min(*least);
        }
    }
}

/// Works on the runs that have these first ranks.
type Task<'a> = dyn Fn(&mut dyn Iterator<Item = u64>) -> Result<(), Error> + Sync + 'a;

/// Is given a vertex whose depth is not one more than its nearest neighbour's: its rank, its depth,
/// and that other figure. It says whether that is a fault.
type Judge<'a> = dyn Fn(u64, u32, u32) -> Result<(), Error> + Sync + 'a;

/// Goes over all vertices of a graph, on all threads, a run of ranks at a time.
pub(super) struct Sweep<'a> {
    pub graph: &'a Graph,
    pub runs: Runs,
    pub members: Members,
    /// By where a move takes a run's first vertex, where it takes each. It may be empty.
    reorderings: Vec<OnceLock<Box<[u16]>>>,
    control: Control<'a>,
}

impl<'a> Sweep<'a> {
    /// One that ranks the end of every edge.
    pub fn new(graph: &'a Graph, control: Control<'a>) -> Self {
        let runs = graph.runs(LONGEST_RUN);
        Self { graph, runs, members: runs.members(graph, 1), reorderings: Vec::new(), control }
    }

    /// One that ranks a whole run only once for each way in which moves reorder runs.
    pub fn remembering(graph: &'a Graph, control: Control<'a>) -> Self {
        let sweep = Self::new(graph, control);
        let ways = if sweep.runs.has_repeats { 0 } else { sweep.runs.len as usize };
        Self { reorderings: vec![OnceLock::new(); ways], ..sweep }
    }

    pub fn in_tasks(&self, stage: Stage, work: &Task) -> Result<(), Error> {
        let entries = self.graph.len();
        let task_entries = TASK_ENTRIES.next_multiple_of(self.runs.len);
        let meter = self.control.meter(stage, entries);
        (0..entries.div_ceil(task_entries)).into_par_iter().try_for_each(|task| {
            let ranks = task * task_entries..entries.min((task + 1) * task_entries);
            work(&mut ranks.step_by(self.runs.len as usize))?;
            meter.advance(task_entries)
        })
    }

    /// As [`Members::ranks_after`].
    #[inline(always)]
    pub fn ranks_after(
        &self,
        simd: impl Simd,
        first: (u64, &Places),
        step: usize,
        lanes: &mut Vec<Lane>,
        ranks: &mut [u64],
    ) {
        let graph = self.graph;
        let target = graph.rank(simd, &graph.after(simd, first.1, step));
        let way = target % self.runs.len;
        let start = target - way;
        let remembered = self.reorderings.get(way as usize);
        if let Some(offsets) = remembered.and_then(OnceLock::get) {
            for (rank, &offset) in ranks.iter_mut().zip(offsets) {
                *rank = start + u64::from(offset);
            }
            return;
        }
        self.members.ranks_after(simd, graph, first, step, lanes, ranks);
        if let Some(remembered) = remembered {
            remembered.get_or_init(|| ranks.iter().map(|rank| (rank - start) as u16).collect());
        }
    }

    /// Compares each depth with those of its neighbours, and counts the vertices of each depth up
    /// to `deepest`.
    pub fn check(
        &self,
        deepest: usize,
        depths: &dyn DepthReader,
        judge: &Judge,
    ) -> Result<Vec<u64>, Error> {
        let counts = Mutex::new(vec![0; deepest + 1]);
        self.in_tasks(Stage::Proving, &|firsts| {
            let mut tally = vec![0; deepest + 1];
            self.check_runs(firsts, &mut tally, depths, judge)?;
            let mut counts = counts.lock().unwrap_or_else(PoisonError::into_inner);
            counts.iter_mut().zip(tally).for_each(|(all, boards)| *all += boards);
            Ok(())
        })?;
        Ok(counts.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    /// The same on this thread, for the runs that have these first ranks.
    pub fn check_runs(
        &self,
        firsts: &mut dyn Iterator<Item = u64>,
        tally: &mut [u64],
        depths: &dyn DepthReader,
        judge: &Judge,
    ) -> Result<(), Error> {
        let graph = self.graph;
        let run = self.runs.len as usize;
        let mut steps = Vec::new();
        let mut lanes = Vec::new();
        let mut ranks = vec![0; run];
        let [mut nearest, mut own] = [vec![0; run], vec![0; run]];
        with_simd!(Instructions::best(), |simd| {
            for first in firsts {
                let start = graph.unrank(simd, first);
                nearest.fill(INFINITE);
                graph.list_edges(&start, &mut steps);
                for &step in &steps {
                    self.ranks_after(simd, (first, &start), step, &mut lanes, &mut ranks);
                    depths.lower(&mut nearest, &ranks);
                }
                ranks.iter_mut().zip(first..).for_each(|(own, rank)| *own = rank);
                own.fill(INFINITE);
                depths.lower(&mut own, &ranks);
                for ((rank, &depth), &nearest) in (first..).zip(&own).zip(&nearest) {
                    let expected = nearest.saturating_add(1);
                    if depth != expected && rank != graph.goal_rank {
                        judge(rank, depth, expected)?;
                    }
                    if let Some(boards) = tally.get_mut(depth as usize) {
                        *boards += 1;
                    }
                }
            }
            Ok(())
        })
    }
}
