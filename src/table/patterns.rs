//! Pattern tables: for a few of the pieces at a time, how far they are from home.

use std::fmt;
use std::path::Path;

use super::header::Header;
use super::pages::{Entries, Pages};
use super::pattern_set::{Code, PatternSet};
use super::puzzle_bytes::file_stem;
use super::reduced::Reduced;
use super::storage::Storage;
use crate::bits::{self, bits_of};
use crate::error::Error;
use crate::index::{Graph, Places};
use crate::puzzle::Puzzle;
use crate::simd::Simd;
use crate::text::{counted, size};

/// Lower bounds on every board's distance, for a puzzle that is too large for a complete table.
///
/// A [`PatternBuilder`](crate::PatternBuilder) makes them, and an [`Oracle`](crate::Oracle) solves
/// boards with them. They are stored, mapped and checked as a [`Table`](crate::Table) is.
pub struct Patterns {
    pub(crate) pages: Pages,
    pub(crate) set: PatternSet,
    deepest: Vec<usize>,
}

/// One pattern's table.
#[derive(Clone, Copy)]
pub(crate) struct Pattern<'a> {
    puzzle: &'a Puzzle,
    pub graph: &'a Graph,
    pub code: Code,
    /// The number of its first entry among the file's.
    first: u64,
    pub(super) deepest: usize,
    entries: Entries<'a>,
    storage: &'a Storage,
}

impl Patterns {
    /// Memory-maps a file of pattern tables. [`Table::open`](crate::Table::open) says what may be
    /// done to the file meanwhile.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let storage = Storage::open(path.as_ref())?;
        let (header, start) = storage.header()?;
        Self::with_header(storage, &header, start)
    }

    pub(crate) fn with_header(
        storage: Storage,
        header: &Header,
        start: usize,
    ) -> Result<Self, Error> {
        let (set, deepest) = PatternSet::of_header(header).map_err(|fault| storage.error(fault))?;
        Self::of_set(storage, start, set, deepest)
    }

    pub(crate) fn of_set(
        storage: Storage,
        start: usize,
        set: PatternSet,
        deepest: Vec<usize>,
    ) -> Result<Self, Error> {
        Ok(Self { pages: Pages::new(storage, start, set.packing())?, set, deepest })
    }

    /// The name that `gen` and `lookup` give a puzzle's pattern tables.
    pub fn file_name(puzzle: &Puzzle) -> String {
        file_stem(puzzle) + ".patterns.ptab"
    }

    /// The puzzle that they serve.
    pub fn puzzle(&self) -> &Puzzle {
        self.set.puzzle.source()
    }

    /// Their file, unless they are held in memory.
    pub fn path(&self) -> Option<&Path> {
        self.pages.storage.path.as_deref()
    }

    /// The bytes of their file.
    pub fn as_bytes(&self) -> &[u8] {
        self.pages.storage.bytes()
    }

    /// Checks every page against its checksum, now instead of on first use.
    pub fn check_pages(&self) -> Result<(), Error> {
        self.pages.check_all()
    }

    /// The names of each pattern's tiles.
    pub fn tiles(&self) -> Vec<Vec<&str>> {
        self.set
            .projections()
            .map(|projection| labels(&self.set.puzzle, projection.pieces()))
            .collect()
    }

    /// Whether the patterns' bounds are added up. If not, the greatest counts.
    pub fn are_additive(&self) -> bool {
        self.set.grid.is_some()
    }

    pub(crate) fn reduced(&self) -> Option<Reduced<'_>> {
        let coordinate = self.set.reduced.as_deref()?;
        Some(Reduced { coordinate, entries: self.pages.entries(), base: self.deepest[0] as u8 })
    }

    pub(crate) fn patterns(&self) -> impl Iterator<Item = Pattern<'_>> {
        let set = &self.set;
        let entries = self.pages.entries();
        let storage = &self.pages.storage;
        set.graphs.iter().zip(&self.deepest).enumerate().map(move |(at, ((_, graph), &deepest))| {
            Pattern {
                puzzle: &set.puzzle,
                graph,
                code: set.code,
                first: set.first_entry(at),
                deepest,
                entries,
                storage,
            }
        })
    }
}

