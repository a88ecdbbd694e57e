//! Small pieces of wording, shared by the library's messages and the two programs.

use std::borrow::Cow;

use bytesize::ByteSize;

/// Control characters, line separators, and those that are invisible or reverse the text.
#[inline]
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
}

/// Whether text has no [unprintable](is_unprintable) character.
#[inline]
pub fn is_printable(text: &str) -> bool {
    // With no early end, the compiler tests many bytes at a time.
    let is_plain = text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~'));
    is_plain || !text.contains(is_unprintable)
}

/// Text with everything that could break a row or steer a terminal spelled out as an escape.
#[inline]
pub fn printable(text: &str) -> Cow<'_, str> {
    if is_printable(text) { text.into() } else { with_escapes(text).into() }
}

fn with_escapes(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            _ if !is_unprintable(c) => shown.push(c),
            _ if c.is_ascii() => shown.extend(c.escape_default()),
            // In this form it means the same inside a JSON string.
            _ => shown += &format!("\\u{:04x}", u32::from(c)),
        }
    }
    shown
}

/// Quotes a piece of input for a message: short, and printable.
pub fn quoted(text: &str) -> String {
    const MOST: usize = 40;
    let cut = text.char_indices().nth(MOST).map(|(at, _)| at);
    format!("`{}{}`", printable(&text[..cut.unwrap_or(text.len())]), cut.map_or("", |_| "…"))
}

/// `3,628,800`
pub fn grouped(number: impl ToString) -> String {
    let mut digits = number.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// `1 move`, `3,628,800 boards`.
pub fn counted(count: impl ToString, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// A size in decimal units, such as `1.8 MB`. The largest number stands for all that overflowed.
pub fn size(bytes: u64) -> String {
    let beyond = if bytes == u64::MAX { "over " } else { "" };
    format!("{beyond}{}", ByteSize(bytes).display().si())
}

/// `[4, 1]`
pub fn move_list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let names: Vec<_> = names.into_iter().collect();
    format!("[{}]", names.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(", "))
}

/// What is wrong with some JSON, without the place, which the caller may count otherwise.
pub(crate) fn json_fault(error: &serde_json::Error) -> String {
    error.to_string().split(" at line ").next().unwrap_or_default().to_owned()
}

pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The digits of `1.63405E+09` or `2E+09`, and how many its value has.
pub(crate) fn scientific(text: &str) -> Option<(String, usize)> {
    let (mantissa, exponent) = text.split_once(['E', 'e'])?;
    // With neither a point nor a sign, it may be a board with a tile named E.
    let digits = match mantissa.split_once(['.', ',']) {
        Some((whole, fraction)) if whole.len() == 1 && is_digits(fraction) => {
            [whole, fraction].concat()
        }
        None if exponent.starts_with('+') => mantissa.to_owned(),
        _ => return None,
    };
    let power = exponent.strip_prefix('+').unwrap_or(exponent);
    (is_digits(&digits) && is_digits(power))
        .then(|| (digits, power.parse().map_or(usize::MAX, |power: u16| usize::from(power) + 1)))
}
