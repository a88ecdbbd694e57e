//! The native half of the Python package. `permtable/__init__.py` is its face.

mod arrays;
mod errors;
mod on_disk;
mod waiting;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use permtable::{
    Board, Control, Definition, Error, Exercises, Growth, Limit, Metric, Move, Notation, Oracle,
    Outcome, Puzzle, Shelf, Solutions, TableKind, TableRequest, Variant, Work, picture,
};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyByteArray;
use rayon::prelude::*;

use crate::arrays::Arrays;
use crate::errors::{GaveUp, raised};
use crate::on_disk::{OnDisk, with_work};
use crate::waiting::interruptibly;

const CHUNK_BOARDS: usize = 4096;
const UNSOLVABLE: i32 = -1;
const GAVE_UP: i32 = -2;

/// A puzzle's name; a file's name and bytes; or a name and some permutations.
#[derive(FromPyObject)]
enum Source {
    Named(String),
    File(String, PyBackedBytes),
    Permutations(String, Vec<(String, Vec<usize>)>),
}

/// `max_time` and `max_depth`.
#[derive(Clone, Copy, FromPyObject)]
struct Bounds(Option<f64>, Option<usize>);

/// The status, the detail, the end, the length, the optimum and the excess.
type Graded = (&'static str, String, String, usize, Option<usize>, Option<usize>);

#[pyclass(frozen, module = "permtable._native")]
struct Engine {
    oracle: Oracle,
    shelf: Shelf,
    arrays: Arrays,
    notation: Notation,
    /// Whether the complete table is known to be at hand, so that no answer can take long.
    is_instant: AtomicBool,
}

// Python's allocator aligns an object to 16 bytes at most, so no SIMD vector may lie in one.
const _: () = assert!(align_of::<Engine>() <= 16);

fn notation_named(name: &str) -> PyResult<Notation> {
    match name {
        "blank" => Ok(Notation::Blank),
        "tile" => Ok(Notation::Tile),
        _ => Err(PyValueError::new_err(format!(
            r#"the notation must be "blank" or "tile", not {name:?}"#
        ))),
    }
}

impl Engine {
    fn puzzle(&self) -> &Puzzle {
        self.oracle.puzzle()
    }

    fn board(&self, text: &str) -> PyResult<Board> {
        self.puzzle().parse_board(text).map_err(|error| raised(error.into()))
    }

    fn names(&self, board: &Board, moves: &[Move]) -> PyResult<Vec<String>> {
        let names = self.puzzle().move_names(board, moves, self.notation).map_err(raised)?;
        Ok(names.into_iter().map(String::from).collect())
    }

    /// Runs `work` without the GIL, within the bounds, and until Ctrl-C.
    fn run<R: Send>(
        &self,
        py: Python,
        Bounds(time, depth): Bounds,
        work: impl FnOnce(Control) -> Result<R, Error> + Send,
    ) -> PyResult<R> {
        let time = time
            .map(Duration::try_from_secs_f64)
            .transpose()
            .map_err(|_| PyValueError::new_err("max_time must be some seconds"))?;
        interruptibly(py, |control| {
            let control = time.map_or(control, |time| control.max_time(time));
            work(depth.map_or(control, |depth| control.max_depth(depth)))
        })?
        .map_err(raised)
    }

    fn lengths(
        &self,
        boards: &[Board],
        control: Control,
        lengths: &mut [[u8; 4]],
    ) -> Result<(), Error> {
        let mut solutions = Solutions::default();
        self.oracle.solve_many(boards, &mut solutions, control)?;
        for (length, outcome) in lengths.iter_mut().zip(solutions.outcomes()) {
            *length = i32::to_ne_bytes(match outcome {
                Outcome::Solved(moves) => moves.len() as i32,
                Outcome::Unsolvable(_) => UNSOLVABLE,
                _ => GAVE_UP,
            });
        }
        Ok(())
    }
}

#[pymethods]
impl Engine {
    #[new]
    fn new(
        source: Source,
        goal: Option<String>,
        metric: Option<&str>,
        moves: Option<String>,
        notation: Option<&str>,
        folder: Option<PathBuf>,
    ) -> PyResult<Self> {
        let metric = metric.map(Metric::named).transpose().map_err(raised)?;
        let notation = notation.map(notation_named).transpose()?;
        let build = || {
            let definition = match source {
                Source::Named(name) => Definition::named(&name),
                Source::File(name, bytes) => Definition::from_bytes(name, bytes.to_vec()),
                Source::Permutations(name, moves) => Definition::from_permutations(&name, moves),
            }?;
            Variant { goal, metric, moves, phases: None }.of(definition)
        };
        let puzzle = build().map_err(raised)?;
        let shelf = Shelf::usual(folder.as_deref());
        Ok(Self {
            oracle: Oracle::new(&puzzle, shelf.clone()),
            shelf,
            arrays: Arrays::of(&puzzle, notation),
            notation: notation.unwrap_or_default(),
            is_instant: false.into(),
        })
    }

    #[staticmethod]
    fn read_file(path: PathBuf) -> PyResult<Vec<u8>> {
        Definition::bytes_of_file(&path).map_err(raised)
    }

    /// The name, the goal's text and its words, the bytes of a board's numbers, and the moves' names.
    fn describe(&self) -> (&str, String, usize, usize, Vec<&str>) {
        let puzzle = self.puzzle();
        let goal = self.puzzle().goal();
        (
            puzzle.name(),
            puzzle.format_board(&goal),
            puzzle.board_words(&goal).len(),
            self.arrays.number_bytes,
            Vec::from_iter(self.arrays.moves.iter().map(String::as_str)),
        )
    }

    fn solvable_boards(&self) -> Option<String> {
        self.puzzle().solvable_boards()
    }

    /// The moves' names, and the proved bound. `min_depth` comes with whether it needs no test.
    fn solve(
        &self,
        py: Python,
        board: &str,
        bounds: Bounds,
        min_depth: (usize, bool),
        is_quick: bool,
    ) -> PyResult<Option<(Vec<String>, usize)>> {
        let (min_depth, is_proved) = min_depth;
        let board = self.board(board)?;
        let outcome = match bounds {
            // To start a thread would take far longer than this does.
            Bounds(None, None) if self.is_instant.load(Relaxed) => {
                self.oracle.solve(&board, Control::default()).map_err(raised)?
            }
            _ => self.run(py, bounds, |control| {
                let control = match (is_quick, is_proved) {
                    (true, _) => control.quick(),
                    (false, true) => control.proved(min_depth),
                    (false, false) => control.min_depth(min_depth),
                };
                let outcome = self.oracle.solve(&board, control)?;
                self.is_instant.store(self.oracle.has_table(), Relaxed);
                Ok(outcome)
            })?,
        };
        let (outcome, too_long) = outcome.within(bounds.1, Vec::len);
        let names = |moves: &[Move]| self.names(&board, moves);
        match outcome {
            Outcome::Solved(moves) => Ok(Some((names(&moves)?, moves.len()))),
            Outcome::Unproved { best, at_least } => Ok(Some((names(&best)?, at_least))),
            Outcome::Unsolvable(_) => Ok(None),
            stopped => {
                let at_least = stopped.at_least().unwrap_or(0);
                let best = too_long.as_deref().map(names).transpose()?;
                let error = GaveUp::new_err(format!("a solution needs at least {at_least} moves"));
                error.value(py).setattr("at_least", at_least)?;
                error.value(py).setattr("best", best)?;
                Err(error)
            }
        }
    }

    /// The names of moves that are no more than these, and the proved bound.
    fn shorten(
        &self,
        py: Python,
        board: &str,
        moves: &str,
        max_time: Option<f64>,
    ) -> PyResult<(Vec<String>, usize)> {
        let board = self.board(board)?;
        let given = self.puzzle().own_moves(&board, moves, self.notation).map_err(raised)?;
        let shorten = |control: Control| self.oracle.shorten(&board, &given, control);
        let outcome = self.run(py, Bounds(max_time, None), shorten)?;
        let at_least = outcome.proved_length(Vec::len);
        Ok((self.names(&board, &outcome.solved().unwrap_or(given))?, at_least))
    }

    /// For each subtree, the names of the moves that lead to it, and its board.
    fn subtrees(
        &self,
        board: &str,
        length: usize,
        wanted: usize,
    ) -> PyResult<Vec<(Vec<String>, String)>> {
        let board = self.board(board)?;
        let subtrees = self.puzzle().subtrees(&board, length, wanted).into_iter();
        subtrees
            .map(|(way, start)| Ok((self.names(&board, &way)?, self.puzzle().format_board(&start))))
            .collect()
    }

    /// `boards` is their tiles' numbers, or their texts. It gives a 32-bit length for each.
    fn distances<'py>(
        &self,
        py: Python<'py>,
        boards: &Bound<'py, PyAny>,
        bounds: Bounds,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let given = self.arrays.given(boards)?;
        let read = |row: usize| given.board(self.puzzle(), row);
        let mut lengths = vec![[0; 4]; given.len()];
        self.run(py, bounds, |control| {
            let chunk = |(chunk, lengths): (usize, &mut [[u8; 4]])| {
                control.go_on().map_err(raised)?;
                let boards = (chunk * CHUNK_BOARDS..)
                    .take(lengths.len())
                    .map(read)
                    .collect::<PyResult<Vec<_>>>()?;
                self.lengths(&boards, control, lengths).map_err(raised)
            };
            Ok(match self.oracle.is_instant(control)? {
                true => lengths.par_chunks_mut(CHUNK_BOARDS).enumerate().try_for_each(chunk),
                // Searches share the cores by themselves.
                false => lengths.chunks_mut(CHUNK_BOARDS).enumerate().try_for_each(chunk),
            })
        })??;
        Ok(PyByteArray::new(py, lengths.as_flattened()))
    }

    /// The same, with no search.
    fn lower_bounds<'py>(
        &self,
        py: Python<'py>,
        boards: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let given = self.arrays.given(boards)?;
        let bounds = self.run(py, Bounds(None, None), |control| {
            // The tables are made first, since a thread of the pool would not wait for another's.
            self.oracle.lower_bound(&self.puzzle().goal(), control)?;
            let bound = |row: usize| {
                let bound = self
                    .oracle
                    .lower_bound(&given.board(self.puzzle(), row)?, control)
                    .map_err(raised)?;
                Ok(bound.map_or(UNSOLVABLE, |moves| moves as i32).to_ne_bytes())
            };
            Ok((0..given.len()).into_par_iter().map(bound).collect::<PyResult<Vec<_>>>())
        })??;
        Ok(PyByteArray::new(py, bounds.as_flattened()))
    }

    fn neighbours(&self, py: Python, boards: &Bound<PyAny>) -> PyResult<Vec<u8>> {
        let given = self.arrays.given(boards)?;
        let puzzle = self.puzzle();
        self.run(py, Bounds(None, None), |control| {
            let neighbours = |row: usize| {
                control.go_on().map_err(raised)?;
                let mut bytes = Vec::new();
                self.arrays
                    .neighbours(puzzle, &given.board(puzzle, row)?)
                    .iter()
                    .for_each(|next| self.arrays.write(puzzle, next, &mut bytes));
                Ok(bytes)
            };
            Ok((0..given.len())
                .into_par_iter()
                .map(neighbours)
                .collect::<PyResult<Vec<_>>>()
                .map(|rows| rows.concat()))
        })?
    }

    fn random_walks(
        &self,
        py: Python,
        count: usize,
        length: usize,
        seed: u64,
    ) -> PyResult<Vec<u8>> {
        self.run(py, Bounds(None, None), |control| {
            let mut bytes = Vec::new();
            for walk in self.puzzle().random_walks(length, seed).take(count) {
                control.go_on()?;
                walk.iter().for_each(|board| self.arrays.write(self.puzzle(), board, &mut bytes));
            }
            Ok(bytes)
        })
    }

    fn growth(&self, py: Python, bounds: Bounds, on_disk: Option<OnDisk>) -> PyResult<Vec<u64>> {
        let go_on = |_, _| ControlFlow::Continue(());
        let growth = with_work(py, on_disk, |work| {
            self.run(py, bounds, |control| match work {
                Some(work) => work.growth(self.puzzle(), 0, control, go_on),
                None => Growth::of(self.puzzle(), control, go_on),
            })
        })?;
        if growth.limit == Some(Limit::Memory) {
            let last = growth.depths.len() - 1;
            let disk = if Work::can_search(self.puzzle()) { ", or a folder as work=" } else { "" };
            return Err(PyMemoryError::new_err(format!(
                "the level after {last} does not fit in memory; give max_depth={last}{disk}"
            )));
        }
        Ok(growth.depths)
    }

    /// With no board, the moves are a scramble from the goal.
    fn apply(&self, board: Option<&str>, moves: &str) -> PyResult<String> {
        let played = match board {
            Some(board) => self.puzzle().play(&self.board(board)?, moves, self.notation),
            None => self.puzzle().scramble(moves, self.notation),
        };
        let played = played.map_err(raised)?;
        played.illegal.map_or(Ok(self.puzzle().format_board(&played.end)), |illegal| {
            Err(raised(illegal.into()))
        })
    }

    fn check(&self, py: Python, board: &str, moves: &str, bounds: Bounds) -> PyResult<Graded> {
        let board = self.board(board)?;
        let grade = self.run(py, bounds, |control| {
            self.oracle.grade(&board, None, moves, self.notation, control)
        })?;
        let excess = grade.excess();
        Ok((grade.verdict.status(), grade.detail, grade.end, grade.length, grade.optimum, excess))
    }

    fn random_boards(
        &self,
        py: Python,
        count: usize,
        seed: u64,
        depths: Option<(usize, usize)>,
        are_distinct: bool,
    ) -> PyResult<Vec<u8>> {
        let exercises =
            depths.into_iter().fold(Exercises::new(count, seed), |exercises, (least, most)| {
                exercises.depths(least..=most)
            });
        self.run(py, Bounds(None, None), |control| {
            let mut bytes = Vec::new();
            for board in if are_distinct { exercises.distinct() } else { exercises }
                .draw(&self.oracle, control)?
            {
                self.arrays.write(self.puzzle(), &control.go_on().and(board)?, &mut bytes);
            }
            Ok(bytes)
        })
    }

    fn depths(&self, py: Python) -> PyResult<Vec<u64>> {
        self.run(py, Bounds(None, None), |control| {
            Ok(self.oracle.table_for("counting boards by depth", control)?.depths().to_vec())
        })
    }

    /// Saves the complete table if it fits and no size is given, and else pattern tables.
    fn build(
        &self,
        py: Python,
        size: Option<u64>,
        is_quick: bool,
        on_disk: Option<OnDisk>,
    ) -> PyResult<PathBuf> {
        let mut request = TableRequest::default();
        request.kind = match size {
            _ if is_quick => TableKind::Quick,
            Some(_) => TableKind::Patterns,
            None => TableKind::Best,
        };
        request.size = size;
        with_work(py, on_disk, |work| {
            request.work = work;
            self.run(py, Bounds(None, None), |control| {
                Ok(request.run(self.puzzle(), &self.shelf, control)?.0)
            })
        })
    }

    /// Does one of a cluster's tasks, and gives its report.
    fn run_task(&self, py: Python, folder: PathBuf, task: &str) -> PyResult<String> {
        let work = Work::new(folder);
        self.run(py, Bounds(None, None), |control| work.run_task(self.puzzle(), task, control))
    }

    fn picture(&self, board: &str, moves: &str) -> PyResult<String> {
        let board = self.board(board)?;
        let moves = self.puzzle().parse_moves(&board, moves, self.notation).map_err(raised)?;
        picture::solution(self.puzzle(), &board, &moves, self.notation).map_err(raised)
    }
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::Engine;
    #[pymodule_export]
    use crate::errors::{GaveUp, TableError};
}
