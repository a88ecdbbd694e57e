//! Makes a puzzle's tables and stores them, as `gen` does. The kind of table is chosen here alone.

use std::path::{Path, PathBuf};

use super::shelf::{Notice, Shelf};
use crate::compact::Compact;
use crate::error::{Error, TableFault};
use crate::generate::{Builder, PatternBuilder, Work, remove_abandoned};
use crate::progress::Control;
use crate::puzzle::Puzzle;
use crate::quick::{Blueprint, Budget, Phases, served_by};
use crate::table::{Kind, MOST_LEVELS, Patterns, Storage, Table, gather_in_huge_pages};
use crate::{memory, text};

/// Pattern tables of this size have fewer entries than a table may have levels.
const NEVER_TOO_DEEP: u64 = MOST_LEVELS as u64 / 8;
/// With what it takes to make them, tables of this size stay within 512 MB of memory.
const USUAL_SIZE_OF_PHASES: u64 = 400_000_000;

/// Which tables are wanted, and where.
///
/// ```
/// use permtable::{Control, Puzzle, Shelf, Stored, TableRequest};
///
/// # let folder = tempfile::tempdir().unwrap();
/// let eight = Puzzle::named("eight")?;
/// let shelf = Shelf::usual(Some(folder.path()));
/// let request = TableRequest::default();
/// assert!(matches!(request.run(&eight, &shelf, Control::default())?.1, Stored::Written(_)));
/// assert_eq!(request.run(&eight, &shelf, Control::default())?.1, Stored::Current);
/// # Ok::<(), permtable::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TableRequest {
    /// Which kind.
    pub kind: TableKind,
    /// The most that pattern tables or those of phases may take on disk, if not the usual size.
    pub size: Option<u64>,
    /// The most memory to use. What the system has free is a limit in any case.
    pub memory: Option<u64>,
    /// Where to search, if not in memory. The table is then the complete one.
    pub work: Option<Work>,
    /// The file to write, in place of the usual one on the shelf.
    pub file: Option<PathBuf>,
    /// Whether to replace whatever is there.
    pub force: bool,
}

/// A kind of table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableKind {
    /// The complete table if it can be built, and else pattern tables.
    #[default]
    Best,
    /// The complete table.
    Complete,
    /// The complete table, by [the plain search](Builder::plain_search).
    CompleteByPlainSearch,
    /// Pattern tables, chosen to fill the size.
    Patterns,
    /// Pattern tables of [these tiles](PatternBuilder::named).
    NamedPatterns(Vec<String>),
    /// The tables of the phases of a [quick](Control::quick) solution.
    Quick,
}

/// What became of a request.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stored {
    /// The tables were built. This describes them in a few words.
    Written(String),
    /// The file had just these tables already.
    Current,
    /// The file has larger tables, which were kept.
    KeptStronger,
    /// The file has pattern tables that someone chose, which were kept.
    KeptHandPicked,
}

impl TableRequest {
    /// Builds and saves the tables, unless that would gain nothing or lose something. Gives their file.
    pub fn run(
        &self,
        puzzle: &Puzzle,
        shelf: &Shelf,
        control: Control,
    ) -> Result<(PathBuf, Stored), Error> {
        let size = self.size.unwrap_or(PatternBuilder::USUAL_SIZE);
        let patterns = |builder| self.patterns(builder, puzzle, shelf, control);
        match &self.kind {
            TableKind::Best | TableKind::Complete if self.work.is_some() && self.size.is_none() => {
                self.complete(puzzle, shelf, control)
            }
            _ if self.work.is_some() => Err(Error::definition(
                "a folder for the work is only for the complete table, by the block search",
            )),
            TableKind::Patterns => patterns(PatternBuilder::within(puzzle, size)),
            TableKind::NamedPatterns(tiles) => patterns(PatternBuilder::named(puzzle, tiles)?),
            TableKind::Quick => self.phases(&served_by(puzzle), shelf, control),
            kind => match self.complete(puzzle, shelf, control) {
                refused @ Err(_) if Compact::of(puzzle).is_none() => refused,
                Err(Error::Memory { .. }) if *kind == TableKind::Best => {
                    shelf.tell(Notice::PatternsInstead(puzzle, "large"));
                    patterns(PatternBuilder::within(puzzle, size))
                }
                Err(Error::TooDeep { .. }) if *kind == TableKind::Best => {
                    shelf.tell(Notice::PatternsInstead(puzzle, "deep"));
                    patterns(PatternBuilder::within(puzzle, size.min(NEVER_TOO_DEEP)))
                }
                stored => stored,
            },
        }
    }

    fn complete(
        &self,
        puzzle: &Puzzle,
        shelf: &Shelf,
        control: Control,
    ) -> Result<(PathBuf, Stored), Error> {
        let path = self.destination(shelf, puzzle, Kind::BestMoves)?;
        let mut builder =
            Builder::new(puzzle).memory_limit(self.memory.unwrap_or(u64::MAX)).control(control);
        if self.kind == TableKind::CompleteByPlainSearch {
            builder = builder.plain_search();
        }
        let check_pages = |table: &Table| match self.work {
            Some(_) => table.check_pages_by_copy(control),
            None => table.check_pages(),
        };
        let is_current = self.may_keep()
            && Table::open(&path)
                .is_ok_and(|table| table.puzzle() == puzzle && check_pages(&table).is_ok());
        control.go_on()?;
        if self.size.is_some() && (is_current || builder.fits()) {
            return Err(Error::definition(format!(
                "the complete table of {} fits, and a size is for pattern tables; ask for those with --patterns",
                puzzle.name()
            )));
        } else if is_current {
            remove_abandoned(&path);
            self.work.as_ref().map_or(Ok(()), |work| work.tidy(puzzle))?;
            return Ok((path, Stored::Current));
        }
        let table = match (&self.work, self.memory) {
            (Some(work), Some(bytes)) => {
                work.clone().memory_limit(bytes).build(puzzle, &path, control)
            }
            (Some(work), None) => work.build(puzzle, &path, control),
            (None, _) => builder.save(&path),
        };
        let summary = table?.to_string();
        Ok((path, Stored::Written(summary)))
    }

