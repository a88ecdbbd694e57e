//! How entries lie in a file: packed bits, in pages that each have a checksum.

use std::ops::Range;

use crate::index::Graph;
use crate::simd::Simd;

pub(super) const CHECKSUM_BYTES: usize = 4;
/// Counted in entries, so that no entry lies across two pages.
pub(crate) const PAGE_ENTRIES: u64 = 8192;

/// How many entries there are, and how wide.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Packing {
    pub entries: u64,
    pub bits: u32,
}

impl Packing {
    /// The narrowest entries for a graph. `complete` means that every board has a solution.
    pub fn of(graph: &Graph, complete: bool) -> Self {
        let codes = graph.degree() + usize::from(!complete);
        Self { entries: graph.len(), bits: codes.next_power_of_two().ilog2().max(2) }
    }

    /// The entry of a board that has no solution: all ones.
    pub fn unreachable(self) -> u8 {
        u8::MAX >> (8 - self.bits)
    }

    pub fn bytes_for(self, entries: u64) -> u64 {
        entries.checked_mul(self.bits.into()).map_or(u64::MAX, |bits| bits.div_ceil(8))
    }

    pub fn pages(self) -> u64 {
        self.entries.div_ceil(PAGE_ENTRIES)
    }

    /// A page's bytes, counted from the first entry.
    pub fn page(self, page: u64) -> Range<usize> {
        let start = |page: u64| self.bytes_for((page * PAGE_ENTRIES).min(self.entries)) as usize;
        start(page)..start(page + 1)
    }

    /// Where a page's checksum is, counted from the first entry.
    pub fn checksum_offset(self, page: u64) -> u64 {
        self.bytes_for(self.entries).saturating_add(page * CHECKSUM_BYTES as u64)
    }

    /// The length of all that follows the header.
    pub fn body_bytes(self) -> u64 {
        self.checksum_offset(self.pages())
    }

    /// Packs codes, a byte each, into the start of the same buffer, and gives their new length.
    ///
    /// The buffer must go on, zeroed, to a multiple of eight codes.
    #[inline(always)]
    pub fn squeeze(self, simd: impl Simd, codes: &mut [u8], count: usize) -> usize {
        const WORDS: usize = 128;
        let bits = self.bits;
        let mut done = 0;
        while bits == 1 && done + 32 <= count {
            let lanes: &[[u8; 16]] = codes[done..done + 32].as_chunks().0;
            let packed =
                simd.test_bits(simd.join(&lanes[0], &lanes[1]), simd.join(&[1; 16], &[1; 16]));
            codes[done / 8..][..4].copy_from_slice(&packed.to_le_bytes());
            done += 32;
        }
        for first in (done..count).step_by(8 * WORDS) {
            // Apart from the stores, this is done in vectors.
            let mut words = [0u64; WORDS];
            let used = (count - first).div_ceil(8).min(WORDS);
            for (word, eight) in words[..used].iter_mut().zip(codes[first..].as_chunks().0) {
                *word = squeezed(u64::from_le_bytes(*eight), bits);
            }
            let out = &mut codes[first / 8 * bits as usize..];
            match bits {
                2 => narrowed::<2>(&words[..used], out),
                4 => narrowed::<4>(&words[..used], out),
                _ => {
                    for (word, at) in words[..used].iter().zip((0..).step_by(bits as usize)) {
                        out[at..at + 8].copy_from_slice(&word.to_le_bytes());
                    }
                }
            }
        }
        self.bytes_for(count as u64) as usize
    }
}

/// Eight codes, a byte each, with the gaps between them closed.
#[inline(always)]
fn squeezed(mut word: u64, bits: u32) -> u64 {
    word = word & 0x00ff_00ff_00ff_00ff | (word & 0xff00_ff00_ff00_ff00) >> (8 - bits);
    word = word & 0x0000_ffff_0000_ffff | (word & 0xffff_0000_ffff_0000) >> (16 - 2 * bits);
    word & 0x0000_0000_ffff_ffff | (word & 0xffff_ffff_0000_0000) >> (32 - 4 * bits)
}

/// Writes the low `BYTES` of each word.
#[inline(always)]
fn narrowed<const BYTES: usize>(words: &[u64], out: &mut [u8]) {
    for (out, word) in out.as_chunks_mut::<BYTES>().0.iter_mut().zip(words) {
        out.copy_from_slice(&word.to_le_bytes()[..BYTES]);
    }
}

pub(crate) fn checksum(bytes: &[u8]) -> [u8; CHECKSUM_BYTES] {
    crc32fast::hash(bytes).to_le_bytes()
}
