//! What stands around a board: a title, a name, a row number, a count of the boards.
//!
//! None may swallow a board with a slip in it, so each needs evidence from the lines beside it.

use super::brackets::opens_list;
use super::finding::{Fact, Finding, Place, Ruling};
use super::grids::{begins_grid, is_size, row_width};
use super::settings::Settings;
use super::shapes::{names_a_goal, names_a_start, without_comment};
use crate::puzzle::Puzzle;
use crate::text::is_digits;

const LONGEST_LABEL: usize = 100;

/// A first line with the number of boards. Whether that is true is checked at the end.
pub(super) fn count_line(Place { settings, seen, unread, line }: Place) -> Ruling {
    let number = without_comment(line.text);
    let is_short =
        2 * number.len() <= settings.puzzle().map_or(0, Puzzle::cells) && number.len() < 8;
    let is_first = !seen.has_record && seen.announced.is_none() && !seen.has_board;
    let may_count = is_first && is_short && is_digits(number);
    if !may_count
        || !unread
            .content_after(line)?
            .is_some_and(|next| begins_board(settings, next) || is_size(settings, next))
    {
        return Ok(None);
    }
    Ok(Some(Finding::new(line.end, number.parse().map(Fact::Count))))
}

/// Words above a grid or a list; or above any board, if they end in a colon or give its role.
pub(super) fn label_above(Place { settings, seen, unread, line }: Place) -> Ruling {
    let words = without_comment(line.text);
    let has_few_digits = 2 * words.matches(|c: char| c.is_ascii_digit()).count()
        <= settings.puzzle().map_or(0, Puzzle::cells).max(8);
    if !(settings.is_wordy(words)
        && has_few_digits
        && words.len() <= LONGEST_LABEL
        && seen.label.is_none())
    {
        return Ok(None);
    }
    let Some(next) = unread.content_after(line)? else { return Ok(None) };
    let is_marked = words.ends_with(':') || names_a_goal(words) || names_a_start(words);
    if opens_list(settings, next) {
        return Ok(Some(Finding::idle(line.end)));
    } else if !(begins_grid(settings, next)
        || is_size(settings, next)
        || next.starts_with('[')
        || is_marked && (begins_board(settings, next) || next.starts_with(['{', '('])))
    {
        return Ok(None);
    }
    let label = words.trim_end_matches([':', ' ']).to_owned();
    Ok(Some(Finding::new(line.end, [Fact::Label(Some(label))])))
}

/// A name and a colon, or a row number, before a board.
pub(super) fn labelled_board(Place { settings, seen, unread, line }: Place) -> Ruling {
    let content = without_comment(line.text);
    // No scramble has a colon outside brackets, so even `T` or `Ub` before one is a name.
    let is_short_name = |name: &str| {
        settings.scrambles.is_some()
            && name.trim().starts_with(char::is_alphabetic)
            && !name.trim().contains([' ', '[', ','])
    };
    let named = content.split_once(':').filter(|(name, _)| {
        name.len() <= LONGEST_LABEL && (settings.is_wordy(name) || is_short_name(name))
    });
    let mut facts = Vec::new();
    let (label, board) = match (named, numbered(content)) {
        (Some((name, board)), _)
            if settings.is_board(board) || names_a_goal(name) && !board.trim().is_empty() =>
        {
            (name.trim().to_owned(), board)
        }
        (_, Some((number, board, is_set_off))) if settings.is_board(board) => {
            // Without a mark, the number could be a tile too many, unless the rows count up.
            let counts_on = is_set_off || seen.row_number.is_some_and(|last| last + 1 == number);
            let is_next = |next: &str| {
                numbered(next).is_some_and(|(later, board, _)| {
                    later == number + 1 && settings.is_board(board)
                })
            };
            if !counts_on && !unread.content_after(line)?.is_some_and(is_next) {
                return Ok(None);
            }
            facts.push(Fact::RowNumber(number));
            (number.to_string(), board)
        }
        _ => return Ok(None),
    };
    let may_have_goal = !is_digits(&label) || settings.pairs;
    facts.extend([Fact::Label(Some(label)), Fact::board(board)]);
    facts.extend((!may_have_goal).then_some(Fact::NoGoalFollows));
    Ok(Some(Finding::new(line.end, facts)))
}

/// The number at the start of the line, if it counts on from the last row's.
pub(super) fn next_row_number(Place { seen, line, .. }: Place) -> Option<u64> {
    let (number, ..) = numbered(without_comment(line.text))?;
    (number == seen.row_number? + 1).then_some(number)
}

fn begins_board(settings: &Settings, line: &str) -> bool {
    settings.is_board(line) || row_width(settings, line).is_some()
}

/// A leading number, the rest, and whether a mark or a wider gap sets the number off.
fn numbered(line: &str) -> Option<(u64, &str, bool)> {
    let (word, rest) = line.split_once([' ', '\t', ',', ';'])?;
    let digits = word.trim_end_matches(['.', ')', ':']);
    let is_set_off = digits.len() < word.len()
        || line[word.len()..].starts_with([' ', '\t'])
            && rest.starts_with(' ')
            && !rest.trim().contains("  ");
    Some((digits.parse::<u32>().ok().filter(|_| is_digits(digits))?.into(), rest, is_set_off))
}
