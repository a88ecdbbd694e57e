//! A puzzle's symmetries: renamings of the stickers that take moves to moves, and the goal to
//! itself but for the names of its tiles. A board and its image are equally far from the goal.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::data::PuzzleData;
use super::model::Puzzle;
use crate::group::{Cells, Orbit, Permutation, Sticker};

const MOST_SYMMETRIES: usize = 256;
/// Bounds the search by its steps and not by time, so that it finds the same on any machine.
const MOST_STEPS: usize = 3_000_000;
const UNKNOWN: Sticker = Sticker::MAX;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry {
    /// A function: `source` takes each sticker to its image.
    pub stickers: Permutation,
}

impl Symmetry {
    /// `None` unless this renaming is a symmetry of the puzzle.
    pub fn new(puzzle: &Puzzle, images: &[Sticker]) -> Option<Self> {
        let cells = &puzzle.data().cells;
        let tiles = puzzle.tile_set();
        let stickers = Permutation::from_sources(images.iter().copied())
            .filter(|_| images.len() == cells.sticker_count())?;
        let back = stickers.inverse();
        let moves = puzzle.move_set();
        let keeps_moves = moves.all().all(|step| {
            let blank_cell =
                moves.slide(step).map_or(0, |slide| cells.source(&stickers, slide.from()));
            moves.with_effect(blank_cell, &stickers.then(&moves.effect(step)).then(&back)).is_some()
        });
        let keeps_blank =
            puzzle.data().blank_cell.is_none_or(|home| cells.source(&stickers, home) == home);

        // Stickers of one cell must stay together, as must those that the goal makes look alike.
        let look = |sticker: Sticker| {
            let (cell, twist) = (cells.cell_of(sticker), cells.twist_of(sticker));
            let face = tiles.goal.faces[cell];
            let first_alike = (tiles.tile(face).homes & puzzle.invariants().orbit_of(cell)).first();
            (cell, first_alike, tiles.turned(face, usize::from(cells.twists()[cell]) - twist))
        };
        let looks: Vec<_> = (0..images.len() as Sticker)
            .map(|sticker| [look(sticker), look(stickers.source(sticker))])
            .collect();
        let keeps_goal = || {
            looks.iter().all(|[a, image_a]| {
                looks.iter().all(|[b, image_b]| {
                    (a.0 == b.0) == (image_a.0 == image_b.0)
                        && (a.1 == b.1) == (image_a.1 == image_b.1)
                        && ((a.1, a.2) == (b.1, b.2))
                            == ((image_a.1, image_a.2) == (image_b.1, image_b.2))
                })
            })
        };
        (keeps_moves && keeps_blank && keeps_goal()).then_some(Self { stickers })
    }

    pub fn identity(puzzle: &Puzzle) -> Self {
        Self { stickers: Permutation::identity(puzzle.data().cells.sticker_count()) }
    }

    /// The cell to which it takes this one.
    pub fn cell(&self, cells: &Cells, cell: usize) -> usize {
        cells.source(&self.stickers, cell)
    }

    /// How to find one piece of a board's conjugate without making the conjugate.
    ///
    /// A board is a function g from the goal's stickers, and its conjugate by a symmetry s is s⁻¹gs.
    /// So the conjugate's `piece` lies at s⁻¹ of wherever the board has the piece s(`piece`). This
    /// gives that other piece; and for each sticker that the other may be on, where `piece` then is.
    pub fn conjugate_piece(&self, data: &PuzzleData, piece: usize) -> (usize, Vec<Sticker>) {
        let cells = &data.cells;
        let back = self.stickers.inverse();
        let image = self.stickers.source(cells.sticker(piece, data.goal[piece].twist.into()));
        let other = cells.cell_of(image);
        let turn =
            cells.twist_of(image) + usize::from(cells.twists()[other] - data.goal[other].twist);
        let conjugate = |sticker: Sticker| back.source(cells.turned(sticker, turn));
        (other, cells.stickers().map(conjugate).collect())
    }

