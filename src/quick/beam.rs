//! Beam search: a breadth-first search that keeps only the best boards of each level.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use rayon::prelude::*;

use super::guide::{Guide, Scored, Scorer};
use super::incumbent::Incumbent;
use crate::clock;
use crate::error::Error;
use crate::group::Sticker;
use crate::memory::{self, Zeroed};
use crate::progress::Control;
use crate::puzzle::{Move, Puzzle};
use crate::wide::{Ball, Bound, Followers, Hash, Mover, Sequel};

const FIRST_WIDTH: usize = 16;
const MOST_BYTES: u64 = 1 << 30;
/// A task takes nodes that have about this many children.
const CHILDREN_A_TASK: usize = 2048;
const NODES_A_TASK: usize = 256;
/// The edges that are followed to make the ball round the goal, in a puzzle of up to 32 cells.
const BALL_WORK: u64 = 400_000;
/// A beam is given up once its best score has stood for this many levels, a third of its depth, and
/// as many levels as the guide asks for.
const PATIENCE: usize = 30;
/// The hashes that are remembered, for each node of a level.
const SEEN_A_NODE: usize = 16;

/// What a puzzle's beams share.
pub(crate) struct Beam {
    mover: Mover,
    followers: Followers,
    bound: Bound,
    guide: Guide,
    ball: Ball,
    /// A board with a higher score is hardly ever in the ball.
    ball_score: i32,
    /// The bits of an [`Edge`] that number its move.
    move_bits: u32,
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
    /// Whether the last got lost so early that its way, finished by any means, may beat the best solution.
    pub is_worth_finishing: bool,
}

/// A node's parent, by its place in the level above; and in the low bits the move from there, by
/// its place among the legal ones.
type Edge = u32;

/// A child, in one number that sorts by score and then at random: score, noise and edge. The score
/// is counted from that of the level's first node, so that few bits hold it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Child(u64);

impl Child {
    const NOISE_BITS: u32 = 10;
    const FARTHEST: i32 = 1 << (31 - Self::NOISE_BITS);

    #[inline(always)]
    fn new(score: i32, edge: Edge, salt: u64) -> Self {
        let noise =
            (u64::from(edge) ^ salt).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - Self::NOISE_BITS);
        let score = (score + Self::FARTHEST).clamp(0, 2 * Self::FARTHEST - 1) as u64;
        Self((score << Self::NOISE_BITS | noise) << Edge::BITS | u64::from(edge))
    }

    fn score(self) -> i32 {
        (self.0 >> (Edge::BITS + Self::NOISE_BITS)) as i32 - Self::FARTHEST
    }
}

#[derive(Clone, Copy, Default)]
struct Node {
    hash: Hash,
    scored: Scored,
    edge: Edge,
    last: Option<Move>,
    blank_cell: u16,
}

/// The children that one task has scored, by their [stratum](Beam::strata).
type Share = Vec<Vec<Child>>;

/// The boards at one depth.
#[derive(Default)]
struct Level {
    nodes: Vec<Node>,
    /// Their contents, one after another.
    contents: Vec<Sticker>,
}

impl Beam {
    pub fn new(puzzle: &Puzzle, control: Control) -> Result<Self, Error> {
        let mover = Mover::new(puzzle);
        let bound = Bound::new(&mover);
        let small_ball = || {
            let mut ball = Ball::new(&mover);
            let mut edges = BALL_WORK * 32 / mover.cells().max(32) as u64;
            while let Some(left) =
                edges.checked_sub(ball.next_edges(&mover)).filter(|_| ball.rim_len() > 0)
            {
                (ball, edges) = (ball.grown(&mover, control)?, left);
            }
            Ok::<_, Error>(ball)
        };
        let (guide, ball) = rayon::join(|| Guide::new(&mover, &bound, control), small_ball);
        let (guide, ball) = (guide?, ball?);
        let mut contents = vec![0; mover.cells()];
        let score = |at: usize| {
            ball.write_rim(&mover, at, &mut contents);
            guide.score(&mover, &contents).score
        };
        let sample = (0..ball.rim_len()).step_by(ball.rim_len() * mover.cells() / 30_000 + 1);
        let ball_score = sample.map(score).max().unwrap_or(i32::MAX);
        let move_bits = puzzle.move_set().degree().next_power_of_two().ilog2();
        Ok(Self {
            followers: Followers::new(puzzle),
            mover,
            bound,
            guide,
            ball,
            ball_score,
            move_bits,
        })
    }

