//! The ways into a phase: each start under each renaming of its pieces, as far as there is room.
//!
//! A *renaming* is an element of the stage's goal, made before the board's scramble. It is a premove
//! that costs nothing, since the stages to come solve every board of that goal. On a big cube it
//! chooses, for one, which wing of each edge is to count as the upper.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::phase::{Guide, Values};
use super::score::Score;
use super::starts::Start;
use crate::group::{Permutation, Sticker};

const ENTRIES_A_TASK: usize = 512;
/// For each node of a beam's width, the renamed starts that are looked at, and those of one depth that are kept.
const SEEN_A_NODE: usize = 48;
const KEPT_A_NODE: usize = 4;

pub(super) struct Entrance<'a> {
    starts: Vec<Start>,
    /// The identity is the first.
    renamings: &'a [Permutation],
    /// In order of depth. Those that have the same depth and values are side by side.
    pub entries: Vec<Entry>,
    /// The most moves by which a board may arrive after the first, and still be wanted.
    pub lateness: usize,
}

pub(super) struct Entry {
    pub depth: usize,
    pub score: Score,
    pub values: Values,
    /// The fewest moves that the tables allow it.
    pub least: usize,
    start: u32,
    renaming: u32,
}

impl<'a> Entrance<'a> {
    pub fn new(
        guide: &Guide,
        mut starts: Vec<Start>,
        renamings: &'a [Permutation],
        [width, lateness]: [usize; 2],
    ) -> Self {
        starts.sort_by_cached_key(|start| start.depth);
        let (mut entries, mut first) = (Vec::new(), 0);
        let mut room = SEEN_A_NODE * width;
        let slack = lateness + usize::from(guide.may_mislead());
        // The depth of the earliest arrival that is sure so far.
        let soonest = AtomicUsize::new(usize::MAX);
        for level in starts.chunk_by(|one, other| one.depth == other.depth) {
            let depth = level[0].depth;
            // The earliest starts get the most renamings. Where they cannot have them all, each goes
            // on in the list where the last left off.
            let each = (room / level.len()).clamp(1, renamings.len());
            let pair = |at: usize| (first + at / each, at % renamings.len());
            let read = |tasks: Vec<usize>| {
                let carry = |at: usize, stickers: &mut [Sticker]| {
                    let (start, renaming) = pair(tasks[at]);
                    renamings[renaming].apply_to(stickers);
                    starts[start].board.apply_to(stickers);
                };
                let entry = |(at, values, least): (usize, Values, usize)| {
                    let ((start, renaming), score) = (pair(tasks[at]), guide.score(&values));
                    Entry {
                        depth,
                        score,
                        values,
                        least,
                        start: start as u32,
                        renaming: renaming as u32,
                    }
                };
                let farthest = soonest.load(Relaxed).saturating_add(slack).checked_sub(depth);
                let near = farthest
                    .into_iter()
                    .flat_map(|farthest| guide.read(tasks.len(), carry, farthest));
                let entries = Vec::from_iter(near.map(entry));
                let best = entries.iter().map(|own| own.score).min();
                let sure = best.and_then(|score| guide.sure_distance(score));
                soonest.fetch_min(sure.map_or(usize::MAX, |distance| depth + distance), Relaxed);
                entries
            };
            let all = (0..level.len() * each).into_par_iter().chunks(ENTRIES_A_TASK);
            let mut found: Vec<Entry> = all.flat_map_iter(read).collect();
            let kept = KEPT_A_NODE * width.max(level.len());
            if found.len() > kept {
                found.select_nth_unstable_by_key(kept, |own| own.score);
                found.truncate(kept);
            }
            found.par_sort_unstable_by(|a, b| {
                (a.score, &a.values, a.start).cmp(&(b.score, &b.values, b.start))
            });
            entries.append(&mut found);
            (first, room) = (first + level.len(), room.saturating_sub(level.len() * each));
        }
        Self { starts, renamings, entries, lateness }
    }

    /// The entries from this one on that the phase cannot tell from it. One way serves them all, and
    /// leaves each another board for the next phase.
    pub fn twins(&self, first: usize) -> &[Entry] {
        let are_alike =
            |one: &Entry, other: &Entry| one.depth == other.depth && one.values == other.values;
        self.entries[first..].chunk_by(are_alike).next().unwrap_or_default()
    }

    pub fn start(&self, entry: &Entry) -> Start {
        self.starts[entry.start as usize].renamed(&self.renamings[entry.renaming as usize])
    }
}
