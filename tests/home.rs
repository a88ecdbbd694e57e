//! The 2x5 puzzle, against rules and a search that share nothing with the library.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::collections::VecDeque;

use permtable::{Error, Puzzle, Solutions, Solver, Table};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::support::{Sandbox, table};

type Grid = [[u8; 5]; 2];
const GOAL: Grid = [[0, 1, 2, 3, 4], [5, 6, 7, 8, 9]];

fn play([mut top, mut bottom]: Grid, number: i32) -> Grid {
    match number {
        1 => top.rotate_right(1),
        -1 => top.rotate_left(1),
        2 => bottom.rotate_right(1),
        -2 => bottom.rotate_left(1),
        _ => std::mem::swap(&mut top[number as usize - 3], &mut bottom[number as usize - 3]),
    }
    [top, bottom]
}

#[test]
fn every_board_gets_a_real_solution_of_the_least_length() {
    let mut depths = FxHashMap::from_iter([(GOAL, 0u8)]);
    let mut queue = VecDeque::from([(GOAL, 0)]);
    while let Some((grid, depth)) = queue.pop_front() {
        for next in [1, -1, 2, -2, 3, 4, 5, 6, 7].map(|number| play(grid, number)) {
            depths.entry(next).or_insert_with(|| {
                queue.push_back((next, depth + 1));
                depth + 1
            });
        }
    }
    assert_eq!(depths.len(), 3_628_800);

    let solver = Solver::new();
    depths.par_iter().for_each(|(&grid, &depth)| {
        let moves = solver.solve(grid).unwrap();
        assert_eq!(moves.len(), usize::from(depth), "{grid:?}");
        assert_eq!(moves.into_iter().fold(grid, play), GOAL, "{grid:?}");
    });
}

#[test]
fn a_grid_that_is_no_permutation_is_an_error() {
    let solver = Solver::new();
    for (tile, cause) in [(1, "1 appears twice"), (10, "10"), (255, "255")] {
        let error = solver.solve([[tile, 1, 2, 3, 4], GOAL[1]]).unwrap_err();
        assert!(matches!(error, Error::Board(_)) && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_board_of_another_puzzle_is_an_error() {
    let table = table("shift-2x3");
    for name in ["pancake-5", "pancake-7"] {
        let board = Puzzle::named(name).unwrap().goal();
        assert!(matches!(table.solve(&board), Err(Error::Board(_))));
        let many = table.solve_many(&[table.puzzle().goal(), board], &mut Solutions::default());
        assert!(matches!(many, Err(Error::Board(_))));
    }
}

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[allow(unsafe_code)]
// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[test]
fn a_shared_table_solves_without_allocating() {
    let table: std::sync::Arc<Table> = table("shift-2x5").into();
    let board = table.puzzle().parse_board("6843971250").unwrap();
    let solve = move || {
        let (mut moves, before) = (Vec::with_capacity(table.diameter()), ALLOCATIONS.get());
        let length = table.solve_into(&board, &mut moves).unwrap().map(<[_]>::len);
        (length, ALLOCATIONS.get() - before)
    };
    assert_eq!(std::thread::spawn(solve).join().unwrap(), (Some(6), 0));
}

#[test]
fn a_move_that_is_a_number_is_said_in_words() {
    let sandbox = Sandbox::new();
    let info = sandbox.run("lookup info");
    for words in [
        "4: swap the second column",
        "1: rotate the top row right",
        "-2: rotate the bottom row left",
    ] {
        info.shows(&format!(" {words}\n"));
        for help in ["lookup --help", "lookup solve --help"] {
            sandbox.run(help).shows(words);
        }
    }
    assert_eq!(
        sandbox.run("lookup info --format json").json()["words"]["7"],
        "swap the fifth column"
    );
    sandbox.run("lookup info -p eight").shows("N: slide tile N");
    // Each board is one move from its goal, and shows what that move must do.
    for (options, board, words) in [
        ("shift-3x3", "072/315/648", "-5 (rotate the second column up)"),
        ("shift-2x4 --metric multi", "2301/4567", "1x2 (rotate the top row right by 2)"),
        ("slide-2x3", "120/453", "3 (slide tile 3 up)"),
        ("slide-2x3 --metric multi", "123/045", "5 (slide tile 5 left, with those in its way)"),
        ("pancake-5", "32145", "3 (reverse the first 3 tiles)"),
        ("burnt-3", "2+1,1+1,3", "2 (reverse the first 2 tiles, and turn each over)"),
        ("burnt-3", "1+1,2,3", "1 (turn the first tile over)"),
        ("lrx-4", "2134", "X"),
    ] {
        sandbox
            .run(&format!("lookup -p {options} {board} --steps"))
            .shows(&format!("move 1: {words}\n"));
    }
}
