//! The tables of a TOML puzzle file that make it a solid: rotations, aliases, goals and stickers.

use toml::de::DeValue as Value;

use super::definition::Definition;
use super::toml_values::{board_text, permutation, small_number, twisted_cell};
use crate::puzzle::{COLOURS, Facelet, NamedGoal, Net, Rule, Side};
use crate::text::quoted;

/// Reads one line of a table into a definition.
type Entry = fn(&mut Definition, &str, &Value) -> Result<(), String>;

/// In the order in which they are read: an alias may use a rotation.
pub(super) const TABLES: [(&str, Entry); 4] =
    [("rotations", rotation), ("aliases", alias), ("goals", goal), ("stickers", side)];

const MOST_FACELETS_ACROSS: usize = 100;

fn rotation(definition: &mut Definition, name: &str, value: &Value) -> Result<(), String> {
    definition.add_rotation(Rule::new(name, permutation(value, &definition.data.cells)?))
}

fn alias(definition: &mut Definition, name: &str, value: &Value) -> Result<(), String> {
    definition.add_alias(name, value.as_str().ok_or("put its moves in quotes")?)
}

fn goal(definition: &mut Definition, name: &str, value: &Value) -> Result<(), String> {
    let board = board_text(value);
    definition.clone().goal(&board).map_err(|error| error.to_string())?;
    definition.extras.goals.push(NamedGoal {
        name: name.to_owned(),
        board,
        title: None,
        meaning: None,
    });
    Ok(())
}

/// `U = { at = [0, 2], rows = ["4 3", "1 2+1"] }`
fn side(definition: &mut Definition, name: &str, value: &Value) -> Result<(), String> {
    const FORM: &str = "write a side as U = { at = [0, 2], rows = [\"1 2\", \"3 4+1\"] }";
    let list = |key: &str| value.as_table()?.get(key)?.get_ref().as_array();
    let place = list("at").and_then(|place| {
        let number = |at: usize| {
            small_number(place.get(at)?.get_ref()).filter(|&n| n < MOST_FACELETS_ACROSS)
        };
        Some([number(0)?, number(1)?])
    });
    let ([top, left], rows) = place.zip(list("rows")).ok_or(FORM)?;
    // Files with such keys have always opened, so they must go on doing so.
    let keys = value.as_table().into_iter().flat_map(|side| side.keys());
    for key in keys.map(|key| key.get_ref()).filter(|key| !["at", "rows"].contains(&key.as_ref())) {
        let note = format!(
            "{} of side {} is skipped; a side has `at` and `rows`",
            quoted(key),
            quoted(name)
        );
        definition.extras.notes.push(note);
    }
    let letter = name
        .parse::<char>()
        .ok()
        .filter(|letter| letter.is_alphabetic())
        .ok_or("name a side by one letter")?;
    let cells = &definition.data.cells;
    let net = definition.extras.net.get_or_insert(Net { sides: Vec::new(), facelets: Vec::new() });
    let side = net.sides.len();
    if side == COLOURS.len() {
        return Err(format!("there may be at most {side} sides"));
    }
    net.sides.push(Side { name: name.to_owned(), letter, colour: side, place: None, to_see: None });
    for (row, words) in (top..).zip(rows.iter()) {
        for (column, word) in (left..).zip(words.get_ref().as_str().ok_or(FORM)?.split_whitespace())
        {
            let sticker = match word {
                "-" => None,
                _ => {
                    let (cell, twist) = twisted_cell(word, cells.len())?;
                    if twist >= cells.twists()[cell] {
                        return Err(format!("cell {} has no sticker +{twist}", cell + 1));
                    }
                    Some(cells.sticker(cell, twist.into()))
                }
            };
            let clashes = |known: &Facelet| {
                (known.row, known.column) == (row, column)
                    || sticker.is_some() && known.sticker == sticker
            };
            if net.facelets.iter().any(clashes) || row.max(column) >= MOST_FACELETS_ACROSS {
                return Err(format!(
                    "{word} is there twice, lies on another sticker, or is too far out"
                ));
            }
            let [x, y] = [column, row].map(|place| place as f64);
            let outline = vec![[x, y], [x + 1.0, y], [x + 1.0, y + 1.0], [x, y + 1.0]];
            net.facelets.push(Facelet { side, sticker, row, column, outline });
        }
    }
    let count = |side: usize| net.facelets.iter().filter(|facelet| facelet.side == side).count();
    if count(side) == 0 || count(side) != count(0) {
        return Err("every side needs the same number of stickers".to_owned());
    }
    Ok(())
}
