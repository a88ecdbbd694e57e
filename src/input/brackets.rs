//! Bracketed values: a board over several lines, a JSON object, or a list of either.
//!
//! A list is read an element at a time, so it may be of any length, even on one line.

use super::parser::{Mode, Parser, Skip};
use super::scanner::Scanner;
use super::shapes::{CLOSERS, OPENERS, is_comment, without_comment};
use super::window::{MAX_BYTES, Stop, Window};

/// How many of a value's first elements may show that it is a list of boards.
const TELLING_ELEMENTS: usize = 20;
/// Without this, each line of a file of unclosed brackets would be searched far ahead for its end.
const MAX_NESTING: usize = 32;

fn element_end(text: &str) -> Option<usize> {
    Scanner::new(MAX_NESTING).end(text)
}

/// Where the value of `[…]`, `boards = […]` or `boards: […]` starts, in the first line of `text`.
fn value_start(text: &str) -> Option<usize> {
    let line = text.lines().next().unwrap_or(text);
    let after = line.find('=').filter(|_| !line.trim_start().starts_with(OPENERS)).unwrap_or(0);
    let mut open = after + line[after..].find(OPENERS)?;
    // The brackets of a call, as in `np.array([…])`, are not the value's.
    while open > 0 && line[..open].ends_with(char::is_alphabetic) && line[open..].starts_with("([")
    {
        open += 1;
    }
    Some(open)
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
    let unquoted = element.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
    (unquoted.map(str::to_owned).ok_or(()).or_else(|()| serde_json::from_str(element)))
        .unwrap_or_else(|_| element.lines().map(without_comment).collect::<Vec<_>>().join("\n"))
}

impl Parser<'_> {
    /// Whether a list of boards starts on this line, perhaps after a name.
    pub(super) fn opens_list(&self, line: &str) -> bool {
        let is_named = |name: &str| {
            name.trim().is_empty() || name.contains('=') || name.trim_end().ends_with(':')
        };
        value_start(line).is_some_and(|open| {
            is_named(&line[..open])
                && !is_object(&line[open..])
                && self.lists_boards(&line[open + 1..])
        })
    }

    /// Reads the value whose first bracket is on the window's first line.
    pub(super) fn value_step(&mut self, window: Window) -> Result<usize, Stop> {
        let text = window.within_limit();
        let first_line = text.lines().next().unwrap_or(text);
        let Some(open) = value_start(text) else { return Ok(self.reject_long_line(text)) };
        let end = element_end(&text[open..]).map(|length| open + length);
        // What follows the value may not have arrived yet, so it must decide nothing.
        let value = &text[open..end.unwrap_or(text.len())];
        let inside = &value[1..];
        let is_object = is_object(value);
        if !is_object
            && self.lists_boards(inside)
            && (end.is_none() || !self.is_board(&plain(value)))
        {
            // A title is the list's, and not its first board's.
            self.mode = Mode::List(self.line);
            self.label = None;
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
                self.label_from_code(first_line);
                self.accept(&plain(value), &[], Vec::new());
                Ok(end)
            }
            _ if is_too_long => Ok(self.reject_long_line(text)),
            None if is_object => {
                let remedy = "; a long list of boards must stand alone, not inside an object";
                self.reject(first_line, unfinished("object") + remedy);
                Ok(first_line.len())
            }
            _ => {
                self.accept(without_comment(first_line), &[], Vec::new());
                Ok(first_line.len())
            }
        }
    }

    fn lists_boards(&self, mut inside: &str) -> bool {
        for _ in 0..TELLING_ELEMENTS {
            inside = skip_separators(inside);
            let end = if is_comment(inside) {
                inside.find('\n')
            } else {
                Scanner::new(usize::MAX).end(inside)
            };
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
            // Such as the `);` of a statement.
            return Ok(text.len() - text[1..].trim_start_matches([')', ';']).len());
        } else if is_comment(text) {
            self.skip = Some(Skip::Line);
            return Ok(0);
        }
        let Some(end) = element_end(text) else {
            window.wait_for_more()?;
            let line = text.lines().next().unwrap_or(text);
            self.reject(line, unfinished("element"));
            self.skip = Some(Skip::Element(Scanner::new(usize::MAX)));
            return Ok(0);
        };
        if is_object(text) {
            self.object(&text[..end]);
        } else {
            self.accept(&plain(&text[..end]), &[], Vec::new());
        }
        Ok(end)
    }
}

fn unfinished(what: &str) -> String {
    format!(
        "this {what} is never closed, or has over {MAX_BYTES} bytes or {MAX_NESTING} levels of brackets"
    )
}
