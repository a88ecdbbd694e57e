//! The megaminx, the kilominx and the face-turning octahedron, with the names of cubing.js.

use super::shapes::{DODECAHEDRON, OCTAHEDRON, Shape};
use super::surface::Turn;
use super::unfolding::Layout;
use super::{Definition, Pieces, Solid};
use crate::puzzle::CSTIMER_MINX;

pub(in super::super) fn megaminx(name: String, _: usize, _: usize) -> Definition {
    let plan = "U R L BL BR D DR B DL; U L BL BR DR B DL; U L BL BR B DL; U BL B DL; BL B DL; BL B";
    planned(dodecahedron(name, 0.77, Pieces::ByKind, 0.9), plan)
}

pub(in super::super) fn kilominx(name: String, _: usize, _: usize) -> Definition {
    planned(dodecahedron(name, 0.6, Pieces::Corners, 1.2), "U R F L BL BR; U R F")
}

/// `character` is the room that a sticker gets in text.
fn dodecahedron(name: String, depth: f64, pieces: Pieces, character: f64) -> Definition {
    let layout = Layout { size: 3.2, character: [character; 2], spread: [1.45; 2] };
    let mut minx = turning_every_face(DODECAHEDRON, 5, depth, pieces, layout).define(name);
    minx.name_moves("y", &[("Uv", 1)]);
    // The scrambles of competitions hold one face still, and turn all the rest by two fifths.
    for (name, still) in [("R", "L"), ("D", "U")] {
        for (signs, way) in [("++", 2), ("--", -2)] {
            let parts = [(still, way), (&*format!("{still}v"), -way)];
            minx.name_moves(&format!("{name}{signs}"), &parts);
        }
    }
    minx.extras.dialect = Some(&CSTIMER_MINX);
    minx.extras.move_advice = Some(
        "write a scramble in full, with R++, R--, D++ and D--; a rotation is a face with v, such as Uv",
    );
    minx
}

pub(in super::super) fn octahedron(name: String, _: usize, _: usize) -> Definition {
    let layout = Layout::of_triangles(6f64.sqrt());
    let mut solid = turning_every_face(OCTAHEDRON, 3, 1.0 / 3.0, Pieces::ByKind, layout);
    solid.rotations.push(Turn::rotation("T", OCTAHEDRON.towards("U R F L"), 4));
    let mut octahedron = solid.define(name);
    octahedron.extras.move_advice = Some("a rotation is a face with v, such as Uv, or T");
    planned(octahedron, "U R D L B; R D L B")
}

/// Each plan is the one that a search finds. To name it saves that search, and gives the puzzle
/// small tables where there is no time for others.
fn planned(solid: Definition, plan: &str) -> Definition {
    solid.phases(plan).expect("they are the solid's moves")
}

/// Each face has a turn, and a rotation whose name ends in `v`.
fn turning_every_face(
    shape: Shape,
    order: u8,
    depth: f64,
    pieces: Pieces,
    layout: Layout,
) -> Solid {
    let turns = shape.0.iter().map(|face| {
        let turn = Turn { name: face.name.to_owned(), axis: face.normal(), depth, order };
        (turn, format!("the {} side", face.place))
    });
    let rotations =
        shape.0.iter().map(|face| Turn::rotation(format!("{}v", face.name), face.normal(), order));
    Solid { shape, turns: turns.collect(), rotations: rotations.collect(), pieces, layout }
}
