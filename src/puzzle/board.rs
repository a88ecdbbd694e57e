//! Boards and moves. They mean nothing without their puzzle.

use smallvec::SmallVec;

/// The number of a tile with a twist.
pub(crate) type Pose = u16;
/// A pose for each cell. Boards that a complete table can hold are short enough to need no heap.
pub(crate) type Poses = SmallVec<[Pose; 24]>;

/// Fills a board past its last cell, and marks a word that is no tile.
pub(crate) const NO_POSE: Pose = Pose::MAX;

/// The tiles on a puzzle's cells. Its [`Puzzle`](crate::Puzzle) reads, prints and moves it.
///
/// A board belongs to every puzzle that has the same tiles, whatever its goal and moves; any other
/// refuses it. Boards are ordered cell by cell, with numbered tiles in the order of their numbers.
#[derive(Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Board {
    /// For each cell, its tile and twist. There are at least 16, so that a vector can load them.
    pub(crate) poses: Poses,
    /// Stands for the set of tiles. A puzzle gives its own only to boards that hold just those.
    pub(crate) fingerprint: u64,
}

impl Clone for Board {
    /// A derived clone would take the poses one by one.
    #[inline]
    fn clone(&self) -> Self {
        Self { poses: Poses::from_slice(&self.poses), fingerprint: self.fingerprint }
    }
}

impl Board {
    /// The first cell that shows `pose`.
    #[inline]
    pub(crate) fn cell_of(&self, pose: Pose) -> usize {
        self.poses.iter().position(|&own| own == pose).unwrap_or(0)
    }
}

/// One of a puzzle's moves. [`Puzzle::move_names`](crate::Puzzle::move_names) names a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(u32);

impl Move {
    /// The move's place in [`Puzzle::moves`](crate::Puzzle::moves).
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The move that has this [`index`](Self::index).
    #[inline]
    pub(crate) fn numbered(index: impl Into<usize>) -> Self {
        Self(index.into() as u32)
    }
}
