//! Builds a table: one breadth-first search from the goal, then its entries packed and written.

mod fast;
mod plain;
mod replace;

use std::io::{self, Cursor, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Mutex;

use rayon::prelude::*;

use self::fast::FastSearch;
use self::plain::PlainSearch;
use self::replace::Replacement;
use crate::format::{self, PAGE_ENTRIES, Packing};
use crate::graph::Graph;
use crate::progress::{Meter, Observer, Progress, Stage};
use crate::simd::{Instructions, with_simd};
use crate::{Error, Puzzle, Table, memory};

/// Entries are written in pieces that are whole pages and whole blocks: the least common multiple.
const PIECE_ENTRIES: u64 = 45 * PAGE_ENTRIES;
/// Entries are unpacked a few blocks at a time, so that they stay in the first-level cache.
const BATCH_ENTRIES: usize = 16 * fast::BLOCK_BOARDS;

/// A BFS that starts with only the goal visited.
trait Search: Sync {
    /// Visits the next level, and counts its boards.
    fn advance(&mut self, meter: &Meter) -> u64;

    /// Writes a byte for each of `count` entries: its first best move's code, or `unreachable`.
    fn codes(&self, first: u64, count: usize, unreachable: u8, out: &mut [u8]);
}

/// Builds a puzzle's table, on rayon's current thread pool.
///
/// The bytes depend on the puzzle alone: not on the CPU, nor on the number of threads.
///
/// ```
/// use permtable::{Builder, Puzzle};
///
/// let puzzle = Puzzle::named("pancake-7")?;
/// let table = Builder::new(&puzzle).memory_limit(1 << 20).build()?;
/// assert_eq!(table.diameter(), 8);
/// # Ok::<(), permtable::Error>(())
/// ```
pub struct Builder<'a> {
    puzzle: &'a Puzzle,
    graph: Graph,
    fast: bool,
    instructions: Instructions,
    memory_limit: Option<u64>,
    observer: Observer<'a>,
}

impl<'a> Builder<'a> {
    /// Prepares to build. Nothing large is allocated yet.
    pub fn new(puzzle: &'a Puzzle) -> Self {
        let graph = Graph::new(puzzle);
        let (fast, instructions) = (FastSearch::fits(&graph), Instructions::best());
        Self { puzzle, graph, fast, instructions, memory_limit: None, observer: &|_| {} }
    }

