//! Puzzles of more than 64 pieces, up to the limits.

use std::ops::ControlFlow;
use std::time::Duration;

use num_bigint::BigUint;
use permtable::{
    Board, Control, Definition, Growth, Metric, Oracle, Outcome, Puzzle, Shelf, Table,
};

use crate::properties::{assert_optimal, distances};
use crate::support::Sandbox;

fn factorial(n: u32) -> BigUint {
    (1..=n).map(BigUint::from).product()
}

fn count(puzzle: &Puzzle) -> BigUint {
    puzzle.solvable_boards().unwrap().parse().unwrap()
}

fn numbers(tiles: impl IntoIterator<Item = usize>) -> String {
    Vec::from_iter(tiles.into_iter().map(|tile| tile.to_string())).join(" ")
}

/// A cube of any width as the permutations of its stickers, with a move for each layer.
fn cube(width: i32) -> Puzzle {
    let inner = || (1 - width..width).step_by(2);
    let mut stickers = Vec::new();
    for (axis, side) in (0..3).flat_map(|axis| [(axis, -width), (axis, width)]) {
        for (a, b) in inner().flat_map(|a| inner().map(move |b| (a, b))) {
            let mut point = [side, a, b];
            point.rotate_right(axis);
            stickers.push(point);
        }
    }
    let mut moves = Vec::new();
    for (axis, layer) in (0..3).flat_map(|axis| inner().map(move |layer| (axis, layer))) {
        // Without the middle layers an odd cube's centres stay, as they do in its published count.
        for way in [1, -1].into_iter().filter(|_| layer != 0) {
            let source = |&(mut point): &[i32; 3]| {
                if point[axis].clamp(1 - width, width - 1) == layer {
                    let (a, b) = ((axis + 1) % 3, (axis + 2) % 3);
                    (point[a], point[b]) = (way * point[b], -way * point[a]);
                }
                stickers.iter().position(|&other| other == point).unwrap()
            };
            moves.push((format!("m{}", moves.len()), Vec::from_iter(stickers.iter().map(source))));
        }
    }
    let colours = (0..stickers.len())
        .map(|sticker| ["U", "D", "R", "L", "F", "B"][6 * sticker / stickers.len()]);
    let definition = Definition::from_permutations("cube", moves).unwrap();
    definition.goal(&Vec::from_iter(colours).join(" ")).unwrap().build().unwrap()
}

#[test]
fn the_numbers_of_boards_are_the_known_ones() {
    // Johnson and Story (1879); and the groups that prefix reversals generate.
    assert_eq!(count(&Puzzle::named("slide-20x25").unwrap()), factorial(500) / 2u32);
    assert_eq!(count(&Puzzle::named("pancake-100").unwrap()), factorial(100));
    assert_eq!(count(&Puzzle::named("burnt-100").unwrap()), factorial(100) << 100);
    // A rotation of nine cells is even, and one of ten is odd.
    assert_eq!(count(&Puzzle::named("shift-9x9").unwrap()), factorial(81) / 2u32);
    assert_eq!(count(&Puzzle::named("shift-10x10").unwrap()), factorial(100));
    // OEIS A075152.
    assert_eq!(
        cube(5).solvable_boards().unwrap(),
        "282870942277741856536180333107150328293127731985672134721536000000000000000"
    );
}

#[test]
fn one_swap_makes_a_large_board_unsolvable_where_the_moves_are_even() {
    let sandbox = Sandbox::new();
    let swapped = numbers([2, 1].into_iter().chain(3..100).chain([0]));
    sandbox.run(&format!("lookup -p slide-10x10 '{swapped}'")).exits(1).shows("nsolvable");
    let swapped = numbers([1, 0].into_iter().chain(2..81));
    sandbox.run(&format!("lookup -p shift-9x9 '{swapped}'")).exits(1).shows("nsolvable");
}

#[test]
fn scrambles_put_a_piece_anywhere_alike() {
    let puzzle = Puzzle::named("shift-9x9").unwrap();
    let mut counts = [0.0f64; 81];
    for board in puzzle.random_boards(1).take(4050) {
        assert!(puzzle.obstacle(&board).is_none());
        counts[puzzle.tiles(&board).position(|tile| tile == "0").unwrap()] += 1.0;
    }
    // With 80 degrees of freedom, chi-squared is over 135 once in ten thousand.
    assert!(counts.iter().map(|count| (count - 50.0).powi(2) / 50.0).sum::<f64>() < 135.0);
}

#[test]
fn growth_has_the_published_first_levels() {
    // Blanco, Buehrle and Patidar, "On the number of pancake stacks requiring four flips" (2019).
    let n = 70;
    let puzzle = Puzzle::named("pancake-70").unwrap();
    let growth =
        Growth::of(&puzzle, Control::default().max_depth(3), |_, _| ControlFlow::Continue(()));
    let expected = [1, n - 1, (n - 1) * (n - 2), (n - 1) * (n - 2) * (n - 2) - 1];
    assert_eq!(growth.unwrap().depths, expected);
}

fn after_a_walk(puzzle: &Puzzle, moves: usize) -> Board {
    let mut random = fastrand::Rng::with_seed(1);
    let step = |board, _| random.choice(Vec::from_iter(puzzle.successors(&board))).unwrap().1;
    (0..moves).fold(puzzle.goal(), step)
}

