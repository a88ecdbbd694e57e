//! Text in rows and fields, as spreadsheets save it. No such file says which delimiter it has, so
//! each reader asks here for the ways to cut it, and takes one that shows what it looks for.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{Cursor, SeekFrom};

use csv::StringRecord;

/// A comma is late in the list, since a board or a number may have commas of its own.
pub(crate) const DELIMITERS: [u8; 4] = *b"\t;,|";
/// A header must come within this many lines of the top.
pub(crate) const MAX_HEADER_LINE: u64 = 50;

fn dialect(delimiter: u8) -> csv::ReaderBuilder {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    builder
}

/// The fields of one row. A quote that is left open takes the rest of the text.
pub(crate) fn fields(text: &str, delimiter: u8) -> Vec<String> {
    thread_local! {
        /// A reader is costly to make, and a large sheet is cut a row at a time.
        static READERS: RefCell<HashMap<u8, csv::Reader<Cursor<Vec<u8>>>>> = RefCell::default();
    }
    READERS.with_borrow_mut(|readers| {
        let new = || dialect(delimiter).from_reader(Cursor::default());
        let reader = readers.entry(delimiter).or_insert_with(new);
        text.as_bytes().clone_into(reader.get_mut().get_mut());
        let mut record = StringRecord::new();
        reader
            .seek_raw(SeekFrom::Start(0), csv::Position::new())
            .and_then(|()| reader.read_record(&mut record))
            .expect("text in memory can be read");
        record.iter().map(String::from).collect()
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
        let rows = dialect(delimiter).from_reader(text.as_bytes()).into_records().flatten();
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
