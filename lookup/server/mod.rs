//! The page and its JSON routes, which `docs/games.md` lists. The server keeps no game: each
//! request carries the start and the moves so far.

mod guard;
mod play;
mod solve;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, FromRequest, Request};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use crate::game::{AnyGame, Game, with_game};

const MAX_REQUEST_BYTES: usize = 1 << 20;
const MAX_SEARCHES: usize = 4;
/// Enough that the searches cannot starve the moves.
const MAX_THREADS: usize = MAX_SEARCHES + 4;

macro_rules! assets {
    ($($route:literal $file:literal $kind:literal,)*) => {
        [$(($route, concat!($kind, "; charset=utf-8"), include_str!(concat!("../web/", $file))),)*]
    };
}

const ASSETS: &[(&str, &str, &str)] = &assets![
    "/" "index.html" "text/html",
    "/icon.svg" "icon.svg" "image/svg+xml",
    "/page.css" "page.css" "text/css",
    "/scenes.css" "scenes.css" "text/css",
    "/api.js" "api.js" "text/javascript",
    "/app.js" "app.js" "text/javascript",
    "/bridge.js" "bridge.js" "text/javascript",
    "/chart.js" "chart.js" "text/javascript",
    "/dom.js" "dom.js" "text/javascript",
    "/game.js" "game.js" "text/javascript",
    "/jugs.js" "jugs.js" "text/javascript",
    "/moves.js" "moves.js" "text/javascript",
    "/player.js" "player.js" "text/javascript",
    "/scene.js" "scene.js" "text/javascript",
    "/setup.js" "setup.js" "text/javascript",
    "/solvers.js" "solvers.js" "text/javascript",
    "/tiles.js" "tiles.js" "text/javascript",
];

struct App {
    games: Vec<AnyGame>,
    searches: Arc<Semaphore>,
}

impl App {
    fn game(&self, name: &str) -> Result<&AnyGame, Refusal> {
        let names: Vec<&str> =
            self.games.iter().map(|any| with_game!(any, |game| game.name())).collect();
        let at = names.iter().position(|known| *known == name).ok_or_else(|| {
            Refusal(
                StatusCode::BAD_REQUEST,
                format!("there is no such problem; use {}", names.join(", ")),
            )
        })?;
        Ok(&self.games[at])
    }
}

pub fn run(listener: TcpListener, games: Vec<AnyGame>) -> io::Result<()> {
    let port = listener.local_addr()?.port();
    let mut router = Router::new()
        .route("/api/problems", get(play::problems))
        .route("/api/play", post(play::play))
        .route("/api/scramble", post(play::scramble))
        .route("/api/solve", post(solve::solve));
    for &(route, kind, text) in ASSETS {
        router = router.route(route, get(async move || ([(header::CONTENT_TYPE, kind)], text)));
    }
    let router = router
        .fallback(async || Refusal(StatusCode::NOT_FOUND, "there is no such route".to_owned()))
        .method_not_allowed_fallback(async || {
            Refusal(StatusCode::METHOD_NOT_ALLOWED, "this route takes another method".to_owned())
        })
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(port, guard::same_origin_only))
        .with_state(Arc::new(App { games, searches: Arc::new(Semaphore::new(MAX_SEARCHES)) }));

    listener.set_nonblocking(true)?;
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime
        .enable_all()
        .max_blocking_threads(MAX_THREADS)
        .build()?
        .block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await })
}

/// An error, as `{"error": "…"}`.
struct Refusal(StatusCode, String);

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, Json(json!({ "error": self.1 }))).into_response()
    }
}

impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Self {
        Self(StatusCode::BAD_REQUEST, format!("{error:#}"))
    }
}

/// A JSON request body, whose faults are answered in JSON too.
struct Body<T>(T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Body<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Result<Self, Refusal> {
        let Json(body) =
            Json::from_request(request, state).await.map_err(|fault| match fault.status() {
                StatusCode::PAYLOAD_TOO_LARGE => Refusal(
                    fault.status(),
                    format!("a request may have at most {MAX_REQUEST_BYTES} bytes"),
                ),
                StatusCode::UNPROCESSABLE_ENTITY => {
                    Refusal(StatusCode::BAD_REQUEST, fault.body_text())
                }
                status => Refusal(status, fault.body_text()),
            })?;
        Ok(Self(body))
    }
}

/// Does some work off the thread that serves the connections.
async fn in_background(
    work: impl FnOnce() -> Result<Value, Refusal> + Send + 'static,
) -> Result<Json<Value>, Refusal> {
    let failed = |error: tokio::task::JoinError| {
        Refusal(StatusCode::INTERNAL_SERVER_ERROR, error.to_string())
    };
    tokio::task::spawn_blocking(work).await.map_err(failed)?.map(Json)
}
