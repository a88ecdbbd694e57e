//! What stands around a board: a title, a name, a row number, a count of the boards.
//!
//! None may swallow a board with a slip in it, so each needs evidence from the lines beside it.

use super::parser::Parser;
use super::shapes::{names_a_goal, names_a_start, without_comment};
use super::window::{Line, Stop, Window};
use crate::puzzle::Puzzle;
use crate::text::is_digits;

const LONGEST_LABEL: usize = 100;

impl Parser<'_> {
    /// A first line with the number of boards. Whether that is true is checked at the end.
    pub(super) fn count_line(&mut self, window: Window, line: Line) -> Result<Option<usize>, Stop> {
        let number = without_comment(line.text);
        let is_short =
            2 * number.len() <= self.settings.puzzle().map_or(0, Puzzle::cells) && number.len() < 8;
        let is_first = self.delivered == 0 && self.announced.is_none() && !self.has_board;
        let may_count = is_first && is_short && is_digits(number);
        if !may_count
            || !window
                .content_after(line)?
                .is_some_and(|next| self.begins_board(next) || self.is_size(next))
        {
            return Ok(None);
        }
        self.announced = number.parse().ok().map(|boards| (self.line, boards));
        Ok(Some(line.end))
    }

    /// Words above a grid or a list; or above any board, if they end in a colon or give its role.
    pub(super) fn label_above(
        &mut self,
        window: Window,
        line: Line,
    ) -> Result<Option<usize>, Stop> {
        let words = without_comment(line.text);
        let has_few_digits = 2 * words.matches(|c: char| c.is_ascii_digit()).count()
            <= self.settings.puzzle().map_or(0, Puzzle::cells).max(8);
        if !(self.is_wordy(words)
            && has_few_digits
            && words.len() <= LONGEST_LABEL
            && self.label.is_none())
        {
            return Ok(None);
        }
        let Some(next) = window.content_after(line)? else { return Ok(None) };
        let is_marked = words.ends_with(':') || names_a_goal(words) || names_a_start(words);
        if self.opens_list(next) {
            return Ok(Some(line.end));
        } else if !(self.begins_grid(next)
            || self.is_size(next)
            || next.starts_with('[')
            || is_marked && (self.begins_board(next) || next.starts_with(['{', '('])))
        {
            return Ok(None);
        }
        self.label = Some(words.trim_end_matches([':', ' ']).to_owned());
        Ok(Some(line.end))
    }

    /// A name and a colon, or a row number, before a board.
    pub(super) fn labelled_board(
        &mut self,
        window: Window,
        line: Line,
    ) -> Result<Option<usize>, Stop> {
        let content = without_comment(line.text);
        // No scramble has a colon outside brackets, so even `T` or `Ub` before one is a name.
        let is_short_name = |name: &str| {
            self.settings.scrambles.is_some()
                && name.trim().starts_with(char::is_alphabetic)
                && !name.trim().contains([' ', '[', ','])
        };
        let named = content.split_once(':').filter(|(name, _)| {
            name.len() <= LONGEST_LABEL && (self.is_wordy(name) || is_short_name(name))
        });
        let (label, board) = match (named, numbered(content)) {
            (Some((name, board)), _)
                if self.is_board(board) || names_a_goal(name) && !board.trim().is_empty() =>
            {
                (name.trim().to_owned(), board)
            }
            (_, Some((number, board, is_set_off))) if self.is_board(board) => {
                // Without a mark, the number could be a tile too many, unless the rows count up.
                let counts_on =
                    is_set_off || self.row_number.is_some_and(|last| last + 1 == number);
                let is_next = |next: &str| {
                    numbered(next).is_some_and(|(later, board, _)| {
                        later == number + 1 && self.is_board(board)
                    })
                };
                if !counts_on && !window.content_after(line)?.is_some_and(is_next) {
                    return Ok(None);
                }
                self.row_number = Some(number);
                (number.to_string(), board)
            }
            // A numbered row with a slip still counts.
            (_, numbered) => {
                self.row_number = self.row_number.map(|last| {
                    numbered
                        .map_or(last, |(number, ..)| if number == last + 1 { number } else { last })
                });
                return Ok(None);
            }
        };
        let may_have_goal = !is_digits(&label);
        self.label = Some(label);
        self.accept(board, &[], Vec::new());
        if !may_have_goal && !self.settings.pairs {
            self.release_held();
        }
        Ok(Some(line.end))
    }

    /// In `goal = […]` or `start([…]).`, the name gives the board's role.
    pub(super) fn label_from_code(&mut self, code: &str) {
        let name = code
            .split_once(['=', '('])
            .map_or("", |(name, _)| name.split('[').next().unwrap_or(name).trim());
        if names_a_goal(name) || names_a_start(name) {
            self.label = Some(name.to_owned());
        }
    }

    fn begins_board(&self, line: &str) -> bool {
        self.is_board(line) || self.row_width(line).is_some()
    }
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
