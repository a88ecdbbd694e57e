//! Theorists' files, the growth of huge puzzles, and what a sequence does.

use std::ops::ControlFlow;

use permtable::{Control, Definition, Growth, Metric, Notation, Puzzle};
use serde_json::json;

use crate::support::Sandbox;

fn growth(puzzle: &Puzzle, depth: usize) -> Vec<u64> {
    Growth::of(puzzle, Control::default().max_depth(depth), |_, _| ControlFlow::Continue(()))
        .unwrap()
        .depths
}

fn read(name: &str, text: &str) -> Result<Puzzle, permtable::Error> {
    Definition::from_bytes(name, text.into())?.build()
}

/// A built-in solid's moves, as permutations of its facelets. Each sticker is followed by its piece and twist.
fn sticker_moves(puzzle: &Puzzle) -> Vec<(String, Vec<usize>)> {
    let ways = puzzle.orientations();
    let firsts = Vec::from_iter(
        (0..ways.len())
            .map(|cell| ways[..cell].iter().map(|&ways| usize::from(ways)).sum::<usize>()),
    );
    let sources = |step| {
        let cells = puzzle.permutation(step).unwrap().into_iter().zip(ways);
        let stickers = cells.flat_map(|((source, turn), &ways)| {
            (0..ways.into()).map(move |twist: usize| (source, (twist + turn) % usize::from(ways)))
        });
        stickers.map(|(source, twist)| firsts[source] + twist).collect()
    };
    puzzle
        .moves()
        .map(|step| {
            (puzzle.move_name(&puzzle.goal(), step, Notation::Name).into_owned(), sources(step))
        })
        .collect()
}

#[test]
fn the_cube_has_its_published_levels() {
    // OEIS A080601 and A080602.
    let cube = |metric| Definition::named("cube-3x3x3").unwrap().metric(metric).build().unwrap();
    assert_eq!(
        growth(&cube(Metric::Multi), 7),
        [1, 18, 243, 3240, 43239, 574908, 7618438, 100803036]
    );
    assert_eq!(
        growth(&cube(Metric::Step), 8),
        [1, 12, 114, 1068, 10011, 93840, 878880, 8221632, 76843595]
    );
}

#[test]
#[ignore = "takes some seconds, and most of a gigabyte"]
fn the_cube_has_its_eighth_level() {
    assert_eq!(growth(&Puzzle::named("cube-3x3x3").unwrap(), 8)[8], 1_332_343_288);
}

#[test]
fn growth_prints_antipodes_once_it_has_counted_every_board() {
    let sandbox = Sandbox::new();
    // The three stacks of four that need four flips (Dweighter's problem).
    let all = sandbox.run("lookup growth -p pancake-4 --antipodes 9 --format json").json();
    assert_eq!(all["antipodes"], json!(["2413", "3142", "4231"]));
    let text = sandbox.run("lookup growth -p pancake-4 --antipodes 2");
    assert_eq!(text.out.lines().filter(|line| line.starts_with("antipode\t")).count(), 2);
    let sheet = sandbox.run("lookup growth -p pancake-4 --antipodes 3 --format csv");
    assert!(sheet.notes("antipode: 4231").out.ends_with("4,3\n"));
    let early = sandbox.run("lookup growth -p pancake-4 --antipodes 3 --max-depth 3 --format json");
    assert_eq!(early.notes("did not reach its end").json()["antipodes"], json!([]));
}

#[test]
fn the_antipode_of_a_large_puzzle_is_found_without_an_index() {
    // Ten moves each swap eight tiles of their own, so the farthest board has them all made.
    let swaps = (0..40).map(|swap| format!("({} {})", 2 * swap + 1, 2 * swap + 2));
    let moves = Vec::from_iter(swaps).chunks(4).map(<[String]>::concat).collect::<Vec<_>>();
    let moves = moves.iter().enumerate().map(|(at, cycles)| format!("m{at} = '{cycles}'\n"));
    let goal = Vec::from_iter((1..=100).map(|tile| tile.to_string())).join(" ");
    let text = format!("name = 'swaps'\nlayout = 100\ngoal = '{goal}'\n[moves]\n");
    let puzzle = read("swaps.toml", &(text + &moves.collect::<String>())).unwrap();
    let go_on = |_, _| ControlFlow::Continue(());
    let growth = Growth::with_antipodes(&puzzle, 5, Control::default(), go_on).unwrap();
    let farthest = puzzle.scramble("m0 m1 m2 m3 m4 m5 m6 m7 m8 m9", Notation::Name).unwrap().end;
    assert_eq!((growth.depths.len(), growth.antipodes), (11, vec![farthest]));
}

