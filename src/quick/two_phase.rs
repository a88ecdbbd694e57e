//! Two phases: into a subgroup, and then home within it (Kociemba, 1992).
//!
//! It goes on with longer first phases and shorter second ones, on the board and on its inverse,
//! under every conjugate of the subgroup (as Rokicki's does).

use std::ops::ControlFlow;

use rayon::prelude::*;

use super::incumbent::Incumbent;
use super::subgroup::Subgroup;
use crate::bits::bits_of;
use crate::compact::Compact;
use crate::error::Error;
use crate::generate::Distances;
use crate::group::{Permutation, Sticker};
use crate::index::{Conjugator, Stickers, SymCoordinate};
use crate::memory;
use crate::progress::Control;
use crate::puzzle::{Move, Puzzle, Symmetry};
use crate::search::Automaton;
use crate::simd::{Instructions, with_simd};

/// A larger table for the first phase would take longer to make than a user will wait.
const MOST_ENTRIES: u64 = 400_000_000;
/// A first phase that leaves the subgroup again seldom gets back in fewer moves than this.
const SHORTEST_DETOUR: u8 = 5;
const NODES_A_CHECK: u32 = 512;

pub(crate) struct TwoPhase {
    instructions: Instructions,
    coordinate: SymCoordinate,
    conjugator: Conjugator,
    distances: Distances,
    moves: Vec<Stickers>,
    followers: Box<[u64; 256]>,
    subgroup: Subgroup,
    conjugates: Vec<Conjugate>,
}

/// A symmetry by which to conjugate a board, or its inverse.
struct Conjugate {
    symmetry: Permutation,
    is_inverse: bool,
    /// What each move of a solution, as it is seen, is on the board itself.
    real_moves: Vec<Move>,
}

/// One thread's search of first phases.
struct Walker<'a> {
    tables: &'a TwoPhase,
    conjugate: &'a Conjugate,
    incumbent: &'a Incumbent<'a>,
    control: Control<'a>,
    most: usize,
    path: Vec<Move>,
    /// The children that wait, at all depths, each with its move and its entry.
    children: Vec<(Stickers, u8, u64)>,
    nodes: u32,
}

impl TwoPhase {
    /// Whether the puzzle and its subgroup are of the kind that two phases need.
    pub fn suits(puzzle: &Compact) -> bool {
        let projection = Subgroup::projection(puzzle);
        Subgroup::is_usable(puzzle, &projection) && SymCoordinate::can_index(puzzle, &projection)
    }

    /// `None` unless the definition names a subgroup whose tables are of a kind and size to make.
    pub fn new(puzzle: &Puzzle, control: Control) -> Result<Option<Self>, Error> {
        let Some(puzzle) = &Compact::exactly(puzzle).filter(Self::suits) else { return Ok(None) };
        let instructions = Instructions::best();
        let fits = |coordinate: &SymCoordinate| {
            coordinate.len() <= MOST_ENTRIES
                && memory::require("two phases", Distances::memory(coordinate), None).is_ok()
        };
        let coordinate = SymCoordinate::of(puzzle, &Subgroup::projection(puzzle));
        let Some(coordinate) = coordinate.filter(fits) else { return Ok(None) };
        control.go_on()?;
        let Some(subgroup) = Subgroup::new(puzzle, &coordinate.projection) else { return Ok(None) };
        control.go_on()?;
        let symmetries = coordinate.conjugates();
        let conjugates = symmetries.iter().flat_map(|symmetry| {
            [false, true].map(|is_inverse| Conjugate::new(puzzle, symmetry, is_inverse))
        });
        Ok(Some(Self {
            instructions,
            conjugator: coordinate.conjugator(&coordinate.symmetries[0]),
            distances: Distances::new(&coordinate, instructions, control)?,
            moves: puzzle.rules().iter().map(|rule| Stickers::of(&rule.permutation)).collect(),
            followers: Automaton::followers(puzzle, puzzle.renamings()),
            conjugates: conjugates.flatten().collect(),
            coordinate,
            subgroup,
        }))
    }

    pub fn bytes_held(&self) -> u64 {
        self.distances.bytes_held() + self.subgroup.bytes_held()
    }

    /// Each conjugate of the board, and its distance from the subgroup.
    fn starts(&self, positions: &[Sticker]) -> Vec<(&Conjugate, Stickers, u8)> {
        let puzzle = &self.coordinate.puzzle;
        let element = puzzle.element(positions);
        let boards = [element.inverse(), element];
        let seen =
            self.conjugates.iter().map(|conjugate @ Conjugate { symmetry, is_inverse, .. }| {
                let board = Stickers::of(&boards[usize::from(*is_inverse)].conjugate(symmetry));
                let entry = with_simd!(self.instructions, |simd| self.coordinate.entry(
                    simd,
                    &self.conjugator,
                    &board
                ));
                (conjugate, board, self.distances.get(entry))
            });
        seen.collect()
    }

