//! The families, goals and metrics.

use std::collections::HashSet;

use permtable::{Definition, Metric, Table};

use crate::properties::{assert_optimal, distances};
use crate::support::{Sandbox, table};

#[test]
fn every_family_is_right_from_its_tiniest_size_in_both_metrics() {
    let grids = (1..=6).flat_map(|rows| (1..=6 / rows).map(move |columns| (rows, columns)));
    let grids = grids.flat_map(|(r, c)| ["shift", "slide"].map(|name| format!("{name}-{r}x{c}")));
    let rows = [("pancake", 1), ("lrx", 2), ("topspin", 4)];
    let rows = rows.map(|(name, fewest)| (fewest..=7).map(move |tiles| format!("{name}-{tiles}")));
    for name in grids.chain(rows.into_iter().flatten()) {
        for metric in [Metric::Step, Metric::Multi] {
            let puzzle = Definition::named(&name).unwrap().metric(metric).build().unwrap();
            let table = Table::build(&puzzle).unwrap();
            assert_eq!(table.reachable(), distances(&puzzle).len() as u64, "{name}");
            assert_optimal(&table);
            table.verify(Default::default()).unwrap();
        }
    }
}

#[test]
fn the_moves_do_what_their_names_say() {
    let sandbox = Sandbox::new();
    for (attempt, end) in [
        ("shift-3x3 012345678 1", "201345678"),
        ("shift-3x3 012345678 -3", "012345786"),
        ("shift-3x3 012345678 4", "612045378"),
        ("shift-3x3 012345678 -6", "015348672"),
        ("shift-2x5 --metric multi 0123456789 1x2", "3401256789"),
        ("slide-2x3 123450 5", "123405"),
        ("slide-2x3 123450 --notation blank LU", "103425"),
        ("slide-2x3 123450 --notation tile R D", "103425"),
        ("slide-2x3 --metric multi 123450 4", "123045"),
        ("pancake-5 12345 3", "32145"),
        ("pancake-10 1,2,3,4,5,6,7,8,9,10 10", "10 9 8 7 6 5 4 3 2 1"),
        ("lrx-4 1234 L X", "3241"),
        ("topspin-6 123456 R F", "321645"),
    ] {
        sandbox.run(&format!("lookup apply -p {attempt}")).prints(&format!("{end}\n"));
    }
}

#[test]
fn many_levels_and_many_moves_do_not_overflow() {
    // Cycles of 4, 5 and 7 cells come back after 140 moves, the most that 16 cells allow.
    let deep = "name = 'deep'\nlayout = 16\ngoal = 'ABBBCDDDDEFFFFFF'\n[moves]\n\
                turn = '(1 2 3 4)(5 6 7 8 9)(10 11 12 13 14 15 16)'";
    let one_way = Table::build(&Definition::from_toml(deep).unwrap().build().unwrap()).unwrap();
    assert_eq!(one_way.depths(), [1; 140]);

    let pairs = (1..=7).flat_map(|a| (1..a).map(move |b| format!("s{a}{b} = '({a} {b})'\n")));
    let swaps =
        format!("name='swaps'\nlayout=7\ngoal='1234567'\n[moves]\n{}", String::from_iter(pairs));
    let wide = Table::build(&Definition::from_toml(&swaps).unwrap().build().unwrap()).unwrap();
    // The Stirling numbers of the first kind, OEIS A094638.
    assert_eq!(wide.depths(), [1, 21, 175, 735, 1624, 1764, 720]);

    for table in [one_way, wide] {
        assert_optimal(&table);
        table.verify(Default::default()).unwrap();
    }
}

#[test]
fn a_board_out_of_reach_is_an_answer_with_a_reason() {
    let sandbox = Sandbox::new();
    sandbox.run("lookup -p slide-3x3 103245678").exits(1).shows("another goal would change");
    sandbox
        .run("lookup -p slide-4x4 1,2,3,4,5,6,7,8,9,10,11,12,13,15,14,0")
        .exits(1)
        .shows("parity");
    assert!(sandbox.files().is_empty(), "no table is needed for these");
    sandbox.run("lookup -p topspin-5 21435 --verify").exits(1).shows("unsolvable");
    assert_eq!(table("shift-3x3").reachable(), 362_880 / 2);
}

