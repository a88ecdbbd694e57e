//! Which stickers the goal tells apart.

use crate::group::Sticker;
use crate::puzzle::{Puzzle, sticker_colours};

#[derive(Clone)]
pub(super) struct Colouring {
    /// For each sticker, those of its orbit that look like it in the goal, itself included. Where no
    /// twist counts in a whole orbit, only each cell's first sticker is seen, and the others have none.
    alike: Vec<Vec<Sticker>>,
}

impl Colouring {
    pub fn of(puzzle: &Puzzle) -> Self {
        let cells = &puzzle.data().cells;
        let colours = sticker_colours(puzzle, &puzzle.goal());
        let flat = puzzle.group().flat;
        let is_seen = |&at: &Sticker| cells.twist_of(at) == 0 || !flat.contains(cells.cell_of(at));
        let alike = |own: Sticker| {
            let orbit = puzzle.invariants().orbit_of(cells.cell_of(own));
            let is_alike = |&other: &Sticker| {
                colours[usize::from(other)] == colours[usize::from(own)]
                    && orbit.contains(cells.cell_of(other))
                    && is_seen(&own)
            };
            cells.stickers().filter(is_seen).filter(is_alike).collect()
        };
        Self { alike: cells.stickers().map(alike).collect() }
    }

    pub fn alike(&self, sticker: Sticker) -> &[Sticker] {
        &self.alike[usize::from(sticker)]
    }

    /// Whether a board shows where this very sticker is.
    pub fn is_distinct(&self, sticker: Sticker) -> bool {
        self.alike(sticker).len() == 1
    }

    /// The stickers that have a twin.
    pub fn repeated(&self) -> impl Iterator<Item = Sticker> {
        (0..self.alike.len() as Sticker).filter(|&sticker| self.alike(sticker).len() > 1)
    }

    /// Whether each board is just one permutation.
    pub fn is_regular(&self) -> bool {
        self.repeated().next().is_none()
    }
}
