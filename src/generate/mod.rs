//! Builds tables: a breadth-first search from the goal, then its entries packed and written.

mod bfs;
mod blocks;
mod complete;
mod disk;
mod growth;
mod levels;
mod method;
mod output;
mod patterns;
mod plain;
mod plan;
mod records;
mod reduced;
mod replace;
mod shards;

pub use complete::Builder;
pub use growth::Growth;
pub(crate) use output::{Output, Placement, produce};
pub use patterns::PatternBuilder;
pub(crate) use replace::remove_abandoned;
pub use shards::{Cluster, Work, WorkNotice};

#[cfg(test)]
mod tests;
