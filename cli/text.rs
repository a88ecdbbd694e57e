//! Numbers, sizes and foreign text, as people read and write them.

use indicatif::{DecimalBytes, HumanCount};

/// Text with everything that could break a row or steer a terminal spelled out as an escape.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unprintable(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// Control characters, line separators, and those that reverse the direction of text.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `1 move`, `3,628,800 boards`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}

/// A table in a few words.
pub fn summary(table: &permtable::Table) -> String {
    let (boards, size) = (counted(table.reachable(), "board"), table.as_bytes().len() as u64);
    format!("{boards}, diameter {}, {}", table.diameter(), DecimalBytes(size))
}

/// Reads `500M`, `1.5GB` or `2GiB` as bytes.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let lowercase = text.trim().to_ascii_lowercase();
    let (number, unit) =
        lowercase.split_at(lowercase.find(char::is_alphabetic).unwrap_or(lowercase.len()));
    let unit = unit.strip_suffix('b').unwrap_or(unit);
    let (base, prefix) = unit.strip_suffix('i').map_or((1000f64, unit), |prefix| (1024.0, prefix));
    let power = ["", "k", "m", "g", "t"].iter().position(|known| *known == prefix);
    match (number.trim().parse::<f64>(), power) {
        (Ok(number), Some(power)) if number >= 0.0 => Ok((number * base.powi(power as i32)) as u64),
        _ => Err("write a size such as 500M, 1.5GB or 2GiB".to_owned()),
    }
}
