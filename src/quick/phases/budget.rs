//! Shares a number of bytes between the tables and the perimeters of all of a plan's phases.

use super::selection::Choice;
use crate::table::PAGE_ENTRIES;

/// The last phase is searched exactly, so its blindness costs time where another's costs only moves.
const LAST_PHASE_WEIGHT: f64 = 3.0;

/// A phase gets a perimeter if its tables are blind to more cosets than this, as a logarithm.
const BLIND: f64 = 5.0;
/// The last phase is searched exactly, unless it is as blind as this.
const BLIND_AT_THE_END: f64 = 11.0;
/// Perimeters may take this share of the size between them. The blinder a phase, up to this, the more it gets.
const PERIMETERS_A_SIZE: u64 = 3;
const VERY_BLIND: f64 = 15.0;
const MOST_PERIMETER_BYTES: u64 = 64 << 20;

/// What tables may take.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Budget {
    pub bytes: u64,
    /// The time to fill them. A unit is about that of one byte of the cube's tables.
    pub work: u64,
}

impl Budget {
    pub fn times(self, factor: u64) -> Self {
        Self { bytes: self.bytes * factor, work: self.work * factor }
    }
}

/// For each phase, the tables that it gets from its ladder, and the bytes of its perimeter.
pub(super) fn share_out(
    ladders: &[Vec<Vec<Choice>>],
    ln_indexes: &[f64],
    is_last: &[bool],
    budget: Budget,
) -> Option<(Vec<Vec<Choice>>, Vec<u64>)> {
    let choices = choose_within(ladders, ln_indexes, budget)?;
    // The phases that stay blind get perimeters, for which the tables then have to make room.
    let need = |(blindness, &is_last): (f64, &bool)| {
        let is_blind = blindness > if is_last { BLIND_AT_THE_END } else { BLIND };
        if is_blind { blindness.min(VERY_BLIND).powi(2) } else { 0.0 }
    };
    let needs = Vec::from_iter(blindness(&choices, ln_indexes).into_iter().zip(is_last).map(need));
    let unit = (budget.bytes / PERIMETERS_A_SIZE) as f64 / needs.iter().sum::<f64>().max(1.0);
    let perimeters =
        Vec::from_iter(needs.iter().map(|need| MOST_PERIMETER_BYTES.min((need * unit) as u64)));
    let taken = perimeters.iter().filter(|&&own| own > 0).map(|own| own + PAGE_ENTRIES).sum();
    let rest = Budget { bytes: budget.bytes.saturating_sub(taken), ..budget };
    Some(
        choose_within(ladders, ln_indexes, rest)
            .map_or((choices, Vec::new()), |smaller| (smaller, perimeters)),
    )
}

/// For each phase, the logarithm of the number of cosets that its best table cannot tell apart.
pub(super) fn blindness(choices: &[Vec<Choice>], ln_indexes: &[f64]) -> Vec<f64> {
    choices.iter().zip(ln_indexes).map(|(tables, ln_index)| ln_index - ln_sight(tables)).collect()
}

/// The tables of each phase. Bytes go first where they most lessen what a search cannot see.
fn choose_within(
    ladders: &[Vec<Vec<Choice>>],
    ln_indexes: &[f64],
    budget: Budget,
) -> Option<Vec<Vec<Choice>>> {
    let bytes = |tables: &[Choice]| tables.iter().map(|own| own.bytes + PAGE_ENTRIES).sum::<u64>();
    let work = |tables: &[Choice]| tables.iter().map(|own| own.work).sum::<u64>();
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
