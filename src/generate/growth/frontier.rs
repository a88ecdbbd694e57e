//! A breadth-first search of classes that keeps only its last levels (Korf's frontier search).

use std::hash::BuildHasher;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::classes::Classes;
use crate::error::Error;
use crate::memory;
use crate::progress::{Control, Stage};
use crate::puzzle::Board;

/// Threads seldom want the same one, and each can grow with little memory to spare.
const SHARDS: usize = 256;
const CLASSES_A_TASK: usize = 512;

type Key<const WORDS: usize> = [u64; WORDS];

#[derive(Default)]
struct Shard<const WORDS: usize> {
    /// The classes of the last two levels and of the next; with one-way moves, those of all levels.
    seen: FxHashSet<Key<WORDS>>,
    next: Vec<Key<WORDS>>,
}

pub(super) struct Frontier<'a, const WORDS: usize> {
    classes: &'a Classes,
    shards: Vec<Mutex<Shard<WORDS>>>,
    /// For each shard, its classes of the last level and of the one before.
    last: Vec<Vec<Key<WORDS>>>,
    before: Vec<Vec<Key<WORDS>>>,
}

fn shard_of<const WORDS: usize>(key: &Key<WORDS>) -> usize {
    // A set uses the lowest bits of this hash, and the highest.
    (FxBuildHasher.hash_one(key) >> 40) as usize % SHARDS
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn count<T>(level: &[Vec<T>]) -> u64 {
    level.iter().map(|keys| keys.len() as u64).sum()
}

impl<'a, const WORDS: usize> Frontier<'a, WORDS> {
    pub fn new(classes: &'a Classes) -> Self {
        let shards = Vec::from_iter((0..SHARDS).map(|_| Mutex::<Shard<WORDS>>::default()));
        let goal = classes.key(&classes.goal).0;
        let mut last = vec![Vec::new(); SHARDS];
        lock(&shards[shard_of(&goal)]).seen.insert(goal);
        last[shard_of(&goal)].push(goal);
        Self { classes, shards, last, before: vec![Vec::new(); SHARDS] }
    }

    /// The work of the next level.
    pub fn edges(&self) -> u64 {
        count(&self.last) * self.classes.degree() as u64
    }

    /// Up to `most` boards of the last level that had any, unless that level was not kept.
    pub fn farthest(&self, most: usize) -> Vec<Board> {
        let level = if count(&self.last) > 0 { &self.last } else { &self.before };
        // A level lies in the order in which the threads found it.
        let mut keys = level.concat();
        keys.sort_unstable();
        let members = |key| self.classes.members(&self.classes.board(key));
        keys.iter().flat_map(members).take(most).collect()
    }

    /// Finds the next level, and counts its boards. None can follow one that `is_last`.
    pub fn advance(&mut self, depth: usize, is_last: bool, control: Control) -> Result<u64, Error> {
        // Levels grow ever more slowly. A set may be under half full, and a list half.
        let expected =
            (count(&self.last).saturating_pow(2) / count(&self.before).max(1)).min(self.edges());
        let bytes = size_of::<Key<WORDS>>() as u64;
        memory::require(
            "the next level",
            expected.saturating_mul((bytes + 1) * 7 / 3 + if is_last { 0 } else { 2 * bytes }),
            None,
        )?;

        let meter = control.meter(Stage::Level(depth), count(&self.last));
        let tasks = Vec::from_iter(self.last.iter().flat_map(|keys| keys.chunks(CLASSES_A_TASK)));
        let found = tasks
            .into_par_iter()
            .with_min_len(1 + 256 / (1 + self.edges() as usize / 256))
            .map_init(
                || vec![Vec::new(); SHARDS],
                |origins, keys| {
                    for key in keys {
                        self.classes.each_origin(&self.classes.board(key), |origin| {
                            let (key, boards) = self.classes.key(origin);
                            origins[shard_of(&key)].push((key, boards));
                        });
                    }
                    let boards =
                        self.shards.iter().zip(origins).filter(|(_, origins)| !origins.is_empty());
                    let boards = boards
                        .map(|(shard, origins)| lock(shard).add(origins, is_last))
                        .sum::<u64>();
                    meter.advance(keys.len() as u64).map(|()| boards)
                },
            );
        let boards = found.try_reduce(|| 0, |a, b| Ok(a + b))?;
        for ((shard, last), before) in self.shards.iter().zip(&mut self.last).zip(&mut self.before)
        {
            let shard = &mut *lock(shard);
            let old =
                std::mem::replace(before, std::mem::replace(last, std::mem::take(&mut shard.next)));
            for key in old.iter().filter(|_| self.classes.is_two_way && !is_last) {
                shard.seen.remove(key);
            }
        }
        Ok(boards)
    }
}

impl<const WORDS: usize> Shard<WORDS> {
    /// Takes some classes, each with its number of boards, and counts the boards of the new ones.
    fn add(&mut self, classes: &mut Vec<(Key<WORDS>, u64)>, is_last: bool) -> u64 {
        classes.retain(|&(key, _)| self.seen.insert(key));
        self.next.extend(classes.iter().filter(|_| !is_last).map(|(key, _)| key));
        classes.drain(..).map(|(_, boards)| boards).sum()
    }
}
