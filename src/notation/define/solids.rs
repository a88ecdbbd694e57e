//! The twisty puzzles, worked out from their shapes, in the World Cube Association's notation.
//!
//! A piece is written as the faces that it touches, anticlockwise, from the one that its twist is
//! counted from. A turn renames faces. The renamed piece is some cell's name read from another
//! start, which gives both where the piece goes and how it is twisted.

use super::definition::Definition;
use super::sets::{Set, Sets};
use crate::puzzle::Piece;

const CUBE_EDGES: &str = "UF UR UB UL DF DR DB DL FR FL BR BL";
const CUBE_CORNERS: &str = "UFR URB UBL ULF DRF DFL DLB DBR";
/// Each face, and its neighbours clockwise.
const CUBE_TURNS: [(&str, &str); 6] =
    [("U", "FLBR"), ("R", "UBDF"), ("F", "URDL"), ("D", "FRBL"), ("L", "UFDB"), ("B", "ULDR")];

/// A turn's name, its cycles of faces, and which pieces it takes, by their label.
type Turn<'a> = (&'a str, &'a str, &'a dyn Fn(&str) -> bool);

/// Each set has a name and its pieces. A piece is its faces, after `label=` if that differs.
fn solid(name: String, sets: &[(&str, &str)], turns: &[Turn]) -> Definition {
    let (mut all, mut pieces) = (Sets::default(), Vec::new());
    for (set, (name, listed)) in sets.iter().enumerate() {
        let members: Vec<_> = listed
            .split(' ')
            .map(|piece| piece.split_once('=').unwrap_or((piece, piece)))
            .collect();
        let (size, ways) = (members.len(), members[0].1.len() as u8);
        all.add_set(Set { name: (*name).to_owned(), size, ways }).expect("it is within the limits");
        pieces.extend(members.into_iter().map(|(label, faces)| (set, label, faces)));
    }
    for (name, cycles, takes) in turns {
        let renamed = |face: char| {
            let next = |cycle: &str| cycle.chars().cycle().nth(cycle.find(face)? + 1);
            cycles.split(' ').find_map(next).unwrap_or(face)
        };
        let mut sources = (0..pieces.len() as u8).collect::<Vec<_>>();
        let mut twists = vec![0; pieces.len()];
        for (from, &(set, _, faces)) in
            pieces.iter().enumerate().filter(|(_, piece)| takes(piece.1))
        {
            let moved: String = faces.chars().map(renamed).collect();
            let mut cells = pieces.iter().enumerate().filter(|(_, piece)| piece.0 == set);
            let (to, twist) = cells
                .find_map(|(to, piece)| Some((to, piece.2.repeat(2).find(&moved)?)))
                .expect("a turn keeps the shape");
            sources[to] = from as u8;
            twists[to] = twist as u8;
        }
        all.add_turn(None, name, &sources, &twists).expect("a turn is a permutation");
    }
    let goal =
        pieces.iter().map(|&(_, label, faces)| Piece::upright(label, faces.len() as u8)).collect();
    let mut solid = all.finish(name, goal, false).expect("the turns have names of their own");
    // Other tools list the pieces in orders of their own, so their positions must not be read.
    solid.extras.set_names.clear();
    solid
}

fn cube(name: String, sets: &[(&str, &str)], faces: usize) -> Definition {
    let layers = CUBE_TURNS.map(|(face, _)| move |label: &str| label.contains(face));
    let turns = CUBE_TURNS
        .iter()
        .zip(&layers)
        .map(|(&(face, cycle), layer)| -> Turn { (face, cycle, layer) });
    let mut cube = solid(name, sets, &turns.take(faces).collect::<Vec<_>>());
    cube.extras.set_names = sets.iter().map(|&(name, _)| name.to_owned()).collect();
    cube.extras.counts_twists_backwards = true;
    cube
}

/// The corner DLB never moves, so the cube keeps its orientation.
pub(super) fn pocket_cube(name: String, _: usize, _: usize) -> Definition {
    cube(name, &[("CORNERS", CUBE_CORNERS)], 3)
}

pub(super) fn rubiks_cube(name: String, _: usize, _: usize) -> Definition {
    cube(name, &[("EDGES", CUBE_EDGES), ("CORNERS", CUBE_CORNERS)], 6)
}

/// Here the letters are vertices: an edge joins two, and a centre or a tip faces the other three.
pub(super) fn pyraminx(name: String, _: usize, _: usize) -> Definition {
    let sets = [
        ("EDGES", "UL UR UB LR RB BL"),
        ("CENTERS", "U=BRL L=URB R=UBL B=ULR"),
        ("TIPS", "u=BRL l=URB r=UBL b=ULR"),
    ];
    let layer = |vertex: char| move |label: &str| label.to_uppercase().contains(vertex);
    let tip = |tip: &'static str| move |label: &str| label == tip;
    let turns: [Turn; 8] = [
        ("U", "BRL", &layer('U')),
        ("L", "URB", &layer('L')),
        ("R", "UBL", &layer('R')),
        ("B", "ULR", &layer('B')),
        ("u", "BRL", &tip("u")),
        ("l", "URB", &tip("l")),
        ("r", "UBL", &tip("r")),
        ("b", "ULR", &tip("b")),
    ];
    solid(name, &sets, &turns)
}

/// Each turn takes the half of the puzzle around one corner. The corner UFR never moves.
pub(super) fn skewb(name: String, _: usize, _: usize) -> Definition {
    let around = |corner: &'static str| {
        move |label: &str| 2 * label.matches(|face| corner.contains(face)).count() > label.len()
    };
    let turns: [Turn; 4] = [
        ("R", "DRB ULF", &around("DRB")),
        ("U", "ULB DRF", &around("ULB")),
        ("L", "DLF URB", &around("DLF")),
        ("B", "DBL UFR", &around("DBL")),
    ];
    solid(name, &[("CORNERS", CUBE_CORNERS), ("CENTERS", "U R F D L B")], &turns)
}
