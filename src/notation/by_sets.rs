//! Boards as other tools give them, set by set: a position of twsearch, or a KPattern of cubing.js.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::error::BoardError;
use crate::group::Permutation;
use crate::puzzle::{Board, Piece, Pose, Puzzle};
use crate::text::{json_fault, printable, quoted};

/// What another tool says of one set: each cell's piece, counted from 0, and its twist.
#[derive(Clone)]
pub(super) struct SetPosition {
    pub pieces: Vec<u16>,
    /// `None` is a twist that does not count.
    pub twists: Vec<Option<u8>>,
}

/// One orbit of a KPattern of cubing.js.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Orbit {
    pieces: Vec<u16>,
    orientation: Vec<u8>,
    /// For each cell, how many of its piece's twists look different; 0 is all of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    orientation_mod: Vec<u8>,
}

/// cubing.js gives the centres of a cube an orbit, though they move only with the whole cube.
const CENTRES: &str = "CENTERS";

impl Puzzle {
    /// The board that another tool gives set by set. A set that it leaves out has the goal's
    /// pieces, with twists of 0.
    pub(super) fn board_of_sets(
        &self,
        sets: Vec<Option<SetPosition>>,
    ) -> Result<Board, BoardError> {
        let mut words = Vec::new();
        let mut rest = &self.data().goal[..];
        for (&size, set) in self.rows().iter().zip(sets.into_iter().chain([None])) {
            let ways = self.orientations()[words.len()];
            let solved = rest.split_off(..size).unwrap_or_default();
            let Some(SetPosition { pieces, twists }) = set else {
                words.extend(solved.iter().map(|piece| piece.label.clone()));
                continue;
            };
            for (piece, twist) in pieces.into_iter().zip(twists) {
                let label = self.label_of_number(solved, piece);
                words.push(match twist {
                    _ if ways == 1 => label,
                    None => format!("{label}+?"),
                    Some(twist) => format!("{label}+{}", self.twist_elsewhere(twist, ways)),
                });
            }
        }
        self.parse_tiles(&words.join(" "))
    }

    /// The label of the piece that another tool numbers so, from 0, in a set that is `solved` thus.
    pub(super) fn label_of_number(&self, solved: &[Piece], number: u16) -> String {
        // Where pieces have names, a number stands for the one whose home is that cell.
        let named = solved
            .get(usize::from(number))
            .filter(|home| home.label.starts_with(char::is_alphabetic));
        let number = usize::from(number) + usize::from(self.extras().first_label);
        named.map_or(number.to_string(), |home| home.label.clone())
    }

    /// A twist as other tools count it, or the reverse.
    pub(super) fn twist_elsewhere(&self, twist: u8, ways: u8) -> u8 {
        if self.extras().counts_twists_backwards && (1..ways).contains(&twist) {
            ways - twist
        } else {
            twist
        }
    }

