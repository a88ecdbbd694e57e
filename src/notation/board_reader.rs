//! Reads a board as people write it: decides which tile each word means, or says why none fits.

use super::assembly::piece_kind;
use super::board_syntax::{self, is_blank, letter, number, words_of};
use crate::error::BoardError;
use crate::puzzle::{
    ANY_LABEL, BLANK_LABEL, Board, Label, NO_POSE, Pose, Poses, Puzzle, TWIST_MARK, check_label,
};
use crate::text::{counted, is_digits, quoted};

/// A way to spell a puzzle's tiles.
#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    /// The puzzle's own labels.
    Own,
    /// Counting from 0 or 1; after 9 come 10 or A.
    NumbersFrom(usize),
    /// A, B, C and so on.
    Letters,
}

impl Puzzle {
    /// A board from its tiles' numbers in reading order, which must be the puzzle's own.
    ///
    /// ```
    /// let puzzle = permtable::Puzzle::named("slide-2x2")?;
    /// assert_eq!(puzzle.board_of_numbers(&[1, 2, 3, 0])?, puzzle.goal());
    /// # Ok::<(), permtable::Error>(())
    /// ```
    pub fn board_of_numbers(&self, numbers: &[impl Copy + Into<i64>]) -> Result<Board, BoardError> {
        let words = || Vec::from_iter(numbers.iter().map(|&number| number.into().to_string()));
        if let Some(list) = &self.extras().sticker_list {
            return self.read_sticker_list(list, &words().join(" "));
        }
        let found = numbers.len();
        let expected = self.cells();
        let tiles = self.tile_set();
        if found != expected {
            let puzzle = self.name().to_owned();
            return Err(BoardError::Count {
                puzzle,
                found,
                expected,
                missing: None,
                suggestion: None,
            });
        }
        if let Some(board) = tiles.read_numbers(numbers) {
            return Ok(board);
        }
        let words = words();
        let poses = self.poses(&words, Spelling::Own, &[]);
        tiles.board(poses.clone()).ok_or_else(|| self.explain(&words, &poses, Spelling::Own, &[]))
    }

    pub(super) fn parse_tiles(&self, text: &str) -> Result<Board, BoardError> {
        let tiles = self.tile_set();
        if let Some(board) = tiles.read_spaced(text) {
            return Ok(board);
        }
        let words = words_of(text, self.name(), self.rows(), self.slides()).or_else(|error| {
            let added = self.extras().added_cells;
            let rows = &self.rows()[..self.rows().len() - usize::from(added > 0)];
            let words = words_of(text, self.name(), rows, false).ok().filter(|_| added > 0);
            let words = words.ok_or_else(|| self.with_missing_tile(text, error))?;
            Ok([&words[..], &self.tile_words(&self.goal())[words.len()..]].concat())
        })?;
        let sequence = self.sequence();
        let spellings =
            [Spelling::Own, Spelling::NumbersFrom(1), Spelling::Letters, Spelling::NumbersFrom(0)];
        let spellings = &spellings[..if sequence.is_empty() { 1 } else { 4 }];

        // Two spellings never both fit: each needs a word for its first tile that the other lacks.
        let mut readings = Vec::new();
        for &spelling in spellings {
            let poses = self.poses(&words, spelling, &sequence);
            match tiles.board(poses.clone()) {
                Some(board) => return Ok(board),
                None => readings.push((spelling, poses)),
            }
        }
        // Counted from 0, a slip in the last tile would pass for a blank.
        for (_, mut poses) in readings.iter().take(3).cloned() {
            if let Some((cell, blank)) =
                poses[..self.cells()].iter().position(|&pose| pose == NO_POSE).zip(tiles.blank)
            {
                poses[cell] = blank;
                if let Some(board) = tiles.board(poses) {
                    return Ok(board);
                }
            }
        }
        let lacking = |poses: &Poses| {
            let found = tiles.counts(poses);
            tiles
                .all
                .iter()
                .zip(found)
                .map(|(tile, found)| tile.homes.len().saturating_sub(found.into()))
                .sum::<usize>()
        };
        let (spelling, poses) =
            readings.iter().min_by_key(|(_, poses)| lacking(poses)).expect("its own was tried");
        Err(self.explain(&words, poses, *spelling, &sequence))
    }

