//! The games in the terminal, played from a pipe.

use crate::support::Sandbox;

const SHIFT: &str = "lookup play --from 1634052789";

#[test]
fn a_win_is_compared_with_the_optimum_and_a_typo_costs_nothing() {
    let sandbox = Sandbox::new();
    let run = sandbox.feed(SHIFT, "8\n4 oops\n4\r\n1\n");
    run.exits(0).shows("`8` is not a move").shows("You win in 2 moves. That is optimal!");
    sandbox.feed(SHIFT, "4\n-1\n-1\n-1\n-1\n").shows("3 more than the optimum of 2");
}

#[test]
fn repeating_a_position_loses_shift_2x5_alone() {
    let sandbox = Sandbox::new();
    sandbox.feed(SHIFT, "3\n3\n").exits(1).shows("repeats the starting position");
    sandbox.feed(SHIFT, "3\n2\n-2\n").exits(1).shows("repeats the position after move 1");
    sandbox.feed(SHIFT, "3\nundo\n3\nreset\n3\nquit\n3\n").exits(0);
    sandbox.feed("lookup play eight", "6\n6\n6 8 2 1 8\n").exits(0).shows("You win in 7 moves");
}

#[test]
fn hint_and_solve_lead_home() {
    let sandbox = Sandbox::new();
    sandbox.feed(SHIFT, "hint\n").shows("play 4").shows("2 moves away");
    sandbox.feed("lookup play --depth 9", "hint\n").shows("9 moves away");
    sandbox.feed("lookup play jugs", "solve\n").shows("in 4 moves: [1, 5, 1, 5]");
    sandbox.feed("lookup play jugs --join .", "solve\n").shows("in 4 moves: 1.5.1.5");
    sandbox.feed("lookup play bridge", "3\nhint\n").shows("no solution from here");
}

#[test]
fn an_illegal_move_is_explained_and_not_counted() {
    let sandbox = Sandbox::new();
    for (problem, moves, why, win) in [
        ("eight", "1\n6 8 2 1 8\n", "tile 1 cannot slide", "5 moves"),
        ("bridge", "5\n3\n1 10 2 5\n", "the flashlight is east", "5 moves"),
        ("jugs --sizes 3,5 --target 4", "3\n2 6 3 6 2 6\n", "X is empty", "6 moves"),
    ] {
        let run = sandbox.feed(&format!("lookup play {problem}"), moves);
        run.exits(0).shows(why).shows(&format!("You win in {win}. That is optimal!"));
    }
}

#[test]
fn crossing_too_slowly_is_no_win() {
    let run = Sandbox::new().feed("lookup play bridge", "7 1 6 1 5\n");
    assert!(!run.shows("19 minutes have passed").out.contains("You win"));
}

#[test]
fn a_bridge_that_cannot_be_won_in_time_says_so_at_once() {
    let sandbox = Sandbox::new();
    // The two well-known ways over this bridge take 17 minutes and, with P1 as the guide, 19.
    sandbox.feed("lookup play bridge --limit 16", "").shows("ends after 17 minutes");
    sandbox.feed("lookup play bridge", "P1+P10\n").shows("ends after 19 minutes");
    assert!(!sandbox.feed("lookup play bridge", "P1+P2\n").out.contains("cannot be solved"));
}
