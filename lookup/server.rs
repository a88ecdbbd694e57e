//! Serves the page, and hands its requests to the library.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::channel::Channel;
use http_body_util::{BodyExt, Either, Full, LengthLimitError, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, HOST, HeaderName, ORIGIN};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request};
use hyper_util::rt::{TokioIo, TokioTimer};
use permtable::Control;
use permtable::game::{self, Catalogue, Route};
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, mpsc};
use tokio::time::{sleep, timeout};

const MAX_BODY_BYTES: usize = 1 << 20;
const MAX_SEARCHES: usize = 4;
/// How long a client may take to send the head of its request, and again for the body.
const PATIENCE: Duration = Duration::from_secs(10);
const TOO_SLOW: &str = "the request took too long to come";
const POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

macro_rules! assets {
    ($($kind:literal: $($file:literal)*;)*) => {
        [$($((concat!("/", $file), concat!($kind, "; charset=utf-8"), include_str!(concat!("web/", $file))),)*)*]
    };
}

/// Each file of the page: its path, its type and its text.
const ASSETS: &[(&str, &str, &str)] = &assets![
    "text/html": "index.html";
    "image/svg+xml": "icon.svg";
    "text/css": "page.css" "table.css" "cards.css" "scenes.css";
    "text/javascript": "api.js" "app.js" "bridge.js" "chart.js" "dom.js" "game.js" "gestures.js"
        "grid.js" "history.js" "jugs.js" "keys.js" "link.js" "moves.js" "net.js" "opener.js"
        "painter.js" "player.js" "runs.js" "scene.js" "session.js" "setup.js" "solid.js"
        "solvers.js" "status.js" "storage.js" "tiles.js" "transport.js";
];

type Response = hyper::Response<Either<Full<Bytes>, Channel<Bytes>>>;

/// A status code and its answer, which is of the form `{"error": "…"}`.
struct Refusal(u16, Value);

fn refusal(status: u16, cause: impl ToString) -> Refusal {
    Refusal(status, json!({ "error": cause.to_string() }))
}

struct Server {
    games: Catalogue,
    searches: Arc<Semaphore>,
}

pub fn run(listener: std::net::TcpListener, games: Catalogue) -> io::Result<()> {
    let server = Arc::new(Server { games, searches: Arc::new(Semaphore::new(MAX_SEARCHES)) });
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .max_blocking_threads(64)
        .build()?;
    runtime.block_on(async {
        let listener = TcpListener::from_std(listener)?;
        loop {
            match listener.accept().await {
                Ok((stream, _)) => drop(tokio::spawn(converse(stream, server.clone()))),
                // With no file to be had for a connection, clients wait their turn.
                Err(_) => sleep(Duration::from_millis(50)).await,
            }
        }
    })
}

