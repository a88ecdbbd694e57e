//! Reads the rows of a CSV or TSV table.

use super::columns::{Columns, board_text};
use super::events::mismatch;
use super::finding::{Entry, Fact, Finding};
use super::quoted_rows::{Row, row_at};
use super::settings::Settings;
use super::shapes::{is_comment, is_empty};
use super::unread::{Stop, Unread};
use crate::error::Error;

/// What the first unread row is.
pub(super) fn row(settings: &Settings, columns: &Columns, unread: Unread) -> Result<Finding, Stop> {
    let Some(line) = unread.line_at(0)? else { return Ok(Finding::long_line(unread)) };
    if is_empty(line.text) {
        return Ok(Finding::idle(line.end));
    }
    // Twisty Timer's backup has commas in its header, and semicolons in its rows.
    let is_backup =
        columns.header.iter().any(|name| name == "Time(millis)") && line.text.contains("\";\"");
    let row = row_at(unread, line, if is_backup { b';' } else { columns.delimiter })?;
    if is_comment(line.text)
        && !row.as_ref().is_some_and(|row| is_row(settings, &row.fields, columns))
    {
        return Ok(Finding::idle(line.end));
    }
    let Some(Row { mut fields, line }) = row else {
        let fault = Fact::fault(line.text, "a quote is never closed; close it, or remove it");
        return Ok(Finding::new(line.end, [fault]));
    };
    // A row that stops short has an empty answer.
    if settings.answers && fields.len() < columns.header.len() {
        fields.resize(columns.header.len(), String::new());
    }
    // Files joined end to end repeat their header.
    if fields == columns.header {
        return Ok(Finding::idle(line.end));
    }
    let text = board_text(&fields, &columns.board);
    let goals = columns.goals_in(&fields);
    let event_fields = columns.event_fields(&fields);
    let mismatch = settings.puzzle().and_then(|own| mismatch(own, &event_fields));
    let terms = event_fields.terms(columns.header.get(columns.board.start).map_or("", |own| own));
    let mut others = Vec::new();
    if settings.keep_columns {
        columns.fill_others(fields.iter().map(String::as_str), &mut others);
    }
    let fact = match mismatch {
        Some(why) => Fact::Fault { text, cause: Error::input(why), columns: others },
        None => Fact::Board(Entry { text, goals, columns: others, terms }),
    };
    Ok(Finding::new(line.end, [fact]))
}

/// Whether a line that begins as a comment does is a row, whose first cell is such as `# 1`.
fn is_row(settings: &Settings, fields: &[String], columns: &Columns) -> bool {
    let board = board_text(fields, &columns.board);
    let is_whole = fields.len() >= columns.header.len().max(columns.board.end).max(2);
    let is_prose =
        fields[0].contains("# ") && (columns.board.contains(&0) || settings.is_wordy(&board));
    settings.is_board(&board) || is_whole && !is_prose
}
