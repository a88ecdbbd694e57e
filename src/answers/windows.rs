//! Solves parts of a route afresh, with whatever tables and methods the puzzle has.
//!
//! A *window* is a run of the route's moves. Renaming the tiles mostly turns the board at its end into
//! the goal, and the usual tables then serve. Where that fails, as it does for colours or for a
//! blank on another cell, only a window that reaches the route's end can be solved.

use std::collections::BTreeMap;
use std::ops::Range;

use fastrand::Rng;

use super::draft::Draft;
use super::threads::on_all_cores;
use crate::error::Error;
use crate::outcome::Outcome;
use crate::progress::Control;
use crate::puzzle::{Board, relabelled};
use crate::quick::Shortcut;

/// The most windows that are set up at once.
const MOST_WINDOWS: usize = 1024;
/// The quick methods have a turn's time for this many windows on each core.
const QUICK_WINDOWS: usize = 4;

pub(super) struct Windows {
    /// The width that the search for shortest ways has come to.
    width: usize,
    random: Rng,
}

/// A window, as a board to solve.
struct Window {
    places: Range<usize>,
    board: Board,
    is_last: bool,
}

impl Default for Windows {
    fn default() -> Self {
        Self { width: 0, random: Rng::with_seed(1) }
    }
}

impl Windows {
    /// Replaces ever wider windows by shortest ways.
    pub fn solve_perfectly(&mut self, draft: &mut Draft, control: Control) -> Result<(), Error> {
        while !draft.is_over(control) {
            let length = draft.route.len();
            // The route's own shortcuts have done what a narrower window could.
            let width = self.width.max(draft.route.spent_reach() + 2).min(length);
            let mut starts = Vec::from_iter((0..=length - width).rev().step_by(width.div_ceil(4)));
            self.random.shuffle(&mut starts[1..]);
            let places = starts.iter().take(MOST_WINDOWS).map(|&start| start..start + width);
            let windows = set_up(draft, Vec::from_iter(places));
            if solve(draft, &windows, control, |window| control.max_depth(window - 1))? {
                self.width = width + width.div_ceil(8);
            } else {
                break;
            }
        }
        Ok(())
    }

    /// Gives the quick methods some windows of any width, half of which reach the end.
    pub fn solve_quickly(&mut self, draft: &mut Draft, control: Control) -> Result<(), Error> {
        let each = control.time_left().unwrap_or_default() / QUICK_WINDOWS as u32;
        let length = draft.route.len();
        let least = self.width.clamp(1, length) as f64;
        let places = (0..QUICK_WINDOWS * rayon::current_num_threads()).flat_map(|_| {
            let width = (least * (length as f64 / least).powf(self.random.f64())) as usize;
            let last = length - width.min(length);
            [self.random.usize(..=last), last].map(|start| start..length - last + start)
        });
        let windows = set_up(draft, Vec::from_iter(places));
        solve(draft, &windows, control, |_| control.max_time(each).quick()).map(drop)
    }
}

/// The windows at these places that the oracle's tables can serve.
fn set_up(draft: &Draft, places: Vec<Range<usize>>) -> Vec<Window> {
    let (puzzle, moves) = (draft.target.puzzle(), draft.route.moves());
    let mut boards = BTreeMap::from_iter(
        places.iter().flat_map(|own| [own.start, own.end]).map(|at| (at, None)),
    );
    let (mut board, mut made) = (Some(draft.board.clone()), 0);
    for (&at, slot) in &mut boards {
        board = moves[made..at].iter().fold(board, |board, &step| puzzle.apply(&board?, step));
        (*slot, made) = (board.clone(), at);
    }
    let window = |places: Range<usize>| {
        let [start, end] = [places.start, places.end].map(|at| boards[&at].as_ref());
        let is_last = places.end == moves.len();
        let board = if is_last { start?.clone() } else { relabelled(puzzle, start?, end?)? };
        Some(Window { places, board, is_last })
    };
    places.into_iter().filter_map(window).collect()
}

/// Takes the best of what the windows give, each under the control that `of_width` makes for it.
/// Says whether all are known to be as short as they can be.
fn solve<'c>(
    draft: &mut Draft,
    windows: &[Window],
    control: Control,
    of_width: impl Fn(usize) -> Control<'c> + Sync,
) -> Result<bool, Error> {
    let target = draft.target;
    let outcomes = on_all_cores(windows, |Window { places, board, is_last }| {
        let own = of_width(places.len()).beating(places.len());
        match is_last {
            _ if control.is_stopped() => Ok(Outcome::stopped(0)),
            true => target.solve(board, own),
            false => {
                target.oracle.solve_exactly(board, &target.puzzle().goal(), own.starting_now())
            }
        }
    });
    let (mut shortcuts, mut are_proved) = (Vec::new(), true);
    for (Window { places, .. }, outcome) in windows.iter().zip(outcomes) {
        let outcome = outcome?;
        let at_least = outcome.proved_length(Vec::len);
        are_proved &= matches!(outcome, Outcome::Solved(_)) || at_least >= places.len();
        if places.len() == draft.route.len() {
            draft.at_least = draft.at_least.max(at_least);
        }
        shortcuts
            .extend(outcome.solved().map(|moves| Shortcut { replaces: places.clone(), moves }));
    }
    draft.route.take(shortcuts, control);
    Ok(are_proved)
}