#[test]
fn growth_is_printed_in_each_format_and_saves_nothing() {
    let sandbox = Sandbox::new();
    sandbox
        .run("lookup growth -p pancake-4")
        .exits(0)
        .prints("0\t1\n1\t3\n2\t6\n3\t11\n4\t3\n")
        .notes("diameter of 4");
    sandbox
        .run("lookup growth -p pancake-4 --max-depth 1 --format csv")
        .prints("depth,boards\n0,1\n1,3\n");
    let json = |depth| {
        sandbox.run(&format!("lookup growth -p pancake-4 --max-depth {depth} --format json")).json()
    };
    assert_eq!(json(2), json!({ "depths": [1, 3, 6], "complete": false }));
    assert_eq!(json(4)["complete"], true);
    sandbox.run("lookup growth -p lrx-40 --max-depth 9 --format svg").exits(0).shows("<svg");
    assert!(sandbox.files().is_empty());
}

#[test]
fn shuffled_stickers_become_pieces_and_boards_stay_stickers() {
    let mut random = fastrand::Rng::with_seed(1);
    for name in ["cube-3x3x3", "pyraminx", "skewb", "burnt-30"] {
        let original = Definition::named(name).unwrap().metric(Metric::Step).build().unwrap();
        // Each sticker gets a twin in another orbit, and one more never moves.
        let moves = sticker_moves(&original);
        let count = moves[0].1.len();
        let mut names = Vec::from_iter(0..=2 * count);
        random.shuffle(&mut names);
        let renamed = |sources: &Vec<usize>| {
            let mut all = Vec::from_iter(0..=2 * count);
            (0..2 * count)
                .for_each(|at| all[names[at]] = names[sources[at % count] + at / count * count]);
            all
        };
        let moves =
            Vec::from_iter(moves.iter().map(|(name, sources)| (name.clone(), renamed(sources))));
        for colours in [2 * count + 1, 3] {
            let mut state = Vec::from_iter((0..=2 * count).map(|sticker| sticker % colours));
            let generators = serde_json::Map::from_iter(
                moves.iter().map(|(name, sources)| (name.clone(), json!(sources))),
            );
            let puzzle = read(
                "info.json",
                &json!({ "central_state": state, "generators": generators }).to_string(),
            )
            .unwrap();
            assert!(puzzle.cells() <= original.cells());
            assert!(colours == 3 || growth(&puzzle, 3) == growth(&original, 3), "{name}");
            let mut board = puzzle.goal();
            for _ in 0..50 {
                let at = random.usize(..moves.len());
                state = moves[at].1.iter().map(|&source| state[source]).collect();
                board = puzzle.apply(&board, puzzle.moves().nth(at).unwrap()).unwrap();
                assert_eq!(
                    puzzle.board_words(&board),
                    Vec::from_iter(state.iter().map(usize::to_string))
                );
                assert_eq!(puzzle.parse_board(&format!("{state:?}")), Ok(board.clone()));
            }
        }
    }
}

