//! Recovers solutions: from a board, play the stored move until the goal.

use super::Table;
use crate::graph::{Graph, Places};
use crate::puzzle::{MAX_CELLS, Permutation};
use crate::simd::{Simd, with_simd};
use crate::{Board, BoardError, Error, Move};

/// Walks in step with each other, so that one's cache miss is hidden behind the others' work.
const WALKS: usize = 64;
const UNSOLVABLE: u32 = u32::MAX;

/// The solutions of many boards, from [`Table::solve_many`]. Use it again to save allocating.
#[derive(Clone, Debug, Default)]
pub struct Solutions {
    /// A row of `stride` moves for each board.
    moves: Vec<Move>,
    stride: usize,
    lengths: Vec<u32>,
}

impl Solutions {
    /// Each board's shortest solution, in order, or `None` if it has none.
    pub fn iter(&self) -> impl Iterator<Item = Option<&[Move]>> {
        let rows = self.moves.chunks(self.stride.max(1));
        rows.zip(&self.lengths).map(|(row, &length)| row.get(..length as usize))
    }
}

/// The graph's moves as tables that any entry can index, so that a step has nothing to check.
///
/// An entry that is no move leaves the board as it is, and such a walk never arrives.
struct Stepper {
    /// By the place of slot 0, then by the entry.
    moves: [[Move; 256]; MAX_CELLS],
    renamings: [Places; 256],
}

impl Stepper {
    fn new(graph: &Graph) -> Self {
        let standing_still = *Permutation::IDENTITY.sources();
        let mut stepper =
            Self { moves: [[Move(u8::MAX); 256]; MAX_CELLS], renamings: [standing_still; 256] };
        stepper.renamings[..graph.renamings.len()].copy_from_slice(&graph.renamings);
        for (place, moves) in (0..).zip(&mut stepper.moves) {
            let legal = graph.exits(&[place; MAX_CELLS]).moves();
            moves.iter_mut().zip(legal).for_each(|(step, number)| *step = Move(number as u8));
        }
        stepper
    }
}

impl Table {
    /// A shortest solution, or `None` if the board has none.
    pub fn solve(&self, board: &Board) -> Result<Option<Vec<Move>>, Error> {
        let mut moves = Vec::new();
        Ok(self.solve_into(board, &mut moves)?.is_some().then_some(moves))
    }

