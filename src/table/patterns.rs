//! Pattern tables: for a few of the pieces at a time, how far they are from home.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::MOST_LEVELS;
use super::header::{Header, Kind, disagreement, require_all};
use super::packing::{PAGE_ENTRIES, Packing};
use super::pages::{Entries, Pages};
use super::puzzle_bytes::file_stem;
use super::reduced::{self, Reduced};
use super::storage::Storage;
use crate::bits::{self, bits_of};
use crate::compact::{Compact, Projection};
use crate::error::{Error, TableFault};
use crate::index::{Graph, IndexKind, Places, SlideGrid, SymCoordinate};
use crate::puzzle::Puzzle;
use crate::simd::Simd;
use crate::text::{counted, size};

/// A search carries a value for each pattern in each of its conjugates, in a fixed space.
pub(crate) const MOST_PATTERNS: usize = 20;

/// What an entry keeps of a distance. The values are those of a table's header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Code {
    /// Every move changes it by exactly 1, so bit 1 says which way.
    SecondBit = 2,
    /// Every move can be taken back, so it changes by at most 1.
    ModThree = 3,
    /// All of it, up to 254.
    Whole = 4,
}

impl Code {
    #[inline(always)]
    pub fn bits(self) -> u32 {
        match self {
            Self::SecondBit => 1,
            Self::ModThree => 2,
            Self::Whole => 8,
        }
    }

    #[inline(always)]
    pub fn entry(self, distance: usize) -> u8 {
        match self {
            Self::SecondBit => (distance >> 1 & 1) as u8,
            Self::ModThree => (distance % 3) as u8,
            Self::Whole => distance.min(254) as u8,
        }
    }

    /// The distance of a vertex with this entry, one move on from a vertex at the distance `known`.
    /// `None` if it cannot reach the goal.
    #[inline(always)]
    pub fn follow(self, known: u16, entry: u8) -> Option<u16> {
        let entry = u16::from(entry);
        // The distance is this, or at most 2 more: the entry says which.
        let nearer = known.wrapping_sub(1);
        match self {
            Self::SecondBit => Some(nearer.wrapping_add(2 * ((nearer >> 1 ^ entry) & 1))),
            Self::ModThree => Some(nearer.wrapping_add((entry + 4 - known % 3) % 3)),
            Self::Whole => (entry < 255).then_some(entry),
        }
    }
}

/// Which patterns a file has, and all that follows from that and its puzzle.
#[derive(Clone)]
pub(crate) struct PatternSet {
    pub puzzle: Compact,
    /// Set if the patterns' distances add up. Otherwise the greatest counts.
    pub grid: Option<Arc<SlideGrid>>,
    pub code: Code,
    /// What each pattern keeps of a board, and its graph.
    pub graphs: Vec<(Projection, Graph)>,
    /// In place of those, one pattern that is reduced by symmetry.
    pub reduced: Option<Arc<SymCoordinate>>,
}

impl PatternSet {
    pub fn empty(puzzle: &Compact) -> Self {
        let grid = SlideGrid::of(puzzle).map(Arc::new);
        let code = match grid {
            Some(_) => Code::SecondBit,
            None if puzzle.move_set().has_all_inverses() => Code::ModThree,
            None => Code::Whole,
        };
        Self { puzzle: puzzle.clone(), grid, code, graphs: Vec::new(), reduced: None }
    }

    pub fn of_cosets(coordinate: SymCoordinate) -> Self {
        let empty = Self::empty(&coordinate.puzzle);
        Self { reduced: Some(Arc::new(coordinate)), ..empty }
    }

