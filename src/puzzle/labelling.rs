//! Decides whether a board with repeated tiles or ignored twists can be solved.
//!
//! Such a board stands for many permutations, one for each way to tell its equal tiles apart. It is
//! solvable if one of them is in the group of the moves. The search for one backtracks down the
//! stabiliser chain, and prunes by refining colours along the orbits on pairs of stickers
//! (Jefferson, Pfeiffer and Waldecker, 2019).

use std::hash::BuildHasher;
use std::sync::OnceLock;

use num_integer::Integer;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::board::{Board, Pose};
use super::lifting::lifted;
use super::model::Puzzle;
use crate::error::Error;
use crate::group::{Chain, Permutation, Positions, Sticker};

/// What each sticker looks like.
type Colours = Vec<Pose>;

struct Backtrack<'a> {
    chain: &'a Chain,
    pair_orbits: &'a [OnceLock<Vec<u32>>],
    goal: Colours,
    /// The levels and colourings that have been tried in vain.
    dead_ends: FxHashSet<(usize, Colours)>,
    go_on: &'a mut dyn FnMut() -> Result<(), Error>,
    random: fastrand::Rng,
    /// The steps until it starts again.
    steps_left: u64,
}

/// Where an element of the group has each piece, if any element makes the goal look as `board`
/// does. Any blank must be at home. `go_on` is asked at every step, and may end the search.
pub(crate) fn positions_in_the_group(
    puzzle: &Puzzle,
    board: &Board,
    go_on: &mut dyn FnMut() -> Result<(), Error>,
) -> Result<Option<Positions>, Error> {
    let group = puzzle.group();
    let Ok(positions) = puzzle.positions(board) else { return Ok(None) };
    if !group.has_unseen_changes() {
        return Ok(Some(positions));
    }
    let [goal, colours] = collapsed_colours(puzzle, board, &positions);
    let mut search = Backtrack {
        chain: &group.moves,
        pair_orbits: &group.pair_orbits,
        goal,
        dead_ends: FxHashSet::default(),
        go_on,
        random: fastrand::Rng::with_seed(0),
        steps_left: 0,
    };
    // An early choice may be wrong in a way that shows only far below it. To start again with
    // other choices is then much quicker than to backtrack.
    let mut steps = 2 * group.moves.stabilisers.len() as u64;
    let collapsed = loop {
        search.steps_left = steps;
        match search.below(0, colours.clone())? {
            None if search.steps_left == 0 => steps += steps / 8 + 1,
            decided => break decided,
        }
    };
    Ok(collapsed
        .map(|element| lifted(puzzle, &group.giants, board, group.moves.positions_of(&element))))
}

/// The colours of the goal and of a board, as the collapsed group sees them. A giant shows its
/// parity only if its pieces all differ, and as much of its sum of twists as every piece shows.
fn collapsed_colours(puzzle: &Puzzle, board: &Board, positions: &[Sticker]) -> [Colours; 2] {
    let (giants, cells, tiles) = (&puzzle.group().giants, &puzzle.data().cells, puzzle.tile_set());
    let [mut goal, mut colours] =
        [&puzzle.goal(), board].map(|board| sticker_colours(puzzle, board));
    let collapsed = giants.collapsed(&puzzle.element(positions));
    for giant in &giants.orbits {
        let own_tiles = || giant.cells.iter().map(|piece| tiles.tile(tiles.goal.poses[piece]));
        let are_distinct = own_tiles().all(|tile| (tile.homes & giant.cells).len() == 1);
        let modulus = own_tiles().fold(0, |modulus, tile| modulus.gcd(&usize::from(tile.modulus)));
        let [_, second, third] = giant.markers();
        for sticker in
            cells.stickers().filter(|&sticker| giant.cells.contains(cells.cell_of(sticker)))
        {
            let colour = match cells.cell_of(sticker) {
                cell if cell == second => Pose::from(are_distinct),
                cell if cell == third => (cells.twist_of(sticker) % modulus) as Pose,
                _ => 0,
            };
            goal[usize::from(sticker)] = colour;
            colours[usize::from(collapsed.source(sticker))] = colour;
        }
    }
    [goal, colours]
}

