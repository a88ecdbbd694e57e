//! `lookup check`: grades a solution.

use std::io::Write;

use anyhow::Result;
use clap::Args;
use permtable::game::{AnyGame, Game, Sizes, with_game};
use permtable::{Grade, Verdict};
use serde_json::{Value, json};

use super::Answer;
use crate::cli::note;
use crate::output::{Format, NotationChoice};
use crate::start::Attempt;
use crate::style::Show;
use crate::tables::{Bounds, Choice, hiding};

/// What [`facts`] gives, in order.
pub const FACTS: [&str; 8] =
    ["status", "end", "length", "optimum", "excess", "at_least", "illegal_at", "detail"];

#[derive(Args)]
#[command(mut_args = hiding(&["phases"]))]
pub struct Options {
    #[command(flatten)]
    attempt: Attempt,

    #[command(flatten)]
    bounds: Bounds,

    #[command(flatten)]
    notation: NotationChoice,

    #[command(flatten)]
    show: Show,

    #[command(flatten)]
    format: Format,

    #[command(flatten)]
    pub choice: Choice,

    #[command(flatten)]
    sizes: Sizes,
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        let (start, grade) = match &self.choice.game(&self.sizes)? {
            AnyGame::Tiles(game) => {
                let (oracle, puzzle) = (game.oracle(), game.oracle().puzzle());
                let notation = self.notation.for_puzzle(puzzle)?;
                let (board, moves) = self.attempt.read(puzzle, notation)?;
                let grade = self
                    .bounds
                    .run(|control| oracle.grade(&board, None, &moves, notation, control))?;
                (self.show.line(puzzle, &board)?, grade)
            }
            other => with_game!(other, |game| {
                // These problems have a start of their own, so a state need not be given.
                let words = &self.attempt.words;
                let stated = words.iter().take(1).filter(|word| game.parse(word).is_ok()).count();
                let (from, moves) = (words[..stated].concat(), words[stated..].join(" "));
                self.bounds.run(|control| game.grade(&from, &moves, control))?
            }),
        };
        grade.note.inspect(|how| note(format!("note: {how}")));
        let mut object = json!({ "board": start });
        FACTS.into_iter().zip(facts(&grade)).for_each(|(key, value)| object[key] = value);
        self.format.print(out, &format!("{}: {}", grade.verdict.status(), grade.detail), object)?;
        Ok(answer(grade.verdict))
    }
}

pub fn facts(grade: &Grade) -> [Value; 8] {
    let place = grade.illegal.as_ref().map(|illegal| illegal.place);
    [
        json!(grade.verdict.status()),
        json!(grade.end),
        json!(grade.length),
        json!(grade.optimum),
        json!(grade.excess()),
        json!(grade.at_least),
        json!(place),
        json!(grade.detail),
    ]
}

pub fn answer(verdict: Verdict) -> Answer {
    match verdict {
        Verdict::Optimal => Answer::Yes,
        Verdict::GaveUp => Answer::Incomplete,
        _ => Answer::No,
    }
}
