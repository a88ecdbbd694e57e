//! All work stops when told: by `--max-time`, by a signal, or by a client that leaves.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use crate::support::{Run, Sandbox};

const HARD_CUBE: &str = "RU2FD'LB2R'UF2DL'BR2U'FD2LB'UR";
const HUGE_JUGS: &str = "jugs --sizes 9973,9967,9949,9941 --target 1,2,3,4";
/// Far longer than any of these takes to stop, and far shorter than any takes to finish.
const PATIENCE: Duration = Duration::from_secs(30);

/// A puzzle whose one move turns a ring of each of these sizes.
pub fn gears(sizes: &[usize]) -> String {
    let mut cells = (1..).map(|cell: usize| cell.to_string());
    let rings: Vec<String> =
        sizes.iter().map(|&size| Vec::from_iter(cells.by_ref().take(size)).join(" ")).collect();
    let (layout, goal, cycles) = (sizes.iter().sum::<usize>(), rings.join(" "), rings.join(")("));
    format!("name = 'gears'\nlayout = {layout}\ngoal = '{goal}'\n[moves]\nA = '({cycles})'\n")
}

fn sandbox_of_long_work() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("deep.toml", gears(&[3, 4, 5, 7, 11, 13, 17]));
    sandbox.run("gen deep.toml --pattern 1 -o thin.ptab").exits(0);
    sandbox.write("hard.csv", format!("scramble,answer\n{HARD_CUBE},({HARD_CUBE})'\n"));
    sandbox.write("shuffles.toml", include_str!("fixtures/puzzle_file/shuffles-of-40.toml"));
    sandbox.write("jugs.csv", "name,answer\nA,unsolvable\n");
    let swaps = (1..12).map(|cell| format!("s{cell} = '({cell} {})'\n", cell + 1));
    let head = "name = 'swaps'\nlayout = 12\ngoal = 'AABBCCDDEEFF'\n[moves]\n";
    sandbox.write("swaps.toml", head.to_owned() + &String::from_iter(swaps));
    sandbox
}

/// Each command that takes `--max-time`, on work that would not end for minutes, and what it says.
fn long_commands() -> Vec<(String, &'static str)> {
    let cube = format!("-p cube-3x3x3 --scramble {HARD_CUBE}");
    vec![
        (format!("solve {cube}"), "gave up"),
        ("solve -p shuffles.toml --scramble (ABA'B2)9(A2B)7 --quick".into(), "at least"),
        (format!("solve {cube} --all"), "gave up"),
        (format!("solve {cube} --count"), "gave up"),
        ("solve --table thin.ptab --scramble A --threads 2".into(), "gave up"),
        ("solve -p deep.toml --scramble A".into(), "gave up"),
        ("solve -p swaps.toml FFEEDDCCBBAA --all".into(), "gave up"),
        ("solve -p slide-4x4 --notation blank --scramble (U3L3D3R3)5 --verify".into(), ""),
        (format!("check {cube} ({HARD_CUBE})'"), "gave up"),
        (format!("check -p {HUGE_JUGS} unsolvable"), "gave up"),
        ("batch hard.csv --scrambles -p cube-3x3x3".into(), "gave up"),
        ("grade hard.csv --scrambles -p cube-3x3x3".into(), "gave up"),
        (format!("grade jugs.csv -p {HUGE_JUGS}"), "gave up"),
        ("scramble -p cube-3x3x3 --as-moves".into(), "gave up"),
        ("growth -p cube-3x3x3".into(), "stopped after depth"),
        (format!("play {HUGE_JUGS}"), "The search gave up"),
    ]
}

fn start(sandbox: &Sandbox, line: &str, keeps_output: bool) -> Child {
    let mut command = sandbox.command(line);
    if keeps_output {
        command.stdout(std::fs::File::create(sandbox.path("out")).unwrap());
    } else {
        command.stdout(std::process::Stdio::null());
    }
    let mut child = command.spawn().unwrap();
    let _ = child.stdin.take().unwrap().write_all(b"hint\n");
    child
}

#[track_caller]
fn ended(child: &mut Child, what: &str) -> std::process::ExitStatus {
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        match child.try_wait().unwrap() {
            Some(status) => return status,
            None => std::thread::sleep(Duration::from_millis(10)),
        }
    }
    child.kill().unwrap();
    panic!("`{what}` did not stop");
}

