//! An array of blocks in a file. Empty blocks and full ones take only two bits each, so the first
//! and the last levels of a search are small.
//!
//! There are two records: those bits, and then all other blocks.

use std::io;

use bytemuck::{Pod, Zeroable, bytes_of};

use crate::bits::{self, bits_of};
use crate::generate::records::{Reader, Writer};

/// A bit for each of 64 blocks.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Kinds {
    mixed: u64,
    full: u64,
}

/// The most that so many blocks take in a file.
pub(super) fn stored_bytes(blocks: u64, block_bytes: u64) -> u64 {
    blocks
        .saturating_mul(block_bytes)
        .saturating_add(blocks.div_ceil(64) * size_of::<Kinds>() as u64)
}

fn are_equal<Block: Pod>(a: &Block, b: &Block) -> bool {
    // Word by word, since the first word nearly always tells.
    bytes_of(a).as_chunks::<8>().0.iter().eq(bytes_of(b).as_chunks::<8>().0)
}

/// Writes the blocks, and leaves them out of order.
pub(super) fn write<Block: Pod>(
    file: &mut Writer,
    blocks: &mut [Block],
    full: &Block,
) -> io::Result<()> {
    let mut kinds = vec![Kinds::zeroed(); blocks.len().div_ceil(64)];
    let mut mixed = 0;
    for at in 0..blocks.len() {
        if are_equal(&blocks[at], full) {
            kinds[at / 64].full |= 1 << (at % 64);
        } else if !are_equal(&blocks[at], &Block::zeroed()) {
            kinds[at / 64].mixed |= 1 << (at % 64);
            if mixed < at {
                blocks[mixed] = blocks[at];
            }
            mixed += 1;
        }
    }
    file.write(&kinds)?;
    file.write(&blocks[..mixed])
}

/// Reads the blocks. Unless it `clears_empty`, any bits at all are left in place of the empty ones.
pub(super) fn read<Block: Pod>(
    file: &mut Reader,
    blocks: &mut [Block],
    full: &Block,
    clears_empty: bool,
) -> io::Result<()> {
    let (kinds, mut mixed) = read_kinds(file, blocks.len())?;
    file.read(blocks.get_mut(..mixed).ok_or(io::ErrorKind::InvalidData)?)?;
    // The mixed blocks spread out from the last, so none is overwritten before it has moved.
    for (word, kinds) in kinds.iter().enumerate().rev() {
        let first = 64 * word;
        let here = 64.min(blocks.len() - first);
        if mixed == first + here {
            break;
        }
        for from_the_end in bits_of(kinds.mixed.reverse_bits()) {
            mixed -= 1;
            blocks[first + 63 - from_the_end] = blocks[mixed];
        }
        bits_of(kinds.full).for_each(|at| blocks[first + at] = *full);
        if clears_empty {
            let empty = bits::first(here) & !(kinds.mixed | kinds.full);
            bits_of(empty).for_each(|at| blocks[first + at] = Block::zeroed());
        }
    }
    Ok(())
}

/// Passes over so many blocks.
pub(super) fn skip<Block>(file: &mut Reader, blocks: usize) -> io::Result<()> {
    let (_, mixed) = read_kinds(file, blocks)?;
    file.skip::<Block>(mixed)
}

/// Also counts the mixed blocks.
fn read_kinds(file: &mut Reader, blocks: usize) -> io::Result<(Vec<Kinds>, usize)> {
    let mut kinds = vec![Kinds::zeroed(); blocks.div_ceil(64)];
    file.read(&mut kinds)?;
    let mixed = kinds.iter().map(|kinds| kinds.mixed.count_ones() as usize).sum();
    Ok((kinds, mixed))
}
