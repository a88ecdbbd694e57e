//! What the block search knows of each block without reading it.

use crate::bits;

/// A bit for each block of a group.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    /// Gained boards in the last level: the only blocks that have anything new to give.
    pub grown: u64,
    /// Every board is visited.
    pub full: u64,
}

/// How the groups' marks lie in bytes. They are read at random, so they take no more than they must.
#[derive(Clone, Copy)]
pub(super) struct MarkLayout {
    /// One, or whole bytes.
    set_bits: usize,
    pub every_block: u64,
}

impl MarkLayout {
    #[inline(always)]
    pub fn new(group_blocks: usize) -> Self {
        let set_bits = if group_blocks == 1 { 1 } else { group_blocks.next_multiple_of(8) };
        Self { set_bits, every_block: bits::first(group_blocks) }
    }

    /// At least this many groups, whose marks share no byte with those of the next.
    pub fn in_whole_bytes(self, groups: usize) -> usize {
        groups.next_multiple_of(4usize.div_ceil(self.set_bits))
    }

    pub fn bytes_for(self, groups: usize) -> usize {
        groups.saturating_mul(2 * self.set_bits).div_ceil(8)
    }

    /// With room past the end, so that any set can be read as a whole word.
    pub fn blank(self, groups: usize) -> Vec<u8> {
        vec![0; self.bytes_for(groups) + size_of::<u64>()]
    }

    #[inline(always)]
    pub fn grown(self, all: &[u8], group: usize) -> u64 {
        self.set(all, 2 * group)
    }

    #[inline(always)]
    pub fn unfinished(self, all: &[u8], group: usize) -> u64 {
        self.every_block ^ self.set(all, 2 * group + 1)
    }

    /// Marks every block of the first `groups` as grown, or none.
    pub fn set_all_grown(self, all: &mut [u8], groups: usize, have_grown: bool) {
        let grown = if have_grown { self.every_block } else { 0 };
        for group in 0..groups {
            self.write(all, group, Marks { grown, full: self.set(all, 2 * group + 1) });
        }
    }

    #[inline(always)]
    fn set(self, all: &[u8], number: usize) -> u64 {
        let (byte, shift) = (number * self.set_bits / 8, number * self.set_bits % 8);
        let word = bytemuck::pod_read_unaligned(&all[byte..byte + size_of::<u64>()]);
        u64::from_le(word) >> shift & self.every_block
    }

    #[inline(always)]
    pub fn write(self, all: &mut [u8], group: usize, Marks { grown, full }: Marks) {
        let first = group * self.set_bits / 4;
        let set_bytes = self.set_bits / 8;
        if set_bytes == 0 {
            let shift = 2 * group % 8;
            all[first] = all[first] & !(0b11 << shift) | ((grown | full << 1) as u8) << shift;
        }
        for byte in 0..set_bytes {
            all[first + byte] = (grown >> (8 * byte)) as u8;
            all[first + set_bytes + byte] = (full >> (8 * byte)) as u8;
        }
    }
}
