//! Seeded properties of each reader.

use fastrand::Rng;
use permtable::input::Settings;
use permtable::{Board, Puzzle};

use crate::properties;
use crate::support::source;

const PUZZLES: [&str; 5] = ["shift-2x5", "eight", "slide-3x4", "slide-2x4", "shift-4x4"];

fn random_board(puzzle: &Puzzle, random: &mut Rng) -> Board {
    let goal = puzzle.goal();
    let mut tiles: Vec<&str> = puzzle.tiles(&goal).collect();
    random.shuffle(&mut tiles);
    let numbers: Vec<u8> = tiles.iter().map(|tile| tile.parse().unwrap()).collect();
    puzzle.board_of_numbers(&numbers).unwrap()
}

/// The board's rows, in one of the ways to spell its tiles.
fn spelled(puzzle: &Puzzle, board: &Board, random: &mut Rng) -> Vec<Vec<String>> {
    let (slides, style) = (puzzle.blank_cell(board).is_some(), random.u8(..4));
    let blank = random.choice(["0", "_", "x", ".", "X"]).unwrap();
    let spell = |tile: &str| match (tile.parse::<u8>().unwrap(), style) {
        (0, _) if slides => blank.to_owned(),
        (number, 0) => char::from(b'a' + number - u8::from(slides)).to_string(),
        (number, 1) => char::from(b'A' + number - u8::from(slides)).to_string(),
        (number, 2) if !slides => (number + 1).to_string(),
        (number, _) => number.to_string(),
    };
    let tiles: Vec<String> = puzzle.tiles(board).map(spell).collect();
    tiles.chunks(puzzle.rows()[0]).map(<[_]>::to_vec).collect()
}

fn written(puzzle: &Puzzle, board: &Board, random: &mut Rng) -> String {
    let rows = spelled(puzzle, board, random);
    let are_short = rows.iter().flatten().all(|tile| tile.len() == 1);
    let between = random.choice(&[" ", ",", ", ", "\u{a0}", "-", ""][..5 + usize::from(are_short)]);
    let rows: Vec<String> = rows.iter().map(|row| row.join(between.unwrap())).collect();
    match random.u8(..6) {
        0 => format!("[[{}]]", rows.join("], [")),
        1 => format!("(({}),({}))", rows[0], rows[1..].join("),(")),
        2 => format!("\"{}\"", rows.join("/")),
        3 => rows.join(between.unwrap()),
        _ => rows.join(random.choice(["/", " / ", ";", " | ", "\n"]).unwrap()),
    }
}

#[test]
fn a_board_reads_the_same_in_any_form() {
    let random = &mut Rng::with_seed(1);
    for puzzle in PUZZLES.map(|name| Puzzle::named(name).unwrap()) {
        for _ in 0..2000 {
            let board = random_board(&puzzle, random);
            let text = written(&puzzle, &board, random);
            assert_eq!(puzzle.parse_board(&text), Ok(board), "{text}");
        }
    }
}

#[test]
fn a_file_of_mixed_forms_gives_its_boards_on_their_lines() {
    let random = &mut Rng::with_seed(2);
    for puzzle in PUZZLES.map(|name| Puzzle::named(name).unwrap()) {
        for _ in 0..200 {
            let (mut text, mut expected) = (String::new(), Vec::new());
            for _ in 0..random.usize(1..8) {
                text += random.choice(["", "", "\n", "# a comment\n", " \t\n"]).unwrap();
                let board = random_board(&puzzle, random);
                expected.push((text.matches('\n').count() as u64 + 1, Ok(board.clone())));
                text += &(written(&puzzle, &board, random) + "\n");
            }
            let text = text.replace('\n', random.choice(["\n", "\r\n", "\r"]).unwrap());
            let read =
                properties::records(Settings::new(&puzzle), text.as_bytes(), random.usize(1..100));
            assert_eq!(read, expected, "{}: {text:?}", puzzle.name());
        }
    }
}

/// Checks a property on the fuzzer's seeds, and on small changes to them.
fn with_mutations(reader: &str, rounds: usize, property: fn(&[u8])) {
    let folder = source("tests/fixtures").join(reader);
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.metadata().unwrap().len() < 9000);
    paths.sort();
    let seeds: Vec<Vec<u8>> = paths.iter().map(|path| std::fs::read(path).unwrap()).collect();
    seeds.iter().for_each(|seed| property(seed));
    let random = &mut Rng::with_seed(3);
    for _ in 0..rounds {
        let mut bytes = random.choice(&seeds).unwrap().clone();
        for _ in 0..random.usize(1..4) {
            let (at, other) = (random.usize(..bytes.len()), *random.choice(&bytes).unwrap());
            match random.u8(..6) {
                0 => bytes.insert(at, other),
                1 if bytes.len() > 1 => drop(bytes.remove(at)),
                2 => bytes[at] = random.u8(..),
                3 => bytes[at] ^= 1 << random.u8(..3),
                _ => bytes[at] = other,
            }
        }
        property(&bytes);
    }
}

#[test]
fn any_text_is_a_board_or_an_error() {
    with_mutations("board", 10_000, properties::board_reader);
}

#[test]
fn any_batch_reads_the_same_in_pieces() {
    with_mutations("batch", 4000, properties::batch_reader);
}

#[test]
fn any_submission_is_refused_or_joined() {
    with_mutations("submission", 2000, properties::submission_reader);
}

#[test]
fn any_damage_to_a_search_on_files_leaves_its_counts_true() {
    let random = &mut Rng::with_seed(4);
    for edits in 0..30 {
        properties::work_reader(&Vec::from_iter((0..=5 * (edits % 6)).map(|_| random.u8(..))));
    }
}

#[test]
fn any_text_is_moves_or_an_error() {
    with_mutations("moves", 5000, properties::move_reader);
}

#[test]
fn any_request_is_refused_or_played() {
    with_mutations("request", 1000, properties::request_reader);
}

#[test]
fn any_puzzle_file_is_refused_or_solved() {
    with_mutations("puzzle_file", 3000, properties::puzzle_file_reader);
}

#[test]
fn any_lying_table_is_caught_or_harmless() {
    with_mutations("table", 3000, properties::table_reader);
}
