//! Proves a table optimal. It runs no search, and uses nothing from `generate`.
//!
//! Following the stored moves gives each board a depth d, the length of a real solution. If also
//! d(b) <= d(b') + 1 for every move from b to b', with d infinite for boards marked unreachable,
//! then by induction along a shortest solution no board has one shorter than d.

use std::ops::Range;
use std::sync::atomic::{AtomicU8, AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;

use super::Table;
use crate::Error;
use crate::graph::{Index, Places};
use crate::memory::{self, Zeroed};
use crate::progress::{Meter, Observer, Progress, Stage};
use crate::simd::{Simd, with_simd};

/// A multiple of every run length in [`Runs`].
const TASK_ENTRIES: u64 = 40_320;

/// A board's depth plus one, or 0 while it has none. A byte, unless the table is too deep.
pub(super) trait Label: Sync {
    fn depth(&self) -> Option<u32>;
    fn set(&self, depth: u32);
}

macro_rules! label {
    ($($atomic:ty),*) => {$(
        impl Label for $atomic {
            #[inline(always)]
            fn depth(&self) -> Option<u32> {
                u32::from(self.load(Relaxed)).checked_sub(1)
            }

            #[inline(always)]
            fn set(&self, depth: u32) {
                self.store((depth + 1) as _, Relaxed);
            }
        }
    )*};
}
label!(AtomicU8, AtomicU32);

/// Runs `$body` with `$labels` holding every board's depth.
macro_rules! with_depths {
    ($table:expr, $observer:expr, |$labels:ident| $body:expr) => {
        if $table.diameter() < usize::from(u8::MAX) {
            let mut array = $table.allocate_labels::<u8>()?;
            let $labels = array.atomic();
            $table.label_all($labels, $observer).and_then(|()| $body)
        } else {
            let mut array = $table.allocate_labels::<u32>()?;
            let $labels = array.atomic();
            $table.label_all($labels, $observer).and_then(|()| $body)
        }
    };
}
pub(super) use with_depths;

impl Table {
    /// Checks every checksum, then proves that every entry begins a shortest solution and that no
    /// board marked unsolvable has one. It needs a byte of memory for each entry.
    ///
    /// A table that fails gives [`Error::Table`], naming a board that shows it.
    pub fn verify(&self, observer: &(dyn Fn(Progress) + Sync)) -> Result<(), Error> {
        self.check_pages()?;
        if self.entries().get(self.header.graph.goal_rank)? != 0 {
            return Err(self.damaged("the goal's entry is not 0".to_owned()));
        }
        with_depths!(self, observer, |labels| self.prove(labels, observer))
    }

    pub(super) fn allocate_labels<T: bytemuck::Pod>(&self) -> Result<Zeroed<T>, Error> {
        let task = format!("following every move of the table of {}", self.puzzle().name());
        memory::require(&task, self.header.packing.entries * size_of::<T>() as u64, None)?;
        Zeroed::new(self.header.packing.entries)
    }

    /// Does `work` for all ranks, a range at a time, on all threads.
    fn in_tasks(
        &self,
        stage: Stage,
        observer: Observer,
        work: impl Fn(&Runs, Range<u64>) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let (runs, entries) = (Runs::new(self), self.header.packing.entries);
        let meter = Meter::start(observer, stage, entries);
        (0..entries.div_ceil(TASK_ENTRIES)).into_par_iter().try_for_each(|task| {
            work(&runs, task * TASK_ENTRIES..entries.min((task + 1) * TASK_ENTRIES))?;
            meter.advance(TASK_ENTRIES);
            Ok(())
        })
    }

    pub(super) fn label_all(&self, labels: &[impl Label], observer: Observer) -> Result<(), Error> {
        labels[self.header.graph.goal_rank as usize].set(0);
        self.in_tasks(Stage::Walking, observer, |runs, ranks| {
            let mut trail = Vec::new();
            with_simd!(self.instructions, |simd| {
                for (first, start) in runs.starts(&self.header.graph.index, ranks) {
                    for (rank, order) in (first..).zip(&runs.orders) {
                        self.label(simd, labels, rank, simd.pick(&start, order), &mut trail)?;
                    }
                }
                Ok(())
            })
        })
    }

    /// Follows the stored moves to a board whose depth is known, and labels those on the way.
    #[inline(always)]
    fn label(
        &self,
        simd: impl Simd,
        labels: &[impl Label],
        mut rank: u64,
        start: Places,
        trail: &mut Vec<u64>,
    ) -> Result<(), Error> {
        let (graph, entries) = (&self.header.graph, self.entries());
        let mut places = start;
        trail.clear();
        let known = loop {
            if let Some(depth) = labels[rank as usize].depth() {
                break depth;
            }
            let code = entries.get(rank)?;
            match graph.exits(&places).decode(code) {
                Some(step) if trail.len() < self.diameter() => {
                    trail.push(rank);
                    places = graph.after(simd, &places, step.index());
                    rank = graph.index.rank(simd, &places);
                }
                None if trail.is_empty() && code == self.header.packing.unreachable() => {
                    return Ok(());
                }
                _ => return Err(self.endless(&graph.board(start))),
            }
        };
        if known as usize + trail.len() > self.diameter() {
            return Err(self.endless(&graph.board(start)));
        }
        for (depth, &rank) in (known + 1..).zip(trail.iter().rev()) {
            labels[rank as usize].set(depth);
        }
        Ok(())
    }

    fn prove(&self, labels: &[impl Label], observer: Observer) -> Result<(), Error> {
        let graph = &self.header.graph;
        let counts = std::sync::Mutex::new(vec![0; self.depths().len()]);
        self.in_tasks(Stage::Proving, observer, |runs, ranks| {
            let depth = |rank: u64| labels[rank as usize].depth().unwrap_or(u32::MAX);
            let mut tally = vec![0; self.depths().len()];
            let (mut neighbours, run) = (runs.orders.clone(), runs.orders.len());
            let (mut neighbour_ranks, mut nearest) = (vec![0; run], vec![0; run]);
            with_simd!(self.instructions, |simd| {
                for (first, start) in runs.starts(&graph.index, ranks) {
                    nearest.fill(u32::MAX);
                    for step in graph.exits(&start).moves() {
                        let moved = graph.after(simd, &start, step);
                        for (places, order) in neighbours.iter_mut().zip(&runs.orders) {
                            *places = simd.pick(&moved, order);
                        }
                        graph.index.rank_all(simd, &neighbours, &mut neighbour_ranks);
                        for (nearest, &rank) in nearest.iter_mut().zip(&neighbour_ranks) {
                            *nearest = depth(rank).min(*nearest);
                        }
                    }
                    for (rank, &nearest) in (first..).zip(&nearest) {
                        if depth(rank) > nearest.saturating_add(1) {
                            return Err(self.beaten(graph.index.unrank(rank), nearest + 1));
                        }
                        if let Some(boards) = tally.get_mut(depth(rank) as usize) {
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
        if counts.into_inner().is_ok_and(|counts| counts == self.depths()) {
            return Ok(());
        }
        Err(self.miscounted())
    }

    fn beaten(&self, places: Places, length: u32) -> Error {
        let board = self.puzzle().format_board(&self.header.graph.board(places));
        self.damaged(format!("the entry of {board} is not optimal: {length} moves would solve it"))
    }
}

/// Lists boards in order of rank, unranking only the first of each run of up to 720.
struct Runs {
    /// How each board of a run reorders the slots of its first.
    orders: Vec<Places>,
}

impl Runs {
    fn new(table: &Table) -> Self {
        let graph = &table.header.graph;
        let index = Index::new(&[vec![1; graph.cells]]);
        let length: u64 = (1..=graph.free_tail().min(6) as u64).product();
        Self { orders: (0..length).map(|rank| index.unrank(rank)).collect() }
    }

    #[inline(always)]
    fn starts(&self, index: &Index, ranks: Range<u64>) -> impl Iterator<Item = (u64, Places)> {
        ranks.step_by(self.orders.len()).map(|rank| (rank, index.unrank(rank)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Puzzle, format};

    /// No puzzle small enough for a test is 255 moves deep, so a header only claims to be.
    #[test]
    fn a_table_of_more_than_255_levels_is_read_and_proved_with_wide_labels() -> Result<(), Error> {
        let table = Table::build(&Puzzle::named("shift-2x3").unwrap()).unwrap();
        let format::Header { puzzle, graph, packing, bytes, .. } = &table.header;
        let mut depths = vec![1; 299];
        depths.push(720 - 299);
        let mut file = format::write_header(puzzle, graph, *packing, &depths);
        file.extend(&table.as_bytes()[*bytes..]);
        let deep = Table::from_bytes(file).unwrap();
        assert_eq!(deep.diameter(), 299);

        // The labels give the true depths, so the proof fails only against the header's counts.
        let quiet: Observer = &|_| {};
        with_depths!(deep, quiet, |labels| table.prove(labels, quiet)).unwrap();
        assert_eq!(deep.verify(quiet).unwrap_err().to_string(), deep.miscounted().to_string());

        let label = AtomicU32::new(0);
        label.set(70_000);
        assert_eq!(label.depth(), Some(70_000));
        Ok(())
    }
}
