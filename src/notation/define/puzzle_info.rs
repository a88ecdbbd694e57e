//! Reads the `puzzle_info` files of Kaggle's contests: CayleyPy's JSON, and Santa 2023's CSV.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::definition::Definition;
use super::pieces::Stickered;
use crate::error::Error;
use crate::puzzle::check_label;
use crate::text::{json_fault, move_list, printable, quoted};

type Moves = IndexMap<String, Vec<usize>>;

#[derive(Deserialize)]
struct CayleyPy {
    central_state: Vec<Value>,
    generators: Moves,
}

#[derive(Deserialize)]
struct Santa {
    puzzle_type: String,
    allowed_moves: String,
}

/// Its moves are just those that it lists.
pub(super) fn parse_json(name: &str, text: &str) -> Result<Definition, Error> {
    let file: CayleyPy = serde_json::from_str(text).map_err(|error| {
        Error::on_line(
            error.line().max(1),
            format!("this is not CayleyPy's puzzle_info: {}", printable(&json_fault(&error))),
        )
    })?;
    let goal = Vec::from_iter(
        file.central_state
            .iter()
            .map(|colour| colour.as_str().map_or(colour.to_string(), String::from)),
    );
    goal.iter().try_for_each(|colour| check_label(colour)).map_err(Error::definition)?;
    let puzzle =
        Stickered { goal, ..Stickered::numbered(name, 0, file.generators.into_iter().collect()) };
    puzzle.into_pieces().map_err(Error::definition)
}

/// Each move `f` has an inverse, `-f`.
pub(super) fn parse_csv(text: &str, wanted: Option<&str>) -> Result<Definition, Error> {
    let first_line = text.lines().next().unwrap_or_default();
    let delimiter = [b';', b'\t']
        .into_iter()
        .find(|&mark| first_line.as_bytes().contains(&mark))
        .unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let rows: Vec<Santa> = reader.deserialize().collect::<Result<_, _>>().map_err(|error| {
        Error::definition(format!(
            "expected the columns puzzle_type and allowed_moves: {}",
            printable(&error.to_string())
        ))
    })?;
    let chosen =
        rows.iter().find(|row| wanted.map_or(rows.len() == 1, |wanted| row.puzzle_type == wanted));
    let Santa { puzzle_type, allowed_moves } = chosen.ok_or_else(|| {
        let types = printable(&move_list(rows.iter().map(|row| &row.puzzle_type)));
        Error::definition(format!("put #TYPE after the file's name, with one of {types}"))
    })?;
    let fault = |fault: String| Error::definition(format!("{}: {fault}", quoted(puzzle_type)));
    let moves: Moves = serde_json::from_str(&allowed_moves.replace('\'', "\""))
        .map_err(|error| fault(printable(&json_fault(&error))))?;
    let puzzle = Stickered::numbered(puzzle_type, 0, moves.into_iter().collect());
    puzzle.with_inverses(|name| format!("-{name}")).and_then(Stickered::into_pieces).map_err(fault)
}
