//! Finds shortcuts by meeting in the middle.
//!
//! The surroundings of every board along a stretch go into one table, each with the latest board
//! that it is near. Then the surroundings of every board are looked up there. That finds each way of
//! up to the two radii between *any* two boards of the stretch, at a cost that is linear in its length.
//!
//! A way that saves nothing may be taken too, at random. It is a step *sideways*, after which the next
//! round has other boards to search from. This is Nakhost and Müller's plan neighbourhood graph
//! search (2010), with those steps added.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fastrand::Rng;
use rayon::prelude::*;

use super::choice::{Shortcut, most_valuable};
use super::surroundings::{Neighbour, Surroundings};
use crate::group::Sticker;
use crate::progress::Control;
use crate::puzzle::Move;

/// The slots of a table that a key may lie in. With none of them free, the key is dropped.
const PROBES: usize = 8;
/// No number of steps sideways is worth one move.
const VALUE_OF_A_MOVE: u64 = 1 << 20;

/// How far a round looks round each board: for the table, and for what is looked up in it.
#[derive(Clone, Copy)]
pub(super) struct Radii {
    pub stored: usize,
    pub probed: usize,
}

/// Part of a route, with its boards one after another.
pub(super) struct Stretch<'a> {
    pub surroundings: &'a Surroundings,
    pub moves: &'a [Move],
    pub boards: &'a [Sticker],
    pub goes_sideways: bool,
}

/// A board of the stretch, and its distance from some neighbour.
#[derive(Clone, Copy)]
struct Arrival {
    at: usize,
    depth: usize,
}

/// Each slot has part of a key, and below that an arrival, packed so that the better one is the greater.
pub(super) struct Arrivals<'a>(pub &'a [AtomicU64]);

/// A way from one board of the stretch to a later one, by a neighbour of both.
struct Meeting {
    from: usize,
    middle: Neighbour,
    arrival: Arrival,
    value: u64,
}

impl Arrivals<'_> {
    const DEPTH_BITS: u32 = 7;
    const ARRIVAL_BITS: u32 = 24;
    /// The most moves of a stretch.
    pub const MOST_MOVES: usize = 1 << (Self::ARRIVAL_BITS - Self::DEPTH_BITS - 1);
    /// It keeps a packed arrival above 0, which marks a free slot.
    const OFFSET: usize = 1 << Self::DEPTH_BITS;

    /// The slots that a key may lie in. The upper bits choose those, and the lower bits are stored.
    #[inline]
    fn slots(&self, key: u64) -> impl Iterator<Item = &AtomicU64> {
        let first = ((key >> 32) * (self.0.len() - PROBES) as u64) >> 32;
        self.0[first as usize..][..PROBES].iter()
    }

    /// Has the memory of some keys fetched, all at once.
    fn touch(&self, batch: &[Neighbour]) {
        let firsts = batch.iter().filter_map(|own| self.slots(own.key).next());
        std::hint::black_box(firsts.fold(0, |all, slot| all | slot.load(Relaxed)));
    }

    /// Of two threads that write one slot at once, one loses its key, and at worst a shortcut.
    #[inline]
    fn insert(&self, key: u64, Arrival { at, depth }: Arrival) {
        let packed = (Self::OFFSET + at - depth) << Self::DEPTH_BITS | depth;
        let entry = key << Self::ARRIVAL_BITS | packed as u64;
        for slot in self.slots(key) {
            let known = slot.load(Relaxed);
            if known == 0 || (known ^ entry) >> Self::ARRIVAL_BITS == 0 {
                return slot.store(entry.max(known), Relaxed);
            }
        }
    }

    #[inline]
    fn get(&self, key: u64) -> Option<Arrival> {
        let mut entries = self.slots(key).map(|slot| slot.load(Relaxed)).take_while(|&own| own > 0);
        let entry =
            entries.find(|own| (own ^ key << Self::ARRIVAL_BITS) >> Self::ARRIVAL_BITS == 0);
        let packed = (entry? % (1 << Self::ARRIVAL_BITS)) as usize;
        let depth = packed % (1 << Self::DEPTH_BITS);
        Some(Arrival { at: (packed >> Self::DEPTH_BITS) + depth - Self::OFFSET, depth })
    }
}

