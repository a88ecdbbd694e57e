//! The plain search: a level-synchronous parallel BFS, a board at a time.
//!
//! It serves the puzzles that have too few distinct tiles for the fast search, and tests that one.

use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::Search;
use crate::Error;
use crate::graph::{Entrance, Graph};
use crate::memory::Zeroed;
use crate::progress::Meter;
use crate::simd::{Instructions, Simd, with_simd};

const WORDS_A_TASK: usize = 256;

pub(super) struct PlainSearch<'a> {
    graph: &'a Graph,
    instructions: Instructions,
    /// The boards of all finished levels.
    visited: Zeroed<u64>,
    frontier: Zeroed<u64>,
    found: Zeroed<u64>,
    /// The complement of each board's best move, so that fresh memory stands for "none".
    best: Zeroed<u8>,
}

impl<'a> PlainSearch<'a> {
    pub fn memory(graph: &Graph) -> u64 {
        graph.index.len() + 3 * graph.index.len().div_ceil(8)
    }

    pub fn new(graph: &'a Graph, instructions: Instructions) -> Result<Self, Error> {
        let bitset = || Zeroed::new(graph.index.len().div_ceil(64));
        let (visited, frontier, found) = (bitset()?, bitset()?, bitset()?);
        let best = Zeroed::new(graph.index.len())?;
        let mut search = Self { graph, instructions, visited, frontier, found, best };
        let (word, bit) = locate(graph.goal_rank);
        (search.visited[word], search.frontier[word]) = (bit, bit);
        search.best[graph.goal_rank as usize] = !0;
        Ok(search)
    }
}

fn locate(rank: u64) -> (usize, u64) {
    ((rank / 64) as usize, 1 << (rank % 64))
}

/// What the threads share during one level.
struct Level<'a> {
    graph: &'a Graph,
    entrances: &'a [Vec<Entrance>],
    visited: &'a [u64],
    found: &'a [AtomicU64],
    best: &'a [AtomicU8],
}

impl Level<'_> {
    /// Marks the unvisited boards that have a move to the board of this rank.
    #[inline(always)]
    fn expand(&self, simd: impl Simd, rank: u64) {
        let places = self.graph.index.unrank(rank);
        for entrance in &self.entrances[usize::from(places[0])] {
            let before = self.graph.index.rank(simd, &simd.pick(&entrance.undo, &places));
            let (word, bit) = locate(before);
            if self.visited[word] & bit == 0 {
                self.found[word].fetch_or(bit, Relaxed);
                // The first move in order wins, whichever thread comes first.
                self.best[before as usize].fetch_max(!entrance.code, Relaxed);
            }
        }
    }
}

impl Search for PlainSearch<'_> {
    fn advance(&mut self, meter: &Meter) -> u64 {
        let level = Level {
            graph: self.graph,
            entrances: &self.graph.entrances(),
            visited: &self.visited,
            found: self.found.atomic(),
            best: self.best.atomic(),
        };
        self.frontier.par_chunks(WORDS_A_TASK).enumerate().for_each(|(task, words)| {
            with_simd!(self.instructions, |simd| {
                for (at, &word) in (task * WORDS_A_TASK..).zip(words) {
                    for bit in super::bits_of(word) {
                        level.expand(simd, (64 * at + bit) as u64);
                    }
                }
            });
            meter.advance(64 * words.len() as u64);
        });
        (&mut self.visited[..], &mut self.frontier[..], &mut self.found[..])
            .into_par_iter()
            .with_min_len(WORDS_A_TASK)
            .map(|(visited, frontier, found)| {
                *frontier = std::mem::take(found);
                *visited |= *frontier;
                u64::from(frontier.count_ones())
            })
            .sum()
    }

    fn codes(&self, first: u64, count: usize, unreachable: u8, out: &mut [u8]) {
        for (code, best) in out.iter_mut().zip(&self.best[first as usize..][..count]) {
            *code = !best & unreachable;
        }
    }
}
