//! Boards of two colours, as the set of cells that the first colour is on.
//!
//! Their rank is a single digit, so they have no blocks. But a set is one word, and a move permutes
//! its bits with a look-up for each byte.

use super::combinations::{self, ByBytes};
use super::graph::{Graph, Numbering};
use crate::bits::{self, bits_of, set_of};
use crate::puzzle::Rule;

pub(crate) struct TwoColours {
    cells: usize,
    size: usize,
    numbers: ByBytes,
    /// For each move and each byte of a set, where the cells of each value were before the move.
    undoings: Vec<Vec<[u64; 256]>>,
}

impl TwoColours {
    /// `None` unless the graph has one orbit, filled by two classes with no twists and no blank.
    pub fn of(graph: &Graph) -> Option<Self> {
        let Numbering::Ranked(ranking) = &graph.numbering else { return None };
        let puzzle = graph.compact.as_ref()?;
        let cells = puzzle.cells();
        let [section] = &ranking.sections[..] else { return None };
        let [first, _] = &section.classes[..] else { return None };
        if section.tiles != cells || puzzle.slides() || puzzle.data().cells.have_twists() {
            return None;
        }
        let undoing = |rule: &Rule| {
            let before =
                |cell: usize| rule.permutation.sources().get(cell).map(|&source| source.into());
            let of_byte = |byte: usize| {
                std::array::from_fn(|value| {
                    set_of(bits_of(value as u64).filter_map(|bit| before(8 * byte + bit)))
                })
            };
            (0..cells.div_ceil(8)).map(of_byte).collect()
        };
        let undoings = puzzle.rules().iter().map(undoing).collect();
        Some(Self { cells, size: first.size, numbers: ByBytes::new(cells, first.size), undoings })
    }

    /// Calls `visit` with the rank and the move of each vertex that has an edge to one of some 64.
    #[inline(always)]
    pub fn origins(&self, first_rank: u64, members: u64, mut visit: impl FnMut(u64, u8)) {
        // To step to the next set is far cheaper than to unrank it.
        let mut at = members.trailing_zeros() as usize;
        let mut set =
            combinations::set_within(first_rank + at as u64, self.size, bits::first(self.cells));
        for member in bits_of(members) {
            set = (at..member).fold(set, |set, _| combinations::next(set));
            at = member;
            for (step, undoing) in (0..=u8::MAX).zip(&self.undoings) {
                let bytes = undoing.iter().zip(set.to_le_bytes());
                let before = bytes.fold(0, |all, (cells, value)| all | cells[usize::from(value)]);
                visit(self.numbers.number(before), step);
            }
        }
    }
}
