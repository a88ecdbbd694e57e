//! JSON objects: which key holds the board, and what the others are.

use indexmap::IndexMap;
use serde_json::value::RawValue;

use super::contest::board_among;
use super::events::{EventFields, is_an_event_field, mismatch};
use super::finding::{Entry, Fact};
use super::goals::{GoalField, goals_among};
use super::record::Field;
use super::settings::Settings;
use super::shapes::names_a_goal;
use crate::error::{BoardError, Error};
use crate::text::{json_fault, quoted};

/// Strict JSON on one line, from JSON as Python writes or prints it: `NaN`, `None`, `'text'`.
pub(super) fn strict(text: &str) -> String {
    const WORDS: [(&str, &str); 7] = [
        ("NaN", "null"),
        ("nan", "null"),
        ("-Infinity", "null"),
        ("Infinity", "null"),
        ("None", "null"),
        ("True", "true"),
        ("False", "false"),
    ];
    let mut json = String::new();
    let mut rest = text;
    let mut quote = None;
    while let Some(c) = rest.chars().next() {
        let word = (quote.is_none() && (c.is_ascii_alphabetic() || c == '-'))
            .then(|| WORDS.iter().find(|(word, _)| rest.starts_with(word)))
            .flatten();
        let length = match (c, quote) {
            ('\\', Some(_)) => rest.chars().take(2).map(char::len_utf8).sum(),
            _ => word.map_or(c.len_utf8(), |(word, _)| word.len()),
        };
        json += match (&rest[..length], quote) {
            ("\"" | "'", None) => {
                quote = Some(c);
                "\""
            }
            (_, Some(open)) if open == c => {
                quote = None;
                "\""
            }
            ("\"", Some(_)) => "\\\"",
            ("\\'", Some(_)) => "'",
            // A space between two numbers is a mistake, and must stay one.
            (_, None) if c.is_whitespace() => {
                if json.ends_with(char::is_alphanumeric)
                    && rest[length..].starts_with(char::is_alphanumeric)
                {
                    " "
                } else {
                    ""
                }
            }
            (same, _) => word.map_or(same, |(_, strict)| strict),
        };
        rest = &rest[length..];
    }
    json
}

fn field(json: &RawValue) -> Field {
    serde_json::from_str(json.get())
        .map_or_else(|_| Field::Json(json.get().to_owned()), Field::Text)
}

fn elements(list: &Field) -> Vec<Field> {
    let Field::Json(json) = list else { return Vec::new() };
    serde_json::from_str::<Vec<&RawValue>>(json)
        .unwrap_or_default()
        .into_iter()
        .map(field)
        .collect()
}

fn is_object(value: &Field) -> bool {
    matches!(value, Field::Json(json) if json.starts_with('{'))
}

/// The board of an object, or the boards of a list that it wraps.
pub(super) fn boards_of(settings: &Settings, object: &str) -> Vec<Fact> {
    boards_within(settings, &strict(object), &[])
}

/// `goals` are those of the object that wraps this one.
fn boards_within(settings: &Settings, json: &str, goals: &[GoalField]) -> Vec<Fact> {
    let mut object: Vec<(String, Field)> =
        match serde_json::from_str::<IndexMap<String, &RawValue>>(json) {
            Ok(object) => object.into_iter().map(|(key, value)| (key, field(value))).collect(),
            Err(error) => {
                return vec![Fact::fault(
                    json,
                    format!("this is not valid JSON: {}", json_fault(&error)),
                )];
            }
        };
    let orbits = settings.puzzle().map_or(&[][..], |puzzle| &puzzle.extras().set_names);
    if object.iter().any(|(key, value)| orbits.contains(key) && is_object(value)) {
        return vec![Fact::row(json, goals.to_vec(), Vec::new())];
    }
    let is_list = |value: &Field| {
        !settings.is_board(value.text())
            && elements(value)
                .iter()
                .any(|value| is_object(value) || settings.is_board(value.text()))
    };
    let keys_where = |test: &dyn Fn(&str, &Field) -> bool| {
        (0..object.len()).filter(|&at| test(&object[at].0, &object[at].1)).collect::<Vec<_>>()
    };
    let mut keys = keys_where(&|key, _| settings.is_board_name(key));
    if keys.is_empty() && settings.column.is_none() {
        keys.extend(board_among(object.iter().map(|(key, _)| key.as_str())));
    }
    if keys.is_empty() && settings.column.is_none() {
        keys = keys_where(&|key, value| settings.is_board(value.text()) && !names_a_goal(key));
    }
    if keys.is_empty() {
        keys = keys_where(&|_, value| is_list(value));
    }
    if keys.is_empty() && settings.puzzle().is_none() {
        return vec![Fact::row("", Vec::new(), object)];
    }
    // No --column can help where the boards lie deeper, in objects within this one.
    let has_scramble = object.iter().any(|(key, _)| key == "scramble");
    if let Some((key, _)) = object.iter().find(|(_, value)| is_object(value))
        && keys.is_empty()
        && !has_scramble
        && settings.column.is_none()
    {
        let message = format!(
            "this object has no board, and the object under its key {} is not searched; give a list of boards, or of objects that have one each",
            quoted(key)
        );
        return vec![Fact::fault(json, message)];
    }
    let [at] = keys[..] else {
        let message =
            match keys.iter().map(|&at| object[at].0.as_str()).collect::<Vec<_>>().join(", ") {
                names if keys.len() > 1 => format!("the keys {names} could each be the board"),
                _ if has_scramble && settings.scrambles.is_none() => {
                    return vec![Fact::error(json, BoardError::Moves.into())];
                }
                _ => format!("this object has no key `{}`", settings.column.unwrap_or("board")),
            };
        return vec![Fact::error(
            json,
            Error::Input { name: String::new(), message, needs_column: true },
        )];
    };
    let (name, board) = object.remove(at);
    let event_fields = object.iter().filter(|(key, _)| is_an_event_field(key));
    let event_fields =
        EventFields(event_fields.map(|(key, value)| (key.as_str(), value.text())).collect());
    let terms = event_fields.terms(&name);
    if let Some(why) = settings.puzzle().and_then(|puzzle| mismatch(puzzle, &event_fields)) {
        let text = board.text().to_owned();
        return vec![Fact::Fault { text, cause: Error::input(why), columns: object }];
    }
    let own = goals_among(object.iter().map(|(key, _)| key.as_str())).into_iter();
    let own = own
        .map(|(at, is_doubtful)| GoalField { text: object[at].1.text().to_owned(), is_doubtful });
    let goals = Vec::from_iter(own.chain(goals.iter().cloned()));
    if !is_list(&board) {
        return vec![Fact::Board(Entry {
            text: board.text().to_owned(),
            goals,
            columns: object,
            terms,
        })];
    }
    let boards = |element: &Field| match is_object(element) {
        true => boards_within(settings, element.text(), &goals),
        false => vec![Fact::row(element.text(), goals.clone(), Vec::new())],
    };
    elements(&board).iter().flat_map(boards).collect()
}
