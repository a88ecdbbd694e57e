//! What the page is told to show: moves in words, and nets, against a model of stickers.

use fastrand::Rng;
use permtable::Control;
use permtable::game::{Catalogue, Route, refusal};
use serde_json::{Value, json};

use crate::sticker_model::{Cube, after};

fn ask(games: &Catalogue, route: Route, request: Value) -> Result<Value, permtable::Error> {
    route.answer(request.to_string().as_bytes(), games, Control::default(), &|_| ())
}

fn open(problem: &str) -> Value {
    ask(&Catalogue::new(Vec::new()), Route::Open, json!({ "problem": problem })).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[test]
fn to_follow_the_words_of_a_turn_is_to_make_it() {
    let sides = [
        ("top", 'U'),
        ("right", 'R'),
        ("front", 'F'),
        ("bottom", 'D'),
        ("left", 'L'),
        ("back", 'B'),
    ];
    for problem in ["cube-3x3x3", "cube-3x3x3;moves=Rw,u,f,Dw,l,b,F2"] {
        for turn in list(&open(problem)["moves"]) {
            let words = text(&turn["words"]);
            let side = sides.iter().find(|(place, _)| words.contains(place)).unwrap().1;
            let depth = if words.contains("two") { "w" } else { "" };
            let amounts = [("half a turn", "2"), ("anticlockwise", "'"), (" clockwise", "")];
            let amount = amounts.iter().find(|(said, _)| words.ends_with(said)).unwrap().1;
            let followed = after(3, &format!("{side}{depth}{amount}"));
            assert_eq!(followed.facelets(), after(3, text(&turn["name"])).facelets(), "{words}");
        }
    }
}

#[test]
fn every_kind_of_move_is_said_in_words() {
    for (problem, name, words) in [
        ("cube-2x2x2", "R2", "turn the right side half a turn"),
        (
            "cube-3x3x3;moves=M,U",
            "M'",
            "turn the middle layer, as seen from the left, a quarter turn anticlockwise",
        ),
        ("pyraminx", "b", "turn the back tip a third of a turn clockwise"),
        (
            "skewb",
            "R'",
            "turn the half round the bottom right back corner a third of a turn anticlockwise",
        ),
        ("shift-2x3", "-2", "rotate the bottom row left"),
        ("lrx-4", "X", "reverse the first 2 tiles"),
        ("slide-2x2", "3", "slide tile 3 towards the blank"),
        ("slide-2x3;goal=AAB/BC0;metric=multi", "L2", "slide 2 tiles left"),
        ("bridge", "P1+P5", "send P1 and P5 over the bridge"),
        ("jugs", "Y to X", "pour jug Y into jug X"),
    ] {
        let opened = open(problem);
        let found = list(&opened["moves"]).iter().find(|known| known["name"] == name).unwrap();
        assert_eq!(found["words"], words);
    }
}

#[test]
fn a_turn_is_drawn_as_one_arc_of_its_own_length_and_way() {
    for (problem, width) in [("cube-2x2x2", 2), ("cube-3x3x3", 3)] {
        let opened = open(problem);
        for (turn, drawing) in list(&opened["moves"]).iter().zip(list(&opened["scene"]["turns"])) {
            let name = text(&turn["name"]);
            let mut turning: Vec<usize> =
                serde_json::from_value(drawing["turning"].clone()).unwrap();
            turning.retain(|at| width == 2 || at % 9 != 4);
            assert_eq!(turning, after(width, name).displaced(), "{name}");

            let arrows: Vec<Vec<[f64; 2]>> =
                serde_json::from_value(drawing["arrows"].clone()).unwrap();
            let [arc] = &arrows[..] else { panic!("{name} has {} arrows", arrows.len()) };
            let side = "URFDLB".find(&name[..1]).unwrap();
            let corners = list(&opened["scene"]["facelets"])
                .iter()
                .filter(|facelet| facelet["side"] == side)
                .flat_map(|facelet| list(&facelet["outline"]));
            let count = f64::from(4 * width * width);
            let [x, y] = [0, 1].map(|axis| {
                corners.clone().map(|corner| corner[axis].as_f64().unwrap()).sum::<f64>() / count
            });
            // The angles of the tail and the tip about the side's middle, clockwise from straight up.
            let [tail, tip] =
                [arc[0], arc[arc.len() / 2]].map(|at| (at[0] - x).atan2(y - at[1]).to_degrees());
            let wanted = match &name[1..] {
                "2" => 180.0,
                "'" => -90.0,
                _ => 90.0,
            };
            assert!((tip - tail - wanted).abs() < 15.0, "{name}: {tail} to {tip}");
        }
    }
}

#[test]
fn a_skewb_turn_marks_the_corner_that_it_is_about() {
    let opened = open("skewb");
    let scene = &opened["scene"];
    for (name, corner) in [("R", "RDB"), ("U", "ULB"), ("L", "FDL"), ("B", "DLB")] {
        let step = list(&opened["moves"]).iter().position(|turn| turn["name"] == name).unwrap();
        let side_of = |facelet: &Value| {
            let side = scene["facelets"][facelet.as_u64().unwrap() as usize]["side"].as_u64();
            text(&scene["sides"][side.unwrap() as usize]).to_owned()
        };
        let sides = String::from_iter(list(&scene["turns"][step]["pivots"]).iter().map(side_of));
        assert_eq!(sides, corner);
    }
}

fn random_moves(random: &mut Rng, names: &str, count: usize) -> String {
    let names = Vec::from_iter(names.split(' '));
    let mut word = || {
        let suffix = ["", "2", "'"][random.usize(..3)];
        format!("{}{suffix}", names[random.usize(..names.len())])
    };
    Vec::from_iter((0..count).map(|_| word())).join(" ")
}

#[test]
fn a_sticker_that_is_painted_wrong_is_among_the_few_that_are_marked() {
    let (games, mut random) = (Catalogue::new(Vec::new()), Rng::with_seed(17));
    for _ in 0..200 {
        let model = after(3, &random_moves(&mut random, "U R F D L B x y", 25));
        let mut stickers = model.facelets().into_bytes();
        let wrong = random.usize(..54);
        let others = Vec::from_iter("URFDLB".bytes().filter(|&colour| colour != stickers[wrong]));
        stickers[wrong] = others[random.usize(..5)];
        let from = format!("URFDLB: {}", String::from_utf8(stickers).unwrap());
        let error = ask(&games, Route::Play, json!({ "problem": "cube-3x3x3", "from": from }));
        let answer = refusal(&error.unwrap_err());
        let marked = list(&answer["facelets"]);
        assert!(marked.contains(&json!(wrong)) && marked.len() <= 4, "{from}: {answer}");
    }
}

#[test]
fn a_piece_that_no_cube_has_is_placed_in_words() {
    let mut stickers = Cube::solved(3).facelets().into_bytes();
    // The top of the edge at UB, and the front of the edge at FR.
    stickers.swap(1, 23);
    let from = format!("URFDLB: {}", String::from_utf8(stickers).unwrap());
    let request = json!({ "problem": "cube-3x3x3", "from": from });
    let answer = refusal(&ask(&Catalogue::new(Vec::new()), Route::Play, request).unwrap_err());
    assert!(text(&answer["error"]).contains("at UB (top, back)"), "{answer}");
    assert!([1, 23].iter().all(|at| list(&answer["facelets"]).contains(&json!(at))));
}

/// The facelets that the page paints, each as the side whose colour that is on a solved cube.
fn painted(position: &Value, picture: &str) -> String {
    let colour = |side: &Value| position["colours"][side.as_u64()? as usize].as_u64();
    let letter = |side| colour(side).map_or('.', |colour| b"URFDLB"[colour as usize] as char);
    list(&position[picture]).iter().map(letter).collect()
}

const ALL_TURNS: &str = "U R F D L B x y z M E S u r f d l b Uw Rw Fw";

#[test]
fn the_net_has_the_colours_of_the_real_cube_whatever_its_holding_and_goal() {
    let (games, mut random) = (Catalogue::new(Vec::new()), Rng::with_seed(11));
    for (problem, width, names, own) in [
        ("cube-3x3x3", 3, ALL_TURNS, "U R F D L B"),
        ("cube-3x3x3;goal=cross", 3, ALL_TURNS, "U R F D L B"),
        ("cube-3x3x3;goal=eo", 3, ALL_TURNS, "U R F D L B"),
        ("cube-3x3x3;goal=dr", 3, ALL_TURNS, "U R F D L B"),
        ("cube-3x3x3;moves=M,U,r", 3, ALL_TURNS, "M U r"),
        ("cube-3x3x3;goal=f2l;moves=M,U,R", 3, ALL_TURNS, "M U R"),
        ("cube-2x2x2", 2, "U R F D L B x y z", "U R F"),
        ("cube-2x2x2;goal=layer", 2, "U R F D L B x y z", "U R F"),
        ("cube-2x2x2;moves=U,R,L", 2, "U R F D L B x y z", "U R L"),
    ] {
        for length in (1..=3).chain([20; 5]) {
            let scramble = random_moves(&mut random, names, length);
            let moves = random_moves(&mut random, own, 3);
            let stickers = after(width, &scramble).facelets();
            let in_colours = |letters: [&str; 6]| -> String {
                stickers.chars().map(|side| letters["URFDLB".find(side).unwrap()]).collect()
            };
            for from in [
                scramble.clone(),
                format!("URFDLB: {stickers}"),
                format!("URFDLB: {}", in_colours(["w", "r", "g", "y", "o", "b"])),
                format!("URFDLB: {}", in_colours(["⬜", "🟥", "🟩", "🟨", "🟧", "🟦"])),
            ] {
                let play = |from: &Value, moves: &str| {
                    let moves = Vec::from_iter(moves.split_whitespace());
                    let request = json!({ "problem": problem, "from": from, "moves": moves });
                    ask(&games, Route::Play, request).unwrap()
                };
                let start = play(&json!(from), "");
                assert_eq!(painted(&start, "picture"), stickers, "{problem}: {from}");
                if start["status"] == "won" {
                    continue;
                }
                // From here on, the page has only the text that it was given back.
                let later = play(&start["from"], &moves);
                let made = Vec::from_iter(list(&later["moves"]).iter().map(text)).join(" ");
                let real = after(width, &format!("{scramble} {made}")).facelets();
                assert_eq!(painted(&later, "picture"), real, "{problem}: {from}, {moves}");
            }
        }
    }
}

#[test]
fn a_solution_leaves_the_real_cube_as_the_picture_of_the_goal_has_it() {
    let games = Catalogue::new(Vec::new());
    let pattern = after(3, "R U").facelets();
    for (goal, before) in [("cross", ""), ("f2l", ""), (pattern.as_str(), "R U")] {
        let problem = format!("cube-3x3x3;goal={goal}");
        let start = json!({ "problem": problem, "from": "x r U y F2" });
        let start = ask(&games, Route::Play, start).unwrap();
        let search = json!({ "problem": problem, "from": start["from"], "method": "idastar" });
        let solution = ask(&games, Route::Solve, search).unwrap();
        let solution = Vec::from_iter(list(&solution["moves"]).iter().map(text)).join(" ");
        let end = after(3, &format!("{before} x r U y F2 {solution}")).facelets();
        let wanted = painted(&start, "goal");
        assert!(wanted.matches('.').count() < 45, "{goal}");
        let agrees = |(wanted, real)| wanted == '.' || wanted == real;
        assert!(wanted.chars().zip(end.chars()).all(agrees), "{goal}: {wanted} is not {end}");
    }
}

#[test]
fn pieces_that_a_rotation_has_moved_keep_their_colours() {
    // After `y` the top and the bottom layer have each turned once, as if by `U D'`.
    let from = "URB UBL ULF UFR DBR DRF DFL DLB";
    let request = json!({ "problem": "cube-2x2x2", "from": from });
    let position = ask(&Catalogue::new(Vec::new()), Route::Play, request).unwrap();
    assert_eq!(painted(&position, "picture"), after(2, "y").facelets());
}

#[test]
fn the_page_reads_the_scrambles_of_the_command_line_and_no_mistyped_board_as_one() {
    let games = Catalogue::new(Vec::new());
    let play = |problem: &str, from: &str| {
        ask(&games, Route::Play, json!({ "problem": problem, "from": from }))
    };
    for (from, plain) in [
        ("RUR'U'", "R U R' U'"),
        ("RU", "R U"),
        ("x2", "x2"),
        ("R’ U′", "R' U'"),
        ("[R, U]", "R U R' U'"),
        ("R U // pair\r\nF2 // last\nD", "R U F2 D"),
        ("https://alg.cubing.net/?setup=R_U-_F2", "R U' F2"),
        (&"R U F ".repeat(18), &"R U F ".repeat(18)),
    ] {
        let marked = format!("scramble:{from}");
        // Fifty-four bare letters may be stickers, so only the mark makes moves of them.
        for from in [&marked[..]].into_iter().chain((from.len() < 54).then_some(from)) {
            let position = play("cube-3x3x3", from).unwrap();
            assert_eq!(painted(&position, "picture"), after(3, plain).facelets(), "{from}");
        }
    }
    let solved = Cube::solved(3).facelets();
    for (from, cause) in [
        (&solved[1..], "53 stickers"),
        (&solved[14..], "tile"),
        ("UF UR UB UL DF DR DB DL FR FL BR UFR URB UBL ULF DRF DFL DLB DBR", "19 tiles"),
        ("UF UR UB UL DF DR DB DL FR FL BR BL", "12 tiles"),
        ("UF1 UR1 UB UL DF DR DB DL FR FL BR BL UFR URB UBL ULF DRF DFL DLB DBR", "UF1"),
        (&Cube::solved(2).facelets(), "would fit cube-2x2x2"),
        (&solved.replacen("RR", "R2", 1), "54 tiles"),
        ("R U Q", "`Q` is not a move"),
    ] {
        let error = play("cube-3x3x3", from).err().unwrap().to_string();
        assert!(error.contains(cause), "{from}: {error}");
    }
    let error = play("shift-2x5", "1 4").unwrap_err().to_string();
    assert!(error.starts_with("2 tiles") && error.ends_with("play them as a scramble"), "{error}");
    assert_eq!(play("shift-2x5", "scramble: -1 4").unwrap()["state"], "1634052789");
    let slides = json!({ "problem": "slide-2x3", "from": "scramble: U L", "notation": "blank" });
    assert_eq!(ask(&games, Route::Play, slides).unwrap()["state"], "102453");
}

#[test]
fn a_goal_that_hides_colours_marks_the_flipped_edges_and_twisted_corners() {
    let (games, mut random) = (Catalogue::new(Vec::new()), Rng::with_seed(13));
    for _ in 0..30 {
        let scramble = random_moves(&mut random, "U R F D L B", 20);
        let real = after(3, &scramble);
        let marked = |goal: &str, mark: &str| -> Vec<usize> {
            let request = json!({ "problem": format!("cube-3x3x3;goal={goal}"), "from": scramble });
            serde_json::from_value(ask(&games, Route::Play, request).unwrap()[mark].take()).unwrap()
        };
        // A cuber's rule: an edge is good if its higher colour is on its higher side, where top and
        // bottom are highest, and then front and back.
        let rank = |side: char| "UDFBRL".find(side).unwrap() / 2;
        let is_flipped = |edge: &&Vec<(char, char)>| {
            (rank(edge[0].0) < rank(edge[1].0)) != (rank(edge[0].1) < rank(edge[1].1))
        };
        let pieces = real.pieces();
        let edges = || pieces.iter().filter(|piece| piece.len() == 2);
        let colours = real.facelets().into_bytes();
        let seen_at = |facelets: Vec<usize>| {
            sorted(facelets.iter().map(|&at| (colours[at] as char, b"URFDLB"[at / 9] as char)))
        };
        let flipped = || edges().filter(is_flipped).flatten().copied();
        assert_eq!(seen_at(marked("eo", "twisted")), sorted(flipped()), "{scramble}");
        assert!(marked("eo", "misplaced").is_empty());

        let corners = pieces.iter().filter(|piece| piece.len() == 3).flatten().copied();
        let twisted = corners.filter(|&(colour, side)| rank(colour) == 0 && rank(side) != 0);
        assert_eq!(seen_at(marked("dr", "twisted")), sorted(flipped().chain(twisted)));
        let is_astray = |edge: &&Vec<(char, char)>| {
            edge.iter().any(|own| rank(own.0) == 0) != edge.iter().any(|own| rank(own.1) == 0)
        };
        let astray = edges().filter(is_astray).flatten().copied();
        assert_eq!(seen_at(marked("dr", "misplaced")), sorted(astray), "{scramble}");
    }
}

fn sorted(stickers: impl Iterator<Item = (char, char)>) -> Vec<(char, char)> {
    let mut stickers = Vec::from_iter(stickers);
    stickers.sort_unstable();
    stickers
}

#[test]
fn puzzles_open_by_their_usual_names_and_are_called_after_their_goals() {
    for (asked, id, title) in [
        ("24-puzzle", "slide-5x5", "24-puzzle"),
        ("Loopover", "shift-4x4", "Loopover 4×4"),
        ("pancakes", "pancake-8", "8 pancakes"),
        ("2x2x2", "cube-2x2x2", "2×2×2 cube"),
        ("cube", "cube-3x3x3", "Cube"),
        ("3x3x3;goal=cross", "cube-3x3x3;goal=cross", "Cube: cross"),
        ("cube-3x3x3;moves=U,R", "cube-3x3x3;moves=U,R", "Cube: with U R"),
        (
            "cube;metric=step;goal=eo",
            "cube-3x3x3;goal=eo;metric=step",
            "Cube: edge orientation (EO), single steps",
        ),
        ("slide-2x3;metric=step", "slide-2x3", "Sliding 2×3"),
        ("slide-2x3;goal=AAB/BC0", "slide-2x3;goal=AAB/BC0", "Sliding 2×3: to AABBC0"),
        ("jugs;sizes=3,5;target=4", "jugs;sizes=3,5;target=4", "Jugs: 4 from 3 and 5"),
        ("Bridge;limit=19", "bridge;times=1,2,5,10;limit=19", "Bridge: 1, 2, 5, 10 in 19"),
    ] {
        let opened = open(asked);
        assert_eq!((text(&opened["id"]), text(&opened["title"])), (id, title));
    }
    for size in ["3x3", "8"] {
        assert!(ask(&Catalogue::new(Vec::new()), Route::Open, json!({ "problem": size })).is_err());
    }
}

#[test]
fn each_puzzle_and_goal_of_the_list_has_a_title_of_its_own() {
    let puzzles = ask(&Catalogue::new(Vec::new()), Route::Puzzles, Value::Null).unwrap();
    let titles = list(&puzzles).iter().map(|puzzle| text(&puzzle["title"]));
    assert_eq!(titles.collect::<std::collections::HashSet<_>>().len(), list(&puzzles).len());
    let pocket = list(&puzzles).iter().find(|puzzle| puzzle["name"] == "cube-2x2x2").unwrap();
    assert_eq!(list(&pocket["goals"]).len(), 2);
    for goal in list(&pocket["goals"]) {
        let opened = open(&format!("cube-2x2x2;goal={}", text(&goal["name"])));
        assert_eq!(opened["title"], format!("2×2×2 cube: {}", text(&goal["title"])));
    }
}

#[test]
fn the_arcs_about_a_corner_curl_the_way_that_it_turns() {
    for problem in ["skewb", "pyraminx"] {
        let opened = open(problem);
        for (turn, drawing) in list(&opened["moves"]).iter().zip(list(&opened["scene"]["turns"])) {
            let arcs: Vec<Vec<[f64; 2]>> =
                serde_json::from_value(drawing["arrows"].clone()).unwrap();
            assert_eq!(arcs.len(), 3);
            for arc in arcs {
                // With y downwards, three points run clockwise if their cross product is positive.
                let [a, b, c] = [arc[0], arc[4], arc[8]];
                let cross = (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0]);
                assert_eq!(cross < 0.0, text(&turn["name"]).ends_with('\''), "{problem}: {turn}");
            }
        }
    }
}
