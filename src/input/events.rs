//! Whether a row is about this puzzle, where a timer or a competition says which it is about.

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
const OTHER_FIELDS: [&str; 5] =
    ["puzzle", "event", "puzzle_type", "num_wildcards", "solution_state"];

/// Santa 2023's boards can be known only by their column, since each row has tiles of its own.
pub(super) const SANTAS_BOARD: &str = "initial_state";

/// Whether a column or key of this name matters to [`mismatch`].
pub(super) fn is_an_event_field(name: &str) -> bool {
    MILLISECONDS.iter().chain(&OTHER_FIELDS).any(|known| name.trim().eq_ignore_ascii_case(known))
}

/// Why a row with these fields, by name, cannot be solved as this puzzle.
pub(super) fn mismatch(puzzle: &Puzzle, fields: &[(&str, &str)]) -> Option<String> {
    if fields.is_empty() {
        return None;
    }
    let field = |wanted: &str| {
        let named = fields.iter().find(|(name, _)| name.trim().eq_ignore_ascii_case(wanted));
        named.map(|(_, value)| value.trim())
    };
    let own = puzzle.name();
    let is_santas = field("solution_state").or(field("num_wildcards")).is_some();
    let other_type = |kind: &&str| is_santas && !kind.is_empty() && bare(kind) != bare(own);
    if let Some(kind) = field("puzzle_type").filter(other_type) {
        return Some(format!(
            "this row's puzzle_type is {}, not {own}; solve it with -p 'puzzle_info.csv#TYPE'",
            quoted(kind)
        ));
    }
    let is_some = |count: &&str| !count.is_empty() && count.parse() != Ok(0.0);
    if let Some(count) = field("num_wildcards").filter(is_some) {
        return Some(format!(
            "this row's num_wildcards is {}, and wildcards are not supported; make it 0 to solve the row exactly",
            quoted(count)
        ));
    }
    let is_a_timers = MILLISECONDS.into_iter().any(|name| field(name).is_some());
    // Elsewhere `3x3` may as well be the size of a sliding puzzle.
    if puzzle.slides() && !is_a_timers {
        return None;
    }
    // Of a puzzle that no timer knows by its name, nothing can be told.
    let own_kind = puzzle_of(own)?;
    ["puzzle", "event"].into_iter().filter_map(field).find_map(|event| {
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

/// Letters and digits alone, so that `lrx_6` is `lrx-6`.
fn bare(name: &str) -> String {
    name.to_lowercase().chars().filter(|c| c.is_alphanumeric() || *c == '/').collect()
}

/// The puzzle that has this name, or an event of this name.
fn puzzle_of(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase();
    let fits = |(puzzle, starts): &&(&str, &str)| {
        *puzzle == name || starts.split(' ').any(|start| name.starts_with(start))
    };
    EVENTS.iter().find(fits).map(|(puzzle, _)| *puzzle)
}
