//! What no move can change, as far as a glance at the moves shows. It shrinks the index.

use super::data::PuzzleData;
use crate::group::{CellSet, MAX_CELLS, is_odd};

#[derive(Debug)]
pub(crate) struct Invariants {
    /// The sets of cells that tiles never leave, by their first cell.
    pub orbits: Vec<CellSet>,
    /// For each cell of the blank, whether a solvable board is an odd permutation of the goal.
    /// `None` if the moves can give either. Without a blank, only the first element counts.
    pub parities: Option<[bool; MAX_CELLS]>,
}

impl Invariants {
    pub(crate) fn of(data: &PuzzleData) -> Self {
        Self { orbits: orbits(data), parities: parities(data) }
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

fn parities(data: &PuzzleData) -> Option<[bool; MAX_CELLS]> {
    let ends: Vec<u8> = data.rules.iter().map(|rule| data.blank_after(rule)).collect();
    let mut odd = [None; MAX_CELLS];
    let mut waiting = vec![(data.blank_cell.unwrap_or(0), false)];
    while let Some((cell, parity)) = waiting.pop() {
        match odd[usize::from(cell)].replace(parity) {
            Some(known) if known == parity => continue,
            Some(_) => return None,
            None => {}
        }
        for (rule, _) in data.rules.iter().zip(&ends).filter(|&(_, &end)| end == cell) {
            let sources = data.cells.sources_and_turns(&rule.permutation).map(|(source, _)| source);
            waiting.push((rule.blank_cell, parity ^ is_odd(sources)));
        }
    }
    Some(odd.map(|odd| odd.unwrap_or(false)))
}
