//! Scores a board by adding up the distances of many small, overlapping sets of pieces.
//!
//! Each set is a [window](super::windows). Its distance is the fewest moves that would bring just
//! those pieces home, and so is a lower bound. The greatest of those bounds would say little, since
//! one move changes it by at most 1 and usually not at all. Their sum rewards every piece that comes
//! nearer to its neighbours, which is what a beam needs, though the sum is no bound.
//!
//! A symmetry of the puzzle takes a window to another, and the second window's distance on a board
//! is the first one's on the conjugate board. So a whole family of windows shares one table.
//!
//! A table is indexed by the stickers of the window's pieces, as the digits of one number. That
//! wastes the entries on which two pieces would share a cell. In return, a move changes the number
//! of an entry by one difference for each piece that it moves, and nothing is ever ranked.

use rayon::prelude::*;

use super::window_table::{MOST_PIECES, WindowTable};
use super::windows::{self, Family};
use crate::error::Error;
use crate::group::Sticker;
use crate::memory;
use crate::progress::Control;
use crate::puzzle::{Move, Puzzle, Symmetry};
use crate::simd::{Instructions, with_simd};
use crate::wide::{Bound, Mover};

/// The edges of all tables together: about a tenth of a second's work.
const MOST_WORK: u64 = 120_000_000;
/// Few moves make little work of a large table, which must still fit the memory.
const MOST_ENTRIES: u64 = 32_000_000;
/// Past this distance a piece's own term grows no faster, or it would drown the windows.
const MOST_SQUARED: i32 = 10;
/// The terms of all children are read at random, so they are kept only if they fit the cache.
const MOST_TERM_BYTES: u64 = 4 << 20;
/// The entry twice over, and its stickers in a level of the search.
const BYTES_TO_BUILD_AN_ENTRY: u64 = 2 + (MOST_PIECES * size_of::<Sticker>()) as u64;

pub(super) struct Sums {
    /// The tables of all families, one after another.
    distances: Vec<u8>,
    /// For each window, where its family's table starts.
    starts: Vec<u32>,
    pieces: Vec<Member>,
    /// Set if the moves touch so many windows that it is quicker to score all children together.
    children: Option<Children>,
}

/// Eight moves' worth of numbers, which the compiler adds as a vector.
type Lanes = [i32; 8];

/// What each piece adds to all the children of a board.
struct Children {
    /// The lanes that have a number for each move.
    lanes: usize,
    /// For each piece: by its sticker, its balance in each child, and then its digit there for each
    /// of its windows.
    terms: Vec<Vec<Lanes>>,
}

/// What one piece has to do with the score.
#[derive(Default)]
struct Member {
    /// The windows that have the piece.
    windows: Vec<u16>,
    /// By the piece's sticker and then by those windows, what the piece adds to the number of the entry.
    digits: Vec<u32>,
    /// For each sticker, what the piece's distance on its own counts. It counts once for each window
    /// that the piece is short of, or a piece in few windows would matter less than the others. On a
    /// large puzzle its square counts too, or a beam would leave a few pieces far behind.
    balance: Vec<i32>,
}

/// The entry of each window on a board whose children are being scored.
#[derive(Default)]
pub(super) struct Entries {
    of_parent: Vec<u32>,
    /// The same as `of_parent`, except while one child is being scored.
    of_child: Vec<u32>,
    /// The sum of the parent's distances.
    sum: i32,
    /// For each cell of the parent: the piece on it, and that piece's sticker.
    standing: Vec<(usize, Sticker)>,
    /// Where children are scored together: the score of each, and then each window's entry in each.
    of_children: Vec<Lanes>,
}

impl Member {
    /// What the piece adds from this sticker to the entry of each of its windows.
    #[inline(always)]
    fn digits(&self, sticker: Sticker) -> &[u32] {
        &self.digits[usize::from(sticker) * self.windows.len()..][..self.windows.len()]
    }
}

impl Children {
    fn of(puzzle: &Puzzle, pieces: &[Member], windows: usize) -> Option<Self> {
        let (moves, stickers) = (puzzle.move_set(), puzzle.data().cells.stickers());
        let lanes = moves.len().div_ceil(Lanes::default().len());
        let memberships: usize = pieces.iter().map(|member| member.windows.len()).sum();
        let changes: usize = moves.all().map(|step| moves.support(step).len()).sum();
        let product = |factors: [usize; 3]| factors.map(|own| own as u64).iter().product::<u64>();
        let is_dense =
            product([2, changes, memberships]) > product([windows, pieces.len(), moves.len()]);
        let bytes =
            product([memberships + pieces.len(), stickers.len(), lanes * size_of::<Lanes>()]);
        let destinations = || Vec::from_iter(moves.all().map(|step| moves.effect(step).inverse()));
        let destinations = (is_dense && bytes <= MOST_TERM_BYTES).then(destinations)?;
        let terms = |member: &Member| {
            let rows = member.windows.len() + 1;
            let mut terms = vec![Lanes::default(); stickers.len() * rows * lanes];
            for (sticker, terms) in stickers.clone().zip(terms.chunks_mut(rows * lanes)) {
                for (step, destination) in destinations.iter().enumerate() {
                    let next = destination.source(sticker);
                    let digits = member.digits(next).iter().map(|&digit| digit as i32);
                    let column = [member.balance[usize::from(next)]].into_iter().chain(digits);
                    column
                        .zip(terms.chunks_mut(lanes))
                        .for_each(|(term, row)| row.as_flattened_mut()[step] = term);
                }
            }
            terms
        };
        Some(Self { lanes, terms: pieces.iter().map(terms).collect() })
    }
}

