//! The search tree, and the two ways to drop repeated states from it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Problem;

/// A node's place in the tree's list. A child always comes after its parent.
pub(super) type NodeId = u32;

/// All that is kept of a node. Its state is found again by playing its moves.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub parent: NodeId,
    pub step: u32,
}

pub(super) fn moves_to(tree: &[Node], mut node: NodeId) -> Vec<usize> {
    let mut moves = Vec::new();
    while node != 0 {
        moves.push(tree[node as usize].step as usize);
        node = tree[node as usize].parent;
    }
    moves.reverse();
    moves
}

/// Knows the states of nodes, and which children to drop. Node 0 is the start.
pub(super) trait Filter<P: Problem> {
    /// The state of the node just removed from the deque, whose children come next.
    fn enter(&mut self, problem: &P, tree: &mut Vec<Node>, node: NodeId) -> P::State;

    /// Whether to keep a child of the node last entered. If so, it becomes the tree's next node.
    fn admit(&mut self, problem: &P, child: P::State) -> bool;

    /// Makes room for this many more states, unless the system refuses.
    fn reserve(&mut self, more: usize) -> bool;

    /// The bytes in use, leaving out any that states own.
    fn memory(&self) -> usize;
}

/// Drops a child that occurs on its own path.
///
/// It holds one path, with a hash set of its positions, and moves it from node to node. Nodes that
/// follow each other on the deque are close in the tree, so that takes a step or two on average.
pub(super) struct OnPath<S> {
    path: Vec<(NodeId, S)>,
    /// The positions on the path, without its end, so that a step to a sibling changes nothing here.
    positions: FxHashSet<S>,
    end_position: S,
    /// Whether nodes are taken newest first, so that those after the current one are done with.
    depth_first: bool,
    to_play: Vec<NodeId>,
}

impl<S: Clone + Eq + std::hash::Hash> OnPath<S> {
    pub fn new(problem: &impl Problem<State = S>, start: &S, depth_first: bool) -> Self {
        Self {
            path: vec![(0, start.clone())],
            // Room to spare keeps probes short, and tombstones rare.
            positions: FxHashSet::with_capacity_and_hasher(1024, Default::default()),
            end_position: problem.position(start).0,
            depth_first,
            to_play: Vec::new(),
        }
    }

    fn end(&self) -> &(NodeId, S) {
        self.path.last().expect("the start never leaves the path")
    }
}

impl<P: Problem> Filter<P> for OnPath<P::State> {
    fn enter(&mut self, problem: &P, tree: &mut Vec<Node>, node: NodeId) -> P::State {
        let mut ancestor = node;
        while ancestor != self.end().0 {
            if ancestor > self.end().0 {
                self.to_play.push(ancestor);
                ancestor = tree[ancestor as usize].parent;
            } else if let Some((_, state)) = self.path.pop()
                && self.positions.len() > self.path.len()
            {
                self.positions.remove(&problem.position(&state).0);
            }
        }
        while let Some(next) = self.to_play.pop() {
            let state = problem.apply(&self.end().1, tree[next as usize].step as usize);
            let state = state.expect("`Problem::apply` gives the same result every time");
            self.path.push((next, state));
        }
        for depth in self.positions.len()..self.path.len() - 1 {
            self.positions.insert(problem.position(&self.path[depth].1).0);
        }
        self.end_position = problem.position(&self.end().1).0;
        if self.depth_first {
            tree.truncate(node as usize + 1);
        }
        self.end().1.clone()
    }

    #[inline]
    fn admit(&mut self, problem: &P, child: P::State) -> bool {
        let (position, _) = problem.position(&child);
        position != self.end_position && !self.positions.contains(&position)
    }

    fn reserve(&mut self, more: usize) -> bool {
        self.path.try_reserve(more).and_then(|()| self.positions.try_reserve(more)).is_ok()
    }

    fn memory(&self) -> usize {
        size_of_val(&self.path[..]) + table_bytes::<P::State>(self.positions.capacity())
    }
}

/// Drops a child whose position was added before, unless it has spent less to get there.
pub(super) struct Seen<S> {
    states: Vec<S>,
    least_spent: FxHashMap<S, u64>,
}

impl<S: Clone + Eq + std::hash::Hash> Seen<S> {
    pub fn new(problem: &impl Problem<State = S>, start: &S) -> Self {
        let least_spent = FxHashMap::from_iter([problem.position(start)]);
        Self { states: vec![start.clone()], least_spent }
    }
}

impl<P: Problem> Filter<P> for Seen<P::State> {
    fn enter(&mut self, _: &P, _: &mut Vec<Node>, node: NodeId) -> P::State {
        self.states[node as usize].clone()
    }

    #[inline]
    fn admit(&mut self, problem: &P, child: P::State) -> bool {
        let (position, spent) = problem.position(&child);
        let mut is_better = true;
        let least = self.least_spent.entry(position).and_modify(|least| is_better = spent < *least);
        let least = least.or_insert(spent);
        if is_better {
            *least = spent;
            self.states.push(child);
        }
        is_better
    }

    fn reserve(&mut self, more: usize) -> bool {
        self.states.try_reserve(more).and_then(|()| self.least_spent.try_reserve(more)).is_ok()
    }

    fn memory(&self) -> usize {
        size_of_val(&self.states[..]) + table_bytes::<(P::State, u64)>(self.least_spent.capacity())
    }
}

/// A hash table and the one of twice its size that it may grow into, which exist together.
pub(super) fn table_bytes<T>(capacity: usize) -> usize {
    3 * (capacity + capacity / 7) * (size_of::<T>() + 1)
}
