//! The big cubes, the megaminx, the kilominx and the FTO, as people bring them.

use fastrand::Rng;
use permtable::{Control, Notation, Oracle, Puzzle, Shelf, Unsolvable};

use crate::sticker_model::after;
use crate::support::{Run, Sandbox};

const OTHERS: [&str; 3] = ["megaminx", "kilominx", "fto"];

fn cube(width: i32) -> Puzzle {
    Puzzle::named(&format!("cube-{width}x{width}x{width}")).unwrap()
}

fn facelets_after(puzzle: &Puzzle, moves: &str) -> String {
    puzzle.facelets(&puzzle.scramble(moves, Notation::Name).unwrap().end).unwrap()
}

fn lookup(line: &str, arguments: &[&str]) -> Run {
    Run::of(Sandbox::new().command(&format!("lookup {line}")).args(arguments))
}

/// Some moves in every form of SiGN.
fn random_moves(width: i32, count: usize, random: &mut Rng) -> String {
    let word = |_| {
        let face = random.choice(["U", "R", "F", "D", "L", "B"]).unwrap();
        let (small, last) = (face.to_lowercase(), random.i32(2..=width));
        let first = random.i32(1..last);
        let forms = [
            face.to_owned(),
            format!("{face}w"),
            format!("{last}{face}"),
            format!("{last}{face}w"),
            format!("{last}{small}"),
            format!("{first}-{last}{face}w"),
            format!("{first}-{last}{small}"),
            random.choice(["x", "y", "z"]).unwrap().to_owned(),
            small,
        ];
        random.choice(forms).unwrap() + random.choice(["", "2", "'"]).unwrap()
    };
    Vec::from_iter((0..count).map(word)).join(" ")
}

/// The stickers are those of cubing.js 0.56.0, matched to our nets by their places on each side.
#[test]
fn moves_and_rotations_leave_the_stickers_that_cubing_js_does() {
    for line in include_str!("fixtures/cubing-js-stickers.tsv").lines() {
        let [name, moves, stickers] = Vec::from_iter(line.split('\t'))[..] else {
            panic!("{line}")
        };
        assert_eq!(
            facelets_after(&Puzzle::named(name).unwrap(), moves),
            stickers,
            "{name}: {moves}"
        );
    }
}

#[test]
fn a_cube_of_any_width_is_the_same_from_its_scramble_its_facelets_and_its_colours() {
    let mut random = Rng::with_seed(35);
    for width in 4..=10 {
        let puzzle = cube(width);
        for _ in 0..3 {
            let moves = random_moves(width, 40, &mut random);
            let (model, board) =
                (after(width, &moves), puzzle.scramble(&moves, Notation::Name).unwrap().end);
            let facelets = model.facelets();
            assert_eq!(puzzle.parse_board(&facelets).unwrap(), board, "{moves}");
            assert_eq!(puzzle.parse_board(&puzzle.format_board(&board)).unwrap(), board);
            assert_eq!(puzzle.obstacle(&board), None);

            let colour = |side: char| b"wrgyob"["URFDLB".find(side).unwrap()] as char;
            let colours = String::from_iter(facelets.chars().map(colour));
            let sides = Vec::from_iter(colours.as_bytes().chunks(colours.len() / 6));
            let reordered =
                String::from_utf8([0, 4, 2, 1, 5, 3].map(|at| sides[at]).concat()).unwrap();
            assert_eq!(puzzle.parse_board(&reordered).unwrap(), board, "{moves}");
        }
    }
}

#[test]
fn nets_facelets_and_pieces_are_read_back() {
    for name in OTHERS.into_iter().chain(["cube-4x4x4", "cube-5x5x5"]) {
        let puzzle = Puzzle::named(name).unwrap();
        for board in puzzle.random_boards(1).take(3).chain([puzzle.goal()]) {
            let forms = [
                puzzle.facelets(&board),
                puzzle.net(&board, false),
                Some(puzzle.format_board(&board)),
            ];
            for text in forms.map(Option::unwrap) {
                assert_eq!(puzzle.parse_board(&text).unwrap(), board, "{name}:\n{text}");
            }
        }
    }
}

#[test]
fn any_scheme_gives_a_board_that_the_same_moves_solve() {
    for name in OTHERS {
        let puzzle = Puzzle::named(name).unwrap();
        let facelets = facelets_after(&puzzle, "R U2 L' F BR D");
        let recoloured = facelets.chars().map(|own| char::from(b'z' - (own as u8 - b'A')));
        let board = puzzle.parse_board(&String::from_iter(recoloured)).unwrap();
        assert!(
            puzzle
                .is_solved(&puzzle.play(&board, "D' BR' F' L U2' R'", Notation::Name).unwrap().end)
        );
    }
}

