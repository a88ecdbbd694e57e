//! `lookup grade`: `check` for every row of a sheet.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use permtable::game::{AnyGame, Game, Sizes, TileGame, with_game};
use permtable::input::{Reader, Record, Rejected, Settings, Source};
use permtable::text::counted;
use permtable::{Board, Control, Error, Grade, Notation, Oracle, Puzzle, Solutions, Verdict};

use super::Answer;
use super::check::{FACTS, answer, facts};
use crate::cli::note;
use crate::given::Given;
use crate::output::{Format, FormatName};
use crate::sheet::{Cell, Job, RowWriter, Sheet, Tally, with_target};
use crate::tables::{AFTER_THE_USUAL, hiding, with_advice};
use crate::totals::Totals;

/// A competition has hundreds of boards whose optimum is beyond anyone.
const TIME_FOR_A_SUBMISSIONS_ROW: Duration = Duration::from_millis(200);

#[derive(Args)]
#[command(next_display_order = AFTER_THE_USUAL, mut_args = hiding(&["phases"]))]
pub struct Options {
    /// The column (by name or number) or JSON key that holds the moves [default: answer, moves or solution]
    #[arg(long, value_name = "NAME")]
    answer_column: Option<String>,

    /// The exercises, as `scramble` wrote them. The sheet then has a row a student, and a column an exercise
    #[arg(long, value_name = "FILE", conflicts_with_all = ["answer_column", "column", "pairs"])]
    key: Option<PathBuf>,

    /// Print a row for each student, with the count of each status
    #[arg(long)]
    totals: bool,

    /// Take the answers from this file, by each board's id, and end with the total of their moves.
    /// The search for each optimum then has a --max-time of 0.2
    #[arg(long, value_name = "SUBMISSION", conflicts_with_all = ["answer_column", "key"])]
    answers: Option<PathBuf>,

    #[command(flatten)]
    format: Format<true>,

    #[command(flatten)]
    pub sheet: Sheet,

    #[command(flatten)]
    sizes: Sizes,
}

struct Grading<'a> {
    game: &'a AnyGame,
    notation: Notation,
    answer_column: Option<&'a str>,
    given: Option<&'a Given>,
    /// The time for each optimum of a submission.
    max_time: Option<Duration>,
    totals: Option<Totals>,
    /// The answers that are solutions, and all their moves.
    solutions: AtomicUsize,
    moves: AtomicUsize,
}

/// A board, or the text of a state that is none.
enum Start<'a> {
    Board(&'a Puzzle, &'a Board),
    Text(String),
}

impl Start<'_> {
    fn cell(&self) -> Cell<'_> {
        match self {
            Self::Board(puzzle, board) => Cell::Board(puzzle, board),
            Self::Text(text) => Cell::Text(text),
        }
    }
}

/// The boards of a key, in order.
fn read_key(path: &Path, oracle: Option<&Oracle>) -> Result<Vec<Board>> {
    let puzzle = oracle.context("--key is for puzzles, whose exercises `scramble` sets")?.puzzle();
    let mut reader = Reader::new(Source::open(path)?, Settings::new(puzzle));
    let mut boards = Vec::new();
    let mut records = Vec::new();
    loop {
        reader.next_chunk(&mut records, 100)?;
        if records.is_empty() {
            ensure!(!boards.is_empty(), "{}: the key has no boards", path.display());
            return Ok(boards);
        }
        for record in &records {
            let fault = |rejected: &Rejected| {
                anyhow!(
                    "{}: line {}: {}",
                    path.display(),
                    record.line(),
                    with_advice(&rejected.cause)
                )
            };
            ensure!(
                !record.has_own_goal(),
                "{}: line {}: a key's boards cannot have goals of their own; give one with --goal",
                path.display(),
                record.line()
            );
            boards.push(record.board().map_err(fault)?.clone());
        }
    }
}

