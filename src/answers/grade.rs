//! Grades an attempt against the optimum.

use super::oracle::Oracle;
use super::target::Target;
use crate::error::{Error, TableFault};
use crate::notation::{Illegal, Notation, PageLink, Replay};
use crate::outcome::Outcome;
use crate::problem::{Method, Problem, Repeats, Search};
use crate::progress::Control;
use crate::puzzle::Board;
use crate::text::counted;

/// What an attempt is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// It is a shortest solution, or says rightly that there is none.
    Optimal,
    /// It is a solution, and there is a shorter one.
    TooLong,
    /// It does not reach the goal, or has a move that cannot be made.
    Wrong,
    /// There is no solution, and the attempt is empty.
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
    /// How the moves were read or counted, if that could have been otherwise.
    pub note: Option<&'static str>,
}

/// What an answer did.
struct Attempt {
    /// The state that its legal moves lead to, and their number.
    end: String,
    length: usize,
    is_at_goal: bool,
    illegal: Option<Illegal>,
    /// Whether the answer is that there is no solution.
    says_unsolvable: bool,
}

/// Whether an answer is, in words, that there is no solution.
fn says_unsolvable(answer: &str) -> bool {
    const PHRASES: [&str; 9] = [
        "unsolvable",
        "unsolveable",
        "insolvable",
        "not solvable",
        "impossible",
        "not possible",
        "no solution",
        "cannot be solved",
        "can't be solved",
    ];
    let words =
        answer.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase().replace('’', "'");
    let lead_ins = ["it is ", "it's ", "there is ", "it has ", "it "];
    PHRASES.contains(&lead_ins.iter().find_map(|lead| words.strip_prefix(lead)).unwrap_or(&words))
}

impl Attempt {
    fn is_a_solution(&self) -> bool {
        self.is_at_goal && self.illegal.is_none() && !self.says_unsolvable
    }

    /// `best` is the outcome of a search for the optimum, or `None` if a wrong answer spared it.
    fn graded(self, best: Option<Outcome<usize>>) -> Result<Grade, Error> {
        let (verdict, detail) = match &best {
            Some(best) if self.is_a_solution() => self.judge_length(best)?,
            _ => self.judge_failure(best.as_ref()),
        };
        let (optimum, at_least) = match best {
            _ if verdict == Verdict::Optimal && !self.says_unsolvable => (Some(self.length), None),
            Some(Outcome::Solved(length)) => (Some(length), None),
            best => (None, best.and_then(|best| best.at_least())),
        };
        let Self { end, length, illegal, .. } = self;
        Ok(Grade { verdict, detail, end, length, optimum, at_least, illegal, note: None })
    }

    fn judge_length(&self, best: &Outcome<usize>) -> Result<(Verdict, String), Error> {
        let solved = format!("solved in {}", counted(self.length, "move"));
        Ok(match *best {
            Outcome::Solved(best) | Outcome::GaveUp { at_least: best, .. }
                if self.length == best =>
            {
                (Verdict::Optimal, solved)
            }
            Outcome::Solved(best) if self.length > best => (
                Verdict::TooLong,
                format!("{solved}, {} more than the optimum of {best}", self.length - best),
            ),
            Outcome::GaveUp { at_least: least, .. } if self.length > least => {
                (Verdict::GaveUp, format!("{solved}; the optimum is at least {least}"))
            }
            _ => {
                return Err(Error::Table {
                    path: None,
                    fault: TableFault::damaged("these moves beat it"),
                });
            }
        })
    }

