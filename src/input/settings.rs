//! How a file is to be read, and so which texts are boards, and which names are theirs.

use super::cell;
use crate::notation::{Notation, Siblings, without_colours};
use crate::puzzle::{Board, Puzzle};

pub(super) const ANSWER_NAMES: [&str; 5] = ["answer", "moves", "solution", "attempt", "response"];
/// What programs print for the blank. They do not make a row a title.
const WORDS_FOR_NOTHING: [&str; 6] = ["none", "null", "nil", "nan", "blank", "empty"];

/// What a file is about.
#[derive(Clone, Copy)]
enum Subject<'a> {
    Boards(&'a Puzzle),
    /// The states of a problem that is no puzzle, which this knows by their text.
    States(&'a (dyn Fn(&str) -> bool + Sync)),
}

/// How to read a file.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Settings<'a> {
    subject: Subject<'a>,
    /// The column or key that holds the boards, if the user named it.
    pub column: Option<&'a str>,
    /// Whether the other columns are wanted. They are by default.
    pub keep_columns: bool,
    /// If set, each board is written as the moves that lead to it from the goal.
    pub scrambles: Option<Notation>,
    /// Whether a scramble's record is to have [the moves that undo it](super::Record::undone).
    pub undoes_scrambles: bool,
    /// If set, a row that names its `puzzle_type`, or the size `n` of its `permutation`, gets that puzzle.
    pub siblings: Option<&'a Siblings>,
    /// Whether boards come in twos: a start, then its goal.
    pub pairs: bool,
    /// Whether moves may follow a board on its line, for [`Record::answer`](super::Record::answer).
    pub answers: bool,
    /// The column of the answers, if the user named it.
    pub answer_column: Option<&'a str>,
    /// If set, the file has a row for each student, and a column of answers for each of these boards.
    pub key: Option<&'a [Board]>,
}

impl<'a> Settings<'a> {
    /// Boards one by one, with their other columns.
    pub fn new(puzzle: &'a Puzzle) -> Self {
        Self::about(Subject::Boards(puzzle))
    }

    fn about(subject: Subject<'a>) -> Self {
        Self {
            subject,
            column: None,
            keep_columns: true,
            scrambles: None,
            undoes_scrambles: false,
            siblings: None,
            pairs: false,
            answers: false,
            answer_column: None,
            key: None,
        }
    }

    /// Answers to a problem that is no puzzle. A row may give a state to start from, which
    /// `is_state` knows by its text. A record then has a [`state`](super::Record::state), and no board.
    #[doc(hidden)]
    pub fn of_states(is_state: &'a (dyn Fn(&str) -> bool + Sync)) -> Self {
        Self { answers: true, ..Self::about(Subject::States(is_state)) }
    }

    pub(super) fn puzzle(&self) -> Option<&'a Puzzle> {
        if let Subject::Boards(puzzle) = self.subject { Some(puzzle) } else { None }
    }

    /// The most that a line, a CSV row or a JSON object may have. An unclosed bracket is searched
    /// so far for its end, so the limit is low unless a solution may need more.
    pub(super) fn most_bytes(&self) -> usize {
        let is_small = self.puzzle().is_none_or(|puzzle| puzzle.move_set().is_small());
        if is_small && !self.siblings.is_some_and(Siblings::has_types) { 1 << 16 } else { 1 << 22 }
    }

    /// The numbers of fields that a board may fill: one, one a row, or one a tile.
    pub(super) fn board_widths(&self) -> [usize; 3] {
        self.puzzle().map_or([1; 3], |puzzle| [1, puzzle.rows().len(), puzzle.cells()])
    }

    pub(super) fn names_the_answers(&self, name: &str) -> bool {
        let name = name.trim().to_lowercase();
        self.answer_column.map_or_else(
            || ANSWER_NAMES.iter().any(|part| name.contains(part)),
            |column| name == column.trim().to_lowercase(),
        )
    }

    pub(super) fn is_board(&self, text: &str) -> bool {
        let puzzle = match self.subject {
            Subject::Boards(puzzle) => puzzle,
            Subject::States(is_state) => return is_state(text),
        };
        match self.scrambles {
            Some(notation) => {
                text.contains(char::is_alphanumeric) && puzzle.scramble(text, notation).is_ok()
            }
            None => cell::read(puzzle, text).is_ok(),
        }
    }

    /// Whether a column or key with this name is the one that holds the boards.
    pub(super) fn is_board_name(&self, name: &str) -> bool {
        let name = name.trim().to_lowercase();
        let usual = if self.scrambles.is_some() { "scramble" } else { "board" };
        match self.column {
            Some(column) => name == column.trim().to_lowercase(),
            None if self.puzzle().is_none() => {
                [usual, "state", "start", "from"].contains(&name.as_str())
            }
            None => name.strip_suffix('s').unwrap_or(&name) == usual,
        }
    }

    /// Whether text has a word in it, as a title or a header does and no board of this puzzle.
    pub(super) fn is_wordy(&self, text: &str) -> bool {
        let Some(puzzle) = self.puzzle() else {
            return text.contains(char::is_alphabetic);
        };
        let goal = puzzle.goal();
        let in_a_tile = |c: char| {
            puzzle
                .tiles(&goal)
                .any(|tile| tile.contains([c.to_ascii_lowercase(), c.to_ascii_uppercase()]))
        };
        // A grid's row may be lettered from A, with an X or a sign for the blank.
        let counts_tiles = |word: &str| {
            let in_range = |c: char| c.to_digit(36).is_some_and(|d| d < 10 + puzzle.cells() as u32);
            word.chars().all(|c| in_range(c) || c.eq_ignore_ascii_case(&'x'))
                && [word.len(), text.trim().len()].contains(&puzzle.rows()[0])
        };
        let plain = without_colours(text).replace("\\hline", "");
        let mut words = plain
            .split(|c: char| !c.is_alphabetic())
            .filter(|word| !WORDS_FOR_NOTHING.contains(&word.to_lowercase().as_str()));
        words.any(|word| {
            word.chars().count() >= 2 && !word.chars().all(in_a_tile) && !counts_tiles(word)
        })
    }
}
