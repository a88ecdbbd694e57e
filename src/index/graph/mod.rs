//! A puzzle, or a pattern of it, as a graph: vertices are numbered by rank, and moves are edges.

mod build;

use std::array;
use std::ops::Range;
use std::sync::Arc;

use super::ranking::Ranking;
use super::regions::SlideGrid;
use super::sifting::Sifting;
use super::sparse::Sparse;
use super::{Places, lane_of};
use crate::bits::{self, bits_of, invert, is_odd};
use crate::compact::{BytePositions, COMPACT_CELLS, Compact};
use crate::puzzle::{Board, Move, Puzzle};
use crate::simd::portable::Portable;
use crate::simd::{LANE, Lane, LanePair, Renaming, Simd};

/// How vertices are numbered. The values are those of a table's header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IndexKind {
    Whole = 1,
    /// Where parity rules out half of the boards, two tiles are indexed as if they were alike.
    Halved = 2,
    Sifted = 3,
    Pattern = 4,
    /// A pattern in which only the moves of its own tiles count.
    Regions = 5,
    /// A few pieces of a large puzzle, among many that are alike.
    Sparse = 7,
}

/// The moves that can be made with the blank on one cell.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LegalMoves {
    first: u32,
    count: u8,
}

impl LegalMoves {
    fn of(puzzle: &Puzzle, blank_cell: usize) -> Self {
        let legal = puzzle.move_set().legal(blank_cell);
        Self { first: legal.start as u32, count: legal.len() as u8 }
    }

    /// The moves' numbers. A table stores a move as its offset in this range: its code.
    #[inline(always)]
    pub fn moves(self) -> Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.count)
    }

    #[inline(always)]
    pub fn decode(self, code: u8) -> Option<Move> {
        (code < self.count).then_some(Move::numbered(self.first as usize + usize::from(code)))
    }
}

/// How a vertex gets its number: by a Lehmer rank, by sifting down the stabiliser chain, or by the
/// few pieces that a large puzzle's goal tells apart.
#[derive(Clone, Debug)]
pub(super) enum Numbering {
    Ranked(Box<Ranking>),
    Sifted(Box<Sifting>),
    Sparse(Box<Sparse>),
}

/// The boards of a puzzle or a projection, with their numbers and their moves. None is stored.
#[derive(Clone, Debug)]
pub(crate) struct Graph {
    /// The puzzle whose boards it takes and gives.
    pub puzzle: Puzzle,
    /// The bytes that its vertices are made of. A sparse graph has none, and none of the tables below.
    pub compact: Option<Compact>,
    pub kind: IndexKind,
    pub(super) numbering: Numbering,
    pub goal: Places,
    /// 0 if there are too many vertices to number.
    pub goal_rank: u64,
    /// For each slot, the cell of its piece in the goal.
    pub pieces: Vec<u8>,
    /// The graph's name for each of the puzzle's stickers, and the reverse.
    pub own_stickers: Renaming,
    puzzle_stickers: Renaming,
    lanes: usize,
    /// For each move, the new name of each sticker.
    pub renamings: Vec<Renaming>,
    /// For each move, the blank's place before and after.
    blank_moves: Vec<(u8, u8)>,
    /// By the place of slot 0: the blank, if there is one.
    legal_moves: [LegalMoves; COMPACT_CELLS],
    /// The most of those.
    degree: usize,
    pub grid: Option<Arc<SlideGrid>>,
    /// A shortcut for a narrow graph of one orbit, in which no tile repeats.
    slot_of_tile: Option<Lane>,
    half: Option<Half>,
}

/// In a halved index, tells which of the two boards that share a number is the solvable one.
#[derive(Clone, Debug)]
struct Half {
    first_slot: usize,
    /// Whether the places of a solvable board are an odd permutation, by the place of slot 0.
    odd: [bool; COMPACT_CELLS],
}

/// A move as seen from the board that it leads to.
#[derive(Clone, Debug)]
pub(crate) struct IncomingMove {
    /// Renames stickers back to what they were before the move.
    undo: Renaming,
    code: u8,
}

impl Graph {
    /// The number of vertices, or `u64::MAX` if there are more. Then none may be ranked.
    pub fn len(&self) -> u64 {
        match &self.numbering {
            Numbering::Ranked(ranking) => ranking.len,
            Numbering::Sifted(sifting) => sifting.len,
            Numbering::Sparse(sparse) => sparse.len,
        }
    }

    #[inline(always)]
    pub fn rank(&self, simd: impl Simd, places: &Places) -> u64 {
        match &self.numbering {
            Numbering::Ranked(ranking) => ranking.rank(simd, places),
            Numbering::Sifted(sifting) => simd.apart(
                #[inline(always)]
                || sifting.rank(simd, places),
            ),
            Numbering::Sparse(sparse) => sparse.rank(places),
        }
    }

