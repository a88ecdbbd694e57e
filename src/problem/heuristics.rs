//! Estimates of a board's distance that are never too high.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::error::Error;
use crate::group::Sticker;
use crate::puzzle::{Board, Puzzle, distances_alone, with_goal};
use crate::table::Table;

/// A way to estimate the moves that a board still needs.
///
/// Where one move can shift several tiles, a count is divided by the most that it can shift. So
/// each is admissible in any puzzle, and is the textbook's in a sliding one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Heuristic {
    /// The tiles that are not as the goal has them. The blank is no tile.
    Misplaced,
    /// The moves that each tile would need on its own, added up.
    Manhattan,
    /// Manhattan, and two more for each tile that must leave its own row or column to let others
    /// pass. It is for sliding puzzles whose tiles all differ.
    Conflict,
    /// The true distance.
    Table(Arc<Table>),
}

#[derive(Debug)]
pub(super) struct Estimator {
    puzzle: Puzzle,
    heuristic: Heuristic,
    /// For each of the puzzle's endings, by cell and pose: what that tile adds to the count.
    counts: Vec<Vec<Vec<u16>>>,
    most_shifted: u64,
}

impl Estimator {
    pub fn new(puzzle: &Puzzle, heuristic: Heuristic) -> Result<Self, Error> {
        match &heuristic {
            Heuristic::Conflict if !puzzle.names_moves_by_tile() => {
                return Err(Error::definition(
                    "conflict is for sliding puzzles whose tiles all differ; choose manhattan",
                ));
            }
            Heuristic::Table(table) if table.puzzle() != puzzle => {
                return Err(Error::definition(format!("the table is that of {}", table.puzzle())));
            }
            Heuristic::Table(_) if !puzzle.has_one_ending() => {
                return Err(Error::definition(
                    "these moves can turn the whole puzzle, and a table has only the distances to one way of holding it; choose manhattan",
                ));
            }
            // An estimate cannot fail, so damage must show now.
            Heuristic::Table(table) => table.check_pages()?,
            _ => {}
        }
        let counts_to = |ending| Ok(counts(&with_goal(puzzle, ending)?, &heuristic));
        let counts = puzzle.endings().iter().map(counts_to).collect::<Result<_, Error>>()?;
        let most_shifted = puzzle.move_set().most_shifted() as u64;
        Ok(Self { puzzle: puzzle.clone(), heuristic, counts, most_shifted })
    }

    pub fn estimate(&self, board: &Board) -> u64 {
        let in_the_way = match &self.heuristic {
            Heuristic::Table(table) => {
                return table.distance(board).ok().flatten().unwrap_or(0) as u64;
            }
            Heuristic::Conflict => self.in_the_way(board),
            _ => 0,
        };
        let to_ending = |counts: &Vec<Vec<u16>>| {
            let counts = counts.iter().zip(&board.poses);
            let counts = counts.map(|(counts, &pose)| u64::from(counts[usize::from(pose)]));
            let (sum, most) =
                counts.fold((0, 0), |(sum, most), count| (sum + count, count.max(most)));
            (sum + 2 * in_the_way).div_ceil(self.most_shifted).max(most)
        };
        self.counts.iter().map(to_ending).min().unwrap_or(0)
    }

    /// In each line, the tiles that belong to it, less the most of them that are in the right order.
    fn in_the_way(&self, board: &Board) -> u64 {
        let tiles = self.puzzle.tile_set();
        let columns = self.puzzle.rows()[0];
        let rows = self.puzzle.rows().len();
        let line = |first: usize, stride: usize, length: usize| {
            let mut ends = SmallVec::<[usize; 16]>::from_elem(0, length);
            let mut longest = 0;
            let mut members = 0;
            let cells = || (first..).step_by(stride).take(length);
            for pose in
                cells().map(|cell| board.poses[cell]).filter(|&pose| Some(pose) != tiles.blank)
            {
                let home = tiles.tile(pose).homes.first().unwrap_or(0);
                if cells().any(|cell| cell == home) {
                    let extended = ends[..longest].partition_point(|&end| end < home);
                    ends[extended] = home;
                    longest = longest.max(extended + 1);
                    members += 1;
                }
            }
            (members - longest) as u64
        };
        (0..rows)
            .map(|row| line(row * columns, 1, columns))
            .chain((0..columns).map(|column| line(column, columns, rows)))
            .sum()
    }
}

/// By cell and pose: what that tile adds to the count of the moves to this puzzle's own goal.
fn counts(puzzle: &Puzzle, heuristic: &Heuristic) -> Vec<Vec<u16>> {
    let cells = &puzzle.data().cells;
    let tiles = puzzle.tile_set();
    let mut counts = vec![vec![0; tiles.poses.len()]; puzzle.cells()];
    for tile in tiles.all.iter().filter(|tile| Some(tile.first_pose) != tiles.blank) {
        let look = |sticker: Sticker| (cells.cell_of(sticker), tile.pose(cells.twist_of(sticker)));
        let piece = tile.homes.first().unwrap_or(0);
        let steps = distances_alone(puzzle, piece);
        // A pose that stands for several twists takes the least of theirs.
        let mut stickers: Vec<Sticker> = cells.stickers().collect();
        stickers.sort_by_key(|&sticker| std::cmp::Reverse(steps[usize::from(sticker)]));
        for sticker in stickers {
            let (cell, pose) = look(sticker);
            let steps = steps[usize::from(sticker)];
            let is_stranded = steps == 0 && !puzzle.looks_home(piece, sticker);
            counts[cell][usize::from(pose)] = match heuristic {
                // The least count over all endings must come from one that can be reached.
                _ if is_stranded && !puzzle.has_one_ending() => u16::MAX,
                Heuristic::Misplaced => steps.min(1),
                _ => steps,
            };
        }
    }
    counts
}
