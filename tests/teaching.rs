//! A teacher's week: exercises, pictures, grading, and the informed searches.

use std::collections::HashSet;
use std::sync::Arc;

use permtable::problem::{
    Bridge, Heuristic, Method, Outcome, Problem, Repeats, Search, TilePuzzle,
};
use permtable::{Definition, Metric, Puzzle, Table};

use crate::properties::distances;
use crate::support::{Run, Sandbox, table};

fn guided(puzzle: &Puzzle, heuristic: &Heuristic) -> TilePuzzle {
    TilePuzzle::new(puzzle.clone(), puzzle.goal()).guided_by(heuristic.clone()).unwrap()
}

#[test]
fn no_heuristic_overestimates_any_board() {
    let named = |name| Definition::named(name).unwrap();
    let eight = Puzzle::named("eight").unwrap();
    let ladder = [
        Heuristic::Misplaced,
        Heuristic::Manhattan,
        Heuristic::Conflict,
        Heuristic::Table(Arc::new(table("eight"))),
    ]
    .map(|heuristic| guided(&eight, &heuristic));
    let all = distances(&eight);
    assert_eq!(all.len(), 181_440);
    for (board, distance) in all {
        let estimates = ladder.each_ref().map(|problem| problem.estimate(&board));
        assert!(estimates.is_sorted() && estimates[3] == distance as u64, "{estimates:?}");
    }
    // Russell and Norvig's example has 8 misplaced tiles and a Manhattan distance of 18.
    let theirs = named("slide-3x3").goal("012345678").unwrap().build().unwrap();
    let estimate =
        |heuristic| guided(&theirs, &heuristic).estimate(&theirs.parse_board("724506831").unwrap());
    assert_eq!([Heuristic::Misplaced, Heuristic::Manhattan].map(estimate), [8, 18]);

    let sliding =
        [named("slide-2x4").metric(Metric::Multi), named("slide-2x4").goal("AABB/CCD0").unwrap()];
    for definition in [
        named("shift-2x3"),
        named("burnt-5"),
        named("lrx-6"),
        named("pyraminx").moves("U,L").unwrap(),
    ]
    .into_iter()
    .chain(sliding)
    {
        let puzzle = definition.build().unwrap();
        let offered = [Heuristic::Misplaced, Heuristic::Manhattan, Heuristic::Conflict]
            .map(|heuristic| TilePuzzle::new(puzzle.clone(), puzzle.goal()).guided_by(heuristic));
        for (board, distance) in distances(&puzzle) {
            assert!(
                offered.iter().flatten().all(|problem| (u64::from(distance > 0)..=distance as u64)
                    .contains(&problem.estimate(&board.clone()))),
                "{puzzle}"
            );
        }
    }
}

#[test]
fn the_optimal_methods_match_the_table_and_better_heuristics_expand_less() {
    let table = Arc::new(table("eight"));
    let heuristics = [
        Heuristic::Misplaced,
        Heuristic::Manhattan,
        Heuristic::Conflict,
        Heuristic::Table(table.clone()),
    ];
    let mut expanded = [0; 4];
    for (depth, board) in (4..18).flat_map(|depth| {
        table
            .scrambles(Some(depth), 1, Default::default())
            .unwrap()
            .take(3)
            .map(move |board| (depth, board.unwrap()))
    }) {
        for (heuristic, expanded) in heuristics.iter().zip(&mut expanded) {
            let problem = guided(table.puzzle(), heuristic);
            let searches = [
                Method::AStar,
                Method::IdaStar,
                Method::UniformCost,
                Method::IterativeDeepening,
                Method::Greedy,
            ]
            .map(Search::new);
            for (at, search) in searches
                .into_iter()
                .chain([Search::new(Method::AStar).repeats(Repeats::Path)])
                .enumerate()
            {
                let report = search.run(&problem, &board);
                let Outcome::Solved(steps) = report.outcome else { panic!("{search:?}") };
                assert!(
                    problem.is_solved(
                        &steps.iter().fold(board.clone(), |board, &step| problem
                            .apply(&board, step)
                            .unwrap())
                    )
                );
                assert!(steps.len() == depth || at == 4 && steps.len() > depth, "{search:?}");
                *expanded += if at == 0 { report.statistics.expanded } else { 0 };
            }
        }
    }
    assert!(expanded.is_sorted_by(|a, b| a > b), "{expanded:?}");
    assert_eq!(expanded[3], (4..18).sum::<u64>() * 3);
}

