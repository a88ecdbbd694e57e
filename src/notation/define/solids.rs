//! The twisty puzzles, worked out from their shapes, in the World Cube Association's notation.
//!
//! A piece is written as the faces that it touches, anticlockwise, from the one that its twist is
//! counted from. A turn renames faces. The renamed piece is some cell's name read from another
//! start, which gives both where the piece goes and how it is twisted.

use super::definition::Definition;
use super::nets;
use super::sets::{Set, Sets};
use crate::group::Sticker;
use crate::puzzle::{NamedGoal, Piece, Rule};

const CUBE_EDGES: &str = "UF UR UB UL DF DR DB DL FR FL BR BL";
const CUBE_CORNERS: &str = "UFR URB UBL ULF DRF DFL DLB DBR";
/// Each face, and its neighbours clockwise.
const CUBE_TURNS: [(&str, &str); 6] =
    [("U", "FLBR"), ("R", "UBDF"), ("F", "URDL"), ("D", "FRBL"), ("L", "UFDB"), ("B", "ULDR")];
const CUBE_ROTATIONS: [(&str, &str); 3] = [("x", "UBDF"), ("y", "FLBR"), ("z", "URDL")];

const POCKET_ALIASES: [(&str, &str); 6] =
    [("L", "R x'"), ("D", "U y'"), ("B", "F z'"), ("X", "x"), ("Y", "y"), ("Z", "z")];
/// Each wide move, which has a second name in `w`, and then the slices.
const WIDE_MOVES: [(&str, &str); 6] =
    [("u", "D y"), ("r", "L x"), ("f", "B z"), ("d", "U y'"), ("l", "R x'"), ("b", "F z'")];
const CUBE_ALIASES: [(&str, &str); 6] =
    [("M", "R L' x'"), ("E", "U D' y'"), ("S", "F' B z"), ("X", "x"), ("Y", "y"), ("Z", "z")];

/// Where a part has no face to look at, the words say from where its turn is clockwise.
const CUBE_PARTS: &[(&str, &str)] = &[
    ("U", "the top side"),
    ("R", "the right side"),
    ("F", "the front side"),
    ("D", "the bottom side"),
    ("L", "the left side"),
    ("B", "the back side"),
    ("u", "the two top layers"),
    ("r", "the two right layers"),
    ("f", "the two front layers"),
    ("d", "the two bottom layers"),
    ("l", "the two left layers"),
    ("b", "the two back layers"),
    ("M", "the middle layer, as seen from the left,"),
    ("E", "the middle layer, as seen from below,"),
    ("S", "the middle layer, as seen from the front,"),
    ("x", "the whole cube, as seen from the right,"),
    ("y", "the whole cube, as seen from above,"),
    ("z", "the whole cube, as seen from the front,"),
];
const PYRAMINX_PARTS: &[(&str, &str)] = &[
    ("U", "the two layers at the top corner"),
    ("L", "the two layers at the left corner"),
    ("R", "the two layers at the right corner"),
    ("B", "the two layers at the back corner"),
    ("u", "the top tip"),
    ("l", "the left tip"),
    ("r", "the right tip"),
    ("b", "the back tip"),
];
const SKEWB_PARTS: &[(&str, &str)] = &[
    ("R", "the half round the bottom right back corner"),
    ("U", "the half round the top left back corner"),
    ("L", "the half round the bottom left front corner"),
    ("B", "the half round the bottom left back corner"),
];

