//! Reads permtable's own puzzle files. `docs/puzzles.md` describes them.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::{Spanned, Value};

use super::{Definition, Permutation};
use super::{check_cell_count, check_move_count, check_move_name, check_puzzle_name};
use crate::Error;
use crate::text::quoted;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PuzzleFile {
    name: Spanned<String>,
    layout: Spanned<Value>,
    goal: Spanned<Value>,
    #[serde(default)]
    inverses: bool,
    moves: Spanned<BTreeMap<String, Spanned<Value>>>,
}

pub(super) fn parse(text: &str) -> Result<Definition, Error> {
    let at = |offset: usize, message: String| {
        let line_ends = text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Error::on_line(line_ends + 1, message)
    };
    let file: PuzzleFile = toml::from_str(text).map_err(|error| {
        let message = error.message().replace(char::is_control, " ");
        at(error.span().map_or(0, |span| span.start), message)
    })?;

    check_puzzle_name(file.name.get_ref()).map_err(|fault| at(file.name.span().start, fault))?;
    let rows =
        layout(file.layout.get_ref()).map_err(|fault| at(file.layout.span().start, fault))?;
    let cells = rows.iter().sum();

    let mut written: Vec<_> = file.moves.get_ref().iter().collect();
    written.sort_by_key(|(_, value)| value.span().start);
    let mut moves: Vec<(String, Permutation)> = Vec::new();
    for (name, value) in written {
        let mut add = || {
            check_move_name(name)?;
            let forwards = permutation(value.get_ref(), cells)
                .map_err(|fault| format!("move {name}: {fault}"))?;
            let mut new = vec![(name.clone(), forwards)];
            if file.inverses && forwards.inverse() != forwards {
                new.push((format!("{name}'"), forwards.inverse()));
            }
            for (name, permutation) in new {
                if moves.iter().any(|(known, _)| *known == name) {
                    return Err(format!(
                        "{name} names both a move and an inverse; rename the move"
                    ));
                }
                moves.push((name, permutation));
            }
            check_move_count(moves.len())
        };
        add().map_err(|fault| at(value.span().start, fault))?;
    }
    if moves.is_empty() {
        let message = "there are no moves; add one, such as A = \"(1 2)\"".to_owned();
        return Err(at(file.moves.span().start, message));
    }

    let goal = match file.goal.get_ref() {
        Value::String(board) => board.clone(),
        other => board_text(other),
    };
    Definition::of_moves(file.name.into_inner(), rows, Vec::new(), moves)
        .goal(&goal)
        .map_err(|error| at(file.goal.span().start, error.to_string()))
}

/// A goal written as an array, or as an array of rows, in the form that the board reader takes.
fn board_text(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(board_text).collect::<Vec<_>>().join(","))
        }
        Value::String(tile) => tile.clone(),
        Value::Integer(tile) => tile.to_string(),
        other => format!("<{}>", other.type_str()),
    }
}

fn small_number(value: &Value) -> Option<usize> {
    value.as_integer().and_then(|number| u16::try_from(number).ok()).map(usize::from)
}

fn layout(value: &Value) -> Result<Vec<usize>, String> {
    let grid = |text: &str| {
        let (rows, columns) = text.split_once('x')?;
        let (rows, columns): (u8, u8) = (rows.trim().parse().ok()?, columns.trim().parse().ok()?);
        Some(vec![usize::from(columns); usize::from(rows)])
    };
    let rows = match value {
        Value::String(text) => grid(text),
        Value::Array(rows) => rows.iter().map(small_number).collect(),
        other => small_number(other).map(|cells| vec![cells]),
    };
    let rows = rows.filter(|rows| !rows.contains(&0)).ok_or(
        "write the layout as rows x columns, \"2x5\", or as the length of each row, [3, 4, 3]",
    )?;
    check_cell_count(rows.iter().sum()).map_err(|fault| format!("the layout has {fault}"))?;
    Ok(rows)
}

fn permutation(value: &Value, cells: usize) -> Result<Permutation, String> {
    match value {
        Value::String(text) => cycles(text, cells),
        Value::Array(sources) => {
            let cell = |value| u8::try_from(small_number(value)?.checked_sub(1)?).ok();
            let sources: Option<Vec<u8>> = sources.iter().map(cell).collect();
            sources
                .filter(|sources| sources.len() == cells)
                .and_then(|sources| Permutation::from_sources(&sources))
                .ok_or(format!("a permutation must list each of the cells 1 to {cells} once"))
        }
        _ => Err("write cycles, \"(1 2 3)(4 5)\", or a permutation, [3, 1, 2, 5, 4]".to_owned()),
    }
}

fn cycles(text: &str, cells: usize) -> Result<Permutation, String> {
    let mut product = Permutation::IDENTITY;
    let mut used = Vec::new();
    let mut rest = text.trim();
    loop {
        let (cycle, after) = (rest.strip_prefix('(').and_then(|open| open.split_once(')')))
            .ok_or("write each cycle in round brackets, as in \"(1 2 3)(4 5)\"")?;
        let first = used.len();
        for word in cycle.split([' ', ',', '\t']).filter(|word| !word.is_empty()) {
            let cell = (word.parse::<usize>().ok().filter(|cell| (1..=cells).contains(cell)))
                .ok_or(format!("{} is not a cell; they are numbered 1 to {cells}", quoted(word)))?;
            if used.contains(&(cell - 1)) {
                return Err(format!("cell {cell} appears twice; a move's cycles must not overlap"));
            }
            used.push(cell - 1);
        }
        product = product.then(&Permutation::cycle(&used[first..]));
        rest = after.trim_start();
        if rest.is_empty() {
            return Ok(product);
        }
    }
}
