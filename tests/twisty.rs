//! Puzzles with twists or many cells, other tools' files, and scrambles.

use permtable::{Definition, Metric, Notation, Puzzle, Table, Unsolvable};

use crate::support::{Run, Sandbox, source};

#[test]
fn twisty_puzzles_have_their_published_depths_and_waste_no_entries() {
    let named = |name| Definition::named(name).unwrap();
    for (definition, depths) in [
        // OEIS A079761
        (named("cube-2x2x2"), "1 9 54 321 1847 9992 50136 227536 870072 1887748 623800 2644"),
        // twsearch and CayleyPy
        (
            named("cube-2x2x2").metric(Metric::Step),
            "1 6 27 120 534 2256 8969 33058 114149 360508 930588 1350852 782536 90280 276",
        ),
        // OEIS A079745
        (named("skewb"), "1 8 48 288 1728 10248 59304 315198 1225483 1455856 81028 90"),
        // A plain search; the total is in OEIS A309109
        (
            named("pyraminx").moves("U,L,R,B").unwrap(),
            "1 8 48 288 1728 9896 51808 220111 480467 166276 2457 32",
        ),
        // CayleyPy
        (named("burnt-5"), "1 5 20 80 280 680 1214 1127 389 40 4"),
    ] {
        let table = Table::build(&definition.build().unwrap()).unwrap();
        assert_eq!(table.depths().iter().map(u64::to_string).collect::<Vec<_>>().join(" "), depths);
        assert_eq!(table.puzzle().solvable_boards(), Some(table.reachable().to_string()));
        assert!(table.as_bytes().len() as u64 <= table.reachable() / 2 + 4096);
        table.verify(Default::default()).unwrap();
    }
}

#[test]
fn boards_are_counted_with_no_table() {
    let count = |name, moves: &str| {
        let definition = Definition::named(name).unwrap();
        if moves.is_empty() { definition } else { definition.moves(moves).unwrap() }
            .build()
            .unwrap()
            .solvable_boards()
            .unwrap()
    };
    // Jaap Scherphuis's puzzle pages, and OEIS A309110
    assert_eq!(count("cube-3x3x3", "U,R"), "73483200");
    assert_eq!(count("cube-3x3x3", "U2,D2,L2,R2,F2,B2"), "663552");
    assert_eq!(count("cube-3x3x3", "U,D,L2,R2,F2,B2"), "19508428800");
    assert_eq!(count("pyraminx", ""), "75582720");
    // 25! / 2
    assert_eq!(count("slide-5x5", ""), "7755605021665492992000000");
    let info = Sandbox::new().run("lookup info -p cube-3x3x3 --format json").json();
    assert_eq!(
        (info["boards"].as_str(), info["depths"].is_null()),
        (Some("43252003274489856000"), true)
    );
}

#[test]
fn a_small_group_has_a_small_table() {
    // The Mathieu group M12, and two colours on twenty cells: C(20, 10).
    let m12 = [
        ("a", vec![1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0, 11]),
        ("b", vec![0, 1, 6, 9, 5, 3, 10, 2, 8, 4, 7, 11]),
        ("c", vec![11, 10, 5, 7, 8, 2, 9, 3, 4, 6, 1, 0]),
    ];
    let ring = [("turn", Vec::from_iter((1..16).chain([0])))];
    let colours = Definition::named("lrx-20").unwrap().goal("AAAAAAAAAABBBBBBBBBB").unwrap();
    let defined = |moves: &[(&str, Vec<usize>)]| {
        Definition::from_permutations("group", moves.to_vec()).unwrap()
    };
    for (definition, boards) in [(defined(&m12), 95_040), (defined(&ring), 16), (colours, 184_756)]
    {
        let table = Table::build(&definition.build().unwrap()).unwrap();
        assert!(
            table.reachable() == boards && table.as_bytes().len() as u64 <= boards / 4 + 2048,
            "{table:?}"
        );
        table.verify(Default::default()).unwrap();
    }
}

