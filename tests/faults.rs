//! Processes that are killed, run twice, or lose their disk or their reader.

use std::fs::{File, Permissions};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, Instant};

use crate::support::{Run, Sandbox};

#[test]
fn gen_keeps_stronger_or_hand_picked_patterns_unless_forced() {
    let sandbox = Sandbox::new();
    let generate = |options: &str| sandbox.run(&format!("gen slide-3x4 {options}"));
    let stored = || sandbox.read("slide-3x4.patterns.ptab");
    generate("--patterns --size 20k").shows("written");
    generate("--patterns --size 1M").shows("written");
    let strong = stored();
    for weaker in ["--patterns --size 1K", "--pattern 1,2"] {
        generate(weaker).exits(0).shows("--force");
        assert!(stored() == strong);
    }
    generate("--pattern 1,11 --force").shows("1 pattern of 2 tiles");
    let picked = stored();
    generate("--patterns --size 20k").exits(0).shows("--force");
    assert!(stored() == picked);
    generate("--pattern 1 --force").shows("1 pattern of 1 tile,");
}

#[test]
fn a_replaced_table_keeps_its_permissions_and_a_link_its_place() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink("real.ptab", sandbox.path("link.ptab")).unwrap();
    sandbox.run("gen lrx-4 -o link.ptab").exits(0);
    std::fs::set_permissions(sandbox.path("real.ptab"), Permissions::from_mode(0o600)).unwrap();
    sandbox.run("gen lrx-5 -o link.ptab").exits(0);
    sandbox.run("lookup info --table real.ptab").shows("lrx-5");
    assert_eq!(sandbox.path("real.ptab").metadata().unwrap().permissions().mode(), 0o100600);
}

#[test]
fn a_table_cut_short_while_in_use_is_named() {
    let sandbox = Sandbox::new();
    sandbox.run("gen -o t.ptab").exits(0);
    let mut child = sandbox.spawn("lookup batch - --table t.ptab");
    writeln!(child.stdin.as_ref().unwrap(), "1634052789").unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    File::create(sandbox.path("t.ptab")).unwrap();
    writeln!(child.stdin.as_ref().unwrap(), "6843971250").unwrap();
    Run::wait(child).fails("t.ptab: the table was cut short");
}

#[test]
fn a_puzzle_too_deep_for_a_complete_table_gets_patterns() {
    let sandbox = Sandbox::new();
    sandbox.write("deep.toml", crate::stopping::gears(&[9, 10, 7, 11, 13]));
    sandbox.run("lookup -p deep.toml --scramble A90089").prints("[A]\n");
    sandbox.run("gen deep.toml").exits(0).notes("too deep").shows(".patterns.ptab");
}

