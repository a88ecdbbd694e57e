//! The text that has been read but not yet parsed.

use super::shapes::{is_empty, without_comment};

/// Why the parser took nothing.
pub enum Stop {
    NeedMore,
    /// The input cannot be read without a guess.
    Ambiguous {
        message: String,
        needs_column: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Unread<'a> {
    pub text: &'a str,
    /// No more text is coming, or none worth waiting for.
    pub is_all: bool,
    /// The most that a line, a CSV row or a JSON object may have.
    pub most_bytes: usize,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Without its line end.
    pub text: &'a str,
    pub start: usize,
    /// Where the next line starts.
    pub end: usize,
}

impl<'a> Unread<'a> {
    /// The line that starts at `start`. `None` if there is none, or if it is too long.
    pub fn line_at(self, start: usize) -> Result<Option<Line<'a>>, Stop> {
        let rest = &self.text[start..];
        let searched = &rest.as_bytes()[..rest.len().min(self.most_bytes + 1)];
        match memchr::memchr(b'\n', searched) {
            Some(length) => {
                Ok(Some(Line { text: &rest[..length], start, end: start + length + 1 }))
            }
            None if rest.len() > self.most_bytes => Ok(None),
            None if !self.is_all => Err(Stop::NeedMore),
            None => {
                Ok((!rest.is_empty()).then_some(Line { text: rest, start, end: self.text.len() }))
            }
        }
    }

    /// The next line that says anything, without its comment, if it comes soon. Of one that is too
    /// long, the start.
    pub fn content_after(self, mut line: Line<'a>) -> Result<Option<&'a str>, Stop> {
        for _ in 0..3 {
            let Some(next) = self.line_at(line.end)? else {
                return Ok(Some(Self { text: &self.text[line.end..], ..self }.within_limit())
                    .filter(|text| !text.is_empty()));
            };
            if !is_empty(without_comment(next.text)) {
                return Ok(Some(without_comment(next.text)));
            }
            line = next;
        }
        Ok(None)
    }

    /// As much of the text as one value may have.
    pub fn within_limit(self) -> &'a str {
        &self.text[..self.text.floor_char_boundary(self.most_bytes)]
    }

    /// Asks for more text, unless none is coming or there is already more than a value may have.
    pub fn wait_for_more(self) -> Result<(), Stop> {
        if self.is_all || self.text.len() > self.most_bytes { Ok(()) } else { Err(Stop::NeedMore) }
    }
}
