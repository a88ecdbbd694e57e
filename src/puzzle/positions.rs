//! Between a board, which says what is on each cell, and positions, which say where each piece is.

use super::board::Board;
use super::model::Puzzle;
use super::unsolvable::Unsolvable;
use crate::bits::bits_of;
use crate::group::{MAX_CELLS, Permutation, Positions, is_odd};
use crate::simd::Renaming;

impl Puzzle {
    /// Where a board has each piece, unless a glance shows it unsolvable. Equal tiles are taken
    /// in reading order.
    pub(crate) fn positions(&self, board: &Board) -> Result<Positions, Unsolvable> {
        if !self.owns(board) {
            return Err(Unsolvable::Stranded);
        }
        let tiles = self.tile_set();
        let cells = &self.data().cells;
        let mut positions = [0; MAX_CELLS];
        let mut unplaced = u64::MAX;
        let mut are_distinct = true;
        for &orbit in &self.invariants().orbits {
            for cell in bits_of(orbit) {
                let face = board.faces[cell];
                let homes = tiles.tile(face).homes & orbit;
                let piece = bits_of(homes & unplaced).next().ok_or(Unsolvable::Stranded)?;
                positions[piece] = cells.sticker(cell, tiles.twist(face));
                unplaced ^= 1 << piece;
                are_distinct &= homes.is_power_of_two();
            }
        }
        let is_odd = || {
            is_odd(positions[..cells.len()].iter().map(|&position| cells.cell_of(position) as u8))
        };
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

    /// For each move, what it does to [`Positions`]: the sticker that it takes each one to.
    pub(crate) fn renamings(&self) -> impl Iterator<Item = Renaming> {
        self.rules().iter().map(|rule| rule.permutation.renaming())
    }

    /// The function that takes each sticker of the goal to where these positions have it.
    pub(crate) fn element(&self, positions: &Positions) -> Permutation {
        let cells = &self.data().cells;
        let goal = self.goal_positions();
        let mut images = vec![0; cells.sticker_count()];
        for (piece, &ways) in cells.twists().iter().enumerate() {
            for by in 0..ways.into() {
                images[usize::from(cells.turned(goal[piece], by))] =
                    cells.turned(positions[piece], by);
            }
        }
        Permutation::from_sources(&images).expect("each piece is on a cell of its own")
    }

    /// The reverse of [`positions`](Self::positions).
    pub(crate) fn board_with(&self, positions: &Positions) -> Board {
        let tiles = self.tile_set();
        let cells = &self.data().cells;
        let mut board = self.goal();
        for (&face, &position) in tiles.goal.faces.iter().zip(&positions[..cells.len()]) {
            board.faces[cells.cell_of(position)] = tiles.tile(face).face(cells.twist_of(position));
        }
        board
    }
}
