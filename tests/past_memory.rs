//! `--work`: complete searches that are kept in a folder.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Child;

use crate::support::{Run, Sandbox, table};

/// CayleyPy's growth data.
const PANCAKE_9: [u64; 11] = [1, 8, 56, 391, 2278, 10666, 38015, 93585, 132697, 79379, 5804];
/// From twsearch.
const SHIFT_2X6: [u64; 17] = [
    1, 10, 71, 450, 2541, 13190, 65002, 300576, 1310714, 5316642, 19686198, 62150058, 141811586,
    165278718, 76601665, 6441156, 23022,
];

fn files(sandbox: &Sandbox) -> Vec<String> {
    let entries = fs::read_dir(sandbox.path("w")).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

fn depths(run: &Run) -> Vec<u64> {
    run.exits(0).column(1).iter().map(|boards| boards.parse().unwrap()).collect()
}

/// Starts a count, and waits until it has printed so many levels.
fn counting(sandbox: &Sandbox, line: &str, levels: usize) -> Child {
    let mut child = sandbox.spawn(line);
    let lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
    assert_eq!(lines.take(levels).count(), levels);
    child
}

#[test]
fn each_command_gives_what_it_gives_in_memory_and_deletes_only_its_own_files() {
    let sandbox = Sandbox::new();
    fs::create_dir_all(sandbox.path("w/pictures")).unwrap();
    let others =
        ["notes.ptwork", "pictures", "shift-2x5.gen.v1.ledger-0 copy.ptwork", "thesis.tex"];
    for name in others.iter().filter(|name| name.contains('.')) {
        sandbox.write(&format!("w/{name}"), "mine");
    }
    let options = "--work w --memory 2M";
    let growth = "lookup growth --antipodes 3 --format json";
    assert_eq!(sandbox.run(&format!("{growth} {options}")).json(), sandbox.run(growth).json());
    sandbox.run(&format!("gen {options}")).exits(0).shows("diameter 13");
    assert!(sandbox.read("shift-2x5.ptab") == table("shift-2x5").as_bytes());
    sandbox.run(&format!("gen {options}")).exits(0).shows("up to date");
    sandbox.run(&format!("lookup verify {options}")).exits(0).shows("optimal for all 3,628,800");
    assert_eq!(files(&sandbox), others);
}

#[test]
fn a_killed_count_goes_on_and_its_folder_is_refused_while_it_runs() {
    let sandbox = Sandbox::new();
    let line = "lookup growth -p shift-2x6 --work w";
    let mut child = counting(&sandbox, line, 9);
    // A stopped process keeps its lock, and cannot finish while the other is tried.
    #[cfg(unix)]
    {
        sandbox.run(&format!("kill -STOP {}", child.id())).exits(0);
        sandbox.run(line).fails("in use");
        sandbox.run("gen eight --work w").fails("in use");
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let again = sandbox.run(&format!("{line} --memory 40M"));
    assert_eq!(depths(&again), SHIFT_2X6);
    let resumed = again.err.split("going on from depth ").nth(1).unwrap().split(',').next();
    assert!(resumed.unwrap().parse::<usize>().unwrap() >= 8, "{again:#?}");
    assert_eq!(files(&sandbox), [""; 0]);
}

#[test]
fn a_count_that_stops_at_a_bound_is_kept_from_other_work_and_mended() {
    let sandbox = Sandbox::new();
    let line = "lookup growth -p pancake-9 --work w";
    assert_eq!(depths(&sandbox.run(&format!("{line} --max-time 0"))), [1]);
    let first = sandbox.run(&format!("{line} --max-depth 6"));
    assert!(!first.err.contains("damaged"), "{first:#?}");
    assert_eq!(depths(first.notes("keeps the search as far as depth 6")), PANCAKE_9[..7]);
    let kept = files(&sandbox);
    for other in [
        "lookup growth -p pancake-8 --work w",
        "lookup growth -p pancake-9 --goal 987654321 --work w",
        "gen pancake-9 --work w",
    ] {
        sandbox.run(other).fails("other work that is unfinished: growth of pancake-9");
    }
    assert_eq!((files(&sandbox), sandbox.files()), (kept.clone(), vec!["w".to_owned()]));

    let latest = kept.iter().find(|name| name.contains("level-6")).unwrap();
    sandbox.write(&format!("w/{latest}"), "torn");
    assert_eq!(depths(sandbox.run(line).notes("is damaged, and is being made again")), PANCAKE_9);
}

#[test]
#[cfg(unix)]
fn a_write_that_fails_loses_nothing() {
    let sandbox = Sandbox::new();
    // A limit on the size of a file stands in for a full disk, which only root could arrange.
    let gen_program = env!("CARGO_BIN_EXE_gen");
    let script = format!("trap '' XFSZ; ulimit -f 400; exec '{gen_program}' --work w");
    let stopped = Run::of(sandbox.command("sh -c").arg(script));
    stopped.fails("cannot write").notes("keeps the search as far as depth");
    assert!(files(&sandbox).iter().all(|name| !name.contains("partial")));
    sandbox.run("gen --work w").exits(0).notes("going on from depth");
    assert!(sandbox.read("shift-2x5.ptab") == table("shift-2x5").as_bytes());
}

#[test]
#[cfg(target_os = "linux")]
fn a_search_stays_within_its_memory() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.spawn("gen shift-2x6 --work w --memory 50M");
    let mut most_kib = 0;
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        most_kib = peak.map_or(most_kib, |kib| kib.trim_end_matches("kB").trim().parse().unwrap());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    Run::wait(child).exits(0).shows("diameter 16");
    assert!((1_000..50_000_000 / 1024).contains(&most_kib), "{most_kib}");
}

#[test]
fn what_cannot_be_done_is_refused_at_once() {
    let sandbox = Sandbox::new();
    for (line, cause) in [
        ("lookup growth -p pancake-17 --work w", "TB of disk"),
        ("lookup growth -p pancake-13 --work w --memory 10K", "raise --memory"),
        ("gen pancake-11 --work w --memory 10K", "raise --memory"),
        ("lookup growth -p cube-3x3x3 --work w", "even on a disk"),
        ("gen pancake-100 --work w", "even on a disk"),
        ("lookup growth -p lrx-16 --goal AAAAAAAABBBBBBBB --work w", "only be searched in memory"),
        ("lookup growth --memory 1G", "--work"),
        ("gen slide-4x4 --work w --patterns", "cannot be used with"),
    ] {
        sandbox.run(line).fails(cause);
    }
    assert_eq!((files(&sandbox), sandbox.files()), (vec![], vec!["w".to_owned()]));
    sandbox.run("gen slide-4x4 --size 100K").exits(0);
    sandbox.run("lookup verify -p slide-4x4 --work w").fails("has pattern tables");
}

#[test]
fn want_of_memory_offers_a_disk_only_where_that_would_help() {
    let sandbox = Sandbox::new();
    sandbox.run("gen shift-2x6 --memory 50M").fails("--work DIR");
    sandbox.run("gen pancake-16 --size 100K").exits(0).notes("--work DIR");
    sandbox.run("lookup list -p lrx-16 --depth 3").fails("`gen lrx-16 --work DIR`");
    for line in ["gen cube-3x3x3 --memory 50M", "lookup list -p cube-3x3x3 --depth 3"] {
        assert!(!sandbox.run(line).exits(2).err.contains("--work"), "{line}");
    }
}
