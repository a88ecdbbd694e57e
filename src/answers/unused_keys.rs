//! Tells whoever wrote a puzzle file that its advice on tables cannot be followed.

use crate::compact::{Compact, Projection};
use crate::index::SymCoordinate;
use crate::puzzle::Puzzle;
use crate::quick::Blueprint;

const LIKE_THE_CUBE: &str = "a puzzle like the cube: distinct pieces, inverses, up to 48 stickers and 64 moves, and two orbits, of which one has 8 to 11 free flips";
const NEEDS: &str = "It needs a subgroup that has some of the puzzle's moves or their multiples but not all, in a puzzle of up to 128 moves";

impl Puzzle {
    /// A note for each `phases` or `patterns` key of its definition that the general methods will
    /// have to stand in for.
    #[doc(hidden)]
    pub fn unused_keys(&self) -> Vec<String> {
        let extras = self.extras();
        let compact = Compact::exactly(self);
        let mut notes = Vec::new();
        match Blueprint::named(self).map(|named| named.first_misfit) {
            None if !extras.phases.is_empty() => {
                notes.push(format!("`phases` is not used, and a plan is worked out instead. {NEEDS}"));
            }
            Some(Some(number)) => notes.push(format!(
                "subgroup {number} of `phases` is not within the one before it, so only the moves that both have are used; list the largest first"
            )),
            _ => {}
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
