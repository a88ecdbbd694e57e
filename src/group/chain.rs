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

/// For each piece, named by its cell in the goal, the sticker that it is on. It stands for the one
/// permutation that takes the goal's stickers there.
pub(crate) type Positions = SmallVec<[Sticker; 24]>;

#[derive(Clone, Debug)]
pub(crate) struct Chain {
    cells: Cells,
    /// The pieces' positions in the goal.
    pub base: Positions,
    pub stabilisers: Vec<Stabiliser>,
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
        let mut chain = Self { cells: cells.clone(), base, stabilisers: Vec::new() };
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
        self.add_at(0, element);
    }

    fn add_at(&mut self, level: usize, element: Permutation) {
        if self.sift(level, self.positions_of(&element)).is_ok() {
            return;
        }
        let stabiliser = &mut self.stabilisers[level];
        let mut waiting: Vec<_> =
            stabiliser.transversal.iter().flatten().map(|(known, _)| element.then(known)).collect();
        stabiliser.generators.push(element);
        while let Some(product) = waiting.pop() {
            let stabiliser = &self.stabilisers[level];
            let value = self.value(stabiliser, product.source(self.base[stabiliser.piece]));
            if let Some((_, inverse)) = &stabiliser.transversal[value] {
                self.add_at(level + 1, inverse.then(&product));
            } else {
                waiting
                    .extend(stabiliser.generators.iter().map(|generator| generator.then(&product)));
                self.stabilisers[level].transversal[value] =
                    Some((product.clone(), product.inverse()));
            }
        }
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
    pub fn holds(&self, positions: Positions) -> Result<(), &Stabiliser> {
        self.sift(0, positions)
    }

    fn sift(&self, level: usize, mut positions: Positions) -> Result<(), &Stabiliser> {
        for stabiliser in &self.stabilisers[level..] {
            if positions[stabiliser.piece] != self.base[stabiliser.piece] {
                let value = self.value(stabiliser, positions[stabiliser.piece]);
                let (_, inverse) =
                    stabiliser.transversal.get(value).and_then(Option::as_ref).ok_or(stabiliser)?;
                positions = self.moved(positions, inverse);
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
