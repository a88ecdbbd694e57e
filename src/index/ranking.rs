//! Numbers the arrangements of some tiles: the Lehmer rank, widened to multisets and twists.
//!
//! Twists come first, by cell. Then each orbit has a digit for the cells that its tiles are on,
//! unless they fill it, and one for each class: which of those cells, of the ones still free, it takes.

use std::ops::Range;
use std::sync::Arc;

use super::combinations::{self, ByBytes, choose};
use super::layout::{Class, Orbit, Twists};
use super::regions::Regions;
use super::{Places, lane_of, vector};
use crate::bits::{self, bits_of};
use crate::compact::COMPACT_CELLS;
use crate::group::Cells;
use crate::simd::{LANE, Lane, RankWeights, Renaming, Simd, renaming};

/// An orbit's digits.
#[derive(Clone, Debug)]
pub(super) struct Section {
    pub places: u64,
    pub classes: Vec<Class>,
    pub tiles: usize,
    /// The digit for the occupied cells, and its weight, unless the tiles fill the orbit.
    pub sets: Option<Arc<ByBytes>>,
    pub weight: u64,
}

/// The twists of an orbit's tiles that have one modulus.
#[derive(Clone, Debug)]
pub(super) struct TwistDigits {
    pub slots: Range<usize>,
    modulus: u64,
    pub twist_of: Renaming,
    /// By the order of their cells. 0 for one that follows from the sum.
    pub weights: [u64; COMPACT_CELLS],
    sum: Option<usize>,
}

/// The mixed-radix number of an arrangement: its digits, and their weights.
#[derive(Clone, Debug)]
pub(super) struct Ranking {
    pub sections: Vec<Section>,
    pub twists: Vec<TwistDigits>,
    /// If set, slot 0 is a blank of which only the region counts.
    pub regions: Option<Arc<Regions>>,
    /// The cells in the order of their places.
    places: Cells,
    pub place_of: Renaming,
    /// `u64::MAX` if there are more.
    pub len: u64,
    vector: Option<RankWeights>,
    /// Whether a vertex is a lane, and holds every cell.
    pub is_narrow: bool,
}

impl Ranking {
    /// `sizes` has those of each orbit's classes.
    pub fn new(
        orbits: &[Orbit],
        sizes: &[Vec<usize>],
        places: Cells,
        regions: Option<Arc<Regions>>,
    ) -> Self {
        let mut sections = Vec::new();
        let mut twists = Vec::new();
        let mut first_slot = usize::from(regions.is_some());
        let mut first_place = 0;
        for (orbit, sizes) in orbits.iter().zip(sizes) {
            let cells = orbit.cells.count_ones() as usize;
            let tiles = sizes.iter().sum();
            let mut classes = Vec::new();
            let mut free = tiles;
            for (&size, alike) in sizes.iter().zip(&orbit.classes) {
                classes.push(Class {
                    first_slot,
                    size,
                    radix: choose(free, size),
                    weight: 0,
                    modulus: alike.modulus,
                });
                first_slot += size;
                free -= size;
            }
            let twisted = classes
                .chunk_by(|a, b| a.modulus == b.modulus)
                .filter(|classes| classes[0].modulus > 1);
            twists.extend(
                twisted
                    .filter(|_| orbit.twists != Twists::AllZero)
                    .map(|classes| TwistDigits::new(classes, orbit.twists, &places)),
            );
            if tiles > 0 {
                sections.push(Section {
                    places: bits::first(cells) << first_place,
                    classes,
                    tiles,
                    sets: (tiles < cells).then(|| Arc::new(ByBytes::new(cells, tiles))),
                    weight: 0,
                });
            }
            first_place += cells;
        }

        let mut len = 1u64;
        let mut next_weight = |radix: u64| {
            let weight = len;
            len = len.saturating_mul(radix);
            weight
        };
        for section in sections.iter_mut().rev() {
            section
                .classes
                .iter_mut()
                .rev()
                .for_each(|class| class.weight = next_weight(class.radix));
            if section.sets.is_some() {
                let sets = choose(section.places.count_ones() as usize, section.tiles);
                section.weight =
                    next_weight(regions.as_ref().map_or(sets, |regions| regions.len()));
            }
        }
        for digits in twists.iter_mut().rev() {
            let count = digits.slots.len() - usize::from(digits.sum.is_some());
            digits.weights[..count]
                .iter_mut()
                .rev()
                .for_each(|weight| *weight = next_weight(digits.modulus));
        }

        let is_narrow = first_slot == places.len()
            && first_slot <= LANE
            && !places.have_twists()
            && regions.is_none();
        let classes: Vec<Class> =
            sections.iter().flat_map(|section| section.classes.clone()).collect();
        let vector = is_narrow.then(|| vector::weights(&classes)).flatten();
        let place_of = renaming(places.stickers().map(|sticker| places.cell_of(sticker) as u8));
        Self { sections, twists, regions, places, place_of, len, vector, is_narrow }
    }

