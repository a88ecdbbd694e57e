//! Bracketed values: a board over several lines, a JSON object, or a list of either.
//!
//! A list is read an element at a time, so it may be of any length, even on one line.

use super::finding::{Fact, Finding, Mode, Seen, Skip};
use super::objects::boards_of;
use super::scanner::Scanner;
use super::settings::Settings;
use super::shapes::{CLOSERS, OPENERS, is_comment, role_in_code, without_comment};
use super::unread::{Stop, Unread};

/// How many of a value's first elements may show that it is a list of boards.
const TELLING_ELEMENTS: usize = 20;
/// Without this, each line of a file of unclosed brackets would be searched far ahead for its end.
pub(super) const MAX_NESTING: usize = 32;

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
    let Some(entries) = text.strip_prefix('{').map(str::trim_start) else { return false };
    // The other kind of quote may stand inside the first key.
    let after_key = |quote: char| Some(entries.strip_prefix(quote)?.split_once(quote)?.1);
    after_key('"')
        .or_else(|| after_key('\''))
        .is_some_and(|rest| rest.trim_start().starts_with(':'))
}

pub(super) fn skip_separators(text: &str) -> &str {
    text.trim_start_matches(|c: char| c == ',' || c.is_whitespace())
}

/// An element as the board reader takes it: no comments, and a JSON string decoded.
fn plain(element: &str) -> String {
    let unquoted = element.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
    (unquoted.map(str::to_owned).ok_or(()).or_else(|()| serde_json::from_str(element)))
        .unwrap_or_else(|_| element.lines().map(without_comment).collect::<Vec<_>>().join("\n"))
}

/// Whether a list of boards starts on this line, perhaps after a name.
pub(super) fn opens_list(settings: &Settings, line: &str) -> bool {
    let is_named =
        |name: &str| name.trim().is_empty() || name.contains('=') || name.trim_end().ends_with(':');
    value_start(line).is_some_and(|open| {
        is_named(&line[..open])
            && !is_object(&line[open..])
            && lists_boards(settings, &line[open + 1..])
    })
}

/// Reads the value whose first bracket is on the first unread line.
pub(super) fn value(settings: &Settings, seen: &Seen, unread: Unread) -> Result<Finding, Stop> {
    let text = unread.within_limit();
    let first_line = text.lines().next().unwrap_or(text);
    let Some(open) = value_start(text) else { return Ok(Finding::long_line(unread)) };
    let end = element_end(&text[open..]).map(|length| open + length);
    // What follows the value may not have arrived yet, so it must decide nothing.
    let value = &text[open..end.unwrap_or(text.len())];
    let inside = &value[1..];
    let is_object = is_object(value);
    if !is_object
        && lists_boards(settings, inside)
        && (end.is_none() || !settings.is_board(&plain(value)))
    {
        // A title is the list's, and not its first board's.
        let list = Fact::Enters(Mode::List(seen.line_number()));
        return Ok(Finding::new(open + 1, [list, Fact::Label(None)]));
    }
    if end.is_none() {
        unread.wait_for_more()?;
    }
    let is_too_long = unread.line_at(0)?.is_none();
    Ok(match end {
        Some(end) if is_object => Finding::new(end, boards_of(settings, value)),
        Some(end) if skip_separators(inside) == "]" => Finding::idle(end),
        Some(end) if end > first_line.len() => {
            let label = role_in_code(first_line).map(|role| Fact::Label(Some(role)));
            let board = [Fact::SpansLines, Fact::board(&plain(value))];
            Finding::new(end, label.into_iter().chain(board))
        }
        _ if is_too_long => Finding::long_line(unread),
        None if is_object => {
            let remedy = "; a long list of boards must stand alone, not inside an object";
            Finding::new(
                first_line.len(),
                [Fact::fault(first_line, unfinished("object", unread) + remedy)],
            )
        }
        _ => Finding::new(first_line.len(), [Fact::board(without_comment(first_line))]),
    })
}

fn lists_boards(settings: &Settings, mut inside: &str) -> bool {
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
        if is_object(element) || settings.is_board(&plain(element)) {
            return true;
        }
        inside = rest;
    }
    false
}

/// What comes next in a list that is open.
pub(super) fn element(settings: &Settings, unread: Unread) -> Result<Finding, Stop> {
    let separators = unread.text.len() - skip_separators(unread.text).len();
    let text = unread.within_limit();
    if separators > 0 {
        return Ok(Finding::idle(separators));
    } else if text.starts_with(CLOSERS) {
        // Such as the `);` of a statement.
        let taken = text.len() - text[1..].trim_start_matches([')', ';']).len();
        return Ok(Finding::new(taken, [Fact::Enters(Mode::Lines)]));
    } else if is_comment(text) {
        return Ok(Finding::new(0, [Fact::Skips(Skip::Line)]));
    }
    let Some(end) = element_end(text) else {
        unread.wait_for_more()?;
        let fault = Fact::fault(text.lines().next().unwrap_or(text), unfinished("element", unread));
        return Ok(Finding::new(0, [fault, Fact::Skips(Skip::Element(Scanner::new(usize::MAX)))]));
    };
    Ok(match is_object(text) {
        true => Finding::new(end, boards_of(settings, &text[..end])),
        false => Finding::new(end, [Fact::board(&plain(&text[..end]))]),
    })
}

fn unfinished(what: &str, Unread { most_bytes, .. }: Unread) -> String {
    format!(
        "this {what} is never closed, or has over {most_bytes} bytes or {MAX_NESTING} levels of brackets"
    )
}
