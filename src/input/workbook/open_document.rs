//! What calamine does not tell of an `.ods` file: which cells are merged, and how far its sheets
//! reach. calamine makes room for every cell of them, the empty ones too, as it opens the file.

use std::io::{BufReader, Cursor};

use calamine::Dimensions;
use quick_xml::events::{BytesStart, Event};

use super::cells::reference;
use crate::error::Error;

/// Each takes 32 bytes.
const MOST_CELLS: u64 = 10_000_000;

#[derive(Default)]
pub(super) struct Layout {
    pub merged: Vec<Dimensions>,
    /// The last row and the last column that have a value.
    corner: (u32, u32),
}

/// That of each sheet, in order. There are none for any other kind of file, whose faults calamine tells.
pub(super) fn layouts(file: &[u8]) -> Result<Vec<Layout>, Error> {
    let layouts = read(file).unwrap_or_default();
    let cells =
        |(row, column): (u32, u32)| (u64::from(row) + 1).saturating_mul(u64::from(column) + 1);
    match layouts.iter().find(|layout| cells(layout.corner) > MOST_CELLS) {
        Some(layout) => Err(Error::input(format!(
            "a sheet reaches to cell {}, which is too far for an .ods file; delete the stray cells, or save it as .xlsx or CSV",
            reference(layout.corner)
        ))),
        None => Ok(layouts),
    }
}

fn read(file: &[u8]) -> Option<Vec<Layout>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(file)).ok()?;
    let mut xml =
        quick_xml::Reader::from_reader(BufReader::new(archive.by_name("content.xml").ok()?));
    let mut layouts: Vec<Layout> = Vec::new();
    // The rows that the present element of a row stands for, and the next column.
    let (mut rows, mut column) = (0..0u32, 0u32);
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        let element = match xml.read_event_into(&mut buffer).ok()? {
            Event::Start(element) | Event::Empty(element) => element,
            Event::Eof => return Some(layouts),
            _ => continue,
        };
        let count = |name: &str| {
            attribute(&element, name).and_then(|n| n.parse().ok()).unwrap_or(1u32).max(1)
        };
        match element.name().0 {
            "table:table" => {
                layouts.push(Layout::default());
                rows = 0..0;
            }
            "table:table-row" => {
                rows = rows.end..rows.end.saturating_add(count("table:number-rows-repeated"));
                column = 0;
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let (layout, start) = (layouts.last_mut()?, (rows.start, column));
                column = column.saturating_add(count("table:number-columns-repeated"));
                if attribute(&element, "office:value-type").is_some() {
                    layout.corner = (rows.end.saturating_sub(1), layout.corner.1.max(column - 1));
                }
                let bottom = start.0.saturating_add(count("table:number-rows-spanned") - 1);
                layout
                    .merged
                    .extend((bottom > start.0).then(|| Dimensions::new(start, (bottom, start.1))));
            }
            _ => {}
        }
    }
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    Some(element.try_get_attribute(name).ok()??.value.into_owned())
}
