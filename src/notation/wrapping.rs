//! What may stand around a sequence of moves: comments, source code, and quotation marks.

use std::borrow::Cow;

use super::lexicon::Lexicon;
use crate::text::is_digits;

/// Each opening quotation mark, with the mark that closes it.
const QUOTES: [(char, char); 5] = [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’')];
const CONSTRUCTORS: [&str; 6] =
    ["np.array", "numpy.array", "array", "vec!", "List.of", "Arrays.asList"];

/// Without `//` comments, nor the length that solvers put at the end: `(21f)`, `(7q, 6f*)`.
pub(super) fn without_remarks<'a>(text: &'a str, lexicon: &Lexicon) -> Cow<'a, str> {
    let is_length = |word: &str| {
        let number = word.trim().trim_end_matches('*').trim_end_matches(['f', 'q', 's', 'h']);
        is_digits(number) && lexicon.run_together(word.trim()).is_none()
    };
    let closing = text.trim_end().strip_suffix(')').and_then(|open| open.rsplit_once(" ("));
    let closing = closing.filter(|(_, lengths)| lengths.split(',').all(is_length));
    let text = closing.map_or(text, |(moves, _)| moves);
    if !text.contains("//") || lexicon.has("/") {
        return text.into();
    }
    let code = |line: &'a str| line.split_once("//").map_or(line, |(code, _)| code);
    text.lines().map(code).collect::<Vec<_>>().join("\n").into()
}

/// The moves alone.
pub(super) fn unwrapped<'a>(text: &'a str, lexicon: &Lexicon) -> &'a str {
    let text = without_code(text.trim(), lexicon);
    // In `'Up', 'Left'` the marks belong to the words.
    let has_quoted_words = |inside: &str| {
        let starts_quoted = |word: &str| QUOTES.iter().any(|&(open, _)| word.starts_with(open));
        inside.split([' ', ',', ';']).any(starts_quoted)
    };
    match unquoted(text) {
        Some(inside) if !has_quoted_words(inside) => inside,
        // A spreadsheet keeps `-1 4` from being a formula in this way.
        _ => text
            .strip_prefix('\'')
            .filter(|rest| rest.starts_with(['-', '+']) && !has_quoted_words(rest))
            .unwrap_or(text),
    }
}

/// The text inside a pair of quotation marks.
pub(super) fn unquoted(text: &str) -> Option<&str> {
    QUOTES.iter().find_map(|&(open, close)| text.strip_prefix(open)?.strip_suffix(close))
}

/// Drops the source code around a literal, as in `moves = new int[]{4, 1};` or `np.array([4, 1])`.
fn without_code<'a>(text: &'a str, lexicon: &Lexicon) -> &'a str {
    let is_declaration = |code: &str| {
        let mut words = code.split([' ', '[', ']', '<', '>']).filter(|word| !word.is_empty());
        // In `R U = [F]`, what comes first is moves, and must not be dropped.
        words.all(|word| {
            word.chars().all(|c| c.is_ascii_alphabetic() || c == '_')
                && lexicon.run_together(word).is_none()
        })
    };
    // Excel's `sep=;` is no empty list of moves, and `=>` is an arrow.
    let is_a_value =
        |value: &str| !value.starts_with('>') && !value.trim_matches([' ', ',', ';']).is_empty();
    let value = match text.split_once('=') {
        Some((name, value)) if !name.is_empty() && is_a_value(value) && is_declaration(name) => {
            value.trim_start()
        }
        _ => text,
    };
    let new_array = value.strip_prefix("new ").and_then(|rest| rest.split_once("[]"));
    let call = CONSTRUCTORS.iter().find_map(|name| value.strip_prefix(name));
    match (new_array, call) {
        (Some((element, literal)), _) if is_declaration(element) => literal,
        (_, Some(arguments)) if arguments.starts_with(['(', '[']) => arguments,
        _ => value,
    }
}
