//! Shares the time for a solution that is given between the ways to make it shorter.

use std::time::Duration;

use super::oracle::Oracle;
use super::target::Target;
use super::windows::Windows;
use crate::error::Error;
use crate::outcome::Outcome;
use crate::progress::{Control, QUICK_TIME, Rivals};
use crate::puzzle::{Board, Move};
use crate::quick::Route;

/// The first search for shortcuts has this long for each move, and at most a quarter of the time.
const FIRST_TIME_A_MOVE: Duration = Duration::from_micros(100);
/// A fresh solution within this factor of the route may well beat the route, given more time.
const CLOSE: f64 = 1.15;

/// The work on one solution.
pub(super) struct Shortening<'a> {
    pub target: &'a Target<'a>,
    pub board: &'a Board,
    pub route: Route<'a>,
    /// No solution of the board is shorter than this.
    pub at_least: usize,
    /// It ends only at the caller's own deadline, if there is one.
    patient: Control<'a>,
    /// A solution of this length ends the work.
    wanted: Option<usize>,
}

impl Oracle {
    /// A solution that is no longer than `moves`, which must solve the board. It is the best that is
    /// found in a second, or in the [`max_time`](Control::max_time); all else is as for [`Control::quick`].
    ///
    /// ```
    /// use permtable::{Control, Notation, Oracle, Puzzle, Shelf};
    ///
    /// let cube = Puzzle::named("cube-3x3x3")?;
    /// let board = cube.scramble("R U", Notation::Name)?.end;
    /// let long = cube.parse_moves(&board, "U R' L R L' U2 R'", Notation::Name)?;
    /// let short = Oracle::new(&cube, Shelf::default()).shorten(&board, &long, Control::default())?;
    /// assert_eq!(cube.move_names(&board, &short.solved().unwrap(), Notation::Name)?, ["U'", "R'"]);
    /// # Ok::<(), permtable::Error>(())
    /// ```
    pub fn shorten(
        &self,
        board: &Board,
        moves: &[Move],
        control: Control,
    ) -> Result<Outcome, Error> {
        self.target(None)?.shorten(board, moves, control)
    }
}

impl Target<'_> {
    /// What [`Oracle::shorten`] gives, towards this target.
    pub fn shorten(
        &self,
        board: &Board,
        moves: &[Move],
        control: Control,
    ) -> Result<Outcome, Error> {
        let control = control.starting_now();
        let mut shortening = Shortening::new(self, board, moves, control)?;
        shortening.run(control)?;
        shortening.outcome()
    }
}

impl<'a> Shortening<'a> {
    pub fn new(
        target: &'a Target<'a>,
        board: &'a Board,
        moves: &[Move],
        control: Control<'a>,
    ) -> Result<Self, Error> {
        let moves = target.needed_of(board, moves)?.to_vec();
        Ok(Self {
            at_least: usize::from(!moves.is_empty()),
            route: Route::new(target.puzzle(), board, moves, control),
            patient: control.at_any_depth(),
            wanted: control.max_depth,
            target,
            board,
        })
    }

    /// The route, once it has been played out.
    pub fn outcome(self) -> Result<Outcome, Error> {
        let moves = self.route.moves();
        let Ok(needed) = self.target.needed_of(self.board, moves) else {
            let name = |&step: &Move| self.target.puzzle().move_set().name(step).into_owned();
            return Err(Error::FalseSolution { moves: moves.iter().map(name).collect() });
        };
        Ok(Outcome::bounded(needed.to_vec(), self.at_least, Vec::len))
    }

    fn run(&mut self, control: Control) -> Result<(), Error> {
        let time = control.time_to_spend().unwrap_or(QUICK_TIME);
        let first = FIRST_TIME_A_MOVE.saturating_mul(self.route.len() as u32).min(time / 4);
        if !self.is_over(self.patient) && !self.target.oracle.has_table() {
            self.route.take_shortcuts(self.within(first));
        }
        if self.wanted.is_some() {
            return self.afresh(control.quick()).map(drop);
        }
        // A short try shows what the puzzle's own methods are worth, and makes their tables.
        let patient = self.patient;
        let for_a_share = |time_of_one: Duration| {
            let mut share = patient.quick_for(time_of_one);
            share.rivals = Some(Rivals { time, best: None });
            share
        };
        let to_beat = self.route.len() as f64;
        let percent = match self.afresh(for_a_share(time / 10))? {
            Some(fresh) if fresh as f64 <= to_beat => 90,
            Some(fresh) if fresh as f64 <= CLOSE * to_beat => 65,
            _ => 25,
        };
        let left = self.within(time - time / 10 - first).time_left().unwrap_or_default();
        self.afresh(for_a_share(left / 100 * percent))?;
        self.polish(left / 100 * (100 - percent))
    }

    pub fn is_over(&self, control: Control) -> bool {
        self.route.len() <= self.at_least.max(self.wanted.unwrap_or(0)) || control.is_stopped()
    }

    fn within(&self, time: Duration) -> Control<'a> {
        self.patient.max_time(time).starting_now()
    }

    /// Solves the board with no regard to the route. Gives the length of what that found.
    fn afresh(&mut self, control: Control) -> Result<Option<usize>, Error> {
        if self.is_over(control) {
            return Ok(None);
        }
        let control = control.proved(self.at_least).beating(self.route.len());
        let outcome = self.target.solve(self.board, control)?;
        let length = outcome.as_ref().solved().map(Vec::len);
        self.at_least = self.at_least.max(outcome.proved_length(Vec::len));
        if let Some(moves) = outcome.solved().filter(|moves| moves.len() < self.route.len()) {
            self.route = Route::new(self.target.puzzle(), self.board, moves, self.patient);
        }
        Ok(length)
    }

    /// Gives turns to the ways to better a part of the route. Each turn is longer than that way's
    /// last, and much longer if the last has saved a move.
    pub fn polish(&mut self, time: Duration) -> Result<(), Error> {
        const LEAST_TURN: Duration = Duration::from_millis(1);
        let whole = self.within(time);
        // A table that serves many boards may put off a deadline, but it cannot put off a cancellation.
        let is_late = || whole.is_stopped();
        let mut windows = Windows::default();
        let mut turns = [8, 32, 32].map(|parts| (time / parts).max(LEAST_TURN));
        for way in (0..turns.len()).cycle() {
            if self.is_over(whole) {
                break;
            }
            let before = self.route.len();
            let turn = whole.cancel_when(&is_late).max_time(turns[way]).starting_now();
            match way {
                0 => self.route.take_shortcuts(turn),
                1 => windows.solve_perfectly(self, turn)?,
                _ => windows.solve_quickly(self, turn)?,
            }
            let growth = if self.route.len() < before { 6 } else { 3 };
            turns[way] = (turns[way].saturating_mul(growth) / 2).min(time);
        }
        Ok(())
    }
}
