//! Bracketed values: a board over several lines, a JSON object, or a list of either.
//!
//! A list is read an element at a time, so it may be of any length, even on one line.

use serde_json::{Map, Value};

use super::lines::{is_comment, without_comment};
use super::window::{MAX_BYTES, Stop, Window};
use super::{Mode, Parser, text_of};

const OPENERS: [char; 3] = ['[', '{', '('];
const CLOSERS: [char; 3] = [']', '}', ')'];
/// How many of a value's first elements may show that it is a list of boards.
const TELLING_ELEMENTS: usize = 20;
/// Without this, each line of a file of unclosed brackets would be searched far ahead for its end.
const MAX_NESTING: usize = 32;

/// Where the first element of `text` ends: after its closing bracket or quote or, if it is bare,
/// before a comma, a closing bracket or a line end. `None` if it does not end, or is too deep.
fn element_end(text: &str) -> Option<usize> {
    let (mut depth, mut in_string, mut escaped) = (0usize, false, false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            // No string holds a line end, so a missing quote spoils one line only.
            b'\n' if depth == 0 => return Some(at),
            b'\n' => (in_string, escaped) = (false, false),
            _ if escaped => escaped = false,
            b'\\' if in_string => escaped = true,
            b'"' if in_string && depth == 0 => return Some(at + 1),
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'[' | b'{' | b'(' if depth == MAX_NESTING => return None,
            b'[' | b'{' | b'(' => depth += 1,
            b']' | b'}' | b')' | b',' if depth == 0 => return Some(at),
            b']' | b'}' | b')' if depth == 1 => return Some(at + 1),
            b']' | b'}' | b')' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Whether a line such as `board = [` goes on below.
pub(super) fn is_left_open(line: &str) -> bool {
    line.matches(OPENERS).count() > line.matches(CLOSERS).count()
        && (line.starts_with(OPENERS) || line.contains('=') || line.contains("(["))
}

fn is_object(text: &str) -> bool {
    let key = text.strip_prefix('{').and_then(|rest| rest.trim_start().strip_prefix(['"', '\'']));
    key.and_then(|key| key.split_once(['"', '\'']))
        .is_some_and(|(_, rest)| rest.trim_start().starts_with(':'))
}

fn skip_separators(text: &str) -> &str {
    text.trim_start_matches(|c: char| c == ',' || c.is_whitespace())
}

/// An element as the board reader takes it: no comments, and a JSON string decoded.
fn plain(element: &str) -> String {
    serde_json::from_str(element)
        .unwrap_or_else(|_| element.lines().map(without_comment).collect::<Vec<_>>().join("\n"))
}

impl Parser<'_> {
    /// Reads the value whose first bracket is on the window's first line.
    pub(super) fn value_step(&mut self, window: Window) -> Result<usize, Stop> {
        let text = window.within_limit();
        let first_line = text.lines().next().unwrap_or(text);
        let assigned =
            first_line.find('=').filter(|_| !first_line.trim_start().starts_with(OPENERS));
        let after = assigned.unwrap_or(0);
        let Some(open) = first_line[after..].find(OPENERS).map(|at| after + at) else {
            return Ok(self.reject_long_line(text));
        };
        let end = element_end(&text[open..]).map(|length| open + length);
        // What follows the value may not have arrived yet, so it must decide nothing.
        let value = &text[open..end.unwrap_or(text.len())];
        let (inside, is_object) = (&value[1..], is_object(value));
        if !is_object
            && self.lists_boards(inside)
            && (end.is_none() || !self.is_board(&plain(value)))
        {
            self.mode = Mode::List(self.line);
            return Ok(open + 1);
        }
        if end.is_none() {
            window.wait_for_more()?;
        }
        let is_too_long = window.line_at(0)?.is_none();
        match end {
            Some(end) if is_object => {
                self.object(value);
                Ok(end)
            }
            Some(end) if skip_separators(inside) == "]" => Ok(end),
            Some(end) if end > first_line.len() => {
                self.has_grid = true;
                self.accept(&plain(value), Vec::new());
                Ok(end)
            }
            _ if is_too_long => Ok(self.reject_long_line(text)),
            None if is_object => {
                let remedy = "; a long list of boards must stand alone, not inside an object";
                self.reject(first_line, unfinished("object") + remedy);
                Ok(first_line.len())
            }
            _ => {
                self.accept(without_comment(first_line), Vec::new());
                Ok(first_line.len())
            }
        }
    }

    fn lists_boards(&self, mut inside: &str) -> bool {
        for _ in 0..TELLING_ELEMENTS {
            inside = skip_separators(inside);
            let end = if is_comment(inside) { inside.find('\n') } else { element_end(inside) };
            let Some((element, rest)) = end.filter(|&end| end > 0).map(|end| inside.split_at(end))
            else {
                return is_object(inside);
            };
            if is_object(element) || self.is_board(&plain(element)) {
                return true;
            }
            inside = rest;
        }
        false
    }

    pub(super) fn element_step(&mut self, window: Window) -> Result<usize, Stop> {
        let separators = window.text.len() - skip_separators(window.text).len();
        let text = window.within_limit();
        if separators > 0 {
            return Ok(separators);
        } else if text.starts_with(CLOSERS) {
            self.mode = Mode::Lines;
            return Ok(1);
        } else if is_comment(text) {
            self.skipping = true;
            return Ok(0);
        }
        let Some(end) = element_end(text) else {
            window.wait_for_more()?;
            let line = text.lines().next().unwrap_or(text);
            self.reject(line, unfinished("element"));
            self.skipping = true;
            return Ok(0);
        };
        if is_object(text) {
            self.object(&text[..end]);
        } else {
            self.accept(&plain(&text[..end]), Vec::new());
        }
        Ok(end)
    }

    fn object(&mut self, text: &str) {
        match serde_json::from_str(text) {
            Ok(object) => self.fields(object),
            Err(error) => {
                // serde_json counts lines from the object's start, which would mislead.
                let error = error.to_string();
                let cause = error.split(" at line ").next().unwrap_or_default();
                self.reject(text, format!("this is not valid JSON: {cause}"));
            }
        }
    }

    /// Reads the board of an object, or the boards of a list that it wraps.
    fn fields(&mut self, mut object: Map<String, Value>) {
        let holds_board = |value: &Value| value.is_object() || self.is_board(&text_of(value));
        let is_list = |value: &Value| {
            !self.is_board(&text_of(value))
                && value.as_array().is_some_and(|all| all.iter().any(holds_board))
        };
        let keys_where = |test: &dyn Fn(&str, &Value) -> bool| -> Vec<String> {
            object
                .iter()
                .filter(|(key, value)| test(key, value))
                .map(|(key, _)| key.clone())
                .collect()
        };
        let mut keys = keys_where(&|key, _| self.is_board_name(key));
        if keys.is_empty() && self.settings.column.is_none() {
            keys = keys_where(&|_, value| self.is_board(&text_of(value)));
        }
        if keys.is_empty() {
            keys = keys_where(&|_, value| is_list(value));
        }
        let [key] = &keys[..] else {
            let wanted = self.settings.column.unwrap_or("board");
            let cause = match keys.is_empty() {
                true => {
                    format!("this object has no key `{wanted}`; name the board's key with --column")
                }
                false => format!(
                    "the keys {} could each be the board; choose with --column",
                    keys.join(", ")
                ),
            };
            return self.reject(&Value::Object(object).to_string(), cause);
        };
        let wraps_list = is_list(&object[key]);
        match object.shift_remove(key).unwrap_or_default() {
            Value::Array(elements) if wraps_list => {
                for element in elements {
                    match element {
                        Value::Object(inner) => self.fields(inner),
                        other => self.accept(&text_of(&other), Vec::new()),
                    }
                }
            }
            board => self.accept(&text_of(&board), object.into_iter().collect()),
        }
    }
}

fn unfinished(what: &str) -> String {
    format!(
        "this {what} is never closed, or has over {MAX_BYTES} bytes or {MAX_NESTING} levels of brackets"
    )
}
