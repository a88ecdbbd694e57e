//! A file of phases, on disk or in memory: how it is built, opened and checked.

use std::fmt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::budget::Budget;
use super::description;
use super::design::design;
use super::distances::distances;
use super::layout::Layout;
use super::perimeter;
use super::phase::{Guide, Phase};
use super::plan::Plan;
use super::stage::{Draft, Setting, Stage};
use super::starts::{Leg, Way};
use crate::error::{Error, TableFault};
use crate::generate::{Output, Placement, produce};
use crate::group::Permutation;
use crate::memory;
use crate::progress::{self, Control};
use crate::puzzle::{Puzzle, Rule, fingerprint};
use crate::quick::needs_tables;
use crate::table::{Header, Kind, PAGE_ENTRIES, Packing, Pages, Storage, file_stem};
use crate::text::{counted, size};

const INDEX: u8 = 8;
const ENCODING: u8 = 6;
/// A beam hardly ever gets through a phase that is blind to more cosets than this, as a logarithm.
const HOPELESS: usize = 14;

/// The stages of a puzzle, whose tables are still to be made.
pub(crate) struct Blueprint {
    pub(super) puzzle: Puzzle,
    pub(super) drafts: Vec<Draft>,
    /// The number, from 1, of the first named subgroup that has turns which the one before it lacks.
    pub first_misfit: Option<usize>,
    /// About how many moves a random board will take. A chain that was named has no such figure.
    pub moves: Option<f64>,
}

/// The tables of all the phases of a plan.
pub(crate) struct Phases {
    puzzle: Puzzle,
    pub(super) stages: Vec<Stage>,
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
        let setting = needs_tables(puzzle).then(|| Setting::whole(puzzle)).flatten();
        let Some(setting) = setting else { return Ok(None) };
        let found = Plan::search(&setting.turns, &setting.colouring, control)?;
        Ok(found.map(|(plan, moves)| Self {
            puzzle: puzzle.clone(),
            drafts: vec![Draft { setting, plan }],
            first_misfit: None,
            moves: Some(moves),
        }))
    }

    pub fn named(puzzle: &Puzzle) -> Option<Self> {
        let named = &puzzle.extras().phases;
        // Stages look at some pieces only, and were chosen for the colours of the definition's goal.
        if named.is_empty() || named.len() > 1 && puzzle.extras().first_goal.is_some() {
            return None;
        }
        let drafts = named
            .iter()
            .enumerate()
            .map(|(at, own)| Draft::named(puzzle, own, at + 1 == named.len()));
        let (drafts, misfits): (Vec<_>, Vec<_>) =
            drafts.collect::<Option<Vec<_>>>()?.into_iter().unzip();
        let before =
            |stage: usize| named[..stage].iter().map(|own| own.subgroups.len()).sum::<usize>();
        let first_misfit =
            (0..).zip(misfits).find_map(|(stage, own)| Some(before(stage) + own? + 1));
        Some(Self { puzzle: puzzle.clone(), drafts, first_misfit, moves: None })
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
        let size = budget.bytes;
        memory::require("the tables of the phases", Self::memory(size), None)?;
        control.meter(progress::Stage::Phases, 0);
        let Some((mut stages, representatives)) = design(&self.drafts, budget, control)? else {
            return Ok(None);
        };
        if self.moves.is_some()
            && phases_of(&stages).any(|(_, own)| own.outlook.ln_blindness > HOPELESS)
        {
            return Ok(None);
        }
        let description = description::write(&stages);
        let packing = place_tables(&mut stages, description.len() as u64);
        let figures = vec![description.len() as u64, size];
        let puzzle = self.puzzle.clone();
        let header = Header {
            kind: Kind::Phases,
            index: INDEX,
            encoding: ENCODING,
            packing,
            figures,
            puzzle,
        };
        let header_bytes = header.to_bytes();
        // The many tables are reported as one piece of work, which each one's own reports keep in sight.
        let whole =
            control.meter(progress::Stage::Phases, packing.entries - description.len() as u64);
        let keep_in_sight = |_| drop(whole.advance(0));
        let control = control.progress(&keep_in_sight);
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
                let mut rows = representatives.iter();
                for (Stage { setting: Setting { turns, .. }, .. }, phase) in phases_of(&stages) {
                    let Phase { columns, target, coordinates, .. } = phase;
                    for (layout, rows) in phase.layouts.iter().zip(rows.by_ref()) {
                        let entries = distances(
                            turns,
                            columns,
                            *target,
                            coordinates,
                            (layout, rows),
                            control,
                        )?;
                        write(output, layout.start as u64, &entries)?;
                        whole.advance(layout.bytes())?;
                    }
                    if phase.perimeter.buckets > 0 {
                        write(
                            output,
                            phase.perimeter.start as u64,
                            &perimeter::fill(turns, phase, control)?,
                        )?;
                        whole.advance(phase.perimeter.bytes())?;
                    }
                }
                Ok(())
            })?;
        drop(stages);
        Phases::with_header(storage, &header, header_bytes.len()).map(Some)
    }
}

