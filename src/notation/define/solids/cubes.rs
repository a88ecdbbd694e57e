//! The cubes of every width, in the World Cube Association's notation and in SiGN.
//!
//! A *block* is some layers from one face inwards. Every other move is a name for blocks and rotations.

use super::cube_goals::{self, CUBE_GOALS, CUBE_PATTERNS, POCKET_GOALS};
use super::cube_plans;
use super::pieces::Listed;
use super::shapes::CUBE;
use super::surface::Turn;
use super::unfolding::Layout;
use super::{Definition, Pieces, Solid};

const EDGES: &str = "UF UR UB UL DF DR DB DL FR FL BR BL";
pub(super) const CORNERS: &str = "UFR URB UBL ULF DRF DFL DLB DBR";
/// Each axis: its rotation, the face that the rotation follows, and the opposite face.
const AXES: [[&str; 3]; 3] = [["x", "R", "L"], ["y", "U", "D"], ["z", "F", "B"]];
/// Each middle layer, the face that it follows, and from where that is seen.
const SLICES: [[&str; 3]; 3] =
    [["M", "L", "the left"], ["E", "D", "below"], ["S", "F", "the front"]];
const NUMBERS: [&str; 4] = ["two", "three", "four", "five"];

/// The cube that is `width` pieces wide.
pub(in super::super) fn cube(name: String, _: usize, width: usize) -> Definition {
    // The pieces of the small cubes are in the order of cubing.js.
    let listed: Option<Listed> = match width {
        2 => Some(&[("CORNERS", CORNERS)]),
        3 => Some(&[("EDGES", EDGES), ("CORNERS", CORNERS)]),
        _ => None,
    };
    let pieces = listed.map_or(Pieces::ByKind, Pieces::Listed);
    let solid = Solid {
        shape: CUBE,
        turns: blocks(width),
        rotations: rotations(),
        pieces,
        layout: layout(width),
    };
    let mut cube = solid.define(name);
    add_other_blocks(&mut cube, width);
    add_slices(&mut cube, width);
    for ([rotation, ..], from) in AXES.into_iter().zip(["the right", "above", "the front"]) {
        cube.name_moves(&rotation.to_uppercase(), &[(rotation, 1)]);
        let part = format!("the whole cube, as seen from {from},");
        cube.extras.turned_parts.push((rotation.to_owned(), part));
    }
    if let Some(listed) = listed {
        cube.extras.set_names = listed.iter().map(|&(name, _)| name.to_owned()).collect();
        cube.extras.counts_twists_backwards = true;
    }
    match width {
        2 => cube.extras.goals = cube_goals::named(&POCKET_GOALS),
        3 => {
            cube.extras.goals = cube_goals::named(&CUBE_GOALS);
            cube.extras.patterns = CUBE_PATTERNS.map(String::from).into();
        }
        _ => add_sign(&mut cube, width),
    }
    match cube_plans::plan(width) {
        Some(plan) => cube.phases(&plan).expect("they are the cube's moves"),
        None => cube,
    }
}

pub(super) fn rotations() -> Vec<Turn> {
    AXES.map(|[name, face, _]| Turn::rotation(name, CUBE.towards(face), 4)).into()
}

/// The net as the World Cube Association draws it. In text, a column is left between the sides.
pub(super) fn layout(width: usize) -> Layout {
    let width = width as f64;
    Layout { size: width / 2.0, character: [1.0; 2], spread: [(width + 1.0) / width, 1.0] }
}

/// `R`, `Rw`, `3Rw`.
fn block_name(face: &str, layers: usize) -> String {
    match layers {
        1 => face.to_owned(),
        2 => format!("{face}w"),
        _ => format!("{layers}{face}w"),
    }
}

fn block_in_words(face: &str, layers: usize) -> String {
    let place = CUBE.0[CUBE.number_of(face)].place;
    match layers {
        1 => format!("the {place} side"),
        _ => format!("the {} {place} layers", NUMBERS[layers - 2]),
    }
}

