//! Uniform cost, greedy best-first and A*: one routine over a priority queue.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::Problem;
use super::options::{Method, Repeats};
use super::repeats::{Node, NodeId, moves_to, table_bytes};
use super::run::{Run, reserve};
use crate::outcome::Limit;

/// What is kept of a node besides its place in the tree.
struct Reached<S> {
    state: S,
    cost: u64,
    spent: u64,
    /// The last node before it with the same position.
    earlier: Option<NodeId>,
    /// Whether a later node has got to its position at least as well.
    is_outdone: bool,
}

pub(super) fn search<P: Problem>(
    run: &mut Run,
    problem: &P,
    from: &P::State,
) -> Result<Option<Vec<usize>>, Limit> {
    let move_count = problem.moves().len();
    let method = run.search.method;
    let repeats = run.search.repeats;
    let priority = |state: &P::State, cost: u64, node: usize| {
        let estimate = if method == Method::UniformCost { 0 } else { problem.estimate(state) };
        Reverse((cost.saturating_add(estimate), estimate, node as NodeId))
    };
    let (position, spent) = problem.position(from);
    let mut tree = vec![Node { parent: 0, step: 0 }];
    let mut nodes =
        vec![Reached { state: from.clone(), cost: 0, spent, earlier: None, is_outdone: false }];
    let mut latest: FxHashMap<P::State, NodeId> = FxHashMap::from_iter([(position, 0)]);
    let mut queue = BinaryHeap::from([priority(from, 0, 0)]);
    run.add(1, 1);
    while let Some(Reverse((.., node))) = queue.pop() {
        let memory = size_of_val(&tree[..])
            + size_of_val(&nodes[..])
            + size_of_val(queue.as_slice())
            + table_bytes::<(P::State, NodeId)>(latest.capacity());
        let reserved = nodes
            .try_reserve(move_count)
            .and(queue.try_reserve(move_count))
            .and(latest.try_reserve(move_count));
        run.remove(memory, reserve(&mut tree, move_count) && reserved.is_ok())?;
        let Reached { ref state, cost: paid, is_outdone, .. } = nodes[node as usize];
        let state = state.clone();
        let first_child = tree.len();
        let is_solved = !is_outdone && problem.is_solved(&state);
        for step in 0..if is_outdone || is_solved { 0 } else { move_count } {
            let Some(child) = problem.apply(&state, step) else { continue };
            // A greedy search pays no heed to what has been paid.
            let cost = if method == Method::Greedy {
                0
            } else {
                paid.saturating_add(problem.cost(&state, step))
            };
            let (position, spent) = problem.position(&child);
            let earlier = latest.get(&position).copied().filter(|_| repeats == Repeats::Seen);
            let mut ancestors = std::iter::successors(Some(node), |&node| {
                (node > 0).then(|| tree[node as usize].parent)
            });
            let is_repeat = match repeats {
                Repeats::Path => ancestors
                    .any(|node| problem.position(&nodes[node as usize].state).0 == position),
                Repeats::Seen => !outdoes(&mut nodes, earlier, cost, spent),
            };
            if !is_repeat {
                latest.insert(position, tree.len() as NodeId);
                queue.push(priority(&child, cost, tree.len()));
                nodes.push(Reached { state: child, cost, spent, earlier, is_outdone: false });
                tree.push(Node { parent: node, step: step as u32 });
            }
        }
        run.add(tree.len() - first_child, queue.len());
        if run.is_tracing() {
            run.trace(
                &tree,
                node,
                &mut queue
                    .clone()
                    .into_sorted_vec()
                    .into_iter()
                    .rev()
                    .map(|Reverse((.., node))| node),
                None,
            );
        }
        if is_solved {
            return Ok(Some(moves_to(&tree, node)));
        }
        run.statistics.expanded += u64::from(!is_outdone);
    }
    Ok(None)
}

/// Whether a new way to a position is better in something than each of the ways so far. It marks
/// those that are better than it in nothing.
fn outdoes<S>(
    nodes: &mut [Reached<S>],
    mut earlier: Option<NodeId>,
    cost: u64,
    spent: u64,
) -> bool {
    while let Some(old) = earlier.map(|node| &mut nodes[node as usize]) {
        if !old.is_outdone && old.cost <= cost && old.spent <= spent {
            return false;
        }
        old.is_outdone |= cost <= old.cost && spent <= old.spent;
        earlier = old.earlier;
    }
    true
}
