//! Free turns, slices, partial goals and other sides, together. A model of stickers is the judge.

use std::collections::HashSet;
use std::ops::ControlFlow;

use fastrand::Rng;
use permtable::problem::{Heuristic, Problem, TilePuzzle};
use permtable::{
    Algorithm, Control, Definition, Freedom, Notation, Oracle, Puzzle, Shelf, Verdict,
};

use crate::sticker_model::Cube;
use crate::support::{Run, Sandbox};

const SUFFIXES: [&str; 3] = ["", "2", "'"];
const PATTERN: &str = "R U2 F'";

fn after(cube: &Cube, moves: &str) -> Cube {
    let mut cube = cube.clone();
    cube.play(moves);
    cube
}

fn multiples(names: &str) -> Vec<String> {
    let names = names.split(',').filter(|name| !name.is_empty());
    names.flat_map(|name| SUFFIXES.map(|suffix| format!("{name}{suffix}"))).collect()
}

/// The 24 ways to hold a cube.
fn holdings() -> Vec<String> {
    let ups = ["", "x", "x2", "x'", "z", "z'"];
    ups.iter().flat_map(|up| ["", "y", "y2", "y'"].map(|front| format!("{up} {front}"))).collect()
}

/// One choice of every option.
#[derive(Clone, Copy, Debug)]
struct Options {
    width: i32,
    moves: &'static str,
    goal: &'static str,
    free: &'static str,
    is_from_any_side: bool,
}

impl Options {
    fn puzzle(self) -> Puzzle {
        let mut cube = Definition::named(&format!("cube-{0}x{0}x{0}", self.width)).unwrap();
        match self.goal {
            "" => {}
            "pattern" => cube = cube.goal(&self.solved().facelets()).unwrap(),
            name => cube = cube.goal(name).unwrap(),
        }
        cube.moves(self.moves).unwrap().build().unwrap()
    }

    fn freedom(self, puzzle: &Puzzle) -> Freedom {
        let mut freedom = Freedom::new(puzzle);
        if !self.free.is_empty() {
            freedom = freedom.free_turns(self.free).unwrap();
        }
        if self.is_from_any_side { freedom.any_side().unwrap() } else { freedom }
    }

    /// The cube that a scramble starts from.
    fn solved(self) -> Cube {
        after(&Cube::solved(self.width), if self.goal == "pattern" { PATTERN } else { "" })
    }

    /// Whether the goal is reached, in any holding, for the colour that was underneath at the start.
    fn is_reached(self, cube: &Cube, bottom: char) -> bool {
        let pieces = cube.pieces();
        let has_bottom = |piece: &&Vec<(char, char)>| piece.iter().any(|own| own.0 == bottom);
        let is_home = |piece: &Vec<(char, char)>| {
            piece.iter().all(|&(colour, side)| colour == cube.colour_of(side))
        };
        match self.goal {
            "" => cube.is_solved(),
            "pattern" => {
                let goal = self.solved();
                // Only a cube with as many of each colour on its first side can be the pattern.
                let sides = |cube: &Cube| {
                    let all = cube.facelets().into_bytes();
                    HashSet::<Vec<u8>>::from_iter(all.chunks(all.len() / 6).map(|side| {
                        let mut side = side.to_vec();
                        side.sort_unstable();
                        side
                    }))
                };
                sides(cube) == sides(&goal)
                    && holdings().iter().any(|held| after(cube, held).facelets() == goal.facelets())
            }
            "cross" => pieces.iter().filter(has_bottom).filter(|p| p.len() == 2).all(is_home),
            "face" => {
                let stickers = pieces.iter().flatten().filter(|own| own.0 == bottom);
                HashSet::<char>::from_iter(stickers.map(|own| own.1)).len() == 1
            }
            "oll" => {
                let top = "DLBURF".as_bytes()["URFDLB".find(bottom).unwrap()] as char;
                pieces.iter().all(|piece| match piece.iter().find(|own| own.0 == top) {
                    Some(&(_, side)) => cube.colour_of(side) == top,
                    None => is_home(piece),
                })
            }
            other => unreachable!("{other}"),
        }
    }

    /// Whether some algorithm has exactly this many moves that count, by trying them all.
    fn has_solution(self, cube: &Cube, length: usize) -> bool {
        let free = [vec![String::new()], multiples(self.free)].concat();
        let sides = if self.is_from_any_side { holdings() } else { vec![String::new()] };
        sides.iter().any(|side| {
            let held = after(cube, side);
            let mut cubes = Vec::from_iter(free.iter().map(|turn| after(&held, turn)));
            for _ in 0..length {
                let moves = multiples(self.moves);
                cubes =
                    cubes.iter().flat_map(|cube| moves.iter().map(|m| after(cube, m))).collect();
            }
            let bottom = held.colour_of('D');
            cubes.iter().any(|cube| free.iter().any(|m| self.is_reached(&after(cube, m), bottom)))
        })
    }

