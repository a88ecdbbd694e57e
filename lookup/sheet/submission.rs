//! `--format submission`: the rows that Kaggle's scorers take.
//!
//! A path may begin with `-f0`, and a scorer would not know the apostrophe that guards such a cell in
//! CSV. So a submission has no guard, and instead holds nothing from which a formula could be made.

use std::sync::OnceLock;

use anyhow::{Result, anyhow, ensure};
use permtable::input::{Layout, Record};
use permtable::text::quoted;
use permtable::{Notation, Puzzle};

use crate::output::write_csv;

/// The layout is that of the first record.
#[derive(Default)]
pub struct Submission(OnceLock<Layout>);

impl Submission {
    /// Writes the header, unless that has been done.
    pub fn begin(&self, records: &[Record], out: &mut Vec<u8>) -> Result<()> {
        let Some(first) = records.first().filter(|_| self.0.get().is_none()) else { return Ok(()) };
        let layout = first.layout().map_err(|error| anyhow!("line {}: {error}", first.line()))?;
        self.0.get_or_init(|| layout);
        Ok(write_csv(out, layout.keys.iter().chain([&layout.moves]))?)
    }

    /// The cells of a record's row that come before its moves.
    pub fn keys<'r>(&self, record: &'r Record) -> Result<Vec<&'r str>> {
        let key = |name: &&str| {
            let text = record.key(name).ok_or_else(|| anyhow!("this row has no {name}"))?;
            // A board has commas and spaces, which no formula gains by.
            require_plain(text, |c| ".,_- ".contains(c), name).map(|()| text)
        };
        self.0.get().into_iter().flat_map(|layout| layout.keys).map(key).collect()
    }
}

/// Refuses a name that a scorer would cut in two, or that a spreadsheet could run.
pub fn require_plain_name(name: &str) -> Result<()> {
    require_plain(name, |c| "_-'".contains(c), "move")
}

/// The same for all the moves of a puzzle. Slides are named by their tiles.
pub fn require_plain_names(puzzle: &Puzzle) -> Result<()> {
    let goal = puzzle.goal();
    match puzzle.slides() {
        true => puzzle.tiles(&goal).try_for_each(require_plain_name),
        false => puzzle.moves().try_for_each(|step| {
            require_plain_name(&puzzle.move_name(&goal, step, Notation::Name))
        }),
    }
}

fn require_plain(text: &str, is_harmless: impl Fn(char) -> bool, what: &str) -> Result<()> {
    let odd = text.matches(|c: char| !c.is_alphanumeric() && !is_harmless(c)).next();
    ensure!(
        odd.is_none(),
        "a submission cannot hold the {} of the {what} {}; rename it, or use --format csv",
        quoted(odd.unwrap_or_default()),
        quoted(text)
    );
    Ok(())
}
