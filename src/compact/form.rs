//! A puzzle in bytes.

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::Arc;

use super::restriction::Restriction;
use crate::bits::{bits_of, set_of};
use crate::error::Error;
use crate::group::{Permutation, Positions, Sticker};
use crate::puzzle::{Board, Puzzle, SMALL_CELLS, Symmetry};
use crate::simd::{LANE, Renaming, renaming};

/// A set of this many cells fits a `u64`, and a byte for each fits a cache line.
pub(crate) const COMPACT_CELLS: usize = SMALL_CELLS;

/// For each piece, the sticker that it is on. Bytes past the last piece mean nothing.
pub(crate) type BytePositions = [u8; COMPACT_CELLS];

/// A puzzle whose cells, stickers and moves can each be numbered by a byte. It is cheap to clone,
/// and it dereferences to that small puzzle.
#[derive(Clone, Debug)]
pub(crate) struct Compact(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    puzzle: Puzzle,
    restriction: Option<Restriction>,
    orbits: Vec<u64>,
    renamings: Vec<Renaming>,
}

impl Deref for Compact {
    type Target = Puzzle;

    #[inline(always)]
    fn deref(&self) -> &Puzzle {
        &self.0.puzzle
    }
}

impl Compact {
    /// The puzzle itself if it is small, or else the part of it that its goal sees, if that is small.
    pub fn of(puzzle: &Puzzle) -> Option<Self> {
        Self::exactly(puzzle).or_else(|| {
            let restriction = Restriction::of(puzzle)?;
            Some(Self::compile(restriction.small.clone(), Some(restriction)))
        })
    }

    /// The puzzle itself, if it is small.
    pub fn exactly(puzzle: &Puzzle) -> Option<Self> {
        puzzle.move_set().is_small().then(|| Self::compile(puzzle.clone(), None))
    }

    fn compile(puzzle: Puzzle, restriction: Option<Restriction>) -> Self {
        let orbits = puzzle.invariants().orbits.iter().map(|orbit| set_of(orbit.iter())).collect();
        let renamings =
            puzzle.moves().map(|step| destinations(&puzzle.move_set().effect(step))).collect();
        Self(Arc::new(Contents { puzzle, restriction, orbits, renamings }))
    }

    /// The puzzle that it was made from. Boards come and go as that puzzle's.
    pub fn source(&self) -> &Puzzle {
        self.0.restriction.as_ref().map_or(self, |restriction| &restriction.large)
    }

    /// Whether it is only a part of its source.
    pub fn is_restricted(&self) -> bool {
        self.0.restriction.is_some()
    }

    /// The source's cell for one of its own.
    pub fn source_cell(&self, cell: usize) -> usize {
        self.0.restriction.as_ref().map_or(cell, |restriction| restriction.cells[cell])
    }

    /// A board of the source as one of its own, unless what is left out shows that it has no solution.
    #[inline]
    pub fn project<'a>(&self, board: &'a Board) -> Option<Cow<'a, Board>> {
        self.0
            .restriction
            .as_ref()
            .map_or(Some(Cow::Borrowed(board)), |own| own.project(board).map(Cow::Owned))
    }

    /// For each move, the sticker that it takes each sticker to.
    #[inline(always)]
    pub fn renamings(&self) -> &[Renaming] {
        &self.0.renamings
    }

    /// The lanes of a vector that its stickers fill.
    pub fn lanes(&self) -> usize {
        self.data().cells.sticker_count().div_ceil(LANE)
    }

    /// The sets of cells that tiles never leave, by their first cell.
    pub fn orbits(&self) -> &[u64] {
        &self.0.orbits
    }

    pub fn orbit_of(&self, cell: usize) -> u64 {
        self.orbits().iter().copied().find(|orbit| orbit >> cell & 1 == 1).unwrap_or(0)
    }

    /// The blank as a set of pieces, which is empty if there is none.
    pub fn blank(&self) -> u64 {
        self.data().blank_cell.map_or(0, |cell| 1 << cell)
    }

    /// For each move, the cells that it changes.
    pub fn changed_cells(&self) -> Vec<u64> {
        self.moves().map(|step| set_of(self.move_set().support(step).iter())).collect()
    }

    /// The positions of the goal.
    pub fn home(&self) -> BytePositions {
        bytes_of(&self.goal_positions())
    }

    /// Where a board of the source has each piece, unless a glance shows that the board has no solution.
    pub fn locate(&self, board: &Board) -> Option<BytePositions> {
        self.positions(&*self.project(board)?).ok().map(|positions| bytes_of(&positions))
    }

    /// The reverse of [`locate`](Self::locate).
    pub fn board_at(&self, positions: &BytePositions) -> Board {
        self.embed(self.board_with(&self.widened(positions)))
    }

    /// The source's board for one of this puzzle's own.
    pub fn embed(&self, board: Board) -> Board {
        self.0.restriction.iter().fold(board, |board, restriction| restriction.embed(&board))
    }

    /// The same positions, as the puzzle's own methods take them.
    pub fn widened(&self, positions: &BytePositions) -> Positions {
        positions[..self.cells()].iter().map(|&sticker| Sticker::from(sticker)).collect()
    }

    /// The cells to which a symmetry takes these.
    pub fn image(&self, symmetry: &Symmetry, cells: u64) -> u64 {
        set_of(bits_of(cells).map(|cell| symmetry.cell(&self.data().cells, cell)))
    }

    /// [`Symmetry::conjugate_piece`], in bytes.
    pub fn conjugate_piece(&self, symmetry: &Symmetry, piece: usize) -> (usize, Renaming) {
        let (other, stickers) = symmetry.conjugate_piece(self.data(), piece);
        (other, renaming_of(&stickers))
    }
}

/// The renaming that begins with these stickers of a compact puzzle.
pub(crate) fn renaming_of(stickers: &[Sticker]) -> Renaming {
    renaming(stickers.iter().map(|&sticker| sticker as u8))
}

/// For each sticker of a compact puzzle, where a permutation takes its content.
pub(crate) fn destinations(effect: &Permutation) -> Renaming {
    renaming_of(effect.inverse().sources())
}

#[inline]
pub(crate) fn bytes_of(positions: &[Sticker]) -> BytePositions {
    let mut bytes = [0; COMPACT_CELLS];
    bytes.iter_mut().zip(positions).for_each(|(byte, &sticker)| *byte = sticker as u8);
    bytes
}

/// The error for a puzzle of which no tables can be made.
pub(crate) fn too_large_for_tables(puzzle: &Puzzle) -> Error {
    let message = format!(
        "{} is too large for these tables, which take up to {COMPACT_CELLS} pieces, 255 stickers and 255 moves; solve it without tables, or give it a goal that has ? for most of its pieces",
        puzzle.name()
    );
    Error::Limit { message }
}
