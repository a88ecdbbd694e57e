//! Finds the solution of each record of a batch.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Result, bail};
use indexmap::IndexSet;
use permtable::input::{Record, Rejected};
use permtable::{
    Algorithm, Board, Control, Error, Freedom, Limit, Move, Notation, Oracle, Outcome, Puzzle,
    Solutions, Target,
};

use super::Options;
use super::results::{Finding, Results};
use crate::cli::note;
use crate::cli::work::{is_interrupted, watched};
use crate::commands::Answer;
use crate::effort::Companion;
use crate::given::Given;
use crate::output::FormatName;
use crate::sheet::{
    Cell, Job, MoveLists, Moves, RowWriter, Tally, lock, require_plain_name, require_plain_names,
    with_target,
};
use crate::tables::with_advice;

/// How a board's search ended; and if it gave up, the best solution that it had.
type Found = (Outcome<Algorithm>, Option<Algorithm>);

pub struct Solving<'a> {
    options: &'a Options,
    oracle: &'a Oracle,
    freedom: &'a Freedom,
    notation: Notation,
    given: Option<&'a Given>,
    pub results: Results<'a>,
    /// Whether the user has been told how a long search stands. Once is enough.
    has_told: AtomicBool,
    /// The reasons that have been given for rows that keep their answers.
    reasons_told: Mutex<IndexSet<String>>,
}

impl Job for Solving<'_> {
    fn lists_solutions(&self) -> bool {
        self.options.steps.are_given()
    }

    fn work(
        &self,
        records: &[Record],
        control: Control,
        solutions: &mut Solutions,
        writer: &mut RowWriter,
    ) -> Result<Tally> {
        let mut tally = Tally::default();
        if self.lists_solutions() || self.options.is_quick() || !self.oracle.has_table() {
            for record in records {
                let (status, answer) = self.write_one(record, control, writer)?;
                tally.add(status, 1, answer);
            }
            return Ok(tally);
        }
        let boards = records
            .iter()
            .filter(|record| !record.has_own_goal())
            .filter_map(|record| record.board().ok());
        self.oracle.solve_many(boards, solutions, control)?;
        let mut outcomes = solutions.outcomes();
        let (mut solved, puzzle) = (0, self.oracle.puzzle());
        for record in records {
            let own;
            let (board, outcome) = match record.board() {
                Ok(board) if record.has_own_goal() => {
                    own = with_target(self.oracle, record, |target| target.solve(board, control))?;
                    (board, own.as_ref().map(Vec::as_slice))
                }
                Ok(board) => (board, outcomes.next().expect("each board has an outcome")),
                Err(rejected) => {
                    writer.rejected(record, rejected, "error");
                    tally.add("error", 1, Answer::Incomplete);
                    continue;
                }
            };
            if let (&Outcome::Solved(moves), None) = (&outcome, record.puzzle()) {
                let (board, moves) = (Cell::Board(puzzle, board), Moves::Played(board, moves));
                self.results.write_solved(record, board, moves, writer);
                solved += 1;
                continue;
            }
            tally.add(outcome.status(), 1, Answer::of(&outcome));
            let found = (outcome.map(|moves| Algorithm::plain(board, moves)), None);
            self.results.write(record, &self.finding(record, board, found)?, writer);
        }
        tally.add("solved", solved, Answer::Yes);
        Ok(tally)
    }
}

impl<'a> Solving<'a> {
    pub fn new(
        options: &'a Options,
        oracle: &'a Oracle,
        freedom: &'a Freedom,
        notation: Notation,
        given: Option<&'a Given>,
    ) -> Self {
        let lists = MoveLists::new(oracle.puzzle(), notation, options.format.name, &options.join);
        Self {
            results: Results::new(lists, options.is_quick(), given.is_some()),
            has_told: false.into(),
            reasons_told: Mutex::default(),
            options,
            oracle,
            freedom,
            notation,
            given,
        }
    }

    /// The puzzle that a record's moves are made on.
    fn puzzle_of<'r>(&'r self, record: &'r Record) -> &'r Puzzle {
        record.puzzle().unwrap_or(self.oracle.puzzle())
    }

