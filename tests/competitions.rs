//! Kaggle's files, from download to submission. The scorer here shares no code with the programs.

use std::collections::HashMap;

use crate::support::{Run, Sandbox, source};

type Moves = HashMap<String, Vec<usize>>;

/// A row of Santa's `puzzles.csv`.
struct Row {
    kind: &'static str,
    goal: Vec<String>,
    start: Vec<String>,
    wildcards: usize,
    sample: String,
}

/// The move that takes each of these places' stickers to the place before it.
fn turn(stickers: usize, ring: &[usize]) -> Vec<usize> {
    let mut sources = Vec::from_iter(0..stickers);
    ring.iter().zip(ring.iter().cycle().skip(1)).for_each(|(&place, &next)| sources[place] = next);
    sources
}

/// Two rings of `size` that cross twice.
fn wreath(size: usize) -> Moves {
    let right = [vec![0, size, 2], Vec::from_iter(size + 1..2 * size - 2)].concat();
    let rings = [("l", Vec::from_iter(0..size)), ("r", right)];
    rings.map(|(name, ring)| (name.to_owned(), turn(2 * size - 2, &ring))).into()
}

fn moves_of(kind: &str) -> Moves {
    wreath(kind.rsplit('/').next().unwrap().parse().unwrap())
}

fn after<T: Clone>(moves: &Moves, board: &[T], path: &str) -> Vec<T> {
    path.split('.').filter(|_| !path.is_empty()).fold(board.to_vec(), |board, name| {
        let mut next = board.clone();
        for (place, &source) in moves[name.trim_start_matches('-')].iter().enumerate() {
            let (to, from) = if name.starts_with('-') { (source, place) } else { (place, source) };
            next[to] = board[from].clone();
        }
        next
    })
}

impl Row {
    /// The goal after random moves, with those moves undone as its sample answer.
    fn new(kind: &'static str, colours: usize, wildcards: usize, seed: u64) -> Self {
        let moves = moves_of(kind);
        let goal = Vec::from_iter((0..moves["l"].len()).map(|at| format!("N{}", at % colours)));
        let mut random = fastrand::Rng::with_seed(seed);
        let pairs = [["l", "-l"], ["-l", "l"], ["r", "-r"], ["-r", "r"]];
        let walk = Vec::from_iter((0..80).map(|_| pairs[random.usize(..4)]));
        let start = after(&moves, &goal, &Vec::from_iter(walk.iter().map(|own| own[0])).join("."));
        let sample = Vec::from_iter(walk.iter().rev().map(|own| own[1])).join(".");
        Self { kind, goal, start, wildcards, sample }
    }

    fn is_solved(&self, board: &[String]) -> bool {
        board.iter().zip(&self.goal).filter(|(own, wanted)| own != wanted).count() <= self.wildcards
    }

    fn shortest(&self) -> usize {
        let moves = moves_of(self.kind);
        let mut seen = std::collections::HashSet::new();
        let next_level = |level: &Vec<Vec<String>>| {
            let next = level
                .iter()
                .flat_map(|own| ["l", "-l", "r", "-r"].map(|name| after(&moves, own, name)));
            Some(Vec::from_iter(next.filter(|own| seen.insert(own.clone()))))
        };
        let mut levels = std::iter::successors(Some(vec![self.start.clone()]), next_level);
        levels.position(|level| level.iter().any(|own| self.is_solved(own))).unwrap()
    }
}

