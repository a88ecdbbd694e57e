//! Writes a batch's results as text, CSV or JSON.

use std::io;
use std::sync::OnceLock;

use clap::ValueEnum;
use permtable::{Board, Move, Notation, Puzzle, Solutions};
use serde_json::{Value, json};

use crate::cli::text::printable;
use crate::input::{Record, Rejected};
use crate::output::{move_list, replay, write_json};

/// The fields of a result, in CSV's order. An input column of the same name is renamed.
const FIELDS: [&str; 6] = ["line", "board", "status", "length", "moves", "error"];

/// The longest solution that is written from snippets, and the room that those need.
const SHORT_SOLUTION: usize = 30;
const ROW_BYTES: usize = 8 * (SHORT_SOLUTION + 2);

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum RowFormat {
    Text,
    Csv,
    Json,
}

/// What became of one record.
#[derive(Clone, Copy)]
enum Verdict<'a> {
    Solved(&'a Board, &'a [Move]),
    Unsolvable(&'a Board),
    Rejected(&'a Rejected),
}

/// A short text and, in the last byte, its length. It is copied with one fixed-size store.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct Snippet([u8; 8]);

impl Snippet {
    fn new(text: &str) -> Option<Self> {
        let mut bytes = [text.len() as u8; 8];
        bytes[..7].get_mut(..text.len())?.copy_from_slice(text.as_bytes());
        Some(Self(bytes))
    }

    /// Gives where the next text goes.
    #[inline(always)]
    fn put(self, row: &mut [u8; ROW_BYTES], at: usize) -> usize {
        row[at.min(ROW_BYTES - 8)..][..8].copy_from_slice(&self.0);
        at + usize::from(self.0[7])
    }
}

pub struct Rows<'a> {
    puzzle: &'a Puzzle,
    notation: Notation,
    format: RowFormat,
    /// Each move's name and a comma, if the names are short and do not depend on the board. It has
    /// room for every number, so that the hot loop checks no bounds.
    listed_moves: Option<[Snippet; 256]>,
    /// What stands between a board and its moves, by their number.
    openings: Vec<Snippet>,
    /// The input's columns in the CSV header.
    carried: OnceLock<Vec<String>>,
    /// The first input column that came too late for the CSV header.
    left_out: OnceLock<String>,
}

impl<'a> Rows<'a> {
    pub fn new(puzzle: &'a Puzzle, notation: Notation, format: RowFormat) -> Self {
        let goal = puzzle.goal();
        let listed = |step| Snippet::new(&format!("{}, ", puzzle.move_name(&goal, step, notation)));
        let names_vary = puzzle.blank_cell(&goal).is_some() && notation == Notation::Name;
        let listed_moves = (puzzle.moves().map(listed).collect::<Option<Vec<_>>>())
            .filter(|listed| !names_vary && !listed.is_empty())
            .map(|listed| std::array::from_fn(|step| listed[step % listed.len()]));
        let openings = (0..=SHORT_SOLUTION)
            .filter_map(|length| Snippet::new(&format!("\t{length}\t[")))
            .collect();
        let (carried, left_out) = (OnceLock::new(), OnceLock::new());
        Self { puzzle, notation, format, listed_moves, openings, carried, left_out }
    }

    /// Writes what comes before the first result. CSV takes its columns from the first records.
    pub fn begin(&self, first_records: &[Record], out: &mut Vec<u8>) -> io::Result<()> {
        if self.format != RowFormat::Csv {
            return Ok(());
        }
        let mut carried: Vec<String> = Vec::new();
        let mut seen = std::collections::HashSet::new();
        for (name, _) in first_records.iter().flat_map(carried_columns) {
            if seen.insert(name.clone()) {
                carried.push(name);
            }
        }
        let carried = self.carried.get_or_init(|| carried).iter().map(|name| inert(name));
        let mut csv = csv::Writer::from_writer(out);
        csv.write_record(FIELDS.map(String::from).into_iter().chain(carried))?;
        csv.flush()
    }

    pub fn note(&self) -> Option<String> {
        let name = self.left_out.get()?;
        Some(format!(
            "note: `{name}` first came after the CSV header was written, and is left out; --format json keeps it"
        ))
    }

    /// `solutions` has one for each record that has a board.
    pub fn write(
        &self,
        records: &[Record],
        solutions: &Solutions,
        out: &mut Vec<u8>,
    ) -> io::Result<()> {
        let mut solutions = solutions.iter();
        let mut results = records.iter().map(|record| match &record.board {
            Ok(board) => match solutions.next().flatten() {
                Some(moves) => (record, Verdict::Solved(board, moves)),
                None => (record, Verdict::Unsolvable(board)),
            },
            Err(rejected) => (record, Verdict::Rejected(rejected)),
        });
        match self.format {
            RowFormat::Text => {
                results.for_each(|(record, verdict)| self.text(record, verdict, out));
                Ok(())
            }
            RowFormat::Json => results
                .try_for_each(|(record, verdict)| write_json(out, &self.json(record, verdict))),
            RowFormat::Csv => {
                let mut csv = csv::Writer::from_writer(out);
                results.try_for_each(|(record, verdict)| {
                    csv.write_record(self.csv(record, verdict))
                })?;
                csv.flush()
            }
        }
    }

