//! Random puzzles of every kind, for the tests.

use fastrand::Rng;

use crate::compact::Compact;
use crate::group::{Cells, MAX_CELLS, MAX_STICKERS};
use crate::index::Graph;
use crate::notation::Definition;
use crate::puzzle::{Board, Extras, MAX_MOVES, Metric, Move, Piece, Puzzle, PuzzleData, Rule};

/// A few sets of pieces, some with twists, some alike, and among many cells that barely move.
pub fn random_puzzle(random: &mut Rng) -> Puzzle {
    let mut rows = match random.u8(..5) {
        0 => vec![random.usize(1..=5)],
        1 => vec![random.usize(2..=4), random.usize(2..=4)],
        _ => vec![random.usize(5..=7)],
    };
    rows.extend(std::iter::repeat_n(2, if random.u8(..5) == 0 { random.usize(5..=9) } else { 0 }));
    let mut twists = Vec::new();
    let mut goal = Vec::new();
    for &size in &rows {
        let ways = if random.bool() { 1 } else { random.u8(2..=if size > 5 { 2 } else { 4 }) };
        let mut labels: Vec<usize> = (goal.len()..goal.len() + size).collect();
        for _ in 0..random.usize(..6).saturating_sub(3) {
            labels[random.usize(..size)] = labels[random.usize(..size)];
        }
        let ignored = random.u64(..) & random.u64(..) & if random.u8(..3) == 0 { !0 } else { 0 };
        let is_askew = random.u8(..5) == 0;
        for label in labels {
            let modulus = if ignored >> label & 1 == 1 { 1 } else { ways };
            goal.push(Piece {
                label: label.to_string(),
                twist: if is_askew { random.u8(..modulus) } else { 0 },
                modulus,
            });
        }
        twists.extend(vec![ways; size]);
    }
    let cells = Cells::new(twists).unwrap();
    let mut rules = Vec::new();
    let is_two_way = random.bool();
    let keeps_sums = random.bool();
    for name in 0..if random.u8(..12) == 0 { random.usize(14..=70) } else { random.usize(1..=4) } {
        let mut sources = Vec::from_iter(0..cells.len());
        let mut turns = vec![0; cells.len()];
        let mut first = 0;
        for (row, &size) in rows.iter().enumerate() {
            let mut moved: Vec<usize> = (first..first + size).collect();
            random.shuffle(&mut moved);
            moved.truncate(if row < 2 {
                random.usize(size / 2..=size)
            } else {
                2 * usize::from(name == 0)
            });
            let mut targets = moved.clone();
            let ways = cells.twists()[first];
            let mut sum = 0;
            random.shuffle(&mut targets);
            for (&from, &to) in moved.iter().zip(&targets) {
                let turn = if keeps_sums && Some(&to) == targets.last() {
                    (ways - sum) % ways
                } else {
                    random.u8(..ways)
                };
                sources[to] = from;
                turns[to] = turn;
                sum = (sum + turn) % ways;
            }
            first += size;
        }
        let permutation = cells.permutation(&sources, &turns).unwrap();
        rules.extend(is_two_way.then(|| Rule::new(format!("m{name}'"), permutation.inverse())));
        rules.push(Rule::new(format!("m{name}"), permutation));
    }
    let data = PuzzleData {
        name: "random".to_owned(),
        metric: Metric::Step,
        rows,
        cells,
        goal,
        blank_cell: None,
        rules,
    };
    let puzzle = Puzzle::from_data(data, Default::default()).unwrap();
    if Graph::new(&compact(&puzzle)).len() <= 60_000 { puzzle } else { random_puzzle(random) }
}

pub fn random_sliding_puzzle(random: &mut Rng) -> Puzzle {
    let (name, cells) = random
        .choice([
            ("slide-2x3", 6),
            ("slide-2x4", 8),
            ("slide-3x3", 9),
            ("slide-1x5", 5),
            ("slide-2x2", 4),
        ])
        .unwrap();
    let mut goal: Vec<usize> = (0..cells).collect();
    for _ in 0..random.usize(..4).saturating_sub(1) {
        goal[random.usize(1..cells)] = goal[random.usize(1..cells)];
    }
    random.shuffle(&mut goal);
    let metric = if random.u8(..3) == 0 { Metric::Multi } else { Metric::Step };
    Definition::named(name)
        .unwrap()
        .goal(&format!("{goal:?}"))
        .unwrap()
        .metric(metric)
        .build()
        .unwrap()
}

