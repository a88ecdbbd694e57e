//! Proves tables right. It runs no search, and uses nothing from `generate`.
//!
//! Following a table downhill gives each vertex a depth d, the length of a real path to the goal.
//! If also d(v) <= d(w) + 1 for every move from v to w, with d infinite for vertices that have no
//! such path, then by induction along a shortest path no vertex has one shorter than d.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU8, AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;

use super::complete::Table;
use super::pages::Entries;
use super::patterns::{Code, Pattern, Patterns};
use crate::error::Error;
use crate::index::{Graph, Members, Places};
use crate::memory::{self, Zeroed};
use crate::progress::{Control, Stage};
use crate::simd::{Instructions, Simd, with_simd};

const TASK_ENTRIES: u64 = 40_320;
const LONGEST_RUN: u64 = 720;
const INFINITE: u32 = u32::MAX;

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
    fn set(self, rank: u64, depth: u32) {
        match self {
            Self::Shallow(depths) => depths[rank as usize].store(depth as u8 + 1, Relaxed),
            Self::Deep(depths) => depths[rank as usize].store(depth + 1, Relaxed),
        }
    }
}

/// A table's way from each vertex to one nearer the goal.
pub(super) trait Downhill: Sync {
    fn graph(&self) -> &Graph;
    /// No way is longer than this.
    fn deepest(&self) -> usize;
    /// Moves to the next vertex and gives its rank, if there is one. `steps` is room to work in.
    fn descend(
        &self,
        simd: impl Simd,
        rank: u64,
        places: &mut Places,
        steps: &mut Vec<usize>,
    ) -> Result<Option<u64>, Error>;
    /// The error for a way from this vertex that is too long.
    fn endless(&self, start: Places) -> Error;
}

/// Works on the runs that have these first ranks.
type Task<'a> = dyn Fn(&mut dyn Iterator<Item = u64>) -> Result<(), Error> + Sync + 'a;

/// Goes over all vertices of a graph, on all threads, a run of ranks at a time.
struct Sweep<'a> {
    graph: &'a Graph,
    run: u64,
    members: Members,
    control: Control<'a>,
}

impl<'a> Sweep<'a> {
    fn new(graph: &'a Graph, control: Control<'a>) -> Self {
        let runs = graph.runs(LONGEST_RUN);
        Self { graph, run: runs.len, members: runs.members(graph, 1), control }
    }

    fn in_tasks(&self, stage: Stage, work: &Task) -> Result<(), Error> {
        let entries = self.graph.len();
        let task_entries = TASK_ENTRIES.next_multiple_of(self.run);
        let meter = self.control.meter(stage, entries);
        (0..entries.div_ceil(task_entries)).into_par_iter().try_for_each(|task| {
            work(
                &mut (task * task_entries..entries.min((task + 1) * task_entries))
                    .step_by(self.run as usize),
            )?;
            meter.advance(task_entries)
        })
    }

    /// Follows the table downhill from each vertex to one whose depth is known, and labels those on the way.
    fn label(&self, table: &impl Downhill, depths: Depths) -> Result<(), Error> {
        depths.set(self.graph.goal_rank, 0);
        self.in_tasks(Stage::Walking, &|firsts| {
            let (mut trail, mut steps) = (Vec::new(), Vec::new());
            with_simd!(Instructions::best(), |simd| {
                for first in firsts {
                    let first_places = self.graph.unrank(simd, first);
                    for at in (0..self.run).filter(|at| depths.get(first + at) == INFINITE) {
                        let start =
                            self.members.get(simd, self.graph, (first, &first_places), at as usize);
                        let mut places = start;
                        let mut rank = first + at;
                        let mut known = INFINITE;
                        trail.clear();
                        while known == INFINITE && trail.len() <= table.deepest() {
                            trail.push(rank);
                            let Some(next) = table.descend(simd, rank, &mut places, &mut steps)?
                            else {
                                trail.clear();
                                break;
                            };
                            rank = next;
                            known = depths.get(next);
                        }
                        if !trail.is_empty()
                            && (known as usize).saturating_add(trail.len()) > table.deepest()
                        {
                            return Err(table.endless(start));
                        }
                        for (above, &rank) in (1..).zip(trail.iter().rev()) {
                            depths.set(rank, known + above);
                        }
                    }
                }
                Ok(())
            })
        })
    }

