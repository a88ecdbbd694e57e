//! Lays a solid's surface flat, as a net for pictures and for text.

use glam::{DAffine3, DQuat, DVec2, DVec3};

use super::shapes::Shape;
use super::surface::{Patch, Surface};
use crate::puzzle::{COLOURS, Facelet, Net, Side};

/// The gap between the sides of a picture, in which a facelet is about 1 wide.
const GAP: f64 = 0.2;

/// The proportions of a net.
pub(super) struct Layout {
    /// The distance from the solid's middle to a face, in the picture's units.
    pub size: f64,
    /// The width and the height that one character of the text stands for, in those units.
    pub character: [f64; 2],
    /// How many times as far apart the sides are in the text, across and down.
    pub spread: [f64; 2],
}

impl Layout {
    /// For faces of nine triangles. `edge` is the length of a face's edge on the shape itself.
    pub fn of_triangles(edge: f64) -> Self {
        const FACELET_EDGE: f64 = 1.6;
        Self {
            size: 3.0 * FACELET_EDGE / edge,
            character: [FACELET_EDGE / 2.0, FACELET_EDGE * 0.75f64.sqrt()],
            spread: [4.0 / 3.0, 1.0],
        }
    }
}

/// Unfolds a surface, and puts its patches in the order of the net's facelets. Those have no
/// stickers yet.
pub(super) fn unfold(shape: Shape, surface: &mut Surface, layout: &Layout) -> Net {
    let placements = Vec::from_iter((0..shape.0.len()).map(|face| placement(shape, face)));
    // In a picture, the second number grows downwards.
    let flat = |face: usize, point: DVec3| {
        placements[face].transform_point3(point).truncate() * DVec2::new(1.0, -1.0) * layout.size
    };
    let middle = |face: usize| flat(face, shape.0[face].normal());
    let front = shape.number_of("F");
    let others = (0..shape.0.len()).filter(|&face| face != front);
    let pitch = others.map(|face| middle(face).distance(middle(front))).fold(f64::MAX, f64::min);
    let in_picture = |patch: &Patch| {
        let apart = middle(patch.face) * GAP / pitch;
        Vec::from_iter(patch.outline.iter().map(|&corner| flat(patch.face, corner) + apart))
    };
    let in_text = |patch: &Patch| {
        let apart = middle(patch.face) * (DVec2::from(layout.spread) - 1.0);
        (flat(patch.face, patch.centre) + apart) / DVec2::from(layout.character)
    };

    let picture_corner = least(surface.patches.iter().flat_map(in_picture));
    let text_corner = least(surface.patches.iter().map(in_text));
    let side_corners =
        Vec::from_iter((0..shape.0.len()).map(|face| {
            least(surface.patches.iter().filter(|patch| patch.face == face).map(in_text))
        }));
    let facelet = |patch: Patch| {
        // A side and its facelets are rounded apart, so that all the sides look alike.
        let corner = side_corners[patch.face];
        let place = (corner - text_corner).round() + (in_text(&patch) - corner).round();
        let tidy = |point: DVec2| (((point - picture_corner) * 1e9).round() / 1e9).to_array();
        let outline = in_picture(&patch).into_iter().map(tidy).collect();
        let (row, column) = (place.y as usize, place.x as usize);
        (Facelet { side: patch.face, sticker: None, row, column, outline }, patch)
    };
    let mut facelets = Vec::from_iter(surface.patches.drain(..).map(facelet));
    facelets.sort_by_key(|(facelet, _)| (facelet.side, facelet.row, facelet.column));
    let (facelets, patches) = facelets.into_iter().unzip();
    surface.patches = patches;
    Net { sides: sides(shape), facelets }
}

fn least(points: impl Iterator<Item = DVec2>) -> DVec2 {
    points.fold(DVec2::MAX, DVec2::min)
}

/// Swings a face about its hinges, one after another, until it faces the reader as the front does.
fn placement(shape: Shape, face: usize) -> DAffine3 {
    let hinge = shape.number_of(shape.0[face].hinge);
    let [normal, next] = [face, hinge].map(|own| shape.0[own].normal());
    if hinge == face {
        return DAffine3::from_quat(DQuat::from_rotation_arc(normal, DVec3::Z));
    }
    let on_the_edge = (normal + next) / (1.0 + normal.dot(next));
    let swing = DQuat::from_rotation_arc(normal, next);
    placement(shape, hinge)
        * DAffine3::from_rotation_translation(swing, on_the_edge - swing * on_the_edge)
}

/// A sticker is written as one letter: its side's name, or its colour's initial if some names are longer.
fn sides(shape: Shape) -> Vec<Side> {
    let has_short_names = shape.0.iter().all(|face| face.name.len() == 1);
    let sides = shape.0.iter().map(|face| {
        let word = if has_short_names { face.name } else { face.colour };
        Side {
            name: face.name.to_owned(),
            letter: char::from(word.as_bytes()[0].to_ascii_uppercase()),
            colour: COLOURS
                .iter()
                .position(|(name, _)| *name == face.colour)
                .expect("it is listed"),
            place: Some(face.place),
            to_see: Some(face.to_see),
        }
    });
    sides.collect()
}
