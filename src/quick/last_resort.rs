//! Spells a solution of any board of a puzzle without a blank, with no search of its boards.
//!
//! A [word chain](super::word_chain) solves the board as far as the collapsed group can see: all
//! of each small orbit, and the parity and the sum of twists of each giant. Then
//! [3-cycles](super::three_cycles) solve the giants, one after another. With no giants, the chain does it all.
//!
//! A 3-cycle that changes nothing else may be hard to find, as it is for some centres of a big cube.
//! But it may disturb any giant that is solved later. So the giants are taken in rounds, each of
//! which looks for 3-cycles with the giants of the earlier rounds collapsed. The last round's are
//! solved first.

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
/// The tries at a 3-cycle. A round that finds none is repeated with the next of these.
const TRIES: [usize; 3] = [4_000, 40_000, 400_000];
/// The chain's beam is this many times as wide as the choice of each 3-cycle.
const BOARDS_A_CHOICE: usize = 4;

#[derive(Clone)]
pub(crate) struct LastResort {
    puzzle: Puzzle,
    alphabet: Arc<Alphabet>,
    giants: Giants,
    rounds: Arc<[Round]>,
    pub chain: WordChain,
}

/// Some giants' 3-cycles, and the alphabet that those are written in.
struct Round {
    alphabet: Alphabet,
    cycles: Vec<ThreeCycles>,
}

impl LastResort {
    /// With `takes_giants`, each giant for which a 3-cycle is found is kept out of the chain. On a
    /// few dozen pieces the chain alone gives shorter solutions, but it does not scale beyond.
    pub fn new(puzzle: &Puzzle, takes_giants: bool, control: Control) -> Result<Self, Error> {
        let (cells, group) = (&puzzle.data().cells, puzzle.group());
        let alphabet = Alphabet::new(puzzle);
        let mut giants = Giants::none(cells);
        let mut waiting = if takes_giants {
            Giants::of(cells, &group.generators, group.flat).orbits
        } else {
            Vec::new()
        };
        let mut rounds = Vec::new();
        let mut fruitless = 0;
        while let Some(&tries) = TRIES.get(fruitless).filter(|_| !waiting.is_empty()) {
            let alphabet = alphabet.collapsed(&giants);
            let letters = alphabet.letters();
            let found = waiting.par_iter().map(|giant| {
                three_cycle(&alphabet, &letters, cells, giant.cells, tries, control)?
                    .map(|base| {
                        ThreeCycles::new(&alphabet, &letters, cells, giant.cells, base, control)
                    })
                    .transpose()
            });
            let found: Vec<Option<ThreeCycles>> = found.collect::<Result<_, Error>>()?;
            let mut is_found = found.iter().map(Option::is_some);
            giants.orbits.extend(waiting.extract_if(.., |_| is_found.next() == Some(true)));
            let cycles = Vec::from_iter(found.into_iter().flatten());
            fruitless = if cycles.is_empty() { fruitless + 1 } else { 0 };
            rounds.extend((!cycles.is_empty()).then_some(Round { alphabet, cycles }));
        }
        Ok(Self {
            puzzle: puzzle.clone(),
            chain: WordChain::new(
                puzzle,
                alphabet.collapsed(&giants),
                group.order() / giants.order(),
            ),
            alphabet: Arc::new(alphabet),
            giants,
            rounds: rounds.into(),
        })
    }

    pub fn bytes_held(&self) -> u64 {
        self.chain.bytes_held()
            + self
                .rounds
                .iter()
                .flat_map(|round| &round.cycles)
                .map(ThreeCycles::bytes_held)
                .sum::<u64>()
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
        let mut moves = (word.cost <= MOST_MOVES).then(|| alphabet.moves(&word))?;
        let (mut board, mut made) = (board.clone(), 0);
        for Round { alphabet, cycles } in self.rounds.iter().rev() {
            board =
                moves[made..].iter().try_fold(board, |board, &step| puzzle.apply(&board, step))?;
            made = moves.len();
            let positions = lifted(puzzle, giants, &board, goal.clone());
            let mut word = alphabet.empty();
            for cycles in cycles {
                let most = MOST_MOVES.checked_sub(made as u64)?;
                word = cycles.solve(
                    alphabet,
                    word,
                    [&goal, &positions],
                    width / BOARDS_A_CHOICE,
                    most,
                    control,
                )?;
            }
            moves.extend(alphabet.moves(&word));
        }
        Some(moves)
    }
}
