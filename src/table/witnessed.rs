//! Proves a complete table right a shard at a time, from depths that someone else supplies.
//!
//! Those depths are not trusted. If the goal's is 0, and each other is one more than its nearest
//! neighbour's, then they are the distances, however they were found. An entry is then optimal if
//! its move leads one nearer. It uses nothing from `generate`.

use super::complete::Table;
use super::excerpts::{Excerpt, Excerpts};
use super::sweep::{DepthReader, INFINITE, Sweep};
use crate::error::Error;
use crate::progress::Control;
use crate::simd::{Instructions, with_simd};

/// The depths that are claimed for a shard, and for those that its moves lead to.
#[derive(Clone, Copy)]
pub(crate) struct Claimed<'a> {
    /// The shards' numbers, with the one to be proved first.
    pub shards: &'a [usize],
    /// The vertices of a shard.
    pub len: u64,
    /// Shard after shard, a byte for each vertex.
    pub depths: &'a [u8],
    /// The byte of a vertex that has no path to the goal.
    pub none: u8,
}

impl Claimed<'_> {
    /// Gives the depths of the shard that has this rank. Any other rank is a panic, and never a depth.
    #[inline(always)]
    fn beside(self, rank: u64) -> impl Fn(u64) -> u32 + Copy {
        let mut firsts = self.shards.iter().map(|&shard| shard as u64 * self.len).enumerate();
        let found = firsts.find(|&(_, first)| rank.wrapping_sub(first) < self.len);
        let (slot, first) = found.expect("a move takes a shard onto one shard");
        let depths = &self.depths[slot * self.len as usize..][..self.len as usize];
        move |rank| match depths[rank.wrapping_sub(first) as usize] {
            depth if depth == self.none => INFINITE,
            depth => depth.into(),
        }
    }
}

impl DepthReader for Claimed<'_> {
    /// The ranks of one call are one run, and so lie in one shard.
    fn lower(&self, least: &mut [u32], ranks: &[u64]) {
        self.beside(ranks[0]).lower(least, ranks);
    }
}

/// The proof of one table.
pub(crate) struct Witnessed<'a> {
    table: &'a Table,
    excerpts: Excerpts<'a>,
    sweep: Sweep<'a>,
}

impl<'a> Witnessed<'a> {
    pub fn new(table: &'a Table, control: Control<'a>) -> Result<Self, Error> {
        let sweep = Sweep::new(&table.graph, control);
        Ok(Self { table, excerpts: Excerpts::of(&table.pages)?, sweep })
    }

    /// Proves the first of the shards, and adds its vertices of each depth to `tally`. The table is
    /// right once every shard has passed, with one claim for each vertex. A false claim is `refuted`.
    pub fn prove(
        &self,
        claimed: Claimed,
        tally: &mut [u64],
        refuted: &(dyn Fn() -> Error + Sync),
    ) -> Result<(), Error> {
        let goal = self.table.graph.goal_rank;
        let first = claimed.shards[0] as u64 * claimed.len;
        let ranks = first..first + claimed.len;
        if ranks.contains(&goal) && claimed.beside(goal)(goal) != 0 {
            return Err(refuted());
        }
        let firsts = ranks.clone().step_by(self.sweep.runs.len as usize);
        self.sweep.check_runs(&mut firsts.clone(), tally, &claimed, &|_, _, _| Err(refuted()))?;
        let entries = self.excerpts.read(ranks)?;
        firsts.into_iter().try_for_each(|first| self.check_entries(first, &entries, claimed))
    }

    /// Checks that each entry of the run that starts at `first` leads one nearer to the goal.
    fn check_entries(&self, first: u64, entries: &Excerpt, claimed: Claimed) -> Result<(), Error> {
        let Self { table, sweep, .. } = self;
        let graph = &table.graph;
        let own = claimed.beside(first);
        with_simd!(Instructions::best(), |simd| {
            let start = graph.unrank(simd, first);
            let moves = graph.legal_moves(&start);
            let beside = |step| claimed.beside(graph.rank(simd, &graph.after(simd, &start, step)));
            let ends = Vec::from_iter(moves.moves().map(beside));
            for (at, rank) in (first..first + sweep.runs.len).enumerate() {
                let (code, depth) = (entries.get(rank), own(rank));
                let places = sweep.members.get(simd, graph, (first, &start), at);
                let leads_nearer = moves.decode(code).is_some_and(|step| {
                    let end = graph.rank(simd, &graph.after(simd, &places, step.index()));
                    ends[usize::from(code)](end) == depth.wrapping_sub(1)
                });
                match depth {
                    0 if code != 0 => return Err(table.unsolved_goal()),
                    INFINITE if code != table.pages.packing.unreachable() => {
                        return Err(table.endless_from(&graph.board_of(rank)));
                    }
                    1..INFINITE if !leads_nearer => return Err(table.beaten(rank, depth)),
                    _ => {}
                }
            }
            Ok(())
        })
    }
}