#[test]
fn a_shallow_board_gets_a_shortest_solution() {
    let multi = Definition::named("slide-22x22").unwrap().metric(Metric::Multi).build().unwrap();
    let named = ["pancake-100", "lrx-500", "shift-10x10"].map(|name| Puzzle::named(name).unwrap());
    for puzzle in named.into_iter().chain([multi, cube(5)]) {
        let board = after_a_walk(&puzzle, 3);
        let oracle = Oracle::new(&puzzle, Shelf::default());
        let Outcome::Solved(moves) = oracle.solve(&board, Control::default()).unwrap() else {
            panic!("{puzzle} gave up");
        };
        assert!(puzzle.is_solved(puzzle.boards_along(&board, &moves).unwrap().last().unwrap()));
        let mut nearer = vec![board];
        for _ in 1..moves.len() {
            let next = nearer.iter().flat_map(|board| puzzle.successors(board));
            nearer = next.map(|(_, board)| board).collect();
            assert!(!nearer.contains(&puzzle.goal()), "{puzzle}");
        }
    }
}

#[test]
fn a_deep_board_gets_a_solution() {
    let named = ["burnt-100", "lrx-100", "slide-20x20"].map(|name| Puzzle::named(name).unwrap());
    for puzzle in named.into_iter().chain([cube(7)]) {
        let board = puzzle.random_boards(2).next().unwrap();
        let control = Control::default().quick_for(Duration::from_millis(100));
        let outcome = Oracle::new(&puzzle, Shelf::default()).solve(&board, control).unwrap();
        let moves = outcome.solved().unwrap_or_else(|| panic!("{puzzle} gave up"));
        let end = moves.iter().try_fold(board, |board, &step| puzzle.apply(&board, step));
        assert_eq!(end, Some(puzzle.goal()), "{puzzle}");
    }
}

#[test]
fn a_goal_that_sees_little_has_a_complete_table() {
    // Two pieces among many cells; and the corners of a big cube, which are a 2x2x2 of two colours.
    let few = |name: &str, goal: String| Definition::named(name).unwrap().goal(&goal).unwrap();
    let ring = few("lrx-70", format!("A B {}", "? ".repeat(68)));
    let sliding = few("slide-9x9", format!("A {} 0", "? ".repeat(79)));
    let turn = |from: usize, length: usize| {
        Vec::from_iter((0..86).map(|at| match at {
            at if (from..from + length).contains(&at) => from + (at - from + 1) % length,
            6.. => 6 + (at + from) % 80,
            at => at,
        }))
    };
    let two_orbits = Definition::from_permutations("two", [("a", turn(0, 4)), ("b", turn(3, 3))]);
    let two_orbits = two_orbits.unwrap().goal(&format!("1 2 3 4 5 6 {}", "? ".repeat(80)));
    let sandbox = Sandbox::new();
    for (definition, boards) in [(ring, 70 * 69), (sliding, 81 * 80), (two_orbits.unwrap(), 720)] {
        let puzzle = definition.build().unwrap();
        assert_eq!(distances(&puzzle).len(), boards);
        sandbox.write("t.ptab", Table::build(&puzzle).unwrap().as_bytes());
        let table = Table::open(sandbox.path("t.ptab")).unwrap();
        assert_eq!(table.depths().iter().sum::<u64>(), boards as u64);
        table.verify(Control::default()).unwrap();
        assert_optimal(&table);
    }
}

#[test]
fn the_commands_work_at_the_limits() {
    let sandbox = Sandbox::new();
    sandbox.run("lookup info -p pancake-500").exits(0).shows("pancake-500");
    sandbox.run("lookup order -p lrx-500 L").exits(0).shows("500");
    let board = numbers((1..499).chain([0, 499]));
    sandbox.run(&format!("lookup -p slide-20x25 '{board}'")).prints("[499]\n");
    sandbox.run(&format!("lookup check -p slide-20x25 '{board}' 499")).exits(0);
    sandbox.run("gen pancake-100").fails("too large");
    sandbox.run("lookup verify -p pancake-100").fails("too large");
    sandbox.run("lookup info -p pancake-100").shows("too large for tables");
}

#[test]
fn a_puzzle_past_a_limit_is_refused_with_that_limit() {
    let sandbox = Sandbox::new();
    sandbox.run("lookup info -p pancake-501").fails("500");
    sandbox.run("lookup info -p slide-23x22").fails("500");
    let file = |twists: usize, moves: usize| {
        let moves =
            (0..moves).map(|at| format!("m{at} = \"({} {})\"\n", at / 50 + 1, at % 50 + 51));
        let top = format!(
            "name = 'p'\nlayout = 500\norientations = {twists}\ngoal = '{}'\ninverses = false\n[moves]\n",
            numbers(1..=500)
        );
        top + &String::from_iter(moves)
    };
    sandbox.write("most.toml", file(4, 2000));
    sandbox.run("lookup order -p most.toml m1999").exits(0).shows("2");
    for (twists, moves) in [(5, 1), (4, 2001)] {
        sandbox.write("over.toml", file(twists, moves));
        sandbox.run("lookup info -p over.toml").fails("2000");
    }
}

#[test]
fn an_answer_of_a_hundred_thousand_bytes_is_graded() {
    let board = numbers([2, 1].into_iter().chain(3..=100));
    let answer = "100 ".repeat(30_000) + "2";
    let sheet = format!("board,answer\n{board},{answer}\n");
    Sandbox::new().feed("lookup grade - -p pancake-100", sheet).notes("1 too long");
}
