//! The constants with which [`Simd::ranks`](crate::simd::Simd::ranks) ranks up to 16 tiles.

use std::array;

use super::layout::Class;
use crate::simd::{LANE, Lane, Pairs, RankWeights};

/// `None` if a class has more than two tiles.
pub(super) fn weights(classes: &[Class]) -> Option<RankWeights> {
    let mut radix_of_slot = [1; LANE];
    let mut partner: Lane = array::from_fn(|slot| slot as u8);
    let mut is_first = [0; LANE];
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
    let rounds = (1..LANE).find(|&rounds| {
        (0..slots).map(|slot| bytes_of(slot, rounds)).sum::<usize>() <= LANE
            && (0..slots).all(|slot| is_first[slot] == 0 || bytes_of(slot, rounds) == 1)
    })?;
    let parts = (0..slots).flat_map(|slot| (0..bytes_of(slot, rounds)).map(move |at| (slot, at)));
    let mut owners = [0; LANE];
    let mut counts_for_first = [0; LANE];
    let mut rivals = vec![[0; LANE]; rounds];
    let mut radices = [1; LANE];
    for (byte, (slot, part)) in parts.enumerate() {
        owners[byte] = slot as u8;
        counts_for_first[byte] = is_first[slot];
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
