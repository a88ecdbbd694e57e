//! Finds a puzzle's stored tables, or builds its complete one, when a board first needs them.

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use super::lazy::Lazy;
use super::shelf::Shelf;
use crate::compact::Compact;
use crate::error::Error;
use crate::progress::Control;
use crate::puzzle::Puzzle;
use crate::search::Searcher;
use crate::table::{Patterns, Table};

pub(super) struct Tables {
    pub puzzle: Puzzle,
    pub shelf: Shelf,
    compact: OnceLock<Option<Compact>>,
    /// Each holds `None` once it is known that there is none.
    stored_table: Lazy<Option<Table>>,
    stored_patterns: Lazy<Option<Searcher>>,
    built_table: Lazy<Option<Table>>,
}

/// What answers a board.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Complete(&'a Table),
    Stored(&'a Searcher),
    OnTheSpot,
}

impl From<Table> for Tables {
    fn from(table: Table) -> Self {
        let none = Self::new(table.puzzle(), Shelf::default());
        Self { stored_table: Lazy::ready(Some(table)), ..none }
    }
}

impl From<Patterns> for Tables {
    fn from(patterns: Patterns) -> Self {
        let none = Self::new(patterns.puzzle(), Shelf::default());
        Self { stored_patterns: Lazy::ready(Some(Searcher::new(patterns))), ..none }
    }
}

impl Tables {
    pub fn new(puzzle: &Puzzle, shelf: Shelf) -> Self {
        Self {
            puzzle: puzzle.clone(),
            shelf,
            compact: OnceLock::new(),
            stored_table: Lazy::default(),
            stored_patterns: Lazy::default(),
            built_table: Lazy::default(),
        }
    }

    /// The form that pattern tables and their search need, if the puzzle has one.
    pub fn compact(&self) -> Option<&Compact> {
        self.compact.get_or_init(|| Compact::of(&self.puzzle)).as_ref()
    }

    /// The complete table, if it is on the shelf or quick to build.
    pub fn complete(&self, control: Control) -> Result<Option<&Table>, Error> {
        match self.stored_table()? {
            Some(table) => Ok(Some(table)),
            None => self
                .built_table
                .get_or_make(control, || self.shelf.build(&self.puzzle, control))
                .map(Option::as_ref),
        }
    }

    /// The search on the stored pattern tables, unless a stored complete table makes it needless.
    pub fn searcher(&self) -> Result<Option<&Searcher>, Error> {
        if self.stored_table()?.is_some() { Ok(None) } else { self.stored_searcher() }
    }

    /// The boards that this search has looked at.
    pub fn nodes(&self) -> u64 {
        let searcher = self.stored_patterns.get().and_then(Option::as_ref);
        searcher.map_or(0, |searcher| searcher.nodes.load(Relaxed))
    }

    pub fn bytes_held(&self) -> u64 {
        let table = self.built_table.get().and_then(Option::as_ref);
        table.map_or(0, |table| table.pages.storage.bytes_held())
    }

    /// What to answer from. It builds the complete table if that is quick, and there is the time.
    pub fn source(&self, control: Control) -> Result<Source<'_>, Error> {
        if let Some(searcher) = self.searcher()? {
            return Ok(Source::Stored(searcher));
        }
        if let Some(table) = self.at_hand()? {
            return Ok(Source::Complete(table));
        }
        let build = || self.shelf.build(&self.puzzle, control);
        let built = self.built_table.get_if_in_time(control, build)?;
        Ok(built.and_then(Option::as_ref).map_or(Source::OnTheSpot, Source::Complete))
    }

    /// The complete table, if nothing need be built for it.
    pub fn at_hand(&self) -> Result<Option<&Table>, Error> {
        Ok(self.stored_table()?.or_else(|| self.built_table.get()?.as_ref()))
    }

    fn stored_table(&self) -> Result<Option<&Table>, Error> {
        let open = |path: &Path| {
            Table::open(path).and_then(|table| {
                Shelf::require_own_file(&self.puzzle, table.puzzle(), path).map(|()| table)
            })
        };
        self.stored_table
            .get_or_make(Control::default(), || {
                self.shelf.find(&Table::file_name(&self.puzzle)).as_deref().map(open).transpose()
            })
            .map(Option::as_ref)
    }

    fn stored_searcher(&self) -> Result<Option<&Searcher>, Error> {
        let open = |path: &Path| {
            Patterns::open(path).and_then(|patterns| {
                Shelf::require_own_file(&self.puzzle, patterns.puzzle(), path)
                    .map(|()| Searcher::new(patterns))
            })
        };
        self.stored_patterns
            .get_or_make(Control::default(), || {
                self.shelf.find(&Patterns::file_name(&self.puzzle)).as_deref().map(open).transpose()
            })
            .map(Option::as_ref)
    }
}