fn download(rows: &[Row]) -> Sandbox {
    let sandbox = Sandbox::new();
    let mut info = String::from("puzzle_type,allowed_moves\n");
    for kind in std::collections::BTreeSet::from_iter(rows.iter().map(|row| row.kind)) {
        let moves = moves_of(kind);
        info += &format!("{kind},\"{{'l': {:?}, 'r': {:?}}}\"\n", moves["l"], moves["r"]);
    }
    let mut puzzles = String::from("id,puzzle_type,solution_state,initial_state,num_wildcards\n");
    let mut sample = String::from("id,moves\n");
    for (id, Row { kind, goal, start, wildcards, sample: path }) in rows.iter().enumerate() {
        puzzles += &format!("{id},{kind},{},{},{wildcards}\n", goal.join(";"), start.join(";"));
        sample += &format!("{id},{path}\n");
    }
    sandbox.write("puzzle_info.csv", info);
    sandbox.write("puzzles.csv", puzzles);
    sandbox.write("sample_submission.csv", sample);
    sandbox
}

/// The length of each row's answer, once it is known to solve the row.
#[track_caller]
fn score(rows: &[Row], submission: &str) -> Vec<usize> {
    let lines = Vec::from_iter(submission.strip_prefix("id,moves\n").unwrap().lines());
    assert_eq!(lines.len(), rows.len());
    let length = |(id, (row, line)): (usize, (&Row, &str))| {
        let path = line.strip_prefix(&format!("{id},")).unwrap();
        assert!(row.is_solved(&after(&moves_of(row.kind), &row.start, path)), "{line}");
        path.split('.').filter(|name| !name.is_empty()).count()
    };
    rows.iter().zip(lines).enumerate().map(length).collect()
}

/// Rows that a plain search can solve, and last one that is past the limit on stickers.
fn small_rows() -> Vec<Row> {
    let kinds =
        [("wreath_5/5", 3, 0), ("wreath_5/5", 8, 2), ("wreath_6/6", 2, 0), ("wreath_6/6", 3, 4)];
    let all = kinds.into_iter().chain([("wreath_5/5", 8, 0), ("wreath_6001/6001", 12_000, 2)]);
    (0..)
        .zip(all)
        .map(|(seed, (kind, colours, wild))| Row::new(kind, colours, wild, seed))
        .collect()
}

const BATCH: &str = "lookup batch puzzles.csv -p puzzle_info.csv";
const CAYLEYPY: &str = r#"{"central_state": [0, 1, 2, 3], "generators": {"a": [1, 2, 0, 3], "-a": [2, 0, 1, 3], "b": [0, 1, 3, 2]}}"#;

#[test]
fn the_manuals_recipe_gives_submissions_that_a_scorer_takes() {
    let rows = small_rows();
    let sandbox = download(&rows);
    sandbox.write("puzzle_info.json", CAYLEYPY);
    sandbox.write(
        "test.csv",
        "initial_state_id,initial_state\n0,\"1,2,0,3\"\n1,\"0,1,2,3\"\n7,\"1,2,3,0\"\n",
    );
    sandbox.write(
        "pancakes.csv",
        "id,n,permutation\n0,5,\"3,2,0,1,4\"\n1,12,\"10,9,8,7,6,5,4,3,2,1,0,11\"\n",
    );
    let manual = std::fs::read_to_string(source("docs/competitions.md")).unwrap();
    let mut notes = String::new();
    for line in manual.lines().filter(|line| line.starts_with("lookup ")) {
        let (command, file) = line.split_once(" > ").unwrap_or((line, "grades"));
        let run = sandbox.run(command);
        run.exits(if file == "grades" { 2 } else { 0 });
        sandbox.write(file, &run.out);
        notes += &run.err;
    }
    let text = |name| String::from_utf8(sandbox.read(name)).unwrap();
    let best = Vec::from_iter(rows[..5].iter().map(Row::shortest).chain([80]));
    assert_eq!(score(&rows, &text("submission.csv")), best);
    let total: usize = best.iter().sum();
    assert!(
        notes.contains(&format!("total: {total} moves, {} fewer than were given", 480 - total))
    );
    assert!(notes.contains(&format!("1 gave up, 0 errors\ntotal: {total} moves\n")), "{notes}");
    assert_eq!(text("grades").matches("\toptimal\t").count(), 5);
    assert_eq!(text("paths.csv"), "initial_state_id,path\n0,-a\n1,\n7,b.-a\n");
    let flips = "0,\"3,2,0,1,4\",R4.R2\n1,\"10,9,8,7,6,5,4,3,2,1,0,11\",R11\n";
    assert_eq!(text("flips.csv"), format!("id,permutation,solution\n{flips}"));
    let graded = sandbox.run("lookup grade pancakes.csv -p pancake-9 --answers flips.csv");
    assert_eq!(graded.exits(0).notes("total: 3 moves").column(1), ["optimal"; 2]);
}

