//! A table file's header, whatever the kind of table.
//!
//! `docs/format.md` is the specification. Nothing in a header is believed until it is checked.

use bytemuck::{Pod, Zeroable};

use super::fields::{Fields, unknown};
use super::packing::{CHECKSUM_BYTES, Packing, checksum};
use super::puzzle_bytes;
use crate::error::TableFault;
use crate::puzzle::Puzzle;

const MAGIC: [u8; 8] = *b"PERMTAB\n";
const VERSION: u32 = 1;
const MAX_HEADER_BYTES: usize = 16 << 20;

/// How every header starts. All numbers are little-endian.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Preamble {
    magic: [u8; 8],
    version: u32,
    header_bytes: u32,
    kind: u8,
    index: u8,
    encoding: u8,
    bits: u8,
    levels: u32,
    entries: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    BestMoves = 1,
    Patterns = 2,
    Phases = 3,
}

/// What a header says. Whether its parts agree is for each kind of table to check.
pub(crate) struct Header {
    pub kind: Kind,
    pub index: u8,
    pub encoding: u8,
    pub packing: Packing,
    /// The boards at each depth; or for each pattern, its pieces and its greatest distance; or
    /// for phases, the length of their description and the size that they were made to fit.
    pub figures: Vec<u64>,
    pub puzzle: Puzzle,
}

impl Header {
    /// What its file holds, such as `the pattern tables of slide-4x4`.
    pub fn contents(&self) -> String {
        let tables = match self.kind {
            Kind::BestMoves => "complete table",
            Kind::Patterns => "pattern tables",
            Kind::Phases => "tables of the phases",
        };
        format!("the {tables} of {}", self.puzzle)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut header = vec![0; size_of::<Preamble>()];
        header.extend(self.figures.iter().flat_map(|figure| figure.to_le_bytes()));
        header.extend(puzzle_bytes::write(&self.puzzle));
        let length = (header.len() + CHECKSUM_BYTES).next_multiple_of(64);
        let preamble = Preamble {
            magic: MAGIC,
            version: VERSION.to_le(),
            header_bytes: (length as u32).to_le(),
            kind: self.kind as u8,
            index: self.index,
            encoding: self.encoding,
            bits: self.packing.bits as u8,
            levels: (self.figures.len() as u32).to_le(),
            entries: self.packing.entries.to_le(),
        };
        header[..size_of::<Preamble>()].copy_from_slice(bytemuck::bytes_of(&preamble));
        header.resize(length - CHECKSUM_BYTES, 0);
        header.extend(checksum(&header));
        header
    }

    /// Also gives the header's length, which is where the entries start.
    pub fn read(file: &[u8]) -> Result<(Self, usize), TableFault> {
        let (preamble, mut fields) = checked_preamble(file)?;
        let (kind, indexes, encodings) = match preamble.kind {
            1 => (Kind::BestMoves, &[1, 2, 3, 7][..], 1..=1),
            2 => (Kind::Patterns, &[4, 5, 6][..], 2..=5),
            3 => (Kind::Phases, &[8][..], 6..=6),
            other => return Err(unknown("kind", other)),
        };
        if !indexes.contains(&preamble.index) {
            return Err(unknown("index", preamble.index));
        } else if !encodings.contains(&preamble.encoding) {
            return Err(unknown("encoding", preamble.encoding));
        }
        let figures = fields.take((u32::from_le(preamble.levels) as usize).saturating_mul(8))?;
        let figures = figures.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect();
        let puzzle = puzzle_bytes::read(&mut fields)?;
        require_all(&[(fields.0.iter().all(|&padding| padding == 0), "length")])?;
        let packing =
            Packing { entries: u64::from_le(preamble.entries), bits: preamble.bits.into() };
        let header = Self {
            kind,
            index: preamble.index,
            encoding: preamble.encoding,
            packing,
            figures,
            puzzle,
        };
        Ok((header, u32::from_le(preamble.header_bytes) as usize))
    }
}

/// Takes whether each of a header's figures follows from its puzzle, and that figure's name.
pub(super) fn require_all(claims: &[(bool, &str)]) -> Result<(), TableFault> {
    let first_false = claims.iter().find(|(holds, _)| !holds);
    first_false.map_or(Ok(()), |(_, what)| Err(disagreement(what)))
}

pub(super) fn disagreement(what: &str) -> TableFault {
    TableFault::damaged(format!("the header's {what} and its puzzle disagree"))
}

/// Checks the magic, the version and the header's checksum, and gives the fields that follow.
fn checked_preamble(file: &[u8]) -> Result<(Preamble, Fields<'_>), TableFault> {
    let prefix = |length: usize| {
        let found = file.len() as u64;
        let expected = length as u64;
        file.get(..length).ok_or(TableFault::Length { found, expected })
    };
    if !MAGIC.starts_with(&file[..file.len().min(MAGIC.len())]) {
        return Err(TableFault::Foreign);
    }
    let preamble: Preamble = bytemuck::pod_read_unaligned(prefix(size_of::<Preamble>())?);
    let version = u32::from_le(preamble.version);
    if version > VERSION {
        return Err(TableFault::Unsupported {
            feature: format!("the newer format version {version}"),
        });
    }
    let length = u32::from_le(preamble.header_bytes) as usize;
    if version == 0 || !(64..=MAX_HEADER_BYTES).contains(&length) {
        return Err(TableFault::damaged("the header's version or length is impossible"));
    }
    let (covered, stored) = prefix(length)?.split_at(length - CHECKSUM_BYTES);
    if checksum(covered) != stored {
        return Err(TableFault::damaged("the header fails its checksum"));
    }
    Ok((preamble, Fields(&covered[size_of::<Preamble>()..])))
}
