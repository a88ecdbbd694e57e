//! Which boards can be solved, and how many there are, with no table.

use super::board::Board;
use super::data::Rule;
use super::labelling::positions_in_the_group;
use super::model::Puzzle;
use super::relabel::relabelled;
use super::relabel::with_goal;
use super::unsolvable::Unsolvable;
use crate::error::Error;
use crate::group::{CellSet, Sticker};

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
        for ending in self.endings() {
            let reason = if *ending == self.goal() {
                self.decide_exactly(board, go_on)
            } else if let Some(renamed) = relabelled(self, board, ending) {
                self.decide_exactly(&renamed, go_on)
            } else {
                with_goal(self, ending)?.decide_exactly(board, go_on)
            };
            let Some(reason) = reason? else { return Ok(None) };
            first_reason.get_or_insert(reason);
        }
        Ok(first_reason)
    }

    /// The same, for a solution that ends on the goal itself, and in no other holding.
    pub(crate) fn decide_exactly(
        &self,
        board: &Board,
        go_on: &mut dyn FnMut() -> Result<(), Error>,
    ) -> Result<Option<Unsolvable>, Error> {
        let positions = match self.positions(board) {
            Ok(positions) => positions,
            Err(reason) => return Ok(Some(reason)),
        };
        let group = self.group();
        Ok(match group.allows(positions.clone(), self.blank_cell(board).unwrap_or(0)) {
            Err(Unsolvable::OutOfReach) if self.has_an_odd_set(&positions) => {
                Some(Unsolvable::Parity)
            }
            Err(reason) => Some(reason),
            Ok(()) if group.boards.is_some() => None,
            Ok(()) => positions_in_the_group(self, &self.with_blank_home(board), go_on)?
                .is_none()
                .then_some(Unsolvable::OutOfReach),
        })
    }

    /// The board after some moves that take any blank to its cell in the goal.
    pub(crate) fn with_blank_home(&self, board: &Board) -> Board {
        let path = &self.group().blank_paths[self.blank_cell(board).unwrap_or(0)];
        path.as_ref().map_or_else(|| board.clone(), |path| self.permuted(board, &path.inverse()))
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
            let board = puzzle.board_with(&group.random(&mut random));
            let blank_paths: Vec<_> = group.blank_paths.iter().flatten().collect();
            puzzle.permuted(&board, blank_paths[random.u64(..blank_paths.len() as u64) as usize])
        })
    }

    /// Whether some set of distinct pieces is in an odd order, though every move keeps it even.
    fn has_an_odd_set(&self, positions: &[Sticker]) -> bool {
        self.sets_that_moves_make(false)
            .any(|set| self.data().cells.is_odd(set, |piece| positions[piece]))
    }

    /// Whether every solution has an odd number of moves, if that is the same for all.
    pub(crate) fn parity_of_solutions(&self, positions: &[Sticker]) -> Option<bool> {
        self.sets_that_moves_make(true)
            .next()
            .map(|set| self.data().cells.is_odd(set, |piece| positions[piece]))
    }

    /// Among the orbits and the whole board, those of distinct pieces on which every move is odd, or every move even.
    fn sets_that_moves_make(&self, odd: bool) -> impl Iterator<Item = CellSet> {
        let cells = &self.data().cells;
        let orbits = &self.invariants().orbits;
        let is_distinct = move |set: CellSet| {
            orbits.iter().all(|orbit| {
                self.tile_set().all.iter().all(|tile| (tile.homes & *orbit & set).len() < 2)
            })
        };
        orbits.iter().copied().chain([(0..self.cells()).collect()]).filter(move |&set| {
            let agrees = |rule: &Rule| cells.is_odd_on(set, &rule.permutation) == odd;
            !self.slides() && is_distinct(set) && self.rules().iter().all(agrees)
        })
    }
}
