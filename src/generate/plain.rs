//! The plain search: a level-synchronous parallel BFS, a board at a time.
//!
//! It serves the few puzzles that have no blocks, and is a second opinion on the block search.

use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::bfs::{Bfs, Record};
use crate::bits::bits_of;
use crate::error::Error;
use crate::index::{Graph, TwoColours};
use crate::memory::Zeroed;
use crate::progress::Meter;
use crate::simd::{Instructions, with_simd};

const WORDS_A_TASK: usize = 256;

/// The state of a plain search between two levels: a bit for each rank in each set.
pub(super) struct PlainSearch<'a> {
    graph: &'a Graph,
    two_colours: Option<TwoColours>,
    instructions: Instructions,
    /// The boards of all finished levels.
    visited: Zeroed<u64>,
    frontier: Zeroed<u64>,
    found: Zeroed<u64>,
    /// The complement of each board's code, so that fresh memory stands for "none". A search that
    /// only counts has none.
    best: Zeroed<u8>,
    record: Record,
    farthest: Vec<u64>,
}

impl<'a> PlainSearch<'a> {
    pub fn memory(graph: &Graph, planes: usize) -> u64 {
        code_bytes(graph, planes).saturating_add(3 * graph.len().div_ceil(8))
    }

    pub fn new(
        graph: &'a Graph,
        record: Record,
        instructions: Instructions,
    ) -> Result<Self, Error> {
        let bitset = || Zeroed::new(graph.len().div_ceil(64));
        let visited = bitset()?;
        let frontier = bitset()?;
        let found = bitset()?;
        let best = Zeroed::new(code_bytes(graph, record.planes))?;
        let mut search = Self {
            graph,
            two_colours: TwoColours::of(graph),
            instructions,
            visited,
            frontier,
            found,
            best,
            record,
            farthest: vec![graph.goal_rank],
        };
        let (word, bit) = locate(graph.goal_rank);
        search.visited[word] = bit;
        search.frontier[word] = bit;
        if let Some(best) = search.best.get_mut(graph.goal_rank as usize) {
            *best = !0;
        }
        Ok(search)
    }
}

fn code_bytes(graph: &Graph, planes: usize) -> u64 {
    if planes == 0 { 0 } else { graph.len() }
}

fn locate(rank: u64) -> (usize, u64) {
    ((rank / 64) as usize, 1 << (rank % 64))
}

impl Bfs for PlainSearch<'_> {
    fn advance(&mut self, code: Option<u8>, meter: &Meter) -> Result<u64, Error> {
        let graph = self.graph;
        let visited = &self.visited[..];
        let incoming_moves = graph.incoming_moves();
        let found = self.found.atomic();
        let best = self.best.atomic();
        let reach = |origin: u64, move_code: u8| {
            let (word, bit) = locate(origin);
            if visited[word] & bit == 0 {
                found[word].fetch_or(bit, Relaxed);
                if let Some(best) = best.get(origin as usize) {
                    // The first move in order wins, whichever thread comes first.
                    best.fetch_max(!code.unwrap_or(move_code), Relaxed);
                }
            }
        };
        self.frontier.par_chunks(WORDS_A_TASK).enumerate().try_for_each_init(
            Vec::new,
            |origins, (task, words)| {
                let firsts = ((64 * task * WORDS_A_TASK) as u64..).step_by(64);
                with_simd!(self.instructions, |simd| {
                    for (first, &word) in firsts.zip(words).filter(|(_, word)| **word != 0) {
                        if let Some(two_colours) = &self.two_colours {
                            two_colours.origins(first, word, reach);
                            continue;
                        }
                        for bit in bits_of(word) {
                            let places = graph.unrank(simd, first + bit as u64);
                            graph.list_origins(simd, &incoming_moves, &places, origins);
                            for (places, move_code) in origins.iter() {
                                reach(graph.rank(simd, places), *move_code);
                            }
                        }
                    }
                });
                meter.advance(64 * words.len() as u64)
            },
        )?;
        let boards = (&mut self.visited[..], &mut self.frontier[..], &mut self.found[..])
            .into_par_iter()
            .with_min_len(WORDS_A_TASK)
            .map(|(visited, frontier, found)| {
                *frontier = std::mem::take(found);
                *visited |= *frontier;
                u64::from(frontier.count_ones())
            });
        let boards = boards.sum();
        if boards > 0 {
            let ranks = |(first, &word)| bits_of(word).map(move |bit| first + bit as u64);
            let level = (0u64..).step_by(64).zip(self.frontier.iter()).flat_map(ranks);
            self.farthest = level.take(self.record.farthest).collect();
        }
        Ok(boards)
    }

    fn farthest(&self) -> Vec<u64> {
        self.farthest.clone()
    }

    fn codes(&self, first: u64, count: usize, unreachable: u8, out: &mut [u8]) {
        for (code, best) in out.iter_mut().zip(&self.best[first as usize..][..count]) {
            *code = !best & unreachable;
        }
    }
}
