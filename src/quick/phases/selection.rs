//! Chooses the products of a phase's coordinates that get tables, within a number of bytes for each.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::coordinate::Coordinate;
use super::layout::{Layout, Reduction, row_bytes};
use super::product::{Classes, Product, Symmetries};
use crate::bits::{bits_of, set_of};
use crate::error::Error;

/// The coordinates of a phase are a set in a word.
pub(super) const MOST_COORDINATES: usize = u64::BITS as usize;
/// A row of this many places is searched within the cache.
const MOST_PLACES: usize = 1 << 16;
/// A smaller table is quicker to read as it is, and its symmetries would save little.
const WORTH_REDUCING: f64 = 2e7;
/// The most values of the rows of a reduced table. Each takes four bytes.
const MOST_REDUCED_ROWS: usize = 1 << 22;
/// Every way to part a product into rows and places is tried, so the ways must be few.
const MOST_REDUCED_DIGITS: u32 = 6;
/// A coordinate with no more values than this is worth having in every table.
const TINY: usize = 4;
/// Each coordinate is put in this many tables, until there are enough of those to slow a search.
const USES: usize = 2;
const ENOUGH_TABLES: usize = 10;
/// To fill a byte takes one unit of work if the phase has this many turns.
const TURNS_A_UNIT: u64 = 18;
/// To find a row's neighbours takes as long as to fill this many bytes.
const BYTES_A_ROW: u64 = 12;
/// The typical distance past which an entry needs more than four bits.
const DEEPEST_NARROW: f64 = 13.0;

pub(super) struct Selector<'a> {
    coordinates: &'a [Coordinate],
    symmetries: Symmetries,
    /// For each coordinate, the logarithm of its values over those that have arrived.
    ln_sights: Vec<f64>,
    ln_branching: f64,
    /// For each set of coordinates that has been tried, its classes if the symmetries act on it.
    classes: FxHashMap<u64, Option<Classes>>,
}

/// A table that could be made.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    rows: u64,
    places: u64,
    is_reduced: bool,
    /// Those of its entries, and of what a reduction needs beside them.
    pub bytes: u64,
    /// About how long it takes to fill, in the units of a [budget](super::Budget).
    pub work: u64,
    /// The logarithm of about how many cosets it tells apart.
    pub ln_sight: f64,
}

impl<'a> Selector<'a> {
    pub fn new(
        coordinates: &'a [Coordinate],
        ln_sights: Vec<f64>,
        symmetries: Symmetries,
        ln_branching: f64,
    ) -> Self {
        Self { coordinates, ln_sights, symmetries, ln_branching, classes: FxHashMap::default() }
    }

    /// Sets of ever smaller tables, down to those of single coordinates.
    pub fn ladder(&mut self, mut most_bytes: u64) -> Vec<Vec<Choice>> {
        let mut ladder = Vec::new();
        loop {
            let tables = self.choose(most_bytes);
            let largest = tables.iter().map(|own| own.bytes).filter(|&own| own <= most_bytes).max();
            ladder.push(tables);
            let Some(largest) = largest else { return ladder };
            most_bytes = largest / 10 * 7;
        }
    }

    /// Tables that have every coordinate between them, most in several and beside different others.
    fn choose(&mut self, most_bytes: u64) -> Vec<Choice> {
        let count = self.coordinates.len();
        if let Some(whole) = self.table_of(set_of(0..count), most_bytes).filter(|_| count > 0) {
            return vec![whole];
        }
        let sizes = Vec::from_iter(self.coordinates.iter().map(Coordinate::len));
        // For each two coordinates, the number of tables that have both.
        let mut shared = vec![vec![0; count]; count];
        let mut choices = Vec::new();
        while let Some(seed) = (0..count).min_by_key(|&at| (shared[at][at], Reverse(sizes[at]))) {
            let is_covered = shared[seed][seed] > 0;
            if shared[seed][seed] >= USES || is_covered && choices.len() >= ENOUGH_TABLES {
                break;
            }
            let mut chosen = 1 << seed;
            let mut choice = self.table_of(chosen, u64::MAX);
            let mut others = Vec::from_iter((0..count).filter(|&at| at != seed));
            while !others.is_empty() {
                let company = |at: usize| bits_of(chosen).map(|own| shared[at][own]).sum::<usize>();
                others.sort_by_key(|&at| {
                    (sizes[at] > TINY, company(at), shared[at][at], Reverse(sizes[at]))
                });
                let more = 1 << others.remove(0);
                if let Some(larger) = self.table_of(chosen | more, most_bytes) {
                    chosen |= more;
                    choice = Some(larger);
                }
            }
            let mut is_new = false;
            for (a, b) in bits_of(chosen).flat_map(|a| bits_of(chosen).map(move |b| (a, b))) {
                is_new |= shared[a][b] == 0;
                shared[a][b] += 1;
            }
            choices.extend(choice.filter(|_| is_new));
        }
        choices.sort_by_key(|choice| choice.bytes);
        choices
    }

