//! The reasons for which a board may have no solution.

use std::fmt;

/// Why a board has no solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unsolvable {
    /// The moves reach only half of the boards, and this one is in the other half.
    Parity,
    /// A tile is on a cell from which no moves can bring it home.
    Stranded,
    /// A complete search found no way to the goal.
    Unreached,
    /// The pieces can be brought home, but not all the right way up.
    Twisted,
    /// The moves cannot put the pieces in this order.
    OutOfReach,
}

impl fmt::Display for Unsolvable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Parity => {
                "it has the wrong parity for the goal, as if two tiles were swapped, and no move \
                 changes that; the goal decides which half of the boards can be solved, so another \
                 goal would change the answer"
            }
            Self::Stranded => {
                "a tile is on a cell from which none of the moves lead to its cell in the goal"
            }
            Self::Unreached => "a complete search found no way to the goal",
            Self::Twisted => "a piece is twisted or flipped in a way that the moves cannot undo",
            Self::OutOfReach => "the moves cannot put the pieces in this order",
        })
    }
}
