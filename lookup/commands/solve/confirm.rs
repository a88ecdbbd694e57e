//! `--verify`: holds an answer against a search that uses no table.

use anyhow::Result;
use permtable::text::counted;
use permtable::{Board, Control, Error, Outcome, Puzzle};

use crate::cli::note;

/// Whether a search with no table agrees, or there is nothing for it to check.
pub fn confirm(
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