#[test]
fn the_methods_that_count_cost_find_the_bridges_least_time() {
    // For four people a <= b <= c <= d it is the less of a + 3b + d and 2a + b + c + d (Rote, 2002).
    for [a, b, c, d] in [[1, 2, 5, 10], [1, 20, 21, 22], [2, 3, 6, 12], [5, 10, 20, 25]] {
        let bridge = Bridge::new(&[a, b, c, d], 1000).unwrap();
        for method in [Method::UniformCost, Method::AStar, Method::IdaStar] {
            let Outcome::Solved(steps) = Search::new(method).run(&bridge, &bridge.start()).outcome
            else {
                panic!()
            };
            let end = steps
                .iter()
                .fold(bridge.start(), |state, &step| bridge.apply(&state, step).unwrap());
            assert_eq!(end.minutes(), (a + 3 * b + d).min(2 * a + b + c + d));
        }
    }
}

#[test]
fn a_search_is_traced_and_compared() {
    let sandbox = Sandbox::new();
    // Nilsson's worked example of A* with the misplaced tiles.
    let run = sandbox.run("lookup search eight --method astar --heuristic misplaced --trace 1");
    run.shows("step 1: take 283164705  g=0 h=4 f=4\n    283104765  g=1 h=3 f=4\n")
        .shows("length     5")
        .shows("generated  14");
    sandbox.run("lookup search eight --method greedy").shows("not promised");
    sandbox.run("lookup search eight --heuristic conflict").fails("only greedy, astar and idastar");
    sandbox
        .run("lookup search lrx-4 --from 2134 --method astar --heuristic conflict")
        .fails("sliding");

    let compared = sandbox.run("lookup search eight --compare --format json").out;
    let rows: Vec<serde_json::Value> = compared.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(rows.len(), 4 + 3 * 4);
    for row in rows.iter().filter(|row| !row["least"].is_null()) {
        let (branching, generated) =
            (row["branching"].as_f64().unwrap(), row["generated"].as_f64().unwrap());
        assert!(
            row["length"] == 5
                && ((0..=5).map(|depth| branching.powi(depth)).sum::<f64>() - generated).abs()
                    < 1e-6,
            "{row}"
        );
    }
}

#[test]
fn three_jugs_split_evenly_in_seven_pourings() {
    let sandbox = Sandbox::new();
    sandbox.run("lookup search jugs --sizes 8,5,3 --no-tap").exits(0).shows("length     7");
    sandbox
        .run("lookup search jugs --sizes 8,5,3 --no-tap --target 4 --method astar")
        .shows("length     6");
    sandbox.run("lookup search jugs --sizes 1,2,3,4,5").fails("two to four");
}

#[test]
fn exercises_cover_their_depths_with_no_board_twice() {
    let sandbox = Sandbox::new();
    let sheet = sandbox
        .run("lookup scramble -p eight --depth 1-4 --count 30 --distinct --seed 3 --format csv")
        .out;
    let rows: Vec<Vec<&str>> =
        sheet.lines().skip(1).map(|row| row.splitn(3, ',').collect()).collect();
    assert_eq!(rows.iter().map(|row| row[0]).collect::<HashSet<_>>().len(), 30);
    // The 8-puzzle has 4, 8 and 8 boards at depths 1 to 3.
    assert_eq!(
        ["1", "2", "3", "4"].map(|depth| rows.iter().filter(|row| row[1] == depth).count()),
        [4, 8, 8, 10]
    );
    sandbox.feed("lookup grade - -p eight", &sheet).exits(0).notes("30 optimal");
    sandbox
        .run("lookup scramble -p eight --depth 1-2 --count 13 --distinct")
        .fails("only 12 such boards");

    let puzzle = Puzzle::named("slide-2x3").unwrap();
    let listed = sandbox.run("lookup list -p slide-2x3 --depth all");
    let pairs = listed
        .column(0)
        .into_iter()
        .zip(listed.column(1))
        .map(|(board, depth)| (puzzle.parse_board(board).unwrap(), depth.parse().unwrap()));
    assert!(
        pairs.collect::<std::collections::HashMap<_, usize>>() == distances(&puzzle)
            && listed.out.lines().count() == 360
    );
}

