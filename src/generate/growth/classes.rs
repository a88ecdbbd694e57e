//! One board for each class under a puzzle's symmetries, and under inversion where that keeps distance.
//!
//! A board is held as the *look* of each sticker: the first sticker of the goal that looks the same.

use crate::bits::invert;
use crate::compact::Compact;
use crate::group::{Cells, Permutation};
use crate::puzzle::Symmetry;
use crate::simd::{Renaming, renaming};

pub(super) type Looks = Renaming;

/// How a symmetry shows a board.
struct Mirror {
    /// For each cell, the sticker to look at.
    stickers: [u8; 64],
    /// For each look, its digit as it is seen.
    digits: Renaming,
}

/// The mirrors that show one cell as the first.
struct Opening {
    /// That cell's first sticker.
    sticker: u8,
    /// For each look of it, the least digit that those mirrors show, and the ones that show it.
    least: Vec<(u8, Vec<u16>)>,
}

pub(super) struct Classes {
    puzzle: Compact,
    mirrors: Vec<Mirror>,
    /// They find a key's first digit without asking every mirror.
    openings: Vec<Opening>,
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

impl Opening {
    fn new(cells: &Cells, goal: &Looks, mirrors: &[Mirror], cell: usize) -> Option<Self> {
        let own = (0..)
            .zip(mirrors)
            .filter(|(_, mirror)| cells.cell_of(mirror.stickers[0].into()) == cell);
        let least = |look: u8| {
            let digit = |mirror: &Mirror| {
                let turned = cells.turned(look.into(), cells.twist_of(mirror.stickers[0].into()));
                mirror.digits[usize::from(goal[usize::from(turned)])]
            };
            let least = own.clone().map(|(_, mirror)| digit(mirror)).min()?;
            let showing = own.clone().filter(|(_, mirror)| digit(mirror) == least);
            Some((least, showing.map(|(number, _)| number).collect()))
        };
        let least = (0..cells.sticker_count() as u8).map(least).collect::<Option<_>>()?;
        Some(Self { sticker: cells.first_sticker(cell) as u8, least })
    }
}

impl Classes {
    pub fn new(puzzle: &Compact, uses_symmetries: bool) -> Self {
        let cells = &puzzle.data().cells;
        let colours = puzzle.sticker_colours(&puzzle.goal());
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
        let mirror = |symmetry: &Permutation| Mirror {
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
        let mirrors = Vec::from_iter(
            Symmetry::distinct(symmetries).iter().map(|symmetry| mirror(&symmetry.stickers)),
        );
        Self {
            openings: (0..cells.len())
                .filter_map(|cell| Opening::new(cells, &goal, &mirrors, cell))
                .collect(),
            mirrors,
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

    /// Visits boards that have a move to one of this class: at least one of each such class.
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

    /// The least key of a board's class, and the number of boards in that class.
    pub fn key<const WORDS: usize>(&self, board: &Looks) -> ([u64; WORDS], u64) {
        let (sides, side_count) = self.sides(board);
        let digit = |image: u16, cell: usize| {
            let Mirror { stickers, digits } = &self.mirrors[usize::from(image / 2)];
            digits[usize::from(sides[usize::from(image % 2)][usize::from(stickers[cell % 64])])]
        };
        let opened = |side: usize| {
            let side = &sides[side];
            (self.openings.iter())
                .map(|opening| &opening.least[usize::from(side[usize::from(opening.sticker)])])
        };
        let first_digit = (0..side_count).flat_map(opened).map(|(digit, _)| *digit).min();
        // The images that are least so far. One cell nearly always leaves just a few.
        let mut images = [0u16; 512];
        let mut shown = [0u8; 512];
        let mut left = 0;
        for side in 0..side_count {
            for (_, mirrors) in opened(side).filter(|(digit, _)| Some(*digit) == first_digit) {
                for mirror in mirrors {
                    images[left] = 2 * mirror + side as u16;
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
        (key, (side_count * self.mirrors.len() / left) as u64)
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
