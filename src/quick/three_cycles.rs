//! Solves one giant orbit by 3-cycles, as a blindfolded cuber does.
//!
//! One word cycles three *base* cells. To cycle any other three, some set-up moves bring their
//! pieces to the base, and are undone afterwards. A breadth-first search over the triples of cells
//! finds the set-ups.

use indexmap::IndexMap;

use super::words::{Alphabet, Word};
use crate::error::Error;
use crate::group::{CellSet, Cells, Orbit, Permutation, Positions, Sticker};
use crate::progress::Control;

/// The search from the base goes to its end if that takes no more edges. Few edges mean long
/// set-ups, which nothing else would find.
const EDGES_FOR_ALL: usize = 400_000_000;
/// Otherwise it stops after this many, and a search from each triple meets it.
const EDGES_FOR_SOME: usize = 40_000_000;
const TRIPLES_A_CHECK: usize = 1 << 12;
/// A search from a triple that finds no set-up in this many edges is given up.
const MOST_DETOUR_EDGES: usize = 1 << 27;
/// In place of a letter: the triple has not been reached, and the triple is the base.
const UNREACHED: u16 = 0;
const BASE: u16 = u16::MAX;

pub(super) struct ThreeCycles {
    cells: Cells,
    orbit: CellSet,
    /// For each cell of the orbit, its place among those.
    places: Vec<u16>,
    /// The word that cycles the base cells, and its inverse.
    base: [Word; 2],
    /// The letters of set-ups, each with where it takes every sticker.
    letters: Vec<(Word, Permutation)>,
    /// For each set of three cells, one more than the letter that takes it nearer to the base.
    first_letters: Vec<u16>,
}

/// How to cycle three stickers: some letters, then the base word or its inverse, and the letters undone.
struct SetUp {
    letters: Vec<usize>,
    /// 0 for the base word, and 1 for its inverse.
    direction: usize,
}

/// Numbers the sets of three places.
#[inline]
fn number([a, b, c]: [u16; 3]) -> usize {
    let [low, high] = [a.min(b).min(c), a.max(b).max(c)].map(usize::from);
    let middle = usize::from(a + b + c) - low - high;
    low + middle * (middle - 1) / 2 + high * (high - 1) * (high - 2) / 6
}

impl ThreeCycles {
    pub fn new(
        alphabet: &Alphabet,
        letters: &[Word],
        cells: &Cells,
        orbit: CellSet,
        base: Word,
        control: Control,
    ) -> Result<Self, Error> {
        let mut places = vec![0; cells.len()];
        orbit.iter().zip(0..).for_each(|(cell, place)| places[cell] = place);
        // Letters that do the same to this orbit are one to the search.
        let mut distinct = IndexMap::new();
        for letter in letters
            .iter()
            .filter(|letter| letter.cost == 1 && cells.support(&letter.effect).meets(orbit))
        {
            let sources = orbit.iter().map(|cell| letter.effect.source(cells.first_sticker(cell)));
            distinct.entry(Vec::from_iter(sources)).or_insert(letter);
        }
        let place_of = |&sticker: &Sticker| places[cells.cell_of(sticker)];
        let undoings = Vec::from_iter(
            distinct.keys().map(|sources| Vec::from_iter(sources.iter().map(place_of))),
        );

        let count = orbit.len() as u16;
        let mut first_letters = vec![UNREACHED; number([0, 1, count])];
        let base_places =
            Vec::from_iter(cells.support(&base.effect).iter().map(|cell| places[cell]));
        let mut triples = vec![[0, 1, 2].map(|at| base_places[at])];
        first_letters[number(triples[0])] = BASE;
        let moves = |place: u16| {
            let letters = (1..).zip(&undoings);
            Vec::from_iter(letters.filter(|(_, undoing)| undoing[usize::from(place)] != place))
        };
        // A letter that moves none of the three pieces leads nowhere.
        let letters_of = Vec::from_iter((0..count).map(moves));
        let degree = 3 * letters_of.iter().map(Vec::len).sum::<usize>() / letters_of.len();
        let is_affordable = first_letters.len().saturating_mul(degree) <= EDGES_FOR_ALL;
        for expanded in 0..if is_affordable { usize::MAX } else { EDGES_FOR_SOME / degree } {
            let Some(&triple) =
                triples.get(expanded).filter(|_| triples.len() < first_letters.len())
            else {
                break;
            };
            if expanded.is_multiple_of(TRIPLES_A_CHECK) {
                control.go_on()?;
            }
            let [a, b, c] = triple.map(usize::from);
            for &(letter, undoing) in
                triple.iter().flat_map(|&place| &letters_of[usize::from(place)])
            {
                let before = [undoing[a], undoing[b], undoing[c]];
                if first_letters[number(before)] == UNREACHED {
                    first_letters[number(before)] = letter;
                    triples.push(before);
                }
            }
        }
        let letters = distinct
            .into_values()
            .map(|letter| (letter.clone(), letter.effect.inverse()))
            .collect();
        let inverse = alphabet.inverse(&base);
        Ok(Self {
            cells: cells.clone(),
            orbit,
            places,
            base: [base, inverse],
            letters,
            first_letters,
        })
    }

