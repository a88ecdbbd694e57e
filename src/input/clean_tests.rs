//! The fast path and the shared reader, against the rules alone.

use std::io::Cursor;
use std::sync::Mutex;

use fastrand::Rng;

use super::parser::Parser;
use super::unread::Unread;
use super::{Chunk, Reader, Record, Settings, SharedReader, Source};
use crate::puzzle::Puzzle;

/// A header, and a record in which `B` is a board, `S` the same with spaces, and `C` with commas.
const FORMS: [(&str, &str); 11] = [
    ("", "B\n"),
    ("", "S\n"),
    ("id,name,board\n", "7,\"Lee, \"\"Zoë\"\"\",B\n"),
    ("board;note\n", "S;\"two\nB;lines\"\nB;one\n"),
    ("", "first\tB\t\n"),
    ("name,c0,c1,c2,c3,c4,c5,c6,c7,c8\n", "ann,C\n"),
    ("", "{\"id\": 1.50, \"board\": \"B\", \"tags\": [1, {\"a\": \"b c\"}], \"n\\u00e9\": null}\n"),
    ("", "{\"board\": [C], \"name\": \"\\u00e9\\n\"}\n{\"o'clock\": null, \"board\": \"B\"}\n"),
    ("[", "{\"board\": \"B\", \"id\": 2}, \"S\", "),
    ("[\n", "  {\n    \"id\": true,\n    \"board\": \"S\"\n  },\n"),
    ("", "B\nB\nB\nstart: B\ngoal: B\nB\n"),
];
const SLIPS: [&str; 16] = [
    "\n", "\"", ",", " ", "#", " # ", "'", "{", "}", "]", "\\", "0", "x", "\t", "\ngoal\n",
    "\u{feff}",
];

fn file(puzzle: &Puzzle, (header, record): (&str, &str), slips: usize, rng: &mut Rng) -> String {
    let mut tiles = puzzle.board_words(&puzzle.goal());
    let mut text = header.to_owned();
    for c in record.repeat(60).chars() {
        rng.shuffle(&mut tiles);
        match c {
            // A spreadsheet drops a leading zero.
            'B' => text += tiles.concat().trim_start_matches(|c| c == '0' && slips > 0),
            'S' => text += &tiles.join(" "),
            'C' => text += &tiles.join(","),
            other => text.push(other),
        }
    }
    for _ in 0..slips {
        let at = text.floor_char_boundary(rng.usize(text.len() / 4..text.len()));
        match rng.usize(..SLIPS.len() + 4) {
            slip if slip < SLIPS.len() => text.insert_str(at, SLIPS[slip]),
            _ => drop(text.remove(at)),
        }
    }
    text
}

fn in_words(record: &Record) -> String {
    let board = record.board().map_err(|rejected| rejected.cause.to_string());
    let extras = (record.goal(), record.label(), record.columns());
    format!("{} {board:?} {extras:?}", record.line())
}

fn by_the_rules(settings: Settings, mut text: &str) -> Vec<String> {
    let mut parser = Parser::new(settings);
    while !text.is_empty() {
        let unread = Unread { text, is_all: true, most_bytes: settings.most_bytes() };
        text = &text[parser.step(unread).ok().expect("no file here is ambiguous")..];
    }
    parser.finish();
    parser.pairing.ready.iter().map(in_words).chain(parser.recorder.notes()).collect()
}

fn by_threads(settings: Settings, text: &str, threads: usize, wanted: usize) -> Vec<String> {
    let source = Source::stored("file", Cursor::new(text.to_owned()));
    let (reader, all) = (SharedReader::new(Reader::new(source, settings)), Mutex::new(Vec::new()));
    let work = || {
        let mut chunk = Chunk::default();
        while reader.next_chunk(&mut chunk, wanted, |_, records, read| {
            read.unwrap();
            all.lock().unwrap().extend(records.iter().map(in_words));
            !records.is_empty()
        }) {}
    };
    std::thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(work))));
    [all.into_inner().unwrap(), reader.into_inner().notes()].concat()
}

#[test]
fn threads_and_the_fast_path_give_what_the_rules_give() {
    let mut rng = Rng::with_seed(1);
    for puzzle in ["eight", "shift-3x3"].map(|name| Puzzle::named(name).unwrap()) {
        let settings = Settings::new(&puzzle);
        for (form, slips) in FORMS.into_iter().flat_map(|form| (0..24).map(move |n| (form, n))) {
            let text = file(&puzzle, form, slips, &mut rng);
            let expected = by_the_rules(settings, &text);
            let found = by_threads(settings, &text, 1 + slips % 3, rng.usize(1..20));
            let differing = found.iter().zip(&expected).find(|(ours, theirs)| ours != theirs);
            assert_eq!((differing, found.len()), (None, expected.len()), "{text:?}");
        }
    }
}

#[test]
fn the_fast_path_takes_every_usual_form() {
    let puzzle = Puzzle::named("eight").unwrap();
    for form in [0, 1, 2, 4, 5, 7, 8, 9].map(|at| FORMS[at]) {
        let whole = file(&puzzle, form, 0, &mut Rng::with_seed(1));
        let (mut parser, mut text) = (Parser::new(Settings::new(&puzzle)), &whole[..]);
        while parser.pairing.ready.is_empty() || text.starts_with(['\n', ',', ' ']) {
            let unread = Unread { text, is_all: true, most_bytes: 1 << 16 };
            text = &text[parser.step(unread).ok().unwrap()..];
        }
        let (context, limits) = (parser.clean_context().unwrap(), (usize::MAX, text.len()));
        let stretch =
            super::clean::CleanReader::default().read(&context, text, limits, &mut vec![]);
        assert_eq!(stretch.bytes, text.len(), "{form:?}");
    }
}
