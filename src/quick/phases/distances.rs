//! Fills a phase's table, by a breadth-first search from all the values that the next subgroup reaches.
//!
//! A turn takes a row to a row, and permutes its places. So each level of each row is worked out
//! from the rows of its neighbours alone, by one thread and within the first-level cache.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::coordinate::{Columns, Coordinate};
use super::layout::{Layout, Table};
use super::turns::{MOST_TURNS, TurnSet, Turns};
use crate::bits::bits_of;
use crate::error::Error;
use crate::memory::Zeroed;
use crate::progress::{Control, Stage};

/// A task takes rows with about this many entries.
const ENTRIES_A_TASK: usize = 1 << 17;

/// A set of entries.
struct Level {
    /// A bit for each, with every row on words of its own.
    bits: Zeroed<u64>,
    /// The number in each row.
    counts: Vec<u32>,
}

/// What stays fixed during a search.
struct Graph<'a> {
    table: Table<'a>,
    coordinates: &'a [Coordinate],
    /// In a reduced table, the value of each row.
    representatives: &'a [u32],
    /// For each column, that of its inverse.
    inverses: Vec<usize>,
    /// By column and place, the next place.
    successors: Vec<u32>,
    /// For each symmetry, the image of each place, and the place that has each image.
    conjugations: Vec<[Vec<u32>; 2]>,
    places: usize,
    words: usize,
}

/// A row that a turn leads to, as far as it is in an earlier level.
struct Neighbour<'a> {
    bits: &'a [u64],
    column: usize,
    symmetry: usize,
}

struct Search<'a> {
    graph: Graph<'a>,
    reached: Level,
    entries: Zeroed<u8>,
    control: Control<'a>,
}

/// The bytes of a table. `representatives` has the value of each row, if it is reduced.
pub(super) fn distances(
    turns: &Turns,
    columns: &Columns,
    target: TurnSet,
    coordinates: &[Coordinate],
    (layout, representatives): (&Layout, &[u32]),
    control: Control,
) -> Result<Zeroed<u8>, Error> {
    let graph = Graph::new(turns, columns, coordinates, layout, representatives);
    let entries = Zeroed::new(layout.bytes())?;
    let mut search = Search { reached: graph.goal()?, graph, entries, control };

    let inner = columns.among(target);
    let mut level = search.graph.goal()?;
    while level.len() > 0 {
        level = search.advance(&Vec::from_iter(inner.iter().map(|&column| (column, &level))), 0)?;
    }
    level.bits.copy_from_slice(&search.reached.bits);
    level.counts.copy_from_slice(&search.reached.counts);

    let costs = needed_costs(turns, columns);
    // The latest level comes first, so a turn that costs c moves starts from the c-th.
    let mut levels = VecDeque::from([level]);
    let mut rest = layout.farthest();
    for depth in 1..layout.farthest() {
        if levels.iter().all(|level| level.len() == 0) {
            break;
        }
        // The last phase is hardly ever entered so far from the goal, and these levels are the slowest.
        if target == 0 && search.reached.len() > layout.entries() / 3 {
            rest = depth;
            break;
        }
        let edges =
            costs.iter().filter_map(|&(column, cost)| Some((column, levels.get(cost - 1)?)));
        let level = search.advance(&Vec::from_iter(edges), depth)?;
        levels.push_front(level);
        levels.truncate(costs.iter().map(|&(_, cost)| cost).max().unwrap_or(1));
    }
    Ok(search.finish(rest))
}

/// The playable columns with their costs, but for the powers of a single move that is among them.
fn needed_costs(turns: &Turns, columns: &Columns) -> Vec<(usize, usize)> {
    let is_repeated_move = |turn: usize| {
        let is_its_move = |&own: &usize| turns.moves(own).eq(turns.moves(turn).take(1));
        turns.cost(turn) > 1 && columns.turns.iter().any(is_its_move)
    };
    let needed = columns.among(turns.playable).into_iter();
    let needed = needed.filter(|&column| !is_repeated_move(columns.turns[column]));
    needed.map(|column| (column, turns.cost(columns.turns[column]))).collect()
}

impl Level {
    fn new(graph: &Graph) -> Result<Self, Error> {
        let rows = graph.table.layout.row_count();
        Ok(Self { bits: Zeroed::new((rows * graph.words) as u64)?, counts: vec![0; rows] })
    }

    fn len(&self) -> u64 {
        self.counts.iter().copied().map(u64::from).sum()
    }
}

/// The places of the bits that are set.
#[inline(always)]
fn each_place(words: impl Iterator<Item = u64>, mut visit: impl FnMut(usize)) {
    for (at, word) in words.enumerate() {
        bits_of(word).for_each(|bit| visit(64 * at + bit));
    }
}

