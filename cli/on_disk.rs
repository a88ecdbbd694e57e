//! `--work`: a search that is kept in a folder.

use std::path::Path;

use permtable::Work;

use super::note;

pub const WORK_HELP: &str =
    "Keep the search in this folder, past memory; after any stop, the same command goes on";

/// The work in a folder, whose notices are notes unless it `is_quiet`.
pub fn work_in(folder: &Path, is_quiet: bool) -> Work {
    Work::new(folder).notify(move |notice| {
        if !is_quiet {
            note(format!("note: {notice}"));
        }
    })
}
