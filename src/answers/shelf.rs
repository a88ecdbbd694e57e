//! Where tables are kept.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, TableFault};
use crate::generate::Builder;
use crate::progress::Control;
use crate::puzzle::Puzzle;
use crate::table::Table;

/// The folders in which an [`Oracle`](crate::Oracle) looks for tables. New ones go in the last.
/// The default has none, so every table is built in memory.
#[derive(Clone)]
pub struct Shelf {
    folders: Vec<PathBuf>,
    is_read_only: bool,
    listener: Arc<dyn Fn(Notice) + Send + Sync>,
}

/// Something that a user may want to be told.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Notice<'a> {
    /// A complete table was missing, and quick to build; or the tables of a quick solution were.
    #[error("built the table of {}, and saved it as {}", .0.name(), .1.display())]
    Saved(&'a Puzzle, &'a Path),
    /// The same, but it could not be saved.
    #[error("built the table of {} in memory only: {}", .0.name(), .1)]
    NotSaved(&'a Puzzle, &'a Error),
    /// No tables were found, so small ones are being built for this run.
    #[error("{} has no tables yet, so small ones are made on the spot", .0.name())]
    OnTheSpot(&'a Puzzle),
    /// The complete table was asked for if it could be built, and it is too `large` or too `deep`.
    #[error("the complete table of {} is too {}, so these are pattern tables", .0.name(), .1)]
    PatternsInstead(&'a Puzzle, &'static str),
}

impl Default for Shelf {
    fn default() -> Self {
        Self { folders: Vec::new(), is_read_only: false, listener: Arc::new(|_| {}) }
    }
}

impl Shelf {
    /// The folders that the programs use: `chosen`; or else `$PERMTABLE_DIR`; or else `./data` and
    /// then the user's cache folder.
    pub fn usual(chosen: Option<&Path>) -> Self {
        let from_environment = || std::env::var_os("PERMTABLE_DIR").filter(|dir| !dir.is_empty());
        let folders =
            match chosen.map(Path::to_owned).or_else(|| from_environment().map(PathBuf::from)) {
                Some(folder) => vec![folder],
                None => [PathBuf::from("data")]
                    .into_iter()
                    .chain(dirs::cache_dir().map(|cache| cache.join("permtable")))
                    .collect(),
            };
        Self { folders, ..Self::default() }
    }

    /// Calls `listener` with each notice, from any thread.
    #[must_use]
    pub fn notify(self, listener: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), ..self }
    }

    /// The folders, in the order in which they are tried.
    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    pub(super) fn tell(&self, notice: Notice) {
        (self.listener)(notice);
    }

    /// The same, but new tables stay in memory.
    pub(super) fn read_only(&self) -> Self {
        Self { is_read_only: true, ..self.clone() }
    }

    /// The folder that new tables go in.
    pub(super) fn saves_in(&self) -> Option<&PathBuf> {
        self.folders.last().filter(|_| !self.is_read_only)
    }

    pub(super) fn find(&self, file_name: &str) -> Option<PathBuf> {
        self.folders.iter().map(|folder| folder.join(file_name)).find(|path| path.exists())
    }

    /// Builds and saves a puzzle's complete table, if that is quick and the puzzle not too deep.
    pub(super) fn build(&self, puzzle: &Puzzle, control: Control) -> Result<Option<Table>, Error> {
        let builder = Builder::new(puzzle).control(control);
        if !builder.is_quick() {
            return Ok(None);
        }
        let build = |path: Option<&Path>| {
            path.map_or_else(|| builder.build(), |own| builder.save(own)).map(Some)
        };
        match self.keep(puzzle, &Table::file_name(puzzle), build) {
            Err(Error::TooDeep { .. }) => Ok(None),
            built => built,
        }
    }

    /// Has `build` make a puzzle's table in a file of this name, or in memory if none can be written.
    pub(super) fn keep<T>(
        &self,
        puzzle: &Puzzle,
        file_name: &str,
        build: impl Fn(Option<&Path>) -> Result<Option<T>, Error>,
    ) -> Result<Option<T>, Error> {
        let Some(path) = self.saves_in().map(|folder| folder.join(file_name)) else {
            return build(None);
        };
        Ok(match build(Some(&path)) {
            Err(error @ (Error::Io { .. } | Error::Disk { .. })) => {
                build(None)?.inspect(|_| self.tell(Notice::NotSaved(puzzle, &error)))
            }
            saved => saved?.inspect(|_| self.tell(Notice::Saved(puzzle, &path))),
        })
    }

    /// Refuses a file that has the name of one puzzle's tables, and holds another's.
    pub(super) fn require_own_file(
        puzzle: &Puzzle,
        held: &Puzzle,
        path: &Path,
    ) -> Result<(), Error> {
        if held == puzzle {
            return Ok(());
        }
        let fault = TableFault::Mismatch { held: format!("the table of another puzzle, {held}") };
        Err(Error::Table { path: Some(path.to_owned()), fault })
    }
}

impl fmt::Debug for Shelf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Shelf").field(&self.folders).finish()
    }
}
