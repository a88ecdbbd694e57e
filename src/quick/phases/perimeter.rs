//! The cosets that are nearest a phase's subgroup, with their true distances (Dillenburg and Nelson, 1994).
//!
//! Where no table has all of a phase's coordinates, most boards that look near are not: each table
//! knows a short way, and no two know the same. A beam fills up with those and can stay there for
//! ever. The perimeter picks out the few that really are near.
//!
//! It is a hash table of buckets. A slot holds part of a coset's hash and its distance, and a coset
//! whose bucket is full is left out. So it bounds nothing, and only ranks.

use rayon::prelude::*;

use super::phase::{Phase, Values};
use super::turns::Turns;
use crate::error::Error;
use crate::group::Orbit;
use crate::memory::Zeroed;
use crate::progress::Control;

const SLOTS: usize = 8;
pub(super) const BUCKET_BYTES: usize = size_of::<Bucket>();
/// The search ends when a bucket has this many cosets on average.
const MEAN_LOAD: usize = 7;
const DISTANCE_BITS: u32 = 4;
/// It holds no greater distance.
pub(super) const FARTHEST: u8 = (1 << DISTANCE_BITS) - 1;
const COSETS_A_TASK: usize = 64;
const COSETS_A_BATCH: usize = 1 << 14;

type Bucket = [[u8; 4]; SLOTS];

/// Where a perimeter is among the bytes of all the tables. The first byte of its first bucket is its
/// radius. A phase without one has no buckets.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    pub start: usize,
    pub buckets: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Perimeter<'a> {
    buckets: &'a [Bucket],
    /// The greatest distance that it holds.
    pub radius: u8,
}

impl Extent {
    pub fn bytes(self) -> u64 {
        self.buckets as u64 * BUCKET_BYTES as u64
    }

    pub fn on(self, bytes: &[u8]) -> Option<Perimeter<'_>> {
        let all: &[Bucket] = bytes.get(self.start..)?.as_chunks().0.as_chunks().0;
        let (first, buckets) = all.get(..self.buckets)?.split_first()?;
        // One that could not hold all the subgroup's own values is of no use.
        (!buckets.is_empty() && first[0][0] > 0)
            .then_some(Perimeter { buckets, radius: FARTHEST.min(first[0][0]) })
    }
}

/// Stored perimeters are searched by this hash, so it must never change.
#[inline(always)]
pub(super) fn hash_of(values: impl IntoIterator<Item = u32>) -> u64 {
    values.into_iter().fold(0, |hash: u64, value| {
        let product = (hash ^ (u64::from(value) + 1)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        product ^ product >> 32
    })
}

#[inline(always)]
fn bucket_of(hash: u64, buckets: usize) -> usize {
    (((hash >> 32) * buckets as u64) >> 32) as usize
}

/// What the slot of this hash holds, but for the distance. It is never 0, which an empty slot holds.
#[inline(always)]
fn mark_of(hash: u64) -> u32 {
    (hash as u32 | 1) << DISTANCE_BITS
}

impl Perimeter<'_> {
    /// The distance of the coset with this hash, if it is here.
    #[inline(always)]
    pub fn distance(self, hash: u64) -> Option<u8> {
        let bucket = self.buckets[bucket_of(hash, self.buckets.len())];
        let rest = bucket
            .into_iter()
            .fold(u32::MAX, |least, slot| least.min(u32::from_le_bytes(slot) ^ mark_of(hash)));
        (rest <= FARTHEST.into()).then_some(rest as u8)
    }
}

/// A perimeter that is being filled.
struct Filling<'a> {
    buckets: &'a mut [Bucket],
    /// The cosets that it may still take.
    room: usize,
}

impl Filling<'_> {
    /// Says whether a coset is new, as far as it can tell.
    fn add(&mut self, values: &[u32], distance: u8) -> bool {
        let hash = hash_of(values.iter().copied());
        let is_new = Perimeter { buckets: self.buckets, radius: 0 }.distance(hash).is_none();
        let bucket = &mut self.buckets[bucket_of(hash, self.buckets.len())];
        if let Some(slot) = bucket.iter_mut().find(|slot| is_new && **slot == [0; 4]) {
            *slot = (mark_of(hash) | u32::from(distance)).to_le_bytes();
        }
        self.room = self.room.saturating_sub(is_new.into());
        is_new
    }
}

/// The bytes of a phase's perimeter, from a breadth-first search that ends when most slots are taken.
/// A turn counts as one step, whatever it costs.
pub(super) fn fill(turns: &Turns, phase: &Phase, control: Control) -> Result<Zeroed<u8>, Error> {
    let Phase { coordinates, columns, .. } = phase;
    let mut bytes = Zeroed::new(phase.perimeter.bytes())?;
    let all: &mut [Bucket] = bytes.as_chunks_mut().0.as_chunks_mut().0;
    let Some(([[radius, ..], ..], buckets)) =
        all.split_first_mut().filter(|(_, rest)| !rest.is_empty())
    else {
        return Ok(bytes);
    };
    let mut filling = Filling { room: MEAN_LOAD * buckets.len(), buckets };
    let [inner, backwards] =
        [phase.target, turns.inverses_of(turns.playable)].map(|set| columns.among(set));
    let home = Values::from_iter(coordinates.iter().map(|own| own.home));
    let goals = Orbit::of([home], filling.room, |values| {
        let next = |column| {
            coordinates
                .iter()
                .zip(values)
                .map(move |(own, &value)| own.successor(value, column, columns))
        };
        Vec::from_iter(inner.iter().map(|&column| Values::from_iter(next(column))))
    });
    let mut level =
        Vec::from_iter(goals.points().filter(|goal| filling.add(goal, 0)).flatten().copied());
    let count = coordinates.len();
    while filling.room > 0 && !level.is_empty() && *radius < FARTHEST {
        *radius += 1;
        let mut next = Vec::new();
        for batch in level.chunks(COSETS_A_BATCH * count) {
            control.go_on()?;
            let known = Perimeter { buckets: filling.buckets, radius: *radius };
            let tasks = batch.par_chunks(COSETS_A_TASK * count);
            let found: Vec<Vec<u32>> =
                tasks.map(|cosets| unknown_neighbours(phase, &backwards, cosets, known)).collect();
            for coset in found.iter().flat_map(|own| own.chunks(count)) {
                if filling.room > 0 && filling.add(coset, *radius) {
                    next.extend_from_slice(coset);
                }
            }
            if filling.room == 0 {
                break;
            }
        }
        level = next;
    }
    Ok(bytes)
}

/// What some columns make of some cosets, but for those that are known. Each is its values in a row.
fn unknown_neighbours(
    phase: &Phase,
    columns: &[usize],
    cosets: &[u32],
    known: Perimeter,
) -> Vec<u32> {
    let (count, width) = (phase.coordinates.len(), phase.columns.len());
    let mut rows = Vec::new();
    phase.write_rows(cosets, &mut rows);
    let offsets = (0..cosets.len() / count)
        .flat_map(|at| columns.iter().map(move |column| at * count * width + column));
    let values = |offset: usize| rows[offset..].iter().step_by(width).take(count).copied();
    let hashed = Vec::from_iter(offsets.map(|offset| (offset, hash_of(values(offset)))));
    let unknown =
        Vec::from_iter(hashed.into_iter().filter(|&(_, hash)| known.distance(hash).is_none()));
    unknown.into_iter().flat_map(|(offset, _)| values(offset)).collect()
}
