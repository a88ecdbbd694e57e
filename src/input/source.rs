//! A file or a pipe, as text that arrives a piece at a time.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::decoder::{Decoder, Origin, Piece};
use crate::error::Error;
use crate::notation::file_and_part;

enum Feed {
    /// Never keeps a reader waiting.
    Stored(Decoder),
    /// Read by a thread of its own, so that it can be asked whether anything has come.
    Live(Receiver<Result<Piece, Error>>),
}

/// A file, a workbook, a pipe or some bytes, in any usual encoding.
pub struct Source {
    name: String,
    feed: Feed,
    is_terminal: bool,
    origin: Origin,
    text: String,
    /// The bytes of `text` that are done with, and those of the whole source.
    consumed: usize,
    position: u64,
    has_ended: bool,
    /// What reading ahead ran into. It is given when more text is next needed.
    failure: Option<Error>,
}

impl Source {
    /// A file, or standard input for `-`. `marks.xlsx#Week 2` is one sheet of a workbook.
    pub fn open(path: &Path) -> Result<Self, Error> {
        if path == Path::new("-") {
            let source = Self::new("standard input".to_owned(), live(io::stdin())?);
            return Ok(Self { is_terminal: io::stdin().is_terminal(), ..source });
        }
        let name = path.display().to_string();
        let (path, sheet) = file_and_part(path);
        let file = File::open(path).map_err(Error::io("read", path))?;
        let feed = if path.is_file() {
            Feed::Stored(Decoder::new(file, true, sheet.map(String::from)))
        } else {
            live(file)?
        };
        Ok(Self::new(name, feed))
    }

    /// Bytes that never keep a reader waiting. The name is for messages.
    pub fn stored(name: impl Into<String>, bytes: impl Read + Send + 'static) -> Self {
        Self::new(name.into(), Feed::Stored(Decoder::new(bytes, true, None)))
    }

    fn new(name: String, feed: Feed) -> Self {
        Self {
            name,
            feed,
            is_terminal: false,
            origin: Origin::default(),
            text: String::new(),
            consumed: 0,
            position: 0,
            has_ended: false,
            failure: None,
        }
    }

    /// Whether it is a spreadsheet's own file: a workbook, or text that is not plain UTF-8. It reads
    /// as far as it must to tell.
    pub fn is_a_spreadsheets(mut self) -> Result<bool, Error> {
        while !self.origin.is_settled && !self.has_ended {
            self.consume(self.text().len());
            self.fill(None)?;
        }
        Ok(self.origin.is_a_spreadsheets)
    }

    pub(super) fn origin(&self) -> &Origin {
        &self.origin
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    pub(super) fn has_ended(&self) -> bool {
        self.has_ended
    }

    pub(super) fn text(&self) -> &str {
        &self.text[self.consumed..]
    }

    pub(super) fn consume(&mut self, bytes: usize) {
        self.consumed += bytes;
        self.position += bytes as u64;
    }

    pub(super) fn position(&self) -> u64 {
        self.position
    }

    /// Reads until the text has so many bytes, if that takes no waiting.
    pub(super) fn read_ahead(&mut self, bytes: usize) {
        while self.text().len() < bytes && !self.has_ended {
            match self.fill(Some(Duration::ZERO)) {
                Ok(true) => {}
                stopped => return self.failure = stopped.err(),
            }
        }
    }

    /// Reads all the rest, for a file that is taken whole.
    pub(super) fn fill_to_the_end(&mut self) -> Result<(), Error> {
        while !self.has_ended {
            self.fill(None)?;
        }
        Ok(())
    }

    /// Reads some more, or finds the end. Gives `false` if neither happened within `patience`.
    pub(super) fn fill(&mut self, patience: Option<Duration>) -> Result<bool, Error> {
        self.failure.take().map_or(Ok(()), Err)?;
        let piece = match &mut self.feed {
            Feed::Stored(decoder) => decoder.next_piece(),
            Feed::Live(pieces) => match pieces.recv_timeout(patience.unwrap_or(Duration::MAX)) {
                Ok(piece) => piece,
                Err(RecvTimeoutError::Timeout) => return Ok(false),
                Err(RecvTimeoutError::Disconnected) => {
                    Ok(Piece { text: String::new(), origin: self.origin.clone() })
                }
            },
        };
        let Piece { text, origin } = piece.map_err(|error| error.in_input(&self.name))?;
        self.has_ended = text.is_empty();
        self.origin = origin;
        self.text.drain(..std::mem::take(&mut self.consumed));
        self.text += &text;
        Ok(true)
    }
}

fn live(reader: impl Read + Send + 'static) -> Result<Feed, Error> {
    let (sender, receiver) = mpsc::sync_channel(4);
    let mut decoder = Decoder::new(reader, false, None);
    let pump = move || {
        loop {
            let piece = decoder.next_piece();
            let is_last = !piece.as_ref().is_ok_and(|piece| !piece.text.is_empty());
            if sender.send(piece).is_err() || is_last {
                return;
            }
        }
    };
    std::thread::Builder::new()
        .spawn(pump)
        .map_err(|cause| Error::Io { action: "start a thread".to_owned(), cause })?;
    Ok(Feed::Live(receiver))
}
