//! Fits the widths of a search's beams to its time, going by how long the rounds before have taken.

use std::time::Duration;

use super::beam::affordable_width;

pub(super) const FIRST_WIDTH: usize = 32;
const GROWTH: usize = 8;

/// What the last whole round has shown.
#[derive(Default)]
pub(super) struct Pace {
    /// For each phase that has a beam, its seconds for each node of its width.
    pub prices: Vec<f64>,
    pub width: usize,
    /// The longest that a last phase by itself has taken. That does not depend on the width.
    pub longest_finish: Duration,
}

/// How wide the beams of a round are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Width {
    Fixed(usize),
    /// Each is as wide as the time that is left allows, so the round uses all of that time.
    Fitted,
}

impl Pace {
    /// The next round, if one that is worth running fits the time. `share` of that is for beams.
    pub fn next(&self, left: Option<Duration>, share: f64) -> Option<Width> {
        if self.width == 0 {
            return Some(Width::Fixed(FIRST_WIDTH));
        }
        if left.is_some_and(|left| left < self.longest_finish / 2) {
            return None;
        }
        let (fitting, grown) = (self.fitting(&[], left, share), GROWTH * self.width);
        // One wide round does better than a middling one and another after it.
        if fitting > GROWTH * grown && affordable_width(grown) == grown {
            return Some(Width::Fixed(grown));
        }
        // Where memory is the limit, a second round would only repeat the last.
        let next = affordable_width(fitting);
        (next >= FIRST_WIDTH && (next == fitting || next > self.width)).then_some(Width::Fitted)
    }

    /// The width at which the rest of a round's beams would take their share of the time, after
    /// those that have had these prices. A wide beam is cheaper for each node than a narrow one.
    pub fn fitting(&self, so_far: &[f64], left: Option<Duration>, share: f64) -> usize {
        let left = left.unwrap_or(Duration::MAX);
        let for_beams = left.saturating_sub(2 * self.longest_finish).max(left / 4);
        let sum = |prices: &[f64]| prices.iter().sum::<f64>();
        let (done, to_do) = self.prices.split_at(so_far.len().min(self.prices.len()));
        // The prices so far are believed in proportion to their part of the round.
        let change = (sum(so_far) + sum(to_do) / 4.0) / (sum(done) + sum(to_do) / 4.0);
        let reserve = sum(&self.prices) * (1.0 / share - 1.0);
        (for_beams.as_secs_f64() / (change * (sum(to_do) + reserve))) as usize
    }
}
