//! A puzzle that is ready to be played.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::board::{Board, Move};
use super::data::{Metric, PuzzleData, Rule};
use super::extras::Extras;
use super::group::{Group, without_twists};
use super::invariants::Invariants;
use super::move_set::{Change, MoveSet};
use super::structure::Structure;
use super::symmetry::Symmetry;
use super::tiles::Tiles;
use crate::error::BoardError;
use crate::group::{Permutation, Sticker};

/// A permutation puzzle of up to 500 cells. It is cheap to clone.
///
/// ```
/// use permtable::{Notation, Puzzle};
///
/// let puzzle = Puzzle::named("shift-2x5")?;
/// let board = puzzle.parse_board("16340 / 52789")?;
/// let moves = puzzle.parse_moves(&board, "4 1", Notation::Name)?;
/// let end = moves.iter().try_fold(board, |board, &step| puzzle.apply(&board, step));
/// assert_eq!(end, Some(puzzle.goal()));
/// # Ok::<(), permtable::Error>(())
/// ```
#[derive(Clone)]
pub struct Puzzle(Arc<Contents>);

struct Contents {
    structure: Structure,
    extras: Extras,
    /// Worked out when first needed: a lookup in a table should not wait for it.
    group: OnceLock<Group>,
    symmetries: OnceLock<Vec<Symmetry>>,
    /// Whether it is the built-in puzzle of its name.
    is_usual: OnceLock<bool>,
    holdings: OnceLock<Vec<Holding>>,
    endings: OnceLock<Vec<Board>>,
    whole: OnceLock<Puzzle>,
}

/// One way to hold a puzzle.
pub(crate) struct Holding {
    /// The fewest rotations that lead to it.
    pub names: Vec<String>,
    pub rotation: Permutation,
}

/// Puzzles are equal if they have the same table.
impl PartialEq for Puzzle {
    fn eq(&self, other: &Self) -> bool {
        self.data() == other.data()
    }
}

impl Eq for Puzzle {}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Puzzle").field(self.data()).finish()
    }
}

impl Puzzle {
    /// The one way in: whatever the parts' source, the rest of the crate can rely on them.
    pub(crate) fn from_data(data: PuzzleData, extras: Extras) -> Result<Self, String> {
        Ok(Self(Arc::new(Contents {
            structure: Structure::of(data)?,
            extras,
            symmetries: OnceLock::new(),
            group: OnceLock::new(),
            is_usual: OnceLock::new(),
            holdings: OnceLock::new(),
            endings: OnceLock::new(),
            whole: OnceLock::new(),
        })))
    }

    #[inline(always)]
    pub(crate) fn data(&self) -> &PuzzleData {
        &self.0.structure.data
    }

    #[inline(always)]
    pub(crate) fn move_set(&self) -> &MoveSet {
        &self.0.structure.moves
    }

    /// Its turns. A sliding puzzle has none.
    #[inline(always)]
    pub(crate) fn rules(&self) -> &[Rule] {
        &self.data().rules
    }

    pub(crate) fn known_to_be_usual(&self) -> &OnceLock<bool> {
        &self.0.is_usual
    }

    pub(super) fn known_holdings(&self) -> &OnceLock<Vec<Holding>> {
        &self.0.holdings
    }

    #[inline]
    pub(super) fn known_endings(&self) -> &OnceLock<Vec<Board>> {
        &self.0.endings
    }

    pub(super) fn known_whole(&self) -> &OnceLock<Self> {
        &self.0.whole
    }

    pub(crate) fn extras(&self) -> &Extras {
        &self.0.extras
    }

    #[inline(always)]
    pub(crate) fn tile_set(&self) -> &Tiles {
        &self.0.structure.tiles
    }

    pub(crate) fn invariants(&self) -> &Invariants {
        &self.0.structure.invariants
    }

    pub(crate) fn structure(&self) -> &Structure {
        &self.0.structure
    }

    pub(crate) fn group(&self) -> &Group {
        self.0.group.get_or_init(|| Group::of(self.structure()))
    }

    /// What some moves do, as an element of its group: without twists in the orbits where none count.
    pub(crate) fn without_unseen_twists(&self, effect: &Permutation) -> Permutation {
        match self.group().flat {
            flat if flat.is_empty() => effect.clone(),
            flat => without_twists(self.data(), effect, flat),
        }
    }

    /// A group of its symmetries, with the identity first.
    pub(crate) fn symmetries(&self) -> &[Symmetry] {
        self.0.symmetries.get_or_init(|| Symmetry::all(self.structure()))
    }

    /// Whether its boards are written as the stickers of its file, and not as its pieces.
    #[inline]
    pub fn lists_stickers(&self) -> bool {
        self.extras().sticker_list.is_some()
    }

    pub(crate) fn has_distinct_pieces(&self) -> bool {
        self.tile_set().all.len() == self.cells()
    }

    /// The puzzle's name, such as `shift-2x5`.
    pub fn name(&self) -> &str {
        &self.data().name
    }

    /// What was skipped in its file, for a user to be told.
    pub fn notes(&self) -> &[String] {
        &self.extras().notes
    }

    /// What counts as one move.
    pub fn metric(&self) -> Metric {
        self.data().metric
    }

    /// The number of cells in each row, from the top.
    pub fn rows(&self) -> &[usize] {
        &self.data().rows
    }

    /// The number of cells.
    #[inline]
    pub fn cells(&self) -> usize {
        self.data().goal.len()
    }

