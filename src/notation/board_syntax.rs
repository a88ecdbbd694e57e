//! Splits the text of a board into rows of words, whatever separates them.

use super::board_tidying::{tidied, with_a_blank};
use super::define::resized;
use crate::error::BoardError;
use crate::group::MAX_CELLS;
use crate::puzzle::BLANK_LABEL;
use crate::text::{counted, is_digits, scientific};

const MAX_BYTES: usize = 40_000;
const MAX_NESTING: usize = 8;

/// Rows of tiles as written. A single row says nothing about the shape.
type Rows<'a> = Vec<Vec<&'a str>>;

/// Columns, then rows.
type Size = (usize, usize);

/// The words of a board, one a cell, once their number and their rows are known to fit.
pub(super) fn words_of(
    text: &str,
    puzzle: &str,
    layout: &[usize],
    has_blank: bool,
) -> Result<Vec<String>, BoardError> {
    if text.len() > MAX_BYTES {
        return Err(syntax(format!("more than {MAX_BYTES} bytes, which is too long for a board")));
    }
    if scientific(text.trim().trim_matches(is_quote)).is_some() {
        return Err(syntax(
            "a spreadsheet's number format has lost digits of this board; format the column as \
             text, and enter the board again"
                .to_owned(),
        ));
    }
    let tidy = tidied(text);
    let expected = layout.iter().sum();
    let fitting = |rows: &Rows| {
        let fits = count(rows) == expected
            && (rows.len() == 1 || rows.iter().map(Vec::len).eq(layout.iter().copied()));
        fits.then(|| rows.iter().flatten().map(|&word| word.to_owned()).collect::<Vec<_>>())
    };
    let (game_id, bare) = strip_game_id(strip_code(tidy.trim()))?;
    let rows = split(bare, game_id, layout, has_blank)?;
    let found = count(&rows);
    let shape = rows.iter().map(Vec::len).collect::<Vec<_>>();
    let has_zero = rows.iter().flatten().any(|word| is_blank(word));
    let puzzle = puzzle.to_owned();

    // Tatham's Fifteen numbers its gap 0, and his Sixteen, which has none, counts from 1.
    if let Some((width, height)) = game_id.filter(|_| has_zero != has_blank || shape != layout) {
        let (game, family) = if has_zero { ("Fifteen", "slide") } else { ("Sixteen", "shift") };
        let found = format!("this is an ID of {game}, with {}", describe(&shape));
        let gap = if has_blank { "a gap" } else { "no gap" };
        let expected = format!("{} and {gap}", describe(layout));
        let suggestion = Some(format!("{family}-{height}x{width}"));
        if has_zero != has_blank || fitting(&rows).is_none() {
            return Err(BoardError::Shape { puzzle, found, expected, suggestion });
        }
    }
    if let Some(words) = fitting(&rows) {
        return Ok(words);
    }
    let lacks_one = has_blank && found + 1 == expected;
    if lacks_one && !has_zero {
        let read =
            |text: &String| fitting(&split(strip_code(text.trim()), None, layout, true).ok()?);
        let mut readings: Vec<_> = with_a_blank(&tidy).iter().filter_map(read).collect();
        readings.dedup();
        if let [_] = readings[..] {
            return Ok(readings.remove(0));
        }
    }
    let suggestion =
        suggest(&rows, &shape, &puzzle, has_blank).filter(|_| !lacks_one || shape.len() > 1);
    Err(match found == expected {
        true => BoardError::Shape {
            puzzle,
            found: describe(&shape),
            expected: describe(layout),
            suggestion,
        },
        false => BoardError::Count { puzzle, found, expected, missing: None, suggestion },
    })
}

