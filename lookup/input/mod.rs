//! Finds the boards in a file, whatever its form. `docs/input.md` gives the rules.
//!
//! The parser is a function of the text read so far: it looks ahead freely, and either takes some
//! text or asks for more. So memory is bounded, and a pipe is answered as its lines arrive.

mod brackets;
mod cell;
mod columns;
mod decode;
mod header;
mod lines;
mod source;
mod window;

use std::time::Duration;

use anyhow::Result;
use permtable::{Board, Puzzle};
use serde_json::Value;

use self::cell::Repairs;
use self::columns::{Columns, Splitter};
pub use self::source::Source;
use self::window::{Stop, Window};

const CHUNK_RECORDS: usize = 2048;
const CHUNK_BYTES: usize = 1 << 18;
const ECHO_CHARACTERS: usize = 200;
/// How long a silent pipe is given to go on with what may be a grid, or a title above a header.
const PATIENCE: Duration = Duration::from_secs(1);

/// One board of the input, or one thing that should have been a board.
#[derive(Debug)]
pub struct Record {
    /// Where it starts, counted from 1.
    pub line: u64,
    pub board: Result<Board, Box<Rejected>>,
    /// The other columns or keys, by name.
    pub columns: Vec<(String, Value)>,
}

#[derive(Debug)]
pub struct Rejected {
    pub text: String,
    pub cause: String,
}

#[derive(Clone, Copy)]
pub struct Settings<'a> {
    pub puzzle: &'a Puzzle,
    /// The column or key that holds the boards, if the user named it.
    pub column: Option<&'a str>,
    pub keep_columns: bool,
}

/// What the text at hand is part of.
enum Mode {
    /// Boards a line, grids, and bracketed values.
    Lines,
    /// The rows of a CSV or TSV table.
    Table(Columns),
    /// The elements of a bracketed list that opened on this line.
    List(u64),
}

struct Parser<'a> {
    settings: Settings<'a>,
    mode: Mode,
    /// The number of the line at the start of the window.
    line: u64,
    records: Vec<Record>,
    splitter: Splitter,
    repairs: Repairs,
    notes: Vec<String>,
    /// Until the first board, a header may still come.
    has_board: bool,
    /// Once a board has spanned lines, a pipe is given all the time it wants for the next.
    has_grid: bool,
    /// The rest of a line that was too long is being thrown away.
    skipping: bool,
}

pub struct Reader<'a> {
    source: Source,
    parser: Parser<'a>,
    finished: bool,
}

impl<'a> Reader<'a> {
    pub fn new(source: Source, settings: Settings<'a>) -> Self {
        let parser = Parser {
            settings,
            mode: Mode::Lines,
            line: 1,
            records: Vec::new(),
            splitter: Splitter::default(),
            repairs: Repairs::default(),
            notes: Vec::new(),
            has_board: false,
            has_grid: false,
            skipping: false,
        };
        Self { source, parser, finished: false }
    }

    /// Replaces `records` with the next few. It waits for input only while it has none, and leaves
    /// none only at the end. After an error they are those that came before it.
    pub fn next_chunk(&mut self, records: &mut Vec<Record>) -> Result<()> {
        records.clear();
        std::mem::swap(records, &mut self.parser.records);
        let read = self.read_chunk().inspect_err(|_| self.finished = true);
        std::mem::swap(records, &mut self.parser.records);
        read
    }

    /// What the user should know of how the input was read.
    pub fn notes(&self) -> Vec<String> {
        self.parser.notes.iter().cloned().chain(self.parser.repairs.note()).collect()
    }

    fn read_chunk(&mut self) -> Result<()> {
        let Self { source, parser, finished } = self;
        let (mut bytes, mut out_of_patience) = (0, false);
        while !*finished && parser.records.len() < CHUNK_RECORDS {
            if bytes > CHUNK_BYTES && !parser.records.is_empty() {
                break;
            }
            let text = source.text();
            if text.is_empty() && source.has_ended() {
                parser.finish();
                *finished = true;
                break;
            }
            let window = Window { text, is_all: source.has_ended() || out_of_patience };
            match parser.step(window) {
                Ok(taken) => {
                    source.consume(taken);
                    bytes += taken;
                    out_of_patience &= !source.text().is_empty();
                }
                Err(Stop::Fatal(message)) => anyhow::bail!("{}: {message}", source.name()),
                Err(Stop::NeedMore) if !parser.records.is_empty() => {
                    if !source.fill(Some(Duration::ZERO))? {
                        break;
                    }
                }
                Err(Stop::NeedMore) => {
                    let may_be_a_question = text.ends_with('\n')
                        && matches!(parser.mode, Mode::Lines)
                        && !parser.has_grid
                        && !source.is_terminal();
                    out_of_patience = !source.fill(may_be_a_question.then_some(PATIENCE))?;
                }
            }
        }
        Ok(())
    }
}

impl Parser<'_> {
    /// Reads what is at the start of the window, and gives the number of bytes taken.
    fn step(&mut self, window: Window) -> Result<usize, Stop> {
        if window.text.is_empty() {
            return Err(Stop::NeedMore);
        }
        let taken = match self.mode {
            _ if self.skipping => {
                let end = window.text.find('\n');
                self.skipping = end.is_none();
                end.map_or(window.text.len(), |end| end + 1)
            }
            Mode::Lines => match self.clean_lines(window.text) {
                0 => self.line_step(window)?,
                taken => return Ok(taken),
            },
            Mode::Table(_) => self.row_step(window)?,
            Mode::List(_) => self.element_step(window)?,
        };
        self.line += memchr::memchr_iter(b'\n', &window.text.as_bytes()[..taken]).count() as u64;
        Ok(taken)
    }

    fn finish(&mut self) {
        if let Mode::List(opened) = self.mode {
            self.reject(
                "",
                format!("the list from line {opened} is never closed; is the file cut short?"),
            );
        }
    }

    /// Records the board in `text`, or why there is none.
    fn accept(&mut self, text: &str, columns: Vec<(String, Value)>) {
        let board = match cell::read(self.settings.puzzle, text) {
            Ok((board, repairs)) => {
                self.has_board = true;
                self.repairs.record(self.line, repairs);
                Ok(board)
            }
            Err(error) => Err(rejected(text, error.to_string())),
        };
        let columns = if self.settings.keep_columns { columns } else { Vec::new() };
        self.records.push(Record { line: self.line, board, columns });
    }

    fn reject(&mut self, text: &str, cause: String) {
        let board = Err(rejected(text, cause));
        self.records.push(Record { line: self.line, board, columns: Vec::new() });
    }

    /// Rejects the line at the start of `text` without waiting for its end.
    fn reject_long_line(&mut self, text: &str) -> usize {
        self.reject(text, format!("longer than {} bytes, the limit for a line", window::MAX_BYTES));
        self.skipping = true;
        0
    }

    fn is_board(&self, text: &str) -> bool {
        cell::read(self.settings.puzzle, text).is_ok()
    }

    /// Whether a column or key with this name is the one that holds the boards.
    fn is_board_name(&self, name: &str) -> bool {
        let name = name.trim().to_lowercase();
        match self.settings.column {
            Some(column) => name == column.trim().to_lowercase(),
            None => name == "board" || name == "boards",
        }
    }
}

fn rejected(text: &str, cause: String) -> Box<Rejected> {
    let mut characters = text.trim().chars();
    let mut text: String = characters.by_ref().take(ECHO_CHARACTERS).collect();
    text.extend(characters.next().map(|_| '…'));
    Box::new(Rejected { text: text.replace('\n', " / "), cause })
}

/// A JSON value as a spreadsheet would hold it.
pub fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}
