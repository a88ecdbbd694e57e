//! Scores the children of a beam's nodes. Each step is taken for a whole batch, so that its cache
//! misses overlap.

use std::sync::atomic::Ordering::Relaxed;

use super::perimeter::{Perimeter, hash_of};
use super::phase::{Guide, Lookup};
use super::score::Score;
use super::turns::MOST_TURNS;

const PARENT_BITS: u32 = 24;

/// A node's parent, by its place in its level, and the column that leads from there.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub parent: u32,
    pub column: u8,
}

/// A child, in one number that sorts by score and then at random: score, noise, parent and column.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Child(u64);

/// Which children are wanted.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub score: Score,
    /// The most moves that they may still need.
    pub distance: usize,
}

/// Some nodes of one level.
pub(super) struct Batch<'a> {
    /// The place of the first in its level.
    pub first: usize,
    pub edges: &'a [Edge],
    /// Their values, one node after another.
    pub values: &'a [u32],
}

impl Child {
    const NOISE_BITS: u32 = u32::BITS - Score::BITS;

    #[inline(always)]
    pub fn new(score: Score, Edge { parent, column }: Edge) -> Self {
        let edge = u64::from(parent << u8::BITS | u32::from(column));
        let noise = edge.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - Self::NOISE_BITS);
        Self((u64::from(score.0) << Self::NOISE_BITS | noise) << u32::BITS | edge)
    }

    pub fn score(self) -> Score {
        Score((self.0 >> (u32::BITS + Self::NOISE_BITS)) as u32)
    }

    pub fn edge(self) -> Edge {
        Edge { parent: (self.0 >> u8::BITS) as u32 & !(!0 << PARENT_BITS), column: self.0 as u8 }
    }
}

impl Guide<'_> {
    /// Whether its tables may take a board for arrived that is not in the subgroup.
    pub fn may_mislead(&self) -> bool {
        self.phase.has_misled.load(Relaxed)
            || self.tables.len() == 1 && self.phase.outlook.ln_blindness > 0
    }

    /// The moves in which a board of this score will arrive, if the tables know that and do not mislead.
    pub fn sure_distance(&self, score: Score) -> Option<usize> {
        let Guide { phase, tables, .. } = self;
        let is_exact = tables.len() == 1 && phase.greatest_cost == 1;
        let distance = if is_exact { Some(score.mean_distance(1)) } else { score.true_distance() };
        let is_below_the_cap =
            |&own: &usize| tables.iter().all(|table| own < table.layout.farthest().into());
        distance.filter(is_below_the_cap).map(|own| own * usize::from(phase.greatest_cost))
    }

    pub fn score(&self, values: &[u32]) -> Score {
        let weights =
            self.tables.iter().map(|own| Score::weight(own.distance(own.entry_of(values))));
        let score = Score::of_sum(weights.sum());
        self.perimeter
            .map_or(score, |own| score.by_perimeter(own.distance(hash_of(values.iter().copied()))))
    }
}

impl Batch<'_> {
    pub fn children(&self, guide: &Guide, limits: Limits) -> Vec<Child> {
        let mut rows = Vec::new();
        guide.phase.write_rows(self.values, &mut rows);
        let (offsets, edges) = self.candidates(guide, &rows);
        let mut lookup = Lookup::default();
        let (mut sums, mut greatest) = (vec![0; offsets.len()], vec![0; offsets.len()]);
        for table in &guide.tables {
            let distances = lookup.distances(guide, table, &rows, &offsets);
            for ((sum, greatest), &distance) in sums.iter_mut().zip(&mut greatest).zip(distances) {
                *sum += Score::weight(distance);
                *greatest = distance.max(*greatest);
            }
        }
        let mut scores = Vec::from_iter(sums.into_iter().map(Score::of_sum));
        let mut worst = limits.score;
        if let Some(perimeter) = guide.perimeter {
            let near = (0..offsets.len()).filter(|&at| greatest[at] <= perimeter.radius);
            let near = Vec::from_iter(near.map(|at| (at, offsets[at] as usize)));
            self.favour_the_near(guide, perimeter, &rows, &near, &mut scores);
            // Its outermost level is not whole, but what it lacks is at least that far.
            if limits.distance < perimeter.radius.into() {
                worst = worst.min(Score(limits.distance as u32));
            }
        }
        let is_wanted =
            |&at: &usize| scores[at] <= worst && usize::from(greatest[at]) <= limits.distance;
        (0..edges.len()).filter(is_wanted).map(|at| Child::new(scores[at], edges[at])).collect()
    }

    /// The children that are worth scoring: where each one's first value is among the rows, and its edge.
    fn candidates(&self, guide: &Guide, rows: &[u32]) -> (Vec<u32>, Vec<Edge>) {
        let (count, width) = (guide.phase.coordinates.len(), guide.phase.columns.len());
        let room = self.edges.len() * width;
        let (mut offsets, mut edges) = (Vec::with_capacity(room), Vec::with_capacity(room));
        for (at, edge) in self.edges.iter().enumerate() {
            // A turn that changes no value brings the board no nearer.
            let changes = &mut [0; MOST_TURNS][..width];
            let own_rows = rows[at * count * width..].chunks_exact(width);
            for (row, value) in own_rows.zip(&self.values[at * count..][..count]) {
                changes.iter_mut().zip(row).for_each(|(change, next)| *change |= next ^ value);
            }
            let followers = guide.phase.followers(edge.column).iter();
            for &column in followers.filter(|&&own| changes[usize::from(own)] != 0) {
                offsets.push((at * count * width) as u32 + u32::from(column));
                edges.push(Edge { parent: (self.first + at) as u32, column });
            }
        }
        (offsets, edges)
    }

    /// Looks some children up in the perimeter. Each is its place among the scores, and its offset.
    fn favour_the_near(
        &self,
        guide: &Guide,
        perimeter: Perimeter,
        rows: &[u32],
        children: &[(usize, usize)],
        scores: &mut [Score],
    ) {
        let (count, width) = (guide.phase.coordinates.len(), guide.phase.columns.len());
        let hash =
            |&(_, offset): &(usize, usize)| hash_of((0..count).map(|at| rows[offset + at * width]));
        let hashes = Vec::from_iter(children.iter().map(hash));
        let found = Vec::from_iter(hashes.into_iter().map(|hash| perimeter.distance(hash)));
        for (&(child, offset), found) in children.iter().zip(found) {
            // A way that has entered the perimeter and turns back gets no further favour.
            let parent = &self.values[offset / (count * width) * count..][..count];
            let goes_on = |&own: &u8| {
                perimeter
                    .distance(hash_of(parent.iter().copied()))
                    .is_none_or(|before| own <= before)
            };
            scores[child] = scores[child].by_perimeter(found.filter(goes_on));
        }
    }
}
