//! IDA* on pattern tables: depth-first searches under a bound that rises until one succeeds.
//!
//! Moves are tried in order, so the answer is the first shortest solution in that order. That is
//! the one that a complete table gives too, and it does not depend on the tables or the threads.

mod automaton;
mod both_ends;
mod bounds;
mod descent;
mod expansion;
mod node;
mod round;
mod searcher;
mod tasks;

pub(crate) use automaton::Automaton;
pub(crate) use searcher::Searcher;
pub(crate) use tasks::Budget;
