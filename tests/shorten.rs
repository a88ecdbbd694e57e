//! `lookup shorten`, and a scramble as a solution.

use permtable::{Notation, Puzzle};
use serde_json::Value;

use crate::support::{Run, Sandbox};

/// Runs a command line that has some further arguments with spaces in them.
fn run_with(line: &str, more: &[&str]) -> Run {
    Run::of(Sandbox::new().command(line).args(more))
}

/// The length of the solution in some JSON, once it has been played from the board there.
#[track_caller]
fn played_length(puzzle: &Puzzle, result: &Value) -> usize {
    let board = puzzle.parse_board(result["board"].as_str().unwrap()).unwrap();
    let played = puzzle.play(&board, &result["moves"].to_string(), Notation::Name).unwrap();
    assert!(played.illegal.is_none() && puzzle.is_solved(&played.end), "{result}");
    assert!(!played.has_rotation && result["length"] == played.moves.len(), "{result}");
    played.moves.len()
}

/// The board after random moves from the goal, their names, and those of the moves that undo them.
fn walk(puzzle: &Puzzle, length: usize, seed: u64) -> [String; 3] {
    let mut random = fastrand::Rng::with_seed(seed);
    let (mut board, mut moves) = (puzzle.goal(), Vec::new());
    for _ in 0..length {
        let (step, next) = random.choice(Vec::from_iter(puzzle.successors(&board))).unwrap();
        moves.push(step);
        board = next;
    }
    let back = Vec::from_iter(moves.iter().rev().map(|&step| puzzle.inverse(step).unwrap()));
    let names = |from, moves| puzzle.move_names(from, moves, Notation::Name).unwrap().join(" ");
    [puzzle.format_board(&board), names(&puzzle.goal(), &moves), names(&board, &back)]
}

#[test]
fn a_padded_solution_comes_back_as_the_shortest_with_the_keys_of_quick() {
    let sandbox = Sandbox::new();
    let run = sandbox.run("lookup shorten 1634052789 3 4 3 -1 -1 -1 -1");
    run.exits(0).prints("[4, 1]\n").notes("2 moves for the 7 given, and no solution is shorter");
    let expected = serde_json::json!({
        "board": "1634052789", "status": "solved", "length": 2, "moves": ["4", "1"],
        "at_least": 2, "optimal": true, "given": 4,
    });
    assert_eq!(sandbox.run("lookup shorten 1634052789 4 1 3 3 --format json").json(), expected);
    for moves in ["", " 3 3 3 3 3 3 4 1"] {
        sandbox
            .run(&format!("lookup shorten --scramble -1,3,3,4{moves}"))
            .exits(0)
            .prints("[4, 1]\n");
    }
}

#[test]
fn moves_that_are_no_solution_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.run("lookup shorten 1634052789 4").fails("lead to 1234056789, not the goal").prints("");
    sandbox.run("lookup shorten 1634052789 4 1 3").fails("not the goal");
    sandbox.run("lookup shorten 1634052789 4 9").fails("move 2: `9` is not a move");
    sandbox.run("lookup shorten -p eight 283164705 6 2").fails("`2` cannot be played");
    sandbox.feed("lookup shorten - -", "1634052789").fails("only once");
}

#[test]
fn useless_moves_of_a_large_sliding_board_are_found() {
    // The blank goes three times round a square, in two places.
    let scramble = "U U U L L L D D D R R";
    let padded = "L L (U L D R)3 U U U (L U R D)3 R R R D D D";
    let puzzle = Puzzle::named("slide-10x10").unwrap();
    let board = puzzle.scramble(scramble, Notation::Blank).unwrap().end;
    let line = "lookup shorten -p slide-10x10 --notation blank --max-time 0 --format json";
    let result = run_with(line, &[&puzzle.format_board(&board), padded]).exits(0).json();
    assert_eq!((&result["given"], &result["length"]), (&35.into(), &11.into()));
}

#[test]
fn a_hundred_thousand_moves_come_on_standard_input() {
    for name in ["cube-6x6x6", "slide-9x9", "pancake-70"] {
        let puzzle = Puzzle::named(name).unwrap();
        let [board, _, solution] = walk(&puzzle, 100_000, 1);
        let line = format!("lookup shorten -p {name} --max-time 0.5 --format json {board} -");
        let result = Sandbox::new().feed(&line, solution).exits(0).json();
        assert_eq!(result["given"], 100_000);
        assert!(played_length(&puzzle, &result) < 99_000, "{name}");
    }
}