    /// The classes at the end, last first, whose tiles can change places without changing an
    /// earlier digit. The orders of any number of them are a run of consecutive ranks.
    pub fn last_classes(&self) -> Vec<&Class> {
        let mut classes = Vec::new();
        for section in self.sections.iter().rev() {
            let modulus = section.classes.last().map(|class| class.modulus);
            classes.extend(
                section.classes.iter().rev().take_while(|class| Some(class.modulus) == modulus),
            );
            if section.sets.is_some() || Some(section.classes[0].modulus) != modulus {
                break;
            }
        }
        classes
    }

    pub fn class_count(&self) -> usize {
        self.sections.iter().map(|section| section.classes.len()).sum()
    }

    /// The lengths of the runs in which the twists of the last few orbits vary too, shortest first.
    /// A move mixes the twists of an orbit, so those vary all together or not at all.
    pub fn twist_runs(&self) -> impl Iterator<Item = u64> {
        let first_digits = self.twists.iter().rev().filter(|digits| digits.weights[0] > 0);
        first_digits.map(|digits| digits.weights[0].saturating_mul(digits.modulus))
    }

    /// The weights of the first few orbits' twists, as one digit each. These are the twists of all an
    /// orbit's cells, so what a move makes of them depends on no other digit, nor any other on them.
    pub fn lone_twist_weights(&self) -> impl Iterator<Item = u64> {
        let fills_its_orbit = |digits: &&TwistDigits| {
            self.sections.iter().any(|section| {
                let first = section.classes[0].first_slot;
                digits.slots == (first..first + section.places.count_ones() as usize)
                    && section.sets.is_none()
            })
        };
        let least = |digits: &TwistDigits| digits.weights.into_iter().filter(|&own| own > 0).min();
        self.twists.iter().take_while(fills_its_orbit).filter_map(least)
    }

    #[inline(always)]
    pub fn bit_of(&self, sticker: u8) -> u64 {
        1 << (self.place_of[usize::from(sticker)] % 64)
    }

    #[inline(always)]
    pub fn rank(&self, simd: impl Simd, places: &Places) -> u64 {
        if let Some(weights) = &self.vector
            && let Some([[rank, _]]) = simd.ranks(&[[lane_of(places); 2]], weights)
        {
            return rank;
        }
        simd.apart(
            #[inline(always)]
            || self.rank_by_digits(places),
        )
    }

    #[inline(always)]
    fn rank_by_digits<const N: usize>(&self, places: &[u8; N]) -> u64 {
        let mut rank = 0;
        for section in &self.sections {
            let mut taken = 0u64;
            for class in section.classes.iter().rev() {
                let mut own = self.bit_of(places[class.first_slot % N]);
                let digit = if class.size == 1 {
                    (taken & (own - 1)).count_ones().into()
                } else {
                    (1..class.size).for_each(|member| {
                        own |= self.bit_of(places[(class.first_slot + member) % N]);
                    });
                    combinations::number_within(own, taken | own)
                };
                rank += digit * class.weight;
                taken |= own;
            }
            if let Some(sets) = &section.sets {
                let set = sets.number(taken >> (section.places.trailing_zeros() % 64));
                rank += section.weight
                    * self.regions.as_ref().map_or(set, |regions| regions.number(set, places[0]));
            }
        }
        for digits in &self.twists {
            let stickers = &places[digits.slots.clone()];
            let cells = stickers.iter().fold(0, |cells, &sticker| cells | self.bit_of(sticker));
            for &sticker in stickers {
                let position = (cells & (self.bit_of(sticker) - 1)).count_ones() as usize;
                rank += u64::from(digits.twist_of[usize::from(sticker)])
                    * digits.weights[position % COMPACT_CELLS];
            }
        }
        rank
    }

