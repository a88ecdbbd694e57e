//! A permutation group as a chain of stabilisers, by the Schreier-Sims method.
//!
//! Each stabiliser fixes one more thing than the last: first the cell of each piece in turn, then
//! each one's twist. Its transversal has one element for each value that the thing can take while
//! all earlier things stay fixed. Every element of the group is a product of one from each
//! transversal, in exactly one way.
//!
//! Here a [`Permutation`] is a function: `source` takes a sticker to its image.

use smallvec::SmallVec;

use super::cells::Cells;
use super::permutation::{Permutation, Sticker};
use super::random::RandomElements;

/// For each piece, named by its cell in the goal, the sticker that it is on. It stands for the one
/// permutation that takes the goal's stickers there.
pub(crate) type Positions = SmallVec<[Sticker; 24]>;

#[derive(Clone, Debug)]
pub(crate) struct Chain {
    cells: Cells,
    /// The pieces' positions in the goal.
    pub base: Positions,
    pub stabilisers: Vec<Stabiliser>,
    /// For each sticker, whether some element moves it.
    moved: Vec<bool>,
}

#[derive(Clone, Debug)]
pub(crate) struct Stabiliser {
    pub piece: usize,
    /// Whether it fixes the piece's twist, its cell being fixed already.
    pub is_twist: bool,
    /// By the cell or the twist that it gives the piece: an element, and its inverse.
    pub transversal: Vec<Option<(Permutation, Permutation)>>,
    /// They generate the subgroup that fixes all that the earlier stabilisers do.
    pub generators: Vec<Permutation>,
}

impl Stabiliser {
    /// The number of values that its cell or twist can take.
    pub fn radix(&self) -> usize {
        self.transversal.iter().flatten().count()
    }
}

impl Chain {
    /// The group of the identity alone. Pieces will be fixed in the given order.
    pub fn trivial(cells: &Cells, base: Positions, order: &[usize]) -> Self {
        let moved = vec![false; cells.sticker_count()];
        let mut chain = Self { cells: cells.clone(), base, stabilisers: Vec::new(), moved };
        let identity = Permutation::identity(cells.sticker_count());
        let twisted = order.iter().filter(|&&piece| cells.twists()[piece] > 1);
        for (&piece, is_twist) in order.iter().map(|p| (p, false)).chain(twisted.map(|p| (p, true)))
        {
            let values = if is_twist { usize::from(cells.twists()[piece]) } else { cells.len() };
            let mut stabiliser = Stabiliser {
                piece,
                is_twist,
                transversal: vec![None; values],
                generators: Vec::new(),
            };
            let home = chain.value(&stabiliser, chain.base[piece]);
            stabiliser.transversal[home] = Some((identity.clone(), identity.clone()));
            chain.stabilisers.push(stabiliser);
        }
        chain
    }

    /// What a stabiliser sees of its piece's sticker.
    #[inline(always)]
    pub fn value(&self, stabiliser: &Stabiliser, sticker: Sticker) -> usize {
        if stabiliser.is_twist { self.cells.twist_of(sticker) } else { self.cells.cell_of(sticker) }
    }

    /// The stickers of this one's cell.
    pub fn stickers_beside(&self, sticker: Sticker) -> impl Iterator<Item = Sticker> {
        let ways = self.cells.twists()[self.cells.cell_of(sticker)];
        (0..ways.into()).map(move |by| self.cells.turned(sticker, by))
    }

    pub fn order(&self) -> num_bigint::BigUint {
        self.stabilisers.iter().map(Stabiliser::radix).product()
    }

    pub fn add(&mut self, element: Permutation) {
        if self.sift(0, &mut self.positions_of(&element)).is_err() {
            self.note_what_moves(&element);
            let mut lacking = self.values_lacking();
            self.add_at(0, element, &mut lacking);
        }
    }

    fn note_what_moves(&mut self, element: &Permutation) {
        for (sticker, moves) in (0..).zip(&mut self.moved) {
            *moves |= element.source(sticker) != sticker;
        }
    }

