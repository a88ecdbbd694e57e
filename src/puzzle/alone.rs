//! How far each piece would be from home if no other were in its way.
//!
//! The textbook's Manhattan distance, and the bound of a beam, are both made of this.

use super::model::Puzzle;
use crate::group::{Orbit, Sticker};

/// For each sticker, the fewest moves that take this piece from it to where it looks at home.
/// It is 0 where none do, and for a blank.
pub(crate) fn distances_alone(puzzle: &Puzzle, piece: usize) -> Vec<u16> {
    let cells = &puzzle.data().cells;
    let is_blank = puzzle.data().blank_cell == Some(piece);
    let homes = cells.stickers().filter(|&sticker| is_blank || puzzle.looks_home(piece, sticker));
    // Even a push of many tiles takes each of them only to a neighbouring cell.
    let sources = |&sticker: &Sticker| {
        let neighbours =
            puzzle.move_set().graph.iter().flat_map(move |graph| graph.neighbours(sticker.into()));
        let turned = puzzle.rules().iter().map(move |rule| rule.permutation.source(sticker));
        turned.chain(neighbours.map(|cell| cell as Sticker))
    };
    let orbit = Orbit::of(homes, cells.sticker_count(), sources);
    cells.stickers().map(|sticker| orbit.distance(&sticker).unwrap_or(0) as u16).collect()
}
