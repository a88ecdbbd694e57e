//! Solves permutation puzzles perfectly, from tables that can be proved right.
//!
//! For the 2x5 puzzle, [`Solver`] is all there is to know:
//!
//! ```
//! let solver = permtable::Solver::new();
//! assert_eq!(solver.solve([[1, 6, 3, 4, 0], [5, 2, 7, 8, 9]])?, [4, 1]);
//! # Ok::<(), permtable::Error>(())
//! ```
//!
//! For any other, take a [`Puzzle`] and ask its [`Oracle`]:
//!
//! ```
//! use permtable::{Control, Notation, Oracle, Puzzle, Shelf};
//!
//! let puzzle = Puzzle::named("eight")?;
//! let board = puzzle.parse_board("283/164/705")?;
//!
//! let oracle = Oracle::new(&puzzle, Shelf::default());
//! let moves = oracle.solve(&board, Control::default())?.solved().expect("it has a solution");
//! assert_eq!(puzzle.move_names(&board, &moves, Notation::Name)?, ["6", "8", "2", "1", "8"]);
//! # Ok::<(), permtable::Error>(())
//! ```
//!
//! [`Definition`] changes a goal or reads a puzzle file. [`Builder`] saves a complete [`Table`], and
//! [`PatternBuilder`] the [`Patterns`] of a puzzle that is too large for one. [`input`] reads files
//! of boards, [`picture`] draws them, and [`problem`] has the textbook searches. Depend on the crate
//! with `default-features = false` to leave out what only the `gen` and `lookup` programs need.

mod answers;
mod bits;
mod clock;
mod compact;
mod delimited;
mod encoding;
mod error;
#[doc(hidden)]
pub mod game;
mod generate;
mod group;
mod index;
pub mod input;
mod memory;
mod notation;
mod outcome;
pub mod picture;
pub mod problem;
mod progress;
mod puzzle;
mod quick;
#[cfg(test)]
mod random_puzzles;
mod search;
mod simd;
mod solver;
mod table;
#[doc(hidden)]
pub mod text;
mod wide;

pub use answers::{
    Algorithm, Depths, Exercises, Freedom, Grade, Notice, Oracle, Shelf, Stored, TableKind,
    TableRequest, Target, Verdict,
};
pub use error::{BoardError, Error, TableFault, WorkFault};
pub use generate::{Builder, Cluster, Growth, PatternBuilder, Work, WorkNotice};
pub use notation::{
    Definition, Effect, Illegal, Notation, PageLink, Played, Replay, Siblings, Variant,
};
pub use outcome::{Limit, Outcome};
pub use progress::{Control, Progress, Stage};
pub use puzzle::{Board, Metric, Move, Puzzle, Unsolvable};
pub use quick::{PhaseOutline, TableOutline};
pub use solver::Solver;
pub use table::{Bytes, Patterns, Solutions, Table};

/// Runs the README's examples as tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
