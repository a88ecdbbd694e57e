//! Which moves are worth trying after which (Taylor and Korf, 1993).
//!
//! A sequence that does the same as a shorter one, or as an earlier one of its length, is in no
//! first shortest solution. A shallow search finds the short ones, and an automaton spots them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::bits;
use crate::compact::{BytePositions, Compact};
use crate::puzzle::Move;
use crate::simd::portable::Portable;
use crate::simd::{Renaming, Simd};

const FORBIDDEN: u32 = u32::MAX;

/// A move that may come next.
#[derive(Clone, Copy)]
pub(crate) struct Transition {
    pub state: u32,
    pub step: u8,
    /// In a sliding puzzle, where the blank goes.
    pub blank: u8,
}

/// A state is the last few moves. State `n` is the start with the blank on cell `n`, or 0 without one.
pub(crate) struct Automaton {
    pub transitions: Vec<Transition>,
    /// No state has more transitions.
    pub degree: usize,
    /// Where each state's transitions start, and one more for the end.
    starts: Vec<u32>,
    /// For each state, its moves as a set of `words` words. A sliding puzzle has none.
    move_sets: Vec<u64>,
    pub words: usize,
    /// The number of states in which no move has been made.
    roots: u32,
}

/// A short sequence of moves that no other makes needless. Each is a state of the automaton.
struct Word {
    first_blank: u8,
    blank: u8,
    effect: BytePositions,
    length: u32,
    /// The state of the word without its first move.
    rest: Option<u32>,
}

impl Automaton {
    /// For each of up to 64 moves, those that may follow it. After any other number, all may.
    pub fn followers(puzzle: &Compact, renamings: &[Renaming]) -> Box<[u64; 256]> {
        let mut followers = Box::new([bits::first(renamings.len()); 256]);
        for (first, allowed) in Self::new(puzzle, renamings, 0, false).pairs() {
            followers[first] = bits::set_of(allowed);
        }
        followers
    }

    pub fn bytes_held(&self) -> u64 {
        (self.transitions.capacity() * size_of::<Transition>()
            + size_of_val(&self.starts[..])
            + size_of_val(&self.move_sets[..])) as u64
    }

