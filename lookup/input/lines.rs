//! Boards a line, and grids.

use permtable::BoardError;

use super::window::{Line, Stop, Window};
use super::{CHUNK_RECORDS, Parser, Record, brackets};

impl Parser<'_> {
    /// The fast path: takes whole lines for as long as each is a board and nothing else.
    pub(super) fn clean_lines(&mut self, text: &str) -> usize {
        if self.settings.column.is_some() {
            return 0;
        }
        let (puzzle, mut rest) = (self.settings.puzzle, text);
        let mut length = 0;
        while self.records.len() < CHUNK_RECORDS {
            // Clean lines are all of one length, so the last line says where this one ends.
            let is_alike = rest.as_bytes().get(length) == Some(&b'\n') && length == puzzle.cells();
            if !is_alike {
                let Some(end) = memchr::memchr(b'\n', rest.as_bytes()) else { break };
                length = end;
            }
            match puzzle.parse_board(&rest[..length]) {
                Ok(board) if !rest.starts_with(['\'', '\n', '/']) => {
                    self.records.push(Record {
                        line: self.line,
                        board: Ok(board),
                        columns: Vec::new(),
                    });
                }
                _ => break,
            }
            self.line += 1;
            self.has_board = true;
            rest = &rest[length + 1..];
        }
        text.len() - rest.len()
    }

    pub(super) fn line_step(&mut self, window: Window) -> Result<usize, Stop> {
        let opens_value = window.text.trim_start_matches([' ', '\t']).starts_with(['[', '{']);
        let Some(line) = window.line_at(0)? else {
            return match opens_value {
                true => self.value_step(window),
                false => Ok(self.reject_long_line(window.text)),
            };
        };
        let content = board_of_own_output(line.text).unwrap_or(without_comment(line.text));
        if is_empty(line.text) || is_empty(content) && !self.may_be_header(line.text) {
            return Ok(line.end);
        }
        let is_board = self.is_board(content);
        if self.settings.column.is_none() {
            if is_board || board_of_own_output(line.text).is_some() {
                self.accept(content, Vec::new());
                return Ok(line.end);
            } else if self.is_size_line(window, line)? {
                return Ok(line.end);
            } else if let Some(end) = self.grid(window, line)? {
                return Ok(end);
            }
        }
        if !opens_value && let Some(taken) = self.find_header(window)? {
            return Ok(taken);
        }
        if is_empty(content) {
            return Ok(line.end);
        } else if opens_value || brackets::is_left_open(content) {
            return self.value_step(window);
        }
        self.accept(content, Vec::new());
        Ok(line.end)
    }

    /// The number of tiles on a line that has too few for a board, and no words.
    pub(super) fn row_width(&self, line: &str) -> Option<usize> {
        let content = without_comment(line);
        match self.settings.puzzle.parse_board(content) {
            Err(BoardError::Count { found, expected, .. }) if (1..expected).contains(&found) => {
                (!self.is_wordy(content)).then_some(found)
            }
            _ => None,
        }
    }

    /// Whether text has a word in it, as a title or a header does and no board of this puzzle.
    pub(super) fn is_wordy(&self, text: &str) -> bool {
        let puzzle = self.settings.puzzle;
        let goal = puzzle.goal();
        let in_a_tile = |c: char| {
            puzzle
                .tiles(&goal)
                .any(|tile| tile.contains([c.to_ascii_lowercase(), c.to_ascii_uppercase()]))
        };
        // A grid's row may be lettered from A, with an X or a sign for the blank.
        let counts_tiles = |word: &str| {
            let in_range = |c: char| c.to_digit(36).is_some_and(|d| d < 10 + puzzle.cells() as u32);
            word.chars().all(|c| in_range(c) || c.eq_ignore_ascii_case(&'x'))
                && [word.len(), text.trim().len()].contains(&puzzle.rows()[0])
        };
        let mut words = text.split(|c: char| !c.is_alphabetic());
        words.any(|word| {
            word.chars().count() >= 2 && !word.chars().all(in_a_tile) && !counts_tiles(word)
        })
    }

    /// `3`, `3 4` or `3x4`, true of this puzzle, above a board.
    fn is_size_line(&self, window: Window, line: Line) -> Result<bool, Stop> {
        let layout = self.settings.puzzle.rows();
        let (rows, columns) = (layout.len(), layout[0]);
        let content = without_comment(line.text);
        let words = content.split([' ', '\t', ',', 'x', 'X', '×']).filter(|word| !word.is_empty());
        let numbers: Option<Vec<usize>> = words.take(3).map(|word| word.parse().ok()).collect();
        let fits = match numbers.as_deref() {
            Some(&[side]) => side == columns && (rows == columns || rows == 1),
            // Two numbers could be a row of two.
            Some(&[a, b]) if columns != 2 || content.contains(['x', 'X', '×']) => {
                (a, b) == (rows, columns) || (b, a) == (rows, columns)
            }
            _ => false,
        };
        let mut start = line.end;
        for _ in 0..if fits { 3 } else { 0 } {
            match window.line_at(start)? {
                Some(next) if is_empty(without_comment(next.text)) => start = next.end,
                Some(next) => {
                    return Ok(self.row_width(next.text).is_some() || self.is_board(next.text));
                }
                None => break,
            }
        }
        Ok(false)
    }

    /// Takes the rows of a grid that starts on this line, and gives where they end.
    ///
    /// A grid with a mistake is taken whole too, or its last rows would be read with the next's.
    fn grid(&mut self, window: Window, first: Line) -> Result<Option<usize>, Stop> {
        let layout = self.settings.puzzle.rows();
        let Some(width) = self.row_width(first.text) else { return Ok(None) };
        let is_spaced = without_comment(first.text).contains([' ', '\t', ',']);
        if width != layout[0] && !(width > 1 && (is_spaced || self.has_grid)) {
            return Ok(None);
        }

        let (mut rows, mut widths) = (vec![without_comment(first.text)], vec![width]);
        let (mut end, mut start, mut gap) = (first.end, first.end, 0);
        let near = |widths: &[usize]| widths.iter().zip(layout).all(|(a, b)| a.abs_diff(*b) <= 1);
        let most_rows = if width.abs_diff(layout[0]) <= 1 && layout.len() > 1 {
            layout.len()
        } else {
            16 / width
        };
        while rows.len() < most_rows && gap < 3 {
            let Some(line) = window.line_at(start)? else { break };
            start = line.end;
            if is_empty(line.text) && line.text.contains(['-', '=']) || is_comment(line.text) {
                gap += 1;
                continue;
            }
            match self.row_width(line.text) {
                Some(next) if next == width || near(&[&widths[..], &[next]].concat()) => {
                    widths.push(next);
                }
                _ => break,
            }
            rows.push(without_comment(line.text));
            (end, gap) = (line.end, 0);
        }

        let text = rows.join("\n");
        let is_other_puzzle = matches!(
            self.settings.puzzle.parse_board(&text),
            Err(BoardError::Count { suggestion: Some(_), .. } | BoardError::Shape { .. })
        );
        let is_this_puzzle = near(&widths) && widths.iter().zip(layout).any(|(a, b)| a == b);
        if rows.len() == 1 || !(is_this_puzzle || is_other_puzzle) {
            return Ok(None);
        }
        self.has_grid = true;
        self.accept(&text, Vec::new());
        Ok(Some(end))
    }
}

