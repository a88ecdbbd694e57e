//! The bridge as a game. A state is written `west | east @minutes`, with `*` for the flashlight.

use serde_json::{Value, json};

use super::rules::Game;
use crate::error::Error;
use crate::problem::{Bridge, BridgeState, Method, Problem, Search};

/// Who is on one bank, and the flashlight's mark if it is there.
fn bank(bridge: &Bridge, state: &BridgeState, east: bool) -> String {
    let people = bridge.people().into_iter().enumerate();
    let here = people.filter(|&(person, _)| state.is_east(person) == east).map(|(_, name)| name);
    let flashlight = (state.flashlight_east() == east).then(|| "*".to_owned());
    here.chain(flashlight).collect::<Vec<_>>().join(" ")
}

fn read(bridge: &Bridge, text: &str) -> Result<BridgeState, String> {
    let (banks, minutes) = text.split_once('@').unwrap_or((text, "0"));
    let minutes = minutes.trim().parse().map_err(|_| "the minutes after `@` are not a number")?;
    let (west, east) = banks.split_once(['|', '/']).ok_or("there is no `|` between the banks")?;
    if banks.matches('*').count() != 1 {
        return Err("there must be one flashlight, `*`".to_owned());
    }
    let mut unplaced: Vec<(usize, String)> = bridge.people().into_iter().enumerate().collect();
    let mut place = |bank: &str| -> Result<Vec<usize>, String> {
        let words = bank
            .split(|c: char| c.is_whitespace() || ",*+".contains(c))
            .filter(|word| !word.is_empty());
        let person = |word: &str| {
            let bare = word.trim_start_matches(['P', 'p']);
            let is_meant = |(person, name): &(usize, String)| {
                name[1..] == *bare || bridge.times()[*person].to_string() == bare
            };
            let at = unplaced
                .iter()
                .position(is_meant)
                .ok_or(format!("`{word}` is nobody, or is there twice"))?;
            Ok(unplaced.remove(at).0)
        };
        words.map(person).collect()
    };
    let (_, people_east) = (place(west)?, place(east)?);
    match unplaced.first() {
        Some((_, name)) => Err(format!("{name} is on neither bank")),
        None => Ok(BridgeState::new(people_east, east.contains('*'), minutes)),
    }
}

/// The earliest that all can be east, whatever the limit.
fn least_minutes(bridge: &Bridge, state: &BridgeState) -> Option<u32> {
    let unhurried = Bridge::new(bridge.times(), u32::MAX).expect("the same people may cross");
    let steps = Search::new(Method::UniformCost).run(&unhurried, state).outcome.solved()?;
    steps
        .iter()
        .try_fold(*state, |state, &step| bridge.apply(&state, step))
        .map(|end| end.minutes())
}

impl Game for Bridge {
    type Problem = Self;

    fn problem(&self) -> &Self {
        self
    }

    fn name(&self) -> &str {
        "bridge"
    }

    fn title(&self) -> String {
        let usual = Self::default();
        if (self.times(), self.limit()) == (usual.times(), usual.limit()) {
            return "Bridge".to_owned();
        }
        let times = Vec::from_iter(self.times().iter().map(u32::to_string));
        format!("Bridge: {} in {}", times.join(", "), self.limit())
    }

    fn rules(&self) -> String {
        format!(
            "{} take that many minutes to cross the bridge. One or two cross at a time, with the \
             flashlight and at the slower pace. Get everyone east within {} minutes.",
            self.people().join(", "),
            self.limit()
        )
    }

    fn parse(&self, text: &str) -> Result<BridgeState, Error> {
        let example = self.text(&self.start());
        read(self, text).map_err(|fault| {
            Error::input(format!(
                "{fault}; write a state as west | east @minutes, such as \"{example}\""
            ))
        })
    }

    fn text(&self, state: &BridgeState) -> String {
        let banks = format!("{} | {}", bank(self, state, false), bank(self, state, true));
        format!("{} @{}", banks.trim(), state.minutes())
    }

    fn draw(&self, state: &BridgeState, _: bool) -> String {
        let (west, east) = (bank(self, state, false), bank(self, state, true));
        let width = self.people().join(" ").len() + " *".len();
        let minutes = state.minutes();
        let limit = self.limit();
        format!(
            "  west {west:>width$} |========| {east:<width$} east\n  {minutes} of {limit} minutes used; * is the flashlight"
        )
    }

    fn picture(&self, state: &BridgeState) -> Value {
        let east: Vec<bool> = (0..self.times().len()).map(|person| state.is_east(person)).collect();
        json!({ "east": east, "flashlight_east": state.flashlight_east(), "minutes": state.minutes() })
    }

    fn scene(&self) -> Value {
        json!({ "kind": "bridge", "people": self.people(), "limit": self.limit() })
    }

    fn why_illegal(&self, state: &BridgeState, step: usize) -> String {
        let side = if state.flashlight_east() { "east" } else { "west" };
        format!(
            "Illegal move: {} cannot cross, since the flashlight is {side} and all who cross must be with it.",
            self.moves()[step]
        )
    }

    fn instructions(&self) -> Vec<String> {
        let send = |name: &String| format!("send {} over the bridge", name.replace('+', " and "));
        self.moves().iter().map(send).collect()
    }

    fn cost_unit(&self) -> Option<&'static str> {
        Some("minutes")
    }

    fn why_exhausted(&self, state: &BridgeState) -> String {
        match least_minutes(self, state) {
            Some(least) => format!(
                "the limit is {} minutes, and the quickest way takes {least}; raise the limit",
                self.limit()
            ),
            None => "nobody can bring the flashlight".to_owned(),
        }
    }

    fn cheaper_win(&self, start: &BridgeState, end: &BridgeState) -> Option<String> {
        let least = least_minutes(self, start).filter(|&least| least < end.minutes())?;
        Some(format!(
            "That is the fewest crossings, but they took {} minutes, and the least time is {least}.",
            end.minutes()
        ))
    }

    fn dead_end(&self, state: &BridgeState) -> Option<String> {
        self.obstacle(state).or_else(|| match least_minutes(self, state) {
            Some(least) => (least > self.limit()).then(|| {
                let limit = self.limit();
                format!("the quickest way ends after {least} minutes, and the limit is {limit}")
            }),
            None => Some(self.why_exhausted(state)),
        })
    }

    fn obstacle(&self, state: &BridgeState) -> Option<String> {
        let minutes = state.minutes();
        let limit = self.limit();
        (minutes > limit)
            .then(|| format!("{minutes} minutes have passed, and the limit is {limit}"))
    }
}