    pub fn bytes_held(&self) -> u64 {
        let words = self.letters.iter().map(|(word, _)| word).chain(&self.base);
        size_of_val(&self.first_letters[..]) as u64 + 2 * words.map(Word::bytes).sum::<u64>()
    }

    fn after(&self, stickers: [Sticker; 3], letter: usize) -> [Sticker; 3] {
        stickers.map(|sticker| self.letters[letter].1.source(sticker))
    }

    /// The set-up that the search from the base has found for these stickers' cells, if it brings
    /// the stickers there with the twists that the base word cycles.
    fn direct_set_up(&self, mut stickers: [Sticker; 3]) -> Option<SetUp> {
        let mut letters = Vec::new();
        loop {
            match self.first_letters
                [number(stickers.map(|sticker| self.places[self.cells.cell_of(sticker)]))]
            {
                UNREACHED => return None,
                BASE => break,
                letter => letters.push(usize::from(letter) - 1),
            }
            stickers = self.after(stickers, letters[letters.len() - 1]);
        }
        let [first, second, third] = stickers;
        let cycles_them = |word: &Word| {
            word.effect.source(second) == first && word.effect.source(third) == second
        };
        Some(SetUp { letters, direction: self.base.iter().position(cycles_them)? })
    }

    /// A set-up for the cycle that takes each of these stickers to the next. Where there is no
    /// direct one, a detour leads to the nearest triple that has one.
    fn set_up(&self, stickers: [Sticker; 3], control: Control) -> Option<SetUp> {
        let images = |&stickers: &[Sticker; 3]| {
            (0..self.letters.len()).map(move |letter| self.after(stickers, letter))
        };
        let mut sizes = std::iter::successors(Some(1), |size| {
            Some(size * 8).filter(|&size| {
                size <= MOST_DETOUR_EDGES / self.letters.len() && !control.is_stopped()
            })
        });
        sizes.find_map(|size| {
            let near = Orbit::of([stickers], size, images);
            let (end, rest) =
                near.points().find_map(|end| Some((end, self.direct_set_up(*end)?)))?;
            Some(SetUp { letters: [near.word(end)?, rest.letters].concat(), ..rest })
        })
    }

    /// Appends 3-cycles to a word until every piece of the orbit is home. The pieces must be in an
    /// even order, with twists that add up as the goal's do. Each cycle is the cheapest of up to
    /// `choices`, for the pieces that it solves. `None` if it is stopped, or the word grows longer than
    /// `most_cost`.
    pub fn solve(
        &self,
        alphabet: &Alphabet,
        mut word: Word,
        [goal, positions]: [&Positions; 2],
        choices: usize,
        most_cost: u64,
        control: Control,
    ) -> Option<Word> {
        // For each sticker, where its content belongs.
        let mut homes = self.cells.element(positions, goal);
        loop {
            control.go_on().ok()?;
            let is_unsolved = |&cell: &usize| {
                homes.source(self.cells.first_sticker(cell)) != self.cells.first_sticker(cell)
            };
            let unsolved = Vec::from_iter(self.orbit.iter().filter(is_unsolved));
            if unsolved.is_empty() {
                return Some(word);
            }
            let cycles = unsolved.iter().map(|&cell| self.cycle_for(cell, &homes, &unsolved));
            let mut cycles = Vec::from_iter(cycles);
            cycles.sort_by_key(|&(solved, _)| std::cmp::Reverse(solved));
            let best = cycles.iter().take_while(|(solved, _)| *solved == cycles[0].0).take(choices);
            let set_up = best
                .filter_map(|&(_, stickers)| self.set_up(stickers, control))
                .min_by_key(|set_up| set_up.letters.len())?;
            let letters = set_up.letters.iter().map(|&letter| &self.letters[letter].0);
            let cycle = alphabet.conjugate(
                &self.base[set_up.direction],
                &letters.fold(alphabet.empty(), |all, next| alphabet.product(all, next)),
            );
            homes = homes.then(&cycle.effect);
            word = Some(alphabet.product(word, &cycle)).filter(|word| word.cost <= most_cost)?;
        }
    }

    /// The cycle that sends this cell's piece on its way, and how many pieces it brings home.
    fn cycle_for(
        &self,
        cell: usize,
        homes: &Permutation,
        unsolved: &[usize],
    ) -> (usize, [Sticker; 3]) {
        let cells = &self.cells;
        let is_away = |cell: usize| cells.source(homes, cell) != cell;
        // Failing an unsolved cell, a solved one is borrowed. A giant has cells enough.
        let spare = |taken: [Sticker; 2]| {
            let in_order = unsolved
                .iter()
                .copied()
                .filter(|&cell| is_away(cell))
                .chain(unsolved.iter().copied())
                .chain(self.orbit.iter());
            let is_free =
                |&cell: &usize| taken.iter().all(|&sticker| cells.cell_of(sticker) != cell);
            cells.first_sticker(in_order.into_iter().find(is_free).unwrap_or(cell))
        };
        let first = cells.first_sticker(cell);
        if !is_away(cell) {
            // A piece that is only twisted must first leave its home.
            let second = spare([first; 2]);
            return (0, [first, second, spare([first, second])]);
        }
        let second = homes.source(first);
        match homes.source(second) {
            third if cells.cell_of(third) == cell => (1, [first, second, spare([first, second])]),
            third => (2 + usize::from(homes.source(third) == first), [first, second, third]),
        }
    }
}
