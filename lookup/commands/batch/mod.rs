//! `lookup batch`: a result for each board of a file, in order, in constant memory.
//!
//! Each thread takes a turn at the reader, solves and formats what it got, and hands that to the
//! output. So reading, solving and writing overlap, and only a few chunks are ever held.

mod in_order;
mod rows;

use std::io::Write;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result};
use clap::Args;
use permtable::{Board, Solutions, Table};

use self::in_order::InOrder;
use self::rows::{RowFormat, Rows};
use super::Answer;
use crate::cli::text::counted;
use crate::cli::{self, note};
use crate::input::{Reader, Record, Settings, Source};
use crate::output::NotationChoice;
use crate::tables::Choice;

#[derive(Args)]
pub struct Options {
    /// Boards as lines, grids, CSV, TSV or JSON; - reads standard input
    #[arg(value_name = "FILE|-")]
    file: PathBuf,

    /// The column (by name or number) or JSON key that holds the boards
    #[arg(long, value_name = "NAME")]
    column: Option<String>,

    /// Threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = cli::thread_count())]
    threads: Option<usize>,

    /// How to print the results; csv and json keep the input's other columns
    #[arg(long, value_enum, default_value_t = RowFormat::Text)]
    format: RowFormat,

    #[command(flatten)]
    notation: NotationChoice,

    #[command(flatten)]
    choice: Choice,
}

#[derive(Default)]
struct Tally {
    boards: usize,
    unsolvable: usize,
    errors: usize,
}

struct Pipeline<'a> {
    table: &'a Table,
    choice: &'a Choice,
    rows: Rows<'a>,
    /// With the number of chunks taken.
    reader: Mutex<(Reader<'a>, u64)>,
    output: InOrder<'a>,
    tally: Mutex<Tally>,
}

impl Options {
    pub fn run(&self, out: &mut (dyn Write + Send)) -> Result<Answer> {
        let puzzle = self.choice.puzzle()?;
        let notation = self.notation.for_puzzle(&puzzle)?;
        let source = Source::open(&self.file)?;
        let table = self.choice.table_of(&puzzle)?;
        let keep_columns = self.format != RowFormat::Text;
        let settings = Settings { puzzle: &puzzle, column: self.column.as_deref(), keep_columns };
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let threads = self.threads.unwrap_or_else(cores);
        let pipeline = Pipeline {
            table: &table,
            choice: &self.choice,
            rows: Rows::new(&puzzle, notation, self.format),
            reader: Mutex::new((Reader::new(source, settings), 0)),
            output: InOrder::new(out, 2 * threads),
            tally: Mutex::default(),
        };

        // A failure ends the process at once: another thread may be waiting for input for ever.
        let work = || pipeline.work().unwrap_or_else(|error| cli::fail(&error));
        std::thread::scope(|scope| {
            for _ in 1..threads {
                // With fewer threads than hoped, the results are the same.
                let _ = std::thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });

        lock(&pipeline.reader).0.notes().into_iter().chain(pipeline.rows.note()).for_each(note);
        Ok(lock(&pipeline.tally).conclude())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no thread panics")
}

impl Pipeline<'_> {
    fn work(&self) -> Result<()> {
        let (mut records, mut boards) = (Vec::new(), Vec::new());
        let (mut solutions, mut text) = (Solutions::default(), Vec::new());
        loop {
            text.clear();
            let (read, chunk) = {
                let (reader, chunks) = &mut *lock(&self.reader);
                let read = reader.next_chunk(&mut records);
                if *chunks == 0 && read.is_ok() {
                    self.rows.begin(&records, &mut text)?;
                }
                *chunks += 1;
                (read, *chunks - 1)
            };
            let solved = self.solve(&records, &mut boards, &mut solutions, &mut text);

            let failure = solved.map(|tally| lock(&self.tally).add(&tally)).and(read).err();
            let has_failed = failure.is_some();
            text = self.output.submit(chunk, text, failure)?;
            if has_failed || records.is_empty() {
                return Ok(());
            }
        }
    }

    fn solve(
        &self,
        records: &[Record],
        boards: &mut Vec<Board>,
        solutions: &mut Solutions,
        text: &mut Vec<u8>,
    ) -> Result<Tally> {
        boards.clear();
        boards.extend(records.iter().filter_map(|record| record.board.as_ref().ok()));
        self.table.solve_many(boards, solutions).map_err(|error| self.choice.explain(error))?;
        self.rows.write(records, solutions, text).context("cannot format a result")?;
        Ok(Tally {
            boards: records.len(),
            unsolvable: solutions.iter().filter(Option::is_none).count(),
            errors: records.len() - boards.len(),
        })
    }
}

impl Tally {
    fn add(&mut self, other: &Self) {
        self.boards += other.boards;
        self.unsolvable += other.unsolvable;
        self.errors += other.errors;
    }

    fn conclude(&self) -> Answer {
        let Self { boards, unsolvable, errors } = *self;
        if boards == 0 {
            note("note: the input has no boards");
        } else if unsolvable + errors > 0 {
            let solved = boards - unsolvable - errors;
            let (boards, errors) = (counted(boards, "board"), counted(errors, "error"));
            note(format!("{boards}: {solved} solved, {unsolvable} unsolvable, {errors}"));
        }
        match (errors, unsolvable) {
            (0, 0) => Answer::Yes,
            (0, _) => Answer::No,
            _ => Answer::Incomplete,
        }
    }
}
