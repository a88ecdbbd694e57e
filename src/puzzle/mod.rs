//! A puzzle as data: cells in rows, a goal, and named moves that permute the cells' stickers.

mod alone;
mod arrows;
mod board;
mod data;
mod dialect;
mod extras;
mod gaps;
mod group;
mod holding;
mod invariants;
mod labelling;
mod lifting;
mod meet;
mod model;
mod move_set;
mod net;
mod positions;
mod relabel;
mod slides;
mod solvability;
mod structure;
mod subtrees;
mod symmetry;
mod tiles;
mod unsolvable;

pub(crate) use alone::distances_alone;
pub(crate) use arrows::TurnDrawing;
pub use board::{Board, Move};
pub(crate) use board::{NO_POSE, Pose, Poses};
pub use data::Metric;
pub(crate) use data::{
    MAX_MOVES, Piece, PuzzleData, Rule, check_move_count, check_move_name, check_puzzle_name,
};
pub(crate) use dialect::CSTIMER_MINX;
pub(crate) use extras::{Alias, Extras, NamedGoal, NamedStage, StickerList};
pub(crate) use gaps::Gaps;
pub(crate) use holding::{MOST_HOLDINGS, holdings};
pub(crate) use labelling::{positions_in_the_group, sticker_colours};
pub(crate) use lifting::lifted;
pub(crate) use model::Holding;
pub use model::Puzzle;
pub(crate) use move_set::{Change, SMALL_CELLS};
pub(crate) use net::{COLOURS, Facelet, Net, Side};
pub(crate) use relabel::{relabelled, usual_goal_like, with_goal};
pub(crate) use slides::SlideGraph;
pub(crate) use symmetry::Symmetry;
pub(crate) use tiles::{
    ANY_LABEL, BLANK_LABEL, Label, TWIST_MARK, Tiles, census, check_label, fingerprint,
};
pub use unsolvable::Unsolvable;
