//! Text in rows and fields, as spreadsheets save it. No such file says which delimiter it has, so
//! each reader asks here for the ways to cut it, and takes one that shows what it looks for.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::HashMap;

use csv::StringRecord;
use csv_core::ReadRecordResult;

/// A comma is late in the list, since a board or a number may have commas of its own.
pub(crate) const DELIMITERS: [u8; 4] = *b"\t;,|";
/// A header must come within this many lines of the top.
pub(crate) const MAX_HEADER_LINE: u64 = 50;

/// Cuts rows into fields, in room that serves for one row after another.
pub(crate) struct Splitter {
    reader: csv_core::Reader,
    bytes: Vec<u8>,
    /// Where each field starts in `bytes`, and where the last one ends.
    bounds: Vec<usize>,
}

pub(crate) struct Split<'a> {
    text: &'a str,
    bounds: &'a [usize],
    /// Whether a line end outside quotes ended the row.
    pub is_ended: bool,
}

impl Splitter {
    pub fn new(delimiter: u8) -> Self {
        let reader = csv_core::ReaderBuilder::new().delimiter(delimiter).build();
        Self { reader, bytes: Vec::new(), bounds: Vec::new() }
    }

    /// The first row of the text. A quote that is left open takes all the rest.
    pub fn split(&mut self, text: &str) -> Split<'_> {
        let Self { reader, bytes, bounds } = self;
        if bytes.len() <= text.len() {
            bytes.resize(text.len() + 1, 0);
            bounds.resize(text.len() + 3, 0);
        }
        reader.reset();
        let (result, _, _, mut fields) =
            reader.read_record(text.as_bytes(), bytes, &mut bounds[1..]);
        let is_ended = result == ReadRecordResult::Record;
        if !is_ended {
            // No input at all stands for its end, which closes the last field.
            fields += reader.read_record(&[], &mut [0], &mut bounds[1 + fields..]).3;
        }
        let text =
            str::from_utf8(&bytes[..bounds[fields]]).expect("only whole characters are left out");
        Split { text, bounds: &bounds[..=fields], is_ended }
    }
}

impl<'a> Split<'a> {
    #[inline]
    pub fn fields(&self) -> impl ExactSizeIterator<Item = &'a str> + use<'a> {
        let text = self.text;
        self.bounds.windows(2).map(move |field| &text[field[0]..field[1]])
    }
}

/// The fields of [one row](Splitter::split).
pub(crate) fn fields(text: &str, delimiter: u8) -> Vec<String> {
    thread_local! {
        /// A splitter is costly to make, and a large sheet is cut a row at a time.
        static SPLITTERS: RefCell<HashMap<u8, Splitter>> = RefCell::default();
    }
    SPLITTERS.with_borrow_mut(|splitters| {
        let splitter = splitters.entry(delimiter).or_insert_with(|| Splitter::new(delimiter));
        splitter.split(text).fields().map(String::from).collect()
    })
}

/// Each delimiter that cuts a row into two filled fields or more, and those fields.
pub(crate) fn splittings(row: &str) -> impl Iterator<Item = (u8, Vec<String>)> {
    let present = DELIMITERS.into_iter().filter(|byte| row.as_bytes().contains(byte));
    present
        .map(|delimiter| (delimiter, fields(row, delimiter)))
        .filter(|(_, fields)| fields.iter().filter(|field| !field.trim().is_empty()).count() > 1)
}

/// The first row that `is_header` accepts under any delimiter, with its names trimmed; and the rows
/// below it that are not empty. Of two delimiters that show the same row, the one that gives more
/// fields is taken.
pub(crate) fn sheet(
    text: &str,
    is_header: impl Fn(&[String]) -> bool,
) -> Option<(Vec<String>, impl Iterator<Item = StringRecord>)> {
    let from_its_header = |delimiter: u8| {
        let mut dialect = csv::ReaderBuilder::new();
        dialect.delimiter(delimiter).has_headers(false).flexible(true);
        let rows = dialect.from_reader(text.as_bytes()).into_records().flatten();
        let mut rows = rows.filter(|row| row.iter().any(|cell| !cell.trim().is_empty()));
        let names = |row: StringRecord| Vec::from_iter(row.iter().map(|name| name.trim().into()));
        let mut top = rows.by_ref().take(MAX_HEADER_LINE as usize).map(names).enumerate();
        let (above, header) = top.find(|(_, names)| is_header(names))?;
        Some((above, header, rows))
    };
    let sheets = DELIMITERS.into_iter().filter_map(from_its_header);
    let (_, header, rows) =
        sheets.min_by_key(|(above, names, _)| (*above, Reverse(names.len())))?;
    Some((header, rows))
}
