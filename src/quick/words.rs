//! Words in a puzzle's generators, which know what they cost in moves.
//!
//! A generator is a move; or, in a sliding puzzle, a round trip of the blank. A move that goes one
//! way still has an inverse: the rest of its cycle.

use crate::group::Permutation;
use crate::puzzle::{Move, Puzzle};

/// Multiples of a generator up to this one are recognised among the moves.
const MOST_MULTIPLE: usize = 128;

/// A generator, and how often it is played: more than never, and less than its order.
#[derive(Clone, Copy)]
pub(super) struct Syllable {
    generator: u16,
    times: u64,
}

/// An element of the group, with one way to spell it.
#[derive(Clone)]
pub(super) struct Word {
    pub effect: Permutation,
    syllables: Vec<Syllable>,
    /// Its number of moves.
    pub cost: u64,
}

impl Word {
    /// Its number of syllables.
    pub fn len(&self) -> usize {
        self.syllables.len()
    }

    pub fn bytes(&self) -> u64 {
        (size_of::<Self>() + size_of_val(self.effect.sources()) + size_of_val(&self.syllables[..]))
            as u64
    }
}

struct Generator {
    effect: Permutation,
    order: u64,
    forwards: Vec<Move>,
    backwards: Option<Vec<Move>>,
    /// For each of its first multiples, the one move that does the same.
    multiples: Vec<Option<Move>>,
}

pub(super) struct Alphabet {
    generators: Vec<Generator>,
    stickers: usize,
}

impl Generator {
    /// The moves to repeat, and how often.
    fn spelling(&self, times: u64) -> (&[Move], u64) {
        let multiple = usize::try_from(times).ok().and_then(|times| self.multiples.get(times));
        match (multiple, &self.backwards) {
            (Some(Some(step)), _) => (std::slice::from_ref(step), 1),
            (_, Some(backwards)) if self.order - times < times => (backwards, self.order - times),
            _ => (&self.forwards, times),
        }
    }
}

impl Alphabet {
    pub fn new(puzzle: &Puzzle) -> Self {
        let stickers = puzzle.data().cells.sticker_count();
        let effect_of = |moves: &[Move]| {
            puzzle.group().element_of(puzzle.data(), &puzzle.move_set().product(moves))
        };
        let mut generators: Vec<Generator> = Vec::new();
        for forwards in round_trips(puzzle) {
            let effect = effect_of(&forwards);
            let is_known = |known: &Generator| {
                known.effect == effect
                    || known.effect == effect.inverse()
                    || known.multiples.contains(&Some(forwards[0]))
            };
            if effect.is_identity() || generators.iter().any(is_known) {
                continue;
            }
            let powers = effect.powers().take(if puzzle.slides() { 0 } else { MOST_MULTIPLE });
            let multiples = [None]
                .into_iter()
                .chain(powers.map(|power| puzzle.move_set().with_effect(0, &power)))
                .collect();
            let backwards = forwards.iter().rev().map(|&step| puzzle.inverse(step)).collect();
            generators.push(Generator {
                order: effect.order().try_into().unwrap_or(u64::MAX),
                effect,
                forwards,
                backwards,
                multiples,
            });
        }
        Self { generators, stickers }
    }

    pub fn empty(&self) -> Word {
        Word { effect: Permutation::identity(self.stickers), syllables: Vec::new(), cost: 0 }
    }

    /// Each generator, its inverse, and its multiples that are one move.
    pub fn letters(&self) -> Vec<Word> {
        let mut letters = Vec::new();
        for (number, generator) in (0..).zip(&self.generators) {
            let single = (2..generator.multiples.len() as u64)
                .filter(|&times| generator.multiples[times as usize].is_some());
            let all = std::collections::BTreeSet::from_iter(single.chain([1, generator.order - 1]));
            letters.extend(all.into_iter().map(|times| {
                let syllable = Syllable { generator: number, times };
                Word {
                    effect: generator.effect.power(times as i64),
                    syllables: vec![syllable],
                    cost: self.cost(syllable),
                }
            }));
        }
        letters
    }

    fn cost(&self, Syllable { generator, times }: Syllable) -> u64 {
        let (moves, repeats) = self.generators[usize::from(generator)].spelling(times);
        moves.len() as u64 * repeats
    }

    /// One word and then the other, less what cancels where they meet.
    pub fn product(&self, first: &Word, second: &Word) -> Word {
        let (mut left, mut right) = (&first.syllables[..], &second.syllables[..]);
        let mut cost = first.cost.saturating_add(second.cost);
        let mut merged = None;
        while let ([before @ .., last], [next, after @ ..], None) = (left, right, merged)
            && last.generator == next.generator
        {
            let times =
                (last.times + next.times) % self.generators[usize::from(last.generator)].order;
            merged = Some(Syllable { times, ..*last }).filter(|_| times > 0);
            cost = (cost - self.cost(*last) - self.cost(*next))
                .saturating_add(merged.map_or(0, |merged| self.cost(merged)));
            (left, right) = (before, after);
        }
        Word {
            effect: first.effect.then(&second.effect),
            syllables: [left, merged.as_slice(), right].concat(),
            cost,
        }
    }

    pub fn inverse(&self, word: &Word) -> Word {
        let undone = |&Syllable { generator, times }: &Syllable| Syllable {
            generator,
            times: self.generators[usize::from(generator)].order - times,
        };
        let syllables = Vec::from_iter(word.syllables.iter().rev().map(undone));
        let cost =
            syllables.iter().fold(0u64, |cost, &syllable| cost.saturating_add(self.cost(syllable)));
        Word { effect: word.effect.inverse(), syllables, cost }
    }

    pub fn moves(&self, word: &Word) -> Vec<Move> {
        let spelt = |syllable: &Syllable| {
            let (moves, repeats) =
                self.generators[usize::from(syllable.generator)].spelling(syllable.times);
            moves.repeat(repeats as usize)
        };
        word.syllables.iter().flat_map(spelt).collect()
    }
}

/// Each move, between the ways that take any blank there from home, and home again.
fn round_trips(puzzle: &Puzzle) -> Vec<Vec<Move>> {
    let trip = |step: Move| {
        let Some(home) = puzzle.data().blank_cell else { return Some(vec![step]) };
        let [from, to] = puzzle.move_set().blank_cells(step);
        Some([blank_way(puzzle, home, from)?, vec![step], blank_way(puzzle, to, home)?].concat())
    };
    let mut trips = Vec::from_iter(puzzle.moves().filter_map(trip));
    trips.sort_by_key(Vec::len);
    trips
}

/// The fewest moves that take the blank from one cell to another.
pub(super) fn blank_way(puzzle: &Puzzle, from: usize, to: usize) -> Option<Vec<Move>> {
    let graph = puzzle.move_set().graph.as_ref()?;
    let cells = [vec![from], graph.walk(from, to)].concat();
    cells.array_windows().map(|&[from, to]| graph.slide_between(from, to)).collect()
}
