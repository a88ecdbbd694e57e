//! Spells a solution of any board of a puzzle without a blank, with no search of its boards.
//!
//! A [word chain](super::word_chain) solves the board as far as the collapsed group can see: all
//! of each small orbit, and the parity and the sum of twists of each giant. Then
//! [3-cycles](super::three_cycles) solve the giants, one after another. With no giants, the chain does it all.

use std::sync::Arc;

use rayon::prelude::*;

use super::commutators::three_cycle;
use super::three_cycles::ThreeCycles;
use super::word_chain::WordChain;
use super::words::Alphabet;
use crate::error::Error;
use crate::group::{Giants, Positions};
use crate::progress::Control;
use crate::puzzle::{Board, Move, Puzzle, lifted};

/// No solution of more moves is spelt out.
const MOST_MOVES: u64 = 10_000_000;
/// The chain's beam is this many times as wide as the choice of each 3-cycle.
const BOARDS_A_CHOICE: usize = 4;

#[derive(Clone)]
pub(crate) struct LastResort {
    puzzle: Puzzle,
    alphabet: Arc<Alphabet>,
    giants: Giants,
    /// One for each giant.
    cycles: Arc<[ThreeCycles]>,
    pub chain: WordChain,
}

impl LastResort {
    /// With `takes_giants`, each giant for which a 3-cycle is found is kept out of the chain. On a
    /// few dozen pieces the chain alone gives shorter solutions, but it does not scale beyond.
    pub fn new(puzzle: &Puzzle, takes_giants: bool, control: Control) -> Result<Self, Error> {
        let (cells, group) = (&puzzle.data().cells, puzzle.group());
        let alphabet = Alphabet::new(puzzle);
        let letters = alphabet.letters();
        let mut giants = if takes_giants {
            Giants::of(cells, &group.generators, group.flat)
        } else {
            Giants::none(cells)
        };
        let solvers = giants.orbits.par_iter().map(|giant| {
            let base = three_cycle(&alphabet, &letters, cells, giant.cells, control)?;
            base.map(|base| {
                ThreeCycles::new(&alphabet, &letters, cells, giant.cells, base, control)
            })
            .transpose()
        });
        let solvers: Vec<Option<ThreeCycles>> = solvers.collect::<Result<_, Error>>()?;
        let mut has_a_solver = solvers.iter().map(Option::is_some);
        giants.orbits.retain(|_| has_a_solver.next() == Some(true));
        Ok(Self {
            puzzle: puzzle.clone(),
            chain: WordChain::new(
                puzzle,
                alphabet.collapsed(&giants),
                group.order() / giants.order(),
            ),
            alphabet: Arc::new(alphabet),
            giants,
            cycles: solvers.into_iter().flatten().collect(),
        })
    }

    pub fn bytes_held(&self) -> u64 {
        self.chain.bytes_held() + self.cycles.iter().map(ThreeCycles::bytes_held).sum::<u64>()
    }

    /// `positions` are the board's in the group. A greater `width` gives a shorter solution.
    /// `None` if it was stopped, a word is missing, or the solution is too long to spell.
    pub fn solve(
        &self,
        board: &Board,
        positions: &Positions,
        width: usize,
        control: Control,
    ) -> Option<Vec<Move>> {
        let Self { puzzle, alphabet, giants, .. } = self;
        let goal = puzzle.goal_positions();
        let word = self.chain.solve(
            &giants.collapsed_positions(&goal, positions.clone()),
            width,
            control,
        )?;
        let moves = (word.cost <= MOST_MOVES).then(|| alphabet.moves(&word))?;
        let board =
            moves.iter().try_fold(board.clone(), |board, &step| puzzle.apply(&board, step))?;
        let positions = lifted(puzzle, giants, &board, goal.clone());
        let mut rest = alphabet.empty();
        for cycles in self.cycles.iter() {
            control.go_on().ok()?;
            rest = cycles.solve(
                alphabet,
                rest,
                [&goal, &positions],
                width / BOARDS_A_CHOICE,
                MOST_MOVES - word.cost,
            )?;
        }
        Some([moves, alphabet.moves(&rest)].concat())
    }
}
