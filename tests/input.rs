//! Boards and files as people bring them.

use serde_json::Value;

use crate::support::{Run, Sandbox, source};

const BOARDS: [&str; 3] = ["1634052789", "0123456789", "6843971250"];
const CLEAN: &str = "1634052789\n0123456789\n6843971250\n";

fn batch(sandbox: &Sandbox, options: &str, file: impl AsRef<[u8]>) -> Run {
    sandbox.write("boards", file);
    sandbox.run(format!("lookup batch boards {options}").trim())
}

#[test]
fn a_board_may_come_as_several_arguments_or_a_game_id() {
    let sandbox = Sandbox::new();
    for board in ["1 6 3 4 0 5 2 7 8 9", "16340 52789", "5x2:2,7,4,5,1,6,3,8,9,10", "bgdea/fchij"] {
        sandbox.run(&format!("lookup {board}")).prints("[4, 1]\n");
    }
    for board in ["-23/145", "- 2 3 1 4 5", ".23145", "x23|145", "3x2:0,2,3,1,4,5"] {
        sandbox.run(&format!("lookup -p slide-2x3 {board}")).prints("[1, 4, 5]\n");
    }
    sandbox.run("lookup 2x5:2,7,4,5,1,6,3,8,9,10").fails("-p shift-5x2");
}

