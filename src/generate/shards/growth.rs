//! Counts boards by their distance, on files.

use std::ops::ControlFlow;

use super::plan::{Job, Plan, graph_of};
use super::search::Search;
use super::task::Setback;
use super::work::Work;
use crate::error::Error;
use crate::generate::blocks::Offer;
use crate::generate::growth::{Growth, Tally};
use crate::progress::Control;
use crate::puzzle::{Board, Puzzle};

impl Work {
    /// Whether a puzzle can be cut into shards that fit in this machine's memory. No disk is asked.
    pub fn can_search(puzzle: &Puzzle) -> bool {
        graph_of(puzzle).is_ok_and(|graph| {
            Plan::new(&graph, Job::Growth, 0, None).is_ok_and(|plan| plan.threads(None).is_ok())
        })
    }

    /// As [`Growth::with_antipodes`]. A count that stops at a bound keeps its files.
    pub fn growth(
        &self,
        puzzle: &Puzzle,
        antipodes: usize,
        control: Control,
        mut visit: impl FnMut(usize, u64) -> ControlFlow<()>,
    ) -> Result<Growth, Error> {
        let control = control.starting_now();
        let graph = graph_of(puzzle)?;
        let mut search = Search::begin(self, &graph, (Job::Growth, 0), None, control)?;
        let mut tally = Tally::new(puzzle, antipodes, control, &mut visit);
        let mut count = || {
            let mut depth = 0;
            loop {
                // The goal is counted even if there is no time for any search.
                let boards = match depth {
                    0 => 1,
                    _ => search.despite_damage(|search| search.level(depth))?,
                };
                if let ControlFlow::Break(limit) = tally.add(depth, boards) {
                    return tally
                        .end(limit, |most| search.despite_damage(|own| farthest(own, most)));
                }
                depth += 1;
            }
        };
        let ended = count();
        let growth = Growth::tallied(tally, ended)?;
        if growth.limit.is_none() {
            search.finish()?;
        }
        Ok(growth)
    }
}

/// The boards of the last level are those that a shard's latest file has, and its previous one has not.
fn farthest(search: &mut Search, most: usize) -> Result<Vec<Board>, Setback> {
    search.level(usize::MAX)?;
    let Search { plan, ledger, workers, .. } = search;
    let worker = &mut workers[0];
    let mut boards = Vec::new();
    for shard in ledger.grown() {
        if boards.len() == most {
            break;
        }
        let previous = ledger.shards[shard].previous();
        for (slot, depth) in [ledger.depth()].into_iter().chain(previous).enumerate() {
            worker.read(depth, shard, |neighbourhood, file| {
                neighbourhood.read_visited(slot, Offer::All, file)
            })?;
        }
        let gained = worker.neighbourhood.gained(previous.is_some(), most - boards.len());
        let first = shard as u64 * plan.frame.len;
        boards.extend(gained.into_iter().map(|board| plan.graph.board_of(first + board)));
    }
    Ok(boards)
}
