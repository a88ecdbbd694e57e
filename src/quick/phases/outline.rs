//! Says what a puzzle's phases are, for a user to read.

use super::design::ln_index;
use super::phase::Phase;
use super::stage::Setting;
use super::tables::{Blueprint, Phases};
use super::turns::TurnSet;
use crate::notation::multiple_name;

/// One phase of a quick solution.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PhaseOutline {
    /// The moves that it plays, each with its multiples.
    pub moves: Vec<String>,
    /// The index of the next subgroup in this phase's group: how many cases the phase has to solve.
    /// With repeated pieces it is an estimate.
    pub index: f64,
    /// Its tables, if they have been made.
    pub tables: Vec<TableOutline>,
}

/// One table of a phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableOutline {
    /// The distances that it holds.
    pub entries: u64,
    /// The symmetries by which it is reduced, or 1.
    pub symmetries: usize,
}

fn without_tables(setting: &Setting, step: (TurnSet, TurnSet)) -> PhaseOutline {
    let turns = &setting.turns;
    let spellings = Vec::from_iter(turns.spellings());
    let name = |turn: usize| {
        let (step, times) = spellings[turn];
        multiple_name(&turns.puzzle.move_set().name(step), times)
    };
    PhaseOutline {
        moves: turns.generators(step.0).into_iter().map(name).collect(),
        index: ln_index(setting, step).exp().round(),
        tables: Vec::new(),
    }
}

fn with_tables(setting: &Setting, phase: &Phase) -> PhaseOutline {
    let tables = phase
        .layouts
        .iter()
        .map(|own| TableOutline { entries: own.entries(), symmetries: own.symmetries() });
    PhaseOutline {
        tables: tables.collect(),
        ..without_tables(setting, (phase.columns.set, phase.target))
    }
}

impl Blueprint {
    pub fn outline(&self) -> Vec<PhaseOutline> {
        let drafts = self.drafts.iter();
        drafts
            .flat_map(|own| own.plan.steps().map(|step| without_tables(&own.setting, step)))
            .collect()
    }
}

impl Phases {
    pub fn outline(&self) -> Vec<PhaseOutline> {
        let stages = self.stages.iter();
        stages
            .flat_map(|own| own.phases.iter().map(|phase| with_tables(&own.setting, phase)))
            .collect()
    }
}
