//! Lower bounds that need no table: the pieces' own distances, and the gaps of a row.

use rustc_hash::FxHashMap;

use super::mover::Mover;
use super::tolerance::Tolerance;
use crate::group::Sticker;
use crate::puzzle::{Gaps, Move, Pose, distances_alone};

pub(crate) struct Bound {
    /// For each piece and sticker, the moves that the piece would need from there on its own.
    pub alone: Vec<Vec<u16>>,
    /// The most that one move takes off the sum of those, and the most that may be left at the end.
    most_shifted: usize,
    slack: usize,
    pub gaps: Option<Gaps>,
}

/// What the bounds count of one board. A move changes the counts only where it changes the board.
#[derive(Clone, Copy)]
pub(super) struct Counts {
    distances: usize,
    gaps: usize,
}

impl Bound {
    pub fn new(mover: &Mover) -> Self {
        let puzzle = &mover.puzzle;
        // Pieces that are alike have the same distances.
        let mut by_tile = FxHashMap::default();
        let alone = |piece: usize| {
            let tile = puzzle.tile_set().tile_number(puzzle.tile_set().goal.poses[piece]);
            by_tile.entry(tile).or_insert_with(|| distances_alone(puzzle, piece)).clone()
        };
        Self {
            alone: (0..puzzle.cells()).map(alone).collect(),
            most_shifted: puzzle.move_set().most_shifted(),
            slack: 0,
            gaps: Gaps::of(puzzle),
        }
    }

    /// Counts wrong stickers in place of distances. With no moves left, it passes just the boards
    /// that the tolerance admits.
    pub(super) fn within(mover: &Mover, tolerance: &Tolerance) -> Self {
        let puzzle = &mover.puzzle;
        let (cells, tiles, moves) = (&puzzle.data().cells, puzzle.tile_set(), puzzle.move_set());
        let of_piece = |&home: &Pose| {
            let wrong = |sticker: Sticker| {
                let pose = tiles.tile(home).pose(cells.twist_of(sticker));
                tolerance.wrong[cells.cell_of(sticker)][usize::from(pose)].unwrap_or(0)
            };
            cells.stickers().map(wrong).collect()
        };
        let worst = Vec::from_iter(tolerance.wrong.iter().map(|own| own.iter().max()?.to_owned()));
        let mended =
            |step| moves.support(step).iter().filter_map(|cell| worst[cell]).map(usize::from).sum();
        Self {
            alone: tiles.goal.poses[..cells.len()].iter().map(of_piece).collect(),
            most_shifted: moves.all().map(mended).fold(1, usize::max),
            slack: tolerance.wildcards,
            gaps: None,
        }
    }

    #[inline(always)]
    fn distance(&self, mover: &Mover, cell: usize, content: Sticker) -> usize {
        let piece = mover.puzzle.data().cells.cell_of(content);
        self.alone[piece][usize::from(mover.sticker(cell, content))].into()
    }

    fn distances(&self, mover: &Mover, contents: &[Sticker]) -> impl Iterator<Item = usize> {
        contents.iter().enumerate().map(|(cell, &content)| self.distance(mover, cell, content))
    }

    pub(super) fn counts(&self, mover: &Mover, contents: &[Sticker]) -> Counts {
        let gaps = self.gaps.as_ref().map_or(0, |gaps| gaps.count(contents));
        Counts { distances: self.distances(mover, contents).sum(), gaps }
    }

    /// The fewest moves that a board can need.
    pub fn at_least(&self, mover: &Mover, contents: &[Sticker]) -> usize {
        let Counts { distances, gaps } = self.counts(mover, contents);
        let by_gaps = self.gaps.as_ref().map_or(0, |own| gaps.div_ceil(own.mended));
        let by_the_sum = distances.saturating_sub(self.slack).div_ceil(self.most_shifted);
        // With slack, any one piece may stay where it is.
        let each = self.distances(mover, contents).filter(|_| self.slack == 0);
        each.fold(by_the_sum.max(by_gaps), usize::max)
    }

    /// The counts after a move, unless they show that the board then needs more than `left` moves.
    #[inline]
    pub(super) fn after(
        &self,
        mover: &Mover,
        contents: &[Sticker],
        mut counts: Counts,
        step: Move,
        left: usize,
    ) -> Option<Counts> {
        if let Some(gaps) = &self.gaps {
            counts.gaps = counts.gaps.wrapping_add_signed(gaps.change(contents, step));
            if counts.gaps > left * gaps.mended {
                return None;
            }
        }
        mover.each_arrival(contents, step, |cell, new| {
            counts.distances += self.distance(mover, cell, new);
            counts.distances -= self.distance(mover, cell, contents[cell]);
        });
        (counts.distances <= left * self.most_shifted + self.slack).then_some(counts)
    }
}
