//! Reads a header a field at a time, and never past its end.

use crate::error::TableFault;

/// The part of a header that is still to be read.
pub(super) struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    pub fn take(&mut self, length: usize) -> Result<&'a [u8], TableFault> {
        self.0.split_off(..length).ok_or_else(|| TableFault::damaged("the header ends too soon"))
    }

    pub fn byte(&mut self) -> Result<u8, TableFault> {
        Ok(self.take(1)?[0])
    }

    /// A number of two bytes.
    pub fn number(&mut self) -> Result<usize, TableFault> {
        Ok(u16::from_le_bytes([self.byte()?, self.byte()?]).into())
    }

    pub fn counted_bytes(&mut self) -> Result<&'a [u8], TableFault> {
        let length = self.byte()?;
        self.take(usize::from(length))
    }

    pub fn text(&mut self) -> Result<String, TableFault> {
        String::from_utf8(self.counted_bytes()?.to_vec())
            .map_err(|_| TableFault::damaged("a name in the header is not UTF-8"))
    }
}

/// The fault of a code that only a later version knows.
pub(super) fn unknown(what: &str, code: u8) -> TableFault {
    TableFault::Unsupported { feature: format!("{what} {code}") }
}
