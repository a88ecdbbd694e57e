//! Beam search: a breadth-first search that keeps only the best boards of each level.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::guide::{Guide, Parent};
use super::incumbent::Incumbent;
use super::moves::Moves;
use crate::clock;
use crate::compact::{BytePositions, Compact};
use crate::error::Error;
use crate::memory::{self, Zeroed};
use crate::progress::Control;
use crate::puzzle::Move;
use crate::simd::portable::Portable;
use crate::simd::{Instructions, Simd, with_simd};

const FIRST_WIDTH: usize = 64;
/// A node names its parent in 24 bits.
const MOST_WIDTH: usize = 1 << 24;
const NODES_A_TASK: usize = 256;
/// The edges that are followed to make the ball round the goal.
const BALL_WORK: usize = 400_000;
/// A beam is given up once its best score has stood for this many levels, and a third of its depth.
const PATIENCE: usize = 30;
/// The hashes that are remembered, for each node of a level.
const SEEN_A_NODE: usize = 16;

/// What a puzzle's beams share.
pub(crate) struct Beam {
    instructions: Instructions,
    moves: Moves,
    guide: Guide,
    /// The distance of each board near the goal, by its hash.
    ball: FxHashMap<u64, u8>,
    /// A board with a higher score is hardly ever in the ball.
    ball_score: i32,
}

/// How one board's beams have gone so far.
#[derive(Default)]
pub(crate) struct Widening {
    /// The width of the last, its depth, and its time.
    last: Option<(usize, usize, Duration)>,
    runs: u64,
    /// Whether any has reached the goal.
    pub has_arrived: bool,
    /// The way to the best board of one that did not.
    pub nearest: Vec<Move>,
}

/// A child, in one number that sorts by score, and then at random: score, noise, parent and move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Child(u64);

impl Child {
    const MOST_SCORE: i32 = (1 << 20) - 1;

    #[inline(always)]
    fn new(score: i32, parent: usize, step: usize, salt: u64) -> Self {
        let link = (parent << 8 | step) as u64;
        let noise = (link ^ salt).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 52;
        Self((score.clamp(0, Self::MOST_SCORE) as u64) << 44 | noise << 32 | link)
    }

    fn score(self) -> i32 {
        (self.0 >> 44) as i32
    }

    fn link(self) -> Link {
        Link(self.0 as u32)
    }
}

/// A node's parent, by its place in the level above, and the move from there.
#[derive(Clone, Copy)]
struct Link(u32);

impl Link {
    fn parent(self) -> usize {
        self.0 as usize >> 8
    }

    fn step(self) -> usize {
        self.0 as usize % 256
    }
}

#[derive(Clone, Copy)]
struct Node {
    positions: BytePositions,
    child: Child,
}

impl Beam {
    pub fn new(puzzle: &Compact, control: Control) -> Result<Self, Error> {
        let moves = Moves::new(puzzle);
        let (guide, ball) =
            rayon::join(|| Guide::new(puzzle, &moves, control), || ball(puzzle, &moves, control));
        let (guide, (ball, rim)) = (guide?, ball?);
        let sample = rim.iter().step_by(rim.len() / 1000 + 1);
        let ball_score =
            sample.map(|positions| guide.score(&moves, positions)).max().unwrap_or(i32::MAX);
        Ok(Self { instructions: Instructions::best(), moves, guide, ball, ball_score })
    }

    pub fn bytes_held(&self) -> u64 {
        let ball = self.ball.capacity() * (size_of::<(u64, u8)>() + 1);
        ball as u64 + self.moves.bytes_held() + self.guide.bytes_held()
    }

    pub fn at_least(&self, positions: &BytePositions) -> usize {
        self.guide.at_least(&self.moves, positions)
    }

    /// Runs ever wider beams, the last of which is made to fit the time that is left.
    pub fn improve(
        &self,
        start: &BytePositions,
        widening: &mut Widening,
        incumbent: &Incumbent,
        control: Control,
    ) -> Result<(), Error> {
        const GROWTH: usize = 4;
        while !incumbent.is_over(control) {
            let width = widening.last.map_or(FIRST_WIDTH, |(width, depth, time)| {
                let left = control.time_left().unwrap_or(Duration::MAX);
                let in_time = (0.9 * width as f64 * left.div_duration_f64(time)) as usize;
                // One wide beam does better than a middling one and another after it.
                let wanted = if in_time < GROWTH.pow(2) * width { in_time } else { GROWTH * width };
                wanted.min(self.widest(depth, wanted)).max(1)
            });
            let started = clock::now();
            widening.runs += 1;
            let Some(depth) = self.run(start, width, widening, incumbent, control)? else { break };
            widening.last =
                Some((width, depth, (clock::now() - started).max(Duration::from_micros(1))));
        }
        Ok(())
    }

