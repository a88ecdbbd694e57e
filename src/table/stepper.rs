//! The moves of a small puzzle, laid out for many walks in step.

use crate::index::Graph;
use crate::simd::{LANE, Lane};

/// A narrow graph's moves as tables that any entry can index, so that a step has nothing to check.
///
/// An entry that is no move leaves the board as it is, and such a walk never arrives.
pub(super) struct Stepper {
    /// By the place of slot 0, then by the entry.
    pub moves: [[u8; 256]; LANE],
    pub renamings: [Lane; 256],
}

impl Stepper {
    pub fn new(graph: &Graph) -> Self {
        let standing_still = std::array::from_fn(|place| place as u8);
        let mut stepper = Self { moves: [[u8::MAX; 256]; LANE], renamings: [standing_still; 256] };
        for (lane, renaming) in stepper.renamings.iter_mut().zip(&graph.renamings) {
            *lane = renaming.as_chunks().0[0];
        }
        for (place, moves) in (0..).zip(&mut stepper.moves) {
            moves
                .iter_mut()
                .zip(graph.legal_moves_at(place).moves())
                .for_each(|(step, number)| *step = number as u8);
        }
        stepper
    }
}
