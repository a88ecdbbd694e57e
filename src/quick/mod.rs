//! Good solutions, soon: two phases, a beam, and a method that cannot fail.
//!
//! None of them proves anything. Each offers what it finds to an [`Incumbent`], which plays it out
//! and keeps the shortest.

mod beam;
mod guide;
mod incumbent;
mod lines;
mod ring;
mod shortcuts;
mod slides;
mod subgroup;
mod sums;
mod two_phase;
mod window_table;
mod windows;
mod word_chain;
mod words;

pub(crate) use beam::{Beam, Widening};
pub(crate) use incumbent::Incumbent;
pub(crate) use lines::solve_by_lines;
pub(crate) use shortcuts::take_shortcuts;
pub(crate) use two_phase::TwoPhase;
pub(crate) use word_chain::WordChain;
