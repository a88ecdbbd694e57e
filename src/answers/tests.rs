//! Every search agrees with the complete table, on any puzzle.

use crate::random_puzzles::{
    any_board, random_mirrored_puzzle, random_puzzle, random_puzzle_at_the_limits,
    random_sliding_puzzle, wander,
};
use std::collections::BTreeSet;
use std::time::Duration;

use fastrand::Rng;

use super::{Oracle, Shelf, Weighed};
use crate::generate::PatternBuilder;
use crate::notation::Definition;
use crate::outcome::Outcome;
use crate::progress::Control;
use crate::puzzle::{Board, Puzzle, positions_in_the_group};
use crate::quick::{Beam, Incumbent, LastResort, solve_by_lines};
use crate::table::Table;

#[test]
fn pattern_tables_of_any_size_give_the_complete_tables_solutions_and_counts() {
    let mut random = Rng::with_seed(3);
    let control = Control::default();
    let mut codes = BTreeSet::new();
    let mut compared = 0;
    for round in 0..240 {
        let named = [
            "shift-2x3",
            "shift-3x3",
            "burnt-5",
            "topspin-7",
            "lrx-6",
            "cube-2x2x2",
            "pyraminx",
            "skewb",
        ]
        .get(round);
        let puzzle = match named {
            Some(name) => Puzzle::named(name).unwrap(),
            None if round % 3 == 0 => random_sliding_puzzle(&mut random),
            None => random_puzzle(&mut random),
        };
        let complete = Oracle::from(Table::build(&puzzle).unwrap());
        let patterns = PatternBuilder::within(
            &puzzle,
            1 << random.u8(if named.is_some() { 15 } else { 10 }..17),
        )
        .build()
        .unwrap();
        codes.extend(patterns.set.graphs.first().map(|_| patterns.set.code as u8));
        let searching = Oracle::from(patterns);
        searching.verify(control).unwrap();
        for board in
            puzzle.random_boards(round as u64).take(4).chain([any_board(&puzzle, &mut random)])
        {
            let before = searching.nodes();
            // Weak patterns can take for ever, and what is given up on must still be true.
            let is_long = || searching.nodes() > before + 300_000;
            let expected = complete.count(&board, control).unwrap();
            match (searching.count(&board, control.cancel_when(&is_long)).unwrap(), expected) {
                (Outcome::GaveUp { at_least, .. }, expected) => {
                    assert!(expected.solved().is_none_or(|(moves, _)| at_least <= moves.len()));
                }
                (found, expected) => {
                    compared += 1;
                    assert_eq!(
                        found.solved(),
                        expected.solved(),
                        "{puzzle:?} {}",
                        puzzle.format_board(&board)
                    );
                }
            }
        }
    }
    assert!(codes.len() == 3 && compared > 900, "{codes:?} {compared}");
}

#[test]
fn every_quick_method_solves_random_puzzles_within_true_bounds() {
    let mut random = Rng::with_seed(5);
    let control = Control::default();
    let mut arrived = 0;
    for round in 0..150 {
        let puzzle = if round % 3 == 0 {
            random_sliding_puzzle(&mut random)
        } else {
            random_puzzle(&mut random)
        };
        let table = Table::build(&puzzle).unwrap();
        let beam = Beam::new(&puzzle, control).unwrap();
        let mut words =
            (!puzzle.slides()).then(|| LastResort::new(&puzzle, false, control).unwrap());
        while let Some(words) = words.as_mut().filter(|words| !words.chain.is_complete()) {
            words.chain.improve(control);
        }
        let weak = Oracle::from(PatternBuilder::within(&puzzle, 0).build().unwrap());
        for board in puzzle.random_boards(round).take(2) {
            let shortest = table.distance(&board).unwrap().unwrap();
            let positions = puzzle.positions(&board).unwrap();
            let outcome =
                weak.solve(&board, control.quick_for(Duration::from_millis(round % 5))).unwrap();
            let at_least = outcome.at_least();
            let moves = outcome.solved().unwrap();
            assert_eq!(puzzle.boards_along(&board, &moves).unwrap().last(), Some(&puzzle.goal()));
            assert!(
                (at_least.unwrap_or(moves.len())..=moves.len()).contains(&shortest),
                "{puzzle:?}"
            );

            let sifted = match &words {
                None => solve_by_lines(&puzzle, &board, control).unwrap(),
                Some(words) => {
                    let element = positions_in_the_group(&puzzle, &board, &mut || Ok(())).unwrap();
                    words.solve(&board, &element.unwrap(), 4, control)
                }
            };
            let sifted = sifted.unwrap();
            assert_eq!(puzzle.boards_along(&board, &sifted).unwrap().last(), Some(&puzzle.goal()));

            let incumbent = Incumbent::new(&puzzle, &board, usize::MAX);
            let for_a_while = control.max_time(Duration::from_millis(200)).starting_now();
            beam.improve(&positions, &mut Default::default(), &incumbent, for_a_while).unwrap();
            assert!(beam.at_least(&positions) <= shortest, "{puzzle:?}");
            arrived += usize::from(incumbent.has_solution());
        }
    }
    assert!(arrived > 250, "{arrived}");
}

