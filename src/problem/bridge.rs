//! The bridge-crossing problem.

use super::Problem;
use super::typed::crossings;
use crate::error::Error;

const MAX_PEOPLE: usize = 8;
const MAX_MINUTES: u32 = 1000;

/// People cross a bridge from west to east, one or two at a time, with the one flashlight and at
/// the slower pace. All must be east within the time limit.
///
/// The moves are each person alone, then each pair. The default is P1, P2, P5 and P10 in 17 minutes.
#[derive(Clone, Debug)]
pub struct Bridge {
    times: Vec<u32>,
    limit: u32,
    /// For each move, who crosses, a bit a person, and how long that takes.
    crossings: Vec<(u8, u32)>,
}

/// Who is where, and the time so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BridgeState {
    east: u8,
    flashlight_east: bool,
    minutes: u32,
}

impl BridgeState {
    /// A state with these people east, each given by their place in [`Bridge::times`].
    pub fn new(east: impl IntoIterator<Item = usize>, flashlight_east: bool, minutes: u32) -> Self {
        let people = east.into_iter().filter(|&person| person < MAX_PEOPLE);
        Self { east: people.fold(0, |set, person| set | 1 << person), flashlight_east, minutes }
    }

    /// Whether this person is on the east bank.
    pub fn is_east(&self, person: usize) -> bool {
        person < MAX_PEOPLE && self.east >> person & 1 == 1
    }

    /// Whether the flashlight is on the east bank.
    pub fn flashlight_east(&self) -> bool {
        self.flashlight_east
    }

    /// The minutes that have passed.
    pub fn minutes(&self) -> u32 {
        self.minutes
    }
}

impl Bridge {
    /// A bridge for 1 to 8 people, who take 1 to 1,000 minutes each.
    pub fn new(times: &[u32], limit: u32) -> Result<Self, Error> {
        if !(1..=MAX_PEOPLE).contains(&times.len())
            || times.iter().any(|time| !(1..=MAX_MINUTES).contains(time))
        {
            return Err(Error::definition(format!(
                "the bridge takes 1 to {MAX_PEOPLE} people, of 1 to {MAX_MINUTES} minutes each"
            )));
        }
        let people = 0..times.len();
        let alone = people.clone().map(|a| (a, a));
        let pairs = people.flat_map(|a| (a + 1..times.len()).map(move |b| (a, b)));
        let crossings = alone.chain(pairs).map(|(a, b)| (1 << a | 1 << b, times[a].max(times[b])));
        Ok(Self { crossings: crossings.collect(), times: times.to_vec(), limit })
    }

    /// The minutes that each person takes.
    pub fn times(&self) -> &[u32] {
        &self.times
    }

    /// The minutes allowed.
    pub fn limit(&self) -> u32 {
        self.limit
    }

    /// Each person's name: `P5`, or `P5a` and `P5b` where two take the same time.
    pub fn people(&self) -> Vec<String> {
        let alike = |time, among: &[u32]| among.iter().filter(|&&other| other == time).count();
        let name = |(person, &time): (usize, &u32)| match alike(time, &self.times) {
            1 => format!("P{time}"),
            _ => format!("P{time}{}", char::from(b'a' + alike(time, &self.times[..person]) as u8)),
        };
        self.times.iter().enumerate().map(name).collect()
    }
}

impl Default for Bridge {
    fn default() -> Self {
        Self::new(&[1, 2, 5, 10], 17).expect("these are within the limits")
    }
}

impl Problem for Bridge {
    type State = BridgeState;

    fn start(&self) -> BridgeState {
        BridgeState::default()
    }

    fn moves(&self) -> Vec<String> {
        let people = self.people();
        let name = |&(crossing, _): &(u8, u32)| {
            let names = (0..people.len()).filter(|person| crossing >> person & 1 == 1);
            names.map(|person| people[person].as_str()).collect::<Vec<_>>().join("+")
        };
        self.crossings.iter().map(name).collect()
    }

    fn apply(&self, state: &BridgeState, step: usize) -> Option<BridgeState> {
        let &(crossing, minutes) = self.crossings.get(step)?;
        let with_flashlight = if state.flashlight_east { state.east } else { !state.east };
        (crossing & !with_flashlight == 0).then(|| BridgeState {
            east: state.east ^ crossing,
            flashlight_east: !state.flashlight_east,
            minutes: state.minutes.saturating_add(minutes),
        })
    }

    fn is_solved(&self, state: &BridgeState) -> bool {
        (0..self.times.len()).all(|person| state.is_east(person)) && state.minutes <= self.limit
    }

    fn read_moves(&self, text: &str) -> Result<Vec<usize>, Error> {
        crossings(&self.moves(), text)
    }

    fn position(&self, state: &BridgeState) -> (BridgeState, u64) {
        (BridgeState { minutes: 0, ..*state }, u64::from(state.minutes))
    }

    /// Its minutes.
    fn cost(&self, _: &BridgeState, step: usize) -> u64 {
        self.crossings.get(step).map_or(0, |&(_, minutes)| minutes.into())
    }

    /// The slowest on the west bank must cross, after someone has brought them the flashlight.
    fn estimate(&self, state: &BridgeState) -> u64 {
        let bank = |east: bool| {
            (0..self.times.len())
                .filter(move |&person| state.is_east(person) == east)
                .map(|person| self.times[person])
        };
        let fetch = bank(true).min().filter(|_| state.flashlight_east).unwrap_or(0);
        bank(false).max().map_or(0, |slowest| (slowest + fetch).into())
    }
}
