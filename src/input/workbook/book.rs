//! Finds the sheet that is wanted, and reads its cells as the file has them.

use std::io::{Cursor, Read};

use calamine::{Data, DataRef, Dimensions, Reader, SheetVisible, Sheets};

use super::Sheet;
use super::cells::{Cells, reference};
use super::open_document::{self, Layout};
use crate::error::Error;
use crate::text::{move_list, printable, quoted};

const MAX_BYTES: u64 = 100 << 20;

struct Book<'a> {
    sheets: Sheets<Cursor<&'a [u8]>>,
    /// Those of an `.ods` file's sheets, which calamine does not give.
    layouts: Vec<Layout>,
}

/// The sheet of this name, or else the first that is shown and has any cells.
pub(in crate::input) fn read(file: impl Read, wanted: Option<&str>) -> Result<Sheet, Error> {
    let mut bytes = Vec::new();
    file.take(MAX_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::Io { action: "read".to_owned(), cause })?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Error::input("a workbook may have at most 100 MiB; save the sheet as CSV"));
    }
    let layouts = open_document::layouts(&bytes)?;
    let sheets =
        calamine::open_workbook_auto_from_rs(Cursor::new(&bytes[..])).map_err(unreadable)?;
    let mut book = Book { sheets, layouts };
    let mut filled = Vec::new();
    for sheet in book.sheets.sheets_metadata().to_vec() {
        let is_wanted =
            wanted.map_or(sheet.visible == SheetVisible::Visible, |name| name == sheet.name);
        if is_wanted && book.has_cells(&sheet.name) {
            filled.push(sheet.name);
        }
    }
    let [name, others @ ..] = &filled[..] else {
        let named = wanted.map_or(String::new(), |name| format!(" named {}", quoted(name)));
        return Err(Error::input(format!(
            "no sheet{named} has any cells; the sheets are {}",
            move_list(book.sheets.sheet_names())
        )));
    };
    let note = (!others.is_empty()).then(|| {
        format!(
            "note: read the sheet {}; for one of {}, add # and its name to the file's",
            quoted(name),
            move_list(others)
        )
    });
    let mut cells = book.cells(name, usize::MAX)?;
    book.merged(name).map_err(unreadable)?.iter().for_each(|region| cells.fill_down(region));
    Ok(Sheet { text: cells.as_text(), note })
}

fn unreadable(error: impl Into<calamine::Error>) -> Error {
    Error::input(format!(
        "this is not a workbook that can be read ({}); if it has a password, take that off, or save the sheet as CSV",
        printable(&error.into().to_string())
    ))
}

impl Book<'_> {
    /// A sheet that cannot be read counts too, so that its fault is told if it is the one wanted.
    fn has_cells(&mut self, name: &str) -> bool {
        self.cells(name, 1).map_or(true, |cells| !cells.is_empty())
    }

    /// The cells that have a value, from the top, in up to `most_rows` rows.
    fn cells(&mut self, name: &str, most_rows: usize) -> Result<Cells, Error> {
        let mut cells = Cells::default();
        let Sheets::Xlsx(book) = &mut self.sheets else {
            let range = self.sheets.worksheet_range(name).map_err(unreadable)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                cells.set((top + row as u32, left + column as u32), value);
            }
            return Ok(cells);
        };
        // These come one by one, since one far cell would make a whole range take gigabytes.
        let mut reader = match book.worksheet_cells_reader(name) {
            Err(calamine::XlsxError::NotAWorksheet(_)) => return Ok(cells),
            reader => reader.map_err(unreadable)?,
        };
        while cells.rows() < most_rows
            && let Some(cell) = reader.next_cell_with_formula_metadata().map_err(unreadable)?
        {
            if cell.formula.is_some() && cell.value == DataRef::Empty {
                return Err(Error::input(format!(
                    "the formula in cell {} has never been worked out; open the file in a spreadsheet program, and save it",
                    reference(cell.pos)
                )));
            }
            cells.set(cell.pos, &Data::from(cell.value));
        }
        Ok(cells)
    }

    fn merged(&mut self, name: &str) -> Result<Vec<Dimensions>, calamine::Error> {
        Ok(match &mut self.sheets {
            Sheets::Xlsx(book) => book.merge_cells_by_sheet_name(name)?,
            Sheets::Xlsb(book) => book.merge_cells_by_sheet_name(name)?,
            Sheets::Xls(book) => book.merge_cells_by_sheet_name(name)?,
            Sheets::Ods(book) => {
                let at = book.sheet_names().iter().position(|own| own == name);
                at.and_then(|at| self.layouts.get(at)).map_or(Vec::new(), |own| own.merged.clone())
            }
        })
    }
}