/// Each cut is turned from its nearer face. One through the middle is turned from R, U or F, since
/// the other half's turn is the same move on a cube that is held another way.
fn is_searched(width: usize, face: &str, layers: usize) -> bool {
    2 * layers < width || 2 * layers == width && AXES.iter().any(|axis| axis[1] == face)
}

fn blocks(width: usize) -> Vec<(Turn, String)> {
    let all = (1..width).flat_map(|layers| CUBE.0.iter().map(move |face| (face, layers)));
    let searched = all.filter(|(face, layers)| is_searched(width, face.name, *layers));
    let turns = searched.map(|(face, layers)| {
        let depth = 1.0 - (2 * layers) as f64 / width as f64;
        let turn =
            Turn { name: block_name(face.name, layers), axis: face.normal(), depth, order: 4 };
        (turn, block_in_words(face.name, layers))
    });
    turns.collect()
}

/// A block that is not searched with is a rotation, with the layers behind it turned back.
fn add_other_blocks(cube: &mut Definition, width: usize) {
    let deepest = if width > 3 { width } else { width - 1 };
    for [rotation, along, against] in AXES {
        for (face, opposite, way) in [(along, against, 1), (against, along, -1)] {
            for layers in (1..=deepest).filter(|&layers| !is_searched(width, face, layers)) {
                let (name, behind) =
                    (block_name(face, layers), block_name(opposite, width - layers));
                let parts = [(behind.as_str(), 1), (rotation, way)];
                cube.name_moves(&name, &parts[usize::from(layers == width)..]);
                if layers <= width.div_ceil(2) {
                    cube.extras.turned_parts.push((name, block_in_words(face, layers)));
                }
            }
            if deepest > 1 {
                cube.name_moves(&face.to_lowercase(), &[(&block_name(face, 2), 1)]);
            }
        }
    }
}

/// Names the layers from `first` to `last`, counted from a face.
fn name_layers(cube: &mut Definition, name: &str, face: &str, [first, last]: [usize; 2]) {
    let [all, outer] = [last, first - 1].map(|layers| block_name(face, layers));
    let parts = [(all.as_str(), 1), (outer.as_str(), -1)];
    cube.name_moves(name, &parts[..first.min(2)]);
}

fn add_slices(cube: &mut Definition, width: usize) {
    for [name, face, from] in SLICES.into_iter().filter(|_| width % 2 == 1) {
        name_layers(cube, name, face, [width.div_ceil(2); 2]);
        let part = format!("the middle layer, as seen from {from},");
        cube.extras.turned_parts.push((name.to_owned(), part));
    }
}

/// Adds `2R`, `3r`, `2-3Rw` and `2-3r`. A small cube goes without, so that its `R2R` has one meaning.
fn add_sign(cube: &mut Definition, width: usize) {
    const SMALL_LETTER: &str = "a small letter such as r was read as two layers, Rw, as in SiGN; older sheets mean the inner layer alone, which is 2R";
    const MIDDLE: &str = "M, E and S were read as the middle layer alone, as in SiGN; for all the inner layers, write a range such as 2-4Lw";
    for face in CUBE.0.iter().map(|face| face.name) {
        let small = face.to_lowercase();
        for last in 1..=width {
            name_layers(cube, &format!("{last}{face}"), face, [last, last]);
            name_layers(cube, &format!("{last}{small}"), face, [1, last]);
            if last <= 2 {
                name_layers(cube, &format!("{last}{face}w"), face, [1, last]);
            }
            for first in 1..last {
                name_layers(cube, &format!("{first}-{last}{face}w"), face, [first, last]);
                name_layers(cube, &format!("{first}-{last}{small}"), face, [first, last]);
            }
        }
        cube.extras.doubtful_names.push((small, SMALL_LETTER));
    }
    cube.extras.doubtful_names.extend(SLICES.map(|[name, ..]| (name.to_owned(), MIDDLE)));
    cube.extras.move_advice = Some(
        "write inner layers by their numbers, such as 2R or 2-3Lw, and rotations as x, y and z",
    );
}
