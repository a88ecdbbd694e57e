//! Gives starts their goals, where the two are separate boards of the input.
//!
//! A board labelled as a goal serves the labelled boards above it. If it comes before any board,
//! it serves those below it instead. In pairs, every second board is a goal.

use super::record::{Record, Rejected};
use super::settings::Settings;
use super::shapes::names_a_goal;
use crate::error::Error;
use crate::puzzle::{Board, Puzzle};

/// Labelled boards wait for a goal that may follow, but not without bound.
const MOST_HELD: usize = 10_000;

/// The boards that wait for a goal, and the goal that waits for boards.
#[derive(Default)]
pub(super) struct Pairing {
    /// The records that wait for nothing.
    pub ready: Vec<Record>,
    /// How many records have come in all, not counting goals.
    pub starts: u64,
    held: Vec<Record>,
    /// The last goal, where goals come first.
    standing: Option<Result<Board, String>>,
    has_overflowed: bool,
}

impl Pairing {
    pub fn is_idle(&self) -> bool {
        self.held.is_empty() && self.standing.is_none()
    }

    pub fn deliver(&mut self, settings: &Settings, mut record: Record, label: Option<String>) {
        let Some(puzzle) = settings.puzzle() else {
            self.starts += 1;
            return self.ready.push(record);
        };
        let is_waiting = !self.held.is_empty();
        let is_alone = !record.has_own_goal();
        if is_alone && (label.as_deref().is_some_and(names_a_goal) || settings.pairs && is_waiting)
        {
            return self.deliver_goal(settings, puzzle, record);
        }
        let may_wait =
            is_alone && (settings.pairs || label.is_some() || is_waiting && record.board.is_err());
        if let Some(label) = label {
            record.add_column(settings, "label", label.clone());
            record.extras().label = Some(label);
        }
        self.starts += 1;
        if let Some(goal) = self.standing.as_ref().filter(|_| is_alone) {
            record.set_goal(settings, puzzle, goal.as_ref().map_err(String::as_str));
        } else if may_wait && self.held.len() < MOST_HELD && !self.has_overflowed {
            return self.held.push(record);
        }
        self.has_overflowed |= self.held.len() == MOST_HELD;
        self.release_held(settings);
        self.ready.push(record);
    }

    fn deliver_goal(&mut self, settings: &Settings, puzzle: &Puzzle, mut record: Record) {
        let goal = record
            .board()
            .cloned()
            .map_err(|rejected| format!("line {}: {}", record.line, rejected.cause));
        if self.starts == 0 || self.standing.is_some() {
            self.standing = Some(goal);
        } else if self.held.is_empty() {
            let text = goal.map_or(String::new(), |goal| puzzle.format_board(&goal));
            record.board = Err(Rejected::new(
                &text,
                Error::input("this goal was not used; label its start too, or put the goal first"),
            ));
            self.ready.push(record);
        } else {
            for mut start in self.held.drain(..) {
                start.set_goal(settings, puzzle, goal.as_ref().map_err(String::as_str));
                self.ready.push(start);
            }
        }
    }

    /// Hands on the boards whose goal has not come.
    pub fn release_held(&mut self, settings: &Settings) {
        for mut record in self.held.drain(..) {
            if let Some(puzzle) = settings.puzzle().filter(|_| settings.pairs) {
                record.set_goal(settings, puzzle, Err("no board follows it"));
            }
            self.ready.push(record);
        }
    }
}