/// Splits `text` in the way that gives a board of this `layout`, if any does.
///
/// Otherwise it is split in the most natural way, so that the caller can say what is wrong.
fn split<'a>(
    text: &'a str,
    size: Option<Size>,
    layout: &[usize],
    has_blank: bool,
) -> Result<Rows<'a>, BoardError> {
    let words = rows_of_words(text)?;
    let cells: usize = layout.iter().sum();

    let apart = apart(&words, has_blank);
    let dash_is_blank = has_blank.then(|| run_together(&words));
    let dash_separates = run_together(&apart);
    // Rows of uneven words are tiles of several digits: `2 3 … 9 10` is not ten one-digit tiles.
    let even = |rows: &Rows| {
        rows.iter().map(Vec::len).eq(layout.iter().copied())
            || rows.iter().all(|row| row.len() == rows[0].len())
    };
    let fits = |rows: &Rows| count(rows) == cells && even(rows);
    let has_short_words = apart.iter().flatten().any(|word| word.chars().count() <= 2);

    let rows = match dash_is_blank {
        _ if count(&apart) == cells => apart,
        Some(rows) if fits(&rows) => rows,
        _ if fits(&dash_separates) => dash_separates,
        _ if count(&apart) > words.len() && has_short_words => apart,
        _ => dash_separates,
    };
    Ok(match size {
        Some((width, height)) if width * height == count(&rows) => {
            rows.concat().chunks(width).map(<[_]>::to_vec).collect()
        }
        Some((width, height)) => {
            let found = count(&rows);
            return Err(syntax(format!(
                "the game ID says {width}x{height}, but has {found} tiles"
            )));
        }
        // A tile a row is a list, as in `1;2;3`.
        None if rows.iter().all(|row| row.len() == 1) => vec![rows.concat()],
        None => rows,
    })
}

fn count(rows: &Rows) -> usize {
    rows.iter().map(Vec::len).sum()
}

pub(super) fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}')
}

fn syntax(message: String) -> BoardError {
    BoardError::Syntax { message }
}

/// Drops the source code around a literal: `int b[2][5] = {…}`, `np.array([…])`, `start([…]).`
fn strip_code(text: &str) -> &str {
    let text = text.strip_suffix('.').filter(|fact| fact.ends_with(')')).unwrap_or(text);
    let opens = |c| matches!(c, '[' | '{' | '(');
    let in_name = |c: char| c.is_ascii_alphabetic() || "._!".contains(c);
    let value = match text.split_once('=') {
        Some((name, value)) if name.starts_with(in_name) || name.is_empty() => value.trim_start(),
        _ => text,
    };
    let literal = value.trim_start_matches(in_name);
    if literal.starts_with(opens) && value.len() - literal.len() > 2 { literal } else { value }
}

/// Takes the `WxH:` off one of Simon Tatham's game IDs. Its width comes first.
fn strip_game_id(text: &str) -> Result<(Option<Size>, &str), BoardError> {
    let size = |text: &str| {
        let (width, height) = text.split_once(['x', 'X'])?;
        let height = height.split('m').next()?;
        let (width, height): (u16, u16) = (width.parse().ok()?, height.parse().ok()?);
        (width > 0).then_some((usize::from(width), usize::from(height)))
    };
    let bare = text.trim_matches(is_quote);
    if bare.split_once('#').is_some_and(|(head, _)| size(head).is_some()) {
        return Err(syntax("this is a random seed; copy the game ID, which has a `:`".to_owned()));
    }
    Ok(match bare.split_once(':').and_then(|(head, tiles)| Some((size(head)?, tiles))) {
        Some((size, tiles)) => (Some(size), tiles),
        None => (None, text),
    })
}

fn is_quote(c: char) -> bool {
    matches!(c, '"' | '\'' | '`' | '‘' | '’' | '“' | '”')
}

fn rows_of_words(text: &str) -> Result<Rows<'_>, BoardError> {
    let mut rows: Rows = vec![Vec::new()];
    let mut closers = Vec::new();
    let mut word_start = 0;
    for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
        let ends_row = match c {
            '[' | '{' | '(' if closers.len() == MAX_NESTING => {
                return Err(syntax(format!("brackets are nested more than {MAX_NESTING} deep")));
            }
            '[' | '{' | '(' => {
                closers.push(if c == '(' {
                    ')'
                } else if c == '[' {
                    ']'
                } else {
                    '}'
                });
                true
            }
            ']' | '}' | ')' if closers.pop() == Some(c) => true,
            ']' | '}' | ')' => return Err(syntax(format!("`{c}` closes no bracket"))),
            '/' | ';' | '|' => true,
            // Inside a row's own brackets, a line end is only layout.
            '\n' | '\r' => closers.len() < 2,
            ',' | '\u{feff}' | '\u{200b}' => false,
            _ if c.is_whitespace() || is_quote(c) => false,
            _ => continue,
        };
        if let Some(row) = rows.last_mut().filter(|_| word_start < at) {
            row.push(&text[word_start..at]);
        }
        if ends_row {
            rows.push(Vec::new());
        }
        word_start = at + c.len_utf8();
    }
    if let Some(closer) = closers.pop() {
        return Err(syntax(format!("a bracket is never closed; add `{closer}`")));
    }
    rows.retain(|row| !row.is_empty());
    Ok(rows)
}

