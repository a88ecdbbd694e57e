//! Reads a group's generators in GAP's language, as people and cubing.js write them.

use indexmap::IndexMap;

use super::definition::Definition;
use super::gap_values::{Value, evaluate, inverse, point, product, tokens};
use super::pieces::Stickered;
use crate::error::Error;
use crate::puzzle::MAX_MOVES;

const MOST_STATEMENTS: usize = 2000;

pub(super) fn parse(name: &str, text: &str) -> Result<Definition, Error> {
    let code = Vec::from_iter(text.lines().map(|line| line.split('#').next().unwrap_or_default()))
        .join("\n");
    let mut known = IndexMap::new();
    let mut line = 1;
    let mut budget = 1 << 23;
    for (number, statement) in code.split(';').enumerate() {
        let own_line = line
            + statement[..statement.len() - statement.trim_start().len()].matches('\n').count();
        line += statement.matches('\n').count();
        // A backslash joins two lines, even within a number.
        let statement = statement.replace("\\\n", "");
        let statement = statement.trim().trim_start_matches("gap>").trim();
        let (name, expression) = match statement.split_once(":=") {
            _ if number > MOST_STATEMENTS => {
                return Err(Error::on_line(
                    own_line,
                    format!("more than {MOST_STATEMENTS} statements"),
                ));
            }
            Some((name, expression)) => (name.trim(), expression),
            None if statement.starts_with(['(', '[']) || statement.starts_with("Group") => {
                ("last", statement)
            }
            None => continue,
        };
        let value = evaluate(expression, &known, &mut budget).map(|value| match value {
            Value::Permutation(_, images) => {
                Value::Permutation(Some(name.trim_start_matches("M_").to_owned()), images)
            }
            other => other,
        });
        known.shift_remove(name);
        // What else a file works out does not matter, but a permutation that was lost would.
        let first_word = tokens(expression).first().map_or("", |word| *word).to_owned();
        let is_data = ["(", "[", "PermList"].contains(&first_word.as_str())
            || first_word.starts_with("Group")
            || known.contains_key(&first_word);
        match value {
            Ok(value) => drop(known.insert(name.to_owned(), value)),
            Err(fault) if is_data => return Err(Error::on_line(own_line, fault)),
            Err(_) => {}
        }
    }
    define(name, &known).map_err(Error::definition)
}

fn define(name: &str, known: &IndexMap<String, Value>) -> Result<Definition, String> {
    let is_a_permutation = |value: &Value| matches!(value, Value::Permutation(..));
    let values = || known.values().rev();
    let group = values()
        .find_map(|value| if let Value::Group(items) = value { Some(items.clone()) } else { None });
    let list = || {
        values().find_map(|value| {
            if let Value::List(items) = value {
                items.iter().any(is_a_permutation).then(|| items.clone())
            } else {
                None
            }
        })
    };
    let all = || values().rev().filter(|value| is_a_permutation(value)).cloned().collect();
    let mut generators = Vec::new();
    for (at, value) in
        group.or_else(list).unwrap_or_else(all).into_iter().take(MAX_MOVES + 1).enumerate()
    {
        let Value::Permutation(name, images) = value else {
            return Err(format!("generator {} is not a permutation", at + 1));
        };
        let letter = (b'a'..=b'z')
            .nth(at)
            .map(|letter| char::from(letter).to_string())
            .filter(|letter| !known.contains_key(letter));
        generators.push((name.or(letter).unwrap_or(format!("g{}", at + 1)), images));
    }
    let alike = known.get("ip").map_or(Some(Vec::new()), sets_of_points);
    let alike = alike.ok_or("`ip` must be a list of lists of points")?;
    let count = generators
        .iter()
        .map(|(_, images)| images.len())
        .chain(alike.iter().flatten().map(|point| point + 1))
        .max();
    let count =
        count.ok_or("there are no generators; write them as `a := (1,2,3);`, or in `Group(…)`")?;
    let as_move = |(name, images): (String, Vec<usize>)| {
        (name, inverse(&product(&images, &Vec::from_iter(0..count))))
    };
    let puzzle = Stickered {
        alike,
        ..Stickered::numbered(name, 1, generators.into_iter().map(as_move).collect())
    };
    puzzle.with_inverses(|name| format!("{name}'"))?.into_pieces()
}

fn sets_of_points(value: &Value) -> Option<Vec<Vec<usize>>> {
    let Value::List(sets) = value else { return None };
    let set = |set: &Value| {
        if let Value::List(points) = set {
            points.iter().map(|value| point(value).ok()).collect()
        } else {
            None
        }
    };
    sets.iter().map(set).collect()
}
