//! Turns one orbit of a projected board into digits of its entry's number.
//!
//! Ranking a permutation takes a loop. Instead, one vector instruction gathers a *key*, which has a
//! few bits for each cell's twist and then a few for each cell's colour. Not every key is a board,
//! since each colour has a fixed number of pieces. So a table, a [`Digit`], numbers those that are.
//!
//! A cell's *look* is the byte that its colour and its twist make, and its *place* is its order among
//! the cells of the orbit.

use super::Stickers;
use crate::bits::{self, bits_of};
use crate::compact::{Colour, Compact, Projection};
use crate::group::{Cells, Sticker};
use crate::simd::{LanePair, Simd};

const KEY_BITS: usize = 32;
/// A digit's table has an element for every value of its bits.
const MOST_DIGIT_BITS: usize = 16;
/// A look has its twist in the low bits, and its colour from this one up.
const COLOUR_SHIFT: usize = 4;

/// The cells of one orbit, and how to read their key.
pub(super) struct OrbitKey {
    pub cells: u64,
    pub ways: usize,
    /// For each bit of a key, the first sticker of the cell that the bit describes.
    pub watched: [Sticker; KEY_BITS],
    /// For each bit of a key, the mask that picks that bit out of the cell's look.
    tests: LanePair,
    all_cells: Cells,
    colours: Vec<Colour>,
    twist_bits: usize,
    colour_bits: usize,
    /// Whether every move keeps the sum of the twists, and the projection sees them all. The last
    /// twist then follows from the others, and needs no digit.
    has_sum: bool,
}

/// Numbers those values of some bits of a key that can occur.
pub(super) struct Digit {
    shift: usize,
    numbers: Vec<u16>,
    keys: Vec<u32>,
}

impl Digit {
    fn new(shift: usize, bits: usize, can_occur: impl Fn(u32) -> bool) -> Option<Self> {
        let mut numbers = vec![0; (bits <= MOST_DIGIT_BITS).then(|| 1 << bits)?];
        let mut keys = Vec::new();
        for (value, number) in
            (0..).zip(&mut numbers).filter(|(value, _)| can_occur(value << shift))
        {
            *number = keys.len() as u16;
            keys.push(value << shift);
        }
        Some(Self { shift, numbers, keys })
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    #[inline(always)]
    pub fn number(&self, key: u32) -> usize {
        self.numbers[(key >> self.shift) as usize & (self.numbers.len() - 1)].into()
    }

    pub fn key(&self, number: usize) -> u32 {
        self.keys[number]
    }
}

impl OrbitKey {
    /// `None` if its key would be too long, or the projection does not colour each piece once.
    pub fn new(puzzle: &Compact, projection: &Projection, cells: u64) -> Option<Self> {
        let all_cells = puzzle.data().cells.clone();
        let ways = usize::from(all_cells.twists()[cells.trailing_zeros() as usize]);
        let colours = Vec::from_iter(projection.within(cells));
        let count = cells.count_ones() as usize;
        let [twist_bits, colour_bits] =
            [ways, colours.len()].map(|values| values.next_power_of_two().ilog2() as usize);
        let is_whole = colours.iter().fold(0, |all, colour| all | colour.pieces) == cells
            && colours.iter().map(|colour| colour.size()).sum::<usize>() == count
            && colours.iter().all(|colour| [1, ways].contains(&colour.modulus.into()));
        if !is_whole
            || twist_bits.max(colour_bits) > COLOUR_SHIFT
            || count * (twist_bits + colour_bits) >= KEY_BITS
        {
            return None;
        }
        let mut watched = [0; KEY_BITS];
        let mut tests = [1u8; KEY_BITS];
        let planes = [0..twist_bits, COLOUR_SHIFT..COLOUR_SHIFT + colour_bits];
        let bits = planes.into_iter().flat_map(|bits| {
            bits_of(cells).flat_map(move |cell| bits.clone().map(move |bit| (cell, bit)))
        });
        for (at, (cell, bit)) in bits.enumerate() {
            watched[at] = all_cells.first_sticker(cell);
            tests[at] = 1 << bit;
        }
        let keeps_sum = puzzle.rules().iter().all(|rule| {
            let turns = Vec::from_iter(all_cells.sources_and_turns(&rule.permutation));
            bits_of(cells).map(|cell| usize::from(turns[cell].1)).sum::<usize>() % ways == 0
        });
        let has_sum = keeps_sum && colours.iter().all(|colour| usize::from(colour.modulus) == ways);
        Some(Self {
            cells,
            ways,
            watched,
            tests: bytemuck::cast(tests),
            all_cells,
            colours,
            twist_bits,
            colour_bits,
            has_sum,
        })
    }

