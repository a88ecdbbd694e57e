//! Tables that are damaged, foreign, newer, or that lie under right checksums.

use permtable::{Board, Table, Work};

use crate::properties::{distances, reseal};
use crate::support::{Sandbox, table};

#[test]
fn no_flipped_bit_or_changed_length_gives_a_wrong_answer_or_passes_the_proof() {
    let sound = table("slide-2x3");
    let boards: Vec<Board> = distances(sound.puzzle()).into_keys().collect();
    let bytes = sound.as_bytes();
    let flipped = (0..bytes.len() * 8).map(|bit| {
        let mut bytes = bytes.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        bytes
    });
    let cut = (0..bytes.len()).map(|length| bytes[..length].to_vec());
    for damaged in flipped.chain(cut).chain([[bytes, &[0]].concat()]) {
        let Ok(table) = Table::from_bytes(damaged) else { continue };
        for board in &boards {
            assert!(
                table.solve(board).ok().is_none_or(|moves| moves == sound.solve(board).unwrap())
            );
        }
        assert!(table.verify(Default::default()).is_err());
    }
}

#[test]
fn a_damaged_page_is_noticed_when_it_is_first_used() {
    let sandbox = Sandbox::new();
    let mut bytes = table("shift-2x5").as_bytes().to_vec();
    bytes[900_000] ^= 1;
    sandbox.write("shift-2x5.ptab", &bytes);
    sandbox.run("lookup 0123456789").exits(0);
    sandbox.run("lookup verify").exits(1).shows("fails its checksum");
    sandbox.run("gen -o sound.ptab").exits(0);
    let boards = sandbox.run("lookup scramble --table sound.ptab --count 9000 --seed 1").out;
    let right = sandbox.feed("lookup batch - --table sound.ptab", &boards).out;
    let run = sandbox.feed("lookup batch -", &boards);
    assert!(right.starts_with(&run.fails("fails its checksum").notes("--force").out));
    sandbox.run("gen").shows("written to");
    sandbox.run("lookup verify").exits(0);
}

/// What the proof says of each way to give one entry another value, under right checksums.
fn verdicts_on_wrong_entries(name: &str, bits: usize) -> Vec<(Vec<u8>, String)> {
    let sound = table(name);
    let header = u32::from_le_bytes(sound.as_bytes()[12..16].try_into().unwrap()) as usize;
    let mut verdicts = Vec::new();
    let folder = tempfile::tempdir().unwrap();
    for first_bit in (0..sound.reachable() as usize).map(|entry| header * 8 + entry * bits) {
        for change in 1..1 << bits {
            let mut bytes = sound.as_bytes().to_vec();
            bytes[first_bit / 8] ^= change << (first_bit % 8);
            reseal(&mut bytes);
            let table = Table::from_bytes(bytes.clone()).unwrap();
            let verdict = table.verify(Default::default());
            let on_files = Work::new(folder.path()).verify(&table, Default::default());
            assert_eq!(on_files.is_ok(), verdict.is_ok(), "{on_files:?}");
            match verdict {
                // Another move that is just as good.
                Ok(()) => crate::properties::assert_optimal(&table),
                Err(fault) => verdicts.push((bytes, fault.to_string())),
            }
        }
    }
    verdicts
}

#[test]
fn the_proof_finds_a_legal_but_longer_move_and_a_cycle() {
    let (sandbox, verdicts) = (Sandbox::new(), verdicts_on_wrong_entries("pancake-5", 2));
    let lengths = distances(table("pancake-5").puzzle());
    let with = |fault: &str| {
        let (bytes, _) = verdicts.iter().find(|(_, verdict)| verdict.contains(fault)).unwrap();
        sandbox.write("t.ptab", bytes);
        sandbox.run("lookup verify --table t.ptab").exits(1).shows(fault);
        Table::from_bytes(bytes.clone()).unwrap()
    };

    let longer = with("is not optimal");
    let excess = |(board, best)| longer.distance(board).unwrap().unwrap() - best;
    let (board, _) = lengths.iter().find(|&entry| excess(entry) > 0).unwrap();
    let board = longer.puzzle().format_board(board);
    sandbox
        .run(&format!("lookup {board} --table t.ptab --verify"))
        .exits(1)
        .notes("a search finds");

    let cyclic = with("do not reach the goal");
    assert!(lengths.keys().any(|board| cyclic.solve(board).is_err()));

    // With every entry 0, each walk flips the first two tiles for ever.
    let mut bytes = table("pancake-3").as_bytes().to_vec();
    let entries = bytes.len() - 6..bytes.len() - 4;
    bytes[entries].fill(0);
    reseal(&mut bytes);
    sandbox.write("t.ptab", bytes);
    sandbox.run("lookup verify --table t.ptab").exits(1).shows("do not reach the goal");
    sandbox.run("lookup 321 --table t.ptab").fails("do not reach the goal");
}

#[test]
fn an_unusable_table_gets_its_cause_and_remedy_and_is_left_alone() {
    let (sandbox, sound) = (Sandbox::new(), table("shift-2x3").as_bytes().to_vec());
    let with = |at: usize, lie: &[u8]| {
        let mut bytes = sound.clone();
        bytes[at..at + lie.len()].copy_from_slice(lie);
        reseal(&mut bytes);
        bytes
    };
    sandbox.run("lookup 012345 --table t.ptab").fails("build it with `gen");
    for (bytes, cause, remedy) in [
        (b"my essay".to_vec(), "not a permtable table", "written by `gen`"),
        (sound[..300].to_vec(), "truncated", "rebuild it"),
        (Vec::new(), "truncated", "rebuild it"),
        (with(8, &[2]), "newer format version 2", "upgrade"),
        (with(16, &[7]), "kind 7", "upgrade"),
        (with(17, &[8]), "index 8", "upgrade"),
        (with(18, &[7]), "encoding 7", "upgrade"),
        (with(19, &[0]), "bits an entry", "rebuild it"),
        (with(20, &[0xff; 4]), "ends too soon", "rebuild it"),
        (with(24, &[0xff; 8]), "number of entries", "rebuild it"),
        (with(40, &[0xff; 8]), "depths", "rebuild it"),
    ] {
        sandbox.write("t.ptab", &bytes);
        sandbox.run("lookup 012345 --table t.ptab").fails(cause).notes(remedy);
        assert_eq!(sandbox.read("t.ptab"), bytes);
    }
    sandbox.write("eight.ptab", sound);
    sandbox.run("lookup -p eight 283164705").fails("another puzzle");
}