    /// Each move that may come first, with those that may come second.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, impl Iterator<Item = usize>)> {
        let firsts = (0..self.roots).flat_map(|root| self.after(root));
        firsts.map(|first| {
            (first.step.into(), self.after(first.state).iter().map(|next| next.step.into()))
        })
    }

    #[inline(always)]
    pub fn after(&self, state: u32) -> &[Transition] {
        let numbers = self.numbers_after(state);
        &self.transitions[numbers.start as usize..numbers.end as usize]
    }

    /// The numbers of a state's transitions.
    #[inline(always)]
    pub fn numbers_after(&self, state: u32) -> Range<u32> {
        self.starts[state as usize]..self.starts[state as usize + 1]
    }

    /// The moves of a state's transitions, which are in the same order, as a set.
    #[inline(always)]
    pub fn moves_after(&self, state: u32) -> &[u64] {
        &self.move_sets[state as usize * self.words..][..self.words]
    }

    /// Looks at about `budget` sequences. With `keeps_ties`, every shortest solution is allowed.
    /// `renamings` are the puzzle's moves; or, if it has no blank, any others on its pieces.
    pub fn new(puzzle: &Compact, renamings: &[Renaming], budget: usize, keeps_ties: bool) -> Self {
        let roots = if puzzle.slides() { puzzle.cells() as u8 } else { 1 };
        let moves = puzzle.move_set();
        let steps_from = |blank: u8| {
            if puzzle.slides() { moves.legal(blank.into()) } else { 0..renamings.len() }
        };
        let blank_after = |step: usize| moves.blank_cells(Move::numbered(step))[1] as u8;

        let root = |blank| Word {
            first_blank: blank,
            blank,
            effect: puzzle.home(),
            length: 0,
            rest: None,
        };
        let mut words: Vec<Word> = (0..roots).map(root).collect();
        let mut shortest: FxHashMap<(u8, BytePositions), u32> =
            words.iter().map(|word| ((word.blank, word.effect), 0)).collect();
        // For each state, the state after each of its moves.
        let mut nexts: Vec<Vec<u32>> = Vec::new();
        let mut automaton = Self {
            transitions: Vec::new(),
            degree: 0,
            starts: vec![0],
            move_sets: Vec::new(),
            words: if puzzle.slides() { 0 } else { renamings.len().div_ceil(64) },
            roots: roots.into(),
        };
        let degree = renamings.len().div_ceil(roots.into());
        while nexts.len() < words.len() {
            let level = nexts.len()..words.len();
            let may_grow =
                level.start == 0 || (level.end + level.len() * degree) * degree <= budget;
            for state in level {
                let Word { first_blank, blank, effect, length, rest } = words[state];
                let mut next = Vec::new();
                for (code, step) in steps_from(blank).enumerate() {
                    let mut target =
                        rest.map_or(blank_after(step).into(), |rest| nexts[rest as usize][code]);
                    if target != FORBIDDEN {
                        let effect = Portable.rename(&renamings[step], 16, &effect, puzzle.cells());
                        let known = shortest.get(&(first_blank, effect)).copied();
                        shortest.entry((first_blank, effect)).or_insert(length + 1);
                        if known.is_some_and(|known| known <= length || !keeps_ties) {
                            target = FORBIDDEN;
                        } else if may_grow {
                            words.push(Word {
                                first_blank,
                                blank: blank_after(step),
                                effect,
                                length: length + 1,
                                rest: Some(target),
                            });
                            target = words.len() as u32 - 1;
                        }
                    }
                    next.push(target);
                    automaton.transitions.extend((target != FORBIDDEN).then_some(Transition {
                        state: target,
                        step: step as u8,
                        blank: blank_after(step),
                    }));
                }
                automaton.degree = automaton.degree.max(next.len());
                let allowed = |targets: &[u32]| {
                    bits::set_of((0..targets.len()).filter(|&step| targets[step] != FORBIDDEN))
                };
                automaton.move_sets.extend(next.chunks(64).take(automaton.words).map(allowed));
                nexts.push(next);
                automaton.starts.push(automaton.transitions.len() as u32);
            }
        }
        automaton
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::puzzle::Puzzle;
    use crate::random_puzzles::compact;

    /// The boards that the allowed sequences of each length lead to from the goal.
    fn levels(puzzle: &Puzzle, keeps_ties: bool, lengths: usize) -> Vec<Vec<crate::Board>> {
        let compact = compact(puzzle);
        let automaton = Automaton::new(&compact, compact.renamings(), 40_000, keeps_ties);
        let start = vec![(puzzle.blank_cell(&puzzle.goal()).unwrap_or(0), puzzle.goal())];
        let next = |level: &Vec<(usize, crate::Board)>| {
            let children = level.iter().flat_map(|&(state, ref board)| {
                let allowed = automaton.after(state as u32);
                allowed.iter().map(move |to| {
                    (to.state as usize, puzzle.apply(board, Move::numbered(to.step)).unwrap())
                })
            });
            Some(children.collect())
        };
        let levels = std::iter::successors(Some(start), next).take(lengths);
        levels.map(|level| level.into_iter().map(|(_, board)| board).collect()).collect()
    }

    #[test]
    fn it_allows_the_cubes_canonical_sequences() {
        // OEIS A080601
        let sizes = Vec::from_iter(
            levels(&Puzzle::named("cube-3x3x3").unwrap(), false, 4).iter().map(Vec::len),
        );
        assert_eq!(sizes, [1, 18, 243, 3240]);
    }

    #[test]
    fn it_loses_no_board_of_a_plain_search() {
        for (name, keeps_ties) in
            [("slide-3x3", false), ("shift-2x3", false), ("lrx-6", true), ("burnt-4", true)]
        {
            let puzzle = Puzzle::named(name).unwrap();
            let mut allowed = HashSet::new();
            let mut within = HashSet::from([puzzle.goal()]);
            for level in levels(&puzzle, keeps_ties, 8) {
                allowed.extend(level);
                assert!(allowed == within, "{name}");
                within.extend(
                    allowed.iter().flat_map(|board| puzzle.successors(board).map(|(_, next)| next)),
                );
            }
        }
    }
}
