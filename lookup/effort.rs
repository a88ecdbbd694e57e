//! How hard a board is worked on, and what a user is told while that takes long.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::HumanDuration;
use permtable::text::counted;
use permtable::{Algorithm, Control, Error, Outcome, Progress, Stage};

use crate::cli::{self, note};
use crate::sheet::lock;

/// A search that has run for this long says how it stands.
const LONG: Duration = Duration::from_secs(2);
/// The time for the quick solution that it then shows.
const FOR_THE_BEST: Duration = Duration::from_millis(400);
/// Most boards of a batch are solved sooner than this, and to start a thread for each would show.
const WORTH_A_THREAD: Duration = Duration::from_millis(20);

/// The first and the latest progress of the round that a search is in, each with its time.
type Round = [(Instant, Progress); 2];

#[derive(Args, Clone, Copy, Default)]
pub struct Effort {
    /// A good solution in about a second, with a proved bound. --max-time is then the time to
    /// improve it for, and --max-depth a length that is good enough
    #[arg(long)]
    pub quick: bool,
}

impl Effort {
    pub fn on(self, control: Control) -> Control {
        if self.quick { control.quick() } else { control }
    }
}

/// `20 moves: [R, U, …]`, for a note. A solution that would flood a terminal is left out.
pub fn summary(best: &Algorithm, moves: impl FnOnce() -> String) -> String {
    const MOST_SHOWN: usize = 5000;
    let length = counted(best.moves.len(), "move");
    if best.moves.len() > MOST_SHOWN {
        format!("{length}, which --quick would print")
    } else {
        format!("{length}: {}", moves())
    }
}

/// Keeps a user company through a search for a shortest solution.
pub struct Companion<'a> {
    /// Finds a quick solution.
    pub solve: &'a (dyn Fn(Control) -> Result<Outcome<Algorithm>, Error> + Sync),
    pub describe: &'a (dyn Fn(&Algorithm) -> String + Sync),
    /// Gives the command that would make the search faster, if one would.
    pub advice: &'a (dyn Fn() -> Option<String> + Sync),
    pub max_time: Option<Duration>,
    /// Whether it only finds the solution, and says nothing.
    pub is_quiet: bool,
}

impl Companion<'_> {
    /// Runs the search. If that takes long, this also gives the best solution that it showed.
    pub fn beside<R>(
        &self,
        control: Control,
        search: impl FnOnce(Control) -> R,
    ) -> (R, Option<Algorithm>) {
        let started = Instant::now();
        let (is_searching, ended) = mpsc::channel::<()>();
        let (ended, first_and_last) = (Mutex::new(ended), Mutex::new(None::<Round>));
        let watch = || self.watch(started, &ended, &first_and_last);
        std::thread::scope(|scope| {
            let watcher = OnceLock::new();
            let start_watching = || {
                watcher.get_or_init(|| std::thread::Builder::new().spawn_scoped(scope, watch));
            };
            // A deadline may come before any progress does.
            self.max_time.inspect(|_| start_watching());
            let observer = |progress: Progress| {
                cli::work::report(progress);
                let now = (Instant::now(), progress);
                if now.0 > started + WORTH_A_THREAD {
                    start_watching();
                }
                if let (Stage::Searching(_), Ok(mut known)) =
                    (progress.stage, first_and_last.try_lock())
                {
                    let first = known.map(|[first, _]| first);
                    let first = first.filter(|first| first.1.stage == progress.stage);
                    *known = Some([first.unwrap_or(now), now]);
                }
            };
            let result = search(control.progress(&observer));
            drop(is_searching);
            (result, watcher.into_inner().and_then(|watcher| watcher.ok()?.join().ok()?))
        })
    }

    /// Finds a quick solution and tells of it, unless the search has `ended` by then.
    fn watch(
        &self,
        started: Instant,
        ended: &Mutex<Receiver<()>>,
        round: &Mutex<Option<Round>>,
    ) -> Option<Algorithm> {
        let ends_within = |time: Duration| {
            let left = time.saturating_sub(started.elapsed());
            lock(ended).recv_timeout(left) != Err(RecvTimeoutError::Timeout)
        };
        // The quick solution must be ready by the deadline.
        let wait = self.max_time.map_or(LONG, |time| time / 2).min(LONG - 2 * FOR_THE_BEST);
        if ends_within(wait) {
            return None;
        }
        let is_over = || ends_within(Duration::ZERO);
        // The search has all of the usual threads, and would not let this one in.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().ok()?;
        let quick = Control::default().cancel_when(&is_over).quick_for(FOR_THE_BEST.min(wait / 2));
        let best = pool.install(|| (self.solve)(quick)).ok()?;
        let at_least = best.proved_length(|best| best.moves.len());
        let best = best.solved()?;
        if !self.is_quiet && !ends_within(LONG) {
            self.tell(&best, at_least, *lock(round));
        }
        Some(best)
    }

    fn tell(&self, best: &Algorithm, mut at_least: usize, round: Option<Round>) {
        let mut estimate = String::new();
        if let Some([(since, first), (now, last)]) = round
            && let Stage::Searching(length) = last.stage
        {
            at_least = at_least.max(length);
            let left = last.total.saturating_sub(last.done) as f64
                / last.done.saturating_sub(first.done) as f64;
            if let Some(left) = Duration::try_from_secs_f64(left * (now - since).as_secs_f64())
                .ok()
                .filter(|_| last.total > 0)
            {
                estimate = format!(
                    ", and to try every {length} will take about {} more",
                    HumanDuration(left)
                );
            }
        }
        note(format!("note: the best so far has {}", summary(best, || (self.describe)(best))));
        note(format!("note: the shortest has at least {at_least}{estimate}"));
        let advice = (self.advice)().map_or(String::new(), |command| {
            format!("; `{command}` would make this search faster")
        });
        note(format!("note: --quick gives such a solution at once{advice}"));
    }
}
