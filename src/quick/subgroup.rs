//! The second of two phases: IDA* within a subgroup that twists nothing, and has few small orbits.
//!
//! A board is then just the order of each orbit's pieces. Those are its *coordinates*, and a move
//! changes each by a look-up.

use indexmap::IndexSet;
use rayon::prelude::*;

use super::dense::{self, UNREACHED};
use crate::bits::{self, bits_of, set_of};
use crate::compact::{Colour, Compact, Projection, destinations};
use crate::group::{Orbit, Permutation, Sticker};
use crate::index::Stickers;
use crate::index::orders::{MOST_PIECES, rank, unrank};
use crate::progress::Control;
use crate::puzzle::Move;
use crate::search::Automaton;

const MOST_ORBITS: usize = 4;
const MOST_ENTRIES: usize = 1 << 21;

type Coordinates = [u16; MOST_ORBITS];

pub(super) struct Subgroup {
    turns: Vec<Turn>,
    /// For each turn, those that are worth trying next.
    followers: Box<[u64; 256]>,
    /// The smallest comes first.
    orbits: Vec<Coordinate>,
    /// For each orbit, the distance of each pair of its coordinate and its partner's.
    tables: Vec<Vec<u8>>,
    /// The number of values of the first orbit, if that is the partner of all; else 1.
    partners: usize,
    /// A deeper search costs more than another first phase does.
    most_turns: usize,
}

/// A multiple of one of the subgroup's generators.
struct Turn {
    effect: Permutation,
    /// In the step metric, a half turn is two.
    moves: Vec<Move>,
}

/// The order of the pieces of one orbit.
struct Coordinate {
    /// The first sticker of each cell.
    stickers: Vec<Sticker>,
    /// For each sticker, the place of its cell among those.
    places: [u8; 256],
    /// By coordinate and turn, the next coordinate.
    after: Vec<u16>,
}

impl Subgroup {
    /// Colours the pieces by their orbits under the subgroup. Its goal is the subgroup.
    pub fn projection(puzzle: &Compact) -> Projection {
        let cells = &puzzle.data().cells;
        let generators = puzzle.extras().phases.last().map_or(&[][..], Vec::as_slice);
        let source = |cell, generator: &Permutation| {
            cells.cell_of(generator.source(cells.first_sticker(cell)))
        };
        let colour = |cell: usize| {
            let sources =
                |&cell: &usize| generators.iter().map(move |generator| source(cell, generator));
            let pieces = set_of(Orbit::of([cell], usize::MAX, sources).points().copied());
            (pieces.trailing_zeros() as usize == cell)
                .then(|| Colour { pieces, modulus: cells.twists()[cell] })
        };
        Projection { colours: (0..cells.len()).filter_map(colour).collect() }
    }

    /// Whether it is of this kind, and the puzzle's moves make its generators.
    pub fn is_usable(puzzle: &Compact, projection: &Projection) -> bool {
        turns(puzzle).is_some() && moving_colours(projection).is_some()
    }

    /// `None` unless it [is usable](Self::is_usable).
    pub fn new(puzzle: &Compact, projection: &Projection) -> Option<Self> {
        let turns = turns(puzzle)?;
        let colours = moving_colours(projection)?;
        let orbits: Vec<Coordinate> = colours
            .par_iter()
            .map(|colour| Coordinate::new(puzzle, colour.pieces, &turns))
            .collect();
        let [least, most] =
            [&orbits[0], orbits.last()?].map(|orbit| orbit.after.len() / turns.len());
        let partners = if orbits.len() > 1 && least * most <= MOST_ENTRIES { least } else { 1 };
        let tables: Vec<_> = orbits
            .par_iter()
            .map(|orbit| distances(orbit, &orbits[0], partners, turns.len()))
            .collect();
        let deepest = tables.iter().flatten().filter(|&&distance| distance != UNREACHED).max()?;
        let renamings = Vec::from_iter(turns.iter().map(|turn| destinations(&turn.effect)));
        Some(Self {
            followers: Automaton::followers(puzzle, &renamings),
            most_turns: usize::from(deepest - deepest / 7),
            turns,
            orbits,
            tables,
            partners,
        })
    }

    pub fn bytes_held(&self) -> u64 {
        let moves = self.orbits.iter().map(|orbit| size_of_val(&orbit.after[..]));
        self.tables.iter().map(Vec::len).chain(moves).sum::<usize>() as u64
    }

    /// A solution of a board of the subgroup, if it soon finds one of at most `most` moves.
    pub fn solve(&self, board: &Stickers, most: usize) -> Option<Vec<Move>> {
        let most_turns = most.min(self.most_turns);
        let mut coordinates = Coordinates::default();
        let mut least = 0;
        for (at, orbit) in self.orbits.iter().enumerate() {
            coordinates[at] = rank(
                orbit
                    .stickers
                    .iter()
                    .map(|&sticker| orbit.places[usize::from(board.bytes()[usize::from(sticker)])]),
                orbit.stickers.len(),
            );
            least = least.max(self.distance(at, coordinates[at], coordinates[0]));
            if least > most_turns {
                return None;
            }
        }
        let every_turn = bits::first(self.turns.len());
        let backwards = (least..=most_turns)
            .find_map(|turns| self.descend(&coordinates, every_turn, turns, most))?;
        Some(
            backwards.into_iter().rev().flat_map(|turn| &self.turns[turn].moves).copied().collect(),
        )
    }

