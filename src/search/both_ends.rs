//! A depth-first search that plays from either end of the solution, on a reduced table.
//!
//! A board and its inverse are equally far from the goal, so a node holds both, and probes every
//! conjugate of each. A move on the inverse is a move at the solution's end.
//!
//! Where a conjugate's bound equals the moves left, no move may be wasted on it. So the *last* move of
//! that side, which is the first of the other, is not one that keeps the conjugate's goal. The search
//! plays from whichever side is left with fewer moves (as in vcube, by Andrew Skalski).

use std::ops::ControlFlow;

use super::automaton::Automaton;
use super::descent::{Observer, TICK};
use crate::bits::{self, bits_of};
use crate::error::Error;
use crate::group::Permutation;
use crate::index::{Conjugator, Stickers, SymCoordinate};
use crate::puzzle::Move;
use crate::simd::{Instructions, Simd, with_simd};
use crate::table::Reduced;

const CONJUGATES: usize = 3;
/// This many parents are expanded together, so that their cache misses overlap.
const BATCH: usize = 16;
/// In place of a last move.
const NO_MOVE: u8 = u8::MAX;

/// What such a search knows of its puzzle.
pub(super) struct BothEnds {
    instructions: Instructions,
    /// Each move, and its inverse.
    moves: Vec<[Stickers; 2]>,
    /// For each move, those that are worth trying next. After [`NO_MOVE`], all are.
    followers: Box<[u64; 256]>,
    conjugators: [Conjugator; CONJUGATES],
    /// For each conjugate, the moves that keep its goal.
    within: [u64; CONJUGATES],
    /// For each move, the conjugates whose goals it keeps.
    kept: Vec<u8>,
    goal: Stickers,
}

/// A board in the search tree. Side 0 is the board, and side 1 its inverse.
#[derive(Clone, Copy)]
pub(super) struct Node {
    boards: [Stickers; 2],
    state: State,
}

#[derive(Clone, Copy)]
struct State {
    bounds: [[u8; CONJUGATES]; 2],
    last: [u8; 2],
}

/// A child that no conjugate has ruled out yet. Its inverse is made only if it gets that far.
#[derive(Clone, Copy)]
struct Child {
    state: State,
    parent: u16,
    side: u8,
    /// The conjugates to probe, in four bits each: one more than the side times four, plus the conjugate.
    unprobed: u32,
}

/// One thread's search.
pub(super) struct Walker<'a> {
    ends: &'a BothEnds,
    table: Reduced<'a>,
    children: Vec<Child>,
    /// For each child, the entry that is being fetched.
    entries: Vec<u64>,
    nodes: u64,
}

impl BothEnds {
    pub fn new(coordinate: &SymCoordinate, instructions: Instructions) -> Self {
        let puzzle = &coordinate.puzzle;
        let conjugates = coordinate.conjugates();
        let conjugates: [_; CONJUGATES] =
            std::array::from_fn(|at| &conjugates[at % conjugates.len()].stickers);
        let within = conjugates.map(|conjugate| coordinate.moves_within(conjugate));
        let kept = |step: usize| {
            bits::set_of((0..CONJUGATES).filter(|&at| within[at] >> step & 1 == 1)) as u8
        };
        let both = |effect: &Permutation| [Stickers::of(effect), Stickers::of(&effect.inverse())];
        Self {
            instructions,
            moves: puzzle.rules().iter().map(|rule| both(&rule.permutation)).collect(),
            followers: Automaton::followers(puzzle, puzzle.renamings()),
            conjugators: conjugates.map(|conjugate| coordinate.conjugator(conjugate)),
            within,
            kept: (0..puzzle.rules().len()).map(kept).collect(),
            goal: Stickers::of(&coordinate.symmetries[0]),
        }
    }

    /// `element` takes each sticker of the goal to where the board has it.
    pub fn root(&self, table: Reduced, element: &Permutation) -> Result<Node, Error> {
        let boards = [Stickers::of(&element.inverse()), Stickers::of(element)];
        let mut bounds = [[0; CONJUGATES]; 2];
        for (board, bounds) in boards.iter().zip(&mut bounds) {
            for (conjugator, bound) in self.conjugators.iter().zip(bounds) {
                let entry = with_simd!(self.instructions, |simd| table
                    .coordinate
                    .entry(simd, conjugator, board));
                table.entries.require_all_sound(&[entry])?;
                *bound = table.at_least(entry, 0)?;
            }
        }
        Ok(Node { boards, state: State { bounds, last: [NO_MOVE; 2] } })
    }

    pub fn walker<'a>(&'a self, table: Reduced<'a>) -> Walker<'a> {
        Walker { ends: self, table, children: Vec::new(), entries: Vec::new(), nodes: 0 }
    }

