//! The steps of solving methods on the small cubes, and the projections that make strong tables.

use crate::puzzle::NamedGoal;

/// A goal's name, its title, what is so once it is reached, and its board.
pub(super) type Goal = [&'static str; 4];

pub(super) const POCKET_GOALS: [Goal; 2] = [
    ["face", "first face", "the bottom side has one colour", "? ? ? ? d d d d"],
    ["layer", "first layer", "the bottom layer is solved", "? ? ? ? DRF DFL DLB DBR"],
];
/// In these, `e`, `s` and `c` are pieces whose twists count, and which may change places.
pub(super) const CUBE_GOALS: [Goal; 8] = [
    [
        "cross",
        "cross",
        "the four edges of the bottom side are home",
        "? ? ? ? DF DR DB DL ? ? ? ? / ? ? ? ? ? ? ? ?",
    ],
    [
        "xcross",
        "X-cross",
        "the bottom side's edges are home, with the front right corner and the edge above it",
        "? ? ? ? DF DR DB DL FR ? ? ? / ? ? ? ? DRF ? ? ?",
    ],
    [
        "eo",
        "edge orientation (EO)",
        "no edge is flipped. A quarter turn of the front or the back flips four",
        "e e e e e e e e e e e e / ? ? ? ? ? ? ? ?",
    ],
    [
        "eoline",
        "EOLine",
        "no edge is flipped, and the front and back edges of the bottom side are home",
        "e e e e DF e DB e e e e e / ? ? ? ? ? ? ? ?",
    ],
    [
        "dr",
        "domino reduction (DR)",
        "the top and the bottom have only their two colours, and no edge between them is flipped",
        "e e e e e e e e s s s s / c c c c c c c c",
    ],
    [
        "block",
        "2×2×2 block",
        "the bottom left back corner and its three edges are home",
        "? ? ? ? ? ? DB DL ? ? ? BL / ? ? ? ? ? ? DLB ?",
    ],
    [
        "f2l",
        "first two layers (F2L)",
        "the two bottom layers are solved",
        "? ? ? ? DF DR DB DL FR FL BR BL / ? ? ? ? DRF DFL DLB DBR",
    ],
    [
        "oll",
        "last layer oriented (OLL)",
        "the two bottom layers are solved, and the top side has one colour",
        "e e e e DF DR DB DL FR FL BR BL / c c c c DRF DFL DLB DBR",
    ],
];

/// Corner twists, the slice's edges, and flips; and in the last two, each corner's layer.
pub(super) const CUBE_PATTERNS: [&str; 3] = [
    "e e e e e e e e s s s s / c c c c c c c c",
    "e e e e e e e e ? ? ? ? / u u u u d d d d",
    "e e e e e e e e s s s s / u u u u d d d d",
];

pub(super) fn named(goals: &[Goal]) -> Vec<NamedGoal> {
    let named = |&[name, title, meaning, board]: &Goal| NamedGoal {
        name: name.to_owned(),
        board: board.to_owned(),
        title: Some(title),
        meaning: Some(meaning),
    };
    goals.iter().map(named).collect()
}
