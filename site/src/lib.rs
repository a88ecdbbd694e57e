//! Answers the page's requests inside a web worker, as `lookup serve` does over HTTP.
//!
//! A request is its route, a new line and its JSON. `worker.js` is the other side.

use std::sync::LazyLock;

use permtable::Control;
use permtable::game::{Catalogue, Route, refusal};
use serde_json::{Value, json};

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Writes all of the request, from this address on.
    fn receive(request: *mut u8);
    /// Reads one line of the answer.
    fn send(line: *const u8, length: usize);
}

static GAMES: LazyLock<Catalogue> = LazyLock::new(Catalogue::usual);

fn reply(line: Value) {
    let line = line.to_string();
    // SAFETY: the page only reads these bytes, and does so before it returns.
    unsafe { send(line.as_ptr(), line.len()) }
}

/// Answers a request of `length` bytes. `seed` is random, which nothing in here could be.
// SAFETY: nothing else in the module has this name.
#[unsafe(no_mangle)]
pub extern "C" fn answer(length: usize, seed: u64) {
    let mut request = vec![0; length];
    // SAFETY: the page writes just the `length` bytes that it has announced.
    unsafe { receive(request.as_mut_ptr()) };
    fastrand::seed(seed);
    let request = String::from_utf8_lossy(&request);
    let (route, body) = request.split_once('\n').unwrap_or_default();
    let Some(route) = Route::named(route) else {
        return reply(json!({ "error": "there is no such route" }));
    };
    let answer = route.answer(body.as_bytes(), &GAMES, Control::default(), &reply);
    reply(answer.unwrap_or_else(|error| refusal(&error)));
}
