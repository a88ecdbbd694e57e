//! The layout of a table file: a header, the entries, and a checksum for each page of them.
//!
//! `docs/format.md` is the specification. Nothing in a header is believed until it is checked.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::TableFault;
use crate::graph::Graph;
use crate::puzzle::{Metric, Parts, Permutation, Puzzle, Rule};

pub(crate) const MAGIC: [u8; 8] = *b"PERMTAB\n";
const VERSION: u32 = 1;
const KIND_BEST_MOVE: u8 = 1;
const INDEX_WHOLE: u8 = 1;
const INDEX_HALVED: u8 = 2;
const ENCODING_PACKED: u8 = 1;
const NO_BLANK: u8 = 0xff;
const MAX_HEADER_BYTES: usize = 16 << 20;
const CHECKSUM_BYTES: usize = 4;

/// Counted in entries, so that no entry lies across two pages.
pub(crate) const PAGE_ENTRIES: u64 = 8192;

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

/// How many entries there are, and how wide.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Packing {
    pub entries: u64,
    pub bits: u32,
}

impl Packing {
    /// The narrowest entries for a graph. `complete` means that every board has a solution.
    pub fn of(graph: &Graph, complete: bool) -> Self {
        let codes = graph.degree() + usize::from(!complete);
        Self { entries: graph.index.len(), bits: codes.next_power_of_two().ilog2().max(2) }
    }

    /// The entry of a board that has no solution: all ones.
    pub fn unreachable(self) -> u8 {
        u8::MAX >> (8 - self.bits)
    }

    pub fn bytes_for(self, entries: u64) -> u64 {
        (entries * u64::from(self.bits)).div_ceil(8)
    }

    pub fn pages(self) -> u64 {
        self.entries.div_ceil(PAGE_ENTRIES)
    }

    /// A page's bytes, counted from the first entry.
    pub fn page(self, page: u64) -> Range<usize> {
        let start = |page: u64| self.bytes_for((page * PAGE_ENTRIES).min(self.entries)) as usize;
        start(page)..start(page + 1)
    }

    /// The length of all that follows the header.
    pub fn body_bytes(self) -> u64 {
        self.bytes_for(self.entries) + self.pages() * CHECKSUM_BYTES as u64
    }

    /// Packs codes, a byte each, into the start of the same buffer, and gives their new length.
    ///
    /// The buffer must go on, zeroed, to a multiple of eight codes.
    #[inline(always)]
    pub fn squeeze(self, codes: &mut [u8], count: usize) -> usize {
        let bits = self.bits;
        for eight in 0..count.div_ceil(8) {
            let mut word = u64::from_le(bytemuck::pod_read_unaligned(&codes[8 * eight..][..8]));
            word = word & 0x00ff_00ff_00ff_00ff | (word & 0xff00_ff00_ff00_ff00) >> (8 - bits);
            word = word & 0x0000_ffff_0000_ffff | (word & 0xffff_0000_ffff_0000) >> (16 - 2 * bits);
            word = word & 0x0000_0000_ffff_ffff | (word & 0xffff_ffff_0000_0000) >> (32 - 4 * bits);
            codes[eight * bits as usize..][..8].copy_from_slice(&word.to_le_bytes());
        }
        self.bytes_for(count as u64) as usize
    }
}

pub(crate) fn checksum(bytes: &[u8]) -> [u8; CHECKSUM_BYTES] {
    crc32fast::hash(bytes).to_le_bytes()
}

/// A header that has been read and found consistent with its file.
#[derive(Debug)]
pub(crate) struct Header {
    pub puzzle: Puzzle,
    pub graph: Graph,
    pub packing: Packing,
    pub depths: Vec<u64>,
    /// Its own length, which is where the entries start.
    pub bytes: usize,
}

pub(crate) fn write_header(
    puzzle: &Puzzle,
    graph: &Graph,
    packing: Packing,
    depths: &[u64],
) -> Vec<u8> {
    let mut header = vec![0; size_of::<Preamble>()];
    header.extend(depths.iter().flat_map(|boards| boards.to_le_bytes()));
    header.extend(encode_puzzle(puzzle));
    let length = (header.len() + CHECKSUM_BYTES).next_multiple_of(64);
    let preamble = Preamble {
        magic: MAGIC,
        version: VERSION.to_le(),
        header_bytes: (length as u32).to_le(),
        kind: KIND_BEST_MOVE,
        index: index_kind(graph),
        encoding: ENCODING_PACKED,
        bits: packing.bits as u8,
        levels: (depths.len() as u32).to_le(),
        entries: packing.entries.to_le(),
    };
    header[..size_of::<Preamble>()].copy_from_slice(bytemuck::bytes_of(&preamble));
    header.resize(length - CHECKSUM_BYTES, 0);
    header.extend(checksum(&header));
    header
}

fn index_kind(graph: &Graph) -> u8 {
    if graph.is_halved() { INDEX_HALVED } else { INDEX_WHOLE }
}

