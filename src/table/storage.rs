//! Where a table's bytes live.

use std::fs::File;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};

use super::header::Header;
use super::mapping::Mapping;
use crate::error::{Error, TableFault};
use crate::memory;

/// Anything that holds a table's bytes, and gives the same ones whenever it is asked.
pub trait Bytes: AsRef<[u8]> + Send + Sync + UnwindSafe + RefUnwindSafe + 'static {}

impl<T: AsRef<[u8]> + Send + Sync + UnwindSafe + RefUnwindSafe + 'static> Bytes for T {}

pub(crate) struct Storage {
    bytes: Box<dyn Bytes>,
    pub path: Option<PathBuf>,
}

impl Storage {
    pub fn holding(bytes: impl Bytes) -> Self {
        Self { bytes: Box::new(bytes), path: None }
    }

    pub fn open(path: &Path) -> Result<Self, Error> {
        // Opening a named pipe would wait for ever.
        if !path.metadata().map_err(Error::io("open", path))?.is_file() {
            return Err(Error::Table { path: Some(path.to_owned()), fault: TableFault::Foreign });
        }
        Self::map(&File::open(path).map_err(Error::io("open", path))?, path)
    }

    pub fn map(file: &File, path: &Path) -> Result<Self, Error> {
        let map = Mapping::new(file, path).map_err(Error::io("map", path))?;
        Ok(Self { bytes: Box::new(map), path: Some(path.to_owned()) })
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        (*self.bytes).as_ref()
    }

    /// The bytes that it holds in memory. Those of a file are the system's to drop.
    pub fn bytes_held(&self) -> u64 {
        if self.path.is_none() { memory::in_whole_pages(self.bytes().len() as u64) } else { 0 }
    }

    /// The header, and its length.
    pub fn header(&self) -> Result<(Header, usize), Error> {
        Header::read(self.bytes()).map_err(|fault| self.error(fault))
    }

    #[cold]
    pub fn error(&self, fault: TableFault) -> Error {
        Error::Table { path: self.path.clone(), fault }
    }

    #[cold]
    pub fn damaged(&self, detail: impl Into<String>) -> Error {
        self.error(TableFault::damaged(detail))
    }
}
