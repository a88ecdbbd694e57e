//! The kinds of value in a puzzle file: numbers, boards, cells and permutations.

use toml::de::DeValue as Value;

use crate::group::{Cells, Permutation};
use crate::puzzle::TWIST_MARK;
use crate::text::quoted;

/// A text, an array, or an array of rows, in the form that the board reader takes.
pub(super) fn board_text(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            format!(
                "[{}]",
                items.iter().map(|item| board_text(item.get_ref())).collect::<Vec<_>>().join(",")
            )
        }
        Value::String(tile) => tile.to_string(),
        other => {
            number(other).map_or_else(|| format!("<{}>", other.type_str()), |tile| tile.to_string())
        }
    }
}

fn number(value: &Value) -> Option<i64> {
    value.as_integer().and_then(|digits| i64::from_str_radix(digits.as_str(), digits.radix()).ok())
}

pub(super) fn small_number(value: &Value) -> Option<usize> {
    number(value).and_then(|number| u16::try_from(number).ok()).map(usize::from)
}

pub(super) fn permutation(value: &Value, cells: &Cells) -> Result<Permutation, String> {
    let count = cells.len();
    let (sources, turns) = match value {
        Value::String(text) => cycles(text, count)?,
        Value::Array(sources) => {
            let sources: Option<(Vec<usize>, Vec<u8>)> = sources
                .iter()
                .map(|source| twisted_cell(&board_text(source.get_ref()), count).ok())
                .collect();
            sources
                .filter(|(sources, _)| {
                    sources.len() == count
                        && Permutation::from_sources(sources.iter().copied()).is_some()
                })
                .ok_or(format!("a permutation must list each of the cells 1 to {count} once"))?
        }
        _ => {
            return Err(
                "write cycles, \"(1 2 3)(4 5)\", or a permutation, [3, 1, 2, 5, 4]".to_owned()
            );
        }
    };
    cells.permutation(&sources, &turns)
}

/// `3`, or `3+1`: a cell, counted from 0, and a twist.
pub(super) fn twisted_cell(word: &str, cells: usize) -> Result<(usize, u8), String> {
    let (cell, turn) =
        word.rsplit_once(TWIST_MARK).filter(|(cell, _)| !cell.is_empty()).unwrap_or((word, "0"));
    let cell = cell.parse().ok().filter(|cell| (1..=cells).contains(cell));
    let cell =
        cell.ok_or(format!("{} is not a cell; they are numbered 1 to {cells}", quoted(word)))?;
    Ok((cell - 1, turn.parse().map_err(|_| format!("{} has no number after its +", quoted(word)))?))
}

/// Each cell's source, and the twist that a piece gains as it arrives there.
fn cycles(text: &str, cells: usize) -> Result<(Vec<usize>, Vec<u8>), String> {
    let mut sources = (0..cells).collect::<Vec<_>>();
    let mut turns = vec![0; cells];
    let mut used = Vec::new();
    let mut rest = text.trim();
    loop {
        let (cycle, after) = (rest.strip_prefix('(').and_then(|open| open.split_once(')')))
            .ok_or("write each cycle in round brackets, as in \"(1 2 3)(4 5)\"")?;
        let first = used.len();
        for word in cycle.split([' ', ',', '\t']).filter(|word| !word.is_empty()) {
            let (cell, turn) = twisted_cell(word, cells)?;
            if used.contains(&cell) {
                return Err(format!(
                    "cell {} appears twice; a move's cycles must not overlap",
                    cell + 1
                ));
            }
            used.push(cell);
            turns[cell] = turn;
        }
        for (&from, &to) in used[first..].iter().zip(used[first..].iter().cycle().skip(1)) {
            sources[to] = from;
        }
        rest = after.trim_start();
        if rest.is_empty() {
            return Ok((sources, turns));
        }
    }
}
