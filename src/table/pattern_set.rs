//! Which patterns a file has, what their entries keep, and the header that says so.

use std::sync::Arc;

use super::MOST_LEVELS;
use super::header::{Header, Kind, disagreement, require_all};
use super::packing::{PAGE_ENTRIES, Packing};
use super::reduced;
use crate::compact::{Compact, Projection};
use crate::error::TableFault;
use crate::index::{Graph, IndexKind, SlideGrid, SymCoordinate};

/// A search carries a value for each pattern in each of its conjugates, in a fixed space.
pub(crate) const MOST_PATTERNS: usize = 20;

/// What an entry keeps of a distance. The values are those of a table's header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Code {
    /// Every move changes it by exactly 1, so bit 1 says which way.
    SecondBit = 2,
    /// Every move can be taken back, so it changes by at most 1.
    ModThree = 3,
    /// All of it, up to 254.
    Whole = 4,
}

impl Code {
    #[inline(always)]
    pub fn bits(self) -> u32 {
        match self {
            Self::SecondBit => 1,
            Self::ModThree => 2,
            Self::Whole => 8,
        }
    }

    #[inline(always)]
    pub fn entry(self, distance: usize) -> u8 {
        match self {
            Self::SecondBit => (distance >> 1 & 1) as u8,
            Self::ModThree => (distance % 3) as u8,
            Self::Whole => distance.min(254) as u8,
        }
    }

    /// The distance of a vertex with this entry, one move on from a vertex at the distance `known`.
    /// `None` if it cannot reach the goal.
    #[inline(always)]
    pub fn follow(self, known: u16, entry: u8) -> Option<u16> {
        let entry = u16::from(entry);
        // The distance is this, or at most 2 more: the entry says which.
        let nearer = known.wrapping_sub(1);
        match self {
            Self::SecondBit => Some(nearer.wrapping_add(2 * ((nearer >> 1 ^ entry) & 1))),
            Self::ModThree => Some(nearer.wrapping_add((entry + 4 - known % 3) % 3)),
            Self::Whole => (entry < 255).then_some(entry),
        }
    }
}

/// Which patterns a file has, and all that follows from that and its puzzle.
#[derive(Clone)]
pub(crate) struct PatternSet {
    pub puzzle: Compact,
    /// Set if the patterns' distances add up. Otherwise the greatest counts.
    pub grid: Option<Arc<SlideGrid>>,
    pub code: Code,
    /// What each pattern keeps of a board, and its graph.
    pub graphs: Vec<(Projection, Graph)>,
    /// In place of those, one pattern that is reduced by symmetry.
    pub reduced: Option<Arc<SymCoordinate>>,
}

impl PatternSet {
    pub fn empty(puzzle: &Compact) -> Self {
        let grid = SlideGrid::of(puzzle).map(Arc::new);
        let code = match grid {
            Some(_) => Code::SecondBit,
            None if puzzle.move_set().has_all_inverses() => Code::ModThree,
            None => Code::Whole,
        };
        Self { puzzle: puzzle.clone(), grid, code, graphs: Vec::new(), reduced: None }
    }

    pub fn of_cosets(coordinate: SymCoordinate) -> Self {
        let empty = Self::empty(&coordinate.puzzle);
        Self { reduced: Some(Arc::new(coordinate)), ..empty }
    }

    /// The same puzzle's set with just these patterns, or why they would give no sound bound.
    pub fn with(&self, patterns: &[u64]) -> Result<Self, String> {
        let puzzle = &self.puzzle;
        let goal = Projection::of_goal(puzzle);
        let mut graphs = Vec::new();
        let mut used = 0;
        for &kept in patterns {
            let projection = goal.keeping(kept).filter(|_| kept != 0 && kept & puzzle.blank() == 0);
            let projection = projection.ok_or(
                "a pattern needs at least one tile, never the blank, and all or none of each kind",
            )?;
            if graphs.len() == MOST_PATTERNS {
                return Err(format!("there may be at most {MOST_PATTERNS} patterns"));
            } else if self.grid.is_some() && kept & used != 0 {
                return Err(
                    "these patterns are added up, so no tile may be in two of them".to_owned()
                );
            }
            let graph = Graph::pattern(puzzle, &projection, self.grid.as_ref())
                .filter(|graph| graph.len() < u64::MAX / 256);
            graphs.push((projection, graph.ok_or("a pattern has too many tiles; take some out")?));
            used |= kept;
        }
        Ok(Self {
            graphs,
            puzzle: puzzle.clone(),
            grid: self.grid.clone(),
            code: self.code,
            reduced: None,
        })
    }

    /// What each pattern keeps of a board.
    pub fn projections(&self) -> impl Iterator<Item = &Projection> {
        let reduced = self.reduced.iter().map(|coordinate| &coordinate.projection);
        self.graphs.iter().map(|(projection, _)| projection).chain(reduced)
    }

    /// Each pattern starts on a page of its own.
    pub fn first_entry(&self, pattern: usize) -> u64 {
        self.graphs[..pattern]
            .iter()
            .map(|(_, graph)| graph.len().next_multiple_of(PAGE_ENTRIES))
            .sum()
    }

    pub fn packing(&self) -> Packing {
        let of_graphs =
            Packing { entries: self.first_entry(self.graphs.len()), bits: self.code.bits() };
        self.reduced.as_deref().map_or(of_graphs, reduced::packing)
    }

    /// `deepest` has each pattern's greatest distance, or a reduced pattern's base.
    pub fn header(&self, deepest: &[usize]) -> Header {
        if let Some(coordinate) = &self.reduced {
            return Header {
                kind: Kind::Patterns,
                index: reduced::INDEX,
                encoding: reduced::ENCODING,
                packing: self.packing(),
                figures: reduced::figures(coordinate, deepest[0]),
                puzzle: self.puzzle.source().clone(),
            };
        }
        Header {
            kind: Kind::Patterns,
            index: if self.grid.is_some() { IndexKind::Regions } else { IndexKind::Pattern } as u8,
            encoding: self.code as u8,
            packing: self.packing(),
            figures: self
                .projections()
                .zip(deepest)
                .flat_map(|(projection, &deepest)| [projection.pieces(), deepest as u64])
                .collect(),
            puzzle: self.puzzle.source().clone(),
        }
    }

    pub(super) fn of_header(header: &Header) -> Result<(Self, Vec<usize>), TableFault> {
        if header.kind != Kind::Patterns {
            return Err(TableFault::Mismatch {
                held: format!("{}, not pattern tables", header.contents()),
            });
        }
        let compact = Compact::of(&header.puzzle).ok_or_else(|| disagreement("kind of index"))?;
        let (set, deepest) = if header.index == reduced::INDEX {
            let (coordinate, base) = reduced::read(&compact, header)?;
            (Self::of_cosets(coordinate), vec![base])
        } else {
            let pairs = header.figures.as_chunks().0.iter();
            let (kept, deepest): (Vec<u64>, Vec<usize>) = pairs
                .map(|&[kept, deepest]| (kept, deepest.min(MOST_LEVELS as u64 - 1) as usize))
                .unzip();
            let set = Self::empty(&compact).with(&kept).map_err(TableFault::damaged)?;
            (set, deepest)
        };
        let expected = set.header(&deepest);
        require_all(&[
            (header.figures == expected.figures, "patterns"),
            (header.packing.entries == expected.packing.entries, "number of entries"),
            (header.index == expected.index, "kind of index"),
            (
                (header.encoding, header.packing.bits)
                    == (expected.encoding, expected.packing.bits),
                "encoding",
            ),
        ])?;
        Ok((set, deepest))
    }
}
