//! Reads a board as people write it: decides which tile each word means, or says why none fits.

use super::board_syntax::{self, Rows};
use super::tiles::{BLANK_LABEL, NO_TILE};
use super::{Board, MAX_CELLS, Puzzle, families};
use crate::BoardError;
use crate::text::{counted, quoted};

/// A way to spell a puzzle's tiles.
#[derive(Clone, Copy)]
enum Spelling {
    /// The puzzle's own labels.
    Own,
    /// Counting from 0 or 1; after 9 come 10 or A.
    NumbersFrom(usize),
    /// A, B, C and so on.
    Letters,
}

impl Puzzle {
    /// Reads a board.
    ///
    /// Tiles may be run together or apart by spaces, commas or dashes; rows may be apart by `/`,
    /// `;`, `|`, new lines or brackets. Tiles may be numbered from 0 or 1, or lettered, wherever
    /// the set of them makes it plain, and a blank is `0`, `_`, `x`, `.` or `-`.
    ///
    /// ```
    /// let puzzle = permtable::Puzzle::named("slide-2x3")?;
    /// for text in ["123450", "1 2 3 / 4 5 _", "[[1, 2, 3], [4, 5, 0]]", "abc de-"] {
    ///     assert_eq!(puzzle.parse_board(text)?, puzzle.goal());
    /// }
    /// # Ok::<(), permtable::Error>(())
    /// ```
    #[inline]
    pub fn parse_board(&self, text: &str) -> Result<Board, BoardError> {
        // As a number the board stays in registers. As bytes it would be copied, and stall.
        let tiles = match self.tiles.read_run_together(text, self.cells()) {
            Some(tiles) => tiles,
            None => u128::from_le_bytes(self.parse_any_form(text)?.0),
        };
        Ok(Board(tiles.to_le_bytes()))
    }

    /// A board from its tiles' numbers in reading order, which must be the puzzle's own.
    ///
    /// ```
    /// let puzzle = permtable::Puzzle::named("slide-2x2")?;
    /// assert_eq!(puzzle.board_of_numbers(&[1, 2, 3, 0])?, puzzle.goal());
    /// # Ok::<(), permtable::Error>(())
    /// ```
    pub fn board_of_numbers(&self, numbers: &[u8]) -> Result<Board, BoardError> {
        let (found, expected) = (numbers.len(), self.cells());
        if found != expected {
            let puzzle = self.name().to_owned();
            return Err(BoardError::Count { puzzle, found, expected, suggestion: None });
        }
        let mut board = Board([NO_TILE; MAX_CELLS]);
        for (cell, &number) in board.0.iter_mut().zip(numbers) {
            *cell = self.tiles.with_number(number).unwrap_or(NO_TILE);
        }
        if self.owns(&board) {
            return Ok(board);
        }
        let words: Vec<String> = numbers.iter().map(u8::to_string).collect();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        Err(BoardError::Tiles { message: self.explain(&words, &board, Spelling::Own, &[]) })
    }

    fn parse_any_form(&self, text: &str) -> Result<Board, BoardError> {
        if let Some(board) = self.tiles.read_spaced(text, self.cells()) {
            return Ok(board);
        }
        let words = words_of(text, self.name(), self.rows(), self.tiles.blank.is_some())?;
        let sequence = self.sequence();
        let others = [Spelling::NumbersFrom(1), Spelling::NumbersFrom(0), Spelling::Letters];
        let others = if sequence.is_empty() { &[] } else { &others[..] };

        // Two spellings never both fit: each needs a word for its first tile that the other lacks.
        let mut closest = (usize::MAX, Spelling::Own, self.goal());
        for &spelling in [Spelling::Own].iter().chain(others) {
            let mut board = Board([NO_TILE; MAX_CELLS]);
            for (cell, word) in board.0.iter_mut().zip(&words) {
                *cell = self.tile_spelled(word, spelling, &sequence).unwrap_or(NO_TILE);
            }
            let lacking = self.missing_from(&board).count();
            if lacking == 0 {
                return Ok(board);
            }
            if lacking < closest.0 {
                closest = (lacking, spelling, board);
            }
        }
        let (_, spelling, board) = closest;
        Err(BoardError::Tiles { message: self.explain(&words, &board, spelling, &sequence) })
    }

    /// The tiles other than the blank in counting order, if their labels count up from 0, 1 or A.
    fn sequence(&self) -> Vec<u8> {
        let tiles = || (0..self.tiles.labels.len() as u8).filter(|&t| Some(t) != self.tiles.blank);
        let in_order = |spelling: Spelling| {
            let spelled = |place| {
                let label = spelling.word(place);
                tiles().find(|&tile| self.label(tile).eq_ignore_ascii_case(&label))
            };
            (0..tiles().count()).map(spelled).collect::<Option<Vec<u8>>>()
        };
        [Spelling::NumbersFrom(0), Spelling::NumbersFrom(1), Spelling::Letters]
            .into_iter()
            .find_map(in_order)
            .unwrap_or_default()
    }

