//! The moves in a link of alg.cubing.net or Twizzle.
//!
//! Each parameter is understood, or is known to change only how the page looks, or is refused.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::text::quoted;

const UNDERSTOOD: [&str; 6] = ["alg", "setup", "setup-alg", "setup-anchor", "type", "puzzle"];
const HARMLESS: [&str; 13] = [
    "title",
    "stage",
    "scheme",
    "view",
    "stickering",
    "video-url",
    "competition",
    "visualization",
    "hint-facelets",
    "back-view",
    "tempo-scale",
    "fbclid",
    "gclid",
];

/// What a link shows.
pub(super) struct Link {
    setup: String,
    /// The moves that the page plays.
    pub algorithm: String,
    /// Whether the algorithm ends at the setup, and does not start from it.
    ends_at_setup: bool,
}

impl Link {
    /// `None` if the text is no link.
    pub fn read(text: &str, puzzle: &str) -> Option<Result<Self, String>> {
        let address =
            ["https://", "http://"].iter().find_map(|start| text.trim().strip_prefix(start))?;
        Some(Self::at(address.split('#').next().unwrap_or_default(), puzzle))
    }

    fn at(address: &str, puzzle: &str) -> Result<Self, String> {
        const NO_MOVES: &str = "a link must be of alg.cubing.net or Twizzle, and have moves in it";
        let (place, query) = address.split_once('?').unwrap_or((address, ""));
        let is_escaped = place.starts_with("alg.cubing.net");
        if !is_escaped && !place.contains("twizzle.net") {
            return Err(NO_MOVES.to_owned());
        }
        let parameters = parameters(query)?;
        let value = |key: &str| parameters.get(key).map_or("", |value| value.as_ref());
        let shown = Some(value("puzzle")).filter(|shown| !shown.is_empty()).unwrap_or("3x3x3");
        if !puzzle.to_lowercase().contains(&shown.to_lowercase()) {
            return Err(format!("the link is for {}, not {puzzle}", quoted(shown)));
        }
        let names = [["setup", "type"], ["setup-alg", "setup-anchor"]];
        let [[setup, anchor], foreign] = if is_escaped { names } else { [names[1], names[0]] };
        if let Some(key) = foreign.iter().find(|key| parameters.contains_key(*key)) {
            return Err(format!(
                "the link has `{key}`, which its own site does not read; take it out"
            ));
        }
        let ends_at_setup = match value(anchor) {
            "" | "moves" | "reconstruction" | "start" => false,
            "alg" | "reconstruction-end-with-setup" | "end" => true,
            other => {
                return Err(format!("the link's {anchor} is {}, which is unknown", quoted(other)));
            }
        };
        let moves = |key| if is_escaped { unescaped(value(key)) } else { value(key).to_owned() };
        let link = Self { setup: moves(setup), algorithm: moves("alg"), ends_at_setup };
        if link.scramble().trim().is_empty() { Err(NO_MOVES.to_owned()) } else { Ok(link) }
    }

    /// The moves that lead to the position at which the page opens. A page with nothing but an
    /// algorithm from the solved puzzle is there to show what that algorithm does.
    pub fn scramble(&self) -> String {
        let Self { setup, algorithm, ends_at_setup } = self;
        match (ends_at_setup, setup.is_empty()) {
            // Either part may end in a comment.
            (true, _) if !algorithm.is_empty() => format!("{setup}\n({algorithm}\n)'"),
            (_, true) => algorithm.clone(),
            (_, false) => setup.clone(),
        }
    }
}

/// The parameters that are understood, under their present names.
fn parameters(query: &str) -> Result<FxHashMap<&'static str, Cow<'_, str>>, String> {
    let mut parameters = FxHashMap::default();
    for (key, value) in form_urlencoded::parse(query.as_bytes()) {
        let name = key.strip_prefix("experimental-").unwrap_or(&key);
        if value.is_empty() || HARMLESS.contains(&name) || name.starts_with("utm_") {
            continue;
        }
        let fault = match UNDERSTOOD.iter().find(|known| **known == name) {
            Some(known) if parameters.insert(*known, value.clone()).is_none() => continue,
            Some(_) => format!("the link has {} twice; take one out", quoted(name)),
            None if name == "puzzle-description" => {
                format!("the link is for another puzzle, described as {}", quoted(&value))
            }
            None => format!(
                "the link has {}, which is unknown; take it out if it only changes how the page looks",
                quoted(&key)
            ),
        };
        return Err(fault);
    }
    Ok(parameters)
}

/// alg.cubing.net writes a space as `_` and a prime as `-`, and has codes for those two themselves.
fn unescaped(moves: &str) -> String {
    let plain = moves.replace('-', "'").replace('_', " ");
    plain.replace("&#45;", "-").replace("&#2b;", "+").replace("&#95;", "_")
}
