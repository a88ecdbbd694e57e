//! A goal that may be missed by some stickers, as Santa 2023's wildcards allow.

use crate::puzzle::{Board, Pose, Puzzle};

/// The steps that the list of endings may take. A longer list would be of little use to a search.
const MOST_STEPS: usize = 3_000_000;
/// The cells of all the endings together.
const MOST_CELLS: usize = 4_000_000;

pub(crate) struct Tolerance {
    /// By cell and then by pose, the stickers that are wrong. `None` if the pose can never be there.
    pub(super) wrong: Vec<Vec<Option<u16>>>,
    pub(super) wildcards: usize,
}

/// Changes the goal a cell at a time, in each way that keeps its tiles.
struct Listing<'a> {
    puzzle: &'a Puzzle,
    tolerance: &'a Tolerance,
    board: Board,
    /// For each tile, how many more of it the cells so far have than they do in the goal.
    surplus: Vec<i32>,
    found: Vec<Board>,
    steps: usize,
}

impl Tolerance {
    pub fn new(puzzle: &Puzzle, wildcards: usize) -> Self {
        Self { wrong: puzzle.wrong_stickers(), wildcards }
    }

    /// Whether no more of a board's stickers are wrong than it allows.
    pub fn admits(&self, board: &Board) -> bool {
        let wrong =
            |(of_cell, &pose): (&Vec<Option<u16>>, &Pose)| *of_cell.get(usize::from(pose))?;
        let mut counts = self.wrong.iter().zip(&board.poses).map(wrong);
        counts.try_fold(self.wildcards, |left, wrong| left.checked_sub(wrong?.into())).is_some()
    }

    /// Every board that it admits, solvable or not, unless there are too many.
    pub(super) fn endings(&self, puzzle: &Puzzle) -> Option<Vec<Board>> {
        let surplus = vec![0; puzzle.tile_set().all.len()];
        let (board, found) = (puzzle.goal(), Vec::new());
        let mut listing = Listing { puzzle, tolerance: self, board, surplus, found, steps: 0 };
        listing.change_from(0, self.wildcards)?;
        Some(listing.found)
    }
}

impl Listing<'_> {
    /// Lists the board, and each that differs from it by `left` stickers or fewer, from this cell on.
    fn change_from(&mut self, first: usize, left: usize) -> Option<()> {
        let tiles = self.puzzle.tile_set();
        self.steps += self.surplus.len();
        // Each tile too many must be made up for on some later cell, which is then wrong too.
        match self.surplus.iter().map(|&count| count.max(0) as usize).sum() {
            0 => self.found.push(self.board.clone()),
            owed if owed > left => return Some(()),
            _ => {}
        }
        if self.steps > MOST_STEPS || self.found.len() * self.puzzle.cells() > MOST_CELLS {
            return None;
        }
        for cell in (first..self.puzzle.cells()).filter(|_| left > 0) {
            let home = self.board.poses[cell];
            for (pose, &wrong) in (0..).zip(&self.tolerance.wrong[cell]) {
                self.steps += 1;
                let rest = wrong.and_then(|wrong| left.checked_sub(wrong.into()));
                let Some(rest) = rest.filter(|_| pose != home) else { continue };
                let [taken, put] = [home, pose].map(|pose| tiles.tile_number(pose));
                self.board.poses[cell] = pose;
                self.exchange(taken, put);
                self.change_from(cell + 1, rest)?;
                self.exchange(put, taken);
            }
            self.board.poses[cell] = home;
        }
        Some(())
    }

    fn exchange(&mut self, taken: usize, put: usize) {
        self.surplus[taken] -= 1;
        self.surplus[put] += 1;
    }
}
