//! Files of each kind that a release has written or read. Never change or remove one: add more.

use permtable::{Definition, Metric, Table};

use crate::properties::assert_optimal;
use crate::support::source;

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
    ]
}

#[test]
fn released_tables_open_whole_and_are_still_those_of_their_puzzles() {
    for (name, definition) in tables() {
        let table = Table::open(source(&format!("tests/fixtures/table/{name}.ptab"))).unwrap();
        assert_eq!(*table.puzzle(), definition.build().unwrap(), "{name}");
        table.verify(&|_| {}).unwrap();
        assert_optimal(&table);
    }
}

#[test]
fn released_tables_are_still_found_by_name() {
    let puzzle = Definition::from_file(source("data/shuffles.toml")).unwrap().build().unwrap();
    assert_eq!(Table::file_name(&puzzle), "shuffles-step-3f8b23532ecca215.ptab");
}
