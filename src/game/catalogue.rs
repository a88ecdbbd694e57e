//! The games that a request can name: those of the command line, and any built-in one by its id.
//!
//! An id is a name and its settings, such as `slide-3x3;metric=multi` or `jugs;sizes=3,5;target=4`.
//! It means the same on any server. Only the command line can name a file.

use std::sync::Arc;

use super::any::{AnyGame, Sizes, with_game};
use super::rules::Game;
use super::tiles::TileGame;
use crate::answers::{Cache, Oracle, Shelf, Weighed};
use crate::error::Error;
use crate::notation::{Definition, Variant, usual_puzzle_called};
use crate::puzzle::Metric;
use crate::table::file_stem;
use crate::text::quoted;

pub const USUAL_TABS: [&str; 6] =
    ["shift-2x5", "eight", "bridge", "jugs", "slide-4x4", "cube-3x3x3"];
const LONGEST_ID: usize = 2000;

pub struct Entry {
    pub id: String,
    pub game: AnyGame,
}

pub struct Catalogue {
    pub served: Vec<Arc<Entry>>,
    opened: Cache<String, Entry>,
}

impl Weighed for Entry {
    fn bytes_held(&self) -> u64 {
        if let AnyGame::Tiles(game) = &self.game { game.oracle().bytes_held() } else { 0 }
    }
}

impl Catalogue {
    pub fn new(games: Vec<AnyGame>) -> Self {
        let mut served: Vec<Arc<Entry>> = Vec::new();
        for game in games {
            let id = id_of(&game);
            if served.iter().all(|known| known.id != id) {
                served.push(Arc::new(Entry { id, game }));
            }
        }
        Self { served, opened: Cache::default() }
    }

    /// The usual tabs, with tables in memory only.
    pub fn usual() -> Self {
        Self::new(USUAL_TABS.map(|id| open(id).expect("it is built in").game).into())
    }

    pub fn get(&self, id: &str) -> Result<Arc<Entry>, Error> {
        let served = |id: &str| self.served.iter().find(|entry| entry.id == id).cloned();
        let by_name =
            || self.served.iter().find(|entry| with_game!(&entry.game, |game| game.name() == id));
        if let Some(entry) = served(id).or_else(|| by_name().cloned()) {
            return Ok(entry);
        }
        let entry = self.opened.get_or_make(id.to_owned(), || open(id))?;
        Ok(served(&id_of(&entry.game)).unwrap_or(entry))
    }
}

/// The id that means a built-in puzzle with these changes, on any page.
pub fn variant_id(name: &str, Variant { goal, metric, moves, .. }: &Variant) -> String {
    let settings = [
        ("goal", goal.clone()),
        ("metric", metric.map(|metric| metric.to_string())),
        ("moves", moves.clone()),
    ];
    let given = settings
        .into_iter()
        .filter_map(|(key, value)| Some(format!(";{key}={}", value?.replace(';', "/"))));
    name.to_owned() + &String::from_iter(given)
}

fn id_of(game: &AnyGame) -> String {
    let listed = |numbers: &[u32]| numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
    match game {
        AnyGame::Bridge(bridge) => {
            format!("bridge;times={};limit={}", listed(bridge.times()), bridge.limit())
        }
        AnyGame::Jugs(jugs) => format!(
            "jugs;sizes={};target={}{}",
            listed(jugs.sizes()),
            listed(jugs.targets()),
            if jugs.has_tap() { "" } else { ";tap=no" }
        ),
        AnyGame::Tiles(game) => file_stem(game.oracle().puzzle()),
    }
}

/// The game that an id means, under the id that its links are to have.
fn open(id: &str) -> Result<Entry, Error> {
    if id.len() > LONGEST_ID {
        return Err(Error::input("that is too long to name a problem"));
    }
    let mut parts = id.split(';');
    let name = &parts.next().unwrap_or_default().trim().to_lowercase()[..];
    let mut variant = Variant::default();
    let mut sizes = Sizes::default();
    for setting in parts {
        let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
        let numbers = || {
            let words = value.split([',', ' ']).filter(|word| !word.is_empty());
            words.map(str::parse).collect::<Result<Vec<u32>, _>>().map_err(|_| {
                Error::input(format!(
                    "the {key} must be whole numbers, and {} is not",
                    quoted(value)
                ))
            })
        };
        match (name, key) {
            ("bridge", "times") => sizes.times = Some(numbers()?),
            ("bridge", "limit") => {
                sizes.limit = Some(
                    value
                        .trim()
                        .parse()
                        .map_err(|_| Error::input("the limit must be a whole number"))?,
                );
            }
            ("jugs", "sizes") => sizes.sizes = Some(numbers()?),
            ("jugs", "target") => sizes.target = Some(numbers()?),
            ("jugs", "tap") if value == "no" => sizes.no_tap = true,
            ("bridge" | "jugs", _) => {
                return Err(Error::input(format!("the {name} has no setting {}", quoted(setting))));
            }
            (_, "goal") => variant.goal = Some(value.to_owned()),
            (_, "moves") => variant.moves = Some(value.to_owned()),
            (_, "metric") => variant.metric = Some(Metric::named(value)?),
            _ => return Err(Error::input(format!("a puzzle has no setting {}", quoted(setting)))),
        }
    }
    // The bridge and the jugs are named with all their settings, whatever this server's are.
    let with_settings = |game: AnyGame| Entry { id: id_of(&game), game };
    Ok(match name {
        "bridge" => with_settings(AnyGame::Bridge(sizes.bridge()?)),
        "jugs" => with_settings(AnyGame::Jugs(sizes.jugs()?)),
        _ => {
            let puzzle = variant.of(built_in(name)?)?;
            let changes = if puzzle.is_usual() { Variant::default() } else { variant };
            let game = TileGame::new(Oracle::new(&puzzle, Shelf::default()));
            Entry { id: variant_id(puzzle.name(), &changes), game: AnyGame::Tiles(Box::new(game)) }
        }
    })
}

/// A built-in puzzle, by its name or by what people call it.
fn built_in(name: &str) -> Result<Definition, Error> {
    Definition::named(usual_puzzle_called(name).unwrap_or(name)).map_err(|error| {
        let forms = Vec::from_iter(Definition::families().map(|(form, _)| form));
        if forms.iter().any(|form| form.split('-').next() == name.split('-').next()) {
            return error;
        }
        Error::input(format!(
            "there is no such problem as {}; use bridge, jugs, {}",
            quoted(name),
            forms.join(", ")
        ))
    })
}
