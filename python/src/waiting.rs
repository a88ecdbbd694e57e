//! Long work, which lets other Python threads run and stops on Ctrl-C.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{io, process};

use permtable::Control;
use pyo3::prelude::*;

const ASK_EVERY: Duration = Duration::from_millis(50);

/// Python hears of signals only on the calling thread. So that one waits, and another works.
pub fn interruptibly<R: Send>(py: Python, work: impl FnOnce(Control) -> R + Send) -> PyResult<R> {
    let is_cancelled = &AtomicBool::new(false);
    py.detach(|| {
        std::thread::scope(|scope| {
            let (is_working, ended) = mpsc::channel::<()>();
            let worker = std::thread::Builder::new().spawn_scoped(scope, move || {
                let _until_the_end = is_working;
                on_live_threads(|| {
                    work(Control::default().cancel_when(&|| is_cancelled.load(Relaxed)))
                })
            })?;
            while ended.recv_timeout(ASK_EVERY) == Err(RecvTimeoutError::Timeout) {
                Python::attach(|py| py.check_signals())
                    .inspect_err(|_| is_cancelled.store(true, Relaxed))?;
            }
            // PyO3 turns a panic on this thread into an exception.
            Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?)
        })
    })
}

/// A fork inherits rayon's pool without its threads, and work given to that would wait for ever.
/// A forked process is usually one of many, so it works on one thread.
fn on_live_threads<R: Send>(work: impl FnOnce() -> R + Send) -> io::Result<R> {
    static POOL_OWNER: OnceLock<u32> = OnceLock::new();
    if *POOL_OWNER.get_or_init(process::id) == process::id() {
        return Ok(work());
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().map_err(io::Error::other)?;
    Ok(pool.install(work))
}
