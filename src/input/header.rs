//! Decides whether a file is a table, and which of its columns hold the boards.

use std::ops::Range;

use super::brackets::opens_list;
use super::columns::{Columns, board_text};
use super::contest::board_among;
use super::finding::{Fact, Finding, Mode, Place, Ruling};
use super::grids::begins_grid;
use super::quoted_rows::row_at;
use super::settings::Settings;
use super::shapes::{OPENERS, is_comment, is_empty, names_a_goal, own_output};
use super::unread::{Line, Stop, Unread};
use crate::delimited::{self, DELIMITERS, MAX_HEADER_LINE};
use crate::puzzle::Puzzle;

/// A board that no header names is looked for only if it starts within this many fields.
const MAX_GUESSED_START: usize = 256;

/// Some columns side by side.
type Span = Range<usize>;

/// A line, and its number.
type Numbered<'a> = (u64, Line<'a>);

/// Whether a line that starts like a comment may be a header, whose first column is `#` or `# id`.
pub(super) fn may_be_header(Place { settings, seen, .. }: Place, line: &str) -> bool {
    let in_markdown = || Some(line.strip_prefix('|')?.trim_start().strip_prefix('#')?.trim_start());
    let numbered = line.strip_prefix('#').or_else(in_markdown);
    let Some(rest) = numbered.filter(|_| !seen.has_board) else { return false };
    let mut names = rest.split(DELIMITERS.map(char::from)).peekable();
    let is_bare = names.next() == Some("") && names.peek().is_some();
    is_bare || names.any(|name| !name.starts_with(' ') && settings.is_board_name(name))
}

/// A line, with any that a quoted field of it goes on to under some delimiter.
fn with_quoted_lines<'a>(unread: Unread<'a>, line: Line<'a>) -> Result<Line<'a>, Stop> {
    for delimiter in DELIMITERS.into_iter().filter(|_| line.text.contains('"')) {
        if let Some(row) = row_at(unread, line, delimiter)?.filter(|row| row.line.end > line.end) {
            return Ok(row.line);
        }
    }
    Ok(line)
}

/// The header that pandas writes, `,0,1,2`, which may itself look like a board.
pub(super) fn numbered_header(Place { settings, seen, unread, line }: Place) -> Ruling {
    let Some(delimiter) =
        line.text.bytes().next().filter(|byte| !seen.has_board && DELIMITERS.contains(byte))
    else {
        return Ok(None);
    };
    let header = delimited::fields(line.text, delimiter);
    let counted =
        (0..).zip(&header[1..]).take_while(|(number, name)| number.to_string() == **name).count();
    let has_index = |next: &str| {
        next.split(char::from(delimiter)).count() >= header.len()
            && !next.starts_with(char::from(delimiter))
    };
    if !settings.board_widths().contains(&counted)
        || !unread.content_after(line)?.is_some_and(has_index)
    {
        return Ok(None);
    }
    Ok(Some(table(line.end, Columns::new(delimiter, header, 1..counted + 1, None))))
}

/// Looks for a table that starts here, and takes its titles and its header.
pub(super) fn find_header(place: Place) -> Ruling {
    let Place { settings, seen, unread, .. } = place;
    if seen.has_board {
        return Ok(None);
    }
    let mut above: Vec<Numbered> = Vec::new();
    let mut start = 0;
    for number in seen.line_number()..=MAX_HEADER_LINE {
        let Some(line) = unread.line_at(start)? else { break };
        let line = with_quoted_lines(unread, line)?;
        start = line.end;
        if is_empty(line.text) || is_comment(line.text) && !may_be_header(place, line.text) {
            continue;
        }
        let is_no_row = opens_list(settings, line.text)
            || line.text.trim_end().ends_with(OPENERS)
            || own_output(line.text).is_some();
        if is_no_row || line.text.trim_start().starts_with(['[', '{']) && settings.column.is_none()
        {
            return Ok(None);
        } else if let Some(finding) = table_at(settings, (number, line), &above)? {
            return Ok(Some(finding));
        }

        if settings.is_board(line.text)
            || begins_grid(settings, line.text) && settings.column.is_none()
        {
            return single_column(place, &above);
        }
        above.push((number, line));
    }
    single_column(place, &above)
}

