//! One phase: the turns of a group, and the tables that guide them into the next subgroup.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::colouring::Colouring;
use super::coordinate::{Columns, Coordinate};
use super::generated::Subgroup;
use super::layout::{Layout, Table};
use super::perimeter::{Extent, Perimeter};
use super::starts::Start;
use super::turns::{TurnSet, Turns, members};
use crate::group::{Cells, Permutation, Sticker};

/// Stands for the column before a phase's first.
pub(super) const NO_COLUMN: u8 = u8::MAX;

/// A value for each of a phase's coordinates.
pub(super) type Values = SmallVec<[u32; 8]>;

pub(super) struct Phase {
    pub columns: Columns,
    /// The turns of the subgroup that it leads to. The last phase has none.
    pub target: TurnSet,
    pub coordinates: Vec<Coordinate>,
    /// The smallest comes first.
    pub layouts: Vec<Layout>,
    pub perimeter: Extent,
    pub outlook: Outlook,
    /// For each column, the columns that are worth playing next. A last list has all that can be played.
    followers: Vec<Vec<u8>>,
    pub costs: Vec<u8>,
    pub greatest_cost: u8,
    /// Set once its tables have taken a board for arrived that was not in the subgroup.
    pub has_misled: AtomicBool,
    subgroup: OnceLock<Subgroup>,
    renamings: OnceLock<Vec<Permutation>>,
}

/// What a search may expect of a phase.
#[derive(Clone, Copy, Default)]
pub(super) struct Outlook {
    /// The moves in which the turns make about as many sequences as there are cosets.
    pub typical_moves: usize,
    /// The logarithm of the number of cosets that its best table cannot tell apart.
    pub ln_blindness: usize,
}

/// A phase with its tables' bytes.
pub(super) struct Guide<'a> {
    pub phase: &'a Phase,
    pub tables: Vec<Table<'a>>,
    pub perimeter: Option<Perimeter<'a>>,
    cells: &'a Cells,
}

/// Room in which to look up many children at once.
#[derive(Default)]
pub(super) struct Lookup {
    rows: Vec<u32>,
    places: Vec<u32>,
    distances: Vec<u8>,
}

impl Phase {
    /// It has no tables yet.
    pub fn new(
        turns: &Turns,
        columns: Columns,
        target: TurnSet,
        coordinates: Vec<Coordinate>,
    ) -> Self {
        let sets = columns.turns.iter().map(|&turn| turns.followers[turn]).chain([turns.playable]);
        let listed = |set| columns.among(set).into_iter().map(|column| column as u8).collect();
        let costs = Vec::from_iter(columns.turns.iter().map(|&turn| turns.cost(turn) as u8));
        Self {
            greatest_cost: costs.iter().copied().max().unwrap_or(0),
            followers: sets.map(listed).collect(),
            costs,
            has_misled: false.into(),
            layouts: Vec::new(),
            perimeter: Extent::default(),
            outlook: Outlook::default(),
            subgroup: OnceLock::new(),
            renamings: OnceLock::new(),
            columns,
            target,
            coordinates,
        }
    }

    /// The columns to try after this one, which may be [`NO_COLUMN`].
    #[inline(always)]
    pub fn followers(&self, last: u8) -> &[u8] {
        &self.followers[usize::from(last).min(self.columns.len())]
    }

    /// Whether the later phases may solve a board whose coordinates have all arrived.
    pub fn has_arrived(&self, turns: &Turns, colouring: &Colouring, board: &Permutation) -> bool {
        let subgroup = self.subgroup.get_or_init(|| Subgroup::new(turns, colouring, self.target));
        subgroup.may_solve(colouring, board)
    }

    /// Elements of the group of some `free` turns, one from each coset of its subgroup that they reach.
    pub fn renamings(&self, turns: &Turns, free: impl FnOnce() -> TurnSet) -> &[Permutation] {
        const MOST: usize = 4096;
        self.renamings.get_or_init(|| {
            let (cells, free) = (&turns.puzzle.data().cells, free() & self.columns.set);
            let mut elements = vec![Permutation::identity(cells.sticker_count())];
            let keys = |element: &Permutation| {
                let carry = |stickers: &mut [Sticker]| element.apply_to(stickers);
                Vec::from_iter(
                    self.coordinates.iter().map(|own| own.value_of(own.key(cells, carry))),
                )
            };
            let mut known = FxHashSet::from_iter([keys(&elements[0])]);
            let mut next = 0;
            while free & !self.target != 0 && next < elements.len() && elements.len() < MOST {
                let longer = Vec::from_iter(
                    members(free).map(|turn| turns.carry(turn).then(&elements[next])),
                );
                elements.extend(longer.into_iter().filter(|element| known.insert(keys(element))));
                next += 1;
            }
            elements
        })
    }

