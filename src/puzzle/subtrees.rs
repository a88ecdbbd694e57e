//! Splits a search into parts that can be made apart, on other machines.

use rustc_hash::FxHashSet;

use super::board::{Board, Move};
use super::model::Puzzle;

impl Puzzle {
    /// The boards some moves from this one, each with the first way to it, in the order of the moves.
    /// They are at the first depth that has `wanted` of them, but no deeper than `length`.
    ///
    /// If `board` needs at least `length` moves, its first solution of that length goes through the
    /// first of them that the moves left can solve.
    ///
    /// ```
    /// let cube = permtable::Puzzle::named("cube-3x3x3")?;
    /// assert_eq!(cube.subtrees(&cube.goal(), 18, 100).len(), 243);
    /// # Ok::<(), permtable::Error>(())
    /// ```
    pub fn subtrees(&self, board: &Board, length: usize, wanted: usize) -> Vec<(Vec<Move>, Board)> {
        let mut seen = FxHashSet::from_iter([board.clone()]);
        let mut level = vec![(Vec::new(), board.clone())];
        for _ in 0..length {
            if level.len() >= wanted {
                break;
            }
            let children = level.iter().flat_map(|(way, board)| {
                self.successors(board).map(move |(step, next)| ([&way[..], &[step]].concat(), next))
            });
            level = children.filter(|(_, next)| seen.insert(next.clone())).collect();
        }
        level
    }
}
