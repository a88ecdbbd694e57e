//! A puzzle as a table's header stores it, and the file names that follow from those bytes.

use super::fields::{Fields, unknown};
use crate::error::TableFault;
use crate::group::Cells;
use crate::puzzle::{
    Extras, Metric, Move, Piece, Puzzle, PuzzleData, Rule, StickerList, fingerprint,
};

/// Added to the metric's code by the long form, so that readers of the short one refuse it by name.
const LONG_FORM: u8 = 2;
/// Added to the metric's code if the stickers of the puzzle's file follow its moves.
const WITH_STICKERS: u8 = 4;
/// Added to the metric's code by the wide form, which is the long one with two bytes for each number.
const WIDE_FORM: u8 = 8;

/// The bytes of a count, or of a cell's number. All ones stands for no cell.
#[derive(Clone, Copy)]
struct Width(usize);

impl Width {
    fn of(flags: u8) -> Self {
        Self(if flags & WIDE_FORM == 0 { 1 } else { 2 })
    }

    fn no_cell(self) -> usize {
        (1 << (8 * self.0)) - 1
    }

    fn write(self, out: &mut Vec<u8>, number: usize) {
        out.extend(&number.to_le_bytes()[..self.0]);
    }

    fn read(self, fields: &mut Fields) -> Result<usize, TableFault> {
        Ok(fields.take(self.0)?.iter().rfold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    fn read_many(self, fields: &mut Fields, count: usize) -> Result<Vec<usize>, TableFault> {
        (0..count).map(|_| self.read(fields)).collect()
    }
}

/// The moves that a header lists. The rows and the metric give a sliding puzzle's moves, and a large
/// one has too many to list.
fn listed_moves(puzzle: &Puzzle) -> impl ExactSizeIterator<Item = Move> {
    let moves = puzzle.move_set();
    (0..if moves.is_small() { moves.len() } else { puzzle.rules().len() }).map(Move::numbered)
}

pub(super) fn write(puzzle: &Puzzle) -> Vec<u8> {
    let Some(list) = &puzzle.extras().sticker_list else { return pieces_and_moves(puzzle, 0) };
    let mut out = pieces_and_moves(puzzle, WITH_STICKERS);
    let number = |out: &mut Vec<u8>, number: usize| out.extend((number as u16).to_le_bytes());
    number(&mut out, list.colours.len());
    for (colour, name) in list.colours.iter().zip(&list.names) {
        text(&mut out, colour);
        text(&mut out, name);
    }
    for members in &list.members {
        number(&mut out, members.len());
        members.iter().for_each(|&member| number(&mut out, member));
    }
    out
}

fn text(out: &mut Vec<u8>, text: &str) {
    out.push(text.len() as u8);
    out.extend(text.as_bytes());
}

fn pieces_and_moves(puzzle: &Puzzle, added_code: u8) -> Vec<u8> {
    let data = puzzle.data();
    let moves = puzzle.move_set();
    let is_long = data.cells.have_twists()
        || puzzle.cells() > 16
        || data.rules.iter().any(|rule| rule.name.starts_with('('));
    let form = if !moves.is_small() {
        WIDE_FORM
    } else if is_long {
        LONG_FORM
    } else {
        0
    };
    let (width, is_long) = (Width::of(form), form != 0);
    let mut out = Vec::new();
    text(&mut out, &data.name);
    out.push(if data.metric == Metric::Step { 1 } else { 2 } + form + added_code);
    width.write(&mut out, data.rows.len());
    data.rows.iter().for_each(|&cells| width.write(&mut out, cells));
    for (piece, &ways) in data.goal.iter().zip(data.cells.twists()) {
        text(&mut out, &piece.label);
        out.extend([ways, piece.twist, piece.modulus].iter().filter(|_| is_long));
    }
    width.write(&mut out, data.blank_cell.unwrap_or(width.no_cell()));
    width.write(&mut out, listed_moves(puzzle).len());
    for step in listed_moves(puzzle) {
        text(&mut out, &moves.name(step));
        width.write(&mut out, moves.blank_cells(step)[0]);
        let (sources, turns): (Vec<usize>, Vec<u8>) =
            data.cells.sources_and_turns(&moves.effect(step)).unzip();
        sources.into_iter().for_each(|source| width.write(&mut out, source));
        out.extend(turns.into_iter().filter(|_| is_long));
    }
    out
}

pub(super) fn read(fields: &mut Fields) -> Result<Puzzle, TableFault> {
    let senseless =
        |fault: String| TableFault::damaged(format!("its puzzle makes no sense: {fault}"));
    let name = fields.text()?;
    let code = fields.byte()?;
    let is_known = |flags: &u8| [0, LONG_FORM, WIDE_FORM].contains(&(flags & !(1 + WITH_STICKERS)));
    let flags = code.checked_sub(1).filter(is_known).ok_or(unknown("metric", code))?;
    let metric = if flags % 2 == 0 { Metric::Step } else { Metric::Multi };
    let (width, is_long) = (Width::of(flags), flags & (LONG_FORM | WIDE_FORM) != 0);
    let rows = width.read(fields).and_then(|count| width.read_many(fields, count))?;
    let mut goal = Vec::new();
    let mut twists = Vec::new();
    for _ in 0..rows.iter().sum::<usize>() {
        let label = fields.text()?;
        let twisting = if is_long { fields.take(3)? } else { &[1, 0, 1] };
        twists.push(twisting[0]);
        goal.push(Piece { label, twist: twisting[1], modulus: twisting[2] });
    }
    let cells = Cells::new(twists).map_err(senseless)?;
    let blank_cell = Some(width.read(fields)?).filter(|&cell| cell != width.no_cell());
    // Each move, with the cell that the blank must be on.
    let mut stored = Vec::new();
    for _ in 0..width.read(fields)? {
        let name = fields.text()?;
        let blank_cell = width.read(fields)?;
        let sources = width.read_many(fields, cells.len())?;
        let turns = fields.take(if is_long { cells.len() } else { 0 })?;
        let effect = cells.permutation(&sources, turns).map_err(senseless)?;
        stored.push((Rule::new(name, effect), blank_cell));
    }
    // A sliding puzzle's moves follow from its rows, and the stored ones need only agree with those.
    let rules =
        stored.iter().filter(|_| blank_cell.is_none()).map(|(rule, _)| rule.clone()).collect();
    let has_stickers = flags & WITH_STICKERS != 0;
    let sticker_list = has_stickers.then(|| read_stickers(fields, &cells)).transpose()?;
    let data = PuzzleData { name, metric, rows, cells, goal, blank_cell, rules };
    let puzzle = Puzzle::from_data(data, Extras { sticker_list, ..Extras::default() });
    let puzzle = puzzle.map_err(senseless)?;
    let moves = puzzle.move_set();
    let own = |step| {
        (Rule::new(moves.name(step), moves.effect(step).into_owned()), moves.blank_cells(step)[0])
    };
    match &puzzle.extras().sticker_list {
        _ if !listed_moves(&puzzle).map(own).eq(stored) => {
            Err(senseless("its moves do not fit its blank".to_owned()))
        }
        Some(list) if !list.describes(puzzle.data()) => {
            Err(senseless("its stickers do not make its pieces".to_owned()))
        }
        _ => Ok(puzzle),
    }
}

fn read_stickers(fields: &mut Fields, cells: &Cells) -> Result<StickerList, TableFault> {
    let mut list = StickerList { members: Vec::new(), colours: Vec::new(), names: Vec::new() };
    for _ in 0..fields.number()? {
        list.colours.push(fields.text()?);
        list.names.push(fields.text()?);
    }
    for _ in 0..cells.sticker_count() {
        list.members
            .push((0..fields.number()?).map(|_| fields.number()).collect::<Result<_, _>>()?);
    }
    Ok(list)
}

/// The name of a puzzle's tables, without the extension.
pub(crate) fn file_stem(puzzle: &Puzzle) -> String {
    if puzzle.is_usual() {
        return puzzle.name().to_owned();
    }
    let name = puzzle.name().replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    format!("{name}-{}-{:016x}", puzzle.metric(), fingerprint(&pieces_and_moves(puzzle, 0)))
}
