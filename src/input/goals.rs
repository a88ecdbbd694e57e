//! A board's own goal, in a column or a key beside it.

use super::cell;
use super::settings::Settings;
use super::shapes::{is_an_ambiguous_goal_name, is_error_value, names_a_goal};
use crate::notation::with_goal_written;
use crate::puzzle::{Board, Puzzle};
use crate::text::{is_digits, scientific};

/// A field whose name says that it may hold a goal.
#[derive(Clone)]
pub(super) struct GoalField {
    pub text: String,
    /// Whether the name has other common uses: `end` is as often a time, and `target` a score.
    pub is_doubtful: bool,
}

pub(super) enum OwnGoal {
    Board(Board),
    /// The puzzle with this goal, which has colours or `?`, or is one that the puzzle names.
    OfOtherTiles(Puzzle),
    /// It was meant for a goal, and this is what is wrong with it.
    Unreadable(String),
}

impl GoalField {
    pub fn certain(text: &str) -> Self {
        Self { text: text.to_owned(), is_doubtful: false }
    }
}

/// The places of a row's names that may be a goal's, each with whether that is doubtful, and the
/// doubtful ones last. In a graded sheet, `end` is where the moves led.
pub(super) fn goals_among<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Vec<(usize, bool)> {
    let is_graded = names.clone().any(|name| name == "excess");
    let goals =
        names.enumerate().filter(|&(_, name)| names_a_goal(name) && !(is_graded && name == "end"));
    let mut goals = Vec::from_iter(goals.map(|(at, name)| (at, is_an_ambiguous_goal_name(name))));
    goals.sort_by_key(|&(_, is_doubtful)| is_doubtful);
    goals
}

#[derive(Default)]
pub(super) struct GoalReader {
    /// The last goal of other tiles, as text and as a puzzle. Rows that share one come together.
    last: Option<(String, Puzzle)>,
}

impl GoalReader {
    /// What a field says of the goal of the board that is written as `board`, if it says anything.
    pub fn read(
        &mut self,
        settings: &Settings,
        puzzle: &Puzzle,
        field: &GoalField,
        board: &str,
    ) -> Option<OwnGoal> {
        let text = field.text.trim();
        let fault = match cell::read(puzzle, text) {
            Ok((goal, _)) => return Some(OwnGoal::Board(goal)),
            Err(_) if !text.contains(|c: char| c.is_alphanumeric() || c == '?') => return None,
            Err(fault) => fault,
        };
        let is_named = puzzle.extras().goal_named(text).is_some();
        let is_meant = is_named
            || is_error_value(text)
            || !settings.is_wordy(text) && (!field.is_doubtful || is_like_a_board(puzzle, text));
        // Any word of the right length is a goal of colours, so the board must have its tiles too.
        let fits = |own: &Puzzle, is_a_scramble: bool| match is_a_scramble {
            true => is_named || is_meant && !field.is_doubtful,
            false if is_named || cell::read(own, board).is_ok() => true,
            // Where the board fits neither goal, it is the board that has a slip in it.
            false => is_meant && !field.is_doubtful && cell::read(puzzle, board).is_err(),
        };
        match self.puzzle_with_goal(puzzle, text) {
            Some(own) if fits(&own, settings.scrambles.is_some()) => {
                Some(OwnGoal::OfOtherTiles(own))
            }
            _ => is_meant.then(|| OwnGoal::Unreadable(fault.to_string())),
        }
    }

    pub fn puzzle_with_goal(&mut self, puzzle: &Puzzle, goal: &str) -> Option<Puzzle> {
        if self
            .last
            .as_ref()
            .is_none_or(|(known, own)| known != goal || own.name() != puzzle.name())
        {
            self.last = Some((goal.to_owned(), with_goal_written(puzzle, goal).ok()?));
        }
        self.last.as_ref().map(|(_, own)| own.clone())
    }
}

/// Whether text that is no board could be one with a slip in it: it is no date or time, and has
/// most of a board's length and variety.
fn is_like_a_board(puzzle: &Puzzle, text: &str) -> bool {
    let measures = |text: &str| {
        let mut signs = Vec::from_iter(text.chars().filter(|c| c.is_alphanumeric()));
        let length = signs.len();
        signs.sort_unstable();
        signs.dedup();
        [length, signs.len()]
    };
    let parts = Vec::from_iter(text.split(['-', '/', '.']));
    let is_a_date = matches!(parts[..], [first, middle, last]
        if is_digits(middle) && middle.len() <= 2 && first.len().max(last.len()) == 4);
    let board = measures(&puzzle.format_board(&puzzle.goal()));
    let is_near = measures(text).into_iter().zip(board).all(|(own, usual)| 3 * own >= 2 * usual);
    scientific(text).is_some() || is_near && !is_a_date && !text.contains(':')
}
