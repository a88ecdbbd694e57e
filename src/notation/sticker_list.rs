//! Reads and writes a board as its puzzle's file does: as a list of stickers, and not of pieces.

use rustc_hash::FxHashSet;

use crate::error::BoardError;
use crate::group::{Cells, Sticker};
use crate::puzzle::{
    ANY_LABEL, Board, Piece, Puzzle, PuzzleData, StickerList, check_label, sticker_colours,
};
use crate::text::{move_list, quoted};

impl StickerList {
    /// The colours round a cell, from one of its stickers on.
    fn around<'a>(
        &self,
        cells: &Cells,
        colours: &'a [impl AsRef<str>],
        sticker: Sticker,
    ) -> Vec<&'a str> {
        let ways = cells.twists()[cells.cell_of(sticker)];
        let members =
            (0..ways.into()).flat_map(|by| &self.members[usize::from(cells.turned(sticker, by))]);
        members.map(|&member| colours[member].as_ref()).collect()
    }

    /// The goal's pieces. Each is labelled by the first cell of its row that has one like it.
    pub(super) fn pieces(&self, data: &PuzzleData) -> Vec<Piece> {
        let cells = &data.cells;
        let look = |cell: usize, twist: usize| {
            self.around(cells, &self.colours, cells.sticker(cell, twist))
        };
        let piece = |cell: usize| {
            let ways = usize::from(cells.twists()[cell]);
            let modulus =
                (1..ways).find(|&twist| look(cell, twist) == look(cell, 0)).unwrap_or(ways);
            let like = |first| {
                (0..modulus)
                    .find(|&twist| look(cell, twist) == look(first, 0))
                    .map(|twist| (first, twist))
            };
            let (first, twist) = data.row_of(cell).find_map(like).expect("it is like itself");
            Piece { label: first.to_string(), twist: twist as u8, modulus: modulus as u8 }
        };
        (0..cells.len()).map(piece).collect()
    }

    /// Whether a list that was stored is one of this puzzle, so that boards can be read with it.
    pub(crate) fn describes(&self, data: &PuzzleData) -> bool {
        let cells = &data.cells;
        let members = self.members.concat();
        let shape = |sticker: Sticker| {
            (cells.twists()[cells.cell_of(sticker)], self.members[usize::from(sticker)].len())
        };
        let is_like_its_row = |sticker: Sticker| {
            let first = cells.first_sticker(data.row_of(cells.cell_of(sticker)).start);
            shape(sticker) == shape(first)
        };
        data.blank_cell.is_none()
            && self.colours.iter().all(|colour| check_label(colour).is_ok())
            && members.iter().all(|&member| member < self.colours.len())
            && FxHashSet::from_iter(&members).len() == members.len()
            && cells.stickers().all(is_like_its_row)
            && self.pieces(data) == data.goal
    }

    /// A colour for each sticker. They may be apart by anything but letters and digits, or run together.
    pub(super) fn words(&self, text: &str, puzzle: &str) -> Result<Vec<String>, BoardError> {
        let is_a_gap = |c: char| c.is_whitespace() || ",;/|[](){}\"'".contains(c);
        let mut words =
            Vec::from_iter(text.split(is_a_gap).filter(|word| !word.is_empty()).map(String::from));
        let expected = self.colours.len();
        if words.len() != expected && words.concat().chars().count() == expected {
            words = words.concat().chars().map(String::from).collect();
        }
        match words.len() {
            found if found == expected => Ok(words),
            found => Err(BoardError::Count {
                puzzle: puzzle.to_owned(),
                found,
                expected,
                missing: None,
                suggestion: None,
            }),
        }
    }

    /// The colours of a board that numbers every sticker, from 0 or from 1. Any other board is
    /// written in colours already.
    ///
    /// A goal of such numbers and `?` says where those stickers must go. Any other goal paints its
    /// places, and a sticker has the colour of the place that its number is.
    fn colours_of(&self, words: Vec<String>) -> Result<Vec<String>, BoardError> {
        let (Some(first), Some(own_first)) = (numbered_from(&words), numbered_from(&self.names))
        else {
            return Ok(words);
        };
        let count = words.len();
        let is_in_order = (own_first..).zip(&self.names).all(|(n, name)| number(name) == Some(n));
        let listed = Vec::from_iter(self.colours.iter().map(|colour| number(colour)));
        let goal_first = match (listed.contains(&Some(0)), listed.contains(&Some(count))) {
            (true, false) => 0,
            (false, true) => 1,
            _ => own_first,
        };
        let numbers = Vec::from_iter(listed.iter().flatten());
        let names_stickers = numbers
            .iter()
            .all(|&&n| (goal_first..goal_first + count).contains(&n))
            && FxHashSet::from_iter(&numbers).len() == numbers.len()
            && (goal_first..).zip(&listed).any(|(home, own)| own.is_some_and(|own| own != home));
        let has_paint = self.colours.iter().any(|own| number(own).is_none() && own != ANY_LABEL);
        if names_stickers && has_paint {
            let message = "the goal has both colours and numbers of stickers, so a board of numbers could mean two things; write the board in the goal's own words";
            return Err(BoardError::Tiles { message: message.to_owned() });
        } else if !names_stickers && !is_in_order {
            return Ok(words);
        }
        let colour = |sticker: usize| match names_stickers {
            true if listed.contains(&Some(goal_first + sticker)) => {
                (goal_first + sticker).to_string()
            }
            true => ANY_LABEL.to_owned(),
            false => self.colours[sticker].clone(),
        };
        Ok(words.iter().filter_map(|word| number(word)).map(|own| colour(own - first)).collect())
    }
}