    pub fn bytes_held(&self) -> u64 {
        self.ball.bytes_held() + self.guide.bytes_held()
    }

    /// A true lower bound for the board that has these positions.
    pub fn at_least(&self, positions: &[Sticker]) -> usize {
        self.bound
            .at_least(&self.mover, &self.mover.transposed(positions))
            .max(self.guide.at_least(positions))
    }

    /// How far its guide takes the board that has these positions to be.
    pub fn score(&self, positions: &[Sticker]) -> i32 {
        self.guide.score(&self.mover, &self.mover.transposed(positions)).score
    }

    /// Runs ever wider beams, the last of which is made to fit the time that is left. It pauses after
    /// one that [is worth finishing](Widening::is_worth_finishing).
    pub fn improve(
        &self,
        positions: &[Sticker],
        widening: &mut Widening,
        incumbent: &Incumbent,
        control: Control,
    ) -> Result<(), Error> {
        const GROWTH: usize = 4;
        let start = self.mover.transposed(positions);
        while !incumbent.is_over(control) && !widening.is_worth_finishing {
            let width = widening.last.map_or(FIRST_WIDTH, |(width, depth, time)| {
                let left = control.time_left().unwrap_or(Duration::MAX);
                let in_time = (0.9 * width as f64 * left.div_duration_f64(time)) as usize;
                // One wide beam does better than a middling one and another after it.
                let wanted = if in_time < GROWTH.pow(2) * width { in_time } else { GROWTH * width };
                wanted.min(self.widest(depth, wanted)).max(1)
            });
            let started = clock::now();
            widening.runs += 1;
            let Some(depth) = self.run(&start, width, widening, incumbent, control)? else { break };
            widening.last =
                Some((width, depth, (clock::now() - started).max(Duration::from_micros(1))));
        }
        Ok(())
    }

    /// The width that the free memory allows. Other boards' beams may want their share too.
    fn widest(&self, depth: usize, wanted: usize) -> usize {
        let a_node = 4 * (size_of::<Node>() + self.mover.cells() * size_of::<Sticker>())
            + 3 * size_of::<Child>() * self.mover.puzzle.move_set().degree()
            + size_of::<Edge>() * (2 * depth + 2 * SEEN_A_NODE);
        let bytes = memory::share_of_a_thread(wanted.saturating_mul(a_node) as u64, MOST_BYTES);
        // A level may come out at twice its width, and an edge must be able to name each of its nodes.
        (bytes / a_node as u64).min(1 << (Edge::BITS - 1 - self.move_bits)) as usize
    }

