//! Between a board, which says what is on each cell, and positions, which say where each piece is.

use super::board::Board;
use super::model::Puzzle;
use super::unsolvable::Unsolvable;
use crate::group::{CellSet, Permutation, Positions, Sticker};

impl Puzzle {
    /// Where a board has each piece, unless a glance shows it unsolvable. Equal tiles are taken
    /// in reading order.
    pub(crate) fn positions(&self, board: &Board) -> Result<Positions, Unsolvable> {
        if !self.owns(board) {
            return Err(Unsolvable::Stranded);
        }
        let tiles = self.tile_set();
        let cells = &self.data().cells;
        let mut positions = Positions::from_elem(0, cells.len());
        let mut placed = CellSet::default();
        let mut are_distinct = true;
        for &orbit in &self.invariants().orbits {
            for cell in orbit.iter() {
                let pose = board.poses[cell];
                let homes = tiles.tile(pose).homes & orbit;
                let piece = (homes - placed).first().ok_or(Unsolvable::Stranded)?;
                positions[piece] = cells.sticker(cell, tiles.twist(pose));
                placed.insert(piece);
                are_distinct &= homes.len() == 1;
            }
        }
        let is_odd = || cells.is_odd(placed, |piece| positions[piece]);
        match &self.invariants().parities {
            Some(odd) if are_distinct && odd[self.blank_cell(board).unwrap_or(0)] != is_odd() => {
                Err(Unsolvable::Parity)
            }
            _ => Ok(positions),
        }
    }

    pub(crate) fn goal_positions(&self) -> Positions {
        self.data().goal_positions()
    }

    /// The function that takes each sticker of the goal to where these positions have it.
    pub(crate) fn element(&self, positions: &[Sticker]) -> Permutation {
        self.data().cells.element(&self.goal_positions(), positions)
    }

    /// The reverse of [`positions`](Self::positions).
    pub(crate) fn board_with(&self, positions: &[Sticker]) -> Board {
        let tiles = self.tile_set();
        let cells = &self.data().cells;
        let mut board = self.goal();
        for (&pose, &position) in tiles.goal.poses.iter().zip(positions) {
            board.poses[cells.cell_of(position)] = tiles.tile(pose).pose(cells.twist_of(position));
        }
        board
    }
}
