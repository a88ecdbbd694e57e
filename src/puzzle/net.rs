//! The outside of a solid puzzle, unfolded: its sides, their facelets and their colours.

use crate::group::Sticker;

#[derive(Clone, Debug)]
pub(crate) struct Net {
    pub sides: Vec<Side>,
    /// Side by side, each in its reading order.
    pub facelets: Vec<Facelet>,
}

/// One face of the solid.
#[derive(Clone, Debug)]
pub(crate) struct Side {
    pub name: String,
    /// How its colour is written, unless a user's cube has come with other letters.
    pub letter: char,
    /// Its colour's place in [`COLOURS`].
    pub colour: usize,
    /// Where it is on the puzzle in the hand, such as "back". A file's sides have only names.
    pub place: Option<&'static str>,
    /// How to turn the puzzle, from the way that it is held, to see this side as the net shows it.
    pub to_see: Option<&'static str>,
}

/// One coloured patch.
#[derive(Clone, Debug)]
pub(crate) struct Facelet {
    pub side: usize,
    /// `None` for a centre that is not among the puzzle's pieces, since it never moves.
    pub sticker: Option<Sticker>,
    /// Its place among the characters of a drawing in text.
    pub row: usize,
    pub column: usize,
    /// Its corners in a picture, in which a cube's facelet is 1 wide.
    pub outline: Vec<[f64; 2]>,
}

/// The colours of sides, each with its name and its red, green and blue. The first six are a cube's.
pub(crate) const COLOURS: [(&str, [u8; 3]); 13] = [
    ("white", [255, 255, 255]),
    ("red", [240, 82, 82]),
    ("green", [47, 191, 98]),
    ("yellow", [255, 224, 51]),
    ("orange", [255, 159, 46]),
    ("blue", [90, 156, 255]),
    ("pink", [255, 168, 214]),
    ("lime", [196, 240, 96]),
    ("cyan", [110, 226, 236]),
    ("violet", [190, 140, 250]),
    ("tan", [214, 180, 134]),
    ("mint", [190, 245, 215]),
    ("silver", [176, 180, 188]),
];

impl Facelet {
    pub fn centre(&self) -> [f64; 2] {
        mean(self.outline.iter().copied())
    }
}

pub(crate) fn mean(points: impl IntoIterator<Item = [f64; 2]>) -> [f64; 2] {
    let (count, sum) = points.into_iter().fold((0.0, [0.0; 2]), |(count, [x, y]), point| {
        (count + 1.0, [x + point[0], y + point[1]])
    });
    sum.map(|sum| sum / count)
}

impl Net {
    pub fn facelet_of(&self, sticker: Sticker) -> Option<&Facelet> {
        self.facelets.iter().find(|facelet| facelet.sticker == Some(sticker))
    }

    pub fn side_of(&self, sticker: Sticker) -> Option<usize> {
        self.facelet_of(sticker).map(|facelet| facelet.side)
    }

    /// The facelets' numbers, row by row of the whole net.
    pub fn by_rows(&self) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.facelets.len());
        order.sort_by_key(|&at| (self.facelets[at].row, self.facelets[at].column));
        order
    }

    /// The names of some sides, such as `URFDLB`. Spaces keep them apart if some are longer.
    pub fn order_named(&self, sides: &[usize]) -> String {
        let gap =
            if self.sides.iter().all(|side| side.name.chars().count() == 1) { "" } else { " " };
        Vec::from_iter(sides.iter().map(|&side| self.sides[side].name.as_str())).join(gap)
    }

    /// The sides' numbers, as the net is read: U, L, F, R, B and D on a cube.
    pub fn sides_as_read(&self) -> Vec<usize> {
        let sides: indexmap::IndexSet<usize> =
            self.by_rows().into_iter().map(|at| self.facelets[at].side).collect();
        sides.into_iter().collect()
    }
}
