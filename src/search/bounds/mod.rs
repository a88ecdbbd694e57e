//! Lower bounds on a board's distance. A search asks about a batch of boards, and knows no more.

mod gaps;
mod pruner;
mod views;

pub(super) use gaps::{ByteGaps, move_bit};
pub(super) use pruner::Pruner;
pub(super) use views::Bounds;
