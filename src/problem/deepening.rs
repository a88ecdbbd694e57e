//! Iterative deepening and IDA*: depth-first searches under a bound that rises.

use super::Problem;
use super::options::Method;
use super::repeats::{Filter, Node, NodeId, OnPath, moves_to};
use super::run::{Run, reserve};
use crate::outcome::Limit;

pub(super) fn search<P: Problem>(
    run: &mut Run,
    problem: &P,
    from: &P::State,
) -> Result<Option<Vec<usize>>, Limit> {
    let move_count = problem.moves().len();
    let is_informed = run.search.method == Method::IdaStar;
    let estimate = |state: &P::State| if is_informed { problem.estimate(state) } else { 0 };
    let mut next_bound = Some(estimate(from));
    while let Some(bound) = next_bound.take() {
        let mut path = OnPath::new(problem, from, true);
        // Each waiting node, with its depth or its cost.
        let mut tree = vec![Node { parent: 0, step: 0 }];
        let mut stack = vec![(0 as NodeId, 0u64)];
        let mut children = Vec::new();
        run.add(1, 1);
        while let Some((node, paid)) = stack.pop() {
            let memory =
                size_of_val(&tree[..]) + size_of_val(&stack[..]) + Filter::<P>::memory(&path);
            run.remove(
                memory,
                reserve(&mut tree, move_count) && Filter::<P>::reserve(&mut path, 1),
            )?;
            let state = path.enter(problem, &mut tree, node);
            let total = paid.saturating_add(estimate(&state));
            let is_solved = total <= bound && problem.is_solved(&state);
            // Without costs, it is known beforehand that a child would pass the bound.
            let needed = if is_informed { total } else { total + 1 };
            if needed > bound {
                next_bound = Some(next_bound.map_or(needed, |least| least.min(needed)));
            } else if !is_solved {
                children.extend((0..move_count).filter(|&step| {
                    problem.apply(&state, step).is_some_and(|child| path.admit(problem, child))
                }));
                run.add(children.len(), stack.len() + children.len());
                for step in children.drain(..).rev() {
                    stack.push((
                        tree.len() as NodeId,
                        paid.saturating_add(if is_informed {
                            problem.cost(&state, step)
                        } else {
                            1
                        }),
                    ));
                    tree.push(Node { parent: node, step: step as u32 });
                }
                run.statistics.expanded += 1;
            }
            if run.is_tracing() {
                run.trace(&tree, node, &mut stack.iter().rev().map(|&(node, _)| node), Some(bound));
            }
            if is_solved {
                return Ok(Some(moves_to(&tree, node)));
            }
        }
    }
    Ok(None)
}
