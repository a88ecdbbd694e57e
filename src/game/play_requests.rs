//! The routes for playing by hand.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::any::with_game;
use super::catalogue::{Catalogue, Entry};
use super::rules::{Deal, Game};
use super::session::{Mover, Session};
use crate::error::Error;
use crate::notation::{Notation, menu};
use crate::outcome::Outcome;
use crate::problem::Problem;
use crate::progress::Control;
use crate::puzzle::Puzzle;

/// How long the fewest moves left are looked for, and then the effects of all moves together.
const HINT_TIME: Duration = Duration::from_secs(4);
const LONGEST_WALK: usize = 1000;

pub(super) fn problems(games: &Catalogue, control: Control) -> Result<Value, Error> {
    games.served.iter().map(|entry| describe(entry, control)).collect()
}

/// The built-in puzzles to choose from, each with its named goals.
pub(super) fn puzzles() -> Result<Value, Error> {
    let describe = |(name, title)| {
        let puzzle = Puzzle::named(name)?;
        let goals = puzzle.extras().goals.iter();
        let goals = goals.map(|goal| json!({ "name": goal.name, "title": goal.title() }));
        Ok(json!({ "name": name, "title": title, "goals": Value::from_iter(goals) }))
    };
    menu().map(describe).collect()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OpenRequest {
    problem: String,
}

pub(super) fn open(
    request: &OpenRequest,
    games: &Catalogue,
    control: Control,
) -> Result<Value, Error> {
    describe(&*games.get(&request.problem)?, control)
}

fn describe(Entry { id, game }: &Entry, control: Control) -> Result<Value, Error> {
    with_game!(game, |game| {
        let (labels, keys, words) = (game.labels(), game.keys(), game.instructions());
        let describe_move = |(step, name): (usize, String)| {
            let (label, key, words) = (&labels[step], &keys[step], &words[step]);
            json!({ "name": name, "label": label, "key": key, "words": words })
        };
        let depths = game.table(control)?.map(|table| table.depths());
        let heuristics = game.heuristics(control);
        Ok(json!({
            "name": game.name(), "id": id, "title": game.title(), "rules": game.rules(), "start": game.usual_start().map(|start| game.text(&start)),
            "moves": game.problem().moves().into_iter().enumerate().map(describe_move).collect::<Value>(),
            "scene": game.scene(), "depths": depths, "heuristics": heuristics, "cost_unit": game.cost_unit(),
        }))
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
    #[serde(default)]
    mover: Mover,
    #[serde(default)]
    notation: Notation,
}

pub(super) fn play(
    request: &PlayRequest,
    games: &Catalogue,
    control: Control,
) -> Result<Value, Error> {
    with_game!(&games.get(&request.problem)?.game, |game| position(
        game,
        request,
        control.max_time(HINT_TIME)
    ))
}

/// Makes the moves until one is refused, and says why that was.
pub(super) fn replay(
    session: &mut Session<impl Game>,
    moves: &[String],
) -> Result<Option<String>, Error> {
    let names = session.game.problem().moves();
    for (number, name) in (1..).zip(moves) {
        let step = names.iter().position(|known| known == name).ok_or_else(|| {
            Error::input(format!("move {number} is none of {}", names.join(", ")))
        })?;
        if let Err(why) = session.play(step) {
            return Ok(Some(why));
        }
    }
    Ok(None)
}

fn position(game: &impl Game, request: &PlayRequest, control: Control) -> Result<Value, Error> {
    let typed = match (&request.from, game.usual_start()) {
        (Some(text), _) => text.clone(),
        (None, Some(start)) => game.text(&start),
        (None, None) => game.text(&game.scramble(Deal::Any, control)?),
    };
    let start = game.parse_start(&typed, request.notation)?;
    let mut session = Session::new(game, start.state.clone());
    let refused = replay(&mut session, &request.moves)?;
    let hints = request.hints.then(|| hints(&mut session, control)).transpose()?;
    let state = session.state();
    let steps = 0..game.problem().moves().len();
    let status = session.status();
    let mut position = json!({
        "from": start.text, "note": start.note, "colours": null, "moves": request.moves[..session.moves_made()],
        "state": game.text(state), "picture": game.picture(state), "status": status,
        "message": session.message(request.mover, control)?, "refused": refused,
        "legal": steps.clone().map(|step| game.problem().apply(state, step).is_some()).collect::<Value>(),
        "cells": steps.map(|step| game.slid_cell(state, step)).collect::<Value>(), "hints": hints,
    });
    if let Value::Object(stickers) = json!(game.stickers(&start, session.steps())) {
        stickers.into_iter().for_each(|(key, value)| position[key] = value);
    }
    Ok(position)
}

fn hints(session: &mut Session<impl Game>, control: Control) -> Result<Value, Error> {
    let moves = session.game.problem().moves().len();
    let shortest = match session.good_solution(control)? {
        Outcome::GaveUp { at_least, .. } => {
            return Ok(
                json!({ "fewest": null, "at_least": at_least, "at_most": null, "effects": vec![Value::Null; moves] }),
            );
        }
        Outcome::Unproved { best, at_least } => {
            let effects =
                Vec::from_iter((0..moves).map(|step| (best[0] == step).then_some("leads home")));
            return Ok(
                json!({ "fewest": null, "at_least": at_least, "at_most": best.len(), "effects": effects }),
            );
        }
        outcome => outcome.solved(),
    };
    let fewest = shortest.as_ref().map(Vec::len);
    // The rule against repeats can make the way longer than the board's own distance, or close it.
    let distance = match session.game.loses_by_repeating() {
        true => session.game.shortest(session.state(), control)?.solved().map(|steps| steps.len()),
        false => fewest,
    };
    let legal = (0..moves)
        .filter(|&step| session.game.problem().apply(session.state(), step).is_some())
        .count();
    let mut effects = session.effects(fewest, control.max_time(HINT_TIME / legal.max(1) as u32))?;
    // On a busy machine each move's own search may run out of time, but one move is known already.
    if let Some(&first) = shortest.as_ref().and_then(|steps| steps.first()) {
        effects[first] = Some("closer");
    }
    Ok(
        json!({ "fewest": fewest, "distance": distance, "at_least": null, "at_most": null, "effects": effects }),
    )
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ScrambleRequest {
    problem: String,
    depth: Option<Value>,
    walk: Option<usize>,
}

pub(super) fn scramble(
    request: &ScrambleRequest,
    games: &Catalogue,
    control: Control,
) -> Result<Value, Error> {
    let deal = match (&request.depth, request.walk) {
        (None, None) => Deal::Any,
        (None, Some(moves @ ..=LONGEST_WALK)) => Deal::Walk(moves),
        (Some(depth), None) => Deal::At(
            depth
                .as_str()
                .map_or(depth.to_string(), String::from)
                .parse()
                .map_err(|fault| Error::input(format!("depth: {fault}")))?,
        ),
        _ => {
            return Err(Error::input(format!(
                "give a depth, or a walk of at most {LONGEST_WALK} moves, but not both"
            )));
        }
    };
    Ok(
        json!({ "state": with_game!(&games.get(&request.problem)?.game, |game| game.text(&game.scramble(deal, control)?)) }),
    )
}
