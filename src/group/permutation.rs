//! Permutations of a puzzle's stickers. Without twists, a sticker is a cell.

use num_bigint::BigUint;
use num_integer::Integer;

/// The number of a cell with a twist.
pub(crate) type Sticker = u16;

/// For each point, the point whose content arrives there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Permutation(Box<[Sticker]>);

impl Permutation {
    pub fn identity(points: usize) -> Self {
        Self((0..points as Sticker).collect())
    }

    /// `None` unless `sources` holds each of `0..sources.len()` once.
    pub fn from_sources(sources: impl IntoIterator<Item = impl Into<usize>>) -> Option<Self> {
        let sources = sources.into_iter().map(|source| Sticker::try_from(source.into()).ok());
        let sources: Box<[Sticker]> = sources.collect::<Option<_>>()?;
        let mut is_taken = vec![false; sources.len()];
        let is_new = |&source: &Sticker| {
            is_taken
                .get_mut(usize::from(source))
                .is_some_and(|is_taken| !std::mem::replace(is_taken, true))
        };
        sources.iter().all(is_new).then_some(Self(sources))
    }

    /// Carries what is on each of these distinct points to the next, and the last to the first.
    pub fn cycle(points: usize, cycle: &[usize]) -> Self {
        let mut sources = Self::identity(points).0;
        for (at, &from) in cycle.iter().enumerate() {
            sources[cycle[(at + 1) % cycle.len()]] = from as Sticker;
        }
        Self(sources)
    }

    /// Reverses the first `count` points.
    pub fn reversal(points: usize, count: usize) -> Self {
        let mut sources = Self::identity(points).0;
        sources[..count].reverse();
        Self(sources)
    }

    /// The same on at least this many points. The new ones stay where they are.
    pub fn extended(&self, points: usize) -> Self {
        Self(self.0.iter().copied().chain(self.0.len() as Sticker..points as Sticker).collect())
    }

    #[inline(always)]
    pub fn sources(&self) -> &[Sticker] {
        &self.0
    }

    #[inline(always)]
    pub fn source(&self, point: Sticker) -> Sticker {
        self.0[usize::from(point)]
    }

    /// The point that the content of `point` goes to.
    pub fn destination(&self, point: Sticker) -> Sticker {
        self.0.iter().take_while(|&&source| source != point).count() as Sticker
    }

    pub fn then(&self, next: &Self) -> Self {
        Self(next.0.iter().map(|&point| self.source(point)).collect())
    }

    /// Replaces each of some points by its source.
    #[inline(always)]
    pub fn apply_to(&self, points: &mut [Sticker]) {
        points.iter_mut().for_each(|point| *point = self.source(*point));
    }

    /// Becomes `first.then(self)`, with no allocation.
    #[inline]
    pub fn rename(&mut self, first: &Self) {
        first.apply_to(&mut self.0);
    }

    pub fn inverse(&self) -> Self {
        let mut inverse = self.0.clone();
        for (point, &source) in (0..).zip(&self.0) {
            inverse[usize::from(source)] = point;
        }
        Self(inverse)
    }

    /// The conjugate s⁻¹gs of this g: what it does, with the points renamed by s.
    pub fn conjugate(&self, by: &Self) -> Self {
        by.inverse().then(self).then(by)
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

    /// How often it must be played to change nothing. With 500 points that can pass 2⁶⁴.
    pub fn order(&self) -> BigUint {
        self.cycles()
            .iter()
            .fold(1u8.into(), |order: BigUint, cycle| order.lcm(&cycle.len().into()))
    }

    /// Its cycles of two points or more. Each starts at its least point, and goes on by sources.
    pub fn cycles(&self) -> Vec<Vec<Sticker>> {
        let mut is_met = vec![false; self.0.len()];
        let cycle_from = |first: Sticker| {
            let around = std::iter::successors(Some(first), |&point| Some(self.source(point)));
            let is_new =
                |&point: &Sticker| !std::mem::replace(&mut is_met[usize::from(point)], true);
            Vec::from_iter(around.take_while(is_new))
        };
        let moved = (0..self.0.len() as Sticker).filter(|&point| self.source(point) != point);
        moved.map(cycle_from).filter(|cycle| !cycle.is_empty()).collect()
    }
}
