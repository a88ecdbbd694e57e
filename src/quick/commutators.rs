//! Finds a short word that cycles three pieces of a giant orbit, and changes nothing else.
//!
//! The search makes words of ever smaller support, in the two ways that cubers and group theorists
//! use. A power of a word drops each cycle whose length divides the exponent. A commutator changes
//! only the cells near where its two words overlap, so two words that share one cell give a 3-cycle.

use std::collections::BTreeMap;

use fastrand::Rng;
use num_integer::Integer;

use super::words::{Alphabet, Word};
use crate::error::Error;
use crate::group::{CellSet, Cells, Permutation};
use crate::progress::Control;

/// The search goes on for this many tries in any case, since later 3-cycles are shorter.
const FEWEST_TRIES: usize = 3000;
const TRIES_A_CHECK: usize = 64;
/// The size of a word that cycles three pieces and twists none in place.
const WANTED: usize = 6;

struct Search<'a> {
    alphabet: &'a Alphabet,
    cells: &'a Cells,
    orbit: CellSet,
    /// The letters that move a piece of the orbit.
    letters: Vec<&'a Word>,
    /// For each [size](Self::size), the cheapest word so far, unless a smaller word is as cheap.
    best: BTreeMap<usize, Word>,
    /// Long words are slow to multiply, so a short search keeps only short ones.
    most_cost: u64,
    random: Rng,
}

/// `None` if it finds none in so many tries.
pub(super) fn three_cycle(
    alphabet: &Alphabet,
    letters: &[Word],
    cells: &Cells,
    orbit: CellSet,
    most_tries: usize,
    control: Control,
) -> Result<Option<Word>, Error> {
    let mut search = Search {
        alphabet,
        cells,
        orbit,
        letters: Vec::new(),
        best: BTreeMap::new(),
        most_cost: most_tries as u64 / 2,
        random: Rng::with_seed(1),
    };
    search.letters = letters
        .iter()
        .filter(|letter| letter.cost <= search.most_cost && search.size(&letter.effect).is_some())
        .collect();
    for tried in 0..most_tries {
        if tried.is_multiple_of(TRIES_A_CHECK) {
            let is_found = search.best.contains_key(&WANTED);
            if is_found && (tried >= FEWEST_TRIES || control.is_stopped()) {
                break;
            }
            control.go_on()?;
        }
        // Longer words are tried as the short ones run out.
        let word =
            search.new_word(1 + tried.max(1).ilog2() as usize * (1 + tried / FEWEST_TRIES).isqrt());
        search.offer_powers(&word);
    }
    Ok(search.best.remove(&WANTED))
}

impl<'a> Search<'a> {
    /// Twice the cells that an element changes, plus one if it is on three cells but is no plain
    /// 3-cycle. `None` unless it moves a piece of the orbit.
    fn size(&self, effect: &Permutation) -> Option<usize> {
        self.orbit.iter().find(|&cell| self.cells.source(effect, cell) != cell)?;
        let support = self.cells.support(effect);
        let is_plain = || (support - self.orbit).is_empty() && effect.power(3).is_identity();
        Some(2 * support.len() + usize::from(support.len() == 3 && !is_plain()))
    }

    fn random_word(&mut self, most_letters: usize) -> Word {
        let mut word = self.alphabet.empty();
        for _ in 0..self.random.usize(..=most_letters) {
            let letter = self.letters[self.random.usize(..self.letters.len())];
            // Single steps would hardly ever turn a long ring from one crossing to the next.
            let longest = || letter.effect.cycles().iter().map(Vec::len).max().unwrap_or(1);
            let times = match self.random.u8(..4) {
                0 => self.random.u64(1..=longest().div_ceil(2) as u64),
                _ => 1,
            };
            word = self.alphabet.product(word, &self.alphabet.power(letter, times));
        }
        word
    }

    /// One of the best words so far, or now and then a random one.
    fn known_word(&mut self, most_letters: usize) -> Word {
        let chosen = self.best.values().nth(self.random.usize(..=self.best.len()));
        chosen.cloned().unwrap_or_else(|| self.random_word(most_letters))
    }

    /// A random word; or the commutator, or the product, of a known word and a conjugate of another.
    fn new_word(&mut self, most_letters: usize) -> Word {
        let alphabet = self.alphabet;
        let kind = self.random.u8(..8);
        if kind < 2 {
            return self.random_word(2 * most_letters);
        }
        let (first, inner) = (self.known_word(most_letters), self.known_word(most_letters));
        let second = alphabet.conjugate(&inner, &self.random_word(most_letters));
        match kind {
            2 => alphabet.product(first, &second),
            _ => alphabet.product(alphabet.conjugate(&second, &first), &alphabet.inverse(&second)),
        }
    }

    /// Offers a word, and those of its powers that have a small prime for their order.
    fn offer_powers(&mut self, word: &Word) {
        let lcm = |order: u64, cycle: &Vec<_>| {
            Some(order.lcm(&(cycle.len() as u64))).filter(|&order| order <= self.most_cost)
        };
        let order = word.effect.cycles().iter().try_fold(1, lcm).unwrap_or(1);
        let powers =
            [2, 3, 5, 7].into_iter().filter(|&prime| order > prime && order.is_multiple_of(prime));
        for times in std::iter::once(1).chain(powers.map(|prime| order / prime)) {
            let cost = word.cost.saturating_mul(times);
            let Some(size) =
                self.size(&word.effect.power(times as i64)).filter(|_| cost <= self.most_cost)
            else {
                continue;
            };
            // A swap is smaller than a 3-cycle, and must not keep that out.
            let smaller = self.best.range(if size < WANTED { 0 } else { WANTED }..=size);
            if smaller.into_iter().all(|(_, known)| known.cost > cost) {
                self.best
                    .retain(|&other, known| other < size || other == WANTED || known.cost < cost);
                self.best.insert(size, self.alphabet.power(word, times));
            }
        }
    }
}
