//! Lets the phases of a whole puzzle serve any of its goals.
//!
//! A board of a partial goal stands for many permutations, one for each way to tell its equal pieces
//! apart. To solve any of those solves the board. So each is one more start, and the partial goal has
//! the whole goal's tables and all of its chances.

use fastrand::Rng;
use indexmap::IndexSet;
use num_bigint::BigUint;

use crate::group::{CellSet, Permutation, Positions, Sticker};
use crate::puzzle::{Extras, Puzzle, PuzzleData, sticker_colours};

/// A goal that sees this many fewer bits of a board than the whole goal does is better off with
/// phases of its own. Those of a big cube's colours are far shorter than those of its stickers.
const MOST_UNSEEN_BITS: u64 = 20;
/// After this many draws in a row that give nothing new, few labellings are left to find.
const PATIENCE: usize = 1500;

/// The puzzle whose phases serve this one: the same with its definition's goal, if that has distinct pieces.
pub(crate) fn served_by(puzzle: &Puzzle) -> Puzzle {
    let whole = || {
        let goal = puzzle.extras().first_goal.clone()?;
        let extras = Extras { first_goal: None, sticker_list: None, ..puzzle.extras().clone() };
        let whole = Puzzle::from_data(PuzzleData { goal, ..puzzle.data().clone() }, extras).ok()?;
        let group = Some(whole.group()).filter(|own| own.is_regular() && own.flat.is_empty())?;
        let is_nearly_whole =
            |boards: &BigUint| boards.bits() + MOST_UNSEEN_BITS >= group.order().bits();
        // The named goals of a solid are the steps of a method, and each should not need tables.
        let is_a_solid = puzzle.extras().net.is_some();
        (is_a_solid || puzzle.group().boards.as_ref().is_some_and(is_nearly_whole))
            .then(|| whole.clone())
    };
    whole().unwrap_or_else(|| puzzle.clone())
}

/// The permutations that the phases of `whole` may solve in place of a board with these positions,
/// as far as so many random draws find them.
pub(crate) fn labellings(
    puzzle: &Puzzle,
    whole: &Puzzle,
    positions: &[Sticker],
    draws: usize,
) -> Vec<Permutation> {
    let board = puzzle.element(positions);
    if whole == puzzle {
        return vec![board];
    }
    let cells = &puzzle.data().cells;
    let colours = sticker_colours(puzzle, &puzzle.goal());
    let alike = |&own: &Sticker| {
        let orbit = puzzle.invariants().orbit_of(cells.cell_of(own));
        let is_alike = |&other: &Sticker| {
            colours[usize::from(other)] == colours[usize::from(own)]
                && orbit.contains(cells.cell_of(other))
        };
        Vec::from_iter(cells.stickers().filter(is_alike))
    };
    // For each piece, the stickers that it may stand for.
    let choices = Vec::from_iter(whole.goal_positions().iter().map(alike));
    let mut random = Rng::with_seed(0);
    let mut found = IndexSet::new();
    let mut last_new = 0;
    for draw in 0..if choices.iter().all(|own| own.len() == 1) { 1 } else { draws } {
        let mut taken = CellSet::default();
        let choose = |choices: &Vec<Sticker>| loop {
            let chosen = choices[random.u64(..choices.len() as u64) as usize];
            if !taken.contains(cells.cell_of(chosen)) {
                taken.insert(cells.cell_of(chosen));
                break board.source(chosen);
            }
        };
        let labelled: Positions = choices.iter().map(choose).collect();
        if whole.group().allows(labelled.clone(), 0).is_ok() && found.insert(labelled) {
            last_new = draw;
        } else if draw > last_new + PATIENCE {
            break;
        }
    }
    found.iter().map(|labelled| whole.element(labelled)).collect()
}
