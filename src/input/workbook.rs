//! Reads a sheet of an `.xlsx`, `.xls` or `.ods` workbook as text, with tabs between its cells.

use std::io::Read;

use crate::error::Error;

pub(super) struct Sheet {
    pub text: Vec<u8>,
    /// Says which sheets were not read, if any that have cells.
    pub note: Option<String>,
}

/// Workbooks are zip files, or Microsoft's older compound files.
pub(super) fn begins_one(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

#[cfg(not(feature = "workbooks"))]
pub(super) fn read(_: impl Read, _: Option<&str>) -> Result<Sheet, Error> {
    Err(Error::input("this is a workbook, and permtable was built without its feature `workbooks`"))
}

/// The sheet of this name, or else the first that is shown and has any cells.
#[cfg(feature = "workbooks")]
pub(super) fn read(file: impl Read, wanted: Option<&str>) -> Result<Sheet, Error> {
    use calamine::{Reader, SheetVisible};

    use crate::text::{move_list, printable, quoted};

    const MAX_BYTES: u64 = 100 << 20;
    let mut bytes = Vec::new();
    file.take(MAX_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::Io { action: "read".to_owned(), cause })?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Error::input("a workbook may have at most 100 MiB; save the sheet as CSV"));
    }
    let unreadable = |error: calamine::Error| {
        Error::input(format!(
            "this is not a workbook that can be read ({}); if it has a password, take that off, or save the sheet as CSV",
            printable(&error.to_string())
        ))
    };
    let mut book = calamine::open_workbook_auto_from_rs(std::io::Cursor::new(&bytes[..]))
        .map_err(unreadable)?;
    let mut filled = Vec::new();
    for sheet in book.sheets_metadata().to_vec() {
        if wanted.map_or(sheet.visible == SheetVisible::Visible, |name| name == sheet.name) {
            let cells = book.worksheet_range(&sheet.name).map_err(unreadable)?;
            filled.extend((!cells.is_empty()).then_some((sheet.name, cells)));
        }
    }
    let [(name, cells), others @ ..] = &filled[..] else {
        let named = wanted.map_or(String::new(), |name| format!(" named {}", quoted(name)));
        return Err(Error::input(format!(
            "no sheet{named} has any cells; the sheets are {}",
            move_list(book.sheet_names())
        )));
    };
    let note = (!others.is_empty()).then(|| {
        let others = move_list(others.iter().map(|(name, _)| name));
        format!(
            "note: read the sheet {}; for one of {others}, add # and its name to the file's",
            quoted(name)
        )
    });
    Ok(Sheet { text: as_text(cells).expect("memory can be written to"), note })
}

#[cfg(feature = "workbooks")]
fn as_text(cells: &calamine::Range<calamine::Data>) -> std::io::Result<Vec<u8>> {
    let text_of = |cell: &calamine::Data| match cell {
        calamine::Data::DateTime(time) if time.is_datetime() => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
                .replace(" 00:00:00", "")
        }
        other => other.to_string(),
    };
    // The empty rows above keep each line's number that of its row.
    let empty_rows = vec![b'\n'; cells.start().map_or(0, |(row, _)| row as usize)];
    let mut writer = csv::WriterBuilder::new().delimiter(b'\t').from_writer(empty_rows);
    cells.rows().try_for_each(|row| writer.write_record(row.iter().map(text_of)))?;
    writer.into_inner().map_err(|error| error.into_error())
}