    /// A KPattern's board, named for the puzzle as it is held; and the rotation to that holding.
    pub(super) fn parse_kpattern(
        &self,
        text: &str,
    ) -> Result<(Board, Option<&Permutation>), BoardError> {
        let syntax = |message: String| BoardError::Syntax { message };
        let mut orbits: IndexMap<String, Orbit> = serde_json::from_str(text).map_err(|error| {
            syntax(format!("this is not a KPattern: {}", printable(&json_fault(&error))))
        })?;
        let names = &self.extras().set_names;
        let mut sets = Vec::new();
        let mut moduli = Vec::new();
        for (name, &size) in names.iter().zip(self.rows()) {
            let orbit = orbits
                .shift_remove(name)
                .filter(|orbit| orbit.pieces.len() == size && orbit.orientation.len() == size);
            let Orbit { pieces, orientation, orientation_mod } = orbit.ok_or_else(|| {
                syntax(format!(
                    "the KPattern needs {size} pieces and orientations for {}",
                    quoted(name)
                ))
            })?;
            moduli.extend(orientation_mod.into_iter().chain(std::iter::repeat(0)).take(size));
            sets.push(Some(SetPosition {
                pieces,
                twists: orientation.into_iter().map(Some).collect(),
            }));
        }
        let centres = orbits.shift_remove(CENTRES).filter(|_| !self.extras().rotations.is_empty());
        if let Some(name) = orbits.keys().next().or(names.is_empty().then_some(&String::new())) {
            return Err(syntax(format!("{} has no orbit {}", self.name(), quoted(name))));
        }
        let board = self.board_of_sets(sets)?;
        let hides_a_twist = |(&given, &pose): (&u8, &Pose)| {
            given > 0 && !given.is_multiple_of(self.tile_set().tile(pose).modulus)
        };
        if moduli.iter().zip(&board.poses).any(hides_a_twist) {
            return Err(syntax(format!(
                "its orientationMod ignores twists that count in {}; ignore those in the goal, with +?",
                self.name()
            )));
        }
        let Some((centres, net)) = centres.zip(self.extras().net.as_ref()) else {
            return Ok((self.as_held(&board), self.rotation_shown_by(&board)));
        };
        let sides = net.sides_as_read();
        let fits = |rotation: &&Permutation| {
            let source = |&side: &usize| {
                let sticker = net.facelets.iter().find(|facelet| facelet.side == side)?.sticker?;
                let from = net.side_of(rotation.source(sticker))?;
                sides.iter().position(|&side| side == from).map(|at| at as u16)
            };
            sides.iter().map(source).eq(centres.pieces.iter().copied().map(Some))
        };
        let rotation = self.holdings().iter().map(|holding| &holding.rotation).find(fits);
        let rotation = rotation.ok_or_else(|| {
            syntax("no way to hold the cube puts its centres in that order".to_owned())
        })?;
        // Any centres that were added for a search with slices are not in the KPattern, and are home.
        let mut renamed = self
            .renamed_for(
                rotation,
                &self.with_added_cells_of(&self.permuted(&self.goal(), rotation), board.clone()),
            )
            .unwrap_or(board);
        renamed = self.with_added_cells_of(&self.goal(), renamed);
        Ok((renamed, Some(rotation)))
    }

    fn with_added_cells_of(&self, other: &Board, mut board: Board) -> Board {
        let added = self.cells() - self.extras().added_cells..self.cells();
        board.poses[added.clone()].copy_from_slice(&other.poses[added]);
        board
    }

    /// A board as a KPattern of cubing.js, on one line. `None` if the puzzle has no named orbits,
    /// or its goal has forgotten which piece is which.
    pub fn kpattern(&self, board: &Board) -> Option<String> {
        let whole = self.whole();
        let extras = self.extras();
        let board = whole
            .owns(board)
            .then(|| whole.as_held(board))
            .filter(|_| !extras.set_names.is_empty())?;
        let mut cells = whole.tiles(&board).zip(whole.twists(&board)).zip(self.orientations());
        let mut orbits = IndexMap::new();
        let modulus = |(&pose, &ways): (&Pose, &u8)| whole.tile_set().tile(pose).modulus % ways;
        let mut moduli = board.poses.iter().zip(self.orientations()).map(modulus);
        let mut rest = &whole.data().goal[..];
        for (name, &size) in extras.set_names.iter().zip(self.rows()) {
            let solved = rest.split_off(..size)?;
            let entry = |((label, twist), &ways): ((&str, usize), &u8)| {
                let by_number = label
                    .parse::<u16>()
                    .ok()
                    .and_then(|number| number.checked_sub(extras.first_label.into()));
                let piece = by_number
                    .or_else(|| Some(solved.iter().position(|home| home.label == label)? as u16))?;
                Some((piece, self.twist_elsewhere(twist as u8, ways)))
            };
            let (pieces, orientation) =
                cells.by_ref().take(size).map(entry).collect::<Option<_>>()?;
            let moduli = Some(Vec::from_iter(moduli.by_ref().take(size)));
            let orientation_mod =
                moduli.filter(|all| all.iter().any(|&own| own > 0)).unwrap_or_default();
            orbits.insert(name.as_str(), Orbit { pieces, orientation, orientation_mod });
        }
        if let Some(net) = extras.net.as_ref().filter(|net| {
            extras.added_cells > 0 || net.facelets.iter().any(|facelet| facelet.sticker.is_none())
        }) {
            let sides = net.sides.len();
            // A centre shows no twist.
            let (orientation, orientation_mod) = (vec![0; sides], vec![1; sides]);
            let pieces = (0..sides as u16).collect();
            orbits.insert(CENTRES, Orbit { pieces, orientation, orientation_mod });
        }
        serde_json::to_string(&orbits).ok()
    }
}
