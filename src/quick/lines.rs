//! Solves a sliding puzzle as people do: the top row or the left column, and then the smaller puzzle
//! that is left. It takes about three times the fewest moves, and it cannot fail.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::error::Error;
use crate::group::CellSet;
use crate::progress::Control;
use crate::puzzle::{Board, Move, Puzzle, SlideGraph, positions_in_the_group};

/// To slide a tile one cell further, the blank must go round it: five moves in all.
const MOVES_A_STEP: usize = 5;

/// The cells of the blank and of up to three tiles. Spare places repeat a cell that does not exist.
type Cells = [usize; 4];

struct Solver<'a> {
    graph: &'a SlideGraph,
    columns: usize,
    /// For each cell, the cell on which its tile must end.
    bound_for: Vec<usize>,
    /// The cells that the blank has been on, with the one that it is on last.
    trail: Vec<usize>,
    /// The cells that are done, and that the blank must keep off.
    locked: CellSet,
}

/// A solution of a board of a sliding puzzle, if it has one.
pub(crate) fn solve_by_lines(
    puzzle: &Puzzle,
    board: &Board,
    control: Control,
) -> Result<Option<Vec<Move>>, Error> {
    let (Some(graph), Some(home), Some(blank)) =
        (&puzzle.move_set().graph, puzzle.data().blank_cell, puzzle.blank_cell(board))
    else {
        return Ok(None);
    };
    let trail = [vec![blank], graph.walk(blank, home)].concat();
    let with_blank_home = moves_along(graph, &trail);
    let board = puzzle.permuted(board, &puzzle.move_set().product(&with_blank_home));
    let Some(positions) = positions_in_the_group(puzzle, &board, &mut || control.go_on())? else {
        return Ok(None);
    };

    // The last cells to be solved are in the bottom right corner. So the target is the goal with
    // its blank walked there, and the solution ends with the walk back.
    let to_the_corner = [vec![home], graph.walk(home, puzzle.cells() - 1)].concat();
    let mut target = Vec::from_iter(0..puzzle.cells());
    to_the_corner.array_windows().for_each(|&[from, to]| target.swap(from, to));
    let mut bound_for = vec![0; puzzle.cells()];
    target
        .iter()
        .enumerate()
        .for_each(|(cell, &piece)| bound_for[usize::from(positions[piece])] = cell);

    let mut solver =
        Solver { graph, columns: puzzle.rows()[0], bound_for, trail, locked: CellSet::default() };
    let solved = solver.solve(puzzle.rows().len());
    to_the_corner.iter().rev().skip(1).for_each(|&cell| solver.slide_to(cell));
    Ok(solved.map(|()| moves_along(graph, &solver.trail)))
}

/// The fewest moves that take the blank through these cells: a straight run is one push, if that is a move.
fn moves_along(graph: &SlideGraph, mut trail: &[usize]) -> Vec<Move> {
    let mut moves = Vec::new();
    loop {
        let push = |tiles: usize| {
            let step = graph.slide_between(trail[0], *trail.get(tiles)?)?;
            (graph.slides()[step.index()].tiles() == tiles).then_some((tiles, step))
        };
        let Some((tiles, step)) = (1..).map_while(push).last() else { return moves };
        moves.push(step);
        trail = &trail[tiles..];
    }
}

impl Solver<'_> {
    fn blank(&self) -> usize {
        self.trail[self.trail.len() - 1]
    }

    fn slide_to(&mut self, cell: usize) {
        let blank = self.blank();
        self.bound_for.swap(blank, cell);
        if self.trail.iter().nth_back(1) == Some(&cell) {
            self.trail.pop();
        } else {
            self.trail.push(cell);
        }
    }

    fn solve(&mut self, rows: usize) -> Option<()> {
        let columns = self.columns;
        let (mut top, mut left) = (0, 0);
        // On a board of one line the tiles keep their order, and only the blank has to be moved.
        while rows.min(columns) > 1 && (rows - top).max(columns - left) > 2 {
            if rows - top >= columns - left {
                self.solve_line(
                    &Vec::from_iter((left..columns).map(|column| top * columns + column)),
                    columns,
                )?;
                top += 1;
            } else {
                self.solve_line(&Vec::from_iter((top..rows).map(|row| row * columns + left)), 1)?;
                left += 1;
            }
        }
        let corner = rows * columns - 1;
        if rows.min(columns) > 1 {
            self.bring(
                &[corner - columns - 1, corner - columns, corner - 1].map(|cell| (cell, cell)),
            )?;
        }
        self.graph.walk(self.blank(), corner).into_iter().for_each(|cell| self.slide_to(cell));
        Some(())
    }

    /// `inwards` is what is added to a cell of the line to give its neighbour in the next line.
    fn solve_line(&mut self, line: &[usize], inwards: usize) -> Option<()> {
        let (&last, others) = line.split_last()?;
        for &cell in others {
            self.bring(&[(cell, cell)])?;
            self.locked.insert(cell);
        }
        // The last cell is a dead end while its neighbour is locked. So its tile waits beside it,
        // and then the two tiles are brought in together.
        if self.bound_for[last] != last {
            let before = *others.last()?;
            self.bring(&[(last, last + inwards)])?;
            self.locked.remove(before);
            self.bring(&[(before, before), (last, last)])?;
            self.locked.insert(before);
        }
        self.locked.insert(last);
        Some(())
    }

    /// Brings each of a few tiles, named by the cell that it is bound for, to a cell. It is a
    /// best-first search of the cells of those tiles and the blank, with all other tiles alike.
    fn bring(&mut self, tiles: &[(usize, usize)]) -> Option<()> {
        let columns = self.columns;
        let apart = |a: usize, b: usize| {
            (a / columns).abs_diff(b / columns) + (a % columns).abs_diff(b % columns)
        };
        let estimate = |cells: &Cells| {
            let away = tiles.iter().zip(&cells[1..]).filter(|&(&(_, to), &cell)| cell != to);
            let steps: usize = away.clone().map(|(&(_, to), &cell)| apart(cell, to)).sum();
            MOVES_A_STEP * steps + away.map(|(_, &cell)| apart(cells[0], cell)).min().unwrap_or(0)
        };
        let mut start = [self.blank(), usize::MAX, usize::MAX, usize::MAX];
        for (cell, &(tile, _)) in start[1..].iter_mut().zip(tiles) {
            *cell = self.bound_for.iter().position(|&own| own == tile)?;
        }
        // For each state that has been met, the number of the one before it, and its depth.
        let mut met =
            IndexMap::<Cells, (usize, usize), FxBuildHasher>::from_iter([(start, (0, 0))]);
        let mut waiting = BinaryHeap::from([(Reverse(0), 0)]);
        let end = loop {
            let (_, number) = waiting.pop()?;
            let (&cells, &(_, depth)) = met.get_index(number)?;
            if estimate(&cells) == 0 {
                break number;
            }
            for to in self.graph.neighbours(cells[0]).filter(|&cell| !self.locked.contains(cell)) {
                let mut next = cells.map(|cell| if cell == to { cells[0] } else { cell });
                next[0] = to;
                if !met.contains_key(&next) {
                    waiting.push((Reverse(depth + 1 + estimate(&next)), met.len()));
                    met.insert(next, (number, depth + 1));
                }
            }
        };
        let backwards = std::iter::successors(Some(end), |&number| Some(met[number].0));
        for number in Vec::from_iter(backwards.take_while(|&number| number > 0)).into_iter().rev() {
            self.slide_to(met.get_index(number)?.0[0]);
        }
        Some(())
    }
}
