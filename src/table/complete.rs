//! The complete table: a best move for every board.

use std::fmt;
use std::path::Path;
use std::sync::OnceLock;

use super::header::{Header, Kind, disagreement, require_all};
use super::packing::Packing;
use super::pages::{Entries, Pages};
use super::puzzle_bytes::file_stem;
use super::stepper::Stepper;
use super::storage::{Bytes, Storage};
use crate::compact::Compact;
use crate::error::{Error, TableFault};
use crate::index::{Graph, IndexKind};
use crate::puzzle::Puzzle;
use crate::simd::Instructions;
use crate::text::{counted, size};

const ENCODING_PACKED: u8 = 1;

/// A best move for every board of a puzzle.
///
/// Opening reads only the header. Each page of entries is checked when it is first used, so a
/// damaged file gives an error, never a wrong answer. A table can be shared between threads.
///
/// ```
/// use permtable::{Builder, Puzzle, Table};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("eight.ptab");
/// Builder::new(&Puzzle::named("eight")?).save(&path)?;
///
/// let table = Table::open(&path)?;
/// let board = table.puzzle().parse_board("283/164/705")?;
/// assert_eq!(table.distance(&board)?, Some(5));
/// table.verify(Default::default())?;
/// # Ok::<(), permtable::Error>(())
/// ```
pub struct Table {
    pub(crate) pages: Pages,
    pub(crate) graph: Graph,
    depths: Vec<u64>,
    pub(crate) instructions: Instructions,
    /// Made when many boards are first solved.
    pub(super) stepper: OnceLock<Box<Stepper>>,
}

impl Table {
    /// Memory-maps a table file.
    ///
    /// The file may be replaced or deleted while it is open, as [`Builder::save`](crate::Builder::save)
    /// does. It must not be overwritten in place: that can change pages already checked, or end the
    /// process, on Unix with a message that names the file. Where that cannot be ruled out, read the file and use [`from_bytes`](Self::from_bytes).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::in_storage(Storage::open(path.as_ref())?)
    }

    /// Reads a table from bytes that stay where they are: a `Vec<u8>`, a `&'static [u8]`, an `Arc<[u8]>`, a map.
    ///
    /// ```
    /// use permtable::{Puzzle, Table};
    ///
    /// let shared: std::sync::Arc<[u8]> = Table::build(&Puzzle::named("lrx-4")?)?.as_bytes().into();
    /// assert_eq!(Table::from_bytes(shared.clone())?.as_bytes().as_ptr(), shared.as_ptr());
    /// # Ok::<(), permtable::Error>(())
    /// ```
    pub fn from_bytes(bytes: impl Bytes) -> Result<Self, Error> {
        Self::in_storage(Storage::holding(bytes))
    }

    pub(crate) fn in_storage(storage: Storage) -> Result<Self, Error> {
        let (header, start) = storage.header()?;
        Self::with_header(storage, header, start)
    }

    pub(crate) fn with_header(
        storage: Storage,
        header: Header,
        start: usize,
    ) -> Result<Self, Error> {
        let graph = graph_of(&header).map_err(|fault| storage.error(fault))?;
        let pages = Pages::new(storage, start, header.packing)?;
        Ok(Self {
            pages,
            graph,
            depths: header.figures,
            instructions: Instructions::best(),
            stepper: OnceLock::new(),
        })
    }

    pub(crate) fn header(graph: &Graph, depths: Vec<u64>) -> Header {
        let reachable = depths.iter().fold(0u64, |sum, &boards| sum.saturating_add(boards));
        Header {
            kind: Kind::BestMoves,
            index: graph.kind as u8,
            encoding: ENCODING_PACKED,
            packing: Packing::of(graph, reachable == graph.len()),
            figures: depths,
            puzzle: graph.puzzle.clone(),
        }
    }

    /// The name that `gen` and `lookup` give a puzzle's table. Puzzles that differ in anything,
    /// such as the goal, the metric or one move, get different names.
    pub fn file_name(puzzle: &Puzzle) -> String {
        file_stem(puzzle) + ".ptab"
    }

    /// The puzzle that the table solves.
    pub fn puzzle(&self) -> &Puzzle {
        &self.graph.puzzle
    }

    /// The table's file, unless it is held in memory.
    pub fn path(&self) -> Option<&Path> {
        self.pages.storage.path.as_deref()
    }

    /// The bytes of the table's file.
    pub fn as_bytes(&self) -> &[u8] {
        self.pages.storage.bytes()
    }

    /// The number of boards whose shortest solutions have 0 moves, 1 move, and so on.
    pub fn depths(&self) -> &[u64] {
        &self.depths
    }

    /// The length of the longest of the shortest solutions.
    pub fn diameter(&self) -> usize {
        self.depths.len() - 1
    }

    /// Fails, with the depths that there are, unless some board needs this many moves.
    #[doc(hidden)]
    pub fn require_depth(&self, depth: usize) -> Result<(), Error> {
        let name = self.puzzle().name();
        let diameter = self.diameter();
        let message =
            format!("no board of {name} needs {depth} moves; choose a depth from 0 to {diameter}");
        if depth <= diameter { Ok(()) } else { Err(Error::Limit { message }) }
    }

    /// The number of boards that have a solution.
    pub fn reachable(&self) -> u64 {
        self.depths.iter().sum()
    }

    /// Checks every page against its checksum, now instead of on first use.
    pub fn check_pages(&self) -> Result<(), Error> {
        self.pages.check_all()
    }

    #[inline(always)]
    pub(crate) fn entries(&self) -> Entries<'_> {
        self.pages.entries()
    }

    pub(crate) fn miscounted(&self) -> Error {
        self.pages.storage.damaged("the header's boards per depth are not those of the entries")
    }
}

fn graph_of(header: &Header) -> Result<Graph, TableFault> {
    let puzzle = &header.puzzle;
    let depths = &header.figures;
    if header.kind != Kind::BestMoves {
        return Err(TableFault::Mismatch {
            held: format!("a file with {}, not a complete table", header.contents()),
        });
    }
    let graph = match Compact::of(puzzle) {
        Some(compact) if header.index == IndexKind::Sifted as u8 => Graph::sifted(&compact),
        Some(compact) => Some(Graph::ranked(&compact)),
        None => Graph::sparsely(puzzle),
    };
    let graph = graph.ok_or_else(|| disagreement("kind of index"))?;
    let expected = Table::header(&graph, depths.clone());
    let reachable = depths.iter().try_fold(0u64, |sum, &boards| sum.checked_add(boards));
    require_all(&[
        (header.packing.entries == graph.len(), "number of entries"),
        (header.index == expected.index, "kind of index"),
        (
            depths.first() == Some(&1)
                && !depths.contains(&0)
                && reachable.is_some_and(|all| all <= graph.len()),
            "depths",
        ),
        (header.packing.bits == expected.packing.bits, "bits an entry"),
    ])?;
    Ok(graph)
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table")
            .field("puzzle", &self.puzzle().name())
            .field("path", &self.path())
            .finish_non_exhaustive()
    }
}

/// `3,628,800 boards, diameter 13, 1.8 MB`
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let boards = counted(self.reachable(), "board");
        let bytes = size(self.as_bytes().len() as u64);
        write!(f, "{boards}, diameter {}, {bytes}", self.diameter())
    }
}
