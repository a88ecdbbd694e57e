//! [`Simd`] in plain Rust, for any CPU. A browser's shuffles are used where there are any.
//!
//! What goes byte by byte is long beside a call, so it is not inlined.

use std::array;

use bytemuck::cast;

use super::{Lane, LanePair, RankWeights, Simd};

#[derive(Clone, Copy)]
pub(crate) struct Portable;

type Words = [u64; 4];

#[inline(always)]
fn zip(a: Words, b: Words, combine: impl Fn(u64, u64) -> u64) -> Words {
    array::from_fn(|at| combine(a[at], b[at]))
}

impl Simd for Portable {
    type Vector = Words;

    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[cfg(target_feature = "simd128")]
    #[inline(always)]
    fn pick(self, table: &Lane, picks: &Lane) -> Lane {
        cast(std::arch::wasm32::u8x16_swizzle(cast(*table), cast(*picks)))
    }

    #[cfg(not(target_feature = "simd128"))]
    #[inline(always)]
    fn pick(self, table: &Lane, picks: &Lane) -> Lane {
        array::from_fn(|at| table[usize::from(picks[at] & 15)])
    }

    #[inline(always)]
    fn ranks<const N: usize>(self, _: &[[Lane; 2]; N], _: &RankWeights) -> Option<[[u64; 2]; N]> {
        None
    }

    #[inline(always)]
    fn prefetch<T>(self, _: &[T], _: usize) {}

    #[inline(always)]
    fn load(self, pair: &LanePair) -> Words {
        cast(*pair)
    }

    #[inline(always)]
    fn join(self, low: &Lane, high: &Lane) -> Words {
        cast([*low, *high])
    }

    #[inline(always)]
    fn store(self, vector: Words) -> LanePair {
        cast(vector)
    }

    #[inline(always)]
    fn and(self, a: Words, b: Words) -> Words {
        zip(a, b, |a, b| a & b)
    }

    #[inline(always)]
    fn without(self, a: Words, b: Words) -> Words {
        zip(a, b, |a, b| a & !b)
    }

    #[inline(always)]
    fn or(self, a: Words, b: Words) -> Words {
        zip(a, b, |a, b| a | b)
    }

    #[inline(always)]
    fn xor(self, a: Words, b: Words) -> Words {
        zip(a, b, |a, b| a ^ b)
    }

    #[inline(always)]
    fn is_zero(self, vector: Words) -> bool {
        vector == [0; 4]
    }

    #[inline(always)]
    fn count(self, vector: Words) -> u32 {
        vector.iter().map(|word| word.count_ones()).sum()
    }

    #[cfg_attr(target_feature = "simd128", inline(always))]
    #[cfg_attr(not(target_feature = "simd128"), inline(never))]
    fn pick_in_lanes(self, table: Words, picks: Words) -> Words {
        let (table, picks): ([Lane; 2], [Lane; 2]) = (cast(table), cast(picks));
        self.join(&self.pick(&table[0], &picks[0]), &self.pick(&table[1], &picks[1]))
    }

    #[cfg(target_feature = "simd128")]
    #[inline(always)]
    fn translate(self, table: &[u8], lanes: usize, picks: Words) -> Words {
        use std::arch::wasm32::{u8x16_splat, u8x16_sub, u8x16_swizzle, v128, v128_or};

        let (mut picks, mut found): ([v128; 2], _) = (cast(picks), [u8x16_splat(0); 2]);
        for &lane in table.as_chunks::<16>().0.iter().take(lanes) {
            for (picks, found) in picks.iter_mut().zip(&mut found) {
                // A pick outside this lane gives zero.
                *found = v128_or(*found, u8x16_swizzle(cast(lane), *picks));
                *picks = u8x16_sub(*picks, u8x16_splat(16));
            }
        }
        cast(found)
    }

    #[cfg(not(target_feature = "simd128"))]
    #[inline(never)]
    fn translate(self, table: &[u8], _: usize, picks: Words) -> Words {
        cast(
            cast::<_, [u8; 32]>(picks)
                .map(|pick| table.get(usize::from(pick)).copied().unwrap_or(0)),
        )
    }

    #[inline(never)]
    fn lower_bits(self, a: Words, b: Words) -> u32 {
        let [a, b]: [[u8; 32]; 2] = cast([a, b]);
        a.iter().zip(&b).rev().fold(0, |bits, (a, b)| bits << 1 | u32::from(a < b))
    }

    #[inline(never)]
    fn test_bits(self, bytes: Words, masks: Words) -> u32 {
        let bytes: [u8; 32] = cast(self.and(bytes, masks));
        bytes.iter().rev().fold(0, |bits, &byte| bits << 1 | u32::from(byte != 0))
    }

    #[inline(always)]
    fn swap_bits<const DISTANCE: i32>(self, bits: Words, mask: Words) -> Words {
        zip(bits, mask, |bits, mask| {
            let differing = (bits ^ (bits >> DISTANCE)) & mask;
            bits ^ differing ^ (differing << DISTANCE)
        })
    }

    #[inline(never)]
    fn append_bit(self, numbers: Words, bytes: Words, masks: Words) -> Words {
        let (numbers, bits): ([u8; 32], [u8; 32]) = (cast(numbers), cast(self.and(bytes, masks)));
        cast::<[u8; 32], _>(array::from_fn(|at| numbers[at] << 1 | u8::from(bits[at] != 0)))
    }
}
