//! The nets of the built-in solids, laid out as the World Cube Association draws them.

use crate::group::Sticker;
use crate::puzzle::{Facelet, Net, Side, mean};

/// Each side of a cube: its place in the net, and its neighbours above, right, below and left.
const CUBE_SIDES: [(char, [usize; 2], [char; 4]); 6] = [
    ('U', [0, 1], ['B', 'R', 'F', 'L']),
    ('R', [1, 2], ['U', 'B', 'D', 'F']),
    ('F', [1, 1], ['U', 'R', 'D', 'L']),
    ('D', [2, 1], ['F', 'R', 'B', 'L']),
    ('L', [1, 0], ['U', 'F', 'D', 'B']),
    ('B', [1, 3], ['U', 'L', 'D', 'R']),
];

/// The [place](Side::place) of each side of a cube, and [how to see it](Side::to_see).
const CUBE_VIEWS: [(&str, &str); 6] = [
    ("top", "tip the top towards you"),
    ("right", "turn the right side towards you, with the top still up"),
    ("front", "look at it as you hold it"),
    ("bottom", "tip the top away from you, until the front is up"),
    ("left", "turn the left side towards you, with the top still up"),
    ("back", "turn the puzzle half way round, with the top still up"),
];
const PYRAMINX_VIEWS: [(&str, &str); 4] = [
    ("front", "look at it as you hold it"),
    ("left", "turn it towards you, with the top corner at the upper right"),
    ("right", "turn it towards you, with the top corner at the upper left"),
    ("bottom", "tip the top away from you, until the back corner points down"),
];

/// Finds the sticker for a letter of the piece that has some letters, in any order.
pub(super) type FindSticker<'a> = &'a dyn Fn(&str, char) -> Option<Sticker>;

fn side(name: char, colour: usize, (place, to_see): (&'static str, &'static str)) -> Side {
    Side { name, letter: name, colour, place: Some(place), to_see: Some(to_see) }
}

/// A cube whose sides have `width` rows of `width` facelets.
pub(super) fn cube(width: usize, sticker: FindSticker) -> Net {
    let mut facelets = Vec::new();
    for (number, (name, [top, left], neighbours)) in CUBE_SIDES.into_iter().enumerate() {
        for (row, column) in (0..width * width).map(|at| (at / width, at % width)) {
            let touches = [row == 0, column == width - 1, row == width - 1, column == 0];
            let others = neighbours
                .into_iter()
                .zip(touches)
                .filter_map(|(other, touches)| touches.then_some(other));
            let piece: String = others.chain([name]).collect();
            facelets.push(Facelet::square(
                number,
                sticker(&piece, name),
                [top * width + row, left * width + column],
                width,
            ));
        }
    }
    let sides = (0..CUBE_SIDES.len()).map(|at| side(CUBE_SIDES[at].0, at, CUBE_VIEWS[at]));
    Net { sides: sides.collect(), facelets }
}

/// A side of the Skewb is that of a 3x3x3 without its edges: four triangles around a diamond.
pub(super) fn skewb(sticker: FindSticker) -> Net {
    let Net { sides, facelets: squares } = cube(3, sticker);
    let mut facelets = Vec::new();
    for side in squares.chunks(9) {
        let [x, y] = side[4].centre();
        for (at, square) in side.iter().enumerate().step_by(2) {
            let [across, down] = [at % 3, at / 3].map(|place| 1.5 * (place as f64 - 1.0));
            let outline = match at {
                4 => vec![[x, y - 1.5], [x + 1.5, y], [x, y + 1.5], [x - 1.5, y]],
                _ => vec![[x + across, y + down], [x, y + down], [x + across, y]],
            };
            facelets.push(Facelet { outline, ..square.clone() });
        }
    }
    Net { sides, facelets }
}

/// The Pyraminx's pieces are named by vertices: `sticker` takes `u` for a tip and `U` for a centre.
pub(super) fn pyraminx(sticker: FindSticker) -> Net {
    const SCALE: f64 = 1.6;
    const ROW_HEIGHT: f64 = 0.866;
    // Each side's name, colour and vertices clockwise, with each vertex's column and row in the
    // text. A gap of one sets the sides apart.
    let sides = [
        ('F', 2, "URL", [[7, 0], [10, 3], [4, 3]]),
        ('L', 1, "ULB", [[6, 0], [3, 3], [0, 0]]),
        ('R', 5, "UBR", [[8, 0], [14, 0], [11, 3]]),
        ('D', 3, "LRB", [[4, 3], [10, 3], [7, 6]]),
    ];
    let mut facelets = Vec::new();
    for (number, (name, _, vertices, places)) in sides.into_iter().enumerate() {
        let letters: Vec<char> = vertices.chars().collect();
        let opposite = "ULRB".chars().find(|vertex| !letters.contains(vertex)).unwrap_or(name);
        let drop = if name == 'D' { 0.3 } else { 0.0 };
        for first in 0..3 {
            let [a, b, c] = [0, 1, 2].map(|next| places[(first + next) % 3].map(f64::from));
            let (vertex, next) = (letters[first], letters[(first + 1) % 3]);
            for (sticker, thirds) in [
                (
                    sticker(&vertex.to_lowercase().to_string(), opposite),
                    [[a, a, a], [a, a, b], [a, a, c]],
                ),
                (sticker(&vertex.to_string(), opposite), [[a, a, b], [a, b, c], [a, a, c]]),
                (sticker(&format!("{vertex}{next}"), vertex), [[a, a, b], [a, b, b], [a, b, c]]),
            ] {
                let corners = thirds.map(mean);
                let [column, row] = mean(corners);
                let outline = corners
                    .map(|[x, y]| [SCALE * x / 2.0, SCALE * ROW_HEIGHT * (y + drop)])
                    .to_vec();
                facelets.push(Facelet {
                    side: number,
                    sticker,
                    row: row as usize,
                    column: column.round() as usize - 1,
                    outline,
                });
            }
        }
    }
    facelets.sort_by_key(|facelet| (facelet.side, facelet.row, facelet.column));
    let sides = sides.into_iter().zip(PYRAMINX_VIEWS);
    let sides = sides.map(|((name, colour, ..), view)| side(name, colour, view));
    Net { sides: sides.collect(), facelets }
}
