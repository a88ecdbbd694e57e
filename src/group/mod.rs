//! Permutation groups on cells and their stickers. Nothing here knows of tiles, goals or names.

mod cells;
mod chain;
mod orbit;
mod permutation;

#[cfg(test)]
pub(crate) use cells::MAX_STICKERS;
pub(crate) use cells::{Cells, MAX_CELLS, check_cell_count};
pub(crate) use chain::{Chain, Positions};
pub(crate) use orbit::Orbit;
pub(crate) use permutation::{Permutation, invert, is_odd};