    #[inline(always)]
    pub fn unrank(&self, simd: impl Simd, rank: u64) -> Places {
        match &self.numbering {
            Numbering::Ranked(ranking) => ranking.unrank(rank),
            Numbering::Sifted(sifting) => simd.apart(
                #[inline(always)]
                || sifting.unrank(simd, rank),
            ),
            Numbering::Sparse(sparse) => sparse.unrank(rank),
        }
    }

    /// Whether a vertex fits a lane, so that hot loops can work on many at once.
    #[inline(always)]
    pub fn is_narrow(&self) -> bool {
        matches!(&self.numbering, Numbering::Ranked(ranking) if ranking.is_narrow)
    }

    /// The ranks of many vertices of a narrow graph.
    #[inline(always)]
    pub fn rank_all(&self, simd: impl Simd, lanes: &[Lane], ranks: &mut [u64]) {
        if let Numbering::Ranked(ranking) = &self.numbering {
            simd.apart(
                #[inline(always)]
                || ranking.rank_all(simd, lanes, ranks),
            );
        }
    }

    fn vertex(&self, positions: &BytePositions) -> Places {
        let sticker = |&piece: &u8| self.own_stickers[usize::from(positions[usize::from(piece)])];
        array::from_fn(|slot| self.pieces.get(slot).map_or(slot as u8, sticker))
    }

    /// The vertex of a board that holds the puzzle's tiles, unless the index has none for it.
    #[inline(always)]
    pub fn places(&self, simd: impl Simd, board: &Board) -> Option<Places> {
        let mut places = self.goal;
        if self.is_narrow() {
            return self.locate(board, &mut places.as_chunks_mut().0[0]).then_some(places);
        } else if let Some(sparse) = self.sparse() {
            return sparse.vertex(board);
        }
        places = self.vertex(&self.compact.as_ref()?.locate(board)?);
        // Digits that follow from the others are not in the rank, and may be wrong in the board.
        (self.board(self.unrank(simd, self.rank(simd, &places))) == *board).then_some(places)
    }

    /// [`places`](Self::places) in a narrow graph, written over another vertex: a copy would stall
    /// on the fresh bytes.
    #[inline(always)]
    pub fn locate(&self, board: &Board, places: &mut Lane) -> bool {
        let Some(slot_of_tile) = &self.slot_of_tile else {
            let positions = self.compact.as_ref().and_then(|compact| compact.locate(board));
            return positions
                .map(|positions| *places = lane_of(&self.vertex(&positions)))
                .is_some();
        };
        for (place, &tile) in (0..).zip(&board.poses[..self.pieces.len().min(LANE)]) {
            places[usize::from(slot_of_tile[usize::from(tile) % LANE]) % LANE] = place;
        }
        self.half.as_ref().is_none_or(|half| half.holds(places))
    }

    /// The board of a vertex of a complete table.
    pub fn board(&self, mut places: Places) -> Board {
        let Some(compact) = &self.compact else {
            return self
                .sparse()
                .map_or_else(|| self.puzzle.goal(), |sparse| sparse.board(&places));
        };
        if let Some(half) =
            self.half.as_ref().filter(|half| !half.holds(&places[..self.pieces.len()]))
        {
            places.swap(half.first_slot, half.first_slot + 1);
        }
        let mut positions = [0; COMPACT_CELLS];
        for (&piece, sticker) in self.pieces.iter().zip(places) {
            positions[usize::from(piece)] = self.puzzle_stickers[usize::from(sticker)];
        }
        compact.board_at(&positions)
    }

    /// The board that has this rank in a complete table.
    pub fn board_of(&self, rank: u64) -> Board {
        self.board(self.unrank(Portable, rank))
    }

    /// The moves of a complete table's vertex.
    #[inline(always)]
    pub fn legal_moves(&self, places: &Places) -> LegalMoves {
        match self.sparse() {
            Some(sparse) => LegalMoves::of(&self.puzzle, sparse.blank_cell(places)),
            None => self.legal_moves_at(places[0]),
        }
    }

    /// The same in a compact graph, given the place of slot 0.
    #[inline(always)]
    pub fn legal_moves_at(&self, first_place: u8) -> LegalMoves {
        self.legal_moves[usize::from(first_place) % COMPACT_CELLS]
    }

    #[inline(always)]
    fn sparse(&self) -> Option<&Sparse> {
        if let Numbering::Sparse(sparse) = &self.numbering { Some(sparse) } else { None }
    }

