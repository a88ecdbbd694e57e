//! Gives each phase of a plan its coordinates, and the largest tables that fit a size in all.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::colouring::Colouring;
use super::coordinate::{Columns, Coordinate};
use super::derivation::invariants;
use super::generated::Subgroup;
use super::phase::Phase;
use super::plan::{Plan, conjugated};
use super::product::Symmetries;
use super::selection::{Choice, MOST_COORDINATES, Selector};
use super::turns::{TurnSet, Turns};
use crate::error::Error;
use crate::progress::Control;
use crate::puzzle::Symmetry;
use crate::table::PAGE_ENTRIES;

/// The bounds on the values of a listed coordinate. The least admits the orders of eight pieces.
const LISTED: [usize; 2] = [60_000, 1_000_000];
/// One coordinate's move table may take this share of the size.
const MOVE_TABLES_A_SIZE: u64 = 12;
/// The last phase is searched exactly, so its blindness costs time where another's costs only moves.
const LAST_PHASE_WEIGHT: f64 = 3.0;

/// What tables may take.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Budget {
    pub bytes: u64,
    /// The time to fill them. A unit is about that of one byte of the cube's tables.
    pub work: u64,
}

/// All that a file of tables holds but their entries.
pub(super) struct Design {
    pub phases: Vec<Phase>,
    /// Symmetries that each take the plan to another one. The identity is the first.
    pub conjugates: Vec<Symmetry>,
}

/// For each table of each phase, the values of its rows if it is reduced.
pub(super) type Representatives = Vec<Vec<u32>>;

/// `None` if the plan needs more coordinates than a phase may have, or cannot be made to fit the budget's bytes.
pub(super) fn design(
    turns: &Turns,
    colouring: &Colouring,
    plan: &Plan,
    budget: Budget,
    control: Control,
) -> Result<Option<(Design, Representatives)>, Error> {
    let size = budget.bytes;
    let steps = Vec::from_iter(plan.steps());
    let phases =
        steps.par_iter().map(|&step| without_tables(turns, colouring, step, size, control));
    let mut phases: Vec<Phase> = phases.collect::<Result<_, _>>()?;
    if phases.iter().any(|phase| phase.coordinates.len() > MOST_COORDINATES) {
        return Ok(None);
    }
    let symmetries = turns.symmetries();
    let ln_indexes = Vec::from_iter(steps.iter().map(|&step| ln_index(turns, colouring, step)));
    for (phase, ln_index) in phases.iter_mut().zip(&ln_indexes) {
        phase.outlook.typical_moves = (ln_index / turns.ln_branching(phase.columns.set)) as usize;
    }

    let selector = |phase| selector(turns, phase);
    let mut selectors = Vec::from_iter(phases.iter().map(selector));
    // The header and the short lists of the description take less than this margin.
    let listed = phases.iter().flat_map(|phase| &phase.coordinates).map(Coordinate::bytes);
    let stickers = turns.puzzle.data().cells.sticker_count();
    let margin =
        4 * PAGE_ENTRIES + size / 1000 + (4 * stickers * (symmetries.len() + turns.len())) as u64;
    let room = size.saturating_sub(listed.sum::<u64>() + margin);
    let Some(choices) =
        choose_within(&mut selectors, &ln_indexes, Budget { bytes: room, ..budget })
    else {
        return Ok(None);
    };
    control.go_on()?;
    let blindness = Vec::from_iter(
        choices.iter().zip(ln_indexes).map(|(tables, ln_index)| ln_index - ln_sight(tables)),
    );
    let layouts_of = |(selector, choices): (&Selector, Vec<Choice>)| {
        choices.into_iter().map(|choice| selector.layout(choice)).collect::<Result<Vec<_>, _>>()
    };
    let layouts: Vec<_> =
        selectors.iter().zip(choices).map(layouts_of).collect::<Result<_, _>>()?;

    let mut representatives = Vec::new();
    for ((phase, layouts), blindness) in phases.iter_mut().zip(layouts).zip(blindness) {
        for (layout, rows) in layouts {
            phase.layouts.push(layout);
            representatives.push(rows);
        }
        phase.outlook.ln_blindness = blindness as usize;
    }
    Ok(Some((Design { phases, conjugates: conjugates(turns, plan) }, representatives)))
}

