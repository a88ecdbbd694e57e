//! Input in the shapes of public course files and reports. Each case stands for a kind.

use fastrand::Rng;
use permtable::Puzzle;
use permtable::input::Settings;

use crate::properties::records;
use crate::support::{Run, Sandbox};

/// The puzzle, the file, and the length of each board's solution.
const FILES: &[(&str, &str, &str)] = &[
    (
        "slide-3x3",
        "name,board,goal\nex1,1 4 2 6 3 0 7 8 5,0 1 2 3 4 5 6 7 8\nex2,2 3 0 7 8 4 6 1 5,1 2 3 8 0 4 7 6 5\n",
        "7 10",
    ),
    (
        "slide-3x3",
        "Initial state:\n2 3 4\n1 8 7\n6 5 0\n\nGoal state:\n1 2 3\n8 0 4\n7 6 5\n",
        "12",
    ),
    ("slide-3x3", ",0,1,2,3,4,5,6,7,8\n0,2,4,3,1,5,6,0,7,8\n1,1,0,3,5,4,6,7,2,8\n", "8 13"),
    (
        "slide-3x3",
        " 9   1 2 3 7 6 0 8 5 4\n10   5 3 6 2 0 7 4 8 1\n11   1 6 5 7 8 4 3 2 0\n",
        "11 16 20",
    ),
    ("slide-3x3", "2\n1 3 6\n5 2 0\n4 7 8\n4 0 2\n7 3 1\n5 8 6\n", "7 15"),
    ("slide-3x3", "Puzzle 1:\n1 0 5\n4 3 2\n7 8 6\n\nPuzzle 2:\n3 5 0\n1 8 7\n4 6 2\n\n", "7 18"),
    (
        "slide-3x3",
        "[[6, 4, 2], [1, None, 3], [7, 5, 8]]\n[[None, 1, 3], [4, 7, 2], [5, 8, 6]]\n",
        "10 12",
    ),
    ("slide-3x3", "4 1 -1 5 3 2 7 8 6\n7 2 -1 4 1 3 8 6 5\n", "8 14"),
    (
        "slide-3x3",
        "+---+---+---+\n| 7 |   | 3 |\n+---+---+---+\n| 2 | 1 | 6 |\n+---+---+---+\n| 5 | 4 | 8 |\n+---+---+---+\n",
        "11",
    ),
    ("slide-3x3", "4  1  2\n7     3\n6  8  5\n", "12"),
    (
        "slide-3x3",
        "┌───┬───┬───┐\n│ 1 │ 3 │ 6 │\n├───┼───┼───┤\n│ 7 │ 4 │ 2 │\n├───┼───┼───┤\n│ 5 │ 8 │ 0 │\n└───┴───┴───┘\n",
        "10",
    ),
    (
        "slide-3x3",
        "\\begin{pmatrix}\n1 & 3 & 5 \\\\\n7 & 4 & 8 \\\\\n6 & 0 & 2 \\\\\n\\end{pmatrix}\n",
        "13",
    ),
    ("eight", "start([0,2,3,1,7,4,6,8,5]).\nstart([1,4,6,8,0,3,7,5,2]).\n", "6 12"),
    ("slide-3x3", "1 3 0\\7 2 4\\8 6 5\n", "10"),
    (
        "slide-3x3",
        "{\"board\": \"136028475\", \"seconds\": NaN}\n{\"board\": \"123604785\", \"seconds\": 0.4}\n",
        "9 12",
    ),
    ("slide-3x3", "\x1b[32m1 5 2 4 8 3 7 6 0\x1b[0m\n\x1b[32m1 6 0 5 3 2 4 7 8\x1b[0m\n", "6 10"),
    ("shift-2x5", "boards = ['1634052789', '6843971250', '0123456789']\n", "2 6 0"),
    ("shift-2x5", "Boards for class\n[\"1634052789\", \"6843971250\", \"0123456789\"]\n", "2 6 0"),
    (
        "slide-3x3",
        "2 8 3 1 6 4 7 0 5  1 2 3 8 0 4 7 6 5\n1 2 3 4 5 6 7 0 8  1 2 3 4 5 6 7 8 0\n",
        "5 1",
    ),
    ("slide-3x3", "  1 3\n4 2 5\n7 8 6\n", "4"),
    (
        "slide-3x3",
        "1,2,3\n4,,6\n7,5,8\n1 2 3 4 5 6 7 b 8\n1 2 3 4 5 6 7 9 8\n1 1 3 4 5 6 7 8 0\n",
        "2 1 1 error",
    ),
    ("slide-3x3", "Goal: 123804765\nFirst: 283164705\n123804765\n", "5 0"),
    ("slide-3x3", "goal = [1,2,3,8,0,4,7,6,5]\nstart = [2,8,3,1,6,4,7,0,5]\n", "5"),
    (
        "eight",
        "start([1,2,3,4,5,6,7,0,8]).\nstart([1,2,3,4,5,6,0,7,8]).\ngoal([1,2,3,4,5,6,7,8,0]).\n",
        "1 2",
    ),
    ("slide-3x3", "123456708\nGoal: 123804765\n", "1 error"),
    ("slide-3x3", "3 283164705 123804765\n283164705 -> 123804765\n", "5 5"),
    (
        "slide-3x3",
        "initial,goal\n283164705,123804765\n123456708,\n283164705,12380476\n",
        "5 1 error",
    ),
    (
        "slide-3x3",
        "{\"goal\": \"123804765\", \"boards\": [\"283164705\"]}\n{'start': '283164705', 'goal': '123804765'}\n",
        "5 5",
    ),
    ("slide-3x3 --pairs", "283164705\n123804765\n123456708\n123456780\n123456708\n", "5 1 error"),
    ("slide-3x3", "5\n123456708\n", "1 error"),
    ("slide-3x3", "1 1 2 3 4 5 6 7 0 8\n", "error"),
    ("slide-3x3", "1 1 2 3 4 5 6 7 0 8\n2 1 2 3 4 5 6 0 7 8\n", "1 2"),
    ("shift-2x3 --goal AAB/BCC", "board,goal\nAABBCC,ABABCC\n", "1"),
];

