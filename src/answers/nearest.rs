//! The nearest of several boards, without solving the farther ones.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Duration;

use crate::error::Error;
use crate::outcome::{Limit, Outcome};
use crate::progress::{Control, QUICK_TIME, Rivals};
use crate::puzzle::{Board, Move, Puzzle, Unsolvable, relabelled};

/// The first of `count` cases that has a shortest solution, and that solution. Each search goes
/// one move deeper than the least bound, so a hard case cannot hold up an easy one.
pub(super) fn nearest(
    count: usize,
    control: Control,
    solve: &dyn Fn(usize, Control) -> Result<Outcome, Error>,
) -> Result<Outcome<(usize, Vec<Move>)>, Error> {
    if control.assumed > 0 {
        return nearest(count, control.proved(tested_bound(count, control, solve)?), solve);
    }
    if count == 1 {
        return Ok(solve(0, control)?.map(|moves| (0, moves)));
    }
    if control.is_quick {
        return quickest(count, control, solve);
    }
    let mut bounds =
        BinaryHeap::from_iter((0..count).map(|case| Reverse((control.at_least, case))));
    let mut obstacle = None;
    while let Some(Reverse((least, case))) = bounds.pop() {
        if control.max_depth.is_some_and(|most| least > most) {
            return Ok(Outcome::deeper_than(least - 1));
        }
        match solve(case, control.proved(least).max_depth(least))? {
            Outcome::Solved(moves) => return Ok(Outcome::Solved((case, moves))),
            Outcome::GaveUp { at_least, limit: Limit::Depth } => {
                bounds.push(Reverse((at_least, case)));
            }
            Outcome::Unsolvable(reason) => {
                obstacle.get_or_insert(reason);
            }
            _ => return Ok(Outcome::stopped(least)),
        }
    }
    Ok(Outcome::Unsolvable(obstacle.unwrap_or(Unsolvable::OutOfReach)))
}

/// For a quick search, a board renamed for each of several endings that it can reach, so that
/// one search serves them all. Those with the most tiles at home come first.
pub(super) fn pooled(
    puzzle: &Puzzle,
    board: &Board,
    endings: &[Board],
    control: Control,
) -> Option<Vec<Board>> {
    if !control.is_quick || control.assumed > 0 || endings.len() < 2 || !puzzle.owns(board) {
        return None;
    }
    let mut boards = Vec::new();
    for ending in endings {
        relabelled(puzzle, ending, ending)?;
        // Where the ending itself can be renamed, this fails only if it has other tiles in some orbit.
        let Some(renamed) = relabelled(puzzle, board, ending) else { continue };
        let obstacle = puzzle.decide_exactly(&renamed, &mut || control.go_on()).ok()?;
        boards.extend(obstacle.is_none().then_some(renamed));
    }
    let goal = puzzle.goal();
    boards.sort_by_key(|own| own.poses.iter().zip(&goal.poses).filter(|(a, b)| a != b).count());
    (!boards.is_empty()).then_some(boards)
}

/// The bound that the caller claims, unless a quick solution is shorter. A search from a false
/// bound would give a long solution as the shortest, or go deeper than any table can guide it.
fn tested_bound(
    count: usize,
    control: Control,
    solve: &dyn Fn(usize, Control) -> Result<Outcome, Error>,
) -> Result<usize, Error> {
    const MOMENT: Duration = Duration::from_millis(250);
    let moment = control.time_left().map_or(MOMENT, |left| MOMENT.min(left / 4));
    let found = nearest(count, control.proved(0).at_any_depth().quick_for(moment), solve)?;
    let proved = found.at_least();
    Ok(match found.solved().map(|(_, moves)| moves.len()) {
        Some(length) if length >= control.assumed => control.assumed.max(proved.unwrap_or(length)),
        length => proved.or(length).unwrap_or(0),
    })
}

/// A third of the time goes to the search for a shortest solution, and the rest to each case in turn.
fn quickest(
    count: usize,
    control: Control,
    solve: &dyn Fn(usize, Control) -> Result<Outcome, Error>,
) -> Result<Outcome<(usize, Vec<Move>)>, Error> {
    let given = control.time_to_spend();
    let mut time = given.unwrap_or(QUICK_TIME);
    loop {
        let exactly = control.at_any_depth().max_time(time / 3).starting_now();
        let exact = nearest(count, exactly, solve)?;
        let Some(at_least) = exact.at_least() else { return Ok(exact) };
        let sharing = control.max_time(time / 3 * 2).starting_now();
        let mut share = control.proved(at_least).quick_for(time / 3 * 2 / count as u32);
        let mut best: Option<(usize, Vec<Move>)> = None;
        for case in 0..count {
            // Each case waits for its first solution, so there may not be the time for them all.
            if control.is_stopped() || best.is_some() && sharing.is_stopped() {
                break;
            }
            share.rivals = Some(Rivals { time, best: best.as_ref().map(|(_, moves)| moves.len()) });
            let found = solve(case, share)?.solved().map(|moves| (case, moves));
            best = best.into_iter().chain(found).min_by_key(|(_, moves)| moves.len());
        }
        let Some(best) = best else { return Ok(exact) };
        let wants_more =
            control.max_depth.is_some_and(|most| (at_least..best.1.len()).contains(&most));
        if !wants_more || given.is_some() || control.is_stopped() {
            return Ok(Outcome::bounded(best, at_least, |(_, moves)| moves.len()));
        }
        time = time.saturating_mul(2);
    }
}
