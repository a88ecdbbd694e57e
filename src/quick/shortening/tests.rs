//! A route keeps its end, and is held against the complete table.

use std::time::Duration;

use fastrand::Rng;

use super::Route;
use super::choice::most_valuable;
use crate::notation::{Definition, Notation};
use crate::progress::Control;
use crate::puzzle::{Board, Metric, Move, Puzzle};
use crate::random_puzzles::{random_puzzle, random_sliding_puzzle, wander};
use crate::table::Table;

fn end_of(puzzle: &Puzzle, board: &Board, moves: &[Move]) -> Board {
    puzzle.boards_along(board, moves).unwrap().pop().unwrap()
}

/// Searches in short turns, so that a busy machine gets as far as an idle one.
fn shorten_to(route: &mut Route, wanted: usize, turns: usize) {
    for _ in 0..turns {
        if route.len() > wanted {
            route.take_shortcuts(
                Control::default().max_time(Duration::from_millis(100)).starting_now(),
            );
        }
    }
}

fn tidied(puzzle: &Puzzle, text: &str) -> String {
    let goal = puzzle.goal();
    let moves = puzzle.parse_moves(&goal, text, Notation::Blank).unwrap();
    let route = Route::new(puzzle, &goal, moves, Control::default());
    puzzle.move_names(&goal, route.moves(), Notation::Blank).unwrap().join(" ")
}

#[test]
fn tidying_merges_across_moves_that_commute_and_cuts_loops() {
    let variant = |name, metric| Definition::named(name).unwrap().metric(metric).build().unwrap();
    for (name, metric, given, left) in [
        ("cube-3x3x3", Metric::Multi, "R L R U D U' D' L", "R2 L2"),
        ("cube-3x3x3", Metric::Step, "R L R R", "L R'"),
        ("cube-3x3x3", Metric::Multi, "F (R U R' U')6 B", "F B"),
        ("lrx-9", Metric::Step, "X L L L L L L X", "X R R R X"),
        ("slide-4x4", Metric::Step, "U (L U R D)3 L", "U L"),
        ("slide-4x4", Metric::Multi, "U U2 D L", "U2 L"),
    ] {
        assert_eq!(tidied(&variant(name, metric), given), left, "{name}");
    }
}

#[test]
fn shortcuts_keep_the_end_and_mostly_reach_the_shortest_way() {
    let mut random = Rng::with_seed(7);
    let (mut shortest, mut shortened) = (0, 0);
    for round in 0..120 {
        let new = if round % 3 == 0 { random_sliding_puzzle } else { random_puzzle };
        let puzzle = new(&mut random);
        let table = Table::build(&puzzle).unwrap();
        let start = puzzle.random_boards(round).next().unwrap();
        let (mut moves, far) = wander(&puzzle, &start, 1 + 700 * (round as usize % 2), &mut random);
        moves.extend(table.solve(&far).unwrap().unwrap());
        let mut route = Route::new(&puzzle, &start, moves.clone(), Control::default());
        let (tidy, distance) = (route.len(), table.distance(&start).unwrap().unwrap());
        shorten_to(&mut route, distance, 4);
        assert_eq!(end_of(&puzzle, &start, route.moves()), puzzle.goal(), "{puzzle:?}");
        assert!(route.len() <= tidy && tidy <= moves.len());
        shortened += usize::from(route.len() < tidy);
        shortest += usize::from(route.len() == distance);
    }
    assert!(shortened > 20 && shortest > 80, "{shortened} {shortest}");
}

#[test]
fn long_detours_with_no_loop_are_found() {
    // Each of these commutators has the order 6, so five of it do what one of its inverse does.
    let padded = "BL D (R U R' U')5 L2 B (F U F' U')5 DR (L F L' F')5 BR2 (R F R' F')5";
    let puzzle = Puzzle::named("megaminx").unwrap();
    let moves = puzzle.parse_moves(&puzzle.goal(), padded, Notation::Name).unwrap();
    let mut route = Route::new(&puzzle, &puzzle.goal(), moves.clone(), Control::default());
    assert_eq!(route.len(), 86);
    shorten_to(&mut route, 22, 100);
    assert!(route.len() <= 22, "{}", route.len());
    let [given, shorter] = [&moves, route.moves()].map(|own| end_of(&puzzle, &puzzle.goal(), own));
    assert_eq!(given, shorter);
}

#[test]
fn a_route_of_many_stretches_keeps_its_end() {
    let mut random = Rng::with_seed(8);
    for name in ["slide-9x9", "burnt-70", "cube-5x5x5", "lrx-80"] {
        let puzzle = Puzzle::named(name).unwrap();
        let (moves, end) = wander(&puzzle, &puzzle.goal(), 150_000, &mut random);
        let soon = || Control::default().max_time(Duration::from_millis(150)).starting_now();
        let mut route = Route::new(&puzzle, &puzzle.goal(), moves, soon());
        route.take_shortcuts(soon());
        let play = |board, &step| puzzle.apply(&board, step);
        assert_eq!(route.moves().iter().try_fold(puzzle.goal(), play), Some(end), "{name}");
        assert!(route.len() < 150_000, "{name}");
    }
}

#[test]
fn the_chosen_spans_are_worth_as_much_as_any_others() {
    let mut random = Rng::with_seed(9);
    for _ in 0..200 {
        let span = |_| (random.usize(..12), random.usize(1..6), random.u64(..9));
        let spans =
            Vec::from_iter((0..8).map(span).map(|(at, width, value)| (at..at + width, value)));
        let value_of = |set: &[(std::ops::Range<usize>, u64)]| {
            let covers = |place| set.iter().filter(|own| own.0.contains(&place)).count();
            (0..20).all(|place| covers(place) < 2).then(|| set.iter().map(|own| own.1).sum::<u64>())
        };
        let subset =
            |mask: usize| (0..8).filter(move |at| mask >> at & 1 == 1).map(|at| spans[at].clone());
        let best = (0..256).filter_map(|mask| value_of(&Vec::from_iter(subset(mask)))).max();
        assert_eq!(value_of(&most_valuable(spans.clone(), Clone::clone)), best);
    }
}