    /// Lists the moves that are a vertex's edges. They depend on which cells are taken, and on
    /// the blank, but not on the order of the tiles.
    #[inline(always)]
    pub fn list_edges(&self, places: &Places, steps: &mut Vec<usize>) {
        steps.clear();
        let Some(grid) = &self.grid else {
            return steps.extend(self.legal_moves(places).moves());
        };
        let taken =
            bits::set_of(places[1..self.pieces.len()].iter().map(|&place| usize::from(place)));
        let region = grid.region(places[0].into(), !taken);
        for tile in bits_of(taken) {
            for cell in bits_of(grid.neighbours[tile] & region) {
                steps.push(grid.slides[tile][cell].into());
            }
        }
    }

    /// Whether a vertex is an odd number of moves from the goal, where its occupied cells tell.
    #[inline(always)]
    pub fn is_odd(&self, places: &Places) -> Option<bool> {
        let dark = self.grid.as_ref()?.dark;
        // Each move takes a tile to the other colour.
        let slots = places.iter().zip(&self.goal).take(self.pieces.len()).skip(1);
        Some(slots.fold(0, |odd, (&place, &home)| odd ^ dark >> place ^ dark >> home) & 1 == 1)
    }

    /// At least as many edges as any vertex has.
    pub fn degree(&self) -> usize {
        let most = self.degree;
        if self.grid.is_some() {
            (most * (self.pieces.len() - 1)).min(self.renamings.len() / 2)
        } else {
            most
        }
    }

    /// [`after`](Self::after) in a narrow graph.
    #[inline(always)]
    pub fn lane_after(&self, simd: impl Simd, places: &Lane, step: usize) -> Lane {
        simd.pick(&self.renamings[step].as_chunks().0[0], places)
    }

    /// The vertex after a move.
    #[inline(always)]
    pub fn after(&self, simd: impl Simd, places: &Places, step: usize) -> Places {
        if self.is_narrow() {
            return bytemuck::cast([self.lane_after(simd, &lane_of(places), step); 4]);
        } else if let Some(sparse) = self.sparse() {
            return sparse.after(places, Move::numbered(step));
        }
        let next = simd.rename(&self.renamings[step], self.lanes, places, self.pieces.len());
        let [mut low, high]: [LanePair; 2] = bytemuck::cast(next);
        if self.grid.is_some() {
            // The blank has roamed to the move's cell. To set one byte would stall the next load.
            let first_byte = |byte: u8| simd.join(&u128::from(byte).to_le_bytes(), &[0; LANE]);
            low = simd.store(simd.or(
                simd.without(simd.load(&low), first_byte(!0)),
                first_byte(self.blank_moves[step].1),
            ));
        }
        bytemuck::cast([low, high])
    }

    /// The moves that lead to a vertex, by the place of its blank. Without one, all are in the first.
    pub fn incoming_moves(&self) -> Vec<Vec<IncomingMove>> {
        let mut incoming_moves = vec![Vec::new(); COMPACT_CELLS];
        for (step, (&(from, to), renaming)) in
            self.blank_moves.iter().zip(&self.renamings).enumerate()
        {
            let code = (step - self.legal_moves_at(from).moves().start) as u8;
            incoming_moves[if self.puzzle.slides() { usize::from(to) } else { 0 }]
                .push(IncomingMove { undo: inverse(renaming), code });
        }
        incoming_moves
    }

    /// Lists the vertices that have an edge to this one, each with that edge's code.
    #[inline(always)]
    pub fn list_origins(
        &self,
        simd: impl Simd,
        incoming_moves: &[Vec<IncomingMove>],
        places: &Places,
        origins: &mut Vec<(Places, u8)>,
    ) {
        origins.clear();
        if let Some(sparse) = self.sparse() {
            return origins.extend(sparse.origins(places));
        } else if self.grid.is_some() {
            let mut steps = Vec::new();
            self.list_edges(places, &mut steps);
            for step in steps {
                origins.push((self.after(simd, places, step), 0));
            }
            return;
        }
        for IncomingMove { undo, code } in
            &incoming_moves[if self.puzzle.slides() { usize::from(places[0]) } else { 0 }]
        {
            origins.push((simd.rename(undo, self.lanes, places, self.pieces.len()), *code));
        }
    }
}

impl Half {
    #[inline(always)]
    fn holds(&self, places: &[u8]) -> bool {
        is_odd(places.iter().copied()) == self.odd[usize::from(places[0]) % COMPACT_CELLS]
    }
}

fn inverse(renaming: &Renaming) -> Renaming {
    let mut inverse = [0; 256];
    invert(renaming, &mut inverse);
    inverse
}
