//! Puzzles past the complete table: pattern tables, their proof, and the search.

use permtable::{Board, Control, Definition, Oracle, Outcome, PatternBuilder, Puzzle, Shelf};

use crate::support::{Sandbox, source};

const KORFS_GOAL: &str = "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15";

/// The rows of a file in `tests/fixtures/known`, which names its source.
pub fn known_rows(file: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(source("tests/fixtures/known").join(file)).unwrap();
    text.lines().skip(2).map(|line| line.split('\t').map(String::from).collect()).collect()
}

/// Such a file's boards, and the lengths in its last column.
pub fn known(puzzle: &Puzzle, file: &str) -> Vec<(Board, usize)> {
    let read = |row: &Vec<String>| {
        (puzzle.parse_board(&row[0]).unwrap(), row[row.len() - 1].parse().unwrap())
    };
    known_rows(file).iter().map(read).collect()
}

fn assert_lengths(oracle: &Oracle, known: &[(Board, usize)]) {
    let (puzzle, mut solutions) = (oracle.puzzle(), Default::default());
    oracle
        .solve_many(known.iter().map(|(board, _)| board), &mut solutions, Control::default())
        .unwrap();
    for ((board, length), moves) in known.iter().zip(solutions.iter()) {
        let boards = puzzle.boards_along(board, moves.unwrap()).unwrap();
        assert_eq!((boards.len() - 1, boards.last()), (*length, Some(&puzzle.goal())));
    }
}

#[test]
fn korfs_hundred_have_their_lengths() {
    let puzzle = Definition::named("slide-4x4").unwrap().goal(KORFS_GOAL).unwrap().build().unwrap();
    let boards = known(&puzzle, "korf-100.tsv");
    assert_eq!(boards.iter().map(|(_, length)| length).sum::<usize>(), 5305);
    assert_lengths(&PatternBuilder::within(&puzzle, 60_000_000).build().unwrap().into(), &boards);
    assert_lengths(&Oracle::new(&puzzle, Shelf::default()), &boards[10..14]);
}

#[test]
fn loopover_boards_have_their_lengths() {
    let puzzle = Puzzle::named("shift-4x4").unwrap();
    assert_lengths(
        &PatternBuilder::within(&puzzle, 20_000_000).build().unwrap().into(),
        &known(&puzzle, "loopover-4x4.tsv")[..40],
    );
}

#[test]
fn pancakes_have_their_lengths_with_no_tables() {
    for row in known_rows("pancakes.tsv") {
        let puzzle = Puzzle::named(&row[0]).unwrap();
        let stack = (puzzle.parse_board(&row[1]).unwrap(), row[2].parse().unwrap());
        assert_lengths(&Oracle::new(&puzzle, Shelf::default()), &[stack]);
    }
}

fn assert_cube_lengths(file: &str, count: usize, bytes: u64) {
    let cube = Puzzle::named("cube-3x3x3").unwrap();
    let scrambled = |row: &Vec<String>| {
        (cube.scramble(&row[0], Default::default()).unwrap().end, row[1].parse().unwrap())
    };
    let cubes = Vec::from_iter(known_rows(file).iter().take(count).map(scrambled));
    let patterns = PatternBuilder::within(&cube, bytes).build().unwrap();
    assert!(patterns.to_string().contains("reduced by 16 symmetries"));
    assert_lengths(&patterns.into(), &cubes);
}

#[test]
fn cubes_have_their_lengths_on_a_reduced_table() {
    assert_cube_lengths("cube-3x3x3.tsv", 4, 64_000_000);
}

#[test]
#[ignore = "takes some minutes"]
fn deep_cubes_have_their_lengths() {
    assert_cube_lengths("cube-deep.tsv", 21, 2_600_000_000);
}

#[test]
#[ignore = "takes some minutes"]
fn the_cubes_domino_reduction_has_its_published_depths() {
    // Kociemba's distribution of his first phase, on the pages of Cube Explorer.
    let depths = [
        1, 4, 50, 592, 7156, 87236, 1043817, 12070278, 124946368, 821605960, 1199128738, 58202444,
        476,
    ];
    let puzzle = Definition::named("cube-3x3x3").unwrap().goal("dr").unwrap().build().unwrap();
    assert_eq!(permtable::Table::build(&puzzle).unwrap().depths(), depths);
}

#[test]
fn a_search_goes_on_from_a_bound_and_says_that_it_was_assumed() {
    let sandbox = Sandbox::new();
    let solve =
        |options: &str| sandbox.run(&format!("lookup -p cube-3x3x3 --scramble RUFDLB {options}"));
    solve("--max-depth 4").exits(2).shows("at least 5");
    solve("--min-depth 5").prints(&solve("--threads 1").out).notes("assum");
    assert_eq!(solve("--min-depth 5 --format json").json()["assumed"], 5);
}

#[test]
#[ignore = "takes some minutes"]
fn hard_boards_have_their_lengths() {
    let goal = format!("{:?}", Vec::from_iter(0..25));
    let puzzle = Definition::named("slide-5x5").unwrap().goal(&goal).unwrap().build().unwrap();
    assert_lengths(
        &PatternBuilder::within(&puzzle, 512_000_000).build().unwrap().into(),
        &known(&puzzle, "korf-felner.tsv"),
    );
}

