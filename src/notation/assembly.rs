//! Puts a solid together from the colours of its facelets: finds which piece is on each cell.

use rustc_hash::FxHashMap;

use super::schemes::facelets_of_cells;
use crate::group::{Sticker, sticker_orbits};
use crate::puzzle::{Board, Net, Puzzle};
use crate::text::printable;

/// A piece that the puzzle does not have, or not so often.
#[derive(Clone, PartialEq)]
pub(super) struct FalsePiece {
    pub message: String,
    pub facelets: Vec<usize>,
}

/// The colours round a cell. A sticker that is not on the net has none.
type Look = Vec<Option<usize>>;

/// What stays the same for every way to read one text.
pub(super) struct Assembler<'a> {
    puzzle: &'a Puzzle,
    net: &'a Net,
    /// Each colour as it was written.
    names: &'a [String],
    /// For each sticker, the first of those that the moves can take it to.
    orbits: Vec<Sticker>,
    facelets: Vec<Vec<usize>>,
}

/// A piece that has a cell's colours, by its home, and the twist with which it would lie there.
#[derive(Clone, Copy)]
struct Fit {
    home: usize,
    twist: usize,
    likelihood: Likelihood,
}

#[derive(Clone, Copy, PartialEq)]
enum Likelihood {
    /// The moves can put it there.
    Reachable,
    /// They can bring it to the cell, but not that way round: it is a wing's twin.
    Flipped,
    /// It is of the same row, but they cannot bring it there.
    Stranded,
}

impl<'a> Assembler<'a> {
    pub fn new(puzzle: &'a Puzzle, net: &'a Net, names: &'a [String]) -> Self {
        let moves = puzzle.rules().iter().map(|rule| &rule.permutation);
        let orbits = sticker_orbits(puzzle.data().cells.sticker_count(), moves);
        Self { puzzle, net, names, orbits, facelets: facelets_of_cells(puzzle, net) }
    }

    /// The board whose facelets have these colours, if each side should have that of the scheme.
    pub fn board(&self, colours: &[usize], scheme: &[usize]) -> Result<Board, Vec<FalsePiece>> {
        let (puzzle, tiles) = (self.puzzle, self.puzzle.tile_set());
        let shown = self.by_sticker(|at| colours[at]);
        let solved = self.by_sticker(|at| scheme[self.net.facelets[at].side]);
        let mut homes = FxHashMap::<Look, Vec<usize>>::default();
        (0..puzzle.cells())
            .for_each(|home| homes.entry(self.look(&solved, home, 0)).or_default().push(home));
        let fits = Vec::from_iter((0..puzzle.cells()).map(|cell| self.fits(cell, &shown, &homes)));

        let mut poses = tiles.no_poses();
        let mut unfilled = Vec::from_iter(0..puzzle.cells());
        // For each piece, the cell on which it has been found.
        let mut found_on = vec![None; puzzle.cells()];
        for wanted in [Likelihood::Reachable, Likelihood::Flipped, Likelihood::Stranded] {
            unfilled.retain(|&cell| {
                let is_free = |fit: &&Fit| fit.likelihood == wanted && found_on[fit.home].is_none();
                let Some(fit) = fits[cell].iter().find(is_free) else { return true };
                poses[cell] = tiles.turned(tiles.goal.poses[fit.home], fit.twist);
                found_on[fit.home] = Some(cell);
                false
            });
        }
        let fault = |cell: usize| {
            let mut others = Vec::from_iter(fits[cell].iter().filter_map(|fit| found_on[fit.home]));
            others.dedup();
            self.false_piece(cell, &self.look(&shown, cell, 0), &others)
        };
        tiles.board(poses).ok_or_else(|| unfilled.into_iter().map(fault).collect())
    }

    fn by_sticker(&self, colour_of_facelet: impl Fn(usize) -> usize) -> Vec<Option<usize>> {
        let mut colours = vec![None; self.orbits.len()];
        for (at, facelet) in self.net.facelets.iter().enumerate() {
            facelet.sticker.inspect(|&own| colours[usize::from(own)] = Some(colour_of_facelet(at)));
        }
        colours
    }

    fn look(&self, colours: &[Option<usize>], cell: usize, from: usize) -> Look {
        let cells = &self.puzzle.data().cells;
        let stickers =
            (0..cells.twists()[cell].into()).map(|twist| cells.sticker(cell, from + twist));
        stickers.map(|sticker| colours[usize::from(sticker)]).collect()
    }

    fn fits(
        &self,
        cell: usize,
        shown: &[Option<usize>],
        homes: &FxHashMap<Look, Vec<usize>>,
    ) -> Vec<Fit> {
        let data = self.puzzle.data();
        let (orbit, row) = (self.puzzle.invariants().orbit_of(cell), data.row_of(cell));
        let orbit_of = |cell, twist| self.orbits[usize::from(data.cells.sticker(cell, twist))];
        let mut fits = Vec::new();
        for twist in 0..data.cells.twists()[cell].into() {
            for &home in homes.get(&self.look(shown, cell, twist)).into_iter().flatten() {
                let likelihood = match orbit.contains(home) {
                    true if orbit_of(home, 0) == orbit_of(cell, twist) => Likelihood::Reachable,
                    true => Likelihood::Flipped,
                    false if row.contains(&home) => Likelihood::Stranded,
                    false => continue,
                };
                fits.push(Fit { home, twist, likelihood });
            }
        }
        fits
    }

    /// `others` are the cells that hold all the pieces with this look.
    fn false_piece(&self, cell: usize, look: &Look, others: &[usize]) -> FalsePiece {
        let names = look.iter().flatten().map(|&colour| printable(&self.names[colour]));
        let names = Vec::from_iter(names).join("-");
        let (kind, place) = (piece_kind(look.len()), self.place(cell));
        let message = match others.len() {
            0 => format!(
                "no {kind} has the colours {names}, in that order, as the one at {place} does; check its stickers"
            ),
            1 => format!(
                "the {kind} {names} is there twice, the second time at {place}; check the stickers of both"
            ),
            most => format!(
                "the {kind} {names} is there more than {most} times among those of its kind, the last time at {place}; check the stickers of them all"
            ),
        };
        let cells = [cell].into_iter().chain(others.iter().copied());
        FalsePiece {
            message,
            facelets: cells.flat_map(|cell| self.facelets[cell].clone()).collect(),
        }
    }

    /// A cell's label and its sides: `UFR (top, right, front)`. Where labels repeat, its first facelet.
    fn place(&self, cell: usize) -> String {
        let (net, tiles) = (self.net, self.puzzle.tile_set());
        let pose = tiles.goal.poses[cell];
        let mut facelets = self.facelets[cell].clone();
        facelets.sort_unstable();
        if let Some(&first) = facelets.first().filter(|_| tiles.tile(pose).homes.len() > 1) {
            let side = net.facelets[first].side;
            let number = net.facelets[..=first].iter().filter(|own| own.side == side).count();
            return format!("sticker {number} of side {}", net.sides[side].name);
        }
        let places = facelets.iter().map(|&at| net.sides[net.facelets[at].side].place);
        match places.collect::<Option<Vec<_>>>() {
            Some(places) => format!("{} ({})", tiles.label(pose), places.join(", ")),
            None => tiles.label(pose).to_owned(),
        }
    }
}

/// What a cuber calls a piece that can lie in this many ways.
pub(super) fn piece_kind(ways: usize) -> &'static str {
    match ways {
        2 => "edge",
        3 | 4 => "corner",
        _ => "piece",
    }
}