fn labels(puzzle: &Puzzle, pieces: u64) -> Vec<&str> {
    bits_of(pieces).map(|cell| puzzle.data().goal[cell].label.as_str()).collect()
}

impl Pattern<'_> {
    #[inline(always)]
    pub fn entry(&self, rank: u64) -> Result<u8, Error> {
        self.entries.get(self.first + rank)
    }

    /// A vertex's distance, or `None` if it cannot reach the goal. Where an entry keeps only part
    /// of that, it is the length of a walk downhill.
    #[inline(always)]
    pub fn distance(&self, simd: impl Simd, mut places: Places) -> Result<Option<u16>, Error> {
        let mut rank = self.graph.rank(simd, &places);
        let mut steps = Vec::new();
        if self.code == Code::Whole {
            return Ok(self.code.follow(0, self.entry(rank)?));
        }
        for distance in 0..=self.deepest as u16 {
            if rank == self.graph.goal_rank {
                return Ok(Some(distance));
            }
            let Some((_, next)) = self.step_down(simd, rank, &mut places, &mut steps)? else {
                return Ok(None);
            };
            rank = next;
        }
        Err(self.endless())
    }

    /// Moves to the first neighbour whose entry is that of a distance one less. Gives the move,
    /// and its rank.
    #[inline(always)]
    pub(super) fn step_down(
        &self,
        simd: impl Simd,
        rank: u64,
        places: &mut Places,
        steps: &mut Vec<usize>,
    ) -> Result<Option<(usize, u64)>, Error> {
        let graph = self.graph;
        let entry = usize::from(self.entry(rank)?);
        let wanted = match graph.is_odd(places) {
            Some(is_odd) => self.code.entry(2 * entry + usize::from(is_odd) + 3),
            None if entry == 3 => return Ok(None),
            None => self.code.entry(entry + 2),
        };
        graph.list_edges(places, steps);
        for &step in steps.iter() {
            let next = graph.after(simd, places, step);
            let rank = graph.rank(simd, &next);
            if self.entry(rank)? == wanted {
                *places = next;
                return Ok(Some((step, rank)));
            }
        }
        Ok(None)
    }

    pub(super) fn endless(&self) -> Error {
        self.damaged("does not lead downhill to the goal")
    }

    #[cold]
    pub fn damaged(&self, fault: &str) -> Error {
        let pieces = bits::set_of(self.graph.pieces.iter().map(|&piece| usize::from(piece)));
        self.storage
            .damaged(format!("the pattern of {} {fault}", labels(self.puzzle, pieces).join(" ")))
    }
}

impl fmt::Debug for Patterns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Patterns")
            .field("puzzle", &self.puzzle().name())
            .field("tiles", &self.tiles())
            .finish_non_exhaustive()
    }
}

/// `3 patterns of 5 + 5 + 5 tiles, 1.2 MB`
impl fmt::Display for Patterns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sizes: Vec<String> = self.tiles().iter().map(|tiles| tiles.len().to_string()).collect();
        let bytes = size(self.as_bytes().len() as u64);
        if sizes.is_empty() {
            return write!(f, "no patterns, {bytes}");
        }
        if let Some(coordinate) = &self.set.reduced {
            let colours = coordinate.projection.colours.len();
            let symmetries = coordinate.symmetries.len();
            return write!(
                f,
                "1 pattern of {colours} colours, reduced by {symmetries} symmetries, {bytes}"
            );
        }
        let tiles = sizes.join(if self.are_additive() { " + " } else { ", " });
        let noun = if tiles == "1" { "tile" } else { "tiles" };
        write!(f, "{} of {tiles} {noun}, {bytes}", counted(sizes.len(), "pattern"))
    }
}
