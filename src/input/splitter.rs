//! Cuts a row of CSV into its fields. The parser asks row by row, since it must first find out
//! whether a file is CSV at all, and with which delimiter.

use std::io::{Cursor, SeekFrom};

use super::window::{Line, MAX_BYTES, Stop, Window};

/// The most lines that a row's quoted fields may span.
const MAX_ROW_LINES: usize = 100;

/// Keeps a reader for each delimiter, since they are costly to make.
#[derive(Default)]
pub struct Splitter {
    readers: Vec<(u8, csv::Reader<Cursor<Vec<u8>>>)>,
}

pub struct Row<'a> {
    pub fields: Vec<String>,
    /// All of its lines, as one.
    pub line: Line<'a>,
}

impl Splitter {
    /// The fields of one row. A quote that is left open takes the rest of the text.
    pub fn fields(&mut self, text: &str, delimiter: u8) -> Vec<String> {
        let known = self.readers.iter().position(|(known, _)| *known == delimiter);
        let at = known.unwrap_or_else(|| {
            let mut builder = csv::ReaderBuilder::new();
            builder.delimiter(delimiter).has_headers(false).flexible(true);
            self.readers.push((delimiter, builder.from_reader(Cursor::default())));
            self.readers.len() - 1
        });
        let reader = &mut self.readers[at].1;
        text.as_bytes().clone_into(reader.get_mut().get_mut());
        let mut record = csv::StringRecord::new();
        reader
            .seek_raw(SeekFrom::Start(0), csv::Position::new())
            .and_then(|()| reader.read_record(&mut record))
            .expect("text in memory can be read");
        record.iter().map(String::from).collect()
    }

    /// The row that begins with `first`, and any lines that its quoted fields go on to. `None` if a
    /// quote is never closed.
    pub fn row_at<'a>(
        &mut self,
        window: Window<'a>,
        first: Line<'a>,
        delimiter: u8,
    ) -> Result<Option<Row<'a>>, Stop> {
        let mut line = first;
        for _ in 0..MAX_ROW_LINES {
            let text = &window.text[first.start..line.start + line.text.len()];
            // Only inside quotes does the line end become part of the last field.
            let fields = self.fields(&format!("{text}\n"), delimiter);
            let is_open = fields.last().is_some_and(|last| last.ends_with('\n'))
                && self.fields(text, delimiter) != fields;
            if !is_open {
                // A stray quote would be closed by the next row's, and swallow that row.
                let is_sound = |field: &String| {
                    !field.contains('\n')
                        || text.contains(&format!("\"{}\"", field.replace('"', "\"\"")))
                };
                let line = Line { text, start: first.start, end: line.end };
                return Ok(fields.iter().all(is_sound).then_some(Row { fields, line }));
            }
            match window.line_at(line.end)?.filter(|next| next.end - first.start <= MAX_BYTES) {
                Some(next) => line = next,
                None => break,
            }
        }
        Ok(None)
    }
}