fn number(word: &str) -> Option<usize> {
    word.parse().ok()
}

/// 0 or 1, if the words are all the numbers from there on, in some order.
fn numbered_from(words: &[String]) -> Option<usize> {
    let mut numbers: Vec<usize> = words.iter().map(|word| number(word)).collect::<Option<_>>()?;
    numbers.sort_unstable();
    let first = *numbers.first().filter(|&&first| first < 2)?;
    numbers.into_iter().eq(first..first + words.len()).then_some(first)
}

impl Puzzle {
    pub(super) fn read_sticker_list(
        &self,
        list: &StickerList,
        text: &str,
    ) -> Result<Board, BoardError> {
        let words = list.colours_of(list.words(text, self.name())?)?;
        let cells = &self.data().cells;
        let in_the_goal = sticker_colours(self, &self.goal());
        let fault = |message| BoardError::Tiles { message };
        let mut poses = self.tile_set().no_poses();
        for (cell, pose) in poses[..cells.len()].iter_mut().enumerate() {
            let shown = list.around(cells, &words, cells.first_sticker(cell));
            let mut stickers = self.data().row_of(cell).flat_map(|home| {
                (0..cells.twists()[cell].into()).map(move |twist| cells.sticker(home, twist))
            });
            let home = stickers.find(|&sticker| list.around(cells, &list.colours, sticker) == shown).ok_or_else(|| {
                let places = Vec::from_iter((1..=words.len()).map(|place| place.to_string()));
                let places = move_list(list.around(cells, &places, cells.first_sticker(cell)));
                fault(format!("places {places} always hold one piece, and none that can come there shows {}; check those stickers", quoted(&shown.join(" "))))
            })?;
            *pose = in_the_goal[usize::from(home)];
        }
        let board = self.tile_set().board(poses).ok_or_else(|| {
            fault(
                "some piece appears too often, and another is missing; check the stickers"
                    .to_owned(),
            )
        })?;
        match self.board_words(&board).iter().zip(&words).position(|(read, word)| read != word) {
            Some(at) => Err(fault(format!(
                "place {} never moves, and must show {}",
                at + 1,
                list.colours[at]
            ))),
            None => Ok(board),
        }
    }

    /// By cell and then by pose, how many of a board's [words](Self::board_words) that pose makes
    /// differ from the goal's. `None` where the pose cannot be.
    pub(crate) fn wrong_stickers(&self) -> Vec<Vec<Option<u16>>> {
        let (cells, tiles) = (&self.data().cells, self.tile_set());
        let in_the_goal = sticker_colours(self, &self.goal());
        let of_cell = |cell: usize| {
            let mut wrong = vec![None; tiles.poses.len()];
            let fits =
                |&home: &Sticker| cells.twists()[cells.cell_of(home)] == cells.twists()[cell];
            for home in cells.stickers().filter(fits) {
                let pose = in_the_goal[usize::from(home)];
                wrong[usize::from(pose)] = match &self.extras().sticker_list {
                    None => Some(u16::from(pose != tiles.goal.poses[cell])),
                    Some(list) if self.data().row_of(cell).contains(&cells.cell_of(home)) => {
                        let [shown, wanted] = [home, cells.first_sticker(cell)]
                            .map(|sticker| list.around(cells, &list.colours, sticker));
                        Some(shown.iter().zip(&wanted).filter(|(a, b)| a != b).count() as u16)
                    }
                    Some(_) => continue,
                };
            }
            wrong
        };
        (0..cells.len()).map(of_cell).collect()
    }

    /// A board's words as it is written: its [tiles](Self::tile_words), or the stickers of its file.
    pub fn board_words(&self, board: &Board) -> Vec<String> {
        let Some(list) = &self.extras().sticker_list else { return self.tile_words(board) };
        let in_the_goal = sticker_colours(self, &self.goal());
        let mut words = list.colours.clone();
        for (members, colour) in list.members.iter().zip(sticker_colours(self, board)) {
            let home = in_the_goal.iter().position(|&known| known == colour).unwrap_or(0);
            for (&member, &at_home) in members.iter().zip(&list.members[home]) {
                words[member].clone_from(&list.colours[at_home]);
            }
        }
        words
    }
}
