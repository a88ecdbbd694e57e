//! `lookup`: solves, grades and plays puzzles from their tables.

mod arguments;
#[path = "../cli/mod.rs"]
mod cli;
mod commands;
mod effort;
mod given;
mod output;
mod printer;
mod problem;
mod server;
mod sheet;
mod start;
mod steps;
mod style;
mod tables;
mod totals;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use crate::commands::{
    Answer, apply, batch, check, grade, growth, info, list, order, play, puzzles, scramble, search,
    serve, shorten, solve, verify,
};
use crate::output::Escaping;
use crate::tables::Choice;

/// What the moves do, in each family whose moves are numbers.
macro_rules! numbered_moves {
    () => {
        "\
Moves of shift-2x5, the usual puzzle, whose goal is 01234 over 56789:
  1: rotate the top row right        -1: rotate the top row left
  2: rotate the bottom row right     -2: rotate the bottom row left
  3: swap the first column            4: swap the second column, and so on to 7
Other moves that are numbers (`lookup info -p PUZZLE` lists them):
  shift-RxC         the rows rotate right, and after them the columns down; a minus undoes it
  slide-RxC, eight  6: slide tile 6 towards the blank
  pancake-N         3: reverse the first 3 tiles
  burnt-N           3: reverse the first 3 tiles, and turn each over"
    };
}

/// Solves permutation puzzles perfectly, from a table of best moves or from pattern tables.
#[derive(Parser)]
#[command(
    name = "lookup",
    version,
    // Setting up the options of every command would take longer than solving a board. The price:
    // a doc comment on an `Args` struct would replace the description of its command.
    defer = true,
    override_usage = "lookup [OPTIONS] <BOARD>...\n       lookup <COMMAND> [OPTIONS]",
    after_help = concat!("\
Examples:
  lookup 1634052789                   prints [4, 1]
  lookup -p eight 283/164/705 --steps
  lookup -p cube-2x2x2 --scramble \"R U F' R2\"
  lookup batch boards.csv --format csv
  lookup serve

", numbered_moves!(), "

`lookup BOARD` is short for `lookup solve BOARD`; `lookup help solve` lists its options.
Exit codes: 0 yes, 1 no (unsolvable, wrong, lost), 2 it could not be done.")
)]
enum Command {
    /// Print a shortest solution
    #[command(after_help = numbered_moves!())]
    Solve(solve::Options),
    /// Solve every board in a file
    Batch(batch::Options),
    /// Make a solution shorter
    Shorten(shorten::Options),
    /// Check the checksums of a puzzle's tables, then prove them right
    Verify(verify::Options),
    /// Say whether some moves solve a board, and by how many they miss the optimum
    Check(check::Options),
    /// Check every answer in a file
    Grade(grade::Options),
    /// Print the board that some moves lead to
    Apply(apply::Options),
    /// Describe a puzzle and its tables, with its boards per depth
    Info(info::Options),
    /// Count the boards at each distance from the goal, with no table
    Growth(growth::Options),
    /// Print the order, the cycles and the inverse of some moves
    Order(order::Options),
    /// Print every board at a depth
    List(list::Options),
    /// Print uniformly random solvable boards
    Scramble(scramble::Options),
    /// List the built-in puzzles, and the tables on disk
    Puzzles(puzzles::Options),
    /// Play in the terminal
    Play(play::Options),
    /// Run a textbook search, or compare them all
    Search(search::Options),
    /// Play and watch searches in a browser
    Serve(serve::Options),
    /// Print shell completions
    Completions {
        /// The shell to write them for
        shell: clap_complete::Shell,
    },
}

impl Command {
    /// The puzzle that it is about, for advice on errors.
    fn choice(&self) -> Choice {
        match self {
            Self::Solve(solve::Options { choice, .. })
            | Self::Shorten(shorten::Options { choice, .. })
            | Self::Verify(verify::Options { choice, .. })
            | Self::Check(check::Options { choice, .. })
            | Self::Apply(apply::Options { choice, .. })
            | Self::Info(info::Options { choice, .. })
            | Self::Growth(growth::Options { choice, .. })
            | Self::Order(order::Options { choice, .. })
            | Self::List(list::Options { choice, .. })
            | Self::Scramble(scramble::Options { choice, .. }) => choice.clone(),
            Self::Batch(batch::Options { sheet, .. })
            | Self::Grade(grade::Options { sheet, .. }) => sheet.choice.clone(),
            Self::Play(play::Options { problem, .. })
            | Self::Search(search::Options { problem, .. }) => problem.choice(),
            Self::Puzzles(_) | Self::Serve(_) | Self::Completions { .. } => Choice::default(),
        }
    }
}

fn main() -> ExitCode {
    cli::system::fit_the_heap_to_its_limit();
    let answer = run(Command::parse_from(arguments::normalised(std::env::args_os())));
    cli::exit_if_interrupted();
    match answer {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::from(1),
        Ok(Answer::Incomplete) => ExitCode::from(2),
        Err(error) => cli::fail(&error),
    }
}

fn run(command: Command) -> Result<Answer> {
    let out = &mut Escaping(BufWriter::new(io::stdout()));
    let answer = match &command {
        Command::Solve(options) => options.run(out),
        // A sheet's rows are escaped as they are made, on many threads.
        Command::Batch(options) => options.run(&mut out.0),
        Command::Grade(options) => options.run(&mut out.0),
        Command::Shorten(options) => options.run(out),
        Command::Verify(options) => options.run(out),
        Command::Check(options) => options.run(out),
        Command::Apply(options) => options.run(out),
        Command::Info(options) => options.run(out),
        Command::Growth(options) => options.run(out),
        Command::Order(options) => options.run(out),
        Command::List(options) => options.run(out),
        Command::Scramble(options) => options.run(out),
        Command::Puzzles(options) => options.run(out),
        Command::Play(options) => options.run(out),
        Command::Search(options) => options.run(out),
        Command::Serve(options) => options.run(out),
        Command::Completions { shell } => {
            // The generator panics if it cannot write, so it is given a buffer.
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Command::command(), "lookup", &mut script);
            out.write_all(&script)?;
            Ok(Answer::Yes)
        }
    };
    let flushed = out.flush();
    let answer = answer.map_err(|error| command.choice().explain(error))?;
    flushed?;
    Ok(answer)
}