#[test]
fn goals_metrics_and_edits_each_get_a_table_of_their_own() {
    let sandbox = Sandbox::new();
    for variant in ["", " --metric multi", " --goal 7654/3210", " --goal AAAA/BBBB"] {
        sandbox.run(&format!("gen shift-2x4{variant}")).shows("written to");
    }
    assert_eq!(HashSet::<String>::from_iter(sandbox.files()).len(), 4);

    let file = |cycle| format!("name = 'p'\nlayout = 3\ngoal = '123'\n[moves]\nA = '{cycle}'");
    sandbox.write("p.toml", file("(1 2 3)"));
    sandbox.run("lookup -p p.toml 231").prints("[A]\n");
    sandbox.write("p.toml", file("(3 2 1)"));
    sandbox.run("lookup -p p.toml 231").prints("[A, A]\n");
}

#[test]
fn what_cannot_be_built_is_refused_with_the_figures() {
    let sandbox = Sandbox::new();
    sandbox
        .run("gen slide-4x4 -o t.ptab")
        .fails("TB of memory")
        .notes("TB on disk")
        .notes("--patterns");
    sandbox.run("gen pancake-64 --memory 1G").fails("over 18,446,744,073,709,551,615 entries");
    sandbox.run("gen pancake-16 -o t.ptab").fails("20,922,789,888,000 entries");
    sandbox.run("gen shift-2x5 --memory 1M").fails("raise --memory");
    sandbox.run("gen pancake-65").fails("64");
    sandbox.run("gen eight rubik").fails("shift-RxC, slide-RxC, eight, pancake-N");
    sandbox.run("gen eight --goal 123456789").fails("blank");
    sandbox.run("lookup list --depth 3 -p shift-2x6").fails("`gen shift-2x6`");
    assert!(sandbox.files().is_empty());
}

#[test]
fn the_bytes_do_not_depend_on_the_cpu_or_the_threads() {
    let sandbox = Sandbox::new();
    for puzzle in
        ["shift-2x5", "eight", "topspin-9", "shift-2x4 --goal AABB/CCDD", "skewb", "burnt-6"]
    {
        let results = [("portable", 1), ("", 1), ("", 5)].map(|(simd, threads)| {
            let run = |line: String| {
                crate::support::Run::of(sandbox.command(&line).env("PERMTABLE_SIMD", simd))
            };
            run(format!("gen {puzzle} -o t.ptab --threads {threads}")).exits(0);
            sandbox.write(
                "boards",
                run("lookup scramble --table t.ptab --count 5000 --seed 1".into()).out,
            );
            let solved = run(format!("lookup batch boards --table t.ptab --threads {threads}"));
            assert_eq!(solved.exits(0).out.lines().count(), 5000);
            (sandbox.read("t.ptab"), solved.out)
        });
        assert!(results.iter().all(|result| *result == results[0]), "{puzzle}");
    }
}

#[test]
fn the_plain_search_gives_the_same_file() {
    let sandbox = Sandbox::new();
    sandbox.run("gen eight -o block.ptab").exits(0);
    sandbox.run("gen eight --search plain -o plain.ptab").exits(0);
    assert!(sandbox.read("block.ptab") == sandbox.read("plain.ptab"));
}

#[test]
fn a_board_of_another_puzzle_is_refused_or_answered_rightly() {
    let eight = crate::support::table("eight");
    let named = |name| permtable::Puzzle::named(name).unwrap();
    let usual = named("slide-3x3").parse_board("283164705").unwrap();
    assert_eq!(eight.distance(&usual).unwrap(), Some(5));
    assert!(eight.solve(&named("shift-2x5").goal()).is_err());
    assert!(eight.solve(&named("pancake-9").goal()).is_err());
}