#[test]
fn the_solution_is_the_same_with_any_tables_and_threads() {
    let sandbox = Sandbox::new();
    let solve = |options: &str| {
        sandbox.run(&format!("lookup -p slide-4x4 2,5,13,12,1,0,3,15,9,7,14,6,10,11,8,4 {options}"))
    };
    let on_the_spot = solve("--threads 1");
    on_the_spot.exits(0).notes("`gen slide-4x4` would make this faster");
    sandbox.run("gen slide-4x4 --size 300k").shows("patterns of").notes("too large");
    sandbox.run("gen slide-4x4 --size 300k").shows("up to date");
    sandbox.run("gen slide-4x4 --pattern 1,2,5,6,9 --pattern 3,4,7,8,12 --pattern 10,11,13,14,15 -o named.ptab").shows("5 + 5 + 5");
    for options in ["--threads 1", "--threads 7", "--table named.ptab"] {
        assert!(solve(options).prints(&on_the_spot.out).err.is_empty());
    }
    sandbox
        .run("lookup puzzles")
        .shows("slide-4x4.patterns.ptab")
        .shows("3 patterns of 5 + 5 + 5 tiles");
    sandbox
        .run("lookup info --table named.ptab")
        .shows("pattern    1 2 5 6 9")
        .shows("10,461,394,944,000");
    sandbox.run("gen slide-4x4 --pattern 1,2 --pattern 2,3").fails("no tile may be in two");
    sandbox.run("gen slide-4x4 --pattern 1,16").fails("`16` is not a tile");
}

#[test]
fn every_command_serves_a_large_puzzle_or_says_what_it_needs() {
    let sandbox = Sandbox::new();
    let cube =
        |command: &str| sandbox.feed(&format!("lookup {command} -p cube-3x3x3"), "hint\nU'\nD'\n");
    cube("--scramble UD --all").prints("[U', D']\n[D', U']\n");
    cube("--scramble UD --count").prints("2\n");
    cube("--scramble UD --steps --verify").shows("move 2: D'").notes("verified");
    cube("check --scramble UD D' U U2").exits(1).shows("1 more than the optimum of 2");
    cube("play --scramble UD").shows("The goal is 2 moves away").shows("That is optimal");
    assert_eq!(cube("scramble --count 3 --distinct").exits(0).out.lines().count(), 3);
    cube("list --depth 2").fails("needs the complete table");
    cube("scramble --depth 2").fails("needs the complete table");
    cube("verify").fails("`gen cube-3x3x3`");
    sandbox
        .run("lookup -p slide-4x4 1,2,3,4,5,6,7,8,9,10,11,12,13,15,14,0")
        .exits(1)
        .shows("parity");
    assert!(sandbox.files().is_empty());
}

#[test]
fn a_bounded_search_gives_a_true_lower_bound_and_a_batch_goes_on() {
    let sandbox = Sandbox::new();
    // Korf's first board, which needs 57 moves.
    let (hard, easy) =
        ("14,13,15,7,11,12,9,5,6,0,2,1,4,8,10,3", "1,0,2,3,4,5,6,7,8,9,10,11,12,13,14,15");
    let options = format!("-p slide-4x4 --goal {KORFS_GOAL}");
    let gave_up = sandbox.run(&format!("lookup {hard} {options} --max-depth 46 --format json"));
    assert_eq!(
        (&gave_up.exits(2).json()["status"], &gave_up.json()["at_least"]),
        (&"gave up".into(), &47.into())
    );
    let batch = sandbox
        .feed(&format!("lookup batch - {options} --max-time 0"), format!("{hard}\n{easy}\n"));
    assert_eq!(batch.fails("1 gave up").column(1), ["gave up", "1"]);
    sandbox.run("lookup 1634052789 --max-depth 1").exits(2).shows("at least 2 moves");
}

#[test]
fn an_impossible_board_of_repeated_tiles_is_unsolvable_with_no_complete_table() {
    let sandbox = Sandbox::new();
    // Each move does the same to all three wheels, so their columns stay whole.
    let cycles = |cells: usize| -> String {
        let wheel = |first: usize| {
            format!(
                "({})",
                Vec::from_iter((1..=cells).map(|cell| (first + cell).to_string())).join(" ")
            )
        };
        [0, 20, 40].map(wheel).concat()
    };
    let (halves, pairs) = ("aaaaaaaaaabbbbbbbbbb", "aaaaabbbbbaaaaabbbbb");
    let odd_ones = "aaaaabbbbbbbbbbaaaaa";
    let even_ones = "bbbbbaaaaaaaaaabbbbb";
    sandbox.write(
        "p.toml",
        format!(
            "name = 'p'\nlayout = '3x20'\ngoal = '{halves}/{pairs}/{odd_ones}'\ninverses = true\n[moves]\nT = '{}'\nS = '{}'\n",
            cycles(20),
            cycles(2)
        ),
    );
    // Any two wheels of this board could be solved.
    sandbox
        .run(&format!("lookup -p p.toml {halves}/{pairs}/{even_ones}"))
        .exits(1)
        .shows("unsolvable");
    sandbox
        .run(&format!("lookup -p p.toml baaaaaaaaaabbbbbbbbb/{pairs}/{odd_ones}"))
        .exits(1)
        .shows("unsolvable");
    sandbox.run("lookup -p p.toml --scramble TT").prints("[T', T']\n");
}

