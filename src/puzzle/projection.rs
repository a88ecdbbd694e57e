//! A projection forgets some of a board: it colours the pieces, and keeps or drops their twists.
//!
//! A goal with repeated tiles is one, and so is a pattern. A projected board is never farther from
//! its goal than the board is from its own, so its distance is a lower bound.

use super::model::Puzzle;
use crate::bits::bits_of;

/// Pieces that a projection does not tell apart. They share an orbit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Colour {
    /// A bit for each, by its cell in the goal.
    pub pieces: u64,
    /// The number of their twists that look different: 1 if twists are dropped.
    pub modulus: u8,
}

/// A piece that has none of these colours is forgotten altogether.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Projection {
    /// In the order in which the whole goal first shows their tiles.
    pub colours: Vec<Colour>,
}

impl Colour {
    pub fn size(self) -> usize {
        self.pieces.count_ones() as usize
    }
}

impl Projection {
    /// All that a puzzle's goal can see.
    pub fn of_goal(puzzle: &Puzzle) -> Self {
        let mut tiles: Vec<_> = puzzle.tile_set().all.iter().collect();
        tiles.sort_by_key(|tile| tile.homes.trailing_zeros());
        let orbits = &puzzle.invariants().orbits;
        let in_orbits = tiles.into_iter().flat_map(|tile| {
            orbits.iter().map(|orbit| Colour { pieces: tile.homes & orbit, modulus: tile.modulus })
        });
        Self { colours: in_orbits.filter(|colour| colour.pieces != 0).collect() }
    }

    /// Forgets all but these pieces. `None` if that would split a colour.
    pub fn keeping(&self, pieces: u64) -> Option<Self> {
        let colours = self.colours.iter().copied().filter(|colour| colour.pieces & pieces != 0);
        Some(Self { colours: colours.collect() }).filter(|kept| kept.pieces() == pieces)
    }

    /// The pieces that it does not forget.
    pub fn pieces(&self) -> u64 {
        self.colours.iter().fold(0, |all, colour| all | colour.pieces)
    }

    /// Whether it keeps all that `other` does.
    pub fn refines(&self, other: &Self) -> bool {
        let is_kept = |theirs: &Colour, piece: usize| {
            self.colours.iter().any(|ours| {
                ours.pieces >> piece & 1 == 1
                    && ours.pieces & !theirs.pieces == 0
                    && ours.modulus.is_multiple_of(theirs.modulus)
            })
        };
        other
            .colours
            .iter()
            .all(|theirs| bits_of(theirs.pieces).all(|piece| is_kept(theirs, piece)))
    }

    /// The colours of one orbit.
    pub fn within(&self, orbit: u64) -> impl Iterator<Item = Colour> {
        self.colours.iter().copied().filter(move |colour| colour.pieces & orbit != 0)
    }
}
