//! `lookup solve`: one board's shortest solutions.

mod confirm;

use std::io::Write;
use std::mem::ManuallyDrop;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use clap::Args;
use permtable::text::quoted;
use permtable::{Algorithm, Board, Control, Error, Freedom, Notation, Oracle, Outcome, Puzzle};
use serde_json::json;

use self::confirm::confirm;
use super::Answer;
use crate::cli::help::LIMITS;
use crate::cli::threads::Threads;
use crate::effort::{Companion, Effort};
use crate::output::{Format, NotationChoice};
use crate::printer::Printer;
use crate::start::{Scramble, text_or_stdin};
use crate::steps::{STEPS, Steps};
use crate::style::{Join, Show};
use crate::tables::{Bounds, Choice, with_advice};

#[derive(Args)]
pub struct Options {
    /// The board, top row first: 1634052789, 16340/52789, "1 6 3 4 0 5 2 7 8 9", or - for stdin
    #[arg(required_unless_present = "scramble", conflicts_with = "scramble")]
    board: Vec<String>,

    #[command(flatten)]
    scramble: Scramble,

    #[command(flatten)]
    effort: Effort,

    /// Also draw the board after each move, and say what a numbered move does
    #[arg(long, conflicts_with = "count")]
    steps: bool,

    /// Print every shortest solution, one a line
    #[arg(long)]
    all: bool,

    /// Print only how many shortest solutions there are
    #[arg(long)]
    count: bool,

    /// With --all or --count: also solutions up to N moves longer, shortest first
    #[arg(long, value_name = "N", help_heading = STEPS)]
    slack: Option<usize>,

    /// Confirm the length by a search that does not use the table
    #[arg(long, conflicts_with_all = ["any_side", "free"])]
    verify: bool,

    /// Go on from this lower bound, which an earlier run has proved
    #[arg(long, value_name = "N", conflicts_with = "quick", help_heading = LIMITS)]
    min_depth: Option<usize>,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    bounds: Bounds,

    #[command(flatten)]
    notation: NotationChoice,

    #[command(flatten)]
    format: Format<false, true>,

    #[command(flatten)]
    show: Show,

    #[command(flatten)]
    join: Join,

    #[command(flatten)]
    pub choice: Choice,

    #[command(flatten)]
    steps_wanted: Steps,
}