/// A goal's name, its title, what is so once it is reached, and its board.
type Goal = [&'static str; 4];

const POCKET_GOALS: [Goal; 2] = [
    ["face", "first face", "the bottom side has one colour", "? ? ? ? d d d d"],
    ["layer", "first layer", "the bottom layer is solved", "? ? ? ? DRF DFL DLB DBR"],
];
/// In these, `e`, `s` and `c` are pieces whose twists count, and which may change places.
const CUBE_GOALS: [Goal; 8] = [
    [
        "cross",
        "cross",
        "the four edges of the bottom side are home",
        "? ? ? ? DF DR DB DL ? ? ? ? / ? ? ? ? ? ? ? ?",
    ],
    [
        "xcross",
        "X-cross",
        "the bottom side's edges are home, with the front right corner and the edge above it",
        "? ? ? ? DF DR DB DL FR ? ? ? / ? ? ? ? DRF ? ? ?",
    ],
    [
        "eo",
        "edge orientation (EO)",
        "no edge is flipped. A quarter turn of the front or the back flips four",
        "e e e e e e e e e e e e / ? ? ? ? ? ? ? ?",
    ],
    [
        "eoline",
        "EOLine",
        "no edge is flipped, and the front and back edges of the bottom side are home",
        "e e e e DF e DB e e e e e / ? ? ? ? ? ? ? ?",
    ],
    [
        "dr",
        "domino reduction (DR)",
        "the top and the bottom have only their two colours, and no edge between them is flipped",
        "e e e e e e e e s s s s / c c c c c c c c",
    ],
    [
        "block",
        "2×2×2 block",
        "the bottom left back corner and its three edges are home",
        "? ? ? ? ? ? DB DL ? ? ? BL / ? ? ? ? ? ? DLB ?",
    ],
    [
        "f2l",
        "first two layers (F2L)",
        "the two bottom layers are solved",
        "? ? ? ? DF DR DB DL FR FL BR BL / ? ? ? ? DRF DFL DLB DBR",
    ],
    [
        "oll",
        "last layer oriented (OLL)",
        "the two bottom layers are solved, and the top side has one colour",
        "e e e e DF DR DB DL FR FL BR BL / c c c c DRF DFL DLB DBR",
    ],
];

/// Corner twists, the slice's edges, and flips; and in the last two, each corner's layer.
const CUBE_PATTERNS: [&str; 3] = [
    "e e e e e e e e s s s s / c c c c c c c c",
    "e e e e e e e e ? ? ? ? / u u u u d d d d",
    "e e e e e e e e s s s s / u u u u d d d d",
];
/// Kociemba's.
const CUBE_SUBGROUP: &str = "U,D,R2,L2,F2,B2";

/// A turn's name, its cycles of faces, and which pieces it takes, by their label.
type Turn<'a> = (&'a str, &'a str, &'a dyn Fn(&str) -> bool);

/// A cell of a solid: the number of its set, its piece's label, and the faces that it touches.
#[derive(Clone, Copy)]
struct Cell<'a> {
    set: usize,
    label: &'a str,
    faces: &'a str,
}

/// Each set has a name and its pieces. A piece is its faces, after `label=` if that differs.
struct Solid<'a> {
    sets: &'a [(&'a str, &'a str)],
    cells: Vec<Cell<'a>>,
}

impl<'a> Solid<'a> {
    fn new(sets: &'a [(&'a str, &'a str)]) -> Self {
        let mut cells = Vec::new();
        for (set, (_, listed)) in sets.iter().enumerate() {
            for piece in listed.split(' ') {
                let (label, faces) = piece.split_once('=').unwrap_or((piece, piece));
                cells.push(Cell { set, label, faces });
            }
        }
        Self { sets, cells }
    }

    /// Each cell's source in a turn, and the twist that its piece gains.
    fn effect(&self, cycles: &str, takes: &dyn Fn(&str) -> bool) -> (Vec<usize>, Vec<u8>) {
        let renamed = |face: char| {
            let next = |cycle: &str| cycle.chars().cycle().nth(cycle.find(face)? + 1);
            cycles.split(' ').find_map(next).unwrap_or(face)
        };
        let mut sources = Vec::from_iter(0..self.cells.len());
        let mut twists = vec![0; self.cells.len()];
        for (from, cell) in self.cells.iter().enumerate().filter(|(_, cell)| takes(cell.label)) {
            let moved: String = cell.faces.chars().map(renamed).collect();
            let mut in_set =
                self.cells.iter().enumerate().filter(|(_, other)| other.set == cell.set);
            let (to, twist) = in_set
                .find_map(|(to, other)| Some((to, other.faces.repeat(2).find(&moved)?)))
                .expect("a turn keeps the shape");
            sources[to] = from;
            twists[to] = twist as u8;
        }
        (sources, twists)
    }

    /// The sticker for one face of the piece whose label has these letters.
    fn sticker(&self, letters: &str, face: char) -> Option<Sticker> {
        let is_meant = |cell: &Cell| {
            cell.label.len() == letters.len()
                && letters.chars().all(|letter| cell.label.contains(letter))
        };
        let at = self.cells.iter().position(is_meant)?;
        let first: usize = self.cells[..at].iter().map(|cell| cell.faces.len()).sum();
        Some((first + self.cells[at].faces.find(face)?) as Sticker)
    }

    fn define(&self, name: String, turns: &[Turn]) -> Definition {
        let mut all = Sets::default();
        for (members, (name, _)) in self.cells.chunk_by(|a, b| a.set == b.set).zip(self.sets) {
            let set = Set {
                name: (*name).to_owned(),
                size: members.len(),
                ways: members[0].faces.len() as u8,
            };
            all.add_set(set).expect("it is within the limits");
        }
        for (name, cycles, takes) in turns {
            let (sources, twists) = self.effect(cycles, takes);
            all.add_turn(None, name, &sources, &twists).expect("a turn is a permutation");
        }
        let goal = self
            .cells
            .iter()
            .map(|cell| Piece::upright(cell.label, cell.faces.len() as u8))
            .collect();
        let mut solid = all.finish(name, goal, false).expect("the turns have names of their own");
        // Other tools list the pieces in orders of their own, so their positions must not be read.
        solid.extras.set_names.clear();
        solid
    }
}

