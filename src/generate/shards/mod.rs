//! The block search on files: a shard at a time, in little memory, and safe from a crash.
//!
//! The boards that share their leading digits are a *shard*, and a move takes a shard onto a shard.
//! So one level of one shard reads a few files of the last level, and writes one. That task is pure:
//! it can be skipped if no neighbour grew, repeated after a crash, or sent to another machine.

mod folder;
mod growth;
mod ledger;
mod plan;
mod proof;
mod remote;
mod search;
mod table;
mod task;
mod work;

pub use work::{Cluster, Work, WorkNotice};

#[cfg(test)]
mod tests;
