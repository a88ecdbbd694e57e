//! All that a puzzle's moves can do, with no table and no index.
//!
//! Call that group G, and call S the changes that the goal cannot see: exchanging equal tiles, and
//! ignored twists. The solvable boards are those of the products GS. They all lie in the group that
//! G and S generate, and are all of it whenever S normalises G, as it does in most puzzles.

use std::sync::OnceLock;

use num_bigint::BigUint;

use super::board::Move;
use super::data::PuzzleData;
use super::move_set::MoveSet;
use super::structure::Structure;
use super::tiles::Tiles;
use super::unsolvable::Unsolvable;
use crate::group::{CellSet, Chain, Giants, Permutation, Positions, RandomElements};

#[derive(Debug)]
pub(crate) struct Group {
    /// They generate G. With a blank, G is the group of the sequences that bring the blank home again.
    pub generators: Vec<Permutation>,
    /// The orbits that the chains below see only collapsed. A small puzzle has none.
    pub giants: Giants,
    /// The chain of G.
    pub moves: Chain,
    /// The chain of G and S, unless S is trivial.
    widened: Option<Chain>,
    /// The cells of the orbits in which no twist counts. G leaves those twists out.
    pub flat: CellSet,
    /// For each cell that the blank can reach, one way to take it there from home.
    pub blank_paths: Vec<Option<Permutation>>,
    /// The number of solvable boards, if [`allows`](Self::allows) allows no others.
    pub boards: Option<BigUint>,
    /// For each level of `moves`, the orbit of each pair of stickers under its subgroup. The
    /// backtracking search that decides where `allows` cannot works them out as it needs them.
    pub pair_orbits: Vec<OnceLock<Vec<u32>>>,
}

impl Group {
    pub(crate) fn of(Structure { data, tiles, moves: move_set, invariants }: &Structure) -> Self {
        let cells = &data.cells;
        // The largest orbit comes last, where its orders make the blocks of a search.
        let mut orbits = invariants.orbits.clone();
        orbits.sort_by_key(|orbit| orbit.len());
        let is_flat = |orbit: &&CellSet| orbit.iter().all(|cell| data.goal[cell].modulus == 1);
        let flat = orbits.iter().filter(is_flat).flat_map(CellSet::iter).collect();
        let blank_paths = blank_paths(data, move_set);
        let generators = generators(data, move_set, &blank_paths, flat);

        let giants = if move_set.is_small() {
            Giants::none(cells)
        } else {
            Giants::of(cells, &generators, flat)
        };
        let collapsed = giants.all_collapsed(&generators);
        let idle = giants.idle_cells();
        let order = Vec::from_iter(orbits.iter().flat_map(|&orbit| (orbit - idle).iter()));
        let mut moves = Chain::trivial(cells, data.goal_positions(), &order);
        // A few random elements generate nearly all of a group, and far fewer Schreier generators
        // follow from those than from the moves. A small puzzle takes its moves as they come, since
        // the boards that a seed gives depend on the chain.
        if !move_set.is_small() {
            RandomElements::of(cells.sticker_count(), &collapsed)
                .take(2)
                .for_each(|element| moves.add(element));
        }
        collapsed.iter().for_each(|generator| moves.add(generator.clone()));

        let (unseen, unseen_factors) = unseen_changes(data, tiles, &orbits, flat);
        let collapsed_unseen = giants.all_collapsed(&unseen);
        let normalises = |change: &Permutation| {
            collapsed.iter().all(|generator| {
                moves.holds(moves.positions_of(&generator.conjugate(change))).is_ok()
            })
        };
        let is_exact = collapsed_unseen.iter().all(normalises);
        let widened = (!unseen.is_empty()).then(|| {
            let mut widened = moves.clone();
            collapsed_unseen.into_iter().for_each(|change| widened.add(change));
            widened
        });
        let order = giants.order()
            * widened.as_ref().unwrap_or(&moves).order()
            * blank_paths.iter().flatten().count();
        let boards = is_exact.then(|| order / unseen_factors.iter().product::<BigUint>());
        let pair_orbits = vec![Default::default(); moves.stabilisers.len()];
        Self { generators, giants, moves, widened, flat, blank_paths, boards, pair_orbits }
    }

    pub fn order(&self) -> BigUint {
        self.giants.order() * self.moves.order()
    }

    /// The positions that come from a uniformly random element of G.
    pub fn random(&self, random: &mut fastrand::Rng) -> Positions {
        let collapsed = self.moves.random(random);
        self.moves.moved(collapsed, &self.giants.random_element(random))
    }

    /// The number of solvable boards, if it is known and fits.
    pub fn few_boards(&self) -> Option<u64> {
        self.boards.as_ref()?.try_into().ok()
    }