    /// One beam. Gives the depth that it came to, or `None` if it was stopped.
    fn run(
        &self,
        start: &[Sticker],
        width: usize,
        widening: &mut Widening,
        incumbent: &Incumbent,
        control: Control,
    ) -> Result<Option<usize>, Error> {
        let mover = &self.mover;
        let mut seen =
            Zeroed::<u32>::new((SEEN_A_NODE * width).max(1 << 16).next_power_of_two() as u64)?;
        let seen = seen.atomic();
        let root = Node {
            hash: mover.hash(start),
            scored: self.guide.score(mover, start),
            blank_cell: mover.blank_cell(start) as u16,
            ..Node::default()
        };
        let mut level = Level { nodes: vec![root], contents: start.to_vec() };
        let mut next = Level::default();
        let mut shares = Vec::new();
        let mut history: Vec<Vec<Edge>> = Vec::new();
        // The best score so far, its depth, and its place in that level.
        let mut best = (i32::MAX, 0, 0);
        loop {
            let depth = history.len();
            let nodes = level.nodes.iter().enumerate();
            let near = nodes.clone().filter(|(_, node)| node.scored.score <= self.ball_score);
            if let Some((_, at)) =
                near.filter_map(|(at, node)| Some((self.ball.distance(node.hash)?, at))).min()
            {
                let rest = self.ball.way_home(mover, level.board(mover, at)).unwrap_or_default();
                incumbent.offer([self.way_to(&root, &history, at), rest].concat());
                widening.has_arrived = true;
                return Ok(Some(depth));
            }
            best = nodes.map(|(at, node)| (node.scored.score, depth, at)).fold(best, Ord::min);
            let is_stopped = incumbent.is_over(control);
            let is_lost = depth > best.1 + PATIENCE + depth / 3 + self.guide.patience();
            if is_stopped || is_lost || level.nodes.is_empty() || depth + 1 >= incumbent.length() {
                if !is_stopped || widening.nearest.is_empty() {
                    widening.nearest = self.way_to(&root, &history[..best.1], best.2);
                }
                widening.is_worth_finishing =
                    is_lost && incumbent.has_solution() && best.1 + best.1 / 4 < incumbent.length();
                return Ok((!is_stopped).then_some(depth));
            }
            let tasks = self.expand(&level, widening.runs << 32, &mut shares);
            self.select(&level, &shares[..tasks], width, seen, &mut next.nodes);
            self.write_boards(&level, &mut next);
            std::mem::swap(&mut level, &mut next);
            history.push(level.nodes.iter().map(|node| node.edge).collect());
        }
    }

    /// Scores all the children of a level, into a share for each task. Gives the number of tasks.
    fn expand(&self, level: &Level, salt: u64, shares: &mut Vec<Share>) -> usize {
        let nodes_a_task = (CHILDREN_A_TASK >> self.move_bits).max(1);
        let base = level.nodes[0].scored.score;
        let tasks = level.nodes.len().div_ceil(nodes_a_task);
        shares.resize(shares.len().max(tasks), vec![Vec::new(); self.strata()]);
        let moves = self.mover.puzzle.move_set();
        let parts = level.nodes.par_chunks(nodes_a_task).zip(&mut shares[..]).enumerate();
        parts.for_each(|(task, (nodes, share))| {
            share.iter_mut().for_each(Vec::clear);
            let mut scorer = Scorer::new(&self.guide, &self.mover);
            for (at, node) in (task * nodes_a_task..).zip(nodes) {
                let sequel = self.followers.after(node.last);
                let legal = self.mover.legal(node.blank_cell.into());
                let first_edge = (at << self.move_bits).wrapping_sub(legal.start);
                // A beam may have dropped any board, so it keeps both orders of moves that commute.
                let steps =
                    legal.map(Move::numbered).filter(|&step| sequel(step) != Sequel::Wasteful);
                scorer.score_children(
                    level.board(&self.mover, at),
                    node.scored,
                    steps,
                    |step, score| {
                        share[moves.blank_cells(step)[1]].push(Child::new(
                            score - base,
                            first_edge.wrapping_add(step.index()) as Edge,
                            salt,
                        ));
                    },
                );
            }
        });
        tasks
    }

    /// The boards of a level compete only with those that have the blank on the same cell.
    /// Otherwise they would all gather where the score is easiest to gain, and none would make the
    /// long walk to the last tiles that are out of place.
    fn strata(&self) -> usize {
        if self.mover.puzzle.slides() { self.mover.cells() } else { 1 }
    }

