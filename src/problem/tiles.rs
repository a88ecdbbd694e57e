//! Any [`Puzzle`] as a [`Problem`].

use std::ops::ControlFlow;
use std::sync::Arc;

use indexmap::IndexMap;

use super::heuristics::{Estimator, Heuristic};
use super::{Problem, Report, Search, Statistics};
use crate::bits::position_of;
use crate::error::Error;
use crate::notation::Notation;
use crate::puzzle::{Board, Move, Pose, Puzzle};
use crate::simd::portable::Portable;
use crate::simd::{LANE, Lane, Simd};

/// A [`Puzzle`] and a board to start from.
///
/// A sliding puzzle has a move for each tile, in order, which is legal when that tile can slide.
#[derive(Clone, Debug)]
pub struct TilePuzzle {
    puzzle: Puzzle,
    start: Board,
    names: Vec<String>,
    meaning: Meaning,
    estimator: Option<Arc<Estimator>>,
}

/// How to find the puzzle's move for one of the problem's.
#[derive(Clone, Debug)]
enum Meaning {
    /// The moves are the puzzle's own.
    Turns,
    /// Each move is a direction and a number of tiles: for each cell of the blank, the slide.
    Directions(Vec<Vec<Option<Move>>>),
    /// Each move is a tile. The blank is the first tile, and has no move.
    Tiles,
}

impl TilePuzzle {
    /// The problem of solving `start`, with moves named as in [`Notation::Name`].
    pub fn new(puzzle: Puzzle, start: Board) -> Self {
        let (names, meaning) = if !puzzle.slides() {
            (puzzle.rules().iter().map(|rule| rule.name.clone()).collect(), Meaning::Turns)
        } else if puzzle.names_moves_by_tile() {
            (puzzle.tile_set().labels[1..].to_vec(), Meaning::Tiles)
        } else {
            let goal = puzzle.goal();
            let mut by_name = IndexMap::new();
            for step in puzzle.moves() {
                let name = puzzle.move_name(&goal, step, Notation::Name).into_owned();
                let by_blank = by_name.entry(name).or_insert_with(|| vec![None; puzzle.cells()]);
                by_blank[puzzle.move_set().blank_cells(step)[0]] = Some(step);
            }
            let (names, slides) = by_name.into_iter().unzip();
            (names, Meaning::Directions(slides))
        };
        Self { puzzle, start, names, meaning, estimator: None }
    }

    /// Gives it an [`estimate`](Problem::estimate), which is never too high. Without one it is 0.
    pub fn guided_by(self, heuristic: Heuristic) -> Result<Self, Error> {
        Ok(Self { estimator: Some(Arc::new(Estimator::new(&self.puzzle, heuristic)?)), ..self })
    }

    /// The puzzle.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The puzzle's move that one of the problem's moves stands for on this board, if it is legal.
    #[inline]
    pub fn puzzle_move(&self, board: &Board, step: usize) -> Option<Move> {
        self.move_on(|pose| board.cell_of(pose), step)
    }

    #[inline(always)]
    fn move_on(&self, cell_of: impl Fn(Pose) -> usize, step: usize) -> Option<Move> {
        let blank = || self.puzzle.tile_set().blank.map_or(0, &cell_of);
        match &self.meaning {
            _ if step >= self.names.len() => None,
            Meaning::Turns => Some(Move::numbered(step)),
            Meaning::Directions(slides) => slides[step][blank()],
            Meaning::Tiles => {
                let graph = self.puzzle.move_set().graph.as_ref()?;
                graph.slide_between(blank(), cell_of(step as Pose + 1))
            }
        }
    }
}

impl Problem for TilePuzzle {
    type State = Board;

    fn start(&self) -> Board {
        self.start.clone()
    }

    fn moves(&self) -> Vec<String> {
        self.names.clone()
    }

    #[inline]
    fn apply(&self, board: &Board, step: usize) -> Option<Board> {
        self.puzzle.apply(board, self.puzzle_move(board, step)?)
    }

    #[inline]
    fn is_solved(&self, board: &Board) -> bool {
        self.puzzle.is_solved(board)
    }

    fn estimate(&self, board: &Board) -> u64 {
        self.estimator
            .as_ref()
            .filter(|_| self.puzzle.owns(board))
            .map_or(0, |estimator| estimator.estimate(board))
    }

    fn searched(
        &self,
        search: &Search,
        from: &Board,
        observer: &mut dyn FnMut(Statistics) -> ControlFlow<()>,
    ) -> Option<Report> {
        let puzzle = &self.puzzle;
        let is_narrow = puzzle.cells() <= LANE && !puzzle.data().cells.have_twists();
        if !is_narrow || !puzzle.has_one_ending() || !puzzle.owns(from) {
            return None;
        }
        let sources = |step: Move| {
            let effect = puzzle.move_set().effect(step);
            std::array::from_fn(|cell| {
                effect.sources().get(cell).map_or(cell, |&source| source.into()) as u8
            })
        };
        let narrow = Narrow {
            whole: self,
            goal: packed(&puzzle.goal()),
            sources: puzzle.moves().map(sources).collect(),
        };
        Some(search.explore(&narrow, &packed(from), observer))
    }
}

/// The same problem on boards of up to 16 cells, in a quarter of the memory.
struct Narrow<'a> {
    whole: &'a TilePuzzle,
    goal: Packed,
    sources: Vec<Lane>,
}

type Packed = [u64; 2];

fn packed(board: &Board) -> Packed {
    bytemuck::cast::<Lane, _>(std::array::from_fn(|cell| board.poses[cell] as u8))
}

impl Problem for Narrow<'_> {
    type State = Packed;

    fn start(&self) -> Packed {
        packed(&self.whole.start)
    }

    fn moves(&self) -> Vec<String> {
        self.whole.moves()
    }

    #[inline(always)]
    fn apply(&self, board: &Packed, step: usize) -> Option<Packed> {
        let poses: Lane = bytemuck::cast(*board);
        Some(bytemuck::cast(Portable.pick(
            &poses,
            &self.sources
                [self.whole.move_on(|pose| position_of(&poses, pose as u8), step)?.index()],
        )))
    }

    #[inline]
    fn is_solved(&self, board: &Packed) -> bool {
        *board == self.goal
    }

    fn estimate(&self, packed: &Packed) -> u64 {
        let mut board = self.whole.puzzle.goal();
        for (pose, &byte) in
            board.poses[..self.whole.puzzle.cells()].iter_mut().zip(bytemuck::bytes_of(packed))
        {
            *pose = byte.into();
        }
        self.whole.estimate(&board)
    }
}
