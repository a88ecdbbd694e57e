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
        assert_lengths("", &format!("board\n1634052789\n{error}\n#note\n#TODO\n"), "2 error");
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
