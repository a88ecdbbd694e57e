//! Lets a search count a whole class of boards while it visits only one of them.
//!
//! A board's conjugates under the puzzle's symmetries are all as far from the goal as the board. So
//! is its inverse, if the boards form a group and every move has an inverse. Call all those the
//! board's *images*, and the set of them its *class*. A class is named by the least of its images,
//! read as a number with a digit for each cell. That number is its *key*. By the orbit-stabiliser
//! theorem, the class's size is the number of ways to make an image, over the number that give the key.
//!
//! To make every image would cost cells times symmetries. So the key is found a digit at a time,
//! and each digit drops the images that are not least so far. Very few outlast the first two.
//!
//! Equal tiles must compare equal. So a board holds the *look* of each sticker, which is the first
//! sticker of the goal that looks the same.

use std::collections::BTreeSet;

use crate::bits::invert;
use crate::compact::Compact;
use crate::group::{Cells, Permutation};
use crate::puzzle::{Board, Symmetry, sticker_colours};
use crate::simd::{Renaming, renaming};

pub(super) type Looks = Renaming;

/// Reads the digits of s⁻¹gs from a board g, for one symmetry s.
struct Conjugator {
    /// For each cell of the conjugate, the sticker of the board that decides its digit.
    stickers: [u8; 64],
    /// For each look that the board may have there, the conjugate's digit.
    digits: Renaming,
}

/// A shortcut to the key's first digit, where all the images are still in the running. The
/// conjugates that take their first digit from one cell of the board depend on nothing else, so the
/// winners among them can be listed beforehand.
struct FirstDigit {
    /// The first sticker of that cell.
    sticker: u8,
    /// For each look that the sticker may have: the least first digit of those conjugates, and the
    /// numbers of the conjugators that give that digit.
    least: Vec<(u8, Vec<u16>)>,
}

pub(super) struct Classes {
    puzzle: Compact,
    conjugators: Vec<Conjugator>,
    /// One for each cell that some symmetry brings to the first.
    first_digits: Vec<FirstDigit>,
    has_inversion: bool,
    /// For each cell, the bits of its digit, and the looks that its digits stand for.
    cells: Vec<(u32, Vec<u8>)>,
    /// For each look, the look of the next sticker round its piece.
    turned: Renaming,
    /// For each move, the cell that it leaves any blank on, and how to take it back.
    undoings: Vec<(u8, Renaming)>,
    pub goal: Looks,
    pub is_two_way: bool,
}

impl Conjugator {
    #[inline]
    fn digit(&self, board: &Looks, cell: usize) -> u8 {
        self.digits[usize::from(board[usize::from(self.stickers[cell % 64])])]
    }
}

impl FirstDigit {
    fn new(cells: &Cells, goal: &Looks, conjugators: &[Conjugator], cell: usize) -> Option<Self> {
        let own = (0..)
            .zip(conjugators)
            .filter(|(_, conjugator)| cells.cell_of(conjugator.stickers[0].into()) == cell);
        let least = |look: u8| {
            let digit = |conjugator: &Conjugator| {
                let turned =
                    cells.turned(look.into(), cells.twist_of(conjugator.stickers[0].into()));
                conjugator.digits[usize::from(goal[usize::from(turned)])]
            };
            let least = own.clone().map(|(_, conjugator)| digit(conjugator)).min()?;
            let showing = own.clone().filter(|(_, conjugator)| digit(conjugator) == least);
            Some((least, showing.map(|(number, _)| number).collect()))
        };
        let least = (0..cells.sticker_count() as u8).map(least).collect::<Option<_>>()?;
        Some(Self { sticker: cells.first_sticker(cell) as u8, least })
    }
}

impl Classes {
    pub fn new(puzzle: &Compact, uses_symmetries: bool) -> Self {
        let cells = &puzzle.data().cells;
        let colours = sticker_colours(puzzle, &puzzle.goal());
        let stickers = 0..cells.sticker_count() as u8;
        let orbit = |sticker: u8| puzzle.orbit_of(cells.cell_of(sticker.into()));
        let are_alike = |a: u8, b: u8| {
            orbit(a) == orbit(b) && colours[usize::from(a)] == colours[usize::from(b)]
        };
        let goal = renaming(
            stickers
                .clone()
                .map(|own| stickers.clone().find(|&first| are_alike(first, own)).unwrap_or(own)),
        );
        let looks_beside = |own: u8| {
            Vec::from_iter(
                stickers
                    .clone()
                    .filter(|&look| goal[usize::from(look)] == look && orbit(look) == orbit(own)),
            )
        };
        let digits = Vec::from_iter(stickers.clone().map(|own| {
            looks_beside(own).partition_point(|&look| look < goal[usize::from(own)]) as u8
        }));
        let symmetries =
            &puzzle.symmetries()[..if uses_symmetries { puzzle.symmetries().len() } else { 1 }];
        let conjugator = |symmetry: &Permutation| Conjugator {
            stickers: std::array::from_fn(|cell| {
                symmetry.source(cells.first_sticker(cell % cells.len())) as u8
            }),
            digits: renaming(
                symmetry.inverse().sources().iter().map(|&sticker| digits[usize::from(sticker)]),
            ),
        };
        let cell = |cell: usize| {
            let looks = looks_beside(cells.first_sticker(cell) as u8);
            (looks.len().next_power_of_two().ilog2(), looks)
        };
        let is_two_way = puzzle.move_set().has_all_inverses();
        let blanks = puzzle.moves().map(|step| puzzle.move_set().blank_cells(step)[1] as u8);
        let conjugators = Vec::from_iter(
            Symmetry::distinct(symmetries).iter().map(|symmetry| conjugator(&symmetry.stickers)),
        );
        Self {
            first_digits: (0..cells.len())
                .filter_map(|cell| FirstDigit::new(cells, &goal, &conjugators, cell))
                .collect(),
            conjugators,
            has_inversion: uses_symmetries
                && is_two_way
                && !puzzle.slides()
                && stickers.clone().all(|own| goal[usize::from(own)] == own),
            cells: (0..cells.len()).map(cell).collect(),
            turned: renaming(
                stickers.clone().map(|own| goal[usize::from(cells.turned(own.into(), 1))]),
            ),
            undoings: blanks.zip(puzzle.renamings().iter().copied()).collect(),
            puzzle: puzzle.clone(),
            goal,
            is_two_way,
        }
    }

