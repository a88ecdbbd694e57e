//! A file of phases, on disk or in memory: how it is built, opened and checked.

use std::fmt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::colouring::Colouring;
use super::description;
use super::design::{Budget, Design, design};
use super::distances::distances;
use super::phase::Guide;
use super::plan::{Plan, named_subgroups};
use super::turns::Turns;
use crate::error::{Error, TableFault};
use crate::generate::{Output, Placement, produce};
use crate::group::Permutation;
use crate::memory;
use crate::progress::Control;
use crate::puzzle::{Puzzle, fingerprint};
use crate::quick::needs_tables;
use crate::table::{Header, Kind, PAGE_ENTRIES, Packing, Pages, Storage, file_stem};
use crate::text::{counted, size};

const INDEX: u8 = 8;
const ENCODING: u8 = 6;
/// A beam hardly ever gets through a phase that is blind to more cosets than this, as a logarithm.
const HOPELESS: usize = 14;

/// A chain of subgroups for a puzzle, whose tables are still to be made.
pub(crate) struct Blueprint {
    pub(super) turns: Turns,
    pub(super) colouring: Colouring,
    pub(super) plan: Plan,
    /// About how many moves a random board will take. A chain that was named has no such figure.
    pub moves: Option<f64>,
}

/// The tables of all the phases of a plan.
pub(crate) struct Phases {
    pub(super) turns: Turns,
    pub(super) colouring: Colouring,
    pub(super) design: Design,
    pages: Pages,
    /// The size that they were made to fit.
    pub size: u64,
    is_checked: AtomicBool,
}

impl Blueprint {
    /// The chain that the definition names; or if it names none that can be used, the best that a
    /// search finds. `None` if there is neither.
    pub fn of(puzzle: &Puzzle, control: Control) -> Result<Option<Self>, Error> {
        if let named @ Some(_) = Self::named(puzzle) {
            return Ok(named);
        }
        // Pancakes and long rings have guides of their own shape, which no phases come near.
        let turns = needs_tables(puzzle).then(|| Turns::of(puzzle)).flatten();
        let Some(turns) = turns else { return Ok(None) };
        let colouring = Colouring::of(puzzle);
        let found = Plan::search(&turns, &colouring, control)?;
        Ok(found.map(|(plan, moves)| Self { turns, colouring, plan, moves: Some(moves) }))
    }

    pub fn named(puzzle: &Puzzle) -> Option<Self> {
        let turns =
            Some(puzzle).filter(|own| !own.extras().phases.is_empty()).and_then(Turns::of)?;
        let colouring = Colouring::of(puzzle);
        Some(Self { plan: Plan::named(&turns, &colouring)?, turns, colouring, moves: None })
    }

    /// The number, from 1, of the first named subgroup that has turns which the one before it lacks.
    pub fn first_misfit(&self) -> Option<usize> {
        let subgroups = named_subgroups(&self.turns, &self.colouring);
        subgroups.windows(2).position(|pair| pair[1] & !pair[0] != 0).map(|before| before + 2)
    }

    /// About the memory that it takes to make tables of this size.
    pub fn memory(size: u64) -> u64 {
        size.saturating_add(size / 4)
    }

    /// Makes its tables, in a file or else in memory. `None` if they cannot be made so small, or if a
    /// plan that was searched for turns out to have a phase that they could not guide.
    pub fn build(
        &self,
        budget: Budget,
        path: Option<&Path>,
        control: Control,
    ) -> Result<Option<Phases>, Error> {
        let Self { turns, colouring, plan, .. } = self;
        let size = budget.bytes;
        memory::require("the tables of the phases", Self::memory(size), None)?;
        let Some((mut design, representatives)) = design(turns, colouring, plan, budget, control)?
        else {
            return Ok(None);
        };
        if self.moves.is_some()
            && design.phases.iter().any(|own| own.outlook.ln_blindness > HOPELESS)
        {
            return Ok(None);
        }
        let description = description::write(turns, &design);
        let packing = place_tables(&mut design, description.len() as u64);
        let figures = vec![description.len() as u64, size];
        let puzzle = turns.puzzle.clone();
        let header = Header {
            kind: Kind::Phases,
            index: INDEX,
            encoding: ENCODING,
            packing,
            figures,
            puzzle,
        };
        let header_bytes = header.to_bytes();
        let write = |output: &Output, first: u64, bytes: &[u8]| {
            let entries = bytes.len() as u64;
            let padded = entries.next_multiple_of(PAGE_ENTRIES);
            let place = Placement {
                header_bytes: header_bytes.len() as u64,
                packing,
                first,
                entries,
                padded,
            };
            output.write_packed(&place, control, &|start, count, buffer| {
                buffer.clear();
                buffer.extend_from_slice(&bytes[start as usize..][..count]);
            })
        };
        let storage =
            produce(path, header_bytes.len() as u64 + packing.body_bytes(), control, |output| {
                output.write_at(0, &header_bytes)?;
                write(output, 0, &description)?;
                let tables = design
                    .phases
                    .iter()
                    .flat_map(|phase| phase.layouts.iter().map(move |own| (phase, own)));
                for ((phase, layout), rows) in tables.zip(&representatives) {
                    let entries = distances(
                        turns,
                        &phase.columns,
                        phase.target,
                        &phase.coordinates,
                        (layout, rows),
                        control,
                    )?;
                    write(output, layout.start as u64, &entries)?;
                }
                Ok(())
            })?;
        drop(design);
        Phases::with_header(storage, &header, header_bytes.len()).map(Some)
    }
}

