//! Numbers the boards of a large puzzle whose goal tells only a few pieces from the rest.
//!
//! In each orbit the commonest untwisted tile is the *background*, and fills whatever cells the
//! others leave. A vertex lists the stickers of just those others, in two bytes each, so it fits the
//! same 64 bytes as any other vertex. Its rank takes no set of cells as a word, and is far slower.

use std::cmp::Reverse;

use super::Places;
use crate::compact::changing_orbits;
use crate::group::{CellSet, Permutation, Sticker};
use crate::puzzle::{Board, Move, Pose, Puzzle};

const MOST_SLOTS: usize = size_of::<Places>() / size_of::<Sticker>();

/// For each slot, the sticker that its piece is on. Any blank is in the first.
type Slots = [Sticker; MOST_SLOTS];

#[derive(Clone, Debug)]
pub(super) struct Sparse {
    puzzle: Puzzle,
    orbits: Vec<Section>,
    /// For each cell, its place in its orbit.
    places: Vec<usize>,
    /// `choose[k][n]` is the number of ways to choose `k` things from `n`, or `u64::MAX` if that is more.
    choose: Vec<Vec<u64>>,
    /// For each turn, where it takes each sticker.
    destinations: Vec<Permutation>,
    slots: usize,
    pub len: u64,
}

/// An orbit whose looks can change.
#[derive(Clone, Debug)]
struct Section {
    cells: Vec<usize>,
    background: Option<Pose>,
    /// Any blank; then the other tiles, in the order in which the goal first shows them there.
    classes: Vec<Class>,
}

/// The pieces of one tile, in consecutive slots.
#[derive(Clone, Debug)]
struct Class {
    first_pose: Pose,
    modulus: u64,
    slots: std::ops::Range<usize>,
    /// The cells of the orbit that no earlier class takes.
    free: usize,
}

impl Sparse {
    /// `None` if there are too many pieces to list, boards to number, or moves for an entry to name.
    pub fn of(puzzle: &Puzzle) -> Option<Self> {
        let mut slots = 0;
        let mut places = vec![0; puzzle.cells()];
        let mut orbits = Vec::new();
        for orbit in Some(puzzle)
            .filter(|_| puzzle.move_set().degree() <= u8::MAX.into())
            .map(changing_orbits)?
        {
            orbit.iter().enumerate().for_each(|(place, cell)| places[cell] = place);
            orbits.push(Section::new(puzzle, orbit, &mut slots));
        }
        let mut choose = vec![vec![1u64; puzzle.cells() + 1]];
        for _ in 0..Some(slots).filter(|&slots| slots <= MOST_SLOTS)? {
            let running_sum =
                |sum: &mut u64, &ways: &u64| Some(std::mem::replace(sum, sum.saturating_add(ways)));
            choose.push(choose[choose.len() - 1].iter().scan(0, running_sum).collect());
        }
        let mut len = 1u64;
        for class in orbits.iter().flat_map(|orbit| &orbit.classes) {
            let twists = class.modulus.checked_pow(class.slots.len() as u32)?;
            len = len.checked_mul(choose[class.slots.len()][class.free])?.checked_mul(twists)?;
        }
        let destinations = puzzle.rules().iter().map(|rule| rule.permutation.inverse()).collect();
        (len < u64::MAX).then(|| Self {
            puzzle: puzzle.clone(),
            orbits,
            places,
            choose,
            destinations,
            slots,
            len,
        })
    }

    pub fn rank(&self, vertex: &Places) -> u64 {
        let cells = &self.puzzle.data().cells;
        let mut stickers: Slots = bytemuck::cast(*vertex);
        let mut rank = 0;
        for orbit in &self.orbits {
            for class in &orbit.classes {
                stickers[class.slots.clone()].sort_unstable();
                let earlier = &stickers[orbit.classes[0].slots.start..class.slots.start];
                let own = &stickers[class.slots.clone()];
                let free_place = |sticker: Sticker| {
                    self.places[cells.cell_of(sticker)]
                        - earlier.iter().filter(|&&other| other < sticker).count()
                };
                let set: u64 = own
                    .iter()
                    .zip(&self.choose[1..])
                    .map(|(&sticker, choose)| choose[free_place(sticker)])
                    .sum();
                rank = rank * self.choose[own.len()][class.free] + set;
                rank = own.iter().fold(rank, |rank, &sticker| {
                    rank * class.modulus + cells.twist_of(sticker) as u64 % class.modulus
                });
            }
        }
        rank
    }

    pub fn unrank(&self, mut rank: u64) -> Places {
        let mut last_digit = |radix: u64| {
            let digit = rank % radix;
            rank /= radix;
            digit
        };
        // For each slot: its place among the cells that earlier classes leave, and its twist.
        let mut digits = [(0, 0); MOST_SLOTS];
        for class in self.orbits.iter().flat_map(|orbit| &orbit.classes).rev() {
            let own = &mut digits[class.slots.clone()];
            own.iter_mut().rev().for_each(|(_, twist)| *twist = last_digit(class.modulus) as usize);
            let mut set = last_digit(self.choose[own.len()][class.free]);
            for ((place, _), choose) in own.iter_mut().zip(&self.choose[1..]).rev() {
                *place = choose.partition_point(|&ways| ways <= set) - 1;
                set -= choose[*place];
            }
        }
        let mut stickers = Slots::default();
        for orbit in &self.orbits {
            let mut taken = CellSet::default();
            for class in &orbit.classes {
                let earlier = taken;
                for slot in class.slots.clone() {
                    let (free_place, twist) = digits[slot];
                    let place = earlier
                        .iter()
                        .fold(free_place, |place, other| place + usize::from(other <= place));
                    taken.insert(place);
                    stickers[slot] = self.puzzle.data().cells.sticker(orbit.cells[place], twist);
                }
            }
        }
        bytemuck::cast(stickers)
    }

