//! The routes for playing by hand.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use axum::Json;
use axum::extract::State;
use permtable::problem::Problem;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{App, Body, Refusal, in_background};
use crate::game::{Depth, Game, Session, Status, with_game};

pub(super) async fn problems(State(app): State<Arc<App>>) -> Json<Value> {
    Json(app.games.iter().map(|any| with_game!(any, |game| describe(game))).collect())
}

fn describe(game: &impl Game) -> Value {
    let moves = game.problem().moves().into_iter().zip(game.labels());
    json!({
        "name": game.name(),
        "rules": game.rules(),
        "start": game.usual_start().map(|start| game.text(&start)),
        "moves": moves.map(|(name, label)| json!({ "name": name, "label": label })).collect::<Value>(),
        "scene": game.scene(),
        "depths": game.table().map(|table| table.depths()),
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PlayRequest {
    problem: String,
    from: Option<String>,
    #[serde(default)]
    moves: Vec<String>,
    #[serde(default)]
    hints: bool,
}

pub(super) async fn play(
    State(app): State<Arc<App>>,
    Body(request): Body<PlayRequest>,
) -> Result<Json<Value>, Refusal> {
    in_background(move || {
        Ok(with_game!(app.game(&request.problem)?, |game| replay(game, &request))?)
    })
    .await
}

fn replay(game: &impl Game, request: &PlayRequest) -> Result<Value> {
    let start = match (&request.from, game.usual_start()) {
        (Some(text), _) => game.parse(text)?,
        (None, Some(start)) => start,
        (None, None) => game.scramble(None)?,
    };
    let (mut session, names) = (Session::new(game, start), game.problem().moves());
    let mut refused = None;
    for (number, name) in (1..).zip(&request.moves) {
        let step = names.iter().position(|known| known == name);
        let step =
            step.with_context(|| format!("move {number} is none of {}", names.join(", ")))?;
        refused = session.play(step).err();
        if refused.is_some() {
            break;
        }
    }

    let state = session.state();
    let legal: Vec<bool> =
        (0..names.len()).map(|step| game.problem().apply(state, step).is_some()).collect();
    let status = match session.status() {
        Status::Playing => "playing",
        Status::Won => "won",
        Status::Lost => "lost",
    };
    Ok(json!({
        "from": game.text(session.start()),
        "moves": request.moves[..session.moves_made()],
        "state": game.text(state),
        "picture": game.picture(state),
        "status": status,
        "message": session.message()?,
        "refused": refused,
        "legal": legal,
        "hints": request.hints.then(|| hints(&session, names.len())).transpose()?,
    }))
}

fn hints(session: &Session<impl Game>, move_count: usize) -> Result<Value> {
    let fewest = session.fewest()?;
    let mut effects = vec![None; move_count];
    for prospect in session.prospects()? {
        effects[prospect.step] = Some(match (prospect.fewest, fewest) {
            _ if prospect.loses => "loses",
            (Some(after), Some(before)) if after < before => "closer",
            (Some(after), Some(before)) if after == before => "same",
            (Some(_), _) => "farther",
            (None, _) => "dead end",
        });
    }
    Ok(json!({ "fewest": fewest, "effects": effects }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ScrambleRequest {
    problem: String,
    depth: Option<Value>,
}

pub(super) async fn scramble(
    State(app): State<Arc<App>>,
    Body(request): Body<ScrambleRequest>,
) -> Result<Json<Value>, Refusal> {
    in_background(move || {
        let depth = request.depth.map(|depth| crate::input::text_of(&depth).parse::<Depth>());
        let depth = depth.transpose().map_err(|fault| anyhow!("depth: {fault}"))?;
        let state =
            with_game!(app.game(&request.problem)?, |game| game.text(&game.scramble(depth)?));
        Ok(json!({ "state": state }))
    })
    .await
}