impl Stretch<'_> {
    /// Shortcuts that do not overlap. If it is stopped, it gives those that it has. The table must be empty.
    pub fn shortcuts(
        &self,
        radii: Radii,
        table: &Arrivals,
        seed: u64,
        control: Control,
    ) -> Vec<Shortcut> {
        let places = || (0..=self.moves.len()).into_par_iter().filter(|_| !control.is_stopped());
        places().for_each(|at| {
            self.surroundings.each(self.board(at), radii.stored, control, &mut |batch| {
                table.touch(batch);
                batch
                    .iter()
                    .for_each(|own| table.insert(own.key, Arrival { at, depth: own.depth }));
            });
        });
        let best_from = |from: usize| {
            let random = &mut Rng::with_seed(seed.wrapping_add(from as u64));
            self.best_meeting(from, radii.probed, table, random, control)
        };
        let meetings: Vec<Meeting> = places().filter_map(best_from).collect();
        let chosen = most_valuable(meetings, |own| (own.from..own.arrival.at, own.value));
        // A step sideways is of use only to a later round.
        let is_wanted = |own: &Meeting| own.value >= VALUE_OF_A_MOVE || !control.is_stopped();
        chosen.into_par_iter().filter(is_wanted).filter_map(|own| self.spelt(&own)).collect()
    }

    fn board(&self, at: usize) -> &[Sticker] {
        let cells = self.surroundings.mover.cells();
        &self.boards[at * cells..][..cells]
    }

    /// The way from a board that saves the most, or else any that leaves the route and costs nothing.
    fn best_meeting(
        &self,
        from: usize,
        radius: usize,
        table: &Arrivals,
        random: &mut Rng,
        control: Control,
    ) -> Option<Meeting> {
        let (centre, own_move) = (self.board(from), *self.moves.get(from)?);
        let leaves_the_route = |middle: Neighbour| {
            self.goes_sideways
                && self
                    .surroundings
                    .way_to(centre, middle)
                    .next()
                    .is_some_and(|first| first != own_move)
        };
        let mut best: Option<((usize, usize), Neighbour, Arrival)> = None;
        self.surroundings.each(centre, radius, control, &mut |batch| {
            table.touch(batch);
            for &middle in batch {
                let Some(arrival) = table.get(middle.key) else { continue };
                let saved = arrival.at.checked_sub(from + middle.depth + arrival.depth);
                if let Some(saved) = saved.filter(|&saved| saved > 0 || leaves_the_route(middle)) {
                    // Of steps sideways, a long one changes the most, and is the rarest.
                    let rank = (saved, random.usize(..=(arrival.at - from).pow(2)));
                    if best.as_ref().is_none_or(|&(known, ..)| rank > known) {
                        best = Some((rank, middle, arrival));
                    }
                }
            }
        });
        let ((saved, _), middle, arrival) = best?;
        let value =
            saved as u64 * VALUE_OF_A_MOVE + random.u64(..=(arrival.at - from).min(8) as u64);
        Some(Meeting { from, middle, arrival, value })
    }

    /// The moves of a meeting. `None` if the part of a key that a slot holds was another board's.
    fn spelt(&self, &Meeting { from, middle, arrival, .. }: &Meeting) -> Option<Shortcut> {
        let (surroundings, end) = (self.surroundings, self.board(arrival.at));
        let mut from_the_end = None;
        surroundings.each(end, arrival.depth, Control::default(), &mut |batch| {
            from_the_end = from_the_end.or(batch.iter().find(|own| own.key == middle.key).copied());
        });
        let backwards = Vec::from_iter(surroundings.way_to(end, from_the_end?));
        let second_half =
            backwards.iter().rev().map(|&step| surroundings.mover.puzzle.inverse(step));
        let moves = surroundings.way_to(self.board(from), middle).map(Some).chain(second_half);
        Some(Shortcut { replaces: from..arrival.at, moves: moves.collect::<Option<_>>()? })
    }
}
