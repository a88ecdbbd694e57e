//! What no move can change. It shrinks the index, and shows some boards unsolvable at once.

use std::array;

use crate::puzzle::{MAX_CELLS, Puzzle};

/// The sets of cells that tiles never leave, each in order, by their first cell.
pub(super) fn orbits(puzzle: &Puzzle) -> Vec<Vec<usize>> {
    let cells = puzzle.cells();
    if puzzle.parts.blank_cell.is_some() {
        return vec![(0..cells).collect()];
    }
    let mut first_of: [usize; MAX_CELLS] = array::from_fn(|cell| cell);
    for rule in &puzzle.parts.rules {
        for (cell, &source) in rule.permutation.sources().iter().enumerate() {
            let (a, b) = (first_of[cell], first_of[usize::from(source)]);
            if a != b {
                first_of = first_of.map(|first| if first == a.max(b) { a.min(b) } else { first });
            }
        }
    }
    let firsts = (0..cells).filter(|&cell| first_of[cell] == cell);
    firsts.map(|first| (0..cells).filter(|&cell| first_of[cell] == first).collect()).collect()
}

/// For each cell of the blank, whether a solvable board is an odd permutation of the goal.
///
/// `None` if the moves can give either. Without a blank, only the first element counts.
pub(super) fn parities(puzzle: &Puzzle) -> Option<[bool; MAX_CELLS]> {
    let blank_cell = puzzle.parts.blank_cell;
    let mut odd = [None; MAX_CELLS];
    let mut waiting = vec![(blank_cell.unwrap_or(0), false)];
    while let Some((cell, is_odd)) = waiting.pop() {
        match odd[usize::from(cell)].replace(is_odd) {
            Some(known) if known == is_odd => continue,
            Some(_) => return None,
            None => {}
        }
        for rule in &puzzle.parts.rules {
            let end = blank_cell.map_or(0, |_| rule.permutation.destination(rule.blank_cell));
            if end == cell {
                waiting.push((rule.blank_cell, is_odd ^ rule.permutation.is_odd()));
            }
        }
    }
    Some(odd.map(|odd| odd.unwrap_or(false)))
}
