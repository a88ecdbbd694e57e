//! A board for people to read: as words, as a grid, and why it has no solution.

use super::assembly::piece_kind;
use crate::puzzle::{Board, Puzzle, Unsolvable};

impl Puzzle {
    /// Each tile with its twist, if it has one.
    pub fn tile_words(&self, board: &Board) -> Vec<String> {
        let word = |(tile, twist): (&str, usize)| {
            if twist == 0 { tile.to_owned() } else { format!("{tile}+{twist}") }
        };
        self.tiles(board).zip(self.twists(board)).map(word).collect()
    }

    /// A board as a grid, indented, with a dot for the blank.
    pub fn draw(&self, board: &Board) -> String {
        if self.lists_stickers() {
            return format!("  {}", self.format_board(board));
        }
        let mut tiles = self.tile_words(board);
        if let Some(blank) = self.blank_cell(board) {
            ".".clone_into(&mut tiles[blank]);
        }
        let width = tiles.iter().map(|tile| tile.chars().count()).max().unwrap_or(1);
        let mut cells = tiles.iter().map(|tile| format!(" {tile:>width$}"));
        let row = |&length: &usize| format!(" {}", cells.by_ref().take(length).collect::<String>());
        self.rows().iter().map(row).collect::<Vec<_>>().join("\n")
    }

    /// In a cuber's words, the fewest faults that would make a solid unsolvable in this way.
    fn fault_of_a_solid(&self, board: &Board) -> Option<String> {
        let is_whole = self.extras().whole_goal().is_none();
        if !(self.has_stickers() && is_whole) || self.positions(board) == Err(Unsolvable::Stranded)
        {
            return None;
        }
        let ways = self.orientations();
        let tiles = self.tile_set();
        let mut swapped = board.clone();
        let pair = (1..ways.len()).find(|&cell| ways[cell] == ways[cell - 1])?;
        swapped.poses.swap(pair - 1, pair);
        let mut repairs =
            vec![(board.clone(), Vec::new()), (swapped, vec!["two pieces are swapped".to_owned()])];
        for cell in (0..ways.len()).filter(|&cell| !ways[..cell].contains(&ways[cell])) {
            let fault = match ways[cell] {
                2 => "an edge is flipped".to_owned(),
                other => format!("a {} is twisted", piece_kind(other.into())),
            };
            for (repaired, faults) in repairs.clone() {
                for by in 1..usize::from(ways[cell]) {
                    let mut turned = repaired.clone();
                    turned.poses[cell] = tiles.turned(turned.poses[cell], by);
                    repairs.push((turned, [&faults[..], std::slice::from_ref(&fault)].concat()));
                }
            }
        }
        repairs.retain(|(repaired, _)| self.obstacle(repaired).is_none());
        let faults = repairs.into_iter().map(|(_, faults)| faults).min_by_key(Vec::len)?;
        (!faults.is_empty()).then(|| faults.join(" and "))
    }

    /// Why a board has no solution. The 8-puzzle has two usual goals, and each solves the other's rejects.
    pub fn why_unsolvable(&self, board: &Board, reason: &Unsolvable) -> String {
        if let Some(fault) = self.fault_of_a_solid(board) {
            return format!("{fault}; check the stickers, or take it apart and put it right");
        }
        let others = ["eight", "slide-3x3"]
            .into_iter()
            .filter(|_| *reason == Unsolvable::Parity && self.slides() && self.rows() == [3; 3]);
        match others
            .filter_map(|name| Puzzle::named(name).ok())
            .find(|other| other.obstacle(board).is_none())
        {
            Some(other) => format!(
                "{reason}; it can be solved in {}, whose goal is {}",
                other.name(),
                other.format_board(&other.goal())
            ),
            None => reason.to_string(),
        }
    }
}