    /// Replaces `next` with about `width` of the best children that have not been seen before.
    fn select(
        &self,
        level: &Level,
        shares: &[Share],
        width: usize,
        seen: &[AtomicU32],
        next: &mut Vec<Node>,
    ) {
        let is_filled = |&stratum: &usize| shares.iter().any(|share| !share[stratum].is_empty());
        let strata = Vec::from_iter((0..self.strata()).filter(is_filled));
        let quota = width.div_ceil(strata.len().max(1));
        let best_of = |&stratum: &usize| {
            let mut all = Vec::from_iter(shares.iter().map(|share| &share[stratum][..])).concat();
            let (mut children, mut chosen) = (&mut all[..], Vec::new());
            while !children.is_empty() && 4 * chosen.len() < 3 * quota {
                let count = (2 * (quota - chosen.len())).min(quota).min(children.len());
                children.select_nth_unstable(count - 1);
                let (best, others) = children.split_at_mut(count);
                children = others;
                let new = best.par_chunks(NODES_A_TASK).map(|best| self.unseen(level, best, seen));
                new.collect::<Vec<_>>().iter().for_each(|nodes| chosen.extend_from_slice(nodes));
            }
            chosen
        };
        let strata = strata.par_iter().with_min_len(NODES_A_TASK.div_ceil(quota));
        next.clear();
        strata
            .map(best_of)
            .collect::<Vec<_>>()
            .iter()
            .for_each(|nodes| next.extend_from_slice(nodes));
    }

    /// `seen` forgets a board when another takes its place. That only lets in a repeat.
    fn unseen(&self, level: &Level, children: &[Child], seen: &[AtomicU32]) -> Vec<Node> {
        let node = |child: &Child| {
            let edge = child.0 as Edge;
            let at = edge as usize >> self.move_bits;
            let parent = &level.nodes[at];
            let step = self.move_of(edge, parent.blank_cell.into());
            Node {
                hash: self.mover.hash_after(level.board(&self.mover, at), parent.hash, step),
                scored: self.guide.after(
                    parent.scored,
                    step,
                    level.nodes[0].scored.score + child.score(),
                ),
                edge,
                last: Some(step),
                blank_cell: self.mover.puzzle.move_set().blank_cells(step)[1] as u16,
            }
        };
        let mut nodes = Vec::from_iter(children.iter().map(node));
        nodes.retain(|node| {
            // A product's upper bits depend on all the bits of its factors.
            let slot = &seen[(node.hash >> 64) as usize & (seen.len() - 1)];
            let mark = (node.hash >> 96) as u32;
            let is_new = slot.load(Relaxed) != mark;
            slot.store(mark, Relaxed);
            is_new
        });
        nodes
    }

    /// Writes out the boards of the nodes that have been chosen for the next level.
    fn write_boards(&self, level: &Level, next: &mut Level) {
        let cells = self.mover.cells();
        next.contents.resize(next.nodes.len() * cells, 0);
        let boards =
            next.contents.par_chunks_mut(cells).zip(&next.nodes).with_min_len(NODES_A_TASK);
        boards.for_each(|(contents, node)| {
            let parent = level.board(&self.mover, node.edge as usize >> self.move_bits);
            node.last.inspect(|&step| self.mover.write_after(parent, step, contents));
        });
    }

    #[inline]
    fn move_of(&self, edge: Edge, blank_cell: usize) -> Move {
        Move::numbered(self.mover.legal(blank_cell).start + edge as usize % (1 << self.move_bits))
    }

    /// The moves from the root to a node of the last level.
    fn way_to(&self, root: &Node, history: &[Vec<Edge>], mut at: usize) -> Vec<Move> {
        let mut edges = vec![0; history.len()];
        for (edge, level) in edges.iter_mut().zip(history).rev() {
            *edge = level[at];
            at = *edge as usize >> self.move_bits;
        }
        let mut blank_cell = root.blank_cell.into();
        let play = |edge: Edge| {
            let step = self.move_of(edge, blank_cell);
            [_, blank_cell] = self.mover.puzzle.move_set().blank_cells(step);
            step
        };
        edges.into_iter().map(play).collect()
    }
}

impl Level {
    #[inline]
    fn board(&self, mover: &Mover, at: usize) -> &[Sticker] {
        &self.contents[at * mover.cells()..][..mover.cells()]
    }
}