#[test]
fn gap_is_read_as_gap_means_it() {
    let boards = |text: &str| read("group.g", text).unwrap().solvable_boards().unwrap();
    // The Mathieu group M11, from GAP's manual.
    assert_eq!(
        boards(
            "m11 := Group((1,2,3,4,5,6,7,8,9,10,11),\r\n(3,7,11,8)(4,1\\\r\n0,5,6));;\nSize(m11);"
        ),
        "7920"
    );
    assert_eq!(
        boards("a := (1,2,3,4); b := (1,2); G := Group([a^2, b*a^-1*b*a, b^a]); n := Size(G);"),
        "24"
    );
    assert_eq!(boards("gens := [PermList([2,3,1]), (4,5)];"), "6");
    assert_eq!(boards("a := (1,2,3); # a turn\rb := (1,2);\r"), "6");
    // Three edges of two stickers each, of which the first two are alike.
    let edges = "M_A:=(1,3,5)(2,4,6); M_B:=(1,4)(2,3); Gen:=[M_A,M_B]; ip:=[[1,3],[5]];";
    assert_eq!(
        read("edges.gap", edges).unwrap().format_board(&read("edges.gap", edges).unwrap().goal()),
        "1 2 1 2 5 6"
    );
    let turned = read("turn.g", "a := (1,2,3); b := (3,4);").unwrap();
    assert_eq!(turned.format_board(&turned.scramble("a", Notation::Name).unwrap().end), "3124");
    for (text, fault) in [
        ("a := (1,2);\nb := (1,2)(2,3);", "line 2: the point 2"),
        ("a := (1,2)\nb := (2,3);", "`;` missing"),
        ("G := Group(a, (1,2));", "`a` is not"),
        ("a := (0,1);", "from 1"),
        ("Print(1);", "no generators"),
    ] {
        assert!(read("bad.g", text).unwrap_err().to_string().contains(fault), "{text}");
    }
}

#[test]
fn santas_file_has_a_puzzle_for_each_type() {
    let sandbox = Sandbox::new();
    let text = "puzzle_type,allowed_moves\nring_4,\"{'r': [1, 2, 3, 0], 's': [1, 0, 2, 3]}\"\nflip_2/2,\"{'f': [2, 3, 1, 0]}\"\n";
    sandbox.write("info.csv", text);
    sandbox.run("lookup -p info.csv 1230").fails("one of [ring_4, flip_2/2]");
    let saved_again = format!("sep=,\n{},\n", text.replace("puzzle_type", "Puzzle_Type"));
    sandbox.write("again.csv", saved_again);
    sandbox.run("lookup -p again.csv 1230").fails("one of [ring_4, flip_2/2]");
    sandbox.write("empty.csv", "");
    sandbox.run("lookup -p empty.csv 1230").fails("no puzzles under the columns");
    sandbox.run("lookup -p info.csv#ring_4 1;2;3;0 --join .").prints("-r\n");
    sandbox.run("lookup -p info.csv#flip_2/2 --goal A;A;B;C B;C;A;A --join .").prints("-f\n");
    sandbox.run("lookup -p info.csv#flip_2/2 0;1;3;2").fails("always hold one piece");
}

/// Two rings of three pieces, which share one. The first twists a piece as it turns.
const RINGS: &str = "Name My two rings\nSet P 5 2\nSolved\nP\n1 2 3 4 5\nEnd\nMove A\nP\n2 3 1 4 5\n1 0 0 0 0\nEnd\nMove B\nP\n1 2 4 5 3\nEnd\nIgnore\nP\n0 0 1 1 1\n0 0 1 1 1\nEnd\n";

/// The fewest turns of the rings until the first cells have their own pieces, and the first twists
/// are 0. It is ksolve's own test, cell by cell.
fn turns_of_rings(pieces: [u8; 5], twists: [u8; 5], [placed, upright]: [usize; 2]) -> usize {
    let turned = |(pieces, twists): ([u8; 5], [u8; 5]), (sources, gains): ([usize; 5], [u8; 5])| {
        (sources.map(|from| pieces[from]), sources.map(|from| (twists[from] + gains[from]) % 2))
    };
    let rings = [([1, 2, 0, 3, 4], [1, 0, 0, 0, 0]), ([0, 1, 3, 4, 2], [0; 5])];
    let mut level = std::collections::HashSet::from([(pieces, twists)]);
    for turns in 0..30 {
        let is_solved = |(pieces, twists): &([u8; 5], [u8; 5])| {
            pieces[..placed] == [1, 2, 3, 4, 5][..placed] && !twists[..upright].contains(&1)
        };
        if level.iter().any(is_solved) {
            return turns;
        }
        // Six turns of either ring change nothing, so five undo one.
        let either_way = |state, ring| {
            [1, 5].map(|times| (0..times).fold(state, |state, _| turned(state, ring)))
        };
        level = level
            .into_iter()
            .flat_map(|state| rings.map(|ring| either_way(state, ring)))
            .flatten()
            .collect();
    }
    panic!("the rings cannot be solved")
}