#[test]
fn a_quick_search_at_the_limits_ends_with_a_solution_or_a_true_bound() {
    const WALK: usize = 40;
    let mut random = Rng::with_seed(6);
    let mut solved = 0;
    for _ in 0..40 {
        let puzzle = random_puzzle_at_the_limits(&mut random);
        // To undo moves from the goal gives a board that needs at most that many.
        let undo = |board, _| {
            puzzle.permuted(&board, &random.choice(puzzle.rules()).unwrap().permutation.inverse())
        };
        let board = (0..WALK).fold(puzzle.goal(), undo);
        let oracle = Oracle::new(&puzzle, Shelf::default());
        let control = Control::default().quick().max_time(Duration::from_millis(400));
        let outcome = oracle.solve(&board, control).unwrap();
        assert!(outcome.status() != "unsolvable", "{puzzle:?}");
        assert!(outcome.at_least().is_none_or(|at_least| at_least <= WALK), "{puzzle:?}");
        if let Some(moves) = outcome.solved() {
            assert!(puzzle.is_solved(puzzle.boards_along(&board, &moves).unwrap().last().unwrap()));
            solved += 1;
        }
    }
    assert!(solved > 5, "{solved}");
}

#[test]
fn a_chain_with_no_short_words_stays_within_its_memory_and_is_given_up() {
    let mut random = Rng::with_seed(1);
    let shuffle = |name| {
        let mut sources = Vec::from_iter(0..48);
        random.shuffle(&mut sources);
        (name, sources)
    };
    let shuffles = Definition::from_permutations("shuffles", ["a", "b"].map(shuffle));
    let mut chain = LastResort::new(&shuffles.unwrap().build().unwrap(), false, Control::default())
        .unwrap()
        .chain;
    while !chain.is_stuck() {
        chain.improve(Control::default());
        assert!(!chain.is_complete() && chain.bytes_held() <= 128 << 20);
    }
}

fn assert_same_solutions_and_counts(searching: &Oracle, seed: u64) {
    let puzzle = searching.puzzle();
    let control = Control::default();
    let complete = Oracle::from(Table::build(puzzle).unwrap());
    for board in puzzle.random_boards(seed).take(6) {
        assert_eq!(
            searching.count(&board, control).unwrap(),
            complete.count(&board, control).unwrap(),
            "{puzzle:?}"
        );
    }
}

#[test]
fn reduced_tables_give_the_complete_tables_solutions_and_counts() {
    let mut random = Rng::with_seed(4);
    for seed in 0..8 {
        let puzzle = random_mirrored_puzzle(&mut random);
        let patterns = PatternBuilder::within(&puzzle, 1 << 20).build().unwrap();
        assert!(patterns.reduced().unwrap().coordinate.symmetries.len() > 1);
        let searching = Oracle::from_bytes(patterns.as_bytes().to_vec()).unwrap();
        searching.verify(Control::default()).unwrap();
        assert_same_solutions_and_counts(&searching, seed);
    }
}

