//! Shares the time for one board between the quick methods and the search that proves a bound.

use std::sync::OnceLock;
use std::time::Duration;

use super::last_resort::{LastResorts, Sifter};
use super::lazy::Lazy;
use super::phases::PhaseSource;
use crate::clock;
use crate::error::Error;
use crate::group::Positions;
use crate::outcome::{Limit, Outcome};
use crate::progress::{Control, QUICK_TIME, Rivals};
use crate::puzzle::{Board, Puzzle};
use crate::quick::{
    Beam, Incumbent, Phases, Rounds, Widening, counting_bound, labellings, looks_near, needs_tables,
};

/// A board whose bound is this near its best solution is likely to be solved perfectly.
const NARROW_GAP: usize = 3;
/// A solution within this factor of the counting bound is not worth making tables of phases for.
const TOO_GOOD_TO_PLAN: f64 = 1.12;
/// No beam is likely to beat a solution by phases that is within this factor of the counting bound,
/// nor any phases one that is so near a proved bound.
const TOO_GOOD_TO_RACE: f64 = 1.2;
/// One labelling of a partial goal's pieces is drawn for this much of a board's time, within these bounds.
const TIME_A_DRAW: Duration = Duration::from_micros(10);
const DRAWS: [usize; 2] = [2000, 300_000];
/// The most time for a last resort to finish a beam that has got lost, before a wider one is tried.
const TIME_TO_FINISH: Duration = Duration::from_millis(300);

/// What the quick methods make for a puzzle, when a board first needs it.
#[derive(Default)]
pub(super) struct QuickTables {
    counting_bound: OnceLock<Option<f64>>,
    beam: Lazy<Beam>,
    last_resorts: LastResorts,
}

/// A board to solve, with the methods that its oracle has.
pub(super) struct Question<'a> {
    pub puzzle: &'a Puzzle,
    /// The board, renamed for each ending that it can reach. The likeliest comes first.
    pub boards: &'a [Board],
    pub phases: PhaseSource<'a>,
    /// The search for a shortest solution.
    pub exact: &'a dyn Fn(Control) -> Result<Outcome, Error>,
}

/// The work on one board.
struct Effort<'a> {
    tables: &'a QuickTables,
    question: &'a Question<'a>,
    /// The phases' tables, once there are any, and how far they have come with this board.
    phases: Option<Rounds<'a>>,
    /// Whether the phases are to have the time, since nothing has yet done better than they.
    phases_lead: bool,
    incumbent: Incumbent<'a>,
    at_least: usize,
    widening: Widening,
    /// It ends only at the caller's own deadline, if there is one. The first solution may take that long.
    patient: Control<'a>,
    wanted: Option<usize>,
}

impl QuickTables {
    pub fn bytes_held(&self) -> u64 {
        self.beam.get().map_or(0, Beam::bytes_held) + self.last_resorts.bytes_held()
    }

