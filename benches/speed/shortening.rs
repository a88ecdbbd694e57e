//! `lookup shorten`: what it saves in a given time, beside twsearch's `--shortenseqs`.

use std::path::Path;
use std::time::Duration;

use permtable::{Board, Control, Definition, Move, Notation, Oracle, Puzzle, Shelf};

use crate::timing::{Folder, Job};
use crate::{Bench, LOOKUP};

/// Samples of twsearch, so that both programs have the same moves.
const PUZZLES: [&str; 4] = ["3x3x3", "megaminx", "4x4x4obtm", "5x5x5"];
const BOARDS: u64 = 3;
const SECONDS: u64 = 5;
/// A padded solution has this many commutators, with two other moves before each.
const DETOURS: usize = 4;

impl Bench {
    pub fn shortening(&mut self, samples: &Path) {
        for name in PUZZLES {
            let file = samples.join(format!("main/{name}.tws"));
            let puzzle = Definition::from_file(&file).and_then(Definition::build).unwrap();
            let file = file.display().to_string();
            for (kind, solution) in [("word chain", by_words as Solution), ("padded", padded)] {
                let mut sums = [0; 3];
                for seed in 0..BOARDS {
                    let (board, moves) = solution(&puzzle, seed);
                    let lengths = self.shortened(&file, &puzzle, &board, &moves);
                    sums.iter_mut().zip(lengths).for_each(|(sum, length)| *sum += length);
                }
                let [given, ours, theirs] = sums.map(|sum| sum as f64 / BOARDS as f64);
                let theirs = self.twsearch.as_ref().map(|_| format!("; twsearch, {theirs:.1}"));
                self.remark(format!(
                    "{name}, {kind}, {SECONDS} s: {given:.1} moves become {ours:.1}{}",
                    theirs.unwrap_or_default()
                ));
            }
        }
    }

    /// The lengths of a solution, of what we make of it with no stored tables, and of what twsearch does.
    fn shortened(&self, file: &str, puzzle: &Puzzle, board: &Board, moves: &[Move]) -> [usize; 3] {
        let folder = Folder::new();
        let names = puzzle.move_names(board, moves, Notation::Name).unwrap();
        folder.write("moves", &(names.join(" ") + "\n"));
        let options = format!("-p {file} --max-time {SECONDS} --threads 2 --format json");
        let ours = Job::new(LOOKUP, &format!("shorten {options} {} -", puzzle.format_board(board)));
        let answer: serde_json::Value =
            serde_json::from_str(&folder.output_of(&ours.reading("moves"))).unwrap();
        // It must tell equal pieces apart. It has no limit of its own on time, and prints the length after each gain.
        let theirs =
            self.twsearch(&format!("-M 1000 -t 2 --nowrite --distinguishall --shortenseqs {file}"));
        let printed =
            theirs.map(|job| folder.output_of(&job.reading("moves").for_at_most(SECONDS)));
        let last = printed.as_ref().and_then(|text| {
            text.lines()
                .rev()
                .find_map(|line| line.strip_prefix("Current length is ")?.parse().ok())
        });
        [moves.len(), answer["length"].as_u64().unwrap() as usize, last.unwrap_or(moves.len())]
    }
}

type Solution = fn(&Puzzle, u64) -> (Board, Vec<Move>);

/// A random board, and the first solution of the word chain, which comes before any table under so short a deadline.
fn by_words(puzzle: &Puzzle, seed: u64) -> (Board, Vec<Move>) {
    let board = puzzle.random_boards(seed).next().unwrap();
    let first = Control::default().quick().max_time(Duration::from_millis(990)).max_depth(1 << 20);
    let outcome = Oracle::new(puzzle, Shelf::default()).solve(&board, first).unwrap();
    (board, outcome.solved().expect("the chain takes less than half a second"))
}

/// A solution of 24 moves, in which each commutator is made the long way round: as its inverse, until
/// that has done the same. No board comes twice, so there is no loop to cut.
fn padded(puzzle: &Puzzle, seed: u64) -> (Board, Vec<Move>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let all = Vec::from_iter(puzzle.moves());
    let undo = |step: Move| puzzle.inverse(step).unwrap();
    let after = |board: &Board, moves: &[Move]| puzzle.boards_along(board, moves).unwrap().pop();
    let goal = puzzle.goal();
    let mut moves = Vec::new();
    let mut detours = 0;
    while detours < DETOURS {
        let [first, second, a, b] = [(); 4].map(|()| all[random.usize(..all.len())]);
        let commutator = [a, b, undo(a), undo(b)];
        let powers =
            std::iter::successors(after(&goal, &commutator), |own| after(own, &commutator));
        let order = powers.take(12).position(|board| board == goal).map(|at| at + 1);
        if let Some(order @ 3..) = order {
            moves.extend([first, second]);
            moves.extend(commutator.repeat(order - 1));
            detours += 1;
        }
    }
    let scramble = Vec::from_iter(moves.iter().rev().copied().map(undo));
    (after(&goal, &scramble).unwrap(), moves)
}
