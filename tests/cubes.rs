//! Cubes as people have them: stickers, the whole notation, steps and algorithms.

use fastrand::Rng;
use permtable::{Control, Definition, Notation, Oracle, Puzzle, Shelf, Table};

use crate::sticker_model::{Cube, after};
use crate::support::{Run, Sandbox};

fn cube(sandbox: &Sandbox, command: &str, arguments: &[&str]) -> Run {
    Run::of(sandbox.command(&format!("lookup {command} -p cube-3x3x3")).args(arguments))
}

#[test]
fn solutions_of_any_notation_and_of_its_facelets_solve_a_model() {
    let whole = "U R F D L B x y z M E S u r f d l b Uw Rw Fw";
    for (name, width, moves, names, length) in [
        ("cube-3x3x3", 3, None, whole, 4),
        ("cube-2x2x2", 2, None, "U R F D L B x y z", 12),
        ("cube-2x2x2", 2, Some("U,R,L"), "U R L", 6),
        ("cube-3x3x3", 3, Some("U,M"), "U M", 9),
        ("cube-3x3x3", 3, Some("R,U,r"), "R U r M", 4),
    ] {
        let definition = Definition::named(name).unwrap();
        let puzzle =
            moves.into_iter().try_fold(definition, Definition::moves).unwrap().build().unwrap();
        let (oracle, mut random) = (Oracle::new(&puzzle, Shelf::default()), Rng::with_seed(3));
        let names: Vec<&str> = names.split(' ').collect();
        for _ in 0..25 {
            let word = |_| {
                format!(
                    "{}{}",
                    random.choice(&names).unwrap(),
                    random.choice(["", "2", "'"]).unwrap()
                )
            };
            let scramble = Vec::from_iter((0..length).map(word)).join(" ");
            let facelets = after(width, &scramble).facelets();
            let colours: String = facelets
                .chars()
                .map(|side| b"grwbyo"["URFDLB".find(side).unwrap()] as char)
                .collect();
            let played = puzzle.scramble(&scramble, Notation::Name).unwrap().end;
            let read = [facelets, format!("URFDLB: {colours}")]
                .map(|text| puzzle.parse_board(&text).unwrap());
            for board in [played, read[0].clone(), read[1].clone()] {
                let moves =
                    oracle.solve(&board, Control::default()).unwrap().solved().expect(&scramble);
                let solution = puzzle.move_names(&board, &moves, Notation::Name).unwrap().join(" ");
                assert!(
                    after(width, &format!("{scramble} {solution}")).is_solved(),
                    "{scramble}: {solution}"
                );
            }
        }
    }
}

#[test]
fn every_way_to_show_a_board_reads_back() {
    for name in ["cube-2x2x2", "cube-3x3x3", "pyraminx", "skewb"] {
        let puzzle = Puzzle::named(name).unwrap();
        for board in puzzle.random_boards(2).take(20) {
            let forms = [
                puzzle.facelets(&board),
                puzzle.net(&board, false),
                puzzle.net(&board, true),
                puzzle.kpattern(&board),
            ];
            for text in forms.into_iter().flatten() {
                assert_eq!(puzzle.parse_board(&text), Ok(board.clone()), "{name}\n{text}");
            }
        }
    }
}

#[test]
fn the_named_goals_have_their_published_depths() {
    // Lars Vandenbergh's cross study, and Jaap Scherphuis's analysis of Thistlethwaite's first stage.
    for (goal, depths) in [
        ("cross", &[1, 15, 158, 1394, 9809, 46381, 97254, 34966, 102][..]),
        ("eo", &[1, 2, 25, 202, 620, 900, 285, 13]),
    ] {
        let puzzle = Definition::named("cube-3x3x3").unwrap().goal(goal).unwrap().build().unwrap();
        assert_eq!(Table::build(&puzzle).unwrap().depths(), depths);
    }
    cube(&Sandbox::new(), "solve", &["--goal", "crosss", "--scramble", "R"])
        .fails("one of [cross, xcross");
}