#[test]
fn ordinary_files_give_what_a_clean_one_does() {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let texts = [
        "\u{feff}1634052789\r\n0123456789\r\n6843971250",
        "1634052789\r0123456789\r6843971250\r",
        "# week 1\n\n 16340/52789 # easy\n0\u{a0}1 2 3 4 5 6 7 8 9\n// hard\n6-8-4-3-9-7-1-2-5-0\n",
        "16340\n52789\n\n0 1 2 3 4\n5 6 7 8 9\n6,8,4,3,9\n7,1,2,5,0\n",
        "2 5\n1 6 3 4 0\n5 2 7 8 9\n2x5\n0 1 2 3 4\n5 6 7 8 9\n2 5\n6 8 4 3 9\n7 1 2 5 0\n",
        "[[1, 6, 3, 4, 0],\n [5, 2, 7, 8, 9]]\n{{0,1,2,3,4},{5,6,7,8,9}};\n(6,8,4,3,9,7,1,2,5,0)\n",
        "```csv\nname,board\na,1634052789\nb,0123456789\nc,6843971250\n```\n",
        "[]\n[\n]\n[] 1634052789\n0123456789\n6843971250\n",
        "Board\n1634052789\n0123456789\n6843971250\n",
        "Marks;;\n;;\nName;BOARD;Note\n\"A; B\";1634052789;\"two\nlines\"\nC;0123456789;\n;;\nD;6843971250;x\n",
        "id\tstart\na\t1634052789\nb\t0123456789\nc\t6843971250\n",
        "c1,c2,c3,c4,c5,c6,c7,c8,c9,c10\n1,6,3,4,0,5,2,7,8,9\n0,1,2,3,4,5,6,7,8,9\n6,8,4,3,9,7,1,2,5,0\n",
        r#"["1634052789", [0,1,2,3,4,5,6,7,8,9], {"board": [[6,8,4,3,9],[7,1,2,5,0]]}]"#,
        "{\"board\": \"1634052789\"}\n{\"board\": \"0123456789\"}\n{\"board\": 6843971250}\n",
    ];
    let encoded: [Vec<u8>; 3] = [
        utf16(&format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")), u16::to_le_bytes),
        utf16(&format!("\u{feff}{CLEAN}"), u16::to_be_bytes),
        b"name,board\nZo\xeb,16340\xa052789\nb,0123456789\nc,6843971250\n".to_vec(),
    ];
    let sandbox = Sandbox::new();
    let clean = batch(&sandbox, "", CLEAN).out;
    let own =
        ["", "--format csv", "--format json"].map(|format| batch(&sandbox, format, CLEAN).out);
    let files = texts.map(Vec::from).into_iter().chain(encoded).chain(own.map(Vec::from));
    for file in files {
        let shown = String::from_utf8_lossy(&file).into_owned();
        assert_eq!(batch(&sandbox, "", &file).exits(0).out, clean, "{shown}");
        assert_eq!(sandbox.feed("lookup batch -", &file).exits(0).out, clean, "{shown}");
    }
}

#[test]
fn a_spreadsheets_damage_is_undone_with_one_note() {
    let sandbox = Sandbox::new();
    sandbox.run("gen").exits(0);
    let run = batch(&sandbox, "", "1634052789.0\n123456789\n'6843971250\n");
    assert_eq!(run.exits(0).column(0), BOARDS);
    assert_eq!(run.notes("leading zero").err.lines().count(), 1);
    batch(&sandbox, "", "1.63405E+09\n").exits(2).shows("lost");
}

#[test]
fn each_mistake_has_its_line_and_spoils_no_other_board() {
    let sandbox = Sandbox::new();
    let run =
        batch(&sandbox, "", "1634052789\n1634052788\n\n1 6 3 4 0\n5 2 7 8\n01234\n56789\nhello\n");
    assert_eq!(run.fails("5 boards: 2 solved").column(1), ["2", "error", "error", "0", "error"]);
    run.shows("line 2: 8 appears twice").shows("line 4: ").shows("line 8: ");
    batch(&sandbox, "", "[\"1634052789\",\n").exits(2).shows("never closed");
}

#[test]
fn what_needs_a_guess_is_refused_with_the_cause() {
    let (sandbox, two) = (Sandbox::new(), "from,to\n1634052789,0123456789\n");
    batch(&sandbox, "", two).fails("--column").prints("");
    assert_eq!(batch(&sandbox, "--column TO", two).column(0), [BOARDS[1]]);
    assert_eq!(batch(&sandbox, "--column 1", two).column(0), [BOARDS[0]]);
    batch(&sandbox, "--column start", two).fails("no column `start`");
    batch(&sandbox, "", b"PK\x03\x04\x14\0").fails("not a workbook that can be read");
    batch(&sandbox, "", b"1\x006\x003\x00").fails("no byte-order mark");
    batch(&sandbox, "", b"\xef\xbb\xbfname,board\nAl,1634052789\nZo\xeb,1634052789\n")
        .fails("line 3: some bytes")
        .shows("[4, 1]");
    batch(&sandbox, "", Vec::from_iter((0..=255).cycle().take(999))).fails("binary file");
}

#[test]
fn csv_is_read_as_csv_and_no_row_vanishes_or_is_invented() {
    let sandbox = Sandbox::new();
    for (options, file, lengths) in [
        (
            "",
            "name,board\n# 1,1634052789\n# a comment, with a comma\n# 2,12345\n#3,0123456789\n",
            "2 error 0",
        ),
        ("", "# id,board\n1,1634052789\n", "2"),
        ("", "board,\"Your\nname\"\n1634052789,Al\n", "2"),
        ("", "\"Your\nname\";start\nAl;1634052789\n", "2"),
        ("", "board,note\n1634052789,\"see also\n6843971250\"\n0123456789,\n", "2 0"),
        ("", "board,note\n1634052789,\"open\n6843971250,\"shut\"\n", "error 6"),
        ("", "board,note\n1634052789,\"open\n6843971250,\"open too\n", "error error"),
        ("-p lrx-4", "id,solution_state,initial_state\n0,B;A;C;D,A;B;C;D\n", "1"),
        ("-p slide-3x3", "1,1,2,3,4,5,6,7,0,8\n2,1,2,3,4,0,6,7,5,8\n", "1 2"),
        ("-p skewb --scrambles", "RI,B,UI\nRI,B L,UI\n", "error error"),
        ("-p skewb --scrambles", "Ann,R U\n", "2"),
    ] {
        assert_eq!(batch(&sandbox, options, file).column(1).join(" "), lengths, "{file}");
    }
    batch(&sandbox, "--format json", "board,\"Your\nname\"\n1634052789,Al\n")
        .shows(r#""Your\nname":"Al""#);
}

#[test]
fn a_workbook_is_read_as_its_sheet() {
    let sandbox = Sandbox::new();
    for name in ["class.xlsx", "class.xls", "class.ods"] {
        sandbox.write(name, std::fs::read(source("tests/fixtures/workbook").join(name)).unwrap());
        let graded = sandbox.run(&format!("lookup grade {name} --format csv"));
        graded
            .exits(1)
            .notes("[Week 2]")
            .shows("\n4,1 6 3 4 0 5 2 7 8 9,optimal,")
            .shows("\n5,0 1 2 3 4 5 6 7 8 9,wrong,");
        assert!(graded.shows(",Zoë,\"4, 1\",2026-03-09").out.starts_with('\u{feff}'));
        assert_eq!(
            Run::of(sandbox.command("lookup batch").arg(format!("{name}#Week 2"))).column(1),
            ["6"]
        );
        sandbox.run(&format!("lookup batch {name}#Marks")).fails("no sheet named `Marks`");
    }
}

#[test]
fn only_csv_from_a_spreadsheets_own_file_is_marked_for_excel() {
    let sandbox = Sandbox::new();
    let late_accent =
        [b"name,board\n", &b"Al,1634052789\n".repeat(9000)[..], b"Zo\xeb,1634052789\n"].concat();
    for (file, is_marked) in [
        ("name,board\nZoë,1634052789\n".as_bytes(), false),
        ("\u{feff}name,board\nZoë,1634052789\n".as_bytes(), true),
        (b"name,board\nZo\xeb,1634052789\n", true),
        (&late_accent, true),
    ] {
        let csv = batch(&sandbox, "--format csv", file).out;
        assert!(
            csv.ends_with(",Zoë\n") && csv.starts_with('\u{feff}') == is_marked,
            "{}",
            &csv[csv.len() - 20..]
        );
    }
}

#[test]
fn other_columns_are_carried_and_made_safe() {
    let sandbox = Sandbox::new();
    let file = "name,board,id,status\n=SUM(A1),0123456789,007,late\n\"a\x1b[2J\nb\",12\x07,-5,\n";
    let csv = batch(&sandbox, "--format csv", file).out;
    let mut lines = csv.lines();
    assert_eq!(lines.next(), Some("line,board,status,length,moves,error,name,id,input_status"));
    assert_eq!(lines.next(), Some("2,0 1 2 3 4 5 6 7 8 9,solved,0,[],,'=SUM(A1),'007,late"));
    assert!(lines.next().unwrap().ends_with(",-5,") && lines.next().is_none());

    let json = batch(&sandbox, "--format json", file).out;
    let rows: Vec<Value> = json.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((&rows[0]["name"], &rows[1]["name"]), (&"=SUM(A1)".into(), &"a\x1b[2J\nb".into()));

    let text = batch(&sandbox, "", "1\t2\x1b[31m\u{9b}\n").out;
    assert_eq!(text.split('\t').count(), 3);
    for output in [csv, json, text] {
        assert!(
            !output.contains(|c: char| c.is_control() && !c.is_ascii_whitespace()),
            "{output:?}"
        );
    }
}

#[test]
fn input_past_a_limit_is_refused_and_the_rest_is_read() {
    let sandbox = Sandbox::new();
    let run = batch(&sandbox, "", format!("{}\n{CLEAN}", "1".repeat(5_000_000)));
    assert_eq!(run.shows("limit for a line").column(1), ["error", "2", "0", "6"]);
    assert!(run.out.len() < 1000);
    let run = batch(&sandbox, "", format!("{}\n{CLEAN}", "[".repeat(200_000)));
    assert_eq!(run.column(1), ["error", "2", "0", "6"]);
    let run = batch(&sandbox, "", format!("{}{CLEAN}", "{\"a\":\n".repeat(30_000)));
    assert_eq!(run.shows("levels of brackets").column(1)[29_999..], ["error", "2", "0", "6"]);
    sandbox.run(&format!("lookup {}{}{}", "[".repeat(9), BOARDS[0], "]".repeat(9))).fails("nest");
}
