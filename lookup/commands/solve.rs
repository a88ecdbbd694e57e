//! `lookup solve`: one board's shortest solutions.

use std::io::Write;
use std::mem::ManuallyDrop;
use std::ops::ControlFlow;

use anyhow::{Result, anyhow, ensure};
use clap::Args;
use permtable::text::{counted, move_list};
use permtable::{Board, Control, Error, Move, Notation, Oracle, Outcome, Puzzle, picture};
use serde_json::{Value, json};

use super::Answer;
use crate::cli::{self, note};
use crate::output::{Format, NotationChoice};
use crate::start::{Scramble, text_or_stdin};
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

    /// Confirm the length by a search that does not use the table
    #[arg(long)]
    verify: bool,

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
    pub choice: Choice,
}

/// A board, and how to write its moves.
struct Question<'a> {
    puzzle: &'a Puzzle,
    board: Board,
    notation: Notation,
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        ensure!(
            !(self.format.is_svg() && (self.all || self.count)),
            "a picture shows one solution; leave out --all and --count"
        );
        if self.threads.is_some() {
            cli::thread_pool(self.threads, false)?;
        }
        // The process ends with the answer, and frees it all sooner than dropping would.
        let oracle = ManuallyDrop::new(self.choice.oracle()?);
        let puzzle = oracle.puzzle();
        let notation = self.notation.for_puzzle(puzzle)?;
        let question =
            Question { puzzle, board: self.read_board(out, puzzle, notation)?, notation };
        let board = &question.board;
        let outcome = self
            .bounds
            .run(|control| self.answer(out, &oracle, &question, control.starting_now()))?;

        let mut object = json!({ "board": puzzle.format_board(board), "status": outcome.status(), "length": null, "moves": null });
        let (mut text, answer) = match outcome {
            Outcome::Solved(answer) => return Ok(answer),
            Outcome::Unsolvable(reason) => {
                let reason = puzzle.why_unsolvable(board, &reason);
                object["reason"] = json!(reason);
                (format!("unsolvable: {reason}"), Answer::No)
            }
            stopped => {
                let at_least = stopped.at_least().unwrap_or(1);
                object["at_least"] = json!(at_least);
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

    /// Prints what was asked of a solvable board, once its length is confirmed if that is wanted.
    fn answer(
        &self,
        out: &mut dyn Write,
        oracle: &Oracle,
        question: &Question,
        control: Control,
    ) -> Result<Outcome<Answer>> {
        let board = &question.board;
        let mut first = None;
        if self.verify {
            let claimed = first.insert(oracle.solve(board, control)?).as_ref().map(Vec::len);
            if !confirm(oracle.puzzle(), board, claimed, control)? {
                return Ok(Outcome::Solved(Answer::No));
            }
        }
        let mut printed = Ok(());
        let outcome = if self.count {
            let print = |(moves, count): (Vec<Move>, u128)| {
                self.print_count(out, question.solved(&moves)?, count)
            };
            oracle.count(board, control)?.map(print).map(|result| printed = result)
        } else if self.all {
            oracle.each_solution(board, control, |moves| {
                printed = self.print(out, question, moves);
                if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?
        } else {
            let outcome = first.map_or_else(|| oracle.solve(board, control), Ok)?;
            outcome.map(|moves| printed = self.print(out, question, &moves))
        };
        printed.map(|()| outcome.map(|()| Answer::Yes))
    }

    fn read_board(
        &self,
        out: &mut dyn Write,
        puzzle: &Puzzle,
        notation: Notation,
    ) -> Result<Board> {
        let text = self
            .scramble
            .scramble
            .clone()
            .map_or_else(|| text_or_stdin(&self.board.join(" ")), Ok)?;
        let read = self
            .scramble
            .board(puzzle, notation)
            .transpose()
            .unwrap_or_else(|| puzzle.parse_board(&text).map_err(Error::from));
        let error = match read {
            Ok(board) => return Ok(board),
            Err(error) => with_advice(&error),
        };
        if self.format.is_json() {
            writeln!(
                out,
                "{}",
                json!({ "board": text, "status": "error", "length": null, "moves": null, "error": error })
            )?;
        }
        Err(
            match self
                .board
                .first()
                .filter(|word| word.len() > 2 && word.chars().all(|c| c.is_ascii_lowercase()))
            {
                Some(word) => {
                    anyhow!("`{word}` is neither a command (see --help) nor a board: {error}")
                }
                None if self.scramble.scramble.is_none()
                    && !puzzle.slides()
                    && puzzle
                        .scramble(&text, notation)
                        .is_ok_and(|played| played.moves.len() > 1)
                    && text.contains(char::is_alphabetic) =>
                {
                    anyhow!("these are moves, not a board; give them with --scramble")
                }
                None => anyhow!(error),
            },
        )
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

    fn print(&self, out: &mut dyn Write, question: &Question, moves: &[Move]) -> Result<()> {
        let Question { puzzle, board, notation } = question;
        let after = || puzzle.boards_along(board, moves).map(|boards| boards.into_iter().skip(1));
        if self.format.is_svg() {
            return Ok(writeln!(out, "{}", picture::solution(puzzle, board, moves, *notation)?)?);
        } else if self.format.is_json() {
            let mut object = question.solved(moves)?;
            if self.steps {
                object["steps"] = after()?.map(|board| puzzle.format_board(&board)).collect();
            }
            return Ok(writeln!(out, "{object}")?);
        }
        let names = puzzle.move_names(board, moves, *notation)?;
        writeln!(out, "{}", move_list(&names))?;
        if self.steps {
            writeln!(out, "\nstart\n{}", puzzle.draw(board))?;
            for (number, (name, board)) in (1..).zip(names.iter().zip(after()?)) {
                writeln!(out, "\nmove {number}: {name}\n{}", puzzle.draw(&board))?;
            }
        }
        Ok(())
    }
}

impl Question<'_> {
    fn solved(&self, moves: &[Move]) -> Result<Value> {
        let names = self.puzzle.move_names(&self.board, moves, self.notation)?;
        Ok(
            json!({ "board": self.puzzle.format_board(&self.board), "status": "solved", "length": moves.len(), "moves": names }),
        )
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