    /// The first of each set that takes the moves to the same moves. Those also do the same to
    /// every solvable board.
    pub fn distinct<'a>(
        puzzle: &Puzzle,
        symmetries: impl Iterator<Item = &'a Permutation>,
    ) -> Vec<Permutation> {
        let mut distinct = indexmap::IndexMap::new();
        for symmetry in symmetries {
            let images =
                puzzle.moves().map(|step| puzzle.move_set().effect(step).conjugate(symmetry));
            distinct.entry(Vec::from_iter(images)).or_insert_with(|| symmetry.clone());
        }
        distinct.into_values().collect()
    }

    /// A group of symmetries, with the identity first. It is all of them unless they are very many.
    pub fn all(puzzle: &Puzzle) -> Vec<Self> {
        let mut finder = Finder::new(puzzle);
        let stickers = puzzle.data().cells.sticker_count();
        let mut start = Partial { images: vec![UNKNOWN; stickers], pairs: Vec::new() };
        if let Some(home) = puzzle.data().blank_cell {
            start.images[home] = home as Sticker;
        }
        finder.extend(&start);
        closure(finder.found)
    }
}

/// The group that these generate, without those that would make it too large.
fn closure(generators: Vec<Symmetry>) -> Vec<Symmetry> {
    let mut group: IndexSet<Permutation> =
        generators.iter().take(1).map(|identity| identity.stickers.clone()).collect();
    let mut taken = Vec::new();
    for generator in &generators {
        if group.contains(&generator.stickers) {
            continue;
        }
        taken.push(&generator.stickers);
        let products = |element: &Permutation| {
            Vec::from_iter(taken.iter().map(|generator| element.then(generator)))
        };
        let larger = Orbit::of(group.iter().cloned(), MOST_SYMMETRIES + 1, products);
        if larger.len() > MOST_SYMMETRIES {
            taken.pop();
        } else {
            group.extend(larger.points().cloned());
        }
    }
    // Those that were found come first, in their order, since that decides among equal views.
    let found =
        generators.iter().map(|found| &found.stickers).filter(|found| group.contains(*found));
    let in_order: IndexSet<&Permutation> = found.chain(&group).collect();
    in_order.into_iter().map(|stickers| Symmetry { stickers: stickers.clone() }).collect()
}

/// A renaming so far, and the moves that it has been made to take to others.
#[derive(Clone)]
struct Partial {
    images: Vec<Sticker>,
    pairs: Vec<(usize, usize)>,
}

/// A backtracking search for the renamings that take moves to moves.
struct Finder<'a> {
    puzzle: &'a Puzzle,
    /// The distinct effects of the moves, each with its cycles' lengths in order.
    moves: Vec<(Permutation, Vec<usize>)>,
    /// Renamings that pair the moves alike give the same bounds, so one of each is enough.
    pairings: FxHashSet<Vec<(usize, usize)>>,
    found: Vec<Symmetry>,
    steps: usize,
    /// Room to work in.
    waiting: Vec<Sticker>,
}

impl<'a> Finder<'a> {
    fn new(puzzle: &'a Puzzle) -> Self {
        let effects = puzzle.moves().map(|step| puzzle.move_set().effect(step).into_owned());
        let with_lengths = |effect: Permutation| {
            let mut lengths: Vec<usize> = effect.cycles().iter().map(Vec::len).collect();
            lengths.sort_unstable();
            (effect, lengths)
        };
        let distinct =
            IndexSet::<Permutation>::from_iter(effects.filter(|effect| !effect.is_identity()));
        let moves = distinct.into_iter().map(with_lengths).collect();
        Self {
            puzzle,
            moves,
            pairings: FxHashSet::default(),
            found: vec![Symmetry::identity(puzzle)],
            steps: 0,
            waiting: Vec::new(),
        }
    }

