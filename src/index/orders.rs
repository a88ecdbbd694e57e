//! Numbers the orders of a few pieces, where they need no graph of their own.

use crate::simd::Lane;

/// The Lehmer rank of an order of `0..pieces`, which are at most eight.
#[inline(always)]
pub(crate) fn rank(order: impl Iterator<Item = u8>, pieces: usize) -> u16 {
    // Four bits for each piece count the lower ones that have not come yet.
    let mut rank = 0u32;
    let mut lower = 0x7654_3210u32;
    for (piece, radix) in order.zip((1..=pieces as u32).rev()) {
        rank = rank * radix + (lower >> (4 * piece) & 7);
        lower = lower.wrapping_sub(0x1111_1110 << (4 * piece));
    }
    rank as u16
}

/// The order that has this rank, and then zeros.
pub(crate) fn unrank(mut rank: usize, pieces: usize) -> Lane {
    let mut order = Lane::default();
    for place in (0..pieces).rev() {
        let piece = (rank % (pieces - place)) as u8;
        rank /= pieces - place;
        order[place + 1..pieces].iter_mut().for_each(|later| *later += u8::from(*later >= piece));
        order[place] = piece;
    }
    order
}
