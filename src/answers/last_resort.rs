//! Gives a board to the methods that cannot fail, when the others have not solved it or may not in time.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::error::Error;
use crate::progress::Control;
use crate::puzzle::{Board, Move, positions_in_the_group};
use crate::quick::{Incumbent, LastResort, Route, solve_by_lines};

/// A small puzzle's chain is given this long to become complete, before 3-cycles are tried.
const CHAIN_PATIENCE: Duration = Duration::from_secs(1);
/// The fewest and the most boards in each level of a beam down the chain.
const FIRST_SIFT: usize = 16;
const WIDEST_SIFT: usize = 1 << 14;

#[derive(Default)]
pub(super) struct LastResorts {
    /// One without giants and one with. Their chains get better with use.
    made: [Mutex<Option<LastResort>>; 2],
    /// The length of the last solution that one of them has given.
    last_length: AtomicUsize,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl LastResorts {
    pub fn bytes_held(&self) -> u64 {
        self.made.iter().map(|slot| lock(slot).as_ref().map_or(0, LastResort::bytes_held)).sum()
    }
}

/// One board's turn with the last resorts.
pub(super) struct Sifter<'a> {
    pub last_resorts: &'a LastResorts,
    pub incumbent: &'a Incumbent<'a>,
    /// The way to the best board of a beam that did not arrive.
    pub nearest: &'a [Move],
    pub counting_bound: &'a dyn Fn() -> Option<f64>,
    /// It ends only at the caller's own deadline, if there is one.
    pub patient: Control<'a>,
}

impl Sifter<'_> {
    /// Finishes the board by a method that cannot fail, and also the nearest board that a beam has
    /// come to. Until there is a solution, this goes on past its own share of the time.
    pub fn sift(&self, control: Control) -> Result<(), Error> {
        self.patient.go_on()?;
        if self.is_outdone() {
            return Ok(());
        }
        let incumbent = self.incumbent;
        let puzzle = incumbent.puzzle;
        let ways = [&[][..], self.nearest];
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
            if !is_small || !incumbent.has_solution() || lock(&self.last_resorts.made[1]).is_some()
            {
                self.spell(true, &starts, control, until())?;
            }
        }
        if let Some(best) = incumbent.best().filter(|_| !incumbent.is_over(control))
            && let Some(board) = incumbent.solved_by(&best)
        {
            let mut route = Route::new(puzzle, board, best, control);
            route.take_shortcuts(control);
            incumbent.offer(route.moves().to_vec());
        }
        Ok(())
    }

    /// Whether the caller holds a solution that is far shorter than a last resort's.
    fn is_outdone(&self) -> bool {
        let (known, last_resorts) = (self.incumbent.least_known(), self.last_resorts);
        known < self.incumbent.length()
            && (known < last_resorts.last_length.load(Relaxed) / 2
                || (self.counting_bound)().is_some_and(|bound| (known as f64) < 2.0 * bound))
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
        let incumbent = self.incumbent;
        let slot = &self.last_resorts.made[usize::from(takes_giants)];
        let stored = lock(slot).clone();
        let mut words = match stored
            .map_or_else(|| LastResort::new(incumbent.puzzle, takes_giants, until), Ok)
        {
            Err(Error::Cancelled) => return self.patient.go_on(),
            made => made?,
        };
        let time = control.time_left().unwrap_or_default();
        let [improving, sifting] =
            [time / 5 * 2, time / 10 * 7].map(|time| control.max_time(time).starting_now());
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
                if let Some(moves) = rest.map(|rest| [way, &rest[..]].concat()) {
                    let tidied = Route::new(incumbent.puzzle, &incumbent.board, moves, control);
                    self.last_resorts.last_length.store(tidied.len(), Relaxed);
                    incumbent.offer(tidied.moves().to_vec());
                }
            }
            width *= 4;
        }
        Ok(())
    }
}