    /// [`solve`](Self::solve) into a buffer. It allocates nothing if the buffer has room for
    /// [`diameter`](Self::diameter) moves.
    pub fn solve_into<'a>(
        &self,
        board: &Board,
        moves: &'a mut Vec<Move>,
    ) -> Result<Option<&'a [Move]>, Error> {
        moves.clear();
        Ok(self.walk(board, |step| moves.push(step))?.map(|_| moves.as_slice()))
    }

    /// The length of a shortest solution, or `None` if the board has none.
    pub fn distance(&self, board: &Board) -> Result<Option<usize>, Error> {
        self.walk(board, |_| {})
    }

    /// Solves many boards, several times faster than one at a time, on this thread.
    ///
    /// ```
    /// use permtable::{Puzzle, Solutions, Table};
    ///
    /// let table = Table::build(&Puzzle::named("slide-2x3")?)?;
    /// let boards = [table.puzzle().parse_board("123405")?, table.puzzle().parse_board("123540")?];
    /// let mut solutions = Solutions::default();
    /// table.solve_many(&boards, &mut solutions)?;
    /// assert!(solutions.iter().map(|moves| moves.map(<[_]>::len)).eq([Some(1), None]));
    /// # Ok::<(), permtable::Error>(())
    /// ```
    pub fn solve_many(&self, boards: &[Board], solutions: &mut Solutions) -> Result<(), Error> {
        let stride = self.diameter() + 1;
        solutions.stride = stride;
        solutions.moves.resize(boards.len() * stride, Move(0));
        solutions.lengths.resize(boards.len(), 0);
        let stepper = Stepper::new(&self.header.graph);
        let outputs =
            solutions.moves.chunks_mut(WALKS * stride).zip(solutions.lengths.chunks_mut(WALKS));
        let solved =
            boards.chunks(WALKS).zip(outputs).try_for_each(|(boards, (moves, lengths))| {
                with_simd!(self.instructions, |simd| self
                    .walk_together(simd, &stepper, boards, moves, lengths))
            });
        solved.inspect_err(|_| solutions.lengths.clear())
    }

    #[inline(always)]
    fn require_own(&self, board: &Board) -> Result<(), Error> {
        if self.puzzle().owns(board) {
            return Ok(());
        }
        let message = format!("the board is not one of {}", self.puzzle().name());
        Err(BoardError::Tiles { message }.into())
    }

    fn walk(&self, board: &Board, mut visit: impl FnMut(Move)) -> Result<Option<usize>, Error> {
        let (graph, entries) = (&self.header.graph, self.entries());
        with_simd!(self.instructions, |simd| {
            self.require_own(board)?;
            let Ok(mut places) = graph.places(board) else { return Ok(None) };
            for length in 0..=self.diameter() {
                let rank = graph.index.rank(simd, &places);
                if rank == graph.goal_rank {
                    return Ok(Some(length));
                }
                let code = entries.get(rank)?;
                let Some(step) = graph.exits(&places).decode(code) else {
                    return self.dead_end(board, code, length).map(|()| None);
                };
                visit(step);
                places = graph.after(simd, &places, step.index());
            }
            Err(self.endless(board))
        })
    }

    /// Walks go on past the goal until all have been there: that is cheaper than dropping them.
    #[inline(always)]
    fn walk_together(
        &self,
        simd: impl Simd,
        stepper: &Stepper,
        boards: &[Board],
        moves: &mut [Move],
        lengths: &mut [u32],
    ) -> Result<(), Error> {
        let (graph, entries, stride) = (&self.header.graph, self.entries(), self.diameter() + 1);
        let (mut places, mut ranks) = ([graph.goal; WALKS], [0; WALKS]);
        let (mut is_walking, mut walked) = ([1; WALKS], [0; WALKS]);
        let mut is_excluded = [false; WALKS];
        for ((board, start), is_excluded) in boards.iter().zip(&mut places).zip(&mut is_excluded) {
            *is_excluded = graph.locate(board, start).is_err();
        }
        for ((board, start), is_excluded) in boards.iter().zip(&mut places).zip(is_excluded) {
            if is_excluded || !graph.is_vertex_of(simd, start, board) {
                self.require_own(board)?;
                *start = graph.goal;
            }
        }
        for length in 0..stride {
            graph.index.rank_all(simd, &places, &mut ranks);
            let mut walking = 0;
            for walk in 0..WALKS {
                is_walking[walk] &= u64::from(ranks[walk] != graph.goal_rank);
                walked[walk] += is_walking[walk];
                walking |= is_walking[walk];
            }
            if walking == 0 {
                break;
            }
            let codes = entries.get_many(&ranks)?;
            // Without a blank, an entry is its move's number.
            let mut steps = codes.map(Move);
            if graph.has_blank {
                for (step, places) in steps.iter_mut().zip(&places) {
                    *step = stepper.moves[usize::from(places[0]) % MAX_CELLS][step.index()];
                }
            }
            for (places, step) in places.iter_mut().zip(steps) {
                *places = simd.pick(&stepper.renamings[step.index()], places);
            }
            for (row, step) in moves.chunks_exact_mut(stride).zip(steps) {
                row[length] = step;
            }
        }
        for (walk, length) in lengths.iter_mut().enumerate() {
            let is_solved = !is_excluded[walk] && is_walking[walk] == 0;
            *length = if is_solved { walked[walk] as u32 } else { UNSOLVABLE };
            if is_walking[walk] == 1 {
                // A walk on its own tells a board with no solution from a damaged table.
                self.distance(&boards[walk])?;
            }
        }
        Ok(())
    }

    /// An entry that is no move is in order only as the mark of a board with no solution.
    #[cold]
    fn dead_end(&self, board: &Board, code: u8, length: usize) -> Result<(), Error> {
        let packing = self.header.packing;
        if length == 0 && code == packing.unreachable() && self.reachable() < packing.entries {
            return Ok(());
        }
        let board = self.puzzle().format_board(board);
        Err(self.damaged(format!("the moves from {board} lead to an entry that is no move")))
    }

    pub(super) fn endless(&self, board: &Board) -> Error {
        let (board, diameter) = (self.puzzle().format_board(board), self.diameter());
        self.damaged(format!("the moves from {board} do not reach the goal in {diameter} moves"))
    }
}
