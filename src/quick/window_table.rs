//! The distances of a few pieces, indexed by the sticker of each.

use super::dense;
use crate::error::Error;
use crate::group::{CellSet, MAX_STICKERS, Sticker};
use crate::progress::Control;
use crate::puzzle::{Puzzle, Rule};

pub(super) const MOST_PIECES: usize = 4;
/// Tables by sticker have this length, and are read modulo it, so that the search checks no bounds.
const ROOM: usize = MAX_STICKERS.next_power_of_two();

/// The sticker of each piece. The slots past the last piece have digits of 0, whatever they hold.
type Stickers = [Sticker; MOST_PIECES];

pub(super) struct WindowTable {
    /// For each slot and sticker, what that adds to the number of an entry.
    digits: Box<[[u32; ROOM]; MOST_PIECES]>,
    pub distances: Vec<u8>,
}

/// The stickers that a piece can be on.
fn stickers_of(puzzle: &Puzzle, piece: usize) -> impl Iterator<Item = Sticker> {
    let cells = &puzzle.data().cells;
    let orbit = puzzle.invariants().orbit_of(piece);
    cells.stickers().filter(move |&sticker| orbit.contains(cells.cell_of(sticker)))
}

impl WindowTable {
    /// The number of entries that the table of these pieces has.
    pub fn entries(puzzle: &Puzzle, pieces: CellSet) -> u64 {
        pieces.iter().map(|piece| stickers_of(puzzle, piece).count() as u64).product()
    }

    /// A breadth-first search, backwards from every way for the pieces to look as the goal does.
    pub fn new(puzzle: &Puzzle, pieces: CellSet, control: Control) -> Result<Self, Error> {
        let mut digits = Box::new([[0; ROOM]; MOST_PIECES]);
        let mut entries = 1;
        for (digits, piece) in digits.iter_mut().zip(pieces.iter()) {
            let weight = std::mem::take(&mut entries);
            for sticker in stickers_of(puzzle, piece) {
                digits[usize::from(sticker)] = entries;
                entries += weight;
            }
        }
        let undoing = |rule: &Rule| -> [Sticker; ROOM] {
            let sources = rule.permutation.sources();
            std::array::from_fn(|sticker| sources.get(sticker).copied().unwrap_or(0))
        };
        let undoings = Vec::from_iter(puzzle.rules().iter().map(undoing));
        let entry_of = |stickers: &Stickers| {
            let digit = |slot: usize| digits[slot][usize::from(stickers[slot]) % ROOM];
            (0..MOST_PIECES).map(digit).sum::<u32>() as usize
        };
        let origins = |stickers: Stickers| {
            let before = move |undoing: &[Sticker; ROOM]| {
                std::array::from_fn(|slot| undoing[usize::from(stickers[slot]) % ROOM])
            };
            undoings.iter().map(before)
        };
        let distances =
            dense::distances(entries as usize, goals(puzzle, pieces), entry_of, origins, control)?;
        Ok(Self { digits, distances })
    }

    #[inline(always)]
    pub fn digit(&self, slot: usize, sticker: Sticker) -> u32 {
        self.digits[slot][usize::from(sticker)]
    }
}

/// Every way for some pieces to look as the goal does.
fn goals(puzzle: &Puzzle, pieces: CellSet) -> Vec<Stickers> {
    let cells = &puzzle.data().cells;
    let place = |goals: Vec<Stickers>, (slot, piece): (usize, usize)| {
        let homes = Vec::from_iter(
            stickers_of(puzzle, piece).filter(|&sticker| puzzle.looks_home(piece, sticker)),
        );
        let mut placed = Vec::new();
        for mut goal in goals {
            for &home in &homes {
                goal[slot] = home;
                let is_free =
                    goal[..slot].iter().all(|&other| cells.cell_of(other) != cells.cell_of(home));
                placed.extend(is_free.then_some(goal));
            }
        }
        placed
    };
    pieces.iter().enumerate().fold(vec![[0; MOST_PIECES]], place)
}
