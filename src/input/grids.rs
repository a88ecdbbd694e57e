//! Boards written a row a line, and the size that may stand above them.

use super::finding::{Fact, Finding, Place, Ruling};
use super::settings::Settings;
use super::shapes::{is_comment, is_rule, without_comment};
use crate::error::BoardError;
use crate::notation::stickers_on;
use crate::puzzle::Puzzle;

/// The number of tiles on a line that has too few for a board, and no words.
pub(super) fn row_width(settings: &Settings, line: &str) -> Option<usize> {
    let puzzle = settings.puzzle().filter(|_| settings.scrambles.is_none())?;
    let content = without_comment(line);
    match puzzle.parse_board(content) {
        Err(BoardError::Count { found, expected, .. }) if (1..expected).contains(&found) => {
            // A word as long as a whole board is one, with something else beside it.
            let is_whole = |word: &str| {
                word.len() >= expected && puzzle.tile_set().label_number(word.as_bytes()).is_none()
            };
            (!settings.is_wordy(content)
                && !content.split(|c: char| !c.is_alphanumeric()).any(is_whole))
            .then_some(found)
        }
        _ => None,
    }
}

pub(super) fn begins_grid(settings: &Settings, line: &str) -> bool {
    let Some(puzzle) = settings.puzzle() else { return false };
    let width = puzzle.rows()[0];
    row_width(settings, line)
        .is_some_and(|found| found == width || found + 1 == width && found > 1 && puzzle.slides())
}

/// `3`, `3 4` or `3x4`, if that is true of this puzzle.
pub(super) fn is_size(settings: &Settings, text: &str) -> bool {
    let Some(layout) = settings.puzzle().map(Puzzle::rows) else { return false };
    let (rows, columns) = (layout.len(), layout[0]);
    let words = text.split([' ', '\t', ',', 'x', 'X', '×']).filter(|word| !word.is_empty());
    match words.take(3).map(|word| word.parse().ok()).collect::<Option<Vec<usize>>>().as_deref() {
        Some(&[side]) => side == columns && (rows == columns || rows == 1),
        // Two numbers could be a row of two.
        Some(&[a, b]) if columns != 2 || text.contains(['x', 'X', '×']) => {
            (a, b) == (rows, columns) || (b, a) == (rows, columns)
        }
        _ => false,
    }
}

/// The size of the board below.
pub(super) fn size_line(Place { settings, unread, line, .. }: Place) -> Ruling {
    let is_above_board =
        |next: &str| row_width(settings, next).is_some() || settings.is_board(next);
    Ok((is_size(settings, without_comment(line.text))
        && unread.content_after(line)?.is_some_and(is_above_board))
    .then(|| Finding::idle(line.end)))
}

/// Takes the lines of a solid's stickers, as a net or side by side, that start on this one.
pub(super) fn net(Place { settings, unread, line: first, .. }: Place) -> Ruling {
    const LONGEST_GAP: usize = 3;
    let Some(net) = settings
        .puzzle()
        .filter(|_| settings.scrambles.is_none())
        .and_then(|puzzle| puzzle.extras().net.as_ref())
    else {
        return Ok(None);
    };
    let wanted = net.facelets.len();
    let begins = |count: &usize| (1..=wanted / net.sides.len()).contains(count);
    let Some(narrowest) = stickers_on(first.text).filter(begins) else { return Ok(None) };
    let mut found = narrowest;
    let mut end = first.end;
    let mut gap = 0;
    let mut lines = vec![first.text];
    // A net that lacks a sticker is taken whole too, so that its message can say so.
    while found + narrowest / 2 < wanted {
        let Some(line) = unread.line_at(end)? else { return Ok(None) };
        end = line.end;
        match stickers_on(line.text).or(is_rule(line.text).then_some(0)) {
            Some(0) if gap < LONGEST_GAP => gap += 1,
            Some(count @ 1..) if found + count <= wanted + 1 => {
                lines.push(line.text);
                found += count;
                gap = 0;
            }
            _ => return Ok(None),
        }
    }
    Ok(Some(Finding::new(end, [Fact::SpansLines, Fact::board(&lines.join("\n"))])))
}

/// Takes the rows of a grid that starts on this line.
///
/// A grid with a mistake is taken whole too, or its last rows would be read with the next's.
pub(super) fn grid(Place { settings, seen, unread, line: first }: Place) -> Ruling {
    let Some((puzzle, width)) = settings.puzzle().zip(row_width(settings, first.text)) else {
        return Ok(None);
    };
    let layout = puzzle.rows();
    let is_spaced = without_comment(first.text).contains([' ', '\t', ',', '|', '&']);
    if width != layout[0] && !(width > 1 && (is_spaced || seen.has_grid)) {
        return Ok(None);
    }

    let mut rows = vec![indented(first.text)];
    let mut widths = vec![width];
    let mut end = first.end;
    let mut start = first.end;
    let mut gap = 0;
    let near = |widths: &[usize]| widths.iter().zip(layout).all(|(a, b)| a.abs_diff(*b) <= 1);
    let most_rows = if width.abs_diff(layout[0]) <= 1 && layout.len() > 1 {
        layout.len()
    } else {
        width.max(16 / width)
    };
    while rows.len() < most_rows && gap < 3 {
        let Some(line) = unread.line_at(start)? else { break };
        start = line.end;
        if is_rule(line.text) || is_comment(line.text) {
            gap += 1;
            continue;
        }
        match row_width(settings, line.text) {
            Some(next) if next == width || near(&[&widths[..], &[next]].concat()) => {
                widths.push(next);
            }
            _ => break,
        }
        rows.push(indented(line.text));
        end = line.end;
        gap = 0;
    }

    let text = rows.join("\n");
    let is_other_puzzle = matches!(
        puzzle.parse_board(&text),
        Err(BoardError::Count { suggestion: Some(_), .. } | BoardError::Shape { .. })
    );
    let is_this_puzzle = near(&widths) && widths.iter().zip(layout).any(|(a, b)| a == b);
    if rows.len() == 1 || !(is_this_puzzle || is_other_puzzle) {
        return Ok(None);
    }
    Ok(Some(Finding::new(end, [Fact::SpansLines, Fact::board(&text)])))
}

/// A row without its comment, but with the spaces before it: they may be the blank.
fn indented(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len() + without_comment(line).len()]
}
