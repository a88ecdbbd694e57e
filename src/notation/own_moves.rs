//! Turns a typed sequence into the puzzle's own moves alone, to be made with no change of grip.

use super::move_names::{Illegal, Notation};
use super::played::Played;
use crate::error::Error;
use crate::group::Permutation;
use crate::puzzle::{Board, Move, Puzzle};

/// One thing that a sequence does.
#[derive(Clone, Copy)]
enum Step {
    Move(Move),
    /// One of the puzzle's rotations, by its place among them, and how often it is made.
    Rotation(usize, i64),
}

impl Played {
    fn steps(&self) -> Vec<Step> {
        let mut steps = Vec::new();
        let mut made = 0;
        for &(before, rotation, times) in &self.rotations {
            steps.extend(self.moves[made..before].iter().copied().map(Step::Move));
            steps.push(Step::Rotation(rotation, times));
            made = before;
        }
        steps.extend(self.moves[made..].iter().copied().map(Step::Move));
        steps
    }
}

impl Puzzle {
    /// [`parse_moves`](Self::parse_moves), for a solution that may have rotations, slices and wide
    /// moves. The moves after those are renamed, so that the puzzle stays held as it is.
    ///
    /// ```
    /// use permtable::{Notation, Puzzle};
    ///
    /// let cube = Puzzle::named("cube-3x3x3")?;
    /// let moves = cube.own_moves(&cube.goal(), "y R r U", Notation::Name)?;
    /// assert_eq!(cube.move_names(&cube.goal(), &moves, Notation::Name)?, ["B", "F", "R"]);
    /// # Ok::<(), permtable::Error>(())
    /// ```
    pub fn own_moves(
        &self,
        board: &Board,
        text: &str,
        notation: Notation,
    ) -> Result<Vec<Move>, Error> {
        let mut played = self.play(board, text, notation)?;
        if let Some(illegal) = played.illegal.take().or(played.left_out.take()) {
            return Err(illegal.into());
        }
        self.without_rotations(played.steps()).map_err(Into::into)
    }

    /// The moves that undo a scramble, or `None` if the puzzle's own moves cannot do that one for one.
    pub fn undone(&self, scramble: &Played) -> Option<Vec<Move>> {
        let undo = |step: Step| match step {
            Step::Move(step) => self.inverse(step).map(Step::Move),
            Step::Rotation(rotation, times) => Some(Step::Rotation(rotation, -times)),
        };
        let steps = scramble.steps().into_iter().rev().map(undo).collect::<Option<_>>()?;
        self.without_rotations(steps).ok().filter(|_| scramble.left_out.is_none())
    }

    /// Moves that do what the steps do, apart from one rotation at their end.
    fn without_rotations(&self, steps: Vec<Step>) -> Result<Vec<Move>, Illegal> {
        let mut moves = Vec::new();
        // The moves so far, and then this rotation, do what the steps so far do.
        let mut put_off: Option<Permutation> = None;
        for step in steps {
            match (step, put_off.take()) {
                (Step::Rotation(rotation, times), before) => {
                    let own = self.extras().rotations[rotation].permutation.power(times);
                    put_off = Some(before.map_or(own.clone(), |before| before.then(&own)));
                }
                (Step::Move(step), None) => moves.push(step),
                (Step::Move(step), Some(before)) => {
                    let both = before.then(&self.move_set().effect(step));
                    // The layer may have no move of its own, and the layer opposite then turns instead.
                    let others = self.holdings().iter().map(|holding| &holding.rotation);
                    let with_a_move = |after: &Permutation| {
                        let own = self.move_set().with_effect(0, &both.then(&after.inverse()));
                        Some((own?, after.clone()))
                    };
                    let found = [&before].into_iter().chain(others).find_map(with_a_move);
                    let (own, after) = found.ok_or_else(|| Illegal {
                        place: moves.len() + 1,
                        reason: "after the rotation, it is not among the moves to solve with"
                            .into(),
                    })?;
                    moves.push(own);
                    put_off = Some(after);
                }
            }
        }
        Ok(moves)
    }
}