#[test]
fn a_row_past_the_limits_names_the_limit_unless_it_has_a_right_answer() {
    let sandbox = download(&small_rows());
    let limit = "12000 stickers, but a puzzle may have 1 to 2000";
    assert_eq!(sandbox.run(BATCH).exits(2).shows(limit).column(1)[5], "error");
    let run = sandbox.run(&format!("{BATCH} --format submission"));
    assert!(run.fails(limit).notes("line 7").out.ends_with("\n5,\n"));
    sandbox.write("wrong.csv", "id,moves\n5,l.r\n");
    sandbox
        .run(&format!("{BATCH} --answers wrong.csv"))
        .exits(2)
        .shows(limit)
        .notes("line 2 of wrong.csv");
    let graded = sandbox.run("lookup grade puzzles.csv -p puzzle_info.csv --answers wrong.csv");
    assert_eq!(graded.notes("no solution for 6 boards").column(1)[4..], ["error", "wrong"]);
}

#[test]
fn each_board_starts_from_the_shortest_right_answer_of_any_file() {
    let rows = [Row::new("wreath_60/60", 118, 0, 1), Row::new("wreath_60/60", 3, 6, 2)];
    let sandbox = download(&rows);
    let [first, second] = rows.each_ref().map(|row| &row.sample);
    // As a spreadsheet saves it, in another order, and with an id too many.
    let other = format!(
        "\u{feff}moves;id\r\n'-l.l.{second};1\r\nl;0\r\nl.x;1\r\nl.-l.{first};0\r\nr;9\r\n"
    );
    sandbox.write("other.csv", other);
    let given = |files: &str| {
        let run = sandbox.run(&format!("{BATCH} --max-time 0 --format json --answers {files}"));
        run.exits(0)
            .notes("set aside 2 answers")
            .notes("line 3 of other.csv")
            .notes("no board has 1 id");
        let results =
            run.out.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        Vec::from_iter(results.map(|own| {
            assert!(own["length"].as_u64() < own["given"].as_u64() && own["optimal"] == false);
            own["given"].as_u64().unwrap()
        }))
    };
    assert_eq!(given("other.csv"), [82, 82]);
    assert_eq!(given("other.csv --answers sample_submission.csv"), [80, 80]);

    // Our own CSV is a file of answers too.
    let sheet =
        sandbox.run(&format!("{BATCH} --max-time 0 --format csv --answers sample_submission.csv"));
    sandbox.write("own.csv", &sheet.exits(0).out);
    let again = sandbox.run(&format!("{BATCH} --max-time 0 --format submission --answers own.csv"));
    assert!(score(&rows, &again.exits(0).out).iter().all(|&length| length < 80));
}

#[test]
fn a_submissions_row_waits_for_its_first_solution() {
    let rows = [Row::new("wreath_30/30", 58, 0, 1), Row::new("wreath_30/30", 3, 2, 2)];
    let sandbox = download(&rows);
    sandbox.write("none.csv", "id,moves\n0,UNSOLVED\n1,\n");
    let run = sandbox.run(&format!("{BATCH} --max-time 0 --answers none.csv --format submission"));
    let total: usize = score(&rows, &run.exits(0).out).iter().sum();
    assert_eq!(run.err, format!("total: {total} moves, 0 fewer than were given\n"));
}