#[test]
fn an_impossible_board_gets_its_reason_at_once() {
    let cube = Puzzle::named("cube-3x3x3").unwrap();
    let solved: Vec<String> =
        cube.format_board(&cube.goal()).split(' ').map(String::from).collect();
    let reason = |change: fn(&mut [String])| {
        let mut words = solved.clone();
        change(&mut words);
        cube.obstacle(&cube.parse_board(&words.join(" ")).unwrap())
    };
    assert_eq!(reason(|words| words[0] += "+1"), Some(Unsolvable::Twisted));
    assert_eq!(reason(|words| words[19] += "+1"), Some(Unsolvable::Twisted));
    assert_eq!(reason(|words| words.swap(18, 19)), Some(Unsolvable::Parity));
    let two_faces = Definition::named("cube-3x3x3").unwrap().moves("U,R").unwrap().build().unwrap();
    let outside =
        |moves| two_faces.obstacle(&two_faces.scramble(moves, Notation::Name).unwrap().end);
    assert_eq!((outside("F"), outside("F F' [R, U]")), (Some(Unsolvable::Stranded), None));
}

#[test]
fn known_sequences_have_their_known_orders() {
    let cube = Puzzle::named("cube-3x3x3").unwrap();
    let end = |moves: &str| cube.scramble(moves, Notation::Name).unwrap().end;
    // The orders are from David Singmaster's notes on the cube.
    for (moves, order) in
        [("R U", 105), ("R U'", 63), ("[R, U]", 6), ("R U2 D' B D'", 1260), ("[F: R2]", 2)]
    {
        assert_eq!(
            (1..).find(|times| end(&format!("({moves}){times}")) == cube.goal()),
            Some(order),
            "{moves}"
        );
    }
    let superflip = end("U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2");
    assert!(
        cube.tiles(&superflip).eq(cube.tiles(&cube.goal()))
            && cube.twists(&superflip).sum::<usize>() == 12
    );
}

#[test]
fn a_scramble_is_solved_checked_and_dealt_in_its_own_notation() {
    let sandbox = Sandbox::new();
    let with = |line: &str, last: &[&str]| Run::of(sandbox.command(line).args(last));
    for (puzzle, scramble) in [
        ("cube-2x2x2", "R' U2 F R' F2 U R2 F' U' R F2"),
        ("skewb", "R U' B L' U R' B' L U'"),
        ("burnt-6", "3 6 2 5"),
    ] {
        let solution = with(&format!("lookup -p {puzzle} --scramble"), &[scramble]).out;
        with(&format!("lookup check -p {puzzle} --scramble"), &[scramble, solution.trim()])
            .exits(0);
        let board = with(&format!("lookup apply -p {puzzle} --scramble"), &[scramble]).out;
        sandbox.feed(&format!("lookup -p {puzzle} -"), board).prints(&solution);

        let [boards, moves] = ["", " --as-moves"].map(|form| {
            sandbox.run(&format!("lookup scramble -p {puzzle} --count 20 --seed 1{form}")).out
        });
        let solved = sandbox.feed(&format!("lookup batch - -p {puzzle}"), boards);
        sandbox
            .feed(&format!("lookup batch - --scrambles -p {puzzle}"), moves)
            .prints(&solved.exits(0).out);
    }
    with("lookup -p cube-2x2x2 --scramble", &["[R, U]"])
        .prints("[U, R, U', R']\n")
        .notes("commutator");
    with("lookup -p cube-2x2x2 --moves U,R2 --scramble", &["R R U"]).prints("[U', R2]\n");
    with("lookup check -p cube-2x2x2 --moves U,R2 --scramble", &["R2", "R R"])
        .exits(1)
        .shows("not among the moves");
}

#[test]
fn a_partial_goal_takes_a_real_board() {
    let run =
        Sandbox::new().run("lookup -p shift-4x4 --goal ABC?/EFG?/????/???? DABC/EFGH/IJKL/MNOP");
    run.prints("[-1]\n");
}