fn phases_of(stages: &[Stage]) -> impl Iterator<Item = (&Stage, &Phase)> {
    stages.iter().flat_map(|stage| stage.phases.iter().map(move |own| (stage, own)))
}

fn tables_of(stages: &[Stage]) -> impl Iterator<Item = &Layout> {
    phases_of(stages).flat_map(|(_, phase)| &phase.layouts)
}

/// Starts each table on a page of its own after the description, and gives the packing of them all.
fn place_tables(stages: &mut [Stage], description_bytes: u64) -> Packing {
    let pages = |bytes: u64| bytes.checked_next_multiple_of(PAGE_ENTRIES).unwrap_or(u64::MAX);
    let mut entries = pages(description_bytes);
    let phases = stages.iter_mut().flat_map(|stage| &mut stage.phases);
    let mut place = |bytes: u64| {
        let start = entries as usize;
        entries = entries.saturating_add(pages(bytes));
        start
    };
    for phase in phases {
        phase.layouts.iter_mut().for_each(|layout| layout.start = place(layout.bytes()));
        phase.perimeter.start = place(phase.perimeter.bytes());
    }
    Packing { entries, bits: u8::BITS }
}

impl Phases {
    /// A chain that is named has a file of its own, so that no other chain's tables stand in for it.
    pub fn file_name(puzzle: &Puzzle) -> String {
        let mut named = Vec::new();
        for stage in &puzzle.extras().phases {
            let rows = stage.rows.iter().copied().chain(stage.signs.iter().map(|row| !row));
            named.extend(rows.flat_map(|row| (row as u16).to_le_bytes()));
            for generators in [&stage.moves].into_iter().chain(&stage.subgroups) {
                named.extend(
                    generators
                        .iter()
                        .flat_map(Permutation::sources)
                        .flat_map(|at| at.to_le_bytes()),
                );
                named.push(u8::MAX);
            }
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
        let puzzle = header.puzzle.clone();
        let mut stages = description::read(&puzzle, description).ok_or_else(nonsense)?;
        if place_tables(&mut stages, description_bytes).entries != header.packing.entries {
            return Err(nonsense());
        }
        Ok(Self { puzzle, stages, pages, size, is_checked: AtomicBool::new(false) })
    }

    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// Whether its plan has several stages. Only a definition names such a plan, and it is trusted.
    pub fn has_stages(&self) -> bool {
        self.stages.len() > 1
    }

    pub fn storage(&self) -> &Storage {
        &self.pages.storage
    }

    pub fn bytes_held(&self) -> u64 {
        let starts = tables_of(&self.stages).map(|layout| layout.start as u64);
        self.storage().bytes_held() + starts.min().unwrap_or(0)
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

    pub(super) fn guides<'a>(&'a self, stage: &'a Stage) -> Vec<Guide<'a>> {
        stage.guides(self.pages.entry_bytes())
    }

    /// One of its stages, with the boards that have come to it.
    pub(super) fn leg(&self, stage: usize, ways: Vec<Way>) -> Leg<'_> {
        Leg {
            stage: &self.stages[stage],
            ways,
            is_first: stage == 0,
            is_last: stage + 1 == self.stages.len(),
        }
    }

    /// A lower bound on the solutions of a board, which is given as the place of each sticker.
    ///
    /// The goal is in the first phase's subgroup. So if that phase has every move, its distances are
    /// bounds for the board's conjugates and their inverses. No later phase's are.
    pub fn at_least(&self, board: &Permutation) -> Result<usize, Error> {
        let leg = self.leg(0, vec![Way { board: board.clone(), moves: Vec::new() }]);
        let (guide, Setting { view, turns, .. }) = (&self.guides(leg.stage)[0], &leg.stage.setting);
        let is_played = |rule: &Rule| {
            let seen = view.seen(&rule.permutation);
            seen.is_some_and(|seen| view.puzzle.move_set().with_effect(0, &seen).is_some())
        };
        if guide.phase.columns.set != turns.all() || !self.puzzle.rules().iter().all(is_played) {
            return Ok(0);
        }
        let mut least = 0;
        for (_, values, _) in guide.read_starts(leg.roots()) {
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
        let phases = phases_of(&self.stages).count();
        let tables = counted(tables_of(&self.stages).count(), "table");
        let bytes = size(self.storage().bytes().len() as u64);
        write!(f, "{} with {tables}, {bytes}", counted(phases, "phase"))
    }
}
