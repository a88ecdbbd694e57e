//! Reads the rows of a CSV or TSV table.

use super::columns::{Columns, board_text};
use super::parser::{Mode, Parser};
use super::shapes::{is_comment, is_empty};
use super::splitter::Row;
use super::window::{Line, Stop, Window};

impl Parser<'_> {
    pub(super) fn row_step(&mut self, window: Window) -> Result<usize, Stop> {
        let Some(line) = window.line_at(0)? else { return Ok(self.reject_long_line(window.text)) };
        if is_empty(line.text) {
            return Ok(line.end);
        }
        let Mode::Table(columns) = std::mem::replace(&mut self.mode, Mode::Lines) else {
            return Ok(0);
        };
        let taken = self.row(window, line, &columns);
        self.mode = Mode::Table(columns);
        taken
    }

    fn row(&mut self, window: Window, line: Line, columns: &Columns) -> Result<usize, Stop> {
        // Twisty Timer's backup has commas in its header, and semicolons in its rows.
        let is_backup =
            columns.header.iter().any(|name| name == "Time(millis)") && line.text.contains("\";\"");
        let row =
            self.splitter.row_at(window, line, if is_backup { b';' } else { columns.delimiter })?;
        if is_comment(line.text)
            && !row.as_ref().is_some_and(|row| self.is_row(&row.fields, columns))
        {
            return Ok(line.end);
        }
        let Some(Row { mut fields, line }) = row else {
            self.reject(line.text, "a quote is never closed; close it, or remove it");
            return Ok(line.end);
        };
        // A row that stops short has an empty answer.
        if self.settings.answers && fields.len() < columns.header.len() {
            fields.resize(columns.header.len(), String::new());
        }
        // Files joined end to end repeat their header.
        if fields != columns.header {
            let board = board_text(&fields, &columns.board);
            let goals = columns.goals_in(&fields);
            let mismatch = self.mismatch(&columns.event_fields(&fields));
            let others =
                if self.settings.keep_columns { columns.others(fields) } else { Vec::new() };
            match mismatch {
                Some(why) => self.refuse(&board, why, others),
                None => self.accept(&board, &goals, others),
            }
        }
        Ok(line.end)
    }

    /// Whether a line that begins as a comment does is a row, whose first cell is such as `# 1`.
    fn is_row(&self, fields: &[String], columns: &Columns) -> bool {
        let board = board_text(fields, &columns.board);
        let is_whole = fields.len() >= columns.header.len().max(columns.board.end).max(2);
        let is_prose =
            fields[0].contains("# ") && (columns.board.contains(&0) || self.is_wordy(&board));
        self.is_board(&board) || is_whole && !is_prose
    }
}