    fn product(&self, set: u64) -> Option<Product> {
        Product::of(self.coordinates, bits_of(set))
    }

    fn values(&self, set: u64) -> f64 {
        bits_of(set).map(|at| self.coordinates[at].len() as f64).product()
    }

    fn ln_sight(&self, set: u64) -> f64 {
        bits_of(set).map(|at| self.ln_sights[at]).sum()
    }

    /// Four bits are enough unless many of a table's entries are likely to be farther than they can say.
    fn is_narrow(&self, set: u64) -> bool {
        self.ln_sight(set) / self.ln_branching <= DEEPEST_NARROW
    }

    /// The table of a set of coordinates, if it has no more bytes than these.
    fn table_of(&mut self, set: u64, most_bytes: u64) -> Option<Choice> {
        let least_bytes = self.values(set) / (2 * self.symmetries.len()) as f64;
        if least_bytes > most_bytes as f64 {
            return None;
        }
        let choice = self.reduced_table_of(set).or_else(|| self.plain_table_of(set))?;
        (choice.bytes <= most_bytes).then_some(choice)
    }

    fn plain_table_of(&self, set: u64) -> Option<Choice> {
        let mut largest_first = Vec::from_iter(bits_of(set));
        largest_first.sort_by_key(|&at| Reverse(self.coordinates[at].len()));
        let widen = |places: u64, at: usize| {
            let wider = places | 1 << at;
            if self.values(wider) <= MOST_PLACES as f64 { wider } else { places }
        };
        let places = largest_first.into_iter().fold(0, widen);
        let rows = set & !places;
        Some(self.choice(rows, places, self.product(rows)?.len))
    }

    /// A table that is not reduced, but has just this many rows.
    fn choice(&self, rows: u64, places: u64, row_count: usize) -> Choice {
        let set = rows | places;
        let row_bytes = row_bytes(self.values(places) as usize, self.is_narrow(set)) as u64;
        let turns = self.symmetries.columns() as u64;
        Choice {
            rows,
            places,
            is_reduced: false,
            bytes: row_count as u64 * row_bytes,
            work: row_count as u64 * (row_bytes + BYTES_A_ROW) * turns / TURNS_A_UNIT,
            ln_sight: self.ln_sight(set),
        }
    }

    fn reduced_table_of(&mut self, set: u64) -> Option<Choice> {
        let symmetries = self.symmetries.len();
        if symmetries == 1
            || self.values(set) < WORTH_REDUCING
            || set.count_ones() > MOST_REDUCED_DIGITS
        {
            return None;
        }
        let subsets =
            std::iter::successors(Some(set), |&part| (part > 0).then(|| (part - 1) & set));
        let mut ways = Vec::from_iter(subsets.filter(|&places| {
            self.values(places) <= MOST_PLACES as f64
                && self.values(set & !places) <= MOST_REDUCED_ROWS as f64
        }));
        // Few rows make a small list of classes, which a search reads for every board.
        ways.sort_by(|&a, &b| self.values(b).total_cmp(&self.values(a)));
        ways.into_iter().find_map(|places| {
            let rows = set & !places;
            self.class_count(places)?;
            let classes = self.class_count(rows)?;
            let choice = self.choice(rows, places, classes);
            let lists = self.values(rows) as usize + symmetries * self.values(places) as usize;
            Some(Choice {
                is_reduced: true,
                bytes: choice.bytes + (size_of::<u32>() * lists) as u64,
                ..choice
            })
        })
    }

    fn class_count(&mut self, set: u64) -> Option<usize> {
        let product = self.product(set)?;
        let search = || Classes::of(self.coordinates, &product, &self.symmetries);
        self.classes.entry(set).or_insert_with(search).as_ref().map(Classes::len)
    }

    /// The layout of a table that was chosen; and if it is reduced, the value of each row.
    pub fn layout(&self, choice: Choice) -> Result<(Layout, Vec<u32>), Error> {
        let [rows, places] =
            [choice.rows, choice.places].map(|set| self.product(set).expect("it was chosen"));
        let mut layout = Layout {
            rows,
            places,
            reduction: None,
            is_narrow: self.is_narrow(choice.rows | choice.places),
            start: 0,
        };
        let classes = |set| self.classes.get(&set)?.as_ref().filter(|_| choice.is_reduced);
        let Some((rows, places)) = classes(choice.rows).zip(classes(choice.places)) else {
            return Ok((layout, Vec::new()));
        };
        layout.reduction = Some(Reduction {
            classes: rows.len(),
            ways: rows.ways_to_representatives(&self.symmetries)?,
            conjugation: places.conjugation(&self.symmetries)?,
        });
        Ok((layout, rows.representatives()))
    }
}