#[test]
fn the_gap_bound_gives_the_complete_tables_solutions_and_counts() {
    let reversals = (0..7u8).flat_map(|first| (first + 2..=7).map(move |end| (first, end))).map(
        |(first, end)| {
            let source =
                |cell: u8| if (first..end).contains(&cell) { first + end - 1 - cell } else { cell };
            (format!("r{first}{end}"), Vec::from_iter((0..7).map(|cell| usize::from(source(cell)))))
        },
    );
    let reversals = Definition::from_permutations("reversals", reversals).unwrap().build();
    for puzzle in [Puzzle::named("pancake-9"), Puzzle::named("burnt-6"), reversals] {
        let no_tables = PatternBuilder::within(&puzzle.unwrap(), 0).build().unwrap();
        assert_same_solutions_and_counts(&no_tables.into(), 1);
    }
}

#[test]
fn the_gap_bound_serves_over_64_moves_and_over_32_pieces() {
    let reversal = |first: usize, end: usize| {
        let source =
            |cell| if (first..end).contains(&cell) { first + end - 1 - cell } else { cell };
        (format!("r{first}_{end}"), Vec::from_iter((0..13).map(source)))
    };
    let reversals = (0..13).flat_map(|first| (first + 2..=13).map(move |end| reversal(first, end)));
    let reversals = Definition::from_permutations("reversals", reversals).unwrap().build();
    let mut random = Rng::with_seed(3);
    for puzzle in [reversals, Puzzle::named("pancake-64"), Puzzle::named("burnt-40")] {
        let puzzle = puzzle.unwrap();
        let oracle = Oracle::from(PatternBuilder::within(&puzzle, 0).build().unwrap());
        for _ in 0..10 {
            let (_, board) = wander(&puzzle, &puzzle.goal(), 3, &mut random);
            // A plain search of every sequence finds the first shortest one, if it has two moves or fewer.
            let one = puzzle.successors(&board).map(|(step, next)| (vec![step], next));
            let two = puzzle.successors(&board).flat_map(|(first, next)| {
                let ends = Vec::from_iter(puzzle.successors(&next));
                ends.into_iter().map(move |(second, end)| (vec![first, second], end))
            });
            let mut all = [(Vec::new(), board.clone())].into_iter().chain(one).chain(two);
            let short = all.find(|(_, end)| *end == puzzle.goal()).map(|(moves, _)| moves);
            let found = oracle.solve(&board, Control::default()).unwrap().solved().unwrap();
            assert_eq!(puzzle.boards_along(&board, &found).unwrap().pop(), Some(puzzle.goal()));
            assert!(short.map_or(found.len() == 3, |short| short == found), "{}", puzzle.name());
        }
    }
}

#[test]
fn an_oracle_weighs_what_its_quick_searches_have_made() {
    // The first has phases, and the second a beam.
    for (name, least) in [("cube-3x3x3", 10 << 20), ("shift-5x5", 1 << 20)] {
        let oracle = Oracle::new(&Puzzle::named(name).unwrap(), Shelf::default());
        let board = oracle.puzzle().random_boards(1).next().unwrap();
        oracle.solve(&board, Control::default().quick_for(Duration::ZERO)).unwrap();
        assert!(oracle.bytes_held() > least, "{name}: {}", oracle.bytes_held());
    }
}

#[test]
fn a_shortened_solution_is_no_longer_and_its_bound_is_true() {
    let mut random = Rng::with_seed(11);
    let mut proved = 0;
    for round in 0..90 {
        let new = if round % 3 == 0 { random_sliding_puzzle } else { random_puzzle };
        let puzzle = new(&mut random);
        let table = Table::build(&puzzle).unwrap();
        let weak = Oracle::from(PatternBuilder::within(&puzzle, 0).build().unwrap());
        let board = puzzle.random_boards(round).next().unwrap();
        let (mut given, far) = wander(&puzzle, &board, 60, &mut random);
        given.extend(table.solve(&far).unwrap().unwrap());
        let time = Duration::from_millis([0, 2, 2000][round as usize / 3 % 3]);
        let outcome = weak.shorten(&board, &given, Control::default().max_time(time)).unwrap();
        let at_least = outcome.at_least();
        let moves = outcome.solved().unwrap();
        assert_eq!(puzzle.boards_along(&board, &moves).unwrap().last(), Some(&puzzle.goal()));
        let shortest = table.distance(&board).unwrap().unwrap();
        assert!(at_least.unwrap_or(moves.len()) <= shortest && moves.len() <= given.len());
        proved += usize::from(at_least.is_none());
        if far != puzzle.goal() {
            let unfinished = weak.shorten(&board, &given[..given.len() - 1], Control::default());
            assert!(unfinished.unwrap_err().to_string().contains("not the goal"));
        }
    }
    assert!(proved > 25, "{proved}");
}

