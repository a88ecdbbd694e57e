//! Shortest solutions of a puzzle that has no compact form: IDA* that ends in a ball round the goal.
//!
//! The ball is grown whenever a round has taken longer than its next level would. So the two halves
//! of the work stay in balance, as in a search from both ends, and the ball serves later boards too.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use super::ball::Ball;
use super::bound::{Bound, Counts};
use super::followers::{Followers, Sequel};
use super::mover::{Hash, Mover};
use super::tolerance::Tolerance;
use crate::error::Error;
use crate::group::Sticker;
use crate::outcome::Outcome;
use crate::progress::{Control, Progress, Stage};
use crate::puzzle::{Board, Move, Puzzle, Unsolvable};

const MOST_BALL_BYTES: u64 = 1 << 30;
/// A search looks at this many boards between two looks at its control.
const TICK: u64 = 1 << 12;
/// The work that any search may put into the ball, and that is not worth sharing among threads.
const LITTLE_WORK: u64 = 20_000;

pub(crate) struct WideSearch {
    mover: Mover,
    followers: Followers,
    bound: Bound,
    /// A thread that wants a larger ball grows a copy, so that no thread of the pool waits for another.
    ball: Mutex<Arc<Ball>>,
    /// Set if the boards that count as solved are too many for a ball. The bound alone then knows them.
    ends_by_its_bound: bool,
    /// The boards looked at by all searches so far.
    pub nodes: AtomicU64,
}

/// One depth-first search under one limit.
struct Round<'a> {
    search: &'a WideSearch,
    ball: &'a Ball,
    limit: usize,
    control: Control<'a>,
    /// The boards that this board's rounds have looked at, and the count at which this round is given up.
    nodes: &'a AtomicU64,
    most_nodes: u64,
}

/// A board on the way down.
#[derive(Clone, Copy)]
struct Node<'a> {
    contents: &'a [Sticker],
    hash: Hash,
    counts: Counts,
    blank_cell: usize,
    left: usize,
}

/// Ends a descent before its subtree does.
enum Halt {
    /// The moves of a solution, last first.
    Solved(Vec<Move>),
    Stopped,
}

impl WideSearch {
    pub fn new(puzzle: &Puzzle) -> Self {
        let mover = Mover::new(puzzle);
        Self::with(Bound::new(&mover), Ball::new(&mover), mover)
    }

    /// A search for the nearest board that a tolerance admits.
    pub fn within(puzzle: &Puzzle, tolerance: &Tolerance) -> Self {
        let mover = Mover::new(puzzle);
        let endings = tolerance.endings(puzzle).unwrap_or_default();
        let centres = Vec::from_iter(endings.iter().map(|board| mover.contents_of(board)));
        Self::with(Bound::within(&mover, tolerance), Ball::around(&mover, &centres), mover)
    }

    fn with(bound: Bound, ball: Ball, mover: Mover) -> Self {
        Self {
            followers: Followers::new(&mover.puzzle),
            ends_by_its_bound: ball.rim_len() == 0,
            ball: Mutex::new(Arc::new(ball)),
            nodes: AtomicU64::new(0),
            bound,
            mover,
        }
    }

    pub fn bytes_held(&self) -> u64 {
        self.ball().bytes_held()
    }

