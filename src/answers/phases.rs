//! Finds the stored tables of a puzzle's phases, or makes and saves some when a board first needs them.

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::lazy::Lazy;
use super::shelf::Shelf;
use crate::error::Error;
use crate::progress::{Control, QUICK_TIME};
use crate::puzzle::Puzzle;
use crate::quick::{Blueprint, Budget, Phases, served_by};

/// The tables that are made on the spot. The first take a tenth of a second, and the second a few seconds.
const SMALL: Budget = Budget { bytes: 12_000_000, work: 40_000_000 };
const FAIR: Budget = Budget { bytes: 150_000_000, work: 120_000_000 };
/// Fair tables are begun only if any deadline is so far away that they leave most of the time.
const TIME_FOR_FAIR: Duration = Duration::from_secs(20);
/// Where small tables serve and nothing can be saved, fair ones wait for this much searching.
const PRICE_UNSAVED: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(super) struct PhaseTables {
    whole: OnceLock<Puzzle>,
    /// Each holds `None` once it is known that there is none.
    stored: Lazy<Option<Phases>>,
    named: Lazy<Option<Blueprint>>,
    blueprint: Lazy<Option<Blueprint>>,
    small: Lazy<Option<Phases>>,
    fair: Lazy<Option<Phases>>,
    /// The time that quick searches have taken so far.
    spent_micros: AtomicU64,
}

/// The phases of one puzzle, and where they are kept.
#[derive(Clone, Copy)]
pub(super) struct PhaseSource<'a> {
    tables: &'a PhaseTables,
    shelf: &'a Shelf,
    /// The puzzle whose phases they are: for a partial goal, the whole one.
    puzzle: &'a Puzzle,
}

impl From<Phases> for PhaseTables {
    /// A file that was named is used as it is, however small.
    fn from(phases: Phases) -> Self {
        Self { stored: Lazy::ready(Some(phases)), fair: Lazy::ready(None), ..Self::default() }
    }
}

impl PhaseTables {
    pub fn of<'a>(&'a self, puzzle: &'a Puzzle, shelf: &'a Shelf) -> PhaseSource<'a> {
        PhaseSource { tables: self, shelf, puzzle: self.whole.get_or_init(|| served_by(puzzle)) }
    }

    pub fn bytes_held(&self) -> u64 {
        let made = [&self.stored, &self.small, &self.fair].into_iter();
        made.filter_map(|own| own.get()?.as_ref()).map(Phases::bytes_held).sum()
    }
}

impl<'a> PhaseSource<'a> {
    /// The largest tables that need not be made.
    pub fn at_hand(self) -> Result<Option<&'a Phases>, Error> {
        let open = |path: &Path| {
            let phases = Phases::open(path)?;
            Shelf::require_own_file(self.puzzle, phases.puzzle(), path).map(|()| phases)
        };
        let find =
            || self.shelf.find(&Phases::file_name(self.puzzle)).as_deref().map(open).transpose();
        let stored = self.tables.stored.get_or_make(Control::default(), find)?;
        let made = [&self.tables.fair, &self.tables.small].map(Lazy::get);
        Ok(made.into_iter().flatten().chain([stored]).find_map(Option::as_ref))
    }

    pub fn count_time(self, time: Duration) {
        self.tables.spent_micros.fetch_add(time.as_micros() as u64, Relaxed);
    }

    /// The plan that the definition names, or else one that is searched for.
    pub fn blueprint(self, control: Control) -> Result<Option<&'a Blueprint>, Error> {
        let search = || Blueprint::of(self.puzzle, control);
        Ok(self.tables.blueprint.get_or_make(control, search)?.as_ref())
    }

    /// The best tables that are stored, or that are worth making for a plan that the definition names.
    /// `time` is what the board at hand will be given.
    pub fn stored_or_named(
        self,
        time: Duration,
        control: Control,
    ) -> Result<Option<&'a Phases>, Error> {
        let at_hand = self.at_hand()?;
        let (small, fair) = self.budgets();
        let price = if self.shelf.saves_in().is_none() { PRICE_UNSAVED } else { QUICK_TIME };
        let has_earned_more = self.has_earned_fair(price.saturating_sub(time), control);
        if at_hand
            .is_some_and(|phases| phases.size != small.bytes || small == fair || !has_earned_more)
        {
            return Ok(at_hand);
        }
        let named = self.tables.named.get_or_make(control, || Ok(Blueprint::named(self.puzzle)))?;
        if let Some(blueprint) = named {
            if has_earned_more {
                self.make(&self.tables.fair, blueprint, fair, control)?;
            }
            if self.at_hand()?.is_none() {
                self.make(&self.tables.small, blueprint, small, control)?;
            }
        }
        self.at_hand()
    }

    /// The small and the fair budget of a plan that is named. A long plan needs more.
    fn budgets(self) -> (Budget, Budget) {
        let subgroups: usize =
            self.puzzle.extras().phases.iter().map(|own| own.subgroups.len()).sum();
        let small = SMALL.times((subgroups as u64).div_ceil(2).max(1));
        match small.times(2) {
            // Smaller tables would hardly get a board through so many phases.
            twice if twice.bytes > FAIR.bytes => (twice, twice),
            twice => (small, Budget { work: twice.work.max(FAIR.work), ..FAIR }),
        }
    }

    /// The time that the small tables may take, at the most.
    pub fn time_for_small(self) -> Duration {
        if self.budgets().0 == SMALL { QUICK_TIME } else { TIME_FOR_FAIR }
    }

    /// Searches for a plan, and makes its tables if it promises fewer moves than a solution has.
    pub fn planned(
        self,
        moves: usize,
        time: Duration,
        control: Control,
    ) -> Result<Option<&'a Phases>, Error> {
        if self.has_earned_fair(QUICK_TIME.saturating_sub(time), control)
            && let Some(blueprint) = self.blueprint(control)?
            && blueprint.moves.is_some_and(|promised| promised < moves as f64)
        {
            self.make(&self.tables.fair, blueprint, FAIR, control)?;
        }
        self.at_hand()
    }

    /// Tables that take seconds are made once the searches have taken this long, if there is the time.
    /// A browser would make them on one thread, and again at every visit.
    fn has_earned_fair(self, price: Duration, control: Control) -> bool {
        let spent = Duration::from_micros(self.tables.spent_micros.load(Relaxed));
        let has_time = control.time_left().is_none_or(|left| left >= TIME_FOR_FAIR);
        spent >= price && has_time && !cfg!(target_family = "wasm")
    }

    /// Where there is too little time or memory for tables, other methods still solve the board.
    fn make(
        self,
        slot: &Lazy<Option<Phases>>,
        blueprint: &Blueprint,
        budget: Budget,
        control: Control,
    ) -> Result<(), Error> {
        let control =
            if slot.has_run_out_of_time() { control.with_at_least(QUICK_TIME) } else { control };
        let build = |path: Option<&Path>| blueprint.build(budget, path, control);
        let make = || match self.shelf.keep(self.puzzle, &Phases::file_name(self.puzzle), build) {
            Err(Error::Memory { .. } | Error::Io { .. }) => Ok(None),
            made => made,
        };
        slot.get_if_in_time(control, make).map(drop)
    }
}
