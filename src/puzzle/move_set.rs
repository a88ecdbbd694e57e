//! A puzzle's moves by their numbers, whether they are turns or slides.
//!
//! A turn can be made on any board, and a slide only with the blank on one cell. Code that must
//! serve both kinds asks here. It takes a puzzle without a blank to have that blank always on cell 0.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::board::Move;
use super::data::{Metric, PuzzleData, Rule};
use super::slides::{Slide, SlideGraph};
use crate::group::{CellSet, Cells, Permutation, Sticker};

/// The most cells of a [small](MoveSet::is_small) puzzle.
pub(crate) const SMALL_CELLS: usize = 64;

/// What a move does to one cell: the cell gets the piece from `source`, twisted by `turn`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    cell: u16,
    source: u16,
    pub turn: u8,
}

#[derive(Debug)]
pub(crate) struct MoveSet {
    cells: Cells,
    turns: Vec<Rule>,
    /// For each turn, the cells that it changes.
    changes: Vec<Vec<Change>>,
    /// For each effect, the first turn that has it.
    by_effect: OnceLock<FxHashMap<Permutation, Move>>,
    /// Set in a sliding puzzle, which has no turns.
    pub graph: Option<SlideGraph>,
}

impl Change {
    /// The changes that make up any permutation that keeps pieces whole.
    pub fn all(cells: &Cells, effect: &Permutation) -> Vec<Self> {
        let all = cells.sources_and_turns(effect).enumerate();
        let changed = all.filter(|&(cell, (source, turn))| source != cell || turn > 0);
        changed
            .map(|(cell, (source, turn))| Self { cell: cell as u16, source: source as u16, turn })
            .collect()
    }

    #[inline(always)]
    pub fn cell(self) -> usize {
        self.cell.into()
    }

    #[inline(always)]
    pub fn source(self) -> usize {
        self.source.into()
    }
}

impl MoveSet {
    pub fn of(data: &PuzzleData) -> Self {
        let grid =
            |_| SlideGraph::grid(data.rows.len(), data.rows[0], data.metric == Metric::Multi);
        Self {
            cells: data.cells.clone(),
            turns: data.rules.clone(),
            changes: data
                .rules
                .iter()
                .map(|rule| Change::all(&data.cells, &rule.permutation))
                .collect(),
            by_effect: OnceLock::new(),
            graph: data.blank_cell.map(grid),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.graph.as_ref().map_or(self.turns.len(), |graph| graph.slides().len())
    }

    /// Whether the cells fit a word as a set, and a byte can number the stickers and the moves with
    /// a value to spare. The tables and the fastest searches need that.
    pub fn is_small(&self) -> bool {
        self.cells.len() <= SMALL_CELLS
            && self.cells.sticker_count().max(self.len()) <= u8::MAX.into()
    }

    pub fn all(&self) -> impl Iterator<Item = Move> + Clone + use<> {
        (0..self.len()).map(Move::numbered)
    }

    /// The numbers of the moves that can be made with the blank on this cell.
    #[inline]
    pub fn legal(&self, blank_cell: usize) -> Range<usize> {
        self.graph.as_ref().map_or(0..self.turns.len(), |graph| graph.slides_from(blank_cell))
    }

    /// The most moves that any board has.
    pub fn degree(&self) -> usize {
        (0..self.cells.len()).map(|cell| self.legal(cell).len()).max().unwrap_or(0)
    }

    #[inline]
    pub fn slide(&self, step: Move) -> Option<Slide> {
        self.graph.as_ref()?.slides().get(step.index()).copied()
    }

    /// The blank's cell before a move, and after it.
    #[inline]
    pub fn blank_cells(&self, step: Move) -> [usize; 2] {
        self.slide(step).map_or([0; 2], |slide| [slide.from(), slide.to()])
    }

    /// A slide is named by the way that the blank goes, and by the number of tiles if they are several.
    pub fn name(&self, step: Move) -> Cow<'_, str> {
        match self.slide(step) {
            None => Cow::Borrowed(&self.turns[step.index()].name),
            Some(slide) if slide.tiles() == 1 => Cow::Borrowed(slide.direction.letter()),
            Some(slide) => format!("{}{}", slide.direction.letter(), slide.tiles()).into(),
        }
    }

    /// The permutation of the stickers that a move makes.
    pub fn effect(&self, step: Move) -> Cow<'_, Permutation> {
        let Some((graph, slide)) = self.graph.as_ref().zip(self.slide(step)) else {
            return Cow::Borrowed(&self.turns[step.index()].permutation);
        };
        let mut towards_the_blank = Vec::from_iter(graph.path(slide));
        towards_the_blank.reverse();
        Cow::Owned(Permutation::cycle(self.cells.len(), &towards_the_blank))
    }

    /// What some moves do, one after another.
    pub fn product(&self, moves: &[Move]) -> Permutation {
        let nothing = Permutation::identity(self.cells.sticker_count());
        moves.iter().fold(nothing, |all, &step| all.then(&self.effect(step)))
    }

    /// Calls `visit` for each cell that a move changes.
    #[inline(always)]
    pub fn each_change(&self, step: Move, mut visit: impl FnMut(Change)) {
        let Some((graph, slide)) = self.graph.as_ref().zip(self.slide(step)) else {
            for &change in &self.changes[step.index()] {
                visit(change);
            }
            return;
        };
        let mut cell = slide.from() as u16;
        for source in graph.path(slide).skip(1) {
            visit(Change { cell, source: source as u16, turn: 0 });
            cell = source as u16;
        }
        visit(Change { cell, source: slide.from() as u16, turn: 0 });
    }

    /// The cells that a move changes.
    pub fn support(&self, step: Move) -> CellSet {
        let mut support = CellSet::default();
        self.each_change(step, |change| support.insert(change.cell()));
        support
    }

    /// The most tiles that one move shifts, or 1. A sum of distances over this is a lower bound.
    pub fn most_shifted(&self) -> usize {
        let slides = self.graph.iter().flat_map(SlideGraph::slides).map(|slide| slide.tiles());
        slides.chain(self.changes.iter().map(Vec::len)).max().unwrap_or(0).max(1)
    }

    /// The first move that has this effect with the blank on this cell.
    pub fn with_effect(&self, blank_cell: usize, effect: &Permutation) -> Option<Move> {
        if let Some(graph) = &self.graph {
            let end = effect.destination(blank_cell as Sticker).into();
            return graph
                .slide_between(blank_cell, end)
                .filter(|&step| *self.effect(step) == *effect);
        }
        let last_first = || self.turns.iter().enumerate().rev();
        let index = || {
            last_first().map(|(at, rule)| (rule.permutation.clone(), Move::numbered(at))).collect()
        };
        self.by_effect.get_or_init(index).get(effect).copied()
    }

    /// The move that takes this one back, if there is one.
    pub fn inverse(&self, step: Move) -> Option<Move> {
        match self.graph.as_ref().zip(self.slide(step)) {
            Some((graph, slide)) => graph.slide_between(slide.to(), slide.from()),
            None => self.with_effect(0, &self.turns.get(step.index())?.permutation.inverse()),
        }
    }

    pub fn has_all_inverses(&self) -> bool {
        self.graph.is_some() || self.all().all(|step| self.inverse(step).is_some())
    }
}
