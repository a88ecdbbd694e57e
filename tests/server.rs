//! The routes and guards of a server that each test starts for itself.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::Sandbox;

pub struct Server {
    child: Child,
    address: String,
    _tables: Sandbox,
}

impl Server {
    pub fn start() -> Self {
        let sandbox = Sandbox::new();
        let (mut child, mut url) =
            (sandbox.spawn("lookup serve --port 0 --no-open"), String::new());
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut url).unwrap();
        let address = url.trim().strip_prefix("http://").unwrap().trim_end_matches('/').to_owned();
        assert!(address.starts_with("127.0.0.1:"));
        Self { child, address, _tables: sandbox }
    }

    #[cfg(target_os = "linux")]
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Sends a request, and does not wait for its answer.
    #[cfg(target_os = "linux")]
    pub fn begin(&self, request: &str, body: &str) -> TcpStream {
        self.begin_with(request, &self.host(), body)
    }

    /// HTTP/1.0 keeps the answer's body in one piece.
    fn begin_with(&self, request: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let kind = format!("Content-Type: application/json\r\nContent-Length: {}", body.len());
        let message = format!("{request} HTTP/1.0\r\n{headers}\r\n{kind}\r\n\r\n{body}");
        stream.write_all(message.as_bytes()).unwrap();
        stream
    }

    /// The status, and the connection for the rest.
    fn send(&self, request: &str, headers: &str, body: &str) -> (u16, BufReader<TcpStream>) {
        let stream = self.begin_with(request, headers, body);
        let (mut reader, mut status) = (BufReader::new(stream), String::new());
        reader.read_line(&mut status).unwrap();
        (status.split(' ').nth(1).unwrap().parse().unwrap(), reader)
    }

    /// The status, and the last line of the answer.
    fn ask_with(&self, request: &str, headers: &str, body: &str) -> (u16, Value) {
        let ((status, mut reader), mut answer) = (self.send(request, headers, body), String::new());
        reader.read_to_string(&mut answer).unwrap();
        (status, serde_json::from_str(answer.lines().last().unwrap()).unwrap())
    }

    pub fn ask(&self, request: &str, body: impl ToString) -> (u16, Value) {
        self.ask_with(request, &self.host(), &body.to_string())
    }

    fn host(&self) -> String {
        format!("Host: {}", self.address)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn the_routes_play_scramble_and_solve() {
    let server = Server::start();
    let (_, problems) = server.ask("GET /api/problems", "");
    assert_eq!(
        [0, 1, 2, 3].map(|at| &problems[at]["name"]),
        ["shift-2x5", "eight", "bridge", "jugs"]
    );

    let game = json!({"problem": "eight", "moves": ["6", "1", "5"], "hints": true});
    let (_, position) = server.ask("POST /api/play", game);
    assert_eq!((&position["state"], &position["moves"]), (&json!("283014765"), &json!(["6", "1"])));
    assert!(position["refused"].is_string());

    let (_, hardest) =
        server.ask("POST /api/scramble", json!({"problem": "eight", "depth": "max"}));
    let search = json!({"problem": "eight", "from": hardest["state"], "method": "table"});
    let (_, solved) = server.ask("POST /api/solve", search);
    assert_eq!((&solved["length"], &solved["states"][30]), (&json!(30), &json!("123804765")));
}

#[test]
fn only_a_person_wins() {
    let server = Server::start();
    for (mover, message) in [("person", "You win in 2 moves"), ("solver", "Solved in 2 moves")] {
        let game = json!({"problem": "shift-2x5", "from": "1634052789", "moves": ["4", "1"], "mover": mover});
        let (_, position) = server.ask("POST /api/play", game);
        assert_eq!(position["message"], format!("{message}. That is optimal!"));
    }
}

#[test]
fn bad_requests_get_errors_in_json() {
    let server = Server::start();
    for (request, body, status, cause) in [
        ("GET /nowhere", "", 404, "no such route"),
        ("GET /api/play", "", 405, "another method"),
        ("POST /api/play", "{", 400, "JSON"),
        ("POST /api/play", r#"{"problem": "chess"}"#, 400, "eight"),
        ("POST /api/play", r#"{"problem": "jugs", "form": "0,0"}"#, 400, "unknown field"),
        ("POST /api/play", r#"{"problem": "jugs", "from": "9,9"}"#, 400, "too much"),
        ("POST /api/play", r#"{"problem": "jugs", "moves": ["drink"]}"#, 400, "move 1"),
        ("POST /api/scramble", r#"{"problem": "eight", "depth": 31}"#, 400, "0 to 30"),
        (
            "POST /api/solve",
            r#"{"problem": "jugs", "from": "0,0", "method": "table"}"#,
            400,
            "no table",
        ),
        ("POST /api/play", &" ".repeat((1 << 20) + 1), 413, "at most"),
    ] {
        let (found, answer) = server.ask(request, body);
        assert!(found == status && answer["error"].as_str().unwrap().contains(cause), "{answer}");
    }
}

#[test]
fn other_hosts_and_origins_are_refused() {
    let server = Server::start();
    let (host, port) = (server.host(), server.address.rsplit(':').next().unwrap());
    for (headers, status) in [
        (format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}"), 200),
        // A forwarded port has another number at the browser's end.
        ("Host: localhost:9\r\nOrigin: http://localhost:9".to_owned(), 200),
        (format!("{host}\r\nOrigin: http://localhost:9"), 403),
        (format!("Host: localhost.example.invalid:{port}"), 403),
        (format!("Host: example.invalid:{port}"), 403),
        (format!("{host}\r\nOrigin: http://example.invalid"), 403),
        (format!("{host}\r\nOrigin: null"), 403),
        ("Accept: */*".to_owned(), 403),
    ] {
        assert_eq!(server.ask_with("GET /api/problems", &headers, "").0, status, "{headers}");
    }
}

#[test]
fn idle_connections_hold_no_request_up_and_are_told_so_in_the_end() {
    let server = Server::start();
    let mut idle = Vec::from_iter((0..200).map(|_| TcpStream::connect(&server.address).unwrap()));
    assert_eq!(server.ask("GET /api/problems", "").0, 200);
    // The first is still waiting, so the answer did not have to wait for it to be dropped.
    idle[0].set_nonblocking(true).unwrap();
    assert!(idle[0].peek(&mut [0]).is_err());
    let mut answer = String::new();
    idle[1].read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.1 408"), "{answer}");
}

#[test]
fn searches_are_bounded_and_stop_when_nobody_waits() {
    let server = Server::start();
    let long = json!({"problem": "eight", "from": "527804361", "method": "bfs"}).to_string();
    let quick = json!({"problem": "jugs", "from": "0,0", "method": "bfs"});
    let waiting = [(); 4].map(|()| server.send("POST /api/solve", &server.host(), &long));
    assert_eq!(server.ask("POST /api/solve", &quick).0, 429);
    assert_eq!(server.ask("POST /api/play", json!({"problem": "jugs"})).0, 200);

    drop(waiting);
    // Left alone, the four would hold their places for longer than this.
    let deadline = Instant::now() + Duration::from_secs(10);
    while server.ask("POST /api/solve", &quick).0 == 429 {
        assert!(Instant::now() < deadline);
        std::thread::sleep(Duration::from_millis(20));
    }
}