    /// The vertex of a board, unless the board differs from the goal in what no move changes.
    pub fn vertex(&self, board: &Board) -> Option<Places> {
        let tiles = self.puzzle.tile_set();
        let mut stickers = Slots::default();
        for orbit in &self.orbits {
            for class in &orbit.classes {
                let mut own = orbit
                    .cells
                    .iter()
                    .filter(|&&cell| tiles.tile(board.poses[cell]).first_pose == class.first_pose);
                for sticker in &mut stickers[class.slots.clone()] {
                    let cell = *own.next()?;
                    *sticker =
                        self.puzzle.data().cells.sticker(cell, tiles.twist(board.poses[cell]));
                }
            }
        }
        Some(bytemuck::cast(stickers)).filter(|vertex| self.board(vertex) == *board)
    }

    pub fn board(&self, vertex: &Places) -> Board {
        let (cells, tiles) = (&self.puzzle.data().cells, self.puzzle.tile_set());
        let stickers: Slots = bytemuck::cast(*vertex);
        let mut board = self.puzzle.goal();
        for orbit in &self.orbits {
            orbit
                .background
                .inspect(|&pose| orbit.cells.iter().for_each(|&cell| board.poses[cell] = pose));
            for class in &orbit.classes {
                for &sticker in &stickers[class.slots.clone()] {
                    board.poses[cells.cell_of(sticker)] =
                        tiles.turned(class.first_pose, cells.twist_of(sticker));
                }
            }
        }
        board
    }

    /// The cell of the blank, or 0 if there is none.
    pub fn blank_cell(&self, vertex: &Places) -> usize {
        if self.puzzle.slides() { bytemuck::cast::<_, Slots>(*vertex)[0].into() } else { 0 }
    }

    pub fn after(&self, vertex: &Places, step: Move) -> Places {
        let before: Slots = bytemuck::cast(*vertex);
        let mut after = before;
        let own = &mut after[..self.slots];
        match self.destinations.get(step.index()) {
            Some(turn) => own.iter_mut().for_each(|sticker| *sticker = turn.source(*sticker)),
            None => self.puzzle.move_set().each_change(step, |change| {
                let slot = before[..own.len()]
                    .iter()
                    .position(|&cell| usize::from(cell) == change.source());
                slot.inspect(|&slot| own[slot] = change.cell() as Sticker);
            }),
        }
        bytemuck::cast(after)
    }

    /// The vertices that have an edge to this one, each with the place of that move among the legal ones.
    pub fn origins(&self, vertex: &Places) -> impl Iterator<Item = (Places, u8)> {
        let moves = self.puzzle.move_set();
        moves.legal(self.blank_cell(vertex)).map(Move::numbered).map(move |step| {
            let Some(back) = moves.slide(step).and_then(|_| moves.inverse(step)) else {
                let turn = moves.effect(step);
                let mut stickers: Slots = bytemuck::cast(*vertex);
                stickers[..self.slots]
                    .iter_mut()
                    .for_each(|sticker| *sticker = turn.source(*sticker));
                return (bytemuck::cast(stickers), step.index() as u8);
            };
            (
                self.after(vertex, step),
                (back.index() - moves.legal(moves.blank_cells(back)[0]).start) as u8,
            )
        })
    }
}

impl Section {
    /// Takes its slots from `slots` on, and moves that past them.
    fn new(puzzle: &Puzzle, orbit: CellSet, slots: &mut usize) -> Self {
        let tiles = puzzle.tile_set();
        let mut own = Vec::from_iter(tiles.all.iter().map(|tile| (tile, tile.homes & orbit)));
        own.retain(|(_, homes)| !homes.is_empty());
        own.sort_by_key(|(tile, homes)| (Some(tile.first_pose) != tiles.blank, homes.first()));
        let plain = own
            .iter()
            .filter(|(tile, _)| tile.modulus == 1 && Some(tile.first_pose) != tiles.blank);
        let background =
            plain.min_by_key(|(_, homes)| Reverse(homes.len())).map(|(tile, _)| tile.first_pose);
        let mut free = orbit.len();
        let mut classes = Vec::new();
        for (tile, homes) in own.into_iter().filter(|(tile, _)| Some(tile.first_pose) != background)
        {
            classes.push(Class {
                first_pose: tile.first_pose,
                modulus: tile.modulus.into(),
                slots: *slots..*slots + homes.len(),
                free,
            });
            *slots += homes.len();
            free -= homes.len();
        }
        Self { cells: orbit.iter().collect(), background, classes }
    }
}
