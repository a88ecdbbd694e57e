//! Proves pattern tables right. It runs no search, and uses nothing from `generate`.
//!
//! Most entries keep only part of a distance, which says how it differs from a neighbour's. So each
//! vertex is first given a depth that agrees with its entry. If the goal's is 0, and each other is
//! one more than its nearest neighbour's, they are the distances, however they were found.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::{Acquire, Release};

use super::pattern_set::Code;
use super::patterns::{Pattern, Patterns};
use super::sweep::{Depths, INFINITE, Sweep, with_room_for_depths};
use crate::error::Error;
use crate::index::Places;
use crate::memory::Zeroed;
use crate::progress::{Control, Stage};
use crate::simd::portable::Portable;
use crate::simd::{Instructions, Lane, Simd, with_simd};

impl Patterns {
    /// Proves that no entry of a pattern overestimates.
    pub(crate) fn prove(&self, control: Control) -> Result<(), Error> {
        self.patterns().try_for_each(|pattern| prove(pattern, control))
    }
}

fn prove(pattern: Pattern, control: Control) -> Result<(), Error> {
    let graph = pattern.graph;
    if pattern.entry(graph.goal_rank)? != 0 {
        return Err(pattern.damaged("is not 0 at the goal"));
    }
    let judge = |rank, depth, most| match pattern.code {
        _ if depth > most => {
            Err(pattern.damaged(&format!("overestimates: entry {rank} should be at most {most}")))
        }
        // A whole entry that is too low is still a bound, and the greatest distances are stored so.
        Code::Whole => Ok(()),
        _ => Err(pattern.endless()),
    };
    let sweep = &Sweep::remembering(graph, control);
    if pattern.code == Code::Whole {
        let stored = |rank| {
            let distance = pattern.entry(rank).ok().and_then(|entry| Code::Whole.follow(0, entry));
            distance.map_or(INFINITE, u32::from)
        };
        return sweep.check(0, &stored, &judge).map(drop);
    }
    with_room_for_depths(graph, pattern.deepest, |depths| {
        let mut are_done = Zeroed::<u8>::new(graph.len() / sweep.runs.len)?;
        Labelling { pattern, sweep, depths, are_done: are_done.atomic() }.run()?;
        sweep.check(0, &move |rank| depths.get(rank), &judge).map(drop)
    })
}

/// Works out depths a run at a time. One move leads from all of a run to another, whose depths
/// then give its own.
struct Labelling<'a> {
    pattern: Pattern<'a>,
    sweep: &'a Sweep<'a>,
    depths: Depths<'a>,
    /// For each run, 1 once it has its depths.
    are_done: &'a [AtomicU8],
}

/// One thread's room to work in.
#[derive(Default)]
struct Scratch {
    /// The first rank of each run on the way, and the move that leaves it.
    trail: Vec<(u64, usize)>,
    steps: Vec<usize>,
    lanes: Vec<Lane>,
    ranks: Vec<u64>,
}

impl Labelling<'_> {
    fn run(&self) -> Result<(), Error> {
        let Sweep { graph, runs, members, .. } = self.sweep;
        let home = graph.goal_rank - graph.goal_rank % runs.len;
        for rank in home..home + runs.len {
            if let Some(distance) = self.pattern.distance(Portable, graph.unrank(Portable, rank))? {
                self.depths.set(rank, distance.into());
            }
        }
        self.flag_of(home).store(1, Release);

        self.sweep.in_tasks(Stage::Walking, &|firsts| {
            let scratch = &mut Scratch { ranks: vec![0; runs.len as usize], ..Scratch::default() };
            with_simd!(Instructions::best(), |simd| {
                for first in firsts.filter(|&first| !self.is_done(first)) {
                    let start = graph.unrank(simd, first);
                    // Some of a run's vertices may have no way to the goal.
                    for at in 0..runs.len {
                        let places = members.get(simd, graph, (first, &start), at as usize);
                        if self.walk(simd, first + at, places, scratch)? {
                            break;
                        }
                    }
                    while let Some((first, step)) = scratch.trail.pop() {
                        self.label(simd, first, step, scratch)?;
                    }
                }
                Ok(())
            })
        })
    }

    #[inline(always)]
    fn flag_of(&self, rank: u64) -> &AtomicU8 {
        &self.are_done[(rank / self.sweep.runs.len) as usize]
    }

    #[inline(always)]
    fn is_done(&self, rank: u64) -> bool {
        self.flag_of(rank).load(Acquire) == 1
    }

    /// Goes downhill to a run that is done, and says whether it got there. Only then is there a trail.
    #[inline(always)]
    fn walk(
        &self,
        simd: impl Simd,
        mut rank: u64,
        mut places: Places,
        Scratch { trail, steps, .. }: &mut Scratch,
    ) -> Result<bool, Error> {
        while !self.is_done(rank) {
            let Some((step, next)) = self.pattern.step_down(simd, rank, &mut places, steps)? else {
                trail.clear();
                return Ok(false);
            };
            if trail.len() == self.pattern.deepest {
                return Err(self.pattern.endless());
            }
            trail.push((rank - rank % self.sweep.runs.len, step));
            rank = next;
        }
        Ok(true)
    }

    /// Gives a run its depths, from those of the run that a move takes it to.
    #[inline(always)]
    fn label(
        &self,
        simd: impl Simd,
        first: u64,
        step: usize,
        Scratch { lanes, ranks, .. }: &mut Scratch,
    ) -> Result<(), Error> {
        let Self { pattern, sweep, depths, .. } = *self;
        sweep.ranks_after(simd, (first, &sweep.graph.unrank(simd, first)), step, lanes, ranks);
        for (rank, &neighbour) in (first..).zip(&*ranks) {
            let entry = pattern.entry(rank)?;
            // A vertex that gets no depth here, beside one that has, fails the check.
            if let Ok(known) = u16::try_from(depths.get(neighbour))
                && let Some(depth) = pattern.code.follow(known, entry)
                && usize::from(depth) <= pattern.deepest
                && pattern.code.entry(depth.into()) == entry
            {
                depths.set(rank, depth.into());
            }
        }
        self.flag_of(first).store(1, Release);
        Ok(())
    }
}
