//! `lookup solve`: one board's shortest solutions.

use std::io::Write;
use std::mem::ManuallyDrop;
use std::ops::ControlFlow;

use anyhow::{Result, anyhow, ensure};
use clap::Args;
use permtable::text::counted;
use permtable::{
    Algorithm, Board, Control, Error, Freedom, Notation, Oracle, Outcome, Puzzle, picture,
};
use serde_json::{Value, json};

use super::Answer;
use crate::cli::{self, note};
use crate::effort::{Companion, Effort, summary, within};
use crate::output::{Format, NotationChoice};
use crate::start::{Scramble, text_or_stdin};
use crate::steps::Steps;
use crate::style::{Join, Show};
use crate::tables::{Bounds, Choice, with_advice};

#[derive(Args)]
pub struct Options {
    /// The board, top row first: 1634052789, 16340/52789, "1 6 3 4 0 5 2 7 8 9", or - for stdin
    #[arg(required_unless_present = "scramble", conflicts_with = "scramble")]
    board: Vec<String>,

    #[command(flatten)]
    scramble: Scramble,

    /// Also draw the board after each move
    #[arg(long, conflicts_with = "count")]
    steps: bool,

    /// Print every shortest solution, one a line
    #[arg(long)]
    all: bool,

    /// Print only how many shortest solutions there are
    #[arg(long)]
    count: bool,

    /// With --all or --count: also solutions up to N moves longer, shortest first
    #[arg(long, value_name = "N")]
    slack: Option<usize>,

    /// Confirm the length by a search that does not use the table
    #[arg(long, conflicts_with_all = ["any_side", "free"])]
    verify: bool,

    /// Go on from this lower bound, which an earlier run has proved
    #[arg(long, value_name = "N", conflicts_with = "quick")]
    min_depth: Option<usize>,

    #[command(flatten)]
    effort: Effort,

    /// Threads to search with [default: all cores]
    #[arg(long, value_name = "N", value_parser = cli::thread_count())]
    threads: Option<usize>,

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

/// A board, and how to write its moves.
struct Question<'a> {
    oracle: &'a Oracle,
    freedom: Freedom,
    /// The oracle's puzzle, in the colours that the board came in.
    puzzle: Puzzle,
    board: Board,
    /// The board as it is to be printed.
    text: String,
    notation: Notation,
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
        if self.threads.is_some() {
            cli::thread_pool(self.threads, false)?;
        }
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
        let question =
            Question { oracle: &oracle, freedom, puzzle: coloured, board, text, notation };
        let (outcome, best) = self.bounds.run(|control| {
            let control = control.min_depth(self.min_depth.unwrap_or(0)).starting_now();
            match (self.effort.quick, oracle.has_table()) {
                (true, _) => self.answer_quickly(out, &question, control),
                (false, true) => Ok((self.answer(out, &question, control)?, None)),
                (false, false) => self.answer_in_company(out, &question, control),
            }
        })?;
        if let Some(assumed) = self.min_depth {
            note(format!(
                "note: it was assumed, and not proved, that a solution needs at least {}",
                counted(assumed, "move")
            ));
        }

