//! Shares the time for one board between the quick methods and the search that proves a bound.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::lazy::Lazy;
use crate::error::Error;
use crate::group::Positions;
use crate::outcome::{Limit, Outcome};
use crate::progress::{Control, QUICK_TIME};
use crate::puzzle::{Board, Move, Puzzle};
use crate::quick::{Beam, Incumbent, TwoPhase, Widening, WordChain, take_shortcuts};

/// A board whose bound is this near its best solution is likely to be solved perfectly.
const NARROW_GAP: usize = 3;
/// The most boards in each level of a beam down the chain.
const WIDEST_SIFT: usize = 1 << 14;

/// What the quick methods make for a puzzle, when a board first needs it.
#[derive(Default)]
pub(super) struct QuickTables {
    two_phase: Lazy<Option<TwoPhase>>,
    beam: Lazy<Beam>,
    /// It gets better with use.
    chain: Mutex<Option<WordChain>>,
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

impl QuickTables {
    pub fn bytes_held(&self) -> u64 {
        let two_phase = self.two_phase.get().and_then(Option::as_ref);
        let chain = self.chain.lock().unwrap_or_else(PoisonError::into_inner);
        two_phase.map_or(0, TwoPhase::bytes_held)
            + self.beam.get().map_or(0, Beam::bytes_held)
            + chain.as_ref().map_or(0, WordChain::bytes_held)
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
        let Some(left) = left.filter(|_| !has_table && !self.incumbent.has_solution()) else {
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
            two_phase.improve(
                &self.positions,
                most,
                &self.incumbent,
                moment.starting_now(),
            );
            return Ok(());
        }
        let Some(beam) =
            self.made(&tables.beam, |control| Beam::new(puzzle, control))?
        else {
            return self.sift(control);
        };
        self.prove(beam.at_least(&self.positions));
        let half = || control.max_time(control.time_left().unwrap_or_default() / 2).starting_now();
        if !self.widening.has_arrived {
            beam.improve(&self.positions, &mut self.widening, &self.incumbent, half())?;
        }
        match self.widening.has_arrived {
            true => beam.improve(
                &self.positions,
                &mut self.widening,
                &self.incumbent,
                control,
            ),
            false if self.incumbent.is_over(control) => Ok(()),
            false => self.sift(control),
        }
    }

    /// Sifts the board down the chain, and also the nearest one that a beam has come to. Until there
    /// is a solution, this goes on past its own share of the time.
    fn sift(&mut self, control: Control) -> Result<(), Error> {
        self.patient.go_on()?;
        let incumbent = &self.incumbent;
        let stored = || self.tables.chain.lock().unwrap_or_else(PoisonError::into_inner);
        let mut chain = stored().clone().unwrap_or_else(|| WordChain::new(incumbent.puzzle));
        let time = control.time_left().unwrap_or_default();
        let [improving, sifting] =
            [time / 2, time / 10 * 9].map(|time| control.max_time(time).starting_now());
        let until = if incumbent.has_solution() { control } else { self.patient };
        while !(until.is_stopped()
            || improving.is_stopped() && chain.is_complete()
            || chain.is_stuck())
        {
            chain.improve(until);
        }
        *stored() = Some(chain.clone());

        let mut starts = Vec::new();
        for way in [&[][..], &self.widening.nearest] {
            let Some(board) = incumbent.after(way) else { continue };
            let start = chain.start(&board, self.patient)?;
            starts.extend(start.map(|(to_home, positions)| ([way, &to_home].concat(), positions)));
        }
        let mut width = 16;
        while width <= WIDEST_SIFT && (width == 16 || !incumbent.is_over(sifting)) {
            for (way, positions) in &starts {
                let rest =
                    chain.solve(positions, width, if width == 16 { self.patient } else { sifting });
                rest.map(|rest| [&way[..], &rest].concat())
                    .inspect(|moves: &Vec<Move>| take_shortcuts(moves, 0, incumbent, control));
            }
            width *= 4;
        }
        for boards in [100, 1000, 10_000] {
            if let Some(best) = incumbent.best().filter(|_| !incumbent.is_over(control)) {
                take_shortcuts(&best, boards, incumbent, control);
            }
        }
        Ok(())
    }
}
