//! Cuts a graph into shards, and works out the memory and the disk that their search needs.

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::generate::blocks::{Blocks, Frame};
use crate::index::Graph;
use crate::memory;
use crate::puzzle::Puzzle;
use crate::table::{LONGEST_RUN, Packing};

/// A search of this many boards takes minutes, and its files no longer stay in the system's cache.
pub(super) const MANY_BOARDS: u64 = 10_000_000_000;
/// A bit for each board of a shard should take about this much. The shard is then worth opening a
/// file for, and its neighbours still fit in the processor's cache.
const GOOD_SET_BYTES: u64 = 256 << 10;
/// The same where there are many boards, since a disk moves larger files faster.
const GOOD_SET_BYTES_OF_MANY: u64 = 4 << 20;
const MOST_SHARDS: u64 = 1 << 22;
/// Shards are made smaller than is good until this many threads can work at once.
const FEW_THREADS: usize = 4;
/// What the program takes beside the search: its code, its stacks and the puzzle.
const PROGRAM_BYTES: u64 = 16_000_000;
/// A shard's line in the ledger, in the list of tasks, in their reports, and among the names of files.
const BYTES_A_SHARD: u64 = 128;
/// A file fills whole blocks of its disk, and has an entry in its folder.
const FILE_OVERHEAD: u64 = 4096 + 512;

/// What a search is for.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Job {
    Growth,
    Table,
    Proof,
}

impl Job {
    /// The command that does it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Growth => "growth",
            Self::Table => "gen",
            Self::Proof => "verify",
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub graph: &'a Graph,
    pub job: Job,
    pub blocks: Blocks,
    pub frame: Frame,
}

impl<'a> Plan<'a> {
    /// A plan whose shards have `len` boards, and keep so many bits of each depth.
    pub fn cut(graph: &'a Graph, job: Job, planes: usize, len: u64) -> Result<Self, Error> {
        let blocks = Blocks::of(graph).ok_or_else(|| no_shards(graph))?;
        let frame = Frame { len, planes, chooses_moves: job == Job::Table };
        Ok(Self { graph, job, blocks, frame })
    }

    /// The plan with the best shards that fit in memory, or else with the smallest.
    pub fn new(
        graph: &'a Graph,
        job: Job,
        planes: usize,
        memory_limit: Option<u64>,
    ) -> Result<Self, Error> {
        let whole = Self::cut(graph, job, planes, graph.len())?;
        // Neither the search nor the proof can cut one of its own runs in two.
        let least = (whole.blocks.group_len().max(graph.runs(LONGEST_RUN).len))
            .max(graph.len().div_ceil(MOST_SHARDS));
        let lengths = graph.run_lengths().into_iter().filter(|&len| len >= least);
        let mut plans = Vec::from_iter(
            lengths.map(|len| Self { frame: Frame { len, ..whole.frame }, ..whole }),
        );
        let good = if graph.len() < MANY_BOARDS { GOOD_SET_BYTES } else { GOOD_SET_BYTES_OF_MANY };
        let times_off = |plan: &Self| {
            let bytes = plan.blocks.set_bytes(plan.frame.len);
            bytes.max(good) / bytes.min(good)
        };
        let best = plans.iter().copied().min_by_key(times_off).unwrap_or(whole);
        plans.retain(|plan| plan.frame.len <= best.frame.len);
        let fits = |plan: &&Self| {
            let wanted = plan.most_threads().min(FEW_THREADS);
            plan.threads(memory_limit).is_ok_and(|threads| threads >= wanted)
        };
        let least_memory = plans.iter().min_by_key(|plan| plan.memory(1));
        Ok(*plans.iter().rfind(fits).or(least_memory).unwrap_or(&whole))
    }

    pub fn shards(&self) -> usize {
        (self.graph.len() / self.frame.len) as usize
    }

    /// The shards that a shard's moves lead to, after that shard itself.
    pub fn around(&self, shard: usize) -> Vec<usize> {
        self.graph.neighbouring_runs(self.frame.len, shard)
    }

    fn most_threads(&self) -> usize {
        rayon::current_num_threads().min(self.shards())
    }

    /// How many threads can work at once. It fails if not even one can.
    pub fn threads(&self, memory_limit: Option<u64>) -> Result<usize, Error> {
        let task = format!("the search of {}, a shard at a time,", self.graph.puzzle.name());
        // A tiny limit cannot hold the program itself, so it still leaves the search three quarters.
        let with_program = |bytes: u64| bytes.saturating_add(PROGRAM_BYTES.min(bytes / 3));
        let require =
            |threads| memory::require(&task, with_program(self.memory(threads)), memory_limit);
        let most = (2..=self.most_threads()).rfind(|&threads| require(threads).is_ok());
        most.map_or_else(|| require(1).map(|()| 1), Ok)
    }

    fn memory(&self, threads: usize) -> u64 {
        let len = self.frame.len;
        let beside_the_neighbourhood = match self.job {
            Job::Growth => 0,
            Job::Table => self.packing().bytes_for(len),
            // A byte for each depth in the shards around, and the table's own entries.
            Job::Proof => {
                let around = self.shards().min(self.graph.degree() + 1) as u64;
                len.saturating_mul(around).saturating_add(self.packing().bytes_for(len))
            }
        };
        // One more shard's entries wait in memory while the table is written.
        let waiting = if self.job == Job::Table { beside_the_neighbourhood } else { 0 };
        let neighbourhood = self.blocks.neighbourhood_memory(self.graph, self.frame);
        (neighbourhood.saturating_add(beside_the_neighbourhood).saturating_mul(threads as u64))
            .saturating_add(waiting)
            .saturating_add(self.shards() as u64 * BYTES_A_SHARD)
    }

    /// The widest entries that the table can turn out to have.
    fn packing(&self) -> Packing {
        let puzzle = &self.graph.puzzle;
        Packing::of(self.graph, puzzle.group().few_boards() == Some(self.graph.len()))
    }

    /// The most that the folder's disk must hold. `holds_table` says that the table goes there too.
    pub fn disk(&self, holds_table: bool) -> u64 {
        let files =
            |bytes: u64| bytes.saturating_add(FILE_OVERHEAD).saturating_mul(self.shards() as u64);
        let level = files(self.blocks.file_bytes(self.graph, self.frame));
        // A level is written while the last is read, and the one before is kept to mend the last.
        let searching = level.saturating_mul(3);
        if self.job != Job::Table {
            return searching;
        }
        let entries = files(self.packing().bytes_for(self.frame.len));
        let table = if holds_table { self.packing().body_bytes() } else { 0 };
        searching.max(level.saturating_mul(2).saturating_add(entries).saturating_add(table))
    }
}

/// A puzzle's graph, unless its boards are too many even to number.
pub(super) fn graph_of(puzzle: &Puzzle) -> Result<Graph, Error> {
    Graph::of(puzzle).filter(|graph| graph.len() < u64::MAX).ok_or_else(|| {
        let name = puzzle.name();
        let message = format!(
            "{name} is too large for a search of every board, even on a disk; leave out --work"
        );
        Error::Limit { message }
    })
}

fn no_shards(graph: &Graph) -> Error {
    let name = graph.puzzle.name();
    let message = format!(
        "{name} has too few kinds of tile to be cut into shards, so it can only be searched in memory; leave out --work"
    );
    Error::Limit { message }
}
