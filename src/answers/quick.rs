//! Shares the time for one board between the quick methods and the search that proves a bound.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::lazy::Lazy;
use crate::error::Error;
use crate::group::Positions;
use crate::outcome::{Limit, Outcome};
use crate::progress::{Control, QUICK_TIME};
use crate::puzzle::{Board, Move, Puzzle, positions_in_the_group};
use crate::quick::{
    Beam, Incumbent, LastResort, TwoPhase, Widening, needs_tables, solve_by_lines, take_shortcuts,
};

/// A board whose bound is this near its best solution is likely to be solved perfectly.
const NARROW_GAP: usize = 3;
/// A small puzzle's chain is given this long to become complete, before 3-cycles are tried.
const CHAIN_PATIENCE: Duration = Duration::from_secs(1);
/// The fewest and the most boards in each level of a beam down the chain.
const FIRST_SIFT: usize = 16;
const WIDEST_SIFT: usize = 1 << 14;

/// What the quick methods make for a puzzle, when a board first needs it.
#[derive(Default)]
pub(super) struct QuickTables {
    two_phase: Lazy<Option<TwoPhase>>,
    beam: Lazy<Beam>,
    /// One without giants and one with. Their chains get better with use.
    last_resorts: [Mutex<Option<LastResort>>; 2],
}

/// The work on one board.
struct Effort<'a> {
    tables: &'a QuickTables,
    /// The search for a shortest solution.
    exact: &'a dyn Fn(Control) -> Result<Outcome, Error>,
    incumbent: Incumbent<'a>,
    positions: Positions,
    at_least: usize,
    widening: Widening,
    /// It ends only at the caller's own deadline, if there is one. The first solution may take that long.
    patient: Control<'a>,
    wanted: Option<usize>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl QuickTables {
    pub fn bytes_held(&self) -> u64 {
        let two_phase = self.two_phase.get().and_then(Option::as_ref);
        let words = |slot: &Mutex<Option<LastResort>>| {
            lock(slot).as_ref().map_or(0, LastResort::bytes_held)
        };
        two_phase.map_or(0, TwoPhase::bytes_held)
            + self.beam.get().map_or(0, Beam::bytes_held)
            + self.last_resorts.iter().map(words).sum::<u64>()
    }

    /// The best solution of a solvable board that is found in the time of `control`.
    pub fn solve(
        &self,
        puzzle: &Puzzle,
        board: &Board,
        exact: &dyn Fn(Control) -> Result<Outcome, Error>,
        control: Control,
    ) -> Result<Outcome, Error> {
        let positions = match puzzle.positions(board) {
            Ok(positions) => positions,
            Err(reason) => return Ok(Outcome::Unsolvable(reason)),
        };
        let mut effort = Effort {
            tables: self,
            exact,
            incumbent: Incumbent::new(puzzle, board, control.max_depth.unwrap_or(0)),
            positions,
            at_least: control.at_least,
            widening: Widening::default(),
            patient: control.at_any_depth(),
            wanted: control.max_depth,
        };
        match effort.run(control.time_to_spend()) {
            Ok(()) | Err(Error::Cancelled) => {}
            Err(error) => return Err(error),
        }
        let Effort { incumbent, at_least, patient, .. } = effort;
        Ok(match incumbent.best() {
            Some(best) => Outcome::bounded(best, at_least, Vec::len),
            None if patient.is_stopped() => Outcome::stopped(at_least),
            None => Outcome::GaveUp { at_least, limit: Limit::Memory },
        })
    }
}

