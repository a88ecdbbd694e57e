//! The options that choose a game.

use anyhow::{Result, ensure};
use clap::Args;
use permtable::game::{AnyGame, Game, Sizes, TileGame};
use permtable::{Notation, Variant};

use crate::start::{Scramble, text_or_stdin};
use crate::tables::Choice;

impl Choice {
    /// The bridge or the jugs if the choice names one of those, and else its puzzle.
    pub fn game(&self, sizes: &Sizes) -> Result<AnyGame> {
        let name = self.puzzle.as_deref().unwrap_or_default().to_lowercase();
        ensure!(
            name == "bridge" || sizes.times.is_none() && sizes.limit.is_none(),
            "--times and --limit are for the bridge"
        );
        ensure!(
            name == "jugs" || sizes.sizes.is_none() && sizes.target.is_none() && !sizes.no_tap,
            "--sizes, --target and --no-tap are for the jugs"
        );
        if name != "bridge" && name != "jugs" {
            return Ok(AnyGame::Tiles(Box::new(TileGame::new(self.oracle()?))));
        }
        ensure!(
            self.variant == Variant::default() && self.table.is_none(),
            "--goal, --metric, --moves and --table are for puzzles, not for the {name}"
        );
        Ok(if name == "bridge" {
            AnyGame::Bridge(sizes.bridge()?)
        } else {
            AnyGame::Jugs(sizes.jugs()?)
        })
    }
}

// Which problem a command is about, and where it starts.
#[derive(Args)]
pub struct ProblemChoice {
    /// A puzzle (see `lookup puzzles`), bridge or jugs [default: shift-2x5]
    #[arg(conflicts_with = "puzzle")]
    problem: Option<String>,

    /// The state to start from: a board; "1 2 * | 5 10" for the bridge; 0,4 for the jugs; - for stdin
    #[arg(long, value_name = "STATE", conflicts_with = "scramble")]
    from: Option<String>,

    #[command(flatten)]
    scramble: Scramble,

    #[command(flatten)]
    choice: Choice,

    #[command(flatten)]
    sizes: Sizes,
}

impl ProblemChoice {
    pub fn choice(&self) -> Choice {
        Choice {
            puzzle: self.problem.clone().or(self.choice.puzzle.clone()),
            ..self.choice.clone()
        }
    }

    /// The game, and the text of its start if one was given.
    pub fn game(&self) -> Result<(AnyGame, Option<String>)> {
        let game = self.choice().game(&self.sizes)?;
        let scrambled = match &game {
            AnyGame::Tiles(game) => self
                .scramble
                .board(game.oracle().puzzle(), Notation::Name)?
                .map(|board| game.text(&board)),
            _ => {
                ensure!(
                    self.scramble.scramble.is_none(),
                    "--scramble is for puzzles; give the state with --from"
                );
                None
            }
        };
        Ok((game, self.from.as_deref().map(text_or_stdin).transpose()?.or(scrambled)))
    }
}
