//! `lookup apply`: the board that some moves lead to.

use std::io::Write;

use anyhow::{Result, bail};
use clap::Args;
use permtable::{Error, picture};
use serde_json::json;

use super::Answer;
use crate::cli::note;
use crate::output::{Format, NotationChoice};
use crate::start::Attempt;
use crate::style::Show;
use crate::tables::{Choice, hiding};

#[derive(Args)]
#[command(mut_args = hiding(&["dir", "phases"]))]
pub struct Options {
    #[command(flatten)]
    attempt: Attempt,

    #[command(flatten)]
    notation: NotationChoice,

    #[command(flatten)]
    show: Show,

    #[command(flatten)]
    format: Format<false, true>,

    #[command(flatten)]
    pub choice: Choice,
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        let oracle = self.choice.oracle()?;
        let puzzle = oracle.puzzle();
        let notation = self.notation.for_puzzle(puzzle)?;
        let (start, moves) = self.attempt.read(puzzle, notation)?;
        let played = puzzle.play(&start, &moves, notation)?;
        if let Some(illegal) = played.illegal {
            bail!(Error::from(illegal));
        }
        played.note.inspect(|how| note(format!("note: {how}")));
        let puzzle =
            &self.attempt.words.first().map_or(puzzle.clone(), |text| puzzle.coloured_as(text));
        let text = match self.format.is_svg() {
            true => picture::board(puzzle, &played.end),
            false => self.show.block(puzzle, &played.end)?,
        };
        self.format.print(out, &text, json!({ "board": self.show.line(puzzle, &played.end)? }))?;
        Ok(Answer::Yes)
    }
}
