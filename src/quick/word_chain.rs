//! A stabiliser chain whose elements have short words (Minkwitz, 1998).
//!
//! Each stabiliser brings one more piece home, from any sticker, and leaves the earlier ones there. So to
//! sift a board down the chain spells a solution.

use std::sync::Arc;

use fastrand::Rng;
use num_bigint::BigUint;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::words::{Alphabet, Word};
use crate::group::{CellSet, Permutation, Positions, Sticker};
use crate::memory;
use crate::progress::Control;
use crate::puzzle::Puzzle;

/// The short words from which the chain starts, and by which its pieces are put in order.
const SHORT_WORDS: usize = 6000;
/// The products that one thread tries before the limit on their cost may rise.
const TRIES_A_ROUND: usize = 3000;
const TRIES_A_CHECK: usize = 32;
/// The cheapest words of a stabiliser's subgroup that are tried before the stabiliser's own.
const DETOURS: usize = 48;
/// Where no short words bring the last pieces home, each stabiliser's words are about twice as long as
/// those of the stabiliser before. These three bounds end that growth: a word's syllables, a word's cost,
/// which sums must not overflow, and the bytes of all the words.
const MOST_SYLLABLES: usize = 1 << 13;
const MOST_COST: u64 = 1 << 40;
const MOST_BYTES: u64 = 128 << 20;
/// A chain is given up after this many rounds in a row that meet those bounds and fill no gap.
const MOST_IDLE_ROUNDS: u32 = 12;

#[derive(Clone)]
pub(crate) struct WordChain {
    alphabet: Arc<Alphabet>,
    letters: Vec<Word>,
    stabilisers: Vec<Stabiliser>,
    /// The number of words of a chain that is complete.
    order: BigUint,
    /// A product that costs more is dropped. It rises until the chain is complete.
    limit: u64,
    rounds: u64,
    /// The bytes that new words may still take in this round.
    room: u64,
    /// Whether this round has dropped a word for its size.
    has_met_a_bound: bool,
    idle_rounds: u32,
}

#[derive(Clone)]
struct Stabiliser {
    piece: usize,
    home: Sticker,
    /// By the sticker that the piece is on, a word that brings it home.
    words: Vec<Option<Arc<Word>>>,
    /// The stickers that have one, but for its home.
    filled: Vec<Sticker>,
}

/// A board on its way down the chain.
#[derive(Clone)]
struct Sifted {
    positions: Positions,
    cost: u64,
    /// Its place in the level above, and the detour that it took from there.
    parent: usize,
    detour: usize,
}

impl WordChain {
    /// `order` is that of the group which the alphabet generates.
    pub(super) fn new(puzzle: &Puzzle, alphabet: Alphabet, order: BigUint) -> Self {
        let mut letters = alphabet.letters();
        letters.retain(|letter| !letter.effect.is_identity());
        let short = short_words(&alphabet, &letters);
        let goal = puzzle.goal_positions();
        let stickers = puzzle.data().cells.sticker_count();
        let stabiliser = |piece: usize| {
            let mut words = vec![None; stickers];
            words[usize::from(goal[piece])] = Some(Arc::new(alphabet.empty()));
            Stabiliser { piece, home: goal[piece], words, filled: Vec::new() }
        };
        let mut chain = Self {
            stabilisers: piece_order(puzzle, &short).into_iter().map(stabiliser).collect(),
            order,
            limit: 2 * short.iter().map(|word| word.cost).max().unwrap_or(1).min(100),
            alphabet: Arc::new(alphabet),
            letters,
            rounds: 0,
            room: MOST_BYTES,
            has_met_a_bound: false,
            idle_rounds: 0,
        };
        short.into_iter().for_each(|word| chain.sift_in(word));
        chain
    }

    pub fn is_complete(&self) -> bool {
        self.stabilisers.iter().map(|stabiliser| stabiliser.filled.len() + 1).product::<BigUint>()
            == self.order
    }

    /// Whether it has gaps that no word within the bounds is likely to fill.
    pub fn is_stuck(&self) -> bool {
        self.idle_rounds >= MOST_IDLE_ROUNDS
    }

    pub fn bytes_held(&self) -> u64 {
        self.stabilisers
            .iter()
            .flat_map(|stabiliser| stabiliser.words.iter().flatten())
            .map(|word| word.bytes())
            .sum()
    }

