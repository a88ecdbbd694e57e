//! A puzzle as a table's header stores it, and the file names that follow from those bytes.

use super::fields::{Fields, unknown};
use crate::error::TableFault;
use crate::puzzle::{Cells, Metric, Piece, Puzzle, PuzzleData, Rule, fingerprint};

const NO_BLANK: u8 = 0xff;
/// Added to the metric's code by the long form, so that readers of the short one refuse it by name.
const LONG_FORM: u8 = 2;

pub(super) fn write(puzzle: &Puzzle) -> Vec<u8> {
    let data = puzzle.data();
    let is_long = data.cells.have_twists()
        || puzzle.cells() > 16
        || data.rules.iter().any(|rule| rule.name.starts_with('('));
    let text = |out: &mut Vec<u8>, text: &str| {
        out.push(text.len() as u8);
        out.extend(text.as_bytes());
    };
    let mut out = Vec::new();
    text(&mut out, &data.name);
    out.push(if data.metric == Metric::Step { 1 } else { 2 } + if is_long { LONG_FORM } else { 0 });
    out.push(data.rows.len() as u8);
    out.extend(data.rows.iter().map(|&cells| cells as u8));
    for (piece, &ways) in data.goal.iter().zip(data.cells.twists()) {
        text(&mut out, &piece.label);
        out.extend([ways, piece.twist, piece.modulus].iter().filter(|_| is_long));
    }
    out.extend([data.blank_cell.unwrap_or(NO_BLANK), data.rules.len() as u8]);
    for rule in &data.rules {
        text(&mut out, &rule.name);
        out.push(rule.blank_cell);
        let (sources, turns): (Vec<u8>, Vec<u8>) =
            data.cells.sources_and_turns(&rule.permutation).unzip();
        out.extend(sources.iter().chain(turns.iter().filter(|_| is_long)));
    }
    out
}

pub(super) fn read(fields: &mut Fields) -> Result<Puzzle, TableFault> {
    let senseless =
        |fault: String| TableFault::damaged(format!("its puzzle makes no sense: {fault}"));
    let name = fields.text()?;
    let (metric, is_long) = match fields.byte()? {
        code @ (1 | 3) => (Metric::Step, code > LONG_FORM),
        code @ (2 | 4) => (Metric::Multi, code > LONG_FORM),
        code => return Err(unknown("metric", code)),
    };
    let rows: Vec<usize> = fields.counted_bytes()?.iter().copied().map(usize::from).collect();
    let mut goal = Vec::new();
    let mut twists = Vec::new();
    for _ in 0..rows.iter().sum::<usize>() {
        let label = fields.text()?;
        let twisting = if is_long { fields.take(3)? } else { &[1, 0, 1] };
        twists.push(twisting[0]);
        goal.push(Piece { label, twist: twisting[1], modulus: twisting[2] });
    }
    let cells = Cells::new(twists).map_err(senseless)?;
    let blank_cell = Some(fields.byte()?).filter(|&cell| cell != NO_BLANK);
    let mut rules = Vec::new();
    for _ in 0..fields.byte()? {
        let name = fields.text()?;
        let blank_cell = fields.byte()?;
        let sources = fields.take(cells.len())?;
        let turns = fields.take(if is_long { cells.len() } else { 0 })?;
        rules.push(Rule {
            name,
            blank_cell,
            permutation: cells.permutation(sources, turns).map_err(senseless)?,
        });
    }
    Puzzle::from_data(
        PuzzleData { name, metric, rows, cells, goal, blank_cell, rules },
        Default::default(),
    )
    .map_err(senseless)
}

/// The name of a puzzle's tables, without the extension.
pub(super) fn file_stem(puzzle: &Puzzle) -> String {
    if puzzle.is_usual() {
        return puzzle.name().to_owned();
    }
    let name = puzzle.name().replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    format!("{name}-{}-{:016x}", puzzle.metric(), fingerprint(&write(puzzle)))
}