#[test]
fn each_kind_of_file_gives_its_lengths() {
    let sandbox = Sandbox::new();
    for (puzzle, file, lengths) in FILES {
        sandbox.write("boards", file);
        let run = sandbox.run(&format!("lookup batch boards -p {puzzle}"));
        assert_eq!(run.column(1).join(" "), *lengths, "{file} {run:?}");
    }
}

#[test]
fn a_label_and_a_files_name_stay_with_the_result() {
    let sandbox = Sandbox::new();
    sandbox.write("a", "Puzzle 1:\n1 2 3\n4 5 6\n7 0 8\n");
    sandbox.write("b", "17. 123456078\n");
    let text = sandbox.run("lookup batch a b -p slide-3x3");
    text.exits(0).prints("123456708\t1\t[8]\t# Puzzle 1\n123456078\t2\t[7, 8]\t# 17\n");
    assert_eq!(sandbox.feed("lookup batch - -p slide-3x3", &text.out).column(1), ["1", "2"]);
    sandbox
        .run("lookup batch a b -p slide-3x3 --format csv")
        .shows("error,file,label\n")
        .shows(",a,Puzzle 1\n")
        .shows(",b,17\n");
    sandbox.run("lookup batch a missing").fails("missing").prints("");
}

#[test]
fn whatever_the_form_every_board_written_is_one_result_or_one_error() {
    let (puzzle, random) = (Puzzle::named("shift-2x5").unwrap(), &mut Rng::with_seed(4));
    let (deep, long) =
        (format!("{}{}", "[".repeat(40), "]".repeat(40)), format!("\"{}\"", "1,".repeat(40_000)));
    for round in 0..600 {
        let boards: Vec<_> = puzzle.random_boards(round).take(random.usize(2..7)).collect();
        let spoilt = random.usize(..2 * boards.len());
        let is_list = random.bool();
        let quote = random.choice(["'", "\""]).unwrap();
        let element = |(at, board)| match (puzzle.format_board(board), random.clone().u8(..3)) {
            (_, 0) if at == spoilt && is_list => deep.clone(),
            (_, 1) if at == spoilt && is_list && at > 0 => long.clone(),
            (text, _) if at == spoilt => format!("{quote}{}x{quote}", &text[..9]),
            (text, 0) if is_list => format!("{{{quote}board{quote}: {quote}{text}{quote}}}"),
            (text, 1) => format!(
                "{quote}{}{quote}",
                text.split_inclusive(|_| true).collect::<Vec<_>>().join(",")
            ),
            (text, _) => format!("{quote}{text}{quote}"),
        };
        let elements: Vec<String> = boards.iter().enumerate().map(element).collect();
        let text = if is_list {
            let (before, after) = random
                .choice([
                    ("[", "]"),
                    ("boards = [", "];"),
                    ("Boards for class\n[", "]"),
                    ("x = np.array([", "])"),
                    ("boards: [\n", "\n]"),
                ])
                .unwrap();
            format!(
                "{before}{}{after}\n",
                elements.join(random.choice([",", ", ", ",\n  "]).unwrap())
            )
        } else {
            let prefix = random.choice(["", "Case #: ", "#. "]).unwrap();
            (1..)
                .zip(&elements)
                .map(|(number, element)| {
                    format!("{}{element}\n", prefix.replace('#', &number.to_string()))
                })
                .collect()
        };
        let read: Vec<_> = records(Settings::new(&puzzle), text.as_bytes(), random.usize(1..5000))
            .into_iter()
            .map(|(_, board)| board.ok())
            .collect();
        let written: Vec<_> = boards
            .iter()
            .enumerate()
            .map(|(at, board)| (at != spoilt).then_some(board.clone()))
            .collect();
        assert!(read == written, "{}", &text[..text.len().min(400)]);
    }
}

