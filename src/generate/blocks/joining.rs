//! Works out where each move takes each group of blocks, and by which route.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::error::Error;
use crate::index::{ANY_LANES, BranchlessRank, Graph, PendingRegion, Runs};
use crate::progress::Control;
use crate::simd::{Instructions, Simd, with_simd};

const PAGE_GROUPS: usize = 256;

/// Where a move takes a group.
#[derive(Clone, Copy)]
pub(super) struct Transition {
    pub group: u32,
    pub route: u32,
}

/// Some consecutive groups, which are then numbered from 0.
pub(super) struct Span<'a> {
    pub groups: Range<u64>,
    /// Gives each group that their moves lead to the number by which the search knows it. Within
    /// a run that is no longer than the span, consecutive groups must get consecutive numbers.
    pub number: &'a (dyn Fn(u64) -> u32 + Sync),
}

/// The transitions of some consecutive groups.
struct Page {
    transitions: Vec<Transition>,
    /// Where each group's transitions start, and one more for the end.
    starts: Vec<u32>,
    /// The groups that have no boards at an even depth, and at an odd one, a bit each.
    idle: [[u64; PAGE_GROUPS / 64]; 2],
}

#[derive(Default)]
struct Pages(Vec<Page>);

/// The transitions of a span's groups.
///
/// Where a group's number is two digits that moves change apart, only the groups that have a 0 in
/// one digit are kept, and the others follow by addition.
#[derive(Default)]
pub(super) struct Joins {
    /// Those of the first `period` groups; or of all, if there is no period.
    low: Pages,
    /// The period, and what each move adds to those for each higher digit.
    high: Option<(usize, Pages)>,
}

impl Joins {
    /// A group's transitions, in the order of its moves. Past the last group there are none.
    #[inline(always)]
    pub fn of_group(&self, group: usize) -> impl ExactSizeIterator<Item = Transition> {
        static NOTHING: [Transition; 256] = [Transition { group: 0, route: 0 }; _];
        let (low, high) = match &self.high {
            Some((period, high)) => {
                (self.low.of_group(group % period), high.of_group(group / period))
            }
            None => (self.low.of_group(group), &NOTHING[..]),
        };
        low.iter().zip(high).map(|(low, high)| Transition { group: low.group + high.group, ..*low })
    }

    /// Has the first few of a group's transitions fetched. With a period, so few are kept that this matters little.
    #[inline(always)]
    pub fn prefetch(&self, simd: impl Simd, group: usize) {
        simd.prefetch(self.low.of_group(group).as_chunks::<16>().0, 0);
    }

    /// Whether a group is known to have no boards at this depth.
    #[inline(always)]
    pub fn is_idle(&self, group: usize, depth: usize) -> bool {
        let idle = |page: &Page| page.idle[depth % 2][group % PAGE_GROUPS / 64] >> (group % 64);
        self.low.0.get(group / PAGE_GROUPS).is_some_and(|page| idle(page) & 1 == 1)
    }
}

impl Pages {
    /// Has `page` make each page of so many groups, on all threads.
    fn of(
        groups: usize,
        page: impl Fn(Range<usize>) -> Result<Page, Error> + Sync,
    ) -> Result<Self, Error> {
        let firsts = (0..groups).into_par_iter().step_by(PAGE_GROUPS);
        let pages = firsts.map(|first| page(first..groups.min(first + PAGE_GROUPS)));
        pages.collect::<Result<_, _>>().map(Self)
    }

    #[inline(always)]
    fn of_group(&self, group: usize) -> &[Transition] {
        let Some(page) = self.0.get(group / PAGE_GROUPS) else { return &[] };
        match page.starts.get(group % PAGE_GROUPS..) {
            Some(&[start, end, ..]) => &page.transitions[start as usize..end as usize],
            _ => &[],
        }
    }
}

/// A run and a move that reorders it in the way that has this key.
#[derive(Clone, Copy)]
pub(super) struct Example {
    pub key: u128,
    pub first_rank: u64,
    pub step: usize,
}

/// Numbers the keys that occur, densely, and keeps an example of each.
#[derive(Default)]
pub(super) struct Numbering {
    pub examples: Vec<Example>,
    numbers: FxHashMap<u128, u32>,
}

impl Numbering {
    #[inline(always)]
    pub fn number(&mut self, example: Example) -> u32 {
        self.numbers.get(&example.key).copied().unwrap_or_else(|| self.add(example))
    }

    #[cold]
    fn add(&mut self, example: Example) -> u32 {
        let number = self.examples.len() as u32;
        self.examples.push(example);
        self.numbers.insert(example.key, number);
        number
    }
}

/// The period that leaves the fewest of a span's groups to be kept, if any saves half.
fn period(graph: &Graph, group: Runs, groups: u64) -> Option<u64> {
    let kept = |period: &u64| period + groups / period;
    let periods = graph.alike_run_lengths().into_iter().map(|len| len / group.len);
    let fitting = periods.filter(|&period| groups.is_multiple_of(period));
    fitting.min_by_key(kept).filter(|period| kept(period) <= groups / 2)
}

/// How many of a span's groups have their transitions kept.
pub(super) fn groups_kept(graph: &Graph, group: Runs, groups: u64) -> u64 {
    period(graph, group, groups).map_or(groups, |period| period + groups / period)
}

