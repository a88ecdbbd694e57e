//! `lookup batch`: a shortest solution for each board of some files.

use std::io::Write;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, bail, ensure};
use clap::Args;
use permtable::input::{Record, Settings};
use permtable::text::{counted, grouped};
use permtable::{
    Algorithm, Board, Control, Error, Freedom, Notation, Oracle, Outcome, Puzzle, Solutions,
};
use serde_json::json;

use super::Answer;
use crate::cli::note;
use crate::effort::{Companion, Effort};
use crate::output::FormatName;
use crate::sheet::{Job, PlainRows, Rows, Sheet, Tally, with_target};
use crate::steps::Steps;
use crate::style::Join;

#[derive(Args)]
pub struct Options {
    /// At the end, say how many boards the searches looked at
    #[arg(long)]
    nodes: bool,

    #[command(flatten)]
    effort: Effort,

    #[command(flatten)]
    pub sheet: Sheet,

    #[command(flatten)]
    join: Join,

    #[command(flatten)]
    steps: Steps,
}

impl Options {
    pub fn run(&self, out: &mut (dyn Write + Send)) -> Result<Answer> {
        let sheet = &self.sheet;
        sheet.start_threads()?;
        ensure!(
            !self.effort.quick || self.steps.solutions.is_none(),
            "--quick gives one solution for each board; leave out --solutions"
        );
        let (siblings, stand_in) = sheet.choice.siblings()?;
        let has_stand_in = stand_in.is_some();
        let oracle = stand_in.map_or_else(|| sheet.choice.oracle(), Ok)?;
        let notation = sheet.notation.for_puzzle(oracle.puzzle())?;
        let freedom = self.steps.freedom(oracle.puzzle())?;
        let mut settings =
            sheet.settings(Settings::new(freedom.puzzle()), notation, siblings.as_ref());
        settings.keep_columns = sheet.format.name != FormatName::Text;
        settings.undoes_scrambles = self.effort.quick;
        let fields = &["status", "length", "moves", "error", "at_least"]
            [..4 + usize::from(sheet.bounds.are_given() || self.effort.quick)];
        let usual = (!has_stand_in).then_some(&oracle);
        if let Some(oracle) = usual.filter(|_| self.effort.quick) {
            sheet.bounds.prepare_quick(oracle)?;
        }
        let solving = Solving::new(self, &oracle, &freedom, notation);
        let tally = sheet.run(out, usual, settings, fields, &solving)?;
        let unproved = solving.unproved.into_inner();
        let gap = solving.widest_gap.into_inner();
        if unproved > 0 && sheet.format.name == FormatName::Text {
            note(format!(
                "note: {} may be longer than the shortest, by at most {}; CSV and JSON have each bound",
                counted(unproved, "solution"),
                counted(gap, "move")
            ));
        }
        if tally.answer != Answer::Yes {
            let boards = counted(tally.all(), "board");
            let errors = counted(tally.of("error"), "error");
            note(format!(
                "{boards}: {} solved, {} unsolvable{}, {errors}",
                tally.of("solved"),
                tally.of("unsolvable"),
                tally.mention("gave up")
            ));
        }
        if self.nodes {
            note(format!("nodes: {}", grouped(oracle.nodes())));
        }
        Ok(tally.answer)
    }
}

/// How a board's search ended; and if it gave up, the best solution that it had.
type Found = (Outcome<Algorithm>, Option<Algorithm>);

struct Solving<'a> {
    options: &'a Options,
    oracle: &'a Oracle,
    freedom: &'a Freedom,
    notation: Notation,
    plain_rows: PlainRows<'a>,
    /// Whether the user has been told how a long search stands. Once is enough.
    has_told: AtomicBool,
    /// The solutions that are not proved shortest, and how far the worst is from its bound.
    unproved: AtomicUsize,
    widest_gap: AtomicUsize,
}