/// Writes an entry that is still zero.
#[inline(always)]
fn write(row: &mut [u8], is_narrow: bool, place: usize, distance: u8) {
    let shift = usize::from(is_narrow);
    row[place >> shift] |= distance << ((place & shift) * 4);
}

impl<'a> Graph<'a> {
    fn new(
        turns: &Turns,
        columns: &Columns,
        coordinates: &'a [Coordinate],
        layout: &'a Layout,
        representatives: &'a [u32],
    ) -> Self {
        let places = layout.places.len;
        let mut successors = vec![0; columns.len() * places];
        let mut row = vec![0; columns.len()];
        for place in 0..places {
            layout.places.write_successors(coordinates, place as u32, &mut row);
            row.iter()
                .enumerate()
                .for_each(|(column, &next)| successors[column * places + place] = next);
        }
        let both_ways = |images: &[u32]| {
            let mut origins = vec![0; places];
            (0..).zip(images).for_each(|(place, &image)| origins[image as usize] = place);
            [images.to_vec(), origins]
        };
        let conjugations = layout.reduction.iter().flat_map(|own| own.conjugation.chunks(places));
        Self {
            table: layout.on(&[]),
            coordinates,
            representatives,
            inverses: columns
                .turns
                .iter()
                .map(|&turn| columns.column(turns.inverse(turn)))
                .collect(),
            successors,
            conjugations: conjugations.map(both_ways).collect(),
            places,
            words: places.div_ceil(64),
        }
    }

    /// The entry of the goal, which every symmetry leaves as it is.
    fn goal(&self) -> Result<Level, Error> {
        let Layout { rows, places, .. } = self.table.layout;
        let [row, place] = [rows, places].map(|own| own.value(|at| self.coordinates[at].home));
        let (row, _) = self.table.row(row);
        let mut level = Level::new(self)?;
        level.bits[row * self.words + place as usize / 64] = 1 << (place % 64);
        level.counts[row] = 1;
        Ok(level)
    }

    #[inline(always)]
    fn write_neighbours(&self, row: usize, values: &mut [u32]) {
        let value = self.representatives.get(row).copied().unwrap_or(row as u32);
        self.table.layout.rows.write_successors(self.coordinates, value, values);
    }

    #[inline(always)]
    fn successors(&self, column: usize) -> &[u32] {
        &self.successors[column * self.places..][..self.places]
    }

    /// For each row, whether a turn leads from it to these levels. `None` if most rows have such a turn.
    fn rows_beside(&self, edges: &[(usize, &Level)]) -> Option<Vec<AtomicBool>> {
        let rows = self.table.layout.row_count();
        let mut levels = Vec::from_iter(edges.iter().map(|&(_, level)| level));
        levels.sort_by_key(|level| level.counts.as_ptr());
        levels.dedup_by_key(|level| level.counts.as_ptr());
        let busy = |level: &&Level| Vec::from_iter((0..rows).filter(|&row| level.counts[row] > 0));
        let busy = Vec::from_iter(levels.iter().flat_map(busy));
        if busy.len() > rows / 8 {
            return None;
        }
        let marks = Vec::from_iter((0..rows).map(|_| AtomicBool::new(false)));
        busy.par_iter().with_min_len(1024).for_each(|&row| {
            let values = &mut [0; MOST_TURNS][..self.inverses.len()];
            self.write_neighbours(row, values);
            values.iter().for_each(|&value| marks[self.table.row(value).0].store(true, Relaxed));
        });
        Some(marks)
    }

    /// Marks the places from which a turn leads to a neighbour's entry, going by those entries.
    fn push(&self, neighbour: &Neighbour, marks: &mut [u64]) {
        let origins = self.successors(self.inverses[neighbour.column]);
        let mut mark = |place: u32| marks[place as usize / 64] |= 1 << (place % 64);
        let words = neighbour.bits.iter().copied();
        match self.conjugations.get(neighbour.symmetry) {
            Some([_, back]) => each_place(words, |place| mark(origins[back[place] as usize])),
            None => each_place(words, |place| mark(origins[place])),
        }
    }

    /// Drops from `open` the places from which a turn leads to a neighbour's entry.
    fn pull(&self, neighbour: &Neighbour, open: &mut Vec<u32>) {
        #[inline(always)]
        fn keep_misses(open: &mut Vec<u32>, bits: &[u64], image: impl Fn(usize) -> u32) {
            let mut kept = 0;
            let places = &mut open[..];
            // Half of these tests succeed, so a branch on them would mostly be mispredicted.
            for at in 0..places.len() {
                let place = places[at];
                let image = image(place as usize);
                places[kept] = place;
                kept += (!bits[image as usize / 64] >> (image % 64) & 1) as usize;
            }
            open.truncate(kept);
        }
        let next = self.successors(neighbour.column);
        match self.conjugations.get(neighbour.symmetry) {
            Some([images, _]) => {
                keep_misses(open, neighbour.bits, |place| images[next[place] as usize]);
            }
            None => keep_misses(open, neighbour.bits, |place| next[place]),
        }
    }