impl Options {
    pub fn run(&self, out: &mut (dyn Write + Send)) -> Result<Answer> {
        let sheet = &self.sheet;
        sheet.start_threads()?;
        let (siblings, stand_in) = sheet.siblings()?;
        let has_stand_in = stand_in.is_some();
        let game = &match stand_in {
            Some(oracle) => AnyGame::Tiles(Box::new(TileGame::new(oracle))),
            None => sheet.choice.game(&self.sizes)?,
        };
        let is_state = |text: &str| with_game!(game, |game| game.parse(text).is_ok());
        let (oracle, settings, notation) = match game {
            AnyGame::Tiles(game) => (
                Some(game.oracle()),
                Settings::new(game.oracle().puzzle()),
                sheet.notation.for_puzzle(game.oracle().puzzle())?,
            ),
            _ => (None, Settings::of_states(&is_state), Notation::Name),
        };
        let mut settings = sheet.settings(settings, notation, siblings.as_ref());
        let given = Given::read(self.answers.as_slice())?;
        ensure!(
            given.is_none() || oracle.is_some(),
            "--answers is for puzzles; put the answers in the sheet"
        );
        settings.answers = given.is_none();
        settings.answer_column = self.answer_column.as_deref();
        let key = self.key.as_deref().map(|path| read_key(path, oracle)).transpose()?;
        settings.key = key.as_deref();
        let totals = self.totals.then(|| Totals::new(key.is_some()));
        let grading = Grading {
            game,
            notation,
            answer_column: settings.answer_column,
            given: given.as_ref(),
            max_time: given
                .as_ref()
                .map(|_| sheet.bounds.max_time.unwrap_or(TIME_FOR_A_SUBMISSIONS_ROW)),
            totals,
            solutions: 0.into(),
            moves: 0.into(),
        };
        let nowhere = &mut io::sink();
        let tally = sheet.run(
            if self.totals { nowhere } else { out },
            oracle.filter(|_| !has_stand_in),
            settings,
            (self.format.name, &FACTS),
            &grading,
        )?;
        grading.totals.map(|totals| totals.write(self.format.name, out)).transpose()?;
        given.as_ref().inspect(|given| given.note_the_rest());
        if tally.all() > 0 {
            let rest = tally.mention("unsolvable") + &tally.mention("gave up");
            let errors = counted(tally.of("error"), "error");
            let [optimal, long, wrong] =
                ["optimal", "too long", "wrong"].map(|status| tally.of(status));
            note(format!(
                "{}: {optimal} optimal, {long} too long, {wrong} wrong{rest}, {errors}",
                counted(tally.all(), "answer")
            ));
        }
        if given.is_some() {
            let lacking = match tally.all() - grading.solutions.into_inner() {
                0 => String::new(),
                boards => format!(", with no solution for {}", counted(boards, "board")),
            };
            note(format!("total: {} moves{lacking}", grading.moves.into_inner()));
        }
        Ok(tally.answer)
    }
}

impl Grading<'_> {
    fn count(
        &self,
        tally: &mut Tally,
        record: &Record,
        status: &'static str,
        answer: Answer,
    ) -> Result<()> {
        tally.add(status, 1, answer);
        self.totals.as_ref().map_or(Ok(()), |totals| totals.add(record, status))
    }

    /// The moves in a record's own row, or those that the submission has for it.
    fn answer_of(&self, record: &Record) -> Result<String, Error> {
        match self.given {
            Some(given) => given.submissions.only_one_of(record).map(String::from),
            None => record.answer(self.answer_column),
        }
    }

    /// A record's start, and its grade. `None` if it has no start that can be read.
    fn grade<'r>(
        &'r self,
        record: &'r Record,
        control: Control,
    ) -> Option<(Start<'r>, Result<Grade, Error>)> {
        let answer = self.answer_of(record);
        let control = self.max_time.map_or(control, |time| control.max_time(time));
        let AnyGame::Tiles(game) = self.game else {
            let state = record.state()?;
            return Some(
                match answer.and_then(|answer| {
                    with_game!(self.game, |game| game.grade(state, &answer, control))
                }) {
                    Ok((start, grade)) => (Start::Text(start), Ok(grade)),
                    Err(error) => (Start::Text(state.to_owned()), Err(error)),
                },
            );
        };
        let board = match record.board() {
            Ok(board) => board,
            Err(Rejected { text, cause, .. }) => {
                let replay = record.replay()?;
                return Some((
                    Start::Text(text.clone()),
                    answer.and_then(|own| Grade::of_replay(replay, &own, cause)),
                ));
            }
        };
        let grade = with_target(game.oracle(), record, |target| {
            target.grade(board, &answer?, self.notation, control)
        });
        Some((Start::Board(record.puzzle().unwrap_or(game.oracle().puzzle()), board), grade))
    }
}

impl Job for Grading<'_> {
    fn work(
        &self,
        records: &[Record],
        control: Control,
        _: &mut Solutions,
        writer: &mut RowWriter,
    ) -> Result<Tally> {
        let mut tally = Tally::default();
        for record in records {
            match self.grade(record, control) {
                Some((start, Ok(grade))) => {
                    grade.note.inspect(|how| note(format!("note: line {}: {how}", record.line())));
                    let status = grade.verdict.status();
                    if !matches!(grade.verdict, Verdict::Wrong | Verdict::Unsolvable) {
                        self.solutions.fetch_add(1, Relaxed);
                        self.moves.fetch_add(grade.length, Relaxed);
                    }
                    self.count(&mut tally, record, status, answer(grade.verdict))?;
                    if writer.rows.format == FormatName::Text {
                        let cells = [start.cell(), Cell::Text(status), Cell::Text(&grade.detail)];
                        writer.text(record, cells);
                    } else {
                        let facts = facts(&grade);
                        let values = FACTS.into_iter().zip(facts.iter().map(Cell::from));
                        writer.structured(record, start.cell(), &Vec::from_iter(values));
                    }
                    continue;
                }
                // What one student wrote spoils one row. A damaged table spoils them all.
                Some((start, Err(error @ (Error::Move { .. } | Error::Input { .. })))) => {
                    let has_no_column =
                        self.given.is_none() && record.answer(self.answer_column).is_err();
                    let advice = if has_no_column { ", with --answer-column" } else { "" };
                    writer.error(record, start.cell(), ("detail", &format!("{error}{advice}")));
                }
                Some((_, Err(error))) => return Err(error.into()),
                None => record
                    .board()
                    .err()
                    .iter()
                    .for_each(|rejected| writer.rejected(record, rejected, "detail")),
            }
            self.count(&mut tally, record, "error", Answer::Incomplete)?;
        }
        Ok(tally)
    }
}
