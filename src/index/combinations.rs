//! Numbers the sets of one size: {a₁ < … < aₖ} is C(a₁, 1) + … + C(aₖ, k).

use std::sync::Arc;

use crate::bits::{self, bits_of};
use crate::compact::COMPACT_CELLS;

/// `CHOOSE[k][n]` is the number of ways to choose `k` things from `n`.
static CHOOSE: [[u64; COMPACT_CELLS + 1]; COMPACT_CELLS + 1] = {
    let mut table = [[0; COMPACT_CELLS + 1]; COMPACT_CELLS + 1];
    table[0] = [1; COMPACT_CELLS + 1];
    let mut at = 0;
    while at < COMPACT_CELLS * COMPACT_CELLS {
        let (k, n) = (at / COMPACT_CELLS, at % COMPACT_CELLS);
        table[k + 1][n + 1] = table[k + 1][n] + table[k][n];
        at += 1;
    }
    table
};

pub(super) fn choose(from: usize, size: usize) -> u64 {
    CHOOSE[size][from]
}

/// Numbers sets of one size a byte at a time.
#[derive(Debug)]
pub(super) struct ByBytes {
    /// For each byte of a set, and each number of members below it: what each value adds.
    terms: Vec<[u64; 256]>,
    size: usize,
}

impl ByBytes {
    pub fn new(from: usize, size: usize) -> Self {
        let terms = |(byte, below): (usize, usize)| {
            let mut terms = [0u64; 256];
            for value in 1..256usize {
                let highest = value.ilog2() as usize;
                let order = below + value.count_ones() as usize;
                let own = CHOOSE.get(order).map_or(0, |choose| choose[8 * byte + highest]);
                terms[value] = terms[value ^ 1 << highest].wrapping_add(own);
            }
            terms
        };
        let rows =
            (0..from.div_ceil(8)).flat_map(|byte| (0..=size).map(move |below| (byte, below)));
        Self { terms: rows.map(terms).collect(), size }
    }

    #[inline(always)]
    pub fn number(&self, mut set: u64) -> u64 {
        let mut number = 0;
        let mut row = 0;
        let mut first = 0;
        while first < self.terms.len() {
            number += self.terms[row][set as usize % 256];
            first = first + self.size + 1;
            row = row + self.size + 1 + (set as u8).count_ones() as usize;
            set >>= 8;
        }
        number
    }
}

/// Numbers sets of one size with two look-ups, in tables that take longer to make.
#[derive(Clone)]
pub(super) struct ByHalves {
    /// For each value, what it adds as a set's lower half, and as its upper half.
    terms: Arc<[[u32; 2]]>,
    half: u32,
}

impl ByHalves {
    /// `None` if there are too many things to choose from.
    pub fn new(from: usize, size: usize) -> Option<Self> {
        let half = (from <= 32).then_some(from.div_ceil(2))?;
        // The members of an upper half are the last ones, so their orders are known.
        let terms = |value: u64| {
            let Some(below) = size.checked_sub(value.count_ones() as usize) else { return [0; 2] };
            [(0, 0), (below, half)].map(|(below, start)| {
                let terms = bits_of(value).zip(&CHOOSE[below + 1..]);
                terms.map(|(member, choose)| choose[start + member]).sum::<u64>() as u32
            })
        };
        Some(Self { terms: (0..1 << half).map(terms).collect(), half: half as u32 })
    }

    #[inline(always)]
    pub fn number(&self, set: u64) -> u64 {
        let (low, high) = (set & ((1 << self.half) - 1), set >> self.half);
        (self.terms[low as usize][0] + self.terms[high as usize][1]).into()
    }
}

/// The number of a set whose members are counted among those of `within`.
#[inline(always)]
pub(super) fn number_within(set: u64, within: u64) -> u64 {
    let position = |member: usize| (within & ((1 << member) - 1)).count_ones() as usize;
    bits_of(set).zip(&CHOOSE[1..]).map(|(member, choose)| choose[position(member)]).sum()
}

/// The inverse of [`number_within`].
#[inline(always)]
pub(super) fn set_within(mut number: u64, size: usize, mut within: u64) -> u64 {
    if size == 1 {
        (0..number).for_each(|_| within &= within - 1);
        return within & within.wrapping_neg();
    }
    let mut set = 0;
    let mut left = size;
    for position in (0..within.count_ones() as usize).rev() {
        let highest = 1 << within.ilog2();
        within ^= highest;
        if left > 0 && CHOOSE[left][position] <= number {
            number -= CHOOSE[left][position];
            set |= highest;
            left -= 1;
        }
    }
    set
}

/// The set of the same size that has the next number.
#[inline(always)]
pub(super) fn next(set: u64) -> u64 {
    let carried = set.wrapping_add(set & set.wrapping_neg());
    carried | (set ^ carried).unbounded_shr(set.trailing_zeros() + 2)
}

/// All sets of `size` members below `from`, in the order of their numbers.
pub(super) fn all(from: usize, size: usize) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(bits::first(size)), |&set| Some(next(set)))
        .take(choose(from, size) as usize)
}
