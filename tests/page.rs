//! What the page is told to show: moves in words, and nets, against a model of stickers.

use fastrand::Rng;
use permtable::Control;
use permtable::game::{Catalogue, Route, refusal};
use serde_json::{Value, json};

use crate::sticker_model::Cube;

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

fn after(width: i32, moves: &str) -> Cube {
    let mut model = Cube::solved(width);
    model.play(moves);
    model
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
            let arcs = Vec::from_iter(arrows.iter().filter(|outline| outline.len() > 7));
            let [arc] = arcs[..] else { panic!("{name} has {} arcs", arcs.len()) };
            let rightwards = arc[arc.len() / 2][0] - arc[0][0];
            assert_eq!(rightwards < 0.0, name.ends_with('\''), "{name}");
            assert_eq!(rightwards > 1.35, name.ends_with('2'), "{name}");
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
