//! Searches that work on a puzzle of any size, since they need no index and no table on disk.
//!
//! The beam is built on these for every puzzle. A puzzle that has no compact form also takes its
//! shortest solutions, its growth and its walks from here.

mod ball;
mod bound;
mod followers;
mod mover;
mod search;
#[cfg(test)]
mod tests;
mod tolerance;

pub(crate) use ball::Ball;
pub(crate) use bound::Bound;
pub(crate) use followers::{Followers, Sequel};
pub(crate) use mover::{Hash, Mover};
pub(crate) use search::WideSearch;
pub(crate) use tolerance::Tolerance;