#[test]
fn moves_are_read_as_people_type_them() {
    let sandbox = Sandbox::new();
    let check = |options: &str, board: &str, moves: &str| {
        Run::of(sandbox.command(format!("lookup check {options}").trim()).args([board, moves]))
    };
    for (options, board, moves, status) in [
        ("-p slide-3x3 --notation tile", "4 2 3/6 1 8/0 7 5", "L2D2RURDL2URUL", "optimal"),
        (
            "-p slide-3x3 --notation blank",
            "1,5,2,4,8,3,7,0,6",
            "['Up', 'Up', 'Right', 'Down', 'Down']",
            "optimal",
        ),
        ("-p eight --notation blank", "283164705", "up up left down right", "optimal"),
        ("", "1634052789", "4 -> 1", "optimal"),
        ("", "1634052789", "4, then +1.", "optimal"),
        ("", "1634052789", "new int[]{4, 1}", "optimal"),
        ("", "6843971250", "452327", "optimal"),
        ("", "4012356789", "–1", "optimal"),
        ("-p lrx-4", "2314", "XLLL", "wrong"),
        ("-p eight", "283164705", "6 8 1 2 8", "wrong"),
    ] {
        assert!(check(options, board, moves).out.starts_with(status), "{moves}");
    }
    assert_eq!(
        check("-p eight --format json", "283164705", "6 8 1 2 8").exits(1).json()["illegal_at"],
        3
    );
    check("-p eight --notation tile", "283164705", "UULDR")
        .exits(1)
        .shows("in the notation `blank`");
    check("", "1634052789", "4 9").fails("`9` is not a move");
}

#[test]
fn names_that_differ_in_their_minus_sign_or_are_invisible_survive() {
    let sandbox = Sandbox::new();
    sandbox.write("m.toml", "name = \"a\u{202e}b\"\nlayout\u{a0}= 3\ngoal = 'ABC'\n[moves]\n'-R' = '(2 3)'\n'−R' = '(1 2)'\n\"x\u{202e}\" = '(1 3)'\n");
    sandbox.run("lookup -p m.toml BAC").prints("[−R]\n");
    sandbox.run("lookup check -p m.toml BAC [−R]").exits(0);
    sandbox.run("lookup check -p m.toml CBA x\\u202e").exits(0);
    for command in [
        "info",
        "info --format json",
        "verify",
        "solve CBA",
        "solve CBA --steps",
        "play --from CBA",
        "batch -",
        "batch - --format csv",
        "batch - --format json",
    ] {
        let run = sandbox.feed(&format!("lookup {command} -p m.toml"), "CBA\n");
        assert!(
            run.out.contains("\\u202e") && !(run.out + &run.err).contains('\u{202e}'),
            "{command}"
        );
    }
}

#[test]
fn advice_fits_the_mistake() {
    let sandbox = Sandbox::new();
    sandbox.run("lookup 5x2:1,2,3,4,5,6,7,8,0,9").fails("try -p slide-2x5");
    sandbox.run("lookup -p slide-2x5 5x2:1,2,3,4,5,6,7,8,0,9").prints("[9]\n");
    assert!(
        !sandbox.run("lookup -p slide-3x3 1,2,3,4,5,6,7,0").fails("8 tiles").err.contains("shift")
    );
    sandbox.run("lookup -p eight 123456780").exits(1).shows("solved in slide-3x3");
    sandbox.run("lookup -p slide-3x3 123804765").exits(1).shows("solved in eight");
    sandbox
        .run("lookup search bridge --times 2,3,6,12 --repeats seen")
        .exits(1)
        .shows("limit is 17 minutes")
        .shows("takes 23");
    sandbox.run("lookup -p cube-2x2x2 R U F2").fails("--scramble");
}

#[test]
fn a_spreadsheet_keeps_every_note_as_text() {
    let notes = ["a;=1+1;b", "＝1+1", "-1234567890123456789", "123456789012345678.5", "-0012"];
    let file = notes
        .iter()
        .fold("board,note\n".to_owned(), |file, note| format!("{file}1634052789,{note}\n"));
    let run = Sandbox::new().feed("lookup batch - --format csv", file + "1634052789,-0.5\n");
    for note in notes {
        run.shows(&format!("'{note}"));
    }
    run.shows(",\"'a;=1+1;b\"\n").shows(",-0.5\n");
}

#[test]
fn json_numbers_keep_their_digits() {
    let line =
        "{\"board\": \"0123456789\", \"id\": 123456789012345678901234567890, \"t\": [1.50, NaN]}\n";
    Sandbox::new()
        .feed("lookup batch - --format json", line)
        .shows(r#""id":123456789012345678901234567890,"t":[1.50,null]}"#);
}

#[test]
fn a_coloured_comment_is_still_a_comment() {
    let sandbox = Sandbox::new();
    sandbox.write("boards.txt", "\x1b[32m# week 1\x1b[0m\n1634052789\n");
    sandbox.run("lookup batch boards.txt").prints("1634052789\t2\t[4, 1]\n");
}
