//! Reads entries, and checks each page of them when it is first used.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::Table;
use crate::Error;
use crate::format::{self, PAGE_ENTRIES, Packing};

/// The pages that have passed their checksum.
pub(super) struct SoundPages {
    /// A bit each, so that even for a large table there is little to clear.
    flags: Box<[AtomicU64]>,
    unchecked: AtomicUsize,
}

impl SoundPages {
    pub fn none_of(pages: usize) -> Self {
        Self { flags: bytemuck::zeroed_slice_box(pages.div_ceil(64)), unchecked: pages.into() }
    }
}

/// A table's entries, in a form that a hot loop can keep in registers.
#[derive(Clone, Copy)]
pub(super) struct Entries<'a> {
    table: &'a Table,
    is_sound: &'a [AtomicU64],
    /// The entries and then the checksums, so a two-byte read of the last entry is in bounds.
    bytes: &'a [u8],
    packing: Packing,
}

impl Table {
    /// Checks every page against its checksum, now instead of on first use.
    pub fn check_pages(&self) -> Result<(), Error> {
        let pages = (0..self.header.packing.pages() as usize).into_par_iter().with_min_len(64);
        pages.find_map_first(|page| self.check_page(page).err()).map_or(Ok(()), Err)
    }

    #[cold]
    fn check_page(&self, page: usize) -> Result<(), Error> {
        let Entries { bytes, packing, is_sound, .. } = self.entries();
        let (entries, checksums) = bytes.split_at(packing.bytes_for(packing.entries) as usize);
        if format::checksum(&entries[packing.page(page as u64)]) != checksums.as_chunks().0[page] {
            return Err(self.damaged(format!("page {page} fails its checksum")));
        }
        let bit = 1 << (page % 64);
        if is_sound[page / 64].fetch_or(bit, Relaxed) & bit == 0 {
            self.sound_pages.unchecked.fetch_sub(1, Relaxed);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn entries(&self) -> Entries<'_> {
        let (bytes, packing) = (&self.storage[self.header.bytes..], self.header.packing);
        Entries { table: self, is_sound: &self.sound_pages.flags, bytes, packing }
    }
}

impl Entries<'_> {
    #[inline(always)]
    pub fn get(self, rank: u64) -> Result<u8, Error> {
        self.require_sound(rank)?;
        let bit = rank * u64::from(self.packing.bits);
        Ok((self.two_bytes(bit / 8) >> (bit % 8)) as u8 & self.packing.unreachable())
    }

    /// [`get`](Self::get) in stages. Arithmetic is then done in vectors, and the loop that reads
    /// is so short that its cache misses overlap.
    #[inline(always)]
    pub fn get_many<const N: usize>(self, ranks: &[u64; N]) -> Result<[u8; N], Error> {
        if self.table.sound_pages.unchecked.load(Relaxed) > 0 {
            ranks.iter().try_for_each(|&rank| self.require_sound(rank))?;
        }
        let (mut starts, mut shifts, mut words, mut codes) = ([0; N], [0; N], [0; N], [0; N]);
        for at in 0..N {
            let bit = ranks[at] * u64::from(self.packing.bits);
            (starts[at], shifts[at]) = (bit / 8, bit as u32 % 8);
        }
        for at in 0..N {
            words[at] = u32::from(self.two_bytes(starts[at]));
        }
        for at in 0..N {
            codes[at] = (words[at] >> shifts[at]) as u8 & self.packing.unreachable();
        }
        Ok(codes)
    }

    #[inline(always)]
    fn require_sound(self, rank: u64) -> Result<(), Error> {
        let page = (rank / PAGE_ENTRIES) as usize;
        let is_sound = self.is_sound[page / 64].load(Relaxed) >> (page % 64) & 1 == 1;
        if is_sound { Ok(()) } else { self.table.check_page(page) }
    }

    #[inline(always)]
    fn two_bytes(self, start: u64) -> u16 {
        u16::from_le(bytemuck::pod_read_unaligned(&self.bytes[start as usize..start as usize + 2]))
    }
}
