//! A sequence of moves from a board, which is changed only in ways that keep where it ends.

use std::time::Duration;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::choice::{Shortcut, most_valuable};
use super::merging::Merger;
use super::shortcuts::{Arrivals, Radii, Stretch};
use super::surroundings::Surroundings;
use crate::clock;
use crate::group::{Positions, Sticker};
use crate::memory::{self, Zeroed};
use crate::progress::Control;
use crate::puzzle::{Board, Move, Puzzle};

/// So many moves are tidied even with no time left, which takes some hundredths of a second.
const ALWAYS_TIDIED: usize = 1 << 17;
/// The boards in a table that stays in the cache, and the bytes of the largest table.
const FEW_BOARDS: usize = 1 << 17;
const MOST_BYTES: u64 = 256 << 20;
const SLOTS_A_BOARD: usize = 2;
/// A stretch has at least this many moves, so that few shortcuts lie across its ends.
const LEAST_STRETCH: usize = 256;
/// A round that saves this share of the moves is worth repeating before a dearer one is begun.
const GOOD_SHARE: f64 = 0.004;

pub(crate) struct Route<'a> {
    surroundings: Surroundings,
    merger: Merger<'a>,
    start: Positions,
    moves: Vec<Move>,
    /// A round's *reach* is the most moves of a shortcut that it looks for. This is the greatest at
    /// which a round has saved little. Tidying counts as a reach of 1.
    spent_reach: usize,
    /// The moves before any steps sideways that have saved nothing yet.
    unshuffled: Option<Vec<Move>>,
    /// For each radius so far, about the number of ways that are no longer.
    ways: Vec<usize>,
    /// The time that the last round took for each board that it looked at.
    pace: f64,
    random: Rng,
}