pub(super) fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with('#') || line.starts_with("//")
}

pub(super) fn without_comment(line: &str) -> &str {
    if is_comment(line) {
        return "";
    }
    let marks = line.match_indices('#').chain(line.match_indices("//")).map(|(at, _)| at);
    let after_space = marks.filter(|&at| line[..at].ends_with(char::is_whitespace));
    line[..after_space.min().unwrap_or(line.len())].trim()
}

/// Nothing but separators, a rule such as `+---+`, or the fence of a Markdown code block.
pub(super) fn is_empty(line: &str) -> bool {
    if let Some(language) = line.trim().strip_prefix("```") {
        return ["", "text", "txt", "csv", "tsv", "json", "jsonl"].contains(&language);
    }
    let is_rule = line.contains("---") || line.contains("===");
    line.chars().all(|c| {
        c.is_whitespace() || ",;|\"\u{feff}\u{1a}".contains(c) || is_rule && "+-=:".contains(c)
    })
}

/// The first field of a line that `lookup batch` printed.
fn board_of_own_output(line: &str) -> Option<&str> {
    let (board, rest) = line.split_once('\t')?;
    let is_result = match rest.split_once('\t').unwrap_or((rest, "")) {
        ("unsolvable", "") => true,
        ("error", cause) => cause.starts_with("line "),
        (length, moves) => {
            length.parse::<u32>().is_ok() && moves.starts_with('[') && !moves.contains('\t')
        }
    };
    is_result.then_some(board)
}
