//! The wide searches take any puzzle, so they are held to the complete tables of small ones.

use fastrand::Rng;

use super::{Ball, Bound, Mover, WideSearch};
use crate::progress::Control;
use crate::puzzle::Puzzle;
use crate::random_puzzles::{random_puzzle, random_sliding_puzzle};
use crate::table::Table;

fn puzzles() -> impl Iterator<Item = (Puzzle, Table)> {
    let mut random = Rng::with_seed(8);
    let named =
        ["pancake-7", "burnt-5", "lrx-6", "shift-2x3"].map(|name| Puzzle::named(name).unwrap());
    let drawn = (0..90).map(move |round| match round % 3 {
        0 => random_sliding_puzzle(&mut random),
        _ => random_puzzle(&mut random),
    });
    named.into_iter().chain(drawn).map(|puzzle| (puzzle.clone(), Table::build(&puzzle).unwrap()))
}

#[test]
fn a_search_from_both_ends_is_shortest_and_its_bound_is_true() {
    for (puzzle, table) in puzzles() {
        let (search, mover) = (WideSearch::new(&puzzle), Mover::new(&puzzle));
        let bound = Bound::new(&mover);
        for board in puzzle.random_boards(1).take(3) {
            let shortest = table.distance(&board).unwrap().unwrap();
            let moves = search.solve(&board, Control::default()).unwrap().solved().unwrap();
            assert_eq!(moves.len(), shortest, "{puzzle:?}");
            assert_eq!(puzzle.boards_along(&board, &moves).unwrap().last(), Some(&puzzle.goal()));
            let contents = mover.transposed(&puzzle.positions(&board).unwrap());
            assert!(bound.at_least(&mover, &contents) <= shortest, "{puzzle:?}");
        }
    }
}

#[test]
fn a_ball_has_the_boards_that_the_table_counts_at_each_depth() {
    for (puzzle, table) in puzzles().take(40) {
        let mover = Mover::new(&puzzle);
        let mut ball = Ball::new(&mover);
        for &boards in table.depths().iter().take(12) {
            assert_eq!(ball.rim_len() as u64, boards, "{puzzle:?}");
            ball = ball.grown(&mover, Control::default()).unwrap();
        }
    }
}
