//! Breadth-first and depth-first search: one routine over a deque.

use std::collections::VecDeque;

use super::Problem;
use super::options::Method;
use super::repeats::{Filter, Node, NodeId, moves_to};
use super::run::{Run, reserve};
use crate::outcome::Limit;

pub(super) fn search<P: Problem>(
    run: &mut Run,
    problem: &P,
    mut filter: impl Filter<P>,
) -> Result<Option<Vec<usize>>, Limit> {
    let move_count = problem.moves().len();
    let at_head = run.search.method == Method::DepthFirst;
    let mut tree = vec![Node { parent: 0, step: 0 }];
    let mut deque = VecDeque::<NodeId>::from([0]);
    run.add(1, 1);
    while let Some(node) = deque.pop_front() {
        let memory =
            size_of_val(&tree[..]) + size_of::<NodeId>() * deque.capacity() + filter.memory();
        run.remove(
            memory,
            reserve(&mut tree, move_count)
                && deque.try_reserve(move_count).is_ok()
                && filter.reserve(move_count),
        )?;
        let state = filter.enter(problem, &mut tree, node);
        let is_solved = problem.is_solved(&state);
        let first_child = tree.len();
        for step in 0..if is_solved { 0 } else { move_count } {
            if problem.apply(&state, step).is_some_and(|child| filter.admit(problem, child)) {
                let child = tree.len() as NodeId;
                if at_head {
                    deque.push_front(child);
                } else {
                    deque.push_back(child);
                }
                tree.push(Node { parent: node, step: step as u32 });
            }
        }
        run.add(tree.len() - first_child, deque.len());
        if run.is_tracing() {
            run.trace(&tree, node, &mut deque.iter().copied(), None);
        }
        if is_solved {
            return Ok(Some(moves_to(&tree, node)));
        }
        run.statistics.expanded += 1;
    }
    Ok(None)
}
