//! Reads a sheet of an `.xlsx`, `.xls` or `.ods` workbook as text, with tabs between its cells.

#[cfg(feature = "workbooks")]
mod book;
#[cfg(feature = "workbooks")]
mod cells;
#[cfg(feature = "workbooks")]
mod open_document;

#[cfg(feature = "workbooks")]
pub(super) use book::read;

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
pub(super) fn read(_: impl std::io::Read, _: Option<&str>) -> Result<Sheet, crate::Error> {
    Err(crate::Error::input(
        "this is a workbook, and permtable was built without its feature `workbooks`",
    ))
}
