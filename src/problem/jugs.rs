//! The water-jug problem.

use super::Problem;
use crate::error::Error;

const MAX_SIZE: u32 = 10_000;
const NAMES: [char; 4] = ['X', 'Y', 'Z', 'W'];

/// Two to four jugs, X, Y, Z and W, which must come to hold some amounts.
///
/// With a tap they start empty, and may be filled and emptied. Without one the first of the largest
/// starts full, and water is only poured. A state is the amount in each, and 0 past the last. A
/// move that would change nothing is illegal.
///
/// ```
/// use permtable::problem::{Pouring, Problem, shortest};
///
/// let wine = Pouring::new(&[8, 5, 3], &[4, 4], false)?;
/// assert_eq!(shortest(&wine, &wine.start(), Default::default()).solved().unwrap().len(), 7);
/// # Ok::<(), permtable::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pouring {
    sizes: Vec<u32>,
    targets: Vec<u32>,
    has_tap: bool,
    /// For each move, the jug that water leaves and the one that it enters. `None` is the tap or the drain.
    flows: Vec<(Option<usize>, Option<usize>)>,
}

impl Pouring {
    /// Jugs that hold 1 to 10,000 each. Each target must be in a jug of its own, whichever that is.
    pub fn new(sizes: &[u32], targets: &[u32], has_tap: bool) -> Result<Self, Error> {
        if !(2..=NAMES.len()).contains(&sizes.len()) {
            return Err(Error::definition("there must be two to four jugs, such as 8,5,3"));
        } else if sizes.iter().any(|size| !(1..=MAX_SIZE).contains(size)) {
            return Err(Error::definition(format!("a jug must hold 1 to {MAX_SIZE}")));
        } else if !(1..=sizes.len()).contains(&targets.len()) {
            return Err(Error::definition(
                "give at least one amount to measure, and no more than there are jugs",
            ));
        }
        let jugs = || (0..sizes.len()).map(Some);
        let at_tap =
            jugs().map(|jug| (None, jug)).chain(jugs().map(|jug| (jug, None))).filter(|_| has_tap);
        let poured =
            jugs().flat_map(|from| jugs().filter(move |&to| to != from).map(move |to| (from, to)));
        Ok(Self {
            flows: at_tap.chain(poured).collect(),
            sizes: sizes.to_vec(),
            targets: targets.to_vec(),
            has_tap,
        })
    }

    /// What each jug holds when full.
    pub fn sizes(&self) -> &[u32] {
        &self.sizes
    }

    /// The amounts to measure.
    pub fn targets(&self) -> &[u32] {
        &self.targets
    }

    /// Whether jugs may be filled and emptied.
    pub fn has_tap(&self) -> bool {
        self.has_tap
    }

    /// The jugs' names.
    pub(crate) fn names(&self) -> &[char] {
        &NAMES[..self.sizes.len()]
    }

    /// For each move, the jug that water leaves and the one that it enters. `None` is the tap or the drain.
    pub(crate) fn flows(&self) -> &[(Option<usize>, Option<usize>)] {
        &self.flows
    }

    fn targets_missing(&self, amounts: &[u32; 4]) -> usize {
        let count =
            |among: &[u32], amount: u32| among.iter().filter(|&&other| other == amount).count();
        let is_missing = |&(at, &target): &(usize, &u32)| {
            count(&self.targets[..=at], target) > count(&amounts[..self.sizes.len()], target)
        };
        self.targets.iter().enumerate().filter(is_missing).count()
    }
}

impl Problem for Pouring {
    type State = [u32; 4];

    fn start(&self) -> [u32; 4] {
        let largest = self.sizes.iter().position(|size| Some(size) == self.sizes.iter().max());
        std::array::from_fn(
            |jug| if !self.has_tap && Some(jug) == largest { self.sizes[jug] } else { 0 },
        )
    }

    fn moves(&self) -> Vec<String> {
        let name = |&flow: &(Option<usize>, Option<usize>)| match flow {
            (Some(from), Some(to)) => format!("{} to {}", NAMES[from], NAMES[to]),
            (Some(jug), None) => format!("empty {}", NAMES[jug]),
            (None, jug) => format!("fill {}", NAMES[jug.unwrap_or(0)]),
        };
        self.flows.iter().map(name).collect()
    }

    fn apply(&self, amounts: &[u32; 4], step: usize) -> Option<[u32; 4]> {
        let &(from, to) = self.flows.get(step)?;
        let mut next = *amounts;
        let room = to.map_or(u32::MAX, |jug| self.sizes[jug].saturating_sub(amounts[jug]));
        let poured = from.map_or(room, |jug| amounts[jug].min(room));
        from.inspect(|&jug| next[jug] -= poured);
        to.inspect(|&jug| next[jug] += poured);
        (poured > 0).then_some(next)
    }

    fn is_solved(&self, amounts: &[u32; 4]) -> bool {
        self.targets_missing(amounts) == 0
    }

    /// A move changes at most two jugs.
    fn estimate(&self, amounts: &[u32; 4]) -> u64 {
        self.targets_missing(amounts).div_ceil(2) as u64
    }
}

/// The usual [`Pouring`]: two jugs, X and Y, a tap, and one target.
///
/// A state is the amount in each. The default is jugs of 3 and 4, and a target of 2.
#[derive(Clone, Debug)]
pub struct Jugs(Pouring);

impl Jugs {
    /// Jugs that hold 1 to 10,000 each.
    pub fn new(sizes: [u32; 2], target: u32) -> Result<Self, Error> {
        Pouring::new(&sizes, &[target], true).map(Self)
    }

    /// What X and Y hold when full.
    pub fn sizes(&self) -> [u32; 2] {
        [self.0.sizes[0], self.0.sizes[1]]
    }

    /// The amount to measure.
    pub fn target(&self) -> u32 {
        self.0.targets[0]
    }
}

impl Default for Jugs {
    fn default() -> Self {
        Self::new([3, 4], 2).expect("these are within the limits")
    }
}

impl Problem for Jugs {
    type State = [u32; 2];

    fn start(&self) -> [u32; 2] {
        [0, 0]
    }

    fn moves(&self) -> Vec<String> {
        self.0.moves()
    }

    fn apply(&self, &[x, y]: &[u32; 2], step: usize) -> Option<[u32; 2]> {
        self.0.apply(&[x, y, 0, 0], step).map(|[x, y, ..]| [x, y])
    }

    fn is_solved(&self, &[x, y]: &[u32; 2]) -> bool {
        self.0.is_solved(&[x, y, 0, 0])
    }

    fn estimate(&self, &[x, y]: &[u32; 2]) -> u64 {
        self.0.estimate(&[x, y, 0, 0])
    }
}
