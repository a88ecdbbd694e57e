//! Lists and samples boards by their depth.

use std::ops::ControlFlow;

use super::blocks::OVERRUN;
use super::method::Method;
use super::output::BATCH_ENTRIES;
use crate::error::Error;
use crate::memory;
use crate::progress::Control;
use crate::puzzle::Board;
use crate::simd::with_simd;
use crate::table::Table;

/// Boards that fill at least this share of the table are sampled by guessing; others from a list.
const WORTH_GUESSING: u64 = 2000;

impl Table {
    /// Calls `visit` with every board whose shortest solutions have `depth` moves, until it breaks.
    ///
    /// Deep levels are found by a fresh search, with about the time and memory that the table took.
    pub fn for_each_at_depth(
        &self,
        depth: usize,
        control: Control,
        mut visit: impl FnMut(Board) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let Some(levels) = self.depths().get(..=depth) else { return Ok(()) };
        let graph = &self.graph;
        if depth == 0 || levels.iter().sum::<u64>() <= graph.len() / 16 {
            return self.descend(depth..depth + 1, control, &mut visit);
        }
        let method = Method::new(graph, 1);
        memory::require(
            &format!("listing the boards of {}", self.puzzle().name()),
            method.memory(),
            None,
        )?;
        let (search, found) = method.run(depth, |level| Some(u8::from(level != depth)), control)?;
        if found != levels {
            return Err(self.miscounted());
        }
        let mut codes = vec![0; BATCH_ENTRIES + OVERRUN];
        for first in (0..graph.len()).step_by(BATCH_ENTRIES) {
            control.go_on()?;
            let count = BATCH_ENTRIES.min((graph.len() - first) as usize);
            search.codes(first, count, 1, &mut codes);
            let ranks = memchr::memchr_iter(0, &codes[..count]).map(|at| first + at as u64);
            let mut boards =
                ranks.filter(|&rank| rank != graph.goal_rank).map(|rank| graph.board_of(rank));
            if boards.try_for_each(&mut visit).is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Walks the tree of stored moves outwards from the goal, visiting the boards at `depths`.
    fn descend(
        &self,
        depths: std::ops::Range<usize>,
        control: Control,
        visit: &mut dyn FnMut(Board) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let graph = &self.graph;
        let entries = self.entries();
        let incoming_moves = graph.incoming_moves();
        let mut origins = Vec::new();
        let mut waiting = vec![(graph.goal, 0)];
        with_simd!(self.instructions, |simd| {
            for met in 0u64.. {
                let Some((places, depth)) = waiting.pop() else { break };
                if met % 4096 == 0 {
                    control.go_on()?;
                }
                if depths.contains(&depth) && visit(graph.board(places)).is_break() {
                    break;
                }
                if depth + 1 == depths.end {
                    continue;
                }
                graph.list_origins(simd, &incoming_moves, &places, &mut origins);
                // The boards that a seed gives depend on this order.
                origins.sort_by_key(|(origin, _)| origin[0]);
                for &(origin, code) in &origins {
                    let rank = graph.rank(simd, &origin);
                    if rank != graph.goal_rank && entries.get(rank)? == code {
                        waiting.push((origin, depth + 1));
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
    /// for board in table.scrambles(Some(20), 7, Default::default())?.take(3) {
    ///     assert_eq!(table.distance(&board?)?, Some(20));
    /// }
    /// # Ok::<(), permtable::Error>(())
    /// ```
    pub fn scrambles(
        &self,
        depth: Option<usize>,
        seed: u64,
        control: Control,
    ) -> Result<impl Iterator<Item = Result<Board, Error>> + use<'_>, Error> {
        let population = match depth {
            Some(depth) => self.depths().get(depth).copied().unwrap_or(0),
            None => self.reachable(),
        };
        let guess = population * WORTH_GUESSING >= self.graph.len();
        let mut listed = Vec::new();
        if !guess {
            let keep = &mut |board| {
                listed.push(board);
                if listed.len() as u64 > population {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            };
            match depth {
                Some(depth) => self.for_each_at_depth(depth, control, keep)?,
                None => self.descend(0..self.depths().len(), control, keep)?,
            }
            if listed.len() as u64 != population {
                return Err(self.miscounted());
            }
        }
        let mut random = fastrand::Rng::with_seed(seed);
        Ok(std::iter::from_fn(move || match guess {
            true => Some(self.guess(depth, &mut random)),
            false => random.choice(&listed).cloned().map(Ok),
        }))
    }

    fn guess(&self, depth: Option<usize>, random: &mut fastrand::Rng) -> Result<Board, Error> {
        let graph = &self.graph;
        // With an honest header, missing this often has a chance of e^-100.
        for _ in 0..100 * WORTH_GUESSING {
            let board = graph.board_of(random.u64(..graph.len()));
            if self.distance(&board)?.is_some_and(|found| depth.is_none_or(|depth| depth == found))
            {
                return Ok(board);
            }
        }
        Err(self.miscounted())
    }
}
