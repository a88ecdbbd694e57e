//! The gap bound, which needs no table (Helmert, 2010).
//!
//! Take the stickers as one row. A *gap* lies between two neighbours on the board that are not
//! neighbours in the goal. Every gap must be mended, and a move can mend only as many as it can make.

use super::board::Move;
use super::model::Puzzle;
use crate::group::Sticker;

/// With more, the bound is too weak to be worth its time.
const MOST_MENDED: usize = 2;

/// Two places in the row. Place 0 is before its start, sticker `n` is place `n + 1`, and one more
/// place is after its end.
type Pair = [usize; 2];

pub(crate) struct Gaps {
    stickers: usize,
    /// 1 if pieces have two stickers, and else 0: what tells a piece's last sticker from its first.
    pub flip: usize,
    /// Whether the row's start, and its end, count as neighbours of the stickers that belong there.
    pub ends: [bool; 2],
    /// The most gaps that one move mends.
    pub mended: usize,
    /// For each move, the pairs that it makes neighbours, and the pairs of neighbours that it parts.
    joins: Vec<[Vec<Pair>; 2]>,
}

impl Gaps {
    /// `None` unless the moves are many and each keeps most neighbours together, as reversals do.
    pub fn of(puzzle: &Puzzle) -> Option<Self> {
        let ways = puzzle.orientations()[0];
        let mut pieces = puzzle.data().goal.iter().zip(puzzle.orientations());
        let is_a_row = ways <= 2
            && pieces.all(|(piece, &own)| (piece.twist, piece.modulus, own) == (0, ways, ways));
        if !is_a_row || !puzzle.has_distinct_pieces() || puzzle.rules().len() + 1 < puzzle.cells() {
            return None;
        }
        let stickers = puzzle.data().cells.sticker_count();
        let with_ends = |ends: [bool; 2]| {
            let mut gaps =
                Self { stickers, flip: usize::from(ways - 1), ends, mended: 0, joins: Vec::new() };
            for rule in puzzle.rules() {
                let joins = [&rule.permutation, &rule.permutation.inverse()]
                    .map(|effect| gaps.broken_by(effect.sources()));
                gaps.mended = Some(gaps.mended.max(joins[1].len()))
                    .filter(|&mended| mended <= MOST_MENDED)?;
                let [joined, parted] = joins;
                gaps.joins.push([
                    joined.into_iter().map(|(_, met)| met).collect(),
                    parted.into_iter().map(|(own, _)| own).collect(),
                ]);
            }
            (gaps.mended > 0).then_some(gaps)
        };
        [[true, true], [false, true], [true, false]]
            .into_iter()
            .filter_map(with_ends)
            .min_by_key(|gaps| gaps.mended)
    }

    /// Whether it is so near the truth that no small table would add to it.
    pub fn is_tight(&self) -> bool {
        self.mended == 1 && self.flip == 0
    }

    /// Each move's number, with each pair of places whose stickers it makes neighbours.
    pub fn joined_pairs(&self) -> impl Iterator<Item = (usize, Pair)> {
        let moves = self.joins.iter().enumerate();
        moves.flat_map(|(step, [joined, _])| joined.iter().map(move |&pair| (step, pair)))
    }

    /// Each pair of neighbouring places that counts.
    fn neighbours(&self) -> impl Iterator<Item = Pair> + use<> {
        (usize::from(!self.ends[0])..self.stickers + usize::from(self.ends[1]))
            .map(|place| [place, place + 1])
    }

    /// Whether the things that belong on these two places are apart in the goal.
    #[inline(always)]
    fn is_gap(&self, [one, other]: Pair) -> bool {
        one.abs_diff(other) != 1
    }

    /// The pairs of neighbours that a function of the stickers takes apart, each with where it takes them.
    fn broken_by(&self, images: &[Sticker]) -> Vec<(Pair, Pair)> {
        let image = |place: usize| {
            images.get(place.wrapping_sub(1)).map_or(place, |&image| usize::from(image) + 1)
        };
        self.neighbours()
            .map(|pair| (pair, pair.map(image)))
            .filter(|&(_, images)| self.is_gap(images))
            .collect()
    }

    /// The gaps among some pairs of places of a board, which is given by each cell's piece and twist.
    #[inline(always)]
    fn among(&self, pairs: impl Iterator<Item = Pair>, contents: &[Sticker]) -> usize {
        let home = |place: usize| match contents.get(place.wrapping_sub(1) >> self.flip) {
            Some(&content) => (usize::from(content) ^ (place - 1) & self.flip) + 1,
            None => place,
        };
        pairs.filter(|pair| self.is_gap(pair.map(home))).count()
    }

    pub fn count(&self, contents: &[Sticker]) -> usize {
        self.among(self.neighbours(), contents)
    }

    /// What a move adds to the count.
    #[inline(always)]
    pub fn change(&self, contents: &[Sticker], step: Move) -> isize {
        let [made, lost] = self.joins[step.index()]
            .each_ref()
            .map(|pairs| self.among(pairs.iter().copied(), contents));
        made as isize - lost as isize
    }
}
