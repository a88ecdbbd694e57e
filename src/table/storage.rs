//! Where a table's bytes live.

use std::fs::File;
use std::io;
use std::ops::Deref;

use memmap2::Mmap;

pub(super) enum Storage {
    Mapped(Mmap),
    Owned(Vec<u8>),
}

impl Storage {
    #[allow(unsafe_code)]
    pub fn map(file: &File) -> io::Result<Self> {
        // SAFETY: the bytes must not change while they are mapped. permtable never writes to a
        // table that has its name: it renames a new file over it, which leaves this one as it is.
        // Another program that overwrites the file in place breaks this, as `Table::open` warns.
        unsafe { Mmap::map(file) }.map(Self::Mapped)
    }
}

impl Deref for Storage {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Mapped(map) => map,
            Self::Owned(bytes) => bytes,
        }
    }
}