    fn judge_failure(&self, best: Option<&Outcome<usize>>) -> (Verdict, String) {
        let fault = match &self.illegal {
            Some(illegal) => illegal.to_string(),
            None if self.says_unsolvable => "it can be solved".to_owned(),
            None => format!("the moves lead to {}, not the goal", self.end),
        };
        match best {
            Some(Outcome::Unsolvable(why)) if self.says_unsolvable => {
                (Verdict::Optimal, format!("there is indeed no solution: {why}"))
            }
            Some(Outcome::Unsolvable(why)) if self.length == 0 && self.illegal.is_none() => {
                (Verdict::Unsolvable, why.to_string())
            }
            Some(Outcome::Unsolvable(why)) => {
                (Verdict::Wrong, format!("the right answer is `unsolvable`: {why}"))
            }
            Some(Outcome::GaveUp { .. }) if self.says_unsolvable => {
                (Verdict::GaveUp, "it is not yet known whether there is a solution".to_owned())
            }
            Some(Outcome::Solved(best)) => {
                (Verdict::Wrong, format!("{fault}; the optimum is {}", counted(best, "move")))
            }
            _ => (Verdict::Wrong, fault),
        }
    }
}

impl Grade {
    /// One that no search has gone into.
    fn unsearched(verdict: Verdict, end: String, length: usize, detail: String) -> Self {
        let (optimum, at_least, illegal, note) = Default::default();
        Self { verdict, detail, end, length, optimum, at_least, illegal, note }
    }

    /// That of a link to some other game.
    pub(crate) fn misplaced(start: String, detail: String) -> Self {
        Self::unsearched(Verdict::Wrong, start, 0, detail)
    }

    /// Grades the answer of a row that has no puzzle, because of `cause`. A word that is no move is an error.
    pub fn of_replay(replay: &Replay, answer: &str, cause: &Error) -> Result<Self, Error> {
        let (names, beyond) = replay.play(answer)?;
        let solved = format!("solved in {}", counted(names.len(), "move"));
        let (verdict, detail) = match beyond {
            0 => (Verdict::GaveUp, format!("{solved}; the optimum was not sought, since {cause}")),
            _ => (Verdict::Wrong, Replay::shortfall(beyond)),
        };
        Ok(Self::unsearched(verdict, String::new(), names.len(), detail))
    }

    /// The moves beyond the optimum, if the attempt is a solution.
    pub fn excess(&self) -> Option<usize> {
        self.optimum.filter(|_| self.verdict != Verdict::Wrong).map(|optimum| self.length - optimum)
    }

    /// Grades a typed answer in any problem that is small enough for a breadth-first search.
    /// `describe` writes a state. A word that is no move is an error.
    pub fn of_problem<P: Problem>(
        problem: &P,
        from: &P::State,
        answer: &str,
        control: Control,
        describe: impl Fn(&P::State) -> String,
    ) -> Result<Self, Error> {
        /// For a wrong answer, only an optimum that takes this little work is at hand.
        const FEW_OPS: u64 = 200_000;
        let says_unsolvable = says_unsolvable(answer);
        let steps = if says_unsolvable { Vec::new() } else { problem.read_moves(answer)? };
        let mut end = from.clone();
        let mut length = 0;
        while let Some(next) = steps.get(length).and_then(|&step| problem.apply(&end, step)) {
            end = next;
            length += 1;
        }
        let illegal = steps.get(length).map(|&step| Illegal {
            place: length + 1,
            reason: format!("`{}` cannot be played on {}", problem.moves()[step], describe(&end)),
        });
        let attempt = Attempt {
            is_at_goal: problem.is_solved(&end),
            end: describe(&end),
            length,
            illegal,
            says_unsolvable,
        };
        let mut search = Search::new(Method::BreadthFirst).repeats(Repeats::Seen);
        let needs_the_optimum = attempt.is_a_solution() || says_unsolvable;
        if !needs_the_optimum {
            search = search.max_ops(FEW_OPS);
        }
        let control = control.starting_now();
        let best =
            search.run_observed(problem, from, |_| control.flow()).outcome.map(|moves| moves.len());
        attempt.graded(Some(best).filter(|best| needs_the_optimum || best.at_least().is_none()))
    }
}

