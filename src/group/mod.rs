//! Permutation groups on cells and their stickers. Nothing here knows of tiles, goals or names.

mod cell_set;
mod cells;
mod chain;
mod giants;
mod orbit;
mod permutation;
mod random;

pub(crate) use cell_set::{CellSet, MAX_CELLS};
pub(crate) use cells::{Cells, MAX_STICKERS, check_cell_count};
pub(crate) use chain::{Chain, Positions};
pub(crate) use giants::{Giant, Giants};
pub(crate) use orbit::{Orbit, sticker_orbits};
pub(crate) use permutation::{Permutation, Sticker};
pub(crate) use random::RandomElements;
