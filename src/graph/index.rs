//! Numbers the arrangements of some tiles `0..len`: the Lehmer rank, generalised to multisets.
//!
//! An arrangement is a [`Places`]: where each tile is. Interchangeable tiles form a class, and each
//! class gives one digit: which of the places still free it takes.

use std::array;

use crate::puzzle::MAX_CELLS;
use crate::simd::{Lane, Pairs, RankWeights, Simd};

/// For each slot (a tile), its place (a cell). Slots past the last tile hold their own number.
pub(crate) type Places = Lane;

/// Interchangeable tiles, in consecutive slots.
#[derive(Clone, Debug)]
struct Class {
    first_slot: usize,
    size: usize,
    /// The number of values of this class's digit.
    radix: u64,
    /// The product of the later classes' radices.
    weight: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Index {
    classes: Vec<Class>,
    len: u64,
    /// `None` if a class has more than two tiles.
    vector: Option<RankWeights>,
    distinct_tail: usize,
}

/// `CHOOSE[k][n]` is the number of ways to choose `k` things from `n`.
static CHOOSE: [[u16; MAX_CELLS + 1]; MAX_CELLS + 1] = {
    let mut table = [[0; MAX_CELLS + 1]; MAX_CELLS + 1];
    table[0] = [1; MAX_CELLS + 1];
    let mut at = 0;
    while at < MAX_CELLS * MAX_CELLS {
        let (k, n) = (at / MAX_CELLS, at % MAX_CELLS);
        table[k + 1][n + 1] = table[k + 1][n] + table[k][n];
        at += 1;
    }
    table
};

impl Index {
    /// Takes the sizes of the classes of each orbit: a run of places that its tiles never leave.
    pub fn new(orbits: &[Vec<usize>]) -> Self {
        let mut classes = Vec::new();
        let mut first_slot = 0;
        for sizes in orbits {
            let mut free: usize = sizes.iter().sum();
            for &size in sizes {
                let radix = u64::from(CHOOSE[size][free]);
                classes.push(Class { first_slot, size, radix, weight: 0 });
                (first_slot, free) = (first_slot + size, free - size);
            }
        }
        let mut len = 1;
        for class in classes.iter_mut().rev() {
            class.weight = len;
            len *= class.radix;
        }
        let last_orbit = orbits.last().into_iter().flatten();
        let distinct_tail = last_orbit.rev().take_while(|&&size| size == 1).count();
        Self { vector: vector_weights(&classes), classes, len, distinct_tail }
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    /// The number of tiles at the end that all differ and share an orbit. For any `k` up to this,
    /// the `k!` orders of the last `k` tiles are a run of consecutive ranks.
    pub fn distinct_tail(&self) -> usize {
        self.distinct_tail
    }

    #[inline(always)]
    pub fn rank(&self, simd: impl Simd, places: &Places) -> u64 {
        if let Some(weights) = &self.vector
            && let Some([[rank, _]]) = simd.ranks(&[[*places; 2]], weights)
        {
            return rank;
        }
        let (mut rank, mut free) = (0, 0u32);
        for class in self.classes.iter().rev() {
            let mut taken = 0u32;
            for place in &places[class.first_slot..][..class.size] {
                taken |= 1 << (place & 15);
            }
            free |= taken;
            let mut digit = 0;
            for choose in &CHOOSE[1..=class.size] {
                let lower = (taken & taken.wrapping_neg()) - 1;
                digit += choose[(free & lower).count_ones() as usize & 15];
                taken &= taken - 1;
            }
            rank += u64::from(digit) * class.weight;
        }
        rank
    }

    /// [`rank`](Self::rank) for many boards, several at a time.
    #[inline(always)]
    pub fn rank_all(&self, simd: impl Simd, boards: &[Places], ranks: &mut [u64]) {
        let mut done = 0;
        if let Some(weights) = &self.vector {
            for (eight, ranks) in boards.as_chunks::<8>().0.iter().zip(ranks.as_chunks_mut::<8>().0)
            {
                let Some(found) = simd.ranks::<4>(bytemuck::cast_ref(eight), weights) else {
                    break;
                };
                *ranks = bytemuck::cast(found);
                done += 8;
            }
        }
        for (places, rank) in boards[done..].iter().zip(&mut ranks[done..]) {
            *rank = self.rank(simd, places);
        }
    }

    /// The inverse of [`rank`](Self::rank). The tiles of a class take their places in order.
    pub fn unrank(&self, mut rank: u64) -> Places {
        let mut places: Places = array::from_fn(|slot| slot as u8);
        // The free places, lowest first, four bits each.
        let mut free: u64 = 0xfedc_ba98_7654_3210;
        for class in &self.classes {
            let mut digit = (rank / class.weight) as u16;
            rank %= class.weight;
            for member in (0..class.size).rev() {
                let choose = &CHOOSE[member + 1];
                let at = match member {
                    0 => usize::from(digit),
                    _ => choose.iter().filter(|&&ways| ways <= digit).count() - 1,
                };
                digit -= choose[at];
                places[class.first_slot + member] = (free >> (4 * at)) as u8 & 15;
                let below = (1 << (4 * at)) - 1;
                free = free & below | (free >> 4) & !below;
            }
        }
        places
    }
}

fn vector_weights(classes: &[Class]) -> Option<RankWeights> {
    let mut radix_of_slot = [1; MAX_CELLS];
    let mut partner: Lane = array::from_fn(|slot| slot as u8);
    let mut is_first = [0; MAX_CELLS];
    for &Class { first_slot, size, radix, .. } in classes {
        radix_of_slot[first_slot] = radix;
        match size {
            1 => {}
            2 => {
                partner.swap(first_slot, first_slot + 1);
                is_first[first_slot] = 0xff;
            }
            _ => return None,
        }
    }

    // A pair's first digit is looked up in a table, so it must be whole in one byte.
    let slots: usize = classes.iter().map(|class| class.size).sum();
    let bytes_of = |slot: usize, rounds: usize| (slots - 1 - slot).div_ceil(rounds);
    let rounds = (1..MAX_CELLS).find(|&rounds| {
        (0..slots).map(|slot| bytes_of(slot, rounds)).sum::<usize>() <= MAX_CELLS
            && (0..slots).all(|slot| is_first[slot] == 0 || bytes_of(slot, rounds) == 1)
    })?;
    let parts = (0..slots).flat_map(|slot| (0..bytes_of(slot, rounds)).map(move |at| (slot, at)));
    let (mut owners, mut counts_for_first) = ([0; MAX_CELLS], [0; MAX_CELLS]);
    let (mut rivals, mut radices) = (vec![[0; MAX_CELLS]; rounds], [1; MAX_CELLS]);
    for (byte, (slot, part)) in parts.enumerate() {
        (owners[byte], counts_for_first[byte]) = (slot as u8, is_first[slot]);
        radices[byte] = if part == 0 { radix_of_slot[slot] } else { 1 };
        for (later, rivals) in (slot + 1 + part * rounds..).zip(&mut rivals) {
            rivals[byte] = if later < slots { later } else { slot } as u8;
        }
    }

    // Each radix is at most C(16, 2) = 120, so every product fits its type, signed.
    let weight = |at: usize, digits: usize| match at % 2 {
        0 => radices[(at + 1) * digits..][..digits].iter().product(),
        _ => 1,
    };
    Some(RankWeights {
        owners,
        rivals,
        pairs: is_first.contains(&0xff).then_some(Pairs { partner, is_first, counts_for_first }),
        of_digits: array::from_fn(|at| weight(at, 1) as u8),
        of_twos: array::from_fn(|at| weight(at, 2) as u16),
        of_fours: [weight(0, 4), weight(2, 4)],
        of_eights: weight(0, 8),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{Instructions, portable::Portable, with_simd};

    #[test]
    fn distinct_tiles_rank_in_lexicographic_order() {
        let index = Index::new(&[vec![1; 6]]);
        let all: Vec<Places> = (0..index.len()).map(|rank| index.unrank(rank)).collect();
        assert_eq!(all.len(), 720);
        assert!(all.is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn sixteen_tiles_rank_past_32_bits() {
        let index = Index::new(&[vec![1; 16]]);
        let reversed: Places = array::from_fn(|slot| 15 - slot as u8);
        let rank = with_simd!(Instructions::best(), |simd| index.rank(simd, &reversed));
        assert_eq!(rank, 20_922_789_888_000 - 1);
    }

    #[test]
    fn rank_undoes_unrank_whatever_the_order_within_a_class() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let (mut orbits, largest) = (vec![Vec::new()], random.usize(1..=6));
            let mut left = random.usize(1..=MAX_CELLS);
            while left > 0 {
                let size = random.usize(1..=largest.min(left));
                orbits.last_mut().unwrap().push(size);
                left -= size;
                if random.u8(..6) == 0 {
                    orbits.push(Vec::new());
                }
            }
            let index = Index::new(&orbits);
            for rank in [0, random.u64(..index.len()), index.len() - 1] {
                let mut places = index.unrank(rank);
                for class in &index.classes {
                    random.shuffle(&mut places[class.first_slot..][..class.size]);
                }
                assert_eq!(index.rank(Portable, &places), rank, "{orbits:?}");
                let tuned = with_simd!(Instructions::best(), |simd| index.rank(simd, &places));
                assert_eq!(tuned, rank, "{orbits:?}");
            }
        }
    }
}
