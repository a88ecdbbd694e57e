//! Makes a solution shorter, with no table: it cuts loops, merges moves, and takes shortcuts.

mod choice;
mod merging;
mod route;
mod shortcuts;
mod surroundings;
#[cfg(test)]
mod tests;

pub(crate) use choice::Shortcut;
pub(crate) use route::Route;
