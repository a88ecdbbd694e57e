//! Reads permtable's own puzzle files. `docs/puzzles.md` describes them.

use toml::Spanned;
use toml::de::{DeTable, DeValue as Value};

use super::definition::Definition;
use super::toml_solids::TABLES;
use super::toml_values::{board_text, permutation, small_number};
use crate::error::Error;
use crate::group::{Cells, check_cell_count};
use crate::puzzle::{Rule, check_move_count, check_move_name, check_puzzle_name};
use crate::text::quoted;

const FIELDS: [&str; 12] = [
    "name",
    "layout",
    "orientations",
    "goal",
    "inverses",
    "moves",
    "rotations",
    "aliases",
    "goals",
    "stickers",
    "patterns",
    "phases",
];

pub(super) fn parse(text: &str) -> Result<Definition, Error> {
    // Text from a web page or a word processor has no-break spaces, which TOML allows only in strings.
    let is_odd_space = |c: char| c.is_whitespace() && !c.is_ascii();
    read(text).or_else(|error| {
        if text.contains(is_odd_space) {
            read(&text.replace(is_odd_space, " "))
        } else {
            Err(error)
        }
    })
}

fn read(text: &str) -> Result<Definition, Error> {
    let at = |offset: usize, message: String| {
        let line_ends = text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Error::on_line(line_ends + 1, message)
    };
    let on = |value: &Spanned<Value>, message: String| at(value.span().start, message);
    let file = DeTable::parse(text).map(Spanned::into_inner).map_err(|error| {
        let message = error.message().replace(char::is_control, " ");
        at(error.span().map_or(0, |span| span.start), message)
    })?;
    if let Some(key) = file.keys().find(|key| !FIELDS.contains(&key.get_ref().as_ref())) {
        let message = format!(
            "unknown field {}; the fields are {}",
            quoted(key.get_ref()),
            FIELDS.join(", ")
        );
        return Err(at(key.span().start, message));
    }
    let field = |key: &str| file.get(key).ok_or_else(|| at(0, format!("missing field `{key}`")));
    let name = field("name")?;
    let shape = field("layout")?;
    let goal = field("goal")?;
    let listed = field("moves")?;

    let title =
        name.get_ref().as_str().ok_or_else(|| on(name, "put the name in quotes".to_owned()))?;
    check_puzzle_name(title).map_err(|fault| on(name, fault))?;
    let rows = layout(shape.get_ref()).map_err(|fault| on(shape, fault))?;
    let cells = match file.get("orientations") {
        Some(given) => orientations(given.get_ref(), &rows).map_err(|fault| on(given, fault))?,
        None => Cells::plain(rows.iter().sum()),
    };
    let has_inverses = file.get("inverses").map_or(Ok(false), |given| {
        given.get_ref().as_bool().ok_or_else(|| on(given, "inverses is true or false".to_owned()))
    })?;

    let mut moves: Vec<Rule> = Vec::new();
    for (name, value) in entries("moves", listed).map_err(|fault| on(listed, fault))? {
        let mut add = || {
            check_move_name(name)?;
            let forwards = permutation(value.get_ref(), &cells)
                .map_err(|fault| format!("move {name}: {fault}"))?;
            let backwards =
                Some(forwards.inverse()).filter(|backwards| has_inverses && *backwards != forwards);
            let inverse = backwards.map(|backwards| Rule::new(format!("{name}'"), backwards));
            for rule in [Rule::new(name, forwards)].into_iter().chain(inverse) {
                if moves.iter().any(|known| known.name == rule.name) {
                    return Err(format!(
                        "{} names both a move and an inverse; rename the move",
                        rule.name
                    ));
                }
                moves.push(rule);
            }
            check_move_count(moves.len())
        };
        add().map_err(|fault| on(value, fault))?;
    }
    if moves.is_empty() {
        let message = "there are no moves; add one, such as A = \"(1 2)\"".to_owned();
        return Err(on(listed, message));
    }

    let mut definition = Definition::of_moves(title.to_owned(), rows, cells, [], moves)
        .goal(&board_text(goal.get_ref()))
        .map_err(|error| on(goal, error.to_string()))?;
    for (key, read) in TABLES {
        let Some(table) = file.get(key) else { continue };
        for (name, value) in entries(key, table).map_err(|fault| on(table, fault))? {
            read(&mut definition, name, value.get_ref())
                .map_err(|fault| on(value, format!("{}: {fault}", quoted(name))))?;
        }
    }
    if let Some(listed) = file.get("phases") {
        let subgroups = match listed.get_ref().as_array() {
            Some(all) => Vec::from_iter(all.iter().map(|own| board_text(own.get_ref()))).join(";"),
            None => board_text(listed.get_ref()),
        };
        definition =
            definition.phases(&subgroups).map_err(|error| on(listed, error.to_string()))?;
    }
    if let Some(listed) = file.get("patterns") {
        let goals = listed
            .get_ref()
            .as_array()
            .ok_or_else(|| on(listed, "give a list of goals".to_owned()))?;
        for goal in goals.iter() {
            let words = board_text(goal.get_ref());
            definition.clone().goal(&words).map_err(|error| on(goal, error.to_string()))?;
            definition.extras.patterns.push(words);
        }
    }
    Ok(definition)
}

/// A table's names and values, in the order of the file.
fn entries<'a>(
    key: &str,
    table: &'a Spanned<Value>,
) -> Result<Vec<(&'a str, &'a Spanned<Value<'a>>)>, String> {
    let table =
        table.get_ref().as_table().ok_or(format!("put the {key} under [{key}], one a line"))?;
    let mut entries =
        Vec::from_iter(table.iter().map(|(name, value)| (name.get_ref().as_ref(), value)));
    entries.sort_by_key(|(_, value)| value.span().start);
    Ok(entries)
}

fn layout(value: &Value) -> Result<Vec<usize>, String> {
    let grid = |text: &str| {
        let (rows, columns) = text.split_once('x')?;
        let (rows, columns): (u16, u16) = (rows.trim().parse().ok()?, columns.trim().parse().ok()?);
        Some(vec![usize::from(columns); usize::from(rows)])
    };
    let rows = match value {
        Value::String(text) => grid(text),
        Value::Array(rows) => rows.iter().map(|row| small_number(row.get_ref())).collect(),
        other => small_number(other).map(|cells| vec![cells]),
    };
    let rows = rows.filter(|rows| !rows.contains(&0)).ok_or(
        "write the layout as rows x columns, \"2x5\", or as the length of each row, [3, 4, 3]",
    )?;
    check_cell_count(rows.iter().sum()).map_err(|fault| format!("the layout has {fault}"))?;
    Ok(rows)
}

/// One number for all cells, one for each row, or one for each cell.
fn orientations(value: &Value, rows: &[usize]) -> Result<Cells, String> {
    let byte = |value: &Value| u8::try_from(small_number(value)?).ok();
    let cells = rows.iter().sum();
    let twists: Option<Vec<u8>> = match value {
        Value::Array(each) if each.len() == cells => {
            each.iter().map(|ways| byte(ways.get_ref())).collect()
        }
        Value::Array(each) if each.len() == rows.len() => each
            .iter()
            .zip(rows)
            .flat_map(|(ways, &length)| std::iter::repeat_n(byte(ways.get_ref()), length))
            .collect(),
        all => byte(all).map(|ways| vec![ways; cells]),
    };
    let twists =
        twists.ok_or("give the number of orientations once, or once for each row or each cell")?;
    Cells::new(twists).map_err(|fault| format!("the cells have {fault}"))
}
