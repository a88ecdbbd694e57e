//! Takes the *giant* orbits out of a large group, and leaves a small one.
//!
//! Schreier-Sims takes about n⁵ steps, which is too many for hundreds of pieces. But nearly every
//! large orbit of a real puzzle is a giant: the group can make any even permutation of its pieces,
//! with any twists that add up to nothing, and leave all other orbits alone. Those elements form a
//! normal subgroup N. Modulo N, all that is left of a giant is a parity and a sum of twists.
//!
//! So an element can be *collapsed*. In each giant, the collapsed element swaps the first two cells
//! if the parity is odd, twists the third by the sum, and does nothing else. Collapsing is a
//! homomorphism with kernel N, and an element is in the group just when its collapse is in the
//! collapsed group. A stabiliser chain of that group is cheap.
//!
//! Random elements find the giants, but each finding is a proof. An orbit that goes unrecognised is
//! left to the chain, which is slower and no less right.

use fastrand::Rng;
use indexmap::IndexSet;
use num_bigint::BigUint;
use num_integer::Integer;

use super::cell_set::CellSet;
use super::cells::Cells;
use super::chain::Positions;
use super::permutation::{Permutation, Sticker};
use super::random::RandomElements;

/// A smaller orbit has no prime that Jordan's theorem could use.
const FEWEST_CELLS: usize = 8;
/// About one random element in ten has a cycle that serves, and a proof takes only a few of them.
const TRIES: usize = 400;

#[derive(Clone, Debug)]
pub(crate) struct Giant {
    pub cells: CellSet,
    /// The twists that the group can give one of its pieces: 1 if the orbit's twists are left out.
    pub ways: usize,
}

/// Some giant orbits of one group. There may be none.
#[derive(Clone, Debug)]
pub(crate) struct Giants {
    cells: Cells,
    pub orbits: Vec<Giant>,
}

/// What has been shown of one orbit so far.
struct Evidence {
    orbit: Giant,
    /// An element that permutes the orbit's cells, with few other cells in its support. It is set
    /// only once the orbit is known to have every even permutation.
    witness: Option<(Permutation, CellSet)>,
    /// Two pieces can be twisted against each other by any multiple of this.
    twist_step: usize,
}

impl Giant {
    /// The two cells that stand for its parity, and the one that stands for its sum of twists.
    pub fn markers(&self) -> [usize; 3] {
        let mut cells = self.cells.iter();
        [(); 3].map(|()| cells.next().expect("a giant has at least eight cells"))
    }
}

impl Giants {
    pub fn none(cells: &Cells) -> Self {
        Self { cells: cells.clone(), orbits: Vec::new() }
    }

    /// The giants of the group of these generators, which twist nothing on the `flat` cells.
    pub fn of(cells: &Cells, generators: &[Permutation], flat: CellSet) -> Self {
        let large =
            cells.orbits(generators.iter()).into_iter().filter(|orbit| orbit.len() >= FEWEST_CELLS);
        let mut all = Vec::from_iter(large.map(|orbit| {
            let ways = (orbit - flat).first().map_or(1, |cell| cells.twists()[cell].into());
            Evidence { orbit: Giant { cells: orbit, ways }, witness: None, twist_step: ways }
        }));
        let mut elements = RandomElements::of(cells.sticker_count(), generators).take(TRIES);
        while !all.iter().all(Evidence::is_enough)
            && let Some(element) = elements.next()
        {
            let open = all.iter_mut().filter(|evidence| !evidence.is_enough());
            open.for_each(|evidence| evidence.learn_from(cells, &element));
        }
        let proved = all.into_iter().filter(Evidence::is_enough).map(|evidence| evidence.orbit);
        Self { cells: cells.clone(), orbits: proved.collect() }
    }

    /// The order of N.
    pub fn order(&self) -> BigUint {
        let order = |giant: &Giant| {
            let pieces = giant.cells.len();
            (3..=pieces).product::<BigUint>() * BigUint::from(giant.ways).pow(pieces as u32 - 1)
        };
        self.orbits.iter().map(order).product()
    }

    /// The cells that no collapsed element changes.
    pub fn idle_cells(&self) -> CellSet {
        self.orbits
            .iter()
            .flat_map(|giant| giant.cells.iter().skip(giant.markers().len()))
            .collect()
    }