#[test]
fn ksolve_ignores_only_what_a_scramble_marks() {
    let sandbox = Sandbox::new();
    sandbox.write("rings.def", RINGS);
    assert_eq!(
        sandbox.run("lookup info -p rings.def --format json").json()["puzzle"],
        "My two rings"
    );
    let solve = |block: &str| sandbox.feed("lookup batch - -p rings.def", block);
    assert_eq!(solve("ScrambleAlg a b\nB\nEnd\n").column(2), ["[B']"]);
    for (rows, pieces, twists, counted) in [
        ("2 1 ?3 ?4 ?5", [2, 1, 3, 4, 5], [0; 5], [2, 5]),
        ("2 1 ? ? ?\n1 0 ? ? ?", [2, 1, 3, 4, 5], [1, 0, 1, 0, 0], [2, 2]),
        ("4 1 ?3 ?5 ?2\n0 0 ?1 ?0 ?1", [4, 1, 3, 5, 2], [0, 0, 1, 0, 1], [2, 2]),
        ("1 2 4 5 3\n1 0 ? ? ?", [1, 2, 4, 5, 3], [1, 0, 0, 0, 0], [5, 2]),
        ("2 3 1 4 5\n1 0 ?0 ?0 ?1", [2, 3, 1, 4, 5], [1, 0, 0, 0, 1], [5, 2]),
    ] {
        let run = solve(&format!("Scramble A perm\nP\n{rows}\nEnd\n"));
        assert_eq!(run.column(1), [turns_of_rings(pieces, twists, counted).to_string()], "{run:?}");
        assert_eq!(run.column(3), ["# A perm"]);
    }
    for (block, fault) in [
        ("Scramble a\nP\n3 1 ? ? ?\nEnd\n", "put its number"),
        ("Scramble a\nP\n2 1 ?3 ?4 ?5\n0 0 0 0 ?\nEnd\n", "alike"),
        ("RandomScramble any!\nEnd\n", "RandomScramble gives no position"),
        ("MoveLimits\nA* 2\nEnd\n", "MoveLimits are not supported"),
        ("HTM\n", "--metric multi"),
    ] {
        assert_eq!(solve(block).exits(2).shows(fault).column(1), ["error"]);
    }
    solve("QTM\nMoveLimits\nEnd\nScrambleAlg a\nB\nEnd\n").exits(0);
}

#[test]
fn ksolves_hints_are_skipped_only_if_they_change_no_solution() {
    let with = |block: &str| read("rings.def", &format!("{RINGS}{block}\nEnd\n"));
    for harmless in ["ForbiddenPairs\nA A'\nB B", "ForbiddenGroups\nB B'", "ParallelMoves\nA B"] {
        assert!(with(harmless).unwrap().notes()[0].contains("is skipped"));
    }
    for (narrowing, fault) in [
        ("ForbiddenPairs\nA B", "line 22: to forbid"),
        ("MoveLimits\nA 1", "`MoveLimits`"),
        ("Block\nP\n1 2", "`Block`"),
    ] {
        assert!(with(narrowing).unwrap_err().to_string().contains(fault), "{narrowing}");
    }
}

#[test]
fn a_sequence_has_its_known_order_and_is_undone_by_its_inverse() {
    let cube = Puzzle::named("cube-3x3x3").unwrap();
    // The last has the greatest order that there is (Butler, in Singmaster's notes).
    for (moves, order) in
        [("R", 4), ("R U", 105), ("[R, U]", 6), ("R R'", 1), ("R U2 D' B D'", 1260)]
    {
        let effect = cube.effect(moves, Notation::Name).unwrap();
        assert_eq!(effect.order, order.to_string());
        assert_eq!(
            cube.scramble(&format!("{moves} {}", effect.inverse.join(" ")), Notation::Name)
                .unwrap()
                .end,
            cube.goal()
        );
    }
    let sandbox = Sandbox::new();
    sandbox
        .run("lookup order 1 3")
        .prints("order    6\ncycles   (1 2 3 4 5 6)\ninverse  [3, -1]\n");
    assert_eq!(
        sandbox.run("lookup order -p burnt-3 1 3 --format json").json()["cycles"],
        "(1 3)+1 (2)+1"
    );
    sandbox.run("lookup order -p eight 2").fails("bring the blank back");
}

