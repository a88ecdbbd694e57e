//! Scores boards for a beam. A score may overestimate, so it proves nothing; but it tells boards
//! apart far better than a bound does.
//!
//! The guide is chosen by the shape of the moves. Each scores a child from its parent, at the cost
//! of what the move changes.

use super::ring::Ring;
use super::slides::Slides;
use super::sums::{Entries, Sums};
use crate::error::Error;
use crate::group::Sticker;
use crate::progress::Control;
use crate::puzzle::{Gaps, Move, Puzzle};
use crate::wide::{Bound, Mover};

pub(super) enum Guide {
    Slides(Slides),
    /// The gap bound is so near the truth that nothing guides better.
    Gaps(Gaps),
    Ring(Ring),
    Sums(Sums),
}

/// A board's score, with what the guide must remember to score its children.
#[derive(Clone, Copy, Default)]
pub(super) struct Scored {
    pub score: i32,
    /// How far a [`Ring`] is turned.
    frame: u16,
}

/// One thread's room to score in.
pub(super) struct Scorer<'a> {
    guide: &'a Guide,
    mover: &'a Mover,
    entries: Entries,
}

/// Whether a puzzle's beam has tables to build before it can start.
pub(crate) fn needs_tables(puzzle: &Puzzle) -> bool {
    Guide::without_tables(puzzle).is_none()
}

impl Guide {
    pub fn new(mover: &Mover, bound: &Bound, control: Control) -> Result<Self, Error> {
        let with_tables = || Sums::new(&mover.puzzle, bound, control).map(Self::Sums);
        Self::without_tables(&mover.puzzle).map_or_else(with_tables, Ok)
    }

    fn without_tables(puzzle: &Puzzle) -> Option<Self> {
        (Slides::of(puzzle).map(Self::Slides))
            .or_else(|| Gaps::of(puzzle).map(Self::Gaps))
            .or_else(|| Ring::of(puzzle).map(Self::Ring))
    }

    pub fn bytes_held(&self) -> u64 {
        if let Self::Sums(sums) = self { sums.bytes_held() } else { 0 }
    }

    /// A true lower bound, from any tables that it has.
    pub fn at_least(&self, positions: &[Sticker]) -> usize {
        if let Self::Sums(sums) = self { sums.farthest(positions) } else { 0 }
    }

    /// The moves that may rightly pass with no gain in the score.
    pub fn patience(&self) -> usize {
        if let Self::Ring(ring) = self { ring.len() } else { 0 }
    }

    pub fn score(&self, mover: &Mover, contents: &[Sticker]) -> Scored {
        let (score, frame) = match self {
            Self::Slides(slides) => (slides.score(contents), 0),
            Self::Gaps(gaps) => (gaps.count(contents) as i32, 0),
            Self::Ring(ring) => ring.score_and_frame(contents),
            Self::Sums(sums) => (sums.score(&mover.transposed(contents)), 0),
        };
        Scored { score, frame }
    }

    /// What to keep of a child that has been given this score.
    #[inline]
    pub fn after(&self, parent: Scored, step: Move, score: i32) -> Scored {
        let frame =
            if let Self::Ring(ring) = self { ring.frame_after(parent.frame, step) } else { 0 };
        Scored { score, frame }
    }
}

impl<'a> Scorer<'a> {
    pub fn new(guide: &'a Guide, mover: &'a Mover) -> Self {
        Self { guide, mover, entries: Entries::default() }
    }

    /// Calls `visit` with each move, and the score of the board that it leads to.
    #[inline]
    pub fn score_children(
        &mut self,
        contents: &[Sticker],
        parent: Scored,
        steps: impl Iterator<Item = Move>,
        mut visit: impl FnMut(Move, i32),
    ) {
        let Self { guide, mover, entries } = self;
        if let Guide::Sums(sums) = guide {
            sums.look_up(mover, contents, entries);
        }
        for step in steps {
            let score = match guide {
                Guide::Slides(slides) => parent.score + slides.change(mover, contents, step),
                Guide::Gaps(gaps) => parent.score + gaps.change(contents, step) as i32,
                Guide::Ring(ring) => {
                    parent.score + ring.change(mover, contents, parent.frame, step)
                }
                Guide::Sums(sums) => sums.score_child(mover, entries, parent.score, step),
            };
            visit(step, score);
        }
    }
}
