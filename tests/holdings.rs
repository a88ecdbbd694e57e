//! Free turns, slices, partial goals and other sides, together.

use permtable::problem::{Heuristic, Problem, TilePuzzle};
use permtable::{Control, Definition, Notation, Oracle, Shelf, Verdict};

use crate::sticker_model::Cube;
use crate::support::{Run, Sandbox};

const PATTERN: &str = "R U2 F'";

fn after(cube: &Cube, moves: &str) -> Cube {
    let mut cube = cube.clone();
    cube.play(moves);
    cube
}

fn solve(options: &str, scramble: &str) -> Run {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&format!("lookup -p cube-3x3x3 {options}"));
    Run::of(command.args(["--scramble", scramble]))
}

#[test]
fn a_free_turn_is_of_the_layer_that_has_its_name_by_then() {
    solve("--moves R,U,F,D,L,B,M --free U", "U R L'").prints(
        "[M', B']
",
    );
    let run = solve("--moves r,U --free U --max-depth 3", "U L");
    assert!(!run.out.contains("r'"), "{run:?}");
    solve("--moves R,U --free U --all", "U").prints(
        "[U']
",
    );
    solve("--free y", "R").fails("turns the whole puzzle");
}

#[test]
fn a_partial_goal_may_end_in_another_holding() {
    solve("--moves M,U --goal cross --verify", "R L'")
        .prints(
            "[M']
",
        )
        .notes("verified");
    solve("--moves r,U,R --goal oll", "L").prints(
        "[r']
",
    );

    let cross = Definition::named("cube-3x3x3").unwrap().goal("cross").unwrap();
    let puzzle = cross.moves("M,U").unwrap().build().unwrap();
    let board = puzzle.scramble("R L'", Notation::Name).unwrap().end;
    assert_eq!(puzzle.obstacle(&board), None);
    let oracle = Oracle::new(&puzzle, Shelf::default());
    let grade = oracle.grade(&board, None, "M'", Notation::Name, Control::default()).unwrap();
    assert_eq!(grade.verdict, Verdict::Optimal);
    let problem = TilePuzzle::new(puzzle, board).guided_by(Heuristic::Manhattan).unwrap();
    assert_eq!(problem.estimate(&problem.start()), 1);
}

#[test]
fn a_pocket_cube_is_checked_however_an_answer_turns_it() {
    let sandbox = Sandbox::new();
    let mut check = sandbox.command("lookup check -p cube-2x2x2 --scramble RUF");
    Run::of(check.arg("x U' B' R' x'")).shows("optimal");
    let mut check = sandbox.command("lookup check -p cube-2x2x2 --scramble RUF");
    Run::of(check.arg("y2 B' U' L'")).shows("optimal");
}

#[test]
fn a_scramble_is_undone_whatever_the_goal_and_the_holding() {
    let goal = after(&Cube::solved(3), PATTERN).facelets();
    solve(&format!("--goal {goal}"), "F x").prints(
        "[U']
",
    );
}
