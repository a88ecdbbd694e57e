//! Shows the library's progress reports as a bar on stderr, if that is a terminal.

use std::io::{IsTerminal, stderr};
use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use permtable::{Progress, Stage};

/// A bar for each stage in turn. It clears itself when dropped.
pub struct Bar(Option<(ProgressBar, Mutex<Option<Stage>>)>);

impl Bar {
    pub fn new(wanted: bool) -> Self {
        let bar = || {
            let template = "{msg:>10} [{bar:40}] {percent:>3}%  {elapsed}";
            let style = ProgressStyle::with_template(template).expect("the template is valid");
            let bar = ProgressBar::no_length().with_style(style.progress_chars("=> "));
            (bar.with_finish(ProgressFinish::AndClear), Mutex::new(None))
        };
        Self((wanted && stderr().is_terminal()).then(bar))
    }

    pub fn show(&self, progress: Progress) {
        let Some((bar, stage)) = &self.0 else { return };
        // Threads do not queue for the display: a report that would have to wait is skipped.
        let Ok(mut stage) = stage.try_lock() else { return };
        if stage.replace(progress.stage) != Some(progress.stage) {
            bar.set_length(progress.total);
            bar.set_message(match progress.stage {
                Stage::Level(depth) => format!("depth {depth}"),
                Stage::Writing => "writing".to_owned(),
                Stage::Walking => "walking".to_owned(),
                _ => "proving".to_owned(),
            });
        }
        bar.set_position(progress.done);
    }
}
