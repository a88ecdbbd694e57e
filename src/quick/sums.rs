//! Scores a board by the sum of the distances of many small patterns, each seen through windows.

use rayon::prelude::*;

use super::moves::Moves;
use super::windows::{self, Family, MOST_WINDOWS};
use crate::bits::bits_of;
use crate::compact::{BytePositions, COMPACT_CELLS, Compact};
use crate::error::Error;
use crate::memory;
use crate::progress::Control;
use crate::puzzle::Symmetry;

const WINDOW: usize = 4;
/// The edges of all tables together: about a tenth of a second's work.
const MOST_WORK: u64 = 120_000_000;
/// Few moves make little work of a large table, which must still fit the memory.
const MOST_ENTRIES: u64 = 32_000_000;
/// The entry twice over, and its stickers in a level of the search.
const BYTES_TO_BUILD_AN_ENTRY: u64 = 2 + WINDOW as u64;
const ENTRIES_A_CHECK: usize = 1 << 14;
const UNREACHED: u8 = u8::MAX;

/// For each sticker that a piece may be on, what that adds to the number of an entry.
type Offsets = [u32; 256];

pub(super) struct Sums {
    /// The tables of all families, one after another.
    distances: Vec<u8>,
    windows: Vec<Window>,
    /// For each piece, the windows that it is in.
    windows_of: [u128; COMPACT_CELLS],
    /// For each piece and sticker, what makes up for its being in more or fewer windows than others.
    balance: Vec<[i32; 256]>,
}

struct Window {
    pieces: [u8; WINDOW],
    offsets: [Offsets; WINDOW],
}

/// The values of a parent's windows, as far as its children have needed them.
pub(super) struct Known {
    values: [u8; MOST_WINDOWS],
    windows: u128,
}

impl Known {
    #[inline(always)]
    pub fn nothing() -> Self {
        Self { values: [0; MOST_WINDOWS], windows: 0 }
    }
}

impl Sums {
    pub fn new(puzzle: &Compact, moves: &Moves, control: Control) -> Result<Self, Error> {
        let symmetries = puzzle.symmetries().to_vec();
        control.go_on()?;
        let is_affordable = |families: &Vec<Family>| {
            let entries: u64 = families.iter().map(|family| entries(puzzle, family.pieces)).sum();
            entries <= MOST_ENTRIES
                && entries * moves.degree() as u64 <= MOST_WORK
                && memory::require("a beam", entries * BYTES_TO_BUILD_AN_ENTRY, None).is_ok()
        };
        let choose = |size| windows::choose(puzzle, moves, &symmetries, size);
        let families =
            (2..=WINDOW).rev().map(choose).find(is_affordable).unwrap_or_else(|| choose(1));
        let patterns =
            Vec::from_iter(families.iter().map(|family| Pattern::new(puzzle, family.pieces)));
        let tables: Vec<_> = patterns
            .par_iter()
            .map(|pattern| pattern.distances(moves, control))
            .collect::<Result<_, _>>()?;

        let mut guide = Self {
            distances: Vec::new(),
            windows: Vec::new(),
            windows_of: [0; COMPACT_CELLS],
            balance: Vec::new(),
        };
        for ((family, pattern), table) in families.iter().zip(&patterns).zip(tables) {
            for symmetry in &family.images {
                for piece in bits_of(puzzle.image(symmetry, family.pieces)) {
                    guide.windows_of[piece] |= 1 << guide.windows.len();
                }
                guide.windows.push(pattern.window(symmetry, guide.distances.len()));
            }
            guide.distances.extend(table);
        }
        let most =
            guide.windows_of.iter().map(|windows| windows.count_ones() as i32).max().unwrap_or(0);
        for (alone, windows) in moves.alone.iter().zip(guide.windows_of) {
            guide.balance.push(
                alone.map(|distance| (most - windows.count_ones() as i32) * i32::from(distance)),
            );
        }
        Ok(guide)
    }

    pub fn bytes_held(&self) -> u64 {
        (self.distances.capacity()
            + size_of_val(&self.windows[..])
            + size_of_val(&self.balance[..])) as u64
    }

    #[inline(always)]
    fn value(&self, window: usize, positions: &BytePositions) -> u8 {
        let Window { pieces, offsets } = &self.windows[window];
        let mut entry = 0;
        for slot in 0..WINDOW {
            entry +=
                offsets[slot][usize::from(positions[usize::from(pieces[slot]) % COMPACT_CELLS])];
        }
        self.distances[entry as usize]
    }

    /// The greatest distance of any window, which is a lower bound.
    pub fn farthest(&self, positions: &BytePositions) -> usize {
        (0..self.windows.len())
            .map(|window| self.value(window, positions).into())
            .max()
            .unwrap_or(0)
    }

    pub fn score(&self, positions: &BytePositions) -> i32 {
        let windows =
            (0..self.windows.len()).map(|window| i32::from(self.value(window, positions)));
        windows
            .chain(
                self.balance
                    .iter()
                    .zip(positions)
                    .map(|(terms, &sticker)| terms[usize::from(sticker)]),
            )
            .sum()
    }

