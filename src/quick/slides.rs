//! Scores a sliding puzzle by each tile's distance from home, and the tiles in each other's way.
//!
//! With plain Manhattan distances a beam leaves a few tiles far behind, and fetches them at great
//! cost. So a far tile counts for more than its distance, as does one that is far from the blank's home.

use crate::bits::{bits_of, set_of};
use crate::compact::{BytePositions, COMPACT_CELLS, Compact};

/// What one step of a tile counts. The weights are those that did best on random 7x7 boards.
const STEP: usize = 8;
const SQUARED_STEP: usize = 8;
const CONFLICT: i32 = 44;

/// A row or a column. A tile that has no one home belongs to none.
type Line = Option<u8>;

pub(super) struct Slides {
    /// For each piece and cell, what the piece counts there.
    terms: Vec<[i32; COMPACT_CELLS]>,
    /// For each cell, its row and its column.
    lines: Vec<[u8; 2]>,
    /// For each piece, those of its home.
    homes: [[Line; 2]; COMPACT_CELLS],
    /// For each cell, the other cells of its row and of its column.
    others: Vec<[u64; 2]>,
}

impl Slides {
    pub fn new(puzzle: &Compact) -> Self {
        let cells = puzzle.cells();
        let width = puzzle.rows()[0];
        let tiles = puzzle.tile_set();
        let blank = puzzle.data().blank_cell.unwrap_or(0);
        let lines =
            Vec::from_iter((0..cells).map(|cell| [(cell / width) as u8, (cell % width) as u8]));
        let apart = |a: usize, b: usize| {
            [0, 1].map(|axis| usize::from(lines[a][axis].abs_diff(lines[b][axis])))
        };
        let span = 2 * (width + cells / width);
        let term = |home: usize, cell: usize| {
            let steps: usize = apart(home, cell)
                .iter()
                .map(|steps| STEP * steps + SQUARED_STEP * steps * steps)
                .sum();
            (steps + steps * apart(home, blank).iter().sum::<usize>() / span) as i32
        };
        let homes_of = |piece: usize| {
            if piece < cells && piece != blank {
                set_of(tiles.tile(tiles.goal.faces[piece]).homes.iter())
            } else {
                0
            }
        };
        let terms = |piece| {
            std::array::from_fn(|cell| {
                bits_of(homes_of(piece)).map(|home| term(home, cell % cells)).min().unwrap_or(0)
            })
        };
        let others = |cell: usize| {
            [0, 1].map(|axis| {
                set_of(
                    (0..cells)
                        .filter(|&other| other != cell && lines[other][axis] == lines[cell][axis]),
                )
            })
        };
        Self {
            terms: (0..cells).map(terms).collect(),
            homes: std::array::from_fn(|piece| {
                if homes_of(piece).is_power_of_two() { lines[piece].map(Some) } else { [None; 2] }
            }),
            others: (0..cells).map(others).collect(),
            lines,
        }
    }

    /// The tiles that this one would have to pass in its own row or column, if it were on `cell`.
    #[inline(always)]
    fn conflicts(
        &self,
        piece_on: &[u8; COMPACT_CELLS],
        piece: usize,
        cell: usize,
        axis: usize,
    ) -> i32 {
        let line = Some(self.lines[cell][axis]);
        if self.homes[piece][axis] != line {
            return 0;
        }
        let is_in_the_way = |other_cell: usize| {
            let other = usize::from(piece_on[other_cell]) % COMPACT_CELLS;
            i32::from((self.homes[other][axis] == line) & ((other < piece) != (other_cell < cell)))
        };
        bits_of(self.others[cell][axis]).map(is_in_the_way).sum()
    }

    pub fn score(&self, piece_on: &[u8; COMPACT_CELLS]) -> i32 {
        let own = |cell: usize| {
            let piece = usize::from(piece_on[cell]);
            // Both tiles of a conflict count it.
            let conflicts =
                self.conflicts(piece_on, piece, cell, 0) + self.conflicts(piece_on, piece, cell, 1);
            self.terms[piece][cell] + CONFLICT / 2 * conflicts
        };
        (0..self.terms.len()).map(own).sum()
    }

    #[inline(always)]
    pub fn change(
        &self,
        piece_on: &[u8; COMPACT_CELLS],
        child: &BytePositions,
        support: u64,
    ) -> i32 {
        let mut change = 0;
        for from in bits_of(support) {
            let piece = usize::from(piece_on[from]) % COMPACT_CELLS;
            let to = usize::from(child[piece]) % COMPACT_CELLS;
            // Along the line that it slides in, a tile passes no other.
            let axis = usize::from(self.lines[from][0] == self.lines[to][0]);
            let conflicts = self.conflicts(piece_on, piece, to, axis)
                - self.conflicts(piece_on, piece, from, axis);
            change += self.terms[piece][to] - self.terms[piece][from] + CONFLICT * conflicts;
        }
        change
    }
}