impl Effort<'_> {
    fn run(&mut self, time: Option<Duration>) -> Result<(), Error> {
        // This only reads the bound of the board itself.
        self.search(self.patient.max_depth(0))?;
        let Some(wanted) = self.wanted else { return self.spend(time.unwrap_or(QUICK_TIME)) };
        let mut slice = time.unwrap_or(QUICK_TIME);
        loop {
            if self.at_least <= wanted {
                self.improve(wanted, self.patient.max_time(slice / 2).starting_now())?;
            }
            self.spend(slice / 2)?;
            if time.is_some() || self.at_least > wanted || self.incumbent.is_over(self.patient) {
                return Ok(());
            }
            slice = slice.saturating_mul(2);
        }
    }

    fn spend(&mut self, time: Duration) -> Result<(), Error> {
        let patient = self.patient;
        let whole = patient.max_time(time).starting_now();
        let share = |percent: u32| whole.max_time(time / 100 * percent).starting_now();
        self.search(share(2))?;
        self.improve(usize::MAX, share(15))?;

        let is_promising = self.incumbent.length() <= self.at_least + NARROW_GAP
            || !self.incumbent.is_enough() && self.incumbent.puzzle.has_few_boards();
        self.search(share(if is_promising { 65 } else { 8 }))?;
        self.improve(usize::MAX, whole)?;
        if !self.incumbent.has_solution() {
            self.sift(whole)?;
        }
        Ok(())
    }

    /// Raises the bound, or finds a shortest solution.
    fn search(&mut self, control: Control) -> Result<(), Error> {
        if self.incumbent.is_enough() {
            return Ok(());
        }
        let most = control.max_depth.unwrap_or(self.incumbent.length().saturating_sub(1));
        match (self.exact)(control.proved(self.at_least).max_depth(most))? {
            Outcome::Solved(moves) => {
                self.prove(moves.len());
                self.incumbent.offer(moves);
            }
            stopped => self.prove(stopped.at_least().unwrap_or(0)),
        }
        Ok(())
    }

    fn prove(&mut self, at_least: usize) {
        self.at_least = self.at_least.max(at_least).min(self.incumbent.length());
        self.incumbent.prove(self.at_least);
    }

    /// A table for all boards, or `None` if it cannot be made in time. The first board's deadline
    /// holds for it. A later board shows that it will serve many, so it is then given at least a second.
    fn made<'t, T>(
        &self,
        table: &'t Lazy<T>,
        make: impl FnOnce(Control) -> Result<T, Error>,
    ) -> Result<Option<&'t T>, Error> {
        let is_a_second_try = table.has_run_out_of_time();
        let control =
            if is_a_second_try { self.patient.with_at_least(QUICK_TIME) } else { self.patient };
        let made = table.get_if_in_time(control, || make(control))?;
        if made.is_none() {
            self.patient.go_on()?;
        }
        Ok(made)
    }

    /// Takes any solution from the stabilizer chain, if to build a table might use up all the time
    /// until the deadline. The chain needs some hundredths of a second for most puzzles.
    fn sift_before_tables(&mut self) -> Result<(), Error> {
        let has_table = self.tables.beam.get().is_some()
            || self.tables.two_phase.get().is_some_and(Option::is_some);
        let left = self.patient.time_left().filter(|&left| left < QUICK_TIME);
        let is_at_risk =
            || !has_table && !self.incumbent.has_solution() && needs_tables(self.incumbent.puzzle);
        let Some(left) = left.filter(|_| is_at_risk()) else {
            return Ok(());
        };
        // The deadline is brought forward for the chain alone, so that the tables keep half the time.
        let patient = self.patient;
        self.patient = patient.max_time(left / 2).starting_now();
        let sifted = self.sift(self.patient.max_time(Duration::ZERO).starting_now());
        self.patient = patient;
        match sifted {
            Err(Error::Cancelled) => patient.go_on(),
            sifted => sifted,
        }
    }

    /// Runs the best method that the puzzle has. Two phases then look only for `most` moves or fewer.
    fn improve(&mut self, most: usize, control: Control) -> Result<(), Error> {
        let tables = self.tables;
        let puzzle = self.incumbent.puzzle;
        let patient = self.patient;
        if self.incumbent.is_enough() {
            return Ok(());
        }
        self.sift_before_tables()?;
        if let Some(Some(two_phase)) =
            self.made(&tables.two_phase, |control| TwoPhase::new(puzzle, control))?
        {
            self.prove(two_phase.at_least(&self.positions));
            // A first solution takes it a millisecond, which is worth more than the deadline.
            let moment = patient
                .without_deadline()
                .max_time(control.time_left().unwrap_or_default().max(Duration::from_millis(20)));
            two_phase.improve(&self.positions, most, &self.incumbent, moment.starting_now());
            return Ok(());
        }
        let Some(beam) = self.made(&tables.beam, |control| Beam::new(puzzle, control))? else {
            return self.sift(control);
        };
        self.prove(beam.at_least(&self.positions));
        let half = || control.max_time(control.time_left().unwrap_or_default() / 2).starting_now();
        if !self.widening.has_arrived {
            beam.improve(&self.positions, &mut self.widening, &self.incumbent, half())?;
        }
        match self.widening.has_arrived {
            true => beam.improve(&self.positions, &mut self.widening, &self.incumbent, control),
            false if self.incumbent.is_over(control) => Ok(()),
            false => self.sift(control),
        }
    }

    /// Finishes the board by a method that cannot fail, and also the nearest board that a beam has
    /// come to. Until there is a solution, this goes on past its own share of the time.
    fn sift(&mut self, control: Control) -> Result<(), Error> {
        self.patient.go_on()?;
        let incumbent = &self.incumbent;
        let puzzle = incumbent.puzzle;
        let ways = [&[][..], &self.widening.nearest];
        let starts =
            Vec::from_iter(ways.into_iter().filter_map(|way| Some((way, incumbent.after(way)?))));
        let until = || if incumbent.has_solution() { control } else { self.patient };
        if puzzle.slides() {
            for (way, board) in &starts {
                let rest = solve_by_lines(puzzle, board, self.patient)?;
                rest.inspect(|rest| incumbent.offer([way, &rest[..]].concat()));
            }
        } else {
            let is_small = puzzle.move_set().is_small();
            if is_small {
                let time = self.patient.time_left().map_or(CHAIN_PATIENCE, |left| left / 2);
                let until = until().max_time(time.min(CHAIN_PATIENCE)).starting_now();
                self.spell(false, &starts, control, until)?;
            }
            if !is_small
                || !incumbent.has_solution()
                || lock(&self.tables.last_resorts[1]).is_some()
            {
                self.spell(true, &starts, control, until())?;
            }
        }
        for boards in [100, 1000, 10_000] {
            if let Some(best) = incumbent.best().filter(|_| !incumbent.is_over(control)) {
                take_shortcuts(&best, boards, incumbent, control);
            }
        }
        Ok(())
    }

    /// Offers the words of a last resort for each start. It has the time of `control` to make them
    /// short, and may take as long as `until` allows to have any.
    fn spell(
        &self,
        takes_giants: bool,
        starts: &[(&[Move], Board)],
        control: Control,
        until: Control,
    ) -> Result<(), Error> {
        let incumbent = &self.incumbent;
        let slot = &self.tables.last_resorts[usize::from(takes_giants)];
        let stored = lock(slot).clone();
        let mut words = match stored
            .map_or_else(|| LastResort::new(incumbent.puzzle, takes_giants, until), Ok)
        {
            Err(Error::Cancelled) => return self.patient.go_on(),
            made => made?,
        };
        let time = control.time_left().unwrap_or_default();
        let [improving, sifting] =
            [time / 2, time / 10 * 9].map(|time| control.max_time(time).starting_now());
        while !(until.is_stopped()
            || improving.is_stopped() && words.chain.is_complete()
            || words.chain.is_stuck())
        {
            words.chain.improve(until);
        }
        *lock(slot) = Some(words.clone());

        let mut labelled = Vec::new();
        for (way, board) in starts {
            let positions =
                positions_in_the_group(incumbent.puzzle, board, &mut || self.patient.go_on())?;
            labelled.extend(positions.map(|positions| (way, board, positions)));
        }
        let mut width = FIRST_SIFT;
        while width <= WIDEST_SIFT && (width == FIRST_SIFT || !incumbent.is_over(sifting)) {
            for (way, board, positions) in &labelled {
                let rest = words.solve(
                    board,
                    positions,
                    width,
                    if width == FIRST_SIFT { self.patient } else { sifting },
                );
                rest.inspect(|rest| {
                    take_shortcuts(&[way, &rest[..]].concat(), 0, incumbent, control);
                });
            }
            width *= 4;
        }
        Ok(())
    }
}
