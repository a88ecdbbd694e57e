//! Steps and algorithms: solutions from any side, with free turns, and longer than the shortest.

use std::ops::ControlFlow;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::nearest::nearest;
use super::oracle::Oracle;
use crate::error::Error;
use crate::group::Permutation;
use crate::notation::{Notation, multiples_named};
use crate::outcome::Outcome;
use crate::progress::Control;
use crate::puzzle::{Board, Holding, Move, Puzzle, Rule};
use crate::text::quoted;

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
    merges_orders: bool,
    /// The multiples of the free turn.
    turns: Vec<Rule>,
    /// The boards on which an algorithm may end, after its last free turn.
    endings: Vec<Board>,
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
        Self { before: Vec::new(), start: start.clone(), moves: moves.to_vec(), after: None }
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

/// One way to use the freedom.
struct Case<'a> {
    rotations: &'a [String],
    first: Option<&'a Rule>,
    last: Option<&'a Rule>,
    /// The board on which the moves that count begin, and those on which they may end.
    start: Board,
    targets: Vec<Board>,
}

impl Freedom {
    /// None at all.
    pub fn new(puzzle: &Puzzle) -> Self {
        Self {
            puzzle: puzzle.clone(),
            is_from_any_side: false,
            merges_orders: false,
            turns: Vec::new(),
            endings: puzzle.endings().to_vec(),
        }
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

    /// Any multiple of this move may come before the solution, and after it. The move is the
    /// layer that has this name at that moment, however the puzzle has come to be held.
    pub fn free_turns(self, name: &str) -> Result<Self, Error> {
        let puzzle = &self.puzzle;
        let turns = multiples_named(puzzle, name)?;
        if puzzle.extras().turns_unseen(name.trim()) {
            return Err(Error::definition(format!(
                "{} turns the whole puzzle, so it can be free only where a slice or a rotation is among the moves to solve with; add one, or solve from any side",
                quoted(name)
            )));
        }
        Ok(Self { endings: puzzle.endings_of(&puzzle.goal(), &turns), turns, ..self })
    }

    /// Solutions that differ only in the order of moves that commute, such as `R L` and `L R`, are
    /// listed once.
    #[must_use]
    pub fn any_order(self) -> Self {
        Self { merges_orders: true, ..self }
    }

    /// The puzzle whose boards it takes.
    pub fn puzzle(&self) -> &Puzzle {
        if self.is_from_any_side { self.puzzle.whole() } else { &self.puzzle }
    }

    /// Each pair of a start and a target is in one case only: the first that has the pair.
    fn cases(&self, board: &Board) -> Result<Vec<Case<'_>>, Error> {
        let puzzle = &self.puzzle;
        let given = self.puzzle();
        given.require_own(board)?;
        let holdings =
            &puzzle.holdings()[..if self.is_from_any_side { puzzle.holdings().len() } else { 1 }];
        let turns = || std::iter::once(None).chain(self.turns.iter().map(Some));
        let mut known = FxHashSet::default();
        let mut cases = Vec::new();
        for Holding { names, rotation } in holdings {
            let held = match self.is_from_any_side {
                true => given.after_rotating(board, rotation, rotation),
                false => board.clone(),
            };
            let Some(held) = puzzle.projected(&held) else { continue };
            for (first, last) in turns().flat_map(|first| turns().map(move |last| (first, last))) {
                let start = self.turned(&held, first, 1);
                let targets = self.endings.iter().map(|ending| self.turned(ending, last, -1));
                let targets = Vec::from_iter(
                    targets.filter(|end| known.insert((start.clone(), end.clone()))),
                );
                if !targets.is_empty() {
                    cases.push(Case { rotations: names, first, last, start, targets });
                }
            }
        }
        Ok(cases)
    }

    fn turned(&self, board: &Board, turn: Option<&Rule>, times: i64) -> Board {
        turn.map_or(board.clone(), |turn| {
            self.puzzle.permuted(board, &turn.permutation.power(times))
        })
    }

    /// The algorithm of a case, once all of it has been played from the board that was given.
    fn played_out(&self, board: &Board, case: &Case, moves: &[Move]) -> Result<Algorithm, Error> {
        let puzzle = &self.puzzle;
        let name = |turn: Option<&Rule>| turn.map(|turn| turn.name.clone());
        let algorithm = Algorithm {
            before: case.rotations.iter().cloned().chain(name(case.first)).collect(),
            start: case.start.clone(),
            moves: moves.to_vec(),
            after: name(case.last),
        };
        let given = self.puzzle();
        let held = match self.is_from_any_side {
            true => {
                given.as_held(&given.play(board, &case.rotations.join(" "), Notation::Name)?.end)
            }
            false => board.clone(),
        };
        let start = puzzle.projected(&held).map(|held| self.turned(&held, case.first, 1));
        let end = moves.iter().fold(start, |board, &step| puzzle.apply(&board?, step));
        match end.is_some_and(|end| self.endings.contains(&self.turned(&end, case.last, 1))) {
            true => Ok(algorithm),
            false => Err(Error::FalseSolution { moves: algorithm.names(puzzle, Notation::Name)? }),
        }
    }

