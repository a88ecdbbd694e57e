//! The vector operations that the hot loops need, in AVX2, in NEON and in portable Rust.
//!
//! A hot loop is written once, generic over [`Simd`], and entered through [`with_simd`]. Everything
//! it calls must be `#[inline(always)]`, or it is compiled without the CPU's features.

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
pub(crate) mod neon;
pub(crate) mod portable;

use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};

/// Half a vector: a board, or 120 boards' bits. Byte shuffles stay within a lane.
pub(crate) type Lane = [u8; LANE];
pub(crate) const LANE: usize = 16;

pub(crate) const CACHE_LINE: usize = 64;
#[cfg(not(target_family = "wasm"))]
const CHOOSE_TWO: Lane = [0, 0, 1, 3, 6, 10, 15, 21, 28, 36, 45, 55, 66, 78, 91, 105];

/// A new name for each of up to 255 things.
pub(crate) type Renaming = [u8; 256];

/// A vector's worth of memory.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct LanePair(pub [Lane; 2]);

/// The constants that turn a board into its rank. The index makes them.
///
/// A slot's Lehmer digit is the number of later slots with a lower place. Each byte of a lane counts
/// for one slot, a comparison a round; early slots have several bytes, so that rounds are few.
#[cfg_attr(target_family = "wasm", allow(dead_code))]
#[derive(Clone, Debug)]
pub(crate) struct RankWeights {
    /// The slot that each byte counts for.
    pub owners: Lane,
    /// For each round, the slot that each byte compares its owner with.
    pub rivals: Vec<Lane>,
    /// Set if some digit stands for two interchangeable tiles.
    pub pairs: Option<Pairs>,
    /// The radix of each odd digit, before a 1. Each later array combines the sums of the last.
    pub of_digits: [u8; 16],
    pub of_twos: [u16; 8],
    pub of_fours: [u64; 2],
    pub of_eights: u64,
}

#[cfg_attr(target_family = "wasm", allow(dead_code))]
#[derive(Clone, Debug)]
pub(crate) struct Pairs {
    /// For each slot, the other of its pair, or itself.
    pub partner: Lane,
    /// All ones in the first slot of each pair.
    pub is_first: Lane,
    /// All ones in each byte that counts for such a slot.
    pub counts_for_first: Lane,
}

/// A set of vector instructions. Holding a value proves that the CPU has them.
pub(crate) trait Simd: Copy + Send + Sync {
    /// Two lanes in a register.
    type Vector: Copy;

    /// Calls `work` from a function compiled for these instructions.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// `table[picks[i]]` for each `i`. Every pick is below 16.
    fn pick(self, table: &Lane, picks: &Lane) -> Lane;
    /// The ranks of `N` pairs of boards, or `None` if scalar code would find them sooner.
    fn ranks<const N: usize>(
        self,
        places: &[[Lane; 2]; N],
        weights: &RankWeights,
    ) -> Option<[[u64; 2]; N]>;
    /// Hints that `items[at]` will soon be used. It does no harm if there is no such item.
    fn prefetch<T>(self, items: &[T], at: usize);