    fn tile_spelled(&self, word: &str, spelling: Spelling, sequence: &[u8]) -> Option<u8> {
        let place = match spelling {
            Spelling::Own => None,
            Spelling::NumbersFrom(first) => number(word).and_then(|n| n.checked_sub(first)),
            Spelling::Letters => letter(word),
        };
        let tile = match spelling {
            Spelling::Own => self.tiles.with_label(word.as_bytes()).or_else(|| {
                let mut labels = self.tiles.labels.iter();
                labels.position(|label| label.eq_ignore_ascii_case(word)).map(|tile| tile as u8)
            }),
            _ => place.and_then(|place| sequence.get(place).copied()),
        };
        tile.or(self.tiles.blank.filter(|_| is_blank(word) || number(word) == Some(0)))
    }

    /// The goal's tiles that the board lacks, once for each that is lacking.
    fn missing_from(&self, board: &Board) -> impl Iterator<Item = u8> {
        let (mut unmatched, goal) = (board.0, self.goal());
        goal.0.into_iter().take(self.cells()).filter(move |&tile| {
            let found = unmatched.iter_mut().find(|other| **other == tile);
            found.map(|other| *other = NO_TILE).is_none()
        })
    }

    fn explain(&self, words: &[&str], board: &Board, spelling: Spelling, order: &[u8]) -> String {
        let name = |tile: u8| match (spelling, order.iter().position(|&other| other == tile)) {
            _ if Some(tile) == self.tiles.blank => format!("the blank ({BLANK_LABEL})"),
            (Spelling::Own, _) | (_, None) => self.label(tile).to_owned(),
            (_, Some(place)) => spelling.word(place),
        };
        let times = |board: &Board, tile| board.0.iter().filter(|&&other| other == tile).count();
        let mut faults: Vec<String> = Vec::new();
        if let Some((word, _)) = words.iter().zip(board.0).find(|&(_, tile)| tile == NO_TILE) {
            faults.push(format!("{} is not a tile of {}", quoted(word), self.name()));
        }
        let (mut missing, goal) = (Vec::new(), self.goal());
        for tile in 0..self.tiles.labels.len() as u8 {
            match (times(board, tile), times(&goal, tile)) {
                (found, wanted) if found == wanted => {}
                (0, _) => missing.push(name(tile)),
                (2, 1) => faults.push(format!("{} appears twice", name(tile))),
                (found, wanted) => {
                    let found = counted(found, "time");
                    faults.push(format!("{} appears {found}, not {wanted}", name(tile)));
                }
            }
        }
        if !missing.is_empty() {
            let verb = if missing.len() == 1 { "is" } else { "are" };
            faults.push(format!("{} {verb} missing", missing.join(", ")));
        }
        format!("{}; use the tiles of {}", faults.join(" and "), self.format_board(&goal))
    }
}

impl Spelling {
    /// The word for the tile at this place in counting order.
    fn word(self, place: usize) -> String {
        match self {
            Self::NumbersFrom(first) => (first + place).to_string(),
            Self::Own | Self::Letters => char::from(b'A' + place as u8).to_string(),
        }
    }
}

/// The words of a board, one a cell, once their number and their rows are known to fit.
pub(super) fn words_of<'a>(
    text: &'a str,
    puzzle: &str,
    layout: &[usize],
    has_blank: bool,
) -> Result<Vec<&'a str>, BoardError> {
    let rows = board_syntax::split(text, layout, has_blank)?;
    let (found, expected) = (board_syntax::count(&rows), layout.iter().sum());
    let shape: Vec<usize> = rows.iter().map(Vec::len).collect();
    if found == expected && (shape.len() == 1 || shape == layout) {
        return Ok(rows.concat());
    }
    let (puzzle, suggestion) = (puzzle.to_owned(), suggest(&rows, &shape, has_blank));
    Err(if found == expected {
        BoardError::Shape {
            puzzle,
            found: describe(&shape),
            expected: describe(layout),
            suggestion,
        }
    } else {
        BoardError::Count { puzzle, found, expected, suggestion }
    })
}

/// A built-in puzzle that these rows are a board of. A board with a slip in it suggests none.
fn suggest(rows: &Rows, shape: &[usize], has_blank: bool) -> Option<String> {
    let words = rows.concat();
    let value = |word: &&str| if is_blank(word) { Some(0) } else { number(word) };
    let mut values: Vec<usize> = words.iter().map(value).collect::<Option<_>>()?;
    values.sort_unstable();
    let first = *values.first().filter(|&&first| first <= 1)?;
    if !values.iter().copied().eq(first..first + words.len()) {
        return None;
    }
    families::fitting(shape, has_blank, first == 0)
}

fn describe(shape: &[usize]) -> String {
    if shape.iter().all(|&length| length == shape[0]) {
        return format!("{} of {}", counted(shape.len(), "row"), shape[0]);
    }
    let lengths: Vec<String> = shape.iter().map(usize::to_string).collect();
    format!("rows of {}", lengths.join(" + "))
}

pub(super) fn is_blank(word: &str) -> bool {
    matches!(word, BLANK_LABEL | "_" | "x" | "X" | ".")
        || word.strip_prefix(board_syntax::is_dash) == Some("")
}

/// `7`, `07`, `7.0`, or a letter as the digits after 9.
fn number(word: &str) -> Option<usize> {
    let digits = word.strip_suffix(".0").or(word.strip_suffix('.')).unwrap_or(word);
    if digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return digits.parse().ok();
    }
    letter(word).map(|place| place + 10)
}

fn letter(word: &str) -> Option<usize> {
    match word.as_bytes() {
        [byte] if byte.is_ascii_alphabetic() => Some(usize::from(byte.to_ascii_uppercase() - b'A')),
        _ => None,
    }
}
