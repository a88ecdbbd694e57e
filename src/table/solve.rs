//! Recovers solutions: from a board, play the stored move until the goal.

use super::Table;
use crate::graph::Places;
use crate::simd::{Simd, with_simd};
use crate::{Board, BoardError, Error, Move};

/// Walks in step with each other, so that one's cache miss is hidden behind the others' work.
const WALKS: usize = 128;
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
        let outputs =
            solutions.moves.chunks_mut(WALKS * stride).zip(solutions.lengths.chunks_mut(WALKS));
        let solved =
            boards.chunks(WALKS).zip(outputs).try_for_each(|(boards, (moves, lengths))| {
                with_simd!(self.instructions, |simd| self
                    .walk_together(simd, boards, moves, lengths))
            });
        solved.inspect_err(|_| solutions.lengths.clear())
    }

    /// The vertex of a board, or `None` if it is plain that it has no solution.
    #[inline(always)]
    fn start(&self, board: &Board) -> Result<Option<Places>, Error> {
        if !self.puzzle().owns(board) {
            let message = format!("the board is not one of {}", self.puzzle().name());
            return Err(BoardError::Tiles { message }.into());
        }
        Ok(self.header.graph.places(board).ok())
    }

    fn walk(&self, board: &Board, mut visit: impl FnMut(Move)) -> Result<Option<usize>, Error> {
        let (graph, entries) = (&self.header.graph, self.entries());
        with_simd!(self.instructions, |simd| {
            let Some(mut places) = self.start(board)? else { return Ok(None) };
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

    #[inline(always)]
    fn walk_together(
        &self,
        simd: impl Simd,
        boards: &[Board],
        moves: &mut [Move],
        lengths: &mut [u32],
    ) -> Result<(), Error> {
        let (graph, entries, stride) = (&self.header.graph, self.entries(), self.diameter() + 1);
        // The walks still under way are kept at the front of these.
        let (mut places, mut ranks, mut owners) = ([graph.goal; WALKS], [0; WALKS], [0u8; WALKS]);
        let mut walking = 0;
        for (owner, board) in boards.iter().enumerate() {
            lengths[owner] = UNSOLVABLE;
            if let Some(start) = self.start(board)? {
                (places[walking], owners[walking]) = (start, owner as u8);
                walking += 1;
            }
        }
        for length in 0..stride {
            for (places, rank) in places[..walking].iter().zip(&mut ranks) {
                *rank = graph.index.rank(simd, places);
                entries.prefetch(simd, *rank);
            }
            let mut kept = 0;
            for at in 0..walking {
                let (here, rank, owner) = (places[at], ranks[at], usize::from(owners[at]));
                let code = entries.get(rank)?;
                lengths[owner] = length as u32;
                // The goal's entry is a move like any other, so arriving costs no branch.
                if let Some(step) = graph.exits(&here).decode(code) {
                    moves[owner * stride + length] = step;
                    places[kept % WALKS] = graph.after(simd, &here, step.index());
                    owners[kept % WALKS] = owner as u8;
                    kept += usize::from(rank != graph.goal_rank);
                } else if rank != graph.goal_rank {
                    self.dead_end(&boards[owner], code, length)?;
                    lengths[owner] = UNSOLVABLE;
                }
            }
            walking = kept;
            if walking == 0 {
                return Ok(());
            }
        }
        Err(self.endless(&boards[usize::from(owners[0])]))
    }

    /// An entry that is no move is in order only as the mark of a board with no solution.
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