#[test]
fn a_class_is_graded_row_by_row() {
    let sandbox = Sandbox::new();
    sandbox.write("class.csv", "Name,Board,Your answer\nA,1634052789,\"4, 1\"\nB,1634052789,4,1,3,3\nC,1634052789,1 4\nD,1634052789\nE,1634052789,no idea\nF,163405278x,4 1\n");
    let text = sandbox.run("lookup grade class.csv");
    assert_eq!(
        text.fails("6 answers: 1 optimal, 1 too long, 2 wrong, 2 errors").column(1),
        ["optimal", "too long", "wrong", "wrong", "error", "error"]
    );
    let second: serde_json::Value = sandbox
        .run("lookup grade class.csv --format json")
        .out
        .lines()
        .nth(1)
        .unwrap()
        .parse()
        .unwrap();
    assert_eq!(
        ["line", "Name", "optimum", "excess"].map(|key| second[key].to_string()),
        ["3", "\"B\"", "2", "2"]
    );
    let csv = sandbox.run("lookup grade class.csv --format csv").out;
    assert_eq!(sandbox.feed("lookup grade -", csv).column(1)[..4], text.column(1)[..4]);
    sandbox
        .feed("lookup grade -", "board,a,b\n1634052789,4 1,4\n")
        .exits(2)
        .shows("--answer-column");
    sandbox.feed("lookup grade - --answer-column a", "board,a,b\n1634052789,4 1,4\n").exits(0);
    sandbox.feed("lookup grade -", "1634052789: 4 1\n1634052789\t2\t[4, 1]\n").exits(0);
}

#[test]
fn the_bridge_and_the_jugs_are_graded_too() {
    let sandbox = Sandbox::new();
    let check = |line: &str, words: &[&str]| {
        Run::of(sandbox.command(&format!("lookup check -p {line}")).args(words))
    };
    check("bridge", &["P1+P2, P1, P10 and P5, P2, (2,1)"]).exits(0);
    for answer in [
        "1 2, 1, 5 10, 2, 1 2",
        "1,2 1 5,10 2 1,2",
        "1, 2; 2; 10, 5; 1; 1, 2",
        "[[1, 2], [1], [5, 10], [2], [1, 2]]",
        "1 2 1 5 10 2 1 2",
        "1 and 2 cross, 1 returns, 5 & 10 cross, 2 comes back, 1 and 2 go",
        "1 2 -> 1 <- 5 10 -> 2 <- 1 2 ->",
    ] {
        check("bridge", &[answer]).exits(0).shows("optimal: solved in 5 moves");
    }
    check("bridge --limit 16", &["Impossible."]).exits(0);
    check("jugs", &["fill X, Y <- X"]).fails("`<` is no part of a move");
    check("jugs", &["fill X, pour Y from X"]).fails("move 2");
    check("bridge", &["1+10 1 1+5 1 1+2"]).exits(1).shows("@19, not the goal");
    check("bridge", &["P1+P2, P5"]).exits(1).shows("move 2:");
    check("jugs", &["3,0", "pour x into y, then fill X; X -> Y"]).exits(0);
    let sheet = "name,answer\nA,\"fill X, X to Y, fill X, X to Y\"\nB,fill Y\nC,drink\n";
    assert_eq!(
        sandbox.feed("lookup grade - -p jugs", sheet).column(1),
        ["optimal", "wrong", "error"]
    );
    assert_eq!(
        sandbox.feed("lookup grade - -p jugs", "state,moves\n\"3,3\",X to Y\n").exits(0).column(0),
        ["3,3"]
    );
}

#[test]
fn unsolvable_is_the_right_answer_to_an_unsolvable_board_and_to_no_other() {
    let sheet = "board,answer\n2130,unsolvable\n2130,It's not solvable.\n2130,1 1 1\n2130,\n1203,no solution\n";
    let run = Sandbox::new().feed("lookup grade - -p slide-2x2", sheet);
    assert_eq!(run.exits(1).column(1), ["optimal", "optimal", "wrong", "unsolvable", "wrong"]);
}

#[test]
fn a_wrong_answer_starts_no_search() {
    let line = "lookup check -p cube-3x3x3 --scramble RU2FD'LB2R'UF2DL'BR2U'FD2LB'UR --format json";
    for answer in ["R", "unsolvable"] {
        let grade = Sandbox::new().run(&format!("{line} {answer}")).exits(1).json();
        assert!(grade["status"] == "wrong" && grade["optimum"].is_null(), "{grade}");
    }
}

#[test]
fn pictures_have_every_tile_and_keep_names_as_text() {
    let sandbox = Sandbox::new();
    sandbox
        .write("p.toml", "name = '<b>&'\nlayout = 3\ngoal = 'ABC'\n[moves]\n'<i>' = '(1 2 3)'\n");
    for (command, tiles) in
        [("solve BCA", 6), ("apply ABC", 3), ("scramble --count 4", 15), ("info", 3)]
    {
        let svg = sandbox.run(&format!("lookup {command} -p p.toml --format svg")).out;
        assert!(
            svg.starts_with("<svg")
                && svg.ends_with("</svg>\n")
                && !svg.contains("<b>")
                && !svg.contains("<i>"),
            "{svg}"
        );
        assert_eq!(svg.matches("<rect x=").count(), tiles, "{command}");
    }
    assert!(
        permtable::picture::depths(&Table::open(sandbox.path(&sandbox.files()[0])).unwrap())
            .contains("&lt;b&gt;&amp;")
    );
}