    /// [`rank`](Self::rank) for many narrow vertices, several at a time.
    #[inline(always)]
    pub fn rank_all(&self, simd: impl Simd, lanes: &[Lane], ranks: &mut [u64]) {
        let mut done = 0;
        if let Some(weights) = &self.vector {
            for (eight, ranks) in lanes.as_chunks::<8>().0.iter().zip(ranks.as_chunks_mut::<8>().0)
            {
                let Some(found) = simd.ranks::<4>(bytemuck::cast_ref(eight), weights) else {
                    break;
                };
                *ranks = bytemuck::cast(found);
                done += 8;
            }
        }
        for (lane, rank) in lanes[done..].iter().zip(&mut ranks[done..]) {
            *rank = self.rank_by_digits(lane);
        }
    }

    /// The inverse of [`rank`](Self::rank). The tiles of a class take their places in order.
    pub fn unrank(&self, rank: u64) -> Places {
        let mut places: Places = std::array::from_fn(|slot| slot as u8);
        let twist_weights =
            self.twists.iter().flat_map(|digits| &digits.weights[..digits.slots.len()]);
        let mut left =
            twist_weights.filter(|&&weight| weight > 0).min().map_or(rank, |weight| rank % weight);
        let mut next_digit = |weight: u64| {
            let digit = left / weight;
            left %= weight;
            digit
        };
        for section in &self.sections {
            let mut free = section.places;
            if section.sets.is_some() {
                let mut set = next_digit(section.weight);
                if let Some(regions) = &self.regions {
                    (set, places[0]) = regions.set_and_cell(set);
                }
                free = combinations::set_within(set, section.tiles, free);
            }
            for class in &section.classes {
                let own = combinations::set_within(next_digit(class.weight), class.size, free);
                for (sticker, place) in places[class.first_slot..].iter_mut().zip(bits_of(own)) {
                    *sticker = self.places.first_sticker(place) as u8;
                }
                free ^= own;
            }
        }
        for digits in &self.twists {
            let stickers = &mut places[digits.slots.clone()];
            let cells = stickers.iter().fold(0, |cells, &sticker| cells | self.bit_of(sticker));
            let twist = |&weight: &u64| rank.checked_div(weight).unwrap_or(0) % digits.modulus;
            let mut twists = [0; COMPACT_CELLS];
            twists
                .iter_mut()
                .zip(&digits.weights[..stickers.len()])
                .for_each(|(to, weight)| *to = twist(weight));
            if let Some(sum) = digits.sum {
                let others = twists.iter().sum::<u64>() % digits.modulus;
                twists[stickers.len() - 1] =
                    (sum as u64 + digits.modulus - others) % digits.modulus;
            }
            for sticker in stickers {
                *sticker +=
                    twists[(cells & (self.bit_of(*sticker) - 1)).count_ones() as usize] as u8;
            }
        }
        places
    }
}

impl TwistDigits {
    fn new(classes: &[Class], twists: Twists, places: &Cells) -> Self {
        let first = classes[0].first_slot;
        let modulus = classes[0].modulus;
        Self {
            slots: first..first + classes.iter().map(|class| class.size).sum::<usize>(),
            modulus: modulus.into(),
            twist_of: renaming(
                places.stickers().map(|sticker| places.twist_of(sticker) as u8 % modulus),
            ),
            weights: [0; COMPACT_CELLS],
            sum: if let Twists::Sum(sum) = twists { Some(sum) } else { None },
        }
    }
}
