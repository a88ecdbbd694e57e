//! Each thread reads a chunk of records, works on it, and hands the rows to the output. So reading,
//! solving and writing overlap, and only a few chunks are ever held.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use anyhow::{Result, ensure};
use clap::Args;
use permtable::input::{Chunk, Reader, Record, Settings, SharedReader, Source};
use permtable::text::grouped;
use permtable::{Control, Notation, Oracle, Siblings, Solutions};

use super::in_order::{InOrder, lock};
use super::row_writer::RowWriter;
use super::rows::Rows;
use crate::cli::threads::Threads;
use crate::cli::work::{Unfinished, is_interrupted, watched};
use crate::cli::{self, note};
use crate::commands::Answer;
use crate::output::{FormatName, NotationChoice};
use crate::style::Show;
use crate::tables::{Bounds, Choice};

const CHUNK_RECORDS: usize = 2048;

#[derive(Args)]
pub struct Sheet {
    /// Boards as lines, grids, CSV, TSV, JSON or a workbook; - reads standard input
    #[arg(value_name = "FILE|-", required = true)]
    files: Vec<PathBuf>,

    /// The column (by name or number) or JSON key that holds the boards
    #[arg(long, value_name = "NAME")]
    column: Option<String>,

    /// Each board is written as a scramble: the moves that lead to it from the goal
    #[arg(long)]
    scrambles: bool,

    /// Boards come in twos: a start, then its goal
    #[arg(long)]
    pairs: bool,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    pub bounds: Bounds,

    #[command(flatten)]
    pub notation: NotationChoice,

    #[command(flatten)]
    pub show: Show,

    #[command(flatten)]
    pub choice: Choice,
}

/// What is done with each record.
pub trait Job: Sync {
    /// Whether a record can take long even where there is a complete table.
    fn lists_solutions(&self) -> bool {
        false
    }

    /// Writes a row for each record. `solutions` is room to work in.
    fn work(
        &self,
        records: &[Record],
        control: Control,
        solutions: &mut Solutions,
        writer: &mut RowWriter,
    ) -> Result<Tally>;
}

/// How many records had each status, and the worst of their answers.
#[derive(Default)]
pub struct Tally {
    counts: Vec<(&'static str, usize)>,
    pub answer: Answer,
}

impl Tally {
    pub fn add(&mut self, status: &'static str, records: usize, answer: Answer) {
        match self.counts.iter_mut().find(|known| known.0 == status) {
            Some((_, count)) => *count += records,
            None => self.counts.push((status, records)),
        }
        self.answer = if records > 0 { self.answer.max(answer) } else { self.answer };
    }

    pub fn of(&self, status: &str) -> usize {
        self.counts.iter().filter(|known| known.0 == status).map(|known| known.1).sum()
    }

    pub fn all(&self) -> usize {
        self.counts.iter().map(|known| known.1).sum()
    }

    /// `, 2 gave up`, if any have this status.
    pub fn mention(&self, status: &str) -> String {
        if self.of(status) == 0 {
            String::new()
        } else {
            format!(", {} {status}", grouped(self.of(status)))
        }
    }
}

struct Pipeline<'a> {
    sheet: &'a Sheet,
    job: &'a dyn Job,
    rows: &'a Rows,
    /// Whether a record takes microseconds. If not, each is a chunk of its own, and can be watched.
    is_instant: bool,
    /// Whether some stored file is known to be a spreadsheet's own.
    is_a_spreadsheets: bool,
    reader: SharedReader<'a>,
    /// The number of chunks that have been taken from the reader.
    taken: AtomicU64,
    output: InOrder<'a>,
    tally: &'a Mutex<Tally>,
}

impl Sheet {
    /// This must come before any work, which would start the usual number of threads.
    pub fn start_threads(&self) -> Result<()> {
        self.threads.start_if_given()
    }

    /// What [`Choice::siblings`] gives, once it is known that their boards can be shown.
    pub fn siblings(&self) -> Result<(Option<Siblings>, Option<Oracle>)> {
        let (siblings, stand_in) = self.choice.siblings()?;
        if let Some(puzzle) = stand_in.as_ref().map(Oracle::puzzle) {
            self.show.line(puzzle, &puzzle.goal())?;
        }
        Ok((siblings, stand_in))
    }

