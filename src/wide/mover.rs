//! Makes moves on a board of any size, and keeps its hash, at the cost of the cells that change.
//!
//! A board is held here by its *contents*: for each cell, the piece that is on it and that piece's
//! twist, numbered as the sticker with that twist on the piece's home. A move reads and writes only
//! the cells that it changes. Equal tiles have different contents, but one hash.

use std::ops::Range;

use fastrand::Rng;

use crate::group::{Positions, Sticker};
use crate::puzzle::{Board, Change, Move, Pose, Puzzle};

/// Stands for how a board looks. Among a billion boards, the chance that two share one is below 10⁻¹⁸.
pub(crate) type Hash = u128;

pub(crate) struct Mover {
    pub puzzle: Puzzle,
    /// For each sticker: the first of its cell's, and their number.
    around: Vec<(Sticker, Sticker)>,
    /// A board's hash adds up a product for each cell: the cell's key, times the key of what it shows.
    cell_keys: Vec<Hash>,
    look_keys: Vec<Hash>,
}

impl Mover {
    pub fn new(puzzle: &Puzzle) -> Self {
        let (cells, tiles) = (&puzzle.data().cells, puzzle.tile_set());
        let mut random = Rng::with_seed(1);
        let mut keys = |count: usize| Vec::from_iter((0..count).map(|_| random.u128(..)));
        let pose_keys = keys(tiles.poses.len());
        let look_key = |content: Sticker| {
            let tile = tiles.tile(tiles.goal.poses[cells.cell_of(content)]);
            pose_keys[usize::from(tile.pose(cells.twist_of(content)))]
        };
        let around = |cell: usize| (cells.first_sticker(cell), cells.twists()[cell].into());
        Self {
            puzzle: puzzle.clone(),
            around: cells.stickers().map(|sticker| around(cells.cell_of(sticker))).collect(),
            cell_keys: keys(cells.len()),
            look_keys: cells.stickers().map(look_key).collect(),
        }
    }

    /// The number of cells, which is the length of a board's contents.
    #[inline]
    pub fn cells(&self) -> usize {
        self.cell_keys.len()
    }

    /// The contents of the board that has these positions. It also turns contents into positions.
    pub fn transposed(&self, positions: &[Sticker]) -> Positions {
        let cells = &self.puzzle.data().cells;
        let mut contents = Positions::from_elem(0, cells.len());
        for (piece, &sticker) in positions.iter().enumerate() {
            contents[cells.cell_of(sticker)] = self.sticker(piece, sticker);
        }
        contents
    }

    /// Contents that look as a board does, whether or not it can be solved. Equal tiles are one piece.
    pub fn contents_of(&self, board: &Board) -> Positions {
        let (cells, tiles) = (&self.puzzle.data().cells, self.puzzle.tile_set());
        let content = |&pose: &Pose| {
            cells.sticker(tiles.tile(pose).homes.first().unwrap_or(0), tiles.twist(pose))
        };
        board.poses[..self.cells()].iter().map(content).collect()
    }

    /// The sticker of a cell that has the twist of this content.
    #[inline(always)]
    pub fn sticker(&self, cell: usize, content: Sticker) -> Sticker {
        self.puzzle.data().cells.first_sticker(cell) + content - self.around[usize::from(content)].0
    }

    /// The cell of the blank, or 0 if there is none.
    pub fn blank_cell(&self, contents: &[Sticker]) -> usize {
        let cell_of = |blank: usize| contents.iter().position(|&piece| usize::from(piece) == blank);
        self.puzzle.data().blank_cell.and_then(cell_of).unwrap_or(0)
    }

    /// The numbers of the moves that can be made with the blank on this cell.
    #[inline]
    pub fn legal(&self, blank_cell: usize) -> Range<usize> {
        self.puzzle.move_set().legal(blank_cell)
    }

    /// The same piece, twisted further.
    #[inline(always)]
    pub fn turned(&self, content: Sticker, turn: Sticker) -> Sticker {
        let (first, ways) = self.around[usize::from(content)];
        if content + turn < first + ways { content + turn } else { content + turn - ways }
    }

    /// Calls `visit` with each cell that a move changes, and that cell's new content.
    #[inline(always)]
    pub fn each_arrival(
        &self,
        contents: &[Sticker],
        step: Move,
        mut visit: impl FnMut(usize, Sticker),
    ) {
        self.puzzle.move_set().each_change(
            step,
            #[inline(always)]
            |change: Change| {
                let content = contents[change.source()];
                visit(
                    change.cell(),
                    if change.turn == 0 {
                        content
                    } else {
                        self.turned(content, change.turn.into())
                    },
                );
            },
        );
    }

    /// The same for a step away from the goal. A turn is undone, since it may have no inverse among
    /// the moves. A slide is made as it is, since the slide back is always a move.
    #[inline(always)]
    pub fn each_origin(
        &self,
        contents: &[Sticker],
        step: Move,
        mut visit: impl FnMut(usize, Sticker),
    ) {
        if self.puzzle.slides() {
            return self.each_arrival(contents, step, visit);
        }
        self.puzzle.move_set().each_change(step, |change| {
            let content = contents[change.cell()];
            let (_, ways) = self.around[usize::from(content)];
            visit(change.source(), self.turned(content, ways - Sticker::from(change.turn)));
        });
    }

    pub fn hash(&self, contents: &[Sticker]) -> Hash {
        let term = |(key, &content): (&Hash, &Sticker)| {
            key.wrapping_mul(self.look_keys[usize::from(content)])
        };
        self.cell_keys.iter().zip(contents).map(term).fold(0, Hash::wrapping_add)
    }

    /// The hash of a board after one of its cells has got a new content.
    #[inline(always)]
    pub fn rehashed(&self, hash: Hash, contents: &[Sticker], cell: usize, new: Sticker) -> Hash {
        let key = |content: Sticker| self.look_keys[usize::from(content)];
        let change = key(new).wrapping_sub(key(contents[cell]));
        hash.wrapping_add(self.cell_keys[cell].wrapping_mul(change))
    }

    /// The hash of the board that a move leads to.
    #[inline]
    pub fn hash_after(&self, contents: &[Sticker], mut hash: Hash, step: Move) -> Hash {
        self.each_arrival(contents, step, |cell, new| {
            hash = self.rehashed(hash, contents, cell, new);
        });
        hash
    }

    /// Writes the board that a move leads to.
    #[inline]
    pub fn write_after(&self, contents: &[Sticker], step: Move, after: &mut [Sticker]) {
        after.copy_from_slice(contents);
        self.each_arrival(contents, step, |cell, new| after[cell] = new);
    }
}
