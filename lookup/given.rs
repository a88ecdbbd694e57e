//! `--answers`: the solutions that a user holds already, in the submissions of a competition.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;
use permtable::Error;
use permtable::input::{Record, Source, Submissions};
use permtable::text::counted;

use crate::cli::note;
use crate::sheet::lock;

pub struct Given {
    pub submissions: Submissions,
    /// How many answers were no solutions, and the fault of the one for the earliest row.
    unfit: AtomicUsize,
    first_unfit: Mutex<Option<(u64, String)>>,
}

impl Given {
    /// `None` if there are no files.
    pub fn read(files: &[PathBuf]) -> Result<Option<Self>> {
        let mut submissions = Submissions::default();
        for file in files {
            submissions.read(Source::open(file)?)?;
        }
        let given = Self { submissions, unfit: 0.into(), first_unfit: None.into() };
        Ok((!files.is_empty()).then_some(given))
    }

    /// The shortest of a record's answers that `read` takes for a solution.
    pub fn best<'a, T>(
        &'a self,
        record: &Record,
        read: impl Fn(&'a str) -> Result<Vec<T>, Error>,
    ) -> Option<Vec<T>> {
        let mut solutions = Vec::new();
        for answer in self.submissions.of(record).ok()? {
            match read(&answer.moves) {
                Ok(moves) => solutions.push(moves),
                // A run that was cut short leaves such rows.
                Err(_) if answer.moves.is_empty() => {}
                Err(fault) => {
                    self.unfit.fetch_add(1, Relaxed);
                    let mut first = lock(&self.first_unfit);
                    let own = (record.line(), format!("{}: {fault}", answer.place));
                    *first = first.take().into_iter().chain([own]).min();
                }
            }
        }
        solutions.into_iter().min_by_key(Vec::len)
    }

    /// Tells of the answers that were of no use.
    pub fn note_the_rest(&self) {
        if let Some((_, first)) = &*lock(&self.first_unfit) {
            let unfit = counted(self.unfit.load(Relaxed), "answer");
            note(format!(
                "note: set aside {unfit} that did not solve the board; the first is on {first}"
            ));
        }
        if let unused @ 1.. = self.submissions.unused() {
            note(format!("note: no board has {} of the answers", counted(unused, "id")));
        }
    }
}
