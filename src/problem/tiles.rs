//! Any [`Puzzle`] as a [`Problem`].

use std::ops::ControlFlow;
use std::sync::Arc;

use super::heuristics::{Estimator, Heuristic};
use super::{Problem, Report, Search, Statistics};
use crate::error::Error;
use crate::group::MAX_CELLS;
use crate::notation::Notation;
use crate::puzzle::{Board, Move, Puzzle, Rule, position_of};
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
    /// For each move, the puzzle's move for each cell of the blank, or the one there is.
    Fixed(Vec<[Option<Move>; MAX_CELLS]>),
    /// Each move's tile, and the puzzle's move for each cell of the blank and of the tile.
    ByTile(Vec<u8>, Box<[[Option<Move>; MAX_CELLS]; MAX_CELLS]>),
}

impl TilePuzzle {
    /// The problem of solving `start`, with moves named as in [`Notation::Name`].
    pub fn new(puzzle: Puzzle, start: Board) -> Self {
        let goal = puzzle.goal();
        let rules = puzzle.moves().zip(puzzle.rules());
        let (names, meaning) = if puzzle.names_moves_by_tile() {
            let mut by_cells = Box::new([[None; MAX_CELLS]; MAX_CELLS]);
            for (step, rule) in rules {
                let pushed = rule.permutation.destination(rule.blank_cell);
                by_cells[usize::from(rule.blank_cell)][usize::from(pushed)] = Some(step);
            }
            // The blank is the first tile.
            let names = puzzle.tile_set().labels[1..].to_vec();
            let tiles = (1..puzzle.cells() as u8).collect();
            (names, Meaning::ByTile(tiles, by_cells))
        } else {
            let mut names = Vec::new();
            let mut by_blank = Vec::new();
            for (step, rule) in rules {
                let name = puzzle.move_name(&goal, step, Notation::Name).into_owned();
                let at = names.iter().position(|known| *known == name).unwrap_or_else(|| {
                    names.push(name);
                    by_blank.push([None; MAX_CELLS]);
                    names.len() - 1
                });
                by_blank[at][usize::from(rule.blank_cell)] = Some(step);
            }
            (names, Meaning::Fixed(by_blank))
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
        self.move_on(&board.faces, step)
    }

    #[inline(always)]
    fn move_on<const N: usize>(&self, faces: &[u8; N], step: usize) -> Option<Move> {
        let blank = self.puzzle.tile_set().blank.map_or(0, |blank| position_of(faces, blank));
        match &self.meaning {
            Meaning::Fixed(by_blank) => by_blank.get(step)?[blank],
            Meaning::ByTile(tiles, by_cells) => {
                by_cells[blank][position_of(faces, *tiles.get(step)?)]
            }
        }
    }
}

impl Problem for TilePuzzle {
    type State = Board;

    fn start(&self) -> Board {
        self.start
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
    ) -> Report {
        let puzzle = &self.puzzle;
        let is_narrow = puzzle.cells() <= LANE && !puzzle.data().cells.have_twists();
        if !is_narrow || !puzzle.has_one_ending() || !puzzle.owns(from) {
            return search.explore(self, from, observer);
        }
        let sources = |rule: &Rule| {
            std::array::from_fn(|cell| {
                rule.permutation.sources().get(cell).copied().unwrap_or(cell as u8)
            })
        };
        let narrow = Narrow {
            whole: self,
            goal: packed(&puzzle.goal()),
            sources: puzzle.rules().iter().map(sources).collect(),
        };
        search.explore(&narrow, &packed(from), observer)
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
    bytemuck::pod_read_unaligned(&board.faces[..LANE])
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
        let faces: Lane = bytemuck::cast(*board);
        Some(bytemuck::cast(
            Portable.pick(&faces, &self.sources[self.whole.move_on(&faces, step)?.index()]),
        ))
    }

    #[inline]
    fn is_solved(&self, board: &Packed) -> bool {
        *board == self.goal
    }

    fn estimate(&self, packed: &Packed) -> u64 {
        let mut board = self.whole.puzzle.goal();
        board.faces[..LANE].copy_from_slice(bytemuck::bytes_of(packed));
        self.whole.estimate(&board)
    }
}
