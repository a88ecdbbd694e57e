//! The one way in which a board's text becomes a record, and the notes on how that went.

use super::cell::{self, Repairs};
use super::finding::Entry;
use super::goals::{GoalReader, OwnGoal};
use super::record::{Field, Record, Rejected};
use super::settings::Settings;
use crate::error::Error;
use crate::puzzle::{Board, Move, Puzzle};

#[derive(Default)]
pub(super) struct Recorder {
    goals: GoalReader,
    repairs: Repairs,
    notes: Vec<String>,
}

impl Recorder {
    /// The record of an entry that starts on `line`, and whether its board could be read. Even then
    /// the record is a rejection, if its goal could not.
    pub fn record(&mut self, settings: &Settings, line: u64, entry: Entry) -> (Record, bool) {
        let Entry { text, goals, columns } = entry;
        let Some(usual) = settings.puzzle() else {
            let cause = Error::input("this is a state, and no board");
            let mut record =
                with_columns(settings, line, Err(Rejected::new(&text, cause)), columns);
            record.extras().state = Some(text.trim().to_owned());
            return (record, true);
        };
        let goal = goals.iter().find_map(|field| self.goals.read(settings, usual, field, &text));
        let puzzle = if let Some(OwnGoal::OfOtherTiles(own)) = &goal { own } else { usual };
        let (board, undone) = match self.read(settings, puzzle, line, &text) {
            Ok((board, undone)) => (Ok(board), undone),
            Err(cause) => (Err(Rejected::new(&text, cause)), None),
        };
        let is_read = board.is_ok();
        let mut record = with_columns(settings, line, board, columns);
        if undone.is_some() {
            record.extras().undone = undone;
        }
        match goal {
            Some(OwnGoal::Board(goal)) => record.set_goal(settings, usual, Ok(&goal)),
            Some(OwnGoal::Unreadable(why)) => record.set_goal(settings, usual, Err(&why)),
            Some(OwnGoal::OfOtherTiles(own)) => record.extras().puzzle = Some(own),
            None => {}
        }
        (record, is_read)
    }

    /// The board, and the moves that undo its scramble if those are wanted.
    fn read(
        &mut self,
        settings: &Settings,
        puzzle: &Puzzle,
        line: u64,
        text: &str,
    ) -> Result<(Board, Option<Vec<Move>>), Error> {
        match settings.scrambles {
            Some(_) if text.trim().is_empty() => Err(Error::input("there is no scramble")),
            Some(notation) => {
                let played = puzzle.scramble(text, notation)?;
                played.note.inspect(|note| self.note_once(note));
                let undone = settings.undoes_scrambles.then(|| puzzle.undone(&played)).flatten();
                Ok((played.end, undone))
            }
            None => {
                let (board, damage) = cell::read(puzzle, text)
                    .map_err(|error| puzzle.with_moves_noticed(text, error))?;
                self.repairs.record(line, damage);
                Ok((board, None))
            }
        }
    }

    pub fn note_once(&mut self, note: &str) {
        let note = format!("note: {note}");
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.notes.iter().cloned().chain(self.repairs.note())
    }
}

/// A record that has these other columns, if they are wanted.
pub(super) fn with_columns(
    settings: &Settings,
    line: u64,
    board: Result<Board, Box<Rejected>>,
    columns: Vec<(String, Field)>,
) -> Record {
    let mut record = Record { line, board, extras: None };
    if settings.keep_columns && !columns.is_empty() {
        record.extras().columns = columns;
    }
    record
}
