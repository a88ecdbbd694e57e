//! Lists the boards within a few moves of one board, by their hashes.

use crate::group::Sticker;
use crate::progress::Control;
use crate::puzzle::{Move, Puzzle};
use crate::wide::{Followers, Hash, Mover, Sequel};

/// Neighbours are handed on this many at a time, so that their look-ups can wait for memory together.
const BATCH: usize = 512;

/// A board, and a way to it from the centre.
#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    pub key: u64,
    /// Each move by its place among the legal ones, with the first move in the lowest bits.
    way: u64,
    pub depth: usize,
}

pub(super) struct Surroundings {
    pub mover: Mover,
    followers: Followers,
    /// The bits of a [`Neighbour::way`] that one move takes.
    move_bits: usize,
}

/// One depth-first search.
struct Walk<'a> {
    surroundings: &'a Surroundings,
    control: Control<'a>,
    batch: Vec<Neighbour>,
    visit: &'a mut dyn FnMut(&[Neighbour]),
    is_stopped: bool,
}

/// A board on the way down.
#[derive(Clone, Copy)]
struct Node<'a> {
    contents: &'a [Sticker],
    hash: Hash,
    blank_cell: usize,
    last: Option<Move>,
    place: Neighbour,
}

/// A product's upper bits depend on all the bits of its factors.
fn key_of(hash: Hash) -> u64 {
    (hash >> 64) as u64
}

impl Surroundings {
    pub fn new(puzzle: &Puzzle) -> Self {
        let move_bits = puzzle.move_set().degree().max(2).next_power_of_two().ilog2() as usize;
        Self { mover: Mover::new(puzzle), followers: Followers::new(puzzle), move_bits }
    }

    /// The most moves that a way can hold.
    pub fn greatest_radius(&self) -> usize {
        u64::BITS as usize / self.move_bits
    }

    /// Visits the centre, and every board within `radius` moves of it, some of them by several ways.
    pub fn each(
        &self,
        centre: &[Sticker],
        radius: usize,
        control: Control,
        visit: &mut dyn FnMut(&[Neighbour]),
    ) {
        let hash = self.mover.hash(centre);
        let place = Neighbour { key: key_of(hash), way: 0, depth: 0 };
        let blank_cell = self.mover.blank_cell(centre);
        let mut batch = Vec::with_capacity(2 * BATCH);
        batch.push(place);
        let mut walk = Walk { surroundings: self, control, batch, visit, is_stopped: false };
        if radius > 0 {
            let root = Node { contents: centre, hash, blank_cell, last: None, place };
            walk.below(root, &mut vec![0; (radius - 1) * centre.len()]);
        }
        (walk.visit)(&walk.batch);
    }

    /// The moves from the centre to one of its neighbours.
    pub fn way_to(&self, centre: &[Sticker], neighbour: Neighbour) -> impl Iterator<Item = Move> {
        let mut blank_cell = self.mover.blank_cell(centre);
        (0..neighbour.depth).map(move |depth| {
            let place = (neighbour.way >> (depth * self.move_bits)) % (1 << self.move_bits);
            let step = Move::numbered(self.mover.legal(blank_cell).start + place as usize);
            [_, blank_cell] = self.mover.puzzle.move_set().blank_cells(step);
            step
        })
    }
}

impl Walk<'_> {
    /// `stack` has room for a board of each level below, except the last, which needs only hashes.
    fn below(&mut self, node: Node, stack: &mut [Sticker]) {
        let Surroundings { mover, followers, move_bits } = self.surroundings;
        let sequel = followers.after(node.last);
        for (place, step) in (0u64..).zip(mover.legal(node.blank_cell).map(Move::numbered)) {
            if sequel(step) != Sequel::Useful || self.is_stopped {
                continue;
            }
            let hash = mover.hash_after(node.contents, node.hash, step);
            let Neighbour { way, depth, .. } = node.place;
            let way = way | place << (depth * move_bits);
            let place = Neighbour { key: key_of(hash), way, depth: depth + 1 };
            self.batch.push(place);
            if let Some((contents, stack)) = stack.split_at_mut_checked(mover.cells()) {
                mover.write_after(node.contents, step, contents);
                let [_, blank_cell] = mover.puzzle.move_set().blank_cells(step);
                self.below(Node { contents, hash, blank_cell, last: Some(step), place }, stack);
            }
        }
        if self.batch.len() >= BATCH {
            (self.visit)(&self.batch);
            self.batch.clear();
            self.is_stopped = self.control.is_stopped();
        }
    }
}