    /// Checks that no move lowers a depth by more than 1, and counts the vertices of each depth.
    /// `beaten` is given a vertex for which one does, and the most that its depth could be.
    fn check(
        &self,
        deepest: usize,
        depths: &dyn DepthReader,
        beaten: &(dyn Fn(u64, u32) -> Error + Sync),
    ) -> Result<Vec<u64>, Error> {
        let graph = self.graph;
        let run = self.run as usize;
        let counts = Mutex::new(vec![0; deepest + 1]);
        self.in_tasks(Stage::Proving, &|firsts| {
            let mut tally = vec![0; deepest + 1];
            let mut steps = Vec::new();
            let mut lanes = Vec::new();
            let (mut neighbours, mut nearest, mut own) = (vec![0; run], vec![0; run], vec![0; run]);
            with_simd!(Instructions::best(), |simd| {
                for first in firsts {
                    let start = graph.unrank(simd, first);
                    nearest.fill(INFINITE);
                    graph.list_edges(&start, &mut steps);
                    for &step in &steps {
                        self.members.ranks_after(
                            simd,
                            graph,
                            (first, &start),
                            step,
                            &mut lanes,
                            &mut neighbours,
                        );
                        depths.lower(&mut nearest, &neighbours);
                    }
                    neighbours.iter_mut().zip(first..).for_each(|(own, rank)| *own = rank);
                    own.fill(INFINITE);
                    depths.lower(&mut own, &neighbours);
                    for ((rank, &depth), &nearest) in (first..).zip(&own).zip(&nearest) {
                        if depth > nearest.saturating_add(1) {
                            return Err(beaten(rank, nearest + 1));
                        } else if let Some(boards) = tally.get_mut(depth as usize) {
                            *boards += 1;
                        }
                    }
                }
                Ok(())
            })?;
            let mut counts = counts.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            counts.iter_mut().zip(tally).for_each(|(all, boards)| *all += boards);
            Ok(())
        })?;
        Ok(counts.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner()))
    }
}

/// Reads depths, many for each call.
trait DepthReader: Sync {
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

/// Calls `work` with every vertex's depth. That takes a byte each, or four in a very deep table.
pub(super) fn with_depths<R>(
    table: &impl Downhill,
    control: Control,
    work: impl FnOnce(Depths) -> Result<R, Error>,
) -> Result<R, Error> {
    let (graph, is_deep) = (table.graph(), table.deepest() >= u8::MAX.into());
    let task = format!("following every move of the table of {}", graph.puzzle.name());
    memory::require(&task, graph.len() * if is_deep { 4 } else { 1 }, None)?;
    let (mut shallow, mut deep);
    let depths = if is_deep {
        deep = Zeroed::<u32>::new(graph.len())?;
        Depths::Deep(deep.atomic())
    } else {
        shallow = Zeroed::<u8>::new(graph.len())?;
        Depths::Shallow(shallow.atomic())
    };
    Sweep::new(graph, control).label(table, depths)?;
    work(depths)
}

/// A complete table's stored moves.
pub(super) struct BestMoves<'a>(pub &'a Table, pub Entries<'a>);

impl Downhill for BestMoves<'_> {
    fn graph(&self) -> &Graph {
        &self.0.graph
    }

    fn deepest(&self) -> usize {
        self.0.diameter()
    }

