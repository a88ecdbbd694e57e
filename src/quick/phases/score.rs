//! How a beam ranks a board: the lower its score, the nearer it seems to the phase's subgroup.
//!
//! A board in the [perimeter](super::perimeter) scores its distance, and comes before all others.
//! Any other scores the sum of the cubes of its tables' distances. A plain sum would favour boards
//! that one table finds solved and another far, though the moves for the second will undo the first.

use super::perimeter::FARTHEST;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score(pub u32);

impl Score {
    pub const BITS: u32 = 22;
    /// Every table's goal is reached.
    pub const ARRIVED: Self = Self(0);
    pub const WORST: Self = Self((1 << Self::BITS) - 1);

    /// What one table's distance adds to the sum.
    #[inline(always)]
    pub fn weight(distance: u8) -> u32 {
        u32::from(distance).pow(3)
    }

    #[inline(always)]
    pub fn of_sum(weights: u32) -> Self {
        if weights == 0 {
            Self::ARRIVED
        } else {
            Self(weights + u32::from(FARTHEST)).min(Self::WORST)
        }
    }

    /// The same, once the perimeter has been asked. It knows which values of one table go with which of
    /// another, so a board that it lacks has not arrived, though each table says so.
    #[inline(always)]
    pub fn by_perimeter(self, distance: Option<u8>) -> Self {
        match distance {
            Some(0) if self == Self::ARRIVED => self,
            Some(distance) => Self(distance.max(1).into()),
            None => self.max(Self::of_sum(1)),
        }
    }

    /// The distance that the perimeter has given, if it has.
    pub fn true_distance(self) -> Option<usize> {
        (self.0 <= FARTHEST.into()).then_some(self.0 as usize)
    }

    /// The least distance that would give this score or a worse one, if each of so many tables had it.
    pub fn mean_distance(self, tables: usize) -> usize {
        let is_enough =
            |&distance: &u8| Self::of_sum(tables as u32 * Self::weight(distance)) >= self;
        self.true_distance()
            .unwrap_or_else(|| (1..u8::MAX).find(is_enough).unwrap_or(u8::MAX).into())
    }

    /// About the score after one of so many tables' distances has grown by two.
    pub fn two_worse(self, tables: usize) -> Self {
        let distance = self.mean_distance(tables).clamp(2, 200) as u8;
        let growth = Self::weight(distance + 1) - Self::weight(distance - 1);
        Self(self.0.max(FARTHEST.into()) + growth)
    }
}
