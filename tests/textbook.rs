//! The textbook search. The figures come from a separate program, written to the same rules.

use permtable::problem::{Bridge, BridgeState, Problem};

use crate::support::Sandbox;

#[test]
fn the_statistics_are_those_of_the_textbook() {
    let sandbox = Sandbox::new();
    for (problem, method, figures) in [
        ("bridge", "bfs", [5, 1447, 790]),
        ("bridge", "dfs", [5, 3_899_604, 44]),
        ("jugs", "bfs", [4, 43, 10]),
        ("jugs", "dfs", [6, 20, 7]),
        ("eight", "bfs", [5, 139, 38]),
        ("eight", "dfs", [4485, 13_127, 4022]),
    ] {
        let run = sandbox.run(&format!("lookup search {problem} --method {method} --format json"));
        let found = run.exits(0).json();
        assert_eq!(["length", "deque_ops", "max_deque"].map(|key| &found[key]), figures);
        let moves = found["moves"].as_array().unwrap().iter().map(|name| name.as_str().unwrap());
        let typed: String = moves.flat_map(|name| [name, "\n"]).collect();
        sandbox.feed(&format!("lookup play {problem}"), typed).shows("You win");
    }
}

#[test]
fn a_searchs_moves_can_be_joined() {
    Sandbox::new().run("lookup search eight --join .").exits(0).shows("solution   6.8.2.1.8\n");
}

#[test]
fn the_bridge_has_ten_children_at_the_start_and_three_after_the_first_pair() {
    let bridge = Bridge::default();
    let children = |state| (0..10).filter_map(|step| bridge.apply(&state, step)).count();
    assert_eq!(children(bridge.start()), 10);
    assert_eq!(children(BridgeState::new([0, 1], true, 2)), 3);
}

#[test]
fn dropping_seen_states_loses_no_solution_that_is_in_time() {
    let sandbox = Sandbox::new();
    // The least times, by the rule in Rote's "Crossing the bridge at night" (2002).
    for (times, least) in
        [("1,2,5,10", 17), ("1,2,5,8", 15), ("1,3,6,8,12", 29), ("5,10,20,25", 60)]
    {
        for method in ["bfs", "dfs"] {
            let search =
                format!("lookup search bridge --method {method} --repeats seen --times {times}");
            sandbox.run(&format!("{search} --limit {least}")).exits(0);
            sandbox.run(&format!("{search} --limit {}", least - 1)).exits(1).shows("no solution");
        }
    }
}

#[test]
fn breadth_first_search_is_optimal_on_any_puzzle() {
    let sandbox = Sandbox::new();
    for (options, length) in [
        ("eight --from 420836751", 20),
        ("eight --from 527804361 --repeats seen", 30),
        ("shift-2x5 --from 6843971250", 6),
        ("slide-2x4 --from 07214365 --repeats seen", 36),
    ] {
        let found = sandbox.run(&format!("lookup search {options} --method bfs --format json"));
        assert_eq!(found.json()["length"], length);
    }
}

#[test]
#[ignore = "needs 700 MB of memory and half a minute"]
fn breadth_first_search_finishes_a_thirty_move_board() {
    let found = Sandbox::new().run("lookup search eight --from 527804361 --format json").json();
    assert_eq!(found["length"], 30);
}

#[test]
fn no_solution_and_gave_up_are_different_answers() {
    let sandbox = Sandbox::new();
    sandbox.run("lookup search jugs --sizes 2,4 --target 3").exits(1).shows("no solution");
    sandbox.run("lookup search eight --from 123456780").exits(1).shows("parity");
    for limit in ["--max-ops 5000", "--memory 2M"] {
        let run = sandbox.run(&format!("lookup search shift-2x5 --from 9876543210 {limit}"));
        run.fails("--repeats seen").shows("gave up").shows("max deque");
    }
}
