//! Reorders a block's bits as a transition does its entries.
//!
//! A block has a bit for each entry, and an entry's number within its block is its flips, read as
//! binary digits. A transition permutes the flips and inverts some. To move 2,048 bits one by one
//! would be slow, so the map is factored into steps that each move whole words or vectors:
//!
//! - To invert flips is an XOR of the entries' numbers. Its high bits choose a lane, its middle bits
//!   a byte within the lane, and its low three a bit within the byte.
//! - To exchange the top flip with another is to exchange half of the entries in the block's lower
//!   half with half of those in its upper half.

use crate::simd::{Lane, LanePair, Simd};

/// For each of a word's six flips, the entries that do not have it.
const WITHOUT_FLIP: [u64; 6] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0x0000_0000_ffff_ffff,
];
/// The entries of a word that have an odd number of flips.
const ODD: u64 = 0x6996_9669_9669_6996;

/// For each XOR of three bits, what becomes of a byte's low nibble and of its high one.
static NIBBLES: [[Lane; 2]; 8] = {
    let mut tables = [[[0; 16]; 2]; 8];
    let mut at = 0;
    while at < 8 * 16 * 8 {
        let (shift, nibble, bit) = (at / 128, at / 8 % 16, at % 8);
        tables[shift][bit / 4][nibble] |= (nibble as u8 >> (bit % 4) & 1) << (bit ^ shift);
        at += 1;
    }
    tables
};

/// Brings each entry of a block of `WORDS` words the bit of the entry that a transition takes it to.
#[inline(always)]
pub(crate) fn reordered<const WORDS: usize>(
    simd: impl Simd,
    source: &[u64; WORDS],
    shift: usize,
    swaps: &[u8],
) -> [u64; WORDS] {
    let mut block = shifted(simd, source, shift);
    let top = WORDS.ilog2() as u8 + 5;
    for &flip in swaps {
        match flip {
            0..6 => swap_within_words(&mut block, flip),
            _ if flip > top => swap_with_the_sum(&mut block),
            6 => swap_words::<WORDS, 1>(&mut block),
            7 => swap_words::<WORDS, 2>(&mut block),
            8 => swap_words::<WORDS, 4>(&mut block),
            _ => swap_words::<WORDS, 8>(&mut block),
        }
    }
    block
}

#[inline(always)]
fn shifted<const WORDS: usize>(
    simd: impl Simd,
    source: &[u64; WORDS],
    shift: usize,
) -> [u64; WORDS] {
    let lanes: &[Lane] = bytemuck::cast_slice(source);
    let lane = |at: usize| &lanes[(at ^ shift >> 7) % lanes.len()];
    let in_order: Lane = std::array::from_fn(|byte| byte as u8);
    let bytes = simd.xor(simd.join(&in_order, &in_order), simd.splat((shift >> 3) as u8 % 16));
    let [low, high] = &NIBBLES[shift % 8];
    let mut block = [0; WORDS];
    for (at, words) in block.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        let bits = simd.pick_in_lanes(simd.join(lane(2 * at), lane(2 * at + 1)), bytes);
        let of_low = simd.pick_in_lanes(simd.join(low, low), simd.and(bits, simd.splat(15)));
        let of_high = simd.pick_in_lanes(simd.join(high, high), simd.high_nibbles(bits));
        *words = bytemuck::cast::<LanePair, _>(simd.store(simd.or(of_low, of_high)));
    }
    block
}

#[inline(always)]
fn swap_within_words<const WORDS: usize>(block: &mut [u64; WORDS], flip: u8) {
    let distance = 1u32 << flip;
    let mask = WITHOUT_FLIP[usize::from(flip)];
    for low in 0..WORDS / 2 {
        let differing = (block[low] >> distance ^ block[low + WORDS / 2]) & mask;
        block[low] ^= differing << distance;
        block[low + WORDS / 2] ^= differing;
    }
}

/// For the flip that tells words `DISTANCE` apart.
#[inline(always)]
fn swap_words<const WORDS: usize, const DISTANCE: usize>(block: &mut [u64; WORDS]) {
    let before = *block;
    for (at, word) in block.iter_mut().enumerate() {
        let differ = (at & DISTANCE == 0) != (at < WORDS / 2);
        *word = before[if differ { (at ^ DISTANCE ^ (WORDS / 2)) % WORDS } else { at }];
    }
}

/// For the flip that has no bit of its own, since it is the sum of the others. The exchange changes
/// the top flip just where the two differ, which is where the flips below the top have an odd sum.
#[inline(always)]
fn swap_with_the_sum<const WORDS: usize>(block: &mut [u64; WORDS]) {
    for low in 0..WORDS / 2 {
        let odd = if low.count_ones() % 2 == 0 { ODD } else { !ODD };
        let differing = (block[low] ^ block[low + WORDS / 2]) & odd;
        block[low] ^= differing;
        block[low + WORDS / 2] ^= differing;
    }
}