impl Job for Solving<'_> {
    fn lists_solutions(&self) -> bool {
        self.options.steps.are_given()
    }

    fn work(
        &self,
        records: &[Record],
        rows: &Rows,
        control: Control,
        solutions: &mut Solutions,
        text: &mut Vec<u8>,
    ) -> Result<Tally> {
        if self.lists_solutions() || self.options.effort.quick || !self.oracle.has_table() {
            return self.one_by_one(records, rows, control, text);
        }
        let is_plain_text = rows.format == FormatName::Text
            && self.options.sheet.show.is_usual()
            && self.options.join.join.is_none();
        let mut tally = Tally::default();
        let boards = records
            .iter()
            .filter(|record| !record.has_own_goal())
            .filter_map(|record| record.board().ok());
        self.oracle.solve_many(boards, solutions, control)?;
        let mut outcomes = solutions.outcomes();
        let mut solved = 0;
        for record in records {
            let own;
            let (board, outcome) = match record.board() {
                Ok(board) if record.has_own_goal() => {
                    own = self.to_own_goal(record, board, control)?;
                    (board, own.as_ref().map(Vec::as_slice))
                }
                Ok(board) => (board, outcomes.next().expect("each board has an outcome")),
                Err(rejected) => {
                    rows.rejected(record, rejected, "error", text)?;
                    tally.add("error", 1, Answer::Incomplete);
                    continue;
                }
            };
            match outcome {
                Outcome::Solved(_) => solved += 1,
                _ => tally.add(outcome.status(), 1, Answer::of(&outcome)),
            }
            match outcome {
                Outcome::Solved(moves)
                    if is_plain_text && record.label().is_none() && record.puzzle().is_none() =>
                {
                    self.plain_rows.write(board, moves, text);
                }
                _ => self.write_any(
                    record,
                    board,
                    (outcome.map(|moves| Algorithm::plain(board, moves)), None),
                    rows,
                    text,
                )?,
            }
        }
        tally.add("solved", solved, Answer::Yes);
        Ok(tally)
    }
}

impl<'a> Solving<'a> {
    fn new(
        options: &'a Options,
        oracle: &'a Oracle,
        freedom: &'a Freedom,
        notation: Notation,
    ) -> Self {
        Self {
            options,
            oracle,
            freedom,
            notation,
            plain_rows: PlainRows::new(oracle.puzzle(), notation),
            has_told: false.into(),
            unproved: 0.into(),
            widest_gap: 0.into(),
        }
    }

    fn to_own_goal(
        &self,
        record: &Record,
        board: &Board,
        control: Control,
    ) -> Result<Outcome, Error> {
        with_target(self.oracle, record, |target| target.solve(board, control))
    }

    /// The puzzle that a record's moves are made on.
    fn puzzle_of<'r>(&'r self, record: &'r Record) -> &'r Puzzle {
        record.puzzle().unwrap_or(self.oracle.puzzle())
    }

