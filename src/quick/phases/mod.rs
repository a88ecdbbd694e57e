//! Phases: a solver for any puzzle, derived from a chain of its subgroups (Thistlethwaite, 1981).
//!
//! Each phase plays the turns of one group until the board is in the next. `docs/quick.md` tells how
//! the parts fit together.

mod beam;
mod budget;
mod colouring;
mod coordinate;
mod deepening;
mod derivation;
mod description;
mod design;
mod distances;
mod driver;
mod entrance;
mod expansion;
mod generated;
mod invariant;
mod labellings;
mod layout;
mod outline;
mod pace;
mod perimeter;
mod phase;
mod plan;
mod product;
mod score;
mod selection;
mod sizing;
mod stage;
mod starts;
mod subsets;
mod tables;
#[cfg(test)]
mod tests;
mod turns;
mod view;
mod walker;

pub(crate) use budget::Budget;
pub(crate) use driver::Rounds;
pub(crate) use labellings::{labellings, served_by};
pub use outline::{PhaseOutline, TableOutline};
pub(crate) use plan::counting_bound;
pub(crate) use tables::{Blueprint, Phases};