    /// Fills gaps and shortens words, for a moment, on all threads.
    pub fn improve(&mut self, control: Control) {
        let threads = rayon::current_num_threads() as u64;
        let held = self.bytes_held();
        let free = memory::free().map_or(u64::MAX, |free| free / 2);
        self.room = MOST_BYTES.saturating_sub(held).min(free) / threads;
        let seeds = (self.rounds..self.rounds + threads).into_par_iter();
        let tried: Vec<Self> = seeds
            .map(|seed| self.clone().after_tries(&mut Rng::with_seed(seed), control))
            .collect();
        self.rounds += threads;
        let count = |chain: &Self| {
            chain.stabilisers.iter().map(|stabiliser| stabiliser.filled.len()).sum::<usize>()
        };
        let before = count(self);
        let has_met_a_bound =
            self.limit >= MOST_COST || tried.iter().any(|chain| chain.has_met_a_bound);
        for stabilisers in tried.into_iter().map(|chain| chain.stabilisers) {
            for (own, other) in self.stabilisers.iter_mut().zip(stabilisers) {
                other.words.iter().flatten().for_each(|word| own.offer(word, || word.clone()));
            }
        }
        if self.is_complete() || count(self) > before {
            self.idle_rounds = 0;
        } else if has_met_a_bound && !control.is_stopped() {
            self.idle_rounds += 1;
        }
        if count(self) <= before + before / 100 && !self.is_complete() {
            self.limit = MOST_COST.min(self.limit + self.limit / 8 + 1);
        }
    }

    /// Tries products of its words, and conjugates, which move a short cycle to other pieces.
    fn after_tries(mut self, random: &mut Rng, control: Control) -> Self {
        let levels = Vec::from_iter(
            (0..self.stabilisers.len()).filter(|&at| !self.stabilisers[at].filled.is_empty()),
        );
        let alphabet = self.alphabet.clone();
        self.has_met_a_bound = false;
        for tried in 0..if levels.is_empty() { 0 } else { TRIES_A_ROUND } {
            if tried.is_multiple_of(TRIES_A_CHECK) && control.is_stopped() {
                break;
            }
            let level = random.usize(..levels.len());
            let [word, beside, deeper] = [level, level, random.usize(level..levels.len())]
                .map(|level| self.stabilisers[levels[level]].cheap_word(random));
            let letter = &self.letters[random.usize(..self.letters.len())];
            let product = match random.u8(..8) {
                0 | 1 => alphabet.conjugate(word, letter),
                2 => alphabet.conjugate(deeper, word),
                3 => alphabet.product(word.clone(), letter),
                4 | 5 => alphabet.product(word.clone(), beside),
                6 => alphabet.product(word.clone(), deeper),
                _ => alphabet.product(deeper.clone(), word),
            };
            self.sift_in(product);
        }
        self
    }

    /// Offers a word to each stabiliser in turn, and goes on with what is left once that stabiliser's piece is home.
    fn sift_in(&mut self, mut word: Word) {
        for stabiliser in &mut self.stabilisers {
            if word.effect.source(stabiliser.home) == stabiliser.home {
                continue;
            }
            // The word and its inverse may both be kept.
            if word.len() > MOST_SYLLABLES || word.cost > MOST_COST || 2 * word.bytes() > self.room
            {
                self.has_met_a_bound = true;
                return;
            }
            let mut keep = |word: &Word| {
                self.room -= word.bytes();
                Arc::new(word.clone())
            };
            let sticker = word.effect.destination(stabiliser.home);
            let rest = stabiliser.words[usize::from(sticker)]
                .as_ref()
                .filter(|home| word.cost.saturating_add(home.cost) <= self.limit);
            let rest = rest.map(|home| self.alphabet.product(word.clone(), home));
            if stabiliser.words[usize::from(sticker)]
                .as_ref()
                .is_none_or(|known| known.cost > word.cost)
            {
                let inverse = self.alphabet.inverse(&word);
                if inverse.cost <= MOST_COST {
                    stabiliser.offer(&inverse, || keep(&inverse));
                }
            }
            stabiliser.offer(&word, || keep(&word));
            let Some(rest) = rest else { return };
            word = rest;
        }
    }

    /// Sifts with a beam: before each stabiliser, a cheap detour may bring its piece somewhere better.
    /// `None` if it was stopped, or a word is missing.
    pub(super) fn solve(
        &self,
        positions: &Positions,
        width: usize,
        control: Control,
    ) -> Option<Word> {
        let mut levels =
            vec![vec![Sifted { positions: positions.clone(), cost: 0, parent: 0, detour: 0 }]];
        let stabilisers = Vec::from_iter(
            self.stabilisers.iter().filter(|stabiliser| !stabiliser.filled.is_empty()),
        );
        let empty = self.alphabet.empty();
        let detours =
            Vec::from_iter((0..stabilisers.len()).map(|at| detours(&stabilisers[at..], &empty)));
        for (stabiliser, detours) in stabilisers.iter().zip(&detours) {
            control.go_on().ok()?;
            levels.push(stabiliser.descend(&levels[levels.len() - 1], detours, width));
        }
        let mut word = self.alphabet.empty();
        let mut at = 0;
        for (depth, (stabiliser, detours)) in stabilisers.iter().zip(&detours).enumerate().rev() {
            let Sifted { parent, detour, .. } = *levels[depth + 1].get(at)?;
            let (detour, renaming) = &detours[detour];
            let home =
                stabiliser.word(renaming.source(levels[depth][parent].positions[stabiliser.piece]));
            word = self.alphabet.product(self.alphabet.product(Word::clone(detour), home), &word);
            at = parent;
        }
        Some(word)
    }
}

impl Stabiliser {
    fn word(&self, sticker: Sticker) -> &Word {
        self.words[usize::from(sticker)].as_deref().expect("the sticker is one of those filled")
    }

