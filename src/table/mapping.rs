//! Maps a table's file, in huge pages where the system can.
//!
//! A search reads all over its tables. In small pages, a quarter of a short one is spent on
//! faulting them in, translating addresses and unmapping them again.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::path::Path;

use memmap2::{MmapOptions, MmapRaw};

use crate::memory::HUGE_PAGE;

/// A smaller table has too few pages for their size to matter.
const WORTH_HUGE_PAGES: usize = 64 << 20;

pub(super) struct Mapping {
    /// Listed before the map, so that it ends first.
    #[cfg(unix)]
    _watch: super::truncation::Watch,
    /// It may go on past the end of the file.
    map: MmapRaw,
    len: usize,
}

impl Mapping {
    #[cfg_attr(not(unix), allow(unused_variables))]
    pub fn new(file: &File, path: &Path) -> io::Result<Self> {
        let mut map = MmapOptions::new().map_raw_read_only(file)?;
        let len = map.len();
        let excess = map.as_ptr().addr() % HUGE_PAGE;
        if cfg!(target_os = "linux") && len >= WORTH_HUGE_PAGES && excess > 0 {
            // Huge pages need an aligned address. Linux fills a gap from its top, so a map that is
            // this much longer starts on one. If it does not, it works all the same.
            drop(map);
            map = MmapOptions::new().len(len + excess).map_raw_read_only(file)?;
        }
        Ok(Self {
            #[cfg(unix)]
            _watch: super::truncation::Watch::new(
                map.as_ptr().addr()..map.as_ptr().addr() + len,
                path,
            ),
            map,
            len,
        })
    }
}

impl AsRef<[u8]> for Mapping {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        // SAFETY: the first `len` bytes of the map are the file's, and they must not change.
        // permtable never writes to a table that has its name: it renames a new file over it, which
        // leaves this one as it is. Another program that overwrites the file in place breaks this,
        // as `Table::open` warns.
        unsafe { std::slice::from_raw_parts(self.map.as_ptr(), self.len) }
    }
}

/// Asks that a mapped file be cached in huge pages, which later processes then find too.
#[cfg(target_os = "linux")]
pub(crate) fn gather_in_huge_pages(bytes: &[u8]) {
    use rayon::prelude::*;

    /// From Linux 6.1 on. `libc` names it only for some C libraries.
    const MADV_COLLAPSE: libc::c_int = 25;
    if bytes.len() >= WORTH_HUGE_PAGES {
        let _ = bytes.par_chunks_exact(HUGE_PAGE).try_for_each(|page| {
            // SAFETY: the range is mapped, and this advice changes none of its bytes.
            let status = unsafe {
                libc::madvise(page.as_ptr().cast_mut().cast(), page.len(), MADV_COLLAPSE)
            };
            (status == 0).then_some(())
        });
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn gather_in_huge_pages(_: &[u8]) {}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_map_has_just_the_bytes_of_its_file() {
        for len in [0, 5, WORTH_HUGE_PAGES + 4099] {
            let bytes: Vec<u8> = (0..=250).cycle().take(len).collect();
            let mut file = tempfile::tempfile().unwrap();
            file.write_all(&bytes).unwrap();
            let map = Mapping::new(&file, Path::new("file")).unwrap();
            gather_in_huge_pages(map.as_ref());
            assert!(map.as_ref() == bytes, "{len}");
        }
    }
}
