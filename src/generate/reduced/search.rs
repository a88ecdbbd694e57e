//! The block search on an index that is reduced by symmetry.
//!
//! A transition is a move and then a symmetry, so it still takes a block onto a block. Each block pulls
//! from its neighbours, so a class that is its own image needs no special case.

use rayon::prelude::*;

use crate::error::Error;
use crate::index::{ClassTransitions, SymCoordinate, reordered};
use crate::memory::Zeroed;
use crate::progress::{Control, Stage};
use crate::simd::{CACHE_LINE, Instructions, Simd, with_simd};

/// How many blocks ahead to fetch.
const LOOKAHEAD: usize = 4;
pub(super) const UNREACHED: u8 = u8::MAX;

/// The state of the search between two levels.
pub(super) struct ClassSearch<'a> {
    coordinate: &'a SymCoordinate,
    instructions: Instructions,
    transitions: ClassTransitions,
    /// A bit for each entry: whether it is within `depth` moves of the goal; and within one fewer.
    pub reached: Zeroed<u64>,
    pub reached_before: Zeroed<u64>,
    /// For each block, the least depth of its entries.
    pub least: Vec<u8>,
    pub depth: u8,
    /// The number of entries within `depth` moves.
    pub count: u64,
}

/// One level's work for one class.
struct Row<'a> {
    class: usize,
    transitions: &'a ClassTransitions,
    reached: &'a [u64],
    least: &'a [u8],
    depth: u8,
    is_last: bool,
}

impl<'a> ClassSearch<'a> {
    pub fn memory(coordinate: &SymCoordinate) -> u64 {
        coordinate.len() / 4 + 2 * coordinate.blocks()
    }

    pub fn new(coordinate: &'a SymCoordinate, instructions: Instructions) -> Result<Self, Error> {
        let mut reached = Zeroed::<u64>::new(coordinate.len() / 64)?;
        let mut least = vec![UNREACHED; coordinate.blocks() as usize];
        let goal = coordinate.goal_entry();
        reached[goal as usize / 64] = 1 << (goal % 64);
        least[(goal >> coordinate.block_bits) as usize] = 0;
        Ok(Self {
            coordinate,
            instructions,
            transitions: ClassTransitions::new(coordinate, instructions),
            reached,
            reached_before: Zeroed::new(coordinate.len() / 64)?,
            least,
            depth: 0,
            count: 1,
        })
    }

    /// Searches one more level.
    pub fn advance(&mut self, control: Control) -> Result<(), Error> {
        self.level(false, control)?;
        std::mem::swap(&mut self.reached, &mut self.reached_before);
        Ok(())
    }

    /// Searches a last level, and only adds its own entries to `reached_before`. The two sets then
    /// tell four depths apart, in no more memory than the search had.
    pub fn finish(&mut self, control: Control) -> Result<(), Error> {
        self.level(true, control)
    }

    fn level(&mut self, is_last: bool, control: Control) -> Result<(), Error> {
        self.depth += 1;
        let middles = self.coordinate.middles();
        let words = 1 << (self.coordinate.block_bits - 6);
        let meter = control.meter(Stage::Level(self.depth.into()), self.coordinate.len());
        let least = self.least.clone();
        let rows = (
            self.reached_before.par_chunks_mut(middles * words),
            self.least.par_chunks_mut(middles),
        );
        let found = rows.into_par_iter().enumerate().map_init(
            || vec![0; middles * words],
            |sums, (class, (out, own_least))| {
                let row = Row {
                    class,
                    transitions: &self.transitions,
                    reached: &self.reached,
                    least: &least,
                    depth: self.depth,
                    is_last,
                };
                let found = match words {
                    4 => with_simd!(self.instructions, |simd| row
                        .pull::<4>(simd, sums, out, own_least)),
                    8 => with_simd!(self.instructions, |simd| row
                        .pull::<8>(simd, sums, out, own_least)),
                    16 => with_simd!(self.instructions, |simd| row
                        .pull::<16>(simd, sums, out, own_least)),
                    _ => with_simd!(self.instructions, |simd| row
                        .pull::<32>(simd, sums, out, own_least)),
                };
                meter.advance(64 * out.len() as u64).map(|()| found)
            },
        );
        self.count += found.try_reduce(|| 0, |a, b| Ok(a + b))?;
        Ok(())
    }
}

impl Row<'_> {
    /// Writes the class's entries that are reached by now, and counts the new ones. `sums` is room
    /// to work in, which it leaves empty.
    #[inline(always)]
    fn pull<const WORDS: usize>(
        &self,
        simd: impl Simd,
        sums: &mut [u64],
        out: &mut [u64],
        own_least: &mut [u8],
    ) -> u64 {
        let sums = sums.as_chunks_mut::<WORDS>().0;
        let out = out.as_chunks_mut::<WORDS>().0;
        let blocks = self.reached.as_chunks::<WORDS>().0;
        let middles = own_least.len();
        for step in 0..self.transitions.moves {
            let (class, route) = self.transitions.of(self.class, step);
            let sources = &blocks[class * middles..][..middles];
            let least = &self.least[class * middles..][..middles];
            if least.iter().fold(UNREACHED, |all, &least| all.min(least)) == UNREACHED {
                continue;
            }
            for (at, transition) in route.iter().enumerate() {
                if least[usize::from(transition.middle)] == UNREACHED {
                    continue;
                }
                if let Some(later) = route.get(at + LOOKAHEAD) {
                    for word in (0..WORDS).step_by(CACHE_LINE / 8) {
                        simd.prefetch(
                            sources.as_flattened(),
                            usize::from(later.middle) * WORDS + word,
                        );
                    }
                }
                let swaps = &self.transitions.swaps[transition.swaps as usize];
                let bits = reordered(
                    simd,
                    &sources[usize::from(transition.middle)],
                    transition.shift.into(),
                    swaps,
                );
                for (sum, bits) in sums[at].iter_mut().zip(&bits) {
                    *sum |= bits;
                }
                own_least[at] = own_least[at].min(self.depth);
            }
        }
        let mut found = 0;
        for at in 0..middles {
            if own_least[at] == UNREACHED {
                continue;
            }
            let sum = std::mem::replace(&mut sums[at], [0; WORDS]);
            let old = &blocks[self.class * middles + at];
            for word in 0..WORDS {
                let new = sum[word] & !old[word];
                found += u64::from(new.count_ones());
                out[at][word] = new | if self.is_last { out[at][word] } else { old[word] };
            }
        }
        found
    }
}