pub(super) struct Joiner<'a> {
    pub graph: &'a Graph,
    pub group: Runs,
    pub instructions: Instructions,
    pub control: Control<'a>,
}

impl Joiner<'_> {
    /// The transitions of a span's groups. Their routes are added to `routes`.
    pub fn join(&self, span: &Span, routes: &mut Numbering) -> Result<Joins, Error> {
        let (start, groups) = (span.groups.start, span.groups.end - span.groups.start);
        let Some(period) = period(self.graph, self.group, groups) else {
            let low = self.by_ranking(groups, &|at| start + at as u64, span.number, routes)?;
            return Ok(Joins { low, high: None });
        };
        let low = self.by_ranking(period, &|at| at as u64, &|to| (to % period) as u32, routes)?;
        let first_at = |at: usize| start + at as u64 * period;
        let first_of = |to: u64| (span.number)(to - to % period);
        let high = self.by_ranking(groups / period, &first_at, &first_of, routes)?;
        Ok(Joins { low, high: Some((period as usize, high)) })
    }

    /// The transitions of so many groups, which `group_at` lists. `number_of` numbers their ends.
    fn by_ranking(
        &self,
        groups: u64,
        group_at: &(dyn Fn(usize) -> u64 + Sync),
        number_of: &(dyn Fn(u64) -> u32 + Sync),
        routes: &mut Numbering,
    ) -> Result<Pages, Error> {
        let &Self { graph, group, instructions, control } = self;
        let routes = Mutex::new(routes);
        let branchless = graph.grid.as_ref().and_then(|_| BranchlessRank::of_vertices(graph));
        let page = |numbers: Range<usize>| {
            control.go_on()?;
            let mut transitions = Vec::with_capacity(PAGE_GROUPS * graph.degree());
            let mut starts = vec![0];
            let mut steps = Vec::new();
            let mut own_routes = Numbering::default();
            let mut idle = [[0; PAGE_GROUPS / 64]; 2];
            let mut ends = Vec::new();
            with_simd!(instructions, |simd| {
                for number in numbers.clone() {
                    let first_rank = group_at(number) * group.len;
                    let places = graph.unrank(simd, first_rank);
                    graph.list_edges(&places, &mut steps);
                    if let Some(is_odd) = graph.is_odd(&places) {
                        idle[usize::from(!is_odd)][number % PAGE_GROUPS / 64] |= 1 << (number % 64);
                    }
                    // A blank's region is a cache miss, so all of those are asked for first.
                    ends.clear();
                    for &step in &steps {
                        let moved = graph.after(simd, &places, step);
                        ends.push(match &branchless {
                            Some(branchless) => (moved, branchless.rank(simd, ANY_LANES, &moved)),
                            None => (moved, (graph.rank(simd, &moved), PendingRegion::default())),
                        });
                    }
                    for (&step, (moved, (rank, region))) in steps.iter().zip(&ends) {
                        let rank = rank
                            + branchless
                                .as_ref()
                                .map_or(0, |branchless| branchless.rest_of_rank(*region));
                        let route = own_routes.number(Example {
                            key: group.reordering(graph, moved, rank),
                            first_rank,
                            step,
                        });
                        transitions.push(Transition { group: number_of(rank / group.len), route });
                    }
                    starts.push(transitions.len() as u32);
                }
            });
            let mut routes = routes.lock().unwrap_or_else(PoisonError::into_inner);
            let shared: Vec<u32> =
                own_routes.examples.iter().map(|&example| routes.number(example)).collect();
            drop(routes);
            transitions
                .iter_mut()
                .for_each(|transition| transition.route = shared[transition.route as usize]);
            transitions.shrink_to_fit();
            Ok(Page { transitions, starts, idle })
        };
        Pages::of(groups as usize, page)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::Definition;

    #[test]
    fn transitions_that_follow_by_addition_are_those_that_ranking_gives() {
        let puzzle = Definition::named("cube-3x3x3").unwrap().goal("dr").unwrap().build().unwrap();
        let graph = &Graph::of(&puzzle).unwrap();
        // The 495 places of the slice's edges, under the flips of 11 edges or the twists of 7 corners.
        let lengths = graph.alike_run_lengths();
        assert!(lengths == [495 * 2048, 495] || lengths == [495 * 2187, 495], "{lengths:?}");
        let (instructions, control) = (Instructions::best(), Control::default());
        let joiner = Joiner { graph, group: graph.runs(512), instructions, control };
        let period = lengths[0] / 495;
        let span = Span { groups: 700 * period..710 * period, number: &|group| group as u32 + 1 };
        let routes = &mut Numbering::default();
        let added = joiner.join(&span, routes).unwrap();
        let group_at = |at: usize| span.groups.start + at as u64;
        let ranked = joiner.by_ranking(10 * period, &group_at, span.number, routes).unwrap();
        let all = |joins: &Joins| {
            let transitions = (0..11 * period as usize).flat_map(|group| joins.of_group(group));
            Vec::from_iter(transitions.map(|own| (own.group, own.route)))
        };
        assert!(added.high.is_some() && all(&added).len() as u64 == 18 * 10 * period);
        assert!(all(&added) == all(&Joins { low: ranked, high: None }));
    }
}
