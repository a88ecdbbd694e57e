//! Replaces a file in one step, so that its name only ever stands for a whole table.
//!
//! A writer holds a lock on its temporary file. The system drops the lock however the writer ends,
//! so an unlocked temporary file is a dead writer's, and the next writer removes it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::disk::{free_space, sync, sync_folder};
use crate::error::Error;

const TEMPORARY_PREFIX: &str = ".permtable-";
const TEMPORARY_SUFFIX: &str = ".tmp";
/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// A temporary file, and the name that it will take. It is removed if it is dropped before that.
pub(super) struct Replacement {
    temporary: NamedTempFile,
    target: PathBuf,
}

impl Replacement {
    /// Fails now, and not after a long search, if a file of `bytes` cannot be written at `path`.
    pub fn begin(path: &Path, bytes: u64) -> Result<Self, Error> {
        let failed = Error::io("write", path);
        let target = end_of_links(path);
        let old = target.symlink_metadata().ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(failed(io::Error::other("it is not a regular file; name a file")));
        }
        let folder = folder_of(&target);
        fs::create_dir_all(folder).map_err(Error::io("make the folder", folder))?;
        remove_abandoned(&target);
        if let Some(available) = free_space(folder).filter(|&free| free < bytes) {
            return Err(Error::Disk { path: path.to_owned(), needed: bytes, available });
        }
        loop {
            // Made as any file is, so that the umask decides who may read a new table.
            let temporary = tempfile::Builder::new()
                .prefix(TEMPORARY_PREFIX)
                .suffix(TEMPORARY_SUFFIX)
                .make_in(folder, |name| File::create_new(name))
                .map_err(&failed)?;
            // Where locks do not work, no writer can take one to remove this file either.
            let _ = temporary.as_file().lock();
            if let Some(old) = &old {
                // A share that has no permissions refuses this, and then there are none to keep.
                let _ = temporary.as_file().set_permissions(old.permissions());
            }
            // Another writer may have taken it for abandoned in the instant before the lock.
            if temporary.path().exists() {
                return Ok(Self { temporary, target });
            }
        }
    }

    pub fn folder(&self) -> &Path {
        folder_of(&self.target)
    }

    pub fn file(&mut self) -> &mut File {
        self.temporary.as_file_mut()
    }

    /// Gives the file its name, and hands it back for reading.
    pub fn commit(self) -> Result<File, Error> {
        let failed = Error::io("write", &self.target);
        sync(self.temporary.as_file()).map_err(&failed)?;
        let file = self.temporary.persist(&self.target).map_err(|refusal| failed(refusal.error))?;
        sync_folder(folder_of(&self.target));
        let _ = file.unlock();
        Ok(file)
    }
}

/// Through a symbolic link, the table is written and the link is kept, even if it led nowhere.
fn end_of_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last().unwrap_or_default()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Removes the temporary files that dead writers have left beside `path`.
pub(crate) fn remove_abandoned(path: &Path) {
    for entry in fs::read_dir(folder_of(path)).into_iter().flatten().flatten() {
        let is_ours =
            |name: &str| name.starts_with(TEMPORARY_PREFIX) && name.ends_with(TEMPORARY_SUFFIX);
        if entry.file_name().to_str().is_some_and(is_ours)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::open(entry.path())
            && file.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}