#[test]
fn a_solution_may_have_rotations_and_wide_moves() {
    for (name, scramble, solution, given, tidied) in [
        ("cube-3x3x3", "R U F", "y L' r' x r x' U' y' R'", 5, 3),
        ("cube-2x2x2", "R U", "D' B' F F'", 4, 2),
        ("cube-4x4x4", "Rw U", "x2 D' D2 D2 Lw'", 4, 2),
    ] {
        let puzzle = Puzzle::named(name).unwrap();
        let board = puzzle.format_board(&puzzle.scramble(scramble, Notation::Name).unwrap().end);
        let line = format!("lookup shorten -p {name} --max-time 0 --format json");
        let result = run_with(&line, &[&board, solution]).exits(0).json();
        assert_eq!((&result["given"], played_length(&puzzle, &result)), (&given.into(), tidied));
    }
}

#[test]
fn a_quick_answer_is_no_longer_than_its_scramble() {
    for name in ["megaminx", "cube-5x5x5", "cube-9x9x9", "slide-10x10", "shift-8x8", "lrx-60"] {
        let puzzle = Puzzle::named(name).unwrap();
        let [_, scramble, _] = walk(&puzzle, 60, 2);
        let options = format!("-p {name} --quick --max-time 0.2 --format json");
        let one = run_with(&format!("lookup {options} --scramble"), &[&scramble]);
        let sheet = format!("scramble\n{scramble}\n");
        let many = Sandbox::new().feed(&format!("lookup batch - --scrambles {options}"), sheet);
        for run in [one, many] {
            assert!(played_length(&puzzle, &run.exits(0).json()) <= 60, "{name}");
        }
    }
}

#[test]
fn a_short_scramble_does_not_wait_for_a_big_cubes_tables() {
    let sandbox = Sandbox::new();
    let line =
        "lookup -p cube-6x6x6 --quick --format json --scramble Rw,U,3Fw2,L',Dw,B,3Uw',R2,Fw,D,Lw2";
    assert_eq!(sandbox.run(line).exits(0).json()["length"], 11);
    assert_eq!(sandbox.files(), [""; 0]);
}

#[test]
fn a_scramble_that_changes_grip_is_undone_in_the_last_grip() {
    for (name, scramble, most) in [
        ("cube-3x3x3", "r U x M' F y2 d L z' B2 S", 9),
        ("cube-4x4x4", "Lw x Dw2 3Rw y' Bw U 2R F", 8),
        ("cube-7x7x7", "3Lw 4Uw z 2-3Fw' y D", 5),
        ("megaminx", "R++ D-- R-- D++ R++ D++ U' R-- D-- R++ D++ U", 12),
        ("skewb", "R y L x2 U' B z R'", 5),
    ] {
        let puzzle = Puzzle::named(name).unwrap();
        let line = format!("lookup -p {name} --quick --max-time 0 --format json --scramble");
        assert!(played_length(&puzzle, &run_with(&line, &[scramble]).exits(0).json()) <= most);
    }
}

#[test]
fn a_scramble_is_no_solution_where_its_inverse_is_not_legal() {
    let line = "lookup -p cube-3x3x3 --moves R,U --quick --format json --scramble";
    let moves =
        run_with(line, &["F R U R' U' F' F U R U' R' F' R"]).exits(0).json()["moves"].take();
    assert_eq!(moves, serde_json::json!(["R'"]));

    let line = "lookup -p cube-3x3x3 --free U --quick --format json --scramble";
    assert_eq!(run_with(line, &["U R U2"]).exits(0).json()["length"], 1);
}

#[test]
fn a_scramble_also_bounds_a_step_from_any_side() {
    let line =
        "lookup batch - --scrambles -p cube-3x3x3 --goal oll --any-side --quick --max-time 0";
    let run = Sandbox::new().feed(line, "R U F2 L' D B2 U' R2 F D2 L B'\n");
    assert!(run.exits(0).column(1)[0].parse::<usize>().unwrap() <= 12);
}
