//! Names a mapped table that is cut short in place.
//!
//! Reading a page past the new end of its file raises SIGBUS, from which there is no way back. The
//! handler here only turns the crash into a message.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use crate::text::printable;

/// The addresses of each mapped table, and what to say if one of them faults.
static WATCHED: Mutex<Vec<(Range<usize>, String)>> = Mutex::new(Vec::new());
static EARLIER_HANDLER: OnceLock<libc::sigaction> = OnceLock::new();

fn watched() -> MutexGuard<'static, Vec<(Range<usize>, String)>> {
    WATCHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Watches a map for as long as it lives.
pub(super) struct Watch(Range<usize>);

impl Watch {
    pub fn new(addresses: Range<usize>, path: &Path) -> Self {
        EARLIER_HANDLER.get_or_init(|| {
            // SAFETY: all zeros is a valid `sigaction`, and the handler has the signature that
            // SA_SIGINFO calls for.
            unsafe {
                let [mut ours, mut earlier]: [libc::sigaction; 2] = std::mem::zeroed();
                ours.sa_sigaction = on_bus_error as *const () as usize;
                ours.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
                libc::sigaction(libc::SIGBUS, &ours, &mut earlier);
                earlier
            }
        });
        let message = format!(
            "error: {}: the table was cut short while it was in use; build it again, and replace a table only by renaming\n",
            printable(&path.to_string_lossy())
        );
        watched().push((addresses.clone(), message));
        Self(addresses)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        watched().retain(|(addresses, _)| *addresses != self.0);
    }
}

extern "C" fn on_bus_error(_: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the kernel passes a valid `info`. `write`, `_exit` and `sigaction` may be called from
    // a handler, and the thread that faulted cannot hold the lock: nothing under it reads a table.
    unsafe {
        let address = (*info).si_addr().addr();
        if let Some((_, message)) =
            watched().iter().find(|(addresses, _)| addresses.contains(&address))
        {
            libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
            libc::_exit(2);
        }
        // It is not ours. On return it is raised again, for the handler that was there before.
        libc::sigaction(
            libc::SIGBUS,
            &EARLIER_HANDLER.get().copied().unwrap_or(std::mem::zeroed()),
            std::ptr::null_mut(),
        );
    }
}