/// A cube that is `width` pieces wide, and turns the first `faces` of its faces.
fn cube(
    name: String,
    sets: &[(&str, &str)],
    width: usize,
    faces: usize,
    goals: &[Goal],
) -> Definition {
    let solid = Solid::new(sets);
    let layers = CUBE_TURNS.map(|(face, _)| move |label: &str| label.contains(face));
    let turns = CUBE_TURNS
        .iter()
        .zip(&layers)
        .map(|(&(face, cycle), layer)| -> Turn { (face, cycle, layer) });
    let mut cube = solid.define(name, &turns.take(faces).collect::<Vec<_>>());
    for (name, cycle) in CUBE_ROTATIONS {
        let (sources, twists) = solid.effect(cycle, &|_| true);
        let rotation = cube.data.cells.permutation(&sources, &twists);
        rotation
            .and_then(|rotation| cube.add_rotation(Rule::new(name, rotation)))
            .expect("a cube has 24 rotations");
    }
    // The pieces are in the order of cubing.js.
    cube.extras.set_names = sets.iter().map(|&(name, _)| name.to_owned()).collect();
    cube.extras.counts_twists_backwards = true;
    cube.extras.turned_parts = CUBE_PARTS;
    let named = |&[name, title, meaning, board]: &Goal| NamedGoal {
        name: name.to_owned(),
        board: board.to_owned(),
        title: Some(title),
        meaning: Some(meaning),
    };
    cube.extras.goals = goals.iter().map(named).collect();
    cube.extras.net = Some(nets::cube(width, &|piece, face| solid.sticker(piece, face)));
    cube
}

fn with_aliases<'a>(
    mut cube: Definition,
    aliases: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Definition {
    aliases
        .into_iter()
        .try_for_each(|(name, moves)| cube.add_alias(name, moves))
        .expect("they are made of the cube's moves");
    cube
}

/// The corner DLB never moves, so it says how the cube is held.
pub(super) fn pocket_cube(name: String, _: usize, _: usize) -> Definition {
    with_aliases(cube(name, &[("CORNERS", CUBE_CORNERS)], 2, 3, &POCKET_GOALS), POCKET_ALIASES)
}

pub(super) fn rubiks_cube(name: String, _: usize, _: usize) -> Definition {
    let mut cube =
        cube(name, &[("EDGES", CUBE_EDGES), ("CORNERS", CUBE_CORNERS)], 3, 6, &CUBE_GOALS);
    cube.extras.patterns = CUBE_PATTERNS.map(String::from).into();
    let cube = cube.phases(CUBE_SUBGROUP).expect("they are the cube's moves");
    let second_names =
        ["Uw", "Rw", "Fw", "Dw", "Lw", "Bw"].into_iter().zip(WIDE_MOVES.map(|(_, moves)| moves));
    with_aliases(cube, WIDE_MOVES.into_iter().chain(second_names).chain(CUBE_ALIASES))
}

/// Here the letters are vertices: an edge joins two, and a centre or a tip faces the other three.
pub(super) fn pyraminx(name: String, _: usize, _: usize) -> Definition {
    let solid = Solid::new(&[
        ("EDGES", "UL UR UB LR RB BL"),
        ("CENTERS", "U=BRL L=URB R=UBL B=ULR"),
        ("TIPS", "u=BRL l=URB r=UBL b=ULR"),
    ]);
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
    let mut pyraminx = solid.define(name, &turns);
    pyraminx.extras.net = Some(nets::pyraminx(&|piece, face| solid.sticker(piece, face)));
    pyraminx.extras.turned_parts = PYRAMINX_PARTS;
    pyraminx
}

/// Each turn takes the half of the puzzle around one corner. The corner UFR never moves.
pub(super) fn skewb(name: String, _: usize, _: usize) -> Definition {
    let solid = Solid::new(&[("CORNERS", CUBE_CORNERS), ("CENTERS", "U R F D L B")]);
    let around = |corner: &'static str| {
        move |label: &str| 2 * label.matches(|face| corner.contains(face)).count() > label.len()
    };
    let turns: [Turn; 4] = [
        ("R", "DRB ULF", &around("DRB")),
        ("U", "ULB DRF", &around("ULB")),
        ("L", "DLF URB", &around("DLF")),
        ("B", "DBL UFR", &around("DBL")),
    ];
    let mut skewb = solid.define(name, &turns);
    skewb.extras.net = Some(nets::skewb(&|piece, face| solid.sticker(piece, face)));
    skewb.extras.turned_parts = SKEWB_PARTS;
    skewb
}
