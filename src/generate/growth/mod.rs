//! Counts a puzzle's boards by their distance from the goal, and saves no table.

mod classes;
mod frontier;
mod tally;

use std::ops::ControlFlow;

use self::classes::Classes;
use self::frontier::Frontier;
pub(super) use self::tally::Tally;
use super::method::Method;
use crate::compact::Compact;
use crate::error::Error;
use crate::index::Graph;
use crate::memory;
use crate::outcome::Limit;
use crate::progress::Control;
use crate::puzzle::{Board, Puzzle};
use crate::wide::{Ball, Mover};

/// An edge between classes costs about as much as this many of the block search's.
const EDGE_COST: u64 = 2000;

/// The number of boards at each distance from the goal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Growth {
    /// From the goal's 1 on. Each is exact.
    pub depths: Vec<u64>,
    /// What stopped the count, unless these are all the boards.
    pub limit: Option<Limit>,
    /// Some of the farthest boards, if they were asked for. Only a complete count knows any.
    pub antipodes: Vec<Board>,
}

impl Growth {
    /// Counts level by level, and tells `visit` each depth and its boards. It stops at the bounds of
    /// `control`, where the memory ends, or when `visit` breaks.
    ///
    /// ```
    /// use permtable::{Control, Growth, Puzzle};
    ///
    /// let cube = Puzzle::named("cube-3x3x3")?;
    /// let control = Control::default().max_depth(3);
    /// let growth = Growth::of(&cube, control, |_, _| std::ops::ControlFlow::Continue(()))?;
    /// assert_eq!(growth.depths, [1, 18, 243, 3240]);
    /// # Ok::<(), permtable::Error>(())
    /// ```
    pub fn of(
        puzzle: &Puzzle,
        control: Control,
        visit: impl FnMut(usize, u64) -> ControlFlow<()>,
    ) -> Result<Self, Error> {
        Self::with_antipodes(puzzle, 0, control, visit)
    }

    /// The same, with up to `antipodes` of the farthest boards.
    pub fn with_antipodes(
        puzzle: &Puzzle,
        antipodes: usize,
        control: Control,
        mut visit: impl FnMut(usize, u64) -> ControlFlow<()>,
    ) -> Result<Self, Error> {
        let graph = Graph::of(puzzle);
        let method = graph
            .as_ref()
            .map(|graph| Method::new(graph, 0))
            .filter(|method| memory::require("", method.memory(), None).is_ok());
        let control = control.starting_now();
        Self::by(puzzle, method, true, Tally::new(puzzle, antipodes, control, &mut visit), control)
    }

    /// The first levels are searched class by class, until the block search would be quicker.
    pub(super) fn by(
        puzzle: &Puzzle,
        method: Option<Method>,
        uses_symmetries: bool,
        mut tally: Tally,
        control: Control,
    ) -> Result<Self, Error> {
        let most_edges = method.map_or(u64::MAX, |method| method.cost() / EDGE_COST);
        let mut count = || {
            if let ControlFlow::Break(limit) = tally.add(0, 1) {
                return tally.end(limit, |_| Ok(vec![puzzle.goal()]));
            }
            let first_levels = match Compact::of(puzzle) {
                Some(compact) => {
                    let classes = Classes::new(&compact, uses_symmetries);
                    let by_classes = match classes.key_bits() {
                        ..=64 => by_classes::<1>,
                        65..=128 => by_classes::<2>,
                        129..=256 => by_classes::<4>,
                        _ => by_classes::<8>,
                    };
                    by_classes(&classes, most_edges, &mut tally, control)
                }
                None => by_hashes(puzzle, most_edges, &mut tally, control),
            };
            match (first_levels, method) {
                (Ok(Some(Limit::Work)) | Err(Error::Memory { .. }), Some(method)) => {
                    by_blocks(method, &mut tally, control)
                }
                (ended, _) => ended,
            }
        };
        match count() {
            Err(Error::Memory { .. }) => Self::tallied(tally, Ok(Some(Limit::Memory))),
            ended => Self::tallied(tally, ended),
        }
    }

    /// The levels that were counted stand, even if the search was cancelled.
    pub(super) fn tallied(
        tally: Tally,
        ended: Result<Option<Limit>, Error>,
    ) -> Result<Self, Error> {
        let limit = match ended {
            Err(Error::Cancelled) => Some(Limit::Cancelled),
            ended => ended?,
        };
        Ok(Self { depths: tally.depths, limit, antipodes: tally.antipodes })
    }
}

fn by_classes<const WORDS: usize>(
    classes: &Classes,
    most_edges: u64,
    tally: &mut Tally,
    control: Control,
) -> Result<Option<Limit>, Error> {
    let mut frontier = Frontier::<WORDS>::new(classes);
    let mut edges = 0;
    loop {
        edges += frontier.edges();
        if edges > most_edges {
            return Ok(Some(Limit::Work));
        }
        let depth = tally.depths.len();
        let is_last = depth == tally.last_depth && tally.most_antipodes == 0;
        if let ControlFlow::Break(limit) =
            tally.add(depth, frontier.advance(depth, is_last, control)?)
        {
            return tally.end(limit, |most| Ok(frontier.farthest(most)));
        }
    }
}

/// A puzzle with no compact form is searched board by board.
fn by_hashes(
    puzzle: &Puzzle,
    most_edges: u64,
    tally: &mut Tally,
    control: Control,
) -> Result<Option<Limit>, Error> {
    let mover = Mover::new(puzzle);
    let mut ball = Ball::new(&mover);
    let mut edges = 0;
    loop {
        edges += ball.next_edges(&mover);
        if edges > most_edges {
            return Ok(Some(Limit::Work));
        }
        ball = ball.grown(&mover, control)?;
        if let ControlFlow::Break(limit) = tally.add(ball.radius, ball.rim_len() as u64) {
            return tally.end(limit, |most| Ok(ball.farthest(&mover).take(most).collect()));
        }
    }
}

fn by_blocks(
    mut method: Method,
    tally: &mut Tally,
    control: Control,
) -> Result<Option<Limit>, Error> {
    method.record.farthest = tally.most_antipodes;
    let mut search = method.start(control)?;
    let mut depth = 0;
    loop {
        depth += 1;
        if let ControlFlow::Break(limit) =
            tally.add(depth, search.advance(Some(0), &method.meter(depth, control))?)
        {
            let board = |rank| method.graph.board_of(rank);
            return tally.end(limit, |_| Ok(search.farthest().into_iter().map(board).collect()));
        }
    }
}
