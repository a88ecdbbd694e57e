//! [`Simd`] in AVX2.
//!
//! Safety: the intrinsics here work on values, never through pointers, so their one requirement is
//! that the CPU has them. An [`Avx2`] is made only by [`Avx2::detect`], which checks that.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Lane, LanePair, RankWeights, Simd};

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

/// A 16-bit set for each place: the low byte in one lane, the high byte in the other.
const fn sets(of_lower_places: bool) -> [Lane; 2] {
    let mut lanes = [[0; 16]; 2];
    let mut place = 0;
    while place < 16 {
        let set = (1u16 << place) - of_lower_places as u16;
        [lanes[0][place], lanes[1][place]] = set.to_le_bytes();
        place += 1;
    }
    lanes
}
const ITSELF: [Lane; 2] = sets(false);
const LOWER: [Lane; 2] = sets(true);
const BITS_SET: [Lane; 2] = [[0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]; 2];
const CHOOSE_TWO: Lane = [0, 0, 1, 3, 6, 10, 15, 21, 28, 36, 45, 55, 66, 78, 91, 105];

impl Avx2 {
    /// For each slot, how many later slots have a lower place.
    #[inline(always)]
    fn lehmer_digits(self, places: __m128i) -> __m128i {
        avx2!(self, {
            let places = _mm256_broadcastsi128_si256(places);
            let mut later = _mm256_shuffle_epi8(cast(ITSELF), places);
            later = _mm256_or_si256(later, _mm256_bsrli_epi128::<1>(later));
            later = _mm256_or_si256(later, _mm256_bsrli_epi128::<2>(later));
            later = _mm256_or_si256(later, _mm256_bsrli_epi128::<4>(later));
            later = _mm256_or_si256(later, _mm256_bsrli_epi128::<8>(later));
            let counted = _mm256_and_si256(later, _mm256_shuffle_epi8(cast(LOWER), places));

            let nibble = _mm256_set1_epi8(15);
            let low = _mm256_and_si256(counted, nibble);
            let high = _mm256_and_si256(_mm256_srli_epi16::<4>(counted), nibble);
            let counts = _mm256_add_epi8(
                _mm256_shuffle_epi8(cast(BITS_SET), low),
                _mm256_shuffle_epi8(cast(BITS_SET), high),
            );
            _mm_add_epi8(_mm256_castsi256_si128(counts), _mm256_extracti128_si256::<1>(counts))
        })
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
    fn rank(self, places: &Lane, weights: &RankWeights) -> Option<u64> {
        let places: __m128i = cast(*places);
        let [high, low]: [u64; 2] = cast(avx2!(self, {
            let digits = match &weights.pairs {
                None => self.lehmer_digits(places),
                // With the higher place first, a pair's digits a and b stand for C(a, 2) + b.
                Some(pairs) => {
                    let partners = _mm_shuffle_epi8(places, cast(pairs.partner));
                    let (lower, higher) =
                        (_mm_min_epu8(places, partners), _mm_max_epu8(places, partners));
                    let is_first = cast(pairs.is_first);
                    let digits = self.lehmer_digits(_mm_blendv_epi8(lower, higher, is_first));
                    _mm_blendv_epi8(digits, _mm_shuffle_epi8(cast(CHOOSE_TWO), digits), is_first)
                }
            };
            let twos = _mm_maddubs_epi16(digits, cast(weights.of_digits));
            let fours = _mm_madd_epi16(twos, cast(weights.of_twos));
            _mm_add_epi64(_mm_mul_epu32(fours, cast(weights.of_fours)), _mm_srli_epi64::<32>(fours))
        }));
        Some(high * weights.of_eights + low)
    }

    #[inline(always)]
    fn prefetch<T>(self, item: &T) {
        avx2!(self, _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast()));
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
