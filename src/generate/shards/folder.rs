//! The files of a search in its folder: their names, how they are written, and the folder's lock.
//!
//! A name says whose file it is: `pancake-14.growth.v1.level-9-shard-120.ptwork`. So a folder of
//! other work is known even if it is damaged, and no file is deleted that is not this search's.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::plan::Job;
use crate::error::{Error, WorkFault};
use crate::generate::disk::{sync, sync_folder};
use crate::generate::records::{Reader, Writer};
use crate::puzzle::Puzzle;
use crate::table::file_stem;

/// It changes with the meaning of any file, so that no version of the program misreads another's.
const VERSION: &str = "v1";
const EXTENSION: &str = ".ptwork";
const LOCK: &str = "lock.ptwork";
const PARTIAL: &str = "partial-";

/// One of the files of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Part {
    /// The ledgers of even and of odd depths take turns in two files.
    Ledger { parity: usize },
    /// A shard, as the level of this depth left it.
    Level { depth: usize, shard: usize },
    /// A shard's entries of the table.
    Entries { shard: usize },
}

impl Part {
    fn name(self) -> String {
        match self {
            Self::Ledger { parity } => format!("ledger-{parity}"),
            Self::Level { depth, shard } => format!("level-{depth}-shard-{shard}"),
            Self::Entries { shard } => format!("entries-{shard}"),
        }
    }

    fn named(name: &str) -> Option<Self> {
        Some(match Vec::from_iter(name.split('-'))[..] {
            ["ledger", parity] => Self::Ledger { parity: parity.parse().ok()? },
            ["level", depth, "shard", shard] => {
                Self::Level { depth: depth.parse().ok()?, shard: shard.parse().ok()? }
            }
            ["entries", shard] => Self::Entries { shard: shard.parse().ok()? },
            _ => return None,
        })
    }
}

/// A file in the folder that some search has made.
struct Found {
    entry: fs::DirEntry,
    owner: String,
    /// `None` for a file that was still being written.
    part: Option<Part>,
}

impl Found {
    fn of(entry: fs::DirEntry) -> Option<Self> {
        let name = entry.file_name().into_string().ok()?;
        let (owner, rest) = name.strip_suffix(EXTENSION)?.rsplit_once('.')?;
        let part = Part::named(rest);
        let is_partial = (rest.strip_prefix(PARTIAL))
            .is_some_and(|letters| letters.bytes().all(|letter| letter.is_ascii_alphanumeric()));
        (part.is_some() || is_partial).then(|| Self { entry, owner: owner.to_owned(), part })
    }
}

/// The files of one search.
#[derive(Clone)]
pub(super) struct Folder {
    pub path: PathBuf,
    /// How their names begin.
    owner: String,
}

impl Folder {
    pub fn new(path: &Path, puzzle: &Puzzle, job: Job) -> Self {
        let owner = format!("{}.{}.{VERSION}", file_stem(puzzle), job.name());
        Self { path: path.to_owned(), owner }
    }

    fn name_of(&self, part: Part) -> String {
        format!("{}.{}{EXTENSION}", self.owner, part.name())
    }

    pub fn path_of(&self, part: Part) -> PathBuf {
        self.path.join(self.name_of(part))
    }

    fn seed_of(&self, part: Part) -> u32 {
        crc32fast::hash(self.name_of(part).as_bytes())
    }

    pub fn error(&self, fault: WorkFault) -> Error {
        Error::Work { folder: self.path.clone(), fault }
    }

    pub fn open(&self, part: Part) -> io::Result<Reader> {
        Reader::open(&self.path_of(part), self.seed_of(part))
    }

    /// Writes a file, which gets its name only once it is whole.
    pub fn write(
        &self,
        part: Part,
        contents: impl FnOnce(&mut Writer) -> io::Result<()>,
    ) -> Result<(), Error> {
        let write = || {
            // Made as any file is, so that workers who run as another user can read it.
            let partial = tempfile::Builder::new()
                .prefix(&format!("{}.{PARTIAL}", self.owner))
                .suffix(EXTENSION)
                .make_in(&self.path, |name| File::create_new(name))?;
            let mut writer = Writer::new(partial.as_file(), self.seed_of(part));
            contents(&mut writer)?;
            writer.finish()?;
            partial.persist(self.path_of(part))?;
            Ok(())
        };
        write().map_err(|cause| self.refused("write", part, cause))
    }

