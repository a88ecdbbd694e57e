//! The table file: its header and pages, the readers of both kinds of table, and their proofs.

mod complete;
mod counting;
mod excerpts;
mod fields;
mod header;
mod mapping;
mod packing;
mod pages;
mod pattern_proof;
mod pattern_set;
mod patterns;
mod proof;
mod puzzle_bytes;
mod reduced;
mod solutions;
mod solve;
mod stepper;
mod storage;
mod sweep;
#[cfg(unix)]
mod truncation;
mod witnessed;

pub use complete::Table;
pub(crate) use header::{Header, Kind};
pub(crate) use mapping::gather_in_huge_pages;
pub(crate) use packing::{PAGE_ENTRIES, Packing, checksum};
pub(crate) use pages::{Entries, Pages};
pub(crate) use pattern_set::{Code, MOST_PATTERNS, PatternSet};
pub use patterns::Patterns;
pub(crate) use puzzle_bytes::file_stem;
pub(crate) use reduced::{Reduced, least_start};
pub use solutions::Solutions;
pub use storage::Bytes;
pub(crate) use storage::Storage;
pub(crate) use sweep::LONGEST_RUN;
pub(crate) use witnessed::{Claimed, Witnessed};

/// The most levels that a table may have.
pub(crate) const MOST_LEVELS: usize = u16::MAX as usize;