/// One column with a header is a list of boards, one a line.
fn single_column(Place { settings, seen, unread, .. }: Place, above: &[Numbered]) -> Ruling {
    let is_header =
        |line: &Line| settings.is_board_name(line.text.trim_matches(['"', ',', ';', ':']));
    if let Some((_, header)) = above.iter().find(|(_, line)| is_header(line)) {
        return Ok(Some(Finding::new(header.end, [Fact::OneColumn])));
    }
    let Some(column) = settings.column.filter(|_| seen.line_number() <= MAX_HEADER_LINE) else {
        return Ok(None);
    };
    let top = above
        .iter()
        .map(|(_, line)| line.text)
        .max_by_key(|text| text.matches(char::is_alphabetic).count());
    let top: String =
        top.or(unread.text.lines().next()).unwrap_or_default().chars().take(200).collect();
    Err(Stop::Ambiguous {
        message: format!("there is no column `{column}`; the header seems to be `{top}`"),
        needs_column: false,
    })
}

/// If this line is a header that names the boards, or a row that holds one, starts the table.
fn table_at(settings: &Settings, (number, line): Numbered, above: &[Numbered]) -> Ruling {
    for (delimiter, fields) in delimited::splittings(line.text) {
        if let Some((board, goal)) = start_and_goal_among(
            settings,
            named_spans(settings, &fields),
            &fields,
            number,
            "are each named as the board",
        )? {
            return Ok(Some(table(line.end, Columns::new(delimiter, fields, board, goal))));
        }
        if settings.puzzle().is_none() {
            if !fields.iter().any(|name| settings.names_the_answers(name)) {
                continue;
            }
            return Ok(Some(table(line.end, Columns::new(delimiter, fields, 0..0, None))));
        }
        let names =
            above.last().map_or(Vec::new(), |(_, line)| delimited::fields(line.text, delimiter));
        let Some((board, goal)) = start_and_goal_among(
            settings,
            spans_with_boards(settings, &fields),
            &names,
            number,
            "each hold a board",
        )?
        else {
            continue;
        };

        let header = header_among(settings, above, delimiter, fields.len(), &board);
        let mut others = (0..fields.len()).filter(|at| !board.contains(at));
        let (taken, names, note) = match header {
            Some(((number, line), names)) => {
                let holding = names[board.clone()].join(", ");
                let note =
                    format!("took line {number} for a header, with the boards under `{holding}`");
                (line.end, names, Some(Fact::Note(note)))
            }
            // In `RI,F,UI`, the fields beside the scramble may be more of its moves, mistyped.
            None if settings.scrambles.is_some()
                && settings.column.is_none()
                && delimiter != b'\t'
                && (!fields[board.start].trim().contains(' ')
                    || others.clone().any(|at| is_like_a_move(settings, &fields[at]))) =>
            {
                continue;
            }
            // Without a header, a number beside a row of tiles may be one tile too many.
            None if board.len() == 1
                || others.any(|at| {
                    fields[at].chars().count() > 1 && fields[at].contains(char::is_alphabetic)
                }) =>
            {
                (0, Vec::new(), None)
            }
            None => continue,
        };
        let mut finding = table(taken, Columns::new(delimiter, names, board, goal));
        finding.facts.extend(note);
        return Ok(Some(finding));
    }
    Ok(None)
}

fn table(taken: usize, columns: Columns) -> Finding {
    Finding::new(taken, [Fact::Enters(Mode::Table(columns.into()))])
}

/// The first of some lines that has `width` fields, with words over the board's; and its fields.
fn header_among<'a>(
    settings: &Settings,
    lines: &[Numbered<'a>],
    delimiter: u8,
    width: usize,
    board: &Span,
) -> Option<(Numbered<'a>, Vec<String>)> {
    lines.iter().find_map(|&(number, line)| {
        let names = delimited::fields(line.text, delimiter);
        let is_name = |name: &String| {
            // A single letter is no word, but nor is it a board with a slip in it.
            let is_a_letter = name.trim().chars().count() == 1 && settings.scrambles.is_none();
            settings.is_wordy(name)
                || (board.len() > 1 || is_a_letter) && name.contains(char::is_alphabetic)
        };
        (names.len() == width && names[board.clone()].iter().all(is_name))
            .then_some(((number, line), names))
    })
}

