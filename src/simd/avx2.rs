//! [`Simd`] in AVX2.
//!
//! Safety: no intrinsic here reads or writes through a pointer (a prefetch is only a hint), so their
//! one requirement is that the CPU has them. An [`Avx2`] is made only by [`Avx2::detect`], which checks that.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::{Pod, cast};

use super::{CACHE_LINE, CHOOSE_TWO, Lane, LanePair, Pairs, RankWeights, Simd};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

/// Runs intrinsics, given the proof that the CPU has them.
macro_rules! avx2 {
    ($proof:expr, $intrinsics:expr) => {{
        let Avx2(()) = $proof;
        // SAFETY: an `Avx2` exists, so `detect` found every feature used in this module.
        unsafe { $intrinsics }
    }};
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn enter<R>(work: impl FnOnce() -> R) -> R {
    work()
}

impl Avx2 {
    #[inline(always)]
    fn in_both_lanes(self, lane: impl Pod) -> __m256i {
        avx2!(self, _mm256_broadcastsi128_si256(cast(lane)))
    }

    #[inline(always)]
    fn lehmer_digits<const N: usize>(
        self,
        places: [__m256i; N],
        weights: &RankWeights,
    ) -> [__m256i; N] {
        let mut own = places;
        let owners = self.in_both_lanes(weights.owners);
        for own in &mut own {
            *own = self.pick_in_lanes(*own, owners);
        }
        let mut digits = [self.in_both_lanes(0u128); N];
        for &rivals in &weights.rivals {
            for v in 0..N {
                let rival = self.pick_in_lanes(places[v], self.in_both_lanes(rivals));
                digits[v] =
                    avx2!(self, _mm256_sub_epi8(digits[v], _mm256_cmpgt_epi8(own[v], rival)));
            }
        }
        digits
    }

    /// With the higher place first, a pair's digits a and b stand for C(a, 2) + b.
    #[inline(always)]
    fn digits_with_pairs<const N: usize>(
        self,
        mut places: [__m256i; N],
        weights: &RankWeights,
        pairs: &Pairs,
    ) -> [__m256i; N] {
        let partner = self.in_both_lanes(pairs.partner);
        let is_first = self.in_both_lanes(pairs.is_first);
        for own in &mut places {
            let other = self.pick_in_lanes(*own, partner);
            *own = avx2!(
                self,
                _mm256_blendv_epi8(
                    _mm256_min_epu8(*own, other),
                    _mm256_max_epu8(*own, other),
                    is_first
                )
            );
        }
        let mut digits = self.lehmer_digits(places, weights);
        let is_first = self.in_both_lanes(pairs.counts_for_first);
        for digits in &mut digits {
            let chosen = self.pick_in_lanes(self.in_both_lanes(CHOOSE_TWO), *digits);
            *digits = avx2!(self, _mm256_blendv_epi8(*digits, chosen, is_first));
        }
        digits
    }

    /// Each lane's digits as one mixed-radix number, by adding neighbours four times over.
    #[inline(always)]
    fn weigh(self, digits: __m256i, weights: &RankWeights) -> [u64; 2] {
        let [low, _, high, _]: [u64; 4] = cast(avx2!(self, {
            let twos = _mm256_maddubs_epi16(digits, self.in_both_lanes(weights.of_digits));
            let fours = _mm256_madd_epi16(twos, self.in_both_lanes(weights.of_twos));
            let eights = _mm256_add_epi64(
                _mm256_mul_epu32(fours, self.in_both_lanes(weights.of_fours)),
                _mm256_srli_epi64::<32>(fours),
            );
            _mm256_add_epi64(
                _mm256_mul_epu32(eights, self.in_both_lanes([weights.of_eights; 2])),
                _mm256_bsrli_epi128::<8>(eights),
            )
        }));
        [low, high]
    }
}

impl Simd for Avx2 {
    type Vector = __m256i;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        avx2!(self, enter(work))
    }

    #[inline(always)]
    fn pick(self, table: &Lane, picks: &Lane) -> Lane {
        cast(avx2!(self, _mm_shuffle_epi8(cast(*table), cast(*picks))))
    }

    #[inline(always)]
    fn ranks<const N: usize>(
        self,
        places: &[[Lane; 2]; N],
        weights: &RankWeights,
    ) -> Option<[[u64; 2]; N]> {
        let places: [__m256i; N] = cast(*places);
        let digits = match &weights.pairs {
            None => self.lehmer_digits(places, weights),
            Some(pairs) => self.digits_with_pairs(places, weights, pairs),
        };
        let mut ranks = [[0; 2]; N];
        for v in 0..N {
            ranks[v] = self.weigh(digits[v], weights);
        }
        Some(ranks)
    }

    #[inline(always)]
    fn prefetch<T>(self, items: &[T], at: usize) {
        let start: *const i8 = items.as_ptr().wrapping_add(at).cast();
        for offset in (0..size_of::<T>()).step_by(CACHE_LINE) {
            avx2!(self, _mm_prefetch::<_MM_HINT_T0>(start.wrapping_add(offset)));
        }
    }

    #[inline(always)]
    fn load(self, pair: &LanePair) -> __m256i {
        cast(*pair)
    }

    #[inline(always)]
    fn join(self, low: &Lane, high: &Lane) -> __m256i {
        avx2!(self, _mm256_set_m128i(cast(*high), cast(*low)))
    }

    #[inline(always)]
    fn store(self, vector: __m256i) -> LanePair {
        cast(vector)
    }

    #[inline(always)]
    fn and(self, a: __m256i, b: __m256i) -> __m256i {
        avx2!(self, _mm256_and_si256(a, b))
    }

    #[inline(always)]
    fn without(self, a: __m256i, b: __m256i) -> __m256i {
        avx2!(self, _mm256_andnot_si256(b, a))
    }

    #[inline(always)]
    fn or(self, a: __m256i, b: __m256i) -> __m256i {
        avx2!(self, _mm256_or_si256(a, b))
    }

    #[inline(always)]
    fn xor(self, a: __m256i, b: __m256i) -> __m256i {
        avx2!(self, _mm256_xor_si256(a, b))
    }

    #[inline(always)]
    fn is_zero(self, vector: __m256i) -> bool {
        avx2!(self, _mm256_testz_si256(vector, vector)) == 1
    }

    #[inline(always)]
    fn count(self, vector: __m256i) -> u32 {
        let [a, b, c, d]: [u64; 4] = cast(vector);
        a.count_ones() + b.count_ones() + c.count_ones() + d.count_ones()
    }

    #[inline(always)]
    fn pick_in_lanes(self, table: __m256i, picks: __m256i) -> __m256i {
        avx2!(self, _mm256_shuffle_epi8(table, picks))
    }

    #[inline(always)]
    fn translate(self, table: &[u8], lanes: usize, mut picks: __m256i) -> __m256i {
        if lanes == 1 {
            return self.pick_in_lanes(self.in_both_lanes(table.as_chunks::<16>().0[0]), picks);
        }
        if lanes <= 8 {
            // A pick below a lane is negative there, and gives zero. So each pick gathers the
            // differences between the lanes up to its own, which add up to that lane's byte.
            let (mut found, mut last) = (self.splat(0), self.splat(0));
            for &lane in table.as_chunks::<16>().0.iter().take(lanes) {
                let lane = self.in_both_lanes(lane);
                found = self.xor(found, self.pick_in_lanes(self.xor(lane, last), picks));
                (last, picks) = (lane, avx2!(self, _mm256_sub_epi8(picks, self.splat(16))));
            }
            return found;
        }
        avx2!(self, {
            let mut found = _mm256_setzero_si256();
            for &lane in table.as_chunks::<16>().0.iter().take(lanes) {
                // A pick outside this lane gains its top bit, and so gives zero.
                let here = _mm256_adds_epu8(picks, _mm256_set1_epi8(0x70));
                found = self.or(found, self.pick_in_lanes(self.in_both_lanes(lane), here));
                picks = _mm256_sub_epi8(picks, _mm256_set1_epi8(16));
            }
            found
        })
    }

    #[inline(always)]
    fn high_nibbles(self, bytes: __m256i) -> __m256i {
        self.and(avx2!(self, _mm256_srli_epi64::<4>(bytes)), self.splat(15))
    }

    #[inline(always)]
    fn extract(self, value: u32, mask: u32) -> u32 {
        avx2!(self, _pext_u32(value, mask))
    }

    #[inline(always)]
    fn spread(self, bits: u64) -> u128 {
        const EVEN: u64 = u64::MAX / 3;
        avx2!(
            self,
            u128::from(_pdep_u64(bits, EVEN)) | u128::from(_pdep_u64(bits >> 32, EVEN)) << 64
        )
    }

    #[inline(always)]
    fn lower_bits(self, a: __m256i, b: __m256i) -> u32 {
        avx2!(self, _mm256_movemask_epi8(_mm256_cmpgt_epi8(b, a))) as u32
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> __m256i {
        avx2!(self, _mm256_set1_epi8(byte as i8))
    }

    #[inline(always)]
    fn set_of_eight(self, bytes: __m256i) -> u32 {
        avx2!(self, {
            let members = _mm256_cvtepu8_epi32(_mm256_castsi256_si128(bytes));
            let [low, high]: [__m128i; 2] = cast(_mm256_sllv_epi32(_mm256_set1_epi32(1), members));
            let four = _mm_or_si128(low, high);
            let two = _mm_cvtsi128_si64(_mm_or_si128(four, _mm_unpackhi_epi64(four, four)));
            (two | two >> 32) as u32
        })
    }

    #[inline(always)]
    fn test_bits(self, bytes: __m256i, masks: __m256i) -> u32 {
        avx2!(self, _mm256_movemask_epi8(_mm256_cmpeq_epi8(self.and(bytes, masks), masks))) as u32
    }

    #[inline(always)]
    fn swap_bits<const DISTANCE: i32>(self, bits: __m256i, mask: __m256i) -> __m256i {
        let above = avx2!(self, _mm256_srli_epi64::<DISTANCE>(bits));
        let differing = self.and(self.xor(bits, above), mask);
        self.xor(self.xor(bits, differing), avx2!(self, _mm256_slli_epi64::<DISTANCE>(differing)))
    }

    #[inline(always)]
    fn append_bit(self, numbers: __m256i, bytes: __m256i, masks: __m256i) -> __m256i {
        avx2!(self, {
            let minus_one_if_set = _mm256_cmpeq_epi8(_mm256_and_si256(bytes, masks), masks);
            _mm256_sub_epi8(_mm256_add_epi8(numbers, numbers), minus_one_if_set)
        })
    }
}
