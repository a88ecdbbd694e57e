//! Copies stretches of a table's entries. Pages that are read through the map stay with the
//! process, so to go over a whole table in that way would take as much memory as the table.

use std::fs::File;
use std::io::{Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::complete::Table;
use super::packing::{PAGE_ENTRIES, Packing, checksum};
use super::pages::Pages;
use crate::error::Error;
use crate::progress::Control;

trait Source: Read + Seek + Send {}

impl<T: Read + Seek + Send> Source for T {}

pub(super) struct Excerpts<'a> {
    pages: &'a Pages,
    source: Mutex<Box<dyn Source + 'a>>,
}

/// Whole pages of entries, which have passed their checksums.
pub(super) struct Excerpt {
    first: u64,
    /// With one byte to spare, so that any entry can be read from two.
    bytes: Vec<u8>,
    packing: Packing,
}

impl Table {
    /// [`check_pages`](Self::check_pages), in little memory.
    pub(crate) fn check_pages_by_copy(&self, control: Control) -> Result<(), Error> {
        const ENTRIES_AT_ONCE: u64 = 128 * PAGE_ENTRIES;
        let (excerpts, entries) = (Excerpts::of(&self.pages)?, self.graph.len());
        (0..entries).step_by(ENTRIES_AT_ONCE as usize).try_for_each(|first| {
            control.go_on()?;
            excerpts.read(first..entries.min(first + ENTRIES_AT_ONCE)).map(drop)
        })
    }
}

impl<'a> Excerpts<'a> {
    pub fn of(pages: &'a Pages) -> Result<Self, Error> {
        let source: Box<dyn Source> = match &pages.storage.path {
            Some(path) => Box::new(File::open(path).map_err(Error::io("open", path))?),
            None => Box::new(Cursor::new(pages.storage.bytes())),
        };
        Ok(Self { pages, source: Mutex::new(source) })
    }

    /// The pages that have these entries.
    pub fn read(&self, entries: Range<u64>) -> Result<Excerpt, Error> {
        let packing = self.pages.packing;
        let pages = entries.start / PAGE_ENTRIES..entries.end.div_ceil(PAGE_ENTRIES);
        let stretch = packing.page(pages.start).start..packing.page(pages.end - 1).end;
        let mut bytes = vec![0; stretch.len() + 1];
        let mut checksums = vec![[0; 4]; (pages.end - pages.start) as usize];
        self.copy(stretch.start as u64, &mut bytes[..stretch.len()])?;
        self.copy(packing.checksum_offset(pages.start), checksums.as_flattened_mut())?;
        let each_page = bytes[..stretch.len()].chunks(packing.bytes_for(PAGE_ENTRIES) as usize);
        match each_page.zip(checksums).position(|(page, stored)| checksum(page) != stored) {
            Some(at) => Err(self.pages.failed(pages.start as usize + at)),
            None => Ok(Excerpt { first: pages.start * PAGE_ENTRIES, bytes, packing }),
        }
    }

    /// `offset` is counted from the first entry.
    fn copy(&self, offset: u64, bytes: &mut [u8]) -> Result<(), Error> {
        let mut source = self.source.lock().unwrap_or_else(PoisonError::into_inner);
        let path = self.pages.storage.path.as_deref().unwrap_or(Path::new("the table"));
        let sought = source.seek(SeekFrom::Start(self.pages.start as u64 + offset));
        sought.and_then(|_| source.read_exact(bytes)).map_err(Error::io("read", path))
    }
}

impl Excerpt {
    #[inline(always)]
    pub fn get(&self, rank: u64) -> u8 {
        let bit = (rank - self.first) * u64::from(self.packing.bits);
        let at = (bit / 8) as usize;
        let two_bytes = u16::from_le_bytes([self.bytes[at], self.bytes[at + 1]]);
        (two_bytes >> (bit % 8)) as u8 & self.packing.unreachable()
    }
}