/// Starts each table on a page of its own after the description, and gives the packing of them all.
fn place_tables(design: &mut Design, description_bytes: u64) -> Packing {
    let pages = |bytes: u64| bytes.checked_next_multiple_of(PAGE_ENTRIES).unwrap_or(u64::MAX);
    let mut entries = pages(description_bytes);
    for layout in design.phases.iter_mut().flat_map(|phase| &mut phase.layouts) {
        layout.start = entries as usize;
        entries = entries.saturating_add(pages(layout.bytes()));
    }
    Packing { entries, bits: u8::BITS }
}

impl Phases {
    /// A chain that is named has a file of its own, so that no other chain's tables stand in for it.
    pub fn file_name(puzzle: &Puzzle) -> String {
        let mut named = Vec::new();
        for generators in &puzzle.extras().phases {
            named.extend(
                generators.iter().flat_map(Permutation::sources).flat_map(|at| at.to_le_bytes()),
            );
            named.push(u8::MAX);
        }
        let chain = if named.is_empty() {
            String::new()
        } else {
            format!("-{:08x}", fingerprint(&named) >> 32)
        };
        format!("{}{chain}.quick.ptab", file_stem(puzzle))
    }

    pub fn open(path: &Path) -> Result<Self, Error> {
        let storage = Storage::open(path)?;
        let (header, start) = storage.header()?;
        Self::with_header(storage, &header, start)
    }

    pub fn with_header(storage: Storage, header: &Header, start: usize) -> Result<Self, Error> {
        if header.kind != Kind::Phases {
            let held = format!("{}, not the tables of phases", header.contents());
            return Err(storage.error(TableFault::Mismatch { held }));
        }
        let pages = Pages::new(storage, start, header.packing)?;
        let nonsense = || pages.storage.damaged("the phases and their puzzle disagree");
        let &[description_bytes, size] = &header.figures[..] else { return Err(nonsense()) };
        if header.packing.bits != u8::BITS || description_bytes > header.packing.entries {
            return Err(nonsense());
        }
        pages.check_range(0..description_bytes)?;
        let description = &pages.entry_bytes()[..description_bytes as usize];
        let (turns, mut design) =
            description::read(&header.puzzle, description).ok_or_else(nonsense)?;
        if place_tables(&mut design, description_bytes).entries != header.packing.entries {
            return Err(nonsense());
        }
        let colouring = Colouring::of(&header.puzzle);
        Ok(Self { turns, colouring, design, pages, size, is_checked: AtomicBool::new(false) })
    }

    pub fn puzzle(&self) -> &Puzzle {
        &self.turns.puzzle
    }

    pub fn storage(&self) -> &Storage {
        &self.pages.storage
    }

    pub fn bytes_held(&self) -> u64 {
        let tables = self.design.phases.iter().flat_map(|phase| &phase.layouts);
        self.storage().bytes_held() + tables.map(|own| own.start as u64).min().unwrap_or(0)
    }

    /// Checks every page against its checksum, unless that has been done.
    ///
    /// A search reads distances unchecked. Its solutions are played out, so damage can only lead it
    /// astray, and a short search would spend most of its time on checking.
    pub fn check_pages(&self) -> Result<(), Error> {
        if !self.is_checked.load(Relaxed) {
            self.pages.check_all()?;
            self.is_checked.store(true, Relaxed);
        }
        Ok(())
    }

    pub(super) fn guides(&self) -> Vec<Guide<'_>> {
        let cells = &self.puzzle().data().cells;
        self.design.phases.iter().map(|phase| phase.on(cells, self.pages.entry_bytes())).collect()
    }

    /// A lower bound on the solutions of a board, which is given as the place of each sticker.
    ///
    /// The first phase has every move, and the goal is in its subgroup. So that phase's distances
    /// are bounds for the board's conjugates and their inverses, and no later phase's are.
    pub fn at_least(&self, board: &Permutation) -> Result<usize, Error> {
        let guide = &self.guides()[0];
        let mut least = 0;
        for (_, values, _) in guide.read_starts(self.roots(std::slice::from_ref(board))) {
            for table in &guide.tables {
                let entry = table.entry_of(&values);
                let byte = table.byte_of(entry) as u64;
                self.pages.check_range(byte..byte + 1)?;
                least = least.max(table.distance(entry).into());
            }
        }
        Ok(least)
    }
}

/// `2 phases with 4 tables, 138.2 MB`
impl fmt::Display for Phases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let phases = &self.design.phases;
        let tables =
            counted(phases.iter().map(|phase| phase.layouts.len()).sum::<usize>(), "table");
        let bytes = size(self.storage().bytes().len() as u64);
        write!(f, "{} with {tables}, {bytes}", counted(phases.len(), "phase"))
    }
}
