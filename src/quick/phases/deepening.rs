//! Iterative deepening over many starts, for the last one or two phases, where tables are sharp.
//!
//! With two, it lists every way through the first in order of length, and tries to finish each in
//! fewer moves than the best solution has left (Kociemba, 1992).

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::phase::{Guide, NO_COLUMN, Values};
use super::starts::{Leg, Start, Supply};
use super::walker::{Room, Task, Walker};
use crate::progress::Control;
use crate::quick::Incumbent;

/// Less work than this is done sooner than it is shared.
const WORTH_SHARING: usize = 1000;
/// More starts are made once the search has had a node for every so many of them.
const STARTS_A_NODE: usize = 2;
/// Bounds the memory of a long search.
const MOST_STARTS: usize = 1 << 19;
const ROOTS_A_TASK: usize = 64;
/// A root whose ways may be this much longer than its shortest has enough of them for many tasks.
const SLACK_TO_SPLIT: usize = 2;

pub(super) struct Deepening<'a> {
    pub leg: &'a Leg<'a>,
    /// Those of the phases that are left: one or two.
    pub guides: &'a [Guide<'a>],
    pub incumbent: &'a Incumbent<'a>,
    /// Only solutions of at most this many moves are wanted.
    most_moves: usize,
    most_nodes: usize,
    pub nodes: AtomicUsize,
    /// The length of the shortest ways through the first of the phases, once the search has begun.
    pub least_length: usize,
    /// Of two phases, the most moves that the last may take after one of those shortest ways.
    pub deepest: usize,
    control: Control<'a>,
}

pub(super) struct Root {
    pub start: Start,
    pub values: Values,
    /// The least length that the tables allow its ways, counted from the board itself.
    least: usize,
}

impl<'a> Deepening<'a> {
    pub fn new(
        leg: &'a Leg<'a>,
        guides: &'a [Guide<'a>],
        incumbent: &'a Incumbent<'a>,
        (most_moves, most_nodes): (usize, usize),
        control: Control<'a>,
    ) -> Self {
        Self {
            leg,
            guides,
            incumbent,
            most_moves,
            most_nodes,
            nodes: 0.into(),
            least_length: 0,
            deepest: 0,
            control,
        }
    }

    /// Offers ever shorter solutions. `supply` has more starts, for when the work has outgrown them.
    pub fn run(&mut self, starts: Vec<Start>, mut supply: Option<Supply>) {
        let mut roots = self.roots(starts);
        self.least_length = roots.iter().map(|root| root.least).min().unwrap_or(usize::MAX);
        // A deep search of the last phase costs more than to try other ways through the one before,
        // and all the more where premoves give such ways cheaply.
        let typical = self.guides[self.guides.len() - 1].phase.outlook.typical_moves;
        self.deepest = if supply.is_some() { typical } else { typical + 2 };
        for length in self.least_length..self.least_length.saturating_add(u8::MAX.into()) {
            let known = roots.len();
            let most_starts = (self.nodes.load(Relaxed) * STARTS_A_NODE).min(MOST_STARTS);
            while let Some(more) = supply.as_mut().and_then(|supply| supply.more(most_starts)) {
                roots.extend(self.roots(more));
            }
            // New starts catch up first, since short ways are the likeliest to end in short solutions.
            let first = roots[known..].iter().map(|root| root.least).min().unwrap_or(length);
            for shorter in first..length {
                self.search(&roots[known..], shorter);
            }
            self.search(&roots, length);
            if length >= self.most_moves() || self.is_over() {
                return;
            }
        }
    }

    /// Tries the ways from these roots that come through the first of the phases at this length.
    fn search(&self, roots: &[Root], length: usize) {
        let is_shared =
            self.nodes.load(Relaxed) >= WORTH_SHARING && rayon::current_num_threads() > 1;
        let roots = roots.iter().filter(|root| root.least <= length);
        let (large, small): (Vec<_>, Vec<_>) =
            roots.partition(|root| is_shared && root.least + SLACK_TO_SPLIT <= length);
        let firsts = self.guides[0].phase.followers(NO_COLUMN).iter().map(|&column| Some(column));
        let split = large
            .chunks(ROOTS_A_TASK)
            .flat_map(|roots| firsts.clone().map(move |first| (roots, first)));
        let tasks = small.chunks(ROOTS_A_TASK).map(|roots| (roots, None)).chain(split);
        let tasks = Vec::from_iter(tasks.map(|(roots, first)| Task { roots, length, first }));
        let taken = AtomicUsize::new(0);
        let work = |_| {
            let mut room = Room::default();
            let mut untaken = std::iter::from_fn(|| tasks.get(taken.fetch_add(1, Relaxed)));
            let _ = untaken.try_for_each(|task| Walker::walk(self, task, &mut room));
            self.nodes.fetch_add(room.nodes, Relaxed);
        };
        match is_shared {
            true => (0..rayon::current_num_threads()).into_par_iter().for_each(work),
            false => work(0),
        }
    }

    fn roots(&self, starts: Vec<Start>) -> Vec<Root> {
        let read = self.guides[0].read_starts(starts).into_iter();
        read.map(|(start, values, least)| Root { least: start.depth + least, start, values })
            .collect()
    }

    #[inline]
    pub fn most_moves(&self) -> usize {
        self.most_moves.min(self.incumbent.length().saturating_sub(1))
    }

    pub fn is_over(&self) -> bool {
        self.nodes.load(Relaxed) >= self.most_nodes || self.incumbent.is_over(self.control)
    }
}