    /// Waits until a file is on the disk itself. One that is missing is dealt with when it is read.
    pub fn sync(&self, part: Part) -> Result<(), Error> {
        let synced =
            File::options().write(true).open(self.path_of(part)).and_then(|file| sync(&file));
        unless_missing(synced).map_err(|cause| self.refused("write", part, cause))
    }

    /// The same, for the names of the files.
    pub fn sync_names(&self) {
        sync_folder(&self.path);
    }

    pub fn remove(&self, part: Part) -> Result<(), Error> {
        unless_missing(fs::remove_file(self.path_of(part)))
            .map_err(|cause| self.refused("delete", part, cause))
    }

    pub fn refused(&self, verb: &str, part: Part, cause: io::Error) -> Error {
        match cause.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => self.error(WorkFault::Full),
            _ => Error::io(verb, &self.path_of(part))(cause),
        }
    }

    fn each_found(&self, mut visit: impl FnMut(Found) -> Result<(), Error>) -> Result<(), Error> {
        let failed = Error::io("read the folder", &self.path);
        for entry in fs::read_dir(&self.path).map_err(&failed)? {
            Found::of(entry.map_err(&failed)?).map_or(Ok(()), &mut visit)?;
        }
        Ok(())
    }

    /// What this search's files take so far.
    pub fn bytes_held(&self) -> Result<u64, Error> {
        let mut bytes = 0;
        self.each_found(|Found { entry, owner, .. }| {
            bytes +=
                entry.metadata().ok().filter(|_| owner == self.owner).map_or(0, |file| file.len());
            Ok(())
        })?;
        Ok(bytes)
    }

    /// Deletes each file of this search that is not to be kept, and any that was left half written.
    pub fn retain(&self, is_kept: impl Fn(Part) -> bool) -> Result<(), Error> {
        self.each_found(|Found { entry, owner, part }| {
            if owner != self.owner || part.is_some_and(&is_kept) {
                return Ok(());
            }
            let path = entry.path();
            unless_missing(fs::remove_file(&path)).map_err(Error::io("delete", &path))
        })
    }

    /// Deletes all of this search's files. The ledgers go last, since they have the counts.
    pub fn clear(&self) -> Result<(), Error> {
        self.retain(|part| matches!(part, Part::Ledger { .. }))?;
        self.retain(|_| false)
    }

    /// Makes the folder, and takes it for this search alone.
    pub fn claim(&self) -> Result<Claim, Error> {
        fs::create_dir_all(&self.path).map_err(Error::io("make the folder", &self.path))?;
        let claim = self.lock()?;
        self.each_found(|Found { owner, .. }| match owner == self.owner {
            true => Ok(()),
            false => Err(self.error(WorkFault::Occupied { held: described(&owner) })),
        })?;
        Ok(claim)
    }

    fn lock(&self) -> Result<Claim, Error> {
        let path = self.path.join(LOCK);
        loop {
            let file = File::options().create(true).write(true).truncate(false).open(&path);
            let file = file.map_err(Error::io("write in the folder", &self.path))?;
            // Where locks do not work at all, the user is trusted to run one search at a time.
            if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
                return Err(self.error(WorkFault::InUse));
            }
            // The last holder may have deleted the file in the instant before the lock.
            if path.exists() {
                return Ok(Claim { path, _file: file });
            }
        }
    }
}

/// A lock on a folder. The system drops it however the process ends.
pub(super) struct Claim {
    path: PathBuf,
    _file: File,
}

impl Drop for Claim {
    fn drop(&mut self) {
        // A lock's file that stays behind holds nothing, and the next search takes it over.
        let _ = fs::remove_file(&self.path);
    }
}

fn unless_missing(done: io::Result<()>) -> io::Result<()> {
    done.or_else(|cause| if cause.kind() == ErrorKind::NotFound { Ok(()) } else { Err(cause) })
}

/// `growth of pancake-14`
fn described(owner: &str) -> String {
    match Vec::from_iter(owner.rsplitn(3, '.'))[..] {
        [VERSION, job, puzzle] => format!("{job} of {puzzle}"),
        _ => format!("another version of permtable, {owner}"),
    }
}