    /// Writes the rows of a board that takes a search, or that has several solutions. Gives its status.
    fn write_one(
        &self,
        record: &Record,
        control: Control,
        writer: &mut RowWriter,
    ) -> Result<(&'static str, Answer)> {
        let finding = match (record.board(), self.fault_of(record, writer)) {
            (Ok(board), Some(fault)) => Err((self.board_cell(record, board), fault)),
            (Ok(board), None) => Ok(self.search(record, board, control, writer)?),
            (Err(rejected), fault) => fault
                .is_none()
                .then(|| self.kept(record, rejected))
                .flatten()
                .ok_or_else(|| (Cell::Text(&rejected.text), with_advice(&rejected.cause))),
        };
        match finding {
            Ok(finding) => {
                self.results.write(record, &finding, writer);
                Ok((finding.outcome.status(), Answer::of(&finding.outcome)))
            }
            Err((board, cause)) => {
                writer.error(record, board, ("error", &cause));
                Ok(("error", Answer::Incomplete))
            }
        }
    }

    /// Why a record cannot be joined with its answers, or cannot be written in a submission.
    fn fault_of(&self, record: &Record, writer: &RowWriter) -> Option<String> {
        let fault = match self.options.format.name {
            FormatName::Submission => writer
                .rows
                .submission
                .keys(record)
                .and_then(|_| record.puzzle().map_or(Ok(()), require_plain_names))
                .err(),
            _ => self.given.and_then(|_| record.layout().err()).map(Into::into),
        };
        fault.map(|fault| fault.to_string())
    }

