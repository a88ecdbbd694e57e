//! The water-jug problem.

use super::Problem;
use crate::Error;

const MAX_SIZE: u32 = 10_000;

/// Two jugs, X and Y, start empty. Either must come to hold exactly the target.
///
/// A state is the amount in each. A move that would change nothing is illegal. The default is jugs
/// of 3 and 4, and a target of 2.
#[derive(Clone, Debug)]
pub struct Jugs {
    sizes: [u32; 2],
    target: u32,
}

impl Jugs {
    /// Jugs that hold 1 to 10,000 each.
    pub fn new(sizes: [u32; 2], target: u32) -> Result<Self, Error> {
        if sizes.iter().any(|size| !(1..=MAX_SIZE).contains(size)) {
            return Err(Error::definition(format!("a jug must hold 1 to {MAX_SIZE}")));
        }
        Ok(Self { sizes, target })
    }

    /// What X and Y hold when full.
    pub fn sizes(&self) -> [u32; 2] {
        self.sizes
    }

    /// The amount to measure.
    pub fn target(&self) -> u32 {
        self.target
    }
}

impl Default for Jugs {
    fn default() -> Self {
        Self { sizes: [3, 4], target: 2 }
    }
}

impl Problem for Jugs {
    type State = [u32; 2];

    fn start(&self) -> [u32; 2] {
        [0, 0]
    }

    fn moves(&self) -> Vec<String> {
        ["fill X", "fill Y", "empty X", "empty Y", "X to Y", "Y to X"].map(String::from).into()
    }

    fn apply(&self, state: &[u32; 2], step: usize) -> Option<[u32; 2]> {
        let (jug, other) = (step % 2, 1 - step % 2);
        let mut next = *state;
        match step / 2 {
            0 => next[jug] = self.sizes[jug],
            1 => next[jug] = 0,
            2 => {
                let poured = state[jug].min(self.sizes[other].saturating_sub(state[other]));
                (next[jug], next[other]) = (state[jug] - poured, state[other] + poured);
            }
            _ => return None,
        }
        (next != *state).then_some(next)
    }

    fn is_solved(&self, state: &[u32; 2]) -> bool {
        state.contains(&self.target)
    }
}
