//! A projection forgets some of a board: it colours the pieces, and keeps or drops their twists.
//!
//! A goal with repeated tiles is one, and so is a pattern. A projected board is never farther from
//! its goal than the board is from its own, so its distance is a lower bound.

use super::form::Compact;
use crate::bits::{bits_of, set_of};
use crate::group::Sticker;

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
    pub fn of_goal(puzzle: &Compact) -> Self {
        let mut tiles: Vec<_> = puzzle.tile_set().all.iter().collect();
        tiles.sort_by_key(|tile| tile.homes.first());
        let orbits = puzzle.orbits();
        let in_orbits = tiles.into_iter().flat_map(|tile| {
            orbits.iter().map(|orbit| Colour {
                pieces: set_of(tile.homes.iter()) & orbit,
                modulus: tile.modulus,
            })
        });
        Self { colours: in_orbits.filter(|colour| colour.pieces != 0).collect() }
    }

    /// That of a goal written as words, one for each cell: equal words are one colour, and `+?`
    /// drops a twist.
    pub fn of_words(puzzle: &Compact, goal: &str) -> Self {
        let words = Vec::from_iter(goal.split_whitespace().filter(|&word| word != "/"));
        let mut colours = Vec::new();
        for (cell, (word, &ways)) in words.iter().zip(puzzle.orientations()).enumerate() {
            let alike =
                set_of((0..words.len().min(puzzle.cells())).filter(|&other| words[other] == *word));
            let pieces = alike & puzzle.orbit_of(cell);
            if pieces.trailing_zeros() as usize == cell {
                colours
                    .push(Colour { pieces, modulus: if word.ends_with('?') { 1 } else { ways } });
            }
        }
        Self { colours }
    }

    /// For each sticker of the goal, a number for how it looks.
    pub fn looks(&self, puzzle: &Compact) -> Vec<u16> {
        let cells = &puzzle.data().cells;
        let look = |sticker: Sticker| {
            let own = (1u16..)
                .zip(&self.colours)
                .find(|(_, colour)| colour.pieces >> cells.cell_of(sticker) & 1 == 1);
            own.map_or(0, |(number, colour)| {
                number << 8 | (cells.twist_of(sticker) as u16 % u16::from(colour.modulus.max(1)))
            })
        };
        cells.stickers().map(look).collect()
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