    /// Whether the goal cannot see some changes.
    pub fn has_unseen_changes(&self) -> bool {
        self.widened.is_some()
    }

    /// Whether each board is one element of G, so that the chain can number them.
    pub fn is_regular(&self) -> bool {
        self.widened.is_none() && self.blank_paths.len() == 1
    }

    /// Whether a board may be solvable. If not, why.
    pub fn allows(&self, positions: Positions, blank_cell: usize) -> Result<(), Unsolvable> {
        let path = self.blank_paths[blank_cell].as_ref().ok_or(Unsolvable::OutOfReach)?;
        let chain = self.widened.as_ref().unwrap_or(&self.moves);
        let at_home = chain.moved(positions, path);
        chain.holds(self.giants.collapsed_positions(&chain.base, at_home)).map_err(|stabiliser| {
            if stabiliser.is_twist { Unsolvable::Twisted } else { Unsolvable::OutOfReach }
        })
    }
}

fn blank_paths(data: &PuzzleData, moves: &MoveSet) -> Vec<Option<Permutation>> {
    let stay = Some(Permutation::identity(data.cells.sticker_count()));
    let Some(home) = data.blank_cell else { return vec![stay] };
    let mut blank_paths = vec![None; data.cells.len()];
    blank_paths[home] = stay;
    let mut waiting = vec![home];
    while let Some(cell) = waiting.pop() {
        for step in moves.legal(cell).map(Move::numbered) {
            let [_, end] = moves.blank_cells(step);
            if blank_paths[end].is_none() {
                blank_paths[end] = blank_paths[cell]
                    .as_ref()
                    .map(|way: &Permutation| way.then(&moves.effect(step)));
                waiting.push(end);
            }
        }
    }
    blank_paths
}

/// The moves, as round trips of the blank if there is one, and without twists on `flat` cells.
fn generators(
    data: &PuzzleData,
    moves: &MoveSet,
    blank_paths: &[Option<Permutation>],
    flat: CellSet,
) -> Vec<Permutation> {
    let generator = |step: Move| {
        let effect = moves.effect(step);
        if data.blank_cell.is_some() {
            let [there, back] = moves.blank_cells(step).map(|cell| blank_paths[cell].as_ref());
            return Some(there?.then(&effect).then(&back?.inverse()));
        }
        Some(without_twists(data, &effect, flat))
    };
    // Pushes add nothing to the group, and a large board has hundreds of thousands.
    let is_needed =
        |&step: &Move| moves.is_small() || moves.slide(step).is_none_or(|slide| slide.tiles() == 1);
    moves
        .all()
        .filter(is_needed)
        .filter_map(generator)
        .filter(|element| !element.is_identity())
        .collect()
}

pub(super) fn without_twists(
    data: &PuzzleData,
    effect: &Permutation,
    flat: CellSet,
) -> Permutation {
    let (sources, mut turns): (Vec<usize>, Vec<u8>) = data.cells.sources_and_turns(effect).unzip();
    flat.iter().for_each(|cell| turns[cell] = 0);
    data.cells.permutation(&sources, &turns).expect("it moves the pieces as `effect` does")
}

/// Generators of S, and the factors of its order.
fn unseen_changes(
    data: &PuzzleData,
    tiles: &Tiles,
    orbits: &[CellSet],
    flat: CellSet,
) -> (Vec<Permutation>, Vec<usize>) {
    let cells = &data.cells;
    let mut changes = Vec::new();
    let mut factors = Vec::new();
    let mut add = |moved: &[(usize, usize, u8)], factor: usize| {
        let mut sources = Vec::from_iter(0..cells.len());
        let mut turns = vec![0; cells.len()];
        for &(cell, source, turn) in moved {
            sources[cell] = source;
            turns[cell] = turn;
        }
        changes.extend(cells.permutation(&sources, &turns));
        factors.push(factor);
    };
    for alike in
        orbits.iter().flat_map(|&orbit| tiles.all.iter().map(move |tile| tile.homes & orbit))
    {
        for (count, (a, b)) in (2..).zip(alike.iter().zip(alike.iter().skip(1))) {
            let ways = usize::from(cells.twists()[a]);
            let [twist_a, twist_b] = [a, b].map(|cell| usize::from(data.goal[cell].twist));
            let turn = |to: usize, from: usize| ((to + ways - from) % ways) as u8;
            add(&[(a, b, turn(twist_a, twist_b)), (b, a, turn(twist_b, twist_a))], count);
        }
    }
    for (cell, (piece, &ways)) in data.goal.iter().zip(cells.twists()).enumerate() {
        if piece.modulus < ways && !flat.contains(cell) {
            add(&[(cell, cell, piece.modulus)], usize::from(ways / piece.modulus));
        }
    }
    (changes, factors)
}