impl Oracle {
    /// Plays a typed answer from `board`, and compares it with the shortest way to `goal`, or else
    /// to the puzzle's own. A word that is no move is an error; a move that cannot be made is wrong.
    /// The right answer to a board with no solution is `unsolvable`. An answer may be a link of the page,
    /// which must start from `board`.
    ///
    /// A wrong answer starts no search, so it has the optimum only from a complete table.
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
        answer: &str,
        notation: Notation,
        control: Control,
    ) -> Result<Grade, Error> {
        self.target(goal)?.grade(board, answer, notation, control)
    }

    fn best(
        &self,
        board: &Board,
        may_search: bool,
        control: Control,
    ) -> Result<Option<Outcome<usize>>, Error> {
        if may_search || self.is_instant(control)? {
            return Ok(Some(self.solve(board, control)?.map(|moves| moves.len())));
        }
        match self.puzzle().decide(board, &mut || control.go_on()) {
            Err(Error::Cancelled) => Ok(Some(Outcome::stopped(1))),
            decided => Ok(decided?.map(Outcome::Unsolvable)),
        }
    }
}

impl Target<'_> {
    /// What [`Oracle::grade`] gives, towards this target.
    pub fn grade(
        &self,
        board: &Board,
        answer: &str,
        notation: Notation,
        control: Control,
    ) -> Result<Grade, Error> {
        let (puzzle, goal) = (self.puzzle(), &self.endings[0]);
        let link = PageLink::find(answer);
        let has_the_start = |link: &PageLink| puzzle.parse_board(&link.from) == Ok(board.clone());
        if let Some(fault) =
            link.as_ref().and_then(|link| link.mismatch(puzzle.name(), has_the_start(link)))
        {
            return Ok(Grade::misplaced(puzzle.format_board(board), fault));
        }
        let (answer, notation) =
            link.as_ref().map_or((answer, notation), |link| (&link.moves, Notation::Name));
        let played = puzzle.play(board, answer, notation);
        let says_unsolvable = played.is_err() && says_unsolvable(answer);
        let played = if says_unsolvable { puzzle.play(board, "", notation) } else { played }?;
        let mut attempt = Attempt {
            end: puzzle.format_board(&played.end),
            length: played.moves.len(),
            is_at_goal: self.is_reached(&played.end),
            illegal: played.illegal.or(played.left_out),
            says_unsolvable,
        };
        let control = control.starting_now();
        let best = match self.wildcards {
            None => self.oracle.towards(board, goal, |oracle, board| {
                oracle.best(board, attempt.is_a_solution(), control)
            })?,
            Some(_) if attempt.is_a_solution() || says_unsolvable => {
                Some(self.solve(board, control)?.map(|moves| moves.len()))
            }
            Some(_) => None,
        };
        let is_too_good = !matches!(best, Some(Outcome::Solved(least) | Outcome::GaveUp { at_least: least, .. }) if attempt.length >= least);
        if played.has_rotation && attempt.is_a_solution() && is_too_good {
            let reason = "a turn of the whole puzzle does some of the work, and is not a move";
            attempt.illegal = Some(Illegal { place: 1, reason: reason.to_owned() });
        }
        let obstacle = match &best {
            Some(Outcome::Unsolvable(why)) => Some(why.clone()).filter(|_| *goal == puzzle.goal()),
            _ => None,
        };
        let mut grade = Grade { note: played.note.or(played.counting), ..attempt.graded(best)? };
        if let Some(why) = obstacle {
            grade.detail =
                grade.detail.replace(&why.to_string(), &puzzle.why_unsolvable(board, &why));
        }
        let other_way = match notation {
            Notation::Blank => Some((Notation::Tile, "tile")),
            Notation::Tile => Some((Notation::Blank, "blank")),
            Notation::Name => None,
        };
        if let Some((other, mover)) = other_way.filter(|_| grade.verdict == Verdict::Wrong)
            && puzzle
                .play(board, answer, other)
                .is_ok_and(|played| played.illegal.is_none() && played.end == *goal)
        {
            grade.detail += &format!(
                "; they do solve it in the notation `{mover}`, where U, D, L and R are the way the {mover} goes"
            );
        }
        Ok(grade)
    }
}
