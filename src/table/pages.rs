//! Reads entries, and checks each page of them when it is first used.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::packing::{PAGE_ENTRIES, Packing, checksum};
use super::storage::Storage;
use crate::error::{Error, TableFault};
use crate::simd::{CACHE_LINE, Instructions, Simd, with_simd};

const FEW_PAGES: usize = 256;
const PAGES_AHEAD: u64 = 2;

/// All of a file that follows its header.
pub(crate) struct Pages {
    pub storage: Storage,
    /// Where the entries start in the file.
    pub start: usize,
    pub packing: Packing,
    /// Whether each page has passed its checksum. A bit each, so that there is little to clear.
    is_sound: Box<[AtomicU64]>,
    unchecked: AtomicUsize,
    /// Threads that check the pages in order take them from here.
    swept: AtomicUsize,
}

/// A table's entries, in a form that a hot loop can keep in registers.
#[derive(Clone, Copy)]
pub(crate) struct Entries<'a> {
    pages: &'a Pages,
    is_sound: &'a [AtomicU64],
    /// The entries and then the checksums, so a two-byte read of the last entry is in bounds.
    bytes: &'a [u8],
    packing: Packing,
}

impl Pages {
    pub fn new(storage: Storage, start: usize, packing: Packing) -> Result<Self, Error> {
        let found = storage.bytes().len() as u64;
        let expected = packing.body_bytes().saturating_add(start as u64);
        if found != expected {
            return Err(storage.error(TableFault::Length { found, expected }));
        }
        let pages = packing.pages() as usize;
        Ok(Self {
            storage,
            start,
            packing,
            is_sound: bytemuck::zeroed_slice_box(pages.div_ceil(64)),
            unchecked: pages.into(),
            swept: 0.into(),
        })
    }

    /// All that follows the header, unchecked.
    pub fn entry_bytes(&self) -> &[u8] {
        &self.storage.bytes()[self.start..]
    }

    pub fn check_all(&self) -> Result<(), Error> {
        let pages = (0..self.packing.pages() as usize).into_par_iter().with_min_len(64);
        pages.find_map_first(|page| self.check(page).err()).map_or(Ok(()), Err)
    }

    /// Checks the pages of just these entries, on this thread.
    pub fn check_range(&self, entries: Range<u64>) -> Result<(), Error> {
        let mut pages = entries.start / PAGE_ENTRIES..entries.end.div_ceil(PAGE_ENTRIES);
        pages.try_for_each(|page| self.check(page as usize))
    }

    /// Pages are checked many times faster in order than at random. So once a fair share has been
    /// wanted, the rest are checked too. One that fails is still an error only when it is used.
    #[cold]
    fn check_on_first_use(&self, page: usize) -> Result<(), Error> {
        let pages = self.packing.pages() as usize;
        let checked = pages - self.unchecked.load(Relaxed);
        if checked > (pages / 32).max(FEW_PAGES) {
            loop {
                let first = self.swept.fetch_add(FEW_PAGES, Relaxed);
                if first >= pages {
                    break;
                }
                (first..pages.min(first + FEW_PAGES))
                    .step_by(64)
                    .for_each(|first| self.sweep(first));
            }
        }
        self.check(page)
    }

    /// Checks the pages that share a word of `is_sound` with this one, its first.
    fn sweep(&self, first: usize) {
        let bytes = self.entries().bytes;
        let mut sound = 0;
        for page in first..(first + 64).min(self.packing.pages() as usize) {
            // The processor's own prefetching stops at every page of memory.
            let later = self.packing.page(page as u64 + PAGES_AHEAD);
            with_simd!(Instructions::best(), |simd| for at in later.step_by(CACHE_LINE) {
                simd.prefetch(bytes, at);
            });
            sound |= u64::from(self.passes(page)) << (page % 64);
        }
        self.mark(first / 64, sound);
    }

    fn check(&self, page: usize) -> Result<(), Error> {
        if !self.passes(page) {
            return Err(self.failed(page));
        }
        self.mark(page / 64, 1 << (page % 64));
        Ok(())
    }

    pub(super) fn failed(&self, page: usize) -> Error {
        self.storage.damaged(format!("page {page} fails its checksum"))
    }

    fn passes(&self, page: usize) -> bool {
        let Entries { bytes, packing, .. } = self.entries();
        let (entries, checksums) = bytes.split_at(packing.bytes_for(packing.entries) as usize);
        checksum(&entries[packing.page(page as u64)]) == checksums.as_chunks().0[page]
    }

    fn mark(&self, word: usize, sound: u64) {
        let new = sound & !self.is_sound[word].fetch_or(sound, Relaxed);
        self.unchecked.fetch_sub(new.count_ones() as usize, Relaxed);
    }

    #[inline(always)]
    pub fn entries(&self) -> Entries<'_> {
        Entries {
            pages: self,
            is_sound: &self.is_sound,
            bytes: self.entry_bytes(),
            packing: self.packing,
        }
    }
}

impl Entries<'_> {
    #[inline(always)]
    pub fn get(self, rank: u64) -> Result<u8, Error> {
        self.require_sound(rank)?;
        Ok(self.get_sound(rank, self.packing.bits))
    }

    /// An entry that has passed [`require_all_sound`](Self::require_all_sound). `bits` is the
    /// packing's, for a caller that has it as a constant.
    #[inline(always)]
    pub fn get_sound(self, rank: u64, bits: u32) -> u8 {
        let bit = rank * u64::from(bits);
        (self.two_bytes(bit / 8) >> (bit % 8)) as u8
            & Packing { bits, ..self.packing }.unreachable()
    }

    #[inline(always)]
    pub fn require_all_sound(self, ranks: &[u64]) -> Result<(), Error> {
        if self.pages.unchecked.load(Relaxed) == 0 {
            return Ok(());
        }
        ranks.iter().try_for_each(|&rank| self.require_sound(rank))
    }

    #[inline(always)]
    pub fn prefetch(self, simd: impl Simd, rank: u64, bits: u32) {
        simd.prefetch(self.bytes, (rank * u64::from(bits) / 8) as usize);
    }

    /// [`get`](Self::get) for at most `N` ranks. The loop that reads is so short that its cache
    /// misses overlap.
    #[inline(always)]
    pub fn get_many<const N: usize>(self, ranks: &[u64], codes: &mut [u8; N]) -> Result<(), Error> {
        self.require_all_sound(ranks)?;
        let bits = self.packing.bits;
        let mut words = [0; N];
        for (word, &rank) in words.iter_mut().zip(ranks) {
            *word = u32::from(self.two_bytes(rank * u64::from(bits) / 8));
        }
        for ((code, word), &rank) in codes.iter_mut().zip(words).zip(ranks) {
            *code = (word >> (rank as u32 % 8 * bits % 8)) as u8 & self.packing.unreachable();
        }
        Ok(())
    }

    #[inline(always)]
    fn require_sound(self, rank: u64) -> Result<(), Error> {
        let page = (rank / PAGE_ENTRIES) as usize;
        let is_sound = self.is_sound[page / 64].load(Relaxed) >> (page % 64) & 1 == 1;
        if is_sound { Ok(()) } else { self.pages.check_on_first_use(page) }
    }

    #[inline(always)]
    fn two_bytes(self, start: u64) -> u16 {
        // Of two slices of one length, one check of the bounds covers both, and the reads merge.
        let [low, high] = [0, 1].map(|skipped| &self.bytes[skipped..][..self.bytes.len() - 1]);
        u16::from_le_bytes([low[start as usize], high[start as usize]])
    }
}
