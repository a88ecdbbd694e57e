//! Where a blank can roam without moving a pattern's tiles (Clausecker and Reinefeld, 2019).

use std::sync::{Arc, Mutex};

use super::combinations;
use crate::bits;
use crate::compact::{COMPACT_CELLS, Compact};
use crate::error::Error;
use crate::memory::Zeroed;
use crate::simd::{CACHE_LINE, Simd};

/// Every run works the regions out afresh, so they must be few beside a table's entries.
const MOST_BYTES: u64 = 64 << 20;

/// The cells of a puzzle in which each move slides one tile, and can be taken back.
#[derive(Debug)]
pub(crate) struct SlideGrid {
    pub neighbours: Vec<u64>,
    /// By the blank's cell after and before, a move that takes it there.
    pub slides: Vec<[u8; COMPACT_CELLS]>,
    /// The dark squares of a chessboard: every move goes from one colour to the other.
    pub dark: u64,
    /// Patterns of one size share their regions.
    known: Mutex<Vec<(usize, Arc<Regions>)>>,
}

impl SlideGrid {
    /// `None` for any other puzzle. The bounds of its patterns cannot be added.
    pub fn of(puzzle: &Compact) -> Option<Self> {
        let graph = puzzle.move_set().graph.as_ref()?;
        let cells = 0..puzzle.cells();
        let mut slides = vec![[0; COMPACT_CELLS]; puzzle.cells()];
        for (step, slide) in graph.slides().iter().enumerate() {
            slides[slide.to()][slide.from()] = (slide.tiles() == 1).then_some(step as u8)?;
        }
        let is_odd = puzzle.invariants().parities.as_ref()?;
        Some(Self {
            neighbours: cells.clone().map(|cell| bits::set_of(graph.neighbours(cell))).collect(),
            slides,
            dark: bits::set_of(cells.filter(|&cell| !is_odd[cell])),
            known: Mutex::default(),
        })
    }

    /// The cells that a blank can reach without leaving `free`.
    #[inline(always)]
    pub fn region(&self, blank: usize, free: u64) -> u64 {
        let mut region = 0;
        let mut waiting = 1u64 << blank;
        while waiting != 0 {
            let cell = waiting.trailing_zeros() as usize;
            region |= 1 << cell;
            waiting = (waiting | self.neighbours[cell]) & free & !region;
        }
        region
    }

    /// The regions of every way to place this many tiles, unless there are too many.
    pub(super) fn regions(&self, tiles: usize) -> Option<Arc<Regions>> {
        let cells = self.neighbours.len();
        let mut known = self.known.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if known.iter().all(|known| known.0 != tiles)
            && combinations::choose(cells, tiles) <= MOST_BYTES / (cells + FIRST_BYTES) as u64
        {
            known.push((tiles, Arc::new(Regions::new(&self.neighbours, tiles).ok()?)));
        }
        known.iter().find(|known| known.0 == tiles).map(|known| known.1.clone())
    }
}

/// Numbers the pairs of a set of occupied cells and one of the regions that it leaves.
#[derive(Debug)]
pub(super) struct Regions {
    /// For each set: the number of its first region, then for each cell which of its regions that is in.
    /// A search reads them at random, so they lie in huge pages, and in as few cache lines as can be.
    records: Zeroed<u8>,
    record_bytes: usize,
    len: u32,
}

const FIRST_BYTES: usize = size_of::<u32>();
const OCCUPIED: u8 = u8::MAX;

impl Regions {
    fn new(neighbours: &[u64], tiles: usize) -> Result<Self, Error> {
        let cells = neighbours.len();
        let mut len = 0u32;
        let record_bytes = (FIRST_BYTES + cells).next_multiple_of(CACHE_LINE / 2);
        let mut records = Zeroed::new(combinations::choose(cells, tiles) * record_bytes as u64)?;
        records.fill(OCCUPIED);
        for (occupied, record) in
            combinations::all(cells, tiles).zip(records.chunks_mut(record_bytes))
        {
            let (first, offsets) = record.split_at_mut(FIRST_BYTES);
            first.copy_from_slice(&len.to_ne_bytes());
            let mut free = bits::first(cells) & !occupied;
            let mut offset = 0;
            while free != 0 {
                let mut waiting = free & free.wrapping_neg();
                while waiting != 0 {
                    let cell = waiting.trailing_zeros() as usize;
                    offsets[cell] = offset;
                    free ^= 1 << cell;
                    waiting = (waiting | neighbours[cell]) & free;
                }
                offset += 1;
                len += 1;
            }
        }
        Ok(Self { records, record_bytes, len })
    }

    pub fn len(&self) -> u64 {
        self.len.into()
    }

    #[inline(always)]
    fn record(&self, set: u64) -> (u64, &[u8]) {
        let (first, offsets) = self.records[set as usize * self.record_bytes..]
            [..self.record_bytes]
            .split_at(FIRST_BYTES);
        (bytemuck::pod_read_unaligned::<u32>(first).into(), offsets)
    }

    #[inline(always)]
    pub fn number(&self, set: u64, blank: u8) -> u64 {
        let (first, offsets) = self.record(set);
        first + u64::from(offsets[usize::from(blank)])
    }

    #[inline(always)]
    pub fn prefetch(&self, simd: impl Simd, set: u64) {
        simd.prefetch(&self.records, set as usize * self.record_bytes);
    }

    /// The inverse of [`number`](Self::number), with the region's first cell.
    pub fn set_and_cell(&self, number: u64) -> (u64, u8) {
        let mut set = 0;
        let mut beyond = (self.records.len() / self.record_bytes) as u64;
        while beyond - set > 1 {
            let middle = set.midpoint(beyond);
            (set, beyond) =
                if self.record(middle).0 <= number { (middle, beyond) } else { (set, middle) };
        }
        let (first, offsets) = self.record(set);
        (
            set,
            offsets
                .iter()
                .take_while(|&&offset| first + u64::from(offset) != number || offset == OCCUPIED)
                .count() as u8,
        )
    }
}