/// A board, what answers it, and how that is written.
struct Question<'a> {
    oracle: &'a Oracle,
    freedom: Freedom,
    board: Board,
    printer: &'a Printer<'a>,
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        ensure!(
            !(self.format.is_svg() && (self.lists() || self.count)),
            "a picture shows one solution; leave out --all, --count, --slack and --solutions"
        );
        ensure!(
            !(self.effort.quick && (self.lists() || self.count || self.verify)),
            "--quick gives one solution, which need not be the shortest; leave out --all, --count, --slack, --solutions and --verify"
        );
        self.threads.start_if_given()?;
        // The process ends with the answer, and frees it all sooner than dropping would.
        let oracle = ManuallyDrop::new(self.choice.oracle()?);
        let puzzle = oracle.puzzle();
        let notation = self.notation.for_puzzle(puzzle)?;
        let freedom = self.steps_wanted.freedom(puzzle)?;
        let (board, typed) = self.read_board(out, freedom.puzzle(), notation)?;
        let coloured = puzzle.coloured_as(&typed);
        let text = self
            .show
            .line(if puzzle == freedom.puzzle() { &coloured } else { coloured.whole() }, &board)?;
        let printer = &self.printer(coloured, text, notation);
        let question = Question { oracle: &oracle, freedom, board, printer };
        let (outcome, best) = self.bounds.run(|control| {
            let control = control.min_depth(self.min_depth.unwrap_or(0)).starting_now();
            match (self.effort.quick, oracle.has_table()) {
                (true, _) => self.answer_quickly(out, &question, control),
                (false, true) => Ok((self.answer(out, &question, control)?, None)),
                (false, false) => self.answer_in_company(out, &question, control),
            }
        })?;
        let answer = match outcome {
            Outcome::Solved(answer) => Ok(answer),
            Outcome::Unsolvable(reason) => {
                let reason = question.freedom.puzzle().why_unsolvable(&question.board, &reason);
                printer.unsolvable(out, &reason).map(|()| Answer::No)
            }
            stopped => {
                let at_least = stopped.at_least().unwrap_or(1);
                printer.gave_up(out, at_least, best.as_ref()).map(|()| Answer::Incomplete)
            }
        };
        printer.note_the_bound();
        answer
    }

    fn printer(&self, puzzle: Puzzle, board: String, notation: Notation) -> Printer<'_> {
        Printer {
            puzzle,
            board,
            notation,
            format: &self.format,
            show: self.show,
            join: &self.join,
            draws_steps: self.steps,
            counts: self.count,
            is_quick: self.effort.quick,
            given: None,
            assumed: self.min_depth,
            has_refuted: false.into(),
        }
    }

    fn lists(&self) -> bool {
        self.all || self.slack.is_some() || self.steps_wanted.solutions.is_some()
    }

    /// It is no longer than the scramble, if the board came as one.
    fn quick_solution(
        &self,
        question: &Question,
        control: Control,
    ) -> Result<Outcome<Algorithm>, Error> {
        let Question { oracle, freedom, board, printer } = question;
        let undone = self.scramble.undone(freedom.puzzle(), printer.notation);
        freedom.improve(oracle, board, undone.as_deref(), control)
    }

    /// Prints a good solution. One that is longer than was asked for is given back instead.
    fn answer_quickly(
        &self,
        out: &mut dyn Write,
        question: &Question,
        control: Control,
    ) -> Result<(Outcome<Answer>, Option<Algorithm>)> {
        let found = self.quick_solution(question, control)?;
        let (outcome, too_long) = found.within(self.bounds.max_depth, |found| found.moves.len());
        let at_least = outcome.at_least();
        let Some(found) = outcome.as_ref().solved() else {
            return Ok((outcome.map(|_| Answer::Yes), too_long));
        };
        question.printer.solution(out, found, at_least)?;
        Ok((Outcome::Solved(Answer::Yes), None))
    }

    /// [`answer`](Self::answer), with the best solution that was found meanwhile if it took long.
    fn answer_in_company(
        &self,
        out: &mut dyn Write,
        question: &Question,
        control: Control,
    ) -> Result<(Outcome<Answer>, Option<Algorithm>)> {
        let companion = Companion {
            solve: &|control| self.quick_solution(question, control),
            describe: &|best| question.printer.moves(best),
            advice: &|| self.choice.faster_gen_command(question.oracle),
            max_time: self.bounds.max_time,
            is_quiet: false,
        };
        let (outcome, best) =
            companion.beside(control, |control| self.answer(out, question, control));
        Ok((outcome?, best))
    }

    /// Prints what was asked of a solvable board, once its length is confirmed if that is wanted.
    fn answer(
        &self,
        out: &mut dyn Write,
        question: &Question,
        control: Control,
    ) -> Result<Outcome<Answer>> {
        let Question { oracle, freedom, board, .. } = question;
        let mut first = None;
        if self.verify {
            let claimed = first
                .insert(freedom.solve(oracle, board, control)?)
                .as_ref()
                .map(|found| found.moves.len());
            if !confirm(oracle.puzzle(), board, claimed, control)? {
                return Ok(Outcome::Solved(Answer::No));
            }
        }
        let mut printed = Ok(());
        let outcome = if self.count {
            self.counted(question, control)?.map(|(first, count)| {
                printed = question.printer.count(out, &first, count);
            })
        } else if self.lists() {
            let is_slow = !oracle.is_instant(control)?;
            self.list(question, control, |found| {
                printed = question.printer.solution(out, &found, None);
                if is_slow && printed.is_ok() {
                    printed = out.flush().map_err(Into::into);
                }
                if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?
        } else {
            let outcome = first.map_or_else(|| freedom.solve(oracle, board, control), Ok)?;
            outcome.map(|found| printed = question.printer.solution(out, &found, None))
        };
        printed.map(|()| outcome.map(|()| Answer::Yes))
    }

    fn wants_only_the_shortest(&self) -> bool {
        self.slack.is_none() && !self.steps_wanted.are_given()
    }

    fn list(
        &self,
        question: &Question,
        control: Control,
        mut visit: impl FnMut(Algorithm) -> ControlFlow<()>,
    ) -> Result<Outcome<()>, Error> {
        let Question { oracle, freedom, board, .. } = question;
        if self.wants_only_the_shortest() {
            return oracle
                .each_solution(board, control, |moves| visit(Algorithm::plain(board, moves)));
        }
        self.steps_wanted.list((freedom, oracle), board, self.slack, control, visit)
    }

    /// The first solution, and how many there are.
    fn counted(
        &self,
        question: &Question,
        control: Control,
    ) -> Result<Outcome<(Algorithm, u128)>, Error> {
        let Question { oracle, board, .. } = question;
        if self.wants_only_the_shortest() {
            return Ok(oracle
                .count(board, control)?
                .map(|(moves, count)| (Algorithm::plain(board, &moves), count)));
        }
        let (mut first, mut count) = (None, 0);
        let listed = self.list(question, control, |found| {
            first.get_or_insert(found);
            count += 1;
            ControlFlow::Continue(())
        });
        Ok(listed?.map(|()| (first.unwrap_or(Algorithm::plain(board, &[])), count)))
    }

    /// The board, and the text that it was typed as.
    fn read_board(
        &self,
        out: &mut dyn Write,
        puzzle: &Puzzle,
        notation: Notation,
    ) -> Result<(Board, String)> {
        let text = self
            .scramble
            .scramble
            .clone()
            .map_or_else(|| text_or_stdin(&self.board.join(" ")), Ok)?;
        let as_board = || {
            puzzle
                .parse_board(&text)
                .map_err(|error| puzzle.with_moves_noticed(&text, error).into())
        };
        let error = match self.scramble.board(puzzle, notation).transpose().unwrap_or_else(as_board)
        {
            Ok(board) => return Ok((board, text)),
            Err(error) => with_advice(&error),
        };
        if self.format.is_json() {
            writeln!(
                out,
                "{}",
                json!({ "board": text, "status": "error", "length": null, "moves": null, "error": error })
            )?;
        }
        let is_like_a_command = |word: &&String| {
            (3..16).contains(&word.len()) && word.chars().all(|c| c.is_ascii_lowercase())
        };
        Err(match self.board.first().filter(is_like_a_command) {
            _ if self.scramble.scramble.is_none() && Path::new(&text).is_file() => anyhow!(
                "{} is a file, and no board; solve its boards with `lookup batch`, or give a puzzle's file with -p",
                quoted(&text)
            ),
            Some(word) => {
                anyhow!("`{word}` is neither a command (see --help) nor a board: {error}")
            }
            None => anyhow!(error),
        })
    }
}
