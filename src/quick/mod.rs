//! Good solutions, soon: phases, a beam, and methods that cannot fail.
//!
//! None of them proves anything. Each offers what it finds to an [`Incumbent`], which plays it out
//! and keeps the shortest.

mod beam;
mod commutators;
mod dense;
mod guide;
mod incumbent;
mod last_resort;
mod lines;
mod nearness;
mod phases;
mod ring;
mod shortening;
mod slides;
mod sums;
#[cfg(test)]
mod tests;
mod three_cycles;
mod window_table;
mod windows;
mod word_chain;
mod words;

pub(crate) use beam::{Beam, Widening};
pub(crate) use guide::needs_tables;
pub(crate) use incumbent::Incumbent;
pub(crate) use last_resort::LastResort;
pub(crate) use lines::solve_by_lines;
pub(crate) use nearness::looks_near;
pub(crate) use phases::{Blueprint, Budget, Phases, Rounds, counting_bound, labellings, served_by};
pub use phases::{PhaseOutline, TableOutline};
pub(crate) use shortening::{Route, Shortcut};
