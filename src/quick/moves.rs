//! A puzzle's moves as a beam makes them: on [`BytePositions`], with a hash of how those look.

use std::ops::Range;

use crate::compact::{BytePositions, Compact, renaming_of};
use crate::puzzle::{Face, Move};
use crate::search::Automaton;
use crate::simd::{LANE, Renaming, Simd, renaming};

pub(super) struct Moves {
    pub pieces: usize,
    lanes: usize,
    renamings: Vec<Renaming>,
    pub undoings: Vec<Renaming>,
    /// For each move, the cells that it changes.
    pub supports: Vec<u64>,
    most_shifted: usize,
    pub cell_of: Renaming,
    blank: Option<usize>,
    /// By the blank's cell, the moves that can be made; and those that lead there.
    legal: Vec<Range<usize>>,
    incoming: Vec<Vec<usize>>,
    /// For each move, and each next one, whether the two do what fewer could not. A beam may have
    /// dropped any board, so it keeps both orders of moves that commute.
    pub may_follow: Vec<[bool; 256]>,
    /// For each piece and sticker, the moves that it would need on its own. A blank needs none.
    pub alone: Vec<[u8; 256]>,
    /// For each piece, a random number for each way that it can look.
    keys: Vec<[u64; 256]>,
}

impl Moves {
    pub fn new(puzzle: &Compact) -> Self {
        let cells = &puzzle.data().cells;
        let moves = puzzle.move_set();
        let tiles = puzzle.tile_set();
        let blank_after = |step: usize| moves.blank_cells(Move::numbered(step))[1] as u8;
        let renamings = puzzle.renamings().to_vec();
        let mut may_follow = vec![[false; 256]; moves.len()];
        for (first, allowed) in Automaton::new(puzzle, &renamings, 0, true).pairs() {
            allowed.for_each(|next| may_follow[first][next] = true);
        }
        let keys = |&face: &Face| {
            let key = |sticker: u8| {
                let look = u64::from(tiles.tile(face).face(cells.twist_of(sticker.into())));
                fastrand::Rng::with_seed(look << 8 | cells.cell_of(sticker.into()) as u64).u64(..)
            };
            std::array::from_fn(|sticker| {
                if sticker < cells.sticker_count() { key(sticker as u8) } else { 0 }
            })
        };
        let every_cell = 0..cells.len() as u8;
        Self {
            pieces: cells.len(),
            lanes: cells.sticker_count().div_ceil(LANE),
            renamings,
            undoings: moves.all().map(|step| renaming_of(moves.effect(step).sources())).collect(),
            supports: puzzle.changed_cells(),
            most_shifted: puzzle.move_set().most_shifted(),
            cell_of: renaming(
                (0..cells.sticker_count() as u8).map(|sticker| cells.cell_of(sticker.into()) as u8),
            ),
            blank: puzzle.data().blank_cell,
            legal: every_cell.clone().map(|cell| moves.legal(cell.into())).collect(),
            incoming: every_cell
                .map(|cell| (0..moves.len()).filter(|&step| blank_after(step) == cell).collect())
                .collect(),
            may_follow,
            alone: (0..cells.len())
                .map(|piece| renaming_of(&crate::puzzle::distances_alone(puzzle, piece)))
                .collect(),
            keys: tiles.goal.faces[..cells.len()].iter().map(keys).collect(),
        }
    }

    pub fn bytes_held(&self) -> u64 {
        let of_moves = 2 * size_of_val(&self.renamings[..]) + size_of_val(&self.may_follow[..]);
        (of_moves + size_of_val(&self.alone[..]) + size_of_val(&self.keys[..])) as u64
    }

    #[inline(always)]
    fn blank_cell(&self, positions: &BytePositions) -> usize {
        self.blank.map_or(0, |blank| positions[blank].into())
    }

    #[inline(always)]
    pub fn legal(&self, positions: &BytePositions) -> Range<usize> {
        self.legal[self.blank_cell(positions)].clone()
    }

    /// The most moves that any board has.
    pub fn degree(&self) -> usize {
        self.legal.iter().map(Range::len).max().unwrap_or(0)
    }

    #[inline(always)]
    pub fn incoming(&self, positions: &BytePositions) -> &[usize] {
        &self.incoming[self.blank_cell(positions)]
    }

    #[inline(always)]
    pub fn after(&self, simd: impl Simd, positions: &BytePositions, step: usize) -> BytePositions {
        simd.rename(&self.renamings[step], self.lanes, positions, self.pieces)
    }

    #[inline(always)]
    pub fn before(&self, simd: impl Simd, positions: &BytePositions, step: usize) -> BytePositions {
        simd.rename(&self.undoings[step], self.lanes, positions, self.pieces)
    }

    /// A lower bound: the pieces' own distances, shared among the most that one move shifts.
    pub fn at_least(&self, positions: &BytePositions) -> usize {
        let own = self
            .alone
            .iter()
            .zip(positions)
            .map(|(distances, &sticker)| usize::from(distances[usize::from(sticker)]));
        own.sum::<usize>().div_ceil(self.most_shifted)
    }

    /// It is the same for all positions that look alike.
    #[inline(always)]
    pub fn hash(&self, positions: &BytePositions) -> u64 {
        self.keys
            .iter()
            .zip(positions)
            .fold(0, |hash, (keys, &sticker)| hash ^ keys[usize::from(sticker)])
    }
}
