//! [`Simd`] in NEON, with two registers for a vector.
//!
//! Safety: no intrinsic here reads or writes through a pointer (a prefetch is only a hint), so their
//! one requirement is that the CPU has them. This module is compiled only for targets that all do.

#![allow(unsafe_code)]

use std::arch::aarch64::*;

use bytemuck::{Pod, cast};

use super::{CHOOSE_TWO, Lane, LanePair, RankWeights, Simd};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon;

type Vector = [uint8x16_t; 2];

macro_rules! neon {
    ($intrinsics:expr) => {{
        // SAFETY: NEON is part of this target, and these intrinsics touch no memory.
        unsafe { $intrinsics }
    }};
}

/// Does the same in both lanes.
macro_rules! in_lanes {
    (|$($operand:ident),*| $intrinsics:expr) => {
        [0, 1].map(|lane: usize| {
            $(let $operand = $operand[lane];)*
            neon!($intrinsics)
        })
    };
}

#[inline(always)]
fn register(bytes: impl Pod) -> uint8x16_t {
    cast(bytes)
}

#[inline(always)]
fn rank(places: Lane, weights: &RankWeights) -> u64 {
    let [a, b, c, d]: [u32; 4] = cast(neon!({
        let mut places = register(places);
        // With the higher place first, a pair's digits a and b stand for C(a, 2) + b.
        if let Some(pairs) = &weights.pairs {
            let other = vqtbl1q_u8(places, register(pairs.partner));
            places = vbslq_u8(
                register(pairs.is_first),
                vmaxq_u8(places, other),
                vminq_u8(places, other),
            );
        }
        let own = vqtbl1q_u8(places, register(weights.owners));
        let mut digits = vdupq_n_u8(0);
        for &rivals in &weights.rivals {
            digits = vsubq_u8(digits, vcgtq_u8(own, vqtbl1q_u8(places, register(rivals))));
        }
        if let Some(pairs) = &weights.pairs {
            digits = vbslq_u8(
                register(pairs.counts_for_first),
                vqtbl1q_u8(register(CHOOSE_TWO), digits),
                digits,
            );
        }
        let of_digits = register(weights.of_digits);
        let of_twos = cast(weights.of_twos);
        let twos = vpaddq_u16(
            vmull_u8(vget_low_u8(digits), vget_low_u8(of_digits)),
            vmull_high_u8(digits, of_digits),
        );
        vpaddq_u32(
            vmull_u16(vget_low_u16(twos), vget_low_u16(of_twos)),
            vmull_high_u16(twos, of_twos),
        )
    }));
    let eight = |high: u32, weight: u64, low: u32| u64::from(high) * weight + u64::from(low);
    eight(a, weights.of_fours[0], b) * weights.of_eights + eight(c, weights.of_fours[1], d)
}

impl Simd for Neon {
    type Vector = Vector;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn pick(self, table: &Lane, picks: &Lane) -> Lane {
        cast(neon!(vqtbl1q_u8(register(*table), register(*picks))))
    }

    #[inline(always)]
    fn ranks<const N: usize>(
        self,
        places: &[[Lane; 2]; N],
        weights: &RankWeights,
    ) -> Option<[[u64; 2]; N]> {
        Some(places.map(|pair| pair.map(|places| rank(places, weights))))
    }

    #[inline(always)]
    fn prefetch<T>(self, items: &[T], at: usize) {
        let start: *const u8 = items.as_ptr().wrapping_add(at).cast();
        for offset in (0..size_of::<T>()).step_by(super::CACHE_LINE) {
            neon!(
                std::arch::asm!("prfm pldl1keep, [{}]", in(reg) start.wrapping_add(offset), options(nostack, readonly, preserves_flags))
            );
        }
    }

    #[inline(always)]
    fn load(self, pair: &LanePair) -> Vector {
        cast(*pair)
    }

    #[inline(always)]
    fn join(self, low: &Lane, high: &Lane) -> Vector {
        [register(*low), register(*high)]
    }

    #[inline(always)]
    fn store(self, vector: Vector) -> LanePair {
        cast(vector)
    }

    #[inline(always)]
    fn and(self, a: Vector, b: Vector) -> Vector {
        in_lanes!(|a, b| vandq_u8(a, b))
    }

    #[inline(always)]
    fn without(self, a: Vector, b: Vector) -> Vector {
        in_lanes!(|a, b| vbicq_u8(a, b))
    }

    #[inline(always)]
    fn or(self, a: Vector, b: Vector) -> Vector {
        in_lanes!(|a, b| vorrq_u8(a, b))
    }

    #[inline(always)]
    fn xor(self, a: Vector, b: Vector) -> Vector {
        in_lanes!(|a, b| veorq_u8(a, b))
    }

    #[inline(always)]
    fn is_zero(self, [low, high]: Vector) -> bool {
        neon!(vmaxvq_u8(vorrq_u8(low, high))) == 0
    }

    #[inline(always)]
    fn count(self, [low, high]: Vector) -> u32 {
        neon!(vaddlvq_u8(vaddq_u8(vcntq_u8(low), vcntq_u8(high)))).into()
    }

    #[inline(always)]
    fn pick_in_lanes(self, table: Vector, picks: Vector) -> Vector {
        in_lanes!(|table, picks| vqtbl1q_u8(table, picks))
    }

    #[inline(always)]
    fn translate(self, table: &[u8], lanes: usize, mut picks: Vector) -> Vector {
        let mut found = picks;
        for &pair in table.as_chunks::<32>().0.iter().take(lanes.div_ceil(2)) {
            // A pick outside this pair of lanes leaves its byte as it is.
            found = in_lanes!(|found, picks| vqtbx2q_u8(found, cast(pair), picks));
            picks = in_lanes!(|picks| vsubq_u8(picks, vdupq_n_u8(32)));
        }
        found
    }

    #[inline(always)]
    fn lower_bits(self, a: Vector, b: Vector) -> u32 {
        let lower = in_lanes!(|a, b| vcltq_u8(a, b));
        self.test_bits(lower, lower)
    }

    #[inline(always)]
    fn test_bits(self, bytes: Vector, masks: Vector) -> u32 {
        let worths = register([[1u8, 2, 4, 8, 16, 32, 64, 128]; 2]);
        let [low, high] = in_lanes!(|bytes, masks| vandq_u8(vtstq_u8(bytes, masks), worths));
        let sums: [u32; 4] = cast(neon!({
            let pairs = vpaddq_u8(low, high);
            let fours = vpaddq_u8(pairs, pairs);
            vpaddq_u8(fours, fours)
        }));
        sums[0]
    }

    #[inline(always)]
    fn swap_bits<const DISTANCE: i32>(self, bits: Vector, mask: Vector) -> Vector {
        let differing =
            in_lanes!(|bits, mask| vandq_u8(veorq_u8(bits, vshrq_n_u8::<DISTANCE>(bits)), mask));
        in_lanes!(|bits, differing| veorq_u8(
            veorq_u8(bits, differing),
            vshlq_n_u8::<DISTANCE>(differing)
        ))
    }

    #[inline(always)]
    fn append_bit(self, numbers: Vector, bytes: Vector, masks: Vector) -> Vector {
        in_lanes!(|numbers, bytes, masks| vsubq_u8(
            vaddq_u8(numbers, numbers),
            vtstq_u8(bytes, masks)
        ))
    }
}