    /// Takes the values of some boards, one board after another. Writes a row for each value, with
    /// what each turn makes of it.
    #[inline(always)]
    pub fn write_rows(&self, values: &[u32], rows: &mut Vec<u32>) {
        let columns = self.columns.len();
        rows.resize(rows.len().max(values.len() * columns), 0);
        let coordinates = self.coordinates.iter().cycle();
        for ((coordinate, &value), row) in
            coordinates.zip(values).zip(rows.chunks_exact_mut(columns))
        {
            coordinate.write_successors(value, row);
        }
    }

    /// `bytes` are those of all the tables.
    pub fn on<'a>(&'a self, cells: &'a Cells, bytes: &'a [u8]) -> Guide<'a> {
        let tables = self.layouts.iter().map(|own| own.on(bytes)).collect();
        Guide { phase: self, tables, perimeter: self.perimeter.on(bytes), cells }
    }
}

impl Guide<'_> {
    /// Of some numbered boards, those that the tables allow to arrive within `most` moves: each one's
    /// number, its values, and its fewest moves. `carry` moves stickers to where a board has them.
    ///
    /// A coordinate is read only once a table needs it, so a far board costs little. Each step is
    /// taken for all the boards in turn, so that their cache misses overlap.
    pub fn read(
        &self,
        boards: usize,
        carry: impl Fn(usize, &mut [Sticker]),
        most: usize,
    ) -> Vec<(usize, Values, usize)> {
        let coordinates = &self.phase.coordinates;
        let mut near =
            Vec::from_iter((0..boards).map(|board| (board, smallvec![0; coordinates.len()], 0)));
        let mut is_read: SmallVec<[bool; 8]> = smallvec![false; coordinates.len()];
        let mut keys = Vec::with_capacity(boards);
        for table in &self.tables {
            for at in
                table.layout.coordinates().filter(|&at| !std::mem::replace(&mut is_read[at], true))
            {
                let key = |&(board, ..): &(usize, Values, usize)| {
                    coordinates[at].key(self.cells, |stickers| carry(board, stickers))
                };
                keys.clear();
                keys.extend(near.iter().map(key));
                let mut values = keys.iter().map(|&key| coordinates[at].value_of(key));
                near.retain_mut(|(_, own, _)| {
                    values.next().flatten().map(|value| own[at] = value).is_some()
                });
            }
            for (_, values, least) in &mut near {
                *least = usize::from(table.distance(table.entry_of(values))).max(*least);
            }
            near.retain(|&(.., least)| least <= most);
        }
        near
    }

    /// The starts that have values, each with those and its fewest moves.
    pub fn read_starts(&self, starts: Vec<Start>) -> Vec<(Start, Values, usize)> {
        const STARTS_A_TASK: usize = 512;
        let read = |starts: Vec<Start>| {
            let carry = |at: usize, stickers: &mut [Sticker]| starts[at].board.apply_to(stickers);
            let mut found = self.read(starts.len(), carry, usize::MAX).into_iter().peekable();
            let with_values = move |(at, start)| {
                found.next_if(|own| own.0 == at).map(|(_, values, least)| (start, values, least))
            };
            starts.into_iter().enumerate().filter_map(with_values)
        };
        if starts.len() <= STARTS_A_TASK {
            return read(starts).collect();
        }
        starts.into_par_iter().chunks(STARTS_A_TASK).flat_map_iter(read).collect()
    }
}

impl Lookup {
    /// A table's distances for some children. Each is given by the place of its first coordinate's
    /// value among the [rows](Phase::write_rows).
    #[inline(always)]
    pub fn distances(
        &mut self,
        guide: &Guide,
        table: &Table,
        rows: &[u32],
        children: &[u32],
    ) -> &[u8] {
        let columns = guide.phase.columns.len();
        table.layout.rows.write_values(rows, columns, children, &mut self.rows);
        table.layout.places.write_values(rows, columns, children, &mut self.places);
        table.write_distances(&mut self.rows, &mut self.places, &mut self.distances);
        &self.distances
    }
}
