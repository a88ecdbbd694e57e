//! Users' own puzzles, in TOML and in twsearch's format.

use permtable::{Definition, Error, Metric, Table};

use crate::properties::assert_optimal;
use crate::support::{Sandbox, source};

fn depths(definition: Definition) -> Vec<u64> {
    Table::build(&definition.build().unwrap()).unwrap().depths().to_vec()
}

#[test]
fn the_examples_work() {
    for name in ["rings.toml", "shuffles.toml", "gears.tws"] {
        let puzzle = Definition::from_file(source("data").join(name)).unwrap().build().unwrap();
        assert_optimal(&Table::build(&puzzle).unwrap());
    }
}

#[test]
fn a_tws_file_has_the_depths_that_twsearch_finds() {
    // From `twsearch -g`, and with `-q`, at its commit 268d1a3.
    let gears = Definition::from_file(source("data/gears.tws")).unwrap();
    assert_eq!(depths(gears.clone()), [1, 5, 12, 30, 70, 159, 295, 374, 360, 120, 14]);
    let quarter_turns = [1, 4, 9, 20, 42, 85, 156, 245, 332, 322, 186, 36, 2];
    assert_eq!(depths(gears.metric(Metric::Step)), quarter_turns);
}

#[test]
fn a_move_goes_the_same_way_however_it_is_written() {
    let sandbox = Sandbox::new();
    let toml =
        |written| format!("name = 'p'\nlayout = 4\ngoal = [1, 2, 3, 4]\n[moves]\nU = {written}");
    let tws = |keyword, order| {
        format!("Set S 4 1\r\nSolved\r\nS\r\n1 2 3 4\r\nEnd\r\n{keyword} U\r\nS\r\n{order}\r\nEnd")
    };
    for (name, text) in [
        ("cycles.toml", toml("'(1 2 3 4)'")),
        ("list.toml", toml("[4, 1, 2, 3]")),
        ("from-one.tws", tws("Move", "4 1 2 3")),
        ("from-zero.tws", tws("MoveTransformation", "3 0 1 2")),
    ] {
        sandbox.write(name, text);
        sandbox.run(&format!("lookup apply -p {name} 1234 U")).prints("4123\n");
    }
    sandbox.run("lookup -p from-one.tws 3412").prints("[U2]\n");
    sandbox.run("lookup -p from-one.tws 4123").prints("[U']\n");
}

#[track_caller]
fn assert_refused(result: Result<Definition, Error>, at: usize, cause: &str) {
    match result {
        Err(Error::Definition { line, message, .. }) => {
            assert!(line == Some(at) && message.contains(cause), "line {line:?}: {message}");
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_mistake_in_toml_has_its_line() {
    let sound = "name = 'p'\nlayout = '2x2'\ngoal = '12/34'\n[moves]\nA = '(1 2)'\n";
    for (right, wrong, line, cause) in [
        ("'2x2'", "'23x23'", 2, "500"),
        ("goal", "orientations = [2, 2, 2]\ngoal", 3, "orientations"),
        ("(1 2)", "(1+1 2)", 5, "twist"),
        ("layout", "shape", 2, "unknown field"),
        ("goal = '12/34'", "", 1, "missing field `goal`"),
        ("'p'", "7", 1, "in quotes"),
        ("goal", "inverses = 'yes'\ngoal", 3, "true or false"),
        ("[moves]\nA", "moves", 4, "under [moves]"),
        ("'2x2'", "0x1f5", 2, "500"),
        ("12/34", "123", 3, "3 tiles"),
        ("(1 2)", "(1 5)", 5, "not a cell"),
        ("(1 2)", "(1 2)(2 3)", 5, "twice"),
        ("'(1 2)'", "[1, 1, 2, 3]", 5, "each of the cells"),
        ("A = '(1 2)'", "", 4, "no moves"),
    ] {
        assert_refused(Definition::from_toml(&sound.replace(right, wrong)), line, cause);
    }
}

#[test]
fn a_mistake_or_a_missing_feature_in_tws_has_its_line() {
    let sound = "Set S 3 1\nSolved\nS\n1 2 3\nEnd\nMove U\nS\n2 3 1\nEnd\n";
    for (right, wrong, line, cause) in [
        ("3 1\nSolved", "501 1\nSolved", 1, "500"),
        ("Move U", "Illegal S 1 2\nMove U", 6, "`Illegal`"),
        ("2 3 1", "2 3", 8, "3 pieces"),
        ("2 3 1", "2 2 1", 8, "each of 1 to 3"),
        ("1\nEnd\n", "1\n", 6, "no `End`"),
        ("Move U", "MoveSequence V W\nMove U", 6, "never defined"),
    ] {
        assert_refused(Definition::from_tws(&sound.replace(right, wrong)), line, cause);
    }
}

#[test]
fn files_past_the_limits_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("huge.toml", "#".repeat(65 << 20));
    sandbox.run("gen huge.toml").fails("huge.toml").notes("64 MiB");
    let moves: String = (0..2001).map(|number| format!("m{number} = '(1 2)'\n")).collect();
    sandbox.write("busy.toml", format!("name = 'p'\nlayout = 2\ngoal = '12'\n[moves]\n{moves}"));
    sandbox.run("gen busy.toml").fails("line 2005").notes("2000");
    sandbox.write("deep.toml", format!("goal = {}", "[".repeat(100_000)));
    sandbox.run("gen deep.toml").fails("line 1");
}
