//! The moves in a link of alg.cubing.net or Twizzle.

use super::sequence::Style;
use crate::text::quoted;

/// `None` if the text is no link. A scramble is the link's setup, and else its algorithm.
pub(super) fn moves_of_link(
    text: &str,
    style: Style,
    puzzle: &str,
) -> Option<Result<String, String>> {
    let address =
        ["https://", "http://"].iter().find_map(|start| text.trim().strip_prefix(start))?;
    let (place, query) = address.split_once('?').unwrap_or((address, ""));
    let value = |keys: &[&str]| {
        form_urlencoded::parse(query.as_bytes())
            .find(|(key, value)| keys.contains(&&**key) && !value.is_empty())
            .map(|(_, value)| value)
    };
    let shown = value(&["puzzle"]).unwrap_or("3x3x3".into());
    let setup = value(&["setup", "setup-alg"]).filter(|_| style == Style::Scramble);
    let is_escaped = place.starts_with("alg.cubing.net");
    Some(match setup.or_else(|| value(&["alg"])) {
        Some(moves) if is_escaped || place.contains("twizzle.net") => {
            if !puzzle.to_lowercase().contains(&shown.to_lowercase()) {
                return Some(Err(format!("the link is for {}, not {puzzle}", quoted(&shown))));
            }
            Ok(if is_escaped { moves.replace('_', " ").replace('-', "'") } else { moves.into() })
        }
        _ => Err("a link must be of alg.cubing.net or Twizzle, and have moves in it".to_owned()),
    })
}
