//! The result of playing a typed sequence of moves.

use super::move_names::Illegal;
use crate::puzzle::{Board, Move};

pub(super) const MAX_MOVES_PLAYED: usize = 16_000_000;

/// What a typed sequence did to a board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Played {
    /// The board after the last move that could be made.
    pub end: Board,
    /// The puzzle's own moves among them. In the step metric `R2` is two; a rotation is none.
    pub moves: Vec<Move>,
    /// The first move that could not be made on its board. The sequence stopped there.
    pub illegal: Option<Illegal>,
    /// The first move that was made though the puzzle does not solve with it.
    pub left_out: Option<Illegal>,
    /// Whether the whole puzzle was turned.
    pub has_rotation: bool,
    /// For each rotation: the moves before it, its place among the puzzle's, and how often it was made.
    pub(super) rotations: Vec<(usize, usize, i64)>,
    /// How names or brackets were read, if they could have meant something else.
    pub note: Option<&'static str>,
    /// How slices and rotations were counted, if there were any.
    pub counting: Option<&'static str>,
}
