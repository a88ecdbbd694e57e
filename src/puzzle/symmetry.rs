//! A puzzle's symmetries: renamings of the stickers that take moves to moves, and the goal to
//! itself but for the names of its tiles. A board and its image are equally far from the goal.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::board::Move;
use super::data::PuzzleData;
use super::structure::Structure;
use crate::group::{Cells, Orbit, Permutation, Sticker};

const MOST_SYMMETRIES: usize = 256;
/// Bounds the search by its steps and not by time, so that it finds the same on any machine.
const MOST_STEPS: usize = 3_000_000;
/// A step is about as much work as to rename this many stickers.
const STICKERS_A_STEP: usize = 32;
const UNKNOWN: Sticker = Sticker::MAX;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry {
    /// A function: `source` takes each sticker to its image.
    pub stickers: Permutation,
    /// For each move on the conjugate of a board, the move that does the same on the board itself.
    pub moves: Vec<Move>,
}

impl Symmetry {
    /// `None` unless this renaming is a symmetry of the puzzle.
    pub fn new(puzzle: &Structure, images: &[Sticker]) -> Option<Self> {
        let Structure { data, moves, .. } = puzzle;
        let cells = &data.cells;
        let stickers = Permutation::from_sources(images.iter().copied())
            .filter(|_| images.len() == cells.sticker_count())?;
        let keeps_blank = data.blank_cell.is_none_or(|home| cells.source(&stickers, home) == home);
        let back = (keeps_blank && keeps_goal(puzzle, &stickers)).then(|| stickers.inverse())?;
        let conjugate = |step: Move| {
            let blank_cell =
                moves.slide(step).map_or(0, |slide| cells.source(&stickers, slide.from()));
            moves.with_effect(blank_cell, &stickers.then(&moves.effect(step)).then(&back))
        };
        Some(Self { moves: moves.all().map(conjugate).collect::<Option<_>>()?, stickers })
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
    pub fn distinct<'a>(symmetries: impl IntoIterator<Item = &'a Self>) -> Vec<&'a Self> {
        let mut known = FxHashSet::default();
        symmetries.into_iter().filter(|symmetry| known.insert(&symmetry.moves)).collect()
    }

    /// A group of symmetries, with the identity first. It is all of them unless they are very many.
    pub(super) fn all(puzzle: &Structure) -> Vec<Self> {
        let stickers = puzzle.data.cells.sticker_count();
        let most = MOST_SYMMETRIES
            .min(MOST_STEPS * STICKERS_A_STEP / (stickers * puzzle.moves.len()).max(1))
            .max(1);
        closure(&Finder::generators(puzzle), most)
            .iter()
            .filter_map(|symmetry| Self::new(puzzle, symmetry.sources()))
            .collect()
    }

    /// One symmetry for each way to take moves to moves, with the identity first. Those ways are a
    /// group. [`all`](Self::all) may have fewer of them, since it must also hold every symmetry that
    /// only twists pieces.
    pub fn of_moves(puzzle: &Structure) -> Vec<Self> {
        let found = Finder::generators(puzzle).into_iter();
        let found = Vec::from_iter(found.filter_map(|own| Self::new(puzzle, own.sources())));
        let mut group = Vec::from_iter(found.first().cloned());
        let mut taken = Vec::new();
        for generator in &found {
            if group.iter().any(|known| known.moves == generator.moves) {
                continue;
            }
            taken.push(generator);
            let products = |moves: &Vec<Move>| {
                let product =
                    |own: &&Self| moves.iter().map(|step| own.moves[step.index()]).collect();
                Vec::from_iter(taken.iter().map(product))
            };
            let larger = Orbit::of([group[0].moves.clone()], MOST_SYMMETRIES + 1, products);
            if larger.len() > MOST_SYMMETRIES {
                taken.pop();
                continue;
            }
            let element = |moves: &Vec<Move>| {
                let word = larger.word(moves).unwrap_or_default().into_iter();
                let stickers =
                    word.fold(group[0].stickers.clone(), |all, at| taken[at].stickers.then(&all));
                Self { stickers, moves: moves.clone() }
            };
            group = larger.points().map(element).collect();
        }
        group
    }
}

/// Whether a renaming keeps together the stickers of each cell, and those that the goal makes look alike.
fn keeps_goal(puzzle: &Structure, renaming: &Permutation) -> bool {
    let Structure { data: PuzzleData { cells, .. }, tiles, invariants, .. } = puzzle;
    // Three ways to group the stickers: by cell, by tile within an orbit, and by that and the twist.
    let groups = |sticker: Sticker| {
        let (cell, twist) = (cells.cell_of(sticker), cells.twist_of(sticker));
        let pose = tiles.goal.poses[cell];
        let first_alike =
            (tiles.tile(pose).homes & invariants.orbit_of(cell)).first().unwrap_or(cell);
        let shown = tiles.twist(tiles.turned(pose, usize::from(cells.twists()[cell]) - twist));
        [cell, first_alike, cells.sticker(first_alike, shown).into()]
    };
    let groups = Vec::from_iter(cells.stickers().map(groups));
    // A permutation that takes each group into one group takes it onto that group.
    (0..3).all(|way| {
        let mut images = vec![None; groups.len()];
        let pairs =
            groups.iter().zip(renaming.sources().iter().map(|&image| groups[usize::from(image)]));
        pairs
            .into_iter()
            .all(|(own, image)| *images[own[way]].get_or_insert(image[way]) == image[way])
    })
}

