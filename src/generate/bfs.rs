//! A breadth-first search from the goal, whichever way it is done and whatever it records.

use crate::error::Error;
use crate::progress::Meter;

/// A search that starts with only the goal visited, and the goal's code 0.
pub(super) trait Bfs: Sync {
    /// Visits the next level, and counts its boards. Each gets `code`, or else its first best move's.
    fn advance(&mut self, code: Option<u8>, meter: &Meter) -> Result<u64, Error>;

    /// Writes a byte for each of `count` entries: its code, or `unreachable`. `first` is a
    /// multiple of 720, and `out` has [`OVERRUN`](super::blocks::OVERRUN) bytes to spare.
    fn codes(&self, first: u64, count: usize, unreachable: u8, out: &mut [u8]);
}
