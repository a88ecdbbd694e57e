//! A puzzle as a graph: boards are vertices, numbered by their rank, and moves are edges.
//!
//! The graph works on [`Places`], the inverse of a board, because then a move only renames places:
//! one byte shuffle. `docs/format.md` fixes the order of slots and places, so it must not change.

mod index;
mod invariants;

use std::array;
use std::fmt;
use std::ops::Range;

pub(crate) use index::{Index, Places};

use crate::puzzle::{Board, MAX_CELLS, Move, Puzzle, is_odd};
use crate::simd::portable::Portable;
use crate::simd::{Lane, Simd};

/// Why a board has no solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unsolvable {
    /// The moves reach only half of the boards, and this one is in the other half.
    Parity,
    /// A tile is on a cell from which no moves can bring it home.
    Stranded,
    /// The complete search from the goal never reached this board.
    Unreached,
}

impl fmt::Display for Unsolvable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Parity => {
                "it has the wrong parity for the goal, and no move changes that; the goal decides \
                 which half of the boards can be solved, so another goal would change the answer"
            }
            Self::Stranded => {
                "a tile is on a cell from which no moves lead to its cell in the goal"
            }
            Self::Unreached => "a search of every board that can reach the goal did not find it",
        })
    }
}

impl Puzzle {
    /// Why a board has no solution, if that is plain without a table. `None` promises nothing.
    ///
    /// ```
    /// use permtable::{Puzzle, Unsolvable};
    ///
    /// let fifteen = Puzzle::named("slide-4x4")?;
    /// let loyd = fifteen.parse_board("1 2 3 4 5 6 7 8 9 10 11 12 13 15 14 0")?;
    /// assert_eq!(fifteen.obstacle(&loyd), Some(Unsolvable::Parity));
    /// # Ok::<(), permtable::Error>(())
    /// ```
    pub fn obstacle(&self, board: &Board) -> Option<Unsolvable> {
        if !self.owns(board) {
            return Some(Unsolvable::Stranded);
        }
        Graph::new(self).places(board).err()
    }
}

/// The moves that can be made with the blank on one cell.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Exits {
    pub first: u8,
    pub count: u8,
}

impl Exits {
    /// The moves' numbers. A table stores a move as its offset in this range: its code.
    #[inline(always)]
    pub fn moves(self) -> Range<usize> {
        usize::from(self.first)..usize::from(self.first) + usize::from(self.count)
    }

    #[inline(always)]
    pub fn decode(self, code: u8) -> Option<Move> {
        (code < self.count).then_some(Move(self.first.wrapping_add(code)))
    }
}

/// A move as seen from the board that it leads to.
#[derive(Clone, Debug)]
pub(crate) struct Entrance {
    /// Renames places back to what they were before the move.
    pub undo: Lane,
    pub code: u8,
}

#[derive(Clone, Debug)]
pub(crate) struct Graph {
    pub index: Index,
    pub goal: Places,
    pub goal_rank: u64,
    pub cells: usize,
    /// For each move, the new name of each place.
    pub renamings: Vec<Lane>,
    /// By the place of slot 0: the blank, if there is one.
    exits: [Exits; MAX_CELLS],
    pub has_blank: bool,
    cell_of_place: Lane,
    tile_of_slot: Lane,
    /// For each place and tile, the slots of that tile in that place's orbit, as a set.
    slots_for: [[u16; MAX_CELLS]; MAX_CELLS],
    /// A shortcut for that, where there is one orbit and no tile repeats.
    slot_of_tile: Option<Lane>,
    half: Option<Half>,
}

/// Where parity rules out half of the boards, two tiles are indexed as if they were alike.
#[derive(Clone, Debug)]
struct Half {
    first_slot: usize,
    /// Whether the places of a solvable board are an odd permutation, by the place of slot 0.
    odd: [bool; MAX_CELLS],
}

