//! Tricks with words and bytes, for the compact form. A `u64` is a set of up to 64 things.

/// The positions of a word's set bits, lowest first.
#[inline(always)]
pub(crate) fn bits_of(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let bit = (word != 0).then_some(word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}

pub(crate) fn set_of(members: impl IntoIterator<Item = usize>) -> u64 {
    members.into_iter().fold(0, |set, member| set | 1 << member)
}

/// The set of `0..count`.
#[inline(always)]
pub(crate) fn first(count: usize) -> u64 {
    u64::MAX.unbounded_shr(64 - count as u32)
}

/// Whether an ordering of distinct numbers below 64 has an odd number of inversions.
#[inline(always)]
pub(crate) fn is_odd(order: impl IntoIterator<Item = u8>) -> bool {
    let mut seen = 0u64;
    let mut inversions = 0u64;
    for number in order {
        // Only the parity of all the set bits matters, so they can be folded with XOR.
        inversions ^= seen >> (number % 64);
        seen |= 1 << (number % 64);
    }
    inversions.count_ones() % 2 == 1
}

/// Writes the inverse of an ordering of `0..order.len()`.
#[inline(always)]
pub(crate) fn invert(order: &[u8], inverse: &mut [u8]) {
    for (from, &to) in order.iter().enumerate() {
        inverse[usize::from(to)] = from as u8;
    }
}

/// Where `byte` first is, or 0. Sixteen are tried without a branch: searches ask at every move.
#[inline(always)]
pub(crate) fn position_of<const N: usize>(bytes: &[u8; N], byte: u8) -> usize {
    const ONES: u128 = u128::MAX / 255;
    for (at, &sixteen) in bytes.as_chunks::<16>().0.iter().enumerate() {
        let differences = u128::from_le_bytes(sixteen) ^ (ONES * u128::from(byte));
        let zero_bytes = differences.wrapping_sub(ONES) & !differences & (ONES << 7);
        if zero_bytes != 0 {
            return 16 * at + (zero_bytes.trailing_zeros() / 8) as usize;
        }
    }
    0
}