    /// Names the tile that a text lacks, if it has all the others. To leave one out is a likelier
    /// slip than to give the board of another puzzle.
    fn with_missing_tile(&self, text: &str, mut error: BoardError) -> BoardError {
        let tiles = self.tile_set();
        if let BoardError::Count { found, expected, missing, suggestion, .. } = &mut error
            && *found + 1 == *expected
            && let Ok(words) = words_of(text, self.name(), &[*found], self.slides())
        {
            let counts = tiles.counts(&self.poses(&words, Spelling::Own, &[]));
            let lacking = tiles.all.iter().zip(counts).flat_map(|(tile, count)| {
                let lacks = tile.homes.len().saturating_sub(count.into());
                std::iter::repeat_n(tile.first_pose, lacks)
            });
            if let [pose] = Vec::from_iter(lacking)[..] {
                let is_blank = Some(pose) == tiles.blank;
                *missing = Some(if is_blank { "the blank" } else { tiles.label(pose) }.to_owned());
                *suggestion = None;
            }
        }
        error
    }

    /// The labels other than the blank's in counting order, if they count up from 0, 1 or A.
    fn sequence(&self) -> Vec<Label> {
        let tiles = self.tile_set();
        let labels =
            || (0..tiles.labels.len() as Label).filter(|&label| Some(label) != tiles.blank);
        let in_order = |spelling: Spelling| {
            let spelled = |place| {
                let word = spelling.word(place);
                let in_any_case = || tiles.label_number(word.to_lowercase().as_bytes());
                tiles
                    .label_number(word.as_bytes())
                    .or_else(in_any_case)
                    .filter(|&label| Some(label) != tiles.blank)
            };
            (0..labels().count()).map(spelled).collect::<Option<Vec<Label>>>()
        };
        [Spelling::NumbersFrom(0), Spelling::NumbersFrom(1), Spelling::Letters]
            .into_iter()
            .find_map(in_order)
            .unwrap_or_default()
    }

    fn poses(&self, words: &[String], spelling: Spelling, sequence: &[Label]) -> Poses {
        let mut poses = self.tile_set().no_poses();
        for (cell, word) in words.iter().enumerate() {
            poses[cell] = self.pose_spelled(cell, word, spelling, sequence).unwrap_or(NO_POSE);
        }
        poses
    }

    fn pose_spelled(
        &self,
        cell: usize,
        word: &str,
        spelling: Spelling,
        sequence: &[Label],
    ) -> Option<Pose> {
        let tiles = self.tile_set();
        let ways = usize::from(self.orientations()[cell]);
        let (word, twist) =
            match (word.split_once(TWIST_MARK), word.strip_prefix(board_syntax::is_dash)) {
                (Some((word, ANY_LABEL)), _) if ways > 1 => (word, None),
                (Some((word, twist)), _) if is_digits(twist) => {
                    (word, Some(twist.parse().ok().filter(|&twist| twist < ways)?))
                }
                // A signed permutation, as burnt pancakes are written.
                (None, Some(word)) if ways == 2 => (word, Some(1)),
                _ => (word, Some(0)),
            };
        // In a Reid string, a piece's faces are read from the first of its cell's.
        let turned = self.piece_with_letters(word).and_then(|label| {
            Some((
                label,
                word.repeat(2).find(label).filter(|_| twist == Some(0) && word.len() == ways)?,
            ))
        });
        let (word, twist) = turned.map_or((word, twist), |(label, by)| (label, Some(by)));
        let label = match spelling {
            Spelling::Own => tiles.label_number(word.as_bytes()).or_else(|| {
                tiles
                    .labels
                    .iter()
                    .position(|label| label.eq_ignore_ascii_case(word))
                    .map(|label| label as Label)
            }),
            Spelling::NumbersFrom(first) => {
                number(word).and_then(|n| sequence.get(n.checked_sub(first)?).copied())
            }
            Spelling::Letters => letter(word).and_then(|place| sequence.get(place).copied()),
        };
        let label = label.or(tiles.blank.filter(|_| is_blank(word) || number(word) == Some(0)));
        // A partial goal takes a real board: a tile that it does not name is one of its `?`.
        let any = || {
            tiles
                .tile_on(cell, tiles.label_number(ANY_LABEL.as_bytes())?)
                .filter(|_| check_label(word).is_ok())
        };
        let tile = label.and_then(|label| tiles.tile_on(cell, label)).or_else(any)?;
        twist.or((tile.modulus == 1).then_some(0)).map(|twist| tile.pose(twist))
    }

