//! A batch's usual row of text, as fast as it can be written: a board, a length and the moves.

use permtable::text::printable;
use permtable::{Board, Move, Notation, Puzzle};

/// The room for a solution that is written from snippets. More would take a call to clear.
const ROW_BYTES: usize = 128 + size_of::<Snippet>();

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
        row[at % (ROW_BYTES - 8)..][..8].copy_from_slice(&self.0);
        at + self.len()
    }

    #[inline(always)]
    fn len(self) -> usize {
        self.0[7].into()
    }
}

pub struct PlainRows<'a> {
    puzzle: &'a Puzzle,
    notation: Notation,
    /// Each move's name and a comma, if the names are few and short, and do not depend on the
    /// board. It has room for every byte, so that the hot loop checks no bounds.
    listed_moves: Option<[Snippet; 256]>,
    /// What stands between a board and its moves, by their number.
    openings: Vec<Snippet>,
}

impl<'a> PlainRows<'a> {
    pub fn new(puzzle: &'a Puzzle, notation: Notation) -> Self {
        let listed = |step| {
            Snippet::new(&format!(
                "{}, ",
                printable(&puzzle.move_name(&puzzle.goal(), step, notation))
            ))
        };
        let names_vary = puzzle.slides() && notation == Notation::Name;
        let listed_moves: Option<[Snippet; 256]> =
            (puzzle.moves().take(257).map(listed).collect::<Option<Vec<_>>>())
                .filter(|listed| !names_vary && (1..=256).contains(&listed.len()))
                .map(|listed| std::array::from_fn(|step| listed[step % listed.len()]));
        let widest = listed_moves.iter().flatten().map(|name| name.len()).max().unwrap_or(1);
        let openings = (0..(ROW_BYTES - 2 * size_of::<Snippet>()) / widest)
            .filter_map(|length| Snippet::new(&format!("\t{length}\t[")))
            .collect();
        Self { puzzle, notation, listed_moves, openings }
    }

    #[inline]
    pub fn write(&self, board: &Board, moves: &[Move], out: &mut Vec<u8>) {
        self.puzzle.write_board(board, out);
        let (Some(opening), Some(listed)) = (self.openings.get(moves.len()), &self.listed_moves)
        else {
            return self.write_any_moves(board, moves, out);
        };
        let start = out.len();
        out.extend_from_slice(&[0; ROW_BYTES]);
        let row = out.last_chunk_mut().expect("the row was just added");
        let end = moves
            .iter()
            .fold(opening.put(row, 0), |at, step| listed[step.index() % 256].put(row, at));
        let end = Snippet(*b"]\n\0\0\0\0\0\x02")
            .put(row, end - if moves.is_empty() { 0 } else { ", ".len() });
        out.truncate(start + end);
    }

    fn write_any_moves(&self, board: &Board, moves: &[Move], out: &mut Vec<u8>) {
        out.extend_from_slice(format!("\t{}\t[", moves.len()).as_bytes());
        for (at, name) in self
            .puzzle
            .move_names(board, moves, self.notation)
            .expect("a solution's moves are legal")
            .iter()
            .enumerate()
        {
            out.extend_from_slice(if at == 0 { b"" } else { b", " });
            if name.is_ascii() {
                out.extend_from_slice(name.as_bytes());
            } else {
                out.extend(printable(name).bytes());
            }
        }
        out.extend_from_slice(b"]\n");
    }
}
