//! Figures that others have computed, each with its source.

use permtable::Metric::{self, Multi, Step};
use permtable::{Builder, Definition, Table};

use crate::support::Sandbox;

/// The boards at depth 0, 1, 2 and so on.
type Growth = (&'static str, Metric, &'static str);

const SMALL: &[Growth] = &[
    // Computed with twsearch and with CayleyPy, which agree
    (
        "shift-2x5",
        Step,
        "1 9 58 328 1649 7601 32339 125968 425978 1096249 1485270 439370 13775 205",
    ),
    // OEIS A090034
    ("slide-2x3", Step, "1 2 3 5 6 7 10 12 12 16 23 25 28 39 44 40 29 21 18 12 6 1"),
    // OEIS A089474
    (
        "eight",
        Step,
        "1 4 8 8 16 32 60 72 136 200 376 512 964 1296 2368 3084 5482 6736 11132 12208 18612 \
     18444 24968 19632 22289 13600 11842 4340 2398 472 148",
    ),
    // OEIS A089473
    (
        "slide-3x3",
        Step,
        "1 2 4 8 16 20 39 62 116 152 286 396 748 1024 1893 2512 4485 5638 9529 10878 16993 \
     17110 23952 20224 24047 15578 14560 6274 3910 760 221 2",
    ),
    // Lightln2/SlidingTilesSolver
    (
        "slide-3x3",
        Multi,
        "1 4 8 16 32 64 127 244 454 856 1576 2854 5117 8588 13466 19739 26558 31485 30985 \
     23494 11751 3390 589 41 1",
    ),
    // CayleyPy growth data
    ("pancake-9", Step, "1 8 56 391 2278 10666 38015 93585 132697 79379 5804"),
    // CayleyPy growth data
    (
        "lrx-9",
        Step,
        "1 3 6 12 24 46 85 156 283 492 845 1415 2258 3476 5188 7448 10303 13816 17827 22311 \
     26810 31091 34664 36935 37516 35651 31354 23197 13382 4680 1212 268 88 25 8 3 1",
    ),
    // CayleyPy growth data
    (
        "topspin-9",
        Step,
        "1 3 6 12 24 46 88 168 322 613 1137 2095 3745 6385 10697 17134 24461 30412 32269 \
     27633 17101 5884 1112 92",
    ),
];

const LARGE: &[Growth] = &[
    // Computed with twsearch
    (
        "shift-2x6",
        Step,
        "1 10 71 450 2541 13190 65002 300576 1310714 5316642 19686198 62150058 141811586 \
     165278718 76601665 6441156 23022",
    ),
    // Lightln2/SlidingTilesSolver
    (
        "slide-3x4",
        Step,
        "1 2 4 9 20 37 63 122 232 431 781 1392 2494 4442 7854 13899 24215 41802 71167 119888 \
     198363 323206 515778 811000 1248011 1885279 2782396 4009722 5621354 7647872 10065800 \
     12760413 15570786 18171606 20299876 21587248 21841159 20906905 18899357 16058335 \
     12772603 9515217 6583181 4242753 2503873 1350268 643245 270303 92311 27116 5390 1115 \
     86 18",
    ),
    // CayleyPy growth data
    (
        "pancake-13",
        Step,
        "1 12 132 1451 14556 130096 1030505 7046318 40309555 184992275 639783475 1525125357 \
     2183056566 1458653648 186874852 2001",
    ),
];

fn check(&(name, metric, depths): &Growth) -> Table {
    let puzzle = Definition::named(name).unwrap().metric(metric).build().unwrap();
    let table = Builder::new(&puzzle).build().unwrap();
    let depths: Vec<u64> = depths.split(' ').map(|boards| boards.parse().unwrap()).collect();
    assert_eq!(table.depths(), depths, "{name}");
    table
}

#[test]
fn small_puzzles_have_their_published_depths_and_pass_the_proof() {
    for growth in SMALL {
        check(growth).verify(Default::default()).unwrap();
    }
}

#[test]
#[ignore = "needs 9 GB of memory"]
fn large_puzzles_have_their_published_depths() {
    for growth in LARGE {
        check(growth);
    }
}

#[test]
fn known_boards_have_their_known_lengths() {
    let colours = "shift-2x6 --goal ROYGBVROYGBV";
    let known = [
        // A public solver of this puzzle
        ("shift-2x5", "6843971250", Some(6)),
        // The UMD CS 2511 benchmark
        ("eight", "283164705", Some(5)),
        ("eight", "304165827", Some(13)),
        ("eight", "420836751", Some(20)),
        ("eight", "527804361", Some(30)),
        // OEIS A089473
        ("slide-3x3", "647850321", Some(31)),
        ("slide-3x3", "867254301", Some(31)),
        // Of the parity that `eight` solves
        ("slide-3x3", "103245678", None),
        // LeetCode problem 773
        ("slide-2x3", "123540", None),
        // The hardest board of its size
        ("slide-2x4", "07214365", Some(36)),
        // The tests of a six-colour edition of the puzzle
        (colours, "RYGBVROOYGBV", Some(2)),
        (colours, "OOYGBVRYGBVR", Some(2)),
        (colours, "VROYGROYGBVB", Some(3)),
        (colours, "VYGYVRROBGBO", Some(5)),
    ];
    let sandbox = Sandbox::new();
    sandbox.run(&format!("gen {colours}")).exits(0);
    for (puzzle, board, length) in known {
        let run = sandbox.run(&format!("lookup -p {puzzle} {board} --format json"));
        assert_eq!(run.exits(i32::from(length.is_none())).json()["length"].as_u64(), length);
    }
    let info = sandbox.run(&format!("lookup info -p {colours} --format json")).json();
    assert_eq!(info["reachable"], 7_484_400);
    assert!(info["bytes"].as_u64().unwrap() < 7_484_400 / 2 + 8192);
}

#[test]
fn tables_are_as_small_as_promised() {
    let bytes = |name| crate::support::table(name).as_bytes().len();
    assert!(bytes("shift-2x5") <= 1_830_000);
    assert!(bytes("eight") <= 181_440 / 4 + 1024);
}
