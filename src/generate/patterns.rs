//! Builds pattern tables.

use std::path::Path;

use super::method::Method;
use super::output::{Placement, produce};
use super::plan;
use super::reduced::{self, Band};
use crate::bits::set_of;
use crate::compact::{Compact, too_large_for_tables};
use crate::error::Error;
use crate::memory;
use crate::progress::Control;
use crate::puzzle::Puzzle;
use crate::simd::Instructions;
use crate::table::{PAGE_ENTRIES, PatternSet, Patterns, gather_in_huge_pages};
use crate::text::{quoted, size};

/// Builds a puzzle's pattern tables, on rayon's current thread pool.
///
/// The bytes depend on the puzzle and the patterns alone, and the patterns on the puzzle and the size.
///
/// ```
/// use permtable::{Control, Oracle, PatternBuilder, Puzzle};
///
/// let fifteen = Puzzle::named("slide-4x4")?;
/// let oracle = Oracle::from(PatternBuilder::within(&fifteen, 500_000).build()?);
/// let board = fifteen.parse_board("1 2 3 4 / 5 6 7 8 / 9 10 11 12 / 0 13 14 15")?;
/// assert_eq!(oracle.solve(&board, Control::default())?.solved().unwrap().len(), 3);
/// # Ok::<(), permtable::Error>(())
/// ```
pub struct PatternBuilder<'a> {
    /// In place of a plan, the puzzle that has no compact form.
    plan: Result<Plan, Puzzle>,
    memory_limit: Option<u64>,
    control: Control<'a>,
}

/// Patterns that are still to be built.
pub(crate) struct Plan {
    set: PatternSet,
    /// The size that the patterns were chosen for, unless they were named.
    size: Option<u64>,
}

impl<'a> PatternBuilder<'a> {
    /// The size that `gen` allows unless it is given another.
    pub const USUAL_SIZE: u64 = 512_000_000;

    /// Chooses patterns whose entries and checksums take at most this many bytes.
    pub fn within(puzzle: &Puzzle, bytes: u64) -> Self {
        let plan = |compact| Plan { set: plan::choose(&compact, bytes), size: Some(bytes) };
        Self::of(Compact::of(puzzle).map(plan).ok_or_else(|| puzzle.clone()))
    }

    /// Takes the patterns by their tiles: `"1 2 5 6"`, or `"UF,UR,UB"`. Where sets of pieces share
    /// their labels, `2:5` is the tile 5 of the second row.
    pub fn named(puzzle: &Puzzle, patterns: &[impl AsRef<str>]) -> Result<Self, Error> {
        let puzzle = &Compact::of(puzzle).ok_or_else(|| too_large_for_tables(puzzle))?;
        let pieces = |pattern: &str| {
            let words = pattern
                .split(|c: char| c.is_whitespace() || c == ',')
                .filter(|word| !word.is_empty());
            words
                .map(|word| pieces_named(puzzle, word))
                .try_fold(0, |all, pieces| pieces.map(|pieces| all | pieces))
        };
        let kept: Result<Vec<u64>, String> =
            patterns.iter().map(|pattern| pieces(pattern.as_ref())).collect();
        kept.and_then(|kept| PatternSet::empty(puzzle).with(&kept))
            .map(|set| Self::of(Ok(Plan { set, size: None })))
            .map_err(Error::definition)
    }

    fn of(plan: Result<Plan, Puzzle>) -> Self {
        Self { plan, memory_limit: None, control: Control::default() }
    }

