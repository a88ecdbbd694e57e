//! Numbers the sets of k places among n, and moves them, with no list of the sets.
//!
//! A 4x4x4 has 2.7 million ways to split its wings. To list what each turn does to each would take
//! 300 MB, where a set as a word of bits is moved and numbered by tables that fit in the cache.

use super::invariant::{Form, Invariant};
use crate::group::{Cells, Orbit, Permutation, Sticker};

const MOST_PLACES: usize = u32::BITS as usize;
/// Fewer sets are quicker to list, and more make a table too large.
const WORTHWHILE: std::ops::RangeInclusive<u64> = 50_000..=3_000_000;

pub(super) struct Subsets {
    /// For each sticker, its place's bit among those that the sets are drawn from, or 0 if it has none.
    bits: Vec<u32>,
    members: u32,
    /// By the place of a byte in a word, its value, and the turn: where its members go.
    carried: Vec<u32>,
    turns: usize,
    /// A word is numbered by its two halves. The low one has this many bits.
    low_bits: u32,
    /// For each high half, the number of sets with a smaller one.
    before: Vec<u32>,
    /// For each low half, the number of smaller ones with as many members.
    low_ranks: Vec<u32>,
    /// The reverse of that, by the number of members.
    lows: Vec<Vec<u32>>,
}

impl Subsets {
    /// The places that an invariant's stickers can go to, if it is a set and they fit a word.
    fn universe(
        cells: &Cells,
        invariant: &Invariant,
        turns: &[Permutation],
    ) -> Option<Vec<Sticker>> {
        let (form @ (Form::Set | Form::SetOfCells), stickers) = invariant.only_part()? else {
            return None;
        };
        let images =
            |&at: &Sticker| turns.iter().map(move |turn| form.place(cells, turn.source(at)));
        let orbit = Orbit::of(stickers.first().copied(), usize::MAX, images);
        let mut places = Vec::from_iter(orbit.points().copied());
        places.sort_unstable();
        (places.len() <= MOST_PLACES && stickers.iter().all(|own| places.contains(own)))
            .then_some(places)
    }

    /// Whether this is the way to number an invariant's images.
    pub fn suit(cells: &Cells, invariant: &Invariant, turns: &[Permutation]) -> bool {
        let (Some(places), Some((_, stickers))) =
            (Self::universe(cells, invariant, turns), invariant.only_part())
        else {
            return false;
        };
        // A set with one sticker of each cell is an orientation, and is far from being any set.
        let has_twists =
            places.windows(2).any(|pair| cells.cell_of(pair[0]) == cells.cell_of(pair[1]));
        !has_twists
            && WORTHWHILE
                .contains(&num_integer::binomial(places.len() as u64, stickers.len() as u64))
    }

    /// `None` unless the invariant is a set within one orbit of at most 32 places.
    pub fn new(cells: &Cells, invariant: &Invariant, turns: &[Permutation]) -> Option<Self> {
        let universe = Self::universe(cells, invariant, turns)?;
        let (form, stickers) = invariant.only_part()?;
        let members = stickers.len() as u32;
        let low_bits = universe.len() as u32 / 2;
        let mut lows = vec![Vec::new(); MOST_PLACES + 1];
        let low_rank = |low: u32| {
            let alike: &mut Vec<u32> = &mut lows[low.count_ones() as usize];
            alike.push(low);
            alike.len() as u32 - 1
        };
        let low_ranks = (0..1 << low_bits).map(low_rank).collect();
        let mut before = vec![0];
        for high in 0..1u32 << (universe.len() as u32 - low_bits) {
            let sets =
                members.checked_sub(high.count_ones()).map_or(0, |rest| lows[rest as usize].len());
            before.push(before[high as usize] + sets as u32);
        }
        let mut carried = vec![0; size_of::<u32>() * 256 * turns.len()];
        for (bit, &place) in universe.iter().enumerate() {
            for (column, turn) in turns.iter().enumerate() {
                let image = universe.binary_search(&form.place(cells, turn.source(place))).ok()?;
                for byte in (0..256).filter(|byte| byte >> (bit % 8) & 1 == 1) {
                    carried[(bit / 8 * 256 + byte) * turns.len() + column] |= 1 << image;
                }
            }
        }
        let bit = |own| universe.binary_search(&form.place(cells, own)).map_or(0, |bit| 1 << bit);
        Some(Self {
            bits: cells.stickers().map(bit).collect(),
            members,
            carried,
            turns: turns.len(),
            low_bits,
            before,
            low_ranks,
            lows,
        })
    }

    pub fn len(&self) -> usize {
        self.before[self.before.len() - 1] as usize
    }

    /// The word of a set whose stickers are on these, in any order.
    #[inline]
    pub fn word_of(&self, places: &[Sticker]) -> u32 {
        places.iter().fold(0, |word, &place| word | self.bits[usize::from(place)])
    }

    /// `None` if the word is not one of the sets.
    pub fn number_of(&self, word: u32) -> Option<u32> {
        (word.count_ones() == self.members).then(|| self.rank(word))
    }

    #[inline(always)]
    fn rank(&self, word: u32) -> u32 {
        self.before[(word >> self.low_bits) as usize]
            + self.low_ranks[(word & !(!0 << self.low_bits)) as usize]
    }

    /// For each byte of a set's word, what each turn makes of that byte's members.
    #[inline(always)]
    fn carried_bytes(&self, number: u32) -> impl Iterator<Item = &[u32]> {
        let high = self.before.partition_point(|&before| before <= number) as u32 - 1;
        let lows = &self.lows[(self.members - high.count_ones()) as usize];
        let word = high << self.low_bits | lows[(number - self.before[high as usize]) as usize];
        let bytes = word.to_le_bytes().into_iter().enumerate();
        bytes.map(|(at, byte)| &self.carried[(at * 256 + usize::from(byte)) * self.turns..])
    }

    #[inline]
    pub fn successor(&self, number: u32, turn: usize) -> u32 {
        self.rank(self.carried_bytes(number).fold(0, |word, parts| word | parts[turn]))
    }

    /// Writes the number of the set that each turn makes of this one.
    #[inline(always)]
    pub fn write_successors(&self, number: u32, successors: &mut [u32]) {
        successors.fill(0);
        for parts in self.carried_bytes(number) {
            successors.iter_mut().zip(parts).for_each(|(word, part)| *word |= part);
        }
        successors.iter_mut().for_each(|word| *word = self.rank(*word));
    }
}