    pub fn settings<'a>(
        &'a self,
        mut settings: Settings<'a>,
        notation: Notation,
        siblings: Option<&'a Siblings>,
    ) -> Settings<'a> {
        settings.siblings = siblings;
        settings.column = self.column.as_deref();
        settings.scrambles = self.scrambles.then_some(notation);
        settings.pairs = self.pairs;
        settings
    }

    /// `fields` are the names of a result's own columns, after its line and its board.
    pub fn run(
        &self,
        out: &mut (dyn Write + Send),
        oracle: Option<&Oracle>,
        settings: Settings,
        (format, fields): (FormatName, &[&'static str]),
        job: &dyn Job,
    ) -> Result<Tally> {
        ensure!(
            self.files.iter().filter(|file| file.as_os_str() == "-").count() < 2,
            "standard input can be read only once"
        );
        // A mistake in the last name should not wait for the first file's boards.
        let mut sources = Vec::new();
        for file in &self.files {
            sources.push(Some(Source::open(file)?).filter(|_| !file.is_file()));
        }
        // A file's first accent, which shows its encoding, may come long after the output's header.
        let stored = self.files.iter().filter(|file| format == FormatName::Csv && file.is_file());
        let is_a_spreadsheets = stored
            .map(|file| Source::open(file)?.is_a_spreadsheets())
            .any(|found| found.unwrap_or(false));
        if let Some(puzzle) = oracle.map(Oracle::puzzle) {
            self.show.line(puzzle, &puzzle.goal())?;
        }
        let is_instant = match oracle {
            Some(oracle) => {
                !job.lists_solutions()
                    && watched(true, |control| oracle.is_instant(self.bounds.for_all(control)))?
            }
            None => false,
        };
        let threads = self
            .threads
            .threads
            .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        let mut rows = Rows::new(format, self.show, fields);
        let tally = Mutex::default();
        for (file, source) in self.files.iter().zip(sources) {
            rows.file = (self.files.len() > 1).then(|| file.to_string_lossy().into_owned());
            let source = source.map_or_else(|| Source::open(file), Ok)?;
            let reader = SharedReader::new(Reader::new(source, settings));
            // A hard board must not keep the other threads from the easy ones behind it.
            let output = InOrder::new(out, if is_instant { 2 * threads } else { 1000 });
            let pipeline = Pipeline {
                sheet: self,
                job,
                rows: &rows,
                is_instant,
                is_a_spreadsheets,
                reader,
                taken: AtomicU64::new(0),
                output,
                tally: &tally,
            };
            // A failure ends the process at once: another thread may be waiting for input for ever.
            let work =
                || pipeline.work().unwrap_or_else(|error| cli::fail(&self.choice.explain(error)));
            std::thread::scope(|scope| {
                for _ in 1..threads {
                    // With fewer threads than hoped, the results are the same.
                    let _ = std::thread::Builder::new().spawn_scoped(scope, work);
                }
                work();
            });
            let in_file = |text: String| {
                rows.file.as_ref().map_or(text.clone(), |file| format!("{text} (in {file})"))
            };
            pipeline.reader.into_inner().notes().into_iter().map(in_file).for_each(note);
        }
        rows.note().into_iter().for_each(note);
        let tally: Tally = std::mem::take(&mut lock(&tally));
        if tally.all() == 0 {
            note("note: the input has no boards");
        }
        Ok(tally)
    }
}

impl Pipeline<'_> {
    fn work(&self) -> Result<()> {
        let mut chunk = Chunk::default();
        let wanted = if self.is_instant { CHUNK_RECORDS } else { 1 };
        let mut solutions = Solutions::default();
        let mut writer = RowWriter::new(self.rows);
        loop {
            writer.out.clear();
            let (read, number) =
                self.reader.next_chunk(&mut chunk, wanted, |reader, records, read| {
                    let number = self.taken.fetch_add(1, SeqCst);
                    if number == 0 && read.is_ok() {
                        let is_a_spreadsheets =
                            self.is_a_spreadsheets || reader.is_a_spreadsheets();
                        self.rows.begin(records, is_a_spreadsheets, &mut writer.out)?;
                    }
                    anyhow::Ok((read, number))
                })?;
            let records = chunk.records();
            // From here until its rows are handed on, Ctrl-C waits for this chunk.
            let is_quick = self.is_instant && !records.iter().any(Record::has_own_goal);
            let unfinished = (!is_quick).then(Unfinished::begin);
            let mut work = |control| {
                self.job.work(records, self.sheet.bounds.on(control), &mut solutions, &mut writer)
            };
            let worked = if is_quick { work(Control::default()) } else { watched(true, work) };
            let count = |tally: Tally| {
                tally.counts.into_iter().for_each(|(status, records)| {
                    lock(self.tally).add(status, records, tally.answer);
                });
            };
            let failure = worked.map(count).and(read.map_err(Into::into)).err();
            let has_failed = failure.is_some();
            writer.out = self.output.submit(number, writer.out, failure)?;
            drop(unfinished);
            // A submission must have every row. Those that are left take no search.
            if is_interrupted() && self.rows.format != FormatName::Submission {
                // The rows behind this one may be finished. Another thread may wait for input for ever.
                self.output.wait_for(|| self.taken.load(SeqCst));
                cli::exit_if_interrupted();
            }
            if has_failed || records.is_empty() {
                return Ok(());
            }
        }
    }
}
