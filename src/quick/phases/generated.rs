//! The subgroup that some turns generate: how many boards it solves, and whether it solves a given one.

use super::colouring::Colouring;
use super::turns::{TurnSet, Turns, members, set_of};
use crate::group::{CellSet, Cells, Chain, Permutation, Sticker, sticker_orbits};

pub(super) struct Subgroup {
    /// It fixes the distinct pieces first.
    chain: Chain,
    /// The number of those stabilisers. Call the group that is left after them the *kernel*.
    distinct: usize,
    /// For each sticker, the first of its orbit under the kernel.
    kernel_orbits: Vec<Sticker>,
    /// All the turns that it holds, which may be more than those that it was made from.
    pub turns: TurnSet,
}

impl Subgroup {
    pub fn new(turns: &Turns, colouring: &Colouring, generators: TurnSet) -> Self {
        let carries = members(generators).map(|turn| turns.carry(turn).clone());
        Self::of_elements(turns, colouring, &Vec::from_iter(carries))
    }

    pub fn of_elements(turns: &Turns, colouring: &Colouring, generators: &[Permutation]) -> Self {
        let cells = &turns.puzzle.data().cells;
        let is_repeated = |piece: usize| !colouring.is_distinct(cells.first_sticker(piece));
        let order = Vec::from_iter(0..cells.len());
        let mut chain = Chain::trivial(cells, turns.puzzle.goal_positions(), &order);
        chain.stabilisers.sort_by_key(|stabiliser| is_repeated(stabiliser.piece));
        chain.add_at_random(generators);
        let distinct = chain.stabilisers.partition_point(|level| !is_repeated(level.piece));
        let kernel = chain.stabilisers[distinct..].iter().flat_map(|level| &level.generators);
        let is_held = |&turn: &usize| chain.holds(chain.positions_of(turns.carry(turn))).is_ok();
        Self {
            kernel_orbits: sticker_orbits(cells.sticker_count(), kernel),
            turns: set_of((0..turns.len()).filter(is_held)),
            distinct,
            chain,
        }
    }

    /// The stickers to which it can take this one, while every distinct piece stays at home.
    pub fn kernel_orbit(&self, sticker: Sticker) -> impl Iterator<Item = Sticker> {
        let first = self.kernel_orbits[usize::from(sticker)];
        (0..).zip(&self.kernel_orbits).filter(move |(_, own)| **own == first).map(|(at, _)| at)
    }

    /// Whether its turns may solve a board, which is given as the place of each sticker. With
    /// distinct pieces the answer is exact. Of repeated ones it asks only that each orbit of the
    /// kernel has the right colours, which is exact where the kernel shuffles those freely.
    pub fn may_solve(&self, colouring: &Colouring, board: &Permutation) -> bool {
        let mut rest = board.clone();
        for stabiliser in &self.chain.stabilisers[..self.distinct] {
            let home = self.chain.base[stabiliser.piece];
            if rest.source(home) != home {
                let value = self.chain.value(stabiliser, rest.source(home));
                let Some(Some((_, inverse))) = stabiliser.transversal.get(value) else {
                    return false;
                };
                rest = inverse.then(&rest);
            }
        }
        let census = |place: &dyn Fn(Sticker) -> Sticker| {
            let seen = |own| (colouring.alike(own)[0], self.kernel_orbits[usize::from(place(own))]);
            let mut census = Vec::from_iter(colouring.repeated().map(seen));
            census.sort_unstable();
            census
        };
        census(&|sticker| rest.source(sticker)) == census(&|sticker| sticker)
    }

    /// The logarithm of the number of boards that it solves. With repeated pieces it is an estimate.
    pub fn ln_boards(&self, cells: &Cells, colouring: &Colouring) -> f64 {
        let (distinct, kernel) = self.chain.stabilisers.split_at(self.distinct);
        let mut sum: f64 = distinct.iter().map(|level| (level.radix() as f64).ln()).sum();
        for orbit in cells.orbits(kernel.iter().flat_map(|level| &level.generators)) {
            let levels = kernel.iter().filter(|level| orbit.contains(level.piece));
            let elements: f64 = levels.map(|level| (level.radix() as f64).ln()).sum();
            sum += elements.min(ln_arrangements(cells, colouring, orbit, &self.kernel_orbits));
        }
        sum
    }

    /// The same, if its pieces moved and twisted freely within their orbits. The difference measures
    /// how much it ties pieces to one another.
    pub fn ln_free_boards(&self, cells: &Cells, colouring: &Colouring) -> f64 {
        let generators = self.chain.stabilisers.iter().flat_map(|level| &level.generators);
        let stickers = sticker_orbits(cells.sticker_count(), generators.clone());
        let orbits = cells.orbits(generators).into_iter();
        orbits.map(|orbit| ln_arrangements(cells, colouring, orbit, &stickers)).sum()
    }
}

/// The logarithm of the number of ways in which the pieces of an orbit of cells can look.
fn ln_arrangements(
    cells: &Cells,
    colouring: &Colouring,
    orbit: CellSet,
    sticker_orbits: &[Sticker],
) -> f64 {
    let ln_choices = |(placed, cell): (usize, usize)| {
        let first = cells.first_sticker(cell);
        let alike = CellSet::from_iter(colouring.alike(first).iter().map(|&at| cells.cell_of(at)));
        let earlier_alike = (alike & orbit).iter().take_while(|&other| other < cell).count();
        let twists = (0..cells.twists()[cell].into())
            .map(|twist| cells.sticker(cell, twist))
            .filter(|&at| sticker_orbits[usize::from(at)] == sticker_orbits[usize::from(first)]);
        let (seen, unseen): (Vec<_>, Vec<_>) =
            twists.partition(|at| !colouring.alike(first).contains(at));
        let looks = (seen.len() + unseen.len()) / unseen.len().max(1);
        (((placed + 1) * looks) as f64 / (earlier_alike + 1) as f64).ln()
    };
    orbit.iter().enumerate().map(ln_choices).sum()
}
