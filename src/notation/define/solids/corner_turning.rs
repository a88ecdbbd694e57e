//! The Pyraminx and the Skewb, in the World Cube Association's notation.

use super::cubes::{self, CORNERS};
use super::shapes::{CUBE, TETRAHEDRON};
use super::surface::Turn;
use super::unfolding::Layout;
use super::{Definition, Pieces, Solid};

/// The Pyraminx's pieces are labelled by corners: an edge joins two, and a centre or a tip is at one.
pub(in super::super) fn pyraminx(name: String, _: usize, _: usize) -> Definition {
    let corners = [
        ("U", "F L R", "top"),
        ("L", "F L D", "left"),
        ("R", "F R D", "right"),
        ("B", "L R D", "back"),
    ];
    // A corner is 3 from the middle and its opposite face 1, and two cuts divide that height in thirds.
    let turn = |name: String, faces, depth| Turn {
        name,
        axis: TETRAHEDRON.towards(faces),
        depth,
        order: 3,
    };
    let layers = corners.map(|(name, faces, place)| {
        (turn(name.to_owned(), faces, 1.0 / 3.0), format!("the two layers at the {place} corner"))
    });
    let tips = corners.map(|(name, faces, place)| {
        (turn(name.to_lowercase(), faces, 5.0 / 3.0), format!("the {place} tip"))
    });
    let solid = Solid {
        shape: TETRAHEDRON,
        turns: layers.into_iter().chain(tips).collect(),
        rotations: Vec::new(),
        pieces: Pieces::Listed(&[
            ("EDGES", "UL=LF UR=FR UB=RL LR=DF RB=DR BL=DL"),
            ("CENTERS", "U=FLR L=DLF R=DFR B=DRL"),
            ("TIPS", "u=FLR l=DLF r=DFR b=DRL"),
        ]),
        layout: Layout::of_triangles(24f64.sqrt()),
    };
    solid.define(name)
}

/// Each turn takes the half of the puzzle around one corner. The corner UFR never moves.
pub(in super::super) fn skewb(name: String, _: usize, _: usize) -> Definition {
    let corners = [
        ("R", "D R B", "bottom right back"),
        ("U", "U L B", "top left back"),
        ("L", "D L F", "bottom left front"),
        ("B", "D L B", "bottom left back"),
    ];
    let turns = corners.map(|(name, faces, place)| {
        let turn = Turn { name: name.to_owned(), axis: CUBE.towards(faces), depth: 0.0, order: 3 };
        (turn, format!("the half round the {place} corner"))
    });
    let solid = Solid {
        shape: CUBE,
        turns: turns.into(),
        rotations: cubes::rotations(),
        pieces: Pieces::Listed(&[("CORNERS", CORNERS), ("CENTERS", "U R F D L B")]),
        layout: cubes::layout(3),
    };
    let mut skewb = solid.define(name);
    // No scramble of the WCA has a rotation, and most algorithms on sheets do.
    const READING: &str = "R, U, L and B were read as the WCA writes them, with R round the bottom right back corner; sheets of algorithms mean the top right back corner by R";
    let names = skewb.extras.rotations.iter().map(|rotation| (rotation.name.clone(), READING));
    skewb.extras.doubtful_names = names.collect();
    skewb.extras.move_advice = Some(
        "this is the WCA's notation; a sheet of algorithms that has F or small letters means other corners by R and L too, so all its moves need rewriting",
    );
    skewb
}
