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
pub(super) struct Ledger {
    set_bytes: usize,
    pub every_block: u64,
}

impl Ledger {
    pub fn new(group_blocks: usize) -> Self {
        Self { set_bytes: group_blocks.div_ceil(8), every_block: bits::first(group_blocks) }
    }

    #[inline(always)]
    pub fn group_bytes(self) -> usize {
        2 * self.set_bytes
    }

    /// With room past the end, so that any set can be read as a whole word.
    pub fn blank(self, groups: usize) -> Vec<u8> {
        vec![0; groups * self.group_bytes() + size_of::<u64>()]
    }

    #[inline(always)]
    pub fn grown(self, all: &[u8], group: usize) -> u64 {
        self.set_at(all, group * self.group_bytes())
    }

    #[inline(always)]
    pub fn unfinished(self, all: &[u8], group: usize) -> u64 {
        self.every_block ^ self.set_at(all, group * self.group_bytes() + self.set_bytes)
    }

    #[inline(always)]
    fn set_at(self, all: &[u8], start: usize) -> u64 {
        u64::from_le(bytemuck::pod_read_unaligned(&all[start..start + size_of::<u64>()]))
            & self.every_block
    }

    /// Writes a group's marks to its own bytes.
    #[inline(always)]
    pub fn write(self, Marks { mut grown, mut full }: Marks, own: &mut [u8]) {
        for byte in 0..self.set_bytes {
            (own[byte], own[self.set_bytes + byte]) = (grown as u8, full as u8);
            (grown, full) = (grown >> 8, full >> 8);
        }
    }
}