/// The group that these generate, without those that would give it more than `most` elements.
/// The first of them is the identity.
fn closure(generators: &[Permutation], most: usize) -> IndexSet<Permutation> {
    let mut group = IndexSet::<Permutation>::from_iter([generators[0].clone()]);
    let mut taken = Vec::new();
    for generator in generators {
        if group.contains(generator) {
            continue;
        }
        taken.push(generator);
        let products = |element: &Permutation| {
            Vec::from_iter(taken.iter().map(|generator| element.then(generator)))
        };
        let larger = Orbit::of(group.iter().cloned(), most + 1, products);
        if larger.len() > most {
            taken.pop();
        } else {
            group.extend(larger.points().cloned());
        }
    }
    // Those that were found come first, in their order, since that decides among equal bounds.
    generators.iter().filter(|found| group.contains(*found)).chain(&group).cloned().collect()
}

/// A renaming so far, and the moves that it has been made to take to others.
#[derive(Clone)]
struct Partial {
    images: Vec<Sticker>,
    pairs: Vec<(usize, usize)>,
}

/// A backtracking search for the renamings that take moves to moves.
struct Finder<'a> {
    puzzle: &'a Structure,
    /// The distinct effects of the moves, each with its cycles' lengths in order.
    moves: Vec<(Permutation, Vec<usize>)>,
    /// Renamings that pair the moves alike give the same bounds, so one of each is enough.
    pairings: FxHashSet<Vec<(usize, usize)>>,
    found: Vec<Permutation>,
    /// The search ends when it has found this many.
    wanted: usize,
    steps: usize,
    /// The steps that it may take. In a large puzzle each step takes longer.
    most_steps: usize,
    /// Room to work in.
    waiting: Vec<Sticker>,
}

impl<'a> Finder<'a> {
    fn new(puzzle: &'a Structure) -> Self {
        let effects = puzzle.moves.all().map(|step| puzzle.moves.effect(step).into_owned());
        let stickers = puzzle.data.cells.sticker_count();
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
            found: vec![Permutation::identity(stickers)],
            most_steps: if puzzle.moves.is_small() {
                MOST_STEPS
            } else {
                MOST_STEPS * STICKERS_A_STEP / (stickers + puzzle.moves.len())
            },
            wanted: MOST_SYMMETRIES,
            steps: 0,
            waiting: Vec::new(),
        }
    }

    /// Some symmetries, with the identity first. They generate all unless the steps run out.
    fn generators(puzzle: &'a Structure) -> Vec<Permutation> {
        let mut finder = Self::new(puzzle);
        let images = vec![UNKNOWN; puzzle.data.cells.sticker_count()];
        let mut start = Partial { images, pairs: Vec::new() };
        if let Some(home) = puzzle.data.blank_cell {
            start.images[home] = home as Sticker;
        }
        if !puzzle.moves.is_small() {
            finder.find_a_transversal(&start);
        }
        finder.extend(&start);
        finder.found
    }

    /// Finds symmetries that between them take one moving sticker wherever any symmetry can. In a
    /// large puzzle the steps run out long before all have been found, and those that come first
    /// leave that sticker in place.
    fn find_a_transversal(&mut self, start: &Partial) {
        let is_moved = |&at: &Sticker| self.moves.iter().any(|(effect, _)| effect.source(at) != at);
        let stickers = 0..start.images.len() as Sticker;
        let moved =
            Vec::from_iter(stickers.filter(is_moved).filter(|at| !start.images.contains(at)));
        let mut reached = Vec::from_iter(moved.first().copied());
        for &image in &moved {
            if reached.contains(&image) {
                continue;
            }
            let mut guess = start.clone();
            guess.images[usize::from(moved[0])] = image;
            self.wanted = self.found.len() + 1;
            self.extend(&guess);
            let images = |&at: &Sticker| self.found.iter().map(move |found| found.source(at));
            reached = Orbit::of(reached, usize::MAX, images).points().copied().collect();
        }
        self.wanted = MOST_SYMMETRIES;
    }

    /// Whether one move may go to another, by the stickers that the first is known to move.
    fn may_pair(&self, images: &[Sticker], moved: &[Sticker], from: usize, to: usize) -> bool {
        let ((from, from_cycles), (to, to_cycles)) = (&self.moves[from], &self.moves[to]);
        let agrees = |&sticker: &Sticker| {
            let own = images[usize::from(sticker)];
            let (known, wanted) = (images[usize::from(from.source(sticker))], to.source(own));
            wanted != own && (known == UNKNOWN || known == wanted)
        };
        moved.iter().all(agrees) && from_cycles == to_cycles
    }

    /// Pairs a move that touches a known sticker, or failing that guesses a sticker's image.
    /// Says whether the moves were all paired and a symmetry is known that pairs them so.
    fn extend(&mut self, partial: &Partial) -> bool {
        if self.steps > self.most_steps || self.found.len() >= self.wanted {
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
            let moved = Vec::from_iter(
                stickers.filter(|&at| self.moves[from].0.source(at) != at && is_known(at)),
            );
            for to in 0..self.moves.len() {
                if self.may_pair(images, &moved, from, to) && pairs.iter().all(|pair| pair.1 != to)
                {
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
            self.found.push(symmetry.stickers);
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
            ("shift-10x10", 256),
        ] {
            let all = Symmetry::all(crate::Puzzle::named(name).unwrap().structure());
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
