//! Shortest solutions, from whichever tables there are.

use std::convert::Infallible;
use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::cache::{Cache, Weighed};
use super::growing::GrowingTables;
use super::lazy::Lazy;
use super::listing::Listing;
use super::nearest::{nearest, pooled};
use super::phases::{PhaseSource, PhaseTables};
use super::quick::{Question, QuickTables};
use super::shelf::Shelf;
use super::tables::{Source, Tables};
use super::threads::on_all_cores;
use super::wildcards::Wildcards;
use crate::error::Error;
use crate::generate::Builder;
use crate::outcome::Outcome;
use crate::progress::Control;
use crate::puzzle::{Board, Puzzle, Unsolvable, relabelled, usual_goal_like, with_goal};
use crate::quick::{PhaseOutline, Phases};
use crate::search::{Budget, Searcher};
use crate::table::{Bytes, Kind, Patterns, Solutions, Storage, Table};
use crate::wide::WideSearch;

/// Solves any puzzle optimally.
///
/// It uses the puzzle's complete table if its [`Shelf`] has one, and else pattern tables from
/// there. With neither, it builds the complete table if that takes about a second, and else small
/// pattern tables. Nothing is opened or built until a board needs it. The solution is the same
/// whichever serves. An oracle can be shared between threads.
///
/// ```
/// use permtable::{Control, Notation, Oracle, Puzzle, Shelf};
///
/// let cube = Puzzle::named("cube-3x3x3")?;
/// let board = cube.scramble("R U R' F2", Notation::Name)?.end;
/// let oracle = Oracle::new(&cube, Shelf::default());
/// let moves = oracle.solve(&board, Control::default())?.solved().unwrap();
/// assert_eq!(cube.move_names(&board, &moves, Notation::Name)?, ["F2", "R", "U'", "R'"]);
/// # Ok::<(), permtable::Error>(())
/// ```
pub struct Oracle {
    puzzle: Puzzle,
    pub(super) tables: Tables,
    pub(super) growing: GrowingTables,
    /// In place of growing tables, for a puzzle that has no compact form.
    wide: Lazy<WideSearch>,
    quick: QuickTables,
    phases: PhaseTables,
    /// By the goal. For a record's own puzzle, its name and its goal's text count too.
    other_goals: Cache<(Board, String), Oracle>,
    /// By their number.
    pub(super) wildcards: Cache<usize, Wildcards>,
}

impl From<Table> for Oracle {
    fn from(table: Table) -> Self {
        Self::on(table.into())
    }
}

impl From<Patterns> for Oracle {
    fn from(patterns: Patterns) -> Self {
        Self::on(patterns.into())
    }
}

impl Oracle {
    /// An oracle that finds its tables on `shelf`, and keeps new complete ones there.
    pub fn new(puzzle: &Puzzle, shelf: Shelf) -> Self {
        Self::on(Tables::new(puzzle, shelf))
    }

    fn on(tables: Tables) -> Self {
        Self {
            puzzle: tables.puzzle.clone(),
            tables,
            growing: GrowingTables::default(),
            wide: Lazy::default(),
            quick: QuickTables::default(),
            phases: PhaseTables::default(),
            other_goals: Cache::default(),
            wildcards: Cache::default(),
        }
    }

