//! The fast search, the plain search and a hash-map BFS must agree on any puzzle.

use std::collections::HashMap;

use fastrand::Rng;

use super::*;
use crate::{Board, Definition, Metric, Solutions};

fn bytes_of(puzzle: &Puzzle, fast: bool, instructions: Instructions, threads: usize) -> Vec<u8> {
    let builder = Builder { fast, instructions, ..Builder::new(puzzle) };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| builder.build()).unwrap().as_bytes().to_vec()
}

/// Builds the table in every way there is, and says whether the fast search was among them.
fn assert_every_search_agrees(puzzle: &Puzzle) -> bool {
    let plain = bytes_of(puzzle, false, Instructions::best(), 3);
    let fits = Builder::new(puzzle).fast;
    for (instructions, threads) in
        [(Instructions::best(), 1), (Instructions::best(), 5), (Instructions::Portable, 2)]
    {
        let same = bytes_of(puzzle, fits, instructions, threads) == plain;
        assert!(same, "{instructions:?} on {threads} threads differs for {:?}", puzzle.parts);
    }
    fits
}

#[test]
fn the_families_give_the_same_bytes_on_both_searches() {
    for name in ["shift-2x5", "eight", "shift-3x3", "pancake-6", "lrx-7", "topspin-9", "slide-1x9"]
    {
        assert!(assert_every_search_agrees(&Puzzle::named(name).unwrap()), "{name}");
    }
    let sliding = || Definition::named("slide-3x3").unwrap();
    for definition in [sliding().metric(Metric::Multi), sliding().goal("123456aa_").unwrap()] {
        assert!(assert_every_search_agrees(&definition.build().unwrap()));
    }
}

fn random_puzzle(random: &mut Rng) -> Puzzle {
    let cells = if random.u8(..4) == 0 { random.usize(1..=5) } else { random.usize(6..=8) };
    let mut goal: Vec<usize> = (0..cells).collect();
    for _ in 0..random.usize(..5).saturating_sub(2) {
        goal[random.usize(..cells)] = goal[random.usize(..cells)];
    }
    random.shuffle(&mut goal);
    let mut text = format!("name = 'random'\nlayout = {cells}\ngoal = {goal:?}\n");
    text += &format!("inverses = {}\n[moves]\n", random.bool());
    let moves = if random.u8(..12) == 0 { random.usize(14..=70) } else { random.usize(1..=4) };
    for name in 0..moves {
        let mut moved: Vec<usize> = (0..cells).collect();
        random.shuffle(&mut moved);
        moved.truncate(random.usize(cells / 2..=cells));
        let mut targets = moved.clone();
        random.shuffle(&mut targets);
        let mut sources: Vec<usize> = (1..=cells).collect();
        moved.iter().zip(targets).for_each(|(&from, to)| sources[to] = from + 1);
        text += &format!("m{name} = {sources:?}\n");
    }
    let metric = if moves < 5 && random.u8(..4) == 0 { Metric::Multi } else { Metric::Step };
    Definition::from_toml(&text).unwrap().metric(metric).build().unwrap()
}

fn textbook_depths(puzzle: &Puzzle) -> HashMap<Board, usize> {
    let undoings: Vec<_> = puzzle.parts.rules.iter().map(|r| r.permutation.inverse()).collect();
    let mut depths = HashMap::from([(puzzle.goal(), 0)]);
    let mut queue = std::collections::VecDeque::from([puzzle.goal()]);
    while let Some(board) = queue.pop_front() {
        let depth = depths[&board] + 1;
        for before in undoings.iter().map(|undo| Board(undo.apply(&board.0))) {
            depths.entry(before).or_insert_with(|| {
                queue.push_back(before);
                depth
            });
        }
    }
    depths
}

#[test]
fn random_puzzles_agree_with_a_hash_map_search() {
    let mut random = Rng::with_seed(2);
    let (mut fast, mut partial, mut widths) = (0, 0, std::collections::BTreeSet::new());
    for _ in 0..250 {
        let puzzle = random_puzzle(&mut random);
        fast += usize::from(assert_every_search_agrees(&puzzle));
        let table = Table::build(&puzzle).unwrap();
        table.verify(&|_| {}).unwrap();
        widths.insert(format::read_header(table.as_bytes()).unwrap().packing.bits);

        let depths = textbook_depths(&puzzle);
        assert_eq!(table.reachable(), depths.len() as u64, "{:?}", puzzle.parts);
        let mut boards: Vec<Board> = depths.keys().copied().collect();
        for _ in 0..50 {
            let mut board = puzzle.goal();
            random.shuffle(&mut board.0[..puzzle.cells()]);
            boards.push(board);
        }
        partial += usize::from(boards.iter().any(|board| !depths.contains_key(board)));

        let mut solutions = Solutions::default();
        table.solve_many(&boards, &mut solutions).unwrap();
        for (board, moves) in boards.iter().zip(solutions.iter()) {
            assert_eq!(moves.map(<[_]>::len), depths.get(board).copied(), "{:?}", puzzle.parts);
            assert_eq!(table.solve(board).unwrap().as_deref(), moves);
            if let Some(moves) = moves {
                let end = moves.iter().try_fold(*board, |board, &step| puzzle.apply(&board, step));
                assert_eq!(end, Some(puzzle.goal()));
            }
        }
        for board in boards.iter().rev().take(2) {
            assert_eq!(puzzle.search_distance(board).unwrap(), depths.get(board).copied());
        }
    }
    // The puzzles must be varied enough for this to mean something.
    assert!(fast > 50 && partial > 50 && widths.len() >= 6, "{fast} {partial} {widths:?}");
}

#[test]
fn the_fast_search_needs_at_most_a_byte_a_permutation() {
    let multi = |name| Definition::named(name).unwrap().metric(Metric::Multi).build().unwrap();
    let named = |name| Puzzle::named(name).unwrap();
    for puzzle in [named("shift-2x5"), named("pancake-13"), named("pancake-16"), multi("shift-3x4")]
    {
        let permutations: u64 = (1..=puzzle.cells() as u64).product();
        assert!(FastSearch::memory(&Graph::new(&puzzle)) <= permutations, "{}", puzzle.name());
    }
}