    /// Refuses to use more than this many bytes. What the system has free is a limit in any case.
    #[must_use]
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: Some(bytes), ..self }
    }

    /// A size at which tables would be stronger than those of `bytes`, if the memory for it is free.
    #[doc(hidden)]
    pub fn next_size(puzzle: &Puzzle, bytes: u64) -> Option<u64> {
        let named = Vec::from_iter(
            plan::named(&Compact::of(puzzle)?).iter().map(|set| set.packing().body_bytes()),
        );
        let next = if named.is_empty() {
            Some((8 * bytes).max(Self::USUAL_SIZE))
        } else {
            named.into_iter().filter(|&size| size > bytes).min()
        };
        next.filter(|&size| memory::require("", 2 * size, None).is_ok()).filter(|&size| {
            Self::within(puzzle, size).plan().is_ok_and(|plan| plan.bytes() > bytes)
        })
    }

    /// Lets the work be watched and cancelled. A cancelled build leaves no file behind.
    #[must_use]
    pub fn control(self, control: Control<'a>) -> Self {
        Self { control, ..self }
    }

    /// What it would build, unless the puzzle is too large for pattern tables.
    pub(crate) fn plan(&self) -> Result<&Plan, Error> {
        self.plan.as_ref().map_err(too_large_for_tables)
    }

    /// Builds the tables in memory.
    pub fn build(&self) -> Result<Patterns, Error> {
        self.generate(None)
    }

    /// Builds the tables as one file, as [`Builder::save`](crate::Builder::save) does, and opens it.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Patterns, Error> {
        self.generate(Some(path.as_ref()))
    }

    fn generate(&self, path: Option<&Path>) -> Result<Patterns, Error> {
        let set = &self.plan()?.set;
        let packing = set.packing();
        let methods: Vec<Method> =
            set.graphs.iter().map(|(_, graph)| Method::new(graph, packing.bits as usize)).collect();
        let mut deepest = vec![0; set.projections().count()];
        let header_bytes = set.header(&deepest).to_bytes().len();
        let bytes = packing.body_bytes() + header_bytes as u64;

        let task = format!(
            "building the pattern tables of {} ({} on disk)",
            set.puzzle.name(),
            size(bytes)
        );
        let for_search = methods
            .iter()
            .map(Method::memory)
            .chain(set.reduced.as_deref().map(Band::memory))
            .max()
            .unwrap_or(0);
        memory::require(
            &task,
            for_search.saturating_add(if path.is_some() { 0 } else { bytes }),
            self.memory_limit,
        )?;

        let storage = produce(path, bytes, self.control, |output| {
            let mut first = 0;
            for (method, deepest) in methods.iter().zip(&mut deepest) {
                let (search, depths) =
                    method.run(usize::MAX, |depth| Some(set.code.entry(depth)), self.control)?;
                let entries = method.graph.len();
                let padded = method.graph.len().next_multiple_of(PAGE_ENTRIES);
                let placement = Placement {
                    header_bytes: header_bytes as u64,
                    packing,
                    first,
                    entries,
                    padded,
                };
                output.write_entries(
                    search.as_ref(),
                    &placement,
                    method.instructions,
                    self.control,
                )?;
                *deepest = depths.len() - 1;
                first += padded;
            }
            if let Some(cosets) = &set.reduced {
                let band = Band::new(cosets, Instructions::best(), self.control)?;
                let entries = packing.entries;
                let placement = Placement {
                    header_bytes: header_bytes as u64,
                    packing,
                    first,
                    entries,
                    padded: entries,
                };
                output.write_packed(&placement, self.control, &|first, count, bytes| {
                    band.pack(first, count, bytes);
                })?;
                deepest[0] = band.base.into();
            }
            output.write_at(0, &set.header(&deepest).to_bytes())
        })?;
        if path.is_some() {
            gather_in_huge_pages(storage.bytes());
        }
        Patterns::of_set(storage, header_bytes, set.clone(), deepest)
    }
}

impl Plan {
    /// The bytes of the entries and checksums that it would write.
    pub fn bytes(&self) -> u64 {
        self.set.packing().body_bytes()
    }

    /// Whether it would build just these tables of its puzzle.
    pub fn would_build(&self, old: &Patterns) -> bool {
        self.set.projections().eq(old.set.projections())
    }

    /// Whether it would build a reduced pattern, and these are not. That is the stronger kind.
    pub fn reduces(&self, old: &Patterns) -> bool {
        self.set.reduced.is_some() && old.set.reduced.is_none()
    }

    /// Whether each of these patterns is a part of one that it would build.
    pub fn covers(&self, old: &Patterns) -> bool {
        old.set.projections().all(|old| self.set.projections().any(|new| new.refines(old)))
    }

    /// Whether these are the patterns that it would choose for a smaller size. A file does not say
    /// how its patterns were chosen, so this looks for that size by bisection.
    pub fn has_outgrown(&self, old: &Patterns) -> bool {
        let old_bytes = old.set.packing().body_bytes();
        let mut low = old_bytes as f64;
        let mut high = self.size.unwrap_or(0) as f64 * 1.02;
        while high > low * 1.01 {
            let middle = (low * high).sqrt();
            let puzzle = &self.set.puzzle;
            let choose = if old.set.reduced.is_some() { plan::choose } else { plan::unreduced };
            match (Self { set: choose(puzzle, middle as u64), size: None }) {
                smaller if smaller.would_build(old) => return true,
                smaller if smaller.bytes() < old_bytes => low = middle,
                _ => high = middle,
            }
        }
        false
    }
}

impl Patterns {
    /// Checks every checksum, then proves that no entry overestimates. That needs a byte of memory
    /// for each entry of a pattern. A reduced pattern has too many, and keeps too little of each, so
    /// it is searched again and compared.
    pub fn verify(&self, control: Control) -> Result<(), Error> {
        self.check_pages()?;
        self.reduced()
            .map_or_else(|| self.prove(control), |table| reduced::verify(self, table, control))
    }
}

/// The cells of the goal that hold this tile.
fn pieces_named(puzzle: &Compact, word: &str) -> Result<u64, String> {
    let (row, label) = word.split_once(':').map_or((None, word), |(row, label)| (Some(row), label));
    let rows = (1usize..)
        .zip(puzzle.source().rows())
        .flat_map(|(row, &cells)| std::iter::repeat_n(row, cells));
    let rows = Vec::from_iter(rows.map(|row| row.to_string()));
    let is_meant = |&cell: &usize| {
        puzzle.data().goal[cell].label == label
            && row.is_none_or(|row| row == rows[puzzle.source_cell(cell)])
    };
    let pieces = set_of((0..puzzle.cells()).filter(is_meant));
    if pieces == 0 {
        Err(format!("{} is not a tile of {}", quoted(word), puzzle.name()))
    } else {
        Ok(pieces)
    }
}