    /// The width that the free memory allows. Other boards' beams may want their share too.
    fn widest(&self, depth: usize, wanted: usize) -> usize {
        let a_node = 2 * size_of::<Node>()
            + 4 * size_of::<Child>() * self.moves.degree()
            + 4 * (2 * depth + 2 * SEEN_A_NODE);
        let is_worth_asking = wanted.saturating_mul(a_node) as u64 > memory::NOT_WORTH_ASKING;
        let free = is_worth_asking.then(memory::free).flatten().unwrap_or(1 << 30);
        ((free / 2 / rayon::current_num_threads() as u64 / a_node as u64) as usize).min(MOST_WIDTH)
    }

    /// One beam. Gives the depth that it came to, or `None` if it was stopped.
    fn run(
        &self,
        start: &BytePositions,
        width: usize,
        widening: &mut Widening,
        incumbent: &Incumbent,
        control: Control,
    ) -> Result<Option<usize>, Error> {
        let mut seen =
            Zeroed::<u32>::new((SEEN_A_NODE * width).max(1 << 16).next_power_of_two() as u64)?;
        let seen = seen.atomic();
        let mut level = vec![Node {
            positions: *start,
            child: Child::new(self.guide.score(&self.moves, start), 0, 255, 0),
        }];
        let mut next = Vec::new();
        let mut children = Vec::new();
        let mut shares = Vec::new();
        let mut history: Vec<Vec<Link>> = Vec::new();
        // The best score so far, its depth, and its place in that level.
        let mut best = (i32::MAX, 0, 0);
        loop {
            let depth = history.len();
            let near =
                level.iter().enumerate().filter(|(_, node)| node.child.score() <= self.ball_score);
            let in_ball = near.filter_map(|(at, node)| {
                Some((*self.ball.get(&self.moves.hash(&node.positions))?, at))
            });
            if let Some((_, at)) = in_ball.min() {
                incumbent
                    .offer([way_to(&history, at), self.way_home(level[at].positions)].concat());
                widening.has_arrived = true;
                return Ok(Some(depth));
            }
            best = level
                .iter()
                .enumerate()
                .map(|(at, node)| (node.child.score(), depth, at))
                .fold(best, Ord::min);
            let is_stopped = incumbent.is_over(control);
            if is_stopped
                || level.is_empty()
                || depth + 1 >= incumbent.length()
                || depth > best.1 + PATIENCE + depth / 3
            {
                if !is_stopped || widening.nearest.is_empty() {
                    widening.nearest = way_to(&history[..best.1], best.2);
                }
                return Ok((!is_stopped).then_some(depth));
            }
            self.expand(&level, widening.runs << 32, &mut shares, &mut children);
            self.select(&level, &mut children, width, seen, &mut next);
            std::mem::swap(&mut level, &mut next);
            history.push(level.iter().map(|node| node.child.link()).collect());
        }
    }

    /// Replaces `children` with all those of a level. `shares` is room for each task to work in.
    fn expand(
        &self,
        level: &[Node],
        salt: u64,
        shares: &mut Vec<Vec<Child>>,
        children: &mut Vec<Child>,
    ) {
        shares.resize_with(shares.len().max(level.len().div_ceil(NODES_A_TASK)), Vec::new);
        let tasks = level.par_chunks(NODES_A_TASK).zip(&mut shares[..]).enumerate();
        tasks.for_each(|(task, (nodes, children))| {
            with_simd!(self.instructions, |simd| {
                for (at, node) in (task * NODES_A_TASK..).zip(nodes) {
                    let may_follow = self.moves.may_follow.get(node.child.link().step());
                    let mut parent = Parent::new(&self.moves, &node.positions);
                    for step in self.moves.legal(&node.positions) {
                        if may_follow.is_none_or(|may_follow| may_follow[step]) {
                            let child = self.moves.after(simd, &node.positions, step);
                            let score = node.child.score()
                                + self.guide.change(&mut parent, &child, self.moves.supports[step]);
                            children.push(Child::new(score, at, step, salt));
                        }
                    }
                }
            });
        });
        children.clear();
        shares.iter_mut().for_each(|share| children.append(share));
    }