    /// For each level, how many values its transversal lacks of those that it would have in the group
    /// of all permutations of the pieces that move. With twists, no level is ever taken to lack none.
    fn values_lacking(&self) -> Vec<usize> {
        if self.cells.have_twists() || self.stabilisers.len() < self.cells.len() {
            return vec![usize::MAX; self.stabilisers.len()];
        }
        let mut left = self.moved.iter().filter(|&&moves| moves).count();
        let lacking = |stabiliser: &Stabiliser| {
            let moves = self.moved[usize::from(self.base[stabiliser.piece])];
            let most = if moves { left } else { 1 };
            left -= usize::from(moves);
            most - stabiliser.radix()
        };
        self.stabilisers.iter().map(lacking).collect()
    }

    fn add_at(&mut self, level: usize, element: Permutation, lacking: &mut [usize]) {
        if self.sift(level, &mut self.positions_of(&element)).is_ok() {
            return;
        }
        let stabiliser = &mut self.stabilisers[level];
        let (home, newest) = (self.base[stabiliser.piece], stabiliser.generators.len());
        stabiliser.generators.push(element);
        // Each is a generator's number, and a value whose element it is to follow.
        let values = (0..).zip(&stabiliser.transversal).filter(|(_, known)| known.is_some());
        let mut waiting = Vec::from_iter(values.map(|(value, _)| (newest, value)));
        // Levels that lack nothing hold every element, so no more need be tried there.
        let is_whole = |lacking: &[usize]| lacking.iter().all(|&values| values == 0);
        while let Some((number, from)) = waiting.pop().filter(|_| !is_whole(&lacking[level..])) {
            let stabiliser @ Stabiliser { generators, transversal, .. } = &self.stabilisers[level];
            let (known, _) = transversal[from].as_ref().expect("only known values wait");
            let value = self.value(stabiliser, generators[number].source(known.source(home)));
            let product = || generators[number].then(known);
            match &transversal[value] {
                Some(_) if is_whole(&lacking[level + 1..]) => {}
                Some((_, inverse)) => self.add_at(level + 1, inverse.then(&product()), lacking),
                None => {
                    waiting.extend((0..generators.len()).map(|number| (number, value)));
                    let product = product();
                    let inverse = product.inverse();
                    self.stabilisers[level].transversal[value] = Some((product, inverse));
                    lacking[level] -= 1;
                }
            }
        }
    }

    /// Adds these generators by the random method, which is many times quicker. About once in a
    /// million the chain then misses some of their group, so no verdict may rest on it.
    pub fn add_at_random(&mut self, generators: &[Permutation]) {
        /// A chain that misses some of the group holds at most half of its elements.
        const ENOUGH: usize = 20;
        let mut random = RandomElements::of(self.cells.sticker_count(), generators);
        for generator in generators {
            self.add_remainder(generator);
        }
        while random.by_ref().take(ENOUGH).any(|element| self.add_remainder(&element)) {}
    }

    /// Sifts an element as far as it goes, and makes what is left of it a generator of that level.
    /// Says whether anything was left.
    fn add_remainder(&mut self, element: &Permutation) -> bool {
        let mut positions = self.positions_of(element);
        let Err(last) = self.sift(0, &mut positions) else { return false };
        let remainder = self.cells.element(&self.base, &positions);
        self.note_what_moves(element);
        self.stabilisers[last].generators.push(remainder.clone());
        // The groups of the earlier levels hold the remainder too, so their orbits may grow as well.
        for level in 0..=last {
            let mut waiting =
                self.widen(level, &remainder, 0..self.stabilisers[level].transversal.len());
            while !waiting.is_empty() {
                let generators = self.stabilisers[level..].iter().flat_map(|own| &own.generators);
                let generators = Vec::from_iter(generators.cloned());
                let images = |generator| self.widen(level, generator, waiting.iter().copied());
                waiting = generators.iter().flat_map(images).collect();
            }
        }
        true
    }