#[test]
fn a_walk_has_no_moves_that_cancel() {
    let sandbox = Sandbox::new();
    let run = sandbox.run("lookup scramble -p cube-3x3x3 --walk 3 --count 100 --seed 1 --as-moves");
    assert!(run.exits(0).out.lines().all(|line| line.split(' ').count() == 3));
    sandbox
        .run("lookup scramble -p cube-3x3x3 --walk 3 --count 100 --seed 1 --as-moves")
        .prints(&run.out);
}

#[test]
fn each_statement_of_gap_is_carried_out_or_refused() {
    // Each order is GAP 4's for the same statements.
    let gens = "a := (1,2,3);\nb := (3,4,5);\ngens := [a, b];\n";
    for (rest, boards) in [
        ("G := Group(gens);", "60"),
        ("Add(gens, (1,2));\nG := Group(gens);", "120"),
        ("G := Group(gens);\nAdd(gens, (1,2));", "60"),
        ("gens[3] := (1,2);", "120"),
        ("gens[2] := (1,2);", "6"),
        ("Append(gens, [(5,6)]);", "720"),
        ("G := Group(Concatenation(gens, [(6,7)]));", "120"),
        ("G := Group(Comm(a, b));", "3"),
        ("G := Group(Inverse(a) * b, CycleFromList([1..6]));", "720"),
        ("Print(\"a; b := (1,2); # \\\"\", Size(Stabilizer(Group(gens), 1)));;\nquit;", "60"),
    ] {
        let puzzle = read("group.g", &format!("{gens}{rest}")).unwrap();
        assert_eq!(puzzle.solvable_boards().unwrap(), boards, "{rest}");
    }
    for (rest, fault) in [
        ("for i in [2..4] do\n Add(gens, (i,i+1));\nod;", "line 4: `for`"),
        ("\nif false then gens := [a]; fi;", "line 5: `if`"),
        ("G := Group(gens);\nG := DerivedSubgroup(G);", "line 5: `DerivedSubgroup`"),
        ("G := SymmetricGroup(5);", "line 4: `SymmetricGroup`"),
        ("Remove(gens);", "line 4: `Remove`"),
        ("Print(Remove(gens));", "line 4:"),
        ("Read(\"more.g\");", "line 4: `Read`"),
        ("more := gens;\nAdd(more, (1,2));", "line 5: the list `more` has a second name"),
        ("G := Group(gens, (1,2));", "line 4: these are not the arguments"),
    ] {
        let error = read("group.g", &format!("{gens}{rest}")).unwrap_err().to_string();
        assert!(error.contains(fault), "{rest}: {error}");
    }
    let boards = |text: &str| read("group.g", text).unwrap().solvable_boards().unwrap();
    assert_eq!(boards("(1,2,3);\n(3,4);"), "24");
    let session = "gap> a := (1,2,3);\n(1,2,3)\ngap> G := Group(a,\n> (3,4));\nGroup([ (1,2,3), (3,4) ])\ngap> Size(G);\n24\n";
    assert_eq!(boards(session), "24");
    // GAP's commutator is a^-1*b^-1*a*b.
    let puzzle = read("group.g", "G := Group(Comm((1,2,3,4), (4,5)), (1,5,4));").unwrap();
    assert_eq!(
        puzzle.scramble("a", Notation::Name).unwrap().end,
        puzzle.scramble("b'", Notation::Name).unwrap().end
    );
}

/// Three pieces of two stickers each.
const PAIRS: &str = "a := (1,3,5)(2,4,6);\nb := (1,3)(2,4);\n";

