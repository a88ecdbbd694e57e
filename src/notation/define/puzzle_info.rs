//! Reads the `puzzle_info` files of Kaggle's contests: CayleyPy's JSON, and Santa 2023's CSV.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::definition::Definition;
use super::other_keys::OtherKeys;
use super::pieces::Stickered;
use crate::delimited;
use crate::error::Error;
use crate::puzzle::check_label;
use crate::text::{json_fault, move_list, printable, quoted};

type Moves = IndexMap<String, Vec<usize>>;

#[derive(Deserialize)]
struct CayleyPy {
    central_state: Vec<Value>,
    generators: Moves,
    #[serde(flatten)]
    other_keys: OtherKeys,
}

/// Its moves are just those that it lists.
pub(super) fn parse_json(name: &str, text: &str) -> Result<Definition, Error> {
    let file: CayleyPy = serde_json::from_str(text).map_err(|error| {
        Error::on_line(
            error.line().max(1),
            format!("this is not CayleyPy's puzzle_info: {}", printable(&json_fault(&error))),
        )
    })?;
    file.other_keys.require_harmless()?;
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

/// The puzzle of one row of Santa's file.
pub(super) fn parse_csv(text: &str, wanted: Option<&str>) -> Result<Definition, Error> {
    let rows = puzzles_in(text)?;
    let chosen =
        rows.iter().find(|[name, _]| wanted.map_or(rows.len() == 1, |wanted| name == wanted));
    let [puzzle_type, allowed_moves] = chosen.ok_or_else(|| {
        let types = printable(&move_list(rows.iter().map(|[name, _]| name))).into_owned();
        Error::definition(format!("put #TYPE after the file's name, with one of {types}"))
    })?;
    define(puzzle_type, allowed_moves).map_err(Error::definition)
}

/// Each move `f` has an inverse, `-f`.
pub(super) fn define(puzzle_type: &str, allowed_moves: &str) -> Result<Definition, String> {
    let pieces = moves_in(allowed_moves).and_then(|moves| {
        let puzzle = Stickered::numbered(puzzle_type, 0, moves.into_iter().collect());
        puzzle.with_inverses(|name| format!("-{name}"))?.into_pieces()
    });
    pieces.map_err(|fault| format!("{}: {fault}", quoted(puzzle_type)))
}

pub(super) fn moves_in(allowed_moves: &str) -> Result<Moves, String> {
    serde_json::from_str(&allowed_moves.replace('\'', "\"")).map_err(|error| {
        let cause = printable(&json_fault(&error)).into_owned();
        format!("its allowed_moves must be like {{'f': [1, 0, 2]}}: {cause}")
    })
}

/// The name and the moves of each row below the header. There is at least one.
pub(super) fn puzzles_in(text: &str) -> Result<Vec<[String; 2]>, Error> {
    let columns_of = |header: &[String]| {
        let column = |name: &str| header.iter().position(|own| own.eq_ignore_ascii_case(name));
        Some([column("puzzle_type")?, column("allowed_moves")?])
    };
    let filled_rows = || {
        let (header, rows) = delimited::sheet(text, |names| columns_of(names).is_some())?;
        let columns = columns_of(&header)?;
        let cells =
            rows.map(|row| columns.map(|at| row.get(at).unwrap_or_default().trim().to_owned()));
        Some(Vec::from_iter(cells.filter(|cells| cells.iter().any(|cell| !cell.is_empty()))))
    };
    filled_rows().filter(|rows| !rows.is_empty()).ok_or_else(|| {
        Error::definition(
            "there are no puzzles under the columns puzzle_type and allowed_moves, as Santa's puzzle_info.csv has",
        )
    })
}