    #[inline(always)]
    pub fn change(
        &self,
        parent: &BytePositions,
        piece_on: &[u8; COMPACT_CELLS],
        known: &mut Known,
        child: &BytePositions,
        support: u64,
    ) -> i32 {
        let mut change = 0;
        let mut changed = 0;
        for cell in bits_of(support) {
            let piece = usize::from(piece_on[cell]) % COMPACT_CELLS;
            let terms = &self.balance[piece];
            change += terms[usize::from(child[piece])] - terms[usize::from(parent[piece])];
            changed |= self.windows_of[piece];
        }
        let unknown = changed & !known.windows;
        known.windows |= changed;
        for first in [0, 64] {
            for window in bits_of((unknown >> first) as u64) {
                known.values[first + window] = self.value(first + window, parent);
            }
            for window in bits_of((changed >> first) as u64) {
                change += i32::from(self.value(first + window, child))
                    - i32::from(known.values[first + window]);
            }
        }
        change
    }
}

/// The size of the table of these pieces: the product of the stickers that each can be on.
fn entries(puzzle: &Compact, pieces: u64) -> u64 {
    let stickers = |piece: usize| {
        let cells = puzzle.orbit_of(piece).count_ones();
        u64::from(cells) * u64::from(puzzle.orientations()[piece])
    };
    bits_of(pieces).map(stickers).product()
}

/// A few pieces, numbered by the sticker of each. That wastes entries, and takes no ranking.
struct Pattern<'a> {
    puzzle: &'a Compact,
    pieces: Vec<usize>,
    offsets: [Offsets; WINDOW],
    entries: usize,
}

impl<'a> Pattern<'a> {
    fn new(puzzle: &'a Compact, pieces: u64) -> Self {
        let mut pattern = Self {
            puzzle,
            pieces: bits_of(pieces).collect(),
            offsets: [[0; 256]; WINDOW],
            entries: 1,
        };
        for (slot, piece) in bits_of(pieces).enumerate() {
            let stickers = pattern.stickers_of(piece);
            for (digit, &sticker) in stickers.iter().enumerate() {
                pattern.offsets[slot][usize::from(sticker)] = (digit * pattern.entries) as u32;
            }
            pattern.entries *= stickers.len();
        }
        pattern
    }

    /// Those that a piece can be on.
    fn stickers_of(&self, piece: usize) -> Vec<u8> {
        let cells = &self.puzzle.data().cells;
        let orbit = self.puzzle.orbit_of(piece);
        (0..cells.sticker_count() as u8)
            .filter(|&sticker| orbit >> cells.cell_of(sticker.into()) & 1 == 1)
            .collect()
    }

    /// Every way for its pieces to look as the goal does.
    fn goals(&self) -> Vec<[u8; WINDOW]> {
        let cells = &self.puzzle.data().cells;
        let puzzle = self.puzzle;
        let place = |goals: Vec<[u8; WINDOW]>, (slot, &piece): (usize, &usize)| {
            let homes = Vec::from_iter(
                self.stickers_of(piece)
                    .into_iter()
                    .filter(|&sticker| puzzle.looks_home(piece, sticker.into())),
            );
            let mut placed = Vec::new();
            for mut goal in goals {
                for &home in &homes {
                    goal[slot] = home;
                    placed.extend(
                        goal[..slot]
                            .iter()
                            .all(|&other| cells.cell_of(other.into()) != cells.cell_of(home.into()))
                            .then_some(goal),
                    );
                }
            }
            placed
        };
        self.pieces.iter().enumerate().fold(vec![[0; WINDOW]], place)
    }

    /// A breadth-first search, backwards from its goals.
    fn distances(&self, moves: &Moves, control: Control) -> Result<Vec<u8>, Error> {
        let mut distances = vec![UNREACHED; self.entries];
        let mut visit = |stickers: [u8; WINDOW], depth: u8, level: &mut Vec<_>| {
            let entry = (0..WINDOW)
                .fold(0, |entry, slot| entry + self.offsets[slot][usize::from(stickers[slot])]);
            if distances[entry as usize] == UNREACHED {
                distances[entry as usize] = depth;
                level.push(stickers);
            }
        };
        let mut level = Vec::new();
        self.goals().into_iter().for_each(|goal| visit(goal, 0, &mut level));
        for depth in 1..UNREACHED {
            if level.is_empty() {
                break;
            }
            for (done, [a, b, c, d]) in std::mem::take(&mut level).into_iter().enumerate() {
                if done.is_multiple_of(ENTRIES_A_CHECK) {
                    control.go_on()?;
                }
                for undoing in &moves.undoings {
                    let undo = |sticker: u8| undoing[usize::from(sticker)];
                    visit([undo(a), undo(b), undo(c), undo(d)], depth, &mut level);
                }
            }
        }
        Ok(distances)
    }

    /// Its image under a symmetry, with its table at `start`.
    fn window(&self, symmetry: &Symmetry, start: usize) -> Window {
        let mut window = Window { pieces: [0; WINDOW], offsets: [[0; 256]; WINDOW] };
        for (slot, &piece) in self.pieces.iter().enumerate() {
            let (other, seen) = self.puzzle.conjugate_piece(symmetry, piece);
            window.pieces[slot] = other as u8;
            for sticker in self.stickers_of(other).into_iter().map(usize::from) {
                window.offsets[slot][sticker] = self.offsets[slot][usize::from(seen[sticker])];
            }
        }
        window.offsets[0].iter_mut().for_each(|offset| *offset += start as u32);
        window
    }
}
