//! What the row of a competition says of itself: its puzzle, and how near the goal it must come.

use super::settings::Settings;
use crate::error::Error;
use crate::notation::{Replay, Siblings};
use crate::puzzle::Puzzle;
use crate::text::quoted;

pub(super) const FIELDS: [&str; 4] = ["puzzle_type", "num_wildcards", "solution_state", "n"];
/// The column of the boards in CayleyPy's files that have their sizes under `n`.
pub(super) const PERMUTATION: &str = "permutation";

/// Which of a row's names is that of a competition's board. The text could not tell, since each row
/// may have other tiles.
pub(super) fn board_among<'a>(mut names: impl Iterator<Item = &'a str> + Clone) -> Option<usize> {
    let has_sizes = names.clone().any(|name| is_named(name, "n"));
    let santas = names.clone().position(|name| is_named(name, "initial_state"));
    santas.or_else(|| names.position(|name| has_sizes && is_named(name, PERMUTATION)))
}

/// Whether a column has this name, in any case.
pub(super) fn is_named(column: &str, name: &str) -> bool {
    column.trim().eq_ignore_ascii_case(name)
}

/// A row's fields of those names. All but the size must be filled to count.
#[derive(Default)]
pub(super) struct Terms {
    puzzle_type: Option<String>,
    wildcards: Option<String>,
    goal: Option<String>,
    pub size: Option<String>,
}

/// The puzzle of the last row that named another one. Rows that share one come together.
#[derive(Default)]
pub(super) struct LastSibling(Option<((String, bool), Puzzle)>);

impl Terms {
    /// `field` gives a field's text by its name, and `board` is the name of the board's.
    pub fn of<'a>(field: impl Fn(&str) -> Option<&'a str>, board: &str) -> Self {
        let [texts @ .., size] = FIELDS.map(|name| field(name).map(String::from));
        let [puzzle_type, wildcards, goal] = texts.map(|own| own.filter(|text| !text.is_empty()));
        Self { puzzle_type, wildcards, goal, size: size.filter(|_| is_named(board, PERMUTATION)) }
    }

    pub fn wildcards(&self) -> Result<usize, Error> {
        let Some(text) = &self.wildcards else { return Ok(0) };
        count_in(text).ok_or_else(|| {
            Error::input(format!("this row's num_wildcards is {}; make it a count", quoted(text)))
        })
    }

    /// The row's puzzle, if it is not the usual one.
    pub fn puzzle(
        &self,
        settings: &Settings,
        usual: &Puzzle,
        last: &mut LastSibling,
    ) -> Result<Option<Puzzle>, Error> {
        let types = settings.siblings.filter(|own| own.has_types());
        let is_santas = self.goal.is_some() || self.wildcards.is_some();
        let has_goal = self.goal.is_some();
        match (&self.puzzle_type, types) {
            (Some(name), Some(types))
                if types.has_no_chosen_type() || bare(name) != bare(usual.name()) =>
            {
                last.get_or_make(name, has_goal, || Some(types.of_type(name, has_goal)))
            }
            (Some(name), None) if is_santas && bare(name) != bare(usual.name()) => {
                Err(Error::input(format!(
                    "this row's puzzle_type is {}, not {}; solve it with -p puzzle_info.csv",
                    quoted(name),
                    usual.name()
                )))
            }
            (None, Some(types)) if types.has_no_chosen_type() => Err(Error::input(
                "this row has no puzzle_type; give it one, or put #TYPE after the name of the puzzles' file",
            )),
            _ => match (self.size.as_deref().and_then(count_in), settings.siblings) {
                (Some(size), Some(siblings)) if size != usual.cells() => {
                    last.get_or_make(&size.to_string(), false, || siblings.of_size(usual, size))
                }
                _ => Ok(None),
            },
        }
    }

    /// A way to check the row's answers with no puzzle.
    pub fn replay(&self, siblings: Option<&Siblings>, board: &str) -> Option<Replay> {
        let moves = siblings?.moves_of(self.puzzle_type.as_ref()?)?;
        Replay::new(moves, [board, self.goal.as_ref()?], self.wildcards().ok()?)
    }
}

impl LastSibling {
    fn get_or_make(
        &mut self,
        name: &str,
        has_own_goal: bool,
        make: impl FnOnce() -> Option<Result<Puzzle, Error>>,
    ) -> Result<Option<Puzzle>, Error> {
        let key = (name.to_owned(), has_own_goal);
        if self.0.as_ref().is_none_or(|(known, _)| *known != key) {
            self.0 = make().transpose()?.map(|puzzle| (key, puzzle));
        }
        Ok(self.0.as_ref().map(|(_, puzzle)| puzzle.clone()))
    }
}

/// A whole number, which a spreadsheet or pandas may have written as `2.0`.
fn count_in(text: &str) -> Option<usize> {
    let number: f64 = text.parse().ok()?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
}

/// Letters and digits alone, so that `lrx_6` is `lrx-6`.
fn bare(name: &str) -> String {
    name.to_lowercase().chars().filter(|c| c.is_alphanumeric() || *c == '/').collect()
}
