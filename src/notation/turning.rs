//! Plays a sequence on a puzzle without a blank, where every move can be made on every board.

use super::lexicon::is_rotation;
use super::move_names::Illegal;
use super::played::{MAX_MOVES_PLAYED, Played};
use crate::group::Permutation;
use crate::puzzle::{Board, MAX_MOVES, Metric, Move, Puzzle, Rule};
use crate::text::quoted;

const SLICES_AND_ROTATIONS: &str =
    "a slice counts as two face turns, a wide move as one, and a rotation as none";

/// A sequence that is being played.
pub(super) struct Turning<'a> {
    puzzle: &'a Puzzle,
    /// All that the sequence has done, and what its rotations alone have, if it has had any.
    effect: Permutation,
    rotation: Option<Permutation>,
}

impl<'a> Turning<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Self {
        let nothing = Permutation::identity(puzzle.data().cells.sticker_count());
        Self { puzzle, effect: nothing, rotation: None }
    }

    /// Makes a move, a rotation or an alias some times over. A negative number undoes it.
    pub fn turn(&mut self, played: &mut Played, place: usize, rule: &Rule, times: i64) {
        let extras = self.puzzle.extras();
        let effect = rule.permutation.power(times);
        let rotation = extras.rotations.iter().position(|known| known.name == rule.name);
        let alias = extras.aliases.iter().find(|alias| alias.name == rule.name);
        match (self.own_moves(rule, times, &effect), alias, rotation) {
            (Some((step, repeats)), ..) => played.moves.extend(std::iter::repeat_n(step, repeats)),
            (None, Some(alias), _) => return self.expand(played, place, &alias.parts, times),
            (None, None, Some(rotation)) => {
                played.rotations.push((played.moves.len(), rotation, times));
                self.rotation = Some(
                    self.rotation.take().map_or(effect.clone(), |before| before.then(&effect)),
                );
                played.has_rotation = true;
                played.counting = Some(SLICES_AND_ROTATIONS);
            }
            (None, None, None)
                if is_rotation(&rule.name) && !self.puzzle.rules().contains(rule) =>
            {
                played.has_rotation = true;
            }
            (None, None, None) => {
                let reason = format!("{} is not among the moves to solve with", quoted(&rule.name));
                played.left_out.get_or_insert(Illegal { place, reason });
            }
        }
        self.effect = self.effect.then(&effect);
    }

    fn expand(&mut self, played: &mut Played, place: usize, parts: &[(Rule, i64)], times: i64) {
        let are_parallel = parts
            .iter()
            .all(|(a, _)| parts.iter().all(|(b, _)| a.permutation.commutes_with(&b.permutation)));
        // So `M2` is two half turns, and not four quarter turns.
        let (each, repeats) = if are_parallel { (times, 1) } else { (times.signum(), times.abs()) };
        let mut in_order = Vec::from_iter(parts);
        if times < 0 {
            in_order.reverse();
        }
        let all = (0..repeats).flat_map(|_| &in_order).take(MAX_MOVES_PLAYED + 1);
        for (part, own_times) in all {
            self.turn(played, place, part, own_times.saturating_mul(each));
        }
    }

    /// The puzzle's own move that has this effect, and how often it must be made.
    fn own_moves(&self, rule: &Rule, times: i64, effect: &Permutation) -> Option<(Move, usize)> {
        let puzzle = self.puzzle;
        let own = puzzle.moves().zip(puzzle.rules()).find(|(_, own)| own.name == rule.name);
        if let (Some((step, _)), 1) = (own, times) {
            return Some((step, 1));
        }
        let at_once = || puzzle.move_set().with_effect(0, effect).map(|step| (step, 1));
        let in_steps = || {
            let step = puzzle.move_set().with_effect(0, &rule.permutation.power(times.signum()))?;
            Some((step, (times.unsigned_abs() as usize).min(MAX_MOVES_PLAYED + 1)))
        };
        let the_long_way = || {
            let repeats = |rule: &Rule| {
                rule.permutation.powers().take(MAX_MOVES).position(|power| power == *effect)
            };
            let ways = puzzle.moves().zip(puzzle.rules());
            ways.filter_map(|(step, rule)| Some((step, repeats(rule)? + 1))).min_by_key(|way| way.1)
        };
        match puzzle.metric() {
            Metric::Step => in_steps().or_else(at_once),
            Metric::Multi => at_once().or_else(in_steps),
        }
        .or_else(the_long_way)
    }

    /// The board that the sequence makes of the goal, for the puzzle as it is then held. So what
    /// undoes the sequence in that holding is a solution, whatever the goal.
    pub fn scrambled(&self) -> Board {
        let puzzle = self.puzzle;
        match self.new_holding() {
            None => puzzle.permuted(&puzzle.goal(), &self.effect),
            Some(turned) => puzzle.permuted(&puzzle.goal(), &turned.inverse().then(&self.effect)),
        }
    }

    /// The rotation to the holding for which a scrambled board is named, if it is named afresh.
    pub fn new_holding(&self) -> Option<Permutation> {
        // With its own goal, a puzzle can show the centres where its slices have left them.
        let extras = self.puzzle.extras();
        (!extras.has_no_fixed_part && (self.rotation.is_some() || extras.whole_goal().is_some()))
            .then(|| self.puzzle.rotation_within(&self.effect, self.rotation.as_ref()))
    }

    /// All that the sequence has done, with its rotations.
    pub fn effect(&self) -> &Permutation {
        &self.effect
    }

    /// The board that the sequence leads to, as the puzzle is then held.
    pub fn end(&self, start: &Board) -> Board {
        let renames = !self.puzzle.extras().has_no_fixed_part;
        let Some(rotation) = self.rotation.as_ref().filter(|_| renames) else {
            return self.puzzle.permuted(start, &self.effect);
        };
        // Only a board with all its pieces can rename them for the new holding.
        self.puzzle.owner_of(start).after_rotating(start, &self.effect, rotation)
    }
}
