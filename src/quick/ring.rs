//! Scores a ring: one move turns all the pieces together, and the others shuffle a few neighbours.
//!
//! A turn changes every piece's cell, but brings the board no nearer to being in order. So pieces
//! are measured in a *frame* that turns with the ring, and only a shuffle changes the score. The
//! frame is chosen at the start, as the one in which the pieces have least far to go.

use crate::group::Sticker;
use crate::puzzle::{Move, Puzzle};
use crate::wide::Mover;

/// On a shorter ring, tables of a few pieces each guide better.
const FEWEST_CELLS: usize = 33;
/// A shuffle moves at most one cell in this many.
const LOCALITY: usize = 8;

pub(super) struct Ring {
    /// For each cell, its place round the ring.
    places: Vec<usize>,
    /// For each move that turns the ring, by how many places.
    turns: Vec<Option<usize>>,
    /// For each distance forwards round the ring, what a piece counts that is so far from home.
    terms: Vec<i32>,
}

impl Ring {
    /// `None` for any other puzzle.
    pub fn of(puzzle: &Puzzle) -> Option<Self> {
        let (cells, moves) = (puzzle.cells(), puzzle.move_set());
        if cells < FEWEST_CELLS || puzzle.data().cells.have_twists() {
            return None;
        }
        let mut cycles = puzzle.rules().iter().flat_map(|rule| rule.permutation.cycles());
        let round = cycles.find(|cycle| cycle.len() == cells)?;
        let mut places = vec![0; cells];
        round.iter().enumerate().for_each(|(place, &cell)| places[usize::from(cell)] = place);
        let turn = |step: Move| {
            let effect = moves.effect(step);
            let distance = |cell: usize| {
                (cells + places[cell] - places[usize::from(effect.sources()[cell])]) % cells
            };
            let turn =
                Some(distance(0)).filter(|&first| (0..cells).all(|cell| distance(cell) == first));
            (turn.is_some() || moves.support(step).len() * LOCALITY <= cells).then_some(turn)
        };
        let turns = moves.all().map(turn).collect::<Option<_>>()?;
        let term = |forwards: usize| forwards.min(cells - forwards).pow(2) as i32;
        Some(Self { turns, places, terms: (0..cells).map(term).collect() })
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    #[inline]
    fn term(&self, cell: usize, piece: Sticker, frame: u16) -> i32 {
        let home = self.places[usize::from(piece)] + usize::from(frame);
        self.terms[(2 * self.len() + self.places[cell] - home) % self.len()]
    }

    pub fn score_and_frame(&self, contents: &[Sticker]) -> (i32, u16) {
        let score = |frame: u16| {
            contents.iter().enumerate().map(|(cell, &piece)| self.term(cell, piece, frame)).sum()
        };
        (0..self.len() as u16).map(|frame| (score(frame), frame)).min().unwrap_or_default()
    }

    #[inline]
    pub fn frame_after(&self, frame: u16, step: Move) -> u16 {
        ((usize::from(frame) + self.turns[step.index()].unwrap_or(0)) % self.len()) as u16
    }

    #[inline]
    pub fn change(&self, mover: &Mover, contents: &[Sticker], frame: u16, step: Move) -> i32 {
        let mut change = 0;
        if self.turns[step.index()].is_none() {
            mover.each_arrival(contents, step, |cell, piece| {
                change += self.term(cell, piece, frame) - self.term(cell, contents[cell], frame);
            });
        }
        change
    }
}
