//! Builds a complete table.

use std::path::Path;

use super::method::Method;
use super::output::{Placement, produce};
use crate::compact::too_large_for_tables;
use crate::error::Error;
use crate::index::Graph;
use crate::memory;
use crate::progress::Control;
use crate::puzzle::Puzzle;
use crate::simd::Instructions;
use crate::table::{Packing, Table};
use crate::text::{grouped, size};

/// About a second's work.
const QUICK: u64 = 600_000_000;

/// Builds a puzzle's complete table, on rayon's current thread pool.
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
    /// `None` if the puzzle is too large for any table.
    graph: Option<Graph>,
    is_plain: bool,
    pub(super) instructions: Instructions,
    memory_limit: Option<u64>,
    control: Control<'a>,
}

impl Table {
    /// Builds a puzzle's table in memory. [`Builder`] has the options.
    pub fn build(puzzle: &Puzzle) -> Result<Self, Error> {
        Builder::new(puzzle).build()
    }
}

impl<'a> Builder<'a> {
    /// Prepares to build. Nothing large is allocated yet.
    pub fn new(puzzle: &'a Puzzle) -> Self {
        Self {
            puzzle,
            graph: Graph::of(puzzle),
            is_plain: false,
            instructions: Instructions::best(),
            memory_limit: None,
            control: Control::default(),
        }
    }

    /// Refuses to use more than this many bytes. What the system has free is a limit in any case.
    #[must_use]
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.memory_limit = Some(bytes);
        self
    }

    /// Lets the work be watched and cancelled. A cancelled build leaves no file behind.
    #[must_use]
    pub fn control(self, control: Control<'a>) -> Self {
        Self { control, ..self }
    }

    /// Searches a board at a time, on an atomic visited bitset. It is far slower, and gives the same bytes.
    #[must_use]
    pub fn plain_search(self) -> Self {
        Self { is_plain: true, ..self }
    }

    /// Whether building should take about a second or less.
    pub fn is_quick(&self) -> bool {
        self.method().is_ok_and(|method| method.cost() <= QUICK)
    }

    /// Whether there is the memory to [`save`](Self::save) the table.
    pub fn fits(&self) -> bool {
        self.require_memory(0).is_ok()
    }

    /// Builds the table in memory.
    pub fn build(&self) -> Result<Table, Error> {
        self.require_memory(expected_bytes(self.method()?.graph))?;
        self.generate(None)
    }

    /// Builds the table as a file, making its folder if need be, and opens it.
    ///
    /// A file already at `path` is replaced in one step, once the new one is whole and synced.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Table, Error> {
        self.require_memory(0)?;
        self.generate(Some(path.as_ref()))
    }

    pub(super) fn method(&self) -> Result<Method<'_>, Error> {
        let mut method = Method::for_moves(
            self.graph.as_ref().ok_or_else(|| too_large_for_tables(self.puzzle))?,
        );
        method.blocks = method.blocks.filter(|_| !self.is_plain);
        method.instructions = self.instructions;
        Ok(method)
    }

    fn require_memory(&self, for_output: u64) -> Result<(), Error> {
        let method = self.method()?;
        let name = self.puzzle.name();
        let entries = method.graph.len();
        let beyond = if entries == u64::MAX { "over " } else { "" };
        let task = format!(
            "building the table of {name} ({beyond}{} entries, {} on disk)",
            grouped(entries),
            size(expected_bytes(method.graph))
        );
        memory::require(&task, method.memory().saturating_add(for_output), self.memory_limit)
    }

    fn generate(&self, path: Option<&Path>) -> Result<Table, Error> {
        let method = self.method()?;
        Table::in_storage(produce(path, expected_bytes(method.graph), self.control, |output| {
            let (search, depths) = method.run(usize::MAX, |_| None, self.control)?;
            let header = Table::header(method.graph, depths);
            let bytes = header.to_bytes();
            let entries = method.graph.len();
            output.write_at(0, &bytes)?;
            let placement = Placement {
                header_bytes: bytes.len() as u64,
                packing: header.packing,
                first: 0,
                entries,
                padded: entries,
            };
            output.write_entries(search.as_ref(), &placement, self.instructions, self.control)
        })?)
    }
}

/// The file's size, near enough: only the search can tell if every board is reachable.
pub(super) fn expected_bytes(graph: &Graph) -> u64 {
    Packing::of(graph, graph.puzzle.slides()).body_bytes().saturating_add(4096)
}
