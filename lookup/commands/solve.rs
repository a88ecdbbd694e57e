//! `lookup solve`: one board's shortest solutions.

use std::collections::HashMap;
use std::io::Write;

use anyhow::{Context, Result, anyhow};
use clap::Args;
use permtable::{Board, Move, Notation, Puzzle, Table, Unsolvable};
use serde_json::json;

use super::Answer;
use crate::cli::note;
use crate::cli::text::counted;
use crate::output::{Format, NotationChoice, draw, move_list, replay, write_json};
use crate::tables::Choice;

#[derive(Args)]
pub struct Options {
    /// The board, top row first: 1634052789, 16340/52789, "1 6 3 4 0 5 2 7 8 9", ...
    #[arg(required = true)]
    board: Vec<String>,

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

    #[command(flatten)]
    notation: NotationChoice,

    #[command(flatten)]
    format: Format,

    #[command(flatten)]
    choice: Choice,
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        self.solve(out).map_err(|error| self.choice.explain(error))
    }

    fn solve(&self, out: &mut dyn Write) -> Result<Answer> {
        let puzzle = self.choice.puzzle()?;
        let notation = self.notation.for_puzzle(&puzzle)?;
        let board = self.read_board(out, &puzzle)?;
        if let Some(reason) = puzzle.obstacle(&board) {
            return self.unsolvable(out, &puzzle, &board, &reason);
        }
        let table = self.choice.table_of(&puzzle)?;
        let solution = table.solve(&board)?;
        if self.verify && !confirm(&puzzle, &board, solution.as_ref().map(Vec::len))? {
            return Ok(Answer::No);
        }
        let Some(moves) = solution else {
            return self.unsolvable(out, &puzzle, &board, &Unsolvable::Unreached);
        };
        if self.count {
            let count = count_solutions(&table, &board, moves.len())?;
            let mut object = solved(&puzzle, &board, &moves, notation);
            object["count"] = json!(count);
            self.format.print(out, &count.to_string(), object)?;
        } else if self.all {
            each_solution(&table, &board, moves.len(), |moves| {
                self.print(out, &puzzle, &board, moves, notation)
            })?;
        } else {
            self.print(out, &puzzle, &board, &moves, notation)?;
        }
        Ok(Answer::Yes)
    }

    fn read_board(&self, out: &mut dyn Write, puzzle: &Puzzle) -> Result<Board> {
        let text = self.board.join(" ");
        let error = match puzzle.parse_board(&text) {
            Ok(board) => return Ok(board),
            Err(error) => error,
        };
        if self.format.is_json() {
            let object = json!({
                "board": text, "status": "error", "length": null, "moves": null,
                "error": error.to_string(),
            });
            write_json(out, &object)?;
        }
        let word = &self.board[0];
        Err(match word.len() > 2 && word.chars().all(|c| c.is_ascii_lowercase()) {
            true => anyhow!("`{word}` is neither a command (see --help) nor a board: {error}"),
            false => error.into(),
        })
    }

    fn unsolvable(
        &self,
        out: &mut dyn Write,
        puzzle: &Puzzle,
        board: &Board,
        reason: &Unsolvable,
    ) -> Result<Answer> {
        let mut text = format!("unsolvable: {reason}");
        let mut object = json!({
            "board": puzzle.format_board(board), "status": "unsolvable",
            "length": null, "moves": null, "reason": reason.to_string(),
        });
        if self.count {
            note(std::mem::replace(&mut text, "0".to_owned()));
            object["count"] = json!(0);
        }
        self.format.print(out, &text, object)?;
        Ok(Answer::No)
    }

    fn print(
        &self,
        out: &mut dyn Write,
        puzzle: &Puzzle,
        board: &Board,
        moves: &[Move],
        notation: Notation,
    ) -> Result<()> {
        let steps = || replay(puzzle, board, moves, notation);
        if self.format.is_json() {
            let mut object = solved(puzzle, board, moves, notation);
            if self.steps {
                object["steps"] = steps().map(|(_, board)| puzzle.format_board(&board)).collect();
            }
            return Ok(write_json(out, &object)?);
        }
        writeln!(out, "{}", move_list(steps().map(|(name, _)| name)))?;
        if self.steps {
            writeln!(out, "\nstart\n{}", draw(puzzle, board))?;
            for (number, (name, board)) in (1..).zip(steps()) {
                writeln!(out, "\nmove {number}: {name}\n{}", draw(puzzle, &board))?;
            }
        }
        Ok(())
    }
}

fn solved(puzzle: &Puzzle, board: &Board, moves: &[Move], notation: Notation) -> serde_json::Value {
    let names: Vec<_> = replay(puzzle, board, moves, notation).map(|(name, _)| name).collect();
    json!({ "board": puzzle.format_board(board), "status": "solved", "length": moves.len(), "moves": names })
}

fn confirm(puzzle: &Puzzle, board: &Board, from_table: Option<usize>) -> Result<bool> {
    let searched = puzzle.search_distance(board)?;
    let words =
        |length: Option<usize>| length.map_or("no solution".to_owned(), |n| counted(n, "move"));
    let (table, search) = (words(from_table), words(searched));
    note(match searched == from_table {
        true => format!("verified: a search without the table also finds {search}"),
        false => format!(
            "fault: the table gives {table}, but a search finds {search}; rebuild it with `gen --force`"
        ),
    });
    Ok(searched == from_table)
}

/// The moves from a board at this distance that begin a shortest solution.
fn best_moves(table: &Table, board: &Board, distance: usize) -> Result<Vec<(Move, Board)>> {
    let mut best = Vec::new();
    for (step, next) in table.puzzle().successors(board) {
        if table.distance(&next)?.is_some_and(|left| left + 1 == distance) {
            best.push((step, next));
        }
    }
    Ok(best)
}

/// Counts a level at a time, since there can be far too many solutions to list.
fn count_solutions(table: &Table, board: &Board, distance: usize) -> Result<u128> {
    let mut ways = HashMap::from([(*board, 1u128)]);
    for left in (1..=distance).rev() {
        for (board, count) in std::mem::take(&mut ways) {
            for (_, next) in best_moves(table, &board, left)? {
                let sum = ways.entry(next).or_insert(0);
                *sum = sum.checked_add(count).context("there are more than 2^128 solutions")?;
            }
        }
    }
    Ok(ways.into_values().sum())
}

fn each_solution(
    table: &Table,
    board: &Board,
    distance: usize,
    mut visit: impl FnMut(&[Move]) -> Result<()>,
) -> Result<()> {
    let mut moves = Vec::new();
    let mut waiting = vec![(0, None, *board)];
    while let Some((made, step, board)) = waiting.pop() {
        moves.truncate(made);
        moves.extend(step);
        if moves.len() == distance {
            visit(&moves)?;
            continue;
        }
        let best = best_moves(table, &board, distance - moves.len())?;
        waiting.extend(best.into_iter().rev().map(|(step, next)| (moves.len(), Some(step), next)));
    }
    Ok(())
}
