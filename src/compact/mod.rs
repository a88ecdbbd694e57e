//! The one door to the fast code: a small puzzle, compiled once to bytes and shuffles.
//!
//! The index, the tables and IDA* hold a board in one cache line, a set of cells in one word, and a
//! move in one table of bytes. They take a [`Compact`] and never a bare puzzle, so none of them can
//! be handed a puzzle that does not fit.

mod form;
mod projection;

pub(crate) use form::{BytePositions, COMPACT_CELLS, Compact, bytes_of, destinations, renaming_of};
pub(crate) use projection::{Colour, Projection};