    /// On a solid, the label that has just these letters, in any order.
    fn piece_with_letters(&self, word: &str) -> Option<&str> {
        let labels = &self.tile_set().labels;
        let is_anagram =
            |label: &&String| label.len() == word.len() && label.chars().all(|c| word.contains(c));
        let is_other =
            self.has_stickers() && self.tile_set().label_number(word.as_bytes()).is_none();
        labels.iter().filter(|_| is_other).find(is_anagram).map(String::as_str)
    }

    fn explain(
        &self,
        words: &[String],
        poses: &Poses,
        spelling: Spelling,
        order: &[Label],
    ) -> BoardError {
        let tiles = self.tile_set();
        let name = |label: Label| match (spelling, order.iter().position(|&other| other == label)) {
            _ if Some(label) == tiles.blank => format!("the blank ({BLANK_LABEL})"),
            (Spelling::Own, _) | (_, None) => tiles.labels[usize::from(label)].clone(),
            (_, Some(place)) => spelling.word(place),
        };
        let mut faults: Vec<String> = Vec::new();
        if let Some(cell) = poses[..words.len()].iter().position(|&pose| pose == NO_POSE) {
            let word = quoted(&words[cell]);
            let ways = self.orientations()[cell];
            if let Some(label) = self
                .piece_with_letters(&words[cell])
                .filter(|label| label.len() == usize::from(ways))
            {
                let kind = piece_kind(ways.into());
                return BoardError::Stickers {
                    message: format!(
                        "no {kind} has the faces {word} in that order; that {kind} is written {label}"
                    ),
                    facelets: Vec::new(),
                };
            }
            faults.push(match ways {
                1 => format!("{word} is not a tile of {}", self.name()),
                _ => format!(
                    "{word} is not a tile for cell {} of {}, whose twists go up to +{}",
                    cell + 1,
                    self.name(),
                    ways - 1
                ),
            });
        }
        let mut missing = Vec::new();
        for (tile, found) in tiles.all.iter().zip(tiles.counts(poses)) {
            match (usize::from(found), tile.homes.len()) {
                (found, wanted) if found == wanted => {}
                (0, _) => missing.push(name(tile.label)),
                (2, 1) => faults.push(format!("{} appears twice", name(tile.label))),
                (found, wanted) => faults.push(format!(
                    "{} appears {}, not {wanted}",
                    name(tile.label),
                    counted(found, "time")
                )),
            }
        }
        if !missing.is_empty() {
            let verb = if missing.len() == 1 { "is" } else { "are" };
            faults.push(format!("{} {verb} missing", missing.join(", ")));
        }
        let goal = self.format_board(&self.goal());
        BoardError::Tiles { message: format!("{}; use the tiles of {goal}", faults.join(" and ")) }
    }
}

impl Spelling {
    /// The word for the tile at this place in counting order.
    fn word(self, place: usize) -> String {
        match self {
            Self::NumbersFrom(first) => (first + place).to_string(),
            Self::Own | Self::Letters => ('A'..).nth(place).into_iter().collect(),
        }
    }
}
