//! The first part of a file of phases: its stages, coordinates and layouts, as numbers of 32 bits.
//!
//! `docs/format.md` is the specification. The reader checks every number that a search will use as
//! an index, so that no file can make it panic.

use super::coordinate::{Columns, Coordinate, Listing, Numbering};
use super::invariant::{Form, Invariant};
use super::layout::{Layout, Reduction};
use super::phase::{Outlook, Phase};
use super::plan::Plan;
use super::product::{Product, split};
use super::selection::MOST_COORDINATES;
use super::stage::{Setting, Stage};
use super::subsets::Subsets;
use super::turns::{MOST_COST, TurnSet, Turns, members, set_of};
use super::view::View;
use crate::group::{CellSet, Sticker};
use crate::memory::Zeroed;
use crate::puzzle::{Move, Puzzle, Symmetry};

/// No phase takes more moves than an entry can hold.
const MOST_MOVES: usize = u8::MAX as usize;

#[derive(Default)]
struct Writer(Vec<u8>);

struct Reader<'a>(&'a [[u8; 4]]);

pub(super) fn write(stages: &[Stage]) -> Vec<u8> {
    let mut out = Writer::default();
    out.each(stages, Writer::stage);
    out.0
}

/// `None` unless it describes phases of this puzzle. The layouts do not yet know where they start.
pub(super) fn read(puzzle: &Puzzle, bytes: &[u8]) -> Option<Vec<Stage>> {
    let mut from = Reader(bytes.as_chunks().0);
    from.each(|from| from.stage(puzzle)).filter(|stages| from.0.is_empty() && !stages.is_empty())
}

impl Writer {
    fn number(&mut self, number: usize) {
        self.0.extend((number as u32).to_le_bytes());
    }

    fn each<T>(&mut self, items: impl IntoIterator<Item = T>, write: impl Fn(&mut Self, T)) {
        let items = Vec::from_iter(items);
        self.number(items.len());
        items.into_iter().for_each(|item| write(self, item));
    }

    fn list(&mut self, numbers: impl IntoIterator<Item = usize>) {
        self.each(numbers, Self::number);
    }

    fn array(&mut self, numbers: &[u32]) {
        self.number(numbers.len());
        self.0.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
    }

    fn stickers(&mut self, stickers: &[Sticker]) {
        self.list(stickers.iter().map(|&sticker| sticker.into()));
    }

    fn stage(&mut self, stage: &Stage) {
        let Setting { view, turns, .. } = &stage.setting;
        self.list(view.moves.iter().map(|step| step.index()));
        self.each(&view.cells, |out, stickers| out.stickers(stickers));
        self.each(&view.signs, |out, orbit| out.list(orbit.iter()));
        self.each(turns.spellings(), |out, (step, times)| {
            out.number(step.index());
            out.number((times + MOST_COST as i64) as usize);
        });
        self.each(&stage.conjugates, |out, own| out.stickers(own.stickers.sources()));
        self.list(members(stage.goal));
        self.each(&stage.phases, |out, phase| out.list(members(phase.columns.set)));
        for phase in &stage.phases {
            self.number(phase.outlook.typical_moves.min(MOST_MOVES));
            self.number(phase.outlook.ln_blindness);
            self.each(&phase.coordinates, Self::coordinate);
            self.each(&phase.layouts, Self::layout);
            self.number(phase.perimeter.buckets);
        }
    }

    fn coordinate(&mut self, coordinate: &Coordinate) {
        match &coordinate.invariant {
            Invariant::Stickers(parts) => self.each(parts, |out, (form, stickers)| {
                out.number(*form as usize);
                out.stickers(stickers);
            }),
            Invariant::Parities(orbits) => {
                self.number(0);
                self.each(orbits, |out, orbit| out.list(orbit.iter()));
            }
        }
        match &coordinate.numbering {
            Numbering::Computed(_) => self.number(0),
            Numbering::Listed(listing) => {
                self.number(listing.len);
                self.array(&listing.successors);
                self.array(&listing.slots);
            }
        }
    }

    fn layout(&mut self, layout: &Layout) {
        for product in [&layout.rows, &layout.places] {
            self.list(product.digits.iter().map(|&(at, _)| at));
        }
        self.number(layout.is_narrow.into());
        self.number(layout.reduction.as_ref().map_or(0, |reduction| reduction.classes));
        if let Some(reduction) = &layout.reduction {
            self.array(&reduction.ways);
            self.array(&reduction.conjugation);
        }
    }
}

/// The greatest of some figure of these numbers. Unlike a search for one that is too great, it is vectorised.
fn greatest(numbers: &[u32], figure: impl Fn(u32) -> usize) -> usize {
    numbers.iter().fold(0, |most: u32, &number| most.max(figure(number) as u32)) as usize
}

