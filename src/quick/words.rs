//! Words in a puzzle's generators, which know what they cost in moves.
//!
//! A generator is a turn. One that goes one way still has an inverse: the rest of its cycle.

use rustc_hash::FxHashSet;

use crate::group::{Giants, Permutation};
use crate::puzzle::{Move, Puzzle};

/// Multiples of a generator up to this one are recognised among the moves.
const MOST_MULTIPLE: usize = 128;
/// A greater order is taken for this one. No word is long enough to tell them apart.
const MOST_ORDER: u64 = 1 << 50;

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

#[derive(Clone)]
struct Generator {
    effect: Permutation,
    order: u64,
    forwards: Move,
    backwards: Option<Move>,
    /// For each of its first multiples, the one move that does the same.
    multiples: Vec<Option<Move>>,
}

pub(super) struct Alphabet {
    generators: Vec<Generator>,
    stickers: usize,
}

impl Generator {
    /// The move to repeat, and how often.
    fn spelling(&self, times: u64) -> (Move, u64) {
        let multiple = usize::try_from(times).ok().and_then(|times| *self.multiples.get(times)?);
        match (multiple, self.backwards) {
            (Some(step), _) => (step, 1),
            (_, Some(backwards)) if self.order - times < times => (backwards, self.order - times),
            _ => (self.forwards, times),
        }
    }
}

impl Alphabet {
    pub fn new(puzzle: &Puzzle) -> Self {
        let moves = puzzle.move_set();
        let mut generators: Vec<Generator> = Vec::new();
        // The effects that the generators so far can make in one move.
        let mut known = FxHashSet::default();
        for forwards in moves.all() {
            let in_the_group = |effect: &Permutation| puzzle.without_unseen_twists(effect);
            let effect = in_the_group(&moves.effect(forwards));
            if effect.is_identity() || known.contains(&effect) {
                continue;
            }
            let powers =
                effect.powers().take(MOST_MULTIPLE).map(|power| moves.with_effect(0, &power));
            let multiples = Vec::from_iter([None].into_iter().chain(powers));
            known.extend(multiples.iter().flatten().map(|&step| moves.effect(step).into_owned()));
            known.extend([effect.clone(), effect.inverse()]);
            let order = effect.order().try_into().unwrap_or(u64::MAX).min(MOST_ORDER);
            generators.push(Generator {
                effect,
                order,
                forwards,
                backwards: moves.inverse(forwards),
                multiples,
            });
        }
        Self { generators, stickers: puzzle.data().cells.sticker_count() }
    }

    /// The same words, with their effects collapsed.
    pub fn collapsed(&self, giants: &Giants) -> Self {
        let collapsed = |generator: &Generator| Generator {
            effect: giants.collapsed(&generator.effect),
            ..generator.clone()
        };
        Self {
            generators: self.generators.iter().map(collapsed).collect(),
            stickers: self.stickers,
        }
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
                    effect: generator.effect.power(if times + 1 == generator.order {
                        -1
                    } else {
                        times as i64
                    }),
                    syllables: vec![syllable],
                    cost: self.cost(syllable),
                }
            }));
        }
        letters
    }

    fn cost(&self, Syllable { generator, times }: Syllable) -> u64 {
        self.generators[usize::from(generator)].spelling(times).1
    }

    /// One word and then the other, less what cancels where they meet.
    pub fn product(&self, mut word: Word, next: &Word) -> Word {
        word.effect = word.effect.then(&next.effect);
        word.cost = word.cost.saturating_add(next.cost);
        let mut rest = &next.syllables[..];
        while let (Some(&last), [first, after @ ..]) = (word.syllables.last(), rest)
            && last.generator == first.generator
        {
            word.syllables.pop();
            word.cost = word.cost.saturating_sub(self.cost(last) + self.cost(*first));
            rest = after;
            let times =
                (last.times + first.times) % self.generators[usize::from(last.generator)].order;
            if times > 0 {
                let merged = Syllable { times, ..last };
                word.cost = word.cost.saturating_add(self.cost(merged));
                word.syllables.push(merged);
                break;
            }
        }
        word.syllables.extend_from_slice(rest);
        word
    }

    /// Some set-up moves, then a word, and then the set-up undone.
    pub fn conjugate(&self, word: &Word, set_up: &Word) -> Word {
        self.product(self.product(set_up.clone(), word), &self.inverse(set_up))
    }

    pub fn power(&self, word: &Word, times: u64) -> Word {
        let with_bit = |power: Word, bit: u32| {
            let square = self.product(power.clone(), &power);
            if times >> bit & 1 == 1 { self.product(square, word) } else { square }
        };
        (0..u64::BITS - times.leading_zeros()).rev().fold(self.empty(), with_bit)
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
            let (step, repeats) =
                self.generators[usize::from(syllable.generator)].spelling(syllable.times);
            std::iter::repeat_n(step, repeats as usize)
        };
        word.syllables.iter().flat_map(spelt).collect()
    }
}
