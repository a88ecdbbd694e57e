//! What `gen` and `lookup` share: options, long work, and how a run ends.

pub mod help;
pub mod on_disk;
pub mod system;
pub mod threads;
pub mod work;

use std::io::{self, Write};

use anyhow::Result;
use permtable::text::printable;
use permtable::{Definition, Puzzle, Variant};

pub const DEFAULT_PUZZLE: &str = "shift-2x5";

/// A built-in puzzle or a file's, with a note on whatever was skipped there.
pub fn puzzle(name: &str, variant: &Variant) -> Result<Puzzle, permtable::Error> {
    let puzzle = variant.of(Definition::named_or_file(name)?)?;
    // A built-in puzzle's keys are not the user's concern.
    let is_the_users = name.contains('.') || variant.phases.is_some();
    let unused = if is_the_users { puzzle.unused_keys() } else { Vec::new() };
    puzzle
        .notes()
        .iter()
        .chain(&unused)
        .for_each(|skipped| note(format!("note: {name}: {skipped}")));
    Ok(puzzle)
}

pub fn parse_size(text: &str) -> Result<u64, &'static str> {
    text.trim()
        .parse()
        .map(|size: bytesize::ByteSize| size.0)
        .map_err(|_| "write a size such as 500M, 1.5GB or 2GiB")
}

/// Writes a line to stderr. Unlike `eprintln!`, it does not panic if nobody is listening.
pub fn note(message: impl AsRef<str>) {
    work::clear_bar();
    let _ = io::stderr().write_all((printable(message.as_ref()) + "\n").as_bytes());
}

/// If a signal has stopped some work, dies of it. A shell's loop ends only for a program that does.
pub fn exit_if_interrupted() {
    if let Some(signal) = work::signal() {
        note("interrupted");
        let _ = signal_hook::low_level::emulate_default_handler(signal);
        std::process::exit(128 + signal);
    }
}

/// Ends the process over an error: with code 2, or quietly if a reader such as `head` has left.
pub fn fail(error: &anyhow::Error) -> ! {
    exit_if_interrupted();
    match error.downcast_ref::<io::Error>() {
        Some(cause) if cause.kind() == io::ErrorKind::BrokenPipe => std::process::exit(0),
        // Every other use of a file adds its own context, so a bare error is the output's.
        Some(cause) if error.chain().count() == 1 => {
            note(format!("error: cannot write the output: {cause}"));
        }
        _ => note(format!("error: {error:#}")),
    }
    std::process::exit(2)
}
