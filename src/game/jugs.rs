//! The jugs as a game. A state is written as the amount in each: `0,4`.

use serde_json::{Value, json};

use super::rules::Game;
use crate::error::Error;
use crate::problem::{Jugs, Method, Outcome, Pouring, Repeats, Search};

/// A larger jug is drawn to scale.
const WIDEST: u32 = 30;

/// `a, b and c`
fn listed(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<String> = items.collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

impl Game for Pouring {
    type Problem = Self;

    fn problem(&self) -> &Self {
        self
    }

    fn name(&self) -> &str {
        "jugs"
    }

    fn title(&self) -> String {
        let usual = Jugs::default();
        if self.has_tap() && self.sizes() == usual.sizes() && self.targets() == [usual.target()] {
            return "Jugs".to_owned();
        }
        let [targets, sizes] =
            [self.targets(), self.sizes()].map(|all| listed(all.iter().map(u32::to_string)));
        format!("Jugs: {targets} from {sizes}{}", if self.has_tap() { "" } else { ", no tap" })
    }

    fn rules(&self) -> String {
        let jugs = listed(
            self.names()
                .iter()
                .zip(self.sizes())
                .map(|(name, size)| format!("{name} holds {size}")),
        );
        let moves = if self.has_tap() {
            "Fill a jug, empty it, or pour one"
        } else {
            "There is no tap, and no water may be spilt. Pour one jug"
        };
        let place =
            if self.targets().len() == 1 { " in any one" } else { ", each in a jug of its own" };
        format!(
            "Jug {jugs}. {moves} into another until it is empty or the other is full. Get exactly {}{place}.",
            listed(self.targets().iter().map(u32::to_string))
        )
    }

    fn parse(&self, text: &str) -> Result<[u32; 4], Error> {
        let words = text
            .split(|c: char| c.is_whitespace() || ",/;|()[]".contains(c))
            .filter(|word| !word.is_empty());
        let Some(amounts) = words
            .map(|word| word.parse().ok())
            .collect::<Option<Vec<u32>>>()
            .filter(|amounts| amounts.len() == self.sizes().len())
        else {
            let names = listed(self.names().iter().map(char::to_string));
            let example =
                self.text(&std::array::from_fn(|jug| if jug == 1 { self.sizes()[1] } else { 0 }));
            return Err(Error::input(format!(
                "write a state as the amounts in {names}, such as {example}"
            )));
        };
        if let Some(jug) = (0..amounts.len()).find(|&jug| amounts[jug] > self.sizes()[jug]) {
            return Err(Error::input(format!(
                "that is too much: {} holds at most {}",
                self.names()[jug],
                self.sizes()[jug]
            )));
        }
        Ok(std::array::from_fn(|jug| amounts.get(jug).copied().unwrap_or(0)))
    }

    fn text(&self, amounts: &[u32; 4]) -> String {
        amounts[..self.sizes().len()].iter().map(u32::to_string).collect::<Vec<_>>().join(",")
    }

    fn draw(&self, amounts: &[u32; 4], _: bool) -> String {
        let largest = self.sizes().iter().copied().fold(WIDEST, u32::max);
        let cells = |amount: u32| (amount * WIDEST).div_ceil(largest) as usize;
        let jug = |((name, &size), &amount): ((&char, &u32), &u32)| {
            let water = "#".repeat(cells(amount));
            let width = cells(size);
            format!("  {name} [{water:.<width$}] {amount} of {size}")
        };
        self.names().iter().zip(self.sizes()).zip(amounts).map(jug).collect::<Vec<_>>().join("\n")
    }

    fn picture(&self, amounts: &[u32; 4]) -> Value {
        json!(amounts[..self.sizes().len()])
    }

    fn scene(&self) -> Value {
        json!({ "kind": "jugs", "names": self.names(), "sizes": self.sizes(), "target": self.targets()[0], "targets": self.targets(), "tap": self.has_tap() })
    }

    fn instructions(&self) -> Vec<String> {
        let jug = |number: usize| self.names()[number];
        let instruction = |flow: &(Option<usize>, Option<usize>)| match *flow {
            (Some(from), Some(to)) => format!("pour jug {} into jug {}", jug(from), jug(to)),
            (Some(from), None) => format!("empty jug {}", jug(from)),
            (None, to) => format!("fill jug {}", jug(to.unwrap_or(0))),
        };
        self.flows().iter().map(instruction).collect()
    }

    fn dead_end(&self, amounts: &[u32; 4]) -> Option<String> {
        /// Enough for all the states of any two jugs, in a moment.
        const FEW_OPS: u64 = 200_000;
        let unit = self
            .sizes()
            .iter()
            .chain(amounts)
            .fold(0, |unit, &amount| num_integer::gcd(unit, amount));
        if let Some(target) = self.targets().iter().find(|&target| target % unit != 0) {
            return Some(format!("every amount will be a multiple of {unit}, and {target} is not"));
        }
        let search = Search::new(Method::BreadthFirst).repeats(Repeats::Seen).max_ops(FEW_OPS);
        matches!(search.run(self, amounts).outcome, Outcome::Unsolvable(_))
            .then(|| "no pouring from here gives those amounts".to_owned())
    }

    fn why_illegal(&self, amounts: &[u32; 4], step: usize) -> String {
        match self.flows()[step] {
            (Some(from), _) if amounts[from] == 0 => {
                format!("Illegal move: {} is empty.", self.names()[from])
            }
            (_, to) => format!("Illegal move: {} is already full.", self.names()[to.unwrap_or(0)]),
        }
    }
}