    pub fn count(&self) -> usize {
        self.cells.count_ones() as usize
    }

    /// The look of a cell whose first sticker is covered by this sticker of the goal.
    pub fn look(&self, sticker: Sticker) -> u8 {
        let piece = self.all_cells.cell_of(sticker);
        let colour = (0u8..).zip(&self.colours).find(|(_, colour)| colour.pieces >> piece & 1 == 1);
        colour.map_or(0, |(number, colour)| {
            (number << COLOUR_SHIFT) | (self.all_cells.twist_of(sticker) as u8 % colour.modulus)
        })
    }

    #[inline(always)]
    pub fn key<S: Simd>(&self, simd: S, looks: S::Vector) -> u32 {
        simd.test_bits(looks, simd.load(&self.tests))
    }

    fn twist(&self, key: u32, place: usize) -> usize {
        (key >> (place * self.twist_bits)) as usize % (1 << self.twist_bits)
    }

    fn colour(&self, key: u32, place: usize) -> usize {
        (key >> (self.count() * self.twist_bits + place * self.colour_bits)) as usize
            % (1 << self.colour_bits)
    }

    pub fn colour_digit(&self) -> Option<Digit> {
        let has_each = |key: u32| {
            let count = |colour: usize| {
                (0..self.count()).filter(|&place| self.colour(key, place) == colour).count()
            };
            self.colours.iter().enumerate().all(|(number, colour)| count(number) == colour.size())
        };
        Digit::new(self.count() * self.twist_bits, self.count() * self.colour_bits, has_each)
    }

    /// `None` unless every twist counts.
    pub fn twist_digit(&self) -> Option<Digit> {
        let places = self.count() - usize::from(self.has_sum);
        let all_count = self.colours.iter().all(|colour| usize::from(colour.modulus) == self.ways);
        Digit::new(0, places * self.twist_bits, |key| {
            (0..places).all(|place| self.twist(key, place) < self.ways)
        })
        .filter(|_| all_count)
    }

    /// The places whose twists count, given a key's colours.
    pub fn counted_twists(&self, key: u32) -> u32 {
        let counts = |&place: &usize| self.colours[self.colour(key, place)].modulus > 1;
        bits::set_of((0..self.count()).filter(counts)) as u32
    }

    /// As many places, less the last if its twist follows from the others.
    pub fn numbered_twists(&self, key: u32) -> u32 {
        self.counted_twists(key) >> u32::from(self.has_sum)
    }

    /// A board that has this key. Each colour is played by its first piece, so the board is no
    /// permutation. That does no harm, since only the colours are ever read back.
    pub fn board(&self, key: u32) -> Stickers {
        let mut twists = Vec::from_iter((0..self.count()).map(|place| self.twist(key, place)));
        if let (true, Some((last, others))) = (self.has_sum, twists.split_last_mut()) {
            *last = self.ways - others.iter().sum::<usize>() % self.ways;
        }
        Stickers::from_fn(|sticker| {
            let sticker =
                (sticker < self.all_cells.sticker_count()).then_some(sticker as Sticker)?;
            let place =
                bits_of(self.cells).position(|cell| cell == self.all_cells.cell_of(sticker))?;
            let piece = self.colours[self.colour(key, place)].pieces.trailing_zeros() as usize;
            Some(self.all_cells.sticker(piece, twists[place] + self.all_cells.twist_of(sticker)))
        })
    }
}
