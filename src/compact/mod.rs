//! The one door to the fast code: a small puzzle, compiled once to bytes and shuffles.
//!
//! The index, the tables and IDA* hold a board in one cache line, a set of cells in one word, and a
//! move in one table of bytes. They take a [`Compact`] and never a bare puzzle, so none of them can
//! be handed a puzzle that does not fit. A large puzzle comes through the same door if its goal
//! sees only a small part of it.

mod form;
mod projection;
mod restriction;

pub(crate) use form::{
    BytePositions, COMPACT_CELLS, Compact, bytes_of, renaming_of, too_large_for_tables,
};
pub(crate) use projection::{Colour, Projection};
pub(crate) use restriction::changing_orbits;
