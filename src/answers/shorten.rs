//! Shares the time for a solution that is given between the ways to make it shorter.

use std::time::Duration;

use super::draft::Draft;
use super::oracle::Oracle;
use super::target::Target;
use super::windows::Windows;
use crate::error::Error;
use crate::outcome::Outcome;
use crate::progress::{Control, QUICK_TIME, Rivals};
use crate::puzzle::{Board, Move};

/// The first search for shortcuts has this long for each move, and at most a quarter of the time.
const FIRST_TIME_A_MOVE: Duration = Duration::from_micros(200);
/// A fresh solution within this factor of the route may well beat the route, given more time.
const CLOSE: f64 = 1.15;
/// No shortcuts are likely to make up for a route that is this many times as long as a fresh one.
const HOPELESS: f64 = 8.0;

enum Way {
    Shortcuts,
    ShortestWindows,
    QuickWindows,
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
        let mut draft = Draft::new(self, board, moves, control)?;
        improve(&mut draft, control)?;
        draft.outcome()
    }
}

fn improve(draft: &mut Draft, control: Control) -> Result<(), Error> {
    let time = control.time_to_spend().unwrap_or(QUICK_TIME);
    // A bound that the caller has for the board is none for a window.
    let patient = control.at_any_depth().proved(0);
    let within = |time: Duration| patient.max_time(time).starting_now();
    let first = FIRST_TIME_A_MOVE.saturating_mul(draft.route.len() as u32).min(time / 4);
    if !draft.is_over(patient) && !draft.target.oracle.has_table() {
        draft.route.take_shortcuts(within(first));
    }
    if control.max_depth.is_some() {
        let fresh = draft.afresh(control.quick())?;
        draft.offer(fresh, patient);
        return Ok(());
    }
    // Any new tables are worth what they are for the whole time, and not for one share of it.
    let quick_for = |share: Duration| {
        let mut control = patient.quick_for(share);
        control.rivals = Some(Rivals { time, best: None });
        control
    };
    // A short try shows how much of the time the puzzle's own methods deserve.
    let fresh = draft.afresh(quick_for(time / 10))?;
    let fresh_length = fresh.as_ref().map_or(usize::MAX, Vec::len);
    let searching = time / 100 * percent_before_the_choice(draft, fresh_length);
    if !draft.is_over(patient) {
        draft.route.take_shortcuts(within(searching));
    }
    let percent = match fresh_length as f64 / draft.route.len() as f64 {
        ..=1.0 => 90,
        ..=CLOSE => 65,
        _ => 25,
    };
    draft.offer(fresh, patient);
    let left = within(time - time / 10 - first - searching).time_left().unwrap_or_default();
    let fresh = draft.afresh(quick_for(left / 100 * percent))?;
    draft.offer(fresh, patient);
    // A fresh search may end early, and the polish then has all that a deadline leaves.
    polish(draft, within(patient.time_left().unwrap_or(left / 100 * (100 - percent)).min(left)))
}

/// The share of the time for the route's shortcuts, before a fresh solution may take its place.
fn percent_before_the_choice(draft: &Draft, fresh: usize) -> u32 {
    let is_near_proved = fresh <= 2 * draft.at_least;
    match draft.route.len() as f64 / fresh as f64 {
        HOPELESS.. => 0,
        // The route may be a good one with a few long detours, and this is the last chance to find those.
        CLOSE.. if !is_near_proved => 35,
        _ => 5,
    }
}

/// Gives turns to the ways to better a part of the route. Each turn is longer than that way's last,
/// and much longer if the last has saved a move.
fn polish(draft: &mut Draft, whole: Control) -> Result<(), Error> {
    const LEAST_TURN: Duration = Duration::from_millis(1);
    let time = whole.time_left().unwrap_or_default();
    // A table that serves many boards may put off a deadline, but it cannot put off a cancellation.
    let is_late = || whole.is_stopped();
    let mut windows = Windows::default();
    let mut turns = [(Way::Shortcuts, 4), (Way::ShortestWindows, 32), (Way::QuickWindows, 32)]
        .map(|(way, parts)| (way, (time / parts).max(LEAST_TURN)));
    loop {
        for (way, length) in &mut turns {
            if draft.is_over(whole) {
                return Ok(());
            }
            let before = draft.route.len();
            let turn = whole.cancel_when(&is_late).max_time(*length).starting_now();
            match way {
                Way::Shortcuts => draft.route.take_shortcuts(turn),
                Way::ShortestWindows => windows.solve_perfectly(draft, turn)?,
                Way::QuickWindows => windows.solve_quickly(draft, turn)?,
            }
            let growth = if draft.route.len() < before { 4 } else { 2 };
            *length = length.saturating_mul(growth).min(time);
        }
    }
}
