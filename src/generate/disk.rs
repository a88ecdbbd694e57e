//! How much room a disk has, and how to wait until it holds what was written.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

/// The size of a folder's disk, and what is free there. Some network shares report no size at all.
#[cfg(not(target_family = "wasm"))]
fn space(folder: &Path) -> Option<(u64, u64)> {
    let disk = fs4::statvfs(folder).ok().filter(|disk| disk.total_space() > 0)?;
    Some((disk.total_space(), disk.available_space()))
}

#[cfg(target_family = "wasm")]
fn space(_: &Path) -> Option<(u64, u64)> {
    None
}

pub(super) fn free_space(folder: &Path) -> Option<u64> {
    space(folder).map(|(_, free)| free)
}

/// Disks are told apart by their sizes. So two of just one size count as one, which errs on the safe side.
pub(super) fn are_on_one_disk(folder: &Path, other: &Path) -> bool {
    let size = |folder| space(folder).map(|(size, _)| size);
    size(folder) == size(other)
}

pub(super) fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        // A share may not sync at all. The checksums would still catch a crash.
        Err(refusal)
            if matches!(refusal.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput) =>
        {
            Ok(())
        }
        synced => synced,
    }
}

/// Not every system can sync a folder. A rename is atomic regardless.
pub(super) fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}
