//! Recovers solutions: from a board, play the stored move until the goal.

use super::complete::Table;
use super::solutions::Solutions;
use super::stepper::Stepper;
use crate::error::Error;
use crate::index::lane_of;
use crate::outcome::Outcome;
use crate::puzzle::{Board, Move, Unsolvable};
use crate::simd::{LANE, Simd, with_simd};

/// Walks in step with each other, so that one's cache miss is hidden behind the others' work.
const WALKS: usize = 256;
/// Boards are ranked this many at once, whether or not they are all still under way.
const SHARE: usize = 8;
/// Each walk in step has room for the longest, so in a deeper table they go one by one.
const DEEPEST_IN_STEP: usize = 255;
const NO_LENGTH: u16 = u16::MAX;
const UNSOLVABLE: Outcome<(usize, usize)> = Outcome::Unsolvable(Unsolvable::Unreached);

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
        Ok(self.walk(board, Some(moves))?.map(|_| moves.as_slice()))
    }

    /// The length of a shortest solution, or `None` if the board has none.
    pub fn distance(&self, board: &Board) -> Result<Option<usize>, Error> {
        self.walk(board, None)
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
        self.solve_each(&boards.iter().collect::<Vec<_>>(), solutions)
    }

    pub(crate) fn solve_each(
        &self,
        boards: &[&Board],
        solutions: &mut Solutions,
    ) -> Result<(), Error> {
        let is_in_step = self.graph.is_narrow() && self.diameter() <= DEEPEST_IN_STEP;
        let solved = if is_in_step {
            self.solve_in_step(boards, solutions)
        } else {
            self.solve_in_turn(boards, solutions)
        };
        solved.inspect_err(|_| solutions.clear())
    }

    fn solve_in_turn(&self, boards: &[&Board], solutions: &mut Solutions) -> Result<(), Error> {
        solutions.clear();
        for board in boards {
            let start = solutions.moves.len();
            let length = self.walk(board, Some(&mut solutions.moves))?;
            solutions
                .spans
                .push(length.map_or(UNSOLVABLE, |length| Outcome::Solved((start, length))));
        }
        Ok(())
    }

    /// Each board has a row of moves, as long as the longest solution.
    fn solve_in_step(&self, boards: &[&Board], solutions: &mut Solutions) -> Result<(), Error> {
        let stride = self.diameter() + 1;
        let stepper = self.stepper.get_or_init(|| Box::new(Stepper::new(&self.graph)));
        solutions.moves.resize(boards.len() * stride, Move::numbered(0u8));
        solutions.spans.clear();
        for (boards, moves) in boards.chunks(WALKS).zip(solutions.moves.chunks_mut(WALKS * stride))
        {
            with_simd!(self.instructions, |simd| self.walk_together(
                simd,
                stepper,
                boards,
                moves,
                &mut solutions.spans
            ))?;
        }
        Ok(())
    }

    fn walk(
        &self,
        board: &Board,
        mut moves: Option<&mut Vec<Move>>,
    ) -> Result<Option<usize>, Error> {
        let graph = &self.graph;
        let entries = self.entries();
        with_simd!(self.instructions, |simd| {
            self.puzzle().require_own(board)?;
            let Some(mut places) = graph.places(simd, board) else { return Ok(None) };
            for length in 0..=self.diameter() {
                let rank = graph.rank(simd, &places);
                if rank == graph.goal_rank {
                    return Ok(Some(length));
                }
                let code = entries.get(rank)?;
                let Some(step) = graph.legal_moves(&places).decode(code) else {
                    return self.dead_end(board, code, length).map(|()| None);
                };
                if let Some(moves) = &mut moves {
                    moves.push(step);
                }
                places = graph.after(simd, &places, step.index());
            }
            Err(self.endless_from(board))
        })
    }

    #[inline(always)]
    fn walk_together(
        &self,
        simd: impl Simd,
        stepper: &Stepper,
        boards: &[&Board],
        moves: &mut [Move],
        spans: &mut Vec<Outcome<(usize, usize)>>,
    ) -> Result<(), Error> {
        let graph = &self.graph;
        let entries = self.entries();
        let stride = self.diameter() + 1;
        // The first `walking` are under way, each for the board that has its number.
        let mut places = [lane_of(&graph.goal); WALKS];
        let mut ranks = [0; WALKS];
        let mut numbers = [0u8; WALKS];
        let mut lengths = [NO_LENGTH; WALKS];
        let mut walking = 0;
        for (number, board) in boards.iter().enumerate() {
            self.puzzle().require_own(board)?;
            numbers[walking] = number as u8;
            match graph.locate(board, &mut places[walking]) {
                true => walking += 1,
                false => places[walking] = lane_of(&graph.goal),
            }
        }
        for length in 0..stride {
            let ranked = walking.next_multiple_of(SHARE);
            graph.rank_all(simd, &places[..ranked], &mut ranks[..ranked]);
            // Which walks have arrived is a toss-up, so they are dropped without a branch.
            if ranks[..walking].contains(&graph.goal_rank) {
                let mut kept = 0;
                for walk in 0..walking {
                    let lane = places[walk];
                    let rank = ranks[walk];
                    let number = numbers[walk];
                    lengths[usize::from(number)] = length as u16;
                    places[kept % WALKS] = lane;
                    ranks[kept % WALKS] = rank;
                    numbers[kept % WALKS] = number;
                    kept += usize::from(rank != graph.goal_rank);
                }
                walking = kept;
            }
            if walking == 0 {
                break;
            }
            let mut codes = [0; WALKS];
            entries.get_many(&ranks[..walking], &mut codes)?;
            // Without a blank, an entry is its move's number.
            if self.puzzle().slides() {
                for (code, places) in codes.iter_mut().zip(&places[..walking]) {
                    *code = stepper.moves[usize::from(places[0]) % LANE][usize::from(*code)];
                }
            }
            for ((places, &step), &number) in places[..walking].iter_mut().zip(&codes).zip(&numbers)
            {
                *places = simd.pick(&stepper.renamings[usize::from(step)], places);
                moves[usize::from(number) * stride + length] = Move::numbered(step);
            }
        }
        for &number in &numbers[..walking] {
            // A walk on its own tells a board with no solution from a damaged table.
            self.distance(boards[usize::from(number)])?;
            lengths[usize::from(number)] = NO_LENGTH;
        }
        let starts = (spans.len()..).map(|row| row * stride);
        spans.extend(lengths[..boards.len()].iter().zip(starts).map(
            |(&length, start)| match length {
                NO_LENGTH => UNSOLVABLE,
                length => Outcome::Solved((start, length.into())),
            },
        ));
        Ok(())
    }

    /// An entry that is no move is in order only as the mark of a board with no solution.
    #[cold]
    fn dead_end(&self, board: &Board, code: u8, length: usize) -> Result<(), Error> {
        let packing = self.pages.packing;
        if length == 0 && code == packing.unreachable() && self.reachable() < packing.entries {
            return Ok(());
        }
        let board = self.puzzle().format_board(board);
        Err(self
            .pages
            .storage
            .damaged(format!("the moves from {board} lead to an entry that is no move")))
    }

    pub(super) fn endless_from(&self, board: &Board) -> Error {
        let board = self.puzzle().format_board(board);
        let diameter = self.diameter();
        self.pages
            .storage
            .damaged(format!("the moves from {board} do not reach the goal in {diameter} moves"))
    }
}