    pub fn key_bits(&self) -> u32 {
        self.cells.iter().map(|(bits, _)| bits).sum()
    }

    /// No class has more neighbours.
    pub fn degree(&self) -> usize {
        self.puzzle.move_set().degree() * (1 + usize::from(self.has_inversion))
    }

    /// The board, and its inverse if that is of its class.
    fn sides(&self, board: &Looks) -> ([Looks; 2], usize) {
        let mut sides = [*board; 2];
        if self.has_inversion {
            invert(&board[..self.puzzle.data().cells.sticker_count()], &mut sides[1]);
        }
        (sides, 1 + usize::from(self.has_inversion))
    }

    /// Visits at least one board of each class that has a move into this board's class. A conjugate's
    /// neighbours are conjugates of the board's own, so they add nothing. But the inverse's neighbours
    /// are the board with a move made before it, and so must be visited too.
    pub fn each_origin(&self, board: &Looks, mut visit: impl FnMut(&Looks)) {
        let (data, (sides, count)) = (self.puzzle.data(), self.sides(board));
        let blank = data.blank_cell.map_or(0, |blank| {
            board.iter().take_while(|&&look| usize::from(look) != blank).count() as u8
        });
        let mut origin = *board;
        for side in &sides[..count] {
            for (_, undoing) in self.undoings.iter().filter(|(cell, _)| *cell == blank) {
                for (look, &source) in origin.iter_mut().zip(&undoing[..data.cells.sticker_count()])
                {
                    *look = side[usize::from(source)];
                }
                visit(&origin);
            }
        }
    }

    /// The key of a board's class, and the number of boards in that class.
    pub fn key<const WORDS: usize>(&self, board: &Looks) -> ([u64; WORDS], u64) {
        let (sides, side_count) = self.sides(board);
        let digit = |image: u16, cell: usize| {
            self.conjugators[usize::from(image / 2)].digit(&sides[usize::from(image % 2)], cell)
        };
        let candidates = |side: usize| {
            let side = &sides[side];
            (self.first_digits.iter())
                .map(|first| &first.least[usize::from(side[usize::from(first.sticker)])])
        };
        let first_digit = (0..side_count).flat_map(candidates).map(|(digit, _)| *digit).min();
        // The images that are least so far, each as twice its conjugator's number, plus 1 for the inverse.
        let mut images = [0u16; 512];
        let mut shown = [0u8; 512];
        let mut left = 0;
        for side in 0..side_count {
            for (_, conjugators) in
                candidates(side).filter(|(digit, _)| Some(*digit) == first_digit)
            {
                for conjugator in conjugators {
                    images[left] = 2 * conjugator + side as u16;
                    left += 1;
                }
            }
        }
        let mut key = [0; WORDS];
        key[0] = first_digit.unwrap_or(0).into();
        let mut at = self.cells[0].0 as usize;
        for (cell, &(bits, _)) in self.cells.iter().enumerate().skip(1) {
            let mut least = digit(images[0], cell);
            if left > 1 {
                for (shown, &image) in shown.iter_mut().zip(&images[..left]) {
                    *shown = digit(image, cell);
                    least = least.min(*shown);
                }
                let before = std::mem::take(&mut left);
                for place in 0..before {
                    images[left] = images[place];
                    left += usize::from(shown[place] == least);
                }
            }
            let wide = u128::from(least) << (at % 64);
            key[at / 64 % WORDS] |= wide as u64;
            key[(at / 64 + 1) % WORDS] |= (wide >> 64) as u64;
            at += bits as usize;
        }
        (key, (side_count * self.conjugators.len() / left) as u64)
    }

    /// All the boards of a board's class.
    pub fn members(&self, board: &Looks) -> BTreeSet<Board> {
        let colours = sticker_colours(&self.puzzle, &self.puzzle.goal());
        let image = |side: &Looks, conjugator: &Conjugator| {
            let mut image = self.puzzle.goal();
            for (cell, (_, looks)) in self.cells.iter().enumerate() {
                let look = looks[usize::from(conjugator.digit(side, cell))];
                image.poses[cell] = colours[usize::from(look)];
            }
            self.puzzle.embed(image)
        };
        let (sides, count) = self.sides(board);
        let images = |side| self.conjugators.iter().map(move |conjugator| image(side, conjugator));
        sides[..count].iter().flat_map(images).collect()
    }

    /// The board that has this key.
    pub fn board<const WORDS: usize>(&self, key: &[u64; WORDS]) -> Looks {
        let cells = &self.puzzle.data().cells;
        let mut board = self.goal;
        let mut at = 0;
        for (cell, (bits, looks)) in self.cells.iter().enumerate() {
            let wide =
                u128::from(key[at / 64 % WORDS]) | u128::from(key[(at / 64 + 1) % WORDS]) << 64;
            let mut look = looks[(wide >> (at % 64)) as usize % (1 << bits)];
            for sticker in
                &mut board[cells.first_sticker(cell).into()..][..cells.twists()[cell].into()]
            {
                *sticker = look;
                look = self.turned[usize::from(look)];
            }
            at += *bits as usize;
        }
        board
    }
}
