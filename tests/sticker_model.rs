//! A cube as stickers in space, which shares nothing with the library's pieces.

type Vector = [i32; 3];

/// Each side in Kociemba's order: its letter, and the directions out of it, to its right and down it.
const SIDES: [(char, Vector, Vector, Vector); 6] = [
    ('U', [0, 1, 0], [1, 0, 0], [0, 0, 1]),
    ('R', [1, 0, 0], [0, 0, -1], [0, -1, 0]),
    ('F', [0, 0, 1], [1, 0, 0], [0, -1, 0]),
    ('D', [0, -1, 0], [1, 0, 0], [0, 0, -1]),
    ('L', [-1, 0, 0], [0, 0, 1], [0, -1, 0]),
    ('B', [0, 0, -1], [-1, 0, 0], [0, -1, 0]),
];

#[derive(Clone)]
pub struct Cube {
    width: i32,
    /// Each sticker's middle, in half-widths of a piece from the cube's, and its colour.
    stickers: Vec<(Vector, char)>,
}

/// A solved cube of this width, after some moves.
pub fn after(width: i32, moves: &str) -> Cube {
    let mut model = Cube::solved(width);
    model.play(moves);
    model
}

fn dot(a: Vector, b: Vector) -> i32 {
    (0..3).map(|axis| a[axis] * b[axis]).sum()
}

impl Cube {
    pub fn solved(width: i32) -> Self {
        let mut stickers = Vec::new();
        for (letter, out, right, down) in SIDES {
            for at in 0..width * width {
                let [row, column] = [at / width, at % width].map(|place| 2 * place + 1 - width);
                stickers.push((
                    [0, 1, 2].map(|i| width * out[i] + column * right[i] + row * down[i]),
                    letter,
                ));
            }
        }
        Self { width, stickers }
    }

    /// The side of a move, and how far along its axis the stickers that it takes lie.
    fn numbered_layers(&self, name: &str) -> (char, std::ops::RangeInclusive<i32>) {
        let (numbers, letters) = name.split_at(name.find(char::is_alphabetic).unwrap());
        let is_block = letters.ends_with(char::is_lowercase);
        let [first, last] = match (numbers.split_once('-'), numbers.parse().ok()) {
            (Some((first, last)), _) => [first, last].map(|own| own.parse().unwrap()),
            (None, last) if is_block => [1, last.unwrap_or(2)],
            (None, layer) => [layer.unwrap_or(1); 2],
        };
        (letters.to_uppercase().remove(0), self.width - 2 * last..=self.width + 2 - 2 * first)
    }

    /// Plays moves such as `R Uw2 M' x`, and SiGN's `2R`, `3Rw` and `2-3r`.
    pub fn play(&mut self, moves: &str) {
        for word in moves.split_whitespace() {
            let name = word.trim_end_matches(['2', '\'']);
            let (side, layers) = match name {
                "x" => ('R', -99..=99),
                "y" => ('U', -99..=99),
                "z" => ('F', -99..=99),
                "M" => ('L', 0..=0),
                "E" => ('D', 0..=0),
                "S" => ('F', 0..=0),
                _ => self.numbered_layers(name),
            };
            let axis = SIDES.iter().find(|known| known.0 == side).unwrap().1;
            let quarters =
                ["", "2", "'"].iter().position(|&suffix| suffix == &word[name.len()..]).unwrap()
                    + 1;
            for (place, _) in
                self.stickers.iter_mut().filter(|(place, _)| layers.contains(&dot(*place, axis)))
            {
                for _ in 0..quarters {
                    let p = *place;
                    let cross = |i: usize| {
                        p[(i + 1) % 3] * axis[(i + 2) % 3] - p[(i + 2) % 3] * axis[(i + 1) % 3]
                    };
                    *place = [0, 1, 2].map(|i| cross(i) + axis[i] * dot(p, axis));
                }
            }
        }
    }

    pub fn facelets(&self) -> String {
        let colour = |(place, _): &(Vector, char)| {
            self.stickers.iter().find(|own| own.0 == *place).unwrap().1
        };
        Self::solved(self.width).stickers.iter().map(colour).collect()
    }

    /// The numbers of the facelets whose own stickers are elsewhere.
    pub fn displaced(&self) -> Vec<usize> {
        let solved = Self::solved(self.width).stickers;
        (0..solved.len()).filter(|&at| solved[at].0 != self.stickers[at].0).collect()
    }

    /// The colour of the middle of a side; on a 2x2x2, that of the side where the corner DLB is home.
    pub fn colour_of(&self, side: char) -> char {
        let out = SIDES.iter().find(|known| known.0 == side).unwrap().1;
        let corner = |place: Vector| place.iter().all(|&along| along < 0);
        let is_sample = |place: Vector| match self.width {
            2 => corner(place) && dot(place, out).abs() == 2,
            width => dot(place, out) == width && dot(place, place) == width * width,
        };
        let (place, colour) = *self.stickers.iter().find(|own| is_sample(own.0)).unwrap();
        let opposite = "DLBURF".as_bytes()["URFDLB".find(colour).unwrap()] as char;
        if dot(place, out) > 0 { colour } else { opposite }
    }

    /// The colours of each piece, each with the side that it is on.
    pub fn pieces(&self) -> Vec<Vec<(char, char)>> {
        let mut pieces = std::collections::BTreeMap::<Vector, Vec<_>>::new();
        for &(place, colour) in &self.stickers {
            let side = SIDES.iter().find(|side| dot(place, side.1) == self.width).unwrap();
            let middle = [0, 1, 2].map(|i| place[i] - side.1[i]);
            pieces.entry(middle).or_default().push((colour, side.0));
        }
        pieces.into_values().collect()
    }

    pub fn is_solved(&self) -> bool {
        let facelets = self.facelets().into_bytes();
        facelets.chunks(facelets.len() / 6).all(|side| side.iter().all(|&colour| colour == side[0]))
    }
}
