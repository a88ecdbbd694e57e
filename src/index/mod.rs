//! Boards to numbers. `docs/format.md` fixes every order here, so none may change.
//!
//! A vertex is the inverse of a board, its [`Places`], because then a move only renames places: a
//! byte shuffle.

mod branchless;
mod combinations;
mod graph;
mod layout;
pub(crate) mod orders;
mod ranking;
mod regions;
mod runs;
mod sifting;
mod sparse;
mod sym_coordinate;
mod two_colours;
mod vector;

use crate::compact::COMPACT_CELLS;
use crate::simd::Lane;
pub(crate) use branchless::{ANY_LANES, BranchlessRank, PendingRegion};
pub(crate) use graph::{Graph, IndexKind};
pub(crate) use layout::least_entries;
pub(crate) use regions::SlideGrid;
pub(crate) use runs::{Members, Runs};
pub(crate) use sym_coordinate::{ClassTransitions, Conjugator, Stickers, SymCoordinate, reordered};
pub(crate) use two_colours::TwoColours;

/// For each slot (a piece), the sticker that it is on. Without twists that is its place (a cell).
/// Bytes past the last slot mean nothing.
pub(crate) type Places = [u8; COMPACT_CELLS];

/// All that there is of a vertex of up to 16 cells.
#[inline(always)]
pub(crate) fn lane_of(places: &Places) -> Lane {
    places.as_chunks().0[0]
}

#[cfg(test)]
mod tests;