/// A symmetry for each plan that is conjugate to this one.
fn conjugates(turns: &Turns, plan: &Plan) -> Vec<Symmetry> {
    let mut plans = FxHashSet::default();
    let is_new = |(_, images): &&(Symmetry, Vec<usize>)| {
        plans.insert(Vec::from_iter(plan.phases.iter().map(|&set| conjugated(set, images))))
    };
    turns.symmetries().iter().filter(is_new).map(|(own, _)| own.clone()).collect()
}

/// The logarithm of the number of cosets that a phase starts from.
pub(super) fn ln_index(
    turns: &Turns,
    colouring: &Colouring,
    (group, target): (TurnSet, TurnSet),
) -> f64 {
    let cells = &turns.puzzle.data().cells;
    let ln_boards = |set| Subgroup::new(turns, colouring, set).ln_boards(cells, colouring);
    (ln_boards(group) - ln_boards(target)).max(0.0)
}

fn without_tables(
    turns: &Turns,
    colouring: &Colouring,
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

/// The tables of each phase. Bytes go first where they most lessen what a search cannot see.
fn choose_within(
    selectors: &mut [Selector],
    ln_indexes: &[f64],
    budget: Budget,
) -> Option<Vec<Vec<Choice>>> {
    let bytes = |tables: &[Choice]| tables.iter().map(|own| own.bytes + PAGE_ENTRIES).sum::<u64>();
    let work = |tables: &[Choice]| tables.iter().map(|own| own.work).sum::<u64>();
    let ladders: Vec<_> = selectors.par_iter_mut().map(|own| own.ladder(budget.bytes)).collect();
    let mut chosen = Vec::from_iter(ladders.iter().map(|ladder| &ladder[ladder.len() - 1]));
    loop {
        let bytes_left =
            budget.bytes.checked_sub(chosen.iter().map(|tables| bytes(tables)).sum())?;
        let work_left = budget.work.checked_sub(chosen.iter().map(|tables| work(tables)).sum())?;
        let worth = |&(phase, tables): &(usize, &Vec<Choice>)| {
            let weight = if phase + 1 == ladders.len() { LAST_PHASE_WEIGHT } else { 1.0 };
            let gain =
                weight * (loss(chosen[phase], ln_indexes[phase]) - loss(tables, ln_indexes[phase]));
            let price = bytes(tables).saturating_sub(bytes(chosen[phase]));
            let fits = price <= bytes_left
                && work(tables).saturating_sub(work(chosen[phase])) <= work_left;
            (gain > 0.0 && fits).then(|| gain / (price + 1) as f64)
        };
        let options = ladders
            .iter()
            .enumerate()
            .flat_map(|(phase, ladder)| ladder.iter().map(move |own| (phase, own)));
        let best = options
            .filter_map(|option| Some((worth(&option)?, option)))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, (phase, tables))) = best else {
            return Some(chosen.into_iter().cloned().collect());
        };
        chosen[phase] = tables;
    }
}

/// What a phase loses by these tables. It grows faster than what they cannot see, since a search
/// makes up for a little blindness and not for much.
fn loss(tables: &[Choice], ln_index: f64) -> f64 {
    /// Even a little blindness is a loss.
    const OFFSET: f64 = 10.0;
    let mean = tables.iter().map(|own| own.ln_sight).sum::<f64>() / tables.len().max(1) as f64;
    let blindness = (ln_index - (mean + ln_sight(tables)) / 2.0).max(0.0);
    blindness * (blindness + OFFSET)
}

/// The logarithm of about how many cosets the best of some tables tells apart.
fn ln_sight(tables: &[Choice]) -> f64 {
    tables.iter().map(|own| own.ln_sight).fold(0.0, f64::max)
}
