//! Gives each phase of a plan its coordinates, and the largest tables that fit a size in all.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::budget::{Budget, blindness, share_out};
use super::coordinate::{Columns, Coordinate};
use super::derivation::invariants;
use super::generated::Subgroup;
use super::perimeter::BUCKET_BYTES;
use super::phase::Phase;
use super::plan::{Plan, conjugated};
use super::product::Symmetries;
use super::selection::{Choice, MOST_COORDINATES, Selector};
use super::stage::{Draft, Setting, Stage};
use super::turns::{TurnSet, Turns};
use crate::error::Error;
use crate::progress::Control;
use crate::puzzle::Symmetry;
use crate::table::PAGE_ENTRIES;

/// The bounds on the values of a listed coordinate. The least admits the orders of eight pieces.
const LISTED: [usize; 2] = [60_000, 1_000_000];
/// One coordinate's move table may take this share of the size.
const MOVE_TABLES_A_SIZE: u64 = 12;

/// For each table of each phase, the values of its rows if it is reduced.
pub(super) type Representatives = Vec<Vec<u32>>;

/// `None` if the plan needs more coordinates than a phase may have, or cannot be made to fit the budget's bytes.
pub(super) fn design(
    drafts: &[Draft],
    budget: Budget,
    control: Control,
) -> Result<Option<(Vec<Stage>, Representatives)>, Error> {
    let size = budget.bytes;
    let steps = drafts.iter().flat_map(|own| own.plan.steps().map(|step| (&own.setting, step)));
    let steps = Vec::from_iter(steps);
    let phases =
        steps.par_iter().map(|&(setting, step)| without_tables(setting, step, size, control));
    let mut phases: Vec<Phase> = phases.collect::<Result<_, _>>()?;
    if phases.iter().any(|phase| phase.coordinates.len() > MOST_COORDINATES) {
        return Ok(None);
    }
    let ln_indexes: Vec<f64> =
        steps.par_iter().map(|&(setting, step)| ln_index(setting, step)).collect();
    for ((phase, (setting, _)), ln_index) in phases.iter_mut().zip(&steps).zip(&ln_indexes) {
        let ln_branching = setting.turns.ln_branching(phase.columns.set);
        phase.outlook.typical_moves = (ln_index / ln_branching) as usize;
    }

    let selector = |(phase, &(setting, _)): (_, &(&Setting, _))| selector(&setting.turns, phase);
    let mut selectors = Vec::from_iter(phases.iter().zip(&steps).map(selector));
    // The header and the short lists of the description take less than this margin.
    let listed = phases.iter().flat_map(|phase| &phase.coordinates).map(Coordinate::bytes);
    let lists = drafts.iter().map(|Draft { setting: Setting { turns, .. }, .. }| {
        4 * turns.puzzle.data().cells.sticker_count() * (turns.symmetries().len() + turns.len())
    });
    let margin = 4 * PAGE_ENTRIES + size / 1000 + lists.sum::<usize>() as u64;
    let room = size.saturating_sub(listed.sum::<u64>() + margin);
    let ladders: Vec<_> = selectors.par_iter_mut().map(|own| own.ladder(room)).collect();
    let is_last = Vec::from_iter(steps.iter().map(|&(_, (_, target))| target == 0));
    let Some((choices, perimeters)) =
        share_out(&ladders, &ln_indexes, &is_last, Budget { bytes: room, ..budget })
    else {
        return Ok(None);
    };
    control.go_on()?;
    let blindness = blindness(&choices, &ln_indexes);
    let layouts_of = |(selector, choices): (&Selector, Vec<Choice>)| {
        choices.into_iter().map(|choice| selector.layout(choice)).collect::<Result<Vec<_>, _>>()
    };
    let layouts: Vec<_> =
        selectors.iter().zip(choices).map(layouts_of).collect::<Result<_, _>>()?;

    for (phase, bytes) in
        phases.iter_mut().zip(perimeters).filter(|(own, _)| own.coordinates.len() > 1)
    {
        phase.perimeter.buckets = bytes as usize / BUCKET_BYTES;
    }
    let mut representatives = Vec::new();
    for ((phase, layouts), blindness) in phases.iter_mut().zip(layouts).zip(blindness) {
        for (layout, rows) in layouts {
            phase.layouts.push(layout);
            representatives.push(rows);
        }
        phase.outlook.ln_blindness = blindness as usize;
    }
    let mut phases = phases.into_iter();
    let stage = |Draft { setting, plan }: &Draft| {
        let own = phases.by_ref().take(plan.phases.len()).collect();
        Stage::new(setting.clone(), own, plan.goal, conjugates(&setting.turns, plan))
    };
    Ok(Some((drafts.iter().map(stage).collect(), representatives)))
}

/// A symmetry for each plan that is conjugate to this one, and has its goal.
fn conjugates(turns: &Turns, plan: &Plan) -> Vec<Symmetry> {
    let mut plans = FxHashSet::default();
    let is_new = |(_, images): &&(Symmetry, Vec<usize>)| {
        conjugated(plan.goal, images) == plan.goal
            && plans.insert(Vec::from_iter(plan.phases.iter().map(|&set| conjugated(set, images))))
    };
    turns.symmetries().iter().filter(is_new).map(|(own, _)| own.clone()).collect()
}

/// The logarithm of the number of cosets that a phase starts from.
pub(super) fn ln_index(
    Setting { turns, colouring, .. }: &Setting,
    (group, target): (TurnSet, TurnSet),
) -> f64 {
    let cells = &turns.puzzle.data().cells;
    let ln_boards = |set| Subgroup::new(turns, colouring, set).ln_boards(cells, colouring);
    (ln_boards(group) - ln_boards(target)).max(0.0)
}

fn without_tables(
    Setting { turns, colouring, .. }: &Setting,
    (group, target): (TurnSet, TurnSet),
    size: u64,
    control: Control,
) -> Result<Phase, Error> {
    let columns = Columns::of(turns, group);
    let affordable = size / MOVE_TABLES_A_SIZE / (size_of::<u32>() * columns.len()) as u64;
    let most = (affordable as usize).clamp(LISTED[0], LISTED[1]);
    // The invariants' sizes are estimates, so a listing is given more room than they were.
    let made = invariants(turns, colouring, (group, target), most)
        .into_par_iter()
        .map(|invariant| Coordinate::new(turns, &columns, target, invariant, 2 * most, control));
    let mut all: Vec<Coordinate> = made.filter_map(Result::transpose).collect::<Result<_, _>>()?;
    all.retain(|coordinate| coordinate.len() > 1);
    Ok(Phase::new(turns, columns, target, all))
}

fn selector<'a>(turns: &Turns, phase: &'a Phase) -> Selector<'a> {
    let symmetries = turns.symmetries().iter().map(|(_, images)| &images[..]);
    let Phase { columns, target, .. } = phase;
    let keeps = |images: &&[usize]| {
        [columns.set, *target].iter().all(|&set| conjugated(set, images) == set)
    };
    let on_columns =
        |images: &[usize]| columns.turns.iter().map(|&turn| columns.column(images[turn])).collect();
    let symmetries = Symmetries::new(symmetries.filter(keeps).map(on_columns).collect());
    let sight =
        |own: &Coordinate| (own.len() as f64 / own.goals(columns, *target).len() as f64).ln();
    let sights = phase.coordinates.iter().map(sight).collect();
    Selector::new(&phase.coordinates, sights, symmetries, turns.ln_branching(columns.set))
}
