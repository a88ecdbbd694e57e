//! How long work reports on itself, and how it is stopped. The library prints nothing.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::clock;
use crate::error::Error;

/// The time of a quick search that is given no other bound.
pub(crate) const QUICK_TIME: Duration = Duration::from_secs(1);

/// How far a long task has come. Any thread may report it, so reports can arrive out of order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What is being done.
    pub stage: Stage,
    /// Entries done in this stage; in a search, the boards that it has looked at.
    pub done: u64,
    /// Entries in this stage, or 0 if that is not known. In a search it is an estimate of the
    /// boards that it will have looked at by the end of this round.
    pub total: u64,
}

/// A pass over a table's entries, or a round of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Finding the boards at this depth.
    Level(usize),
    /// Making all the tables of a puzzle's phases. It is counted in bytes.
    Phases,
    /// Choosing each board's best move, after a search on files.
    Choosing,
    /// Packing and writing the entries.
    Writing,
    /// Following the stored moves, to give each board a depth.
    Walking,
    /// Checking that no move does better than the stored one.
    Proving,
    /// Looking for a solution of this length. All shorter ones are ruled out.
    Searching(usize),
    /// Counting solutions, a move at a time.
    Counting,
}

/// Watches long work, and bounds it. The default lets it run to its end, unseen.
///
/// ```
/// use permtable::{Builder, Control, Error, Puzzle};
///
/// let control = Control::default().cancel_when(&|| true);
/// let built = Builder::new(&Puzzle::named("eight")?).control(control).build();
/// assert!(matches!(built, Err(Error::Cancelled)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Control<'a> {
    pub(crate) observer: &'a (dyn Fn(Progress) + Sync),
    pub(crate) is_cancelled: &'a (dyn Fn() -> bool + Sync),
    /// The time for each board, until [`starting_now`](Self::starting_now) makes it the deadline.
    max_time: Option<Duration>,
    deadline: Option<Duration>,
    pub(crate) max_depth: Option<usize>,
    /// A lower bound that is proved, and one that the caller only claims.
    pub(crate) at_least: usize,
    pub(crate) assumed: usize,
    pub(crate) is_quick: bool,
    /// The time that a quick search means to spend. Its first solution may take until the deadline.
    quick_time: Option<Duration>,
    /// Set if that is the share of one among several searches.
    pub(crate) rivals: Option<Rivals>,
    /// The length of a solution that the caller holds. A quick search may then end without one of its own.
    pub(crate) to_beat: Option<usize>,
}

/// What a quick search should know of the others for its board, such as those towards other endings.
#[derive(Clone, Copy)]
pub(crate) struct Rivals {
    /// The time of them all.
    pub time: Duration,
    /// The length of the best solution that they have found.
    pub best: Option<usize>,
}

impl Default for Control<'_> {
    fn default() -> Self {
        Self {
            observer: &|_| {},
            is_cancelled: &|| false,
            max_time: None,
            deadline: None,
            max_depth: None,
            at_least: 0,
            assumed: 0,
            is_quick: false,
            quick_time: None,
            rivals: None,
            to_beat: None,
        }
    }
}

impl<'a> Control<'a> {
    /// Calls `observer` often, from any thread.
    #[must_use]
    pub fn progress(self, observer: &'a (dyn Fn(Progress) + Sync)) -> Self {
        Self { observer, ..self }
    }

    /// Asks `test` often, from any thread. Once it says yes, and goes on saying so, a search for a
    /// solution gives up and other work ends with [`Error::Cancelled`].
    #[must_use]
    pub fn cancel_when(self, test: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { is_cancelled: test, ..self }
    }

    /// Gives up on a board after this long. Any table that is built for it counts.
    #[must_use]
    pub fn max_time(self, time: Duration) -> Self {
        Self { max_time: Some(time), ..self }
    }

    /// Starts the clock of [`max_time`](Self::max_time), so that all work under the result shares
    /// one deadline. Otherwise each board starts its own.
    #[must_use]
    pub fn starting_now(self) -> Self {
        let end = self.max_time.and_then(|time| clock::now().checked_add(time));
        Self { max_time: None, deadline: end.into_iter().chain(self.deadline).min(), ..self }
    }

