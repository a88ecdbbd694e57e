//! Finds where a row of CSV ends, since a quoted field may go on over several lines.

use super::unread::{Line, Stop, Unread};
use crate::delimited;

/// The most lines that a row's quoted fields may span.
const MAX_ROW_LINES: usize = 100;

pub struct Row<'a> {
    pub fields: Vec<String>,
    /// All of its lines, as one.
    pub line: Line<'a>,
}

/// The row that begins with `first`, and any lines that its quoted fields go on to. `None` if a
/// quote is never closed.
pub fn row_at<'a>(
    unread: Unread<'a>,
    first: Line<'a>,
    delimiter: u8,
) -> Result<Option<Row<'a>>, Stop> {
    let mut line = first;
    for _ in 0..MAX_ROW_LINES {
        let text = &unread.text[first.start..line.start + line.text.len()];
        // Only inside quotes does the line end become part of the last field.
        let fields = delimited::fields(&format!("{text}\n"), delimiter);
        let is_open = fields.last().is_some_and(|last| last.ends_with('\n'))
            && delimited::fields(text, delimiter) != fields;
        if !is_open {
            // A stray quote would be closed by the next row's, and swallow that row.
            let is_sound = |field: &String| {
                !field.contains('\n')
                    || text.contains(&format!("\"{}\"", field.replace('"', "\"\"")))
            };
            let line = Line { text, start: first.start, end: line.end };
            return Ok(fields.iter().all(is_sound).then_some(Row { fields, line }));
        }
        match unread.line_at(line.end)?.filter(|next| next.end - first.start <= unread.most_bytes) {
            Some(next) => line = next,
            None => break,
        }
    }
    Ok(None)
}
