//! A puzzle's tiles and their labels.
//!
//! A *pose* is a tile with a twist, and is what a board holds. Tiles are numbered in the order of
//! their labels, so puzzles with the same tiles number them alike. Without twists, a label, its
//! tile and its pose all have one number.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::board::{Board, NO_POSE, Pose, Poses};
use super::data::PuzzleData;
use crate::group::CellSet;
use crate::simd::{LANE, Lane};
use crate::text::{is_digits, quoted};

/// The number of a label.
pub(crate) type Label = u16;

pub(crate) const BLANK_LABEL: &str = "0";
/// In a goal, the tile that stands for any that the goal does not name.
pub(crate) const ANY_LABEL: &str = "?";
/// Comes between a label and its twist.
pub(crate) const TWIST_MARK: char = '+';

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Tile {
    pub label: Label,
    /// The twists of the cells that it can be on, and how many of those look different.
    ways: u8,
    pub modulus: u8,
    pub first_pose: Pose,
    /// The cells that hold it in the goal.
    pub homes: CellSet,
}

#[derive(Clone, Debug)]
pub(crate) struct Tiles {
    pub labels: Vec<String>,
    pub all: Vec<Tile>,
    /// For each pose, its tile and its twist.
    pub poses: Vec<(u16, u8)>,
    pub goal: Board,
    /// How often each tile occurs in the goal.
    wanted: SmallVec<[u16; 32]>,
    pub blank: Option<Pose>,
    /// For each cell, its number of twists, and the cells of its row.
    pub cells: Vec<(u8, CellSet)>,
    /// The number of each label that is one byte long; and that of any label.
    pub label_of_byte: [Label; 256],
    numbers: FxHashMap<Vec<u8>, Label>,
    /// Set if a board is at most 16 bytes, a byte a tile: those bytes, and the goal's [`census`].
    pub one_lane: Option<(Lane, u64)>,
    pub runs_together: bool,
}

impl Tiles {
    pub fn of(data: &PuzzleData) -> Result<Self, String> {
        let mut labels: Vec<String> = data.goal.iter().map(|piece| piece.label.clone()).collect();
        labels.sort_by(|a, b| counting_order(a).cmp(&counting_order(b)));
        labels.dedup();
        labels.iter().try_for_each(|label| check_label(label))?;

        let numbers =
            FxHashMap::from_iter(labels.iter().map(|label| label.as_bytes().to_vec()).zip(0..));

        let mut cells = Vec::new();
        let mut start = 0;
        for &length in &data.rows {
            let row = CellSet::from_iter(start..start + length);
            cells.extend(data.cells.twists()[start..][..length].iter().map(|&ways| (ways, row)));
            start += length;
        }
        let mut all: Vec<Tile> = Vec::new();
        for (cell, (piece, &(ways, row))) in data.goal.iter().zip(&cells).enumerate() {
            let name = &piece.label;
            let modulus = piece.modulus;
            let label = numbers[name.as_bytes()];
            let is_namesake = |tile: &Tile| (tile.label, tile.ways) == (label, ways);
            if !ways.is_multiple_of(modulus) || piece.twist >= modulus {
                return Err(format!(
                    "{name} has a twist that its cell, with {ways} orientations, cannot have"
                ));
            } else if all
                .iter()
                .any(|t| is_namesake(t) && t.modulus != modulus && t.homes.meets(row))
            {
                return Err(format!(
                    "the twist of one {name} is ignored, and that of another is not"
                ));
            }
            match all.iter_mut().find(|tile| is_namesake(tile) && tile.modulus == modulus) {
                Some(tile) => tile.homes.insert(cell),
                None => all.push(Tile {
                    label,
                    ways,
                    modulus,
                    first_pose: 0,
                    homes: [cell].into_iter().collect(),
                }),
            }
        }
        all.sort();

        let mut poses = Vec::new();
        let mut goal = Poses::from_elem(NO_POSE, cells.len().max(LANE));
        let mut identity = data.cells.twists().to_vec();
        for (number, tile) in (0..).zip(&mut all) {
            tile.first_pose = poses.len() as Pose;
            poses.extend((0..tile.modulus).map(|twist| (number, twist)));
            for cell in tile.homes.iter() {
                goal[cell] = tile.first_pose + Pose::from(data.goal[cell].twist);
            }
            identity.extend(labels[usize::from(tile.label)].bytes());
            identity.extend([0, tile.ways, tile.modulus]);
            identity.extend(tile.homes.len().to_le_bytes());
        }
        let goal = Board { poses: goal, fingerprint: fingerprint(&identity) };

        let blank = data.blank_cell.map(|cell| goal.poses[cell]);
        if let Some(cell) = data.blank_cell {
            let blanks = (0..cells.len()).filter(|&at| data.goal[at].label == BLANK_LABEL);
            if !blanks.eq([cell]) {
                return Err("a sliding puzzle's goal needs exactly one blank, written 0".to_owned());
            }
        }
        let mut label_of_byte = [NO_POSE; 256];
        for (number, label) in (0..).zip(&labels) {
            if let &[byte] = label.as_bytes() {
                label_of_byte[usize::from(byte)] = number;
            }
        }
        let is_plain = !data.cells.have_twists();
        let fits_a_lane =
            is_plain && cells.len() <= 16 && labels.iter().all(|label| label.len() == 1);
        let one_lane = fits_a_lane.then(|| {
            let byte = |label| labels.get(label).map_or(b'?', |label: &String| label.as_bytes()[0]);
            (
                std::array::from_fn(byte),
                goal.poses[..16].iter().map(|&pose| census(pose as u8)).sum(),
            )
        });
        let runs_together = is_plain && labels.iter().all(|label| label.chars().count() == 1);
        let wanted = all.iter().map(|tile| tile.homes.len() as u16).collect();
        Ok(Self {
            labels,
            all,
            poses,
            goal,
            wanted,
            blank,
            cells,
            label_of_byte,
            numbers,
            one_lane,
            runs_together,
        })
    }