/// The counts are those of Jaap Scherphuis's pages, times the holdings that moves can reach.
#[test]
fn the_numbers_of_boards_are_the_published_ones() {
    for (name, published, holdings) in [
        ("cube-4x4x4", "7401196841564901869874093974498574336000000000", 24u32),
        (
            "cube-5x5x5",
            "282870942277741856536180333107150328293127731985672134721536000000000000000",
            1,
        ),
        ("megaminx", "100669616553523347122516032313645505168688116411019768627200000000000", 1),
        ("kilominx", "23563902142421896679424000", 60),
        ("fto", "31408133379194880000000", 12),
    ] {
        let boards = published.parse::<num_bigint::BigUint>().unwrap() * holdings;
        assert_eq!(
            Puzzle::named(name).unwrap().solvable_boards(),
            Some(boards.to_string()),
            "{name}"
        );
    }
}

#[test]
fn a_puzzle_one_move_from_solved_gets_one_move_however_it_is_held() {
    for (name, scrambles) in [
        ("cube-4x4x4", &["x y Lw", "3Uw z2", "Dw2"][..]),
        ("cube-5x5x5", &["3Rw y", "z 4Fw'"]),
        ("cube-6x6x6", &["y 3Lw"]),
        ("megaminx", &["R++", "Fv D--"]),
        ("kilominx", &["R-- Uv"]),
        ("fto", &["T BL", "Rv U' T2"]),
    ] {
        let puzzle = Puzzle::named(name).unwrap();
        let oracle = Oracle::new(&puzzle, Shelf::default());
        for scramble in scrambles {
            let played = puzzle.scramble(scramble, Notation::Name).unwrap().end;
            let read = puzzle.parse_board(&puzzle.facelets(&played).unwrap()).unwrap();
            for (board, control) in
                [(played, Control::default()), (read, Control::default().quick())]
            {
                let moves = oracle.solve(&board, control).unwrap().solved();
                assert_eq!(moves.map(|own| own.len()), Some(1), "{name}: {scramble}");
            }
        }
    }
}

/// The solved facelets, with those at each pair of places exchanged.
fn with_swaps(puzzle: &Puzzle, swaps: &[[usize; 2]]) -> String {
    let mut facelets = puzzle.facelets(&puzzle.goal()).unwrap().into_bytes();
    swaps.iter().for_each(|&[one, other]| facelets.swap(one, other));
    String::from_utf8(facelets).unwrap()
}

#[test]
fn parity_cases_are_solvable_and_a_flipped_wing_or_a_twisted_corner_is_not() {
    let puzzle = cube(4);
    let obstacle =
        |swaps| puzzle.obstacle(&puzzle.parse_board(&with_swaps(&puzzle, swaps)).unwrap());
    // The top's front row is 12 to 15, and the top rows of R, F and B begin at 16, 32 and 80.
    assert_eq!(obstacle(&[[13, 33], [14, 34]]), None);
    assert_eq!(obstacle(&[[33, 81], [34, 82]]), None);
    assert_eq!(obstacle(&[[13, 33]]), Some(Unsolvable::Twisted));
    lookup("-p cube-4x4x4", &[&with_swaps(&puzzle, &[[15, 16], [15, 35]])])
        .exits(1)
        .shows("a corner is twisted");
}

#[test]
fn a_mistake_in_the_stickers_is_named() {
    let error = |puzzle: &Puzzle, swaps| {
        puzzle.parse_board(&with_swaps(puzzle, swaps)).unwrap_err().to_string()
    };
    // A centre of the diagonals on U has changed places with one of the cross on R.
    assert!(error(&cube(5), &[[6, 32]]).contains("the piece U is there more than 4 times"));
    assert!(error(&cube(4), &[[15, 35]]).contains("no corner has the colours"));
    assert!(error(&cube(4), &[[13, 17]]).contains("no edge has the colours U-U"));
    assert!(error(&Puzzle::named("kilominx").unwrap(), &[[0, 59]]).contains("corner"));
    for name in OTHERS.into_iter().chain(["cube-4x4x4", "cube-10x10x10", "skewb", "pyraminx"]) {
        let facelets = facelets_after(&Puzzle::named(name).unwrap(), "R U");
        assert!(cube(3).parse_board(&facelets).unwrap_err().to_string().ends_with(name));
    }
}