    fn patterns(
        &self,
        builder: PatternBuilder,
        puzzle: &Puzzle,
        shelf: &Shelf,
        control: Control,
    ) -> Result<(PathBuf, Stored), Error> {
        let path = self.destination(shelf, puzzle, Kind::Patterns)?;
        let plan = builder.plan()?;
        // The old file is closed again at once: Windows will not replace one that is mapped.
        let old = Patterns::open(&path).ok().filter(|old| !self.force && old.puzzle() == puzzle);
        let kept = old.and_then(|old| {
            let kept = match plan.would_build(&old) {
                true => self.may_keep().then_some(Stored::Current),
                false if plan.covers(&old) => None,
                false if plan.reduces(&old) && plan.has_outgrown(&old) => None,
                false if plan.bytes() <= old.set.packing().body_bytes() => {
                    Some(Stored::KeptStronger)
                }
                false => (!plan.has_outgrown(&old)).then_some(Stored::KeptHandPicked),
            };
            kept.filter(|_| old.check_pages().is_ok())
        });
        if let Some(kept) = kept {
            remove_abandoned(&path);
            return Ok((path, kept));
        }
        let summary = builder
            .memory_limit(self.memory.unwrap_or(u64::MAX))
            .control(control)
            .save(&path)?
            .to_string();
        Ok((path, Stored::Written(summary)))
    }

    fn phases(
        &self,
        puzzle: &Puzzle,
        shelf: &Shelf,
        control: Control,
    ) -> Result<(PathBuf, Stored), Error> {
        let path = self.destination(shelf, puzzle, Kind::Phases)?;
        let size = self.size.unwrap_or(USUAL_SIZE_OF_PHASES);
        let old = Phases::open(&path).ok().filter(|old| self.may_keep() && old.puzzle() == puzzle);
        let old_size =
            old.filter(|old| old.size >= size && old.check_pages().is_ok()).map(|old| old.size);
        if let Some(old_size) = old_size {
            remove_abandoned(&path);
            return Ok((
                path,
                if old_size == size { Stored::Current } else { Stored::KeptStronger },
            ));
        }
        memory::require("the tables of the phases", Blueprint::memory(size), self.memory)?;
        let name = puzzle.name();
        let blueprint = Blueprint::of(puzzle, control)?.ok_or_else(|| {
            let remedy = if puzzle.slides() { "" } else { "; or name subgroups with --phases" };
            Error::definition(format!("{name} has no chain of subgroups that tables would help with, so use --quick without any{remedy}"))
        })?;
        let phases = blueprint.build(Budget { bytes: size, work: u64::MAX }, Some(&path), control)?.ok_or_else(|| {
            Error::definition(format!("tables of {} are too small for the phases of {name}; give a larger size, or name subgroups that lie closer together with --phases", text::size(size)))
        })?;
        gather_in_huge_pages(phases.storage().bytes());
        Ok((path, Stored::Written(phases.to_string())))
    }

    /// A file that is named is written even if it is current.
    fn may_keep(&self) -> bool {
        !self.force && self.file.is_none()
    }

    fn destination(&self, shelf: &Shelf, puzzle: &Puzzle, kind: Kind) -> Result<PathBuf, Error> {
        let Some(file) = &self.file else {
            let name = match kind {
                Kind::BestMoves => Table::file_name(puzzle),
                Kind::Patterns => Patterns::file_name(puzzle),
                Kind::Phases => Phases::file_name(puzzle),
            };
            let folder = shelf.folders().last();
            return folder
                .map(|folder| folder.join(name))
                .ok_or_else(|| Error::definition("there is no folder for tables; name one"));
        };
        if !self.force
            && let Some(held) = what_would_be_lost(file, puzzle, kind)
        {
            return Err(Error::definition(format!(
                "{} {held}; choose another name, or give --force",
                file.display()
            )));
        }
        Ok(file.clone())
    }
}

/// What a file holds, if to write these tables there would lose something. A damaged table is no
/// loss, and nor is a complete one that is built in a second.
fn what_would_be_lost(file: &Path, puzzle: &Puzzle, kind: Kind) -> Option<String> {
    match file.is_file().then(|| Storage::open(file)?.header())? {
        Ok((old, _)) if old.kind == kind && old.puzzle == *puzzle => None,
        Ok((old, _)) if old.kind == Kind::BestMoves && Builder::new(&old.puzzle).is_quick() => None,
        Ok((old, _)) => Some(format!("has {}", old.contents())),
        Err(Error::Table { fault: TableFault::Unsupported { .. }, .. }) => {
            Some("has a table of a later version".to_owned())
        }
        Err(Error::Table { fault: TableFault::Foreign, .. } | Error::Io { .. }) => {
            Some("is not a table".to_owned())
        }
        Err(_) => None,
    }
}
