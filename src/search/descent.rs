//! One depth-first search under one limit.
//!
//! The search waits on memory, so it goes down with a batch of boards at a time. Each level keeps
//! its boards in the order of their moves.

use std::ops::ControlFlow;

use super::bounds::{Bounds, Pruner};
use super::expansion::most_parents;
use super::node::{Children, Node, NodeLayout, Plain, Wide};
use super::round::Round;
use crate::error::Error;
use crate::puzzle::Move;

/// How many boards are looked at between two calls of [`Observer::tick`].
pub(super) const TICK: u64 = 4096;

/// Hears from a descent, and can stop it.
pub(super) trait Observer {
    fn tick(&mut self, nodes: u64) -> ControlFlow<()>;
    /// Takes the moves below the descent's start.
    fn solved(&mut self, moves: Vec<Move>) -> ControlFlow<()>;
}

/// One thread's depth-first search, whatever the layout of its nodes.
pub(super) trait Descent: Sync {
    /// Searches below `start`, from which `left` moves may still be made: at least one.
    fn run(
        &mut self,
        round: &Round,
        start: Node,
        left: usize,
        observer: &mut dyn Observer,
    ) -> Result<(), Error>;
    /// Expands whole levels until one has `wanted` nodes, but never the last. Gives its depth and nodes.
    fn spread(
        &mut self,
        round: &Round,
        start: Node,
        wanted: usize,
        observer: &mut dyn Observer,
    ) -> Result<(usize, Vec<Node>), Error>;
    /// The moves to one of the nodes at a depth.
    fn moves_to(&self, depth: usize, at: usize) -> Vec<Move>;
    /// Whether the bound has ruled anything out. If not, a higher one would find no more.
    fn has_cut(&self) -> bool;
}

/// A descent whose nodes are no wider than these bounds need.
pub(super) fn for_bounds(bounds: &Bounds) -> Box<dyn Descent> {
    match bounds.plain_lanes {
        1 => Box::new(Levels::<Plain<1>>::new()),
        2 => Box::new(Levels::<Plain<2>>::new()),
        _ => Box::new(Levels::<Wide>::new()),
    }
}

/// The nodes at one depth.
struct Level<W: NodeLayout> {
    nodes: Vec<Node<W>>,
    /// The first that has not been expanded.
    next: usize,
}

impl<W: NodeLayout> Level<W> {
    fn empty() -> Self {
        Self { nodes: Vec::new(), next: 0 }
    }

    fn waiting(&self) -> usize {
        self.nodes.len() - self.next
    }
}

/// The search's stack: a level for each depth.
struct Levels<W: NodeLayout> {
    levels: Vec<Level<W>>,
    children: Children<W>,
    pruner: Pruner,
    /// Boards looked at since the last tick.
    nodes: u64,
}

impl<W: NodeLayout> Levels<W> {
    fn new() -> Self {
        Self {
            levels: vec![Level::empty()],
            children: Children::new(),
            pruner: Pruner::new(),
            nodes: 0,
        }
    }

    fn begin(&mut self, start: Node) {
        self.levels.iter_mut().for_each(|level| level.next = level.nodes.len());
        self.levels[0] = Level { nodes: vec![start.in_layout()], next: 0 };
        self.pruner.has_cut = false;
    }

    /// Adds the children of a level's next nodes to those that wait in the level below, less any
    /// that are more than `left` moves from the goal.
    fn expand(&mut self, round: &Round, depth: usize, left: usize) -> Result<(), Error> {
        self.levels.resize_with(self.levels.len().max(depth + 2), Level::empty);
        let [level, below, ..] = &mut self.levels[depth..] else { unreachable!("both are there") };
        below.nodes.drain(..std::mem::take(&mut below.next));
        let first = level.next;
        let waiting = &level.nodes[first..level.nodes.len().min(first + most_parents(round))];
        let (taken, has_cut) = self.children.expand(round, waiting, first as u16, left);
        let parents = &waiting[..taken];
        level.next += taken;
        self.pruner.has_cut |= has_cut;
        self.nodes += self.children.len as u64;
        if left == 0 {
            self.pruner.has_cut |= self.children.len > 0;
            let children = self.children.nodes[..self.children.len].iter();
            below.nodes.extend(children.filter(|child| round.is_solved(child.positions.as_ref())));
        } else {
            let survivors = self.pruner.prune(round.bounds, parents, &mut self.children, left)?;
            below.nodes.extend(survivors.iter().map(|&at| self.children.nodes[usize::from(at)]));
        }
        Ok(())
    }
}

impl<W: NodeLayout> Descent for Levels<W> {
    fn run(
        &mut self,
        round: &Round,
        start: Node,
        left: usize,
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        self.begin(start);
        let mut depth = 0;
        let parents = most_parents(round);
        loop {
            let waiting = self.levels[depth].waiting();
            // A small batch would leave too few cache misses to overlap.
            if depth > 0 && waiting < parents && self.levels[depth - 1].waiting() > 0 {
                depth -= 1;
            } else if waiting == 0 {
                let Some(above) = depth.checked_sub(1) else { break };
                depth = above;
                continue;
            }
            self.expand(round, depth, left - depth - 1)?;
            if depth + 1 < left {
                depth += 1;
            } else {
                let solutions = self.levels[left].nodes.len();
                self.levels[left].next = solutions;
                if (0..solutions).any(|at| observer.solved(self.moves_to(left, at)).is_break()) {
                    break;
                }
            }
            if self.nodes >= TICK && observer.tick(std::mem::take(&mut self.nodes)).is_break() {
                break;
            }
        }
        let _ = observer.tick(std::mem::take(&mut self.nodes));
        Ok(())
    }

    fn spread(
        &mut self,
        round: &Round,
        start: Node,
        wanted: usize,
        observer: &mut dyn Observer,
    ) -> Result<(usize, Vec<Node>), Error> {
        self.begin(start);
        // A node must be able to name its parent.
        let mut depth = 0;
        let wanted = wanted.min(u16::MAX.into());
        while depth + 1 < round.limit && (1..wanted).contains(&self.levels[depth].waiting()) {
            while self.levels[depth].waiting() > 0 {
                self.expand(round, depth, round.limit - depth - 1)?;
            }
            depth += 1;
            if self.nodes >= TICK && observer.tick(std::mem::take(&mut self.nodes)).is_break() {
                break;
            }
        }
        Ok((depth, self.levels[depth].nodes.iter().map(|node| node.in_layout()).collect()))
    }

    fn moves_to(&self, depth: usize, mut at: usize) -> Vec<Move> {
        let mut moves = vec![Move::numbered(0u8); depth];
        for (step, level) in moves.iter_mut().zip(&self.levels[1..]).rev() {
            *step = Move::numbered(level.nodes[at].step);
            at = level.nodes[at].parent.into();
        }
        moves
    }

    fn has_cut(&self) -> bool {
        self.pruner.has_cut
    }
}