        let mut object = json!({ "board": question.text, "status": outcome.status(), "length": null, "moves": null });
        let (mut text, answer) = match outcome {
            Outcome::Solved(answer) => return Ok(answer),
            Outcome::Unsolvable(reason) => {
                let reason = question.freedom.puzzle().why_unsolvable(&board, &reason);
                object["reason"] = json!(reason);
                (format!("unsolvable: {reason}"), Answer::No)
            }
            stopped => {
                let at_least = stopped.at_least().unwrap_or(1);
                object["at_least"] = json!(at_least);
                object["best"] = json!(
                    best.as_ref().map(|best| best.names(&question.puzzle, notation)).transpose()?
                );
                if let Some(best) = best.filter(|_| !self.format.is_json()) {
                    note(format!(
                        "note: the best that was found has {}",
                        summary(&best, || self.describe(&question, &best))
                    ));
                }
                self.min_depth.inspect(|&assumed| object["assumed"] = json!(assumed));
                (
                    format!("gave up: a solution needs at least {}", counted(at_least, "move")),
                    Answer::Incomplete,
                )
            }
        };
        if self.format.is_svg() {
            note(text);
            return Ok(answer);
        } else if self.count && answer == Answer::No {
            note(std::mem::replace(&mut text, "0".to_owned()));
            object["count"] = json!(0);
        }
        self.format.print(out, &text, object)?;
        Ok(answer)
    }

    fn lists(&self) -> bool {
        self.all || self.slack.is_some() || self.steps_wanted.solutions.is_some()
    }

    fn describe(&self, question: &Question, found: &Algorithm) -> String {
        self.join.list(found.names(&question.puzzle, question.notation).unwrap_or_default())
    }

    /// Prints a good solution. One that is longer than was asked for is given back instead.
    fn answer_quickly(
        &self,
        out: &mut dyn Write,
        question: &Question,
        control: Control,
    ) -> Result<(Outcome<Answer>, Option<Algorithm>)> {
        let found = question.freedom.solve(question.oracle, &question.board, control.quick())?;
        let (outcome, too_long) = within(self.bounds.max_depth, found, |found| found.moves.len());
        let at_least = outcome.at_least();
        let Some(found) = outcome.as_ref().solved() else {
            return Ok((outcome.map(|_| Answer::Yes), too_long));
        };
        self.print(out, question, found, at_least)?;
        if let Some(at_least) = at_least.filter(|_| !self.format.is_json()) {
            out.flush()?;
            note(format!(
                "note: that is {}; the shortest solution has at least {at_least}",
                counted(found.moves.len(), "move")
            ));
        }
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
            solve: &|control| question.freedom.solve(question.oracle, &question.board, control),
            describe: &|best| self.describe(question, best),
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
                printed = self
                    .solved(question, &first, None)
                    .and_then(|solved| self.print_count(out, solved, count));
            })
        } else if self.lists() {
            let is_slow = !oracle.is_instant(control)?;
            self.list(question, control, |found| {
                printed = self.print(out, question, &found, None);
                if is_slow && printed.is_ok() {
                    printed = out.flush().map_err(Into::into);
                }
                if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?
        } else {
            let outcome = first.map_or_else(|| freedom.solve(oracle, board, control), Ok)?;
            outcome.map(|found| printed = self.print(out, question, &found, None))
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
            Some(word) => {
                anyhow!("`{word}` is neither a command (see --help) nor a board: {error}")
            }
            None => anyhow!(error),
        })
    }

    fn print_count(&self, out: &mut dyn Write, solved: Value, count: u128) -> Result<()> {
        /// A `Value` cannot hold so large a number.
        #[derive(serde::Serialize)]
        struct Counted {
            #[serde(flatten)]
            solved: Value,
            count: u128,
        }
        let line = if self.format.is_json() {
            serde_json::to_string(&Counted { solved, count })?
        } else {
            count.to_string()
        };
        Ok(writeln!(out, "{line}")?)
    }

    /// `at_least` is the proved bound of a solution that may not be the shortest.
    fn print(
        &self,
        out: &mut dyn Write,
        question: &Question,
        found: &Algorithm,
        at_least: Option<usize>,
    ) -> Result<()> {
        let Question { puzzle, notation, .. } = question;
        let Algorithm { start, moves, .. } = found;
        let after = || puzzle.boards_along(start, moves).map(|boards| boards.into_iter().skip(1));
        if self.format.is_svg() {
            return Ok(writeln!(out, "{}", picture::algorithm(puzzle, found, *notation)?)?);
        } else if self.format.is_json() {
            let mut object = self.solved(question, found, at_least)?;
            if self.steps {
                object["steps"] =
                    after()?.map(|board| self.show.line(puzzle, &board)).collect::<Result<_>>()?;
            }
            return Ok(writeln!(out, "{object}")?);
        }
        writeln!(out, "{}", self.join.list(found.names(puzzle, *notation)?))?;
        if self.steps {
            writeln!(out, "\n{}\n{}", found.opening(), self.show.drawing(puzzle, start)?)?;
            let names = puzzle.move_names(start, moves, *notation)?;
            for (number, (name, board)) in (1..).zip(names.iter().zip(after()?)) {
                writeln!(out, "\nmove {number}: {name}\n{}", self.show.drawing(puzzle, &board)?)?;
            }
        }
        Ok(())
    }
    fn solved(
        &self,
        question: &Question,
        found: &Algorithm,
        at_least: Option<usize>,
    ) -> Result<Value> {
        let (names, length) =
            (found.names(&question.puzzle, question.notation)?, found.moves.len());
        let mut object =
            json!({ "board": question.text, "status": "solved", "length": length, "moves": names });
        if self.effort.quick {
            object["at_least"] = json!(at_least.unwrap_or(length));
            object["optimal"] = json!(at_least.is_none());
        }
        self.min_depth.inspect(|&assumed| object["assumed"] = json!(assumed));
        Ok(object)
    }
}

/// Whether a search with no table agrees, or there is nothing for it to check.
fn confirm(
    puzzle: &Puzzle,
    board: &Board,
    claimed: Outcome<usize>,
    control: Control,
) -> Result<bool> {
    // To call a board unsolvable, that search must meet every board that is not.
    const MOST_BOARDS: u64 = 20_000_000;
    let claimed = match claimed {
        Outcome::Solved(length) => Some(length),
        Outcome::Unsolvable(_)
            if puzzle.solvable_boards().is_none_or(|boards| {
                boards.parse().is_ok_and(|boards: u64| boards <= MOST_BOARDS)
            }) =>
        {
            None
        }
        Outcome::Unsolvable(_) => {
            note(
                "not verified: the verdict rests on what no move can change, and there are too many boards to search them all",
            );
            return Ok(true);
        }
        _ => return Ok(true),
    };
    let searched = match puzzle.search_distance(board, control) {
        Err(Error::Cancelled) => {
            note("not verified: the search without the table was stopped before its end");
            return Ok(true);
        }
        searched => searched?,
    };
    let [table, search] = [claimed, searched]
        .map(|length| length.map_or("no solution".to_owned(), |n| counted(n, "move")));
    note(match searched == claimed {
        true => format!("verified: a search without the table also finds {search}"),
        false => format!(
            "fault: the table gives {table}, but a search finds {search}; rebuild it with `gen --force`"
        ),
    });
    Ok(searched == claimed)
}