/// The fewest moves to a board that differs from the goal in at most so many words, by a plain search.
fn distance_within(puzzle: &Puzzle, board: &Board, wildcards: usize) -> Option<usize> {
    let goal = puzzle.board_words(&puzzle.goal());
    let wrong =
        |own: &Board| puzzle.board_words(own).iter().zip(&goal).filter(|(a, b)| a != b).count();
    let mut seen = BTreeSet::from([board.clone()]);
    let next_level = |level: &Vec<Board>| {
        let next = level.iter().flat_map(|own| puzzle.successors(own)).map(|(_, next)| next);
        Some(Vec::from_iter(next.filter(|own| seen.insert(own.clone()))))
            .filter(|own| !own.is_empty())
    };
    std::iter::successors(Some(vec![board.clone()]), next_level)
        .position(|level| level.iter().any(|own| wrong(own) <= wildcards))
}

#[test]
fn wildcards_give_the_distances_of_a_plain_search() {
    let mut random = Rng::with_seed(13);
    // Four pieces of two stickers each, and three of one that go with those turns.
    let info = r#"{"central_state": ["A", "B", "A", "C", "B", "C", "A", "A", "A", "B", "C"], "generators": {
        "a": [2, 3, 4, 5, 1, 0, 6, 7, 9, 8, 10], "b": [0, 1, 4, 5, 6, 7, 2, 3, 8, 10, 9]}}"#;
    let stickered = Definition::from_bytes("info.json", info.into()).unwrap().build().unwrap();
    assert!(stickered.lists_stickers());
    let (mut solved, mut unsolvable) = (0, 0);
    for round in 0..200 {
        let puzzle = match round % 4 {
            0 => stickered.clone(),
            1 => random_sliding_puzzle(&mut random),
            _ => random_puzzle(&mut random),
        };
        if puzzle.group().few_boards().is_none_or(|boards| boards > 50_000) && round % 4 > 0 {
            continue;
        }
        let wildcards = random.usize(1..6);
        let oracle = Oracle::new(&puzzle, Shelf::default());
        let target = oracle.target_within(wildcards);
        let any = (round % 4 > 0).then(|| any_board(&puzzle, &mut random));
        for board in puzzle.random_boards(round).take(2).chain(any) {
            let shortest = distance_within(&puzzle, &board, wildcards);
            let soon = Control::default().max_time(Duration::from_millis(300));
            for outcome in [soon, soon.quick()].map(|own| target.solve(&board, own).unwrap()) {
                match &outcome {
                    Outcome::Solved(moves) => assert_eq!(Some(moves.len()), shortest, "{puzzle:?}"),
                    Outcome::Unsolvable(_) => assert_eq!(shortest, None, "{puzzle:?}"),
                    other => assert!(shortest.is_none() || other.at_least() <= shortest),
                }
                unsolvable += usize::from(matches!(outcome, Outcome::Unsolvable(_)));
                if let Some(moves) = outcome.solved() {
                    assert_eq!(target.needed_of(&board, &moves).unwrap(), moves);
                    solved += 1;
                }
            }
        }
    }
    assert!(solved > 600 && unsolvable > 4, "{solved} {unsolvable}");
}

#[test]
fn wildcards_that_admit_too_many_boards_to_list_are_still_exact() {
    let puzzle = Puzzle::named("lrx-20").unwrap();
    let oracle = Oracle::new(&puzzle, Shelf::default());
    let mut random = Rng::with_seed(14);
    let mut lengths = BTreeSet::new();
    for _ in 0..12 {
        let (_, board) = wander(&puzzle, &puzzle.goal(), 40, &mut random);
        let found = oracle.target_within(9).solve(&board, Control::default()).unwrap();
        let length = found.solved().map(|moves| moves.len());
        assert_eq!(length, distance_within(&puzzle, &board, 9));
        lengths.insert(length);
    }
    assert!(lengths.len() > 2, "{lengths:?}");
}
