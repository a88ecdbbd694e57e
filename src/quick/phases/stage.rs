//! A stage: a chain of nested subgroups, on some of a puzzle's pieces and with some of its moves.
//!
//! Most plans have one stage. A big cube needs several, since its best way does not descend all the
//! time: once the wings are paired, the face turns that the pairing had given up may all be used again.

use std::sync::OnceLock;

use super::colouring::Colouring;
use super::generated::Subgroup;
use super::phase::{Guide, Phase};
use super::plan::Plan;
use super::turns::{TurnSet, Turns, members, set_of};
use super::view::{View, is_a_multiple};
use crate::group::Permutation;
use crate::puzzle::{NamedStage, Puzzle, Symmetry};

/// A stage's pieces and turns.
#[derive(Clone)]
pub(super) struct Setting {
    pub view: View,
    pub turns: Turns,
    pub colouring: Colouring,
}

/// A stage whose tables are still to be made.
pub(super) struct Draft {
    pub setting: Setting,
    pub plan: Plan,
}

pub(super) struct Stage {
    pub setting: Setting,
    pub phases: Vec<Phase>,
    /// The turns of the group that it leads to. The last stage has none.
    pub goal: TurnSet,
    /// Symmetries that each take its plan to another with the same goal. The identity is the first.
    pub conjugates: Vec<Symmetry>,
    group: OnceLock<Subgroup>,
}

impl Setting {
    pub fn new(view: View, turns: Turns) -> Self {
        Self { colouring: Colouring::of(&view.puzzle), view, turns }
    }

    /// Every piece and every move. `None` if the puzzle can have no phases.
    pub fn whole(puzzle: &Puzzle) -> Option<Self> {
        Some(Self::new(View::whole(puzzle), Turns::of(puzzle, &[])?))
    }

    /// The turns in the group of some elements.
    pub fn turns_within(&self, generators: &[Permutation]) -> TurnSet {
        let elements = generators.iter().map(|own| self.turns.puzzle.without_unseen_twists(own));
        Subgroup::of_elements(&self.turns, &self.colouring, &Vec::from_iter(elements)).turns
    }
}

impl Draft {
    /// The subgroups that are named, as far as the turns make them and they descend. Also gives the
    /// place of the first that has turns which the one before it lacks. `None` if no phase is left.
    pub fn named(
        whole: &Puzzle,
        named: &NamedStage,
        is_last: bool,
    ) -> Option<(Self, Option<usize>)> {
        let view = View::of(whole, named)?;
        let seen = |all: &Vec<Permutation>| {
            all.iter().map(|own| view.seen(own)).collect::<Option<Vec<_>>>()
        };
        let moves = seen(&named.moves)?;
        let subgroups = named.subgroups.iter().map(seen).collect::<Option<Vec<_>>>()?;
        let turns = Turns::of(&view.puzzle, &[&moves[..], &subgroups.concat()].concat())?;
        let is_named = |&turn: &usize| {
            moves.is_empty() || moves.iter().any(|own| is_a_multiple(turns.carry(turn), own))
        };
        let first = set_of((0..turns.len()).filter(is_named));
        let setting = Setting::new(view, turns);

        let mut held = Vec::from_iter(subgroups.iter().map(|own| setting.turns_within(own)));
        let goal = if is_last { 0 } else { held.pop()? };
        let misfit =
            held.windows(2).position(|pair| pair[1] & !pair[0] != 0).map(|before| before + 1);
        let mut phases = vec![first];
        for own in held {
            let last = phases[phases.len() - 1];
            phases.extend(Some(own & last).filter(|&next| next != 0 && next != last));
        }
        let is_a_plan = first != 0 && (phases.len() > 1 || !named.moves.is_empty() || !is_last);
        is_a_plan.then_some((Self { setting, plan: Plan { phases, goal } }, misfit))
    }
}

impl Stage {
    pub fn new(
        setting: Setting,
        phases: Vec<Phase>,
        goal: TurnSet,
        conjugates: Vec<Symmetry>,
    ) -> Self {
        Self { setting, phases, goal, conjugates, group: OnceLock::new() }
    }

    /// `bytes` are those of all the tables.
    pub fn guides<'a>(&'a self, bytes: &'a [u8]) -> Vec<Guide<'a>> {
        let cells = &self.setting.view.puzzle.data().cells;
        self.phases.iter().map(|phase| phase.on(cells, bytes)).collect()
    }

    /// Whether its turns may solve a board. The stage before has not looked at all that matters here.
    pub fn admits(&self, board: &Permutation) -> bool {
        let Setting { turns, colouring, .. } = &self.setting;
        let group =
            self.group.get_or_init(|| Subgroup::new(turns, colouring, self.phases[0].columns.set));
        group.may_solve(colouring, board)
    }

    /// The [renamings](super::entrance) that one of its phases can use.
    pub fn renamings<'a>(&self, phase: &'a Phase) -> &'a [Permutation] {
        phase.renamings(&self.setting.turns, || self.free_turns())
    }

    /// The turns of its goal that take each repeated piece to one that looks the same.
    fn free_turns(&self) -> TurnSet {
        let Setting { turns, colouring, .. } = &self.setting;
        let keeps_colours = |&turn: &usize| {
            colouring
                .repeated()
                .all(|own| colouring.alike(own).contains(&turns.carry(turn).source(own)))
        };
        set_of(members(self.goal).filter(keeps_colours))
    }
}