#[test]
fn counting_does_not_list() {
    // The reduced words of the longest permutation of 8, OEIS A005118.
    let swaps = (0..7).map(|at| {
        (
            format!("s{at}"),
            Vec::from_iter((0..8).map(|cell| {
                if cell == at {
                    at + 1
                } else if cell == at + 1 {
                    at
                } else {
                    cell
                }
            })),
        )
    });
    let puzzle = Definition::from_permutations("swaps", swaps).unwrap().build().unwrap();
    let counted = Oracle::new(&puzzle, Shelf::default())
        .count(&puzzle.parse_board("76543210").unwrap(), Control::default());
    assert_eq!(counted.unwrap().solved().unwrap().1, 48_608_795_688_960);
}

/// One small file of each encoding, with one pattern on one page.
fn small_patterns() -> Vec<(Puzzle, Vec<u8>, usize)> {
    let one_way = Definition::from_permutations(
        "one-way",
        [("turn", [1, 2, 3, 4, 0]), ("swap", [1, 0, 2, 3, 4])],
    )
    .unwrap();
    let puzzles = [
        (Puzzle::named("slide-2x3").unwrap(), 1),
        (Puzzle::named("shift-2x3").unwrap(), 2),
        (one_way.build().unwrap(), 8),
    ];
    let with_bytes = |(puzzle, bits): (Puzzle, usize)| {
        let bytes = PatternBuilder::named(&puzzle, &["1 2 3"])
            .unwrap()
            .build()
            .unwrap()
            .as_bytes()
            .to_vec();
        (puzzle, bytes, bits)
    };
    puzzles.into_iter().map(with_bytes).collect()
}

#[test]
fn the_proof_passes_no_entry_that_could_lengthen_a_solution() {
    let sandbox = Sandbox::new();
    for (puzzle, sound, bits) in small_patterns() {
        let (header, distances) =
            (sound.len() - 1024 * bits - 4, crate::properties::distances(&puzzle));
        let mut too_high = 0;
        for first_bit in (0..60).map(|entry| 8 * header + entry * bits) {
            let mut bytes = sound.clone();
            let (byte, shift, mask) =
                (&mut bytes[first_bit / 8], first_bit % 8, u8::MAX >> (8 - bits));
            *byte = *byte & !(mask << shift) | ((*byte >> shift).wrapping_add(1) & mask) << shift;
            sandbox.write("damaged.ptab", &bytes);
            let damaged = Oracle::open(sandbox.path("damaged.ptab")).unwrap();
            assert!(
                damaged.verify(Control::default()).is_err()
                    && distances
                        .iter()
                        // Tiles outside the pattern may be put right with no look at the table.
                        .filter(|&(_, &length)| length > 2)
                        .take(5)
                        .all(|(board, _)| damaged.solve(board, Control::default()).is_err())
            );

            crate::properties::reseal(&mut bytes);
            sandbox.write("t.ptab", &bytes);
            let oracle = Oracle::open(sandbox.path("t.ptab")).unwrap();
            match oracle.verify(Control::default()) {
                Ok(()) => assert!(distances.iter().all(|(board, &length)| {
                    oracle.solve(board, Control::default()).unwrap().map(|moves| moves.len())
                        == Outcome::Solved(length)
                })),
                Err(fault) if fault.to_string().contains("overestimates") && too_high == 0 => {
                    sandbox.run("lookup verify --table t.ptab").exits(1).shows("overestimates");
                    too_high += 1;
                }
                Err(_) => {}
            }
        }
        assert_eq!(too_high, 1, "{}", puzzle.name());
        sandbox.write("t.ptab", &sound);
        sandbox.run("lookup verify --table t.ptab").exits(0).shows("never overestimate");
    }
}

#[test]
fn no_changed_header_under_a_right_checksum_panics_or_lengthens_a_solution() {
    let random = &mut fastrand::Rng::with_seed(5);
    for (puzzle, sound, bits) in small_patterns() {
        let (mut opened, mut proved) = (0, 0);
        for _ in 0..600 {
            let mut bytes = sound.clone();
            bytes[random.usize(16..sound.len() - 1024 * bits - 8)] ^= 1 << random.u8(..8);
            crate::properties::reseal(&mut bytes);
            let (has_opened, is_proved) = crate::properties::pattern_reader(bytes);
            opened += usize::from(has_opened);
            proved += usize::from(is_proved);
        }
        assert!(opened > 30 && proved > 25 && proved < opened, "{puzzle}: {opened} {proved}");
    }
}
