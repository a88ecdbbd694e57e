//! Packs a finished search's codes, and writes them with their checksums.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Mutex;

use rayon::prelude::*;

use super::bfs::Bfs;
use super::blocks::OVERRUN;
use super::replace::Replacement;
use crate::error::Error;
use crate::memory::Zeroed;
use crate::progress::{Control, Stage};
use crate::simd::{Instructions, with_simd};
use crate::table::{PAGE_ENTRIES, Packing, Storage, checksum};

/// Entries are written in pieces that are whole pages and whole blocks: the least common multiple.
const PIECE_ENTRIES: u64 = 45 * PAGE_ENTRIES;
/// Entries are unpacked a few blocks at a time, so that they stay in the first-level cache.
pub(super) const BATCH_ENTRIES: usize = 16 * 720;

/// A file, on disk or in memory.
pub(super) trait Sink: Send {
    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()>;
}

impl Sink for File {
    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.seek(SeekFrom::Start(offset))?;
        self.write_all(bytes)
    }
}

/// A table's file, which many threads write at once.
pub(crate) struct Output<'a> {
    sink: Mutex<&'a mut dyn Sink>,
    path: &'a Path,
}

/// Runs `write` into a file that then replaces the one at `path`; or, with no path, into memory.
/// `bytes` is the size, near enough.
pub(crate) fn produce(
    path: Option<&Path>,
    bytes: u64,
    control: Control,
    write: impl FnOnce(&Output) -> Result<(), Error> + Send,
) -> Result<Storage, Error> {
    control.go_on()?;
    // One scope for all of it, so that the work enters the pool once and not at every level.
    let run = |sink: &mut dyn Sink, path: &Path| {
        rayon::scope(|_| write(&Output { sink: Mutex::new(sink), path }))
    };
    if let Some(path) = path {
        let mut replacement = Replacement::begin(path, bytes)?;
        run(replacement.file(), path)?;
        return Storage::map(&replacement.commit()?, path);
    }
    // Pages that are never written cost nothing, so there is room for wider entries and a
    // longer header than expected.
    let room = Zeroed::with_room(bytes, bytes + bytes / 2 + (1 << 20))?;
    let mut held = InMemory { bytes: room, len: 0 };
    run(&mut held, Path::new("the table"))?;
    Ok(Storage::holding(held))
}

/// A file in memory. Unlike a `Vec`, it goes back to the system as soon as it is dropped.
struct InMemory {
    bytes: Zeroed<u8>,
    len: usize,
}

impl Sink for InMemory {
    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.len = self.len.max(offset as usize + bytes.len());
        self.bytes.get_mut(offset as usize..).unwrap_or_default().write_all(bytes)
    }
}

impl AsRef<[u8]> for InMemory {
    fn as_ref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

/// Where one search's entries go in a file.
pub(crate) struct Placement {
    pub header_bytes: u64,
    /// How the entries of the whole file are packed.
    pub packing: Packing,
    pub first: u64,
    pub entries: u64,
    /// The entries, with the zeros that follow them.
    pub padded: u64,
}

impl Output<'_> {
    pub fn write_at(&self, offset: u64, bytes: &[u8]) -> Result<(), Error> {
        let mut sink = self.sink.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        sink.write_at(offset, bytes).map_err(Error::io("write", self.path))
    }

    /// Packs pieces on all threads. Each is written when ready, so the table is never held whole.
    pub(super) fn write_entries(
        &self,
        search: &dyn Bfs,
        place: &Placement,
        instructions: Instructions,
        control: Control,
    ) -> Result<(), Error> {
        let unreachable = place.packing.unreachable();
        let codes = |first, count, out: &mut [u8]| search.codes(first, count, unreachable, out);
        self.write_packed(place, control, &|start, count, buffer| {
            pack(&codes, place.packing, start, count, instructions, buffer);
        })
    }

    /// The same, for entries that `pack` gives, by their first and their number.
    pub fn write_packed(
        &self,
        place: &Placement,
        control: Control,
        pack: &(dyn Fn(u64, usize, &mut Vec<u8>) + Sync),
    ) -> Result<(), Error> {
        let &Placement { header_bytes, packing, first, entries, padded } = place;
        let meter = control.meter(Stage::Writing, entries);
        let page_bytes = packing.bytes_for(PAGE_ENTRIES) as usize;
        let mut checksums = Zeroed::<[u8; 4]>::new(padded.div_ceil(PAGE_ENTRIES))?;
        let pieces = checksums.par_chunks_mut((PIECE_ENTRIES / PAGE_ENTRIES) as usize).enumerate();
        pieces.try_for_each_init(Vec::new, |buffer, (piece, checksums)| {
            let start = piece as u64 * PIECE_ENTRIES;
            let [count, room] = [entries, padded].map(|end| PIECE_ENTRIES.min(end - start));
            pack(start, count as usize, buffer);
            buffer.resize(packing.bytes_for(room) as usize, 0);
            for (sum, page) in checksums.iter_mut().zip(buffer.chunks(page_bytes)) {
                *sum = checksum(page);
            }
            meter.advance(count)?;
            self.write_at(header_bytes + packing.bytes_for(first + start), buffer)
        })?;
        self.write_at(
            header_bytes + packing.checksum_offset(first / PAGE_ENTRIES),
            checksums.as_flattened(),
        )
    }
}

/// Packs some entries into `buffer`. `write_codes` gives a few at a time, as [`Bfs::codes`] does.
pub(super) fn pack(
    write_codes: &dyn Fn(u64, usize, &mut [u8]),
    packing: Packing,
    first: u64,
    count: usize,
    instructions: Instructions,
    buffer: &mut Vec<u8>,
) {
    buffer.resize(packing.bytes_for(count as u64) as usize + BATCH_ENTRIES + OVERRUN, 0);
    let mut filled = 0;
    for done in (0..count).step_by(BATCH_ENTRIES) {
        let batch = BATCH_ENTRIES.min(count - done);
        let codes = &mut buffer[filled..];
        write_codes(first + done as u64, batch, codes);
        codes[batch..batch.next_multiple_of(8)].fill(0);
        filled += with_simd!(instructions, |simd| packing.squeeze(simd, codes, batch));
    }
    buffer.truncate(filled);
}