    /// A lower bound on the whole solution.
    pub fn at_least(&self, positions: &[Sticker]) -> usize {
        self.starts(positions).iter().map(|start| start.2.into()).max().unwrap_or(0)
    }

    /// Offers ever shorter solutions, of at most `most` moves.
    pub fn improve(
        &self,
        positions: &[Sticker],
        most: usize,
        incumbent: &Incumbent,
        control: Control,
    ) {
        let starts = self.starts(positions);
        let least = starts.iter().map(|start| start.2).min().unwrap_or(0);
        for length in least..u8::MAX {
            if usize::from(length) > most.min(incumbent.length().saturating_sub(1))
                || incumbent.is_over(control)
            {
                break;
            }
            let search = |&(conjugate, ref board, _): &(&Conjugate, Stickers, u8),
                          first_moves: u64| {
                let path = Vec::new();
                let children = Vec::new();
                Walker {
                    tables: self,
                    conjugate,
                    incumbent,
                    control,
                    most,
                    path,
                    children,
                    nodes: 0,
                }
                .descend(board, first_moves, length)
            };
            let starts = starts.iter().filter(|start| start.2 <= length);
            let all_moves = self.followers[usize::from(u8::MAX)];
            // The shallow rounds take microseconds, which is less than to share them would.
            let _ = if length <= least + 1 || rayon::current_num_threads() == 1 {
                starts.into_iter().try_for_each(|start| search(start, all_moves))
            } else {
                let tasks =
                    starts.flat_map(|start| bits_of(all_moves).map(move |step| (start, 1 << step)));
                Vec::from_iter(tasks)
                    .into_par_iter()
                    .try_for_each(|(start, first)| search(start, first))
            };
        }
    }
}

impl Conjugate {
    fn new(puzzle: &Puzzle, symmetry: &Symmetry, is_inverse: bool) -> Option<Self> {
        let real = |&step: &Move| if is_inverse { puzzle.inverse(step) } else { Some(step) };
        let real_moves = symmetry.moves.iter().map(real).collect::<Option<_>>()?;
        Some(Self { symmetry: symmetry.stickers.clone(), is_inverse, real_moves })
    }

    fn solution(&self, seen: impl Iterator<Item = Move>) -> Vec<Move> {
        let mut moves = Vec::from_iter(seen.map(|step| self.real_moves[step.index()]));
        if self.is_inverse {
            moves.reverse();
        }
        moves
    }
}

impl Walker<'_> {
    /// Tries every first phase of `left` more moves that begins with one of `moves`.
    fn descend(&mut self, board: &Stickers, moves: u64, left: u8) -> ControlFlow<()> {
        let Some(left) = left.checked_sub(1) else { return self.finish(board) };
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_A_CHECK) {
            self.control.flow()?;
        }
        let TwoPhase { instructions, coordinate, conjugator, distances, followers, .. } =
            self.tables;
        let first = self.children.len();
        with_simd!(*instructions, |simd| {
            for step in bits_of(moves) {
                let child = board.then(simd, &self.tables.moves[step]);
                let entry = coordinate.entry(simd, conjugator, &child);
                distances.prefetch(simd, entry);
                self.children.push((child, step as u8, entry));
            }
        });
        let mut wanted = 0;
        for (at, &(.., entry)) in self.children[first..].iter().enumerate() {
            let distance = distances.get(entry);
            let is_a_detour = distance == 0 && (1..SHORTEST_DETOUR).contains(&left);
            wanted |= u64::from((distance <= left) & !is_a_detour) << at;
        }
        for at in bits_of(wanted) {
            let (child, step, _) = self.children[first + at];
            self.path.push(Move::numbered(step));
            self.descend(&child, followers[usize::from(step)], left)?;
            self.path.pop();
        }
        self.children.truncate(first);
        ControlFlow::Continue(())
    }

    fn finish(&self, board: &Stickers) -> ControlFlow<()> {
        let most = self.most.min(self.incumbent.length().saturating_sub(1));
        let Some(left) = most.checked_sub(self.path.len()).filter(|_| !self.incumbent.is_enough())
        else {
            return ControlFlow::Break(());
        };
        if let Some(rest) = self.tables.subgroup.solve(board, left) {
            self.incumbent.offer(self.conjugate.solution(self.path.iter().copied().chain(rest)));
        }
        ControlFlow::Continue(())
    }
}
