//! The parts of the quick methods that only large puzzles reach.

use fastrand::Rng;

use super::guide::{Guide, Scorer};
use super::{Beam, Incumbent, LastResort, Widening, solve_by_lines};
use crate::notation::Definition;
use crate::progress::Control;
use crate::puzzle::{Board, Metric, Move, Puzzle, positions_in_the_group};
use crate::wide::{Bound, Mover};

fn in_multi_metric(name: &str) -> Puzzle {
    Definition::named(name).unwrap().metric(Metric::Multi).build().unwrap()
}

#[track_caller]
fn assert_solves(puzzle: &Puzzle, board: &Board, moves: &[Move]) {
    let end = moves.iter().try_fold(board.clone(), |board, &step| puzzle.apply(&board, step));
    assert_eq!(end, Some(puzzle.goal()), "{puzzle}");
}

#[test]
fn a_childs_score_is_what_it_would_get_afresh() {
    let mut random = Rng::with_seed(2);
    let named = ["slide-5x14", "burnt-70", "shift-2x35", "skewb"];
    let named = named.map(|name| Puzzle::named(name).unwrap());
    for puzzle in named.into_iter().chain([in_multi_metric("slide-9x9")]) {
        let mover = Mover::new(&puzzle);
        let guide = Guide::new(&mover, &Bound::new(&mover), Control::default()).unwrap();
        let board = puzzle.random_boards(1).next().unwrap();
        let mut contents = mover.transposed(&puzzle.positions(&board).unwrap());
        for _ in 0..30 {
            let mut children = Vec::new();
            let steps = mover.legal(mover.blank_cell(&contents)).map(Move::numbered);
            let parent = guide.score(&mover, &contents);
            Scorer::new(&guide, &mover).score_children(&contents, parent, steps, |step, score| {
                let mut child = contents.clone();
                mover.write_after(&contents, step, &mut child);
                assert_eq!(score, guide.score(&mover, &child).score, "{puzzle}");
                children.push(child);
            });
            contents = random.choice(children).unwrap();
        }
    }
}

#[test]
fn lines_solve_sliding_boards_of_every_shape() {
    let named = ["slide-2x40", "slide-40x2", "slide-1x70", "slide-9x11"];
    let named = named.map(|name| Puzzle::named(name).unwrap());
    let colours = format!("{}0 {}", "A B C ".repeat(13), "A B ".repeat(20) + "C");
    let coloured = Definition::named("slide-9x9").unwrap().goal(&colours).unwrap().build().unwrap();
    for puzzle in named.into_iter().chain([in_multi_metric("slide-10x10"), coloured]) {
        for board in puzzle.random_boards(3).take(4) {
            let moves = solve_by_lines(&puzzle, &board, Control::default()).unwrap().unwrap();
            assert_solves(&puzzle, &board, &moves);
        }
    }
}

#[test]
fn three_cycles_solve_giants_with_twists_and_equal_tiles() {
    let named = ["burnt-66", "lrx-70", "topspin-70", "shift-9x9", "shift-2x40"];
    let named = named.map(|name| Puzzle::named(name).unwrap());
    let stripes = Definition::named("shift-9x8").unwrap().goal(&"A B C D ".repeat(18)).unwrap();
    // Two rings of 100 that cross twice, a quarter of the way round, as Santa 2023's largest wreath does.
    let right = Vec::from_iter([0].into_iter().chain(100..173).chain([25]).chain(173..198));
    let turn = |ring: &[usize]| {
        let mut sources = Vec::from_iter(0..198);
        ring.iter()
            .zip(ring.iter().cycle().skip(1))
            .for_each(|(&cell, &next)| sources[cell] = next);
        sources
    };
    let rings = [Vec::from_iter(0..100), right];
    let both_ways = rings
        .iter()
        .flat_map(|ring| [turn(ring), turn(&Vec::from_iter(ring.iter().rev().copied()))]);
    let wreath =
        Definition::from_permutations("wreath", ["l", "L", "r", "R"].into_iter().zip(both_ways));
    for puzzle in
        named.into_iter().chain([stripes, wreath.unwrap()].map(|own| own.build().unwrap()))
    {
        let mut words = LastResort::new(&puzzle, true, Control::default()).unwrap();
        while !words.chain.is_complete() {
            words.chain.improve(Control::default());
        }
        for board in puzzle.random_boards(4).take(3) {
            let positions =
                positions_in_the_group(&puzzle, &board, &mut || Ok(())).unwrap().unwrap();
            let moves = words.solve(&board, &positions, 4, Control::default()).unwrap();
            assert_solves(&puzzle, &board, &moves);
        }
    }
}

#[test]
fn a_beam_that_gets_lost_pauses_where_a_last_resort_has_far_less_to_do() {
    let (puzzle, control) = (Puzzle::named("shift-10x10").unwrap(), Control::default());
    let mut words = LastResort::new(&puzzle, true, control).unwrap();
    while !words.chain.is_complete() {
        words.chain.improve(control);
    }
    let spelt =
        |board: &Board| words.solve(board, &puzzle.positions(board).unwrap(), 4, control).unwrap();
    let beam = Beam::new(&puzzle, control).unwrap();
    let by_way_of_a_lost_beam = |board: Board| {
        let (incumbent, mut widening) = (Incumbent::new(&puzzle, &board, 0), Widening::default());
        incumbent.offer(spelt(&board));
        let first_length = incumbent.length();
        // The beams end at the pause, or else once one has arrived.
        let has_arrived = || incumbent.length() < first_length;
        let positions = puzzle.positions(&board).unwrap();
        beam.improve(&positions, &mut widening, &incumbent, control.cancel_when(&has_arrived))
            .unwrap();
        let way = widening.is_worth_finishing.then_some(widening.nearest)?;
        let moves = [&way[..], &spelt(&incumbent.after(&way).unwrap())].concat();
        assert_solves(&puzzle, &board, &moves);
        Some((moves.len(), first_length))
    };
    let lengths = puzzle.random_boards(5).take(10).find_map(by_way_of_a_lost_beam);
    assert!(lengths.is_some_and(|(finished, first)| finished < first), "{lengths:?}");
}
