//! Which boards can be solved, and how many there are, with no table.

use std::fmt;

use super::board::Board;
use super::cells::MAX_CELLS;
use super::chain::Positions;
use super::data::Rule;
use super::model::Puzzle;
use super::permutation::{Permutation, is_odd};
use crate::bits::bits_of;
use crate::error::Error;
use crate::simd::{Renaming, renaming};

/// Why a board has no solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unsolvable {
    /// The moves reach only half of the boards, and this one is in the other half.
    Parity,
    /// A tile is on a cell from which no moves can bring it home.
    Stranded,
    /// A complete search found no way to the goal.
    Unreached,
    /// The pieces can be brought home, but not all the right way up.
    Twisted,
    /// The moves cannot put the pieces in this order.
    OutOfReach,
}

impl fmt::Display for Unsolvable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Parity => {
                "it has the wrong parity for the goal, as if two tiles were swapped, and no move \
                 changes that; the goal decides which half of the boards can be solved, so another \
                 goal would change the answer"
            }
            Self::Stranded => {
                "a tile is on a cell from which none of the moves lead to its cell in the goal"
            }
            Self::Unreached => "a complete search found no way to the goal",
            Self::Twisted => "a piece is twisted or flipped in a way that the moves cannot undo",
            Self::OutOfReach => "the moves cannot put the pieces in this order",
        })
    }
}

impl Puzzle {
    /// Why a board has no solution, or `None` if it has one. It needs no table.
    ///
    /// Where [`solvable_boards`](Self::solvable_boards) is unknown, deciding takes a backtracking
    /// search. This gives that a moment, and then `None`; an [`Oracle`](crate::Oracle) sees it through.
    ///
    /// ```
    /// use permtable::{Puzzle, Unsolvable};
    ///
    /// let fifteen = Puzzle::named("slide-4x4")?;
    /// let loyd = fifteen.parse_board("1 2 3 4 5 6 7 8 9 10 11 12 13 15 14 0")?;
    /// assert_eq!(fifteen.obstacle(&loyd), Some(Unsolvable::Parity));
    /// # Ok::<(), permtable::Error>(())
    /// ```
    pub fn obstacle(&self, board: &Board) -> Option<Unsolvable> {
        const MOST_STEPS: usize = 2000;
        let mut steps = 0..MOST_STEPS;
        self.decide(board, &mut || steps.next().map(drop).ok_or(Error::Cancelled)).unwrap_or(None)
    }

    /// Why a board has no solution, or `None` if it has one. `go_on` may end the work.
    pub(crate) fn decide(
        &self,
        board: &Board,
        go_on: &mut dyn FnMut() -> Result<(), Error>,
    ) -> Result<Option<Unsolvable>, Error> {
        let mut first_reason = None;
        for named in self.namings(board) {
            let Some(reason) = self.decide_as_named(&named, go_on)? else { return Ok(None) };
            first_reason.get_or_insert(reason);
        }
        Ok(first_reason)
    }

    /// The same, for a solution that ends on the goal itself, and in no other holding.
    pub(crate) fn decide_as_named(
        &self,
        board: &Board,
        go_on: &mut dyn FnMut() -> Result<(), Error>,
    ) -> Result<Option<Unsolvable>, Error> {
        let positions = match self.positions(board) {
            Ok(positions) => positions,
            Err(reason) => return Ok(Some(reason)),
        };
        let group = self.group();
        Ok(match group.allows(positions, self.blank_cell(board).unwrap_or(0)) {
            Err(true) => Some(Unsolvable::Twisted),
            Err(false) if self.has_an_odd_set(&positions) => Some(Unsolvable::Parity),
            Err(false) => Some(Unsolvable::OutOfReach),
            Ok(()) if group.boards.is_some() => None,
            Ok(()) => self
                .labelling(&self.with_blank_home(board), go_on)?
                .is_none()
                .then_some(Unsolvable::OutOfReach),
        })
    }

    /// The board after some moves that take any blank to its cell in the goal.
    pub(crate) fn with_blank_home(&self, board: &Board) -> Board {
        let path = &self.group().blank_paths[self.blank_cell(board).unwrap_or(0)];
        path.as_ref().map_or(*board, |path| self.permuted(board, &path.inverse()))
    }

    /// The exact number of solvable boards, in decimal. It is unknown only for some puzzles with
    /// repeated tiles or ignored twists.
    ///
    /// ```
    /// let cube = permtable::Puzzle::named("cube-3x3x3")?;
    /// assert_eq!(cube.solvable_boards().unwrap(), "43252003274489856000");
    /// # Ok::<(), permtable::Error>(())
    /// ```
    pub fn solvable_boards(&self) -> Option<String> {
        self.group().boards.as_ref().map(ToString::to_string)
    }

    /// Whether any of its boards is likely to be solved perfectly in a second or two.
    pub(crate) fn has_few_boards(&self) -> bool {
        self.group().few_boards().is_some_and(|boards| boards <= 1 << 50)
    }

