//! How boards, moves and JSON are written, whatever the command.

use std::borrow::Cow;
use std::io::{self, Write};
use std::sync::LazyLock;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use permtable::text::{is_printable, is_unprintable, printable};
use permtable::{Notation, Puzzle};
use serde_json::Value;

use crate::style::{WRITING, is_coloured};

// Every command has text and JSON. Some have CSV or SVG as well, and one has Kaggle's submissions.
#[derive(Args)]
pub struct Format<const CSV: bool = false, const SVG: bool = false, const KAGGLE: bool = false> {
    /// How to print the result
    #[arg(long = "format", id = "format", value_name = "FORMAT", default_value = "text", display_order = 1, value_parser = formats(CSV, SVG, KAGGLE))]
    pub name: FormatName,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum FormatName {
    Text,
    Json,
    Csv,
    Svg,
    Submission,
}

fn formats(csv: bool, svg: bool, kaggle: bool) -> impl TypedValueParser<Value = FormatName> {
    let offered =
        [("text", true), ("json", true), ("csv", csv), ("svg", svg), ("submission", kaggle)]
            .into_iter()
            .filter(|format| format.1);
    PossibleValuesParser::new(offered.map(|format| format.0))
        .try_map(|name| FormatName::from_str(&name, false))
}

impl<const CSV: bool, const SVG: bool, const KAGGLE: bool> Format<CSV, SVG, KAGGLE> {
    pub fn is_json(&self) -> bool {
        self.name == FormatName::Json
    }

    pub fn is_svg(&self) -> bool {
        self.name == FormatName::Svg
    }

    /// Prints the object if JSON was asked for, and else the text.
    pub fn print(&self, out: &mut dyn Write, text: &str, object: Value) -> io::Result<()> {
        if self.is_json() { writeln!(out, "{object}") } else { writeln!(out, "{text}") }
    }
}

#[derive(Args)]
pub struct NotationChoice {
    /// Write and read sliding moves as U, D, L, R [default: the tile that slides]
    #[arg(long, value_enum, help_heading = WRITING)]
    notation: Option<NotationName>,
}

#[derive(Clone, Copy, ValueEnum)]
enum NotationName {
    /// The way the blank goes
    Blank,
    /// The way the tile goes
    Tile,
}

impl NotationChoice {
    pub fn for_puzzle(&self, puzzle: &Puzzle) -> anyhow::Result<Notation> {
        let Some(name) = self.notation else { return Ok(Notation::Name) };
        anyhow::ensure!(
            puzzle.slides(),
            "--notation is for sliding puzzles, and {} is not one",
            puzzle.name()
        );
        Ok(match name {
            NotationName::Blank => Notation::Blank,
            NotationName::Tile => Notation::Tile,
        })
    }
}

/// A spreadsheet keeps no more digits of a number.
const MOST_DIGITS: usize = 15;
pub const IN_MEMORY: &str = "a write to memory cannot fail";

/// Writes one row of CSV.
pub fn write_csv(
    out: &mut dyn Write,
    cells: impl IntoIterator<Item = impl AsRef<str>>,
) -> io::Result<()> {
    let mut row = Vec::new();
    for cell in cells {
        push_csv(cell.as_ref().as_bytes(), &mut row);
        row.push(b',');
    }
    row.pop();
    row.push(b'\n');
    out.write_all(&row)
}

/// Appends one cell of CSV, in quotes if it needs them.
#[inline]
pub fn push_csv(cell: &[u8], out: &mut Vec<u8>) {
    // Where a spreadsheet splits at semicolons, an unquoted one would start a new cell. It is
    // named as the mark of a comment only so that it is quoted.
    static DIALECT: LazyLock<csv_core::Writer> =
        LazyLock::new(|| csv_core::WriterBuilder::new().comment(Some(b';')).build());
    if !DIALECT.should_quote(cell) {
        return out.extend_from_slice(cell);
    }
    // The room is filled with quotes, so the first and the last are there already.
    let inside = out.len() + 1;
    out.resize(inside + 2 * cell.len() + 1, b'"');
    let (_, _, written) = csv_core::quote(cell, &mut out[inside..], b'"', b'"', true);
    out.truncate(inside + written + 1);
}

/// Appends a user's text as an [inert] cell of CSV.
#[inline]
pub fn push_inert_csv(text: &str, out: &mut Vec<u8>) {
    // Most cells are a few words or a short number, and one look shows that they can stay as they are.
    let begins_safely = match text.as_bytes().first() {
        Some(b'1'..=b'9') => text.len() <= MOST_DIGITS,
        first => first.is_none_or(u8::is_ascii_alphabetic),
    };
    let is_tame = |byte: u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b',' | b';');
    if begins_safely && text.bytes().all(is_tame) {
        out.extend_from_slice(text.as_bytes());
    } else {
        push_csv(inert(text).as_bytes(), out);
    }
}

/// Appends text as a string of JSON that cannot steer a terminal.
#[inline]
pub fn push_json(text: &str, out: &mut Vec<u8>) {
    match is_printable(text) {
        true => serde_json::to_writer(out, text),
        false => serde_json::to_writer(Escaping(out), text),
    }
    .expect(IN_MEMORY);
}

/// A cell that a spreadsheet will neither run as a formula nor rob of digits.
pub fn inert(text: &str) -> Cow<'_, str> {
    if is_at_risk(text) { format!("'{}", printable(text)).into() } else { printable(text) }
}

fn is_at_risk(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let is_number = unsigned.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
        && unsigned.parse::<f64>().is_ok();
    if is_number {
        let digits = unsigned.trim_start_matches(['0', '.']).bytes().filter(u8::is_ascii_digit);
        let has_leading_zero = matches!(unsigned.as_bytes(), [b'0', b'0'..=b'9', ..]);
        return digits.count() > MOST_DIGITS || has_leading_zero;
    }
    let is_formula =
        |text: &str| text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    is_formula(text) || text.split(';').skip(1).any(|part| is_formula(part.trim_start_matches('"')))
}

/// Spells out whatever could steer a terminal, in text and in JSON alike. Names come from users'
/// files, and this is the one place that they all pass.
pub struct Escaping<W>(pub W);

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(text) = str::from_utf8(bytes).ok().filter(|text| !is_printable(text)) else {
            return self.0.write_all(bytes).map(|()| bytes.len());
        };
        // A net's colours are our own: no name may hold the escape that begins them.
        let is_a_net = text.contains("\x1b[38;5;16;48;5;") && is_coloured();
        let needs_escape =
            |c: char| is_unprintable(c) && c != '\n' && c != '\t' && !(is_a_net && c == '\x1b');
        if !text.contains(needs_escape) {
            return self.0.write_all(bytes).map(|()| bytes.len());
        }
        let escaped = |c: char| {
            if needs_escape(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() }
        };
        self.0
            .write_all(text.chars().map(escaped).collect::<String>().as_bytes())
            .map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
