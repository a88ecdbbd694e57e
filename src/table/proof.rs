//! Proves a complete table right. It runs no search, and uses nothing from `generate`.
//!
//! Following a table downhill gives each vertex a depth d, the length of a real path to the goal.
//! If also d(v) <= d(w) + 1 for every move from v to w, with d infinite for vertices that have no
//! such path, then by induction along a shortest path no vertex has one shorter than d.

use rayon::prelude::*;

use super::complete::Table;
use super::pages::Entries;
use super::sweep::{Depths, INFINITE, Sweep, with_room_for_depths};
use crate::error::Error;
use crate::index::Places;
use crate::progress::{Control, Stage};
use crate::simd::{Instructions, Simd, with_simd};

impl Table {
    /// Checks every checksum, then proves that every entry begins a shortest solution and that no
    /// board marked unsolvable has one. It needs a byte of memory for each entry.
    ///
    /// A table that fails gives [`Error::Table`], naming a board that shows it.
    pub fn verify(&self, control: Control) -> Result<(), Error> {
        let graph = &self.graph;
        let entries = self.entries();
        self.check_pages()?;
        if entries.get(graph.goal_rank)? != 0 {
            return Err(self.unsolved_goal());
        }
        let beaten = |rank, _, length| Err(self.beaten(rank, length));
        let counts = self.with_depths(control, |depths| {
            let is_astray = |&rank: &u64| {
                depths.get(rank) == INFINITE
                    && entries.get(rank).is_ok_and(|code| code != self.pages.packing.unreachable())
            };
            if self.reachable() < graph.len()
                && let Some(rank) = (0..graph.len()).into_par_iter().find_first(is_astray)
            {
                return Err(self.endless_from(&graph.board_of(rank)));
            }
            Sweep::new(graph, control).check(
                self.diameter(),
                &move |rank| depths.get(rank),
                &beaten,
            )
        })?;
        if counts == self.depths() { Ok(()) } else { Err(self.miscounted()) }
    }

    pub(super) fn unsolved_goal(&self) -> Error {
        self.pages.storage.damaged("the goal's entry is not 0")
    }

    /// The fault of an entry that does not begin a solution of this length.
    pub(super) fn beaten(&self, rank: u64, length: u32) -> Error {
        let board = self.puzzle().format_board(&self.graph.board_of(rank));
        let fault = format!("the entry of {board} is not optimal: {length} moves would solve it");
        self.pages.storage.damaged(fault)
    }

    /// Calls `work` with every vertex's depth.
    pub(super) fn with_depths<R>(
        &self,
        control: Control,
        work: impl FnOnce(Depths) -> Result<R, Error>,
    ) -> Result<R, Error> {
        with_room_for_depths(&self.graph, self.diameter(), |depths| {
            self.label(&Sweep::new(&self.graph, control), depths)?;
            work(depths)
        })
    }

    /// Follows the table from each vertex to one whose depth is known, and labels those on the way.
    fn label(&self, sweep: &Sweep, depths: Depths) -> Result<(), Error> {
        let graph = &self.graph;
        let entries = self.entries();
        depths.set(graph.goal_rank, 0);
        sweep.in_tasks(Stage::Walking, &|firsts| {
            let mut trail = Vec::new();
            with_simd!(Instructions::best(), |simd| {
                for first in firsts {
                    let first_places = graph.unrank(simd, first);
                    for at in (0..sweep.runs.len).filter(|at| depths.get(first + at) == INFINITE) {
                        let start =
                            sweep.members.get(simd, graph, (first, &first_places), at as usize);
                        let mut places = start;
                        let mut rank = first + at;
                        let mut known = INFINITE;
                        trail.clear();
                        while known == INFINITE && trail.len() <= self.diameter() {
                            trail.push(rank);
                            let Some(next) = self.follow_entry(simd, entries, rank, &mut places)?
                            else {
                                trail.clear();
                                break;
                            };
                            rank = next;
                            known = depths.get(next);
                        }
                        if !trail.is_empty()
                            && (known as usize).saturating_add(trail.len()) > self.diameter()
                        {
                            return Err(self.endless_from(&graph.board(start)));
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

    /// Makes a vertex's stored move and gives the next rank, unless it is marked as unsolvable.
    #[inline(always)]
    fn follow_entry(
        &self,
        simd: impl Simd,
        entries: Entries,
        rank: u64,
        places: &mut Places,
    ) -> Result<Option<u64>, Error> {
        let code = entries.get(rank)?;
        let Some(step) = self.graph.legal_moves(places).decode(code) else {
            return if code == self.pages.packing.unreachable() {
                Ok(None)
            } else {
                Err(self.endless_from(&self.graph.board(*places)))
            };
        };
        *places = self.graph.after(simd, places, step.index());
        let next = self.graph.rank(simd, places);
        entries.prefetch(simd, next, self.pages.packing.bits);
        Ok(Some(next))
    }
}
