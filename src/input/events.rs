//! Whether a row is about this puzzle, where a timer says which it is about.

use super::contest::{self, Terms, is_named};
use crate::puzzle::Puzzle;
use crate::text::quoted;

/// Each puzzle, with how the names of its events begin in csTimer, Twisty Timer and the WCA's
/// files. The first that fits counts, so the cuboids come before the cubes.
const EVENTS: [(&str, &str); 24] = [
    ("a cuboid", "133 223 233 334 335 336 337 2x2x3 2x2x4 3x3x2 3x3x4 3x3x5"),
    ("cube-2x2x2", "222 2x2"),
    (
        "cube-3x3x3",
        "333 3x3 3bld 3oh nocache_333 edges corners pll oll lsll ll zbll coll cll ell 2gll zzll zbls \
         eols wvls vls f2l eoline eocross easyc easyxc sbrx cmll lse mt3qb mteole mttdr mt6cp mtcdrll \
         mtl5ep ttll 2gen roux 3gen_ half",
    ),
    ("pyraminx", "pyr"),
    ("skewb", "skewb skb"),
    ("slide-3x3", "8prp 8prap 8prmp"),
    ("slide-4x4", "15prp 15prap 15prmp 15pat 15pm"),
    ("cube-4x4x4", "444 4x4 4edge"),
    ("cube-5x5x5", "555 5x5 5edge"),
    ("cube-6x6x6", "666 6x6 6edge"),
    ("cube-7x7x7", "777 7x7 7edge"),
    ("cube-8x8x8", "888 8x8"),
    ("cube-9x9x9", "999 9x9"),
    ("cube-10x10x10", "101010 10x10"),
    ("megaminx", "mega mgm minx mlsll"),
    ("kilominx", "kilo klm"),
    ("master pyraminx", "mpyr"),
    ("fto", "fto"),
    ("square-1", "sq1 sq-1 sqr square"),
    ("clock", "clock clk"),
    ("Redi cube", "redi"),
    ("gear cube", "gear"),
    ("Ivy cube", "ivy"),
    ("Dino cube", "dino"),
];

/// Only a timer's own file has one of these: Twisty Timer's backup, or csTimer's export as we read it.
const MILLISECONDS: [&str; 2] = ["time(millis)", "millis"];
const EVENT_NAMES: [&str; 2] = ["puzzle", "event"];

/// The names and values of those fields of a row that may say which puzzle it is about.
pub(super) struct EventFields<'a>(pub Vec<(&'a str, &'a str)>);

/// Whether a column or key of this name is one of those.
pub(super) fn is_an_event_field(name: &str) -> bool {
    let mut known = MILLISECONDS.iter().chain(&EVENT_NAMES).chain(&contest::FIELDS);
    known.any(|known| is_named(name, known))
}

impl<'a> EventFields<'a> {
    fn get(&self, wanted: &str) -> Option<&'a str> {
        let named = self.0.iter().find(|(name, _)| is_named(name, wanted));
        named.map(|(_, value)| value.trim())
    }

    /// What they say as a competition's row, whose board is in the field of this name.
    pub fn terms(&self, board: &str) -> Terms {
        Terms::of(|name| self.get(name), board)
    }
}

/// Why a row with these fields cannot be solved as this puzzle.
pub(super) fn mismatch(puzzle: &Puzzle, fields: &EventFields) -> Option<String> {
    if fields.0.is_empty() {
        return None;
    }
    let (own, field) = (puzzle.name(), |name: &str| fields.get(name));
    let is_a_timers = MILLISECONDS.into_iter().any(|name| field(name).is_some());
    // Elsewhere `3x3` may as well be the size of a sliding puzzle.
    if puzzle.slides() && !is_a_timers {
        return None;
    }
    // Of a puzzle that no timer knows by its name, nothing can be told.
    let own_kind = puzzle_of(own)?;
    EVENT_NAMES.into_iter().filter_map(field).find_map(|event| {
        match puzzle_of(event) {
            Some(kind) if kind == own_kind => None,
            Some(kind) => {
                Some(format!("this row's event is {} ({kind}), not {own}", quoted(event)))
            }
            // In csTimer, `input` is for scrambles that were typed in. Other sheets name competitions.
            None if !is_a_timers || ["", "input"].contains(&event) => None,
            None => {
                Some(format!("this row's event is {}, which is not one of {own}", quoted(event)))
            }
        }
    })
}

/// The puzzle that has this name, or an event of this name.
fn puzzle_of(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase();
    let fits = |(puzzle, starts): &&(&str, &str)| {
        *puzzle == name || starts.split(' ').any(|start| name.starts_with(start))
    };
    EVENTS.iter().find(fits).map(|(puzzle, _)| *puzzle)
}
