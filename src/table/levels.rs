//! Lists and samples boards by their depth.

use std::ops::ControlFlow;

use super::Table;
use super::proof::{Label, with_depths};
use crate::simd::{Simd, with_simd};
use crate::{Board, Error};

/// Boards that fill at least this share of the table are sampled by guessing; others from a list.
const WORTH_GUESSING: u64 = 2000;

impl Table {
    /// Calls `visit` with every board whose shortest solutions have `depth` moves, until it breaks.
    ///
    /// Deep levels take a pass over the whole table, and a byte of memory for each entry.
    pub fn for_each_at_depth(
        &self,
        depth: usize,
        mut visit: impl FnMut(Board) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let Some(levels) = self.depths().get(..=depth) else { return Ok(()) };
        let graph = &self.header.graph;
        if levels.iter().sum::<u64>() <= self.header.packing.entries / 16 {
            return self.descend(depth..depth + 1, visit);
        }
        with_depths!(self, &|_| {}, |labels| {
            let wanted = (0..).zip(labels).filter(|(_, label)| label.depth() == Some(depth as u32));
            let _ = wanted
                .map(|(rank, _)| graph.board(graph.index.unrank(rank)))
                .try_for_each(&mut visit);
            Ok(())
        })
    }

    /// Walks the tree of stored moves outwards from the goal, visiting the boards at `depths`.
    fn descend(
        &self,
        depths: std::ops::Range<usize>,
        mut visit: impl FnMut(Board) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let (graph, entries) = (&self.header.graph, self.entries());
        let entrances = graph.entrances();
        let mut waiting = vec![(graph.goal, 0)];
        with_simd!(self.instructions, |simd| {
            while let Some((places, depth)) = waiting.pop() {
                if depths.contains(&depth) && visit(graph.board(places)).is_break() {
                    break;
                }
                if depth + 1 == depths.end {
                    continue;
                }
                for entrance in &entrances[usize::from(places[0])] {
                    let before = simd.pick(&entrance.undo, &places);
                    let rank = graph.index.rank(simd, &before);
                    if rank != graph.goal_rank && entries.get(rank)? == entrance.code {
                        waiting.push((before, depth + 1));
                    }
                }
            }
            Ok(())
        })
    }

    /// Uniformly random solvable boards, without end: of any depth, or of one.
    ///
    /// There are none for a depth past the diameter. The same seed gives the same boards.
    ///
    /// ```
    /// let table = permtable::Table::build(&permtable::Puzzle::named("eight")?)?;
    /// for board in table.scrambles(Some(20), 7)?.take(3) {
    ///     assert_eq!(table.distance(&board?)?, Some(20));
    /// }
    /// # Ok::<(), permtable::Error>(())
    /// ```
    pub fn scrambles(
        &self,
        depth: Option<usize>,
        seed: u64,
    ) -> Result<impl Iterator<Item = Result<Board, Error>>, Error> {
        let population = match depth {
            Some(depth) => self.depths().get(depth).copied().unwrap_or(0),
            None => self.reachable(),
        };
        let guess = population * WORTH_GUESSING >= self.header.packing.entries;
        let mut listed = Vec::new();
        if !guess {
            let keep = |board| {
                listed.push(board);
                if listed.len() as u64 > population {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            };
            match depth {
                Some(depth) => self.for_each_at_depth(depth, keep)?,
                None => self.descend(0..self.depths().len(), keep)?,
            }
            if listed.len() as u64 != population {
                return Err(self.miscounted());
            }
        }
        let mut random = fastrand::Rng::with_seed(seed);
        Ok(std::iter::from_fn(move || match guess {
            true => Some(self.guess(depth, &mut random)),
            false => random.choice(&listed).copied().map(Ok),
        }))
    }

    fn guess(&self, depth: Option<usize>, random: &mut fastrand::Rng) -> Result<Board, Error> {
        let index = &self.header.graph.index;
        // With an honest header, missing this often has a chance of e^-100.
        for _ in 0..100 * WORTH_GUESSING {
            let board = self.header.graph.board(index.unrank(random.u64(..index.len())));
            if self.distance(&board)?.is_some_and(|found| depth.is_none_or(|depth| depth == found))
            {
                return Ok(board);
            }
        }
        Err(self.miscounted())
    }

    pub(super) fn miscounted(&self) -> Error {
        self.damaged("the header's boards per depth are not those of the entries".to_owned())
    }
}
