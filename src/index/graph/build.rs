//! Chooses how a puzzle's or a pattern's vertices are numbered, and lays out its graph.

use std::array;
use std::sync::Arc;

use super::{Graph, Half, IndexKind, LegalMoves, Numbering, inverse};
use crate::bits::{bits_of, invert, is_odd};
use crate::compact::{COMPACT_CELLS, Colour, Compact, Projection, renaming_of};
use crate::group::Cells;
use crate::index::layout::{self, pair_two_tiles};
use crate::index::ranking::Ranking;
use crate::index::regions::SlideGrid;
use crate::index::sifting::Sifting;
use crate::index::sparse::Sparse;
use crate::puzzle::Puzzle;
use crate::simd::portable::Portable;
use crate::simd::{LANE, Renaming, renaming};

/// Below this, an index of all arrangements is too small to be worth shrinking.
const SMALL_INDEX: u64 = 1 << 16;

impl Graph {
    /// The graph of a new complete table of any puzzle. `None` if the puzzle is too large to have one.
    pub fn of(puzzle: &Puzzle) -> Option<Self> {
        Compact::of(puzzle).map(|compact| Self::new(&compact)).or_else(|| Self::sparsely(puzzle))
    }

    /// Numbers the boards of a puzzle that has no compact form, if its goal tells few pieces apart.
    pub fn sparsely(puzzle: &Puzzle) -> Option<Self> {
        let sparse = Sparse::of(puzzle)?;
        let goal = sparse.vertex(&puzzle.goal())?;
        Some(Self {
            goal,
            goal_rank: sparse.rank(&goal),
            ..Self::bare(puzzle, IndexKind::Sparse, Numbering::Sparse(Box::new(sparse)))
        })
    }

    /// The graph of a new complete table.
    pub fn new(puzzle: &Compact) -> Self {
        let ranked = Self::ranked(puzzle);
        let has_twists = puzzle.data().cells.have_twists();
        if puzzle.slides() || !has_twists && ranked.len() <= SMALL_INDEX {
            return ranked;
        }
        let group = puzzle.group();
        let Some(boards) = group.few_boards().filter(|_| group.is_regular()) else {
            return ranked;
        };
        let is_good = match has_twists {
            true => ranked.len() == boards && ranked.distinct_tiles_at_end() >= 6,
            false => ranked.len() / 2 <= boards,
        };
        if is_good { ranked } else { Self::sifted(puzzle).unwrap_or(ranked) }
    }

    /// Numbers all arrangements that a glance at the moves does not rule out.
    pub fn ranked(puzzle: &Compact) -> Self {
        Self::arranging(puzzle, &Projection::of_goal(puzzle), IndexKind::Whole, None)
            .expect("only regions can be too many")
    }

    /// Numbers the elements of the puzzle's group, if each is a board of its own.
    pub fn sifted(puzzle: &Compact) -> Option<Self> {
        (!puzzle.slides() && puzzle.group().is_regular()).then(|| {
            let numbering = Numbering::Sifted(Box::new(Sifting::new(puzzle)));
            let pieces = (0..puzzle.cells() as u8).collect();
            Self::assemble(puzzle, IndexKind::Sifted, numbering, pieces, renaming([]))
        })
    }

    /// The graph of a projection, with any blank. `None` if it leaves the blank too many regions to list.
    pub fn pattern(
        puzzle: &Compact,
        projection: &Projection,
        grid: Option<&Arc<SlideGrid>>,
    ) -> Option<Self> {
        if grid.is_some() {
            return Self::arranging(puzzle, projection, IndexKind::Regions, grid);
        }
        let mut with_blank = projection.clone();
        with_blank
            .colours
            .extend(puzzle.slides().then(|| Colour { pieces: puzzle.blank(), modulus: 1 }));
        Self::arranging(puzzle, &with_blank, IndexKind::Pattern, None)
    }