#[test]
fn an_impossible_cube_is_explained() {
    let sandbox = Sandbox::new();
    let solved = Cube::solved(3).facelets().into_bytes();
    // Each cycle is of places in Kociemba's string.
    for (cycles, code, words) in [
        (&[&[8, 9, 20][..]][..], 1, "a corner is twisted"),
        (&[&[7, 19]], 1, "an edge is flipped"),
        (&[&[19, 10]], 1, "two pieces are swapped"),
        (&[&[8, 9]], 2, "no corner has the colours"),
        (&[&[7, 21]], 2, "no edge has the colours"),
    ] {
        let mut stickers = solved.clone();
        cycles
            .iter()
            .flat_map(|cycle| cycle.windows(2))
            .for_each(|pair| stickers.swap(pair[0], pair[1]));
        let run = cube(&sandbox, "solve", &[str::from_utf8(&stickers).unwrap()]);
        assert!(format!("{}{}", run.exits(code).out, run.err).contains(words), "{run:?}");
    }
    let mirrored = "UF UR UB UL DF DR DB DL FR FL BR BL UFR UBR UBL ULF DRF DFL DLB DBR";
    cube(&sandbox, "solve", &[mirrored]).fails("that corner is written URB");
}

#[test]
fn slices_count_twice_and_rotations_not_at_all() {
    let sandbox = Sandbox::new();
    cube(&sandbox, "check", &["--scramble", "M2 U", "y U' y' M2"])
        .shows("optimal: solved in 3")
        .notes("a slice counts as two");
    cube(&sandbox, "check", &["--moves", "M,U", "--scramble", "M2 U", "U' M2"])
        .shows("optimal: solved in 2");
    cube(&sandbox, "solve", &["--moves", "M,U", "--scramble", "M U M' U2", "--verify"])
        .notes("verified");
}

#[test]
fn steps_are_found_from_any_side_and_with_free_turns() {
    let sandbox = Sandbox::new();
    let scramble = "R U F2 L' U2 B R'";
    let best = |more: &[&str]| {
        let run = cube(&sandbox, "solve --goal cross --format json", more).json();
        (
            run["length"].as_u64().unwrap(),
            run["moves"]
                .as_array()
                .unwrap()
                .iter()
                .map(|name| name.as_str().unwrap())
                .collect::<Vec<_>>()
                .join(" "),
        )
    };
    let each_side = ["", "x", "x2", "x'", "z", "z'"]
        .map(|held| best(&["--scramble", &format!("{scramble} {held}")]).0);
    let (length, moves) = best(&["--scramble", scramble, "--any-side"]);
    assert_eq!(Some(length), each_side.into_iter().min());
    let facelets = after(3, &format!("{scramble} {moves}")).facelets().into_bytes();
    for (edge, centre) in
        [(28, 31), (30, 31), (32, 31), (34, 31), (16, 13), (25, 22), (43, 40), (52, 49)]
    {
        assert_eq!(facelets[edge], facelets[centre], "{moves}");
    }
    cube(&sandbox, "solve", &["--free", "U", "--join", " ", "--scramble", "U R F U2"])
        .prints("U2 F' R' U'\n");
    cube(&sandbox, "solve", &["--free", "U", "--count", "--slack", "2", "--scramble", "R U R'"])
        .prints("1\n");
}