impl Sums {
    /// Takes the largest windows whose tables are quick to build.
    pub fn new(puzzle: &Puzzle, bound: &Bound, control: Control) -> Result<Self, Error> {
        let is_affordable = |entries: u64| {
            entries <= MOST_ENTRIES
                && entries * puzzle.rules().len() as u64 <= MOST_WORK
                && memory::require("a beam", entries * BYTES_TO_BUILD_AN_ENTRY, None).is_ok()
        };
        let chooser = windows::Chooser::new(puzzle);
        let mut families = Vec::new();
        for size in (2..=MOST_PIECES).rev() {
            control.go_on()?;
            if let Some(chosen) = chooser.choose(size, &is_affordable) {
                families = chosen;
                break;
            }
        }
        let table = |family: &Family| WindowTable::new(puzzle, family.pieces, control);
        let tables: Vec<WindowTable> = families.par_iter().map(table).collect::<Result<_, _>>()?;
        Ok(Self::assemble(puzzle, bound, families.iter().zip(tables)))
    }

    fn assemble<'a>(
        puzzle: &Puzzle,
        bound: &Bound,
        families: impl Iterator<Item = (&'a Family<'a>, WindowTable)>,
    ) -> Self {
        let (mut distances, mut starts) = (Vec::new(), Vec::new());
        // For each piece: each window that has it, with a digit for each sticker.
        let mut columns: Vec<Vec<(u16, Vec<u32>)>> = vec![Vec::new(); puzzle.cells()];
        for (family, table) in families {
            for symmetry in &family.symmetries {
                for (slot, piece) in family.pieces.iter().enumerate() {
                    let (other, conjugates) =
                        Symmetry::conjugate_piece(symmetry, puzzle.data(), piece);
                    let digits = conjugates.into_iter().map(|sticker| table.digit(slot, sticker));
                    columns[other].push((starts.len() as u16, digits.collect()));
                }
                starts.push(distances.len() as u32);
            }
            distances.extend(table.distances);
        }
        // With no windows at all, the pieces' own distances are the whole score.
        let most = columns.iter().map(Vec::len).max().unwrap_or(0).max(1);
        // On a small puzzle the windows are large enough to see a piece that is left behind.
        let most_squared = if puzzle.move_set().is_small() { 0 } else { MOST_SQUARED };
        let member = |(columns, alone): (Vec<(u16, Vec<u32>)>, &Vec<u16>)| Member {
            windows: columns.iter().map(|&(window, _)| window).collect(),
            digits: (0..alone.len())
                .flat_map(|sticker| columns.iter().map(move |(_, digits)| digits[sticker]))
                .collect(),
            balance: alone
                .iter()
                .map(|&distance| i32::from(distance))
                .map(|distance| {
                    distance * ((most - columns.len()) as i32 + distance.min(most_squared))
                })
                .collect(),
        };
        let pieces = Vec::from_iter(columns.into_iter().zip(&bound.alone).map(member));
        Self { children: Children::of(puzzle, &pieces, starts.len()), distances, starts, pieces }
    }

    pub fn bytes_held(&self) -> u64 {
        let of_piece =
            |member: &Member| size_of_val(&member.digits[..]) + size_of_val(&member.balance[..]);
        let terms =
            self.children.iter().flat_map(|own| &own.terms).map(|own| size_of_val(&own[..]));
        (self.distances.capacity()
            + terms.sum::<usize>()
            + self.pieces.iter().map(of_piece).sum::<usize>()) as u64
    }

    /// Replaces `entries` with the entry of each window, given each piece with its sticker.
    #[inline]
    fn entries(&self, positions: impl Iterator<Item = (usize, Sticker)>, entries: &mut Vec<u32>) {
        entries.clone_from(&self.starts);
        for (piece, sticker) in positions {
            let member = &self.pieces[piece];
            for (&window, digit) in member.windows.iter().zip(member.digits(sticker)) {
                entries[usize::from(window)] += digit;
            }
        }
    }

    /// The distance of each window.
    fn distances(&self, positions: &[Sticker]) -> impl Iterator<Item = u8> {
        let mut entries = Vec::new();
        self.entries(positions.iter().copied().enumerate(), &mut entries);
        entries.into_iter().map(|entry| self.distances[entry as usize])
    }

    /// The greatest distance of any window, which is a lower bound.
    pub fn farthest(&self, positions: &[Sticker]) -> usize {
        self.distances(positions).max().unwrap_or(0).into()
    }

    pub fn score(&self, positions: &[Sticker]) -> i32 {
        let balances = self
            .pieces
            .iter()
            .zip(positions)
            .map(|(member, &sticker)| member.balance[usize::from(sticker)]);
        self.distances(positions).map(i32::from).chain(balances).sum()
    }

    /// Prepares to score the children of a board.
    #[inline]
    pub fn look_up(&self, mover: &Mover, contents: &[Sticker], entries: &mut Entries) {
        let cells = &mover.puzzle.data().cells;
        let position = |(cell, &content): (usize, &Sticker)| {
            (cells.cell_of(content), mover.sticker(cell, content))
        };
        entries.standing.clear();
        entries.standing.extend(contents.iter().enumerate().map(position));
        if let Some(children) = &self.children {
            return with_simd!(Instructions::best(), |_simd| self
                .score_children(children, entries));
        }
        self.entries(entries.standing.iter().copied(), &mut entries.of_parent);
        entries.of_child.clone_from(&entries.of_parent);
        entries.sum = self.sum(&entries.of_parent);
    }

    #[inline(always)]
    fn score_children(&self, &Children { lanes, ref terms }: &Children, entries: &mut Entries) {
        let rows = &mut entries.of_children;
        rows.clear();
        rows.resize((self.starts.len() + 1) * lanes, Lanes::default());
        for &(piece, sticker) in &entries.standing {
            let windows = &self.pieces[piece].windows;
            let terms = &terms[piece][usize::from(sticker) * (windows.len() + 1) * lanes..];
            for lane in 0..lanes {
                let mut add = |row: usize, at: usize| {
                    let (sums, terms) = (rows[row * lanes + lane], terms[at * lanes + lane]);
                    rows[row * lanes + lane] = std::array::from_fn(|at| sums[at] + terms[at]);
                };
                add(0, 0);
                (1..).zip(windows).for_each(|(at, &window)| add(usize::from(window) + 1, at));
            }
        }
        let (scores, rows) = rows.split_at_mut(lanes);
        for (lane, scores) in scores.iter_mut().enumerate() {
            for (row, &start) in rows.chunks_exact(lanes).zip(&self.starts) {
                let distances = &self.distances[start as usize..];
                *scores = std::array::from_fn(|at| {
                    scores[at] + i32::from(distances[row[lane][at] as usize])
                });
            }
        }
    }

    #[inline(always)]
    fn sum(&self, entries: &[u32]) -> i32 {
        entries.iter().map(|&entry| i32::from(self.distances[entry as usize])).sum()
    }

    /// The score of a child of the board that was [looked up](Self::look_up).
    #[inline]
    pub fn score_child(
        &self,
        mover: &Mover,
        entries: &mut Entries,
        parent: i32,
        step: Move,
    ) -> i32 {
        match self.children {
            Some(_) => entries.of_children.as_flattened()[step.index()],
            None => parent + self.change(mover, entries, step),
        }
    }

    #[inline]
    fn change(&self, mover: &Mover, entries: &mut Entries, step: Move) -> i32 {
        let (cells, moves) = (&mover.puzzle.data().cells, mover.puzzle.move_set());
        let (of_parent, of_child) = (&entries.of_parent[..], &mut entries.of_child[..]);
        let standing = &entries.standing[..];
        let (mut change, mut visits) = (0, 0);
        moves.each_change(step, |moved| {
            let (piece, old) = standing[moved.source()];
            let member = &self.pieces[piece];
            let in_place =
                mover.turned(old, moved.turn.into()) - cells.first_sticker(moved.source());
            let new = cells.first_sticker(moved.cell()) + in_place;
            change += member.balance[usize::from(new)] - member.balance[usize::from(old)];
            let digits = member.digits(old).iter().zip(member.digits(new));
            for (&window, (old, new)) in member.windows.iter().zip(digits) {
                let entry = &mut of_child[usize::from(window)];
                *entry = *entry + new - old;
            }
            visits += member.windows.len();
        });
        // Where a move touches many of the windows, one pass over them all is quicker.
        if 3 * visits > of_child.len() {
            change += self.sum(of_child) - entries.sum;
            of_child.copy_from_slice(of_parent);
            return change;
        }
        // A window is put back as it is counted, so a second visit to it adds nothing.
        moves.each_change(step, |moved| {
            for &window in &self.pieces[standing[moved.source()].0].windows {
                let before = of_parent[usize::from(window)];
                let after = std::mem::replace(&mut of_child[usize::from(window)], before);
                change += i32::from(self.distances[after as usize])
                    - i32::from(self.distances[before as usize]);
            }
        });
        change
    }
}
