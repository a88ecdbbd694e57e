//! The jugs as a game. A state is written `X,Y`.

use anyhow::{Result, bail};
use permtable::problem::Jugs;
use serde_json::{Value, json};

use super::Game;

const NAMES: [char; 2] = ['X', 'Y'];
/// A larger jug is drawn to scale.
const WIDEST: u32 = 30;

impl Game for Jugs {
    type Problem = Self;

    fn problem(&self) -> &Self {
        self
    }

    fn name(&self) -> &str {
        "jugs"
    }

    fn rules(&self) -> String {
        let [x, y] = self.sizes();
        format!(
            "Jug X holds {x} and jug Y holds {y}. Fill a jug, empty it, or pour one into the other \
             until it is empty or the other is full. Get exactly {} in either.",
            self.target()
        )
    }

    fn parse(&self, text: &str) -> Result<[u32; 2]> {
        let words = text.split(|c: char| c.is_whitespace() || ",/;|()[]".contains(c));
        let amounts: Vec<_> =
            words.filter(|word| !word.is_empty()).map(str::parse::<u32>).collect();
        let [most_x, most_y] = self.sizes();
        match amounts[..] {
            [Ok(x), Ok(y)] if x <= most_x && y <= most_y => Ok([x, y]),
            [Ok(_), Ok(_)] => bail!("that is too much: X holds at most {most_x}, and Y {most_y}"),
            _ => bail!("write a state as the amounts in X and Y, such as 0,{most_y}"),
        }
    }

    fn text(&self, [x, y]: &[u32; 2]) -> String {
        format!("{x},{y}")
    }

    fn draw(&self, amounts: &[u32; 2]) -> String {
        let largest = self.sizes().into_iter().fold(WIDEST, u32::max);
        let cells = |amount: u32| (amount * WIDEST).div_ceil(largest) as usize;
        let jug = |jug: usize| {
            let (amount, size) = (amounts[jug], self.sizes()[jug]);
            let (water, width) = ("#".repeat(cells(amount)), cells(size));
            format!("  {} [{water:.<width$}] {amount} of {size}", NAMES[jug])
        };
        format!("{}\n{}", jug(0), jug(1))
    }

    fn picture(&self, amounts: &[u32; 2]) -> Value {
        json!(amounts)
    }

    fn scene(&self) -> Value {
        json!({ "kind": "jugs", "sizes": self.sizes(), "target": self.target() })
    }

    fn why_illegal(&self, amounts: &[u32; 2], step: usize) -> String {
        let (jug, other) = (NAMES[step % 2], NAMES[1 - step % 2]);
        match step / 2 {
            0 => format!("Illegal move: {jug} is already full."),
            _ if amounts[step % 2] == 0 => format!("Illegal move: {jug} is empty."),
            _ => format!("Illegal move: {other} is already full."),
        }
    }
}