pub fn send(signal: i32, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[test]
fn every_long_command_stops_at_its_deadline() {
    let sandbox = sandbox_of_long_work();
    for (command, says) in long_commands() {
        let mut child = start(&sandbox, &format!("lookup {command} --max-time 0.3"), true);
        ended(&mut child, &command);
        let said = Run::wait(child).err + &String::from_utf8_lossy(&sandbox.read("out"));
        assert!(said.contains(says), "{command}: {}", &said[..said.len().min(500)]);
    }
    sandbox
        .run("lookup -p slide-2x5 2134567890 --verify --max-time 0.05")
        .exits(1)
        .notes("not verified");
}

#[test]
fn every_long_command_dies_of_its_signal() {
    let sandbox = sandbox_of_long_work();
    let unbounded = [
        "gen shift-2x6 --search plain",
        "gen deep.toml",
        "gen cube-3x3x3",
        "lookup scramble -p cube-3x3x3 --as-moves --quick --max-time 100",
        "lookup scramble -p shift-8x8 --as-moves --quick --max-depth 20",
        "lookup search eight --from 527804361 --method iddfs",
    ];
    let bounded = long_commands().into_iter().map(|(command, _)| format!("lookup {command}"));
    for (command, signal) in
        bounded.chain(unbounded.map(String::from)).zip([2, 15].into_iter().cycle())
    {
        let mut child = start(&sandbox, &command, false);
        std::thread::sleep(Duration::from_millis(300));
        send(signal, &child);
        assert_eq!(ended(&mut child, &command).signal(), Some(signal), "{command}");
        assert!(sandbox.files().iter().all(|name| !name.ends_with(".tmp")), "{command}");
    }
}

#[test]
fn ctrl_c_keeps_the_rows_on_both_sides_of_a_hard_board() {
    let sandbox = Sandbox::new();
    sandbox.write("boards", format!("R U\n{HARD_CUBE}\nU\n"));
    let mut child = sandbox.spawn("lookup batch boards --scrambles -p cube-3x3x3 --threads 2");
    // The note about tables made on the spot shows that the long search is under way.
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    std::thread::sleep(Duration::from_millis(500));
    send(2, &child);
    assert_eq!(ended(&mut child, "batch").signal(), Some(2));
    assert_eq!(Run::wait(child).shows("at least").column(1), ["2", "gave up", "1"]);
}

#[cfg(target_os = "linux")]
#[test]
fn every_long_route_stops_when_its_client_leaves() {
    use serde_json::json;

    let server = crate::server::Server::start();
    let cube = permtable::Puzzle::named("cube-3x3x3").unwrap();
    let hard = cube.format_board(&cube.random_boards(1).next().unwrap());
    let jugs = "jugs;sizes=9973,9967,9949,9941;target=1,2,3,4";
    let ticks_of_work = || -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/stat", server.id())).unwrap();
        status.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    };
    for (route, body) in [
        ("solve", json!({"problem": "cube-3x3x3", "from": hard, "method": "table"})),
        ("solve", json!({"problem": "cube-3x3x3", "from": hard, "method": "idastar"})),
        ("solve", json!({"problem": jugs, "from": "0,0,0,0", "method": "iddfs"})),
        ("play", json!({"problem": "cube-3x3x3", "from": hard, "hints": true})),
        ("solve", json!({"problem": "cube-3x3x3", "from": hard, "method": "quick"})),
        ("play", json!({"problem": jugs, "hints": true})),
        ("open", json!({"problem": "lrx-25;goal=AAAAAAAAAAAAABBBBBBBBBBBB"})),
        ("scramble", json!({"problem": "lrx-25;goal=ABABABABABABABABABABABABA", "depth": "max"})),
    ] {
        let (before, client) =
            (ticks_of_work(), server.begin(&format!("POST /api/{route}"), &body.to_string()));
        let deadline = Instant::now() + PATIENCE;
        while ticks_of_work() < before + 3 {
            assert!(Instant::now() < deadline, "{route} {body} never began");
            std::thread::sleep(Duration::from_millis(5));
        }
        drop(client);
        // Work is counted in processor time, which a busy machine does not stretch.
        let left = ticks_of_work();
        let mut last = 0;
        while last != ticks_of_work() {
            last = ticks_of_work();
            assert!(last < left + 100, "{route} {body} went on for a second of work");
            std::thread::sleep(Duration::from_millis(200));
        }
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let sandbox = Sandbox::new();
    let script = "trap '' INT; exec \"$0\" growth -p lrx-30 --max-time 1.5";
    let mut command = sandbox.command("sh -c");
    let mut child = command.args([script, env!("CARGO_BIN_EXE_lookup")]).spawn().unwrap();
    // By its second line, the search has asked whether it should stop.
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.nth(2).unwrap().unwrap();
    send(2, &child);
    lines.for_each(drop);
    assert_eq!(ended(&mut child, "growth").signal(), None);
}