pub(crate) fn encode_puzzle(puzzle: &Puzzle) -> Vec<u8> {
    let parts = &puzzle.parts;
    let text = |out: &mut Vec<u8>, text: &str| {
        out.push(text.len() as u8);
        out.extend(text.as_bytes());
    };
    let mut out = Vec::new();
    text(&mut out, &parts.name);
    out.push(if parts.metric == Metric::Step { 1 } else { 2 });
    out.push(parts.rows.len() as u8);
    out.extend(parts.rows.iter().map(|&cells| cells as u8));
    parts.goal.iter().for_each(|label| text(&mut out, label));
    out.extend([parts.blank_cell.unwrap_or(NO_BLANK), parts.rules.len() as u8]);
    for rule in &parts.rules {
        text(&mut out, &rule.name);
        out.push(rule.blank_cell);
        out.extend(&rule.permutation.sources()[..puzzle.cells()]);
    }
    out
}

pub(crate) fn read_header(file: &[u8]) -> Result<Header, TableFault> {
    let (preamble, mut fields) = checked_preamble(file)?;
    let unknown =
        |what: &str, code: u8| TableFault::Unsupported { feature: format!("{what} {code}") };
    if preamble.kind != KIND_BEST_MOVE {
        return Err(unknown("kind", preamble.kind));
    } else if ![INDEX_WHOLE, INDEX_HALVED].contains(&preamble.index) {
        return Err(unknown("index", preamble.index));
    } else if preamble.encoding != ENCODING_PACKED {
        return Err(unknown("encoding", preamble.encoding));
    }

    let depths = fields.take((u32::from_le(preamble.levels) as usize).saturating_mul(8))?;
    let depths: Vec<u64> = depths.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect();
    let puzzle = Puzzle::from_parts(fields.puzzle()?)
        .map_err(|fault| TableFault::damaged(format!("its puzzle makes no sense: {fault}")))?;
    let graph = Graph::new(&puzzle);

    let entries = graph.index.len();
    let reachable = depths.iter().fold(0u64, |sum, &boards| sum.saturating_add(boards));
    let packing = Packing::of(&graph, reachable == entries);
    let claims = [
        (u64::from_le(preamble.entries) == entries, "number of entries"),
        (preamble.index == index_kind(&graph), "kind of index"),
        (depths.first() == Some(&1) && !depths.contains(&0) && reachable <= entries, "depths"),
        (u32::from(preamble.bits) == packing.bits, "bits an entry"),
        (fields.0.iter().all(|&padding| padding == 0), "length"),
    ];
    if let Some((_, what)) = claims.iter().find(|(holds, _)| !holds) {
        return Err(TableFault::damaged(format!("the header's {what} and its puzzle disagree")));
    }
    let bytes = u32::from_le(preamble.header_bytes) as usize;
    let (found, expected) = (file.len() as u64, bytes as u64 + packing.body_bytes());
    if found != expected {
        return Err(TableFault::Length { found, expected });
    }
    Ok(Header { puzzle, graph, packing, depths, bytes })
}

/// Checks the magic, the version and the header's checksum, and gives the fields that follow.
fn checked_preamble(file: &[u8]) -> Result<(Preamble, Fields<'_>), TableFault> {
    let prefix = |length: usize| {
        let (found, expected) = (file.len() as u64, length as u64);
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

/// The part of a header that is still to be read.
struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    fn take(&mut self, length: usize) -> Result<&'a [u8], TableFault> {
        self.0.split_off(..length).ok_or_else(|| TableFault::damaged("the header ends too soon"))
    }

    fn byte(&mut self) -> Result<u8, TableFault> {
        Ok(self.take(1)?[0])
    }

    fn counted_bytes(&mut self) -> Result<&'a [u8], TableFault> {
        let length = self.byte()?;
        self.take(usize::from(length))
    }

    fn text(&mut self) -> Result<String, TableFault> {
        String::from_utf8(self.counted_bytes()?.to_vec())
            .map_err(|_| TableFault::damaged("a name in the header is not UTF-8"))
    }

    fn puzzle(&mut self) -> Result<Parts, TableFault> {
        let name = self.text()?;
        let metric = match self.byte()? {
            1 => Metric::Step,
            2 => Metric::Multi,
            code => return Err(TableFault::Unsupported { feature: format!("metric {code}") }),
        };
        let rows: Vec<usize> = self.counted_bytes()?.iter().copied().map(usize::from).collect();
        let cells = rows.iter().sum();
        let goal = (0..cells).map(|_| self.text()).collect::<Result<_, _>>()?;
        let blank_cell = Some(self.byte()?).filter(|&cell| cell != NO_BLANK);
        let rules = (0..self.byte()?).map(|_| self.rule(cells)).collect::<Result<_, _>>()?;
        Ok(Parts { name, metric, rows, goal, blank_cell, rules })
    }

    fn rule(&mut self, cells: usize) -> Result<Rule, TableFault> {
        let (name, blank_cell) = (self.text()?, self.byte()?);
        let permutation = Permutation::from_sources(self.take(cells)?)
            .ok_or_else(|| TableFault::damaged("a move in the header is not a permutation"))?;
        Ok(Rule { name, blank_cell, permutation })
    }
}