    /// Pairs a move that touches a known sticker, or failing that guesses a sticker's image.
    /// Says whether the moves were all paired and a symmetry is known that pairs them so.
    fn extend(&mut self, partial: &Partial) -> bool {
        if self.steps > MOST_STEPS || self.found.len() >= MOST_SYMMETRIES {
            return true;
        }
        let Partial { images, pairs } = partial;
        let is_complete = pairs.len() == self.moves.len();
        let pairing = || {
            let mut pairing = pairs.clone();
            pairing.sort_unstable();
            pairing
        };
        if is_complete && self.pairings.contains(&pairing()) {
            return true;
        }
        let stickers = 0..images.len() as Sticker;
        let is_known = |sticker: Sticker| images[usize::from(sticker)] != UNKNOWN;
        let mut unpaired =
            (0..self.moves.len()).filter(|&at| pairs.iter().all(|pair| pair.0 != at));
        let moved_by = |at: usize| {
            let effect = &self.moves[at].0;
            stickers.clone().filter(move |&sticker| effect.source(sticker) != sticker)
        };
        let to_guess = unpaired.clone().next().and_then(|at| moved_by(at).next());

        if let Some(from) = unpaired.find(|&at| moved_by(at).any(is_known)) {
            let mut next = partial.clone();
            for to in 0..self.moves.len() {
                if self.moves[to].1 == self.moves[from].1 && pairs.iter().all(|pair| pair.1 != to) {
                    next.images.clone_from(images);
                    next.pairs.clone_from(pairs);
                    next.pairs.push((from, to));
                    if self.propagate(&mut next) {
                        self.extend(&next);
                    }
                }
            }
            false
        } else if let Some(sticker) =
            to_guess.or_else(|| stickers.clone().find(|&sticker| !is_known(sticker)))
        {
            // Its own number first, which keeps the stickers of a cell that never moves together.
            let candidates = (sticker..images.len() as Sticker).chain(0..sticker);
            candidates.filter(|image| !images.contains(image)).any(|image| {
                let mut next = partial.clone();
                next.images[usize::from(sticker)] = image;
                self.propagate(&mut next) && self.extend(&next) && is_complete
            })
        } else {
            self.steps += 8 * images.len();
            let Some(symmetry) = Symmetry::new(self.puzzle, images) else { return false };
            self.pairings.insert(pairing());
            self.found.push(symmetry);
            true
        }
    }

    /// Fills in every image that the pairs force. `false` if they contradict each other.
    fn propagate(&mut self, Partial { images, pairs }: &mut Partial) -> bool {
        let waiting = &mut self.waiting;
        waiting.clear();
        waiting.extend((0..images.len() as Sticker).filter(|&s| images[usize::from(s)] != UNKNOWN));
        self.steps += 1;
        while let Some(sticker) = waiting.pop() {
            self.steps += 1;
            for &(from, to) in pairs.iter().rev() {
                let next = self.moves[from].0.source(sticker);
                let image = self.moves[to].0.source(images[usize::from(sticker)]);
                match images[usize::from(next)] {
                    known if known == image => {}
                    UNKNOWN if !images.contains(&image) => {
                        images[usize::from(next)] = image;
                        waiting.push(next);
                    }
                    _ => return false,
                }
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_symmetries_are_a_group_of_the_known_order() {
        // The cube's is the full octahedral group, times a twist of all corners at once. Loopover's is a torus's shifts and a square's eight.
        for (name, order) in [
            ("cube-3x3x3", 48 * 3),
            ("shift-4x4", 128),
            ("slide-4x4", 2),
            ("pancake-7", 1),
            ("shift-8x8", 256),
        ] {
            let all = Symmetry::all(&Puzzle::named(name).unwrap());
            let group: FxHashSet<_> = all.iter().map(|symmetry| &symmetry.stickers).collect();
            assert!(
                group.iter().all(|a| group.iter().all(|b| group.contains(&a.then(b)))),
                "{name}"
            );
            assert!(
                group.len() == order || order == MOST_SYMMETRIES && group.len() >= 64,
                "{name}: {}",
                group.len()
            );
        }
    }
}