    /// Refuses to use more than this many bytes. What the system has free is a limit in any case.
    #[must_use]
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.memory_limit = Some(bytes);
        self
    }

    /// Calls `observer` often, from any thread.
    #[must_use]
    pub fn progress(mut self, observer: &'a (dyn Fn(Progress) + Sync)) -> Self {
        self.observer = observer;
        self
    }

    /// Whether building should take about a second or less.
    pub fn is_quick(&self) -> bool {
        let edges = self.graph.index.len() * self.graph.degree().max(10) as u64;
        edges <= if self.fast { 600_000_000 } else { 80_000_000 }
    }

    /// Builds the table in memory.
    pub fn build(&self) -> Result<Table, Error> {
        self.require_memory(self.expected_bytes())?;
        let mut bytes = Cursor::new(Vec::with_capacity(self.expected_bytes() as usize));
        self.generate(&mut bytes, Path::new("the table"))?;
        Table::from_bytes(bytes.into_inner())
    }

    /// Builds the table as a file, making its folder if need be, and opens it.
    ///
    /// A file already at `path` is replaced in one step, once the new one is whole and synced.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Table, Error> {
        let path = path.as_ref();
        self.require_memory(0)?;
        let mut replacement = Replacement::begin(path, self.expected_bytes())?;
        self.generate(replacement.file(), path)?;
        Table::from_file(&replacement.commit()?, path)
    }

    /// The file's size, near enough: only the search can tell if every board is reachable.
    fn expected_bytes(&self) -> u64 {
        let likely_complete = self.puzzle.parts.blank_cell.is_some();
        Packing::of(&self.graph, likely_complete).body_bytes() + 4096
    }

    fn require_memory(&self, for_output: u64) -> Result<(), Error> {
        let search = if self.fast { FastSearch::memory } else { PlainSearch::memory };
        let task = format!(
            "building the table of {} ({} entries, {} on disk)",
            self.puzzle.name(),
            self.graph.index.len(),
            crate::text::size(self.expected_bytes())
        );
        memory::require(&task, search(&self.graph) + for_output, self.memory_limit)
    }

    fn generate(&self, out: &mut (impl Write + Seek + Send), path: &Path) -> Result<(), Error> {
        // One scope for all of it, so that the work enters the pool once and not at every level.
        rayon::scope(|_| {
            let mut search: Box<dyn Search> = match self.fast {
                true => Box::new(FastSearch::new(&self.graph, self.instructions)?),
                false => Box::new(PlainSearch::new(&self.graph, self.instructions)?),
            };
            let depths = self.run_levels(search.as_mut());
            self.write(search.as_ref(), &depths, out).map_err(Error::io("write", path))
        })
    }

    fn run_levels(&self, search: &mut dyn Search) -> Vec<u64> {
        let entries = self.graph.index.len();
        let mut depths = vec![1];
        while depths.iter().sum::<u64>() < entries {
            match search.advance(&Meter::start(self.observer, Stage::Level(depths.len()), entries))
            {
                0 => break,
                boards => depths.push(boards),
            }
        }
        depths
    }

    /// Packs pieces on all threads. Each is written when ready, so the table is never held whole.
    fn write(
        &self,
        search: &dyn Search,
        depths: &[u64],
        out: &mut (impl Write + Seek + Send),
    ) -> io::Result<()> {
        let entries = self.graph.index.len();
        let packing = Packing::of(&self.graph, depths.iter().sum::<u64>() == entries);
        let header = format::write_header(self.puzzle, &self.graph, packing, depths);
        out.write_all(&header)?;
        let out = Mutex::new(out);
        let write_at = |entry: u64, bytes: &[u8]| {
            let mut out = out.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            out.seek(SeekFrom::Start(header.len() as u64 + packing.bytes_for(entry)))?;
            out.write_all(bytes)
        };

        let meter = Meter::start(self.observer, Stage::Writing, entries);
        let page_bytes = packing.bytes_for(PAGE_ENTRIES) as usize;
        let mut checksums = vec![[0; 4]; packing.pages() as usize];
        (checksums.par_chunks_mut((PIECE_ENTRIES / PAGE_ENTRIES) as usize).enumerate())
            .try_for_each_init(Vec::new, |buffer, (piece, checksums)| {
                let first = piece as u64 * PIECE_ENTRIES;
                let count = PIECE_ENTRIES.min(entries - first);
                let packed = self.pack(search, packing, first, count as usize, buffer);
                for (checksum, page) in checksums.iter_mut().zip(packed.chunks(page_bytes)) {
                    *checksum = format::checksum(page);
                }
                meter.advance(count);
                write_at(first, packed)
            })?;
        write_at(entries, checksums.as_flattened())
    }

    fn pack<'b>(
        &self,
        search: &dyn Search,
        packing: Packing,
        first: u64,
        count: usize,
        buffer: &'b mut Vec<u8>,
    ) -> &'b [u8] {
        buffer.resize(packing.bytes_for(count as u64) as usize + BATCH_ENTRIES + fast::OVERRUN, 0);
        let mut filled = 0;
        for done in (0..count).step_by(BATCH_ENTRIES) {
            let (batch, codes) = (BATCH_ENTRIES.min(count - done), &mut buffer[filled..]);
            search.codes(first + done as u64, batch, packing.unreachable(), codes);
            codes[batch..batch.next_multiple_of(8)].fill(0);
            filled += with_simd!(self.instructions, |_simd| packing.squeeze(codes, batch));
        }
        &buffer[..filled]
    }
}

/// The positions of a word's set bits, lowest first.
#[inline(always)]
fn bits_of(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then_some(word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

#[cfg(test)]
mod tests;