#[test]
fn names_that_other_notations_use_otherwise_are_noted_or_refused() {
    lookup("apply -p cube-4x4x4 --scramble", &["r U"]).exits(0).notes("2R");
    assert_eq!(lookup("apply -p cube-4x4x4 --scramble", &["Rw 2R"]).exits(0).err, "");
    lookup("apply -p cube-4x4x4 --scramble", &["U M2"]).fails("2-3Lw");
    lookup("apply -p cube-4x4x4 --scramble", &["R2U"]).exits(2);
    lookup("apply -p cube-5x5x5 --scramble", &["M"]).exits(0).notes("middle layer alone");
    lookup("apply -p megaminx", &["--scramble=+- -- U'"]).fails("R++");
    lookup("apply -p skewb --scramble", &["R' F R F' y2"]).fails("WCA");
    lookup("-p skewb --scramble", &["R y"]).exits(0).notes("WCA");
    lookup("info -p cube-11x11x11", &[]).fails("up to N = 10");
}

/// In csTimer, DR is beside F and R, and DBR is behind it.
#[test]
fn cstimers_names_for_the_lower_sides_of_a_minx_are_translated() {
    let puzzle = Puzzle::named("kilominx").unwrap();
    assert_eq!(
        facelets_after(&puzzle, "DR2' DBR DL DBL'"),
        facelets_after(&puzzle, "FR2' DR FL DL'")
    );
    lookup("apply -p kilominx --scramble", &["DR U"]).exits(0).notes("csTimer");
    lookup("apply -p kilominx --scramble", &["FR DBR"]).fails("DBR");

    let sandbox = Sandbox::new();
    let about = r#"{\"1\":{\"opt\":{\"scrType\":\"klmso\"}}}"#;
    sandbox.write(
        "times.txt",
        format!(
            r#"{{"session1":[[[0,9000],"DR U","",1]],"properties":{{"sessionData":"{about}"}}}}"#
        ),
    );
    sandbox.run("lookup batch times.txt -p kilominx --scrambles").shows("[U', FR']");
}

#[test]
fn links_timers_files_and_check_know_these_puzzles() {
    let link = "https://alpha.twizzle.net/edit/?puzzle=4x4x4&setup-alg=Rw+U2";
    lookup("-p cube-4x4x4 --scramble", &[link]).prints("[U2, Rw']\n");
    lookup("-p cube-5x5x5 --scramble", &[link]).fails("4x4x4");
    lookup("check -p cube-4x4x4 --scramble", &["Lw U", "U' Lw' x"]).exits(0).shows("solved in 2");

    let sandbox = Sandbox::new();
    let solve = |scramble: &str| serde_json::json!([[[0, 61000], scramble, "", 1_700_000_000]]);
    let about = r#"{"1":{"opt":{"scrType":"mgmp"}},"2":{"opt":{"scrType":"444wca"}}}"#;
    let export = serde_json::json!({
        "session1": solve("R++ U\nD-- U'"), "session2": solve("Rw U"), "properties": { "sessionData": about },
    });
    sandbox.write("times.txt", export.to_string());
    let run = sandbox.run("lookup batch times.txt -p megaminx --scrambles");
    run.shows("\t2\t[U2, BR2']").shows("(cube-4x4x4), not megaminx");
}

#[test]
fn a_random_4x4x4_is_solved_and_its_scramble_leads_to_its_board() {
    let line = "scramble -p cube-4x4x4 --as-moves --max-time 15 --max-depth 60 --show facelets --format json";
    let dealt = lookup(line, &["--seed", "1"]).exits(0).json();
    let scramble = dealt["scramble"].as_str().unwrap();
    assert_eq!(after(4, scramble).facelets(), dealt["board"]);
    assert!((35..=60).contains(&scramble.split(' ').count()), "{scramble}");
}

#[test]
fn a_cube_that_has_no_phases_is_still_solved() {
    let (puzzle, scramble) = (cube(8), random_moves(8, 60, &mut Rng::with_seed(1)));
    let board = puzzle.scramble(&scramble, Notation::Name).unwrap().end;
    let found = Oracle::new(&puzzle, Shelf::default()).solve(&board, Control::default().quick());
    let moves = found.unwrap().solved().unwrap();
    let mut model = after(8, &scramble);
    model.play(&puzzle.move_names(&board, &moves, Notation::Name).unwrap().join(" "));
    assert!(model.is_solved());
}
