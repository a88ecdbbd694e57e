//! Merges moves that stand side by side, or that have only moves between them that commute with them.

use rustc_hash::FxHashMap;

use crate::puzzle::{Move, Puzzle};

/// A move looks back past this many others for a partner, so that the work stays linear.
const LOOK_BACK: usize = 1024;

/// What two moves come to, one after the other.
#[derive(Clone, Copy)]
enum Pair {
    Cancels,
    Merges(Move),
    Commutes,
    Stands,
}

/// Takes moves one by one, and keeps the fewest that do the same.
pub(super) struct Merger<'a> {
    puzzle: &'a Puzzle,
    /// Only the pairs that have occurred, since a puzzle may have millions.
    pairs: FxHashMap<[Move; 2], Pair>,
    orders: FxHashMap<Move, usize>,
}

impl<'a> Merger<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Self {
        Self { puzzle, pairs: FxHashMap::default(), orders: FxHashMap::default() }
    }

    /// Adds a move to the end of `kept`.
    pub fn push(&mut self, kept: &mut Vec<Move>, step: Move) {
        let (mut repeats, mut first_repeat) = (1, kept.len());
        for at in (0..kept.len()).rev().take(LOOK_BACK) {
            match self.pair(kept[at], step) {
                Pair::Cancels => {
                    kept.remove(at);
                    return;
                }
                Pair::Merges(both) => return kept[at] = both,
                Pair::Commutes if kept[at] == step => (repeats, first_repeat) = (repeats + 1, at),
                Pair::Commutes => {}
                Pair::Stands => break,
            }
        }
        match self.other_way_round(step, repeats) {
            Some(fewer) => {
                kept.extract_if(first_repeat.., |own| *own == step).for_each(drop);
                kept.extend(fewer);
            }
            None => kept.push(step),
        }
    }

    /// Fewer moves that do what these repeats of a turn do, as `R'` does for `R R R`.
    fn other_way_round(&mut self, step: Move, repeats: usize) -> Option<Vec<Move>> {
        let moves = self.puzzle.move_set();
        if repeats == 1 {
            return None;
        }
        let order = || moves.effect(step).order().try_into().unwrap_or(usize::MAX);
        match self.orders.entry(step).or_insert_with(order).checked_sub(repeats)? {
            0 => Some(Vec::new()),
            rest if rest < repeats => Some(vec![moves.inverse(step)?; rest]),
            _ => None,
        }
    }

    fn pair(&mut self, first: Move, second: Move) -> Pair {
        let (moves, slides) = (self.puzzle.move_set(), self.puzzle.slides());
        *self.pairs.entry([first, second]).or_insert_with(|| {
            let effects = [first, second].map(|step| moves.effect(step));
            let both = effects[0].then(&effects[1]);
            match moves.with_effect(moves.blank_cells(first)[0], &both) {
                _ if both.is_identity() => Pair::Cancels,
                Some(step) => Pair::Merges(step),
                None if !slides && effects[0].commutes_with(&effects[1]) => Pair::Commutes,
                None => Pair::Stands,
            }
        })
    }
}