    #[inline(always)]
    fn descend(
        &self,
        simd: impl Simd,
        rank: u64,
        places: &mut Places,
        _: &mut Vec<usize>,
    ) -> Result<Option<u64>, Error> {
        let Self(table, entries) = self;
        let code = entries.get(rank)?;
        let Some(step) = table.graph.legal_moves(places[0]).decode(code) else {
            return if code == table.pages.packing.unreachable() {
                Ok(None)
            } else {
                Err(self.endless(*places))
            };
        };
        *places = table.graph.after(simd, places, step.index());
        let next = table.graph.rank(simd, places);
        entries.prefetch(simd, next, table.pages.packing.bits);
        Ok(Some(next))
    }

    fn endless(&self, start: Places) -> Error {
        self.0.endless_from(&self.0.graph.board(start))
    }
}

impl Table {
    /// Checks every checksum, then proves that every entry begins a shortest solution and that no
    /// board marked unsolvable has one. It needs a byte of memory for each entry.
    ///
    /// A table that fails gives [`Error::Table`], naming a board that shows it.
    pub fn verify(&self, control: Control) -> Result<(), Error> {
        let graph = &self.graph;
        let storage = &self.pages.storage;
        let entries = self.entries();
        self.check_pages()?;
        if entries.get(graph.goal_rank)? != 0 {
            return Err(storage.damaged("the goal's entry is not 0"));
        }
        let board = |rank| graph.board(graph.unrank(crate::simd::portable::Portable, rank));
        let beaten = |rank, length| {
            let board = self.puzzle().format_board(&board(rank));
            storage.damaged(format!(
                "the entry of {board} is not optimal: {length} moves would solve it"
            ))
        };
        let counts = with_depths(&BestMoves(self, entries), control, |depths| {
            let is_astray = |&rank: &u64| {
                depths.get(rank) == INFINITE
                    && entries.get(rank).is_ok_and(|code| code != self.pages.packing.unreachable())
            };
            if self.reachable() < graph.len()
                && let Some(rank) = (0..graph.len()).into_par_iter().find_first(is_astray)
            {
                return Err(self.endless_from(&board(rank)));
            }
            Sweep::new(graph, control).check(
                self.diameter(),
                &move |rank| depths.get(rank),
                &beaten,
            )
        })?;
        if counts == self.depths() { Ok(()) } else { Err(self.miscounted()) }
    }
}

impl Downhill for Pattern<'_> {
    fn graph(&self) -> &Graph {
        self.graph
    }

    fn deepest(&self) -> usize {
        self.deepest
    }

    #[inline(always)]
    fn descend(
        &self,
        simd: impl Simd,
        rank: u64,
        places: &mut Places,
        steps: &mut Vec<usize>,
    ) -> Result<Option<u64>, Error> {
        self.step_down(simd, rank, places, steps)
    }

    fn endless(&self, _: Places) -> Error {
        self.damaged("does not lead downhill to the goal")
    }
}

impl Patterns {
    /// Proves that no entry of a pattern overestimates: the goal's is 0, and no move lowers one by
    /// more than 1.
    pub(crate) fn prove(&self, control: Control) -> Result<(), Error> {
        for pattern in self.patterns() {
            if pattern.entry(pattern.graph.goal_rank)? != 0 {
                return Err(pattern.damaged("is not 0 at the goal"));
            }
            let beaten = |rank, most| {
                pattern.damaged(&format!("overestimates: entry {rank} should be at most {most}"))
            };
            let sweep = Sweep::new(pattern.graph, control);
            if pattern.code == Code::Whole {
                let stored = |rank| {
                    pattern
                        .entry(rank)
                        .ok()
                        .and_then(|entry| Code::Whole.follow(0, entry))
                        .map_or(INFINITE, u32::from)
                };
                sweep.check(0, &stored, &beaten)?;
            } else {
                // Each step down lowered the entry by one, so these are the values that a search decodes.
                with_depths(&pattern, control, |depths| {
                    sweep.check(0, &move |rank| depths.get(rank), &beaten)
                })?;
            }
        }
        Ok(())
    }
}
