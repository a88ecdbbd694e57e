//! Finds the *scheme* of a solid that is given by its stickers: which colour belongs on which side.
//!
//! Fixed centres say so outright. The other sides are tried one after another, and a scheme is
//! dropped once too many of its corners are not among those that the stickers show.

use rustc_hash::FxHashSet;

use crate::group::Sticker;
use crate::puzzle::{Net, Puzzle};

/// A slip of the hand spoils no more corners than this.
const MOST_MISSES: usize = 3;
/// With more schemes than six sides can have, the corners say too little.
const MOST_SCHEMES: usize = 720;

/// For each side, the number of its colour.
pub(super) type Scheme = Vec<usize>;

struct Search {
    /// For each side, the colour that a fixed facelet gives it.
    given: Vec<Option<usize>>,
    /// The sides of each corner of the solved puzzle, in their order round it.
    corners: Vec<Vec<usize>>,
    /// The colours round each corner that the stickers show, from each of its stickers on.
    seen: FxHashSet<Vec<usize>>,
}

/// The schemes under which the fewest corners are missing, given each facelet's colour. There are none
/// if fixed facelets clash, or if the stickers leave too many open.
pub(super) fn schemes(puzzle: &Puzzle, net: &Net, colours: &[usize]) -> Vec<Scheme> {
    let mut search = Search {
        given: vec![None; net.sides.len()],
        corners: Vec::new(),
        seen: Default::default(),
    };
    for at in fixed_facelets(puzzle, net) {
        search.given[net.facelets[at].side] = Some(colours[at]);
    }
    let pieces = facelets_of_cells(puzzle, net);
    let most = pieces.iter().map(Vec::len).max().unwrap_or(0);
    for corner in pieces.iter().filter(|piece| piece.len() == most) {
        search.corners.push(corner.iter().map(|&at| net.facelets[at].side).collect());
        let round =
            |first| corner.iter().cycle().skip(first).take(most).map(|&at| colours[at]).collect();
        search.seen.extend((0..most).map(round));
    }
    let mut found = Vec::new();
    for misses in 0..=MOST_MISSES {
        search.extend(&mut Vec::new(), misses, MOST_SCHEMES + 1, &mut found);
        if !found.is_empty() {
            return if found.len() > MOST_SCHEMES { Vec::new() } else { found };
        }
    }
    // Any scheme will do to show what is wrong.
    search.extend(&mut Vec::new(), usize::MAX, 1, &mut found);
    found
}

impl Search {
    /// Adds the schemes that begin with this one and miss no more than `misses` further corners.
    fn extend(&self, scheme: &mut Scheme, misses: usize, enough: usize, found: &mut Vec<Scheme>) {
        let side = scheme.len();
        let Some(&own) = self.given.get(side) else { return found.push(scheme.clone()) };
        for colour in 0..self.given.len() {
            let fits = own.map_or(!self.given.contains(&Some(colour)), |own| own == colour);
            if !fits || scheme.contains(&colour) || found.len() >= enough {
                continue;
            }
            scheme.push(colour);
            let completed = self.corners.iter().filter(|sides| sides.iter().max() == Some(&side));
            let coloured =
                completed.map(|sides| Vec::from_iter(sides.iter().map(|&at| scheme[at])));
            let missing = coloured.filter(|corner| !self.seen.contains(corner)).count();
            if let Some(left) = misses.checked_sub(missing) {
                self.extend(scheme, left, enough, found);
            }
            scheme.pop();
        }
    }
}

/// For each cell, its facelets in the order of its stickers.
pub(super) fn facelets_of_cells(puzzle: &Puzzle, net: &Net) -> Vec<Vec<usize>> {
    let mut by_sticker = Vec::from_iter(
        (0..net.facelets.len()).filter_map(|at| Some((net.facelets[at].sticker?, at))),
    );
    by_sticker.sort_unstable();
    let mut facelets = vec![Vec::new(); puzzle.cells()];
    for (sticker, at) in by_sticker {
        facelets[puzzle.data().cells.cell_of(sticker)].push(at);
    }
    facelets
}

/// The facelets that show how the puzzle is held, as the centres of a 3x3x3 do.
pub(super) fn fixed_facelets(puzzle: &Puzzle, net: &Net) -> Vec<usize> {
    let extras = puzzle.extras();
    let turns = || puzzle.rules().iter().chain(&extras.other_moves);
    let is_fixed = |sticker: Sticker| {
        extras.anchors.contains(&sticker)
            || turns().all(|rule| rule.permutation.source(sticker) == sticker)
    };
    (0..net.facelets.len()).filter(|&at| net.facelets[at].sticker.is_none_or(is_fixed)).collect()
}