#[test]
fn a_sheet_that_has_been_saved_again_gives_the_same_submission() {
    let sandbox = Sandbox::new();
    sandbox.write("answers.csv", "ID, Solution\n7.0,R3.R3.R2\n");
    for sheet in ["ID, N, Permutation\n7.0,3.0,\"1,0,2\"\n", "id;n;permutation\n7;3E+00;1,0,2\n"] {
        let line = "lookup batch - -p pancake-5 --answers answers.csv --format submission";
        let run = sandbox.feed(line, sheet);
        run.exits(0).prints("id,permutation,solution\n7,\"1,0,2\",R2\n").notes("2 fewer");
    }
}

#[test]
fn a_file_of_answers_that_would_need_a_guess_is_refused() {
    let sandbox = download(&small_rows()[..1]);
    for (answers, cause) in [
        ("", "this file is empty"),
        ("0,l.r\n", "has no such header"),
        ("id,moves\n,l\n", "line 2 has no id"),
        ("id,moves\n0,l,r\n", "line 2 has more cells"),
    ] {
        sandbox.write("answers.csv", answers);
        sandbox.run(&format!("{BATCH} --answers answers.csv")).fails(cause).prints("");
    }
    sandbox.write("answers.csv", "id,moves\n0,l\n0,r\n");
    let graded = sandbox.run("lookup grade puzzles.csv -p puzzle_info.csv --answers answers.csv");
    graded.exits(2).shows("line 3 of answers.csv is a second answer");
    sandbox
        .feed("lookup batch - --answers answers.csv", "1634052789\n")
        .exits(2)
        .shows("has no id");
}

#[test]
fn a_submission_holds_nothing_that_a_formula_needs() {
    let sandbox = Sandbox::new();
    let submit = |info: &str, ids: [&str; 2], options: &str| -> Run {
        sandbox.write("info.json", info);
        let rows = ids.map(|id| format!("\"{id}\",\"1,2,0,3\"\n")).concat();
        let line = format!("lookup batch - -p info.json --format {options}");
        sandbox.feed(&line, format!("initial_state_id,initial_state\n{rows}"))
    };
    for id in ["=1+1", "@SUM(A1)", "-cmd|x!A0", "a;=1"] {
        let run = submit(CAYLEYPY, [id, "-1"], "submission");
        run.fails("line 2: a submission cannot hold").prints("initial_state_id,path\n-1,-a\n");
    }
    for name in ["=b", "b.c", "b|c"] {
        let info = CAYLEYPY.replace("\"b\"", &format!("\"{name}\""));
        submit(&info, ["0", "1"], "submission").fails(name).prints("");
    }
    submit(CAYLEYPY, ["0", "1"], "csv --join .").exits(0).shows(",'-a,");
    submit(CAYLEYPY, ["0", "1"], "submission --metric multi").fails("--metric");
    sandbox
        .feed("lookup batch - --format submission", "1634052789\n")
        .fails("line 1: this row has no id");
}

#[test]
#[cfg(unix)]
fn an_interrupted_run_writes_a_whole_submission() {
    use std::io::{BufRead, BufReader, Read};
    use std::os::unix::process::ExitStatusExt;

    let hard = (0..12).map(|seed| Row::new("wreath_40/40", 78, 2 * (seed as usize % 2), seed));
    let rows = Vec::from_iter(small_rows().into_iter().take(1).chain(hard).chain(small_rows()));
    let sandbox = download(&rows);
    let options = "--answers sample_submission.csv --max-time 1000 --format submission";
    let mut child = sandbox.spawn(&format!("{BATCH} {options}"));
    let (mut out, mut text) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    while text.lines().count() < 2 {
        assert!(out.read_line(&mut text).unwrap() > 0);
    }
    crate::stopping::send(2, &child);
    out.read_to_string(&mut text).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(2));
    let lengths = score(&rows, &text);
    assert!(lengths[0] == rows[0].shortest() && lengths.iter().all(|&length| length <= 80));
}