impl Graph {
    pub fn new(puzzle: &Puzzle) -> Self {
        let goal = puzzle.goal();
        let blank = puzzle.parts.blank_cell.map(|cell| goal.tile_on(cell));
        let mut orbits: Vec<Orbit> = invariants::orbits(puzzle)
            .into_iter()
            .map(|cells| Orbit::new(cells, &goal, blank))
            .collect();
        // The fast search needs many distinct tiles at the end.
        orbits.sort_by_key(|orbit| orbit.classes.iter().filter(|class| class.1 == 1).count());

        let mut cell_of_place: Lane = array::from_fn(|place| place as u8);
        let mut tile_of_slot = goal.0;
        let mut slots_for = [[0; MAX_CELLS]; MAX_CELLS];
        let mut start = 0;
        for orbit in &orbits {
            let tiles =
                orbit.classes.iter().flat_map(|&(tile, size)| std::iter::repeat_n(tile, size));
            for ((slot, tile), &cell) in (start..).zip(tiles).zip(&orbit.cells) {
                (cell_of_place[slot], tile_of_slot[slot]) = (cell as u8, tile);
                for slots in &mut slots_for[start..start + orbit.cells.len()] {
                    slots[usize::from(tile)] |= 1 << slot;
                }
            }
            start += orbit.cells.len();
        }

        let mut sizes: Vec<Vec<usize>> = orbits
            .iter()
            .map(|orbit| orbit.classes.iter().map(|class| class.1).collect())
            .collect();
        let parities = invariants::parities(puzzle);
        let paired =
            parities.and_then(|_| pair_two_tiles(&mut sizes, usize::from(blank.is_some())));

        let place_of_cell = inverse(&cell_of_place);
        let renaming = |rule: &crate::puzzle::Rule| {
            let destinations = inverse(rule.permutation.sources());
            Portable.pick(&place_of_cell, &Portable.pick(&destinations, &cell_of_place))
        };
        let is_simple = orbits[0].classes.len() == puzzle.cells();
        let mut graph = Self {
            index: Index::new(&sizes),
            goal: array::from_fn(|slot| slot as u8),
            goal_rank: 0,
            cells: puzzle.cells(),
            renamings: puzzle.parts.rules.iter().map(renaming).collect(),
            exits: array::from_fn(|cell| exits(puzzle, blank.map_or(0, |_| cell as u8))),
            has_blank: blank.is_some(),
            cell_of_place,
            tile_of_slot,
            slots_for,
            slot_of_tile: is_simple
                .then(|| array::from_fn(|tile| slots_for[0][tile].trailing_zeros() as u8)),
            half: None,
        };
        graph.goal = graph.places(&goal).expect("the orbits were made from the goal");
        graph.goal_rank = graph.index.rank(Portable, &graph.goal);
        graph.half = paired.zip(parities).map(|(first_slot, odd)| {
            let odd = array::from_fn(|cell| odd[blank.map_or(0, |_| cell)] ^ is_odd(&graph.goal));
            Half { first_slot, odd }
        });
        graph
    }

    /// The vertex of a board that holds the puzzle's tiles, unless the index has none for it.
    pub fn places(&self, board: &Board) -> Result<Places, Unsolvable> {
        let mut places = self.goal;
        self.locate(board, &mut places).map(|()| places)
    }

    /// [`places`](Self::places), written over another vertex: a copy would stall on the fresh bytes.
    #[inline(always)]
    pub fn locate(&self, board: &Board, places: &mut Places) -> Result<(), Unsolvable> {
        if let Some(slot_of_tile) = &self.slot_of_tile {
            for (place, &tile) in (0..).zip(&board.0[..self.cells]) {
                places[usize::from(slot_of_tile[usize::from(tile) % MAX_CELLS]) % MAX_CELLS] =
                    place;
            }
        } else {
            let mut unfilled = u16::MAX;
            for (place, &cell) in self.cell_of_place[..self.cells].iter().enumerate() {
                let slots =
                    self.slots_for[place][usize::from(board.tile_on(cell)) % MAX_CELLS] & unfilled;
                let slot = places.get_mut(slots.trailing_zeros() as usize);
                *slot.ok_or(Unsolvable::Stranded)? = place as u8;
                unfilled ^= slots & slots.wrapping_neg();
            }
        }
        match &self.half {
            Some(half) if !half.holds(places) => Err(Unsolvable::Parity),
            _ => Ok(()),
        }
    }

