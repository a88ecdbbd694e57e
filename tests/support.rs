//! Runs the real programs, in a folder of their own.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use permtable::{Puzzle, Table};
use serde_json::Value;
use tempfile::TempDir;

pub fn table(name: &str) -> Table {
    Table::build(&Puzzle::named(name).unwrap()).unwrap()
}

/// A file of the repository.
pub fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A shell starts a background job with SIGINT ignored, and the programs would inherit that.
#[cfg(unix)]
#[allow(unsafe_code)]
fn heed_ctrl_c() {
    // SAFETY: the default action runs no code of ours, so it may be set at any time.
    unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
}

/// An empty working folder, which is also where tables go.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        #[cfg(unix)]
        heed_ctrl_c();
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn files(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<String> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A command line such as `gen eight`, split at its spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        let mut command = Command::new(match words.next().unwrap() {
            "gen" => env!("CARGO_BIN_EXE_gen"),
            "lookup" => env!("CARGO_BIN_EXE_lookup"),
            other => other,
        });
        command.args(words).current_dir(self.0.path()).env("PERMTABLE_DIR", self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn spawn(&self, line: &str) -> Child {
        self.command(line).spawn().unwrap()
    }

    pub fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    pub fn feed(&self, line: &str, input: impl AsRef<[u8]>) -> Run {
        let mut child = self.spawn(line);
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
        // The program may rightly stop reading early.
        std::thread::spawn(move || stdin.write_all(&input));
        Run::wait(child)
    }
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        Self::wait(command.spawn().unwrap())
    }

    pub fn wait(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn prints(&self, out: &str) -> &Self {
        assert_eq!(self.out, out, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn shows(&self, part: &str) -> &Self {
        assert!(self.out.contains(part), "no `{part}` in {self:#?}");
        self
    }

    #[track_caller]
    pub fn notes(&self, part: &str) -> &Self {
        assert!(self.err.contains(part), "no `{part}` in {self:#?}");
        self
    }

    #[track_caller]
    pub fn fails(&self, cause: &str) -> &Self {
        self.exits(2).notes(cause)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:#?}"))
    }

    /// A field of each line of a batch.
    pub fn column(&self, at: usize) -> Vec<&str> {
        self.out.lines().map(|line| line.split('\t').nth(at).unwrap()).collect()
    }
}