/// A library that is loaded first stands in for a network share, and refuses what those may.
#[cfg(target_os = "linux")]
#[test]
fn a_folder_that_cannot_sync_or_lock_still_keeps_tables() {
    let sandbox = Sandbox::new();
    let refusals = "int fsync(int f) { errno = EINVAL; return -1; } int flock(int f, int o) { errno = ENOLCK; return -1; }";
    sandbox.write("share.c", format!("#include <errno.h>\n{refusals}\n"));
    sandbox.run("cc -shared -fPIC share.c -o share.so").exits(0);
    for (line, says) in [("lookup 1634052789", "saved it"), ("gen eight --force", "written")] {
        let run = Run::of(sandbox.command(line).env("LD_PRELOAD", sandbox.path("share.so")));
        assert!((run.exits(0).out.clone() + &run.err).contains(says), "{run:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn either_limit_on_memory_is_counted_before_the_work() {
    for limit in ["ulimit -v 200000", "ulimit -d 200000"] {
        gen_after(&Sandbox::new(), limit, "shift-2x6 --threads 1 -o t.ptab")
            .fails("of memory, but only");
    }
}

/// Runs `gen` from a shell that has first run `setup`.
fn gen_after(sandbox: &Sandbox, setup: &str, arguments: &str) -> Run {
    let script = format!("{setup}; exec \"$0\" {arguments}");
    Run::of(sandbox.command("sh -c").args([&script, env!("CARGO_BIN_EXE_gen")]))
}

#[test]
fn gen_killed_at_any_moment_leaves_the_old_table_and_no_pile() {
    let (sandbox, started) = (Sandbox::new(), Instant::now());
    sandbox.run("gen").exits(0);
    let (whole_run, table) = (started.elapsed(), sandbox.read("shift-2x5.ptab"));
    for fortieths in 0..40 {
        let mut child = sandbox.spawn("gen --force");
        std::thread::sleep((whole_run * fortieths / 40).min(Duration::from_millis(300)));
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(sandbox.read("shift-2x5.ptab") == table && sandbox.files().len() <= 2);
    }
    // The system ends this one in the middle of its writing.
    assert_eq!(gen_after(&sandbox, "ulimit -c 0; ulimit -f 500", "--force").code, None);
    assert!(sandbox.read("shift-2x5.ptab") == table && sandbox.files().len() == 2);
    sandbox.run("gen --force").exits(0);
    assert_eq!(sandbox.files(), ["shift-2x5.ptab"]);
}

#[test]
fn gen_out_of_room_leaves_the_old_table() {
    let sandbox = Sandbox::new();
    sandbox.run("gen eight -o t.ptab").exits(0);
    gen_after(&sandbox, "trap '' XFSZ; ulimit -f 500", "-o t.ptab").fails("cannot write t.ptab");
    sandbox.run("lookup verify --table t.ptab").exits(0).shows("eight");
    assert_eq!(sandbox.files(), ["t.ptab"]);
}

#[test]
fn many_at_once_all_succeed() {
    let sandbox = Sandbox::new();
    let lines = ["lookup 1634052789", "lookup 1634052789", "gen --force"].repeat(5);
    let children: Vec<_> = lines.iter().map(|line| sandbox.spawn(line)).collect();
    for (child, line) in children.into_iter().zip(lines) {
        Run::wait(child).exits(0).shows(if line.starts_with("gen") { "written" } else { "[4, 1]" });
    }
    assert_eq!(sandbox.files(), ["shift-2x5.ptab"]);
    sandbox.run("lookup verify").exits(0);
}

#[test]
fn a_batch_holds_a_conversation_while_its_table_is_replaced() {
    let sandbox = Sandbox::new();
    sandbox.run("gen -o t.ptab").exits(0);
    let mut child = sandbox.spawn("lookup batch - --table t.ptab");
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut ask = |line: &str| {
        writeln!(child.stdin.as_ref().unwrap(), "{line}").unwrap();
        answers.next().unwrap().unwrap()
    };
    assert!(ask("nonsense").contains("error"));
    assert_eq!(ask("1634052789"), "1634052789\t2\t[4, 1]");
    sandbox.run("gen eight -o t.ptab").exits(0);
    assert!(ask("6843971250").starts_with("6843971250\t6\t"));
    assert!(ask("12345").contains("line 4: 5 tiles"));
    Run::wait(child).exits(2);
}

#[test]
fn gen_does_not_overwrite_what_is_not_a_table() {
    let sandbox = Sandbox::new();
    sandbox.write("essay", "my essay");
    sandbox.run("gen eight -o essay").fails("--force");
    assert_eq!(sandbox.read("essay"), b"my essay");
    sandbox.run("gen eight -o essay --force").exits(0);
    sandbox.run("gen lrx-4 -o essay").exits(0);
    sandbox.run("gen lrx-4 -o . --force").fails("not a regular file");
}

#[test]
fn tables_get_the_permissions_of_the_umask() {
    let sandbox = Sandbox::new();
    gen_after(&sandbox, "umask 027", "lrx-4").exits(0);
    let permissions = sandbox.path("lrx-4.ptab").metadata().unwrap().permissions();
    assert_eq!(permissions, Permissions::from_mode(0o100640));
}

const TALKATIVE: [&str; 5] = [
    "lookup batch boards",
    "lookup list --depth 9",
    "lookup scramble --count 99999999",
    "lookup 1634052789",
    "lookup completions zsh",
];

#[test]
fn a_closed_pipe_ends_quietly_and_a_full_device_does_not() {
    let sandbox = Sandbox::new();
    sandbox.run("gen").exits(0);
    sandbox.write("boards", "6843971250\n".repeat(100_000));
    for line in TALKATIVE {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(Run::of(sandbox.command(line).stdout(writer)).exits(0).err, "");
        if cfg!(target_os = "linux") {
            let full = File::create("/dev/full").unwrap();
            Run::of(sandbox.command(line).stdout(full)).fails("cannot write the output");
        }
    }
}

#[test]
fn a_current_table_clears_old_temporary_files() {
    let sandbox = Sandbox::new();
    sandbox.run("gen eight").exits(0);
    sandbox.write(".permtable-1-2.tmp", "left by a crash");
    sandbox.run("gen eight").shows("up to date");
    assert_eq!(sandbox.files(), ["eight.ptab"]);
}

#[cfg(target_os = "linux")]
#[test]
fn under_a_limit_on_memory_searches_give_up_cleanly() {
    let sandbox = Sandbox::new();
    let limited = |arguments: &str| {
        let script = format!("ulimit -v 150000; exec \"$0\" {arguments}");
        Run::of(
            sandbox
                .command("sh -c")
                .args([&script, env!("CARGO_BIN_EXE_lookup")])
                .env("RAYON_NUM_THREADS", "1"),
        )
    };
    for method in ["bfs", "bfs --repeats seen", "ucs"] {
        limited(&format!("search shift-2x6 --from 11,10,9,8,7,6,5,4,3,2,1,0 --method {method}"))
            .exits(2)
            .shows("limit of memory");
    }
    sandbox.run("gen slide-4x4 --size 2M").exits(0);

    limited("-p slide-4x4 5,1,7,3,9,2,11,4,13,6,15,8,0,10,14,12 --verify")
        .exits(0)
        .notes("verified");
    limited("-p slide-4x4 2,5,13,12,1,0,3,15,9,7,14,6,10,11,8,4 --verify").fails("of memory");
    // A second thread looks for a quick solution beside each of these.
    limited("-p shift-8x8 --scramble '(1,9,2,10,3,11,4,12)9' --max-time 2")
        .exits(2)
        .shows("gave up");
    limited("-p lrx-40 --scramble '(LX)17(RRX)15' --max-time 2").exits(2).shows("gave up");
}

#[test]
fn gen_keeps_other_tables_that_took_work_to_make() {
    let sandbox = Sandbox::new();
    sandbox.run("gen cube-3x3x3 --patterns --size 1M -o t.ptab").exits(0);
    let patterns = sandbox.read("t.ptab");
    for other in ["eight", "slide-4x4 --patterns --size 1M", "cube-3x3x3 --goal eo"] {
        sandbox.run(&format!("gen {other} -o t.ptab")).fails("pattern tables of cube-3x3x3");
        assert!(sandbox.read("t.ptab") == patterns);
    }
    sandbox.run("gen eight -o t.ptab --force").exits(0);
    sandbox.run("lookup info --table t.ptab").shows("eight");
}
