//! Shortcuts, and the choice among those that overlap.

use std::ops::Range;

use crate::puzzle::Move;

/// Other moves for those at some places of a route, which lead to the same board.
pub(crate) struct Shortcut {
    pub replaces: Range<usize>,
    pub moves: Vec<Move>,
}

/// Of some things that each cover some places and have a value, those that do not overlap and have
/// the most value in all, in order. This is weighted interval scheduling.
pub(super) fn most_valuable<T>(
    mut things: Vec<T>,
    places_and_value: impl Fn(&T) -> (Range<usize>, u64),
) -> Vec<T> {
    things.sort_by_key(|thing| places_and_value(thing).0.end);
    let spans = Vec::from_iter(things.iter().map(places_and_value));
    let before = |at: usize| spans[..at].partition_point(|own| own.0.end <= spans[at].0.start);
    // For each count, the most value that so many of the first things can have.
    let mut best = vec![0];
    for (at, (_, value)) in spans.iter().enumerate() {
        best.push(best[at].max(best[before(at)] + value));
    }
    let mut chosen = Vec::new();
    while let Some(last) = things.pop() {
        let at = things.len();
        if best[at + 1] > best[at] {
            things.truncate(before(at));
            chosen.push(last);
        }
    }
    chosen.reverse();
    chosen
}
