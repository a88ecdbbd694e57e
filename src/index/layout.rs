//! Decides the order of an index's slots and places, from the puzzle alone.

use super::combinations::choose;
use crate::bits::bits_of;
use crate::compact::{Colour, Compact, Projection};

/// Cells that tiles never leave, and those of their tiles that the index keeps.
pub(super) struct Orbit {
    pub cells: u64,
    /// The blank; then, by modulus, the tiles that repeat and the rest.
    pub classes: Vec<Colour>,
    pub twists: Twists,
}

/// Interchangeable tiles, in consecutive slots.
#[derive(Clone, Debug)]
pub(super) struct Class {
    pub first_slot: usize,
    pub size: usize,
    /// The number of values of this class's digit.
    pub radix: u64,
    /// The product of the later digits' radices.
    pub weight: u64,
    pub modulus: u8,
}

/// What the moves can do to an orbit's twists.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Twists {
    Free,
    /// They always add up to this, so the last follows from the others.
    Sum(usize),
    AllZero,
}

/// A projection's orbits, in the index's order.
pub(super) fn orbits(puzzle: &Compact, projection: &Projection) -> Vec<Orbit> {
    let blank = puzzle.blank();
    let orbit = |&cells: &u64| {
        let mut classes: Vec<Colour> = projection.within(cells).collect();
        classes.sort_by_key(|class| (class.pieces != blank, class.modulus, class.size() == 1));
        Orbit { cells, twists: twists(puzzle, cells, &classes), classes }
    };
    let mut orbits: Vec<Orbit> = puzzle.orbits().iter().map(orbit).collect();
    // The block search needs many distinct tiles at the end.
    orbits.sort_by_key(|orbit| orbit.classes.iter().filter(|class| class.size() == 1).count());
    orbits
}

fn twists(puzzle: &Compact, cells: u64, classes: &[Colour]) -> Twists {
    let data = puzzle.data();
    let Some(modulus) =
        classes.last().map(|class| usize::from(class.modulus)).filter(|&modulus| modulus > 1)
    else {
        return Twists::AllZero;
    };
    let in_orbit = |(cell, (_, turn)): (usize, (usize, u8))| {
        if cells >> cell & 1 == 1 { usize::from(turn) } else { 0 }
    };
    let mut sums = data.rules.iter().map(|rule| {
        data.cells.sources_and_turns(&rule.permutation).enumerate().map(in_orbit).sum::<usize>()
    });
    let in_goal: usize = bits_of(cells).map(|cell| usize::from(data.goal[cell].twist)).sum();
    let counted = classes
        .iter()
        .filter(|class| usize::from(class.modulus) == modulus)
        .fold(0, |all, class| all | class.pieces);
    if in_goal == 0 && sums.clone().all(|sum| sum == 0) {
        Twists::AllZero
    } else if counted == cells && sums.all(|sum| sum % modulus == 0) {
        Twists::Sum(in_goal % modulus)
    } else {
        Twists::Free
    }
}

/// Makes one class of the first two tiles that share an orbit, and gives its first slot.
///
/// `None` if some tiles are alike already: exchanging those changes the parity and nothing else.
pub(super) fn pair_two_tiles(sizes: &mut [Vec<usize>], blanks: usize) -> Option<usize> {
    if sizes.iter().flatten().any(|&size| size > 1) {
        return None;
    }
    let at = sizes.iter().position(|sizes| sizes.len() >= blanks + 2)?;
    sizes[at].splice(blanks..blanks + 2, [2]);
    Some(sizes[..at].iter().map(Vec::len).sum::<usize>() + blanks)
}

/// The ways to place a projection's colours: a quick lower bound on the entries of its table.
pub(crate) fn least_entries(puzzle: &Compact, projection: &Projection) -> u64 {
    let mut entries = 1u64;
    for &orbit in puzzle.orbits() {
        let mut free = orbit.count_ones() as usize;
        for colour in projection.within(orbit) {
            entries = entries.saturating_mul(choose(free, colour.size()));
            free -= colour.size();
        }
    }
    entries
}