#[test]
fn solutions_within_a_slack_are_those_of_a_plain_search() {
    // With two faces, a sequence wastes no move unless it turns one face twice in a row.
    let turns = ["U", "U'", "U2", "R", "R'", "R2"];
    let puzzle = Definition::named("cube-2x2x2")
        .unwrap()
        .moves("U,R")
        .unwrap()
        .goal("face")
        .unwrap()
        .build()
        .unwrap();
    let start = puzzle.scramble("R U R'", Notation::Name).unwrap().end;
    let (mut paths, mut expected) = (vec![(Vec::<&str>::new(), vec![start])], Vec::new());
    for _ in 0..7 {
        let mut longer = Vec::new();
        for (moves, boards) in &paths {
            for turn in
                turns.iter().filter(|turn| moves.last().is_none_or(|last| last[..1] != turn[..1]))
            {
                let next = puzzle.play(boards.last().unwrap(), turn, Notation::Name).unwrap().end;
                let moves = [&moves[..], &[turn]].concat();
                if next == puzzle.goal() {
                    expected.push(moves.join(" "));
                } else if !boards.contains(&next) {
                    longer.push((moves, [&boards[..], &[next]].concat()));
                }
            }
        }
        paths = longer;
    }
    let sandbox = Sandbox::new();
    let list = |options: &str| {
        let line = format!("lookup -p cube-2x2x2 --moves U,R --goal face {options}");
        Run::of(sandbox.command(&line).args(["--join", " ", "--scramble", "R U R'"])).out
    };
    assert!(expected.len() > 3);
    assert_eq!(list("--all --slack 4"), expected.join("\n") + "\n");
    assert_eq!(list("--count --slack 4"), format!("{}\n", expected.len()));
    assert_eq!(list("--solutions 3"), expected[..3].join("\n") + "\n");
}

#[test]
fn a_file_of_scrambles_is_told_of_its_option() {
    let sandbox = Sandbox::new();
    for file in
        ["R U F'\n", "1. 4.87   L' D L'\n", "{\"scramble\": \"R U\"}\n", "\"333\";\"R U F\"\n"]
    {
        sandbox.feed("lookup batch - -p cube-3x3x3", file).shows("--scrambles");
    }
    sandbox
        .feed("lookup batch - -p cube-3x3x3 --scrambles", "Puzzle;Scramble\n222;R U\n")
        .shows("event is `222`");
}

#[test]
fn a_users_file_can_have_rotations_goals_and_stickers() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "wheel.toml",
        r#"
        name = "wheel"
        layout = [4]
        goal = "A B C D"
        inverses = true
        moves = { a = "(1 2)", b = "(2 3)", c = "(3 4)", d = "(4 1)" }
        rotations = { y = "(1 2 3 4)" }
        aliases = { w = "a y" }
        goals = { first = "A ? ? ?" }
        [stickers]
        N = { at = [0, 1], rows = ["1"] }
        E = { at = [1, 2], rows = ["2"] }
        S = { at = [2, 1], rows = ["3"] }
        W = { at = [1, 0], rows = ["4"] }
    "#,
    );
    sandbox.run("lookup -p wheel.toml --scramble w").prints("[b]\n");
    sandbox.run("lookup -p wheel.toml --goal first --scramble b,a").prints("[a]\n");
    sandbox.run("lookup -p wheel.toml --goal first --scramble a --any-side").prints("[y]\n");
    sandbox.run("lookup apply -p wheel.toml --scramble a --show facelets").prints("ENSW\n");
    sandbox.run("lookup -p wheel.toml NESW:ENSW").prints("[a]\n");
}

#[test]
fn files_of_scrambles_read_the_same_when_copied_or_saved_again() {
    let sandbox = Sandbox::new();
    let copied = |text: &str| text.replace(' ', "\u{a0}");
    for (text, options, lengths) in [
        (copied(include_str!("fixtures/cases/cstimer.txt")), "", "4 6 3 5 7"),
        (copied(include_str!("fixtures/cases/results.md")), " --column Scramble", "3 5 4"),
        ("sep=;\nTime;Scramble\n8720;L' F' D2 B'\n".to_owned(), "", "4"),
    ] {
        let run = sandbox.feed(&format!("lookup batch - -p cube-3x3x3 --scrambles{options}"), text);
        assert_eq!(run.exits(0).column(1).join(" "), lengths);
    }
}

