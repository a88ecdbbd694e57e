//! The one way in which a board's text becomes a record, and the notes on how that went.

use super::cell::{self, Repairs};
use super::contest::{LastSibling, PERMUTATION, Terms};
use super::finding::Entry;
use super::goals::{GoalField, GoalReader, OwnGoal};
use super::record::{Field, Record, Rejected, unreadable_goal};
use super::settings::Settings;
use crate::error::Error;
use crate::puzzle::{Board, Move, Puzzle};

#[derive(Default)]
pub(super) struct Recorder {
    goals: GoalReader,
    last_sibling: LastSibling,
    pub repairs: Repairs,
    notes: Vec<String>,
}

impl Recorder {
    /// The record of an entry that starts on `line`, and whether its board could be read. Even then
    /// the record is a rejection, if its goal could not.
    pub fn record(&mut self, settings: &Settings, line: u64, entry: Entry) -> (Record, bool) {
        let Entry { text, goals, columns, terms } = entry;
        let Some(usual) = settings.puzzle() else {
            let cause = Error::input("this is a state, and no board");
            let mut record =
                with_columns(settings, line, Err(Rejected::new(&text, cause)), columns);
            record.extras().state = Some(text.trim().to_owned());
            return (record, true);
        };
        let aim = self.aim(settings, usual, &terms, &goals, &text);
        let read = aim.and_then(|(goal, wildcards)| {
            let puzzle = if let Some(OwnGoal::OfOtherTiles(own)) = &goal { own } else { usual };
            Ok((self.read(settings, puzzle, line, &text)?, goal, wildcards))
        });
        let is_read = read.is_ok();
        let mut record = match read {
            Ok(((board, undone), goal, wildcards)) => {
                let mut record = with_columns(settings, line, Ok(board), columns);
                if undone.is_some() || wildcards > 0 {
                    (record.extras().undone, record.extras().wildcards) = (undone, wildcards);
                }
                match goal {
                    Some(OwnGoal::Board(goal)) => record.set_goal(settings, usual, Ok(&goal)),
                    Some(OwnGoal::Unreadable(why)) => record.set_goal(settings, usual, Err(&why)),
                    Some(OwnGoal::OfOtherTiles(own)) => record.extras().puzzle = Some(own),
                    None => {}
                }
                record
            }
            Err(cause) => with_columns(settings, line, Err(Rejected::new(&text, cause)), columns),
        };
        if record.board.is_err() {
            record.extras().replay = terms.replay(settings.siblings, &text);
        }
        // A submission repeats this column as it came.
        if terms.size.is_some() {
            record.add_column(settings, PERMUTATION, text);
        }
        (record, is_read)
    }

    /// A row's own goal and its wildcards. With another puzzle or with wildcards, the goal is a puzzle's.
    fn aim(
        &mut self,
        settings: &Settings,
        usual: &Puzzle,
        terms: &Terms,
        goals: &[GoalField],
        board: &str,
    ) -> Result<(Option<OwnGoal>, usize), Error> {
        let sibling = terms.puzzle(settings, usual, &mut self.last_sibling)?;
        let (puzzle, wildcards) = (sibling.as_ref().unwrap_or(usual), terms.wildcards()?);
        let goal = goals.iter().find_map(|field| self.goals.read(settings, puzzle, field, board));
        if sibling.is_none() && wildcards == 0 {
            return Ok((goal, 0));
        }
        let own = match goal {
            None => puzzle.clone(),
            Some(OwnGoal::OfOtherTiles(own)) => own,
            Some(OwnGoal::Board(goal)) => self
                .goals
                .puzzle_with_goal(puzzle, &puzzle.format_board(&goal))
                .ok_or_else(|| Error::input("its goal cannot be that of its puzzle"))?,
            Some(OwnGoal::Unreadable(why)) => return Err(unreadable_goal(&why)),
        };
        if wildcards > 0 && !own.has_one_ending() {
            return Err(Error::input(format!(
                "{} is solved however it is held, so wildcards mean nothing; make num_wildcards 0",
                own.name()
            )));
        }
        Ok((Some(OwnGoal::OfOtherTiles(own)), wildcards))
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
    let columns = if settings.keep_columns { columns } else { Vec::new() };
    Record { columns, ..Record::new(line, board) }
}
