//! What no move can change, as far as a glance at the moves shows. It shrinks the index.

use super::data::{PuzzleData, Rule};
use super::move_set::MoveSet;
use crate::group::{CellSet, Orbit};

#[derive(Debug)]
pub(crate) struct Invariants {
    /// The sets of cells that tiles never leave, by their first cell.
    pub orbits: Vec<CellSet>,
    /// For each cell of the blank, whether a solvable board is an odd permutation of the goal.
    /// `None` if the moves can give either. Without a blank, there is one element.
    pub parities: Option<Vec<bool>>,
}

impl Invariants {
    pub(crate) fn of(data: &PuzzleData, moves: &MoveSet) -> Self {
        Self { orbits: orbits(data), parities: parities(data, moves) }
    }

    pub fn orbit_of(&self, cell: usize) -> CellSet {
        self.orbits.iter().copied().find(|orbit| orbit.contains(cell)).unwrap_or_default()
    }
}

fn orbits(data: &PuzzleData) -> Vec<CellSet> {
    match data.blank_cell {
        Some(_) => vec![(0..data.cells.len()).collect()],
        None => data.cells.orbits(data.rules.iter().map(|rule| &rule.permutation)),
    }
}

fn parities(data: &PuzzleData, moves: &MoveSet) -> Option<Vec<bool>> {
    let Some((graph, home)) = moves.graph.as_ref().zip(data.blank_cell) else {
        let is_even =
            |rule: &Rule| !data.cells.is_odd_on((0..data.cells.len()).collect(), &rule.permutation);
        return data.rules.iter().all(is_even).then(|| vec![false]);
    };
    // To slide one tile is one swap, and takes the blank to the other colour of a chessboard.
    let walks = Orbit::of([home], usize::MAX, |&cell| graph.neighbours(cell));
    (0..data.cells.len()).map(|cell| Some(walks.distance(&cell)? % 2 == 1)).collect()
}
