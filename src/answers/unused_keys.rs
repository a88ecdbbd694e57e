//! Tells whoever wrote a puzzle file that its advice on tables cannot be followed.

use crate::compact::{Compact, Projection};
use crate::index::SymCoordinate;
use crate::puzzle::Puzzle;
use crate::quick::TwoPhase;

const LIKE_THE_CUBE: &str = "a puzzle like the cube: distinct pieces, inverses, up to 48 stickers and 64 moves, and two orbits, of which one has 8 to 11 free flips";

impl Puzzle {
    /// A note for each `phases` or `patterns` key of its definition that the general methods will
    /// have to stand in for.
    #[doc(hidden)]
    pub fn unused_keys(&self) -> Vec<String> {
        let extras = self.extras();
        let compact = Compact::exactly(self);
        let mut notes = Vec::new();
        if !extras.phases.is_empty() && !compact.as_ref().is_some_and(TwoPhase::suits) {
            notes.push(format!(
                "`phases` is not used. It needs a subgroup of the moves that twists nothing and has at most four orbits of up to eight pieces, in {LIKE_THE_CUBE}"
            ));
        }
        for (number, goal) in (1..).zip(&extras.patterns) {
            if !compact.as_ref().is_some_and(|compact| {
                SymCoordinate::can_index(compact, &Projection::of_words(compact, goal))
            }) {
                notes.push(format!(
                    "pattern {number} of `patterns` is not used. It must keep the flips and few other details of {LIKE_THE_CUBE}"
                ));
            }
        }
        notes
    }
}
