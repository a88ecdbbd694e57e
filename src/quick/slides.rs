//! Scores a sliding puzzle by how far its tiles are from home, and by how they lie among each other.
//!
//! With plain Manhattan distances a beam leaves a few tiles far behind, and fetches them at great
//! cost. So a tile counts by the squares of its distances, and for more if its home is far from the
//! blank's, where the solution must end. Two more terms see what distances cannot: tiles that must
//! pass each other in a row or a column, and neighbours that do not lie as they do in the goal.

use crate::group::Sticker;
use crate::puzzle::{Move, Puzzle};
use crate::wide::Mover;

// The weights were fitted on random boards of `slide-10x10`.
const SQUARE: usize = 32;
/// Added to [`SQUARE`] in proportion to the distance between the tile's home and the blank's.
const REMOTE_SQUARE: usize = 16;
const CONFLICT: i32 = 208;
const STRAIN: i32 = 40;
/// Neighbours that belong far apart are no harder to part than those that belong near each other.
const MOST_STRAIN: i32 = 2;

/// A row and a column.
type Point = [i16; 2];
/// The home of the blank, and of a tile that has several. It is in no row and no column.
const NOWHERE: Point = [-1; 2];

pub(super) struct Slides {
    /// The numbers of rows and of columns.
    size: Point,
    /// By piece and then by cell, what the piece's distance from home counts there.
    distances: Vec<i32>,
    cells: Vec<Point>,
    /// For each piece.
    homes: Vec<Point>,
}

impl Slides {
    /// `None` unless tiles slide.
    pub fn of(puzzle: &Puzzle) -> Option<Self> {
        let blank = puzzle.data().blank_cell?;
        let (count, rows, columns) = (puzzle.cells(), puzzle.rows().len(), puzzle.rows()[0]);
        let tiles = puzzle.tile_set();
        let cells = Vec::from_iter(
            (0..count).map(|cell| [cell / columns, cell % columns].map(|at| at as i16)),
        );
        let apart = |a: usize, b: usize| {
            [0, 1].map(|axis| usize::from(cells[a][axis].abs_diff(cells[b][axis])))
        };
        let weighted = |home: usize, cell: usize| {
            let remoteness: usize = apart(home, blank).iter().sum();
            let squares: usize = apart(home, cell).iter().map(|distance| distance.pow(2)).sum();
            (squares * (SQUARE + REMOTE_SQUARE * remoteness / (rows + columns))) as i32
        };
        let (mut distances, mut homes) = (Vec::new(), Vec::new());
        for (piece, &point) in cells.iter().enumerate() {
            let own = Some(tiles.tile(tiles.goal.poses[piece]).homes).filter(|_| piece != blank);
            let own = own.unwrap_or_default();
            let nearest = |cell: usize| match own.contains(cell) {
                true => 0,
                false => own.iter().map(|home| weighted(home, cell)).min().unwrap_or(0),
            };
            distances.extend((0..count).map(nearest));
            homes.push(if own.len() == 1 { point } else { NOWHERE });
        }
        Some(Self { size: [rows as i16, columns as i16], distances, cells, homes })
    }

    #[inline(always)]
    fn distance(&self, piece: Sticker, cell: usize) -> i32 {
        self.distances[usize::from(piece) * self.cells.len() + cell]
    }

    /// The tiles that this one would have to pass in its own row or column, if it were on `cell`.
    #[inline(always)]
    fn conflicts(&self, contents: &[Sticker], piece: Sticker, cell: usize, axis: usize) -> i32 {
        let line = self.cells[cell][axis];
        if self.homes[usize::from(piece)][axis] != line {
            return 0;
        }
        let (rows, columns) = (self.size[0] as usize, self.size[1] as usize);
        let (first, stride, count) = match axis {
            0 => (line as usize * columns, 1, columns),
            _ => (line as usize, columns, rows),
        };
        let is_in_the_way = |other_cell: usize| {
            let other = contents[other_cell];
            let shares_the_line =
                (self.homes[usize::from(other)][axis] == line) & (other_cell != cell);
            i32::from(shares_the_line & ((other < piece) != (other_cell < cell)))
        };
        (0..count).map(|at| is_in_the_way(first + at * stride)).sum()
    }

    /// How far the tile at an offset from `cell` is from where the goal has it, as seen from this
    /// piece on `cell`.
    #[inline(always)]
    fn strain(&self, contents: &[Sticker], piece: Sticker, cell: usize, offset: Point) -> i32 {
        let [row, column] = [self.cells[cell][0] + offset[0], self.cells[cell][1] + offset[1]];
        if !(0..self.size[0]).contains(&row) || !(0..self.size[1]).contains(&column) {
            return 0;
        }
        let other = contents[(row * self.size[1] + column) as usize];
        let (own, other) = (self.homes[usize::from(piece)], self.homes[usize::from(other)]);
        let error = |axis: usize| i32::from(other[axis] - own[axis] - offset[axis]).abs();
        i32::from((own != NOWHERE) & (other != NOWHERE)) * (error(0) + error(1)).min(MOST_STRAIN)
    }

    pub fn score(&self, contents: &[Sticker]) -> i32 {
        let own = |(cell, &piece): (usize, &Sticker)| {
            let conflicts = [0, 1].map(|axis| self.conflicts(contents, piece, cell, axis));
            let strains = [[0, 1], [1, 0]].map(|offset| self.strain(contents, piece, cell, offset));
            // Both tiles of a conflict count it.
            self.distance(piece, cell)
                + CONFLICT / 2 * (conflicts[0] + conflicts[1])
                + STRAIN * (strains[0] + strains[1])
        };
        contents.iter().enumerate().map(own).sum()
    }

    /// What a move adds to the score.
    #[inline]
    pub fn change(&self, mover: &Mover, contents: &[Sticker], step: Move) -> i32 {
        let moves = mover.puzzle.move_set();
        let [old_blank, new_blank] = moves.blank_cells(step);
        let mut change = 0;
        moves.each_change(step, |slid| {
            let (piece, from, to) = (contents[slid.source()], slid.source(), slid.cell());
            if from == old_blank {
                return;
            }
            let (start, end) = (self.cells[from], self.cells[to]);
            let (down, right) = (end[0] - start[0], end[1] - start[1]);
            // Along the line that it slides in, a tile passes no other.
            let axis = usize::from(down == 0);
            let own = |cell: usize| {
                let beside = self.strain(contents, piece, cell, [right, down])
                    + self.strain(contents, piece, cell, [-right, -down]);
                self.distance(piece, cell)
                    + CONFLICT * self.conflicts(contents, piece, cell, axis)
                    + STRAIN * beside
            };
            change += own(to) - own(from);
            // The tiles of one push stay together. The first meets a tile, and the last leaves one.
            if to == old_blank {
                change += STRAIN * self.strain(contents, piece, to, [down, right]);
            }
            if from == new_blank {
                change -= STRAIN * self.strain(contents, piece, from, [-down, -right]);
            }
        });
        change
    }
}