#[test]
fn the_shortest_few_solutions_differ_in_more_than_the_order_of_their_moves() {
    let sandbox = Sandbox::new();
    let scramble = "R2 L2 U2 D2";
    let list = |options: &str| {
        cube(&sandbox, &format!("solve {options}"), &["--join", " ", "--scramble", scramble]).out
    };
    // The two pairs commute with each other too, which makes eight orders of one solution.
    assert_eq!(list("--count"), "8\n");
    assert_eq!(list("--all").lines().count(), 8);
    let solutions = list("--solutions 3 --moves U2,D2,R2,L2,F2,B2");
    // Only opposite sides commute, so to sort each run on one axis gives one form to all orders.
    let forms = std::collections::HashSet::<Vec<&str>>::from_iter(solutions.lines().map(|line| {
        assert!(after(3, &format!("{scramble} {line}")).is_solved(), "{line}");
        let axis = |name: &str| "UDRLFB".find(&name[..1]).unwrap() / 2;
        let mut names = Vec::from_iter(line.split(' '));
        names.chunk_by_mut(|a, b| axis(a) == axis(b)).for_each(<[_]>::sort_unstable);
        names
    }));
    assert_eq!(forms.len(), 3, "{solutions}");
}

#[test]
fn brackets_mean_what_cubers_mean_by_them() {
    let sandbox = Sandbox::new();
    let puzzle = Puzzle::named("cube-3x3x3").unwrap();
    let end = |moves: &str| puzzle.scramble(moves, Notation::Name).unwrap().end;
    // Article 12a4 of the WCA's regulations, until 2020.
    for (old, new) in [("u", "y"), ("d", "y'"), ("r'", "x'"), ("l2", "x2"), ("f", "z"), ("b'", "z")]
    {
        assert_eq!(end(&format!("R [{old}] U F")), end(&format!("R {new} U F")), "{old}");
    }
    cube(&sandbox, "solve", &["--scramble", "[r']"]).fails("rotation");
    cube(&sandbox, "check", &["--moves", "r,U", "--scramble", "r", "[r']"]).shows("optimal");
    for (scramble, answer) in [
        ("F U R U' R' F'", "F [R, U] F'"),
        ("F U R U' R' F'", "[F, [R, U], F']"),
        ("(U R U' R')2", "[R, U]2"),
        ("R U", "U' . R' .."),
        ("U", "[r] B'"),
        ("R", "-R"),
    ] {
        let run = cube(&sandbox, "check", &["--scramble", scramble, answer]);
        assert!(!run.shows("solved in").err.contains("list"), "{run:?}");
    }
    Run::of(sandbox.command("lookup check 1634052789").arg("[4, 3] [3, 1]")).shows("solved in 4");
}

#[test]
fn a_link_is_the_position_at_which_its_page_opens() {
    let puzzle = Puzzle::named("cube-3x3x3").unwrap();
    let read = |moves: &str| puzzle.scramble(moves, Notation::Name).map(|played| played.end);
    let (old, new) = ("https://alg.cubing.net/?", "https://alpha.twizzle.net/edit/?");
    for (site, query, moves) in [
        (old, "alg=R_U-&type=alg", "U R'"),
        (old, "setup=z2&type=reconstruction-end-with-setup&alg=F_R_%2F%2F_pair", "z2 R' F'"),
        (old, "setup=F&alg=R&type=reconstruction&view=playback&title=Mine", "F"),
        (old, "alg=R_U-#top", "R U'"),
        (new, "setup-anchor=end&alg=F2+R&stickering=OLL", "R' F2"),
        (new, "experimental-setup-alg=D&experimental-setup-anchor=end&alg=R", "D R'"),
        (new, "experimental-setup-alg=D&alg=R&utm_source=mail", "D"),
    ] {
        assert_eq!(read(&format!("{site}{query}")).unwrap(), read(moves).unwrap(), "{query}");
    }
    for (site, query, fault) in [
        (new, "alg=R&puzzle-description=c+v+0", "another puzzle"),
        (new, "alg=R&setup-anchor=middle", "`middle`"),
        (new, "alg=R&setup=U", "`setup`"),
        (new, "alg=R&mirror=1", "`mirror`"),
        (old, "alg=R&alg=U", "twice"),
    ] {
        let error = read(&format!("{site}{query}")).unwrap_err().to_string();
        assert!(error.contains(fault), "{query}: {error}");
    }
    let answer = puzzle.play(&puzzle.goal(), &format!("{new}alg=%5BR%2C+U%5D"), Notation::Name);
    assert_eq!(answer.unwrap().moves.len(), 4);
}
