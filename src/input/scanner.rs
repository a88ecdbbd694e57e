//! Finds where a bracketed or quoted value ends.

/// Finds the end of an element, in text that may come in pieces.
pub(super) struct Scanner {
    depth: usize,
    most_depth: usize,
    /// The quote that ends the string at hand.
    quote: Option<u8>,
    is_escaped: bool,
    /// Whether a value may start here. Elsewhere an apostrophe is no quote.
    is_at_start: bool,
}

impl Scanner {
    pub fn new(most_depth: usize) -> Self {
        Self { depth: 0, most_depth, quote: None, is_escaped: false, is_at_start: true }
    }

    /// Where the element ends: after its closing bracket or quote or, if it is bare, before a comma,
    /// a closing bracket or a line end. `None` if it does not end here, or is too deep.
    pub fn end(&mut self, text: &str) -> Option<usize> {
        for (at, byte) in text.bytes().enumerate() {
            match (byte, self.quote) {
                // No string holds a line end, so a missing quote spoils one line only.
                (b'\n', _) if self.depth == 0 => return Some(at),
                (b'\n', _) => (self.quote, self.is_escaped) = (None, false),
                _ if self.is_escaped => self.is_escaped = false,
                (b'\\', Some(_)) => self.is_escaped = true,
                (_, Some(quote)) if byte == quote && self.depth == 0 => return Some(at + 1),
                (_, Some(quote)) => self.quote = Some(quote).filter(|&quote| quote != byte),
                (b'"', None) => self.quote = Some(byte),
                (b'\'', None) if self.is_at_start => self.quote = Some(byte),
                (b'[' | b'{' | b'(', None) if self.depth == self.most_depth => return None,
                (b'[' | b'{' | b'(', None) => self.depth += 1,
                (b']' | b'}' | b')' | b',', None) if self.depth == 0 => return Some(at),
                (b']' | b'}' | b')', None) if self.depth == 1 => return Some(at + 1),
                (b']' | b'}' | b')', None) => self.depth -= 1,
                _ => {}
            }
            self.is_at_start =
                b"[{(,:".contains(&byte) || self.is_at_start && byte.is_ascii_whitespace();
        }
        None
    }
}
