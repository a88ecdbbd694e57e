//! The time, which a browser's `wasm32` can get only from the page.

use std::time::Duration;

/// The time since some moment in the past. It never goes back.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn now() -> Duration {
    static ORIGIN: std::sync::LazyLock<std::time::Instant> =
        std::sync::LazyLock::new(std::time::Instant::now);
    ORIGIN.elapsed()
}

#[cfg(target_family = "wasm")]
#[allow(unsafe_code)]
pub(crate) fn now() -> Duration {
    // SAFETY: `site/worker.js` gives `performance.now`, which touches no memory.
    #[link(wasm_import_module = "page")]
    unsafe extern "C" {
        safe fn milliseconds() -> f64;
    }
    Duration::from_secs_f64(milliseconds() / 1000.0)
}