impl<'a> Route<'a> {
    /// The moves must be legal. They are tidied at once.
    pub fn new(puzzle: &'a Puzzle, board: &Board, moves: Vec<Move>, control: Control) -> Self {
        let surroundings = Surroundings::new(puzzle);
        let mut route = Self {
            start: surroundings.mover.contents_of(board),
            surroundings,
            merger: Merger::new(puzzle),
            moves,
            spent_reach: 1,
            unshuffled: None,
            ways: vec![1],
            pace: 0.0,
            random: Rng::with_seed(1),
        };
        route.tidy(control);
        route
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn len(&self) -> usize {
        self.moves.len()
    }

    /// The most moves of the shortcuts that it has searched for until few were left.
    pub fn spent_reach(&self) -> usize {
        self.spent_reach
    }

    /// Takes those of some shortcuts that save the most together. One that replaces the last move may
    /// end on any board that is as good.
    pub fn take(&mut self, shortcuts: Vec<Shortcut>, control: Control) {
        let saving = |own: &Shortcut| own.replaces.len().saturating_sub(own.moves.len()) as u64;
        let chosen = most_valuable(shortcuts, |own| (own.replaces.clone(), saving(own)));
        if !chosen.is_empty() {
            self.splice(chosen, control);
        }
    }

    /// Looks for ever longer shortcuts until it is stopped. It ends sooner only if no round could
    /// find more, or if there is no memory for one.
    pub fn take_shortcuts(&mut self, control: Control) {
        let mut reach = self.reach_after(self.spent_reach);
        while !control.is_stopped() && self.len() > 2 {
            while reach > 2 && !self.is_in_time(reach, control) {
                reach -= 1;
            }
            // Steps sideways may move the ends of a longer shortcut apart. So they wait until no round
            // can reach further, and are taken back if one can after all.
            let goes_sideways = reach <= self.spent_reach;
            match goes_sideways {
                true => drop(self.unshuffled.get_or_insert_with(|| self.moves.clone())),
                false => self.unshuffle(),
            }
            let (before, started) = (self.len(), clock::now());
            let (radii, boards) = (self.radii(reach), self.boards_of_a_round(reach));
            if self.round(radii, goes_sideways, control).is_none() || control.is_stopped() {
                return;
            }
            self.pace = (clock::now() - started).as_secs_f64() / boards;
            let saved = before - self.len();
            let is_at_its_limit =
                reach + 1 >= self.len() || radii.probed == self.surroundings.greatest_radius();
            if is_at_its_limit && saved == 0 {
                return;
            } else if !is_at_its_limit && (saved as f64) < GOOD_SHARE * before as f64 {
                self.spent_reach = self.spent_reach.max(reach);
                reach = self.reach_after(reach);
            }
        }
    }

    fn unshuffle(&mut self) {
        if let Some(moves) = self.unshuffled.take() {
            self.moves = moves;
        }
    }

    /// The reach of a round of at least twice the work, since one with little more would find little more.
    fn reach_after(&mut self, reach: usize) -> usize {
        let least = 2.0 * self.boards_of_a_round(reach);
        let most = self.len().min(self.surroundings.greatest_radius()).max(reach + 1);
        (reach + 1..most).find(|&next| self.boards_of_a_round(next) >= least).unwrap_or(most)
    }

    fn is_in_time(&mut self, reach: usize, control: Control) -> bool {
        let left = control.time_left().unwrap_or(Duration::MAX).as_secs_f64();
        self.pace * self.boards_of_a_round(reach) <= left
    }

    fn boards_of_a_round(&mut self, reach: usize) -> f64 {
        let Radii { stored, probed } = self.radii(reach);
        // To write out a board of the route and to hash it costs as much as this many neighbours.
        let set_up = (16 + self.surroundings.mover.cells() / 4) as f64;
        let ways = self.ways_within(stored) as f64 + self.ways_within(probed) as f64;
        (set_up + ways) * self.len() as f64
    }

    /// Half of a shortcut is stored, as far as memory allows, and as it can be walked backwards.
    fn radii(&mut self, reach: usize) -> Radii {
        let can_go_back = self.surroundings.mover.puzzle.move_set().has_all_inverses();
        let a_way = (self.len().min(LEAST_STRETCH) * SLOTS_A_BOARD * size_of::<u64>()) as u64;
        let fits = |&radius: &usize| {
            let bytes = a_way.saturating_mul(self.ways_within(radius) as u64);
            can_go_back && bytes <= memory::share_of_a_thread(bytes, MOST_BYTES)
        };
        let stored = (1..=reach / 2).take_while(fits).count();
        let most = self.surroundings.greatest_radius();
        Radii { stored: stored.min(most), probed: (reach - stored).min(most) }
    }

    /// It counts the ways while they are few, and goes on from their growth.
    fn ways_within(&mut self, radius: usize) -> usize {
        const FEW: usize = 64;
        while self.ways.len() <= radius {
            let count = match self.ways[..] {
                [.., before, last] if last > FEW => last.saturating_mul(last) / before,
                _ => {
                    let mut count = 0;
                    let radius = self.ways.len().min(self.surroundings.greatest_radius());
                    let visit = &mut |batch: &[_]| count += batch.len();
                    self.surroundings.each(&self.start, radius, Control::default(), visit);
                    count
                }
            };
            self.ways.push(count.max(self.ways[self.ways.len() - 1]));
        }
        self.ways[radius]
    }

    /// Searches the route a stretch at a time. `None` if there is no memory for that.
    fn round(&mut self, radii: Radii, goes_sideways: bool, control: Control) -> Option<()> {
        let ways = self.ways_within(radii.stored);
        let most =
            (FEW_BOARDS / ways).clamp(LEAST_STRETCH, Arrivals::MOST_MOVES / 8).min(self.len());
        let slots = ((most + 1) * ways * SLOTS_A_BOARD).max(1 << 10);
        let mut table = Zeroed::<u64>::new(slots as u64).ok()?;
        let (mut shortcuts, mut boards) = (Vec::new(), self.start.to_vec());
        // The stretches end on other boards in each round.
        let first_end = if most < self.len() { self.random.usize(1..=most) } else { most };
        let mut places = 0..first_end;
        while !places.is_empty() && !control.is_stopped() {
            let moves = &self.moves[places.clone()];
            self.go_along(&mut boards, moves);
            let stretch =
                Stretch { surroundings: &self.surroundings, moves, boards: &boards, goes_sideways };
            let found =
                stretch.shortcuts(radii, &Arrivals(table.atomic()), self.random.u64(..), control);
            shortcuts.extend(found.into_iter().map(|Shortcut { replaces, moves }| Shortcut {
                replaces: places.start + replaces.start..places.start + replaces.end,
                moves,
            }));
            places = places.end..self.len().min(places.end + most);
            if !places.is_empty() {
                table.fill(0);
            }
        }
        self.splice(shortcuts, control);
        Some(())
    }

    /// Replaces some boards with the last of them, and the board after each of these moves.
    fn go_along(&self, boards: &mut Vec<Sticker>, moves: &[Move]) {
        let mover = &self.surroundings.mover;
        let cells = mover.cells();
        boards.drain(..boards.len() - cells);
        boards.resize((moves.len() + 1) * cells, 0);
        for (at, &step) in moves.iter().enumerate() {
            let (before, after) = boards[at * cells..].split_at_mut(cells);
            mover.write_after(before, step, &mut after[..cells]);
        }
    }

    /// Takes shortcuts that are in order, and do not overlap.
    fn splice(&mut self, shortcuts: Vec<Shortcut>, control: Control) {
        let (mut moves, mut kept_from) = (Vec::with_capacity(self.len()), 0);
        for shortcut in shortcuts {
            moves.extend(&self.moves[kept_from..shortcut.replaces.start]);
            moves.extend(shortcut.moves);
            kept_from = shortcut.replaces.end;
        }
        moves.extend(&self.moves[kept_from..]);
        self.moves = moves;
        self.tidy(control);
        self.unshuffled.take_if(|before| before.len() > self.moves.len());
    }

    /// Merges moves and cuts loops, for as long as either makes work for the other.
    fn tidy(&mut self, control: Control) {
        loop {
            let before = self.len();
            let moves = std::mem::take(&mut self.moves);
            let mut rest = moves.iter();
            while let Some(&step) = in_time(&mut rest, before, control) {
                self.merger.push(&mut self.moves, step);
            }
            self.moves.extend(rest);
            self.cut_loops(control);
            if self.len() == before || control.is_stopped() {
                return;
            }
        }
    }

    /// Leaves out whatever lies between two visits to one board.
    fn cut_loops(&mut self, control: Control) {
        let mover = &self.surroundings.mover;
        let (mut board, mut next) = (self.start.clone(), self.start.clone());
        let mut hashes = vec![mover.hash(&board)];
        let mut rest = self.moves.iter();
        while let Some(&step) = in_time(&mut rest, self.len(), control) {
            hashes.push(mover.hash_after(&board, hashes[hashes.len() - 1], step));
            mover.write_after(&board, step, &mut next);
            std::mem::swap(&mut board, &mut next);
        }
        let last_visits = FxHashMap::from_iter(hashes.iter().zip(0..));
        let last_visit = |at: usize| hashes.get(at).map_or(at, |hash| last_visits[hash]);
        let places = std::iter::successors(Some(last_visit(0)), |at| Some(last_visit(at + 1)));
        self.moves = places.map_while(|at| self.moves.get(at).copied()).collect();
    }
}

/// The next of `count` moves, unless it is far down a long route and the time is up.
fn in_time<'m>(
    rest: &mut std::slice::Iter<'m, Move>,
    count: usize,
    control: Control,
) -> Option<&'m Move> {
    let done = count - rest.len();
    let is_late = done > 0 && done.is_multiple_of(ALWAYS_TIDIED) && control.is_stopped();
    if is_late { None } else { rest.next() }
}