    /// The cheaper of two of its words, at random.
    fn cheap_word(&self, random: &mut Rng) -> &Word {
        let [a, b] = [(); 2].map(|()| self.word(self.filled[random.usize(..self.filled.len())]));
        if a.cost < b.cost { a } else { b }
    }

    /// Keeps a word that fixes all earlier pieces, if it is the cheapest from its sticker.
    fn offer(&mut self, word: &Word, kept: impl FnOnce() -> Arc<Word>) {
        let sticker = word.effect.source(self.home);
        let known = &mut self.words[usize::from(sticker)];
        if known.as_ref().is_none_or(|known| word.cost < known.cost) {
            self.filled.extend(known.is_none().then_some(sticker));
            *known = Some(kept());
        }
    }

    /// The cheapest boards that have this stabiliser's piece home, cheapest first.
    fn descend(
        &self,
        level: &[Sifted],
        detours: &[(&Word, Permutation)],
        width: usize,
    ) -> Vec<Sifted> {
        let renamings = Vec::from_iter(
            self.words
                .iter()
                .map(|word| word.as_ref().map(|word| (word.cost, word.effect.inverse()))),
        );
        let way_home = |board: &Sifted, detour: usize| {
            renamings[usize::from(detours[detour].1.source(board.positions[self.piece]))].as_ref()
        };
        let children = level.par_iter().enumerate().flat_map_iter(|(parent, board)| {
            (0..detours.len()).filter_map(move |detour| {
                let cost = board
                    .cost
                    .saturating_add(detours[detour].0.cost)
                    .saturating_add(way_home(board, detour)?.0);
                Some((cost, parent as u32, detour as u32))
            })
        });
        let mut children: Vec<_> = children.collect();
        if children.len() > 3 * width {
            children.select_nth_unstable(3 * width);
            children.truncate(3 * width);
        }
        children.sort_unstable();
        let child = |(cost, parent, detour): (u64, u32, u32)| {
            let parent = parent as usize;
            let detour = detour as usize;
            let mut positions = level[parent].positions.clone();
            let home = &way_home(&level[parent], detour)?.1;
            positions
                .iter_mut()
                .for_each(|sticker| *sticker = home.source(detours[detour].1.source(*sticker)));
            Some(Sifted { positions, cost, parent, detour })
        };
        let mut seen = FxHashSet::default();
        children
            .into_iter()
            .filter_map(child)
            .filter(|child| seen.insert(child.positions.clone()))
            .take(width)
            .collect()
    }
}

/// The cheapest words of some stabilisers, and the empty one, each with where it takes every sticker.
fn detours<'a>(stabilisers: &[&'a Stabiliser], empty: &'a Word) -> Vec<(&'a Word, Permutation)> {
    let words = stabilisers
        .iter()
        .flat_map(|stabiliser| stabiliser.filled.iter().map(|&sticker| stabiliser.word(sticker)));
    let mut words = Vec::from_iter(words.chain([empty]));
    words.sort_by_key(|word| word.cost);
    words.into_iter().take(DETOURS).map(|word| (word, word.effect.inverse())).collect()
}

/// Distinct words, in the order of their numbers of letters.
fn short_words(alphabet: &Alphabet, letters: &[Word]) -> Vec<Word> {
    let mut effects = FxHashSet::default();
    let letters = Vec::from_iter(letters.iter().filter(|letter| effects.insert(&letter.effect)));
    let mut words = vec![alphabet.empty()];
    let mut seen = FxHashSet::from_iter([words[0].effect.clone()]);
    let mut expanded = 0;
    while expanded < words.len() && words.len() < SHORT_WORDS {
        let longer = Vec::from_iter(
            letters.iter().map(|letter| alphabet.product(words[expanded].clone(), letter)),
        );
        words.extend(longer.into_iter().filter(|word| seen.insert(word.effect.clone())));
        expanded += 1;
    }
    words.split_off(1)
}

/// Each next piece is the one that the fewest short words still move, so that those serve longest.
fn piece_order(puzzle: &Puzzle, short: &[Word]) -> Vec<usize> {
    let cells = &puzzle.data().cells;
    // A cheap word counts for far more than a dear one.
    let support = |word: &Word| (cells.support(&word.effect), (word.cost as f64).powi(-3));
    let mut supports = Vec::from_iter(short.iter().map(support));
    let mut order = Vec::new();
    let mut left = supports.iter().fold(CellSet::default(), |all, &(moved, _)| all | moved);
    loop {
        let weight = |&piece: &usize| {
            supports
                .iter()
                .filter(|(moved, _)| moved.contains(piece))
                .map(|(_, weight)| weight)
                .sum::<f64>()
        };
        let weighed = left.iter().map(|piece| (weight(&piece), piece));
        let Some((_, piece)) = weighed.min_by(|a, b| a.0.total_cmp(&b.0)) else { return order };
        order.push(piece);
        left.remove(piece);
        supports.retain(|(moved, _)| !moved.contains(piece));
    }
}
