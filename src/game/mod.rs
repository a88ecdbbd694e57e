//! The problems as games: their rules, one session for every front end, and the page's requests.
//!
//! This serves the programs, and is no part of the API.
#![allow(missing_docs)]

mod any;
mod bridge;
mod catalogue;
mod jugs;
mod play_requests;
mod requests;
mod routes;
mod rules;
mod session;
mod solid;
mod solve_request;
mod textbook;
mod tiles;

pub use any::{AnyGame, Sizes, with_game};
pub use catalogue::{Catalogue, USUAL_TABS, variant_id};
pub use requests::{Route, refusal};
pub use rules::{Deal, Game, HeuristicName};
pub use session::{Mover, Session, Status};
pub use textbook::{Found, Textbook};
pub use tiles::TileGame;
