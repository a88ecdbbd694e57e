//! The tables of `--quick`, as users make, find and lose them. `src/quick/phases` tests their lengths.

use serde_json::json;

use crate::support::Sandbox;

const CUBE: &str = "-p cube-3x3x3 LDBBUFRBRFURURDUFRUUUFFLDRBLULRDLLRFDLBDLRFDFDLBFBBDBU";

fn only_file(sandbox: &Sandbox) -> String {
    let [name] = &sandbox.files()[..] else { panic!("{:?}", sandbox.files()) };
    name.clone()
}

#[test]
fn what_a_first_answer_builds_is_saved_and_serves_every_goal() {
    let (sandbox, solve) = (Sandbox::new(), format!("lookup {CUBE} --quick --max-depth 24"));
    sandbox.run(&solve).exits(0).notes("and saved it as");
    assert!(only_file(&sandbox).ends_with(".quick.ptab"));
    for line in [solve.clone(), format!("{solve} --goal oll")] {
        assert!(!sandbox.run(&line).exits(0).err.contains("built"));
    }
    only_file(&sandbox);
}

#[test]
fn gen_keeps_to_its_size_and_keeps_larger_tables() {
    let sandbox = Sandbox::new();
    sandbox.run("lookup info -p cube-3x3x3").shows("index 2,217,093,120; no tables yet");
    sandbox.run("gen cube-3x3x3 --quick --size 8M").exits(0).shows("2 phases with");
    let bytes = sandbox.read(&only_file(&sandbox));
    assert!((4_000_000..=8_000_000).contains(&bytes.len()));
    sandbox.run("gen cube-3x3x3 --quick --size 8M").shows("up to date");
    sandbox.run("gen cube-3x3x3 --quick --size 7M").shows("larger tables");
    sandbox.run("gen cube-3x3x3 --quick --size 8M --force --threads 1").shows("written to");
    assert!(sandbox.read(&only_file(&sandbox)) == bytes);

    let phases = sandbox.run("lookup info -p cube-3x3x3 --format json").json()["phases"].clone();
    assert_eq!(phases[1]["moves"], json!(["U", "R2", "F2", "D", "L2", "B2"]));
    // These are 8! 8! 4! / 2.
    assert_eq!(phases[1]["index"].as_f64(), Some(19_508_428_800.0));
    assert_eq!(phases[1]["tables"][0], json!({ "entries": 967_680, "symmetries": 1 }));

    sandbox.run("gen cube-3x3x3 --quick --size 1k --force").fails("give a larger size");
    sandbox.run("gen cube-3x3x3 --quick --memory 1M").fails("raise --memory");
    sandbox.run("gen slide-5x5 --quick").fails("no chain of subgroups");
}

#[test]
fn named_phases_have_tables_of_their_own() {
    // These are Thistlethwaite's, whose indexes are 2,048, 1,082,565, 29,400 and 663,552.
    let (sandbox, phases) =
        (Sandbox::new(), "--phases U,D,R,L,F2,B2;U,D,R2,L2,F2,B2;U2,D2,R2,L2,F2,B2");
    sandbox.run(&format!("gen cube-3x3x3 --quick {phases}")).exits(0).shows("4 phases");
    let info = sandbox.run(&format!("lookup info -p cube-3x3x3 {phases}"));
    for index in ["2,048", "1,082,565", "29,400", "663,552"] {
        info.shows(&format!("index {index}; tables of"));
    }
    sandbox.run("lookup info -p cube-3x3x3").shows("no tables yet");
    let solve = format!("lookup {CUBE} --quick --max-depth 30 --table {}", only_file(&sandbox));
    sandbox.run(&solve).exits(0);

    sandbox.run("lookup info -p cube-3x3x3 --phases U,Q").fails("`Q` is not a move");
    sandbox.run("lookup info -p cube-3x3x3 --phases U;;R").fails("a phase has no moves");
    sandbox.run("lookup info -p eight --phases U").fails("no subgroups");
    sandbox.run("lookup info -p cube-3x3x3 --phases U,R,F,D,L").notes("is not used");
}

#[test]
fn damaged_tables_give_an_error_or_a_right_answer() {
    let sandbox = Sandbox::new();
    sandbox.run("gen cube-3x3x3 --quick --size 8M").exits(0);
    let name = only_file(&sandbox);
    let sound = sandbox.read(&name);
    let solve = format!("lookup {CUBE} --quick --max-time 1 --max-depth 17");
    let with = |damage: &dyn Fn(&mut Vec<u8>)| {
        let mut bytes = sound.clone();
        damage(&mut bytes);
        sandbox.write(&name, bytes);
        sandbox.run(&solve)
    };
    with(&|bytes| bytes[100_000] ^= 1).fails("fails its checksum").notes("--quick --force");
    with(&|bytes| bytes.truncate(sound.len() - 1)).fails("truncated");
    with(&|bytes| bytes[sound.len() - 20_000] ^= 1).fails("fails its checksum");
    sandbox.run("gen cube-3x3x3 --quick --size 8M").shows("written to");
    assert!(sandbox.read(&name) == sound);
}