    /// Uniformly random solvable boards, without end. The same seed gives the same boards.
    pub fn random_boards(&self, seed: u64) -> impl Iterator<Item = Board> + use<> {
        let puzzle = self.clone();
        let mut random = fastrand::Rng::with_seed(seed);
        std::iter::repeat_with(move || {
            let group = puzzle.group();
            let board = puzzle.board_with(&group.moves.random(&mut random));
            let blank_paths: Vec<_> = group.blank_paths.iter().flatten().collect();
            puzzle.permuted(&board, blank_paths[random.u64(..blank_paths.len() as u64) as usize])
        })
    }

    /// Where a board has each piece, unless a glance shows it unsolvable. Equal tiles are taken
    /// in reading order.
    pub(crate) fn positions(&self, board: &Board) -> Result<Positions, Unsolvable> {
        if !self.owns(board) {
            return Err(Unsolvable::Stranded);
        }
        let tiles = self.tile_set();
        let cells = &self.data().cells;
        let mut positions = [0; MAX_CELLS];
        let mut unplaced = u64::MAX;
        let mut are_distinct = true;
        for &orbit in &self.invariants().orbits {
            for cell in bits_of(orbit) {
                let face = board.faces[cell];
                let homes = tiles.tile(face).homes & orbit;
                let piece = bits_of(homes & unplaced).next().ok_or(Unsolvable::Stranded)?;
                positions[piece] = cells.sticker(cell, tiles.twist(face));
                unplaced ^= 1 << piece;
                are_distinct &= homes.is_power_of_two();
            }
        }
        let is_odd = || {
            is_odd(positions[..cells.len()].iter().map(|&position| cells.cell_of(position) as u8))
        };
        match &self.invariants().parities {
            Some(odd) if are_distinct && odd[self.blank_cell(board).unwrap_or(0)] != is_odd() => {
                Err(Unsolvable::Parity)
            }
            _ => Ok(positions),
        }
    }

    pub(crate) fn goal_positions(&self) -> Positions {
        self.data().goal_positions()
    }

    /// For each move, what it does to [`Positions`]: the sticker that it takes each one to.
    pub(crate) fn renamings(&self) -> impl Iterator<Item = Renaming> {
        self.rules()
            .iter()
            .map(|rule| renaming(rule.permutation.inverse().sources().iter().copied()))
    }

    /// The function that takes each sticker of the goal to where these positions have it.
    pub(crate) fn element(&self, positions: &Positions) -> Permutation {
        let cells = &self.data().cells;
        let goal = self.goal_positions();
        let mut images = vec![0; cells.sticker_count()];
        for (piece, &ways) in cells.twists().iter().enumerate() {
            for by in 0..ways.into() {
                images[usize::from(cells.turned(goal[piece], by))] =
                    cells.turned(positions[piece], by);
            }
        }
        Permutation::from_sources(&images).expect("each piece is on a cell of its own")
    }

    /// The reverse of [`positions`](Self::positions).
    pub(crate) fn board_with(&self, positions: &Positions) -> Board {
        let tiles = self.tile_set();
        let cells = &self.data().cells;
        let mut board = self.goal();
        for (&face, &position) in tiles.goal.faces.iter().zip(&positions[..cells.len()]) {
            board.faces[cells.cell_of(position)] = tiles.tile(face).face(cells.twist_of(position));
        }
        board
    }

    /// Whether some set of distinct pieces is in an odd order, though every move keeps it even.
    fn has_an_odd_set(&self, positions: &Positions) -> bool {
        self.sets_that_moves_make(false).any(|set| self.is_odd_in(set, |piece| positions[piece]))
    }

    /// Whether every solution has an odd number of moves, if that is the same for all.
    pub(crate) fn parity_of_solutions(&self, positions: &Positions) -> Option<bool> {
        self.sets_that_moves_make(true)
            .next()
            .map(|set| self.is_odd_in(set, |piece| positions[piece]))
    }

    /// Among the orbits and the whole board, those of distinct pieces on which every move is odd, or every move even.
    fn sets_that_moves_make(&self, odd: bool) -> impl Iterator<Item = u64> {
        let cells = &self.data().cells;
        let orbits = &self.invariants().orbits;
        let is_distinct = move |set: u64| {
            orbits.iter().all(|orbit| {
                self.tile_set().all.iter().all(|tile| (tile.homes & orbit & set).count_ones() < 2)
            })
        };
        orbits.iter().copied().chain([crate::bits::first(self.cells())]).filter(move |&set| {
            let agrees = |rule: &Rule| {
                self.is_odd_in(set, |cell| rule.permutation.source(cells.first_sticker(cell)))
                    == odd
            };
            !self.slides() && is_distinct(set) && self.rules().iter().all(agrees)
        })
    }

    fn is_odd_in(&self, set: u64, sticker_of: impl Fn(usize) -> u8) -> bool {
        is_odd(bits_of(set).map(|cell| self.data().cells.cell_of(sticker_of(cell)) as u8))
    }
}