    /// Gives a transversal an element for each new value that a generator makes of these. Lists those values.
    fn widen(
        &mut self,
        level: usize,
        generator: &Permutation,
        values: impl Iterator<Item = usize>,
    ) -> Vec<usize> {
        let home = self.base[self.stabilisers[level].piece];
        let mut new = Vec::new();
        for from in values {
            let stabiliser = &self.stabilisers[level];
            let Some((known, _)) = &stabiliser.transversal[from] else { continue };
            let value = self.value(stabiliser, generator.source(known.source(home)));
            if stabiliser.transversal[value].is_none() {
                let product = generator.then(known);
                let inverse = product.inverse();
                self.stabilisers[level].transversal[value] = Some((product, inverse));
                new.push(value);
            }
        }
        new
    }

    pub fn positions_of(&self, element: &Permutation) -> Positions {
        self.moved(self.base.clone(), element)
    }

    #[inline(always)]
    pub fn moved(&self, mut positions: Positions, element: &Permutation) -> Positions {
        for position in &mut positions {
            *position = element.source(*position);
        }
        positions
    }

    /// Whether the group has an element that gives these positions. If not, the stabiliser that shows it.
    pub fn holds(&self, mut positions: Positions) -> Result<(), &Stabiliser> {
        self.sift(0, &mut positions).map_err(|level| &self.stabilisers[level])
    }

    /// Brings the pieces home one by one. Fails with the first level that has no element for that.
    fn sift(&self, first: usize, positions: &mut [Sticker]) -> Result<(), usize> {
        for (level, stabiliser) in self.stabilisers.iter().enumerate().skip(first) {
            if positions[stabiliser.piece] != self.base[stabiliser.piece] {
                let value = self.value(stabiliser, positions[stabiliser.piece]);
                let (_, inverse) =
                    stabiliser.transversal.get(value).and_then(Option::as_ref).ok_or(level)?;
                positions.iter_mut().for_each(|position| *position = inverse.source(*position));
            }
        }
        Ok(())
    }

    /// The positions that come from a uniformly random element.
    pub fn random(&self, random: &mut fastrand::Rng) -> Positions {
        self.stabilisers.iter().rev().fold(self.base.clone(), |positions, stabiliser| {
            // Drawn as 64 bits, so that a seed gives the same on any machine.
            let chosen = stabiliser
                .transversal
                .iter()
                .flatten()
                .nth(random.u64(..stabiliser.radix() as u64) as usize);
            self.moved(positions, &chosen.expect("every stabiliser has an element").0)
        })
    }

    /// Makes each kept element the least of those that could stand in its place, and drops the
    /// stabilisers with no choice. The chain then depends on the group alone, and not on how it was
    /// found; but it can no longer tell what is outside the group.
    pub fn canonical(mut self) -> Self {
        self.stabilisers.retain(|stabiliser| stabiliser.radix() > 1);
        for level in 0..self.stabilisers.len() {
            let mut transversal = std::mem::take(&mut self.stabilisers[level].transversal);
            for (element, inverse) in transversal.iter_mut().flatten() {
                for later in &self.stabilisers[level + 1..] {
                    let value = |next: &&Permutation| {
                        self.value(later, element.source(next.source(self.base[later.piece])))
                    };
                    let least =
                        later.transversal.iter().flatten().map(|(next, _)| next).min_by_key(value);
                    *element = element.then(least.expect("every stabiliser has an element"));
                }
                *inverse = element.inverse();
            }
            self.stabilisers[level].transversal = transversal;
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random_puzzles::random_puzzle;

    #[test]
    fn the_random_method_finds_the_order_that_schreier_sims_does() {
        let mut random = fastrand::Rng::with_seed(5);
        let named =
            ["shift-3x4", "cube-3x3x3", "lrx-20"].map(|name| crate::Puzzle::named(name).unwrap());
        for puzzle in named.into_iter().chain((0..400).map(|_| random_puzzle(&mut random))) {
            let generators = &puzzle.group().generators;
            for count in 0..=generators.len().min(14) {
                let order = Vec::from_iter(0..puzzle.cells());
                let mut sure =
                    Chain::trivial(&puzzle.data().cells, puzzle.goal_positions(), &order);
                let mut quick = sure.clone();
                generators[..count].iter().for_each(|generator| sure.add(generator.clone()));
                quick.add_at_random(&generators[..count]);
                assert_eq!(quick.order(), sure.order(), "{puzzle:?}");
            }
        }
    }
}
