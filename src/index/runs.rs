//! Runs of consecutive ranks that every move keeps together.
//!
//! The vertices that agree on all but the last few digits are such a run: they differ only in the
//! order of the last tiles, or by an element of a small subgroup. A move takes one run onto
//! another, and reorders it in one of few ways.

use super::combinations::choose;
use super::graph::{Graph, Numbering};
use super::layout::Class;
use super::{Places, lane_of};
use crate::bits::position_of;
use crate::simd::portable::Portable;
use crate::simd::{LANE, Lane, Simd};

/// The order of this many tiles fits a `u128`, at five bits each.
const MOST_TILES: usize = 25;

/// One way to cut a graph's ranks into runs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Runs {
    /// The vertices in a run.
    pub len: u64,
    /// The tiles whose order varies, or 0 if the runs are cosets.
    tiles: usize,
    /// Whether some of those are alike. If not, a move's reordering is known by one vertex.
    pub has_repeats: bool,
}

impl Graph {
    fn last_classes(&self) -> Vec<&Class> {
        let Numbering::Ranked(ranking) = &self.numbering else { return Vec::new() };
        // The blank decides which moves there are, so it must stay where it is.
        let mut classes = ranking.last_classes();
        classes.retain(|class| class.first_slot > 0 || !self.puzzle.slides());
        classes
    }

    /// The number of tiles at the end that all differ and share an orbit.
    pub fn distinct_tiles_at_end(&self) -> usize {
        let classes = self.last_classes().into_iter().zip(1..);
        classes.take_while(|&(class, free)| class.size == 1 && class.radix == free).count()
    }

    /// The longest runs that have at most `most` vertices.
    pub fn runs(&self, most: u64) -> Runs {
        let mut runs = Runs { len: 1, tiles: 0, has_repeats: false };
        if let Numbering::Sifted(sifting) = &self.numbering {
            runs.len = sifting.subgroups().take_while(|&order| order <= most).last().unwrap_or(1);
        }
        for class in self.last_classes() {
            let len = runs.len.saturating_mul(class.radix);
            let tiles = runs.tiles + class.size;
            if len > most || tiles > MOST_TILES {
                break;
            }
            runs = Runs { len, tiles, has_repeats: runs.has_repeats || class.size > 1 };
        }
        runs
    }

    /// The lengths of the runs that there are, shortest first. The last is the whole graph.
    pub fn run_lengths(&self) -> Vec<u64> {
        let classes = self.last_classes();
        let mut lengths =
            Vec::from_iter(classes.iter().map(|class| class.weight.saturating_mul(class.radix)));
        match &self.numbering {
            Numbering::Sifted(sifting) => lengths.extend(sifting.subgroups()),
            Numbering::Ranked(ranking) if classes.len() == ranking.class_count() => {
                lengths.extend(ranking.twist_runs());
            }
            _ => {}
        }
        lengths.push(self.len());
        lengths.dedup();
        lengths
    }

    /// The lengths of the runs that every move reorders in one way, whichever run it is.
    pub fn alike_run_lengths(&self) -> Vec<u64> {
        match &self.numbering {
            Numbering::Ranked(ranking) if !self.puzzle.slides() => {
                ranking.lone_twist_weights().collect()
            }
            _ => Vec::new(),
        }
    }

    /// The runs of this length that the edges of one such run lead to, by their numbers. That run
    /// itself is the first, whether or not an edge stays within it.
    pub fn neighbouring_runs(&self, len: u64, run: usize) -> Vec<usize> {
        let first = self.unrank(Portable, run as u64 * len);
        let mut runs = vec![run];
        for step in self.legal_moves(&first).moves() {
            let target = (self.rank(Portable, &self.after(Portable, &first, step)) / len) as usize;
            if !runs.contains(&target) {
                runs.push(target);
            }
        }
        runs
    }
}

