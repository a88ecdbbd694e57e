//! `lookup grade`: `check` for every row of a sheet.

use std::io::Write;

use anyhow::Result;
use clap::Args;
use permtable::input::{Record, Settings};
use permtable::text::counted;
use permtable::{Control, Error, Notation, Solutions};

use super::Answer;
use super::check::{FACTS, answer, facts};
use crate::cli::note;
use crate::output::FormatName;
use crate::sheet::{Job, Rows, Sheet, Tally};
use permtable::game::{AnyGame, Game, Sizes, with_game};

#[derive(Args)]
pub struct Options {
    /// The column (by name or number) or JSON key that holds the moves [default: answer, moves or solution]
    #[arg(long, value_name = "NAME")]
    answer_column: Option<String>,

    #[command(flatten)]
    pub sheet: Sheet,

    #[command(flatten)]
    sizes: Sizes,
}

struct Grading<'a> {
    game: &'a AnyGame,
    notation: Notation,
    answer_column: Option<&'a str>,
}

impl Options {
    pub fn run(&self, out: &mut (dyn Write + Send)) -> Result<Answer> {
        let (sheet, game) = (&self.sheet, &self.sheet.choice.game(&self.sizes)?);
        let is_state = |text: &str| with_game!(game, |game| game.parse(text).is_ok());
        let (oracle, settings, notation) = match game {
            AnyGame::Tiles(game) => (
                Some(game.oracle()),
                Settings::new(game.oracle().puzzle()),
                sheet.notation.for_puzzle(game.oracle().puzzle())?,
            ),
            _ => (None, Settings::of_states(&is_state), Notation::Name),
        };
        let mut settings = sheet.settings(settings, notation);
        (settings.answers, settings.answer_column) = (true, self.answer_column.as_deref());
        let tally = sheet.run(
            out,
            oracle,
            settings,
            &FACTS,
            &Grading { game, notation, answer_column: settings.answer_column },
        )?;
        if tally.all() > 0 {
            let (rest, errors) = (
                tally.mention("unsolvable") + &tally.mention("gave up"),
                counted(tally.of("error"), "error"),
            );
            let [optimal, long, wrong] =
                ["optimal", "too long", "wrong"].map(|status| tally.of(status));
            note(format!(
                "{}: {optimal} optimal, {long} too long, {wrong} wrong{rest}, {errors}",
                counted(tally.all(), "answer")
            ));
        }
        Ok(tally.answer)
    }
}

impl Job for Grading<'_> {
    fn work(
        &self,
        records: &[Record],
        rows: &Rows,
        control: Control,
        _: &mut Solutions,
        text: &mut Vec<u8>,
    ) -> Result<Tally> {
        let mut tally = Tally::default();
        for record in records {
            let board = match record.board() {
                Ok(board) => board,
                Err(rejected) => {
                    rows.rejected(record, rejected, "detail", text)?;
                    tally.add("error", 1, Answer::Incomplete);
                    continue;
                }
            };
            let moves = record
                .answer(self.answer_column)
                .map_err(|error| anyhow::anyhow!("{error}, with --answer-column"));
            let (start, graded) = match self.game {
                AnyGame::Tiles(game) => {
                    let puzzle = game.oracle().puzzle();
                    let start = if rows.format == FormatName::Csv {
                        puzzle.tile_words(board).join(" ")
                    } else {
                        puzzle.format_board(board)
                    };
                    (
                        start,
                        moves.and_then(|moves| {
                            Ok(game.oracle().grade(
                                board,
                                record.goal(),
                                &moves,
                                self.notation,
                                control,
                            )?)
                        }),
                    )
                }
                other => match moves.and_then(|moves| {
                    Ok(with_game!(other, |game| game.grade(record.state(), &moves, control))?)
                }) {
                    Ok((start, grade)) => (start, Ok(grade)),
                    Err(error) => (record.state().to_owned(), Err(error)),
                },
            };
            match graded {
                Ok(grade) => {
                    grade.note.inspect(|how| note(format!("note: line {}: {how}", record.line())));
                    tally.add(grade.verdict.status(), 1, answer(grade.verdict));
                    match rows.format {
                        FormatName::Text => rows.text(
                            record,
                            [&start, grade.verdict.status(), &grade.detail],
                            text,
                        )?,
                        _ => rows.structured(
                            record,
                            &start,
                            FACTS.into_iter().zip(facts(&grade)).collect(),
                            text,
                        )?,
                    }
                }
                // What one student wrote spoils one row. A damaged table spoils them all.
                Err(error)
                    if matches!(
                        error.downcast_ref(),
                        None | Some(Error::Move { .. } | Error::Input { .. })
                    ) =>
                {
                    rows.error(record, &start, ("detail", &error.to_string()), text)?;
                    tally.add("error", 1, Answer::Incomplete);
                }
                Err(error) => return Err(error),
            }
        }
        Ok(tally)
    }
}
