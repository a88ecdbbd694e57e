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
const FIRST_TIME_A_MOVE: Duration = Duration::from_micros(100);
/// A fresh solution within this factor of the route may well beat the route, given more time.
const CLOSE: f64 = 1.15;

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
    let (time, patient) = (control.time_to_spend().unwrap_or(QUICK_TIME), control.at_any_depth());
    let within = |time: Duration| patient.max_time(time).starting_now();
    let first = FIRST_TIME_A_MOVE.saturating_mul(draft.route.len() as u32).min(time / 4);
    if !draft.is_over(patient) && !draft.target.oracle.has_table() {
        draft.route.take_shortcuts(within(first));
    }
    if control.max_depth.is_some() {
        return draft.afresh(control.quick()).map(drop);
    }
    // Any new tables are worth what they are for the whole time, and not for one share of it.
    let quick_for = |share: Duration| {
        let mut control = patient.quick_for(share);
        control.rivals = Some(Rivals { time, best: None });
        control
    };
    // A short try shows how much of the time the puzzle's own methods deserve.
    let to_beat = draft.route.len() as f64;
    let percent = match draft.afresh(quick_for(time / 10))? {
        Some(fresh) if fresh as f64 <= to_beat => 90,
        Some(fresh) if fresh as f64 <= CLOSE * to_beat => 65,
        _ => 25,
    };
    let left = within(time - time / 10 - first).time_left().unwrap_or_default();
    draft.afresh(quick_for(left / 100 * percent))?;
    // A fresh search may end early, and the polish then has all that a deadline leaves.
    polish(draft, within(patient.time_left().unwrap_or(left / 100 * (100 - percent)).min(left)))
}

/// Gives turns to the ways to better a part of the route. Each turn is longer than that way's last,
/// and much longer if the last has saved a move.
fn polish(draft: &mut Draft, whole: Control) -> Result<(), Error> {
    const LEAST_TURN: Duration = Duration::from_millis(1);
    let time = whole.time_left().unwrap_or_default();
    // A table that serves many boards may put off a deadline, but it cannot put off a cancellation.
    let is_late = || whole.is_stopped();
    let mut windows = Windows::default();
    let mut turns = [(Way::Shortcuts, 8), (Way::ShortestWindows, 32), (Way::QuickWindows, 32)]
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
            let halves = if draft.route.len() < before { 6 } else { 3 };
            *length = (length.saturating_mul(halves) / 2).min(time);
        }
    }
}