    /// Replaces `next` with about `width` of the best children that have not been seen before.
    fn select(
        &self,
        level: &[Node],
        mut children: &mut [Child],
        width: usize,
        seen: &[AtomicU32],
        next: &mut Vec<Node>,
    ) {
        next.clear();
        while !children.is_empty() && 4 * next.len() < 3 * width {
            let count = (2 * (width - next.len())).min(width).min(children.len());
            children.select_nth_unstable(count - 1);
            let (best, others) = children.split_at_mut(count);
            children = others;
            let new: Vec<Vec<Node>> = best
                .par_chunks(NODES_A_TASK)
                .map(|best| {
                    with_simd!(self.instructions, |simd| self.unseen(simd, level, best, seen))
                })
                .collect();
            new.iter().for_each(|nodes| next.extend_from_slice(nodes));
        }
    }

    /// `seen` forgets a board when another takes its place. That only lets in a repeat.
    #[inline(always)]
    fn unseen(
        &self,
        simd: impl Simd,
        level: &[Node],
        children: &[Child],
        seen: &[AtomicU32],
    ) -> Vec<Node> {
        children.iter().for_each(|child| simd.prefetch(level, child.link().parent()));
        let mut nodes = Vec::with_capacity(children.len());
        let mut hashes = [0; NODES_A_TASK];
        for (&child, hash) in children.iter().zip(&mut hashes) {
            let link = child.link();
            let positions = self.moves.after(simd, &level[link.parent()].positions, link.step());
            *hash = self.moves.hash(&positions);
            simd.prefetch(seen, *hash as usize & (seen.len() - 1));
            nodes.push(Node { positions, child });
        }
        let mut hashes = hashes.iter();
        nodes.retain(|_| {
            let hash = *hashes.next().expect("each node has a hash");
            let slot = &seen[hash as usize & (seen.len() - 1)];
            let mark = (hash >> 32) as u32;
            let is_new = slot.load(Relaxed) != mark;
            slot.store(mark, Relaxed);
            is_new
        });
        nodes
    }

    fn way_home(&self, mut positions: BytePositions) -> Vec<Move> {
        let distance =
            |positions: &BytePositions| self.ball.get(&self.moves.hash(positions)).copied();
        let length = distance(&positions).unwrap_or(0);
        let step = |left: u8| {
            let is_nearer = |&step: &usize| {
                distance(&self.moves.after(Portable, &positions, step)) == Some(left)
            };
            let step = self.moves.legal(&positions).find(is_nearer)?;
            positions = self.moves.after(Portable, &positions, step);
            Some(Move::numbered(step))
        };
        (0..length).rev().map_while(step).collect()
    }
}

fn way_to(history: &[Vec<Link>], mut at: usize) -> Vec<Move> {
    let mut moves = vec![Move::numbered(0u8); history.len()];
    for (step, links) in moves.iter_mut().zip(history).rev() {
        *step = Move::numbered(links[at].step());
        at = links[at].parent();
    }
    moves
}

/// The boards nearest the goal, and the farthest of those.
fn ball(
    puzzle: &Compact,
    moves: &Moves,
    control: Control,
) -> Result<(FxHashMap<u64, u8>, Vec<BytePositions>), Error> {
    let mut rim = vec![puzzle.home()];
    let mut ball = FxHashMap::from_iter([(moves.hash(&rim[0]), 0)]);
    for depth in 1..u8::MAX {
        if ball.len() * moves.degree() > BALL_WORK / 2 {
            break;
        }
        control.go_on()?;
        with_simd!(Instructions::best(), |simd| {
            for positions in std::mem::take(&mut rim) {
                for &step in moves.incoming(&positions) {
                    let before = moves.before(simd, &positions, step);
                    ball.entry(moves.hash(&before)).or_insert_with(|| {
                        rim.push(before);
                        depth
                    });
                }
            }
        });
    }
    Ok((ball, rim))
}