    /// The best solution of a solvable board that is found in the time of `control`. `puzzle` and
    /// `boards` are as much of the question's as its goal can see.
    pub fn solve(
        &self,
        question: &Question,
        puzzle: &Puzzle,
        boards: &[Board],
        control: Control,
    ) -> Result<Outcome, Error> {
        let (board, others) = (&boards[0], boards[1..].to_vec());
        if let Err(reason) = puzzle.positions(board) {
            return Ok(Outcome::Unsolvable(reason));
        }
        let mut effort = Effort {
            tables: self,
            question,
            phases: None,
            phases_lead: false,
            incumbent: Incumbent::new(puzzle, board, control.max_depth.unwrap_or(0))
                .or_any_of(others)
                .beside(control.to_beat),
            at_least: control.at_least,
            widening: Widening::default(),
            patient: control.at_any_depth(),
            wanted: control.max_depth,
        };
        match effort.run(control.time_to_spend(), control.rivals) {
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

impl<'a> Effort<'a> {
    fn run(&mut self, time: Option<Duration>, rivals: Option<Rivals>) -> Result<(), Error> {
        let mut slice = time.unwrap_or(QUICK_TIME);
        let time_of_all = rivals.map(|rivals| rivals.time);
        // Phases gain much by looking only for what would beat the other cases' best.
        if let Some(best) = rivals.and_then(|rivals| rivals.best) {
            self.adopt(self.question.phases.at_hand()?, slice)?;
            if self.phases.is_some() {
                return self.run_phases(
                    best.saturating_sub(1),
                    self.patient.max_time(slice).starting_now(),
                );
            }
        }
        let Some(wanted) = self.wanted else {
            return self.spend(slice, time_of_all.unwrap_or(slice));
        };
        loop {
            if self.at_least <= wanted {
                self.take_up_phases(Duration::ZERO)?;
                self.improve(wanted, self.patient.max_time(slice / 2).starting_now())?;
            }
            self.spend(slice / 2, time_of_all.unwrap_or(slice))?;
            if time.is_some() || self.at_least > wanted || self.incumbent.is_over(self.patient) {
                return Ok(());
            }
            slice = slice.saturating_mul(2);
        }
    }

    /// `time_of_all` includes that of the board's other cases, which any new tables will serve too.
    fn spend(&mut self, time: Duration, time_of_all: Duration) -> Result<(), Error> {
        let patient = self.patient;
        let share = |percent: u32| patient.max_time(time / 100 * percent).starting_now();
        // A board that is one move from solved needs no time at all.
        self.search(patient.max_depth(0))?;
        let Question { puzzle, boards, .. } = self.question;
        // Beams through phases do not notice that a few moves solve a board, as deepening does.
        let is_near = |phases: &Phases| phases.has_beams() && looks_near(puzzle, &boards[0]);
        // Otherwise they need all the time, and where the definition names them nothing else comes near.
        let needs_all = |phases: &Phases| {
            phases.has_beams() && !puzzle.extras().phases.is_empty() && !is_near(phases)
        };
        if !self.question.phases.at_hand()?.is_some_and(needs_all) {
            self.search(share(2))?;
        }
        self.take_up_phases(time_of_all)?;
        let tables = self.phases.as_ref().map(|rounds| rounds.phases);
        let mut whole = share(98);
        if self.phases_lead && !self.incumbent.has_solution() {
            self.first_by_phases()?;
            // Phases that are stuck must not cost the beam its time.
            whole = if self.phases_lead { whole } else { share(98) };
        }
        if self.phases_lead && tables.is_some_and(needs_all) {
            return self.improve(usize::MAX, whole);
        }
        self.improve(usize::MAX, share(if self.phases_lead { 5 } else { 15 }))?;

        let is_near = tables.is_some_and(is_near);

        // The other method now gets its chance, and whichever is ahead will have the rest of the time.
        if self.phases.is_none() {
            let left = whole.time_left().unwrap_or_default();
            self.plan_phases(time_of_all)?;
            self.first_by_phases()?;
            whole = patient.max_time(left).starting_now();
        } else if self.phases_lead && (is_near || !self.is_within(TOO_GOOD_TO_RACE)) {
            self.beam()?;
            let to_beat = self.incumbent.length();
            self.run_beam(share(if is_near { 20 } else { 8 }))?;
            self.phases_lead = self.incumbent.length() == to_beat;
        }

        let is_promising = self.incumbent.least_known() <= self.at_least + NARROW_GAP
            || !self.incumbent.is_enough() && self.incumbent.puzzle.has_few_boards();
        let percent = match (is_promising, self.phases_lead) {
            (true, _) => 65,
            (false, _) if is_near => 35,
            (false, true) => 3,
            (false, false) => 8,
        };
        self.search(whole.max_time(time / 100 * percent).starting_now())?;
        self.improve(usize::MAX, whole)?;
        if !self.incumbent.has_solution() {
            self.sift(whole)?;
        }
        Ok(())
    }

    /// Whether the best solution is no longer than this many times the counting bound.
    fn is_within(&self, factor: f64) -> bool {
        let length = self.incumbent.least_known() as f64;
        self.incumbent.is_enough() || self.counting_bound().is_none_or(|own| length <= own * factor)
    }

    fn counting_bound(&self) -> Option<f64> {
        *self.tables.counting_bound.get_or_init(|| counting_bound(self.question.puzzle))
    }

    /// Uses the tables of phases that are stored, or makes those that the definition names.
    fn take_up_phases(&mut self, time: Duration) -> Result<(), Error> {
        if self.incumbent.is_enough() {
            return Ok(());
        }
        self.sift_before_tables()?;
        let (is_first, source) = (self.phases.is_none(), self.question.phases);
        // The tables of a long plan take many seconds, and would not beat a short solution that is held.
        let is_futile = self.incumbent.least_known() < self.incumbent.length()
            && source.time_for_small() > QUICK_TIME
            && self.is_within(TOO_GOOD_TO_RACE);
        let phases =
            if is_futile { source.at_hand() } else { source.stored_or_named(time, self.patient) };
        self.adopt(phases?, time)?;
        self.phases_lead |= is_first && self.phases.is_some();
        self.patient.go_on()
    }

    /// Looks for a plan that promises to beat the best solution, and makes its tables.
    fn plan_phases(&mut self, time: Duration) -> Result<(), Error> {
        let is_near_proved =
            self.incumbent.least_known() as f64 <= self.at_least as f64 * TOO_GOOD_TO_RACE;
        if is_near_proved || self.is_within(TOO_GOOD_TO_PLAN) {
            return Ok(());
        }
        self.adopt(
            self.question.phases.planned(self.incumbent.least_known(), time, self.patient)?,
            time,
        )
    }

    fn adopt(&mut self, phases: Option<&'a Phases>, time: Duration) -> Result<(), Error> {
        let Question { puzzle, boards, .. } = self.question;
        let is_new =
            |&new: &&Phases| self.phases.as_ref().is_none_or(|old| !std::ptr::eq(old.phases, new));
        let Some(phases) = phases.filter(is_new) else { return Ok(()) };
        let all = Vec::from_iter(boards.iter().filter_map(|board| puzzle.positions(board).ok()));
        // A bound for one labelling of a partial goal's pieces need not hold for the others.
        if phases.puzzle() == *puzzle {
            let bounds = all.iter().map(|positions| phases.at_least(&puzzle.element(positions)));
            self.prove(bounds.collect::<Result<Vec<_>, _>>()?.into_iter().min().unwrap_or(0));
        }
        let draws = (time.div_duration_f64(TIME_A_DRAW) as usize).clamp(DRAWS[0], DRAWS[1]);
        let labelled = |positions: &Positions| {
            labellings(puzzle, phases.puzzle(), positions, draws / all.len())
        };
        let boards = all.iter().flat_map(labelled).collect();
        self.phases = Some(Rounds::new(phases, boards));
        Ok(())
    }

    /// Raises the bound, or finds a shortest solution.
    fn search(&mut self, control: Control) -> Result<(), Error> {
        if self.incumbent.is_enough() {
            return Ok(());
        }
        let most = control.max_depth.unwrap_or(self.incumbent.least_known().saturating_sub(1));
        match (self.question.exact)(control.proved(self.at_least).max_depth(most))? {
            Outcome::Solved(moves) => {
                self.prove(moves.len());
                self.incumbent.offer(moves);
            }
            stopped => self.prove(stopped.at_least().unwrap_or(0)),
        }
        Ok(())
    }

    fn prove(&mut self, at_least: usize) {
        self.at_least = self.at_least.max(at_least).min(self.incumbent.least_known());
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

    /// Runs the method that leads. Phases look only for `most` moves or fewer.
    fn improve(&mut self, most: usize, control: Control) -> Result<(), Error> {
        let started = clock::now();
        if self.phases_lead {
            self.run_phases(most, control)?;
        } else {
            self.run_beam(control)?;
            while self.widening.is_worth_finishing && !self.incumbent.is_over(control) {
                let time = (control.time_left().unwrap_or_default() / 8).min(TIME_TO_FINISH);
                self.sift(control.max_time(time).starting_now())?;
                self.run_beam(control)?;
            }
            if !self.widening.has_arrived
                && !self.incumbent.is_enough()
                && (self.tables.beam.get().is_none() || !control.is_stopped())
            {
                self.sift(control)?;
            }
        }
        self.question.phases.count_time(clock::now() - started);
        Ok(())
    }

    /// Gives the board to the last resorts, which may take until `patient` ends to have any solution.
    fn sift_until(&self, control: Control, patient: Control) -> Result<(), Error> {
        let sifter = Sifter {
            last_resorts: &self.tables.last_resorts,
            incumbent: &self.incumbent,
            nearest: &self.widening.nearest,
            counting_bound: &|| self.counting_bound(),
            patient,
        };
        sifter.sift(control)
    }

    fn sift(&self, control: Control) -> Result<(), Error> {
        self.sift_until(control, self.patient)
    }

    /// Takes any solution from the stabiliser chain, if to build a table might use up all the time
    /// until the deadline. The chain needs some hundredths of a second for most puzzles.
    fn sift_before_tables(&self) -> Result<(), Error> {
        let has_table =
            self.tables.beam.get().is_some() || self.question.phases.at_hand()?.is_some();
        let left =
            self.patient.time_left().filter(|&left| left < self.question.phases.time_for_small());
        let is_at_risk =
            || !has_table && !self.incumbent.has_solution() && needs_tables(self.incumbent.puzzle);
        let Some(left) = left.filter(|_| is_at_risk()) else {
            return Ok(());
        };
        // The deadline is brought forward for the chain alone, so that the tables keep half the time.
        let patient = self.patient.max_time(left / 2).starting_now();
        let sifted = self.sift_until(patient.max_time(Duration::ZERO).starting_now(), patient);
        match sifted {
            Err(Error::Cancelled) => self.patient.go_on(),
            sifted => sifted,
        }
    }

    /// Has the phases look for a first solution, or a shorter one, which gives them the lead. Under a
    /// deadline, they leave some time for the other methods.
    fn first_by_phases(&mut self) -> Result<(), Error> {
        /// Phases mostly take some milliseconds for that, which are worth more than the deadline.
        const MOMENT: Duration = Duration::from_millis(20);
        const PATIENCE: Duration = Duration::from_millis(1500);
        let Some(rounds) = self.phases.as_mut().filter(|_| !self.incumbent.is_enough()) else {
            return Ok(());
        };
        let to_beat = self.incumbent.length();
        let left = self.patient.time_left();
        // In what a plan of several stages could spare, no other method would get anywhere.
        let time = match rounds.phases.has_stages() {
            true => left.unwrap_or(Duration::MAX).min(20 * PATIENCE),
            false => left.map_or(PATIENCE, |left| PATIENCE.min(left / 3 * 2)),
        };
        rounds.find_any(
            &self.incumbent,
            self.patient.max_time(time).starting_now().with_at_least(MOMENT),
        )?;
        self.phases_lead = self.incumbent.length() < to_beat;
        Ok(())
    }

    fn run_phases(&mut self, most: usize, control: Control) -> Result<(), Error> {
        let Some(rounds) = self.phases.as_mut().filter(|_| !self.incumbent.is_enough()) else {
            return Ok(());
        };
        rounds.improve(most, &self.incumbent, control)?;
        // Damage would show only as a search that takes long, so the tables are checked after one.
        if self.incumbent.is_over(self.patient) { Ok(()) } else { rounds.phases.check_pages() }
    }

    fn beam(&self) -> Result<Option<&'a Beam>, Error> {
        self.made(&self.tables.beam, |control| Beam::new(self.incumbent.puzzle, control))
    }

    /// A beam that has not arrived in half of the time is stopped, to leave the rest to a last resort.
    fn run_beam(&mut self, control: Control) -> Result<(), Error> {
        if self.incumbent.is_enough() {
            return Ok(());
        }
        let Some(beam) = self.beam()? else { return Ok(()) };
        let all =
            self.incumbent.boards().filter_map(|own| self.incumbent.puzzle.positions(own).ok());
        let all = Vec::from_iter(all);
        self.prove(all.iter().map(|positions| beam.at_least(positions)).min().unwrap_or(0));
        let Some(positions) = all.iter().min_by_key(|own| beam.score(own)) else { return Ok(()) };
        self.widening.is_worth_finishing = false;
        let half = || control.max_time(control.time_left().unwrap_or_default() / 2).starting_now();
        if !self.widening.has_arrived {
            beam.improve(positions, &mut self.widening, &self.incumbent, half())?;
        }
        if self.widening.has_arrived {
            beam.improve(positions, &mut self.widening, &self.incumbent, control)?;
        }
        Ok(())
    }
}
