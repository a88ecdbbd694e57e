//! A file for each command. Each has its `Options`, which `run`.

pub mod apply;
pub mod batch;
pub mod check;
pub mod grade;
pub mod growth;
pub mod info;
pub mod list;
pub mod order;
pub mod play;
pub mod puzzles;
pub mod scramble;
pub mod search;
pub mod serve;
pub mod shorten;
pub mod solve;
pub mod verify;

use permtable::Outcome;

/// How a command ended, when it has said all there is to say. This is the exit code.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Answer {
    #[default]
    Yes,
    No,
    /// Some of the work could not be done.
    Incomplete,
}

impl Answer {
    pub fn of<T>(outcome: &Outcome<T>) -> Self {
        match outcome {
            Outcome::Solved(_) | Outcome::Unproved { .. } => Self::Yes,
            Outcome::Unsolvable(_) => Self::No,
            _ => Self::Incomplete,
        }
    }
}
