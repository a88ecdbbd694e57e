//! A breadth-first search from the goal, whichever way it is done and whatever it records.

use crate::error::Error;
use crate::progress::Meter;

/// What a search keeps of the boards that it visits.
#[derive(Clone, Copy)]
pub(super) struct Record {
    /// The bits for each board. A search that only counts boards has none.
    pub planes: usize,
    /// Whether those are the low bits of its depth, from which the block search works out its best
    /// move at the end. Otherwise they are its code.
    pub keeps_depths: bool,
    /// How many boards of the latest level to remember.
    pub farthest: usize,
}

/// A search that starts with only the goal visited, and the goal's code 0.
pub(super) trait Bfs: Sync {
    /// Visits the next level, and counts its boards. Each gets `code`, or else its first best move's.
    fn advance(&mut self, code: Option<u8>, meter: &Meter) -> Result<u64, Error>;

    /// The lowest ranks of the last level that had any boards, as many as the [`Record`] asks for.
    fn farthest(&self) -> Vec<u64>;

    /// Writes a byte for each of `count` entries: its code, or `unreachable`. `first` is a
    /// multiple of 720, and `out` has [`OVERRUN`](super::blocks::OVERRUN) bytes to spare.
    fn codes(&self, first: u64, count: usize, unreachable: u8, out: &mut [u8]);
}
