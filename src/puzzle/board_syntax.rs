//! Splits the text of a board into rows of words, whatever separates them.

use crate::BoardError;

const MAX_BYTES: usize = 4096;
const MAX_NESTING: usize = 8;

/// Rows of tiles as written. A single row says nothing about the shape.
pub(super) type Rows<'a> = Vec<Vec<&'a str>>;

/// Columns, then rows.
type Size = (usize, usize);

/// Splits `text` in the way that gives a board of this `layout`, if any does.
///
/// Otherwise it is split in the most natural way, so that the caller can say what is wrong.
pub(super) fn split<'a>(
    text: &'a str,
    layout: &[usize],
    has_blank: bool,
) -> Result<Rows<'a>, BoardError> {
    if text.len() > MAX_BYTES {
        return Err(syntax(format!("more than {MAX_BYTES} bytes, which is too long for a board")));
    }
    if is_scientific(text.trim().trim_matches(is_quote)) {
        return Err(syntax(
            "a spreadsheet's number format has lost digits of this board; format the column as \
             text, and enter the board again"
                .to_owned(),
        ));
    }
    let (size, text) = strip_game_id(strip_assignment(text.trim()))?;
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

pub(super) fn count(rows: &Rows) -> usize {
    rows.iter().map(Vec::len).sum()
}

pub(super) fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}')
}

fn syntax(message: String) -> BoardError {
    BoardError::Syntax { message }
}

/// `1.63405E+09`
fn is_scientific(text: &str) -> bool {
    let digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let Some((mantissa, exponent)) = text.split_once(['E', 'e']) else { return false };
    match (mantissa.split_once(['.', ',']), exponent.strip_prefix('+')) {
        (Some((whole, fraction)), signed) => {
            whole.len() == 1
                && digits(whole)
                && digits(fraction)
                && digits(signed.unwrap_or(exponent))
        }
        (None, signed) => digits(mantissa) && signed.is_some_and(digits),
    }
}

/// Drops the source code before a literal, as in `int b[2][5] = {…}` or `np.array([…])`.
fn strip_assignment(text: &str) -> &str {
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
        let (width, height): (u8, u8) = (width.parse().ok()?, height.parse().ok()?);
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