    /// The number of a pose's tile. A pose of another puzzle counts as the first.
    #[inline(always)]
    pub fn tile_number(&self, pose: Pose) -> usize {
        self.poses.get(usize::from(pose)).map_or(0, |&(tile, _)| usize::from(tile))
    }

    #[inline(always)]
    pub fn tile(&self, pose: Pose) -> &Tile {
        &self.all[self.tile_number(pose)]
    }

    #[inline(always)]
    pub fn twist(&self, pose: Pose) -> usize {
        self.poses.get(usize::from(pose)).map_or(0, |&(_, twist)| usize::from(twist))
    }

    #[inline(always)]
    pub fn turned(&self, pose: Pose, by: usize) -> Pose {
        self.tile(pose).pose(self.twist(pose) + by)
    }

    #[inline]
    pub fn label(&self, pose: Pose) -> &str {
        &self.labels[usize::from(self.tile(pose).label)]
    }

    pub fn label_number(&self, label: &[u8]) -> Option<Label> {
        match *label {
            [byte] => Some(self.label_of_byte[usize::from(byte)]).filter(|&label| label != NO_POSE),
            _ => self.numbers.get(label).copied(),
        }
    }

    /// The tile that a label means on a cell. Sets may share labels, and then the row decides.
    #[inline]
    pub fn tile_on(&self, cell: usize, label: Label) -> Option<&Tile> {
        let (ways, row) = self.cells[cell];
        let from_label =
            self.all[usize::from(label)..].iter().take_while(|tile| tile.label <= label);
        let mut fitting = from_label.filter(|tile| (tile.label, tile.ways) == (label, ways));
        let first = fitting.next()?;
        Some(if first.homes.meets(row) {
            first
        } else {
            fitting.find(|tile| tile.homes.meets(row)).unwrap_or(first)
        })
    }

    /// How often each tile occurs. [`NO_POSE`] is none.
    pub fn counts(&self, poses: &[Pose]) -> SmallVec<[u16; 32]> {
        let mut counts = SmallVec::from_elem(0, self.all.len());
        for &(tile, _) in poses.iter().filter_map(|&pose| self.poses.get(usize::from(pose))) {
            counts[usize::from(tile)] += 1;
        }
        counts
    }

    /// Room for a board's poses, with none in it yet.
    #[inline]
    pub fn no_poses(&self) -> Poses {
        Poses::from_elem(NO_POSE, self.goal.poses.len())
    }

    /// A board, if these poses are those of the goal's tiles.
    pub fn board(&self, poses: Poses) -> Option<Board> {
        (self.counts(&poses) == self.wanted)
            .then_some(Board { poses, fingerprint: self.goal.fingerprint })
    }
}

impl Tile {
    #[inline(always)]
    pub fn pose(&self, twist: usize) -> Pose {
        self.first_pose + (twist % usize::from(self.modulus)) as Pose
    }
}

/// Numbers first, by value; then words. So a blank is always the first label.
fn counting_order(label: &str) -> (usize, &str) {
    (if is_digits(label) { label.len() } else { usize::MAX }, label)
}

/// One of a pose below 16, in a sum that has four bits for each.
///
/// Sixteen of one pose look like one of the next alone, but that is no board of sixteen cells.
#[inline(always)]
pub(crate) fn census(pose: u8) -> u64 {
    static ONE_OF: [u64; 256] = {
        let mut table = [0; 256];
        let mut pose = 0;
        while pose < 16 {
            table[pose] = 1 << (4 * pose);
            pose += 1;
        }
        table
    };
    ONE_OF[usize::from(pose)]
}

/// 64-bit FNV-1a, which will not change between releases as a library's hash might.
pub(crate) fn fingerprint(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

/// A label must not hold anything that the board reader takes for a separator.
pub(crate) fn check_label(label: &str) -> Result<(), String> {
    let allowed = |c: char| c.is_alphanumeric() || "_.?*".contains(c);
    if (1..=16).contains(&label.len()) && label.chars().all(allowed) {
        return Ok(());
    }
    Err(format!(
        "{} cannot name a tile: use up to 16 letters, digits or any of _ . ? *",
        quoted(label)
    ))
}
