//! A sliding puzzle's board, as a graph of neighbouring cells.
//!
//! A slide is a path of the blank along that graph, so no permutation is stored for it. A board of
//! 500 cells on which tiles may be pushed in rows has up to 249,500 slides.

use std::ops::Range;

use super::board::Move;
use crate::group::Orbit;

/// The way that the blank goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Up,
    Down,
    Left,
    Right,
}

/// A move of the blank in a straight line. Each tile on its way goes one cell the other way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slide {
    from: u16,
    to: u16,
    tiles: u16,
    pub direction: Direction,
}

#[derive(Debug)]
pub(crate) struct SlideGraph {
    /// For each cell, its neighbour in each direction.
    neighbours: Vec<[Option<usize>; 4]>,
    /// In the order of the blank's cell. From one cell, the slides of one tile come first.
    slides: Vec<Slide>,
    /// For each cell, the number of its first slide; and one more number for the end.
    firsts: Vec<usize>,
}

impl Direction {
    const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    pub fn letter(self) -> &'static str {
        ["U", "D", "L", "R"][self as usize]
    }

    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }
}

impl Slide {
    /// The blank's cell before the slide.
    #[inline]
    pub fn from(self) -> usize {
        self.from.into()
    }

    /// The blank's cell after it.
    #[inline]
    pub fn to(self) -> usize {
        self.to.into()
    }

    /// The number of tiles that it pushes.
    #[inline]
    pub fn tiles(self) -> usize {
        self.tiles.into()
    }
}

impl SlideGraph {
    /// A rectangle. With `has_pushes`, one move may slide any number of tiles in a line.
    pub fn grid(rows: usize, columns: usize, has_pushes: bool) -> Self {
        let beside = |cell: usize| {
            let (row, column) = (cell / columns, cell % columns);
            [
                (row > 0).then(|| cell - columns),
                (row + 1 < rows).then_some(cell + columns),
                (column > 0).then(|| cell - 1),
                (column + 1 < columns).then_some(cell + 1),
            ]
        };
        let neighbours = (0..rows * columns).map(beside).collect();
        let mut graph = Self { neighbours, slides: Vec::new(), firsts: vec![0] };
        for from in 0..rows * columns {
            let mut slides = Vec::new();
            for direction in Direction::ALL {
                let ends = (1..).zip(graph.ray(from, direction).skip(1));
                let slide =
                    |(tiles, to)| Slide { from: from as u16, to: to as u16, tiles, direction };
                slides.extend(ends.map(slide).take_while(|slide| has_pushes || slide.tiles == 1));
            }
            slides.sort_by_key(|slide| slide.tiles > 1);
            graph.slides.extend(slides);
            graph.firsts.push(graph.slides.len());
        }
        graph
    }

    /// A cell, and those beyond it as far as the edge.
    #[inline]
    fn ray(&self, from: usize, direction: Direction) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(from), move |&cell| self.neighbours[cell][direction as usize])
    }

    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> + use<> {
        self.neighbours[cell].into_iter().flatten()
    }

    /// Every slide, by the number of its move.
    #[inline]
    pub fn slides(&self) -> &[Slide] {
        &self.slides
    }

    /// The numbers of the slides that start from a cell.
    #[inline]
    pub fn slides_from(&self, cell: usize) -> Range<usize> {
        self.firsts[cell]..self.firsts[cell + 1]
    }

    /// The cells that the blank passes in a slide, with both ends.
    #[inline]
    pub fn path(&self, slide: Slide) -> impl Iterator<Item = usize> + Clone {
        self.ray(slide.from(), slide.direction).take(slide.tiles() + 1)
    }

    /// The one move that takes the blank from one cell to another, if there is one.
    #[inline]
    pub fn slide_between(&self, from: usize, to: usize) -> Option<Move> {
        self.slides_from(from).find(|&step| self.slides[step].to() == to).map(Move::numbered)
    }

    /// The cells of a shortest walk of the blank from one cell to another, after the first.
    pub fn walk(&self, from: usize, to: usize) -> Vec<usize> {
        let from_the_end = Orbit::of([to], usize::MAX, |&cell| self.neighbours(cell));
        let nearer = |&cell: &usize| {
            self.neighbours(cell)
                .filter(|_| cell != to)
                .min_by_key(|next| from_the_end.distance(next))
        };
        std::iter::successors(Some(from), nearer).skip(1).collect()
    }
}