impl Reader<'_> {
    fn below(&mut self, limit: usize) -> Option<usize> {
        Some(u32::from_le_bytes(*self.0.split_off_first()?) as usize).filter(|&own| own < limit)
    }

    fn number(&mut self) -> Option<usize> {
        self.below(usize::MAX)
    }

    fn each<T>(&mut self, mut read: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.number()?).map(|_| read(self)).collect()
    }

    fn list(&mut self, limit: usize) -> Option<Vec<usize>> {
        self.each(|from| from.below(limit))
    }

    fn stickers(&mut self, puzzle: &Puzzle) -> Option<Vec<Sticker>> {
        self.each(|from| Some(from.below(puzzle.data().cells.sticker_count())? as Sticker))
    }

    /// A copy is aligned, and lies in huge pages, which a search reads faster than a file's.
    fn array(&mut self) -> Option<Zeroed<u32>> {
        let len = self.number()?;
        let stored = self.0.split_off(..len)?;
        let mut array = Zeroed::new(len as u64).ok()?;
        array.iter_mut().zip(stored).for_each(|(own, &bytes)| *own = u32::from_le_bytes(bytes));
        Some(array)
    }

    fn stage(&mut self, whole: &Puzzle) -> Option<Stage> {
        let moves = self.list(whole.rules().len())?.into_iter().map(Move::numbered).collect();
        let cells = self.each(|from| from.stickers(whole))?;
        let signs = self.each(|from| from.list(whole.cells()).map(CellSet::from_iter))?;
        let view = View::new(whole, moves, cells, signs)?;
        let puzzle = &view.puzzle;
        let spellings = self.each(|from| {
            let step = Move::numbered(from.below(puzzle.rules().len())?);
            Some((step, from.below(2 * MOST_COST + 1)? as i64 - MOST_COST as i64))
        });
        let turns = Turns::with_spellings(puzzle, spellings?)?;
        let conjugates =
            self.each(|from| Symmetry::new(puzzle.structure(), &from.stickers(puzzle)?))?;
        let goal = set_of(self.list(turns.len())?);
        let sets = self.each(|from| from.list(turns.len()).map(set_of).filter(|&set| set != 0))?;
        let plan = Plan { phases: Some(sets).filter(|sets| !sets.is_empty())?, goal };
        let phases = plan.steps().map(|(set, target)| self.phase(&turns, set, target));
        let phases = phases.collect::<Option<_>>()?;
        Some(Stage::new(Setting::new(view, turns), phases, goal, conjugates))
    }

    fn phase(&mut self, turns: &Turns, set: TurnSet, target: TurnSet) -> Option<Phase> {
        let outlook =
            Outlook { typical_moves: self.below(MOST_MOVES + 1)?, ln_blindness: self.number()? };
        let columns = Columns::of(turns, set);
        let coordinates = self.each(|from| from.coordinate(&turns.puzzle, &columns))?;
        let layouts = self.each(|from| from.layout(&coordinates))?;
        let is_used =
            |at: usize| layouts.iter().any(|layout| layout.coordinates().any(|own| own == at));
        if coordinates.len() > MOST_COORDINATES || !(0..coordinates.len()).all(is_used) {
            return None;
        }
        let mut phase = Phase::new(turns, columns, target, coordinates);
        phase.layouts = layouts;
        phase.perimeter.buckets =
            self.number().filter(|&buckets| buckets == 0 || !phase.coordinates.is_empty())?;
        phase.outlook = outlook;
        Some(phase)
    }

    fn coordinate(&mut self, puzzle: &Puzzle, columns: &Columns) -> Option<Coordinate> {
        let cells = &puzzle.data().cells;
        let parts =
            self.each(|from| Some((*Form::ALL.get(from.number()?)?, from.stickers(puzzle)?)))?;
        let invariant = match parts.is_empty() {
            true => Invariant::Parities(
                self.each(|from| from.list(cells.len()).map(CellSet::from_iter))?,
            ),
            false => Invariant::Stickers(parts),
        };
        let numbering = match self.number()? {
            0 => Numbering::Computed(Subsets::new(cells, &invariant, &columns.carries)?),
            len => Numbering::Listed(self.listing(len, columns)?),
        };
        Coordinate::numbered(cells, invariant, numbering)
    }

    fn listing(&mut self, len: usize, columns: &Columns) -> Option<Listing> {
        let (successors, slots) = (self.array()?, self.array()?);
        let values = || slots.as_chunks::<2>().0.iter().map(|&[_, value]| value as usize);
        let is_sound = Some(successors.len()) == len.checked_mul(columns.len())
            && greatest(&successors, |value| value as usize) < len
            && slots.len().is_power_of_two()
            && values().max() <= Some(len)
            && values().any(|value| value == 0);
        is_sound.then_some(Listing { len, successors, slots })
    }

    fn layout(&mut self, coordinates: &[Coordinate]) -> Option<Layout> {
        let rows = Product::of(coordinates, self.list(coordinates.len())?)?;
        let places = Product::of(coordinates, self.list(coordinates.len())?)?;
        let is_narrow = self.below(2)? == 1;
        let reduction = match self.number()? {
            0 => None,
            classes => Some(self.reduction(classes, &rows, &places)?),
        };
        Some(Layout { rows, places, reduction, is_narrow, start: 0 })
    }

    fn reduction(&mut self, classes: usize, rows: &Product, places: &Product) -> Option<Reduction> {
        let (ways, conjugation) = (self.array()?, self.array()?);
        let is_sound = ways.len() == rows.len
            && greatest(&ways, |word| split(word).0) < classes
            && greatest(&ways, |word| split(word).1) < conjugation.len() / places.len
            && greatest(&conjugation, |place| place as usize) < places.len;
        is_sound.then_some(Reduction { classes, ways, conjugation })
    }
}