/// For each sticker, the pose that its cell would show if twists were counted from there.
pub(crate) fn sticker_colours(puzzle: &Puzzle, board: &Board) -> Colours {
    let cells = &puzzle.data().cells;
    let colour = |sticker: Sticker| {
        let cell = cells.cell_of(sticker);
        let back = usize::from(cells.twists()[cell]) - cells.twist_of(sticker);
        puzzle.tile_set().turned(board.poses[cell], back)
    };
    cells.stickers().map(colour).collect()
}

impl Backtrack<'_> {
    /// An element of the subgroup at `level` under which `colours` are the goal's.
    fn below(&mut self, level: usize, colours: Colours) -> Result<Option<Permutation>, Error> {
        /// Bounds the memory of a search that runs for long.
        const MOST_DEAD_ENDS: usize = 1 << 18;
        let chain = self.chain;
        if colours == self.goal {
            return Ok(Some(Permutation::identity(colours.len())));
        }
        let Some(level) =
            (level..chain.stabilisers.len()).find(|&at| chain.stabilisers[at].radix() > 1)
        else {
            return Ok(None);
        };
        (self.go_on)()?;
        self.steps_left = self.steps_left.saturating_sub(1);
        if self.dead_ends.contains(&(level, colours.clone())) {
            return Ok(None);
        }
        let stabiliser = &chain.stabilisers[level];
        let orbits = self.pair_orbits[level]
            .get_or_init(|| pair_orbits(&stabiliser.generators, colours.len()));
        let [wanted, found] = [&self.goal, &colours].map(|colours| refined(colours, orbits));
        if sum(&wanted) == sum(&found) {
            let home = chain.base[stabiliser.piece];
            let mut elements = Vec::from_iter(stabiliser.transversal.iter().flatten());
            self.random.shuffle(&mut elements);
            for (element, _) in elements {
                // A stabiliser that fixes a cell leaves the twist to a later one.
                let image = element.source(home);
                let fits =
                    |sticker: Sticker| found[usize::from(sticker)] == wanted[usize::from(home)];
                if !chain.stickers_beside(image).any(fits) {
                    continue;
                }
                let rest = element.sources().iter().map(|&to| colours[usize::from(to)]).collect();
                if let Some(later) = self.below(level + 1, rest)? {
                    return Ok(Some(element.then(&later)));
                } else if self.steps_left == 0 {
                    return Ok(None);
                }
            }
        }
        if self.dead_ends.len() < MOST_DEAD_ENDS {
            self.dead_ends.insert((level, colours));
        }
        Ok(None)
    }
}

/// Numbers each pair of stickers by the first pair of its orbit.
fn pair_orbits(generators: &[Permutation], stickers: usize) -> Vec<u32> {
    const UNSEEN: u32 = u32::MAX;
    let mut orbits = vec![UNSEEN; stickers * stickers];
    for first in 0..orbits.len() {
        let mut waiting = vec![first];
        while let Some(pair) = waiting.pop() {
            if orbits[pair] == UNSEEN {
                orbits[pair] = first as u32;
                waiting.extend(generators.iter().map(|generator| {
                    let image = |sticker: usize| usize::from(generator.sources()[sticker]);
                    image(pair / stickers) * stickers + image(pair % stickers)
                }));
            }
        }
    }
    orbits
}

/// A hash of each sticker's colour and surroundings, which every element of the group preserves.
/// Two that collide only prune less.
fn refined(colours: &[Pose], pair_orbits: &[u32]) -> Vec<u64> {
    const ROUNDS: usize = 2;
    let round = |hashes: Vec<u64>, _| {
        let surroundings = |orbits: &[u32]| {
            let mixed =
                orbits.iter().zip(&hashes).map(|(&orbit, &hash)| mix(hash ^ mix(orbit.into())));
            mixed.fold(0, u64::wrapping_add)
        };
        pair_orbits.chunks(colours.len()).map(surroundings).collect()
    };
    (0..ROUNDS).fold(colours.iter().map(|&colour| mix(u64::from(colour) << 32)).collect(), round)
}

/// A hash of some hashes, in any order.
fn sum(hashes: &[u64]) -> u64 {
    hashes.iter().map(|&hash| mix(hash)).fold(0, u64::wrapping_add)
}

/// Hashes are added up, so this must be far from linear.
fn mix(value: u64) -> u64 {
    let hash = FxBuildHasher.hash_one(value.wrapping_add(1));
    FxBuildHasher.hash_one(hash ^ hash >> 29)
}
