//! Turns a file's bytes into pieces of text with `\n` line ends.

use std::io::{self, Read};

use super::{timers, workbook};
use crate::encoding::{transcoded, undecodable, with_line_feeds};
use crate::error::Error;

const PIECE_BYTES: usize = 1 << 16;

/// How some files that are not text begin, what they are, and what to do.
const SIGNATURES: [(&[u8], &str, &str); 5] = [
    (b"%PDF", "a PDF", "copy the boards into a text file"),
    (b"{\\rtf", "rich text (RTF)", "save it as plain text"),
    (b"\x1f\x8b", "compressed with gzip", "unpack it, or pipe it in through zcat"),
    (b"PERMTAB\n", "a table", "give a file of boards here"),
    (b"\x89PNG", "a picture", "type the boards into a text file"),
];

/// What is known of a file, from as much of it as has been read.
#[derive(Clone, Default)]
pub(super) struct Origin {
    /// Whether it is a workbook, or is encoded as spreadsheets encode their CSV.
    pub is_a_spreadsheets: bool,
    /// Whether its encoding is settled. Until then it has been ASCII.
    pub is_settled: bool,
    pub note: Option<String>,
}

pub(super) struct Piece {
    /// Empty only at the end of the file.
    pub text: String,
    pub origin: Origin,
}

pub(super) struct Decoder {
    bytes: Box<dyn Read + Send>,
    /// Whether a read may wait for a whole piece. From a pipe, each line is wanted as it comes.
    is_stored: bool,
    /// The sheet that is wanted, if it is a workbook.
    sheet: Option<String>,
    origin: Origin,
    is_at_start: bool,
    lines_done: u64,
    after_return: bool,
    /// It is given once the sound lines before it have been.
    fault: Option<String>,
}

impl Decoder {
    pub fn new(bytes: impl Read + Send + 'static, is_stored: bool, sheet: Option<String>) -> Self {
        Self {
            bytes: Box::new(bytes),
            is_stored,
            sheet,
            origin: Origin::default(),
            is_at_start: true,
            lines_done: 0,
            after_return: false,
            fault: None,
        }
    }

    pub fn next_piece(&mut self) -> Result<Piece, Error> {
        loop {
            if let Some(fault) = &self.fault {
                return Err(Error::input(fault));
            }
            let bytes = self.utf_8()?;
            let is_end = bytes.is_empty();
            let text = String::from_utf8(bytes)
                .expect("it is ASCII, or whole characters from the decoder");
            let text = self.with_plain_line_ends(text);
            let text = self.sound_lines(text);
            if is_end || !text.is_empty() {
                return Ok(Piece { text, origin: self.origin.clone() });
            }
        }
    }

    /// ASCII is the same in every encoding, so the choice waits for the first byte that is not.
    fn utf_8(&mut self) -> Result<Vec<u8>, Error> {
        let bytes = self.read(self.is_stored && !self.origin.is_settled)?;
        if std::mem::take(&mut self.is_at_start) {
            if let Some((_, what, remedy)) =
                SIGNATURES.iter().find(|(start, ..)| bytes.starts_with(start))
            {
                return Err(Error::input(format!(
                    "this is {what}, not a list of boards; {remedy}"
                )));
            } else if timers::begins_an_export(&bytes) {
                let rows = timers::export_as_csv(io::Cursor::new(bytes).chain(&mut self.bytes))?;
                self.origin.is_settled = true;
                self.bytes =
                    Box::new(transcoded(Vec::from("\u{feff}"), false, io::Cursor::new(rows)).0);
                return self.read(false);
            } else if workbook::begins_one(&bytes) {
                let sheet = workbook::read(
                    io::Cursor::new(bytes).chain(&mut self.bytes),
                    self.sheet.as_deref(),
                )?;
                self.origin =
                    Origin { is_a_spreadsheets: true, is_settled: true, note: sheet.note };
                self.bytes = Box::new(
                    transcoded(Vec::from("\u{feff}"), false, io::Cursor::new(sheet.text)).0,
                );
                return self.read(false);
            }
        }
        if self.origin.is_settled || bytes.is_ascii() {
            return Ok(bytes);
        }
        let is_all = self.is_stored && bytes.len() < PIECE_BYTES;
        let (text, was_plain) =
            transcoded(bytes, is_all, std::mem::replace(&mut self.bytes, Box::new(io::empty())));
        self.bytes = Box::new(text);
        self.origin = Origin { is_a_spreadsheets: !was_plain, is_settled: true, note: None };
        self.read(false)
    }

    fn read(&mut self, fills_the_piece: bool) -> Result<Vec<u8>, Error> {
        let mut bytes = vec![0; PIECE_BYTES];
        let mut filled = 0;
        loop {
            match self.bytes.read(&mut bytes[filled..]) {
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
                Err(cause) => return Err(Error::Io { action: "read".to_owned(), cause }),
                Ok(count) if count > 0 && fills_the_piece => filled += count,
                Ok(count) => {
                    bytes.truncate(filled + count);
                    return Ok(bytes);
                }
            }
        }
    }

    fn with_plain_line_ends(&mut self, mut text: String) -> String {
        if std::mem::replace(&mut self.after_return, text.ends_with('\r')) && text.starts_with('\n')
        {
            text.remove(0);
        }
        with_line_feeds(text)
    }

    /// The text before the first line that is not text, whose fault is kept for the next call.
    fn sound_lines(&mut self, mut text: String) -> String {
        let lines_in = |text: &str| memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64;
        let zero = memchr::memchr(0, text.as_bytes());
        let mark = self.origin.is_settled.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten();
        if let Some(at) = zero.into_iter().chain(mark).min() {
            let line = self.lines_done + lines_in(&text[..at]) + 1;
            self.fault = Some(match zero {
                Some(_) => format!(
                    "line {line}: this is a binary file, or UTF-16 with no byte-order mark; save it as UTF-8"
                ),
                None => undecodable(line),
            });
            text.truncate(text[..at].rfind('\n').map_or(0, |end| end + 1));
        }
        self.lines_done += lines_in(&text);
        text
    }
}