/// Each word is a tile, or tiles apart by dashes. A dash alone is the blank, if there is one.
fn apart<'a>(words: &Rows<'a>, has_blank: bool) -> Rows<'a> {
    let tiles_of = |word: &'a str| match word.strip_prefix(is_dash) {
        Some("") if !has_blank => Vec::new(),
        _ if word.split(is_dash).any(str::is_empty) => vec![word],
        _ => word.split(is_dash).collect(),
    };
    words.iter().map(|row| row.iter().copied().flat_map(tiles_of).collect()).collect()
}

/// Each character is a tile and each word a row, except in a row of one-character words.
fn run_together<'a>(words: &Rows<'a>) -> Rows<'a> {
    let mut rows = Rows::new();
    for row in words {
        if row.iter().all(|word| word.chars().count() == 1) {
            rows.push(row.clone());
        } else {
            rows.extend(row.iter().map(|word| word.split_inclusive(|_| true).collect()));
        }
    }
    rows
}

/// A built-in puzzle that these rows are a board of. A board with a slip in it suggests none.
fn suggest(rows: &Rows, shape: &[usize], puzzle: &str, has_blank: bool) -> Option<String> {
    let words = rows.concat();
    let value = |word: &&str| if is_blank(word) { Some(0) } else { number(word) };
    let mut values: Vec<usize> = words.iter().map(value).collect::<Option<_>>()?;
    values.sort_unstable();
    let first = *values.first().filter(|&&first| first <= 1)?;
    if !values.iter().copied().eq(first..first + words.len()) {
        return None;
    }
    match shape {
        &[tiles] => resized(puzzle, tiles),
        _ => None,
    }
    .or_else(|| family_fitting(shape, has_blank, first == 0))
}

fn describe(shape: &[usize]) -> String {
    if shape.iter().all(|&length| length == shape[0]) {
        return format!("{} of {}", counted(shape.len(), "row"), shape[0]);
    }
    let lengths: Vec<String> = shape.iter().map(usize::to_string).collect();
    format!("rows of {}", lengths.join(" + "))
}

pub(super) fn is_blank(word: &str) -> bool {
    matches!(word, BLANK_LABEL | "_" | "x" | "X" | ".") || word.strip_prefix(is_dash) == Some("")
}

/// `7`, `07`, `7.0`, or a letter as the digits after 9.
pub(super) fn number(word: &str) -> Option<usize> {
    let digits = word.strip_suffix(".0").or(word.strip_suffix('.')).unwrap_or(word);
    if is_digits(digits) {
        return digits.parse().ok();
    }
    letter(word).map(|place| place + 10)
}

pub(super) fn letter(word: &str) -> Option<usize> {
    match word.as_bytes() {
        [byte] if byte.is_ascii_alphabetic() => Some(usize::from(byte.to_ascii_uppercase() - b'A')),
        _ => None,
    }
}

/// The built-in puzzle that a board of this shape most likely belongs to.
fn family_fitting(shape: &[usize], was_sliding: bool, has_zero: bool) -> Option<String> {
    let cells: usize = shape.iter().sum();
    let rows = match shape {
        [_] if cells >= 6 => (2..=cells.isqrt()).rev().find(|rows| cells.is_multiple_of(*rows))?,
        [first, rest @ ..] if !rest.is_empty() && rest.iter().all(|row| row == first) => {
            shape.len()
        }
        _ => return None,
    };
    let columns = cells / rows;
    let slides = has_zero && (rows == columns || was_sliding && (rows, columns) != (2, 5));
    let family = if slides { "slide" } else { "shift" };
    (cells <= MAX_CELLS).then(|| format!("{family}-{rows}x{columns}"))
}
