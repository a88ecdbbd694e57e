//! A puzzle's tiles: their labels, and the quick way between a board and its usual text.

use super::{Board, MAX_CELLS};
use crate::simd::{Instructions, Simd, with_simd};
use crate::text::quoted;

/// Fills a board past its last cell, and marks a byte that is no tile's label.
pub(super) const NO_TILE: u8 = 0xff;
pub(super) const BLANK_LABEL: &str = "0";

/// Tiles are numbered in the order that the goal first shows them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Tiles {
    pub labels: Vec<String>,
    pub goal: Board,
    pub blank: Option<u8>,
    /// The goal's [`census`].
    census: u64,
    /// Each tile's label, if every label is one byte.
    bytes: Option<[u8; MAX_CELLS]>,
    tile_of_byte: [u8; 256],
    one_character_each: bool,
}

impl Tiles {
    pub fn of_goal(goal_labels: &[String], blank_cell: Option<u8>) -> Result<Self, String> {
        let mut labels: Vec<String> = Vec::new();
        let mut goal = Board([NO_TILE; MAX_CELLS]);
        for (cell, label) in goal_labels.iter().enumerate() {
            check_label(label)?;
            if !labels.contains(label) {
                labels.push(label.clone());
            }
            goal.0[cell] = labels.iter().take_while(|known| *known != label).count() as u8;
        }
        let blank = blank_cell.map(|cell| goal.tile_on(cell));
        if let Some(cell) = blank_cell {
            let blanks = (0..goal_labels.len()).filter(|&at| goal_labels[at] == BLANK_LABEL);
            if !blanks.eq([usize::from(cell)]) {
                return Err("a sliding puzzle's goal needs exactly one blank, written 0".to_owned());
            }
        }
        let mut bytes = [b'?'; MAX_CELLS];
        let mut tile_of_byte = [NO_TILE; 256];
        for (tile, label) in labels.iter().enumerate() {
            if let &[byte] = label.as_bytes() {
                bytes[tile] = byte;
                tile_of_byte[usize::from(byte)] = tile as u8;
            }
        }
        Ok(Self {
            goal,
            blank,
            census: census(&goal),
            bytes: labels.iter().all(|label| label.len() == 1).then_some(bytes),
            tile_of_byte,
            one_character_each: labels.iter().all(|label| label.chars().count() == 1),
            labels,
        })
    }

    pub fn label(&self, tile: u8) -> &str {
        self.labels.get(usize::from(tile)).map_or("?", String::as_str)
    }

    pub fn with_label(&self, label: &[u8]) -> Option<u8> {
        match *label {
            [byte] => Some(self.tile_of_byte[usize::from(byte)]).filter(|&tile| tile != NO_TILE),
            _ => {
                (0..).zip(&self.labels).find(|(_, known)| known.as_bytes() == label).map(|(t, _)| t)
            }
        }
    }

    pub fn with_number(&self, number: u8) -> Option<u8> {
        let digits = [number / 100, number / 10 % 10, number % 10].map(|digit| b'0' + digit);
        let length = number.checked_ilog10().unwrap_or(0) as usize + 1;
        self.with_label(&digits[3 - length..])
    }

    #[inline]
    pub fn are_all_on(&self, board: &Board) -> bool {
        census(board) == self.census
    }

    /// Reads one form that [`write`](Self::write) gives, as a board's bytes in little-endian order.
    #[inline]
    pub fn read_run_together(&self, text: &str, cells: usize) -> Option<u128> {
        if text.len() != cells {
            return None;
        }
        let (mut tiles, mut census) = (u128::MAX, 0);
        for byte in text.bytes().rev() {
            let tile = self.tile_of_byte[usize::from(byte)];
            tiles = tiles << 8 | u128::from(tile);
            census += ONE_OF[usize::from(tile)];
        }
        (census == self.census).then_some(tiles)
    }

    /// Reads the other form that [`write`](Self::write) gives, without allocating.
    pub fn read_spaced(&self, text: &str, cells: usize) -> Option<Board> {
        let mut board = Board([NO_TILE; MAX_CELLS]);
        let mut labels = text.as_bytes().split(|&byte| byte == b' ');
        for cell in &mut board.0[..cells] {
            *cell = self.with_label(labels.next()?)?;
        }
        (labels.next().is_none() && self.are_all_on(&board)).then_some(board)
    }

    #[inline]
    pub fn write(&self, board: &Board, cells: usize, out: &mut Vec<u8>) {
        if let Some(bytes) = &self.bytes {
            let tiles = board.0.map(|tile| tile % MAX_CELLS as u8);
            let end = out.len() + cells;
            with_simd!(Instructions::best(), |simd| out
                .extend_from_slice(&simd.pick(bytes, &tiles)));
            return out.truncate(end);
        }
        for (cell, &tile) in board.0[..cells].iter().enumerate() {
            if cell > 0 && !self.one_character_each {
                out.push(b' ');
            }
            out.extend_from_slice(self.label(tile).as_bytes());
        }
    }
}

/// How many of each tile a board holds, four bits a tile.
///
/// Sixteen of tile 0 look like one of tile 1 alone, but that is no board: all hold tile 0.
#[inline]
fn census(board: &Board) -> u64 {
    board.0.iter().map(|&tile| ONE_OF[usize::from(tile)]).sum()
}

static ONE_OF: [u64; 256] = {
    let mut table = [0; 256];
    let mut tile = 0;
    while tile < MAX_CELLS {
        table[tile] = 1 << (4 * tile);
        tile += 1;
    }
    table
};

/// A label must not hold anything that the board reader takes for a separator.
pub(super) fn check_label(label: &str) -> Result<(), String> {
    let allowed = |c: char| c.is_alphanumeric() || "_.?*".contains(c);
    if (1..=16).contains(&label.len()) && label.chars().all(allowed) {
        return Ok(());
    }
    Err(format!(
        "{} cannot name a tile: use up to 16 letters, digits or any of _ . ? *",
        quoted(label)
    ))
}