    fn solves(self, cube: &Cube, puzzle: &Puzzle, algorithm: &Algorithm) -> bool {
        let names = algorithm.names(puzzle, Notation::Name).unwrap();
        let is_rotation = |name: &&String| name.starts_with(['x', 'y', 'z']);
        let rotations = algorithm.before.iter().take_while(is_rotation).count();
        let rotations = if self.is_from_any_side { rotations } else { 0 };
        let held = after(cube, &names[..rotations].join(" "));
        self.is_reached(&after(&held, &names[rotations..].join(" ")), held.colour_of('D'))
    }
}

#[test]
fn options_that_combine_give_the_shortest_moves_that_solve_a_model() {
    let mut random = Rng::with_seed(31);
    let cubes = [
        (3, &["U,R,F", "U,M", "U,R,r", "U,R,F,D,L,B,M"][..], &["", "cross", "oll", "pattern"][..]),
        (2, &["U,R,F", "U,R,L"], &["", "face", "pattern"]),
    ];
    for (width, sets_of_moves, goals) in cubes {
        for (&moves, &goal) in sets_of_moves.iter().flat_map(|m| goals.iter().map(move |g| (m, g)))
        {
            let plain = Options { width, moves, goal, free: "", is_from_any_side: false };
            let puzzle = plain.puzzle();
            let oracle = Oracle::new(&puzzle, Shelf::default());
            for (free, is_from_any_side) in
                [("", false), ("U", false), ("D", false), ("", true), ("U", true)]
            {
                // From another side, a pattern is made of other colours, and so is another goal.
                if goal != "pattern" || !is_from_any_side {
                    check(Options { free, is_from_any_side, ..plain }, &oracle, &mut random);
                }
            }
        }
    }
}

/// Undoes a random algorithm, so that there is a solution, and holds each answer to the model.
fn check(options: Options, oracle: &Oracle, random: &mut Rng) {
    let puzzle = oracle.puzzle();
    let freedom = options.freedom(puzzle);
    let mut pick = |names: &str| random.choice(multiples(names)).unwrap_or_default();
    let held = if options.goal == "pattern" { "" } else { "x,y,z" };
    let turned = if options.is_from_any_side { "x,y,z" } else { "" };
    let scramble = [held, options.free, options.moves, options.moves, options.free, turned];
    let scramble = scramble.map(&mut pick).join(" ");
    let cube = after(&options.solved(), &scramble);
    let context = format!("{options:?} {scramble}");

    let mut boards = vec![freedom.puzzle().scramble(&scramble, Notation::Name).unwrap().end];
    if options.goal != "pattern" {
        boards.push(freedom.puzzle().parse_board(&format!("URFDLB: {}", cube.facelets())).unwrap());
    }
    let solve = |board, control| freedom.solve(oracle, board, control).unwrap().solved();
    let shortest = solve(&boards[0], Control::default()).expect(&context).moves.len();
    assert!((0..shortest).all(|length| !options.has_solution(&cube, length)), "{context}");
    for board in &boards {
        let mut listed = Vec::new();
        let all = freedom.each_solution(oracle, board, 1, Control::default(), |algorithm| {
            listed.push(algorithm);
            ControlFlow::Continue(())
        });
        assert!(all.unwrap().solved().is_some() && listed[0].moves.len() == shortest, "{context}");
        let names = listed.iter().map(|found| found.names(puzzle, Notation::Name).unwrap());
        assert_eq!(HashSet::<Vec<String>>::from_iter(names).len(), listed.len(), "{context}");
        listed.extend(solve(board, Control::default().quick()));
        for algorithm in &listed {
            assert!(options.solves(&cube, puzzle, algorithm), "{context}: {algorithm:?}");
        }
    }
}

fn solve(options: &str, scramble: &str) -> Run {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&format!("lookup -p cube-3x3x3 {options}"));
    Run::of(command.args(["--scramble", scramble]))
}

#[test]
fn a_free_turn_is_of_the_layer_that_has_its_name_by_then() {
    solve("--moves R,U,F,D,L,B,M --free U", "U R L'").prints("[M', B']\n");
    let run = solve("--moves r,U --free U --max-depth 3", "U L");
    assert!(!run.out.contains("r'"), "{run:?}");
    solve("--moves R,U --free U --all", "U").prints("[U']\n");
    solve("--free y", "R").fails("turns the whole puzzle");
}

#[test]
fn a_partial_goal_may_end_in_another_holding() {
    solve("--moves M,U --goal cross --verify", "R L'").prints("[M']\n").notes("verified");
    solve("--moves r,U,R --goal oll", "L").prints("[r']\n");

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
    solve(&format!("--goal {goal}"), "F x").prints("[U']\n").notes("from the goal");
}