/// A ring of nine or ten flipping edges and one of three twisting corners, with a mirror.
pub fn random_mirrored_puzzle(random: &mut Rng) -> Puzzle {
    let edges = random.u8(9..=10);
    let cells = Cells::new([vec![2; edges.into()], vec![3; 3]].concat()).unwrap();
    let turning = |sign: u8, by: u8, corners: [u8; 3], turns: &[u8]| {
        let ring = (0..edges).map(|edge| (edge * sign + by) % edges);
        cells
            .permutation(
                &Vec::from_iter(ring.chain(corners.map(|at| edges + at)).map(usize::from)),
                turns,
            )
            .unwrap()
    };
    let mirror = turning(edges - 1, 0, [0, 2, 1], &[]);
    let mut effects = indexmap::IndexSet::new();
    for by in [1, random.u8(..edges), random.u8(..edges)] {
        let mut turns = Vec::from_iter(cells.twists().iter().map(|&ways| random.u8(..ways)));
        turns[0] = turns[1..edges.into()].iter().sum::<u8>() % 2;
        let mut corners = [0, 1, 2];
        random.shuffle(&mut corners);
        let effect = turning(if by == 1 { 1 } else { edges - 1 }, by, corners, &turns);
        for effect in [effect.conjugate(&mirror), effect] {
            effects.extend([effect.inverse(), effect]);
        }
    }
    let data = PuzzleData {
        name: "mirrored".to_owned(),
        metric: Metric::Step,
        rows: vec![edges.into(), 3],
        goal: (0..).zip(cells.twists()).map(|(label, &ways)| Piece::upright(label, ways)).collect(),
        cells,
        blank_cell: None,
        rules: (0..)
            .zip(effects)
            .map(|(name, effect)| Rule::new(format!("m{name}"), effect))
            .collect(),
    };
    let pattern = format!("s {} u d d", "e ".repeat(usize::from(edges) - 1));
    Puzzle::from_data(data, Extras { patterns: vec![pattern], ..Default::default() }).unwrap()
}

/// Any order of each row's pieces, with any twists.
pub fn any_board(puzzle: &Puzzle, random: &mut Rng) -> Board {
    let mut board = puzzle.goal();
    let mut first = 0;
    for &size in puzzle.rows() {
        random.shuffle(&mut board.poses[first..first + size]);
        first += size;
    }
    for pose in &mut board.poses[..puzzle.cells()] {
        *pose = puzzle.tile_set().turned(*pose, random.usize(..12));
    }
    board
}

/// A puzzle with as many pieces, stickers or moves as one may have. Its moves are any shuffles
/// with any twists, so it has no short words for the quick methods to find.
pub fn random_puzzle_at_the_limits(random: &mut Rng) -> Puzzle {
    let pieces = random.choice([1, 3, 17, 40, 64, MAX_CELLS]).unwrap();
    let ways = random.choice([1, (MAX_STICKERS / pieces).min(255)]).unwrap() as u8;
    let cells = Cells::new(vec![ways; pieces]).unwrap();
    let colours = random.choice([pieces.div_ceil(3), pieces]).unwrap();
    let moves = random.choice([1, 2, 5, MAX_MOVES]).unwrap();
    let is_two_way = random.bool();
    let mut rules: Vec<Rule> = Vec::new();
    for number in 0..moves {
        let mut sources = Vec::from_iter(0..pieces);
        random.shuffle(&mut sources);
        let turns = Vec::from_iter((0..pieces).map(|_| random.u8(..ways)));
        let permutation = match rules.last() {
            Some(last) if is_two_way && number % 2 == 1 => last.permutation.inverse(),
            _ => cells.permutation(&sources, &turns).unwrap(),
        };
        rules.push(Rule::new(format!("m{number}"), permutation));
    }
    let data = PuzzleData {
        name: "limits".to_owned(),
        metric: Metric::Step,
        rows: vec![pieces],
        cells,
        goal: (0..pieces).map(|piece| Piece::upright(piece % colours, ways)).collect(),
        blank_cell: None,
        rules,
    };
    Puzzle::from_data(data, Default::default()).unwrap()
}

/// The compact form of a puzzle that is known to have one.
pub fn compact(puzzle: &Puzzle) -> Compact {
    Compact::of(puzzle).unwrap()
}

/// Random moves, and the board that they lead to.
pub fn wander(puzzle: &Puzzle, from: &Board, count: usize, random: &mut Rng) -> (Vec<Move>, Board) {
    let (mut moves, mut board) = (Vec::new(), from.clone());
    for _ in 0..count {
        let Some((step, next)) = random.choice(Vec::from_iter(puzzle.successors(&board))) else {
            break;
        };
        moves.push(step);
        board = next;
    }
    (moves, board)
}
