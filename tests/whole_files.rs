//! A file of boards is read whole: each row gets its own meaning, or an error that says why not.

use crate::support::{Run, Sandbox};

fn batch(options: &str, file: impl AsRef<[u8]>) -> Run {
    let sandbox = Sandbox::new();
    sandbox.write("file", file);
    sandbox.run(format!("lookup batch file {options}").trim())
}

#[track_caller]
fn assert_lengths(options: &str, file: &str, lengths: &str) -> Run {
    let run = batch(options, file);
    assert_eq!(run.column(1).join(" "), lengths, "{file}\n{run:#?}");
    run
}

#[test]
fn a_spreadsheets_error_is_no_comment() {
    for error in ["#N/A", "#REF!", "#DIV/0!", "#NAME?", "#NV", "#¡VALOR!"] {
        assert_lengths("", &format!("board\n1634052789\n{error}\n#note\n#TODO\n"), "2 error")
            .shows("formula");
        assert_lengths("", &format!("board,name\n{error}\n1634052789,Al\n"), "error 2");
        assert_lengths("", &format!("board,goal\n1634052789,{error}\n"), "error");
    }
}

#[test]
fn a_column_that_may_be_a_goal_is_one_only_if_it_holds_a_board() {
    for (name, value, length) in [
        ("end", "10:30", "2"),
        ("End", "2024-03-19", "2"),
        ("final", "85", "2"),
        ("target", "12.5", "2"),
        ("target", "1234056789", "1"),
        ("target", "123405678", "error"),
        ("final", "1.23406E+09", "error"),
        ("goal", "85", "error"),
        ("final state", "85", "error"),
    ] {
        assert_lengths("", &format!("board,{name}\n1634052789,{value}\n"), length);
        assert_lengths("", &format!(r#"{{"board": "1634052789", "{name}": "{value}"}}"#), length);
    }
    assert_lengths("", "board,end,goal\n1634052789,10:30,1234056789\n", "1");
}

#[test]
fn a_rows_goal_may_be_all_that_the_option_may() {
    let sandbox = Sandbox::new();
    for (puzzle, board, goal) in [
        ("shift-2x3", "ABA/BAB", "AAA/BBB"),
        ("shift-2x3", "543/210", "01?/???"),
        ("slide-2x3", "BAB/A0A", "AAA/BB0"),
        ("cube-2x2x2", "UFUFRRRRFDFDDBDBLLLLUBUB", "face"),
    ] {
        let alone = sandbox.run(&format!("lookup -p {puzzle} --goal {goal} {board}"));
        let sheet = format!("board,goal,moves\n{board},{goal},\"{}\"\n", alone.out.trim());
        for more in ["", " --quick"] {
            let row = sandbox.feed(&format!("lookup batch - -p {puzzle}{more}"), &sheet);
            assert_eq!(row.column(2), [alone.out.trim()], "{goal}: {row:?}");
        }
        sandbox.feed(&format!("lookup grade - -p {puzzle}"), &sheet).exits(0).shows("optimal");
    }
    assert_lengths("-p cube-3x3x3 --scrambles", "scramble,goal\nR U,cross\nR U,\n", "1 2");
    assert_lengths("-p shift-2x3", "board,goal\n543210,012344\n", "error").shows("its goal");
}

#[test]
fn a_timers_row_is_solved_only_if_its_event_is_known_to_be_this_puzzles() {
    let export = |event: &str| {
        let about = serde_json::json!({ "1": { "opt": { "scrType": event } } }).to_string();
        let properties = serde_json::json!({ "sessionData": about });
        format!(r#"{{"session1":[[[0,4000],"R U","",1]],"properties":{properties}}}"#)
    };
    let cube = "-p cube-3x3x3 --scrambles";
    // The names are those of csTimer's menu.
    for event in ["333", "333oh", "pll", "2gen", "zbll", "input"] {
        assert_lengths(cube, &export(event), "2");
    }
    for event in ["ftoso", "minx2g", "rediso", "gearso", "8prp", "ivyso", "334", "crz3a", "bic"] {
        assert_lengths(cube, &export(event), "error").shows(&format!("`{event}`"));
    }
    assert_lengths(cube, "event,scramble\nSpring Open,R U\nFTO,R U\n3x3x4,R U\n", "2 error error");
    assert_lengths(cube, r#"{"event": "222", "scramble": "R U"}"#, "error");
    assert_lengths("-p slide-3x3", "puzzle,board\n3x3,123456708\n", "1");
}

#[test]
fn cstimers_statistics_are_read_in_any_language_and_with_any_time() {
    let solves = "1. (3.11)   F U \n2. 4.87[nice   one]   L D F \n3. 6.40+[me@home]   U   @2024-03-09 10:00:00 \n4. 12   R F \n5. DNF(12)   R \n";
    for heading in ["generiert durch csTimer am 09.03.2024", "csTimerによって 2024-03-09 に生成"]
    {
        let file = format!("{heading}\nDurchschnitt von 5: 5.18\n\nZeitenliste:\n{solves}");
        assert_lengths("-p cube-3x3x3 --scrambles", &file, "2 3 1 2 1").exits(0);
    }
    assert_lengths("-p cube-3x3x3 --scrambles", "from csTimer\nR U\n1. 3.11   F\n", "error 2 1");
}

#[test]
fn a_santa_row_has_its_own_type_goal_and_wildcards() {
    let sandbox = Sandbox::new();
    let types = "ring_4,\"{'r': [1, 2, 3, 0]}\"\npair_4,\"{'a': [1, 0, 2, 3], 'b': [0, 1, 3, 2]}\"";
    sandbox.write("info.csv", format!("puzzle_type,allowed_moves\n{types}\n"));
    let rows = [
        ("ring_4", "A;A;B;C", "B;C;A;A", "0", "2"),
        ("ring_4", "A;B;B;B", "B;A;B;B", "0", "1"),
        ("ring_4", "A;A;B;C", "B;C;A;A", "3", "1"),
        ("pair_4", "1;0;2;3", "0;1;2;3", "2.0", "0"),
        ("pair_4", "N0;N1;N2;N3", "N1;N0;N3;N2", "", "2"),
        ("pair_4", "N0;N1;N2;N3", "N1;N0;N3;N2", "2", "1"),
        ("pair_4", "1;0;2;3", "0;1;2;3", "0", "1"),
        ("pair_4", "A;B;A;B", "B;A;B;B", "0", "places [3, 4]"),
        ("ring_4", "A;A;B;C", "B;C;A;A", "-1", "num_wildcards is `-1`"),
        ("globe_1/1", "N0;N1;N2;N3", "N1;N2;N3;N0", "0", "no puzzle_type `globe_1/1`"),
    ];
    for (kind, goal, board, wildcards, says) in rows {
        let names = "id,puzzle_type,solution_state,initial_state,num_wildcards";
        let object = serde_json::json!({
            "puzzle_type": kind, "solution_state": goal, "initial_state": board, "num_wildcards": wildcards,
        });
        let sheet = format!("{names}\n0,{kind},{goal},{board},{wildcards}\n");
        for (file, part) in [(sheet.clone(), ""), (sheet, "#ring_4"), (object.to_string(), "")] {
            let run = sandbox.feed(&format!("lookup batch - -p info.csv{part}"), file);
            match says.parse::<u8>() {
                Ok(_) => assert_eq!(run.exits(0).column(1), [says], "{kind} {board}"),
                Err(_) => assert_eq!(run.exits(2).shows(says).column(1), ["error"]),
            }
        }
    }
    let untyped = "0 1 2 3\n1 2 3 0\n";
    let run = sandbox.feed("lookup batch - -p info.csv", untyped);
    assert_eq!(run.exits(2).shows("no puzzle_type").column(1), ["error"; 2]);
    let row = "puzzle_type,initial_state,num_wildcards\nring_4,1;2;3;4,0\n";
    sandbox.feed("lookup batch - -p lrx-4", row).exits(2).shows("-p puzzle_info.csv");
}

#[test]
fn a_cayleypy_row_has_its_own_size() {
    let sheet =
        "id,n,permutation\n0,3,\"1,0,2\"\n1,5,\"3,2,0,1,4\"\n2,6,\"5,4,3,2,1,0\"\n3,501,0\n";
    assert_lengths("-p pancake-5", sheet, "1 2 1 error").shows("1 to 500");
}

#[test]
fn boards_that_lie_deeper_than_any_key_are_not_said_to_need_a_column() {
    let sheet = r#"{"puzzle": "3x3", "cases": {"case 1": {"algs": {"R U R' U'": {}}}}}"#;
    let run = assert_lengths("-p cube-3x3x3 --scrambles", sheet, "error");
    assert!(!run.shows("`cases`").out.contains("--column"));
}

#[test]
fn a_label_may_look_like_a_move() {
    let run = assert_lengths(
        "-p cube-3x3x3 --scrambles",
        "Aa: R U\nT: R U\nUb: R\nF: R U F\n",
        "2 2 1 3",
    );
    assert_eq!(run.column(3), ["# Aa", "# T", "# Ub", "# F"]);
}

#[test]
fn a_name_in_a_windows_code_page_keeps_its_letters() {
    for (bytes, name) in [
        (&b"H\xe9l\xe8ne"[..], "Hélène"),
        (b"Mu\xf1oz", "Muñoz"),
        (b"S\xf8ren", "Søren"),
        (b"\xc5\xea\xe0\xf2\xe5\xf0\xe8\xed\xe0 \xc8\xe2\xe0\xed\xee\xe2\xe0", "Екатерина Иванова"),
    ] {
        batch("--format csv", [b"name,board\n", bytes, b",1634052789\n"].concat()).shows(name);
    }
}