    /// The element must keep each giant's pieces within it, as a board that has positions does.
    pub fn collapsed(&self, element: &Permutation) -> Permutation {
        let (mut sources, mut turns): (Vec<_>, Vec<_>) =
            self.cells.sources_and_turns(element).unzip();
        for giant in &self.orbits {
            let sum: usize = giant.cells.iter().map(|cell| usize::from(turns[cell])).sum();
            giant.cells.iter().for_each(|cell| (sources[cell], turns[cell]) = (cell, 0));
            let [first, second, third] = giant.markers();
            if self.cells.is_odd_on(giant.cells, element) {
                sources.swap(first, second);
            }
            turns[third] = (sum % giant.ways) as u8;
        }
        self.cells.permutation(&sources, &turns).expect("each cell still has one source")
    }

    /// The different elements that these collapse to, in order, without the identity.
    pub fn all_collapsed(&self, elements: &[Permutation]) -> Vec<Permutation> {
        let collapsed = elements.iter().map(|element| self.collapsed(element));
        IndexSet::<Permutation>::from_iter(collapsed.filter(|element| !element.is_identity()))
            .into_iter()
            .collect()
    }

    /// [`collapsed`](Self::collapsed), for the element that takes `base` to these positions.
    pub fn collapsed_positions(&self, base: &[Sticker], positions: Positions) -> Positions {
        if self.orbits.is_empty() {
            return positions;
        }
        let collapsed = self.collapsed(&self.cells.element(base, &positions));
        base.iter().map(|&sticker| collapsed.source(sticker)).collect()
    }

    /// A uniformly random element of N.
    pub fn random_element(&self, random: &mut Rng) -> Permutation {
        let mut sources = Vec::from_iter(0..self.cells.len());
        let mut turns = vec![0; self.cells.len()];
        for giant in &self.orbits {
            let cells = Vec::from_iter(giant.cells.iter());
            for (at, &cell) in cells.iter().enumerate() {
                // Drawn as 64 bits, so that a seed gives the same on any machine.
                sources.swap(cell, cells[random.u64(..=at as u64) as usize]);
                turns[cell] = random.u64(..giant.ways as u64) as u8;
            }
        }
        let any = self.cells.permutation(&sources, &turns).expect("each cell still has one source");
        any.then(&self.collapsed(&any).inverse())
    }
}

impl Evidence {
    /// A witness that changes nothing outside the orbit has conjugates that make every even
    /// permutation there, since the alternating group is simple.
    fn is_enough(&self) -> bool {
        self.twist_step == 1
            && self
                .witness
                .as_ref()
                .is_some_and(|(_, support)| (*support - self.orbit.cells).is_empty())
    }

    fn learn_from(&mut self, cells: &Cells, element: &Permutation) {
        let cycles = cycles_on(cells, self.orbit.cells, element);
        self.twist_step = self.twist_step.gcd(&twist_step(&cycles, self.orbit.ways));

        // By Jordan's theorem, a transitive group on n points with a cycle of prime length above
        // n/2, and at most n - 3, has every even permutation.
        let count = self.orbit.cells.len();
        let serves =
            |&length: &usize| 2 * length > count && length + 3 <= count && is_prime(length);
        let Some(prime) = cycles.iter().map(|&(length, _)| length).find(serves) else { return };
        let mut witness = prime_part(element, prime);
        // A commutator changes only the orbits that both of its elements change.
        if let Some((known, _)) = &self.witness {
            witness = known.inverse().then(&known.conjugate(&witness));
        }
        if self.orbit.cells.iter().any(|cell| cells.source(&witness, cell) != cell) {
            let support = cells.support(&witness);
            self.witness = Some((witness, support));
        }
    }
}

/// The length of each cycle of an element on an orbit's cells, and the twist that a piece gains round it.
fn cycles_on(cells: &Cells, mut orbit: CellSet, element: &Permutation) -> Vec<(usize, usize)> {
    let mut cycles = Vec::new();
    while let Some(first) = orbit.first() {
        let mut sticker: Sticker = cells.first_sticker(first);
        let mut length = 0;
        while orbit.contains(cells.cell_of(sticker)) {
            orbit.remove(cells.cell_of(sticker));
            sticker = element.source(sticker);
            length += 1;
        }
        cycles.push((length, cells.twist_of(sticker)));
    }
    cycles
}

/// Some power of an element with these cycles only twists the orbit's pieces. Where it twists two of
/// them differently, commutators with 3-cycles twist any two against each other by that difference.
fn twist_step(cycles: &[(usize, usize)], ways: usize) -> usize {
    let power =
        cycles.iter().fold(1u8.into(), |power: BigUint, &(length, _)| power.lcm(&length.into()));
    let twist = |&(length, gain): &(usize, usize)| {
        usize::try_from(&power / length * gain % ways).unwrap_or(0)
    };
    let twists = Vec::from_iter(cycles.iter().map(twist));
    twists.iter().fold(ways, |step, twist| step.gcd(&twist.abs_diff(twists[0])))
}