    fn ball(&self) -> Arc<Ball> {
        self.ball.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The first shortest solution of a board that has one.
    pub fn solve(&self, board: &Board, control: Control) -> Result<Outcome, Error> {
        let (mover, contents) = (&self.mover, &self.mover.contents_of(board));
        let mut limit = self.bound.at_least(mover, contents).max(control.at_least);
        let nodes = &AtomicU64::new(0);
        let mut may_grow = !self.ends_by_its_bound
            && !self.bound.gaps.as_ref().is_some_and(|gaps| gaps.is_tight());
        loop {
            let ball = &*self.ball();
            let solution = ball.way_home(mover, contents);
            limit = solution.as_ref().map_or(limit.max(ball.radius + 1), Vec::len);
            match (solution, control.max_depth) {
                (_, Some(most)) if limit > most => return Ok(Outcome::deeper_than(limit - 1)),
                (Some(moves), _) => return Ok(Outcome::Solved(moves)),
                _ if ball.rim_len() == 0 && !self.ends_by_its_bound => {
                    return Ok(Outcome::Unsolvable(Unsolvable::Unreached));
                }
                _ => {}
            }
            may_grow &= ball.bytes_to_grow(mover) <= MOST_BALL_BYTES;
            let budget = ball.next_edges(mover).max(LITTLE_WORK).max(2 * nodes.load(Relaxed));
            let most_nodes = if may_grow { nodes.load(Relaxed) + budget } else { u64::MAX };
            match (Round { search: self, ball, limit, control, nodes, most_nodes }).run(contents) {
                Some(Halt::Solved(backwards)) => {
                    return Ok(Outcome::Solved(backwards.into_iter().rev().collect()));
                }
                None if !control.is_stopped() => limit += 1,
                None => return Ok(Outcome::stopped(limit + 1)),
                Some(Halt::Stopped) => {
                    match control.go_on().and_then(|()| self.grow(ball, budget, control)) {
                        Err(Error::Cancelled) => return Ok(Outcome::stopped(limit)),
                        // A smaller ball is slower, and no less right.
                        Err(Error::Memory { .. }) => may_grow = false,
                        grown => grown?,
                    }
                }
            }
        }
    }

    /// Adds a level to the ball, and more while they take no more than `edges` in all.
    fn grow(&self, ball: &Ball, mut edges: u64, control: Control) -> Result<(), Error> {
        let mut ball = ball.clone();
        while let Some(left) = edges.checked_sub(ball.next_edges(&self.mover))
            && ball.rim_len() > 0
            && ball.bytes_to_grow(&self.mover) <= MOST_BALL_BYTES
        {
            (ball, edges) = (ball.grown(&self.mover, control)?, left);
        }
        let mut shared = self.ball.lock().unwrap_or_else(PoisonError::into_inner);
        if ball.radius > shared.radius {
            *shared = Arc::new(ball);
        }
        Ok(())
    }
}

impl Round<'_> {
    /// Threads take the first moves, and the first of those moves that has a solution wins.
    fn run(&self, contents: &[Sticker]) -> Option<Halt> {
        let WideSearch { mover, bound, .. } = self.search;
        let root = Node {
            contents,
            hash: mover.hash(contents),
            counts: bound.counts(mover, contents),
            blank_cell: mover.blank_cell(contents),
            left: self.limit,
        };
        let first_solved = &AtomicU64::new(u64::MAX);
        let below = |step: usize| {
            let mut stack = vec![0; (self.limit - self.ball.radius) * mover.cells()];
            let is_overtaken = &|| first_solved.load(Relaxed) < step as u64;
            let mut descent = Descent { round: self, is_overtaken, nodes: 0 };
            let halt = descent.after(&root, Move::numbered(step), &mut stack).err();
            let halt = halt.or(descent.tick().err())?;
            if matches!(halt, Halt::Solved(_)) {
                first_solved.fetch_min(step as u64, Relaxed);
            }
            Some(halt)
        };
        let mut steps = mover.legal(root.blank_cell);
        match self.nodes.load(Relaxed) > LITTLE_WORK {
            true => steps.into_par_iter().with_max_len(1).find_map_first(below),
            false => steps.find_map(below),
        }
    }
}

/// One thread's part of a round.
struct Descent<'a> {
    round: &'a Round<'a>,
    /// Whether an earlier first move has led to a solution.
    is_overtaken: &'a dyn Fn() -> bool,
    /// The boards looked at since the last tick.
    nodes: u64,
}

impl Descent<'_> {
    /// Searches below one move from a board. `stack` has room for the contents of the boards on the way.
    fn after(&mut self, parent: &Node, step: Move, stack: &mut [Sticker]) -> Result<(), Halt> {
        let Round { search: WideSearch { mover, followers, bound, .. }, ball, .. } = self.round;
        self.nodes += 1;
        if self.nodes >= TICK {
            self.tick()?;
        }
        let left = parent.left - 1;
        let Some(counts) = bound.after(mover, parent.contents, parent.counts, step, left) else {
            return Ok(());
        };
        if left == 0 && self.round.search.ends_by_its_bound {
            return Err(Halt::Solved(vec![step]));
        }
        let hash = mover.hash_after(parent.contents, parent.hash, step);
        if left == ball.radius && ball.distance(hash).is_none() {
            return Ok(());
        }
        let (contents, stack) = stack.split_at_mut(mover.cells());
        mover.write_after(parent.contents, step, contents);
        let below = if left == ball.radius {
            let way = ball.way_home(mover, contents);
            way.map_or(Ok(()), |way| Err(Halt::Solved(way.into_iter().rev().collect())))
        } else {
            let blank_cell = mover.puzzle.move_set().blank_cells(step)[1];
            let node = Node { contents, hash, counts, blank_cell, left };
            let sequel = followers.after(Some(step));
            let steps = mover.legal(blank_cell).map(Move::numbered);
            steps
                .filter(|&next| sequel(next) == Sequel::Useful)
                .try_for_each(|next| self.after(&node, next, stack))
        };
        below.map_err(|mut halt| {
            if let Halt::Solved(backwards) = &mut halt {
                backwards.push(step);
            }
            halt
        })
    }

    fn tick(&mut self) -> Result<(), Halt> {
        let Round { search, limit, control, nodes, most_nodes, .. } = *self.round;
        let new = std::mem::take(&mut self.nodes);
        search.nodes.fetch_add(new, Relaxed);
        let done = nodes.fetch_add(new, Relaxed) + new;
        (control.observer)(Progress { stage: Stage::Searching(limit), done, total: 0 });
        let is_over =
            done > most_nodes || new == TICK && control.is_stopped() || (self.is_overtaken)();
        if is_over { Err(Halt::Stopped) } else { Ok(()) }
    }
}