/// Whether a word is short, and begins with a move.
fn is_like_a_move(settings: &Settings, word: &str) -> bool {
    let word = word.trim();
    word.chars().count() <= 3 && settings.is_board(&word[..word.ceil_char_boundary(1)])
}

/// The columns that a header names as the board: `board`, or a run such as `c0` to `c9`.
fn named_spans(settings: &Settings, names: &[String]) -> Vec<Span> {
    let named = (0..names.len()).filter(|&at| settings.is_board_name(&names[at]));
    let mut spans: Vec<_> = named.map(|at| at..at + 1).collect();
    if spans.is_empty() && settings.column.is_none() && settings.scrambles.is_none() {
        spans.extend(board_among(names.iter().map(String::as_str)).map(|at| at..at + 1));
    }
    if spans.is_empty() && settings.column.is_none() {
        let stem = |name: &String| name.trim().replace(|c: char| c.is_ascii_digit(), "");
        let is_numbered = |name: &String| {
            name.contains(|c: char| c.is_ascii_digit()) && name.contains(char::is_alphabetic)
        };
        let mut start = 0;
        for run in names.chunk_by(|a, b| stem(a) == stem(b)) {
            let span = start..start + run.len();
            if Some(run.len()) == settings.puzzle().map(Puzzle::cells)
                && run.iter().all(is_numbered)
                && !settings.is_board(&run.join(" "))
            {
                spans.push(span.clone());
            }
            start = span.end;
        }
    }
    spans
}

/// The fields of a row that hold a board: one field, a field a row, or a field a tile.
fn spans_with_boards(settings: &Settings, fields: &[String]) -> Vec<Span> {
    let holds_board = |board: &Range<usize>| {
        let filled =
            fields.iter().skip(board.start).take(board.len()).filter(|f| !f.trim().is_empty());
        filled.count() > board.len() / 2 && settings.is_board(&board_text(fields, board))
    };
    if let Some(column) = settings.column {
        let at = column.parse::<usize>().ok().filter(|number| (1..=fields.len()).contains(number));
        return at.map(|number| number - 1..number).filter(holds_board).into_iter().collect();
    }
    let of_width = |width: usize| -> Vec<_> {
        let starts = 0..(fields.len() + 1).saturating_sub(width).min(MAX_GUESSED_START);
        starts.map(|start| start..start + width).filter(holds_board).collect()
    };
    settings
        .board_widths()
        .into_iter()
        .map(of_width)
        .find(|spans| !spans.is_empty())
        .unwrap_or_default()
}

/// The board's span, and its goal's if there is a second that is one. More would need a guess.
fn start_and_goal_among(
    settings: &Settings,
    mut spans: Vec<Span>,
    names: &[String],
    line: u64,
    why: &str,
) -> Result<Option<(Span, Option<Span>)>, Stop> {
    let is_goal = |span: &Span| {
        names.get(span.start).is_some_and(|name| {
            names_a_goal(name) || span.len() > 1 && name.starts_with(['g', 'G'])
        })
    };
    let goal = spans
        .iter()
        .position(is_goal)
        .or(settings.pairs.then_some(1))
        .filter(|_| spans.len() > 1)
        .map(|at| spans.remove(at));
    let [first, second, ..] = &spans[..] else {
        return Ok(spans.pop().map(|board| (board, goal)));
    };
    let remedy = if first.len() == 1 {
        ""
    } else {
        "; add a header that names the tiles' columns c1, c2 and so on"
    };
    let place = |span: &Span| {
        if span.len() == 1 {
            span.end.to_string()
        } else {
            format!("{} to {}", span.start + 1, span.end)
        }
    };
    let message =
        format!("line {line}: columns {} and {} {why}{remedy}", place(first), place(second));
    Err(Stop::Ambiguous { message, needs_column: first.len() == 1 })
}
