//! The block search: the same BFS as the plain one, on a block of boards at a time.
//!
//! A block is a run of ranks that every move takes onto another such run. So no board is ever
//! ranked: whole blocks of bits are fetched and reordered.

mod choice;
mod joining;
mod layout;
mod level;
mod marks;
mod moves;
mod neighbourhood;
mod orders;
mod search;
mod small;
mod stored;
mod transitions;
mod unpack;

pub(super) use choice::Blocks;
pub(super) use moves::{depth_planes, move_planes};
pub(super) use neighbourhood::{Frame, Neighbourhood, Offer};
pub(super) use unpack::OVERRUN;