/// Answers one request.
async fn converse(mut stream: TcpStream, server: Arc<Server>) {
    let service = service_fn(|request| async {
        let refused = |Refusal(status, body)| whole(status, "application/json", body.to_string());
        Ok::<_, Infallible>(route(request, &server).await.unwrap_or_else(refused))
    });
    let mut http = http1::Builder::new();
    http.keep_alive(false).timer(TokioTimer::new()).header_read_timeout(PATIENCE);
    let _ = stream.set_nodelay(true);
    if http
        .serve_connection(TokioIo::new(&mut stream), service)
        .await
        .is_err_and(|error| error.is_timeout())
    {
        let answer = format!(
            "HTTP/1.1 408 Request Timeout\r\nconnection: close\r\n\r\n{}",
            json!({ "error": TOO_SLOW })
        );
        let _ = stream.write_all(answer.as_bytes()).await;
    }
    // Closing with some of the request unread would reset the connection, and lose the answer.
    let _ = stream.shutdown().await;
    let _ =
        timeout(Duration::from_secs(1), tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
}

async fn route(request: Request<Incoming>, server: &Arc<Server>) -> Result<Response, Refusal> {
    require_same_origin(&request)?;
    let path = Some(request.uri().path()).filter(|&path| path != "/").unwrap_or("/index.html");
    let asset = ASSETS.iter().find(|asset| asset.0 == path);
    let route = path.strip_prefix("/api/").and_then(Route::named);
    let is_get = [Method::GET, Method::HEAD].contains(request.method());
    match (asset, route) {
        (Some(&(_, kind, text)), _) if is_get => Ok(whole(200, kind, text)),
        (_, Some(route)) if is_get && !route.takes_a_body() => {
            answer(route, Bytes::new(), server).await
        }
        (_, Some(route)) if route.takes_a_body() && request.method() == Method::POST => {
            answer(route, json_body(request).await?, server).await
        }
        (None, None) => Err(refusal(404, "there is no such route")),
        _ => Err(refusal(405, "this route takes another method")),
    }
}

fn header(request: &Request<Incoming>, name: HeaderName) -> Option<String> {
    Some(String::from_utf8_lossy(request.headers().get(name)?.as_bytes()).to_lowercase())
}

/// A page elsewhere can make a browser send requests to loopback, even under its own name by
/// pointing that name here. `Host` and `Origin` give both away. The port may be a forwarded one.
fn require_same_origin(request: &Request<Incoming>) -> Result<(), Refusal> {
    let local_port = |authority: &str| {
        let names = ["127.0.0.1", "localhost", "[::1]"];
        match names.iter().find_map(|name| authority.strip_prefix(name))? {
            "" => Some(80),
            port => port.strip_prefix(':')?.parse::<u16>().ok(),
        }
    };
    let port = header(request, HOST).as_deref().and_then(local_port);
    let is_ours = |origin: String| origin.strip_prefix("http://").and_then(local_port) == port;
    if port.is_none() {
        Err(refusal(403, "the Host must be 127.0.0.1 or localhost"))
    } else if !header(request, ORIGIN).is_none_or(is_ours) {
        Err(refusal(403, "the Origin is another site; use the page that this server gives"))
    } else {
        Ok(())
    }
}

async fn json_body(request: Request<Incoming>) -> Result<Bytes, Refusal> {
    let kind = header(&request, CONTENT_TYPE).unwrap_or_default();
    let kind = kind.split(';').next().and_then(|kind| kind.trim().strip_prefix("application/"));
    if !kind.is_some_and(|kind| kind == "json" || kind.ends_with("+json")) {
        return Err(refusal(415, "a request must have `Content-Type: application/json`"));
    }
    match timeout(PATIENCE, Limited::new(request.into_body(), MAX_BODY_BYTES).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => {
            Err(refusal(413, format!("a request may have at most {MAX_BODY_BYTES} bytes")))
        }
        Ok(Err(_)) => Err(refusal(400, "the request is cut short")),
        Err(_) => Err(refusal(408, TOO_SLOW)),
    }
}

/// Does a request's work on a thread of its own. When the client leaves, hyper drops whatever
/// waits for that thread's lines, and the work is cancelled.
async fn answer(route: Route, body: Bytes, server: &Arc<Server>) -> Result<Response, Refusal> {
    let busy = |_| {
        refusal(429, format!("{MAX_SEARCHES} searches are running already; cancel one, or wait"))
    };
    let permit = (route == Route::Solve)
        .then(|| server.searches.clone().try_acquire_owned().map_err(busy))
        .transpose()?;
    let (sender, mut lines) = mpsc::channel::<Result<Value, permtable::Error>>(4);
    let server = server.clone();
    tokio::task::spawn_blocking(move || {
        let has_left = || sender.is_closed();
        // Progress that a slow client has no room for is not worth waiting with.
        let report = |progress| drop(sender.try_send(Ok(progress)));
        let result =
            route.answer(&body, &server.games, Control::default().cancel_when(&has_left), &report);
        drop(permit);
        sender.blocking_send(result).ok()
    });
    let first = lines
        .recv()
        .await
        .ok_or(refusal(500, "the work was lost"))?
        .map_err(|error| Refusal(400, game::refusal(&error)))?;
    if route != Route::Solve {
        return Ok(whole(200, "application/json", first.to_string()));
    }
    let (mut stream, body) = Channel::new(1);
    tokio::spawn(async move {
        let mut next = Some(first);
        while let Some(line) = next
            && stream.send_data(format!("{line}\n").into()).await.is_ok()
        {
            next =
                lines.recv().await.map(|line| line.unwrap_or_else(|error| game::refusal(&error)));
        }
    });
    Ok(response(200, "application/x-ndjson", Either::Right(body)))
}

fn whole(status: u16, kind: &str, body: impl Into<Bytes>) -> Response {
    response(status, kind, Either::Left(Full::new(body.into())))
}

fn response(status: u16, kind: &str, body: Either<Full<Bytes>, Channel<Bytes>>) -> Response {
    hyper::Response::builder()
        .status(status)
        .header(CONTENT_TYPE, kind)
        .header("content-security-policy", POLICY)
        .header("x-content-type-options", "nosniff")
        .header("cache-control", "no-cache")
        .body(body)
        .expect("the status and the headers are valid")
}
