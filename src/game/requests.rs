//! The page's requests, as JSON in and JSON out. `docs/page.md` lists them.
//!
//! No game is kept between requests: each carries the start and the moves so far.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::catalogue::Catalogue;
use super::play_requests::{open, play, problems, puzzles, scramble};
use super::solve_request::solve;
use crate::error::{BoardError, Error};
use crate::progress::Control;

#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    Problems,
    Puzzles,
    Open,
    Play,
    Scramble,
    Solve,
}

impl Route {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "problems" => Self::Problems,
            "puzzles" => Self::Puzzles,
            "open" => Self::Open,
            "play" => Self::Play,
            "scramble" => Self::Scramble,
            "solve" => Self::Solve,
            _ => return None,
        })
    }

    /// Whether its request has a body. The lists are simply asked for.
    pub fn takes_a_body(self) -> bool {
        !matches!(self, Self::Problems | Self::Puzzles)
    }

    /// The answer to a request. A search first gives `report` its progress, from any thread.
    pub fn answer(
        self,
        body: &[u8],
        games: &Catalogue,
        control: Control,
        report: &(dyn Fn(Value) + Sync),
    ) -> Result<Value, Error> {
        match self {
            Self::Problems => problems(games, control),
            Self::Puzzles => puzzles(),
            Self::Open => open(&read(body)?, games, control),
            Self::Play => play(&read(body)?, games, control),
            Self::Scramble => scramble(&read(body)?, games, control),
            Self::Solve => solve(&read(body)?, games, control, report),
        }
    }
}

/// An error as it is answered. One about a solid's stickers also says which to mark on its net.
pub fn refusal(error: &Error) -> Value {
    match error {
        Error::Board(BoardError::Stickers { facelets, .. }) => {
            json!({ "error": error.to_string(), "facelets": facelets })
        }
        _ => json!({ "error": error.to_string() }),
    }
}

fn read<T: DeserializeOwned>(body: &[u8]) -> Result<T, Error> {
    serde_json::from_slice(body).map_err(|error| {
        Error::input(format!("the request is not the JSON that this route takes: {error}"))
    })
}