    fn load(self, pair: &LanePair) -> Self::Vector;
    fn join(self, low: &Lane, high: &Lane) -> Self::Vector;
    fn store(self, vector: Self::Vector) -> LanePair;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `a & !b`
    fn without(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn is_zero(self, vector: Self::Vector) -> bool;
    /// The number of set bits.
    fn count(self, vector: Self::Vector) -> u32;
    /// [`pick`](Self::pick) in each lane.
    fn pick_in_lanes(self, table: Self::Vector, picks: Self::Vector) -> Self::Vector;
    /// `table[picks[i]]` for each `i`. A pick past the table's first `lanes` lanes gives anything.
    fn translate(self, table: &[u8], lanes: usize, picks: Self::Vector) -> Self::Vector;
    /// A bit for each byte, lowest first: whether `a`'s is below `b`'s. A byte above 127 gives either.
    fn lower_bits(self, a: Self::Vector, b: Self::Vector) -> u32;
    /// A bit for each byte, lowest first: whether it has the one bit that is set in its mask.
    fn test_bits(self, bytes: Self::Vector, masks: Self::Vector) -> u32;
    /// Exchanges each bit that `mask` marks with the bit `DISTANCE` above it, in the same byte.
    fn swap_bits<const DISTANCE: i32>(self, bits: Self::Vector, mask: Self::Vector)
    -> Self::Vector;
    /// Doubles each byte of `numbers`, and adds 1 where `bytes` has the one bit set in `masks`.
    fn append_bit(
        self,
        numbers: Self::Vector,
        bytes: Self::Vector,
        masks: Self::Vector,
    ) -> Self::Vector;

    /// [`enter`](Self::enter) as a real call. Long work then has one copy, and not one in each
    /// caller for the compiler to optimise again. `work` must be `#[inline(always)]`.
    #[inline(never)]
    fn apart<R>(self, work: impl FnOnce() -> R) -> R {
        self.enter(work)
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Self::Vector {
        self.load(&LanePair([[byte; LANE]; 2]))
    }

    /// The high four bits of each byte.
    #[inline(always)]
    fn high_nibbles(self, bytes: Self::Vector) -> Self::Vector {
        let words: [u64; 4] = bytemuck::cast(self.store(bytes));
        self.and(self.load(&bytemuck::cast(words.map(|word| word >> 4))), self.splat(15))
    }

    /// The bits of `value` that `mask` marks, with the gaps between them closed.
    #[inline(always)]
    fn extract(self, value: u32, mask: u32) -> u32 {
        let marked = crate::bits::bits_of(mask.into()).enumerate();
        marked.fold(0, |bits, (to, from)| bits | (value >> from & 1) << to)
    }

    /// Moves each bit to twice its place.
    #[inline(always)]
    fn spread(self, bits: u64) -> u128 {
        [32, 16, 8, 4, 2, 1].into_iter().fold(bits.into(), |bits, distance| {
            (bits | bits << distance) & (u128::MAX / ((1 << distance) + 1))
        })
    }

    /// The set of the first eight bytes, which are below 32.
    #[inline(always)]
    fn set_of_eight(self, bytes: Self::Vector) -> u32 {
        self.store(bytes).0[0][..8].iter().fold(0, |set, &member| set | 1 << (member % 32))
    }

    /// Renames the first `count` bytes, which are all below `16 * lanes`. The rest are lost.
    #[inline(always)]
    fn rename(self, table: &Renaming, lanes: usize, bytes: &[u8; 64], count: usize) -> [u8; 64] {
        let [low, high]: [LanePair; 2] = bytemuck::cast(*bytes);
        let low = self.store(self.translate(table, lanes, self.load(&low)));
        if count <= 2 * LANE {
            return bytemuck::cast([low, high]);
        }
        bytemuck::cast([low, self.store(self.translate(table, lanes, self.load(&high)))])
    }
}

/// The renaming that starts with these names, and changes no other.
pub(crate) fn renaming(names: impl IntoIterator<Item = u8>) -> Renaming {
    let mut table = std::array::from_fn(|name| name as u8);
    table.iter_mut().zip(names).for_each(|(entry, name)| *entry = name);
    table
}

/// The instructions chosen at run time.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Instructions {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon,
}

impl Instructions {
    /// The fastest that this CPU has, unless `PERMTABLE_SIMD=portable` is set.
    #[inline]
    pub fn best() -> Self {
        static BEST: OnceLock<Instructions> = OnceLock::new();
        *BEST.get_or_init(|| {
            if std::env::var_os("PERMTABLE_SIMD").is_some_and(|choice| choice == "portable") {
                return Self::Portable;
            }
            #[cfg(target_arch = "x86_64")]
            if let Some(avx2) = avx2::Avx2::detect() {
                return Self::Avx2(avx2);
            }
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            if std::arch::is_aarch64_feature_detected!("neon") {
                return Self::Neon;
            }
            Self::Portable
        })
    }
}

/// Compiles `$body` once for each set of instructions, and runs the chosen one.
macro_rules! with_simd {
    ($instructions:expr, |$simd:ident| $body:expr) => {
        match $instructions {
            $crate::simd::Instructions::Portable => {
                let $simd = $crate::simd::portable::Portable;
                $crate::simd::Simd::enter($simd, || $body)
            }
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            $crate::simd::Instructions::Neon => {
                let $simd = $crate::simd::neon::Neon;
                $crate::simd::Simd::enter($simd, || $body)
            }
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Instructions::Avx2($simd) => $crate::simd::Simd::enter(
                $simd,
                #[inline(always)]
                || $body,
            ),
        }
    };
}
pub(crate) use with_simd;

#[cfg(test)]
mod tests;
