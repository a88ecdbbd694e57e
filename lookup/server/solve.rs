//! The route that runs a search. It answers with lines of JSON: progress, then the result.
//!
//! When the client goes away the stream is dropped, and the search stops at its next report.

use std::convert::Infallible;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use permtable::problem::{Problem, Statistics};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;

use super::{App, Body, MAX_SEARCHES, Refusal};
use crate::game::{self, Ending, Found, Game, MethodName, RepeatsName, Textbook, with_game};

const MAX_OPS: u64 = 300_000_000;
const MAX_MEMORY: u64 = 1_200_000_000;
/// A longer solution is reported by its length alone.
const MAX_STEPS_SENT: usize = 200_000;
const REPORT_EVERY: Duration = Duration::from_millis(100);

type Lines = mpsc::Sender<Result<String, Infallible>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SolveRequest {
    problem: String,
    from: String,
    method: Solver,
    #[serde(default)]
    repeats: RepeatsName,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Solver {
    Bfs,
    Dfs,
    Table,
}

pub(super) async fn solve(
    State(app): State<Arc<App>>,
    Body(request): Body<SolveRequest>,
) -> Result<Response, Refusal> {
    with_game!(app.game(&request.problem)?, |game| start_of(game, &request).map(drop))?;
    let permit = Arc::clone(&app.searches).try_acquire_owned().map_err(|_| {
        let message = format!("{MAX_SEARCHES} searches are running already; cancel one, or wait");
        Refusal(StatusCode::TOO_MANY_REQUESTS, message)
    })?;
    let (lines, stream) = mpsc::channel(4);
    tokio::task::spawn_blocking(move || {
        let Ok(any) = app.game(&request.problem) else { return };
        let result = with_game!(any, |game| search(game, &request, &lines));
        let result = result.unwrap_or_else(|error| json!({ "error": format!("{error:#}") }));
        drop(permit);
        // Reports always leave room for this, so a client that does not read holds nothing up.
        let _ = lines.try_send(Ok(format!("{result}\n")));
    });
    let body = axum::body::Body::from_stream(ReceiverStream::new(stream));
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], body).into_response())
}

fn start_of<G: Game>(game: &G, request: &SolveRequest) -> Result<game::State<G>> {
    let has_solver = request.method != Solver::Table || game.table().is_some();
    ensure!(has_solver, "{} has no table; use bfs or dfs", game.name());
    game.parse(&request.from)
}

fn search(game: &impl Game, request: &SolveRequest, lines: &Lines) -> Result<Value> {
    let from = start_of(game, request)?;
    let started = Instant::now();
    let mut reported = started;
    let report = |so_far: Statistics| {
        if reported.elapsed() >= REPORT_EVERY && lines.capacity() > 1 {
            reported = Instant::now();
            let progress = json!({
                "status": "searching", "deque_ops": so_far.deque_ops, "max_deque": so_far.max_deque,
                "seconds": started.elapsed().as_secs_f64(),
            });
            let _ = lines.try_send(Ok(format!("{progress}\n")));
        }
        if lines.is_closed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let textbook = |method| Textbook {
        method,
        repeats: request.repeats,
        max_ops: MAX_OPS,
        memory: MAX_MEMORY,
    };
    let mut found = match request.method {
        Solver::Bfs => textbook(MethodName::Bfs).run(game, &from, report),
        Solver::Dfs => textbook(MethodName::Dfs).run(game, &from, report),
        Solver::Table => {
            let unsolvable = || {
                Ending::NoSolution(game.obstacle(&from).unwrap_or("the table has none".to_owned()))
            };
            let ending = game.shortest(&from)?.map_or_else(unsolvable, Ending::Solved);
            Found { ending, statistics: Statistics::default() }
        }
    };
    let seconds = started.elapsed().as_secs_f64();

    let too_long = match &mut found.ending {
        Ending::Solved(steps) if steps.len() > MAX_STEPS_SENT => Some(std::mem::take(steps).len()),
        _ => None,
    };
    let mut result = found.json(game);
    result["seconds"] = json!(seconds);
    if let Some(length) = too_long {
        (result["length"], result["moves"]) = (json!(length), Value::Null);
    } else if let Ending::Solved(steps) = &found.ending {
        let mut steps = steps.iter();
        let states =
            std::iter::successors(Some(from), |state| game.problem().apply(state, *steps.next()?));
        let (texts, pictures): (Vec<_>, Vec<_>) =
            states.map(|state| (game.text(&state), game.picture(&state))).unzip();
        (result["states"], result["pictures"]) = (texts.into(), pictures.into());
    }
    Ok(result)
}
