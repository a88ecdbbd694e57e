//! A board for people to read: as words, as a grid, and why it has no solution.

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
        let mut tiles = self.tile_words(board);
        if let Some(blank) = self.blank_cell(board) {
            ".".clone_into(&mut tiles[blank]);
        }
        let width = tiles.iter().map(|tile| tile.chars().count()).max().unwrap_or(1);
        let mut cells = tiles.iter().map(|tile| format!(" {tile:>width$}"));
        let row = |&length: &usize| format!(" {}", cells.by_ref().take(length).collect::<String>());
        self.rows().iter().map(row).collect::<Vec<_>>().join("\n")
    }

    /// Why a board has no solution. The 8-puzzle has two usual goals, and each solves the other's rejects.
    pub fn why_unsolvable(&self, board: &Board, reason: &Unsolvable) -> String {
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
