//! What permtable is timed against: twsearch's input files, and the search of a textbook.

use std::collections::{HashMap, VecDeque};

use permtable::{Board, Puzzle};

/// A shift puzzle of two rows, as twsearch defines it. It adds the inverse moves itself.
pub fn twsearch_definition(columns: usize) -> String {
    let block = |title: String, change: &dyn Fn(&mut [usize])| {
        let mut tiles: Vec<usize> = (0..2 * columns).collect();
        change(&mut tiles);
        twsearch_block(&title, tiles)
    };
    let mut text = format!("Name Shift\nSet TILE {} 1\n", 2 * columns);
    text += &block("Solved".into(), &|_| {});
    text += &block("Move Ra".into(), &|tiles| tiles[..columns].rotate_right(1));
    text += &block("Move Rb".into(), &|tiles| tiles[columns..].rotate_right(1));
    for (column, letter) in (0..columns).zip('a'..) {
        text += &block(format!("Move C{letter}"), &|tiles| tiles.swap(column, columns + column));
    }
    text
}

pub fn twsearch_scrambles(puzzle: &Puzzle, boards: &[Board]) -> String {
    let scramble = |(number, board)| {
        let tiles = puzzle.tiles(board).map(|tile| tile.parse().expect("the tiles are numbers"));
        twsearch_block(&format!("Scramble s{number}"), tiles.collect())
    };
    boards.iter().enumerate().map(scramble).collect()
}

fn twsearch_block(title: &str, tiles: Vec<usize>) -> String {
    let tiles: Vec<String> = tiles.iter().map(|tile| (tile + 1).to_string()).collect();
    format!("{title}\nTILE\n{}\nEnd\n", tiles.join(" "))
}

/// Searches the 2x5 puzzle with a queue and a hash map of predecessors, and counts its boards.
pub fn hash_map_search() -> usize {
    let goal: [u8; 10] = std::array::from_fn(|cell| cell as u8);
    let mut predecessors = HashMap::from([(goal, goal)]);
    let mut queue = VecDeque::from([goal]);
    while let Some(board) = queue.pop_front() {
        for step in 0..9 {
            let mut next = board;
            match step {
                0 => next[..5].rotate_right(1),
                1 => next[..5].rotate_left(1),
                2 => next[5..].rotate_right(1),
                3 => next[5..].rotate_left(1),
                _ => next.swap(step - 4, step + 1),
            }
            predecessors.entry(next).or_insert_with(|| {
                queue.push_back(next);
                board
            });
        }
    }
    predecessors.len()
}

/// The sum of the times that vcube has printed for its searches, which leave out loading its table.
pub fn vcube_seconds(output: &str) -> f64 {
    output.lines().filter_map(|line| line.split_whitespace().nth(1)?.parse::<f64>().ok()).sum()
}

/// The fewest flips that sort a stack, by IDA* on the gap bound.
pub fn flips_by_gaps(stack: &str) -> usize {
    fn descend(stack: &mut [u8], gaps: usize, left: usize, last: usize) -> bool {
        let is_gap = |a: u8, b: u8| usize::from(a.abs_diff(b) != 1);
        gaps == 0
            || (2..stack.len()).any(|count| {
                let gaps =
                    gaps + is_gap(stack[0], stack[count]) - is_gap(stack[count - 1], stack[count]);
                if count == last || gaps >= left {
                    return false;
                }
                stack[..count].reverse();
                let is_solved = descend(stack, gaps, left - 1, count);
                stack[..count].reverse();
                is_solved
            })
    }
    let mut stack = Vec::from_iter(stack.split(' ').map(|size| size.parse::<u8>().unwrap()));
    stack.push(stack.len() as u8 + 1);
    let gaps = stack.windows(2).filter(|pair| pair[0].abs_diff(pair[1]) != 1).count();
    (gaps..).find(|&left| descend(&mut stack, gaps, left, 0)).expect("every stack can be sorted")
}

/// The sum of the times that rob-twophase prints, one for each cube.
pub fn two_phase_seconds(output: &str) -> f64 {
    let times = output.lines().filter_map(|line| line.strip_suffix("ms")?.parse::<f64>().ok());
    times.sum::<f64>() / 1000.0
}
