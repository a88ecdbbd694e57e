//! Shares many searches among the cores.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// What `work` makes of each item, in order. The threads are not rayon's, which stay free to help
/// with a hard search.
pub(super) fn on_all_cores<T: Sync, R: Send + Sync>(
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
) -> impl Iterator<Item = R> {
    let next = AtomicUsize::new(0);
    let results = Vec::from_iter(items.iter().map(|_| OnceLock::new()));
    let take_turns = || {
        let unclaimed = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        unclaimed
            .take_while(|&at| at < items.len())
            .for_each(|at| drop(results[at].set(work(&items[at]))));
    };
    std::thread::scope(|scope| {
        for _ in (1..items.len()).take_while(|&thread| thread < rayon::current_num_threads()) {
            let _ = std::thread::Builder::new().spawn_scoped(scope, take_turns);
        }
        take_turns();
    });
    results.into_iter().filter_map(OnceLock::into_inner)
}