    fn arranging(
        puzzle: &Compact,
        projection: &Projection,
        kind: IndexKind,
        grid: Option<&Arc<SlideGrid>>,
    ) -> Option<Self> {
        let data = puzzle.data();
        let orbits = layout::orbits(puzzle, projection);
        let order: Vec<usize> = orbits.iter().flat_map(|orbit| bits_of(orbit.cells)).collect();
        let places =
            Cells::new(order.iter().map(|&cell| data.cells.twists()[cell]).collect()).ok()?;
        let stickers = order.iter().flat_map(|&cell| {
            (0..data.cells.twists()[cell].into()).map(move |twist| data.cells.sticker(cell, twist))
        });
        let puzzle_stickers = renaming_of(&Vec::from_iter(stickers));

        let classes = orbits.iter().flat_map(|orbit| &orbit.classes);
        let region = grid.and(data.blank_cell).map(|cell| cell as u8);
        let pieces = region
            .into_iter()
            .chain(classes.flat_map(|class| bits_of(class.pieces)).map(|cell| cell as u8))
            .collect();
        let mut sizes: Vec<Vec<usize>> = orbits
            .iter()
            .map(|orbit| orbit.classes.iter().map(|class| class.size()).collect())
            .collect();
        let parities = puzzle
            .invariants()
            .parities
            .as_ref()
            .filter(|_| kind == IndexKind::Whole && !places.have_twists());
        let paired =
            parities.and_then(|_| pair_two_tiles(&mut sizes, usize::from(puzzle.slides())));
        let regions = match grid {
            Some(grid) => Some(grid.regions(projection.pieces().count_ones() as usize)?),
            None => None,
        };
        let ranking = Ranking::new(&orbits, &sizes, places, regions);
        let is_simple = ranking.is_narrow
            && !puzzle.is_restricted()
            && orbits[0].classes.len() == puzzle.cells();

        let kind = if paired.is_some() { IndexKind::Halved } else { kind };
        let mut graph = Self::assemble(
            puzzle,
            kind,
            Numbering::Ranked(Box::new(ranking)),
            pieces,
            puzzle_stickers,
        );
        graph.grid = grid.cloned();
        graph.slot_of_tile = is_simple.then(|| {
            let mut slots = [0; LANE];
            invert(
                &graph
                    .pieces
                    .iter()
                    .map(|&piece| puzzle.tile_set().goal.poses[usize::from(piece)] as u8)
                    .collect::<Vec<_>>(),
                &mut slots,
            );
            slots
        });
        graph.half = paired.zip(parities).map(|(first_slot, odd)| {
            let is_goal_odd = is_odd(graph.goal[..puzzle.cells()].iter().copied());
            Half { first_slot, odd: array::from_fn(|cell| odd[cell % odd.len()] ^ is_goal_odd) }
        });
        Some(graph)
    }

    /// A graph with a numbering, and with no tables of bytes yet.
    fn bare(puzzle: &Puzzle, kind: IndexKind, numbering: Numbering) -> Self {
        Self {
            puzzle: puzzle.clone(),
            compact: None,
            kind,
            numbering,
            goal: [0; COMPACT_CELLS],
            goal_rank: 0,
            pieces: Vec::new(),
            renamings: Vec::new(),
            own_stickers: renaming([]),
            puzzle_stickers: renaming([]),
            lanes: 0,
            blank_moves: Vec::new(),
            legal_moves: [LegalMoves::default(); COMPACT_CELLS],
            degree: puzzle.move_set().degree(),
            grid: None,
            slot_of_tile: None,
            half: None,
        }
    }

    fn assemble(
        puzzle: &Compact,
        kind: IndexKind,
        numbering: Numbering,
        pieces: Vec<u8>,
        puzzle_stickers: Renaming,
    ) -> Self {
        let own_stickers = inverse(&puzzle_stickers);
        let moves = puzzle.move_set();
        let renamings = puzzle.renamings().iter().map(|moved| {
            puzzle_stickers.map(|sticker| own_stickers[usize::from(moved[usize::from(sticker)])])
        });
        let mut graph = Self {
            compact: Some(puzzle.clone()),
            pieces,
            renamings: renamings.collect(),
            own_stickers,
            puzzle_stickers,
            lanes: puzzle.lanes(),
            blank_moves: moves
                .all()
                .map(|step| moves.blank_cells(step).map(|cell| cell as u8).into())
                .collect(),
            legal_moves: array::from_fn(|cell| LegalMoves::of(puzzle, cell % puzzle.cells())),
            ..Self::bare(puzzle.source(), kind, numbering)
        };
        graph.goal = graph.vertex(&puzzle.home());
        if graph.len() < u64::MAX {
            graph.goal_rank = graph.rank(Portable, &graph.goal);
        }
        graph
    }
}