    /// The best answer of a row that cannot be solved here.
    fn kept<'r>(&self, record: &Record, rejected: &'r Rejected) -> Option<Finding<'r>> {
        let replay = record.replay()?;
        let names = self.given?.best(record, |answer| replay.solution(answer))?;
        if self.options.format.name == FormatName::Submission {
            names.iter().try_for_each(|name| require_plain_name(name)).ok()?;
        }
        self.tell_once(format!("{}; such a row keeps its answer", rejected.cause));
        let (given, best) = (names.len(), Vec::from_iter(names.into_iter().map(String::from)));
        let outcome = match given {
            0 => Outcome::Solved(best),
            _ => Outcome::Unproved { best, at_least: 0 },
        };
        Some(Finding { board: Cell::Text(&rejected.text), outcome, best: None, given: Some(given) })
    }

    fn tell_once(&self, reason: String) {
        if lock(&self.reasons_told).insert(reason.clone()) {
            note(format!("note: {reason}"));
        }
    }

    /// Gives what became of a board. Of several solutions, it writes all but the last.
    fn search<'r>(
        &'r self,
        record: &'r Record,
        board: &'r Board,
        control: Control,
        writer: &mut RowWriter,
    ) -> Result<Finding<'r>> {
        let steps = &self.options.steps;
        if record.has_own_goal() && steps.are_given() {
            bail!(
                "line {}: --any-side, --free and --solutions take no board with a goal of its own",
                record.line()
            );
        } else if self.options.is_quick() {
            return self.quickly(record, board, control);
        } else if steps.solutions.is_none() {
            return self.finding(record, board, self.shortest(record, board, control)?);
        }
        let mut listed = Vec::new();
        let outcome =
            steps.list((self.freedom, self.oracle), board, None, control, |algorithm| {
                listed.push(algorithm);
                ControlFlow::Continue(())
            })?;
        let last = outcome.map(|()| listed.pop().unwrap_or(Algorithm::plain(board, &[])));
        for algorithm in listed {
            let finding = self.finding(record, board, (Outcome::Solved(algorithm), None))?;
            self.results.write(record, &finding, writer);
        }
        self.finding(record, board, (last, None))
    }

    /// A good solution, which is no longer than the record's scramble or any of its answers.
    fn quickly<'r>(
        &'r self,
        record: &'r Record,
        board: &'r Board,
        control: Control,
    ) -> Result<Finding<'r>> {
        let (outcome, given) = with_target(self.oracle, record, |target| {
            let given = self.given.and_then(|given| self.best_given(given, record, board, target));
            let undone = record.undone().filter(|moves| target.needed_of(board, moves).is_ok());
            let known = given.as_deref().into_iter().chain(undone).min_by_key(|moves| moves.len());
            let solve = |control: Control| {
                let outcome = match known {
                    None if is_interrupted() => {
                        Outcome::GaveUp { at_least: 0, limit: Limit::Cancelled }
                    }
                    _ if !record.has_own_goal() => {
                        // From any side, the board is one of the whole puzzle, which the target does not know.
                        let known = known.or(record.undone());
                        return self.freedom.improve(self.oracle, board, known, control);
                    }
                    Some(moves) => target.shorten(board, moves, control)?,
                    None => target.solve(board, control.quick())?,
                };
                Ok(outcome.map(|moves| Algorithm::plain(board, &moves)))
            };
            let outcome = match self.options.format.name {
                FormatName::Submission => self.at_any_cost(board, known, solve(control), solve),
                _ => solve(control)?,
            };
            Ok((outcome, given.as_ref().map(Vec::len)))
        })?;
        let found = outcome.within(self.options.sheet.bounds.max_depth, |own| own.moves.len());
        Ok(Finding { given, ..self.finding(record, board, found)? })
    }

    /// A scorer refuses a whole submission for one row that has no solution. So such a row waits for
    /// its first past any deadline, and a search that fails does not end the run.
    fn at_any_cost(
        &self,
        board: &Board,
        known: Option<&[Move]>,
        in_time: Result<Outcome<Algorithm>, Error>,
        solve: impl Fn(Control) -> Result<Outcome<Algorithm>, Error>,
    ) -> Outcome<Algorithm> {
        let has_a_deadline = self.options.sheet.bounds.max_time.is_some();
        let outcome = match in_time {
            Ok(Outcome::GaveUp { .. }) if has_a_deadline => {
                watched(true, |control| solve(control.quick_for(Duration::ZERO)))
            }
            other => other,
        };
        outcome.unwrap_or_else(|error| {
            self.tell_once(format!(
                "a search failed: {}",
                self.options.sheet.choice.explain(error.into())
            ));
            let kept =
                |moves| Outcome::Unproved { best: Algorithm::plain(board, moves), at_least: 0 };
            known.map_or(Outcome::GaveUp { at_least: 0, limit: Limit::Work }, kept)
        })
    }

    fn best_given(
        &self,
        given: &Given,
        record: &Record,
        board: &Board,
        target: &Target,
    ) -> Option<Vec<Move>> {
        given.best(record, |answer| {
            let moves = target.puzzle().own_moves(board, answer, self.notation)?;
            target.needed_of(board, &moves)?;
            Ok(moves)
        })
    }

    /// A shortest solution. If that takes long, the user is told how the search stands.
    fn shortest(&self, record: &Record, board: &Board, control: Control) -> Result<Found> {
        let Options { sheet, join, .. } = self.options;
        let solve = |control: Control| -> Result<_, Error> {
            match record.has_own_goal() {
                true => with_target(self.oracle, record, |target| target.solve(board, control))
                    .map(|outcome| outcome.map(|moves| Algorithm::plain(board, &moves))),
                false => self.freedom.solve(self.oracle, board, control),
            }
        };
        let is_quiet = self.has_told.load(Relaxed);
        let wants_the_best =
            self.options.format.name == FormatName::Json && sheet.bounds.max_time.is_some();
        if self.oracle.has_table() || is_quiet && !wants_the_best {
            return Ok(solve(control)?.within(sheet.bounds.max_depth, |found| found.moves.len()));
        }
        let describe = |best: &Algorithm| {
            self.has_told.store(true, Relaxed);
            let names = best.names(self.puzzle_of(record), self.notation).unwrap_or_default();
            format!("{} (line {})", join.list(names), record.line())
        };
        let advice =
            || sheet.choice.faster_gen_command(self.oracle).filter(|_| record.puzzle().is_none());
        let companion = Companion {
            solve: &solve,
            describe: &describe,
            advice: &advice,
            max_time: sheet.bounds.max_time,
            is_quiet,
        };
        let (outcome, best) = companion.beside(control, solve);
        Ok((outcome?, best))
    }

    fn board_cell<'r>(&'r self, record: &'r Record, board: &'r Board) -> Cell<'r> {
        Cell::Board(record.puzzle().unwrap_or(self.freedom.puzzle()), board)
    }

    fn finding<'r>(
        &'r self,
        record: &'r Record,
        board: &'r Board,
        (outcome, best): Found,
    ) -> Result<Finding<'r>> {
        let puzzle = self.puzzle_of(record);
        let prefix = if self.options.format.name == FormatName::Submission {
            puzzle.move_prefix()
        } else {
            ""
        };
        let names = |found: Algorithm| {
            let mut names = found.names(puzzle, self.notation)?;
            names.iter_mut().for_each(|name| name.insert_str(0, prefix));
            Ok::<_, Error>(names)
        };
        Ok(Finding {
            board: self.board_cell(record, board),
            outcome: outcome.try_map(names)?,
            best: best.map(names).transpose()?,
            given: None,
        })
    }
}
