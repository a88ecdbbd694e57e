//! The block search: the same BFS as the plain one, on a block of boards at a time.
//!
//! A block is a run of ranks that every move takes onto another such run. So no board is ever
//! ranked: whole blocks of bits are fetched and reordered.

mod layout;
mod level;
mod marks;
mod moves;
mod orders;
mod search;
mod small;
mod stored;
mod transitions;
mod unpack;

pub(super) use moves::{depth_planes, move_planes};
pub(super) use search::Blocks;
pub(super) use unpack::OVERRUN;