    /// The oracle of one file, of any kind of table.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::in_storage(Storage::open(path.as_ref())?)
    }

    /// [`open`](Self::open), for the bytes of such a file.
    pub fn from_bytes(bytes: impl Bytes) -> Result<Self, Error> {
        Self::in_storage(Storage::holding(bytes))
    }

    fn in_storage(storage: Storage) -> Result<Self, Error> {
        let (header, start) = storage.header()?;
        let oracle: Self = match header.kind {
            Kind::BestMoves => Table::with_header(storage, header, start)?.into(),
            Kind::Patterns => Patterns::with_header(storage, &header, start)?.into(),
            Kind::Phases => {
                let phases = Phases::with_header(storage, &header, start)?.into();
                Self { phases, ..Self::new(&header.puzzle, Shelf::default()) }
            }
        };
        Ok(match oracle.puzzle.as_built_in() {
            Some(puzzle) => Self { puzzle, ..oracle },
            None => oracle,
        })
    }

    /// Keeps the tables that it has, but reads input as `puzzle` does, which may know more names
    /// for moves than a file stores. `None` if the tables are another puzzle's.
    #[doc(hidden)]
    pub fn serving(self, puzzle: &Puzzle) -> Option<Self> {
        (self.puzzle == *puzzle).then(|| Self { puzzle: puzzle.clone(), ..self })
    }

    /// The puzzle that it solves.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The complete table, if it is on the shelf or quick to build.
    pub fn table(&self, control: Control) -> Result<Option<&Table>, Error> {
        self.tables.complete(control)
    }

    /// [`table`](Self::table), or an error which says that `task` cannot be done without it.
    #[doc(hidden)]
    pub fn table_for(&self, task: &str, control: Control) -> Result<&Table, Error> {
        let missing = || Error::NoTable {
            task: task.to_owned(),
            puzzle: self.puzzle.name().to_owned(),
            fits: Builder::new(&self.puzzle).fits(),
        };
        self.table(control)?.ok_or_else(missing)
    }

    /// The stored pattern tables, if they are what it solves with.
    pub fn patterns(&self) -> Result<Option<&Patterns>, Error> {
        Ok(self.tables.searcher()?.map(Searcher::patterns))
    }

    /// The phases of its [quick](Control::quick) solutions, with any tables that they have. Where the
    /// definition names none and none are stored, they are worked out. Many puzzles have none.
    pub fn phases(&self, control: Control) -> Result<Vec<PhaseOutline>, Error> {
        let source = self.phase_source();
        Ok(match source.at_hand()? {
            Some(phases) => phases.outline(),
            None => source.blueprint(control)?.map(|own| own.outline()).unwrap_or_default(),
        })
    }

    fn phase_source(&self) -> PhaseSource<'_> {
        self.phases.of(&self.puzzle, &self.tables.shelf)
    }

    /// Whether boards are answered from the complete table, in microseconds, and not by a search.
    #[doc(hidden)]
    pub fn is_instant(&self, control: Control) -> Result<bool, Error> {
        Ok(matches!(self.tables.source(control.starting_now())?, Source::Complete(_)))
    }

    /// Whether the complete table is open already, or on the shelf.
    #[doc(hidden)]
    pub fn has_table(&self) -> bool {
        self.tables.at_hand().is_ok_and(|table| table.is_some())
    }

    /// Whether tables of either kind could be made for its puzzle. Most large puzzles have none.
    #[doc(hidden)]
    pub fn can_have_tables(&self) -> bool {
        self.tables.compact().is_some() || Builder::new(&self.puzzle).fits()
    }

    /// A walk that asks this oracle which moves still lead to a solution.
    pub(super) fn listing<'a>(&'a self, control: Control<'a>) -> Listing<'a> {
        let solve = |board: &Board, endings: &[Board], control: Control| {
            self.solve_to_any(board, endings, control)
        };
        Listing::new(&self.puzzle, Box::new(solve), control)
    }

    /// The boards that its searches have looked at so far.
    pub fn nodes(&self) -> u64 {
        let wide = self.wide.get().map_or(0, |search| search.nodes.load(Relaxed));
        self.tables.nodes() + self.growing.nodes() + wide + self.other_goals.sum(Self::nodes)
    }

    /// Checks and proves the tables that it solves with. A complete table's entries must all begin
    /// shortest solutions; pattern tables must never overestimate.
    pub fn verify(&self, control: Control) -> Result<(), Error> {
        match self.patterns()? {
            Some(patterns) => patterns.verify(control),
            None => self.table_for("a proof, without pattern tables,", control)?.verify(control),
        }
    }

    /// The first of a board's shortest solutions, in the order of the puzzle's moves. A long search
    /// uses all of rayon's threads. Under [`Control::quick`], it is any good solution instead.
    pub fn solve(&self, board: &Board, control: Control) -> Result<Outcome, Error> {
        self.solve_to_any(board, self.puzzle.endings(), control)
    }

    /// What its tables say of a board, with no search: the distance itself, from the complete table.
    /// `None` if it has no solution.
    pub fn lower_bound(&self, board: &Board, control: Control) -> Result<Option<usize>, Error> {
        if matches!(self.tables.source(control)?, Source::OnTheSpot)
            && self.tables.compact().is_some()
        {
            self.growing.make_fair(&self.puzzle, control)?;
        }
        let unbounded = control.at_any_depth().without_deadline();
        let outcome =
            self.solve(board, if self.has_table() { unbounded } else { unbounded.max_depth(0) })?;
        control.go_on()?;
        Ok(outcome.at_least().or(outcome.solved().map(|moves| moves.len())))
    }

    /// [`solve`](Self::solve), to another of the puzzle's boards. Where tiles are distinct, renaming
    /// them lets one set of tables serve all goals, or all that have the blank on one cell.
    pub fn solve_to(
        &self,
        board: &Board,
        goal: &Board,
        control: Control,
    ) -> Result<Outcome, Error> {
        self.target(Some(goal))?.solve(board, control)
    }

    /// [`solve`](Self::solve), to whichever of these boards is nearest.
    pub(super) fn solve_to_any(
        &self,
        board: &Board,
        endings: &[Board],
        control: Control,
    ) -> Result<Outcome, Error> {
        let control = control.starting_now();
        if let Some(boards) = pooled(&self.puzzle, board, endings, control) {
            return self.solve_quickly(&boards, control);
        }
        let found = nearest(endings.len(), control, &|ending, control| {
            self.solve_exactly(board, &endings[ending], control)
        });
        Ok(found?.map(|(_, moves)| moves))
    }

    /// [`solve`](Self::solve), to this very board and not to the same in another holding.
    pub(super) fn solve_exactly(
        &self,
        board: &Board,
        ending: &Board,
        control: Control,
    ) -> Result<Outcome, Error> {
        self.towards(board, ending, |oracle, board| oracle.solve_to_own_goal(board, control))
    }

    /// The oracle for a record that has [a puzzle of its own](crate::input::Record::puzzle). It
    /// finds stored tables, and saves none. The last few are kept, with those that they have made.
    pub fn for_goal_of(&self, puzzle: &Puzzle) -> Arc<Self> {
        let goal =
            (puzzle.goal(), [puzzle.name(), &puzzle.format_board(&puzzle.goal())].join("\n"));
        let new = || Ok::<_, Infallible>(Self::new(puzzle, self.tables.shelf.read_only()));
        let Ok(oracle) = self.other_goals.get_or_make(goal, new);
        oracle
    }

    /// Calls `ask` with an oracle and a board whose solutions are those from `board` to `goal`.
    pub(super) fn towards<R>(
        &self,
        board: &Board,
        goal: &Board,
        ask: impl FnOnce(&Self, &Board) -> Result<R, Error>,
    ) -> Result<R, Error> {
        self.puzzle.require_own(board).and(self.puzzle.require_own(goal))?;
        if *goal == self.puzzle.goal() {
            return ask(self, board);
        } else if let Some(renamed) = relabelled(&self.puzzle, board, goal) {
            return ask(self, &renamed);
        }
        let usual = usual_goal_like(&self.puzzle, goal);
        let other = self.other_goals.get_or_make((usual.clone(), String::new()), || {
            // With repeated tiles every goal has a table of its own, and they must not fill the disk.
            let is_one_of_few = self.puzzle.names_moves_by_tile();
            let shelf = &self.tables.shelf;
            let shelf = if is_one_of_few { shelf.clone() } else { shelf.read_only() };
            with_goal(&self.puzzle, &usual).map(|puzzle| Self::new(&puzzle, shelf))
        })?;
        ask(&other, &relabelled(&other.puzzle, board, goal).unwrap_or(board.clone()))
    }

    /// Solves many boards: from a complete table on this thread, and otherwise on all cores.
    /// The bounds of `control` hold for each board by itself.
    pub fn solve_many<'a>(
        &self,
        boards: impl IntoIterator<Item = &'a Board>,
        solutions: &mut Solutions,
        control: Control,
    ) -> Result<(), Error> {
        let boards: Vec<&Board> = boards.into_iter().collect();
        if let Source::Complete(table) = self.tables.source(control.starting_now())?
            && self.puzzle.has_one_ending()
        {
            table.solve_each(&boards, solutions)?;
            control.max_depth.filter(|_| !control.is_quick).inspect(|&most| solutions.bound(most));
            return Ok(());
        }
        solutions.clear();
        for outcome in on_all_cores(&boards, |board| self.solve(board, control)) {
            solutions.push(outcome?);
        }
        Ok(())
    }

    fn solve_to_own_goal(&self, board: &Board, control: Control) -> Result<Outcome, Error> {
        let puzzle = &self.puzzle;
        // An obstacle takes the puzzle's group to find: longer than a table takes to answer.
        let has_table = puzzle.positions(board).is_ok() && self.tables.at_hand()?.is_some();
        if !has_table {
            match unless_stopped(puzzle.decide_exactly(board, &mut || control.go_on()), 1)? {
                Outcome::Solved(None) => {}
                Outcome::Solved(Some(reason)) => return Ok(Outcome::Unsolvable(reason)),
                stopped => return Ok(stopped.map(|_| Vec::new())),
            }
        }
        match control.is_quick {
            true => self.solve_quickly(std::slice::from_ref(board), control),
            false => {
                // Advice on tables is for someone who waits for a first solution.
                let shelf = control.to_beat.is_none().then_some(&self.tables.shelf);
                self.shortest(self.tables.source(control)?, shelf, board, control)
            }
        }
    }

    /// A shortest solution by these tables. `shelf` is told if any are made on the way.
    fn shortest(
        &self,
        source: Source,
        shelf: Option<&Shelf>,
        board: &Board,
        control: Control,
    ) -> Result<Outcome, Error> {
        let (puzzle, budget) = (&self.puzzle, &mut Budget::starting_now(control));
        match source {
            Source::Complete(table) => Ok(match (table.solve(board)?, control.max_depth) {
                (Some(moves), Some(most)) if moves.len() > most => Outcome::deeper_than(most),
                (Some(moves), _) => Outcome::Solved(moves),
                (None, _) => {
                    Outcome::Unsolvable(puzzle.obstacle(board).unwrap_or(Unsolvable::Unreached))
                }
            }),
            Source::Stored(searcher) => searcher.solve(board, control.at_least, budget),
            _ if self.tables.compact().is_some() => {
                self.growing.solve(puzzle, shelf, board, budget)
            }
            _ => self
                .wide
                .get_or_make(Control::default(), || Ok(WideSearch::new(puzzle)))?
                .solve(board, budget.control),
        }
    }

    /// A good solution of whichever of some boards is easiest. There is at least one.
    fn solve_quickly(&self, boards: &[Board], control: Control) -> Result<Outcome, Error> {
        // A complete table must not take the time that the quick methods would have had.
        let building = control.time_to_spend();
        let source = self
            .tables
            .source(building.map_or(control, |time| control.max_time(time).starting_now()))?;
        let exact = |control: Control| {
            let one =
                |case: usize, control: Control| self.shortest(source, None, &boards[case], control);
            Ok(nearest(boards.len(), control, &one)?.map(|(_, moves)| moves))
        };
        if let Source::Complete(_) = source {
            return exact(control.at_any_depth());
        }
        let puzzle = &self.puzzle;
        // What a large puzzle's goal cannot see would only be in the way.
        let small = self.tables.compact().and_then(|compact| {
            let seen = boards.iter().map(|board| Some(compact.project(board)?.into_owned()));
            Some((&**compact, seen.collect::<Option<Vec<_>>>()?))
        });
        let (seen, seen_boards) = small.unwrap_or_else(|| (puzzle, boards.to_vec()));
        let question = Question { puzzle, boards, phases: self.phase_source(), exact: &exact };
        self.quick.solve(&question, seen, &seen_boards, control)
    }
}

impl Weighed for Oracle {
    fn bytes_held(&self) -> u64 {
        let own = self.tables.bytes_held() + self.growing.bytes_held() + self.quick.bytes_held();
        own + self.phases.bytes_held()
            + self.wide.get().map_or(0, WideSearch::bytes_held)
            + self.other_goals.sum(Self::bytes_held)
            + self.wildcards.sum(Wildcards::bytes_held)
    }
}

/// Work that was stopped has given up, with the bound that was known before it.
pub(super) fn unless_stopped<T>(
    result: Result<T, Error>,
    at_least: usize,
) -> Result<Outcome<T>, Error> {
    match result {
        Err(Error::Cancelled) => Ok(Outcome::stopped(at_least)),
        result => result.map(Outcome::Solved),
    }
}

impl fmt::Debug for Oracle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Oracle")
            .field("puzzle", &self.puzzle.name())
            .field("shelf", &self.tables.shelf)
            .finish_non_exhaustive()
    }
}
