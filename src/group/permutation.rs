//! Permutations of a puzzle's stickers. Without twists, a sticker is a cell.

use crate::simd::{Renaming, renaming};

/// For each point, the point whose content arrives there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Permutation(Box<[u8]>);

impl Permutation {
    pub fn identity(points: usize) -> Self {
        Self((0..points).map(|point| point as u8).collect())
    }

    /// `None` unless `sources` holds each of `0..sources.len()` once.
    pub fn from_sources(sources: &[u8]) -> Option<Self> {
        let mut is_taken = [false; 256];
        let is_new = |&source: &u8| {
            usize::from(source) < sources.len()
                && !std::mem::replace(&mut is_taken[usize::from(source)], true)
        };
        sources.iter().all(is_new).then(|| Self(sources.into()))
    }

    /// Carries what is on each of these distinct points to the next, and the last to the first.
    pub fn cycle(points: usize, cycle: &[usize]) -> Self {
        let mut sources = Self::identity(points).0;
        for (at, &from) in cycle.iter().enumerate() {
            sources[cycle[(at + 1) % cycle.len()]] = from as u8;
        }
        Self(sources)
    }

    /// Reverses the first `count` points.
    pub fn reversal(points: usize, count: usize) -> Self {
        let mut sources = Self::identity(points).0;
        sources[..count].reverse();
        Self(sources)
    }

    #[inline(always)]
    pub fn sources(&self) -> &[u8] {
        &self.0
    }

    #[inline(always)]
    pub fn source(&self, point: u8) -> u8 {
        self.0[usize::from(point)]
    }

    /// The point that the content of `point` goes to.
    pub fn destination(&self, point: u8) -> u8 {
        self.0.iter().take_while(|&&source| source != point).count() as u8
    }

    pub fn then(&self, next: &Self) -> Self {
        Self(next.0.iter().map(|&point| self.source(point)).collect())
    }

    pub fn inverse(&self) -> Self {
        let mut inverse = self.0.clone();
        invert(&self.0, &mut inverse);
        Self(inverse)
    }

    /// For each point, where its content goes.
    pub fn renaming(&self) -> Renaming {
        renaming(self.inverse().0)
    }

    /// What this does, with the points renamed by a symmetry: s⁻¹gs.
    pub fn seen_through(&self, symmetry: &Self) -> Self {
        symmetry.inverse().then(self).then(symmetry)
    }

    pub fn commutes_with(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(&own, &theirs)| other.source(own) == self.source(theirs))
    }

    pub fn is_identity(&self) -> bool {
        self.0.iter().enumerate().all(|(point, &source)| usize::from(source) == point)
    }

    /// This, `times` over. A negative number undoes it.
    pub fn power(&self, times: i64) -> Self {
        let mut square = if times < 0 { self.inverse() } else { self.clone() };
        let mut product = Self::identity(self.0.len());
        let mut left = times.unsigned_abs();
        while left > 0 {
            if left % 2 == 1 {
                product = product.then(&square);
            }
            square = square.then(&square);
            left /= 2;
        }
        product
    }

    /// Once, twice, and so on, stopping short of the identity. There can be millions.
    pub fn powers(&self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self.clone()), |power| Some(power.then(self)))
            .take_while(|power| !power.is_identity())
    }

    /// How often it must be played to change nothing. No permutation of 255 points overflows this.
    pub fn order(&self) -> u64 {
        self.cycle_lengths().fold(1, |order, length| num_integer::lcm(order, length as u64))
    }

    /// The length of the cycle that each point is on.
    pub fn cycle_lengths(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len() as u8).map(|start| {
            let around =
                std::iter::successors(Some(self.source(start)), |&at| Some(self.source(at)));
            1 + around.take_while(|&at| at != start).count()
        })
    }
}

/// Writes the inverse of an ordering of `0..order.len()`.
#[inline(always)]
pub(crate) fn invert(order: &[u8], inverse: &mut [u8]) {
    for (from, &to) in order.iter().enumerate() {
        inverse[usize::from(to)] = from as u8;
    }
}

/// Whether an ordering of distinct numbers below 64 has an odd number of inversions.
#[inline(always)]
pub(crate) fn is_odd(order: impl IntoIterator<Item = u8>) -> bool {
    let mut seen = 0u64;
    let mut inversions = 0u64;
    for number in order {
        // Only the parity of all the set bits matters, so they can be folded with XOR.
        inversions ^= seen >> (number % 64);
        seen |= 1 << (number % 64);
    }
    inversions.count_ones() % 2 == 1
}