impl Runs {
    /// Says how a move reorders a run, given where it takes the run's first vertex.
    #[inline(always)]
    pub fn reordering(&self, graph: &Graph, moved: &Places, rank: u64) -> u128 {
        let (Numbering::Ranked(ranking), true) = (&graph.numbering, self.has_repeats) else {
            return (rank % self.len).into();
        };
        let stickers = &moved[graph.pieces.len() - self.tiles..graph.pieces.len()];
        let taken = stickers.iter().fold(0, |taken, &own| taken | ranking.bit_of(own));
        let lower = |own: u8| (taken & (ranking.bit_of(own) - 1)).count_ones();
        stickers.iter().fold(0, |order, &own| order << 5 | u128::from(lower(own)))
    }

    /// The [`reordering`](Self::reordering) of a move that changes nothing.
    #[inline(always)]
    pub fn unchanged(&self, graph: &Graph) -> u128 {
        if self.has_repeats { self.reordering(graph, &graph.unrank(Portable, 0), 0) } else { 0 }
    }

    /// A bound on the number of different [`reordering`](Self::reordering)s.
    pub fn most_reorderings(&self, graph: &Graph) -> u64 {
        if !self.has_repeats {
            return self.len;
        }
        let by_cells =
            choose(graph.compact.as_ref().map_or(0, |compact| compact.cells()), self.tiles)
                .saturating_mul(graph.renamings.len() as u64);
        (1..=self.tiles as u64).fold(1, u64::saturating_mul).min(by_cells)
    }

    /// Prepares to list every `stride`th vertex of a run.
    pub fn members(&self, graph: &Graph, stride: u64) -> Members {
        let first = graph.unrank(Portable, 0);
        let order = |rank: u64| {
            let places = graph.unrank(Portable, rank);
            let slots = graph.pieces.len();
            std::array::from_fn(
                |slot| if slot < slots { position_of(&first, places[slot]) } else { slot } as u8,
            )
        };
        let ranks = (0..self.len).step_by(stride as usize);
        let orders: Vec<Places> =
            if self.tiles > 0 { ranks.map(order).collect() } else { Vec::new() };
        Members {
            stride,
            short_orders: orders
                .iter()
                .map(lane_of)
                .filter(|_| graph.pieces.len() <= LANE)
                .collect(),
            orders,
        }
    }
}

/// Lists vertices of a run from its first, with no unranking where that can be helped.
pub(crate) struct Members {
    stride: u64,
    /// How each reorders the slots of the first.
    orders: Vec<Places>,
    /// The same, if they fit a lane.
    short_orders: Vec<Lane>,
}

impl Members {
    /// Member number `at` of the run whose first vertex has this rank and these places.
    #[inline(always)]
    pub fn get(
        &self,
        simd: impl Simd,
        graph: &Graph,
        (rank, first): (u64, &Places),
        at: usize,
    ) -> Places {
        if let Some(order) = self.short_orders.get(at) {
            return bytemuck::cast([simd.pick(&lane_of(first), order); 4]);
        }
        let Some(order) = self.orders.get(at) else {
            return graph.unrank(simd, rank + at as u64 * self.stride);
        };
        let mut table = [0; 256];
        table[..first.len()].copy_from_slice(first);
        simd.rename(&table, graph.pieces.len().div_ceil(LANE), order, graph.pieces.len())
    }

    /// The ranks that a move takes the members to. `lanes` is room to work in.
    #[inline(always)]
    pub fn ranks_after(
        &self,
        simd: impl Simd,
        graph: &Graph,
        first: (u64, &Places),
        step: usize,
        lanes: &mut Vec<Lane>,
        ranks: &mut [u64],
    ) {
        if graph.is_narrow() && !self.orders.is_empty() {
            let moved = lane_of(&graph.after(simd, first.1, step));
            lanes.resize(self.orders.len(), moved);
            for (lane, order) in lanes.iter_mut().zip(&self.short_orders) {
                *lane = simd.pick(&moved, order);
            }
            return graph.rank_all(simd, lanes, ranks);
        }
        for (at, rank) in ranks.iter_mut().enumerate() {
            *rank = graph.rank(simd, &graph.after(simd, &self.get(simd, graph, first, at), step));
        }
    }
}
