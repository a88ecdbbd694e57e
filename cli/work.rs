//! Long work: shown on stderr if that is a terminal, and stopped cleanly by Ctrl-C.

use std::io::{IsTerminal, stderr};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, Once};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use permtable::text::grouped;
use permtable::{Control, Progress, Stage};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::system;

/// Quicker work than this shows nothing.
const UNSEEN: Duration = Duration::from_millis(200);

struct Signals {
    /// Whether a signal ends the process at once: when there is nothing to tidy, and the second time.
    kills: Arc<AtomicBool>,
    /// The number of the signal that has come, or 0.
    received: Arc<AtomicUsize>,
}

static SIGNALS: LazyLock<Signals> =
    LazyLock::new(|| Signals { kills: Arc::new(true.into()), received: Arc::default() });

/// Signals are caught from the first time that some work asks. A lookup in a table never does.
fn is_to_stop() -> bool {
    static CATCHING: Once = Once::new();
    CATCHING.call_once(|| {
        for signal in [SIGINT, SIGTERM].into_iter().filter(|&signal| !system::ignores(signal)) {
            // Without handlers the signals just end the process, as they always may.
            let _ = flag::register_conditional_default(signal, SIGNALS.kills.clone())
                .and_then(|_| flag::register(signal, SIGNALS.kills.clone()))
                .and_then(|_| {
                    flag::register_usize(signal, SIGNALS.received.clone(), signal as usize)
                });
        }
    });
    is_interrupted()
}

struct Display {
    /// The threads that are at work, and when the latest began.
    workers: usize,
    since: Option<Instant>,
    bar: Option<(ProgressBar, Stage)>,
}

static DISPLAY: Mutex<Display> = Mutex::new(Display { workers: 0, since: None, bar: None });

fn display() -> MutexGuard<'static, Display> {
    DISPLAY.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

/// While one of these lives, the first signal only asks the work to stop.
pub struct Unfinished(());

impl Unfinished {
    pub fn begin() -> Self {
        let mut display = display();
        display.workers += 1;
        display.since = Some(Instant::now());
        SIGNALS.kills.store(is_interrupted(), SeqCst);
        Self(())
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        let mut display = display();
        display.workers -= 1;
        SIGNALS.kills.store(display.workers == 0 || is_interrupted(), SeqCst);
    }
}

/// Runs `work` with a control that draws a bar if `is_shown`, and that Ctrl-C cancels.
pub fn watched<R>(is_shown: bool, work: impl FnOnce(Control<'static>) -> R) -> R {
    let _unfinished = Unfinished::begin();
    let control = Control::default().cancel_when(&is_to_stop);
    let result = work(if is_shown { control.progress(&report) } else { control });
    clear_bar();
    result
}

pub fn is_interrupted() -> bool {
    signal().is_some()
}

pub fn signal() -> Option<i32> {
    Some(SIGNALS.received.load(SeqCst) as i32).filter(|&signal| signal != 0)
}

pub fn clear_bar() {
    display().bar.take().inspect(|(bar, _)| bar.finish_and_clear());
}

/// Draws the bar, if stderr is a terminal.
pub fn report(Progress { stage, done, total, .. }: Progress) {
    static IS_SEEN: LazyLock<bool> = LazyLock::new(|| stderr().is_terminal());
    if !*IS_SEEN {
        return;
    }
    // Threads do not queue for the display: a report that would have to wait is skipped.
    let Ok(mut display) = DISPLAY.try_lock() else { return };
    let Some(elapsed) =
        display.since.map(|since| since.elapsed()).filter(|&elapsed| elapsed > UNSEEN)
    else {
        return;
    };
    let last = display.bar.as_ref().map(|&(_, stage)| stage);
    let (bar, shown) =
        display.bar.get_or_insert_with(|| (ProgressBar::no_length().with_elapsed(elapsed), stage));
    let is_searching = matches!(stage, Stage::Searching(_));
    if last != Some(stage) || !is_searching && bar.length() != Some(total) {
        let template = match stage {
            _ if total == 0 || is_searching => "{wide_msg} {elapsed}",
            // No search knows how many levels there will be.
            Stage::Level(_) => {
                "{msg:>10} [{bar:30}] {percent:>3}%  {elapsed}, {eta} left in this level"
            }
            _ => "{msg:>10} [{bar:30}] {percent:>3}%  {elapsed}, {eta} left",
        };
        bar.set_style(
            ProgressStyle::with_template(template)
                .expect("the template is valid")
                .progress_chars("=> "),
        );
        bar.set_length(total);
        bar.set_position(done);
        bar.reset_eta();
        *shown = stage;
    }
    bar.set_message(match stage {
        Stage::Searching(length) => {
            let rate = done as f64 / elapsed.as_secs_f64() / 1e6;
            format!(
                "no solution in {} moves; {} boards, {rate:.1} million a second",
                length - 1,
                grouped(done)
            )
        }
        Stage::Level(depth) => format!("depth {depth}"),
        Stage::Phases => "tables".to_owned(),
        Stage::Choosing => "choosing".to_owned(),
        Stage::Writing => "writing".to_owned(),
        Stage::Walking => "walking".to_owned(),
        Stage::Counting => "counting".to_owned(),
        _ => "proving".to_owned(),
    });
    bar.set_position(done);
}