    /// For each cell, the number of ways that a piece can lie on it: 1 if it has no twists.
    pub fn orientations(&self) -> &[u8] {
        self.data().cells.twists()
    }

    /// Whether tiles slide into a blank.
    #[inline]
    pub fn slides(&self) -> bool {
        self.data().blank_cell.is_some()
    }

    /// Whether it is a sliding puzzle whose tiles all differ, so that a tile names a move.
    pub(crate) fn names_moves_by_tile(&self) -> bool {
        self.slides() && self.tile_set().labels.len() == self.cells()
    }

    /// The solved board.
    #[inline]
    pub fn goal(&self) -> Board {
        self.tile_set().goal.clone()
    }

    /// The names of a board's tiles, in reading order. A sliding puzzle's blank is `0`.
    pub fn tiles<'a>(&'a self, board: &'a Board) -> impl Iterator<Item = &'a str> {
        board.poses.iter().take(self.cells()).map(|&pose| self.tile_set().label(pose))
    }

    /// The twists of a board's tiles, in reading order. One that the goal ignores is 0.
    pub fn twists<'a>(&'a self, board: &'a Board) -> impl Iterator<Item = usize> + 'a {
        board.poses.iter().take(self.cells()).map(|&pose| self.tile_set().twist(pose))
    }

    /// The cell of the blank, counted from 0 in reading order, if this is a sliding puzzle.
    #[inline]
    pub fn blank_cell(&self, board: &Board) -> Option<usize> {
        self.tile_set().blank.map(|blank| board.cell_of(blank))
    }

    /// Every move. A sliding puzzle has separate moves for each cell of the blank.
    pub fn moves(&self) -> impl Iterator<Item = Move> + use<> {
        self.move_set().all()
    }

    /// What a move does: for each cell, the cell whose tile arrives there and the twist that it
    /// gains. `None` if the puzzle has no such move.
    ///
    /// ```
    /// let puzzle = permtable::Puzzle::named("lrx-3")?;
    /// let [left, right, _] = puzzle.moves().collect::<Vec<_>>()[..] else { unreachable!() };
    /// assert_eq!(puzzle.permutation(left), Some(vec![(1, 0), (2, 0), (0, 0)]));
    /// assert_eq!(puzzle.inverse(left), Some(right));
    /// # Ok::<(), permtable::Error>(())
    /// ```
    pub fn permutation(&self, step: Move) -> Option<Vec<(usize, usize)>> {
        let effect =
            (step.index() < self.move_set().len()).then(|| self.move_set().effect(step))?;
        let cells = self.data().cells.sources_and_turns(&effect);
        Some(cells.map(|(source, turn)| (source, turn.into())).collect())
    }

    /// The move that takes this one back, if there is one.
    pub fn inverse(&self, step: Move) -> Option<Move> {
        self.move_set().inverse(step)
    }

    /// Whether a piece on this sticker looks as the goal does there.
    pub(crate) fn looks_home(&self, piece: usize, sticker: Sticker) -> bool {
        let cells = &self.data().cells;
        let tiles = self.tile_set();
        tiles.tile(tiles.goal.poses[piece]).pose(cells.twist_of(sticker))
            == tiles.goal.poses[cells.cell_of(sticker)]
    }

    /// The board after a move, or `None` if the move cannot be made on this board.
    #[inline]
    pub fn apply(&self, board: &Board, step: Move) -> Option<Board> {
        let moves = self.move_set();
        let has_the_blank = |blank| board.poses[moves.blank_cells(step)[0]] == blank;
        if step.index() >= moves.len()
            || !self.owns(board)
            || !self.tile_set().blank.is_none_or(has_the_blank)
        {
            return None;
        }
        let mut next = board.clone();
        moves.each_change(step, |change| self.carry(board, &mut next, change));
        Some(next)
    }

    /// The board after any permutation of its stickers that keeps pieces whole.
    pub(crate) fn permuted(&self, board: &Board, permutation: &Permutation) -> Board {
        let mut next = board.clone();
        for change in Change::all(&self.data().cells, permutation) {
            self.carry(board, &mut next, change);
        }
        next
    }

    #[inline(always)]
    fn carry(&self, before: &Board, after: &mut Board, change: Change) {
        let pose = before.poses[change.source()];
        after.poses[change.cell()] =
            if change.turn == 0 { pose } else { self.tile_set().turned(pose, change.turn.into()) };
    }

    /// The moves that can be made on a board, in order.
    pub(crate) fn legal_moves(&self, board: &Board) -> impl Iterator<Item = Move> + use<> {
        self.move_set().legal(self.blank_cell(board).unwrap_or(0)).map(Move::numbered)
    }

    /// The moves that can be made on a board, in order, each with the board it leads to.
    pub fn successors(&self, board: &Board) -> impl Iterator<Item = (Move, Board)> {
        let moves = self.owns(board).then(|| self.legal_moves(board));
        let board = board.clone();
        moves.into_iter().flatten().filter_map(move |step| Some((step, self.apply(&board, step)?)))
    }

    /// Whether the board holds the goal's tiles. One made by another puzzle may not.
    #[inline(always)]
    pub(crate) fn owns(&self, board: &Board) -> bool {
        board.fingerprint == self.tile_set().goal.fingerprint
    }

    #[inline(always)]
    pub(crate) fn require_own(&self, board: &Board) -> Result<(), BoardError> {
        if self.owns(board) {
            return Ok(());
        }
        Err(BoardError::Tiles { message: format!("the board is not one of {}", self.name()) })
    }
}
