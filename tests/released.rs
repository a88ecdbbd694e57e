//! Files of each kind that a release has written or read. Never change or remove one: add more.

use permtable::{Control, Definition, Metric, Oracle, PatternBuilder, Table};
use serde_json::Value;

use crate::properties::assert_optimal;
use crate::server::Server;
use crate::support::{Sandbox, source};

fn tables() -> Vec<(&'static str, Definition)> {
    let named = |name| Definition::named(name).unwrap();
    let file = |name| Definition::from_file(source("tests/fixtures/puzzle_file").join(name));
    vec![
        ("v1-whole", named("shift-2x3")),
        ("v1-halved", named("topspin-7")),
        ("v1-unreachable", named("topspin-5")),
        ("v1-sliding", named("slide-2x3")),
        ("v1-multiset", named("slide-2x3").goal("AAB/BC0").unwrap().metric(Metric::Multi)),
        ("v1-pages", named("pancake-8")),
        ("v1-five", file("v1-five.toml").unwrap()),
        ("v1-six", file("v1-six.tws").unwrap()),
        ("v1-twists", named("burnt-5").goal("1 1 2+? 3+1 4").unwrap()),
        ("v1-sifted", file("v1-twisted.tws").unwrap()),
        ("v1-wide", named("lrx-18").goal("AB????????????????").unwrap()),
        ("v1-sparse", named("lrx-70").goal(&format!("A B {}", "? ".repeat(68))).unwrap()),
        ("v1-stickers", file("v1-stickers.g").unwrap()),
    ]
}

#[test]
fn released_tables_open_whole_and_are_still_those_of_their_puzzles() {
    for (name, definition) in tables() {
        let table = Table::open(source(&format!("tests/fixtures/table/{name}.ptab"))).unwrap();
        assert_eq!(*table.puzzle(), definition.build().unwrap(), "{name}");
        table.verify(Default::default()).unwrap();
        assert_optimal(&table);
    }
}

#[test]
fn fresh_tables_have_the_released_bytes() {
    for (name, definition) in tables() {
        let released = std::fs::read(source(&format!("tests/fixtures/table/{name}.ptab"))).unwrap();
        let fresh = Table::build(&definition.build().unwrap()).unwrap();
        assert!(fresh.as_bytes() == released, "{name}");
    }
}

#[test]
fn released_pattern_tables_open_whole_and_have_the_same_bytes() {
    let one_way = Definition::from_file(source("tests/fixtures/puzzle_file/v1-shuffles.toml"));
    for (name, definition, patterns) in [
        ("v1-regions", Definition::named("slide-2x3"), &["1 2 4", "3 5"][..]),
        ("v1-mod-three", Definition::named("burnt-5"), &["3 4 5"]),
        ("v1-distances", one_way, &["A B"]),
    ] {
        let (path, puzzle) = (
            source(&format!("tests/fixtures/table/{name}.patterns.ptab")),
            definition.unwrap().build().unwrap(),
        );
        let fresh = PatternBuilder::named(&puzzle, patterns).unwrap().build().unwrap();
        assert!(fresh.as_bytes() == std::fs::read(&path).unwrap(), "{name}");
        let oracle = Oracle::open(&path).unwrap();
        oracle.verify(Control::default()).unwrap();
        for (board, length) in crate::properties::distances(&puzzle) {
            assert_eq!(
                oracle.solve(&board, Control::default()).unwrap().solved().unwrap().len(),
                length
            );
        }
    }
}

#[test]
fn the_released_reduced_table_opens_whole_and_has_the_same_bytes() {
    let path = source("tests/fixtures/table/v1-reduced.patterns.ptab");
    let puzzle = Definition::from_file(source("tests/fixtures/puzzle_file/v1-mirrored.toml"))
        .unwrap()
        .build()
        .unwrap();
    assert!(
        PatternBuilder::within(&puzzle, 2_000_000).build().unwrap().as_bytes()
            == std::fs::read(&path).unwrap()
    );
    let (oracle, control) = (Oracle::open(&path).unwrap(), Control::default());
    oracle.verify(control).unwrap();
    let board = puzzle
        .scramble("turn left flip turn right turn flop left", Default::default())
        .unwrap()
        .end;
    let length = oracle.solve(&board, control).unwrap().solved().map(|moves| moves.len());
    assert_eq!(length, puzzle.search_distance(&board, control).unwrap());
}

#[test]
fn released_tables_are_still_found_by_name() {
    let names = [
        "shift-2x3.ptab",
        "topspin-7.ptab",
        "topspin-5.ptab",
        "slide-2x3.ptab",
        "slide-2x3-multi-8b9d2dbcca3b5a75.ptab",
        "pancake-8.ptab",
        "five-step-9623f3fcdacef12c.ptab",
        "Six-multi-8894d4e6e398651d.ptab",
        "burnt-5-step-a3def5f03142cd21.ptab",
        "twisted-multi-f28989dfb8f60af2.ptab",
        "lrx-18-step-685d97318886dc34.ptab",
        "lrx-70-step-610cc6fd5a815d35.ptab",
        "v1-stickers-step-0f8ea28d209e374c.ptab",
    ];
    for ((_, definition), name) in tables().into_iter().zip(names) {
        assert_eq!(Table::file_name(&definition.build().unwrap()), name);
    }
    let puzzle = Definition::from_file(source("data/shuffles.toml")).unwrap().build().unwrap();
    assert_eq!(Table::file_name(&puzzle), "shuffles-step-3f8b23532ecca215.ptab");
}

/// Whether `now` says all that `then` did.
fn covers(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (_, Value::String(wording)) if wording == "…" => !now.is_null(),
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(key, then)| now.get(key).is_some_and(|now| covers(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            (now.len() == then.len() || now.len() > then.len() && now[0].is_object())
                && now.iter().zip(then).all(|(now, then)| covers(now, then))
        }
        _ => now == then,
    }
}

#[test]
fn released_commands_and_routes_answer_as_they_did() {
    let (sandbox, server) = (Sandbox::new(), Server::start());
    for name in ["boards.txt", "class.csv", "gears.tws", "rings.toml", "shuffles.toml"] {
        sandbox.write(name, std::fs::read(source("data").join(name)).unwrap());
    }
    let transcript = std::fs::read_to_string(source("tests/fixtures/transcript.txt")).unwrap();
    let lines: Vec<&str> = transcript.lines().filter(|line| !line.starts_with('#')).collect();
    for exchange in lines.chunk_by(|_, next| !next.starts_with(['$', '>'])) {
        let ((asked, code), then) = (exchange[0].rsplit_once(" => ").unwrap(), &exchange[1..]);
        let (status, now) = match asked.split_at(2) {
            ("$ ", command) => {
                let run = sandbox.run(command);
                (run.code.unwrap(), run.out)
            }
            (_, request) => {
                let (route, body) = request.split_at(request.find(" {").unwrap_or(request.len()));
                let (status, answer) = server.ask(route, body);
                (i32::from(status), answer.to_string())
            }
        };
        let agrees = |(now, then): (&str, &&str)| match then.starts_with(['{', '[']) && now != *then
        {
            true => covers(&now.parse().unwrap(), &then.parse().unwrap()),
            false => now == *then,
        };
        let is_same = now.lines().count() == then.len() && now.lines().zip(then).all(agrees);
        assert!(
            status.to_string() == code && (is_same || then == ["…"]),
            "{asked}: {status} {now}"
        );
    }
}