    /// Whether these moves are another algorithm in disguise: one of them is a free turn that could
    /// be made at an end, or the first free turn could be made together with the last.
    fn wastes_a_free_turn(&self, case: &Case, moves: &[Move]) -> bool {
        let Some(turn) = self.turns.first() else { return false };
        let effects = moves.iter().map(|step| &self.puzzle.rules()[step.index()].permutation);
        let commutes = |effect: &&Permutation| effect.commutes_with(&turn.permutation);
        let is_free =
            |effect: &Permutation| self.turns.iter().any(|turn| turn.permutation == *effect);
        effects.clone().take_while(commutes).any(is_free)
            || effects.clone().rev().take_while(commutes).any(is_free)
            || case.first.is_some() && effects.clone().all(|effect| commutes(&effect))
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
            oracle.solve_to_any(&cases[case].start, &cases[case].targets, control)
        });
        found?.try_map(|(case, moves)| self.played_out(board, &cases[case], &moves))
    }

    /// A [quick](Control::quick) solution, which is no longer than `known` if those moves solve the board.
    pub fn improve(
        &self,
        oracle: &Oracle,
        board: &Board,
        known: Option<&[Move]>,
        control: Control,
    ) -> Result<Outcome<Algorithm>, Error> {
        let target = oracle.target(None)?;
        let start = self.puzzle.projected(board);
        let needed = |(start, moves)| Some((start, target.needed_of(start, moves).ok()?));
        let Some((start, known)) = start.as_ref().zip(known).and_then(needed) else {
            return self.solve(oracle, board, control.quick());
        };
        let shortened = |control| {
            Ok(target.shorten(start, known, control)?.map(|moves| Algorithm::plain(start, &moves)))
        };
        if !self.is_from_any_side && self.turns.is_empty() {
            return shortened(control);
        }
        // The known moves use no freedom, so a bound for them is none for the others.
        let free = self.solve(oracle, board, control.quick())?;
        let at_least = free.proved_length(|found| found.moves.len());
        let tidied = shortened(control.max_time(Duration::ZERO))?.solved();
        let best = free.solved().into_iter().chain(tidied).min_by_key(|own| own.moves.len());
        let best = best.unwrap_or_else(|| Algorithm::plain(start, known));
        Ok(Outcome::bounded(best, at_least, |own| own.moves.len()))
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
        let mut listing = oracle.listing(control);
        listing.merges_orders = self.merges_orders;
        self.solve(oracle, board, control)?.and_then(|first| {
            let shortest = first.moves.len();
            // What is solved already has no other solution.
            let most = if shortest == 0 { 0 } else { control.max_depth.unwrap_or(usize::MAX) };
            for length in shortest..=shortest.saturating_add(slack).min(most) {
                for case in &cases {
                    let mut fault = None;
                    let visit = &mut |moves: &[Move]| {
                        if self.wastes_a_free_turn(case, moves) {
                            return ControlFlow::Continue(());
                        }
                        match self.played_out(board, case, moves) {
                            Ok(algorithm) => visit(algorithm),
                            Err(error) => {
                                fault = Some(error);
                                ControlFlow::Break(())
                            }
                        }
                    };
                    match listing.each(&case.start, &case.targets, length, visit) {
                        Ok(ControlFlow::Continue(())) => {}
                        Ok(ControlFlow::Break(())) => {
                            return fault.map_or(Ok(Outcome::Solved(())), Err);
                        }
                        Err(Error::Cancelled) => return Ok(Outcome::stopped(shortest)),
                        Err(error) => return Err(error),
                    }
                }
            }
            Ok(Outcome::Solved(()))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_that_do_not_solve_the_board_are_never_given() {
        let cube = Puzzle::named("cube-3x3x3").unwrap();
        let freedom = Freedom::new(&cube).free_turns("U").unwrap();
        let board = cube.scramble("U R", Notation::Name).unwrap().end;
        let moves = cube.parse_moves(&board, "R'", Notation::Name).unwrap();
        let cases = freedom.cases(&board).unwrap();
        let played = cases.iter().map(|case| freedom.played_out(&board, case, &moves));
        let (right, wrong): (Vec<_>, Vec<_>) = played.partition(Result::is_ok);
        let [Ok(only)] = &right[..] else { panic!("{right:?}") };
        assert_eq!(only.names(&cube, Notation::Name).unwrap(), ["R'", "U'"]);
        assert!(wrong.iter().all(|fault| matches!(fault, Err(Error::FalseSolution { .. }))));
    }
}