    /// One board's solution; and if there is none that will do, the best that was found.
    fn solve(
        &self,
        record: &Record,
        board: &Board,
        rows: &Rows,
        control: Control,
    ) -> Result<Found> {
        let Options { sheet, effort, join, .. } = self.options;
        let solve = |control: Control| match record.has_own_goal() {
            true => Ok(self
                .to_own_goal(record, board, control)?
                .map(|moves| Algorithm::plain(board, &moves))),
            false if effort.quick => {
                self.freedom.improve(self.oracle, board, record.undone(), control)
            }
            false => self.freedom.solve(self.oracle, board, control),
        };
        let is_quiet = self.has_told.load(Relaxed);
        let wants_the_best = rows.format == FormatName::Json && sheet.bounds.max_time.is_some();
        if effort.quick || self.oracle.has_table() || is_quiet && !wants_the_best {
            return Ok(solve(effort.on(control))?
                .within(sheet.bounds.max_depth, |found| found.moves.len()));
        }
        let describe = |best: &Algorithm| {
            self.has_told.store(true, Relaxed);
            let names = best.names(self.puzzle_of(record), self.notation).unwrap_or_default();
            format!("{} (line {})", join.list(names), record.line())
        };
        let advice = || sheet.choice.faster_gen_command(self.oracle);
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

    /// Writes the rows of boards that take a search, or that have several solutions.
    fn one_by_one(
        &self,
        records: &[Record],
        rows: &Rows,
        control: Control,
        text: &mut Vec<u8>,
    ) -> Result<Tally> {
        let steps = &self.options.steps;
        let mut tally = Tally::default();
        for record in records {
            let board = match record.board() {
                Ok(_) if record.has_own_goal() && steps.are_given() => bail!(
                    "line {}: --any-side, --free and --solutions take no board with a goal of its own",
                    record.line()
                ),
                Ok(board) => board,
                Err(rejected) => {
                    rows.rejected(record, rejected, "error", text)?;
                    tally.add("error", 1, Answer::Incomplete);
                    continue;
                }
            };
            let mut listed = Vec::new();
            let last = match steps.solutions {
                Some(_) => {
                    let outcome = steps.list(
                        (self.freedom, self.oracle),
                        board,
                        None,
                        control,
                        |algorithm| {
                            listed.push(algorithm);
                            ControlFlow::Continue(())
                        },
                    )?;
                    (outcome.map(|()| listed.pop().unwrap_or(Algorithm::plain(board, &[]))), None)
                }
                None => self.solve(record, board, rows, control)?,
            };
            tally.add(last.0.status(), 1, Answer::of(&last.0));
            for found in
                listed.into_iter().map(|algorithm| (Outcome::Solved(algorithm), None)).chain([last])
            {
                self.write_any(record, board, found, rows, text)?;
            }
        }
        Ok(tally)
    }

    fn write_any(
        &self,
        record: &Record,
        board: &Board,
        (outcome, best): Found,
        rows: &Rows,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let puzzle = self.puzzle_of(record);
        let status = outcome.status();
        let at_least = outcome.at_least();
        let found = outcome.solved();
        let length = found.as_ref().map(|found| found.moves.len());
        let names = found.map(|found| found.names(puzzle, self.notation)).transpose()?;
        let text = rows.board_text(record.puzzle().unwrap_or(self.freedom.puzzle()), board);
        let join = &self.options.join;
        if let Some((length, at_least)) = length.zip(at_least) {
            self.unproved.fetch_add(1, Relaxed);
            self.widest_gap.fetch_max(length - at_least, Relaxed);
        }
        let mut bounds = Vec::from_iter(
            at_least
                .or(length.filter(|_| self.options.effort.quick))
                .map(|moves| ("at_least", json!(moves))),
        );
        match length {
            Some(_) if self.options.effort.quick => {
                bounds.push(("optimal", json!(at_least.is_none())));
            }
            None if at_least.is_some() => bounds.push((
                "best",
                json!(best.map(|best| best.names(puzzle, self.notation)).transpose()?),
            )),
            _ => {}
        }
        Ok(match (rows.format, names) {
            (FormatName::Text, Some(names)) => {
                rows.text(record, [&text, &length.unwrap_or(0).to_string(), &join.list(names)], out)
            }
            (FormatName::Text, None) => rows.text(
                record,
                [
                    &text,
                    status,
                    &at_least.map_or(String::new(), |moves| format!("at least {moves}")),
                ],
                out,
            ),
            (_, names) => {
                let values = [
                    ("status", json!(status)),
                    ("length", json!(length)),
                    (
                        "moves",
                        match rows.format == FormatName::Csv && join.join.is_some() {
                            true => json!(names.map(|names| join.list(names))),
                            false => json!(names),
                        },
                    ),
                ];
                rows.structured(record, &text, values.into_iter().chain(bounds).collect(), out)
            }
        }?)
    }
}
