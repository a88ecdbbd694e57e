//! A puzzle as a table's header stores it, and the file names that follow from those bytes.

use super::fields::{Fields, unknown};
use crate::error::TableFault;
use crate::group::Cells;
use crate::puzzle::{Extras, Metric, Piece, Puzzle, PuzzleData, Rule, StickerList, fingerprint};

const NO_BLANK: u8 = 0xff;
/// Added to the metric's code by the long form, so that readers of the short one refuse it by name.
const LONG_FORM: u8 = 2;
/// Added to the metric's code if the stickers of the puzzle's file follow its moves.
const WITH_STICKERS: u8 = 4;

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
    let is_long = data.cells.have_twists()
        || puzzle.cells() > 16
        || data.rules.iter().any(|rule| rule.name.starts_with('('));
    let mut out = Vec::new();
    text(&mut out, &data.name);
    let metric = if data.metric == Metric::Step { 1 } else { 2 };
    out.push(metric + if is_long { LONG_FORM } else { 0 } + added_code);
    out.push(data.rows.len() as u8);
    out.extend(data.rows.iter().map(|&cells| cells as u8));
    for (piece, &ways) in data.goal.iter().zip(data.cells.twists()) {
        text(&mut out, &piece.label);
        out.extend([ways, piece.twist, piece.modulus].iter().filter(|_| is_long));
    }
    let moves = puzzle.move_set();
    out.extend([data.blank_cell.map_or(NO_BLANK, |cell| cell as u8), moves.len() as u8]);
    for step in moves.all() {
        text(&mut out, &moves.name(step));
        out.push(moves.blank_cells(step)[0] as u8);
        let (sources, turns): (Vec<u8>, Vec<u8>) = data
            .cells
            .sources_and_turns(&moves.effect(step))
            .map(|(source, turn)| (source as u8, turn))
            .unzip();
        out.extend(sources.iter().chain(turns.iter().filter(|_| is_long)));
    }
    out
}

pub(super) fn read(fields: &mut Fields) -> Result<Puzzle, TableFault> {
    let senseless =
        |fault: String| TableFault::damaged(format!("its puzzle makes no sense: {fault}"));
    let name = fields.text()?;
    let code = fields.byte()?;
    let flags = code.checked_sub(1).filter(|&flags| flags < 8).ok_or(unknown("metric", code))?;
    let metric = if flags % 2 == 0 { Metric::Step } else { Metric::Multi };
    let is_long = flags & LONG_FORM != 0;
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
    let blank_cell = Some(fields.byte()?).filter(|&cell| cell != NO_BLANK).map(usize::from);
    // Each move, with the cell that the blank must be on.
    let mut stored = Vec::new();
    for _ in 0..fields.byte()? {
        let name = fields.text()?;
        let blank_cell = fields.byte()?;
        let sources = Vec::from_iter(fields.take(cells.len())?.iter().copied().map(usize::from));
        let turns = fields.take(if is_long { cells.len() } else { 0 })?;
        let effect = cells.permutation(&sources, turns).map_err(senseless)?;
        stored.push((Rule::new(name, effect), usize::from(blank_cell)));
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
        _ if !moves.all().map(own).eq(stored) => {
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
pub(super) fn file_stem(puzzle: &Puzzle) -> String {
    if puzzle.is_usual() {
        return puzzle.name().to_owned();
    }
    let name = puzzle.name().replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    format!("{name}-{}-{:016x}", puzzle.metric(), fingerprint(&pieces_and_moves(puzzle, 0)))
}
