//! The commands' output and exit codes.

use std::collections::HashMap;

use serde_json::json;

use crate::support::{Run, Sandbox};

#[test]
fn the_first_lookup_builds_the_table_and_says_so_once() {
    let sandbox = Sandbox::new();
    let first = sandbox.run("lookup 1634052789");
    assert_eq!(first.exits(0).prints("[4, 1]\n").notes("built").err.lines().count(), 1);
    assert_eq!(sandbox.run("lookup solve 0123456789").prints("[]\n").err, "");
    sandbox.run("gen").shows("up to date");
    sandbox.run("gen --force").shows("3,628,800 boards, diameter 13");
    assert_eq!(sandbox.run("gen --force --quiet").prints("").err, "");
}

#[test]
fn tables_are_looked_for_in_data_and_then_the_cache() {
    let sandbox = Sandbox::new();
    let file = || {
        let mut command = sandbox.command("lookup info -p lrx-4 --format json");
        command.env_remove("PERMTABLE_DIR").env_remove("XDG_CACHE_HOME");
        Run::of(command.env("HOME", sandbox.path("home"))).json()["file"].to_string()
    };
    assert!(file().contains("home"));
    sandbox.run("gen lrx-4 --dir data").exits(0);
    assert_eq!(file(), r#""data/lrx-4.ptab""#);

    sandbox.write("file", "");
    sandbox.run("lookup 1634052789 --dir file/folder").prints("[4, 1]\n").notes("in memory only");
}

#[test]
fn solve_draws_lists_counts_and_confirms() {
    let sandbox = Sandbox::new();
    sandbox
        .run("lookup 1634052789 --steps")
        .shows("move 1: 4 (swap the second column)\n  1 2 3 4 0\n  5 6 7 8 9\n");
    sandbox.run("lookup --verify 1634052789").prints("[4, 1]\n").notes("also finds 2 moves");
    // Three columns are swapped, which can be undone in any order.
    let orders = "[3, 4, 5]\n[3, 5, 4]\n[4, 3, 5]\n[4, 5, 3]\n[5, 3, 4]\n[5, 4, 3]\n";
    sandbox.run("lookup 5673401289 --all").prints(orders);
    sandbox.run("lookup 5673401289 --count").prints("6\n");
    let object =
        json!({"board": "1634052789", "status": "solved", "length": 2, "moves": ["4", "1"]});
    assert_eq!(sandbox.run("lookup 1634052789 --format json").json(), object);
    sandbox.run("lookup -p eight 283164705").prints("[6, 8, 2, 1, 8]\n");
    sandbox.run("lookup -p eight 283164705 --notation blank").prints("[U, U, L, D, R]\n");
    sandbox.run("lookup -p eight 283164705 --notation tile").prints("[D, D, R, U, L]\n");
}

#[test]
fn a_wrong_board_gets_its_cause() {
    let sandbox = Sandbox::new();
    for (board, cause) in [
        ("1634052788", "8 appears twice and 9 is missing"),
        ("163405278x", "`x`"),
        ("12345", "5 tiles, but shift-2x5 has 10"),
        ("123456789", "9 tiles"),
        ("123/456/780", "try -p slide-3x3"),
        ("01/23/45/67/89", "try -p shift-5x2"),
        ("1.63405E+09", "lost"),
        ("sovle", "neither a command"),
    ] {
        sandbox.run(&format!("lookup {board}")).fails(cause).prints("");
    }
}

#[test]
fn check_grades_and_apply_plays() {
    let sandbox = Sandbox::new();
    for moves in ["4 1", "4,1", "[4, 1]"] {
        sandbox.run(&format!("lookup check 1634052789 {moves}")).exits(0).shows("optimal");
    }
    sandbox.run("lookup check 1634052789 4 -1 -1 -1 -1").exits(1).shows("3 more than the optimum");
    sandbox.run("lookup check 1634052789 4").exits(1).shows("wrong");
    sandbox.run("lookup check 1634052789 4 9").fails("move 2: `9`");
    sandbox.run("lookup apply 0123456789 -1 4").prints("1634052789\n");
    sandbox.run("lookup apply 0 1 2 3 4 5 6 7 8 9 -1 4").prints("1634052789\n");
    sandbox.run("lookup apply -p eight 283164705 1").fails("cannot be played");
}

#[test]
fn batch_keeps_order_and_goes_on_after_a_bad_line() {
    let sandbox = Sandbox::new();
    let run = sandbox.feed("lookup batch - -p slide-3x3", "123456708\n123456870\n12345\n");
    run.exits(2).notes("3 boards: 1 solved, 1 unsolvable, 1 error").prints(
        "123456708\t1\t[8]\n123456870\tunsolvable\t\n12345\terror\tline 3: 5 tiles, but slide-3x3 has 9\n",
    );
    sandbox.feed("lookup batch - -p slide-3x3", "123456870").exits(1);
    sandbox.run("lookup batch nothing.txt").fails("cannot read nothing.txt");

    for puzzle in ["shift-2x5", "lrx-9", "pancake-10"] {
        let boards = sandbox.run(&format!("lookup scramble -p {puzzle} --count 30000")).out;
        let run = sandbox.feed(&format!("lookup batch - -p {puzzle} --threads 4"), &boards);
        assert!(run.exits(0).column(0).into_iter().eq(boards.lines()));
        let longest = run.out.lines().max_by_key(|line| line.len()).unwrap();
        let [board, length, moves] = longest.split('\t').collect::<Vec<_>>()[..] else { panic!() };
        let mut check = sandbox.command(&format!("lookup check -p {puzzle}"));
        Run::of(check.args([board, moves])).exits(0).shows(&format!("in {length} moves"));
    }
}

#[test]
fn info_and_puzzles_describe_the_tables() {
    let sandbox = Sandbox::new();
    let info = sandbox.run("lookup info -p pancake-4 --format json").json();
    assert_eq!(info["depths"], json!([1, 3, 6, 11, 3]));
    assert_eq!(info["bytes"], sandbox.read("pancake-4.ptab").len());
    sandbox.run("lookup info -p pancake-4").shows("diameter   4").shows("11  ####");
    sandbox.run("lookup puzzles").shows("topspin-N").shows("24 boards, diameter 4");
    sandbox.run("lookup completions bash").exits(0).shows("scramble");
}

#[test]
fn list_gives_each_board_of_a_depth_once() {
    let sandbox = Sandbox::new();
    for (depth, length, count) in [("3", "3", 328), ("max", "13", 205)] {
        let boards = sandbox.run(&format!("lookup list --depth {depth}")).out;
        assert_eq!(boards.lines().collect::<std::collections::HashSet<_>>().len(), count);
        assert_eq!(sandbox.feed("lookup batch -", boards).column(1), vec![length; count]);
    }
    sandbox.run("lookup list --depth 14").fails("from 0 to 13");
}

#[test]
fn scrambles_are_uniform_solvable_and_repeatable() {
    let sandbox = Sandbox::new();
    for (options, population) in [("-p slide-2x2", 12), ("-p shift-2x5 --depth 1", 9)] {
        let line = format!("lookup scramble {options} --count {} --seed 5", population * 1000);
        let (boards, mut counts) = (sandbox.run(&line).out, HashMap::new());
        boards.lines().for_each(|board| *counts.entry(board).or_insert(0) += 1);
        assert_eq!(counts.len(), population);
        assert!(counts.values().all(|count| (850..1150).contains(count)), "{counts:?}");
        sandbox.run(&line).prints(&boards);
    }
}

#[test]
fn help_begins_with_the_usual_options_and_leaves_out_those_that_do_not_apply() {
    let sandbox = Sandbox::new();
    let options = |command: &str| {
        let help = sandbox.run(&format!("lookup {command} -h")).out;
        let lines = help.lines().filter(|line| line.trim_start().starts_with('-'));
        let long =
            |line: &str| line.split(' ').find(|word| word.starts_with("--")).map(String::from);
        Vec::from_iter(lines.filter_map(long))
    };
    let has = |command: &str, option: &str| options(command).iter().any(|own| own == option);
    for command in ["solve", "batch", "grade", "growth", "scramble"] {
        let first = &options(command)[..3];
        assert!(first[0] == "--puzzle" && first.iter().any(|own| own == "--format"), "{first:?}");
    }
    for command in ["apply", "order", "growth"] {
        assert!(!has(command, "--dir") && !has(command, "--phases") && has(command, "--goal"));
    }
    assert!(has("solve", "--phases") && has("verify", "--dir") && !has("verify", "--phases"));
    let refusal = sandbox.run("gen cube-2x2x2 --phases U,R2,F2");
    assert!(refusal.code == Some(2) && refusal.err.contains("--quick"), "{}", refusal.err);
}

#[test]
fn each_command_has_its_own_help() {
    let sandbox = Sandbox::new();
    let help = sandbox.run("lookup --help").out;
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.trim().split_once(' ')).collect();
    assert!(commands.len() > 10);
    for (name, about) in commands.into_iter().filter(|&(name, _)| name != "help") {
        let own = sandbox.run(&format!("lookup {name} --help")).out;
        assert_eq!(own.lines().next(), Some(about.trim()));
    }
}

#[test]
fn a_message_points_to_the_likeliest_slip() {
    let sandbox = Sandbox::new();
    for (board, missing) in [("163405278", "9"), ("1,6,4,0,5,2,7,8,9", "3")] {
        let run = sandbox.run(&format!("lookup {board}"));
        assert!(!run.fails(&format!(": {missing} is missing")).err.contains("-p"), "{run:?}");
    }
    sandbox.run("lookup 123/804/765").fails("-p slide-3x3");
    for family in ["pancake", "burnt", "lrx", "topspin"] {
        let run = sandbox.run(&format!("lookup -p {family}-5 7,1,11,6,8,12,4,5,9,3,2,10"));
        run.fails(&format!("-p {family}-12"));
    }
    sandbox.write("boards.txt", "1634052789\n");
    sandbox.run("lookup boards.txt").fails("`lookup batch`");
}