#[test]
fn a_kpuzzle_may_keep_dropped_orbits_and_long_names_but_not_misspell_an_orbit() {
    let (sandbox, long) = (Sandbox::new(), "A".repeat(40));
    let file = source("tests/fixtures/puzzle_file/v1-twisted.json");
    let text = std::fs::read_to_string(file).unwrap();
    let dropped = r#"{ "GONE": { "permutation": [0], "orientationDelta": [1] },"#;
    sandbox.write("kept.json", text.replace(r#""A": {"#, &format!(r#""{long}": {dropped}"#)));
    sandbox.run(&format!("gen kept.json --moves {long} -o t.ptab -q")).prints("");
    let solved = sandbox.run(&format!("lookup --table t.ptab --scramble {long} --format json"));
    assert_eq!(solved.json()["moves"][0], format!("{long}'"));
    sandbox.write("misspelt.json", text.replace(r#""A": { "C""#, r#""A": { "c""#));
    sandbox.run("gen misspelt.json").fails("there is no orbit `c`");
}

#[test]
fn three_formats_of_one_puzzle_agree() {
    let depths = ["toml", "tws", "json"].map(|format| {
        let definition = Definition::from_file(source(&format!(
            "tests/fixtures/puzzle_file/v1-twisted.{format}"
        )))
        .unwrap();
        let puzzle = definition.metric(Metric::Multi).build().unwrap();
        let board = puzzle.scramble("A B' A", Notation::Name).unwrap().end;
        let table = Table::build(&puzzle).unwrap();
        crate::properties::assert_optimal(&table);
        (table.depths().to_vec(), puzzle.twists(&board).collect::<Vec<_>>())
    });
    assert!(
        depths[0] == depths[1]
            && depths[1] == depths[2]
            && depths[0].1.iter().any(|&twist| twist > 0),
        "{depths:?}"
    );
}

#[test]
fn other_tools_positions_mean_what_they_do_there() {
    let sandbox = Sandbox::new();
    // The move R of cubing.js's definition of the cube.
    let corners = "CORNERS\n4 0 2 3 7 5 6 1\n2 1 0 0 1 0 0 2\nEnd\n";
    let cube = format!("ScrambleState R\nEDGES\n0 8 2 3 4 10 6 7 5 9 1 11\n{corners}");
    assert_eq!(
        sandbox.feed("lookup batch - -p cube-3x3x3 --max-depth 3", cube).column(2),
        ["[R']"]
    );
    let pocket = format!("ScrambleState R\n{corners}");
    assert_eq!(sandbox.feed("lookup batch - -p cube-2x2x2", &pocket).column(2), ["[R']"]);
    sandbox.feed("lookup batch - -p skewb", &pocket).exits(2).shows("give the .tws file");
    sandbox.write("p.tws", "Name P\nSet A 1 3\nSolved\nA\n1\n1\nEnd\nMove M\nA\n1\n1\nEnd\n");
    assert_eq!(sandbox.feed("lookup batch - -p p.tws", "Scramble Empty\nEnd\n").column(2), ["[M]"]);
}

#[test]
fn a_refused_puzzle_gets_its_true_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("big.tws", "Name Big\nSet A 495 1\nSet B 10 1\n");
    sandbox.run("lookup info -p big.tws").fails("505 cells");
    sandbox.run("lookup info -p slide-99999999999x99999999999").fails("has too many cells");
    let orbits = r#""orbits": [{"orbitName": "A", "numPieces": 2, "numOrientations": 4}]"#;
    let pattern = r#""A": {"pieces": [0, 0], "orientation": [0, 0], "orientationMod": [2, 4]}"#;
    sandbox.write(
        "p.json",
        format!(r#"{{"name": "p", {orbits}, "defaultPattern": {{{pattern}}}, "moves": {{}}}}"#),
    );
    sandbox.run("lookup info -p p.json").fails("p.json: orbit `A`: the orientationMod");
}

#[test]
fn twsearchs_scramble_files_give_a_result_a_block() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "p.tws",
        std::fs::read(source("tests/fixtures/puzzle_file/v1-twisted.tws")).unwrap(),
    );
    // The same board three times: the goal after A.
    let blocks = "ScrambleAlg moves\nA\nEnd\nScramble old\nC\n3 1 2 4\n0 1 2 0\nEnd\nScrambleState new\nC\n2 0 1 3\n0 1 2 0\nEnd\nScramble bad\nC\n1 2\nEnd\n";
    let run = sandbox.feed("lookup batch - -p p.tws", blocks);
    assert_eq!(run.exits(2).column(2)[..3], ["[A']"; 3]);
    assert_eq!(run.column(3), ["# moves", "# old", "# new", "# bad"]);
}
