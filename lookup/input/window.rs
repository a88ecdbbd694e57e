//! The text that has been read but not yet parsed.

/// The most that a line, a CSV row or a JSON object may have.
pub const MAX_BYTES: usize = 65_536;

/// Why the parser took nothing.
pub enum Stop {
    NeedMore,
    /// The input cannot be read without a guess.
    Fatal(String),
}

#[derive(Clone, Copy)]
pub struct Window<'a> {
    pub text: &'a str,
    /// No more text is coming, or none worth waiting for.
    pub is_all: bool,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Without its line end.
    pub text: &'a str,
    /// Where the next line starts.
    pub end: usize,
}

impl<'a> Window<'a> {
    /// The line that starts at `start`. `None` if there is none, or if it is too long.
    pub fn line_at(self, start: usize) -> Result<Option<Line<'a>>, Stop> {
        let rest = &self.text[start..];
        let searched = &rest.as_bytes()[..rest.len().min(MAX_BYTES + 1)];
        match memchr::memchr(b'\n', searched) {
            Some(length) => Ok(Some(Line { text: &rest[..length], end: start + length + 1 })),
            None if rest.len() > MAX_BYTES => Ok(None),
            None if !self.is_all => Err(Stop::NeedMore),
            None => Ok((!rest.is_empty()).then_some(Line { text: rest, end: self.text.len() })),
        }
    }

    /// As much of the text as one value may have.
    pub fn within_limit(self) -> &'a str {
        &self.text[..self.text.floor_char_boundary(MAX_BYTES)]
    }

    /// Asks for more text, unless none is coming or there is already more than a value may have.
    pub fn wait_for_more(self) -> Result<(), Stop> {
        if self.is_all || self.text.len() > MAX_BYTES { Ok(()) } else { Err(Stop::NeedMore) }
    }
}
