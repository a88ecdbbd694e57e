//! Times whole processes, in turns, so that a busy spell of the machine slows all alike.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use tempfile::TempDir;

/// A command line to time.
pub struct Job {
    program: PathBuf,
    arguments: String,
    runs_a_round: usize,
    input: Option<String>,
    time_limit: Option<Duration>,
    last_words: Option<&'static str>,
    folder: Option<PathBuf>,
}

impl Job {
    pub fn new(program: impl AsRef<Path>, arguments: &str) -> Self {
        Self {
            program: program.as_ref().into(),
            arguments: arguments.into(),
            runs_a_round: 1,
            input: None,
            time_limit: None,
            last_words: None,
            folder: None,
        }
    }

    /// A short job needs more runs for a steady median.
    pub fn repeated(self, runs_a_round: usize) -> Self {
        Self { runs_a_round, ..self }
    }

    /// Gives it this file of the folder as standard input.
    pub fn reading(self, file: &str) -> Self {
        Self { input: Some(file.to_owned()), ..self }
    }

    /// Ends it after this long, which then counts as its time.
    pub fn for_at_most(self, seconds: u64) -> Self {
        Self { time_limit: Some(Duration::from_secs(seconds)), ..self }
    }

    /// Ends it once it has printed this.
    pub fn until_it_prints(self, words: &'static str) -> Self {
        Self { last_words: Some(words), ..self.for_at_most(600) }
    }

    pub fn in_folder(self, folder: &Path) -> Self {
        Self { folder: Some(folder.to_owned()), ..self }
    }

    fn label(&self) -> String {
        format!("{} {}", self.program.file_name().unwrap_or_default().display(), self.arguments)
    }
}

/// The working folder of every job: in memory, where the system has such a place.
pub struct Folder(TempDir);

impl Folder {
    /// A job may write this file. It is removed before the next one starts.
    pub const SCRATCH: &str = "scratch";
    const STDOUT: &str = "stdout";

    pub fn new() -> Self {
        let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir());
        Self(folder.expect("there is a folder for temporary files"))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).expect("the folder has room");
    }

    pub fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).expect("the file is there");
    }

    /// What the last job printed.
    pub fn last_output(&self) -> String {
        fs::read_to_string(self.path(Self::STDOUT)).expect("the job printed text")
    }

    /// Runs a job once, untimed, and gives what it printed.
    pub fn output_of(&self, job: &Job) -> String {
        self.seconds_for(job);
        self.last_output()
    }

    /// The median seconds of each job. A job that is absent has none.
    pub fn medians<const N: usize>(
        &self,
        rounds: usize,
        jobs: [Option<Job>; N],
    ) -> [Option<f64>; N] {
        let style = ProgressStyle::with_template("{bar:20} {elapsed} {msg}").expect("it is valid");
        let bar =
            ProgressBar::new((rounds * jobs.iter().flatten().count()) as u64).with_style(style);
        let mut samples = [const { Vec::new() }; N];
        for round in 0..rounds {
            for (job, samples) in jobs.iter().zip(&mut samples) {
                let Some(job) = job else { continue };
                bar.set_message(job.label());
                if bar.is_hidden() && round == 0 {
                    eprintln!("timing {}", job.label());
                }
                samples.extend((0..job.runs_a_round).map(|_| self.seconds_for(job)));
                bar.inc(1);
            }
        }
        bar.finish_and_clear();
        samples.map(median)
    }

    fn seconds_for(&self, job: &Job) -> f64 {
        let _ = fs::remove_file(self.path(Self::SCRATCH));
        let mut command = Command::new(&job.program);
        command
            .args(job.arguments.split_whitespace())
            .current_dir(job.folder.as_deref().unwrap_or(self.0.path()));
        command.stdout(File::create(self.path(Self::STDOUT)).expect("the folder has room"));
        // Cargo sets a library path, and searching it would slow the start of every program.
        command.env_remove("LD_LIBRARY_PATH").env("PERMTABLE_DIR", self.0.path());
        if let Some(input) = &job.input {
            command.stdin(File::open(self.path(input)).expect("the input was written"));
        }
        let started = Instant::now();
        let mut child = command.spawn().unwrap_or_else(|error| panic!("{}: {error}", job.label()));
        while job.time_limit.is_some() && child.try_wait().is_ok_and(|status| status.is_none()) {
            if job.time_limit < Some(started.elapsed())
                || job.last_words.is_some_and(|words| self.last_output().contains(words))
            {
                let _ = (child.kill(), child.wait());
                return started.elapsed().as_secs_f64();
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        let status = child.wait();
        let seconds = started.elapsed().as_secs_f64();
        assert!(
            status.as_ref().is_ok_and(|status| status.success()),
            "{}: {status:?}",
            job.label()
        );
        seconds
    }
}

pub fn median(mut samples: Vec<f64>) -> Option<f64> {
    samples.sort_by(f64::total_cmp);
    samples.get(samples.len() / 2).copied()
}