    #[inline(always)]
    fn distance(&self, orbit: usize, own: u16, partner: u16) -> usize {
        let partner = if self.partners > 1 { partner } else { 0 };
        self.tables[orbit][usize::from(own) * self.partners + usize::from(partner)].into()
    }

    /// The turns that lead home, last first.
    fn descend(
        &self,
        coordinates: &Coordinates,
        turns: u64,
        left: usize,
        most_moves: usize,
    ) -> Option<Vec<usize>> {
        let Some(left) = left.checked_sub(1) else { return Some(Vec::new()) };
        let after = |orbit: usize| {
            &self.orbits[orbit].after[usize::from(coordinates[orbit]) * self.turns.len()..]
        };
        // No branch depends on an entry, so the cache misses of all the turns overlap.
        let mut hopeful = turns;
        // The first orbit needs no look of its own if it is the partner of all.
        for orbit in (usize::from(self.partners > 1)..self.orbits.len()).rev() {
            let owns = after(orbit);
            let partners = after(0);
            for turn in bits_of(hopeful) {
                let is_too_far = self.distance(orbit, owns[turn], partners[turn]) > left;
                hopeful ^= u64::from(is_too_far) << turn;
            }
        }
        bits_of(hopeful).find_map(|turn| {
            let moves = &self.turns[turn].moves;
            let most_moves = most_moves.checked_sub(moves.len()).filter(|&most| most >= left)?;
            let mut next = Coordinates::default();
            (0..self.orbits.len()).for_each(|orbit| next[orbit] = after(orbit)[turn]);
            let mut backwards = self.descend(&next, self.followers[turn], left, most_moves)?;
            backwards.push(turn);
            Some(backwards)
        })
    }
}

/// The orbits of several pieces, smallest first. `None` if they are too many or too large.
fn moving_colours(projection: &Projection) -> Option<Vec<Colour>> {
    let mut colours = projection.colours.clone();
    colours.retain(|colour| colour.size() > 1);
    colours.sort_by_key(|colour| colour.size());
    (colours.len() <= MOST_ORBITS && colours.last()?.size() <= MOST_PIECES).then_some(colours)
}

fn turns(puzzle: &Compact) -> Option<Vec<Turn>> {
    let generators = puzzle.extras().phases.last().map_or(&[][..], Vec::as_slice);
    let cells = &puzzle.data().cells;
    if generators.iter().any(|turn| cells.sources_and_turns(turn).any(|(_, twist)| twist > 0)) {
        return None;
    }
    let spelt = |effect: &Permutation| {
        let twice = || {
            puzzle
                .moves()
                .zip(puzzle.rules())
                .find(|(_, rule)| rule.permutation.power(2) == *effect)
                .map(|(step, _)| vec![step; 2])
        };
        puzzle.move_set().with_effect(0, effect).map(|step| vec![step]).or_else(twice)
    };
    let multiples = generators.iter().flat_map(|generator| generator.powers().take(65));
    // A file may list both a turn and its inverse, which have the same multiples.
    let multiples = Some(IndexSet::<Permutation>::from_iter(multiples))
        .filter(|all| (1..=64).contains(&all.len()))?;
    multiples.into_iter().map(|effect| Some(Turn { moves: spelt(&effect)?, effect })).collect()
}

impl Coordinate {
    fn new(puzzle: &Compact, pieces: u64, turns: &[Turn]) -> Self {
        let cells = &puzzle.data().cells;
        let stickers = Vec::from_iter(bits_of(pieces).map(|cell| cells.first_sticker(cell)));
        let mut places = [0; 256];
        for (sticker, place) in (0..cells.sticker_count() as u8).zip(&mut places) {
            *place = bits_of(pieces)
                .position(|cell| cell == cells.cell_of(sticker.into()))
                .unwrap_or(0) as u8;
        }
        let sources = |turn: &Turn| {
            Vec::from_iter(
                stickers
                    .iter()
                    .map(|&sticker| usize::from(places[usize::from(turn.effect.source(sticker))])),
            )
        };
        let sources = Vec::from_iter(turns.iter().map(sources));
        let mut after = Vec::new();
        for coordinate in 0..(1..=stickers.len()).product() {
            let order = unrank(coordinate, stickers.len());
            after.extend(
                sources
                    .iter()
                    .map(|sources| rank(sources.iter().map(|&place| order[place]), stickers.len())),
            );
        }
        Self { stickers, places, after }
    }
}

/// A breadth-first search of the pairs of two orbits' coordinates.
fn distances(orbit: &Coordinate, partner: &Coordinate, partners: usize, turns: usize) -> Vec<u8> {
    let entry_of = |&(own, other): &(u16, u16)| {
        usize::from(own) * partners + if partners > 1 { other.into() } else { 0 }
    };
    let origins = |(own, other): (u16, u16)| {
        let [owns, others] = [(orbit, own), (partner, other)]
            .map(|(orbit, at)| &orbit.after[usize::from(at) * turns..][..turns]);
        owns.iter().copied().zip(others.iter().copied())
    };
    let entries = orbit.after.len() / turns * partners;
    dense::distances(entries, vec![(0, 0)], entry_of, origins, Control::default())
        .expect("nothing can stop it")
}