/// A power of an element that keeps just the cycles whose lengths are multiples of a prime.
fn prime_part(element: &Permutation, prime: usize) -> Permutation {
    let without_prime = |mut length: usize| {
        while length.is_multiple_of(prime) {
            length /= prime;
        }
        length as i64
    };
    let mut powers = Vec::from_iter(element.cycles().iter().map(Vec::len).map(without_prime));
    powers.sort_unstable();
    powers.dedup();
    powers.into_iter().fold(element.clone(), |part, times| part.power(times))
}

fn is_prime(number: usize) -> bool {
    (2..=number.isqrt()).all(|factor| !number.is_multiple_of(factor))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::group::Chain;

    /// Any shuffle of each of three rows, with any twists. Each `kind` but the first breaks a giant.
    fn random_move(cells: &Cells, size: usize, kind: usize, random: &mut Rng) -> Permutation {
        let mut sources = Vec::from_iter(0..3 * size);
        sources.chunks_mut(size).for_each(|row| random.shuffle(row));
        let mut turns = Vec::from_iter(cells.twists().iter().map(|&ways| random.u8(..ways)));
        match kind {
            // The first two rows move as one.
            1 => (0..size).for_each(|cell| sources[size + cell] = size + sources[cell]),
            // The first row moves in pairs.
            2 => {
                let mut pairs = Vec::from_iter(0..size / 2);
                random.shuffle(&mut pairs);
                let flip = usize::from(random.bool());
                (0..size).for_each(|cell| {
                    sources[cell] = 2 * pairs[cell / 2] + (cell + flip * (cell / 2)) % 2;
                });
            }
            // The last row's pieces are only twisted all together, or by halves.
            3 => turns[2 * size..].fill(random.u8(..4)),
            4 => turns[2 * size..].iter_mut().for_each(|turn| *turn &= 2),
            _ => {}
        }
        cells.permutation(&sources, &turns).unwrap()
    }

    #[test]
    fn a_collapsed_chain_has_the_order_and_the_members_of_a_plain_one() {
        let mut random = Rng::with_seed(1);
        let mut found_all = 0;
        for (round, giants_of_kind) in (0..30).zip([3, 1, 2, 2, 2].into_iter().cycle()) {
            let size = [8, 10][round % 2];
            let cells =
                Cells::new([1, 1, 4].into_iter().flat_map(|ways| vec![ways; size]).collect())
                    .unwrap();
            let generators = [(); 4].map(|()| {
                random_move(&cells, size, round % 5, &mut random).power(1 + round as i64 / 20)
            });
            let giants = Giants::of(&cells, &generators, CellSet::default());
            assert!(giants.orbits.len() <= giants_of_kind, "round {round}");
            found_all += usize::from(giants.orbits.len() == giants_of_kind);

            let base = Positions::from_iter((0..cells.len()).map(|cell| cells.first_sticker(cell)));
            let chain = |generators: &[Permutation]| {
                let mut chain =
                    Chain::trivial(&cells, base.clone(), &Vec::from_iter(0..cells.len()));
                generators.iter().for_each(|generator| chain.add(generator.clone()));
                chain
            };
            let (plain, collapsed) =
                (chain(&generators), chain(&giants.all_collapsed(&generators)));
            assert_eq!(giants.order() * collapsed.order(), plain.order(), "round {round}");
            for kind in (0..5).cycle().take(40) {
                let candidate = random_move(&cells, size, kind, &mut random);
                let keeps = |giant: &Giant| {
                    giant
                        .cells
                        .iter()
                        .all(|cell| giant.cells.contains(cells.source(&candidate, cell)))
                };
                if !giants.orbits.iter().all(keeps) {
                    continue;
                }
                let positions = plain.positions_of(&candidate);
                let by_collapse =
                    collapsed.holds(giants.collapsed_positions(&base, positions.clone()));
                assert_eq!(by_collapse.is_ok(), plain.holds(positions).is_ok(), "round {round}");
                assert!(
                    plain.holds(plain.positions_of(&giants.random_element(&mut random))).is_ok()
                );
            }
        }
        // Four shuffles of eight pieces, or their squares, may by chance generate less.
        assert!(found_all >= 20, "{found_all}");
    }
}
