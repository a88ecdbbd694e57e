//! A puzzle's data, with all that follows from it at little cost.

use super::data::PuzzleData;
use super::invariants::Invariants;
use super::move_set::MoveSet;
use super::tiles::Tiles;

/// What a puzzle's group and its symmetries are worked out from.
pub(crate) struct Structure {
    pub data: PuzzleData,
    pub tiles: Tiles,
    pub moves: MoveSet,
    pub invariants: Invariants,
}

impl Structure {
    pub fn of(data: PuzzleData) -> Result<Self, String> {
        data.check()?;
        let moves = MoveSet::of(&data);
        Ok(Self {
            tiles: Tiles::of(&data)?,
            invariants: Invariants::of(&data, &moves),
            moves,
            data,
        })
    }
}