#[test]
fn a_classs_week_goes_from_links_to_totals() {
    let sandbox = Sandbox::new();
    let key = sandbox.run("lookup scramble -p eight --depth 3-4 --count 2 --seed 1 --format csv --page https://school.example/p.html");
    sandbox.write("key.csv", &key.exits(0).out);
    let rows =
        Vec::from_iter(csv::Reader::from_reader(key.out.as_bytes()).into_records().flatten());
    assert!(
        rows[1][3].starts_with("https://school.example/p.html#problem=eight&from=")
            && rows[1][3].ends_with("&exercise=2")
    );
    let handed_in = |at: usize| {
        format!(
            "{}&moves={}",
            &rows[at][3],
            rows[at][2].trim_matches(['[', ']']).replace(", ", "%2C")
        )
    };
    let (first, second, typed) = (handed_in(0), handed_in(1), &rows[0][2]);
    // The second exercise is headed by its board, and the columns are out of order.
    let header = format!(
        "Timestamp,Your name,Solve {},Points - Exercise 1,Exercise 1: paste your link,Period 3",
        &rows[1][0]
    );
    sandbox.write("form.csv", format!("{header}\n9:00,Zoë,{second},0,{first},x\n9:01,=B,{first},0,\"{typed}\",x\n9:02,C,,0,huh,x\n"));

    let graded = sandbox.run("lookup grade form.csv -p eight --key key.csv");
    assert_eq!(
        graded.exits(2).column(1),
        ["optimal", "optimal", "optimal", "wrong", "error", "wrong"]
    );
    graded.shows("the link is for another exercise").shows("# Zoë, exercise 2");
    sandbox.run("lookup grade form.csv -p eight --key key.csv --totals --format csv").prints(
        "\u{feff}Your name,optimal,too long,wrong,unsolvable,gave up,error\nZoë,2,0,0,0,0,0\n'=B,1,0,1,0,0,0\nC,0,0,1,0,0,1\n",
    );
    sandbox.write("short.csv", "name,Exercise 1\nA,1\n");
    sandbox.run("lookup grade short.csv -p eight --key key.csv").fails("is for exercise 2");
    // A student's links name the exercises too, and must not pass for the header.
    sandbox.write("misnamed.csv", format!("name,Exercise 1,Other\nA,{first},{second}\nB,1,1\n"));
    sandbox.run("lookup grade misnamed.csv -p eight --key key.csv").fails("is for exercise 2");
    for title in ["sep=,\n", "Exercise 1 to 2,,,\n\n", "# Exported: 2024-01-01\n"] {
        sandbox.write("titled.csv", [title.as_bytes(), &sandbox.read("form.csv")].concat());
        let titled = sandbox.run("lookup grade titled.csv -p eight --key key.csv");
        assert_eq!(titled.column(1), graded.column(1), "{title}");
    }

    sandbox.write(
        "long.csv",
        "name,board,answer\nA,123804765,\nB,283164705,6 8\nA,283164705,6 8 2 1 8\n",
    );
    assert_eq!(
        sandbox.run("lookup grade long.csv -p eight --totals").column(1),
        ["optimal", "2", "0"]
    );
    let bridge = "p.html#problem=bridge%3Btimes%3D1%2C2%2C5%2C10&from=P1+P2+P5+P10+*+%7C+%400&moves=P1%2BP2%2CP1%2CP5%2BP10%2CP2%2CP1%2BP2";
    sandbox.run(&format!("lookup check -p bridge {bridge}")).exits(0);
    sandbox.run(&format!("lookup check -p jugs {bridge}")).exits(1).shows("not jugs");
}

#[test]
fn games_say_only_true_things() {
    let sandbox = Sandbox::new();
    sandbox.feed("lookup play jugs --sizes 2,4 --target 3", "").shows("a multiple of 2");
    sandbox.feed("lookup play jugs --sizes 3,5 --target 4,4", "").shows("cannot be solved");
    let escorted = sandbox.feed("lookup play bridge --limit 20", "P1+P2 P1 P1+P5 P1 P1+P10\n");
    assert!(!escorted.shows("took 19 minutes, and the least time is 17").out.contains("optimal"));
}
