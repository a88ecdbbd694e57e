//! Reads a table, and answers from it.

mod entries;
mod levels;
mod proof;
mod solve;
mod storage;

use std::fmt;
use std::fs::File;
use std::path::{Path, PathBuf};

use self::entries::SoundPages;
pub use self::solve::Solutions;
use self::storage::Storage;
use crate::format::{self, Header};
use crate::simd::Instructions;
use crate::{Builder, Error, Puzzle, TableFault};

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
/// table.verify(&|_| {})?;
/// # Ok::<(), permtable::Error>(())
/// ```
pub struct Table {
    storage: Storage,
    path: Option<PathBuf>,
    header: Header,
    sound_pages: SoundPages,
    instructions: Instructions,
}

impl Table {
    /// Builds a puzzle's table in memory. [`Builder`] has the options.
    pub fn build(puzzle: &Puzzle) -> Result<Self, Error> {
        Builder::new(puzzle).build()
    }

    /// Memory-maps a table file.
    ///
    /// The file may be replaced or deleted while it is open, as [`Builder::save`] does. It must
    /// not be overwritten in place: that can change pages already checked, or end the process.
    /// Where that cannot be ruled out, read the file and use [`from_bytes`](Self::from_bytes).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        // Opening a named pipe would wait for ever.
        if !path.metadata().map_err(Error::io("open", path))?.is_file() {
            return Err(Error::Table { path: Some(path.to_owned()), fault: TableFault::Foreign });
        }
        Self::from_file(&File::open(path).map_err(Error::io("open", path))?, path)
    }

    pub(crate) fn from_file(file: &File, path: &Path) -> Result<Self, Error> {
        Self::new(Storage::map(file).map_err(Error::io("map", path))?, Some(path.to_owned()))
    }

    /// Takes the bytes of a table file.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, Error> {
        Self::new(Storage::Owned(bytes), None)
    }

    fn new(storage: Storage, path: Option<PathBuf>) -> Result<Self, Error> {
        match format::read_header(&storage) {
            Ok(header) => {
                let sound_pages = SoundPages::none_of(header.packing.pages() as usize);
                Ok(Self { storage, path, header, sound_pages, instructions: Instructions::best() })
            }
            Err(fault) => Err(Error::Table { path, fault }),
        }
    }

    /// The name that `gen` and `lookup` give a puzzle's table. Puzzles that differ in anything,
    /// such as the goal, the metric or one move, get different names.
    pub fn file_name(puzzle: &Puzzle) -> String {
        if Puzzle::named(puzzle.name()).is_ok_and(|usual| usual == *puzzle) {
            return format!("{}.ptab", puzzle.name());
        }
        // 64-bit FNV-1a, which will not change between releases as a library's hash might.
        let fingerprint = (format::encode_puzzle(puzzle).iter())
            .fold(0xcbf2_9ce4_8422_2325u64, |hash, &byte| {
                (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
            });
        let name = puzzle.name().replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
        format!("{name}-{}-{fingerprint:016x}.ptab", puzzle.metric())
    }

    /// The puzzle that the table solves.
    pub fn puzzle(&self) -> &Puzzle {
        &self.header.puzzle
    }

    /// The table's file, unless it is held in memory.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The bytes of the table's file.
    pub fn as_bytes(&self) -> &[u8] {
        &self.storage
    }

    /// The number of boards whose shortest solutions have 0 moves, 1 move, and so on.
    pub fn depths(&self) -> &[u64] {
        &self.header.depths
    }

    /// The length of the longest of the shortest solutions.
    pub fn diameter(&self) -> usize {
        self.header.depths.len() - 1
    }

    /// The number of boards that have a solution.
    pub fn reachable(&self) -> u64 {
        self.header.depths.iter().sum()
    }

    #[cold]
    fn damaged(&self, detail: String) -> Error {
        Error::Table { path: self.path.clone(), fault: TableFault::damaged(detail) }
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = f.debug_struct("Table");
        table
            .field("puzzle", &self.puzzle().name())
            .field("path", &self.path)
            .finish_non_exhaustive()
    }
}