    /// Whether `places` are those of the board's tiles, which proves that it holds the right ones.
    #[inline(always)]
    pub fn is_vertex_of(&self, simd: impl Simd, places: &Places, board: &Board) -> bool {
        simd.pick(&board.0, &simd.pick(&self.cell_of_place, places)) == self.tile_of_slot
    }

    pub fn board(&self, mut places: Places) -> Board {
        if let Some(half) = self.half.as_ref().filter(|half| !half.holds(&places)) {
            places.swap(half.first_slot, half.first_slot + 1);
        }
        let cell_of_slot = Portable.pick(&self.cell_of_place, &places);
        Board(Portable.pick(&self.tile_of_slot, &inverse(&cell_of_slot)))
    }

    pub fn is_halved(&self) -> bool {
        self.half.is_some()
    }

    /// How many of the last tiles can be put in any order without changing the legal moves.
    pub fn free_tail(&self) -> usize {
        self.index.distinct_tail().min(self.cells - usize::from(self.has_blank))
    }

    #[inline(always)]
    pub fn exits(&self, places: &Places) -> Exits {
        self.exits[usize::from(places[0]) % MAX_CELLS]
    }

    /// The most moves that any board has.
    pub fn degree(&self) -> usize {
        self.exits.iter().map(|exits| usize::from(exits.count)).max().unwrap_or(0)
    }

    /// The places after a move.
    #[inline(always)]
    pub fn after(&self, simd: impl Simd, places: &Places, step: usize) -> Places {
        simd.pick(&self.renamings[step], places)
    }

    /// The moves that lead to a board, by the place of its slot 0.
    pub fn entrances(&self) -> [Vec<Entrance>; MAX_CELLS] {
        let mut entrances: [Vec<Entrance>; MAX_CELLS] = Default::default();
        for (from, exits) in self.exits.iter().enumerate().take(self.cells) {
            for (renaming, code) in self.renamings[exits.moves()].iter().zip(0..=u8::MAX) {
                let entrance = Entrance { undo: inverse(renaming), code };
                entrances[usize::from(renaming[from])].push(entrance);
            }
        }
        entrances
    }
}

impl Half {
    #[inline(always)]
    fn holds(&self, places: &Places) -> bool {
        is_odd(places) == self.odd[usize::from(places[0]) % MAX_CELLS]
    }
}

struct Orbit {
    cells: Vec<usize>,
    /// Each tile and how often it occurs: the blank, then those that repeat, then the rest.
    classes: Vec<(u8, usize)>,
}

impl Orbit {
    fn new(cells: Vec<usize>, goal: &Board, blank: Option<u8>) -> Self {
        let count = |tile| (tile, cells.iter().filter(|&&cell| goal.0[cell] == tile).count());
        let mut classes: Vec<_> = (0..MAX_CELLS as u8).map(count).filter(|c| c.1 > 0).collect();
        classes.sort_by_key(|&(tile, size)| (Some(tile) != blank, size == 1));
        Self { cells, classes }
    }
}

/// Makes one class of the first two tiles that share an orbit, and gives its first slot.
///
/// `None` if some tiles are alike already: exchanging those changes the parity and nothing else.
fn pair_two_tiles(orbits: &mut [Vec<usize>], blanks: usize) -> Option<usize> {
    if orbits.iter().flatten().any(|&size| size > 1) {
        return None;
    }
    let at = orbits.iter().position(|sizes| sizes.len() >= blanks + 2)?;
    orbits[at].splice(blanks..blanks + 2, [2]);
    Some(orbits[..at].iter().map(Vec::len).sum::<usize>() + blanks)
}

fn exits(puzzle: &Puzzle, blank_cell: u8) -> Exits {
    let rules = &puzzle.parts.rules;
    let first = rules.partition_point(|rule| rule.blank_cell < blank_cell);
    let end = rules.partition_point(|rule| rule.blank_cell <= blank_cell);
    Exits { first: first as u8, count: (end - first) as u8 }
}

fn inverse(permutation: &Lane) -> Lane {
    let mut inverse = [0; MAX_CELLS];
    for (from, &to) in permutation.iter().enumerate() {
        inverse[usize::from(to) % MAX_CELLS] = from as u8;
    }
    inverse
}
