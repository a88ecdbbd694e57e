//! The boards within some moves of the goal, by their hashes: a breadth-first search from the goal.

use std::collections::hash_map::Entry;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::mover::{Hash, Mover};
use crate::error::Error;
use crate::group::{Positions, Sticker};
use crate::memory;
use crate::progress::{Control, Stage};
use crate::puzzle::{Board, Move};

const TASK: &str = "the next level";
/// The edges that are followed together, on all threads, before their ends are looked up.
const EDGES_A_BATCH: usize = 1 << 16;
const EDGES_A_TASK: usize = 1 << 11;

/// A hash, without the alignment that would pad an entry of a map.
type Key = [u64; 2];

#[derive(Clone)]
pub(crate) struct Ball {
    distances: FxHashMap<Key, u32>,
    /// The distance of the farthest boards.
    pub radius: usize,
    /// Each of the farthest boards, as a board of `inner` and a step away from the goal. They far
    /// outnumber all others, so they are written out only once the ball grows past them.
    rim: Vec<(u32, Option<Move>)>,
    /// The contents of the boards one move nearer, one after another.
    inner: Vec<Sticker>,
}

impl Ball {
    /// The goal alone.
    pub fn new(mover: &Mover) -> Self {
        Self::around(mover, &[mover.transposed(&mover.puzzle.goal_positions())])
    }

    /// Some boards that differ, by their contents, each of which is as good as the goal.
    pub fn around(mover: &Mover, centres: &[Positions]) -> Self {
        let distances = centres.iter().map(|own| (bytemuck::cast(mover.hash(own)), 0)).collect();
        let rim = (0..centres.len() as u32).map(|at| (at, None)).collect();
        Self { distances, radius: 0, rim, inner: centres.iter().flatten().copied().collect() }
    }

    /// The number of boards at the distance [`radius`](Self::radius). With none, the ball has every solvable board.
    pub fn rim_len(&self) -> usize {
        self.rim.len()
    }

    /// The edges that the next level takes to find, at most.
    pub fn next_edges(&self, mover: &Mover) -> u64 {
        self.rim.len() as u64 * mover.puzzle.move_set().degree() as u64
    }

    pub fn bytes_held(&self) -> u64 {
        let map = self.distances.capacity() * (size_of::<(Key, u32)>() + 1);
        (map + size_of_val(&self.rim[..]) + size_of_val(&self.inner[..])) as u64
    }

    /// About the most that it holds while it grows by a level. Levels grow ever more slowly.
    pub fn bytes_to_grow(&self, mover: &Mover) -> u64 {
        let [rim, inner] =
            [self.rim.len(), self.inner.len() / mover.cells()].map(|boards| boards as u64);
        let found = if self.radius == 0 { u64::MAX } else { rim.saturating_pow(2) / inner };
        // While a map doubles it holds its old room too, and a list may be half empty.
        let a_board = 3 * (size_of::<(Key, u32)>() + 1) + 2 * size_of::<(u32, Option<Move>)>();
        let boards = self.distances.len() as u64 + found.min(self.next_edges(mover));
        boards * a_board as u64 + (rim + inner) * (mover.cells() * size_of::<Sticker>()) as u64
    }

    #[inline]
    pub fn distance(&self, hash: Hash) -> Option<usize> {
        self.distances.get(&bytemuck::cast::<_, Key>(hash)).map(|&distance| distance as usize)
    }

    /// Writes the contents of one of the farthest boards.
    pub fn write_rim(&self, mover: &Mover, at: usize, contents: &mut [Sticker]) {
        let (parent, step) = self.rim[at];
        let parent = &self.inner[parent as usize * mover.cells()..][..mover.cells()];
        contents.copy_from_slice(parent);
        step.inspect(|&step| mover.each_origin(parent, step, |cell, old| contents[cell] = old));
    }

    /// The farthest boards, also in a ball that has grown past them and found no more.
    pub fn farthest(&self, mover: &Mover) -> impl Iterator<Item = Board> {
        let on_the_rim = (0..self.rim.len()).map(|at| {
            let mut contents = Positions::from_elem(0, mover.cells());
            self.write_rim(mover, at, &mut contents);
            contents
        });
        let inner = if self.rim.is_empty() { &self.inner[..] } else { &[] };
        let contents = on_the_rim.chain(inner.chunks(mover.cells()).map(Positions::from_slice));
        contents.map(|contents| mover.puzzle.board_with(&mover.transposed(&contents)))
    }

    /// The ball with one more level.
    pub fn grown(mut self, mover: &Mover, control: Control) -> Result<Self, Error> {
        memory::require(TASK, self.bytes_to_grow(mover).saturating_sub(self.bytes_held()), None)?;
        let cells = mover.cells();
        let degree = mover.puzzle.move_set().degree().max(1);
        let mut boards = vec![0; self.rim.len() * cells];
        let rows = boards.par_chunks_mut(cells).enumerate().with_min_len(EDGES_A_TASK);
        rows.for_each(|(at, contents)| self.write_rim(mover, at, contents));
        (self.inner, self.rim, self.radius) = (boards, Vec::new(), self.radius + 1);

        let parents = self.inner.len() / cells;
        let meter = control.meter(Stage::Level(self.radius), parents as u64);
        let batch = EDGES_A_BATCH.div_ceil(degree);
        for first in (0..parents).step_by(batch) {
            let numbers = first..parents.min(first + batch);
            let tasks = numbers.clone().into_par_iter().with_min_len(EDGES_A_TASK.div_ceil(degree));
            let edges: Vec<_> =
                tasks.flat_map_iter(|parent| self.edges_to_new_boards(mover, parent)).collect();
            let has_room =
                self.distances.try_reserve(edges.len()).and(self.rim.try_reserve(edges.len()));
            has_room.map_err(|_| memory::refused(TASK, 2 * self.bytes_held()))?;
            for (key, parent, step) in edges {
                if let Entry::Vacant(entry) = self.distances.entry(key) {
                    entry.insert(self.radius as u32);
                    self.rim.push((parent, Some(step)));
                }
            }
            meter.advance(numbers.len() as u64)?;
        }
        Ok(self)
    }

    fn edges_to_new_boards(
        &self,
        mover: &Mover,
        parent: usize,
    ) -> impl Iterator<Item = (Key, u32, Move)> {
        let contents = &self.inner[parent * mover.cells()..][..mover.cells()];
        let own_hash = mover.hash(contents);
        mover.legal(mover.blank_cell(contents)).map(Move::numbered).filter_map(move |step| {
            let mut hash = own_hash;
            mover.each_origin(contents, step, |cell, old| {
                hash = mover.rehashed(hash, contents, cell, old);
            });
            self.distance(hash).is_none().then_some((bytemuck::cast(hash), parent as u32, step))
        })
    }

    /// The first shortest solution of a board, in the order of the moves, if the ball has that board.
    pub fn way_home(&self, mover: &Mover, contents: &[Sticker]) -> Option<Vec<Move>> {
        let start = mover.hash(contents);
        let mut contents = Positions::from_slice(contents);
        let step = |left: usize| {
            let (before, hash) = (contents.clone(), mover.hash(&contents));
            let is_nearer =
                |&step: &Move| self.distance(mover.hash_after(&before, hash, step)) == Some(left);
            let step =
                mover.legal(mover.blank_cell(&before)).map(Move::numbered).find(is_nearer)?;
            mover.write_after(&before, step, &mut contents);
            Some(step)
        };
        (0..self.distance(start)?).rev().map(step).collect()
    }
}
