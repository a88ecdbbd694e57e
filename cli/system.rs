//! What the process has inherited from whoever started it, where only the C library can tell.

/// Whether a signal was ignored when the process began, as `nohup` and a shell's `&` arrange.
#[cfg(unix)]
#[allow(unsafe_code)]
pub fn ignores(signal: i32) -> bool {
    // SAFETY: all zeros are a valid `sigaction`. With no new action, the call only fills that in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
pub fn ignores(_: i32) -> bool {
    false
}

/// Under `ulimit -v`, makes all threads share one heap.
///
/// glibc sets aside 64 MB of addresses for each new thread. Where the limit refuses that, the
/// thread takes a whole page for each small value, and soon aborts although memory is free.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
pub fn fit_the_heap_to_its_limit() {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: `getrlimit` only fills in `limit`, and `mallopt` is called before any thread starts.
    unsafe {
        libc::getrlimit(libc::RLIMIT_AS, &mut limit);
        if limit.rlim_cur != libc::RLIM_INFINITY {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn fit_the_heap_to_its_limit() {}
