//! Gives starts their goals, where the two are separate boards of the input.
//!
//! A board labelled as a goal serves the labelled boards above it. If it comes before any board,
//! it serves those below it instead. In pairs, every second board is a goal.

use super::parser::Parser;
use super::record::{Field, Record, Rejected};
use super::shapes::names_a_goal;
use crate::error::Error;
use crate::puzzle::{Board, Puzzle};

/// Labelled boards wait for a goal that may follow, but not without bound.
const MOST_HELD: usize = 10_000;

impl Parser<'_> {
    pub(super) fn deliver(&mut self, mut record: Record) {
        let Some(puzzle) = self.settings.puzzle() else {
            self.delivered += 1;
            return self.records.push(record);
        };
        let label = self.label.take();
        let is_waiting = !self.pairing.held.is_empty();
        let is_alone = !record.has_own_goal();
        if is_alone
            && (label.as_deref().is_some_and(names_a_goal) || self.settings.pairs && is_waiting)
        {
            return self.deliver_goal(puzzle, record);
        }
        let may_wait = is_alone
            && (self.settings.pairs || label.is_some() || is_waiting && record.board.is_err());
        if let Some(label) = label {
            self.add_column(&mut record, "label", label.clone());
            record.extras().label = Some(label);
        }
        self.delivered += 1;
        if let Some(goal) = self.pairing.standing.clone().filter(|_| is_alone) {
            self.set_goal(puzzle, &mut record, goal.as_ref().map_err(String::clone));
        } else if may_wait && self.pairing.held.len() < MOST_HELD && !self.pairing.has_overflowed {
            return self.pairing.held.push(record);
        }
        self.pairing.has_overflowed |= self.pairing.held.len() == MOST_HELD;
        self.release_held();
        self.records.push(record);
    }

    fn deliver_goal(&mut self, puzzle: &Puzzle, mut record: Record) {
        let goal = record
            .board()
            .cloned()
            .map_err(|rejected| format!("line {}: {}", record.line, rejected.cause));
        if self.delivered == 0 || self.pairing.standing.is_some() {
            self.pairing.standing = Some(goal);
        } else if self.pairing.held.is_empty() {
            let text = goal.map_or(String::new(), |goal| puzzle.format_board(&goal));
            record.board = Err(Rejected::new(
                &text,
                Error::input("this goal was not used; label its start too, or put the goal first"),
            ));
            self.records.push(record);
        } else {
            for mut start in std::mem::take(&mut self.pairing.held) {
                self.set_goal(puzzle, &mut start, goal.as_ref().map_err(String::clone));
                self.records.push(start);
            }
        }
    }

    /// Hands on the boards whose goal has not come.
    pub(super) fn release_held(&mut self) {
        for mut record in std::mem::take(&mut self.pairing.held) {
            if let Some(puzzle) = self.settings.puzzle().filter(|_| self.settings.pairs) {
                self.set_goal(puzzle, &mut record, Err("no board follows it".to_owned()));
            }
            self.records.push(record);
        }
    }

    pub(super) fn set_goal(
        &self,
        puzzle: &Puzzle,
        record: &mut Record,
        goal: Result<&Board, String>,
    ) {
        match (goal, &record.board) {
            (Ok(goal), _) => {
                record.extras().goal = Some(goal.clone());
                if !record.columns().iter().any(|(name, _)| names_a_goal(name)) {
                    self.add_column(record, "goal", puzzle.format_board(goal));
                }
            }
            (Err(why), Ok(board)) => {
                record.board = Err(Rejected::new(
                    &puzzle.format_board(board),
                    Error::input(format!("its goal cannot be read: {why}")),
                ));
            }
            (Err(_), Err(_)) => {}
        }
    }

    fn add_column(&self, record: &mut Record, name: &str, text: String) {
        if self.settings.keep_columns && record.columns().iter().all(|(known, _)| known != name) {
            record.extras().columns.push((name.to_owned(), Field::Text(text)));
        }
    }
}
