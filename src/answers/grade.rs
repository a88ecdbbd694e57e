//! Grades an attempt against the optimum.

use super::oracle::Oracle;
use crate::error::Error;
use crate::notation::{Illegal, Notation, Played};
use crate::problem::{self, Problem};
use crate::progress::Control;
use crate::puzzle::Board;
use crate::table::Outcome;
use crate::text::counted;

/// What an attempt is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// It is a shortest solution.
    Optimal,
    /// It is a solution, and there is a shorter one.
    TooLong,
    /// It does not reach the goal, or has a move that cannot be made.
    Wrong,
    /// No attempt could reach the goal.
    Unsolvable,
    /// It is a solution, but the search for the optimum reached its bound.
    GaveUp,
}

impl Verdict {
    /// `optimal`, `too long`, `wrong`, `unsolvable` or `gave up`.
    pub fn status(self) -> &'static str {
        match self {
            Self::Optimal => "optimal",
            Self::TooLong => "too long",
            Self::Wrong => "wrong",
            Self::Unsolvable => "unsolvable",
            Self::GaveUp => "gave up",
        }
    }
}

/// An attempt, graded.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grade {
    /// What it is worth.
    pub verdict: Verdict,
    /// The same in a sentence.
    pub detail: String,
    /// The state that its legal moves lead to, as text.
    pub end: String,
    /// The number of those moves.
    pub length: usize,
    /// The length of a shortest solution, if one was found.
    pub optimum: Option<usize>,
    /// If the search for it gave up, the fewest moves that it could have.
    pub at_least: Option<usize>,
    /// The first move that is out of order.
    pub illegal: Option<Illegal>,
    /// How the moves were read, if they could have meant something else.
    pub note: Option<&'static str>,
}

/// What is known of the optimum.
enum Best {
    Length(usize),
    AtLeast(usize),
    None(String),
}

impl Grade {
    /// The moves beyond the optimum, if the attempt is a solution.
    pub fn excess(&self) -> Option<usize> {
        self.optimum.filter(|_| self.verdict != Verdict::Wrong).map(|optimum| self.length - optimum)
    }

    /// Grades typed moves in any problem that is small enough for a breadth-first search.
    /// `describe` writes a state. A word that is no move is an error.
    pub fn of_problem<P: Problem>(
        problem: &P,
        from: &P::State,
        moves: &str,
        describe: impl Fn(&P::State) -> String,
    ) -> Result<Self, Error> {
        let (names, steps) = (problem.moves(), problem::read_moves(problem, moves)?);
        let (mut end, mut length) = (from.clone(), 0);
        while let Some(next) = steps.get(length).and_then(|&step| problem.apply(&end, step)) {
            (end, length) = (next, length + 1);
        }
        let illegal = steps.get(length).map(|&step| Illegal {
            place: length + 1,
            reason: format!("`{}` cannot be played on {}", names[step], describe(&end)),
        });
        let best = match problem::shortest(problem, from)? {
            Some(moves) => Best::Length(moves.len()),
            None => Best::None("no moves solve it from there".to_owned()),
        };
        Self::new(problem.is_solved(&end), describe(&end), length, illegal, best)
    }

    fn new(
        is_at_goal: bool,
        end: String,
        length: usize,
        illegal: Option<Illegal>,
        best: Best,
    ) -> Result<Self, Error> {
        let moves = counted(length, "move");
        let fault = illegal
            .as_ref()
            .map(Illegal::to_string)
            .or_else(|| (!is_at_goal).then(|| format!("the moves lead to {end}, not the goal")));
        let (verdict, detail) = match (fault, &best) {
            (Some(_), Best::None(why)) => (Verdict::Unsolvable, why.clone()),
            (Some(fault), Best::Length(best)) => {
                (Verdict::Wrong, format!("{fault}; the optimum is {}", counted(best, "move")))
            }
            (Some(fault), Best::AtLeast(_)) => (Verdict::Wrong, fault),
            (None, &(Best::Length(best) | Best::AtLeast(best))) if length == best => {
                (Verdict::Optimal, format!("solved in {moves}"))
            }
            (None, &Best::Length(best)) if length > best => (
                Verdict::TooLong,
                format!("solved in {moves}, {} more than the optimum of {best}", length - best),
            ),
            (None, &Best::AtLeast(least)) if length > least => {
                (Verdict::GaveUp, format!("solved in {moves}; the optimum is at least {least}"))
            }
            (None, _) => {
                return Err(Error::Table {
                    path: None,
                    fault: crate::error::TableFault::damaged("these moves beat it"),
                });
            }
        };
        let (optimum, at_least) = match best {
            Best::AtLeast(least) if verdict != Verdict::Optimal => (None, Some(least)),
            Best::Length(best) | Best::AtLeast(best) => (Some(best), None),
            Best::None(_) => (None, None),
        };
        Ok(Self { verdict, detail, end, length, optimum, at_least, illegal, note: None })
    }
}

impl Oracle {
    /// Plays typed moves from `board`, and compares them with the shortest way to `goal`, or else
    /// to the puzzle's own. A word that is no move is an error; a move that cannot be made is wrong.
    ///
    /// ```
    /// use permtable::{Control, Notation, Oracle, Puzzle, Shelf};
    ///
    /// let oracle = Oracle::new(&Puzzle::named("shift-2x5")?, Shelf::default());
    /// let board = oracle.puzzle().parse_board("1634052789")?;
    /// let grade = oracle.grade(&board, None, "4, 1, 3, 3", Notation::Name, Control::default())?;
    /// assert_eq!(grade.excess(), Some(2));
    /// # Ok::<(), permtable::Error>(())
    /// ```
    pub fn grade(
        &self,
        board: &Board,
        goal: Option<&Board>,
        moves: &str,
        notation: Notation,
        control: Control,
    ) -> Result<Grade, Error> {
        let puzzle = self.puzzle();
        let Played { end, moves: made, illegal, left_out, has_rotation, note } =
            puzzle.play(board, moves, notation)?;
        let outcome = goal.map_or_else(
            || self.solve(board, control),
            |goal| self.solve_to(board, goal, control),
        )?;
        let best = match outcome {
            Outcome::Solved(moves) => Best::Length(moves.len()),
            Outcome::Unsolvable(reason) => Best::None(reason.to_string()),
            Outcome::GaveUp { at_least } => Best::AtLeast(at_least),
        };
        let goal = goal.copied().unwrap_or(puzzle.goal());
        let is_too_good =
            !matches!(best, Best::Length(least) | Best::AtLeast(least) if made.len() >= least);
        let turned = || Illegal {
            place: 1,
            reason: "a turn of the whole puzzle does some of the work, and is not a move"
                .to_owned(),
        };
        let illegal = illegal
            .or(left_out)
            .or_else(|| (has_rotation && is_too_good && end == goal).then(turned));
        let mut grade = Grade {
            note,
            ..Grade::new(end == goal, puzzle.format_board(&end), made.len(), illegal, best)?
        };

        let other =
            [(Notation::Blank, Notation::Tile, "tile"), (Notation::Tile, Notation::Blank, "blank")]
                .into_iter()
                .find(|way| way.0 == notation);
        if let Some((_, other, mover)) = other.filter(|_| grade.verdict == Verdict::Wrong)
            && puzzle
                .play(board, moves, other)
                .is_ok_and(|played| played.illegal.is_none() && played.end == goal)
        {
            grade.detail += &format!(
                "; they do solve it in the notation `{mover}`, where U, D, L and R are the way the {mover} goes"
            );
        }
        Ok(grade)
    }
}