    /// The moves that may come first on one side.
    #[inline(always)]
    fn allowed(&self, state: &State, side: usize, left: u8) -> u64 {
        let mut moves = self.followers[usize::from(state.last[side])];
        for (within, &bound) in self.within.iter().zip(&state.bounds[1 - side]) {
            moves &= !(within * u64::from(bound == left));
        }
        moves
    }

    /// One of the two boards of a node's child.
    #[inline(always)]
    fn board(&self, simd: impl Simd, parent: &Node, child: &Child, side: usize) -> Stickers {
        let played = usize::from(child.side) % 2;
        let [step, undone] = &self.moves[usize::from(child.state.last[played])];
        let board = &parent.boards[side];
        let (first, then) = if side == played { (board, step) } else { (undone, board) };
        first.then(simd, then)
    }
}

impl Node {
    pub fn at_least(&self) -> usize {
        self.state.bounds.as_flattened().iter().copied().max().unwrap_or(0).into()
    }

    fn last_move(&self) -> Move {
        Move::numbered(self.state.last[0])
    }
}

impl Walker<'_> {
    /// The nodes some moves below this one that may be solved in `left` moves in all, in order, each
    /// with the way to it.
    pub fn spread(
        &mut self,
        root: Node,
        left: usize,
        depth: usize,
    ) -> Result<Vec<(Vec<Move>, Node)>, Error> {
        let mut level = vec![(Vec::new(), root)];
        for made in 0..depth {
            let mut below = Vec::new();
            for (moves, node) in &level {
                let mut children = Vec::new();
                self.expand(&[*node], (left - made) as u8, false, &mut children)?;
                below.extend(
                    children
                        .into_iter()
                        .map(|child| ([&moves[..], &[child.last_move()]].concat(), child)),
                );
            }
            level = below;
        }
        Ok(level)
    }

    /// The first of some nodes that is `left` moves from the goal, and its first solution in the
    /// order of the moves. Playing from both ends finds out whether there is one, but not which.
    pub fn first_solution(
        &mut self,
        nodes: &[Node],
        left: usize,
        observer: &mut dyn Observer,
    ) -> Result<Option<(usize, Vec<Move>)>, Error> {
        let found = self.first_below(nodes, left as u8, observer);
        let _ = observer.tick(std::mem::take(&mut self.nodes));
        match found {
            Err(Error::Cancelled) => Ok(None),
            found => found,
        }
    }

    fn first_below(
        &mut self,
        nodes: &[Node],
        left: u8,
        observer: &mut dyn Observer,
    ) -> Result<Option<(usize, Vec<Move>)>, Error> {
        if nodes.len() > 1 && !self.has_solution(nodes, left, observer)? {
            return Ok(None);
        }
        for (at, &node) in nodes.iter().enumerate() {
            if !self.has_solution(&[node], left, observer)? {
                continue;
            }
            let mut node = node;
            let mut moves = Vec::new();
            for left in (0..left).rev() {
                let mut children = Vec::new();
                self.expand(&[node], left + 1, false, &mut children)?;
                for (tried, child) in (1..).zip(&children) {
                    node = *child;
                    if tried == children.len() || self.has_solution(&[node], left, observer)? {
                        break;
                    }
                }
                moves.push(node.last_move());
            }
            return Ok(Some((at, moves)));
        }
        Ok(None)
    }

    fn has_solution(
        &mut self,
        nodes: &[Node],
        left: u8,
        observer: &mut dyn Observer,
    ) -> Result<bool, Error> {
        if left == 0 {
            return Ok(nodes.iter().any(|node| node.boards[0].bytes() == self.ends.goal.bytes()));
        }
        let mut waiting = Vec::new();
        let mut batches = nodes.chunks(BATCH).peekable();
        while let Some(parents) = batches.next() {
            self.expand(parents, left, true, &mut waiting)?;
            if self.nodes >= TICK
                && observer.tick(std::mem::take(&mut self.nodes)) == ControlFlow::Break(())
            {
                return Err(Error::Cancelled);
            }
            if waiting.len() >= 2 * BATCH || batches.peek().is_none() {
                if self.has_solution(&waiting, left - 1, observer)? {
                    return Ok(true);
                }
                waiting.clear();
            }
        }
        Ok(false)
    }

    /// Adds the children that may be solved in one move fewer than `left`.
    fn expand(
        &mut self,
        parents: &[Node],
        left: u8,
        may_switch: bool,
        out: &mut Vec<Node>,
    ) -> Result<(), Error> {
        with_simd!(self.ends.instructions, |simd| {
            self.list_children(parents, left, may_switch);
            while !self.children.is_empty() {
                self.probe(simd, parents);
                self.table.entries.require_all_sound(&self.entries)?;
                self.read(simd, parents, left - 1, out)?;
            }
            Ok(())
        })
    }

    #[inline(always)]
    fn list_children(&mut self, parents: &[Node], left: u8, may_switch: bool) {
        let ends = self.ends;
        for (parent, Node { state, .. }) in (0..).zip(parents) {
            let allowed = [ends.allowed(state, 0, left), ends.allowed(state, 1, left)];
            let weight = |side: usize| {
                let bounds =
                    state.bounds[1 - side].map(|bound| u32::from(bound.max(self.table.base)));
                (allowed[side].count_ones(), bounds.iter().sum::<u32>())
            };
            let side = usize::from(may_switch && weight(1) < weight(0));
            // The likeliest to rule a child out come first: this side's conjugates that have no slack,
            // then the other side's, which a move changes altogether.
            let tight = (0..CONJUGATES)
                .fold(0, |all, at| all | usize::from(state.bounds[side][at] >= left) << at);
            for step in bits_of(if allowed[1 - side] == 0 { 0 } else { allowed[side] }) {
                let kept = if may_switch { usize::from(ends.kept[step]) } else { 0 };
                let mut child = Child {
                    state: *state,
                    parent,
                    side: side as u8,
                    unprobed: PROBE_ORDERS[side][tight][kept % 8],
                };
                child.state.last[side] = step as u8;
                self.children.push(child);
            }
        }
        self.nodes += self.children.len() as u64;
    }

    /// Works out the entry of each child's next conjugate, and has it fetched.
    #[inline(always)]
    fn probe(&mut self, simd: impl Simd, parents: &[Node]) {
        self.entries.resize(self.children.len(), 0);
        for (child, entry) in self.children.iter().zip(&mut self.entries) {
            let (side, conjugate) = child.next_probe();
            let board = self.ends.board(simd, &parents[usize::from(child.parent)], child, side);
            *entry = self.table.coordinate.entry(simd, &self.ends.conjugators[conjugate], &board);
        }
        // Misses overlap only while few instructions lie between them.
        self.entries.iter().for_each(|&entry| self.table.entries.prefetch(simd, entry, 2));
    }

    /// Drops the children that the entries rule out, and makes nodes of those that have passed all.
    #[inline(always)]
    fn read(
        &mut self,
        simd: impl Simd,
        parents: &[Node],
        left: u8,
        out: &mut Vec<Node>,
    ) -> Result<(), Error> {
        let mut kept = 0;
        for (at, &entry) in self.entries.iter().enumerate() {
            let (side, conjugate) = self.children[at].next_probe();
            let bound = self.table.at_least(entry, left)?;
            // It is moved before it is changed: a copy would stall on the fresh bytes.
            self.children[kept] = self.children[at];
            let child = &mut self.children[kept];
            child.state.bounds[side][conjugate] = bound;
            child.unprobed >>= 4;
            kept += usize::from((bound <= left) & (child.unprobed != 0));
            if child.unprobed == 0 && bound <= left {
                let parent = &parents[usize::from(child.parent)];
                let boards = [
                    self.ends.board(simd, parent, child, 0),
                    self.ends.board(simd, parent, child, 1),
                ];
                out.push(Node { boards, state: child.state });
            }
        }
        self.children.truncate(kept);
        Ok(())
    }
}

impl Child {
    #[inline(always)]
    fn next_probe(&self) -> (usize, usize) {
        let probe = (self.unprobed as usize).wrapping_sub(1);
        (probe / 4 % 2, (probe % 4).min(CONJUGATES - 1))
    }
}

/// By the side that moves, its conjugates that have no slack, and the conjugates whose goals the move
/// keeps: the value of [`Child::unprobed`]. On the other side, such a move changes nothing.
static PROBE_ORDERS: [[[u32; 8]; 8]; 2] = {
    let mut orders = [[[0; 8]; 8]; 2];
    let mut at = 0;
    while at < 128 {
        let (side, tight, kept) = (at / 64, at / 8 % 8, at % 8);
        let groups = [(side, tight), (1 - side, !kept), (side, !tight)];
        let mut place = 3 * CONJUGATES;
        while place > 0 {
            place -= 1;
            let ((side_seen, wanted), conjugate) = (groups[place / CONJUGATES], place % CONJUGATES);
            if wanted >> conjugate & 1 == 1 {
                orders[side][tight][kept] =
                    orders[side][tight][kept] << 4 | (1 + 4 * side_seen + conjugate) as u32;
            }
        }
        at += 1;
    }
    orders
};