    /// The time until the deadline, if there is one.
    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_sub(clock::now()))
    }

    /// The same, but only cancelling stops it.
    pub(crate) fn without_deadline(self) -> Self {
        Self { max_time: None, deadline: None, ..self }
    }

    /// The same, but a deadline is put off until it is at least this far away.
    pub(crate) fn with_at_least(self, time: Duration) -> Self {
        Self { deadline: self.deadline.map(|deadline| deadline.max(clock::now() + time)), ..self }
    }

    /// The same, as a search for a shortest solution of any length.
    pub(crate) fn at_any_depth(self) -> Self {
        Self { max_depth: None, ..self.shortest() }
    }

    /// The time that a quick search is to spend, if it has been given one.
    pub(crate) fn time_to_spend(&self) -> Option<Duration> {
        self.quick_time.into_iter().chain(self.time_left()).min()
    }

    /// The same, for a caller who holds a solution of this length.
    pub(crate) fn beating(self, moves: usize) -> Self {
        Self { to_beat: Some(moves), ..self }
    }

    /// Takes back [`quick`](Self::quick).
    pub(crate) fn shortest(self) -> Self {
        Self { is_quick: false, quick_time: None, ..self }
    }

    /// Asks for a good solution soon, which may then be [`Unproved`](crate::Outcome::Unproved).
    ///
    /// It is the best that is found in a second, or the first if that takes longer. With
    /// [`max_time`](Self::max_time) it is the best in that time, and with none by then the search
    /// gives up. With [`max_depth`](Self::max_depth), the work goes on until a solution
    /// is that short, that is proved impossible, or any time that was given is up.
    ///
    /// ```
    /// use permtable::{Control, Oracle, Outcome, Puzzle, Shelf};
    ///
    /// let cube = Puzzle::named("cube-3x3x3")?;
    /// let board = cube.random_boards(1).next().unwrap();
    /// let found = Oracle::new(&cube, Shelf::default()).solve(&board, Control::default().quick().max_depth(21))?;
    /// assert!(matches!(found, Outcome::Unproved { best, at_least } if best.len() <= 21 && at_least > 5));
    /// # Ok::<(), permtable::Error>(())
    /// ```
    #[must_use]
    pub fn quick(self) -> Self {
        Self { is_quick: true, ..self }
    }

    /// [`quick`](Self::quick), for this time in place of a second. Unlike
    /// [`max_time`](Self::max_time), it waits for the first solution.
    #[must_use]
    pub fn quick_for(self, time: Duration) -> Self {
        Self { quick_time: Some(time), ..self.quick() }
    }

    /// Gives up on a board that needs more moves than this.
    #[must_use]
    pub fn max_depth(self, moves: usize) -> Self {
        Self { max_depth: Some(moves), ..self }
    }

    /// Goes on from a bound that an earlier search has proved. The bound is set aside if a moment's
    /// quick search finds a shorter solution. If it is untrue all the same, the solution need not
    /// be the shortest.
    #[must_use]
    pub fn min_depth(self, moves: usize) -> Self {
        Self { assumed: moves, ..self }
    }

    /// [`min_depth`](Self::min_depth), for a bound that needs no test.
    #[doc(hidden)]
    #[must_use]
    pub fn proved(self, moves: usize) -> Self {
        Self { at_least: moves, assumed: 0, ..self }
    }

    /// Fails with [`Error::Cancelled`] if the work is no longer wanted, or its time is up. It is
    /// for loops of your own.
    pub fn go_on(&self) -> Result<(), Error> {
        if self.is_stopped() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// [`go_on`](Self::go_on), for an observer or a visitor.
    pub fn flow(&self) -> ControlFlow<()> {
        if self.is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub(crate) fn is_stopped(&self) -> bool {
        (self.is_cancelled)() || self.deadline.is_some_and(|deadline| clock::now() >= deadline)
    }

    /// Begins a stage of `total` entries.
    pub(crate) fn meter(self, stage: Stage, total: u64) -> Meter<'a> {
        (self.observer)(Progress { stage, done: 0, total });
        Meter { control: self, stage, done: AtomicU64::new(0), total }
    }
}

/// Adds up the work of all threads in one stage.
pub(crate) struct Meter<'a> {
    control: Control<'a>,
    stage: Stage,
    done: AtomicU64,
    total: u64,
}

impl Meter<'_> {
    /// Reports some work, and fails if no more is wanted.
    pub fn advance(&self, entries: u64) -> Result<(), Error> {
        let done = (self.done.fetch_add(entries, Relaxed) + entries).min(self.total);
        (self.control.observer)(Progress { stage: self.stage, done, total: self.total });
        self.control.go_on()
    }
}