    /// Writes into `new` the places of a row that are not yet `reached`, and have an edge into a level.
    fn advance_row<'l>(
        &self,
        row: usize,
        edges: &[(usize, &'l Level)],
        (reached, count): (&[u64], u32),
        new: &mut [u64],
        (neighbours, open): &mut (Vec<Neighbour<'l>>, Vec<u32>),
    ) {
        let values = &mut [0; MOST_TURNS][..self.inverses.len()];
        self.write_neighbours(row, values);
        neighbours.clear();
        let mut pushes = 0;
        for &(column, level) in edges {
            let (other, symmetry) = self.table.row(values[column]);
            // A short row is counted sooner than its count is fetched.
            let entries =
                if self.words == 1 { level.bits[other].count_ones() } else { level.counts[other] };
            if entries > 0 {
                pushes += entries as usize;
                let bits = &level.bits[other * self.words..][..self.words];
                neighbours.push(Neighbour { bits, column, symmetry });
            }
        }
        // A pull ends at its first hit, and so takes fewer tries where the neighbours are dense.
        let tries = neighbours.len().min(2 * neighbours.len() * self.places / pushes.max(1));
        if pushes <= (self.places - count as usize) * tries * 2 / 3 {
            neighbours.iter().for_each(|neighbour| self.push(neighbour, new));
            new.iter_mut().zip(reached).for_each(|(new, old)| *new &= !old);
            return;
        }
        new.iter_mut().zip(reached).for_each(|(new, old)| *new = !old);
        new[self.words - 1] &= u64::MAX >> (64 * self.words - self.places);
        open.clear();
        each_place(new.iter().copied(), |place| open.push(place as u32));
        neighbours.iter().for_each(|neighbour| self.pull(neighbour, open));
        open.iter().for_each(|&place| new[place as usize / 64] ^= 1 << (place % 64));
    }
}

impl Search<'_> {
    /// Gives this distance to every new entry that has an edge: a column that leads into its level.
    fn advance(&mut self, edges: &[(usize, &Level)], distance: u8) -> Result<Level, Error> {
        let graph = &self.graph;
        let (layout, words) = (graph.table.layout, graph.words);
        let mut level = Level::new(graph)?;
        let beside = graph.rows_beside(edges);
        let meter = self.control.meter(Stage::Level(distance.into()), layout.entries());
        let rows = ENTRIES_A_TASK.div_ceil(64 * words);
        let tasks = (
            level.bits.par_chunks_mut(rows * words),
            level.counts.par_chunks_mut(rows),
            self.reached.bits.par_chunks_mut(rows * words),
            self.reached.counts.par_chunks_mut(rows),
            self.entries.par_chunks_mut(rows * layout.row_bytes()),
        );
        tasks.into_par_iter().enumerate().try_for_each(
            |(task, (new, counts, reached, totals, entries))| {
                let mut room = Default::default();
                for (at, (count, total)) in counts.iter_mut().zip(totals).enumerate() {
                    let row = task * rows + at;
                    let is_apart = beside.as_ref().is_some_and(|marks| !marks[row].load(Relaxed));
                    if is_apart || *total as usize == graph.places {
                        continue;
                    }
                    let new = &mut new[at * words..][..words];
                    let reached = &mut reached[at * words..][..words];
                    graph.advance_row(row, edges, (reached, *total), new, &mut room);
                    reached.iter_mut().zip(&*new).for_each(|(old, new)| *old |= new);
                    let entries = &mut entries[at * layout.row_bytes()..];
                    each_place(new.iter().copied(), |place| {
                        write(entries, layout.is_narrow, place, distance);
                        *count += 1;
                    });
                    *total += *count;
                }
                meter.advance((counts.len() * graph.places) as u64)
            },
        )?;
        Ok(level)
    }

    /// The table, with this distance for every entry that has not been reached.
    fn finish(mut self, distance: u8) -> Zeroed<u8> {
        let Graph { table, words, places, .. } = self.graph;
        let layout = table.layout;
        let rows =
            (self.entries.par_chunks_mut(layout.row_bytes()), self.reached.bits.par_chunks(words));
        rows.into_par_iter().for_each(|(entries, reached)| {
            each_place(reached.iter().map(|word| !word).take(places / 64), |place| {
                write(entries, layout.is_narrow, place, distance);
            });
            let last = (places / 64 * 64..places)
                .filter(|place| reached[place / 64] >> (place % 64) & 1 == 0);
            last.for_each(|place| write(entries, layout.is_narrow, place, distance));
        });
        self.entries
    }
}
