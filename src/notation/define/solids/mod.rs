//! The twisty puzzles, each worked out from a shape and the planes that cut it.

mod corner_turning;
mod cube_goals;
mod cube_plans;
mod cubes;
mod face_turning;
mod pieces;
mod shapes;
mod surface;
mod unfolding;

pub(super) use corner_turning::{pyraminx, skewb};
pub(super) use cubes::cube;
pub(super) use face_turning::{kilominx, megaminx, octahedron};
use pieces::{Cell, Listed};
use shapes::Shape;
use surface::{Surface, Turn};
use unfolding::{Layout, unfold};

use super::definition::Definition;
use super::sets::{Set, Sets};
use crate::group::{Permutation, Sticker};
use crate::puzzle::{Piece, Rule};

/// A wider cube has more pieces than a puzzle may.
pub(super) const WIDEST_CUBE: usize = 10;

/// The geometry of a twisty puzzle.
struct Solid {
    shape: Shape,
    /// The moves, each with the part that it turns in words, such as "the right side".
    turns: Vec<(Turn, String)>,
    rotations: Vec<Turn>,
    pieces: Pieces,
    layout: Layout,
}

enum Pieces {
    /// All that the turns cut out, in sets by their kind.
    ByKind,
    /// The same, in a given order.
    Listed(Listed),
    /// The corners alone.
    Corners,
}

impl Solid {
    fn define(self, name: String) -> Definition {
        let Self { shape, rotations, .. } = self;
        let (turns, parts): (Vec<Turn>, Vec<String>) = self.turns.into_iter().unzip();
        let mut surface = match self.pieces {
            Pieces::Corners => Surface::of_corners(shape),
            _ => Surface::cut(shape, &turns),
        };
        let mut net = unfold(shape, &mut surface, &self.layout);
        let [turned, rotated] = [&turns, &rotations]
            .map(|own| Vec::from_iter(own.iter().map(|turn| surface.carry(turn))));
        let found = pieces::pieces(&surface, &turns, &turned);
        let sets = match self.pieces {
            Pieces::Listed(listed) => pieces::as_listed(shape, &surface, found, listed),
            _ => pieces::by_kind(shape, &surface, found, [&turned, &rotated]),
        };

        let cells = Vec::from_iter(sets.iter().flatten());
        let patches = Vec::from_iter(cells.iter().flat_map(|cell| &cell.patches).copied());
        (0..).zip(&patches).for_each(|(own, &patch)| net.facelets[patch].sticker = Some(own));
        let rule = |(turn, carry): (&Turn, &Permutation)| {
            let image = |&patch: &usize| net.facelets[usize::from(carry.sources()[patch])].sticker;
            let images = patches.iter().map(image).collect::<Option<Vec<Sticker>>>();
            let carry = images.and_then(Permutation::from_sources).expect("pieces go to pieces");
            Rule::new(&turn.name, carry.inverse())
        };
        let mut solid = of_sets(name, &sets, turns.iter().zip(&turned).map(rule));
        for rotation in rotations.iter().zip(&rotated).map(rule) {
            solid.add_rotation(rotation).expect("a solid has few rotations");
        }
        solid.extras.turned_parts = turns.into_iter().map(|turn| turn.name).zip(parts).collect();
        solid.extras.has_no_fixed_part = !rotations.is_empty()
            && solid.extras.anchors.is_empty()
            && net.facelets.iter().all(|facelet| facelet.sticker.is_some());
        solid.extras.net = Some(net);
        solid
    }
}

fn of_sets(name: String, sets: &[Vec<Cell>], turns: impl Iterator<Item = Rule>) -> Definition {
    let mut all = Sets::default();
    for (number, set) in sets.iter().enumerate() {
        let set =
            Set { name: number.to_string(), size: set.len(), ways: set[0].patches.len() as u8 };
        all.add_set(set).expect("the sets have names of their own");
    }
    for Rule { name, permutation } in turns {
        all.push(None, &name, permutation, false).expect("a turn has a good name");
    }
    let piece = |cell: &Cell| Piece::upright(&cell.label, cell.patches.len() as u8);
    let goal = sets.iter().flatten().map(piece).collect();
    let mut solid = all.finish(name, goal, false).expect("it is within the limits");
    // Other tools list the pieces in orders of their own, so their positions must not be read.
    solid.extras.set_names.clear();
    solid
}

/// The name of the built-in solid that has so many sides, and so many facelets in all.
pub(in super::super) fn solid_with(sides: usize, facelets: usize) -> Option<String> {
    let name = match (sides, facelets) {
        (4, 36) => "pyraminx",
        (6, 30) => "skewb",
        (8, 72) => "fto",
        (12, 60) => "kilominx",
        (12, 132) => "megaminx",
        _ => {
            let width =
                (2..=WIDEST_CUBE).find(|width| (sides, facelets) == (6, 6 * width * width))?;
            return Some(format!("cube-{width}x{width}x{width}"));
        }
    };
    Some(name.to_owned())
}
