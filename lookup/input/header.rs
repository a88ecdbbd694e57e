//! Decides whether a file is a table, and which of its columns hold the boards.

use std::ops::Range;

use super::columns::{Columns, DELIMITERS};
use super::lines::{is_comment, is_empty};
use super::window::{Line, Stop, Window};
use super::{Mode, Parser};

/// A header must come within this many lines of the top.
const MAX_HEADER_LINE: u64 = 50;
/// Wider rows are searched for a named header only.
const MAX_GUESSED_FIELDS: usize = 256;

/// A line, and its number.
type Numbered<'a> = (u64, Line<'a>);

impl Parser<'_> {
    /// Whether a line that starts like a comment may be a header whose first column is `#`.
    pub(super) fn may_be_header(&self, line: &str) -> bool {
        let after_mark = line.strip_prefix('#').and_then(|rest| rest.bytes().next());
        !self.has_board && after_mark.is_some_and(|byte| DELIMITERS.contains(&byte))
    }

    /// Looks for a table that starts here, and gives the length of its titles and header.
    pub(super) fn find_header(&mut self, window: Window) -> Result<Option<usize>, Stop> {
        if self.has_board {
            return Ok(None);
        }
        let mut above: Vec<Numbered> = Vec::new();
        let mut start = 0;
        for number in self.line..=MAX_HEADER_LINE {
            let Some(line) = window.line_at(start)? else { break };
            start = line.end;
            if is_empty(line.text) || is_comment(line.text) && !self.may_be_header(line.text) {
                continue;
            }
            if let Some(taken) = self.table_at((number, line), &above)? {
                return Ok(Some(taken));
            }
            let starts_grid = self.row_width(line.text) == Some(self.settings.puzzle.rows()[0]);
            if self.is_board(line.text) || starts_grid && self.settings.column.is_none() {
                return self.single_column(&above, window);
            }
            above.push((number, line));
        }
        self.single_column(&above, window)
    }

    /// One column with a header is a list of boards, one a line.
    fn single_column(&mut self, above: &[Numbered], window: Window) -> Result<Option<usize>, Stop> {
        let is_header =
            |line: &Line| self.is_board_name(line.text.trim_matches(['"', ',', ';', ':']));
        if let Some((_, header)) = above.iter().find(|(_, line)| is_header(line)) {
            self.settings.column = None;
            return Ok(Some(header.end));
        }
        let Some(column) =
            self.settings.column.filter(|_| !self.has_board && self.line <= MAX_HEADER_LINE)
        else {
            return Ok(None);
        };
        let top = above
            .iter()
            .map(|(_, line)| line.text)
            .max_by_key(|text| text.matches(char::is_alphabetic).count());
        let top: String =
            top.or(window.text.lines().next()).unwrap_or_default().chars().take(200).collect();
        Err(Stop::Fatal(format!("there is no column `{column}`; the header seems to be `{top}`")))
    }

    /// If this line is a header that names the boards, or a row that holds one, starts the table.
    fn table_at(
        &mut self,
        (number, line): Numbered,
        above: &[Numbered],
    ) -> Result<Option<usize>, Stop> {
        for delimiter in DELIMITERS.into_iter().filter(|&byte| line.text.as_bytes().contains(&byte))
        {
            let fields = self.splitter.split(line.text, delimiter).fields;
            if fields.iter().filter(|field| !field.trim().is_empty()).count() < 2 {
                continue;
            }
            let named = self.named_spans(&fields);
            if let Some(board) = only(named, number, "are each named as the board")? {
                self.mode = Mode::Table(Columns { delimiter, names: fields, board });
                return Ok(Some(line.end));
            }
            let Some(board) = only(self.spans_with_boards(&fields), number, "each hold a board")?
            else {
                continue;
            };

            let mut header = None;
            for &(number, line) in above {
                let names = self.splitter.split(line.text, delimiter).fields;
                let is_name = |name: &String| {
                    self.is_wordy(name) || board.len() > 1 && name.contains(char::is_alphabetic)
                };
                if header.is_none()
                    && names.len() == fields.len()
                    && names[board.clone()].iter().all(is_name)
                {
                    header = Some((number, line.end, names));
                }
            }
            let mut others = (0..fields.len()).filter(|at| !board.contains(at));
            let (taken, names) = match header {
                Some((number, end, names)) => {
                    let holding = names[board.clone()].join(", ");
                    self.notes.push(format!(
                        "note: took line {number} for a header, with the boards under `{holding}`"
                    ));
                    (end, names)
                }
                // Without a header, a number beside a row of tiles may be one tile too many.
                None if board.len() == 1
                    || others.any(|at| {
                        fields[at].chars().count() > 1 && fields[at].contains(char::is_alphabetic)
                    }) =>
                {
                    (0, Vec::new())
                }
                None => continue,
            };
            self.mode = Mode::Table(Columns { delimiter, names, board });
            return Ok(Some(taken));
        }
        Ok(None)
    }

    /// The columns that a header names as the board: `board`, or a run such as `c0` to `c9`.
    fn named_spans(&self, names: &[String]) -> Vec<Range<usize>> {
        let named = (0..names.len()).filter(|&at| self.is_board_name(&names[at]));
        let mut spans: Vec<_> = named.map(|at| at..at + 1).collect();
        if spans.is_empty() && self.settings.column.is_none() {
            let stem = |name: &String| name.trim().replace(|c: char| c.is_ascii_digit(), "");
            let is_numbered = |name: &String| {
                name.contains(|c: char| c.is_ascii_digit()) && name.contains(char::is_alphabetic)
            };
            let mut start = 0;
            for run in names.chunk_by(|a, b| stem(a) == stem(b)) {
                let span = start..start + run.len();
                if run.len() == self.settings.puzzle.cells()
                    && run.iter().all(is_numbered)
                    && !self.is_board(&run.join(" "))
                {
                    spans.push(span.clone());
                }
                start = span.end;
            }
        }
        spans
    }

    /// The fields of a row that hold a board: one field, a field a row, or a field a tile.
    fn spans_with_boards(&self, fields: &[String]) -> Vec<Range<usize>> {
        let holds_board = |board: &Range<usize>| {
            let columns = Columns { delimiter: 0, names: Vec::new(), board: board.clone() };
            let filled =
                fields.iter().skip(board.start).take(board.len()).filter(|f| !f.trim().is_empty());
            filled.count() > board.len() / 2 && self.is_board(&columns.board_text(fields))
        };
        if let Some(column) = self.settings.column {
            let at =
                column.parse::<usize>().ok().filter(|number| (1..=fields.len()).contains(number));
            return at.map(|number| number - 1..number).filter(holds_board).into_iter().collect();
        }
        let puzzle = self.settings.puzzle;
        let of_width = |width: usize| -> Vec<_> {
            let starts = 0..(fields.len().min(MAX_GUESSED_FIELDS) + 1).saturating_sub(width);
            starts.map(|start| start..start + width).filter(holds_board).collect()
        };
        [1, puzzle.rows().len(), puzzle.cells()]
            .into_iter()
            .map(of_width)
            .find(|spans| !spans.is_empty())
            .unwrap_or_default()
    }
}

/// The one span, if there is one. Several would need a guess.
fn only(mut spans: Vec<Range<usize>>, line: u64, why: &str) -> Result<Option<Range<usize>>, Stop> {
    let [first, second, ..] = &spans[..] else { return Ok(spans.pop()) };
    let remedy = match first.len() {
        1 => "choose one with --column",
        _ => "add a header that names the tiles' columns c1, c2 and so on",
    };
    let place = |span: &Range<usize>| match span.len() {
        1 => span.end.to_string(),
        _ => format!("{} to {}", span.start + 1, span.end),
    };
    Err(Stop::Fatal(format!(
        "line {line}: columns {} and {} {why}; {remedy}",
        place(first),
        place(second)
    )))
}