#[test]
fn a_goal_of_numbers_says_where_those_stickers_go() {
    let sandbox = Sandbox::new();
    sandbox.write("pair.g", PAIRS);
    sandbox.write(
        "pair.json",
        r#"{"central_state": [0, 1, 2, 3, 4, 5], "generators": {"a": [4, 5, 0, 1, 2, 3], "b": [2, 3, 0, 1, 4, 5]}}"#,
    );
    for (file, goal, board, moves) in [
        ("pair.g", "3,4,1,2,5,6", "1,2,3,4,5,6", "[b]"),
        ("pair.g", "3,4,1,2,5,6", "3,4,1,2,5,6", "[]"),
        ("pair.g", "3,4,1,2,5,6", "0,1,2,3,4,5", "[b]"),
        ("pair.g", "2,3,0,1,4,5", "1,2,3,4,5,6", "[b]"),
        ("pair.g", "?,?,?,?,3,4", "1,2,3,4,5,6", "[a]"),
        ("pair.g", "A,B,C,D,A,B", "3,4,1,2,5,6", "[a]"),
        ("pair.g", "1,2,3,4,1,2", "3,4,1,2,5,6", "[a]"),
        ("pair.json", "2,3,0,1,4,5", "0,1,2,3,4,5", "[b]"),
    ] {
        let run = sandbox.run(&format!("lookup -p {file} --goal {goal} {board}"));
        assert_eq!(run.out.trim(), moves, "{goal} {board}: {run:?}");
    }
    sandbox.run("lookup -p pair.g --goal 3,4,A,B,A,B 1,2,3,4,5,6").fails("two things");
}

#[test]
fn a_table_alone_reads_boards_as_its_puzzle_did() {
    let sandbox = Sandbox::new();
    sandbox.write("pair.g", PAIRS);
    for kind in ["", " --patterns --force"] {
        sandbox.run(&format!("gen pair.g -o t.ptab{kind}")).exits(0);
        sandbox.run("lookup --table t.ptab 3,4,1,2,5,6").prints("[b]\n");
    }
    sandbox.run("gen pair.g --goal A,B,C,D,A,B -o t.ptab --force").exits(0);
    sandbox.run("lookup --table t.ptab C,D,A,B,A,B").prints("[a]\n");

    sandbox.run("gen cube-3x3x3 --moves M,U --goal cross -o t.ptab").exits(0);
    sandbox.run("lookup --table t.ptab --scramble RL'").prints("[M']\n");
}

#[test]
fn a_move_of_ksolve_may_turn_a_piece_that_shows_no_twist() {
    let text = "Set C 2 1\nSolved\nEnd\nMove A\nC\n2 1\n1 0\nEnd\n";
    assert_eq!(read("centres.def", text).unwrap().solvable_boards().unwrap(), "2");
}

#[test]
fn a_json_file_is_read_whole() {
    let dial = |delta: i32, more: &str| {
        let text = format!(
            r#"{{"name": "dial", {more} "orbits": [{{"orbitName": "D", "numPieces": 1, "numOrientations": 12}}],
            "defaultPattern": {{"D": {{"pieces": [0], "orientation": [0]}}}},
            "moves": {{"A": {{"D": {{"permutation": [0], "orientationDelta": [{delta}]}}}}}}}}"#
        );
        read("dial.json", &text)
    };
    assert_eq!(dial(-1, r#""description": "A clock","#).unwrap(), dial(11, "").unwrap());
    assert!(dial(1, r#""illegal": [],"#).unwrap_err().to_string().contains("`illegal`"));
    let info = r#"{"central_state": [0, 1], "generators": {"a": [1, 0]}, "weights": {"a": 2}}"#;
    assert!(read("info.json", info).unwrap_err().to_string().contains("`weights`"));
}

#[test]
fn a_kpattern_says_which_twists_count() {
    let cube = Puzzle::named("cube-3x3x3").unwrap();
    let mut pattern: serde_json::Value = cube.kpattern(&cube.goal()).unwrap().parse().unwrap();
    // This is how cubing.js has the centres of its own solved cube.
    assert_eq!(pattern["CENTERS"]["orientationMod"], json!([1, 1, 1, 1, 1, 1]));
    assert_eq!(cube.parse_board(&pattern.to_string()), Ok(cube.goal()));
    pattern["CORNERS"]["orientationMod"] = json!([1, 1, 1, 1, 0, 0, 0, 0]);
    assert!(
        cube.parse_board(&pattern.to_string()).unwrap_err().to_string().contains("orientationMod")
    );
}
