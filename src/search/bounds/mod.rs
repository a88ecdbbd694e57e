//! Lower bounds on a board's distance. A search asks about a batch of boards, and knows no more.

mod conjugates;
mod gaps;
mod pruner;

pub(super) use conjugates::Bounds;
pub(super) use gaps::ByteGaps;
pub(super) use pruner::Pruner;
