//! Steps and algorithms: solutions from any side, with free turns, and longer than the shortest.

use std::ops::ControlFlow;

use super::listing::Listing;
use super::nearest::nearest;
use super::oracle::Oracle;
use crate::error::Error;
use crate::notation::Notation;
use crate::outcome::Outcome;
use crate::progress::Control;
use crate::puzzle::{Board, Move, Permutation, Puzzle};

/// What a solution may do at no cost, before and after its moves.
///
/// ```
/// use permtable::{Control, Freedom, Notation, Oracle, Puzzle, Shelf};
///
/// let cube = Puzzle::named("cube-3x3x3")?;
/// let oracle = Oracle::new(&cube, Shelf::default());
/// let board = cube.scramble("U R U2", Notation::Name)?.end;
/// let found = Freedom::new(&cube).free_turns("U")?.solve(&oracle, &board, Control::default())?;
/// assert_eq!(found.solved().unwrap().names(&cube, Notation::Name)?, ["U2", "R'", "U'"]);
/// # Ok::<(), permtable::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Freedom {
    puzzle: Puzzle,
    is_from_any_side: bool,
    /// Each free turn's name and effect. The first is to make none.
    turns: Vec<(Option<String>, Permutation)>,
}

/// A solution, with what it does at no cost.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Algorithm {
    /// The names of the rotations and the free turn that come first.
    pub before: Vec<String>,
    /// The board after those.
    pub start: Board,
    /// The moves that count.
    pub moves: Vec<Move>,
    /// The name of the free turn that comes last.
    pub after: Option<String>,
}

impl Algorithm {
    /// Just these moves.
    pub fn plain(start: &Board, moves: &[Move]) -> Self {
        Self { before: Vec::new(), start: *start, moves: moves.to_vec(), after: None }
    }

    /// What its first board is called: `start`, or `start, after x2 U`.
    pub fn opening(&self) -> String {
        if self.before.is_empty() {
            "start".to_owned()
        } else {
            format!("start, after {}", self.before.join(" "))
        }
    }

    /// The names of all that it does, in order.
    pub fn names(&self, puzzle: &Puzzle, notation: Notation) -> Result<Vec<String>, Error> {
        let moves =
            puzzle.move_names(&self.start, &self.moves, notation)?.into_iter().map(String::from);
        Ok(self.before.iter().cloned().chain(moves).chain(self.after.clone()).collect())
    }
}

/// One way to use the freedom: an algorithm with no moves yet, and the board that they must reach.
struct Case {
    frame: Algorithm,
    goal: Board,
}

impl Freedom {
    /// None at all.
    pub fn new(puzzle: &Puzzle) -> Self {
        let nothing = Permutation::identity(puzzle.data().cells.sticker_count());
        Self { puzzle: puzzle.clone(), is_from_any_side: false, turns: vec![(None, nothing)] }
    }

    /// The puzzle may first be held in any way. Its boards must then be those of
    /// [`Puzzle::whole`].
    pub fn any_side(self) -> Result<Self, Error> {
        if self.puzzle.extras().rotations.is_empty() {
            let name = self.puzzle.name();
            return Err(Error::definition(format!(
                "{name} has no rotations, and so no other side"
            )));
        }
        Ok(Self { is_from_any_side: true, ..self })
    }

    /// Any multiple of this move may come before the solution, and after it.
    pub fn free_turns(mut self, name: &str) -> Result<Self, Error> {
        self.turns.truncate(1);
        let turns = self.puzzle.multiples_named(name)?;
        self.turns.extend(turns.into_iter().map(|rule| (Some(rule.name), rule.permutation)));
        Ok(self)
    }

    /// The puzzle whose boards it takes.
    pub fn puzzle(&self) -> &Puzzle {
        if self.is_from_any_side { self.puzzle.whole() } else { &self.puzzle }
    }

    fn cases(&self, board: &Board) -> Result<Vec<Case>, Error> {
        let puzzle = &self.puzzle;
        let given = self.puzzle();
        given.require_own(board)?;
        let holdings =
            &puzzle.holdings()[..if self.is_from_any_side { puzzle.holdings().len() } else { 1 }];
        let mut cases: Vec<Case> = Vec::new();
        for holding in holdings {
            let rotation = &holding.rotation;
            let held = if holding.names.is_empty() {
                *board
            } else {
                given.after_rotating(board, rotation, rotation)
            };
            let Some(held) = puzzle.projected(&held) else { continue };
            for (first, turn) in &self.turns {
                for (last, last_turn) in &self.turns {
                    let start = puzzle.permuted(&held, turn);
                    let goal = puzzle.permuted(&puzzle.goal(), &last_turn.inverse());
                    if cases.iter().all(|known| (known.frame.start, known.goal) != (start, goal)) {
                        let before = holding.names.iter().chain(first).cloned().collect();
                        let frame =
                            Algorithm { before, start, moves: Vec::new(), after: last.clone() };
                        cases.push(Case { frame, goal });
                    }
                }
            }
        }
        Ok(cases)
    }

    fn wastes_a_free_turn(&self, moves: &[Move]) -> bool {
        let is_free = |step: &Move| {
            self.turns
                .iter()
                .any(|(_, turn)| *turn == self.puzzle.rules()[step.index()].permutation)
        };
        moves.first().is_some_and(is_free) || moves.last().is_some_and(is_free)
    }

    /// The first of the solutions with the fewest moves that count.
    pub fn solve(
        &self,
        oracle: &Oracle,
        board: &Board,
        control: Control,
    ) -> Result<Outcome<Algorithm>, Error> {
        let cases = self.cases(board)?;
        let found = nearest(cases.len(), control.starting_now(), &|case, control| {
            oracle.solve_to(&cases[case].frame.start, &cases[case].goal, control)
        });
        Ok(found?.map(|(case, moves)| Algorithm { moves, ..cases[case].frame.clone() }))
    }

    /// Visits the solutions that are up to `slack` moves longer than the shortest, shortest first,
    /// until `visit` breaks. None meets a board twice, passes through the goal, or has two or three
    /// moves in a row that fewer would replace.
    pub fn each_solution(
        &self,
        oracle: &Oracle,
        board: &Board,
        slack: usize,
        control: Control,
        mut visit: impl FnMut(Algorithm) -> ControlFlow<()>,
    ) -> Result<Outcome<()>, Error> {
        let control = control.shortest().starting_now();
        let cases = self.cases(board)?;
        let listing = Listing::new(oracle, control);
        self.solve(oracle, board, control)?.and_then(|first| {
            let shortest = first.moves.len();
            // What is solved already has no other solution.
            let most = if shortest == 0 { 0 } else { control.max_depth.unwrap_or(usize::MAX) };
            for length in shortest..=shortest.saturating_add(slack).min(most) {
                for Case { frame, goal } in &cases {
                    let visit = &mut |moves: &[Move]| match self.wastes_a_free_turn(moves) {
                        true => ControlFlow::Continue(()),
                        false => visit(Algorithm { moves: moves.to_vec(), ..frame.clone() }),
                    };
                    match listing.each(&frame.start, goal, length, visit) {
                        Ok(ControlFlow::Continue(())) => {}
                        Ok(ControlFlow::Break(())) => return Ok(Outcome::Solved(())),
                        Err(Error::Cancelled) => return Ok(Outcome::stopped(shortest)),
                        Err(error) => return Err(error),
                    }
                }
            }
            Ok(Outcome::Solved(()))
        })
    }
}