    /// The same puzzle's set with just these patterns, or why they would give no sound bound.
    pub fn with(&self, patterns: &[u64]) -> Result<Self, String> {
        let puzzle = &self.puzzle;
        let goal = Projection::of_goal(puzzle);
        let mut graphs = Vec::new();
        let mut used = 0;
        for &kept in patterns {
            let projection = goal.keeping(kept).filter(|_| kept != 0 && kept & puzzle.blank() == 0);
            let projection = projection.ok_or(
                "a pattern needs at least one tile, never the blank, and all or none of each kind",
            )?;
            if graphs.len() == MOST_PATTERNS {
                return Err(format!("there may be at most {MOST_PATTERNS} patterns"));
            } else if self.grid.is_some() && kept & used != 0 {
                return Err(
                    "these patterns are added up, so no tile may be in two of them".to_owned()
                );
            }
            let graph = Graph::pattern(puzzle, &projection, self.grid.as_ref())
                .filter(|graph| graph.len() < u64::MAX / 256);
            graphs.push((projection, graph.ok_or("a pattern has too many tiles; take some out")?));
            used |= kept;
        }
        Ok(Self {
            graphs,
            puzzle: puzzle.clone(),
            grid: self.grid.clone(),
            code: self.code,
            reduced: None,
        })
    }

    /// What each pattern keeps of a board.
    pub fn projections(&self) -> impl Iterator<Item = &Projection> {
        let reduced = self.reduced.iter().map(|coordinate| &coordinate.projection);
        self.graphs.iter().map(|(projection, _)| projection).chain(reduced)
    }

    /// Each pattern starts on a page of its own.
    pub fn first_entry(&self, pattern: usize) -> u64 {
        self.graphs[..pattern]
            .iter()
            .map(|(_, graph)| graph.len().next_multiple_of(PAGE_ENTRIES))
            .sum()
    }

    pub fn packing(&self) -> Packing {
        let of_graphs =
            Packing { entries: self.first_entry(self.graphs.len()), bits: self.code.bits() };
        self.reduced.as_deref().map_or(of_graphs, reduced::packing)
    }

    /// `deepest` has each pattern's greatest distance, or a reduced pattern's base.
    pub fn header(&self, deepest: &[usize]) -> Header {
        if let Some(coordinate) = &self.reduced {
            return Header {
                kind: Kind::Patterns,
                index: reduced::INDEX,
                encoding: reduced::ENCODING,
                packing: self.packing(),
                figures: reduced::figures(coordinate, deepest[0]),
                puzzle: self.puzzle.source().clone(),
            };
        }
        Header {
            kind: Kind::Patterns,
            index: if self.grid.is_some() { IndexKind::Regions } else { IndexKind::Pattern } as u8,
            encoding: self.code as u8,
            packing: self.packing(),
            figures: self
                .projections()
                .zip(deepest)
                .flat_map(|(projection, &deepest)| [projection.pieces(), deepest as u64])
                .collect(),
            puzzle: self.puzzle.source().clone(),
        }
    }

    fn of_header(header: &Header) -> Result<(Self, Vec<usize>), TableFault> {
        if header.kind != Kind::Patterns {
            return Err(TableFault::Mismatch {
                held: format!("{}, not pattern tables", header.contents()),
            });
        }
        let compact = Compact::of(&header.puzzle).ok_or_else(|| disagreement("kind of index"))?;
        let (set, deepest) = if header.index == reduced::INDEX {
            let (coordinate, base) = reduced::read(&compact, header)?;
            (Self::of_cosets(coordinate), vec![base])
        } else {
            let pairs = header.figures.as_chunks().0.iter();
            let (kept, deepest): (Vec<u64>, Vec<usize>) = pairs
                .map(|&[kept, deepest]| (kept, deepest.min(MOST_LEVELS as u64 - 1) as usize))
                .unzip();
            let set = Self::empty(&compact).with(&kept).map_err(TableFault::damaged)?;
            (set, deepest)
        };
        let expected = set.header(&deepest);
        require_all(&[
            (header.figures == expected.figures, "patterns"),
            (header.packing.entries == expected.packing.entries, "number of entries"),
            (header.index == expected.index, "kind of index"),
            (
                (header.encoding, header.packing.bits)
                    == (expected.encoding, expected.packing.bits),
                "encoding",
            ),
        ])?;
        Ok((set, deepest))
    }
}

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
