//! Sequences of moves as people type them: each is read as the manual states, or refused.

use fastrand::Rng;
use permtable::{Definition, Notation, Puzzle};

use crate::support::{Run, Sandbox, source};

/// The names of the moves that a text is read as, or `None` if it is refused.
fn reading(puzzle: &Puzzle, text: &str) -> Option<String> {
    let (goal, notation) =
        (puzzle.goal(), if puzzle.slides() { Notation::Blank } else { Notation::Name });
    let moves = puzzle.parse_moves(&goal, text, notation).ok()?;
    Some(puzzle.move_names(&goal, &moves, notation).unwrap().join(" "))
}

#[test]
fn case_is_folded_only_where_it_can_mean_nothing() {
    let named = |name| Puzzle::named(name).unwrap();
    let file = |name: &str| Definition::from_file(source(name)).unwrap().build().unwrap();
    let tws = "Name Turn\nSet A 3 1\nSolved\nA\n1 2 3\nEnd\nMove R\nA\n2 3 1\nEnd\n";
    for (puzzle, text, expected) in [
        (named("lrx-5"), "l x, then r", Some("L X R")),
        (named("lrx-5"), "l X", None),
        (named("slide-3x3"), "uul", Some("U U L")),
        (named("slide-3x3"), "Up LEFT down", Some("U L D")),
        (named("slide-3x3"), "U l", None),
        (file("data/rings.toml"), "l r'", Some("L R'")),
        (named("skewb"), "r", None),
        (named("pyraminx"), "u U", Some("u U")),
        (Definition::from_tws(tws).unwrap().build().unwrap(), "r", None),
        (file("tests/fixtures/puzzle_file/v1-twisted.json"), "a", None),
        (file("tests/fixtures/puzzle_file/v1-twisted.toml"), "a", None),
    ] {
        assert_eq!(reading(&puzzle, text).as_deref(), expected, "{text}");
    }
    // A table keeps the moves, and not the format that they came from.
    let sandbox = Sandbox::new();
    sandbox.write("turn.tws", tws);
    sandbox.run("gen turn.tws -o t.ptab").exits(0);
    sandbox.run("lookup --table t.ptab --scramble r").fails("`r` is not a move");
    sandbox.feed("lookup play turn.tws --scramble R", "r'\n").shows("`r'` is not a move");
}

#[test]
fn every_mark_is_read_or_refused() {
    let skewb = Puzzle::named("skewb").unwrap();
    for (text, expected) in [
        ("R` U´ Lʼ B’", Some("R' U' L' B'")),
        ("`R U`", Some("R U")),
        ("R` U`", Some("R' U'")),
        ("[\"R'\", 'U']", Some("R' U")),
        ("Ri U^2 L^-1", Some("R' U' L'")),
        ("moves = np.array(['R', 'U']);", Some("R U")),
        ("R -> U => L then B.", Some("R U L B")),
        ("R U = [L]", None),
        ("R. U", None),
        ("R\" U", None),
        ("R'' U", None),
        ("'R U", None),
        ("R 'U' L", None),
        ("+R", None),
        ("[R, U", None),
        ("(R U]", None),
        ("R - U", None),
    ] {
        assert_eq!(reading(&skewb, text).as_deref(), expected, "{text}");
    }
}

/// What `docs/input.md` says of a text of the Skewb's moves that has one odd character.
fn stated_reading(text: &str) -> Option<String> {
    let text = text.strip_suffix('.').unwrap_or(text).replace(['`', '’'], "'");
    let mut moves = Vec::new();
    let text = text.replace(" * ", " ");
    for word in text.split([' ', ',', ';', '>', '\t', '.', '*']).filter(|word| !word.is_empty()) {
        let mut rest = word.to_owned();
        if word.len() == 2 && word.starts_with('-') {
            rest = format!("{}'", &word[1..]);
        }
        while !rest.is_empty() {
            let face = rest.remove(0);
            let suffix: String =
                rest.drain(..rest.find(['R', 'U', 'L', 'B']).unwrap_or(rest.len())).collect();
            let digits = suffix.replace('\'', "");
            let times = match suffix.as_str() {
                _ if !"RULB".contains(face) => return None,
                "" => 1,
                "'" | "i" => 2,
                _ if digits.len() + 1 < suffix.len() || digits == "0" => return None,
                _ => {
                    digits.parse::<usize>().ok().filter(|_| digits.len() == 1)?
                        * (1 + suffix.len() - digits.len())
                }
            };
            moves.extend(vec![face.to_string(); times % 3]);
        }
    }
    Some(moves.join(" "))
}

#[test]
fn one_character_more_or_other_gives_an_error_or_a_stated_reading() {
    let skewb = Puzzle::named("skewb").unwrap();
    let end = |text: &str| skewb.scramble(text, Notation::Name).ok().map(|played| played.end);
    // The letters of rotations are moves like the four here, and not slips.
    let odd = (' '..='~').filter(|own| !"xyz".contains(*own));
    let odd: Vec<char> = odd.chain("\t’“”é\u{200b}".chars()).collect();
    let (mut random, mut accepted) = (Rng::with_seed(6), 0);
    for _ in 0..20_000 {
        let words: Vec<String> = (0..4)
            .map(|_| {
                format!(
                    "{}{}",
                    random.choice(["R", "U", "L", "B"]).unwrap(),
                    random.choice(["", "'"]).unwrap()
                )
            })
            .collect();
        let mut text: Vec<char> = words.join(" ").chars().collect();
        let at = random.usize(1..text.len());
        text.splice(at..at + random.usize(..2), random.choice(&odd).copied());
        let text = String::from_iter(text);
        if let Some(board) = end(&text) {
            accepted += 1;
            assert_eq!(stated_reading(&text).and_then(|plain| end(&plain)), Some(board), "{text}");
        }
    }
    assert!((1000..5000).contains(&accepted), "{accepted}");
}

#[test]
fn the_limit_on_a_sequence_is_exact() {
    let sandbox = Sandbox::new();
    let apply =
        |moves: &str| Run::of(sandbox.command("lookup apply -p lrx-3 --scramble").arg(moves));
    apply("((L L)1000)2000").prints("231\n");
    apply("(L X)1000001").prints("321\n");
    apply("((L X)1000)1999 (L X)999 L X L X").fails("over 4,000,000 moves");
    apply("(L X)99999999999").fails("too large");
}

#[test]
fn a_pancakes_move_may_have_cayleypys_r_before_it() {
    for name in ["pancake-12", "burnt-12"] {
        let puzzle = Puzzle::named(name).unwrap();
        let moves = |text| puzzle.parse_moves(&puzzle.goal(), text, Notation::Name);
        assert_eq!(moves("R4.R12.R2").unwrap(), moves("4 12 2").unwrap());
        assert!(["R13", "R23", "R"].iter().all(|text| moves(text).is_err()));
    }
}
