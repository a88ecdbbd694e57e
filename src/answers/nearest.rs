//! The nearest of several boards, without solving the farther ones.

use crate::error::Error;
use crate::outcome::{Limit, Outcome};
use crate::progress::Control;
use crate::puzzle::{Move, Unsolvable};

/// The first of `count` cases that has a shortest solution, and that solution. Each search goes
/// one move deeper than the least bound, so a hard case cannot hold up an easy one.
pub(super) fn nearest(
    count: usize,
    control: Control,
    solve: impl Fn(usize, Control) -> Result<Outcome, Error>,
) -> Result<Outcome<(usize, Vec<Move>)>, Error> {
    if count == 1 {
        return Ok(solve(0, control)?.map(|moves| (0, moves)));
    }
    let mut bounds = vec![Some(control.min_depth); count];
    let mut obstacle = None;
    while let Some((least, case)) =
        bounds.iter().zip(0..).filter_map(|(&bound, case)| Some((bound?, case))).min()
    {
        if control.max_depth.is_some_and(|most| least > most) {
            return Ok(Outcome::deeper_than(least - 1));
        }
        match solve(case, control.min_depth(least).max_depth(least))? {
            Outcome::Solved(moves) => return Ok(Outcome::Solved((case, moves))),
            Outcome::GaveUp { at_least, limit: Limit::Depth } => bounds[case] = Some(at_least),
            Outcome::Unsolvable(reason) => {
                bounds[case] = None;
                obstacle.get_or_insert(reason);
            }
            _ => return Ok(Outcome::stopped(least)),
        }
    }
    Ok(Outcome::Unsolvable(obstacle.unwrap_or(Unsolvable::OutOfReach)))
}
