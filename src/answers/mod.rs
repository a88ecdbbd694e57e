//! One way to ask for shortest solutions, whichever table serves; and finding or making that table.

mod all_solutions;
mod cache;
mod depths;
mod draft;
mod exercises;
mod freedom;
mod grade;
mod growing;
mod last_resort;
mod lazy;
mod listing;
mod nearest;
mod oracle;
mod phases;
mod quick;
mod request;
mod shelf;
mod shorten;
mod tables;
mod target;
mod threads;
mod unused_keys;
mod walks;
mod wildcards;
mod windows;

pub(crate) use cache::{Cache, Weighed};
pub use depths::Depths;
pub use exercises::Exercises;
pub use freedom::{Algorithm, Freedom};
pub use grade::{Grade, Verdict};
pub use oracle::Oracle;
pub use request::{Stored, TableKind, TableRequest};
pub use shelf::{Notice, Shelf};
pub use target::Target;

#[cfg(test)]
mod tests;