    #[inline]
    fn text(&self, record: &Record, verdict: Verdict, out: &mut Vec<u8>) {
        match verdict {
            Verdict::Solved(board, moves) => {
                self.puzzle.write_board(board, out);
                let (Some(opening), Some(listed)) =
                    (self.openings.get(moves.len()), &self.listed_moves)
                else {
                    return self.text_of_any_moves(board, moves, out);
                };
                let start = out.len();
                out.extend_from_slice(&[0; ROW_BYTES]);
                let row = out.last_chunk_mut().expect("the row was just added");
                let end = moves
                    .iter()
                    .fold(opening.put(row, 0), |at, step| listed[step.index()].put(row, at));
                let end = Snippet(*b"]\n\0\0\0\0\0\x02")
                    .put(row, end - if moves.is_empty() { 0 } else { ", ".len() });
                out.truncate(start + end);
            }
            Verdict::Unsolvable(board) => {
                self.puzzle.write_board(board, out);
                out.extend_from_slice(b"\tunsolvable\t\n");
            }
            Verdict::Rejected(Rejected { text, cause }) => {
                let (text, cause) = (printable(text), printable(cause));
                out.extend(format!("{text}\terror\tline {}: {cause}\n", record.line).bytes());
            }
        }
    }

    fn text_of_any_moves(&self, board: &Board, moves: &[Move], out: &mut Vec<u8>) {
        out.extend_from_slice(format!("\t{}\t[", moves.len()).as_bytes());
        for (at, (name, _)) in replay(self.puzzle, board, moves, self.notation).enumerate() {
            out.extend_from_slice(if at == 0 { b"" } else { b", " });
            out.extend_from_slice(name.as_bytes());
        }
        out.extend_from_slice(b"]\n");
    }

    fn names(&self, board: &Board, moves: &[Move]) -> Vec<String> {
        replay(self.puzzle, board, moves, self.notation)
            .map(|(name, _)| name.into_owned())
            .collect()
    }

    fn json(&self, record: &Record, verdict: Verdict) -> Value {
        let (board, status, moves) = match verdict {
            Verdict::Solved(board, moves) => {
                (self.puzzle.format_board(board), "solved", Some(self.names(board, moves)))
            }
            Verdict::Unsolvable(board) => (self.puzzle.format_board(board), "unsolvable", None),
            Verdict::Rejected(rejected) => (rejected.text.clone(), "error", None),
        };
        let length = moves.as_ref().map(Vec::len);
        let mut object = json!({ "line": record.line, "board": board, "status": status, "length": length, "moves": moves });
        if let Verdict::Rejected(rejected) = verdict {
            object["error"] = json!(rejected.cause);
        }
        for (name, value) in carried_columns(record) {
            object[name] = value.clone();
        }
        object
    }

    fn csv(&self, record: &Record, verdict: Verdict) -> Vec<String> {
        // With spaces in it, a board is text to a spreadsheet, and keeps its leading zero.
        let spaced = |board| inert(&self.puzzle.tiles(board).collect::<Vec<_>>().join(" "));
        let none = String::new;
        let mut row = vec![record.line.to_string()];
        row.extend(match verdict {
            Verdict::Solved(board, moves) => {
                let listed = move_list(self.names(board, moves));
                [spaced(board), "solved".into(), moves.len().to_string(), listed, none()]
            }
            Verdict::Unsolvable(board) => {
                [spaced(board), "unsolvable".into(), none(), none(), none()]
            }
            Verdict::Rejected(Rejected { text, cause }) => {
                [inert(text), "error".into(), none(), none(), inert(cause)]
            }
        });
        let carried = self.carried.get().map_or(&[][..], Vec::as_slice);
        row.resize(FIELDS.len() + carried.len(), none());
        for (at, (name, value)) in carried_columns(record).enumerate() {
            let in_order = (carried.get(at) == Some(&name)).then_some(at);
            match in_order.or_else(|| carried.iter().position(|known| *known == name)) {
                Some(at) => row[FIELDS.len() + at] = inert(&crate::input::text_of(value)),
                None => drop(self.left_out.set(name)),
            }
        }
        row
    }
}

/// A record's other columns, under the names that the output gives them.
fn carried_columns(record: &Record) -> impl Iterator<Item = (String, &Value)> {
    let has = |wanted: &str| record.columns.iter().any(|(name, _)| name == wanted);
    // Our own output, read again, has old results that the new ones replace.
    let is_own_output = ["line", "status", "length", "moves"].into_iter().all(has);
    record.columns.iter().filter_map(move |(name, value)| {
        if !FIELDS.contains(&name.as_str()) {
            return Some((name.clone(), value));
        }
        let mut renamed =
            std::iter::successors(Some(name.clone()), |name| Some(format!("input_{name}")));
        renamed.find(|name| !has(name)).filter(|_| !is_own_output).map(|name| (name, value))
    })
}

/// A cell that a spreadsheet will neither run as a formula nor rob of its leading zeros.
fn inert(text: &str) -> String {
    let is_number = text.trim_start_matches('-').bytes().all(|b| b.is_ascii_digit() || b == b'.')
        && text.parse::<f64>().is_ok();
    let is_formula = !is_number && text.trim_start().starts_with(['=', '+', '-', '@']);
    let loses_digits = text.bytes().all(|b| b.is_ascii_digit())
        && (text.len() > 15 || text.len() > 1 && text.starts_with('0'));
    format!("{}{}", if is_formula || loses_digits { "'" } else { "" }, printable(text))
}
