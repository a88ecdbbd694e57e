//! The columns of a CSV or TSV table: which hold the board, and what the others are called.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use super::events::{EventFields, is_an_event_field};
use super::goals::{GoalField, goals_among};
use super::record::{Field, refill};

/// How a table is laid out.
pub struct Columns {
    pub delimiter: u8,
    /// The header's fields, if it has one.
    pub header: Vec<String>,
    /// The same, made to differ. One that the header leaves empty has none.
    names: Vec<Option<String>>,
    /// The board's column, or the columns of its rows or tiles.
    pub board: Range<usize>,
    /// Likewise those that may hold its goal, each with whether that is doubtful.
    goals: Vec<(Range<usize>, bool)>,
    /// The columns that may say which puzzle a row is about.
    event_columns: Vec<usize>,
}

/// The text of a board that fills these fields. An empty one among tiles is a blank.
pub fn board_text(fields: &[String], span: &Range<usize>) -> String {
    let cells: Vec<&str> =
        fields.iter().skip(span.start).take(span.len()).map(|cell| cell.trim()).collect();
    let has_blank = cells.len() > 1 && cells.iter().filter(|cell| cell.is_empty()).count() == 1;
    cells
        .iter()
        .map(|&cell| if cell.is_empty() && has_blank { "_" } else { cell })
        .collect::<Vec<_>>()
        .join("/")
}

impl Columns {
    /// Beside a `goal`, any column that the header names as one may hold it.
    pub fn new(
        delimiter: u8,
        header: Vec<String>,
        board: Range<usize>,
        goal: Option<Range<usize>>,
    ) -> Self {
        let mut taken = HashSet::new();
        let name = |(at, name): (usize, &String)| match name.trim() {
            "" => None,
            name if taken.insert(name.to_owned()) => Some(name.to_owned()),
            name => Some(format!("{name} (column {})", at + 1)),
        };
        let names = header.iter().enumerate().map(name).collect();
        let named = goals_among(header.iter().map(String::as_str));
        let is_taken = |at: &usize| board.contains(at) || goal.iter().any(|goal| goal.contains(at));
        let others = named.iter().filter(|(at, _)| !is_taken(at));
        let others = others.map(|&(at, is_doubtful)| (at..at + 1, is_doubtful));
        let goals = goal.clone().map(|goal| (goal, false)).into_iter().chain(others).collect();
        let event_columns = (0..header.len())
            .filter(|at| is_an_event_field(&header[*at]) && !board.contains(at))
            .collect();
        Self { delimiter, header, names, board, goals, event_columns }
    }

    pub fn event_fields<'a>(&'a self, fields: &'a [String]) -> EventFields<'a> {
        let named = |&at: &usize| Some((self.header[at].as_str(), fields.get(at)?.as_str()));
        EventFields(self.event_columns.iter().filter_map(named).collect())
    }

    pub fn goals_in(&self, fields: &[String]) -> Vec<GoalField> {
        let field = |(span, is_doubtful): &(Range<usize>, bool)| GoalField {
            text: board_text(fields, span),
            is_doubtful: *is_doubtful,
        };
        self.goals.iter().map(field).collect()
    }

    /// Whether a row says nothing but what its board is: no goal, and no puzzle.
    pub fn are_plain(&self) -> bool {
        self.goals.is_empty() && self.event_columns.is_empty()
    }

    /// Makes `others` a row's other fields, each with a name of its own.
    pub fn fill_others<'t>(
        &self,
        fields: impl Iterator<Item = &'t str>,
        others: &mut Vec<(String, Field)>,
    ) {
        let named = |(at, field): (usize, &'t str)| {
            let name = match self.names.get(at) {
                Some(Some(name)) => Cow::Borrowed(name.as_str()),
                _ if field.is_empty() => return None,
                _ => Cow::Owned(format!("column {}", at + 1)),
            };
            Some((name, Field::Text, field))
        };
        refill(
            others,
            fields.enumerate().filter(|(at, _)| !self.board.contains(at)).filter_map(named),
        );
    }
}
