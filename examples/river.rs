//! A new `Problem`: ferry a wolf, a goat and a cabbage over a river.
//!
//! Run it with `cargo run --example river`.

use permtable::problem::{Method, Outcome, Problem, Search};

struct River;

impl Problem for River {
    /// Whether the farmer, the wolf, the goat and the cabbage have crossed.
    type State = [bool; 4];

    fn start(&self) -> [bool; 4] {
        [false; 4]
    }

    fn moves(&self) -> Vec<String> {
        ["row alone", "take the wolf", "take the goat", "take the cabbage"].map(String::from).into()
    }

    fn apply(&self, state: &[bool; 4], passenger: usize) -> Option<[bool; 4]> {
        let mut next = *state;
        (next[0], next[passenger]) = (!state[0], !state[0]);
        let [farmer, wolf, goat, cabbage] = next;
        let is_safe = goat == farmer || goat != wolf && goat != cabbage;
        (state[passenger] == state[0] && is_safe).then_some(next)
    }

    fn is_solved(&self, state: &[bool; 4]) -> bool {
        *state == [true; 4]
    }
}

fn main() {
    let report = Search::new(Method::BreadthFirst).run(&River, &River.start());
    if let Outcome::Solved(steps) = report.outcome {
        steps.iter().for_each(|&step| println!("{}", River.moves()[step]));
    }
    println!("{} deque operations", report.statistics.deque_ops);
}
